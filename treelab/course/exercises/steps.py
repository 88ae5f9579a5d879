"""Check one step of an analysis, whose right answer depends on the learner's earlier choices."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from treelab.course.exercises.marking import NOT_TRIED, NOT_YET, kind
from treelab.course.exercises.values import is_blank


class Fault(Exception):
    """What is wrong with a step, in words for the learner."""


def require(condition: Any, otherwise: str) -> None:
    if not condition:
        raise Fault(otherwise)


@dataclass(frozen=True)
class Kind:
    description: str
    fits: Callable[[Any], bool]


@dataclass(frozen=True)
class Step:
    """The answer is a tuple of the learner's variables, named as `judge` names its parameters.

    Those from `first_new` on are this step's own. `judge` returns a reply, or raises `Fault`.
    """

    judge: Callable[..., str]
    first_new: str
    kinds: Mapping[str, Kind]

    def mark(self, answer: Any) -> str:
        names = list(inspect.signature(self.judge).parameters)
        if is_blank(answer):
            return NOT_TRIED
        if not isinstance(answer, tuple | list) or len(answer) != len(names):
            return f"{NOT_YET} Give these, in brackets: ({', '.join(names)})."
        n_earlier = names.index(self.first_new)
        if all(map(is_blank, answer[n_earlier:])):
            return NOT_TRIED
        try:
            for position, (name, value) in enumerate(zip(names, answer, strict=True)):
                where = ", in its earlier step, and run that cell" if position < n_earlier else ""
                require(not is_blank(value), f"Fill in {name}{where}.")
                if wanted := self.kinds.get(name):
                    found = "" if kind(value) in wanted.description else f" It is {kind(value)}."
                    require(wanted.fits(value), f"{name} should be {wanted.description}.{found}")
            return self.judge(*answer)
        except Fault as fault:
            return f"{NOT_YET} {fault}"
