"""What a node predicts, how impure it is, and how much a cut gains.

The gain of a cut depends only on counts and on sums of a few integers per row, its *tallies*: the
response for regression, a 0 or 1 for each class otherwise. One running sum of the tallies
therefore scores every cut of a sorted column.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from treelab.core.segments import Array, Segments

TIE = 1e-10  # two amounts are equal if they differ by less than this share of their scale

Scorer = Callable[[Array], Array]  # the tallies summed left of each cut -> the gain of each cut
Loss = Callable[[Array, Array], Array]  # rows, and the node that predicts each -> their losses


class Summary(NamedTuple):
    """What is known of some nodes before they split."""

    value: Array  # (nodes, 1) means, or (nodes, classes) shares
    impurity: Array  # SSE, or n x Gini, or n x entropy: what growth lowers
    risk: Array  # what pruning weighs against the number of leaves


def squared_error_scorer(n_left: Array, n: Array, total: Array) -> Scorer:
    """Score cuts by the fall in SSE, n / (n_left n_right) x (left sum - its fair share)^2.

    The first axis of the sums runs over the tallies. Cutting 1, 2 | 9 lowers the SSE by 37.5:

    >>> squared_error_scorer(np.array([2]), np.array([3]), np.array([[12]]))(np.array([[3]]))
    array([37.5])
    """
    share = n_left / n
    fair_share, weight = total * share, 1 / (share * (n - n_left))

    def score(left: Array) -> Array:
        excess = left - fair_share
        excess *= excess
        gain = excess[0]
        for more in excess[1:]:
            gain += more
        gain *= weight
        return gain

    return score


@dataclass(frozen=True)
class SquaredError:
    """A numeric response: a node predicts its mean, and its impurity and risk are its SSE."""

    y: Array
    n_classes = 0

    def take(self, rows: Array) -> Self:
        return replace(self, y=self.y.take(rows))

    def summarise(self, rows: Array, nodes: Segments) -> Summary:
        y = self.y.take(rows)
        first = y.take(nodes.starts)
        y -= nodes.spread(first)  # so that a constant response has an SSE of exactly zero
        mean = nodes.sum(y) / nodes.sizes
        y -= nodes.spread(mean)
        sse = nodes.sum(y * y)
        return Summary((first + mean)[:, None], sse, sse)

    def tallies(self, rows: Array, nodes: Segments, summary: Summary) -> tuple[Array, Array]:
        """The (1, rows) tallies, and the SSE that a gain of 1 stands for in each node.

        Each node's responses are centred and stretched to fill 64-bit integers. No sum overflows,
        since the absolute deviations add up to at most sqrt(n x SSE).
        """
        stretch = 2.0**61 / np.sqrt(nodes.sizes * summary.impurity)
        deviation = self.y.take(rows) - nodes.spread(summary.value[:, 0])
        return (deviation * nodes.spread(stretch)).astype(np.int64)[None], stretch**-2

    scorer = staticmethod(squared_error_scorer)

    def loss(self, value: Array) -> Loss:
        """Given the nodes' values, what it costs to predict rows from them, in units of risk."""
        return lambda rows, nodes: (self.y[rows] - value[nodes, 0]) ** 2


@dataclass(frozen=True)
class Gini:
    """Classes 0, 1, ...: a node predicts their shares. n x Gini is the SSE of their indicators."""

    y: Array
    n_classes: int
    prune_by_error: bool

    def take(self, rows: Array) -> Self:
        return replace(self, y=self.y.take(rows))

    def summarise(self, rows: Array, nodes: Segments) -> Summary:
        cells = nodes.owner * self.n_classes + self.y.take(rows)
        counts = np.bincount(cells, minlength=len(nodes) * self.n_classes).reshape(len(nodes), -1)
        shares = counts / nodes.sizes[:, None]
        impurity = (counts * self.surprise(shares)).sum(axis=1)
        risk = nodes.sizes - counts.max(axis=1) if self.prune_by_error else impurity
        return Summary(shares, impurity, risk)

    @staticmethod
    def surprise(shares: Array) -> Array:
        """What a row adds to n x impurity, given the share of its own class."""
        return 1 - shares

    def indicators(self, rows: Array, first: int = 0) -> Array:
        return (self.y.take(rows) == np.arange(first, self.n_classes)[:, None]).astype(np.int32)

    def tallies(self, rows: Array, nodes: Segments, summary: Summary) -> tuple[Array, Array]:
        # Two indicators mirror each other, so one of them, counted twice, does for both.
        if self.n_classes == 2:
            return self.indicators(rows, first=1), np.full(len(nodes), 2.0)
        return self.indicators(rows), np.ones(len(nodes))

    def scorer(self, n_left: Array, n: Array, total: Array) -> Scorer:
        return squared_error_scorer(n_left, n, total)

    def loss(self, value: Array) -> Loss:
        if self.prune_by_error:
            cost = 1.0 * (np.arange(self.n_classes) != value.argmax(axis=1)[:, None])
        else:
            cost = self.probability_cost(value)
        return lambda rows, nodes: cost[nodes, self.y[rows]]

    def probability_cost(self, shares: Array) -> Array:
        """The Brier score of each node's shares for a row of each class."""
        return 1 - 2 * shares + (shares**2).sum(axis=1, keepdims=True)


class Entropy(Gini):
    """Classes, with impurity measured in bits."""

    @staticmethod
    def surprise(shares: Array) -> Array:
        return -np.log2(np.maximum(shares, 1e-15))

    def tallies(self, rows: Array, nodes: Segments, summary: Summary) -> tuple[Array, Array]:
        return self.indicators(rows), np.ones(len(nodes))

    @cached_property
    def c_log_c(self) -> Array:
        """c log2(c) for every possible count c: looking it up is quicker than a logarithm."""
        counts = np.arange(len(self.y) + 1)
        return counts * np.log2(np.maximum(counts, 1))

    def scorer(self, n_left: Array, n: Array, total: Array) -> Scorer:
        def bits(n: Array, counts: Array) -> Array:
            """n x entropy."""
            look_up = self.c_log_c.take
            return look_up(n, mode="clip") - look_up(counts, mode="clip").sum(axis=0)

        before = bits(n, total)
        return lambda left: before - bits(n_left, left) - bits(n - n_left, total - left)

    def probability_cost(self, shares: Array) -> Array:
        """The log loss, in bits."""
        return self.surprise(shares)


Criterion = SquaredError | Gini


class Judge(NamedTuple):
    """A criterion, with the rule that a cut must leave `min_leaf` rows on each side."""

    criterion: Criterion
    min_leaf: int

    def scorer(self, n_left: Array, n: Array, total: Array) -> Callable[..., Array]:
        """Prepare to score cuts that put `n_left` of `n` rows left. A forbidden one scores -inf."""
        gains = self.criterion.scorer(n_left, n, total)
        is_forbidden = (n_left < self.min_leaf) | (n_left > n - self.min_leaf)

        def score(left: Array, is_tied: Array | bool = False) -> Array:
            gain = gains(left)
            np.copyto(gain, -np.inf, where=is_forbidden | is_tied)
            return gain

        return score
