"""Write a call out in full, as code that a learner can paste into a cell."""

import math
from collections.abc import Iterable
from pprint import pformat
from textwrap import indent
from typing import Any

import numpy as np
import pandas as pd

WIDTH = 76  # of the book's column


class Code(str):
    """Text that pprint shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def wrapped(constructor: str, contents: Any, *keywords: str) -> Code:
    arguments = [source(contents), *keywords]
    one_line = f"{constructor}({', '.join(arguments)})"
    if "\n" not in one_line and len(one_line) <= WIDTH - 16:
        return Code(one_line)
    lines = indent(",\n".join(arguments), "    ")
    return Code(f"{constructor}(\n{lines}\n)")


def column(values: pd.Series) -> Any:
    """A plain list, unless pandas would read the list back as another type."""
    if pd.Series(values.tolist()).dtype == values.dtype:
        return values.tolist()
    return Code(f"pd.array({printable(values.tolist())}, {str(values.dtype)!r})")


def labels(index: pd.Index) -> list[str]:
    is_default = index.equals(pd.RangeIndex(len(index)))
    return [] if is_default else [f"index={source(index.tolist())}"]


def printable(value: Any) -> Any:
    """The value, with each part whose repr would not run replaced by code that does."""
    match value:
        case pd.DataFrame():
            columns = {name: column(values) for name, values in value.items()}
            return wrapped("pd.DataFrame", columns, *labels(value.index))
        case pd.Series():
            return wrapped("pd.Series", column(value), *labels(value.index))
        case np.ndarray():
            return wrapped("np.array", value.tolist())
        case np.generic():
            return printable(value.item())
        case dict():
            return {printable(key): printable(item) for key, item in value.items()}
        case list():
            return [printable(item) for item in value]
        case tuple():
            return tuple(printable(item) for item in value)
        case float() if not math.isfinite(value):
            return Code(str(value).replace("nan", "np.nan").replace("inf", "np.inf"))
    return Code("pd.NA") if value is pd.NA else value


def source(value: Any) -> str:
    return pformat(printable(value), width=WIDTH - 10, compact=True, sort_dicts=False)


def call(function: str, arguments: Iterable[tuple[str, Any]]) -> str:
    """One call, and no assignments, so that running it leaves the lesson's variables alone."""
    lines = "".join(f"# {name}\n{source(value)},\n" for name, value in arguments)
    return f"{function}(\n{indent(lines, '    ')})"
