"""Check an answer that is a function, by running it on small inputs."""

import copy
import inspect
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treelab.course.exercises.calls import WIDTH, call, source
from treelab.course.exercises.marking import (
    NOT_TRIED,
    NOT_YET,
    RIGHT,
    Mistake,
    is_same,
    kind,
    name_mistakes,
    options_of,
    plain,
    rounded,
)

Case = tuple[Any, ...]


def attempt(function: Callable[..., Any], case: Case) -> Any:
    """What the function returns, or the exception that it raises."""
    try:
        return function(*copy.deepcopy(case))  # it may alter its inputs
    except Exception as error:
        return error


def all_same(results: Sequence[Any], targets: Sequence[Any]) -> bool:
    return all(is_same(*pair) for pair in zip(results, targets, strict=True))


@dataclass(frozen=True)
class Function:
    """An answer that is a function.

    `right` and the mistakes return `AnyOf` where answers tie. Each case is a tuple of arguments,
    small enough to be shown whole. A mistake is named only if it explains the result of every case.
    """

    right: Callable[..., Any]
    cases: Sequence[Case]
    mistakes: Sequence[Mistake] = ()

    def run(self, function: Callable[..., Any]) -> list[Any]:
        return [function(*copy.deepcopy(case)) for case in self.cases]

    @cached_property
    def expected(self) -> list[Any]:
        return self.run(self.right)

    @cached_property
    def mistaken_results(self) -> list[list[Any]]:
        return [self.run(mistake.answer) for mistake in self.mistakes]

    def accepts(self, function: Callable[..., Any]) -> bool:
        pairs = zip(self.cases, self.expected, strict=True)
        return all(is_same(attempt(function, case), target) for case, target in pairs)

    def recognise(self, results: Sequence[Any]) -> list[Mistake]:
        pairs = zip(self.mistakes, self.mistaken_results, strict=True)
        return [mistake for mistake, targets in pairs if all_same(results, targets)]

    def is_rounded(self, results: Sequence[Any]) -> bool:
        roundings = ([rounded(target, n) for target in self.expected] for n in range(1, 7))
        return any(all_same(results, targets) for targets in roundings)

    def written_out(self, case: Case, function_name: str) -> str:
        return call(
            function_name, zip(inspect.signature(self.right).parameters, case, strict=False)
        )

    def mark(self, answer: Any) -> str:
        if answer is ...:
            return NOT_TRIED
        if not callable(answer):
            return (
                f"{NOT_YET} Pass the function itself, without calling it. This is {kind(answer)}."
            )
        if self.accepts(answer):
            return RIGHT
        results = [attempt(answer, case) for case in self.cases]
        if all(result is ... for result in results):
            return NOT_TRIED
        if recognised := self.recognise(results):
            return f"{NOT_YET} {name_mistakes(recognised)}"
        if self.is_rounded(results):
            return f"{NOT_YET} Your results are rounded. Do not round inside the function."
        return f"{NOT_YET} {self.smallest_failure(answer, results)}"

    def smallest_failure(self, answer: Callable[..., Any], results: Sequence[Any]) -> str:
        name = getattr(answer, "__name__", "")
        name = name if name.isidentifier() else "your_function"
        failures = [
            (self.written_out(case, name), outcome(answer, result, target))
            for case, result, target in zip(self.cases, results, self.expected, strict=True)
            if not is_same(result, target)
        ]
        if not failures:
            return "Your function gives different results when it is run twice on the same input."
        code, what_happens = min(failures, key=lambda failure: len(failure[0]))
        return (
            f"Your function fails on {len(failures)} of {len(self.cases)} inputs. "
            f"The call below {what_happens}.\n\n{code}"
        )


def outcome(function: Callable[..., Any], result: Any, target: Any) -> str:
    if isinstance(result, Exception):
        reason = " ".join(str(result).split())
        return f"raises {type(result).__name__} ({reason}){failing_line(function, result)}"
    wanted = kind(options_of(target)[0])
    if kind(result) != wanted:
        return f"should return {wanted}, but returns {kind(result)}"
    shown = source(plain(result))
    return f"returns {shown}, which is wrong" if len(shown) <= WIDTH else "returns a wrong result"


def failing_line(function: Callable[..., Any], error: Exception) -> str:
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    own_lines = [frame.line for frame in frames if frame.filename == file and frame.line]
    return f" at `{own_lines[-1]}`" if own_lines else ""
