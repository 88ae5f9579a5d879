"""Lesson 2: squared error and cuts."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.cuts import midpoints
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import AnyOf, Mistake, exercise, lowest
from treelab.course.exercises.values import Value, Values


def weighed_penguins() -> tuple[pd.DataFrame, pd.Series]:
    birds = tl.load_penguins().dropna(subset="body_mass")
    return birds.drop(columns=["body_mass", "year"]), birds["body_mass"]


@exercise("2.1")
def weighted_leaf() -> Value:
    masses = np.array([3000, 3600, 5400])
    weights = np.array([1, 2, 7])
    mistakes = [
        Mistake(masses.mean(), "That is the plain mean, which ignores the weights."),
        Mistake(
            np.median(masses.repeat(weights)),
            "That is the heaviest bird's mass, and the weighted median. "
            "A median suits absolute error.",
        ),
        Mistake(
            np.mean(masses * weights),
            "Divide by the sum of the weights, not by the number of rows.",
        ),
    ]
    return Value("constant", np.average(masses, weights=weights), mistakes)


@exercise("2.2")
def times_ten() -> Values:
    X, y = weighed_penguins()
    flippers = X[["flipper_length"]]
    old = tl.RegressionTree(max_depth=1).fit(flippers, y).nodes()
    new = tl.RegressionTree(max_depth=1).fit(flippers * 10, y).nodes()
    old_cut = old["threshold"][0]
    cut_mistakes = [
        Mistake(old_cut, "That is the old cut. A cut is in the predictor's units, which changed."),
        Mistake(old_cut / 10, "The values got larger, not smaller."),
    ]
    factor_mistakes = [
        Mistake(10, "That is the factor for the flippers. The SSE is computed from the masses."),
        Mistake(100, "That would follow if the target had been scaled. Here it was the predictor."),
        Mistake(0, "A factor of zero would mean no error at all. Divide the new SSE by the old."),
    ]
    return Values(
        Value("new_cut", new["threshold"][0], cut_mistakes),
        Value("sse_factor", new["risk"][1:].sum() / old["risk"][1:].sum(), factor_mistakes),
    )


@exercise("2.3")
def every_column() -> Values:
    X, y = weighed_penguins()
    tree = tl.RegressionTree().fit(X, y)
    unpruned = tl.RegressionTree(cp=0).fit(X, y)
    column_mistakes = [
        Mistake(
            "flipper_length",
            "That wins among the numeric predictors. Offer the categorical ones too.",
        ),
        Mistake("body_mass", "That is the target, which must not be among the predictors."),
    ]
    leaf_mistakes = [
        Mistake(len(tree.nodes()), "That is the number of nodes. Count only those with no split."),
        Mistake(unpruned.n_leaves_, "The tree with cp=0 has that many. Use the default settings."),
    ]
    return Values(
        Value("root_column", tree.nodes()["feature"][0], column_mistakes),
        Value("n_leaves", tree.n_leaves_, leaf_mistakes),
    )


@exercise("2.4")
def absolute_error_cut() -> Function:
    def search(
        x: Any, y: Any, centre: Any = np.median, power: int = 1, total: Any = np.sum
    ) -> AnyOf:
        def error(values: Any) -> float:
            return total(np.abs(values - centre(values)) ** power)

        return lowest(midpoints(x), lambda cut: error(y[x < cut]) + error(y[x >= cut]))

    def value_above(x: Any, y: Any) -> AnyOf:
        return AnyOf([x[x > cut].min() for cut in search(x, y).options])

    def value_below(x: Any, y: Any) -> AnyOf:
        return AnyOf([x[x < cut].max() for cut in search(x, y).options])

    cases = [
        (np.array([4, 1, 2, 7]), np.array([2.0, 9.0, 1.0, 3.0])),  # the first cut is best
        (np.array([4, 1, 2, 7]), np.array([2.0, 3.0, 1.0, 9.0])),  # the last
        (np.array([3, 1, 2]), np.array([1.0, 1.0, 5.0])),  # two cuts tie
        (np.array([0.5, 0.5, 2.0]), np.array([1.0, 8.0, 8.0])),
    ]
    rng = np.random.default_rng(0)
    for n in range(6, 22):
        skewed = rng.exponential(3, size=n) ** 2
        cases.append((rng.integers(12, size=n), skewed.round(1)))
    mistakes = [
        Mistake(partial(search, centre=np.mean, power=2), "That is the cut for squared error."),
        Mistake(
            partial(search, centre=np.mean),
            "You measure from each side's mean. Another constant suits absolute error.",
        ),
        Mistake(partial(search, power=2), "You square the errors. Take their absolute values."),
        Mistake(
            partial(search, total=np.mean),
            "You average the errors on each side, which ignores its size. Add them up.",
        ),
        Mistake(value_above, "That is the value of x just above the cut. Return the midpoint."),
        Mistake(value_below, "That is the value of x just below the cut. Return the midpoint."),
    ]
    return Function(search, cases, mistakes)
