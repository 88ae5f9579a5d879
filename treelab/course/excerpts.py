"""The lines of the engine that lesson 3 walks through, read from its source as it is today."""

import inspect
import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from treelab.core import cuts, growth, routing, search

WIDTH = 76  # the book's column
GAP = "⋮"
TAIL = re.compile(r"#.*|\b(and|or) (?!.*\b(and|or) ).*")
GLUE = "\N{NO-BREAK SPACE}"

# How each line to be shown begins, in order.
SHOWN: dict[Callable[..., Any], Sequence[str]] = {
    cuts.sse_gains: [
        "n = total =",
        "for i in",
        "n +=",
        "total +=",
        "left_sizes[i], left_sums[i] =",
        "for i in",
        "n_left =",
        "excess =",
        "scorer.scores[i] =",
    ],
    cuts.is_allowed: ["return"],
    search.best_split: [
        "best, best_gain =",
        "for n_tried, column in",
        "if offer.n_levels == 0:",
        "i = best_cut(",
        "gain = scorer.scores[i]",
        "if gain > best_gain",
        "best, best_gain =",
        "return best",
    ],
    growth.grow_nodes: [
        "n_pending -= 1",
        "top =",
        "start, stop,",
        "number = add_leaf(",
        "summarise(",
        "is_too_small =",
        "if is_too_small",
        "continue",
        "column = best_split(",
        "if column == NONE:",
        "continue",
        "middle =",
        "push(",
        "push(",
        "n_pending += 2",
    ],
    routing.descend: [
        "for row in walking:",
        "post =",
        "if post.right == 0:",
        "continue",
        "side = side_of_cut(",
        "left =",
        "at[row] =",
    ],
}


def excerpt(name: str) -> None:
    """Print the main lines of the engine's function of this name."""
    functions = {function.__name__: function for function in SHOWN}
    if name not in functions:
        raise ValueError(f"There is no excerpt of {name!r}. Choose from {', '.join(functions)}.")
    function = functions[name]
    print(f"# {name}, in {function.__module__.replace('.', '/')}.py")
    for line in chosen_lines(inspect.getsource(function), SHOWN[function]):
        print(wrapped(line))


def wrapped(line: str) -> str:
    """Fit a line to the column, breaking it before its comment or last condition if it has one."""
    glued = TAIL.sub(lambda tail: tail[0].replace(" ", GLUE), line)
    hanging = indent_of(line) + " " * 8
    return textwrap.fill(glued, WIDTH, subsequent_indent=hanging).replace(GLUE, " ")


def chosen_lines(source: str, beginnings: Sequence[str]) -> list[str]:
    """The lines that begin in these ways, with a mark wherever others lie between them.

    >>> chosen_lines("a = 1\\nb = 2\\nc = 3\\nd = 4", ["a", "c", "d"])
    ['a = 1', '⋮', 'c = 3', 'd = 4']
    """
    remaining = (line for line in source.splitlines() if line.strip())
    chosen: list[str] = []
    for beginning in beginnings:
        for n_skipped, line in enumerate(remaining):
            if line.lstrip().startswith(beginning):
                chosen += [indent_of(line) + GAP, line] if chosen and n_skipped else [line]
                break
        else:
            raise LookupError(f"The engine has changed: no line begins with {beginning!r}.")
    return textwrap.dedent("\n".join(chosen)).splitlines()


def indent_of(line: str) -> str:
    return line.removesuffix(line.lstrip())
