"""What each box of a tree diagram says, and its size and place in points."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from treelab.model import Model
from treelab.plots.layout import tidy_centres
from treelab.plots.style import GREY, INK, wrap
from treelab.reading.conditions import walk
from treelab.reading.digits import figures_of, percent

LARGE_FONT, SMALL_FONT = 10, 9
PADDING, BAR_HEIGHT, CARD_GAP, BRANCH_HEIGHT = 4, 9, 8, 30
ROOM_FOR_LEVELS = 80  # characters


class Line(NamedTuple):
    text: str
    size: float = LARGE_FONT
    weight: str = "normal"
    colour: str = INK

    @property
    def width(self) -> float:
        return text_width(self.text, self.size, self.weight)

    @property
    def height(self) -> float:
        return 1.3 * self.size * (self.text.count("\n") + 1) if self.text else BAR_HEIGHT


BAR = Line("")  # stands for the bar of a node's classes


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, weight: str) -> float:
    font = FontProperties(size=size, weight=weight)
    measure = text_to_path.get_text_width_height_descent
    # Letters snap to pixels, which can widen them a little.
    return 1.04 * max(measure(line, font, ismath=False)[0] for line in text.split("\n"))


@dataclass
class Card:
    lines: list[Line]
    x: float = 0  # of its centre
    top: float = 0

    @property
    def width(self) -> float:
        return max(28, *(line.width for line in self.lines)) + 2 * PADDING

    @property
    def height(self) -> float:
        return sum(line.height for line in self.lines) + 2 * PADDING


class Arrangement(NamedTuple):
    """Cards centred on x = 0, hanging down from y = 0."""

    cards: dict[int, Card]
    children: dict[int, tuple[int, int]]
    width: float
    height: float


def write_cards(model: Model, depth: int, brief: bool) -> dict[int, Card]:
    nodes = model.nodes
    shown = np.flatnonzero(nodes["depth"] <= depth)
    figures, cards = figures_of(model, shown), {}
    for (node, _, yes, _), prediction in zip(
        walk(model, shown.tolist()), model.predictions(shown), strict=True
    ):
        asks = yes is not None and nodes["depth"][node] < depth
        label = figures[node]
        if model.classes is not None:
            label = prediction if brief else f"{prediction} {label}"
        lines = [] if brief and asks else [Line(wrap(label), weight="normal" if asks else "bold")]
        if not brief:
            cover = nodes["weight"][node] / nodes["weight"][0]
            lines += [BAR, Line(f"{percent(cover)} of rows", SMALL_FONT, colour=GREY)]
        if asks and yes:
            text = yes.brief(ROOM_FOR_LEVELS).replace(" >= ", " ≥ ")
            lines.append(Line(wrap(f"{text}?"), weight="normal" if brief else "bold"))
        elif yes:
            lines.append(Line(f"… {model.leaves_below(node):,} leaves", SMALL_FONT, colour=GREY))
        cards[node] = Card(lines)
    return cards


def arrange(model: Model, depth: int, brief: bool) -> Arrangement:
    """Write and place the cards of the nodes down to `depth`."""
    nodes, cards = model.nodes, write_cards(model, depth, brief)
    asking = (node for node in cards if not model.is_leaf[node] and nodes["depth"][node] < depth)
    children = {node: (int(nodes["left"][node]), int(nodes["right"][node])) for node in asking}
    centres = tidy_centres({node: card.width for node, card in cards.items()}, children, CARD_GAP)
    left = min(centres[node] - card.width / 2 for node, card in cards.items())
    right = max(centres[node] + card.width / 2 for node, card in cards.items())

    branch_height = BRANCH_HEIGHT - 6 * brief
    heights = np.zeros(depth + 1)
    np.maximum.at(
        heights,
        nodes["depth"][list(cards)],
        [card.height + branch_height for card in cards.values()],
    )
    tops = heights - heights.cumsum()
    for node, card in cards.items():
        card.x, card.top = centres[node] - (left + right) / 2, tops[nodes["depth"][node]]
    return Arrangement(cards, children, right - left, heights.sum() - branch_height)
