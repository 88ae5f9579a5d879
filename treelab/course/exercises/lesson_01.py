"""Lesson 1: impurity, gain and categories."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Choice, Value, Values

UNWEIGHTED = "The children are not weighted: each should count by its share of the rows."
NATURAL_LOG = "That uses the natural logarithm. Bits need base 2, as in np.log2."
NOT_THE_GAIN = "That is the impurity after the split. The gain is how far it fell."


def gini(counts: Any) -> float:
    return 1 - np.sum((counts / np.sum(counts)) ** 2)


def entropy(counts: Any, log: Any = np.log2) -> float:
    shares = np.array([count for count in counts if count]) / np.sum(counts)
    return -shares @ log(shares)


def natural_entropy(counts: Any) -> float:
    return entropy(counts, log=np.log)


def impurity_after(left: Any, right: Any, impurity: Any = entropy) -> float:
    return (sum(left) * impurity(left) + sum(right) * impurity(right)) / (sum(left) + sum(right))


def gain(left: Any, right: Any, impurity: Any = entropy) -> float:
    return impurity(np.add(left, right)) - impurity_after(left, right, impurity)


def unweighted_gain(left: Any, right: Any, impurity: Any = entropy) -> float:
    return impurity(np.add(left, right)) - (impurity(left) + impurity(right)) / 2


@exercise("1.1")
def one_node() -> Values:
    counts = np.array([40, 60])
    gini_mistakes = [
        Mistake(
            1 - gini(counts),
            "That is the chance that two draws match. "
            "Gini impurity is the chance that they differ.",
        ),
        Mistake(1 - np.sum(counts**2), "Square the shares, not the counts."),
        Mistake(
            counts.min() / counts.sum(),
            "That is the share of survivors. Gini impurity uses the square of every share.",
        ),
    ]
    entropy_mistakes = [
        Mistake(natural_entropy(counts), NATURAL_LOG),
        Mistake(entropy(counts, log=np.log10), "That uses base 10. Bits need base 2."),
        Mistake(-entropy(counts), "Entropy is never negative: check the sign."),
    ]
    return Values(
        Value("node_gini", gini(counts), gini_mistakes),
        Value("node_entropy", entropy(counts), entropy_mistakes),
    )


@exercise("1.2")
def first_class() -> Values:
    titanic = tl.load_titanic()

    def children(ticket: str) -> Any:
        return pd.crosstab(titanic["pclass"] == ticket, titanic["survived"]).to_numpy()

    rest, first = children("1st")
    not_third, third = children("3rd")

    def part(name: str, impurity: Any, *own_mistakes: Mistake) -> Value:
        mistakes = [
            *own_mistakes,
            Mistake(unweighted_gain(first, rest, impurity), UNWEIGHTED),
            Mistake(impurity_after(first, rest, impurity), NOT_THE_GAIN),
            Mistake(
                gain(not_third, third, impurity),
                "That is the gain of third class against the rest.",
            ),
            Mistake(0, 'You would get zero if no row matched your question. The level is "1st".'),
        ]
        return Value(name, gain(first, rest, impurity), mistakes)

    return Values(
        part("gini_gain", gini, Mistake(gain(first, rest), "That is the gain in entropy.")),
        part(
            "entropy_gain",
            entropy,
            Mistake(gain(first, rest, natural_entropy), NATURAL_LOG),
            Mistake(gain(first, rest, gini), "That is the gain in Gini impurity again."),
        ),
        Choice(
            "worse",
            name="verdict",
            better="For the verdict, compare the gain with that of sex. The larger gain wins.",
        ),
    )


@exercise("1.3")
def information_gain() -> Function:
    def joining_lists(left: Any, right: Any) -> float:
        return entropy(left + right) - impurity_after(left, right)

    def undefined_at_zero(left: Any, right: Any) -> float:
        return np.nan if 0 in left + right else gain(left, right)

    cases = [
        ([8, 2], [5, 25]),
        ([6, 0], [3, 9]),
        ([2, 2], [7, 7]),
        ([9, 14], [0, 1]),
        ([4, 1, 0], [2, 6, 7]),
        ([3, 0, 5], [1, 0, 2]),
        ([5, 1, 2, 9], [1, 4, 3, 2]),
    ]
    mistakes = [
        Mistake(unweighted_gain, UNWEIGHTED),
        Mistake(partial(gain, impurity=natural_entropy), NATURAL_LOG),
        Mistake(impurity_after, NOT_THE_GAIN),
        Mistake(partial(gain, impurity=gini), "That is the gain in Gini impurity, not in entropy."),
        Mistake(
            joining_lists, "`left + right` joins the lists end to end. Add them class by class."
        ),
        Mistake(
            undefined_at_zero,
            "You get NaN whenever a count is zero. An absent class adds nothing to the entropy.",
        ),
    ]
    return Function(gain, cases, mistakes)


@exercise("1.4")
def best_subset_gain() -> Function:
    def search(
        table: Any,
        tries: Callable[[Any], bool] = lambda goes_left: True,
        score: Any = gain,
        impurity: Any = gini,
    ) -> float:
        # The first level always goes left, since swapping the children changes nothing.
        others = product([True, False], repeat=len(table) - 1)
        splits = (np.array([True, *sides]) for sides in others if not all(sides))
        gains = [
            score(table[goes_left].sum(axis=0), table[~goes_left].sum(axis=0), impurity)
            for goes_left in splits
            if tries(goes_left)
        ]
        return max(gains, default=0)

    def smaller_side(goes_left: Any) -> int:
        return min(goes_left.sum(), (~goes_left).sum())

    tables = [
        [[7, 2], [3, 8]],
        # The best split sets one level apart: the first, a middle one, the last.
        [[1, 9], [8, 2], [20, 7]],
        [[9, 1], [2, 8], [20, 5]],
        [[9, 2], [7, 3], [12, 2], [1, 9]],
        # It has two, three and four levels on each side.
        [[9, 1], [1, 9], [16, 4], [3, 12]],
        [[9, 1], [1, 8], [2, 9], [7, 2], [1, 6], [8, 3]],
        [[8, 1], [1, 7], [9, 2], [2, 9], [1, 5], [6, 1], [3, 9], [7, 2]],
        # With three classes, sorting the levels by one class's share can miss it.
        [[5, 0, 1], [0, 6, 1], [4, 1, 0], [1, 2, 9], [0, 7, 2]],
        [[1, 9, 0], [2, 0, 9], [3, 8, 1], [4, 1, 8]],
        [[9, 1, 0], [0, 2, 9], [8, 3, 1], [1, 4, 8]],
        [[9, 0, 1], [0, 9, 2], [8, 1, 3], [1, 8, 4]],
    ]
    mistakes = [
        Mistake(
            partial(search, tries=lambda left: smaller_side(left) == 1),
            "You try only one level against the rest. Each side may hold several.",
        ),
        Mistake(
            partial(search, tries=lambda left: smaller_side(left) <= 2),
            "You miss the splits that have more than two levels on each side.",
        ),
        Mistake(
            partial(search, tries=lambda left: left.sum() > 1),
            "You never try the first level alone against the rest.",
        ),
        Mistake(
            partial(search, tries=lambda left: all(left[:-1] >= left[1:])),
            "You split the levels only in the order given, but they have no order.",
        ),
        Mistake(partial(search, score=unweighted_gain), UNWEIGHTED),
        Mistake(
            partial(search, impurity=entropy), "That is the gain in entropy, not in Gini impurity."
        ),
    ]
    return Function(search, [(np.array(table),) for table in tables], mistakes)
