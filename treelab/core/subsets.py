"""The best way to part the levels of a categorical column in two.

A *group* is the levels of one column in one node. Each search below takes the row count and the
summed tallies of every level, and returns each group's best gain and the levels on one side.
"""

from typing import NamedTuple

import numpy as np

from treelab.core.criteria import Judge
from treelab.core.frontier import BLOCK_CELLS, Levels
from treelab.core.segments import LEFT, RIGHT, Array, Segments

MAX_LEVELS_TRIED_IN_FULL = 15


class Groups(NamedTuple):
    segments: Segments
    sizes: Array  # (levels,)
    sums: Array  # (tallies, levels)
    tolerance: Array  # (groups,)

    def select(self, groups: Array) -> tuple["Groups", Array]:
        """Some of the groups, and the positions of their levels."""
        segments = Segments(self.segments.sizes[groups])
        levels = segments.spread(self.segments.starts[groups]) + segments.count - 1
        return Groups(
            segments, self.sizes[levels], self.sums[:, levels], self.tolerance[groups]
        ), levels


def best_subsets(
    levels: Levels, judge: Judge, tallies: Array, tolerance: Array
) -> tuple[Array, Array]:
    """The best gain of each group, and the side of each level. A group's first level goes left."""
    segments = levels.groups
    tolerance = tolerance[levels.node[segments.starts]]
    groups = Groups(segments, levels.sizes, levels.sum(tallies), tolerance)
    if judge.criterion.n_classes <= 2:
        gain, is_chosen = best_cut_of_order(groups, judge, groups.sums[-1])
    else:
        gain, is_chosen = best_for_many_classes(groups, judge)
    return gain, np.where(is_chosen == segments.spread(is_chosen[segments.starts]), LEFT, RIGHT)


def best_cut_of_order(groups: Groups, judge: Judge, response: Array) -> tuple[Array, Array]:
    """Line the levels up by their mean `response`, and try each cut of that line."""
    segments, sizes, sums, tolerance = groups
    # Rounding makes means that differ only by floating-point noise tie, and keep level order.
    mean = np.rint(response / sizes * segments.spread(2**20 / np.sqrt(tolerance)))
    order = np.lexsort((mean, segments.owner))
    n, total = segments.sum(sizes), segments.sum(sums)
    n_left = segments.running_sum(sizes.take(order), n)
    left = segments.running_sum(sums.take(order, axis=1), total)
    gains = judge.scorer(n_left, segments.spread(n), segments.spread(total))(left)
    gain, cut = segments.argmax(gains, tolerance)
    is_chosen = np.empty(len(order), dtype=bool)
    is_chosen[order] = np.arange(len(order)) <= segments.spread(cut)
    return gain, is_chosen


def best_of_all_subsets(groups: Groups, judge: Judge) -> tuple[Array, Array]:
    """Try every subset that leaves out the first level. All groups have equally many levels."""
    width = groups.segments.sizes[0]
    # Column s spells out the even number 2(s + 1) in binary: its ones are the members of a subset.
    members = (np.arange(2, 2**width, 2) >> np.arange(width)[:, None]) & 1
    sizes, sums = groups.sizes.reshape(-1, width), groups.sums.reshape(len(groups.sums), -1, width)
    n, total = sizes.sum(axis=-1, keepdims=True), sums.sum(axis=-1, keepdims=True)
    left = (sums @ members.astype(float)).astype(int)  # float products are far quicker, and exact
    gains = judge.scorer(sizes @ members, n, total)(left)
    gain = gains.max(axis=1)
    subset = (gains >= (gain - groups.tolerance)[:, None]).argmax(axis=1)
    return gain, members.T[subset].ravel() == 1


def best_for_many_classes(groups: Groups, judge: Judge) -> tuple[Array, Array]:
    """With three classes or more, no single order of the levels is sure to hold the best subset."""
    widths = groups.segments.sizes
    gain, is_chosen = np.full(len(widths), -np.inf), np.zeros(len(groups.sizes), dtype=bool)

    for width in np.unique(widths[(widths > 1) & (widths <= MAX_LEVELS_TRIED_IN_FULL)]):
        alike = np.flatnonzero(widths == width)
        step = max(1, BLOCK_CELLS // (len(groups.sums) << width))
        for start in range(0, len(alike), step):
            batch = alike[start : start + step]
            some, levels = groups.select(batch)
            gain[batch], is_chosen[levels] = best_of_all_subsets(some, judge)

    wide = np.flatnonzero(widths > MAX_LEVELS_TRIED_IN_FULL)
    if len(wide):  # too many subsets: order the levels by each class's share in turn
        some, levels = groups.select(wide)
        for class_counts in some.sums:
            new_gain, new_choice = best_cut_of_order(some, judge, class_counts)
            is_better = new_gain > gain[wide] + some.tolerance
            gain[wide[is_better]] = new_gain[is_better]
            changed = some.segments.spread(is_better)
            is_chosen[levels[changed]] = new_choice[changed]
    return gain, is_chosen
