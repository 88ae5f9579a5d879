"""Match prose to the figure or output that it talks about."""

import re

from bs4 import BeautifulSoup

from tools.teaching.slides.blocks import Block, Kind

POINTS_AT_EXHIBIT = re.compile(
    r"\b(?:this|(?<!of )these(?! results)|again|picture|figure|slider|panel"
    r"|the (?:tree|\w+ (?:line|curve)))\b"
)
NAMES_A_CHART = re.compile(r"\bthe (map|histogram|grid|curve|bars)\b")
NAMES_TABLES = re.compile(r"\b(?:the|this|that|our) (two )?tables?\b")
# The largest outputs that can be read on half a slide. A table is set more tightly than its text.
MOST_LINES, MOST_COLUMNS = 13, {Kind.PRINTOUT: 44, Kind.TABLE: 52}


def numbers(text: str) -> set[float]:
    return {float(x) for x in re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text))}


def quoted_numbers(prose: str, output: str) -> set[float]:
    """The numbers of an output that the prose gives, perhaps rounded."""
    said = numbers(prose)
    return {x for x in numbers(output) if said & {x, *(round(x, n) for n in (1, 2, 3, 4))}}


def fits_beside(block: Block) -> bool:
    if block.kind is Kind.FIGURE or block.html.startswith("<table"):  # a typed table can wrap
        return True
    lines = block.text.splitlines()
    return len(lines) <= MOST_LINES and all(len(line) <= MOST_COLUMNS[block.kind] for line in lines)


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{5,}", text.lower())}


def description(block: Block) -> str:
    page = BeautifulSoup(block.html, "html.parser")
    alts = [str(image["alt"]) for image in page.select("img")]
    return " ".join([block.text, page.get_text(" "), *alts]).lower()


def needed_by(question: str, shown: list[Block]) -> list[Block]:
    """What a class must see to answer: the exhibit that the question names, or else points at."""
    if named := NAMES_TABLES.search(question):
        return [block for block in shown if block.kind is Kind.TABLE][-2 if named[1] else -1 :]
    if named := NAMES_A_CHART.search(question):
        figures = [block for block in shown if block.kind is Kind.FIGURE]
        return ([block for block in figures if named[1] in description(block)] or figures)[-1:]
    candidates = [block for block in reversed(shown) if block.kind is not Kind.PRINTOUT]
    if not candidates:
        return []
    shared = {block: len(stems(question) & stems(description(block))) for block in candidates}
    best = max(candidates, key=lambda block: shared[block] + (block is candidates[0]))  # the latest
    return [best] if POINTS_AT_EXHIBIT.search(question) or shared[best] >= 3 else []
