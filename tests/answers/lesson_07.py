from answers import misses, refuses, solves

refuses("7.1", 35.8, says="between 0 and 1")


@solves("7.3")
def share_of_the_gains(nodes, column):
    return nodes.loc[nodes["feature"] == column, "gain"].sum() / nodes["gain"].sum()


@solves("7.3")
def from_the_fall_in_risk(nodes, column):
    splits = nodes.dropna(subset="feature")
    risk = nodes["risk"]
    falls = splits["risk"] - risk[splits["left"]].to_numpy() - risk[splits["right"]].to_numpy()
    return falls.groupby(splits["feature"]).sum().get(column, 0) / falls.sum()


@misses("7.3")
def first_split_only(nodes, column):
    return nodes.loc[nodes["feature"] == column, "gain"].head(1).sum() / nodes["gain"].sum()
