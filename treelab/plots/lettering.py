"""Text on a plot: its size, its line breaks, and keeping a user's names as they were typed."""

import re
import textwrap
from functools import lru_cache
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.textpath import text_to_path

MIN_FONT = 8  # points
MAX_LINES, MAX_CHARACTERS = 8, 1000
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # a "$" is a dollar sign
# A line break here would swallow spaces that matter, or part a sign from its number.
UNBREAKABLE = re.compile(r"""(?<!\S)(['"]).{0,40}?\1|  +|[<>≥=] """)


def font_size(setting: Any = "font.size", times: float = 1) -> float:
    """One of matplotlib's font sizes, in points."""
    return max(MIN_FONT, times * FontProperties(size=plt.rcParams[setting]).get_size_in_points())


def text_width(text: str, size: float, weight: Any, font: FontProperties | None = None) -> float:
    """In points, in the family of `font` or else in matplotlib's current one."""
    font = FontProperties() if font is None else font.copy()
    font.set_size(size)
    font.set_weight(weight)
    return measure(text, font, findfont(font))


@lru_cache(maxsize=4096)
def measure(text: str, font: FontProperties, file: str) -> float:
    """`file` keeps the cache true when the meaning of a family such as "serif" changes."""
    extent = text_to_path.get_text_width_height_descent
    # Letters snap to pixels, which can widen them a little.
    return 1.04 * max(extent(line, font, ismath=False)[0] for line in text.split("\n"))


def wrap(text: object, width: int = 24, split_words: bool = False) -> str:
    """Turn some spaces into line breaks. A long text gets longer lines, and loses no words.

    >>> wrap("flipper length < 206.5", 16)
    'flipper length\\n< 206.5'
    """
    whole = str(text)
    if len(whole) > MAX_CHARACTERS:
        whole = whole[:MAX_CHARACTERS] + "…"
    glued = UNBREAKABLE.sub(lambda match: match[0].replace(" ", "\0"), whole)
    width = max(width, len(whole) // MAX_LINES)
    lines = textwrap.fill(glued, width, break_on_hyphens=False, break_long_words=split_words)
    return lines.replace("\0", " ")


def without_math(text: str) -> str:
    """For a label that the user may later replace with mathtext, and so cannot be LITERAL."""
    is_at_risk = plt.rcParams["text.parse_math"] and (text.count("$") > 1 or r"\$" in text)
    return text.replace("$", r"\$") if is_at_risk else text
