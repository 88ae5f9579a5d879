"""What errors and warnings share."""

import inspect
import warnings
from collections.abc import Iterable
from typing import Any

import pandas as pd

GO_BETWEENS = ("treelab", "sklearn", "joblib")


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Issue a warning that points at the user's own line, however deep the call is."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in GO_BETWEENS:
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)


def some(values: Iterable[Any], most: int = 4) -> str:
    """The first few distinct values, for a message.

    >>> some(["a", 1, "a", 2, 3], most=2)
    "'a', 1 and 2 more"
    """
    distinct = pd.Series(list(values), dtype=object).drop_duplicates().tolist()
    shown = ", ".join(repr(str(x)[:80]) if isinstance(x, str) else str(x) for x in distinct[:most])
    return shown + (f" and {len(distinct) - most:,} more" if len(distinct) > most else "")
