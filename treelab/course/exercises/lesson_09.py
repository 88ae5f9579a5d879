"""Lesson 9: your own data."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Choice, Value, Values
from treelab.course.survey import simulate_first_survey, simulate_second_survey


@exercise("9.1")
def another_file() -> Values:
    survey = simulate_second_survey()
    ph = survey["ph"]
    elevation = survey["elevation"]
    is_ungrazed = survey["grazing"] == "None"
    complete = survey.dropna()
    dropped = "That is what you get after dropping every row with a missing value. Keep those rows."
    ph_mistakes = [
        Mistake(ph.fillna(0).mean(), "That counts a missing pH as a pH of zero."),
        Mistake(complete["ph"].mean(), dropped),
        # By default pandas reads "None" as missing, and then dropna takes those rows too.
        Mistake(complete.loc[~is_ungrazed, "ph"].mean(), dropped),
    ]
    elevation_mistakes = [
        Mistake(
            elevation[elevation < 1000].max(),
            "That is the highest elevation with no comma in it. The commas mark thousands.",
        ),
    ]
    grazing_mistakes = [
        Mistake(
            0, 'Some quadrats are ungrazed. By default, pandas reads "None" as a missing value.'
        ),
        Mistake((complete["grazing"] == "None").sum(), dropped),
    ]
    return Values(
        Value("mean_ph", ph.mean(), ph_mistakes),
        Value("highest", elevation.max(), elevation_mistakes),
        Value("n_ungrazed", is_ungrazed.sum(), grazing_mistakes),
    )


@exercise("9.2")
def leak() -> Choice:
    return Choice(
        "b",
        a="A map is there before the season, so that is a fair predictor.",
        c="That is a label for the site, and folds by site would show that it does not help.",
        d="Missing values weaken a column, but they do not flatter the score.",
    )


@exercise("9.3")
def site_folds() -> Function:
    def deal(sites: Any, k: int, sort: bool = True) -> Any:
        positions, _ = pd.factorize(sites, sort=sort)
        return positions % k

    def in_blocks(sites: Any, k: int) -> Any:
        positions, names = pd.factorize(sites, sort=True)
        return np.sort(np.arange(len(names)) % k)[positions]

    small = [("AABBCC", 2), ("DBBADCEA", 3), ("CCCAB", 3), ("ZMAMKT", 2), ("FEDCBAG", 4)]
    cases = [(np.array(list(sites)), k) for sites, k in small]
    cases.append((np.array(["Moor", "Fen", "Marsh", "Fen", "Heath"]), 2))
    mistakes = [
        Mistake(
            lambda sites, k: np.arange(len(sites)) % k,
            "You deal out the rows, so a site ends up in several folds.",
        ),
        Mistake(
            partial(deal, sort=False),
            "You deal the sites in the order they appear. Sort them first.",
        ),
        Mistake(
            in_blocks,
            "You give each fold a block of neighbouring sites. "
            "Deal them one at a time, like cards.",
        ),
        Mistake(
            lambda sites, k: deal(sites, len(sites)),
            "Each site has a fold of its own. There should be only k folds.",
        ),
        Mistake(lambda sites, k: deal(sites, k) + 1, "Count the folds from zero."),
    ]
    return Function(deal, cases, mistakes)


@exercise("9.4")
def share_visited() -> Function:
    def visited(
        rules: Any,
        cost: float,
        reward: float,
        *,
        exceeds: Any = np.greater,
        chance: str = "P(present)",
        size: Any = lambda rules: rules["cover"],
    ) -> float:
        return np.sum(size(rules) * exceeds(rules[chance] * reward, cost))

    rules = pd.DataFrame(
        {
            "rule": ["a", "b", "c", "d"],
            "prediction": ["absent", "absent", "present", "absent"],
            "P(absent)": [0.75, 0.98, 0.2, 0.6],
            "P(present)": [0.25, 0.02, 0.8, 0.4],
            "n": [40, 120, 10, 30],
            "cover": [0.2, 0.6, 0.05, 0.15],
        },
        index=[2, 3, 5, 6],
    )
    stakes = [(1, 10), (1, 4), (9, 10), (1, 100), (3, 8), (6, 25), (7, 10)]
    mistakes = [
        Mistake(
            lambda rules, cost, reward: visited(rules, 1, 2),
            "You visit where the orchid is more likely than not, whatever the cost and the reward.",
        ),
        Mistake(
            partial(visited, size=lambda rules: 1 / len(rules)),
            "That is the share of leaves. Weight each by its cover.",
        ),
        Mistake(
            partial(visited, size=lambda rules: rules["n"]),
            "Return a share of the quadrats, not a count.",
        ),
        Mistake(
            partial(visited, exceeds=np.greater_equal),
            "The expected reward must exceed the cost, not just equal it.",
        ),
        Mistake(
            partial(visited, chance="P(absent)"), "You use the probability of the wrong class."
        ),
    ]
    return Function(visited, [(rules, cost, reward) for cost, reward in stakes], mistakes)


@exercise("9.6")
def forget_the_sites() -> Values:
    survey = simulate_first_survey()
    X = survey[["elevation", "habitat", "grazing", "ph", "moisture"]].copy()
    X["grazing"] = pd.Categorical(X["grazing"], ["None", "Light", "Heavy"], ordered=True)
    tree = tl.ClassificationTree(prune_by="impurity", cp="minimum")
    by_site = tree.fit(X, survey["orchid"], groups=survey["site"]).n_leaves_
    tree.fit(X, survey["orchid"])
    leaf_mistakes = [
        Mistake(by_site, "That is the size that folds by site choose. Fit without the groups."),
        Mistake(tree.n_leaves_ - 1, "That is the number of splits. There is one more leaf."),
    ]
    split_mistakes = [
        Mistake(tree.n_leaves_ - 1, "That is all the splits. Count only those on elevation."),
    ]
    return Values(
        Value("n_leaves", tree.n_leaves_, leaf_mistakes),
        Value("n_on_elevation", (tree.nodes()["feature"] == "elevation").sum(), split_mistakes),
    )
