"""The nodes that are still growing, with their rows kept sorted by every column.

Each column is sorted once. After that a stable partition carries the order from parents to
children, which is far cheaper than sorting each node afresh.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from treelab.core.segments import Array, Segments, partition

BLOCK_CELLS = 50_000  # arrays of about this many cells stay in the processor's cache
MISSING = np.inf  # in a sorted column, so that missing values come last in their node


def ties(values: Array) -> Array:
    is_tied = np.ones(values.shape, dtype=bool)
    np.equal(values[:, :-1], values[:, 1:], out=is_tied[:, :-1])
    return is_tied


class SortedColumns(NamedTuple):
    """Line j goes through one node after another, each in the order of column j."""

    columns: Array  # (columns,) positions in the table
    order: Array  # (columns, rows) positions among the frontier's rows
    values: Array  # (columns, rows)
    is_tied: Array  # (columns, rows) no cut fits between this value and the next

    @classmethod
    def sort(cls, table: Array, columns: Array, roots: Segments) -> Self:
        values = table[columns]
        values[np.isnan(values)] = MISSING
        order = np.empty(values.shape, dtype=np.intp)
        root = roots.owner.astype(np.min_scalar_type(len(roots)))  # small integers sort quickest
        for line, column in enumerate(values):
            by_value = column.argsort()
            order[line] = by_value.take(root.take(by_value).argsort(kind="stable"))
            values[line] = column.take(order[line])
        return cls(columns, order, values, ties(values))

    def slices(self, weight: int = 1) -> Iterator[slice]:
        """A few lines at a time, fewer if the work on each cell is `weight` times as large."""
        step = max(1, BLOCK_CELLS // (weight * self.order.shape[1]))
        return (slice(start, start + step) for start in range(0, len(self.columns), step))

    def blocks(self, weight: int = 1) -> Iterator["SortedColumns"]:
        for lines in self.slices(weight):
            yield SortedColumns(*(array[lines] for array in self))

    def partition(self, new_position: Array, n_left: int, n_kept: int) -> "SortedColumns":
        """Renumber the rows. The first `n_left` go left, the rest up to `n_kept` right."""
        shape = (len(self.columns), n_kept)
        order, values, is_tied = (np.empty(shape, dtype) for dtype in (np.intp, float, bool))
        for lines in self.slices():
            renumbered = new_position.take(self.order[lines])
            goes_left = renumbered < n_left
            moved = partition(goes_left, (renumbered < n_kept) & ~goes_left)
            # mode="clip" lets NumPy write straight into `out`; no position is out of range.
            renumbered.take(moved, out=order[lines], mode="clip")
            self.values[lines].take(moved, out=values[lines], mode="clip")
            is_tied[lines] = ties(values[lines])
        return SortedColumns(self.columns, order, values, is_tied)


class Levels:
    """The levels that some categorical columns have in each node.

    The arrays have an entry for each level present, column by column and then node by node.
    `groups` gathers the entries of one column in one node.
    """

    def __init__(self, block: SortedColumns, nodes: Segments) -> None:
        is_first = np.ones(block.values.shape, dtype=bool)
        is_first[:, 1:] = ~block.is_tied[:, :-1]
        is_first[:, nodes.starts] = True
        self._order, self._starts = block.order.ravel(), is_first.ravel().nonzero()[0]
        self._present = (block.values.take(self._starts) != MISSING).nonzero()[0]
        starts = self._starts[self._present]
        line, position = np.divmod(starts, block.order.shape[1])

        self.column, self.node = block.columns[line], nodes.owner[position]
        self.code = block.values.take(starts).astype(np.int64)
        self.sizes = np.append(self._starts[1:], block.order.size)[self._present] - starts
        self.groups = Segments.of_runs(line * len(nodes) + self.node)

    def sum(self, per_row: Array) -> Array:
        """Add up a (..., rows) array over the rows of each entry."""
        sums = np.add.reduceat(per_row.take(self._order, axis=-1), self._starts, axis=-1)
        return sums.take(self._present, axis=-1)


@dataclass(frozen=True)
class Frontier:
    """The nodes of one depth that may split."""

    nodes: Segments
    rows: Array  # one node's rows after another's
    numeric: SortedColumns
    categorical: SortedColumns
    has_gaps: bool  # whether any value in the table is missing

    @classmethod
    def start(cls, table: Array, is_categorical: Array, roots: Segments) -> Self:
        numeric = SortedColumns.sort(table, np.flatnonzero(~is_categorical), roots)
        categorical = SortedColumns.sort(table, np.flatnonzero(is_categorical), roots)
        has_gaps = bool(np.isnan(table).any())
        return cls(roots, np.arange(table.shape[1]), numeric, categorical, has_gaps)

    def advance(self, nodes: Segments, kept: Array, n_left: int) -> "Frontier":
        """Move down to children that hold the rows at the positions `kept`, `n_left` going left.

        Renumbering keeps each node's rows close together in memory, which speeds up every lookup.
        """
        new_position = np.full(len(self.rows), len(kept))  # past the end: dropped
        new_position[kept] = np.arange(len(kept))
        numeric = self.numeric.partition(new_position, n_left, len(kept))
        categorical = self.categorical.partition(new_position, n_left, len(kept))
        return Frontier(nodes, self.rows.take(kept), numeric, categorical, self.has_gaps)

    @property
    def n_columns(self) -> int:
        return len(self.numeric.columns) + len(self.categorical.columns)

    @cached_property
    def levels(self) -> list[Levels]:
        blocks = (Levels(block, self.nodes) for block in self.categorical.blocks())
        return [levels for levels in blocks if len(levels.groups)]
