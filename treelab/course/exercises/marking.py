"""Compare an answer with the right one, and with the ones that the usual mistakes lead to."""

import copy
import inspect
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

import numpy as np
import pandas as pd

RIGHT, NOT_TRIED = "right.", "not tried yet."


class Exercise(Protocol):
    def mark(self, answer: Any) -> str: ...


EXERCISES: dict[str, Callable[[], Exercise]] = {}


def exercise(number: str) -> Callable[[Callable[[], Exercise]], Callable[[], Exercise]]:
    """Register a function that builds an exercise. It runs only when an answer is checked."""
    return lambda build: EXERCISES.setdefault(number, build)


def kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    if isinstance(value, bool | np.bool_):
        return "True or False"
    if isinstance(value, Real) or (isinstance(value, np.ndarray) and value.ndim == 0):
        return "a number"
    if isinstance(value, list | tuple | np.ndarray | pd.Series):
        is_flat = all(kind(item) == "a number" for item in value)
        return f"a sequence of length {len(value)}" + " with items that are not numbers" * (
            not is_flat
        )
    return "None" if value is None else f"a {type(value).__name__}"


def is_same(answer: Any, target: Any, tolerance: float) -> bool:
    if kind(answer) != kind(target):
        return False
    if isinstance(answer, str):
        return answer.strip(" .()").lower() == target.lower()
    return bool(
        np.allclose(
            np.asarray(answer, float),
            np.asarray(target, float),
            rtol=1e-7,
            atol=tolerance,
            equal_nan=True,
        )
    )


@dataclass(frozen=True)
class Value:
    """An answer that is a number or a word."""

    name: str
    right: Any
    mistakes: dict[str, Any]  # a diagnosis, and the answer that calls for it
    advice: str  # for any other wrong answer
    tolerance: float = 0.00051  # the lessons ask for three decimals

    def mark(self, answer: Any) -> str:
        if answer is ... or answer is None:
            return NOT_TRIED
        if kind(answer) != kind(self.right):
            return f"not yet. {self.name} should be {kind(self.right)}, but is {kind(answer)}."
        if is_same(answer, self.right, self.tolerance):
            return RIGHT
        for diagnosis, wrong in self.mistakes.items():
            if is_same(answer, wrong, self.tolerance):
                return f"not yet. {diagnosis}"
        if not isinstance(answer, str):
            if any(answer == round(self.right, decimals) for decimals in (1, 2)):
                return f"not yet. {self.name} is rounded too far: give more decimals."
            if self.right < 1 and is_same(answer / 100, self.right, 10 * self.tolerance):
                return f"not yet. Give {self.name} as a share, not as a percentage."
        return f"not yet. {self.name} is not right. {self.advice}"


def choice(right: str, **mistakes: str) -> Value:
    wrong = {diagnosis: letter for letter, diagnosis in mistakes.items()}
    return Value("Your answer", right, wrong, "Give one of the letters a to d.")


class Values:
    """An answer in several parts."""

    def __init__(self, *parts: Value) -> None:
        self.parts = parts

    def mark(self, answer: Any) -> str:
        if not kind(answer).startswith("a sequence") or len(answer) != len(self.parts):
            names = ", ".join(part.name for part in self.parts)
            return NOT_TRIED if answer is ... else f"not yet. Give these, in brackets: ({names})."
        marks = [part.mark(value) for part, value in zip(self.parts, answer, strict=True)]
        if wrong := [mark for mark in marks if mark not in (RIGHT, NOT_TRIED)]:
            return wrong[0]
        if RIGHT in marks and NOT_TRIED in marks:
            return f"good so far. Now fill in {self.parts[marks.index(NOT_TRIED)].name}."
        return marks[0]


@dataclass(frozen=True)
class Function:
    """An answer that is a function, which is run on several inputs."""

    right: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: dict[str, Callable[..., Any]]
    advice: str

    def run(self, function: Callable[..., Any]) -> list[Any]:
        return [function(*copy.deepcopy(case)) for case in self.cases]  # it may alter its inputs

    def mark(self, answer: Any) -> str:
        if answer is ...:
            return NOT_TRIED
        if not callable(answer):
            return f"not yet. Pass the function itself, without calling it; this is {kind(answer)}."
        results = []
        for case in self.cases:
            try:
                results.append(answer(*copy.deepcopy(case)))
            except Exception as error:
                return f"not yet. Your function {failure(error, answer)} {self.describe(case)}."
        if all(result is ... for result in results):
            return NOT_TRIED

        def matches(targets: list[Any]) -> list[bool]:
            return [is_same(*pair, 1e-9) for pair in zip(results, targets, strict=True)]

        expected = self.run(self.right)
        if all(is_right := matches(expected)):
            return RIGHT
        for diagnosis, mistaken in self.mistakes.items():
            if all(matches(self.run(mistaken))):
                return f"not yet. {diagnosis}"
        if all(is_same(*pair, 0.0051) for pair in zip(results, expected, strict=True)):
            return "not yet. Very close: do not round inside the function."
        first = is_right.index(False)
        got, wanted, where = (
            kind(results[first]),
            kind(expected[first]),
            self.describe(self.cases[first]),
        )
        if got != wanted:
            forgot = " Is a `return` missing?" * (results[first] is None)
            return f"not yet. It should return {wanted}, but returned {got} {where}.{forgot}"
        if got == "a number" and np.isnan(results[first]):
            return f"not yet. Your function returned NaN {where}. Did it add up missing values?"
        score = f"{sum(is_right)} of {len(is_right)}"
        return f"not yet. Your function is right on {score} inputs, but not {where}. {self.advice}"

    def describe(self, case: tuple[Any, ...]) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, pd.DataFrame):
                is_small = value.size <= 40
                return f"pd.DataFrame({value.to_dict('list')})" if is_small else "a larger table"
            text = repr(value.tolist() if isinstance(value, np.ndarray) else value)
            return text if len(text) <= 90 else f"{text[:80]} (and so on)"

        names = inspect.signature(self.right).parameters
        return "for " + ", ".join(
            f"{name} = {brief(value)}" for name, value in zip(names, case, strict=False)
        )


def failure(error: Exception, function: Callable[..., Any]) -> str:
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own_lines = [
        frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    at = f" at `{own_lines[-1]}`" if own_lines and own_lines[-1] else ""
    return f"raised {type(error).__name__} ({error}){at}"
