"""What errors and warnings share."""

import inspect
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

# Between a user's line and a warning lie treelab, its decorators, and perhaps scikit-learn's tools.
GO_BETWEENS = ("treelab", "contextlib", "numpy", "sklearn", "joblib")


class Doubt(NamedTuple):
    """A sign that the data is not what its owner meant."""

    message: str
    refuses: bool = False


def report(doubts: Iterable[Doubt]) -> None:
    """One error that lists every refusal; failing that, one warning that lists the rest."""
    doubts = list(doubts)
    if refusals := [doubt.message for doubt in doubts if doubt.refuses]:
        raise ValueError("\n".join(refusals))
    if doubts:
        warn("\n".join(doubt.message for doubt in doubts))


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
