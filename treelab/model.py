"""A checked table ready for growing trees, and a tree that has been grown on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treelab.core import pruning
from treelab.core.criteria import Criterion
from treelab.core.growth import Limits, grow
from treelab.core.nodes import Nodes
from treelab.core.segments import Array, Segments
from treelab.table import UNSEEN, Schema


@dataclass(frozen=True)
class Model:
    """Everything that a fitted estimator knows."""

    nodes: Nodes
    schema: Schema
    target: str  # its name
    classes: Array | None  # None for regression
    cp: float  # at which it has been pruned

    def predictions(self) -> Array:
        """What each node predicts. A tie goes to the first class."""
        value = self.nodes.value
        return value[:, 0] if self.classes is None else self.classes[value.argmax(axis=1)]

    def leaves_of(self, table: Array) -> Array:
        if self.schema.has_levels.any():
            table = np.where((table == UNSEEN) & self.schema.has_levels[:, None], np.nan, table)
        return self.nodes.descend(table, np.zeros(table.shape[1], dtype=np.intp))

    def columns_asked(self, leaves: Array) -> Array:
        """(columns, rows): whether a split on the way to each row's leaf asks about the column."""
        is_asked = np.zeros((len(self.schema.columns), len(self.nodes)), dtype=bool)
        for node, parent in enumerate(self.nodes.parent[1:], start=1):
            is_asked[:, node] = is_asked[:, parent]
            is_asked[self.nodes.splits.column[parent, 0], node] = True
        return is_asked[:, leaves]

    def path_to(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        path = [node]
        while path[-1] > 0:
            path.append(int(self.nodes.parent[path[-1]]))
        return path[::-1]

    def depth_that_fits(self, max_leaves: int, max_depth: int) -> int:
        """The deepest cut through the tree that stays within both limits."""
        n_splits = np.cumsum([len(inner) for inner in self.nodes.splits_by_depth])
        return min(max_depth, int(np.count_nonzero(n_splits < max_leaves)))

    def leaves_below(self) -> Array:
        """How many leaves the branch from each node has."""
        return (self.nodes.branch_sizes() + 1) // 2


class Training(NamedTuple):
    schema: Schema
    target: str
    classes: Array | None
    table: Array
    criterion: Criterion
    limits: Limits

    @property
    def n_rows(self) -> int:
        return int(self.table.shape[1])

    def root_risks(self, samples: Sequence[Array]) -> Array:
        roots = Segments(np.array([len(sample) for sample in samples]))
        return self.criterion.summarise(np.concatenate(samples), roots).risk

    def grow(self, samples: Sequence[Array], alphas: Array) -> Nodes:
        """A tree for each sample of rows, pruned at its alpha."""
        is_categorical = self.schema.is_categorical
        grown = grow(self.table, is_categorical, self.criterion, samples, alphas, self.limits)
        return pruning.prune(pruning.with_prices(grown), alphas)

    def models(self, samples: Sequence[Array], cp: float) -> list[Model]:
        forest = self.grow(samples, cp * self.root_risks(samples))
        return [Model(tree, self.schema, self.target, self.classes, cp) for tree in forest.trees()]
