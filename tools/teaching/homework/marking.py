"""What the hidden tests share. nbgrader gives a cell its points if it runs without an error."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

TOLERANCE = 1e-6  # of the right value: seven significant digits pass, and a classmate's do not


def hidden_test(file: str) -> Callable[[Callable[[pd.DataFrame], None]], None]:
    """Run a function at once, on the table as it was issued, and overwrite no student's name."""
    return lambda test: test(pd.read_csv(file))


def assert_close(answer: Any, right: float) -> None:
    is_close = math.isclose(float(answer), right, rel_tol=TOLERANCE, abs_tol=1e-12)
    assert is_close, f"Expected {right:.7g}, but got {float(answer):.7g}."


def rmse(errors: pd.Series) -> float:
    return math.sqrt((errors**2).mean())


def held_out_errors(tree: Any, X: pd.DataFrame, y: pd.Series, folds: pd.Series) -> pd.Series:
    return y - cross_val_predict(tree, X, y, groups=folds, cv=LeaveOneGroupOut())
