"""Lesson 7: the bootstrap, and importance."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Choice, Value, Values
from treelab.course.splits import rpart_resamples, titanic_split


@exercise("7.1")
def left_out() -> Value:
    n = 20
    one_miss = 1 - 1 / n
    mistakes = [
        Mistake(1 - one_miss**n, "That is the chance that the row is in the sample."),
        Mistake(one_miss, "That is the chance that one draw misses it. All the draws must."),
        Mistake(np.exp(-1), "That is the limit for very many rows. Work it out for this number."),
    ]
    return Value("left_out", one_miss**n, mistakes, is_share=True)


@exercise("7.2")
def variable_sets() -> Values:
    train, _ = titanic_split()
    X, y = train.drop(columns="survived"), train["survived"]
    samples = rpart_resamples(len(train), 100, seed=45)
    trees = tl.bootstrap(tl.ClassificationTree(), X, y, samples)
    used = [tuple(tree.nodes()["feature"].dropna()) for tree in trees]
    sets = Counter(map(frozenset, used))
    ordered_sets = {tuple(dict.fromkeys(columns)) for columns in used}
    set_mistakes = [
        Mistake(
            len(set(used)),
            "That is the number of different lists of splits. "
            "In a set, order and repeats do not matter.",
        ),
        Mistake(
            len(ordered_sets),
            "There are that many if order counts. "
            "The same columns in another order are the same set.",
        ),
    ]
    count_mistakes = [
        Mistake(
            len(trees), "That is all the trees. Count those that use exactly the commonest set."
        ),
    ]
    return Values(
        Value("n_sets", len(sets), set_mistakes),
        Value("n_commonest", max(sets.values()), count_mistakes),
    )


@exercise("7.3")
def importance_of() -> Function:
    def importance(
        nodes: Any, column: str, credit: Any = lambda nodes: nodes["gain"], total: Any = np.sum
    ) -> float:
        return credit(nodes)[nodes["feature"] == column].sum() / total(credit(nodes))

    # The tree splits twice on "a", once on "ab", and never on "c".
    X = pd.DataFrame({"a": [1, 1, 2, 2, 3, 3, 3, 3], "ab": [0, 0, 0, 0, 0, 0, 1, 1], "c": 0})
    y = [0, 0, 2, 2, 10, 10, 14, 14]
    tree = tl.RegressionTree(cp=0, min_samples_split=2, min_samples_leaf=1).fit(X, y)
    stump = tree.prune(leaves=2)
    cases = [(fitted.nodes(), column) for fitted in (stump, tree) for column in X.columns]
    mistakes = [
        Mistake(
            partial(importance, total=lambda gains: 1),
            "That is the column's total gain. Make it a share of all the gains.",
        ),
        Mistake(
            partial(importance, credit=lambda nodes: nodes["gain"].notna()),
            "You count the splits. Each should count by its gain.",
        ),
        Mistake(
            partial(importance, credit=lambda nodes: nodes["gain"] * nodes["n"]),
            "The gains are totals over rows already, so do not weight them by n.",
        ),
        Mistake(
            lambda nodes, column: np.nan,
            "You return NaN every time, as you would if you added in the "
            "leaves, whose gain is missing.",
        ),
    ]
    return Function(importance, cases, mistakes)


@exercise("7.4")
def safe_claim() -> Choice:
    return Choice(
        "d",
        a="That is a claim about cause. A column can predict the target well without affecting it.",
        b="The cuts varied widely, so no one of them marks a jump.",
        c="A column that is related to the target can go unused, because a similar column "
        "makes the same splits slightly better.",
    )
