import numpy as np
import pandas as pd

from answers import misses, refuses, solves
from treelab.course import second_export


def report(survey):
    return survey["ph"].mean(), survey["elevation"].max(), (survey["grazing"] == "None").sum()


second = pd.read_csv(second_export(), sep="\t", thousands=",", keep_default_na=False, na_values="?")
refuses("9.1", report(second.dropna()), says="dropping every row")
none_as_missing = pd.read_csv(second_export(), sep="\t", thousands=",", na_values="?")
refuses("9.1", report(none_as_missing.dropna()), says="dropping every row")


@solves("9.3")
def position_modulo_k(sites, k):
    return np.unique(sites, return_inverse=True)[1] % k


@solves("9.3")
def with_a_dictionary(sites, k):
    names = sorted(set(sites))
    folds = {name: fold for fold in range(k) for name in names[fold::k]}
    return pd.Series(sites).map(folds)


@misses("9.3", says="block")
def in_blocks(sites, k):
    blocks = np.array_split(np.unique(sites), k)
    return [next(i for i, block in enumerate(blocks) if site in block) for site in sites]


@solves("9.4")
def cover_of_the_leaves_worth_it(rules, cost, reward):
    return rules.loc[rules["P(present)"] * reward > cost, "cover"].sum()


@solves("9.4")
def threshold_and_counts(rules, cost, reward):
    return np.average(rules["P(present)"] > cost / reward, weights=rules["n"])
