"""The signs that a file's header, separator or row of totals has ended up among its data."""

from collections.abc import Iterator, Sequence

import numpy as np

from treelab.table.columns import Column, Empty, Labels
from treelab.table.containers import Array
from treelab.table.suspicions import Doubt


def refuse_misread_lines(columns: Sequence[Column]) -> None:
    """These faults spoil every column, so that doubts about each would only hide the cause."""
    texts = [column for column in columns if isinstance(column, Labels)]
    if len(texts) < len(columns):
        return
    if len(texts) > 1 and all(column.name in column.levels for column in texts):
        raise ValueError("Every column of X holds its own name: drop the repeated header rows.")
    name = str(texts[0].name)
    for separator in ";\t|,":
        lines = (separator in str(level) for level in texts[0].levels)
        if len(texts) == 1 and name.count(separator) > 1 and all(lines):
            raise ValueError(
                f"Column {name!r} looks like several columns in one. "
                f"Read the file with sep={separator!r}, or rename the column."
            )


def doubts_about_names(columns: Sequence[Column]) -> Iterator[Doubt]:
    for column in columns:
        if str(column.name).startswith("Unnamed: ") and not isinstance(column, Empty):
            yield Doubt(
                f"Column {column.name!r} had no name in its file. If it numbers the rows, read "
                "the file with index_col=0; if the header is lower down, with skiprows=. "
                "If it is a predictor, give it a name."
            )


def doubts_about_totals(table: Array, columns: Sequence[Column]) -> Iterator[Doubt]:
    """One column of small counts may end in its own sum by chance, but most columns do not."""
    if table.shape[1] <= 6:
        return
    last, others = table[:, -1], table[:, :-1]
    # Nearly every table is cleared by its first few rows, which saves a pass over the rest.
    suspects = (last / 2 > np.fmax.reduce(others[:, :50], axis=1, initial=0)).nonzero()[0]
    sums = [j for j in suspects if type(columns[j]) is Column and is_total(last[j], others[j])]
    is_sure = len(sums) >= 2 and len(sums) > sum(type(c) is Column for c in columns) / 2
    if is_sure or any(np.count_nonzero(others[j] > 0) >= 20 for j in sums):
        listed = ", ".join(repr(columns[j].name) for j in sums)
        yield Doubt(
            f"The last value of {listed} is the sum of the others. If that is a row of totals, "
            "drop it; if it is data, move it up.",
            refuses=is_sure,
        )


def is_total(last: float, others: Array) -> bool:
    return bool(last / 2 > np.fmax.reduce(others) and abs(np.nansum(others / last) - 1) < 1e-6)
