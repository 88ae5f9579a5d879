"""Lessons 4 and 5."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.growing import midpoints
from treelab.course.exercises.marking import Function, Value, choice, exercise
from treelab.course.r_random import RRandom
from treelab.course.splits import biomass_split, titanic_split

MINIMUM = (
    "That is the row with the minimum xerror. The 1-SE rule goes on to look for a smaller tree."
)
TRAINING = "rel_error is the training error. The error on held-out rows is xerror."


@exercise("4.1")
def change_of_scale() -> Value:
    y, cp = biomass_split()[0]["biomass"], 0.02
    alpha = cp * y.var(ddof=0) * len(y)
    slips = {
        "That is alpha. scikit-learn measures error as a mean over the rows, not a sum.": alpha,
        "cp is a share of the root's error, and ccp_alpha is not.": cp,
        "Multiply cp by the root's error before you divide by the number of rows.": cp / len(y),
        "pandas' var divides by n - 1, and scikit-learn by n.": cp * y.var(),
    }
    return Value(
        "ccp_alpha", alpha / len(y), slips, "See the section on the three names for the price."
    )


@exercise("4.2")
def expected_rmse() -> Value:
    train, _ = biomass_split()
    X, y = train[["temperature", "moisture"]], train["biomass"]
    tree = tl.RegressionTree(cp=0, min_samples_split=10, min_samples_leaf=5)
    table = tl.cp_table(tree, X, y, cv=RRandom(2020).folds(len(y)))
    row, variance = tl.one_se_rule(table), y.var(ddof=0)
    slips = {
        TRAINING: np.sqrt(row["rel_error"] * variance),
        MINIMUM: np.sqrt(table["xerror"].min() * variance),
        "xerror is a share of squared error, so take the square root last.": row["xerror"]
        * np.sqrt(variance),
        "That is the mean squared error. One step remains.": row["xerror"] * variance,
        "That is still a share of the root's error, not an amount of biomass.": row["xerror"],
        "Divide the SSE by the number of plots before you take the root.": np.sqrt(
            row["xerror"] * variance * len(y)
        ),
    }
    return Value(
        "expected_rmse", np.sqrt(row["xerror"] * variance), slips, "The root's error is sse(y)."
    )


@exercise("4.3")
def best_size() -> Function:
    def cheapest(errors: Any, alpha: float, tie: Any = min) -> int:
        costs = {size: error + alpha * size for size, error in errors.items()}
        return tie(size for size in costs if costs[size] == min(costs.values()))

    rising, falling = {1: 100, 2: 60, 4: 40, 7: 34}, {6: 5, 3: 20, 1: 50}
    return Function(
        lambda errors, alpha: cheapest(errors, alpha),
        [(rising, 1), (rising, 5), (rising, 10), (rising, 99), (falling, 5), (falling, 8)],
        {
            "Two subtrees tied, and you took the larger.": partial(cheapest, tie=max),
            "Two subtrees tied, and you took whichever came first. Prefer the smaller.": partial(
                cheapest, tie=next
            ),
            "Two subtrees tied, and you took whichever came last. Prefer the smaller.": partial(
                cheapest, tie=lambda sizes: [*sizes][-1]
            ),
            "Without a price for its leaves, the largest tree always wins.": lambda errors, _: (
                cheapest(errors, 0)
            ),
            "That is the lowest cost. Return the size that has it.": lambda errors, alpha: min(
                e + alpha * n for n, e in errors.items()
            ),
        },
        "The cost is the SSE plus alpha for each leaf.",
    )


@exercise("4.4")
def weakest_link() -> Function:
    def links(branch: Any) -> tuple[list[Any], list[tuple[float, int]]]:
        """The leaves, and the saving and number of leaves of each split, the top one first."""
        if isinstance(branch, list):
            return [branch], []
        (left, left_links), (right, right_links) = links(branch[0]), links(branch[1])
        rows, leaves = np.concatenate(left + right), left + right
        saving = len(rows) * rows.var() - sum(len(leaf) * np.var(leaf) for leaf in leaves)
        return leaves, [(saving, len(leaves)), *left_links, *right_links]

    def weakest(
        branch: Any, pick: Any = min, added: Any = lambda n: n - 1, most_leaves: float = np.inf
    ) -> float:
        return pick([saving / added(n) for saving, n in links(branch)[1] if n <= most_leaves])

    trees = (
        ([1, 2], [6]),
        (([0], [9]), ([10], [1])),
        ([40], ([20], ([3, 5], [7]))),
        (([0], ([9], [1])), [30, 32]),
        (([1], ([14], [4, 5])), [50]),
    )
    return Function(
        lambda branch: weakest(branch),
        [(tree,) for tree in trees],
        {
            "You look only at the top node. The weakest link may be further down.": partial(
                weakest, pick=lambda found: found[0]
            ),
            "A higher node can be weakest, once its saving is shared among its leaves.": partial(
                weakest, most_leaves=2
            ),
            "That is the strongest link.": partial(weakest, pick=max),
            "A collapsed branch still leaves one leaf, so divide by one fewer.": partial(
                weakest, added=lambda n: n
            ),
            "A leaf is not a link, so it must not count as a strength of zero.": lambda branch: 0,
        },
        "Search both branches as well as the node itself.",
    )


@exercise("5.1")
def two_columns() -> Value:
    return choice(
        "c",
        a="cp_table was never given the test set. Where do its held-out rows come from?",
        b="Neither column includes the price. Look at the first row, where the tree has one leaf.",
        d="Noise would scatter xerror on both sides of rel_error. Is it ever below?",
    )


@exercise("5.2")
def follow_the_rules() -> Value:
    train, _ = titanic_split()
    X, y = train.drop(columns="survived"), train["survived"]
    tree = tl.ClassificationTree(cp=0, min_samples_split=10).fit(X, y).prune(leaves=6)

    def chance(**changes: Any) -> float:
        girl = pd.DataFrame([["3rd", "female", 8, 1, 1, 31.0, "S"]], columns=X.columns)
        return tree.predict_proba(girl.assign(**changes))[0, 1]

    slips = {
        "That is her probability of dying. Check which class the number belongs to.": 1 - chance(),
        "That is the leaf for young boys. The first question sends her the other way.": chance(
            sex="male"
        ),
        "Look again at her fare: yes goes left, and no goes right.": chance(fare=10),
        "That number belongs to the leaf for first and second class.": 1 - chance(pclass="1st"),
        "That number belongs to a leaf for boys.": chance(sex="male", sibsp=5),
        "That is her leaf's cover, not a probability.": tree.rules()["cover"].iloc[2],
    }
    return Value(
        "chance", chance(), slips, "Follow her answers all the way to a leaf.", tolerance=0.0051
    )


@exercise("5.3")
def one_se_leaves() -> Function:
    def under(table: Any, margin: Any = None, pick: Any = min, test: Any = np.less_equal) -> int:
        margin = table["xstd"][table["xerror"].idxmin()] if margin is None else margin
        return pick(table["leaves"][test(table["xerror"], table["xerror"].min() + margin)])

    def table(xerror: list[float], xstd: list[float]) -> tuple[pd.DataFrame]:
        leaves = np.array([1, 2, 4, 7, 9, 15])
        columns = {"cp": [0.3, 0.08, 0.03, 0.02, 0.01, 0], "nsplit": leaves - 1, "leaves": leaves}
        errors = {"rel_error": [1, 0.7, 0.54, 0.45, 0.41, 0.35], "xerror": xerror, "xstd": xstd}
        return (pd.DataFrame(columns | errors),)

    cases = [
        table([1, 0.72, 0.58, 0.55, 0.56, 0.6], [0.05] * 6),
        table([1, 0.72, 0.6, 0.56, 0.52, 0.51], [0.09, 0.09, 0.1, 0.04, 0.03, 0.06]),
        table([1, 0.75, 0.625, 0.5, 0.53, 0.7], [0.125] * 6),
    ]
    return Function(
        lambda table: tl.one_se_rule(table)["leaves"],
        cases,
        {
            MINIMUM: partial(under, margin=0),
            "That is still the student's line: the lowest xerror + xstd.": lambda t: t["leaves"][
                (t["xerror"] + t["xstd"]).idxmin()
            ],
            "That is the largest tree under the limit. The rule wants the smallest.": partial(
                under, pick=max
            ),
            "You use each row's own xstd. The limit comes "
            "from the minimum's row alone.": lambda t: under(t, t["xstd"]),
            "A tree exactly on the limit counts as within it.": partial(under, test=np.less),
            "That is the number of splits, not of leaves.": lambda t: under(t) - 1,
            TRAINING: lambda t: under(t.assign(xerror=t["rel_error"])),
        },
        "Find the limit first, then the first row that is not above it.",
    )


@exercise("5.4")
def most_agreements() -> Function:
    def search(
        x: Any, goes_left: Any, ways: tuple[Any, ...] = (np.less, np.greater), count: Any = np.equal
    ) -> int:
        return max(count(way(x, cut), goes_left).sum() for cut in midpoints(x) for way in ways)

    cases = [
        ([3, 1, 4, 8, 6, 9], [1, 1, 1, 0, 1, 0]),
        ([5, 1, 2, 7, 9, 3, 8], [1, 0, 0, 1, 0, 0, 1]),
        ([2, 2, 2, 5, 5, 5, 9, 1], [1, 1, 0, 0, 1, 0, 0, 1]),
    ]
    return Function(
        lambda x, goes_left: search(x, goes_left),
        [(np.array(x), np.array(goes_left, bool)) for x, goes_left in cases],
        {
            "You only let low values go left. A surrogate may also send them right.": partial(
                search, ways=(np.less,)
            ),
            "Rows that both questions send right agree too.": partial(search, count=np.logical_and),
            "Return a count of rows, not a share.": lambda x, goes_left: (
                search(x, goes_left) / len(x)
            ),
        },
        "Cut only between distinct values.",
    )
