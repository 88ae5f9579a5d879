import numpy as np

from answers import equivalent, solves


@solves("3.2")
def recursive_depth(node):
    if "mean" in node:
        return 0
    return 1 + max(recursive_depth(node["left"]), recursive_depth(node["right"]))


@solves("3.2")
def level_by_level(node):
    level = [node]
    depth = -1
    while level:
        level = [parent[side] for parent in level if "cut" in parent for side in ("left", "right")]
        depth += 1
    return depth


@solves("3.3")
def looping_path(node, row):
    steps = ""
    while "mean" not in node:
        goes_left = row[node["column"]] < node["cut"]
        steps += "L" if goes_left else "R"
        node = node["left" if goes_left else "right"]
    return steps


@solves("3.3")
def recursive_path(node, row):
    if "left" not in node:
        return ""
    side = "right" if row[node["column"]] >= node["cut"] else "left"
    return side[0].upper() + recursive_path(node[side], row)


@solves("3.4")
def running_sums(x, y, min_leaf):
    y = y[x.argsort()]
    x = np.sort(x)
    n_left = np.arange(1, len(y))
    n_right = len(y) - n_left
    sum_left = y.cumsum()[:-1]
    gains = sum_left**2 / n_left + (y.sum() - sum_left) ** 2 / n_right
    gains[(x[:-1] == x[1:]) | (n_left < min_leaf) | (n_right < min_leaf)] = -np.inf
    best = gains.argmax()
    return (x[best] + x[best + 1]) / 2


equivalent(
    "3.4",
    "gains[(x[:-1] >= x[1:]) | (n_left < min_leaf) | (n_right < min_leaf)] = -np.inf",
    because="x is sorted, so no value is above the next",
)


@solves("3.4")
def every_cut_from_the_top(x, y, min_leaf):
    def sse(values):
        return ((values - values.mean()) ** 2).sum()

    values = np.unique(x)[::-1]
    cuts = (values[:-1] + values[1:]) / 2
    allowed = [cut for cut in cuts if min_leaf <= (x < cut).sum() <= len(x) - min_leaf]
    return min(allowed, key=lambda cut: sse(y[x < cut]) + sse(y[x > cut]))
