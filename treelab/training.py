"""A checked table, ready for one tree or for many to be grown on it."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import is_classifier
from tqdm import tqdm

from treelab import settings
from treelab.core import growth, pruning
from treelab.core.problem import ENTROPY, GINI, Columns, Problem, Target
from treelab.model import Model
from treelab.table import (
    Array,
    Labels,
    Schema,
    class_order,
    read_classes,
    read_numbers,
    read_table,
    read_weights,
    target_name,
)

MAX_TREES, MAX_SAMPLED_ROWS = 100_000, 100_000_000

Job = TypeVar("Job")
Result = TypeVar("Result")


class Training(NamedTuple):
    problem: Problem
    weights: Array  # of every row, class weights included
    absent: Array  # the rows of weight 0
    schema: Schema
    target: str
    classes: Array | None
    class_order: list[int]
    cp: float  # to grow at
    seed: int  # for the choice of columns

    def times_drawn(self, rows: Array) -> Array:
        """How often a sample holds each row of the table."""
        times = np.bincount(rows, minlength=len(self.weights))
        times[self.absent] = 0
        if not np.count_nonzero(times):
            raise ValueError("Every row of one sample or fold has a weight of zero.")
        return times

    def model(self, rows: Array) -> Model:
        """Grow a tree on some rows, and prune it."""
        grown = growth.grow(self.problem, self.times_drawn(rows), self.cp, self.seed)
        tree = pruning.prune(grown, self.cp * grown.nodes[0]["risk"])
        return Model(tree, self.schema, self.target, self.classes, self.class_order, self.cp)

    def for_its_own_rows(self) -> "Training":
        """For trees that will meet no other rows. They need no surrogates if none lacks a value."""
        columns, _, limits = self.problem
        if columns.n_levels.any() or np.isnan(columns.table).any():
            return self
        return self._replace(
            problem=self.problem._replace(limits=limits._replace(max_surrogates=0))
        )


def prepare(tree: Any, X: Any, y: Any, sample_weight: Any = None) -> Training:
    """Check a tree's settings and its data, and encode the data."""
    cp = settings.cp_to_grow_at(tree.cp)
    schema, table = read_table(X)
    n_columns, n_rows = table.shape
    limits = settings.limits_of(tree, n_columns)
    weights = squarable(read_weights(sample_weight, X, n_rows))
    classes, order = None, []
    if is_classifier(tree):
        settings.check_choice("criterion", tree.criterion, ("gini", "entropy"))
        settings.check_choice("prune_by", tree.prune_by, ("error", "impurity"))
        classes, codes = read_classes(y, X, n_rows)
        order = class_order(y, classes)
        if tree.class_weight is not None:
            factors = settings.class_weights(
                tree.class_weight, classes, np.bincount(codes, weights)
            )
            weights = squarable(weights * squarable(factors)[codes])
        target = Target.of_classes(
            criterion=GINI if tree.criterion == "gini" else ENTROPY,
            y=codes,
            weights=weights,
            costs=settings.cost_matrix(tree.costs, classes),
            prune_by_error=tree.prune_by == "error",
        )
    else:
        target = Target.of_numbers(read_numbers(y, X, n_rows), weights)
    n_levels = [
        len(column.levels) if isinstance(column, Labels) and not column.is_ordered else 0
        for column in schema.columns
    ]
    return Training(
        problem=Problem(Columns.sort(table, np.array(n_levels)), target, limits),
        weights=weights,
        absent=np.flatnonzero(weights == 0),
        schema=schema,
        target=target_name(y),
        classes=classes,
        class_order=order,
        cp=cp,
        seed=settings.seed_of(tree.random_state) if limits.max_features < n_columns else 0,
    )


def squarable(weights: Array) -> Array:
    """Only the ratios of weights matter, so ones too extreme to square can be rescaled."""
    largest = weights.max()
    return weights if 1e-25 <= largest <= 1e25 else weights / largest


def check_workload(n_trees: int, rows_each: int) -> None:
    if n_trees > MAX_TREES or n_trees * rows_each > MAX_SAMPLED_ROWS:
        raise ValueError(
            f"That is {n_trees:,} trees of {rows_each:,} rows. The limits are {MAX_TREES:,} trees "
            f"and {MAX_SAMPLED_ROWS:,} rows in all: ask for fewer samples or folds."
        )


def on_threads(
    work: Callable[[Job], Result], jobs: Iterable[Job], n: int, n_jobs: int | None, progress: bool
) -> Iterator[Result]:
    """The results of `n` jobs, in order. Only a few jobs are in memory at a time."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(
            f"n_jobs must be a number of threads, -1 for one a core, or None, not {n_jobs!r}."
        )
    results: Iterator[Result] = map(work, jobs)
    if n_jobs not in (None, 1):
        threads = Parallel(n_jobs, backend="threading", return_as="generator")
        results = threads(map(delayed(work), jobs))
    return iter(tqdm(results, total=n, unit="tree")) if progress else results
