"""Finished trees as arrays with an entry for each node, and the walk from root to leaf."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from treelab.core.questions import Questions, stand_in
from treelab.core.segments import RIGHT, UNPLACED, Array

ROWS_A_CHUNK = 32_000  # small enough for the processor's cache
STEPS_BETWEEN_SWEEPS = 4  # rows that reach a leaf mark time until the next sweep takes them out


@dataclass(frozen=True)
class Nodes:
    """One tree or several. A parent comes before its children, and a left child before a right."""

    parent: Array  # -1 for a root
    root: Array  # which tree the node belongs to
    depth: Array
    n: Array
    value: Array  # (nodes, 1) means, or (nodes, classes) shares
    impurity: Array
    risk: Array
    alpha: Array  # the price of a leaf at which the node's split goes; -inf if it never had one
    larger_side: Array
    splits: Questions
    surrogates: Questions

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def is_leaf(self) -> Array:
        return self.splits.direction[:, 0] == 0

    @cached_property
    def least_depth(self) -> int:
        return int(self.depth[self.is_leaf].min())

    @cached_property
    def children(self) -> Array:
        """(nodes, 2): left and right. A leaf is both its own children."""
        children = np.arange(len(self)).repeat(2).reshape(-1, 2)
        by_parent = self.parent.argsort(kind="stable")[np.count_nonzero(self.parent < 0) :]
        children[~self.is_leaf] = by_parent.reshape(-1, 2)
        return children

    @cached_property
    def splits_by_depth(self) -> list[Array]:
        """The nodes that have a split, a depth at a time from the top."""
        inner = np.flatnonzero(~self.is_leaf)
        inner = inner[self.depth[inner].argsort(kind="stable")]
        stops = np.bincount(self.depth[inner]).cumsum().tolist()
        return [inner[start:stop] for start, stop in pairwise([0, *stops])]

    def branch_sizes(self) -> Array:
        """How many nodes the branch from each node has, itself included."""
        (left, right), size = self.children.T, np.ones(len(self), dtype=int)
        for inner in reversed(self.splits_by_depth):
            size[inner] += size[left[inner]] + size[right[inner]]
        return size

    def descend(self, table: Array, roots: Array) -> Array:
        """The leaf that each row of a (columns, rows) table reaches from its own root."""
        leaves = np.empty(len(roots), dtype=np.intp)
        for start in range(0, len(roots), ROWS_A_CHUNK):
            chunk = np.ascontiguousarray(table[:, start : start + ROWS_A_CHUNK])
            rows, at = np.arange(chunk.shape[1]), roots[start : start + ROWS_A_CHUNK]
            for _ in range(self.least_depth - STEPS_BETWEEN_SWEEPS):  # no row can finish yet
                at = self.step(chunk, rows, at)
            while len(rows):
                for _ in range(STEPS_BETWEEN_SWEEPS):
                    at = self.step(chunk, rows, at)
                leaves[start + rows] = at
                walking = (~self.is_leaf.take(at)).nonzero()[0]
                rows, at = rows.take(walking), at.take(walking)
        return leaves

    def step(self, table: Array, rows: Array, nodes: Array) -> Array:
        """Move each row down to a child of its node."""
        sides = self.splits.ask(table, rows, nodes)[:, 0]
        lost = (sides == UNPLACED).nonzero()[0]
        if len(lost):
            sides[lost], _ = stand_in(
                self.surrogates, self.larger_side, table, rows[lost], nodes[lost]
            )
        return self.children.take(2 * nodes + (sides == RIGHT))

    def take(self, nodes: Array, keeps_split: Array) -> "Nodes":
        """The given nodes, renumbered from 0. Those that do not keep their split become leaves."""
        new_number = np.full(len(self) + 1, -1)  # the spare entry maps a root's parent, -1, to -1
        new_number[nodes] = np.arange(len(nodes))
        asking = np.where(keeps_split[nodes], nodes, -1)
        questions = self.splits.take(asking), self.surrogates.take(asking)
        return self._select(nodes, new_number[self.parent[nodes]], *questions)

    def _select(
        self, nodes: Array | slice, parent: Array, splits: Questions, surrogates: Questions
    ) -> "Nodes":
        return Nodes(
            parent, self.root[nodes], self.depth[nodes], self.n[nodes], self.value[nodes],
            self.impurity[nodes], self.risk[nodes], self.alpha[nodes], self.larger_side[nodes],
            splits, surrogates,
        )  # fmt: skip

    def trees(self) -> Iterator["Nodes"]:
        """Each tree by itself, in reading order: a node, its left branch, then its right branch."""
        (left, right), size, is_root = self.children.T, self.branch_sizes(), self.parent < 0
        edges = np.append(0, size[is_root].cumsum())
        place = np.empty(len(self), dtype=int)
        place[is_root] = edges[:-1]
        for inner in self.splits_by_depth:
            place[left[inner]] = place[inner] + 1
            place[right[inner]] = place[inner] + 1 + size[left[inner]]

        ordered = self.take(place.argsort(), ~self.is_leaf)
        parent = np.where(ordered.parent < 0, -1, ordered.parent - edges[ordered.root])
        for start, stop in pairwise(edges.tolist()):
            questions = ordered.splits.between(start, stop), ordered.surrogates.between(start, stop)
            yield ordered._select(slice(start, stop), parent[start:stop], *questions)
