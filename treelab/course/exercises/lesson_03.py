"""Lesson 3: growing a tree by recursion."""

from functools import partial
from itertools import product
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.biomass import simulate_biomass
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import AnyOf, Mistake, exercise, lowest
from treelab.course.exercises.values import Value, Values

PREDICTORS = ["temperature", "moisture"]


def sample_trees() -> list[dict[str, Any]]:
    """Trees in the form that the lesson's `grow` returns."""

    def leaf(mean: float) -> dict[str, Any]:
        return {"mean": mean}

    def split(column: str, cut: float, left: Any, right: Any) -> dict[str, Any]:
        return {"column": column, "cut": cut, "gain": 1.0, "left": left, "right": right}

    stump = split("a", 5.0, leaf(0.0), leaf(4.0))
    zigzag = split("b", 2.0, leaf(7.0), split("a", 6.0, stump, leaf(9.0)))
    return [
        leaf(3.0),
        stump,
        zigzag,
        split("b", 1.0, stump, leaf(2.0)),
        split("a", 8.0, zigzag, split("b", 3.0, leaf(1.0), leaf(5.0))),
    ]


@exercise("3.1")
def most_leaves() -> Value:
    by_depth = 2**5
    by_size = 240 // 12
    mistakes = [
        Mistake(
            by_depth, "The depth would allow that many, but are there enough rows to fill them?"
        ),
        Mistake(2**4, "That is the limit for depth 4. The root has depth 0, not 1."),
        Mistake(2**6 - 1, "That is the number of nodes in a full tree. Count only leaves."),
    ]
    return Value("most_leaves", min(by_depth, by_size), mistakes)


@exercise("3.2")
def depth() -> Function:
    def measure(node: Any, of_leaf: int = 0, combine: Any = max) -> int:
        if "mean" in node:
            return of_leaf
        return 1 + combine([measure(node[side], of_leaf, combine) for side in ("left", "right")])

    mistakes = [
        Mistake(
            partial(measure, of_leaf=1),
            "Every result is one too large. Depth counts splits, so a lone leaf has depth 0.",
        ),
        Mistake(
            partial(measure, combine=sum),
            "That is the number of splits in the whole tree. Only the deeper branch matters.",
        ),
        Mistake(partial(measure, combine=min), "That is the depth of the shallowest leaf."),
        Mistake(partial(measure, combine=itemgetter(0)), "You follow only the left branch."),
        Mistake(partial(measure, combine=itemgetter(1)), "You follow only the right branch."),
    ]
    return Function(measure, [(tree,) for tree in sample_trees()], mistakes)


@exercise("3.3")
def path() -> Function:
    def walk(node: Any, row: Any, goes_left: Any = np.less) -> str:
        if "mean" in node:
            return ""
        if goes_left(row[node["column"]], node["cut"]):
            return "L" + walk(node["left"], row, goes_left)
        return "R" + walk(node["right"], row, goes_left)

    def swapped_letters(node: Any, row: Any) -> str:
        return walk(node, row).translate(str.maketrans("LR", "RL"))

    def backwards(node: Any, row: Any) -> str:
        return walk(node, row)[::-1]

    rows = [{"a": 1.0, "b": 4.0}, {"a": 5.0, "b": 2.0}, {"a": 9.0, "b": 0.0}]
    mistakes = [
        Mistake(
            partial(walk, goes_left=np.less_equal),
            "A row exactly on a cut went left. In this course the test is a strict <.",
        ),
        Mistake(
            partial(walk, goes_left=np.greater_equal),
            "Left and right are swapped: values below the cut go left.",
        ),
        Mistake(swapped_letters, "Your letters are swapped: L is the side below the cut."),
        Mistake(backwards, "Your letters run from the leaf up. Start at the root."),
    ]
    return Function(walk, list(product(sample_trees(), rows)), mistakes)


@exercise("3.4")
def fast_best_cut() -> Function:
    def search(x: Any, y: Any, min_leaf: int, splits_ties: bool = False) -> AnyOf:
        order = x.argsort(kind="stable")
        x, y = x[order], y[order]
        sizes = range(min_leaf, len(x) - min_leaf + 1)
        best = lowest(
            (n for n in sizes if splits_ties or x[n - 1] < x[n]),
            lambda n: n * y[:n].var() + (len(y) - n) * y[n:].var(),
        )
        return AnyOf([(x[n - 1] + x[n]) / 2 for n in best.options])

    small = [
        ([4, 1, 6, 3, 2, 5, 7], [2, 30, 8, 1, 3, 9, 7], 2),  # the limit binds on the left
        ([9, 3, 5, 1, 7, 11, 13, 15], [1, 2, 0, 1, 2, 6, 7, 40], 3),  # and on the right
        ([3, 1, 4, 2], [2, 9, 1, 1], 1),  # the first cut is best
        ([3, 1, 4, 2], [2, 1, 9, 1], 1),  # the last
        ([5, 2, 4, 1, 3], [0.3, 0.4, 0.3, 0.1, 0.5], 1),  # the gains are all small
        ([2, 1, 4, 3], [0.1, 0.5, 0.2, 0.1], 1),
        ([1, 2, 3, 4], [0, 5, 5, 0], 1),  # two cuts tie
        ([1, 2, 2, 2, 2, 3, 4], [0, 1, 0, 9, 8, 9, 7], 1),
        ([1, 1, 2, 2], [0, 6, 1, 5], 1),  # the only cut gains nothing
    ]
    cases = [(np.array(x, float), np.array(y, float), min_leaf) for x, y, min_leaf in small]
    rng = np.random.default_rng(0)
    for n, min_leaf in product(range(10, 16), (1, 2)):
        cases.append((rng.permutation(n) * 1.5, rng.uniform(0, 10, n).round(1), min_leaf))

    def no_limit(x: Any, y: Any, min_leaf: int) -> AnyOf:
        return search(x, y, 1)

    def strict_limit(x: Any, y: Any, min_leaf: int) -> AnyOf:
        return search(x, y, min_leaf + 1)

    def unpaired(x: Any, y: Any, min_leaf: int) -> AnyOf:
        return search(np.sort(x), y, min_leaf)

    mistakes = [
        Mistake(no_limit, "Some of your cuts leave fewer than min_leaf rows on a side."),
        Mistake(strict_limit, "A side with exactly min_leaf rows is allowed."),
        Mistake(
            partial(search, splits_ties=True),
            "You cut between equal values of x, which no split can separate.",
        ),
        Mistake(unpaired, "You sorted x but not y. They must stay paired."),
    ]
    return Function(search, cases, mistakes)


@exercise("3.5")
def trusted_leaves() -> Values:
    survey = tl.load_biomass()
    quadrat = pd.DataFrame({"temperature": [2.0], "moisture": [9.0]})

    def fit(**settings: Any) -> tl.RegressionTree:
        return tl.RegressionTree(**settings).fit(survey[PREDICTORS], survey["biomass"])

    tree = fit(cp=0, min_samples_leaf=15)
    pruned = fit(min_samples_leaf=15)
    by_parent = fit(cp=0, min_samples_split=15)
    wrong_limit = "That comes from limiting the nodes that may split. The leaves can be smaller."
    leaf_mistakes = [
        Mistake(pruned.n_leaves_, "That is what the default pruning leaves. Turn it off."),
        Mistake(by_parent.n_leaves_, wrong_limit),
        Mistake(len(tree.nodes()), "That counts every node. Count only the leaves."),
    ]
    prediction_mistakes = [
        Mistake(by_parent.predict(quadrat)[0], "That is the mean of a leaf with too few quadrats."),
        Mistake(
            fit(cp=0, min_samples_leaf=15, max_depth=3).predict(quadrat)[0],
            "That is the prediction at depth 3. This tree has no limit on depth.",
        ),
    ]
    return Values(
        Value("n_leaves", tree.n_leaves_, leaf_mistakes),
        Value("prediction", tree.predict(quadrat)[0], prediction_mistakes),
    )


@exercise("3.7")
def temperature_first() -> Value:
    surveys = [simulate_biomass(240, seed) for seed in range(50)]

    def count(predictors: list[str], root: str) -> int:
        stump = tl.RegressionTree(max_depth=1, min_samples_leaf=10, cp=0)
        nodes = (stump.fit(rows[predictors], rows["biomass"]).nodes() for rows in surveys)
        return sum(table.loc[0, "feature"] == root for table in nodes)

    right = count(PREDICTORS, "temperature")
    mistakes = [
        Mistake(len(surveys) - right, "That is the number of surveys that start with moisture."),
        Mistake(right / len(surveys), "That is the share of the surveys. Give their number."),
        Mistake(
            count([*PREDICTORS, "true_mean"], "temperature"),
            "That is the count when `true_mean` is among the predictors. Leave it out.",
        ),
    ]
    return Value("n_temperature", right, mistakes)
