"""Operations on an array that holds one node's rows after another's.

The examples cut five positions into two segments, of sizes 2 and 3. Every operation runs along
the last axis, so a 2-D array has all its lines handled at once.
"""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LEFT, UNPLACED, RIGHT = -1, 0, 1


class Segments:
    """Consecutive stretches of an array, none of them empty."""

    def __init__(self, sizes: Array) -> None:
        self.sizes = sizes
        self.starts = sizes.cumsum() - sizes

    @classmethod
    def of_runs(cls, labels: Array) -> Self:
        """One segment for each run of equal labels.

        >>> Segments.of_runs(np.array([4, 4, 9, 9, 9])).sizes
        array([2, 3])
        """
        is_edge = np.ones(len(labels) + 1, dtype=bool)
        is_edge[1:-1] = labels[1:] != labels[:-1]
        edges = is_edge.nonzero()[0]
        return cls(edges[1:] - edges[:-1])

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owner(self) -> Array:
        """The segment of each position: 0, 0, 1, 1, 1."""
        return self.spread(np.arange(len(self)))

    @cached_property
    def count(self) -> Array:
        """The running count within each segment: 1, 2, 1, 2, 3."""
        return np.arange(1, len(self.owner) + 1) - self.spread(self.starts)

    def spread(self, values: Array) -> Array:
        """Give each position the value of its segment.

        >>> Segments(np.array([2, 3])).spread(np.array([7, 8]))
        array([7, 7, 8, 8, 8])
        """
        return values.repeat(self.sizes, axis=-1)

    def sum(self, values: Array) -> Array:
        """Add up each segment.

        >>> Segments(np.array([2, 3])).sum(np.array([1, 2, 10, 20, 30]))
        array([ 3, 60])
        """
        return np.add.reduceat(values, self.starts, axis=-1)

    def running_sum(self, values: Array, totals: Array) -> Array:
        """Overwrite integer `values` with a cumulative sum that restarts in each segment.

        Taking each segment's total off the next segment's first value is the restart. With
        integers that is exact, so no rounding error leaks from one node into the next.

        >>> Segments(np.array([2, 3])).running_sum(np.array([1, 2, 10, 20, 30]), np.array([3, 60]))
        array([ 1,  3, 10, 30, 60])
        """
        values[..., self.starts[1:]] -= totals[..., :-1]
        return np.add.accumulate(values, axis=-1, dtype=values.dtype, out=values)

    def argmax(self, scores: Array, tolerance: Array | int = 0) -> tuple[Array, Array]:
        """Each segment's top score, and the first flat position within `tolerance` of it.

        >>> Segments(np.array([2, 3])).argmax(np.array([1, 4, 9, 2, 9]))
        (array([4, 9]), array([1, 2]))
        """
        best = np.maximum.reduceat(scores, self.starts, axis=-1)
        hits = (scores >= self.spread(best - tolerance)).ravel().nonzero()[0]
        flat_starts = np.arange(0, scores.size, scores.shape[-1])[:, None] + self.starts
        return best, hits.take(hits.searchsorted(flat_starts)).reshape(best.shape)


def partition(goes_left: Array, goes_right: Array) -> Array:
    """The flat positions of each line's left entries, then of its right ones, in their old order.

    All left children thus come before all right children, and whatever was sorted inside a node
    is still sorted inside its children. Entries that go neither way drop out.

    >>> sides = np.array([RIGHT, LEFT, LEFT, UNPLACED, RIGHT])
    >>> partition(sides == LEFT, sides == RIGHT)
    array([1, 2, 0, 4])
    """
    lines = (*goes_left.shape[:-1], -1)
    left, right = goes_left.ravel().nonzero()[0], goes_right.ravel().nonzero()[0]
    return np.concatenate([left.reshape(lines), right.reshape(lines)], axis=-1)
