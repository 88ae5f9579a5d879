"""The questions that nodes ask, and how rows answer them. Splits and surrogates are both kinds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treelab.core.frontier import Levels, SortedColumns
from treelab.core.segments import UNPLACED, Array

# A (node, column, level) triple is packed into one integer, so that a sorted array can serve as a
# dictionary. It holds only the levels that each node saw, never nodes x levels.
MAX_LEVELS, MAX_COLUMNS = 2**20, 2**16
KEYS_PER_NODE = MAX_LEVELS * MAX_COLUMNS

POWERS_OF_TEN = np.array([float(10**power) for power in range(309)])


def level_key(node: Array, column: Array, level: Array) -> Array:
    return node * KEYS_PER_NODE + column * MAX_LEVELS + level


@np.errstate(all="ignore")
def midpoint(below: Array, above: Array) -> Array:
    """The number halfway, rounded to 12 significant digits if that still parts the two.

    >>> float(midpoint(np.array(0.2), np.array(0.4))), (0.2 + 0.4) / 2
    (0.3, 0.30000000000000004)
    """
    middle = below / 2 + above / 2
    decimals = 11 - np.floor(np.log10(np.abs(middle))).astype(int)
    up, down = POWERS_OF_TEN.take(decimals, mode="clip"), POWERS_OF_TEN.take(-decimals, mode="clip")
    rounded = np.rint(middle * up / down) / up * down
    unrounded = np.where(below < middle, middle, above)  # neighbouring floats have no middle
    return np.where((below < rounded) & (rounded <= above), rounded, unrounded)


@dataclass(frozen=True)
class Questions:
    """The same number of questions for each of some nodes, best first, in (nodes, k) arrays.

    A node with fewer questions is padded with blank ones, whose `direction` is 0.
    """

    column: Array
    below: Array  # the training values on either side of a numeric cut; NaN for a categorical one
    above: Array
    direction: Array  # 1 if low values go left, -1 if they go right
    score: Array  # the gain of a split; the number of agreements of a surrogate
    level_keys: Array  # sorted
    level_sides: Array  # LEFT or RIGHT, for each key

    @cached_property
    def threshold(self) -> Array:
        return midpoint(self.below, self.above)

    def ask(self, table: Array, rows: Array, nodes: Array) -> Array:
        """Each row's (rows, k) answers in its node: LEFT, RIGHT or UNPLACED, before `direction`."""
        column, threshold = self.column.take(nodes, axis=0), self.threshold.take(nodes, axis=0)
        x = table.take(column * table.shape[1] + rows[:, None])
        sides = (x >= threshold).view(np.int8) - (x < threshold).view(np.int8)  # NaN is neither
        if len(self.level_keys):
            cells = (np.isnan(threshold) & ~np.isnan(x)).ravel().nonzero()[0]
            node, level = nodes.take(cells // x.shape[1]), x.take(cells).astype(np.int64)
            keys = level_key(node, column.take(cells), level)
            found = self.level_keys.searchsorted(keys)
            is_known = self.level_keys.take(found, mode="clip") == keys
            sides.put(cells, self.level_sides.take(found, mode="clip") * is_known)
        return sides

    def levels_of(self, node: int, rank: int = 0) -> tuple[Array, Array]:
        """The level codes that one categorical question can place, and the side of each."""
        first = level_key(np.array(node), self.column[node, rank], np.array(0))
        found = slice(*self.level_keys.searchsorted([first, first + MAX_LEVELS]))
        return self.level_keys[found] - first, self.level_sides[found]

    def take(self, nodes: Array) -> "Questions":
        """The questions of the given nodes, renumbered from 0. Node -1 stands for blank ones."""
        new_number = np.full(len(self.column) + 1, -1)
        new_number[nodes] = np.arange(len(nodes))
        node, rest = np.divmod(self.level_keys, KEYS_PER_NODE)
        keys = new_number[node] * KEYS_PER_NODE + rest
        kept = keys.argsort(kind="stable")[np.count_nonzero(keys < 0) :]

        def take(array: Array, blank: float) -> Array:
            padding = np.full((1, array.shape[1]), blank, dtype=array.dtype)
            return np.concatenate([array, padding]).take(nodes, axis=0)

        cuts = take(self.column, 0), take(self.below, np.inf), take(self.above, np.inf)
        rest_of_fields = take(self.direction, 0), take(self.score, 0)
        return Questions(*cuts, *rest_of_fields, keys[kept], self.level_sides[kept])

    def between(self, start: int, stop: int) -> "Questions":
        """What `take` gives for a range of nodes, at a cost that ignores the other nodes."""
        first, last = self.level_keys.searchsorted((start * KEYS_PER_NODE, stop * KEYS_PER_NODE))
        keys = self.level_keys[first:last] - start * KEYS_PER_NODE
        arrays = (self.column, self.below, self.above, self.direction, self.score)
        column, below, above, direction, score = (array[start:stop] for array in arrays)
        return Questions(column, below, above, direction, score, keys, self.level_sides[first:last])

    @staticmethod
    def join(parts: Sequence["Questions"]) -> "Questions":
        """The nodes of one part after those of another."""
        firsts = np.cumsum([0] + [len(part.column) for part in parts[:-1]]) * KEYS_PER_NODE
        keys = [part.level_keys + first for part, first in zip(parts, firsts, strict=True)]
        names = ("column", "below", "above", "direction", "score", "level_sides")
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return Questions(**arrays, level_keys=np.concatenate(keys))


def stand_in(
    surrogates: Questions, larger_side: Array, table: Array, rows: Array, nodes: Array
) -> tuple[Array, Array]:
    """Place rows that a split could not: by the first surrogate that can, else the larger side.

    Returns the side of each row, and the rank of the surrogate that chose it (k if none did).
    """
    answers = surrogates.ask(table, rows, nodes) * surrogates.direction.take(nodes, axis=0)
    answers = np.concatenate([answers, larger_side.take(nodes)[:, None]], axis=1)
    rank = (answers != UNPLACED).argmax(axis=1)
    return answers[np.arange(len(rows)), rank], rank


class Offers:
    """A (columns, nodes) sheet on which each column enters its best question for each node."""

    def __init__(self, n_columns: int, n_nodes: int) -> None:
        self.score = np.full((n_columns, n_nodes), -np.inf)
        self.below, self.above = np.full((2, n_columns, n_nodes), np.nan)
        self.direction = np.ones((n_columns, n_nodes), dtype=np.int8)
        self.levels: list[tuple[Levels, Array]] = []

    def enter_cuts(self, block: SortedColumns, score: Array, position: Array) -> None:
        """Offer the cuts that fall just after the given flat positions."""
        self.score[block.columns] = score
        self.below[block.columns] = block.values.take(position)
        self.above[block.columns] = block.values.take(position + 1, mode="clip")

    def enter_levels(self, levels: Levels, score: Array, sides: Array) -> None:
        """Offer a score for each group of levels, and a side for each level."""
        self.score[levels.column[levels.groups.starts], levels.node[levels.groups.starts]] = score
        self.levels.append((levels, sides))

    def accept(self, columns: Array) -> Questions:
        """Turn the offers of the (nodes, k) columns into questions; a score of -inf is a blank."""
        n_nodes = len(columns)
        cells = columns * n_nodes + np.arange(n_nodes)[:, None]
        score = self.score.take(cells)
        is_real = score > -np.inf
        is_accepted = np.zeros(self.score.shape, dtype=bool)
        is_accepted.put(cells, is_real)

        keys, sides = [np.empty(0, dtype=np.int64)], [np.empty(0, dtype=np.int8)]
        for levels, side in self.levels:
            kept = is_accepted[levels.column, levels.node] & (side != UNPLACED)
            keys.append(level_key(levels.node, levels.column, levels.code)[kept])
            sides.append(side[kept].astype(np.int8))
        all_keys, all_sides = np.concatenate(keys), np.concatenate(sides)
        order = all_keys.argsort(kind="stable")

        cuts = columns, self.below.take(cells), self.above.take(cells)
        direction = self.direction.take(cells) * is_real
        return Questions(*cuts, direction, score, all_keys[order], all_sides[order])
