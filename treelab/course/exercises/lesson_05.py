"""Lesson 5: pruning and reading a classifier."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.cuts import midpoints
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Choice, Value, Values
from treelab.course.r_random import RRandom
from treelab.course.splits import titanic_split


@exercise("5.1")
def two_columns() -> Choice:
    return Choice(
        "c",
        a="cp_table was never given the test set. Where do its held-out rows come from?",
        b="Neither column includes the penalty for leaves. "
        "In the first row the tree has one leaf, and rel_error is exactly 1.",
        d="Noise alone would scatter xerror on both sides of rel_error. "
        "Is that what the table shows?",
    )


@exercise("5.2")
def follow_the_rules() -> Value:
    train, _ = titanic_split()
    X, y = train.drop(columns="survived"), train["survived"]
    tree = tl.ClassificationTree(cp=0, min_samples_split=10).fit(X, y).prune(leaves=6)
    girl = pd.DataFrame([["3rd", "female", 8, 1, 1, 31.0, "S"]], columns=X.columns)
    died, survived = tree.predict_proba(girl)[0]

    mistakes = [
        Mistake(died, "That is her probability of dying. Check which class the number belongs to.")
    ]
    for _, leaf in tree.rules().iterrows():
        if np.isclose(leaf["P(survived)"], survived):
            mistakes.append(Mistake(leaf["cover"], "That is her leaf's share of all the rows."))
        else:
            message = f"That number belongs to a leaf that she does not reach: {leaf['rule']}."
            mistakes += [Mistake(leaf["P(survived)"], message), Mistake(leaf["P(died)"], message)]
    return Value("chance", survived, mistakes, decimals=2, is_share=True)


@exercise("5.3")
def one_se_leaves() -> Function:
    def rule(table: Any, margin: Any = None, pick: Any = min, within: Any = np.less_equal) -> int:
        best = table.loc[table["xerror"].idxmin()]
        limit = best["xerror"] + (best["xstd"] if margin is None else margin)
        return pick(table["leaves"][within(table["xerror"], limit)])

    def lowest_upper_bound(table: Any) -> int:
        return table["leaves"][(table["xerror"] + table["xstd"]).idxmin()]

    def cp_table(xerror: list[float], xstd: list[float]) -> pd.DataFrame:
        return pd.DataFrame({
            "cp": [0.3, 0.08, 0.03, 0.02, 0.01, 0],
            "nsplit": [0, 1, 3, 6, 8, 14],
            "leaves": [1, 2, 4, 7, 9, 15],
            "rel_error": [1, 0.7, 0.54, 0.45, 0.41, 0.35],
            "xerror": xerror,
            "xstd": xstd,
        })

    tables = [
        cp_table([1, 0.72, 0.58, 0.55, 0.56, 0.6], [0.05] * 6),
        cp_table([1, 0.72, 0.6, 0.56, 0.52, 0.51], [0.09, 0.09, 0.1, 0.04, 0.03, 0.06]),
        cp_table([1, 0.75, 0.625, 0.5, 0.53, 0.7], [0.125] * 6),  # exactly on the limit
        cp_table([1, 0.8, 0.63, 0.6, 0.61, 0.7], [0.09, 0.08, 0.07, 0.02, 0.06, 0.07]),  # just over
        cp_table([1, 0.74, 0.8, 0.78, 0.7, 0.73], [0.05] * 6),  # over the limit, then under again
        cp_table([1, 0.98, 1.02, 1.05, 1.1, 1.2], [0.06] * 6),  # no split earns its place
        cp_table([1, 0.9, 0.8, 0.7, 0.6, 0.5], [0.03] * 6),  # every split does
    ]
    mistakes = [
        Mistake(
            partial(rule, margin=0),
            "That is the tree with the lowest xerror. "
            "The 1-SE rule goes on to look for a smaller one.",
        ),
        Mistake(lowest_upper_bound, "That is still the student's line: the lowest xerror + xstd."),
        Mistake(
            partial(rule, pick=max),
            "That is the largest tree within the limit. The rule wants the smallest.",
        ),
        Mistake(
            lambda table: rule(table, margin=table["xstd"]),
            "You use each row's own xstd. "
            "The limit comes from the row with the lowest xerror alone.",
        ),
        Mistake(partial(rule, within=np.less), "A tree exactly on the limit counts as within it."),
        Mistake(lambda table: rule(table) - 1, "That is the number of splits, not of leaves."),
        Mistake(
            lambda table: rule(table.assign(xerror=table["rel_error"])),
            "That is the choice by rel_error, the training error. The rule uses xerror.",
        ),
    ]
    return Function(rule, [(table,) for table in tables], mistakes)


@exercise("5.4")
def most_agreements() -> Function:
    def search(
        x: Any,
        goes_left: Any,
        ways: tuple[Any, ...] = (np.less_equal, np.greater),
        agree: Any = np.equal,
        cuts: Any = midpoints,
    ) -> int:
        return max(agree(way(x, cut), goes_left).sum() for cut in cuts(x) for way in ways)

    small = [
        ([3, 1, 4, 8, 6, 9], [1, 1, 1, 0, 1, 0]),
        ([5, 1, 2, 7, 9, 3, 8], [1, 0, 0, 1, 0, 0, 1]),  # low values go right
        ([2, 2, 2, 5, 5, 5, 9, 1], [1, 1, 0, 0, 1, 0, 0, 1]),
        ([2, 1, 2], [1, 0, 1]),
        ([4, 4, 7, 7], [1, 0, 0, 0]),  # equal values must stay together
        ([6, 5, 7, 8], [0, 1, 0, 0]),  # the first cut is best
        ([6, 5, 8, 7], [1, 1, 0, 1]),  # the last
        ([1, 1, 3, 4, 5], [1, 1, 0, 1, 1]),  # no cut does as well as the majority
        ([1, 9, 2, 8, 3], [1, 0, 0, 0, 0]),  # the best cut needs x to be sorted
        ([0.2, 0.4, 0.1, 0.3], [1, 0, 1, 0]),
    ]
    mistakes = [
        Mistake(
            partial(search, ways=(np.less_equal,)),
            "You only let low values go left. A surrogate may also send them right.",
        ),
        Mistake(
            partial(search, agree=np.logical_and), "Rows that both splits send right agree too."
        ),
        Mistake(
            partial(search, cuts=np.unique),
            "You also try sending every row the same way. A cut lies between two values of x.",
        ),
        Mistake(
            lambda x, goes_left: search(x, goes_left) / len(x),
            "Return a count of rows, not a share.",
        ),
    ]
    cases = [(np.array(x), np.array(goes_left, bool)) for x, goes_left in small]
    return Function(search, cases, mistakes)


@exercise("5.5")
def tree_for_probabilities() -> Values:
    train, _ = titanic_split()
    X, y = train.drop(columns="survived"), train["survived"]
    man = pd.DataFrame([["1st", "male", 40, 0, 0, 30, "S"]], columns=X.columns)

    def pruned_by(risk: str) -> tl.ClassificationTree:
        grown = tl.ClassificationTree(cp=0, min_samples_split=10, prune_by=risk).fit(X, y)
        table = tl.cp_table(grown, X, y, cv=RRandom(2026).folds(len(X)))
        return grown.prune(cp=tl.one_se_rule(table)["cp"])

    by_impurity = pruned_by("impurity")
    by_error = pruned_by("error")
    died, survived = by_impurity.predict_proba(man)[0]
    wrong_risk = "The tree that is pruned by error gives that."
    chance_mistakes = [
        Mistake(died, "That is his probability of dying."),
        Mistake(by_error.predict_proba(man)[0, 1], wrong_risk),
    ]
    return Values(
        Value(
            "n_leaves",
            by_impurity.n_leaves_,
            [
                Mistake(
                    by_error.n_leaves_, f"{wrong_risk} So does counting splits in place of leaves."
                )
            ],
        ),
        Value("his_chance", survived, chance_mistakes, is_share=True),
    )
