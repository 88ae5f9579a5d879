"""What a tree is grown from. Every fold and bootstrap sample of a table shares one `Problem`."""

import math
from typing import NamedTuple

import numpy as np

from treelab.core.compiling import compiled, entry_point
from treelab.core.records import Array, record

SSE, GINI, ENTROPY = 0, 1, 2

# A *line* lists rows in the order of one column, missing values last. Only that order matters to
# a split, so a small `code` stands for each value: equal values share one, and higher values have
# higher ones. In a categorical column it is the level's own code.
ENTRY = record(row=np.uint32, code=np.int32)
MISSING = 2**31 - 1


class Columns(NamedTuple):
    table: Array  # (columns, rows). NaN is missing, and levels are coded 0, 1, 2...
    n_levels: Array  # of each column; 0 if it is cut like a number
    lines: Array  # one for each column, and a last one in the table's own order

    @classmethod
    def sort(cls, table: Array, n_levels: Array) -> "Columns":
        """The only sort of rows that any tree on this table needs."""
        table = np.require(table, float, ["C_CONTIGUOUS", "WRITEABLE"])  # one type, one compile
        lines = np.empty((len(table) + 1, table.shape[1]), ENTRY)
        for column, values in enumerate(table):
            write_line(values, values.argsort(), n_levels[column] > 0, lines[column])
        lines[-1]["row"] = np.arange(table.shape[1])
        return cls(table, n_levels, lines)


@entry_point
def write_line(values: Array, order: Array, is_categorical: bool, line: Array) -> None:
    code = 0
    for i in range(len(order)):
        value = values[order[i]]
        code += i > 0 and value != values[order[i - 1]]
        line[i].row = order[i]
        line[i].code = MISSING if math.isnan(value) else int(value) if is_categorical else code


class Target(NamedTuple):
    criterion: int
    y: Array  # numbers, or classes coded 0, 1, 2...
    weights: Array  # a row of weight 2 counts as two rows would. See `weight_of`
    search_weights: Array  # the weights for the split search, which costs may have changed
    costs: Array  # costs[truth, predicted]: by default 1 for each mistake. Empty for numbers
    prune_by_error: bool

    @classmethod
    def of_numbers(cls, y: Array, weights: Array) -> "Target":
        weights, no_costs = unless_all_one(weights), np.empty((0, 0))
        return cls(SSE, np.array(y, float), weights, weights, no_costs, prune_by_error=False)

    @classmethod
    def of_classes(
        cls, criterion: int, y: Array, weights: Array, costs: Array, prune_by_error: bool
    ) -> "Target":
        """The search tries harder to set a class apart, the more it costs to mistake it."""
        mean_cost = costs.sum(axis=1) / max(len(costs) - 1, 1)
        search_weights = unless_all_one(weights * mean_cost[y])
        weights = unless_all_one(weights)
        return cls(criterion, y.astype(float), weights, search_weights, costs, prune_by_error)


def unless_all_one(weights: Array) -> Array:
    return np.empty(0) if (weights == 1).all() else weights


@compiled
def weight_of(row: int, weights: Array) -> float:
    """Weights that are all 1 are stored as an empty array, which spares a trip to memory."""
    return weights[row] if len(weights) else 1.0


class Limits(NamedTuple):
    max_depth: int
    min_split: int
    min_leaf: int
    max_surrogates: int
    max_features: int  # how many columns each node is offered


class Problem(NamedTuple):
    columns: Columns
    target: Target
    limits: Limits
