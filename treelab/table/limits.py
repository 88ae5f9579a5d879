"""How large a job treelab takes on, and the numbers that floating point cannot carry."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from treelab.table.containers import Array

MAX_CELLS = 50_000_000  # rows x columns, and rows x classes, when fitting
MAX_COLUMNS = 2**16
MAX_LEVELS = 2**20
MAX_CLASSES = 256
EXACT_INTEGERS = 2**53  # below this, every integer has a float of its own


def check_shape(n_rows: int, n_columns: int) -> None:
    if not n_rows or not n_columns:
        raise ValueError(f"X has {n_rows} rows and {n_columns} columns: there is nothing to fit.")
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"X has {n_rows:,} rows and {n_columns:,} columns. treelab fits at most "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns: take a sample, or fewer columns."
        )


def check_levels(name: Hashable, n_levels: int) -> None:
    if n_levels > MAX_LEVELS:
        raise ValueError(f"Column {name!r} has more levels than the limit of {MAX_LEVELS:,}.")


def check_classes(subject: str, n_classes: int, n_rows: int) -> None:
    if n_classes > MAX_CLASSES or n_classes * n_rows > MAX_CELLS:
        raise ValueError(
            f"{subject} has {n_classes:,} classes in {n_rows:,} rows. treelab fits at most "
            f"{MAX_CLASSES} classes, and {MAX_CELLS:,} rows x classes: merge some, or take a "
            "sample. If it is a quantity, use a RegressionTree."
        )


def refuse_infinity(table: Array, names: Sequence[Hashable]) -> None:
    if (is_infinite := np.isinf(table)).any():
        counts = is_infinite.sum(axis=1)
        j = counts.nonzero()[0][0]
        raise ValueError(
            f"Column {names[j]!r} holds infinity in {counts[j]:,} of {table.shape[1]:,} rows. "
            "Replace it with a number, or with NaN if the value is missing."
        )


def check_huge_numbers(name: Hashable, cells: pd.Series, floats: Array) -> None:
    """For a column that reaches `EXACT_INTEGERS`."""
    refuse_infinity(floats[None], [name])
    if cells.nunique() > pd.Series(floats).nunique():
        raise ValueError(
            f"Column {name!r} has numbers too long to tell apart in floating point. "
            "Subtract its minimum first, or drop it if it is an id."
        )
