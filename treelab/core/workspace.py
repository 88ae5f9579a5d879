"""The arrays that one tree grows in. The chief one keeps each node's rows sorted by every column.

Lesson 3 sorts in every node. Here a node is one range of positions, the same in every line. When
it splits, its left child's rows move to the front of that range and keep their order, so the
children are sorted already. Say that rows 0 and 3 go left:

    by age    [2 0 1 3]  ->  [0 3] [2 1]
    by fare   [3 1 2 0]  ->  [3 0] [1 2]
"""

from typing import NamedTuple

import numpy as np

from treelab.core.compiling import compiled, entry_point
from treelab.core.cuts import Scorer
from treelab.core.problem import ENTRY, MISSING, Columns, Problem
from treelab.core.records import LEFT, LEVEL, QUESTION, Array
from treelab.core.subsets import Scrap


class Workspace(NamedTuple):
    lines: Array  # the sample's rows, a line for each column and a last one in the table's order
    sides: Array  # for each row of the table, where its latest split sent it
    was_routed: Array  # for each row, whether a surrogate or a larger side has placed it
    offers: Array  # each column's best question for the node in hand
    offered_levels: Array  # the levels that those list
    column_order: Array  # the columns to try for the split; later, those with the best surrogates
    scorer: Scorer
    scrap: Scrap


def workspace(problem: Problem, times_drawn: Array) -> Workspace:
    """For a tree on a sample that holds each row of the table so many times."""
    n_columns, n_rows = problem.columns.table.shape
    n, n_levels = int(times_drawn.sum()), int(problem.columns.n_levels.sum())
    work = Workspace(
        lines=np.empty((n_columns + 1, n), ENTRY),
        sides=np.empty(n_rows, np.int8),
        was_routed=np.zeros(n_rows, bool),
        offers=np.empty(n_columns, QUESTION),
        offered_levels=np.empty(n_levels, LEVEL),
        column_order=np.empty(n_columns, np.int64),
        scorer=Scorer.of(problem.target, problem.limits.min_leaf, n),
        scrap=Scrap.of(n, n_columns + n_levels, len(problem.target.costs)),
    )
    fill(problem.columns, times_drawn, work.lines, work.offers)
    return work


@entry_point
def fill(columns: Columns, times_drawn: Array, lines: Array, offers: Array) -> None:
    """A sample needs no new sort: walk the table's lines, and repeat each row as it was drawn."""
    for number in range(len(lines)):
        n = 0
        for entry in columns.lines[number]:
            for _ in range(times_drawn[entry.row]):
                lines[number, n] = entry
                n += 1
    first_level = 0
    for column, n_levels in enumerate(
        columns.n_levels
    ):  # each has its own stretch of `offered_levels`
        offers[column].column = column
        offers[column].first_level = first_level
        offers[column].n_levels = n_levels  # each node will lower this to those that it has
        first_level += n_levels


@compiled
def n_present(line: Array) -> int:
    """How many of a line's rows have a value. They come first."""
    n = len(line)
    while n > 0 and line[n - 1].code == MISSING:
        n -= 1
    return n


@compiled
def partition(lines: Array, start: int, stop: int, sides: Array, spare: Array) -> int:
    """In each line, move a node's left rows to the front, keeping their order. Count them."""
    n_left = n_right = np.uint64(0)  # unsigned, or Numba would test for positions like -1
    for number in range(len(lines)):
        line = lines[number, start:stop]
        n_left = n_right = np.uint64(0)
        for entry in line:
            # Write the entry to both sides, and move on in only one. An `if` would be slower,
            # since the processor cannot guess which way the next row goes.
            goes_left = sides[entry.row] == LEFT
            spare[n_right] = entry
            line[n_left] = entry
            n_left += np.uint64(goes_left)
            n_right += np.uint64(not goes_left)
        for i in range(n_right):
            line[n_left + np.uint64(i)] = spare[i]
    return int(n_left)
