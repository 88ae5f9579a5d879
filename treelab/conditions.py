"""The answer to one of a tree's questions, put into words: `age < 9.5`, `pclass is 1st or 2nd`."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from treelab.core.questions import Questions
from treelab.core.segments import LEFT
from treelab.table import MICROSECOND, Column, Labels, Schema, Times


@dataclass(frozen=True)
class Interval:
    """low <= column < high, where either end may be open."""

    name: str
    low: str | None
    high: str | None

    def within(self, earlier: Self) -> "Interval":
        return Interval(self.name, self.low or earlier.low, self.high or earlier.high)

    def text(self, most_levels: float = math.inf) -> str:
        if self.high is None:
            return f"{self.name} >= {self.low}"
        return f"{self.low} <= " * (self.low is not None) + f"{self.name} < {self.high}"


@dataclass(frozen=True)
class OneOf:
    """The column has one of some levels."""

    column: Labels
    codes: range | list[int]  # a range, if the levels are ordered

    def within(self, earlier: Self) -> "OneOf":
        if isinstance(new := self.codes, range) and isinstance(old := earlier.codes, range):
            return OneOf(self.column, range(max(new.start, old.start), min(new.stop, old.stop)))
        return self  # a node only sees the levels that its ancestors let through

    def text(self, most_levels: float = math.inf) -> str:
        name, levels, codes = self.column.name, self.column.levels, self.codes
        if isinstance(codes, range) and len(codes) > 3:
            return f"{name} is {levels[codes[0]]} to {levels[codes[-1]]}"
        labels = [str(levels[code]) for code in codes[: int(min(most_levels, len(codes)))]]
        if len(labels) < len(codes):
            labels[-1] = f"{len(codes) - len(labels) + 1:,} others"
        listed = labels[0] if len(labels) == 1 else f"{', '.join(labels[:-1])} or {labels[-1]}"
        return f"{name} is {listed}"


Condition = Interval | OneOf


def answers(
    schema: Schema, questions: Questions, node: int, rank: int = 0
) -> tuple[Condition, Condition]:
    """What is true of a row that one question sends left, and of one that it sends right."""
    column = schema.columns[questions.column[node, rank]]
    threshold = float(questions.threshold[node, rank])
    sides: tuple[Condition, Condition]
    if isinstance(column, Labels) and column.is_ordered:
        codes = range(len(column.levels))
        sides = (
            OneOf(column, codes[: math.ceil(threshold)]),
            OneOf(column, codes[math.ceil(threshold) :]),
        )
    elif isinstance(column, Labels):
        seen, side = questions.levels_of(node, rank)
        sides = (
            OneOf(column, seen[side == LEFT].tolist()),
            OneOf(column, seen[side != LEFT].tolist()),
        )
    else:
        below, above = float(questions.below[node, rank]), float(questions.above[node, rank])
        if isinstance(column, Times):
            cut = time_between(column, below, threshold, above)
        else:
            cut = number_between(below, threshold, above)
        sides = Interval(str(column.name), None, cut), Interval(str(column.name), cut, None)
    return sides if questions.direction[node, rank] > 0 else (sides[1], sides[0])


def number_between(below: float, threshold: float, above: float) -> str:
    """The threshold, rounded if it is long, but never so far that it moves past a training value.

    >>> number_between(6.63, 6.644852, 6.66), number_between(6500000.06, 6500000.07, 6500000.08)
    ('6.645', '6500000.07')
    """
    if float(f"{threshold:.6g}") != threshold:
        whole_digits = len(f"{abs(threshold):.0f}")
        rounded = (float(f"{threshold:.{n}g}") for n in range(max(4, whole_digits), 18))
        threshold = next((number for number in rounded if below < number < above), threshold)
    return repr(threshold + 0.0).removesuffix(".0")


def time_between(column: Times, below: float, threshold: float, above: float) -> str:
    """The threshold as a date or a duration, in the coarsest unit that keeps it between the two."""
    exact = time_at(column, threshold)
    rounded = (exact.ceil(unit) for unit in ("D", "h", "min", "s", "ms", "us"))
    moment = next((t for t in rounded if below < (t - column.origin) / MICROSECOND <= above), exact)
    return str(moment).removesuffix(" 00:00:00")


def time_at(column: Times, code: float) -> pd.Timestamp | pd.Timedelta:
    is_near = abs(code) < 1e13  # further off, a float holds no nanoseconds, and they might overflow
    step = (
        np.timedelta64(math.ceil(code * 1000), "ns")
        if is_near
        else np.timedelta64(math.ceil(code), "us")
    )
    return column.origin + pd.Timedelta(step)


def decode(column: Column, code: float) -> object:
    """The cell that an encoded value came from."""
    if math.isnan(code):
        return np.nan
    if isinstance(column, Labels):
        return column.levels[int(code)]
    return time_at(column, code) if isinstance(column, Times) else code
