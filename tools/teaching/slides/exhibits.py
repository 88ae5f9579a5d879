"""Match prose to the figure or output that it talks about."""

import re

from bs4 import BeautifulSoup

from tools.teaching.slides.blocks import Block, Kind

POINTS_AT_EXHIBIT = re.compile(
    r"\b(?:this|these|again|picture|figure|slider|panel|tables?|map|histogram"
    r"|the (?:tree|\w+ (?:line|curve)))\b"
)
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


def needed_by(question: str, shown: list[Block]) -> list[Block]:
    """What a class must see to answer: the latest exhibit, unless another shares more words."""
    if "table" in question and (tables := [block for block in shown if block.kind is Kind.TABLE]):
        return tables[-2:] if "tables" in question else tables[-1:]

    def overlap(block: Block) -> int:
        page = BeautifulSoup(block.html, "html.parser")
        words = [block.text, page.get_text(" "), *(str(img["alt"]) for img in page.select("img"))]
        return len(stems(question) & stems(" ".join(words)))

    candidates = [block for block in reversed(shown) if block.kind is not Kind.PRINTOUT]
    best = max(
        candidates, key=lambda block: overlap(block) + (block is candidates[0]), default=None
    )
    if best is None or not (POINTS_AT_EXHIBIT.search(question) or overlap(best) >= 3):
        return []
    return [best]
