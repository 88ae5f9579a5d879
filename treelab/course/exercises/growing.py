"""Lessons 1 to 3. Each reference function has a switch for every mistake that it can imitate."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.marking import Function, Value, Values, exercise

UNWEIGHTED = "The children are not weighted: each should count by its share of the rows."
NATURAL_LOG = "That is the natural logarithm. Bits need base 2, as in np.log2."
AFTER_NOT_GAIN = "That is the impurity after the split. The gain is how far it fell."


def gini(counts: Any) -> float:
    return 1 - np.sum((counts / np.sum(counts)) ** 2)


def entropy(counts: Any, log: Any = np.log2) -> float:
    shares = np.array([count for count in counts if count]) / np.sum(counts)
    return -shares @ log(shares)


def nats(counts: Any) -> float:
    return entropy(counts, np.log)


def gain(
    left: Any, right: Any, impurity: Any = entropy, weighted: bool = True, from_parent: bool = True
) -> float:
    after = np.average(
        [impurity(left), impurity(right)], weights=[sum(left), sum(right)] if weighted else None
    )
    return impurity(np.add(left, right)) - after if from_parent else after


def midpoints(x: Any) -> Any:
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


@exercise("1.1")
def one_node() -> Values:
    counts = np.array([40, 60])
    gini_slips = {
        "That is the chance that two draws match. Gini impurity is the chance that they differ.": 1
        - gini(counts),
        "Square the shares, not the counts.": 1 - np.sum(counts**2),
        "That is the error rate. Gini impurity uses the square of every share.": counts.min()
        / counts.sum(),
    }
    entropy_slips = {
        NATURAL_LOG: nats(counts),
        "That is the logarithm to base 10. Bits need base 2.": entropy(counts, np.log10),
        "Entropy is never negative: the formula starts with a minus sign.": -entropy(counts),
    }
    return Values(
        Value("node_gini", gini(counts), gini_slips, "Start from the share of each class."),
        Value(
            "node_entropy",
            entropy(counts),
            entropy_slips,
            "Weight each class's surprise by its share.",
        ),
    )


@exercise("1.2")
def first_class() -> Values:
    titanic = tl.load_titanic()
    questions = titanic["pclass"] == "1st", titanic["pclass"] == "3rd", titanic["sex"] == "male"
    first: Any
    third: Any
    sex: Any
    first, third, sex = (
        partial(gain, *pd.crosstab(answers, titanic["survived"]).to_numpy())
        for answers in questions
    )

    def part(name: str, impurity: Any, slips: dict[str, float], unweighted: str) -> Value:
        slips |= {
            unweighted: first(impurity=impurity, weighted=False),
            AFTER_NOT_GAIN: first(impurity=impurity, from_parent=False),
            "That is the gain of third class against the rest.": third(impurity=impurity),
            'A gain of zero means that everyone gave the same answer. The level is spelt "1st".': 0,
        }
        return Value(
            name,
            first(impurity=impurity),
            slips,
            "Count the fates in first class and outside it.",
        )

    # By coincidence these two mistakes give the same number.
    either = "Either that is the Gini gain again, or the children are not weighted by their size."
    verdict, other = ("worse", "better") if first() < sex() else ("better", "worse")
    return Values(
        part("gini_gain", gini, {}, UNWEIGHTED),
        part("entropy_gain", entropy, {NATURAL_LOG: first(impurity=nats)}, either),
        Value(
            "verdict",
            verdict,
            {"Compare it with the gain of sex: the larger gain is the better question.": other},
            'Say "better" or "worse".',
        ),
    )


@exercise("1.3")
def information_gain() -> Function:
    def joined(left: Any, right: Any) -> float:
        return entropy(left + right) - gain(left, right, from_parent=False)

    return Function(
        lambda left, right: gain(left, right),
        [([8, 2], [5, 25]), ([6, 0], [3, 9]), ([4, 1, 0], [2, 6, 7]), ([2, 2], [7, 7])],
        {
            UNWEIGHTED: partial(gain, weighted=False),
            NATURAL_LOG: partial(gain, impurity=nats),
            AFTER_NOT_GAIN: partial(gain, from_parent=False),
            "That is the gain in Gini impurity, not in entropy.": partial(gain, impurity=gini),
            "`left + right` joins the lists end to end. Add them class by class.": joined,
        },
        "Check the parent's counts, and that a count of zero does no harm.",
    )


@exercise("1.4")
def best_subset_gain() -> Function:
    def search(table: Any, allows: Callable[[Any], bool] = lambda left: True, **slip: Any) -> float:
        options: dict[str, Any] = {"impurity": gini} | slip
        subsets = (np.array(bits) for bits in product([True, False], repeat=len(table)))
        splits = (left for left in subsets if 0 < left.sum() < len(table) and allows(left))
        return max(gain(table[s].sum(axis=0), table[~s].sum(axis=0), **options) for s in splits)

    tables = (
        [[9, 1], [2, 8], [20, 5]],
        [[9, 1], [1, 9], [16, 4], [3, 12]],
        [[5, 0, 1], [0, 6, 1], [4, 1, 0], [1, 2, 9], [0, 7, 2]],
    )
    return Function(
        lambda table: search(table),
        [(np.array(table),) for table in tables],
        {
            "You try only one level against the rest. Each side may hold several.": partial(
                search, allows=lambda left: left.sum() == 1
            ),
            "You cut the rows only in the order given, but levels have no order.": partial(
                search, allows=lambda left: bool(np.all(left[:-1] >= left[1:]))
            ),
            UNWEIGHTED: partial(search, weighted=False),
            "That is the gain in entropy, not in Gini impurity.": partial(search, impurity=entropy),
        },
        "Both children need at least one level.",
    )


@exercise("2.1")
def weighted_leaf() -> Value:
    masses, weights = np.array([3000, 3600, 5400]), np.array([1, 2, 7])
    slips = {
        "That is the plain mean, which ignores the weights.": masses.mean(),
        "That is the weighted median, which suits absolute error.": np.median(
            masses.repeat(weights)
        ),
        "Divide by the sum of the weights, not by the number of rows.": np.mean(masses * weights),
    }
    return Value(
        "constant",
        np.average(masses, weights=weights),
        slips,
        "See the end of the section on the mean.",
    )


def weighed_penguins() -> tuple[pd.DataFrame, pd.Series]:
    birds = tl.load_penguins().dropna(subset="body_mass")
    return birds.drop(columns=["body_mass", "year"]), birds["body_mass"]


@exercise("2.2")
def times_ten() -> Values:
    X, y = weighed_penguins()
    old, new = (
        tl.RegressionTree(max_depth=1).fit(X[["flipper_length"]] * k, y).nodes() for k in (1, 10)
    )
    cut_slips = {
        "The same birds go left, but the cut is in the predictor's units, which have changed.": old[
            "threshold"
        ][0],
        "The values got larger, not smaller.": old["threshold"][0] / 10,
    }
    sse_slips = {
        "The errors are in grams. Did any mass, or any mean, change?": 10,
        "That would follow if the target had been scaled. Here it was the predictor.": 100,
        "Give the factor by which it is multiplied, not the difference.": 0,
    }
    return Values(
        Value(
            "new_cut",
            new["threshold"][0],
            cut_slips,
            "Which two flipper lengths does it lie between?",
        ),
        Value(
            "sse_factor",
            new["risk"][1:].sum() / old["risk"][1:].sum(),
            sse_slips,
            "Divide the new SSE by the old.",
        ),
    )


@exercise("2.3")
def every_column() -> Values:
    X, y = weighed_penguins()
    tree, unpruned = tl.RegressionTree().fit(X, y), tl.RegressionTree(cp=0).fit(X, y)
    column_slips = {
        "That won when it had no rivals. Did you pass "
        "the categorical columns too?": "flipper_length",
        "The target is among your predictors. Drop it.": "body_mass",
    }
    leaf_slips = {
        "That counts every node. Leaves are those that ask nothing.": len(tree.nodes()),
        "That counts the splits.": tree.n_leaves_ - 1,
        "That is the tree with cp=0. Use the default settings.": unpruned.n_leaves_,
    }
    return Values(
        Value(
            "root_column",
            tree.nodes()["feature"][0],
            column_slips,
            "Give the name of the column in the top box.",
        ),
        Value("n_leaves", tree.n_leaves_, leaf_slips, "Use the default settings."),
    )


@exercise("2.4")
def absolute_error_cut() -> Function:
    def search(
        x: Any, y: Any, centre: Any = np.median, power: int = 1, total: Any = np.sum
    ) -> float:
        def error(values: Any) -> float:
            return total(np.abs(values - centre(values)) ** power)

        return min(midpoints(x), key=lambda cut: error(y[x < cut]) + error(y[x >= cut]))

    rng = np.random.default_rng(1)
    xs = [rng.integers(12, size=n) for n in (9, 14, 20, 30, 40)]
    return Function(
        lambda x, y: search(x, y),
        [(x, (rng.exponential(size=len(x)) ** 3 + (x > 5)).round(3)) for x in xs],
        {
            "That is the cut for squared error.": partial(search, centre=np.mean, power=2),
            "You measure from each side's mean. Another constant suits absolute error.": partial(
                search, centre=np.mean
            ),
            "Averaging the errors on each side drops the weights. Add them up.": partial(
                search, total=np.mean
            ),
            "Return the midpoint, not a value next to it.": lambda x, y: x[x > search(x, y)].min(),
        },
        "At each midpoint, add up the absolute distances from each side's own best constant.",
    )


@exercise("3.1")
def most_leaves() -> Value:
    by_depth, by_size = 2**5, 240 // 12
    slips = {
        "The depth would allow that many, but are there rows enough to fill them?": by_depth,
        "The root has depth 0, so a tree of depth 5 asks five questions in a row.": 2**4,
        "That counts all the nodes, not only the leaves.": 2**6 - 1,
    }
    return Value(
        "most_leaves", min(by_depth, by_size), slips, "Work out what each limit allows by itself."
    )


def sample_trees() -> list[dict[str, Any]]:
    def split(column: str, cut: float, left: Any, right: Any) -> dict[str, Any]:
        return {"column": column, "cut": cut, "gain": 1.0, "left": left, "right": right}

    leaf = {"mean": 0.0}
    stump = split("a", 5.0, leaf, leaf)
    leaning = split("b", 2.0, leaf, split("a", 3.0, leaf, stump))
    return [leaf, stump, leaning, split("a", 8.0, leaning, stump), split("b", 1.0, stump, leaf)]


@exercise("3.2")
def depth() -> Function:
    def measure(node: Any, of_leaf: int = 0, combine: Any = max) -> int:
        if "mean" in node:
            return of_leaf
        return 1 + combine([measure(node[side], of_leaf, combine) for side in ("left", "right")])

    return Function(
        lambda node: measure(node),
        [(tree,) for tree in sample_trees()],
        {
            "You count nodes on the way down. Depth counts "
            "questions, so a lone leaf has none.": partial(measure, of_leaf=1),
            "Adding the two branches counts all the splits. "
            "Only the deeper branch matters.": partial(measure, combine=sum),
            "That is the depth of the shallowest leaf.": partial(measure, combine=min),
            "You follow only the left branch.": partial(measure, combine=lambda both: both[0]),
        },
        'A node is a leaf if it has the key "mean".',
    )


@exercise("3.3")
def path() -> Function:
    def walk(node: Any, row: Any, goes_left: Any = np.less) -> str:
        if "mean" in node:
            return ""
        side = "left" if goes_left(row[node["column"]], node["cut"]) else "right"
        return side[0].upper() + walk(node[side], row, goes_left)

    rows = {"a": 1.0, "b": 4.0}, {"a": 5.0, "b": 2.0}, {"a": 9.0, "b": 0.0}
    return Function(
        lambda node, row: walk(node, row),
        list(product(sample_trees(), rows)),
        {
            "A row exactly on a cut went left. In this course the test is a strict <.": partial(
                walk, goes_left=np.less_equal
            ),
            "Left and right are swapped: values below the cut go left.": partial(
                walk, goes_left=np.greater_equal
            ),
            "Your letters are swapped: L is the side below the cut.": lambda node, row: walk(
                node, row
            ).translate(str.maketrans("LR", "RL")),
            "Your letters run from the leaf up. Start at the root.": lambda node, row: walk(
                node, row
            )[::-1],
        },
        "A lone leaf has the empty path.",
    )


@exercise("3.4")
def fast_best_cut() -> Function:
    def search(
        x: Any, y: Any, min_leaf: int, parts_ties: bool = False, sorts_y: bool = True
    ) -> float:
        x, y = np.sort(x), y[x.argsort()] if sorts_y else y
        sizes = [n for n in range(min_leaf, len(x) - min_leaf + 1) if parts_ties or x[n - 1] < x[n]]
        best = min(sizes, key=lambda n: n * y[:n].var() + (len(y) - n) * y[n:].var())
        return (x[best - 1] + x[best]) / 2

    cases = [
        ([4, 1, 6, 3, 2, 5, 7], [2, 30, 8, 1, 3, 9, 7], 2),
        ([1, 2, 2, 2, 2, 3, 4], [0, 1, 0, 9, 8, 9, 7], 1),
        ([9, 3, 5, 1, 7, 11, 13, 15], [1, 2, 0, 1, 2, 6, 7, 40], 3),
        ([5, 1, 7, 3, 8, 2, 6, 4], [9, 0, 9, 0, 9, 0, 9, 0], 1),
    ]
    return Function(
        lambda x, y, min_leaf: search(x, y, min_leaf),
        [(np.array(x, float), np.array(y, float), least) for x, y, least in cases],
        {
            "Some of your cuts leave fewer than min_leaf rows on a side.": lambda x, y, _: search(
                x, y, 1
            ),
            "A side with exactly min_leaf rows is allowed.": lambda x, y, least: search(
                x, y, least + 1
            ),
            "You cut between equal values of x, which no question can part.": partial(
                search, parts_ties=True
            ),
            "You sorted x but not y. They must stay paired.": partial(search, sorts_y=False),
        },
        "Sort both arrays by x, count the rows on each side, and return a midpoint.",
    )
