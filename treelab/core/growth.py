"""Grow trees, one depth at a time.

Several samples of a table (folds, bootstrap samples) grow together as so many roots.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from treelab.core.criteria import Criterion, Summary
from treelab.core.frontier import Frontier
from treelab.core.nodes import Nodes
from treelab.core.questions import Offers, Questions, stand_in
from treelab.core.search import best_splits
from treelab.core.segments import LEFT, RIGHT, UNPLACED, Array, Segments, partition
from treelab.core.surrogates import best_surrogates


class Limits(NamedTuple):
    max_depth: float
    min_split: int
    min_leaf: int
    max_surrogates: int


class Layer(NamedTuple):
    """All the nodes of one depth."""

    nodes: Segments
    positions: Array  # of one node's rows after another's, in the frontier above
    n_left: int  # how many of those rows are in left children
    parent: Array  # of each node, as numbered by the Record
    root: Array  # which tree each node belongs to


class Division(NamedTuple):
    """How the nodes of a frontier part their rows."""

    splits: Questions
    surrogates: Questions
    larger_side: Array


@np.errstate(divide="ignore", invalid="ignore")  # cuts with an empty side are scored, then dropped
def grow(
    table: Array,
    is_categorical: Array,
    criterion: Criterion,
    samples: Sequence[Array],
    alphas: Array,
    limits: Limits,
) -> Nodes:
    """Grow a tree on each sample of rows of a (columns, rows) table, in which NaN is missing.

    A node whose risk is at most its tree's alpha is left whole, since pruning at that alpha would
    undo any split of it.
    """
    sampled = np.concatenate(samples)
    table, criterion = table.take(sampled, axis=1), criterion.take(sampled)
    roots = Segments(np.array([len(sample) for sample in samples]))
    frontier = Frontier.start(table, is_categorical, roots)
    no_parent = np.full(len(roots), -1)
    layer = Layer(roots, frontier.rows, len(sampled), no_parent, root=np.arange(len(roots)))
    record = Record(limits.max_surrogates)

    for depth in count():
        summary = criterion.summarise(frontier.rows.take(layer.positions), layer.nodes)
        numbers = record.add_layer(layer, summary, depth)
        is_large = layer.nodes.sizes >= max(limits.min_split, 2 * limits.min_leaf)
        may_split = is_large & (summary.risk > alphas[layer.root])
        if depth >= limits.max_depth or not may_split.any():
            break
        frontier = narrow(frontier, layer, may_split)
        summary = Summary(*(field[may_split] for field in summary))
        splits = best_splits(frontier, criterion, summary, limits.min_leaf)
        if not splits.direction.any():
            break
        division, sides = divide(frontier, splits, table, limits.max_surrogates)
        record.add_division(numbers[may_split], division)
        layer = children(frontier, sides, numbers[may_split], layer.root[may_split])
    return record.finish()


def narrow(frontier: Frontier, layer: Layer, may_split: Array) -> Frontier:
    """The next frontier: those nodes of the new layer that may split."""
    stays = layer.nodes.spread(may_split)
    nodes = Segments(layer.nodes.sizes[may_split])
    n_left = int(np.count_nonzero(stays[: layer.n_left]))
    return frontier.advance(nodes, layer.positions[stays], n_left)


def divide(
    frontier: Frontier, splits: Questions, table: Array, max_surrogates: int
) -> tuple[Division, Array]:
    """Find the surrogates, and the side of each row: UNPLACED only if its node has no split."""
    nodes, rows = frontier.nodes, frontier.rows
    has_split = nodes.spread(splits.direction[:, 0] != 0)
    sides = splits.ask(table, rows, nodes.owner)[:, 0] * has_split
    surrogates = best_surrogates(frontier, splits, sides, max_surrogates)
    larger_side = np.where(nodes.sum(sides) > 0, RIGHT, LEFT).astype(np.int8)
    lost = (has_split & (sides == UNPLACED)).nonzero()[0]
    if len(lost):
        sides[lost], _ = stand_in(surrogates, larger_side, table, rows[lost], nodes.owner[lost])
    return Division(splits, surrogates, larger_side), sides


def children(frontier: Frontier, sides: Array, numbers: Array, root: Array) -> Layer:
    """The layer below the frontier: all the left children, then all the right ones."""
    left, right = sides == LEFT, sides == RIGHT
    sizes = np.concatenate([frontier.nodes.sum(left), frontier.nodes.sum(right)])
    born = sizes.nonzero()[0]
    parent, n_left = born % len(numbers), int(np.count_nonzero(left))
    positions = partition(left, right)
    return Layer(Segments(sizes[born]), positions, n_left, numbers[parent], root[parent])


class Record:
    """Collects what each depth produces, and joins it up at the end."""

    def __init__(self, n_surrogates: int) -> None:
        self.n_nodes = 0
        self.layers: list[tuple[Array, ...]] = []
        # Start with no nodes at all, so that a tree without a split needs no special care.
        splits, surrogates = (Offers(1, 0).accept(np.empty((0, k), int)) for k in (1, n_surrogates))
        self.divisions = [Division(splits, surrogates, np.empty(0, dtype=np.int8))]
        self.divided = [np.empty(0, dtype=int)]

    def add_layer(self, layer: Layer, summary: Summary, depth: int) -> Array:
        """Returns the numbers given to the layer's nodes."""
        n, sizes = len(layer.nodes), layer.nodes.sizes
        self.layers.append((layer.parent, layer.root, np.full(n, depth), sizes, *summary))
        self.n_nodes += n
        return np.arange(self.n_nodes - n, self.n_nodes)

    def add_division(self, numbers: Array, division: Division) -> None:
        self.divided.append(numbers)
        self.divisions.append(division)

    def finish(self) -> Nodes:
        fields = map(np.concatenate, zip(*self.layers, strict=True))
        parent, root, depth, n, value, impurity, risk = fields
        splits, surrogates, larger_sides = zip(*self.divisions, strict=True)
        divided, all_splits = np.concatenate(self.divided), Questions.join(splits)
        has_split = all_splits.direction[:, 0].nonzero()[0]
        division = np.full(self.n_nodes, -1)  # each node's place among the divided ones
        division[divided[has_split]] = has_split
        return Nodes(
            parent, root, depth, n, value, impurity, risk,
            alpha=np.where(division < 0, -np.inf, np.inf),
            larger_side=np.append(np.concatenate(larger_sides), np.int8(LEFT))[division],
            splits=all_splits.take(division),
            surrogates=Questions.join(surrogates).take(division),
        )  # fmt: skip
