"""The best split of every node in the frontier."""

from collections.abc import Iterator

import numpy as np

from treelab.core.criteria import TIE, Criterion, Judge, Summary
from treelab.core.frontier import MISSING, Frontier, SortedColumns
from treelab.core.questions import Offers, Questions
from treelab.core.segments import Array
from treelab.core.subsets import best_subsets


def best_splits(
    frontier: Frontier, criterion: Criterion, summary: Summary, min_leaf: int
) -> Questions:
    """Let each column offer its best split, and accept the earliest of the best offers."""
    tallies, unit = criterion.tallies(frontier.rows, frontier.nodes, summary)
    tolerance = TIE * summary.impurity / unit
    judge = Judge(criterion, min_leaf)
    offers = Offers(frontier.n_columns, len(frontier.nodes))

    for block, gain in gains_of_cuts(frontier, judge, tallies):
        offers.enter_cuts(block, *frontier.nodes.argmax(gain, tolerance))
    for levels in frontier.levels:
        gain, sides = best_subsets(levels, judge, tallies, tolerance)
        offers.enter_levels(levels, gain, sides)

    is_best = offers.score >= offers.score.max(axis=0) - tolerance
    offers.score *= unit
    return offers.accept(is_best.argmax(axis=0)[:, None])


def gains_of_cuts(
    frontier: Frontier, judge: Judge, tallies: Array
) -> Iterator[tuple[SortedColumns, Array]]:
    """Each block of numeric columns, with the gain of the cut after each of its positions.

    Sums of tallies have the shape (tallies, columns, positions).
    """
    nodes = frontier.nodes
    totals = nodes.sum(tallies)[:, None]
    if not frontier.has_gaps:  # then counts and totals are the same in every column
        gains = judge.scorer(nodes.count, nodes.spread(nodes.sizes), nodes.spread(totals))

    for block in frontier.numeric.blocks(weight=len(tallies)):
        left = nodes.running_sum(tallies.take(block.order, axis=1), totals)
        if frontier.has_gaps:  # then a node ends, for each column, at its last value present
            n = nodes.sum(block.values != MISSING)
            total = left[:, np.arange(len(n))[:, None], nodes.starts + n - 1]
            gains = judge.scorer(nodes.count, nodes.spread(n), nodes.spread(total))
        yield block, gains(left, block.is_tied)
