"""Turn a table into arrays, and refuse one that cannot mean what it seems to.

Every column becomes floats, with NaN for a missing value. Text is inspected when fitting, because
a misread file usually shows up as odd text. The `category` dtype is taken as it is.
"""

import html
import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils.validation import check_array, column_or_1d

from treelab.core.questions import MAX_COLUMNS, MAX_LEVELS
from treelab.core.segments import Array

MAX_CELLS = 50_000_000  # rows x columns, and rows x classes, when fitting
MAX_CLASSES = 256
HANDFUL = 10  # this many levels that look like numbers may be true categories
MICROSECOND = pd.Timedelta(np.timedelta64(1, "us"))

NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "integer-na", "decimal"}
TIME_KINDS = {"datetime64", "datetime", "date", "period", "timedelta64", "timedelta"}
TEXT_KINDS = {"string", "mixed", "mixed-integer", "bytes", "time", "interval"}
MISSING_MARKER = re.compile(
    r"[-?.*_/\u2013\u2014 ]*|n[./ ]*[ad]\.?|<na>|nan|null|missing|no data|#[a-z/0]+[!?]?", re.I
)
NO_NUMBER = re.compile(r"none|nil|unknown|not \w+|tbd|x", re.I)  # markers only among numbers
NUMBER = re.compile(
    r"""['="(<>~\u2264\u2265\ ]*                       # a spreadsheet's quoting, or "about"
    [-+\u2212]? \s* ([A-Z]{0,2}[$€£¥₹] | (USD|EUR|GBP|CHF)\s)? \s* [-+\u2212]?  # sign and currency
    (?P<digits> (\d+ ([.,'\u2019\s]\d{2,3})* ([.,]\d*)? | [.,]\d+) ([eE][-+]?\d+)? )
    [-)"]? \s* (?P<unit> [^\d+]{0,12} [23]? )          # as in "cm" or "m2"
    """,
    re.VERBOSE,
)
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DATE = re.compile(
    rf"""( \d{{4}} ([-/.]) \d\d? \2 \d\d?                  # 2024-03-01
    | \d\d? ([-/.]\ ?) \d\d? \3 \d\d(\d\d)?               # 1/3/24
    | \d\d? [-.\ ]+ {MONTH} [-.,\ ]+ \d\d(\d\d)?          # 1 March 2024
    | {MONTH} [-.\ ]+ (\d\d?,?\ )? (19|20)\d\d            # March 1, 2024
    ) ([T,\ ].*)?                                         # and perhaps a time
    """,
    re.VERBOSE | re.I,
)
MONTH_OR_CLOCK = re.compile(r"\d{4}[-/](0[1-9]|1[0-2])|\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?", re.I)
DECORATION = re.compile(r"\x1b\[[\d;]*m|</?[a-z]+>|^\*\*|\*\*$|[\0\u200b\ufeff]")  # and invisibles


@dataclass(frozen=True)
class Column:
    """A column of numbers; the other kinds derive from it."""

    name: Hashable

    def encode(self, cells: pd.Series) -> Array:
        if isinstance(cells.dtype, pd.CategoricalDtype):
            cells = cells.astype(object)
        if kind_of(cells) not in {*NUMBER_KINDS, "boolean"}:
            return self.expect_no_values(cells, "numbers")
        return cells.to_numpy(dtype=float, na_value=np.nan)

    def expect_no_values(self, cells: pd.Series, expected: str) -> Array:
        if (present := cells.dropna()).empty:
            return np.full(len(cells), np.nan)
        odd = present[pd.to_numeric(present.astype(str), errors="coerce").isna()]
        raise ValueError(
            f"Column {self.name!r} held {expected} when the tree was fitted, but now holds "
            f"{some(present if odd.empty else odd)}. Convert it as you did the training column."
        )


class Empty(Column):
    """A column without a single value. No tree asks about it, whatever it holds later."""

    def encode(self, cells: pd.Series) -> Array:
        return np.full(len(cells), np.nan)


@dataclass(frozen=True)
class Times(Column):
    """Dates or durations, as microseconds since `origin`."""

    origin: pd.Timestamp | pd.Timedelta

    def encode(self, cells: pd.Series) -> Array:
        if kind_of(cells) not in TIME_KINDS or cells.isna().all():
            return self.expect_no_values(cells, "dates or durations")
        try:
            return ((as_times(cells) - self.origin) / MICROSECOND).to_numpy(dtype=float)
        except TypeError as error:
            raise ValueError(f"Column {self.name!r} is unlike the training one: {error}") from None


@dataclass(frozen=True)
class Labels(Column):
    """Categories, as their positions in `levels`. Ordered ones are cut like numbers."""

    levels: pd.Index
    is_ordered: bool

    def encode(self, cells: pd.Series) -> Array:
        codes, labels = factorize(unpacked(cells))
        code_of = {spelling(level): code for code, level in enumerate(self.levels)}
        code_of |= {level: code for code, level in enumerate(self.levels)}
        known = np.array([code_of.get(x, code_of.get(spelling(x), np.nan)) for x in labels], float)
        if np.isnan(known).any():
            warnings.warn(
                f"Column {self.name!r} has levels that the tree never saw, which it treats as "
                f"missing: {some(labels[np.isnan(known)])}.",
                stacklevel=5,
            )
        return np.append(known, np.nan)[codes]


@dataclass(frozen=True)
class Schema:
    """What the columns of a training table were, so that later tables are read the same way."""

    columns: tuple[Column, ...]
    is_named: bool

    @property
    def names(self) -> list[Hashable]:
        return [column.name for column in self.columns]

    @property
    def is_categorical(self) -> Array:
        return np.array([isinstance(c, Labels) and not c.is_ordered for c in self.columns])

    def encode(self, X: Any, owner: str = "the tree") -> Array:
        """The (columns, rows) array of a table of new rows."""
        frame, names = as_frame(X), self.names
        if self.is_named and isinstance(X, pd.DataFrame):
            if frame.columns.tolist() != names:
                if absent := [name for name in names if name not in frame.columns]:
                    raise ValueError(
                        f"X lacks columns that the tree was fitted on: {some(absent)}."
                    )
                frame = frame.loc[:, names]
                refuse_duplicate_names(frame)
        elif frame.shape[1] != len(names):
            raise ValueError(
                f"X has {frame.shape[1]} features, but {owner} is expecting {len(names)} features "
                "as input."
            )
        if holds_only_numbers(frame) and all(type(column) is Column for column in self.columns):
            table = frame.to_numpy(dtype=float).T  # no copy, however large the table
        else:
            pairs = zip(self.columns, frame.items(), strict=True)
            table = np.stack([column.encode(cells) for column, (_, cells) in pairs])
        refuse_infinity(table, names)
        return table

    def encode_row(self, row: Any) -> Array:
        """The (columns, 1) array of a single row: a table, a Series, a dict or a list of values."""
        if isinstance(row, pd.Series | dict):
            row = pd.DataFrame([dict(row)])
        elif np.ndim(row) == 1:
            row = [row]
        table = self.encode(row)
        if table.shape[1] != 1:
            raise ValueError(
                f"Expected one row, not {table.shape[1]:,}. Select one with X.iloc[[0]]."
            )
        return table


def read_table(X: Any) -> tuple[Schema, Array]:
    """Check a training table, and return its schema and its (columns, rows) array."""
    frame = as_frame(X)
    n_rows, n_columns = frame.shape
    if not n_rows or not n_columns:
        raise ValueError(f"X has {n_rows} rows and {n_columns} columns: there is nothing to fit.")
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"X has {n_rows:,} rows and {n_columns:,} columns. treelab fits at most "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns: take a sample, or fewer columns."
        )
    refuse_duplicate_names(frame)
    refuse_stray_headers(frame)
    if holds_only_numbers(frame):
        columns, table = [Column(name) for name in frame], frame.to_numpy(dtype=float).T
    else:
        read = [read_column(cells, f"Column {name!r}") for name, cells in frame.items()]
        columns, table = [column for column, _ in read], np.stack([codes for _, codes in read])
    refuse_infinity(table, frame.columns.tolist())
    refuse_total_row(table, frame.columns.tolist())
    # fmin and fmax skip NaN, so that only an empty column gets it
    sizes = np.fmax(-np.fmin.reduce(table, axis=1), np.fmax.reduce(table, axis=1))
    for j, column in enumerate(columns):
        if np.isnan(sizes[j]):
            columns[j] = Empty(column.name)
        elif sizes[j] >= 2**53 and type(column) is Column:
            refuse_lost_digits(frame.iloc[:, j], table[j])
    return Schema(tuple(columns), isinstance(X, pd.DataFrame)), table


def read_column(cells: pd.Series, subject: str) -> tuple[Column, Array]:
    """Work out what kind of column this is, and encode it."""
    cells = unpacked(cells)
    kind, name = kind_of(cells), cells.name
    if kind in NUMBER_KINDS:
        return Column(name), cells.to_numpy(dtype=float, na_value=np.nan)
    if kind == "categorical":
        return labelled(name, cells.array.codes, cells.dtype.categories, cells.dtype.ordered)
    column: Column
    if cells.isna().all():
        column = Empty(name)
    elif kind == "boolean":
        column = Labels(name, pd.Index([False, True]), is_ordered=True)
    elif kind in TIME_KINDS:
        first = as_times(cells).min()
        column = Times(name, first.floor("D"))
    elif kind in TEXT_KINDS:
        codes, labels = read_text(cells, subject)
        if markers := markers_among_words(labels):
            warnings.warn(
                f"{subject} holds {some(markers)}, which the tree takes for a level like any "
                f"other. If it means a missing value, read the file with na_values={markers[:3]}. "
                + INTENDED,
                stacklevel=6,
            )
        return labelled(name, codes, labels, is_ordered=False)
    else:
        raise ValueError(f"{subject} holds {kind} values: use real numbers, dates or labels.")
    return column, column.encode(cells)


def labelled(
    name: Hashable, codes: Array, levels: pd.Index, is_ordered: bool
) -> tuple[Labels, Array]:
    """An unordered column forgets the levels that no row has: the tree cannot place them."""
    is_kept = is_ordered | (np.bincount(codes.astype(int) + 1, minlength=len(levels) + 1)[1:] > 0)
    if is_kept.sum() > MAX_LEVELS:
        raise ValueError(f"Column {name!r} has more levels than the limit of {MAX_LEVELS:,}.")
    column = Labels(name, levels if is_kept.all() else levels[is_kept], is_ordered)
    return column, np.append(is_kept.cumsum() - 1.0, np.nan)[codes]


# Targets


def read_numbers(y: Any, X: Any, n_rows: int) -> Array:
    """The target of a regression tree."""
    cells, subject = read_target(y, X, n_rows)
    if kind_of(cells) in TEXT_KINDS:
        refuse_numbers_as_text(cells.astype(str).value_counts().sort_index(), subject, handful=0)
    if kind_of(cells) not in {*NUMBER_KINDS, "boolean"}:
        raise ValueError(
            f"{subject} holds {some(cells)}, but a RegressionTree predicts numbers. "
            "Use a ClassificationTree for classes."
        )
    numbers = cells.to_numpy(dtype=float)
    refuse_infinity(numbers[None], [cells.name])
    refuse_total_row(numbers[None], [cells.name])
    size = np.abs(numbers).max()
    if size >= 2**53:
        refuse_lost_digits(cells, numbers)
    if size > 1e50 or 0 < size < 1e-50:
        raise ValueError(f"{subject} reaches {size:.3g}, too extreme to square. Change its units.")
    return numbers


def read_classes(y: Any, X: Any, n_rows: int) -> tuple[Array, Array]:
    """The target of a classification tree: the sorted classes, and each row's place among them."""
    cells, subject = read_target(y, X, n_rows)
    kind = kind_of(cells)
    codes, labels = factorize(cells)
    if kind in NUMBER_KINDS:
        numbers = labels.astype(float)
        refuse_infinity(numbers[codes][None], [cells.name])
        many = max(2 * HANDFUL, n_rows // 2) if kind == "integer" else 2 * HANDFUL
        are_few = len(labels) <= min(HANDFUL, n_rows / 3)
        if len(labels) > many or ((numbers % 1).any() and not are_few):
            raise ValueError(
                f"{subject} looks continuous, with {len(labels):,} distinct values such as "
                f"{some(labels)}. Use a RegressionTree for numbers. {INTENDED}"
            )
    elif kind in TEXT_KINDS:
        codes, texts = read_text(cells, subject, digits_are_labels=True)
        labels = texts.to_numpy(dtype=object)
        if markers := markers_among_words(labels):
            raise ValueError(
                f"{subject} holds {some(markers)}, which looks like a missing value. "
                f"Drop those rows. {INTENDED}"
            )
    if len(labels) > MAX_CLASSES or len(labels) * n_rows > MAX_CELLS:
        raise ValueError(
            f"{subject} has {len(labels):,} classes in {n_rows:,} rows. treelab fits at most "
            f"{MAX_CLASSES} classes, and {MAX_CELLS:,} rows x classes: "
            "merge some, or take a sample."
        )
    if len({isinstance(label, str) for label in labels}) > 1:
        labels = np.array([str(label) for label in labels], dtype=object)
    if labels.dtype == object and not isinstance(labels[0], str):
        labels = pd.Series(labels).infer_objects().to_numpy()
    classes, place = np.unique(labels, return_inverse=True)
    return classes, place[codes]


def read_target(y: Any, X: Any, n_rows: int) -> tuple[pd.Series, str]:
    if y is None:
        raise ValueError("A tree requires y to be passed, but the target y is None.")
    cells = read_companion(y, X, n_rows, "y")
    return cells, f"The target {cells.name!r}"


def read_companion(values: Any, X: Any, n_rows: int, role: str) -> pd.Series:
    """A complete column that goes with X row by row: the target, or the groups."""
    if isinstance(values, str):
        raise ValueError(f"{role} needs a value for each row, as in table[{values!r}], not a name.")
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series):
        refuse_shuffled_index(values, X, role)
    elif isinstance(values, pd.api.extensions.ExtensionArray) or (
        isinstance(values, list) and np.ndim(values) == 1
    ):
        values = pd.Series(values)  # NumPy would lose a category, or turn NaN among text into "nan"
    else:
        values = pd.Series(column_or_1d(values, warn=True))
    cells = unpacked(values.rename(role) if values.name is None else values)
    if len(cells) != n_rows:
        raise ValueError(f"X has {n_rows:,} rows, but {role} has {len(cells):,}.")
    if n_missing := cells.isna().sum():
        raise ValueError(
            f"{cells.name!r} is missing (NaN) in {n_missing:,} of {n_rows:,} rows, and {role} "
            f"must be complete. Drop those rows from both X and {role}."
        )
    return cells


# Checks on the table as a whole


def refuse_duplicate_names(frame: pd.DataFrame) -> None:
    if not frame.columns.is_unique:
        twice = some(frame.columns[frame.columns.duplicated()])
        raise ValueError(f"X has duplicate column names: {twice}. Rename or drop the copies.")


def refuse_stray_headers(frame: pd.DataFrame) -> None:
    """Names that betray a file read with the wrong separator, or from the wrong line."""
    for name in frame.columns.tolist():
        for separator in ";\t|":
            if str(name).count(separator) > 1 and frame.shape[1] == 1:
                raise ValueError(
                    f"Column {name!r} looks like several columns in one. "
                    f"Read the file with sep={separator!r}, or rename the column."
                )
        if re.fullmatch(r"Unnamed: \d+", str(name)) and frame[name].notna().any():
            raise ValueError(
                f"Column {name!r} had no name in its file. If it numbers the rows, read the file "
                "with index_col=0; if the header is lower down, with skiprows=. Or give it a name."
            )


def refuse_infinity(table: Array, names: list[Hashable]) -> None:
    if (is_infinite := np.isinf(table)).any():
        counts = is_infinite.sum(axis=1)
        j = counts.nonzero()[0][0]
        raise ValueError(
            f"Column {names[j]!r} holds infinity in {counts[j]:,} of {table.shape[1]:,} rows. "
            "Replace it with a number, or with NaN if the value is missing."
        )


def refuse_total_row(table: Array, names: list[Hashable]) -> None:
    """A last value that dwarfs the others and equals their sum is no coincidence."""
    last, others = table[:, -1], table[:, :-1]
    largest = np.fmax.reduce(others, axis=1, initial=0)
    for j in np.flatnonzero((last / 3 > largest) & (largest > 0)):
        if others.shape[1] > 5 and abs(np.nansum(others[j]) / last[j] - 1) < 1e-9:
            raise ValueError(
                f"The last value of column {names[j]!r} is the sum of the others. "
                "Drop that row of totals."
            )


def refuse_lost_digits(cells: pd.Series, floats: Array) -> None:
    if cells.nunique() > pd.Series(floats).nunique():
        raise ValueError(
            f"Column {cells.name!r} has numbers too long to tell apart in floating point. "
            "Subtract its minimum first, or drop it if it is an id."
        )


def refuse_shuffled_index(values: pd.Series, X: Any, role: str) -> None:
    if not isinstance(X, pd.DataFrame) or len(X) != len(values) or X.index.equals(values.index):
        return
    if X.index.isin(values.index).all() and values.index.isin(X.index).all():
        raise ValueError(
            f"The index of {role} is that of X in another order, so their rows do not "
            f"match. Pass {role}.loc[X.index] to match by label, or "
            f"{role}.to_numpy() to match by position."
        )


# Checks on text

INTENDED = 'If these are true categories, say so with .astype("category").'


def read_text(
    cells: pd.Series, subject: str, digits_are_labels: bool = False
) -> tuple[Array, pd.Index]:
    """Check a text column, and return its codes and its sorted levels."""
    try:
        codes, found = factorize(cells)
    except TypeError as error:
        raise TypeError(
            f"{subject} holds cells that are neither numbers nor text: {error}"
        ) from None
    texts, place = np.unique(
        np.array([spelling(x) for x in found], dtype=object), return_inverse=True
    )
    codes = np.append(place, -1)[codes]
    counts = pd.Series(np.bincount(codes + 1)[1:], index=texts)
    refuse_dates_as_text(counts, subject)
    if not (digits_are_labels and all(text.isdigit() for text in texts)):
        refuse_numbers_as_text(counts, subject, HANDFUL)
    refuse_repeated_header(counts, cells.name, subject)
    refuse_spellings(counts, subject)
    if counts.sum() >= 50 and len(counts) >= 0.8 * counts.sum():
        raise ValueError(
            f"{subject} has {len(counts):,} different texts in {counts.sum():,} rows, such as "
            f"{some(texts)}. A tree would memorise them: drop the column, or convert it to numbers "
            f"or dates. {INTENDED}"
        )
    return codes, counts.index


def markers_among_words(labels: Iterable[str]) -> list[str]:
    """Here "ND" may be a state, "Na" an element, and "-" the opposite of "+"."""
    texts = list(labels)
    markers = (text for text in texts if MISSING_MARKER.fullmatch(text.strip()))
    return [m for m in markers if m.upper() not in ("NA", "ND") and (m != "-" or "+" not in texts)]


def refuse_repeated_header(counts: pd.Series, name: Hashable, subject: str) -> None:
    """A column's name may well be one of its levels, but hardly its one word among numbers."""
    others = [text for text in counts.index if text != name]
    if 0 < len(others) < len(counts) and all(NUMBER.fullmatch(text) for text in others):
        raise ValueError(f"{subject} holds its own name: drop the repeated header rows. {INTENDED}")


def refuse_dates_as_text(counts: pd.Series, subject: str) -> None:
    # A few shifts or terms may well be categories, but hardly a few full dates.
    for pattern, most in ((DATE, 2), (MONTH_OR_CLOCK, HANDFUL)):
        dates = [text for text in counts.index if pattern.fullmatch(text.strip())]
        if len(dates) > most and counts[dates].sum() > counts.sum() / 2:
            raise ValueError(
                f"{subject} holds dates or times as text, such as {some(dates)}. Convert it with "
                f"pd.to_datetime(..., format=...), or drop it. {INTENDED}"
            )


def refuse_numbers_as_text(counts: pd.Series, subject: str, handful: int) -> None:
    matches = {text: found for text in counts.index if (found := NUMBER.fullmatch(text.strip()))}
    units = Counter(match["unit"] for match in matches.values() if match["unit"])
    usual = {"", *(unit for unit, _ in units.most_common(1))}  # "1st", "2nd" and "3rd" share none
    numbers = [
        text
        for text, match in matches.items()
        if match["unit"] in usual or len(matches) > 2 * HANDFUL
    ]
    rest = counts.drop(numbers).index
    markers = [t for t in rest if MISSING_MARKER.fullmatch(t.strip())]
    words = [
        t
        for t in rest.drop(markers)
        if len(numbers) <= handful or not NO_NUMBER.fullmatch(t.strip())
    ]
    n_cells = counts[numbers].sum()
    if not numbers or n_cells <= counts[words].sum():
        return
    is_plain = pd.to_numeric(pd.Series(numbers, index=numbers), errors="coerce").notna()
    dressed = is_plain.index[~is_plain].tolist()
    if len(numbers) <= handful:
        are_whole = all(matches[text]["digits"].isdigit() for text in numbers)
        repeat = n_cells >= 2 * len(numbers)
        are_codes = are_whole and (repeat or not dressed)
        if (are_codes or repeat) if words else (are_codes and not markers):
            return
    fixes = []
    if odd := rest.tolist():
        fixes.append(
            f"If {some(odd)} means a missing value, read the file with na_values={odd[:3]!r}."
        )
    if dressed:
        fixes.append(
            'For decimal commas or thousands marks, read it with decimal="," or thousands=",". '
            "Take off a unit or a sign with .str.replace, then call pd.to_numeric."
        )
    raise ValueError(
        f"{subject} holds numbers that were read as text, because of cells such as "
        f"{some([*odd, *dressed] or numbers)}. "
        f"{' '.join(fixes) or 'Convert it with pd.to_numeric.'} {INTENDED}"
    )


def refuse_spellings(counts: pd.Series, subject: str) -> None:
    spellings = defaultdict(list)
    for text in counts.index:
        plain = DECORATION.sub("", unicodedata.normalize("NFKC", html.unescape(text)))
        spellings[" ".join(plain.casefold().split()).rstrip(".") or text].append(text)
    if alike := [texts for texts in spellings.values() if len(texts) > 1]:
        raise ValueError(
            f"{subject} seems to spell one level in several ways: "
            f"{'; '.join(map(some, alike[:3]))}. "
            f"Unify them, for example with .str.strip().str.lower(). {INTENDED}"
        )


# Small helpers


def as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, pd.Series):
        raise ValueError(
            "X is a Series, but must be a table. Reshape your data: select one column as "
            "table[['name']], and one row as table.iloc[[0]]."
        )
    if type(X) is dict:
        raise ValueError("X is a dict, but must be a table. For one row, use pd.DataFrame([row]).")
    has_text = isinstance(X, list) and np.asarray(X).dtype.kind == "U"  # keep its numbers numbers
    array = check_array(X, dtype=object if has_text else None, ensure_all_finite=False)
    return pd.DataFrame(array, columns=[f"x{j}" for j in range(array.shape[1])], copy=False)


def holds_only_numbers(frame: pd.DataFrame) -> bool:
    return all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes)


def unpacked(cells: pd.Series) -> pd.Series:
    """Arrow's dictionary type is pandas' category under another name."""
    if isinstance(cells.dtype, pd.ArrowDtype) and cells.dtype.name.startswith("dictionary"):
        category = cells.array.__arrow_array__().to_pandas().rename(cells.name)
        is_ordered = category.cat.ordered
        return (
            category
            if is_ordered
            else category.cat.reorder_categories(sorted(category.cat.categories))
        )
    return cells


def kind_of(cells: pd.Series) -> str:
    """What the cells hold, in pandas' words, whichever way they are stored."""
    return str(infer_dtype(cells.dropna() if cells.dtype == object else cells, skipna=True))


def as_times(cells: pd.Series) -> pd.Series:
    if isinstance(cells.dtype, pd.PeriodDtype):
        return cells.dt.to_timestamp()
    first = cells.dropna().iloc[0]
    if "timedelta" in kind_of(cells):
        return cells.astype(f"timedelta64[{pd.Timedelta(first).unit}]")
    values = pd.Series(cells.to_numpy(dtype=None if cells.dtype.kind == "M" else object))
    return pd.to_datetime(values, utc=getattr(first, "tzinfo", None) is not None)


def factorize(cells: pd.Series) -> tuple[Array, Array]:
    """The code of each cell, -1 if it is missing, and the label of each code."""
    codes, labels = cells.array.factorize()
    return codes, np.asarray(labels)


def spelling(label: Any) -> str:
    """The level "4" may come back from another file as 4, or as 4.0."""
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label)


def some(values: Iterable[Any], most: int = 4) -> str:
    """The first few distinct values, for a message."""
    distinct = pd.Series(list(values), dtype=object).drop_duplicates().tolist()
    shown = ", ".join(repr(x)[:80] if isinstance(x, str) else str(x) for x in distinct[:most])
    return shown + (f" and {len(distinct) - most:,} more" if len(distinct) > most else "")
