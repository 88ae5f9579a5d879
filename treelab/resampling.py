"""Many trees from one table: cross-validation of the pruning path, and the bootstrap."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold, check_cv
from tqdm import tqdm

from treelab.core.criteria import TIE
from treelab.core.nodes import Nodes
from treelab.core.pruning import outlives
from treelab.core.segments import Array
from treelab.estimators import Tree, check_count, check_tree
from treelab.model import Training
from treelab.reading import path_table
from treelab.table import read_groups

BATCH_CELLS = 2_000_000  # trees grow together until their samples hold this many cells
MAX_SAMPLES, MAX_SAMPLED_ROWS = 100_000, 100_000_000

Item = TypeVar("Item")
SomeTree = TypeVar("SomeTree", bound=Tree)
Fold = tuple[Array, Array]  # the training rows, and the rows held out


def cp_table(
    tree: Tree,
    X: Any,
    y: Any,
    cv: Any = 10,
    groups: Any = None,
    random_state: int | None = 0,
    progress: bool = False,
) -> pd.DataFrame:
    """The pruning path, with the cross-validated error `xerror` and its standard error `xstd`.

    Both are shares of the root's training error, like `rel_error`.

    Args:
        tree: The settings to fit with; it need not be fitted. Give it `cp=0` to see the whole path.
        X: The table of predictors.
        y: The target.
        cv: A number of shuffled folds, or a scikit-learn splitter.
        groups: A label for each row. Rows that share one are held out together.
        random_state: The seed of the shuffle.
        progress: Whether to show a progress bar.
    """
    training = check_tree(tree)._prepare(X, y)
    n, everything = training.n_rows, np.arange(training.n_rows)
    n_folds, folds = make_folds(cv, training, X, groups, random_state)
    root_risk = training.root_risks([everything])[0]
    if not (training.schema.is_categorical.any() or np.isnan(training.table).any()):
        # Every row can answer every split, and no tree is kept, so surrogates would go unused.
        training = training._replace(limits=training.limits._replace(max_surrogates=0))

    table, n_held_out, losses = None, 0, np.zeros((2, 1))
    # The tree on all the rows goes first, as a fold that holds nothing out.
    jobs = chain([(everything, everything[:0])], folds)
    for batch in batches(jobs, n_folds + 1, n, training, progress):
        shares = np.array([len(rows) / n for rows, _ in batch])
        forest = training.grow([rows for rows, _ in batch], tree.cp * root_risk * shares)
        if table is None:
            table = path_table(
                forest.take(np.flatnonzero(forest.root == 0), ~forest.is_leaf), tree.cp
            )
            root_alpha = np.sqrt(table["alpha"].to_numpy())
            typical_alpha = np.append(np.inf, root_alpha[1:] * root_alpha[:-1])  # geometric means
        held_out = [rows for _, rows in batch]
        losses = losses + path_losses(
            forest, node_losses(forest, training, held_out), typical_alpha, shares
        )
        n_held_out += sum(map(len, held_out))

    assert table is not None
    mean, mean_square = losses / n_held_out
    # A row that is held out several times is still only one row's worth of evidence.
    standard_error = np.sqrt((mean_square - mean**2).clip(0) / min(n_held_out, n))
    scale = n / (root_risk or 1)
    return table.assign(xerror=mean * scale, xstd=standard_error * scale)


def make_folds(
    cv: Any, training: Training, X: Any, groups: Any, random_state: int | None
) -> tuple[int, Iterator[Fold]]:
    n = training.n_rows
    if groups is not None:
        groups = group_codes(groups, X, n)
    if hasattr(cv, "split") or (isinstance(cv, Iterable) and not isinstance(cv, str)):
        splitter = check_cv(cv)
    else:
        n_folds = check_count("cv", cv, 2, ", or a scikit-learn splitter")
        n_units, units = (n, "rows") if groups is None else (groups.max() + 1, "groups")
        if n_folds > n_units:
            raise ValueError(
                f"cv={n_folds} needs as many {units}, but there are {n_units}. Lower cv."
            )
        splitter = (KFold if groups is None else GroupKFold)(
            n_folds, shuffle=True, random_state=random_state
        )
    if len(assigned := getattr(splitter, "test_fold", range(n))) != n:  # it would not notice
        raise ValueError(f"cv assigns {len(assigned):,} rows to folds, but X has {n:,}.")
    data = (training.table.T, training.criterion.y, groups)
    if not (n_folds := splitter.get_n_splits(*data)):
        raise ValueError("cv yields no folds.")
    return n_folds, (
        (positions(fit, n, "cv"), positions(held, n, "cv")) for fit, held in splitter.split(*data)
    )


def node_losses(forest: Nodes, training: Training, held_out: list[Array]) -> Array:
    """(2, nodes): the held-out rows' summed loss and squared loss, were each node a leaf."""
    rows = np.concatenate(held_out)
    roots = np.arange(len(held_out)).repeat([len(fold) for fold in held_out])
    at = forest.descend(training.table.take(rows, axis=1), roots)
    loss_of = training.criterion.loss(forest.value)
    sums = np.zeros((2, len(forest)))
    while len(rows):  # climb from the leaves
        loss = loss_of(rows, at)
        np.add.at(sums[0], at, loss)
        np.add.at(sums[1], at, loss**2)
        at = forest.parent[at]
        rows, at = rows[at >= 0], at[at >= 0]
    return sums


def path_losses(forest: Nodes, losses: Array, alphas: Array, shares: Array) -> Array:
    """(2, alphas): the losses of the forest when each tree is pruned at alpha x its share.

    As alpha falls, splits come in one by one, and each swaps its node's loss for its children's.
    A running sum of those swaps scores every subtree without building any.
    """
    inner = np.flatnonzero(~forest.is_leaf)
    comes_in = outlives(forest.alpha[inner]) / shares[forest.root[inner]]
    first_row = len(alphas) - alphas[::-1].searchsorted(comes_in)
    swaps = losses[:, forest.children[inner]].sum(axis=-1) - losses[:, inner]
    by_row = np.array([np.bincount(first_row, swap, len(alphas) + 1)[:-1] for swap in swaps])
    return losses[:, : len(shares)].sum(axis=1, keepdims=True) + by_row.cumsum(axis=1)


def one_se_rule(table: pd.DataFrame) -> pd.Series:
    """The row of a `cp_table` with the fewest leaves within one standard error of the best."""
    if not {"leaves", "xerror", "xstd"} <= set(getattr(table, "columns", ())):
        raise ValueError("one_se_rule needs the leaves, xerror and xstd columns of a cp_table.")
    table = table.sort_values("leaves")
    best = table.iloc[table["xerror"].argmin()]
    return table[table["xerror"] <= (best["xerror"] + best["xstd"]) * (1 + TIE)].iloc[0]


def bootstrap(
    tree: SomeTree,
    X: Any,
    y: Any,
    samples: int | Sequence[Any] = 500,
    random_state: int | None = 0,
    progress: bool = False,
    groups: Any = None,
) -> list[SomeTree]:
    """A tree fitted to each of many samples of the rows.

    Args:
        tree: The settings to fit with; it need not be fitted.
        X: The table of predictors.
        y: The target.
        samples: How many to draw with replacement, or a sequence of arrays of row positions.
        random_state: The seed of the draws.
        progress: Whether to show a progress bar.
        groups: A label for each row. Whole groups are then drawn, and not single rows.
    """
    training = check_tree(tree)._prepare(X, y)
    n = training.n_rows
    if isinstance(samples, Iterable):
        if groups is not None:
            raise ValueError("groups decides how samples are drawn, so samples must be a count.")
        given = [positions(sample, n, "samples") for sample in samples]
        n_samples, longest, draws = len(given), max(map(len, given), default=n), iter(given)
    else:
        n_samples, longest = (
            check_count("samples", samples, 1, ", or a list of arrays of row positions"),
            n,
        )
        labels = np.arange(n) if groups is None else group_codes(groups, X, n)
        draws = islice(draw_groups(labels, np.random.default_rng(random_state)), n_samples)
    trees = []
    for batch in batches(draws, n_samples, longest, training, progress):
        trees += tree._copies(training.models(batch, float(tree.cp)))
    return trees


def group_codes(groups: Any, X: Any, n_rows: int) -> Array:
    return pd.factorize(read_groups(groups, X, n_rows))[0]


def draw_groups(labels: Array, rng: np.random.Generator) -> Iterator[Array]:
    """Endless samples, each of as many groups as there are, drawn with replacement."""
    n_groups, rows = labels.max() + 1, np.arange(len(labels))
    while True:
        times_drawn = np.bincount(rng.integers(n_groups, size=n_groups), minlength=n_groups)
        yield rows.repeat(times_drawn[labels])


def positions(sample: Any, n_rows: int, role: str) -> Array:
    rows = np.asarray(sample)
    if (
        rows.ndim != 1
        or not len(rows)
        or rows.dtype.kind not in "iu"
        or rows.min() < 0
        or rows.max() >= n_rows
    ):
        raise ValueError(
            f"Each set of rows in {role} must be a non-empty array of "
            f"positions from 0 to {n_rows - 1}."
        )
    return rows.astype(np.intp, copy=False)


def batches(
    items: Iterator[Item], n_items: int, rows_each: int, training: Training, progress: bool
) -> Iterator[list[Item]]:
    """A few samples at a time, so that working memory does not grow with their number."""
    if n_items > MAX_SAMPLES or n_items * rows_each > MAX_SAMPLED_ROWS:
        raise ValueError(
            f"That is {n_items:,} trees of {rows_each:,} rows. The "
            f"limits are {MAX_SAMPLES:,} trees "
            f"and {MAX_SAMPLED_ROWS:,} rows in all: ask for fewer samples or folds."
        )
    size = max(
        1, BATCH_CELLS // (rows_each * max(len(training.table), training.criterion.n_classes))
    )
    with tqdm(total=n_items, unit="tree", disable=not progress) as bar:
        while batch := list(islice(items, size)):
            yield batch
            bar.update(len(batch))
