"""Render the lessons' Markdown, and quote sentences from it that can be read by themselves."""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MOST_WORDS = 50  # in a quotation, unless one sentence has more

CODE_OR_MATH = r"`[^`]*`|\$[^$]*\$"
# A full stop ends no sentence inside code, a formula or brackets, or after an abbreviation.
PIECE = re.compile(
    rf"""{CODE_OR_MATH}|\([^()]*[^().?!]\)|\([^()]*(?=[.?!]\))|\b(?:e\.g|i\.e|al|vs|p)\.
    |(?P<end>[.?!][*)]*\s+|[.?!]"\s+(?![a-z]))""",
    re.VERBOSE,
)
RUN_IN_HEAD = re.compile(r"\*([^*]+)[.?]\*")
OPENS_WITH_A_LINK = re.compile(
    r"(?:This|That|These|Those|It|Its|They|Their|So|But|And|Yet|Then|Such|Neither|Either|Ours"
    r"|Both (?!\w+s )|Otherwise|Instead|Hence|The (?:other|same|rest|two|second))\b"
)
HAS_AN_EARLY_LINK = re.compile(r"(?:\S+ ){0,5}(?:this|these|those|them|it|such|therefore|also)\b")


def for_mathjax(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=for_mathjax)
for link_end in ("link_open", "link_close"):  # a deck travels without the pages that it mentions
    MARKDOWN.add_render_rule(link_end, lambda *_: "")


def inline_html(text: str) -> str:
    """A formula keeps the punctuation that follows it, which would otherwise wrap alone."""
    return re.sub(r"\\\)</span>([.,:;?])", r"\\)\1</span>", MARKDOWN.renderInline(text))


def sentences(text: str) -> list[str]:
    """The sentences of a paragraph, less those in brackets, which are asides."""
    ends = [piece.end() for piece in PIECE.finditer(text) if piece["end"]]
    found = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [one for one in found if one and not (one.startswith("(") and one.endswith(")"))]


def n_words(texts: Iterable[str]) -> int:
    return sum(len(re.sub(CODE_OR_MATH, "word", text).split()) for text in texts)


def terms(text: str) -> list[str]:
    """The terms that a text defines, which are in bold. A bold sentence is only a run-in head."""
    bold = re.findall(r"\*\*(.+?)\*\*", re.sub(CODE_OR_MATH, lambda x: x[0].replace("*", ""), text))
    return [term for term in bold if term[-1] not in ".?:"]


def points_back(sentence: str) -> bool:
    return bool(OPENS_WITH_A_LINK.match(sentence) or HAS_AN_EARLY_LINK.match(sentence))


def with_context(paragraph: list[str], chosen: Iterable[int], least_words: int = 0) -> list[str]:
    """The chosen sentences, and as many of those that they lean on as there is room for."""
    kept = set(chosen)
    for place in range(len(paragraph) - 1, 0, -1):
        size = n_words(paragraph[i] for i in kept)
        leans = place in kept and (points_back(paragraph[place]) or size < least_words)
        if leans and size + n_words([paragraph[place - 1]]) <= MOST_WORDS:
            kept.add(place - 1)
    return [paragraph[i] for i in sorted(kept)]


def opening(paragraph: list[str], most_words: int) -> list[str]:
    """The first sentence, and the next ones while they fit."""
    fitting = [n for n in range(1, len(paragraph) + 1) if n_words(paragraph[:n]) <= most_words]
    return paragraph[: max(fitting, default=1)]


def gist(item: str, most_words: int) -> str:
    """A list item's opening, and any definition in it."""
    whole = sentences(item)
    start = opening(whole, most_words)
    return " ".join(start + [one for one in whole[len(start) :] if terms(one)])


def inline_math(text: str) -> list[str]:
    return [found[1:-1] for found in re.findall(CODE_OR_MATH, text) if found.startswith("$")]


def has_arithmetic(sentence: str) -> bool:
    return any(re.search(r"\d.*=\s*-?\d", math) for math in inline_math(sentence))


def as_title(sentence: str, most_words: int = 20) -> str:
    """The sentence as a slide's title, or "" if it is the wrong length or leans on another."""
    sentence = head[1] if (head := RUN_IN_HEAD.fullmatch(sentence)) else sentence
    leans = OPENS_WITH_A_LINK.match(sentence) or sentence.startswith("Here")
    stands_alone = not leans and not inline_math(sentence)
    return sentence.rstrip(".:") if stands_alone and 3 < n_words([sentence]) <= most_words else ""


def term_title(quoted: list[str]) -> str:
    title = ", ".join(terms(" ".join(quoted)))
    return title[0].upper() + title[1:] if re.match("[a-z]{3}", title) else title  # "cp" stays


def is_plain(sentence: str) -> bool:
    """Is it about the subject, and not about the notebook's code?"""
    return not re.search(r"`|\b(?:code|function|helpers?|print)\b", sentence)
