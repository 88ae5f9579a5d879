"""Choose the code that a class should read. Most cells only run an experiment or print it."""

import ast
import re

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

MOST_LINES = 17  # of code and output together
LOOPS = (ast.For, ast.While, ast.comprehension)


def n_lines(text: str) -> int:
    return len(text.splitlines())


def listing(code: str) -> str:
    return highlight(code, PythonLexer(), HtmlFormatter(noclasses=True, nobackground=True))


def is_named_after(function: str, topic: str) -> bool:
    """As `error_rate` is after "error rate", and `boost` after "Boosting"."""
    name = function.removeprefix("grow_").replace("_", "[ _-]")
    return bool(re.search(rf"\b{name}(?:s|.?ing)?\b", topic, re.IGNORECASE))


def taught_functions(code: str, topics: list[str]) -> dict[str, str]:
    """The source of each short function that is named after a heading or a defined term."""
    sources = {
        node.name: ast.get_source_segment(code, node) or ""
        for node in ast.parse(code).body
        if isinstance(node, ast.FunctionDef)
        and any(is_named_after(node.name, topic) for topic in topics)
    }
    return {name: source for name, source in sources.items() if n_lines(source) <= MOST_LINES}


def is_recipe(code: str) -> bool:
    """Is it a few plain calls of a library, with settings, such as a student will type?"""
    nodes = list(ast.walk(ast.parse(code)))
    is_plain = not any(isinstance(node, (*LOOPS, ast.FunctionDef, ast.Import)) for node in nodes)
    has_settings = any(isinstance(node, ast.keyword) for node in nodes)
    calls_library = re.search(r"\btl\.|\bpd\.(read|to)_|\bsklearn\b|\.(fit|prune)\(", code)
    return is_plain and has_settings and bool(calls_library) and n_lines(code) <= 9
