"""The tree diagram."""

from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

from treelab.estimators import Tree, check_tree
from treelab.model import Model
from treelab.plots.cards import (
    BAR,
    BAR_HEIGHT,
    PADDING,
    SMALL_FONT,
    Arrangement,
    Card,
    Line,
    arrange,
)
from treelab.plots.style import (
    CLASS_COLOURS,
    GREY,
    INK,
    LITERAL,
    NUMBER_COLOURS,
    PALE,
    class_colour,
    styled,
    tint,
    wrap,
)
from treelab.settings import check_count

MAX_LEAVES, MAX_DEPTH = 64, 20  # a larger tree shows its top levels
MIN_FONT, MARGIN, SWATCH = 8, 6, 9  # points


def plot_tree(
    tree: Tree,
    ax: Axes | None = None,
    highlight: Any = None,
    max_depth: int | None = None,
    brief: bool = False,
) -> Axes:
    """Draw a fitted tree. A row that answers yes goes left, and wide branches carry many rows.

    A new figure is as large as the tree needs, up to 64 leaves and depth 20. Past that, or past
    the room in the Axes given, the top levels are drawn and each cut-off branch says how many
    leaves it has. No text is smaller than 8 points.

    Args:
        tree: A fitted tree.
        ax: Where to draw.
        highlight: One row of a table, whose path is picked out.
        max_depth: The deepest level to draw.
        brief: Whether to draw only the questions and the leaves' predictions.
    """
    model = check_tree(tree).model_
    deepest = (
        MAX_DEPTH if max_depth is None else min(MAX_DEPTH, check_count("max_depth", max_depth, 0))
    )
    depth = model.depth_that_fits(MAX_LEAVES, deepest)
    path = [] if highlight is None else model.path_of(model.schema.encode_row(highlight), highlight)
    key = [] if brief else key_lines(model)
    plan, scale = arrange(model, depth, brief), 1.0

    if ax is None:
        width, height = extent(plan, key)
        ax = plt.figure(figsize=(width / 72, height / 72)).add_axes((0, 0, 1, 1))
    else:
        ax.set_axis_off()
        whole = ax.get_figure(root=True)
        if whole and (
            engine := whole.get_layout_engine()
        ):  # let it hand over the ticks' space first
            engine.execute(whole)
        room = np.array(ax.get_window_extent().size) * 72 / ax.figure.dpi
        while (
            scale := min(1.0, *(room / extent(plan, key)))
        ) < MIN_FONT / SMALL_FONT and depth > 0:
            depth -= 1
            plan = arrange(model, depth, brief)
        scale = max(scale, MIN_FONT / SMALL_FONT)
    styled(ax).set_axis_off()

    # Measure in points from the top centre, so that resizing the Axes cannot squeeze the boxes.
    top_centre = ScaledTranslation(0.5, 1, ax.transAxes)  # type: ignore[arg-type]
    in_inches = Affine2D().translate(0, -MARGIN).scale(scale / 72)
    pen = Pen(ax, in_inches + ax.figure.dpi_scale_trans + top_centre, scale)
    for parent, children in plan.children.items():
        for child, answer in zip(children, ("yes", "no"), strict=True):
            share = model.nodes["weight"][child] / model.nodes["weight"][0]
            pen.branch(plan.cards[parent], plan.cards[child], answer, share, child in path)
    for node, card in plan.cards.items():
        pen.card(card, *colours(model, node, plan), node not in plan.children, node in path)
    pen.key(key, plan)
    return ax


def key_lines(model: Model) -> list[Line]:
    if model.classes is None:
        return [Line(wrap(f"Boxes give the mean {model.target}", 50), SMALL_FONT, colour=GREY)]
    if len(model.classes) > len(CLASS_COLOURS):  # colours repeat, so only the boxes can name them
        return []
    return [Line(wrap(label), SMALL_FONT) for label in model.classes]


def key_width(key: list[Line]) -> float:
    return sum(line.width + 3 * SWATCH for line in key)


def extent(plan: Arrangement, key: list[Line]) -> tuple[float, float]:
    key_height = max((line.height + 2 * MARGIN for line in key), default=0)
    return max(plan.width, key_width(key)) + 2 * MARGIN, plan.height + key_height + 2 * MARGIN


def colours(model: Model, node: int, plan: Arrangement) -> tuple[Any, list[tuple[float, Any]]]:
    """A node's own colour, and the length and colour of each part of its bar."""
    value, prediction = model.tree.shares[node], model.nodes["prediction"][node]
    if model.classes is not None:
        return class_colour(int(prediction)), [
            (value[k], class_colour(k)) for k in value.nonzero()[0]
        ]
    means = model.nodes["prediction"][list(plan.cards)]
    place = (prediction - means.min()) / np.ptp(means) if np.ptp(means) else 0.5
    colour = NUMBER_COLOURS(0.9 * place)  # the far end is too pale for a border
    return colour, [(0.05 + 0.95 * place, colour), (0.95 - 0.95 * place, PALE)]


@dataclass(frozen=True)
class Pen:
    ax: Axes
    transform: Transform
    scale: float

    def add(self, patch: Any) -> None:
        patch.set(
            transform=self.transform,
            clip_on=False,
            linewidth=patch.get_linewidth() * self.scale,
            in_layout=False,
        )
        self.ax.add_artist(patch)

    def write(self, line: Line, x: float, y: float, **options: Any) -> None:
        options = {"ha": "center", "va": "center", "in_layout": False, **LITERAL, **options}
        size = max(MIN_FONT, line.size * self.scale)
        self.ax.text(
            x,
            y,
            line.text,
            size=size,
            weight=line.weight,
            color=line.colour,
            transform=self.transform,
            **options,
        )

    def branch(self, parent: Card, child: Card, answer: str, share: float, is_marked: bool) -> None:
        start, end = parent.top - parent.height, child.top + 11
        middle = (start + end) / 2
        points = [
            (parent.x, start + 6),
            (parent.x, start),
            (parent.x, middle),
            (child.x, middle + 4),
            (child.x, end),
            (child.x, child.top - 2),
        ]
        curve = Path(points, [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * 3, Path.LINETO])
        width, colour = 1 + 9 * share, INK if is_marked else "#b4bcc5"
        self.add(
            PathPatch(
                curve, fill=False, edgecolor=colour, linewidth=width, zorder=1 + is_marked / 2
            )
        )
        outwards = -1 if answer == "yes" else 1
        label = Line(
            answer, SMALL_FONT, "bold" if is_marked else "normal", INK if is_marked else GREY
        )
        self.write(label, child.x + outwards * (width + label.width + 4) / 2, child.top + 7)

    def card(
        self, card: Card, colour: Any, bar: list[tuple[float, Any]], is_end: bool, is_marked: bool
    ) -> None:
        left, inner_width = card.x - card.width / 2, card.width - 2 * PADDING
        border = INK if is_marked else colour if is_end else "#9aa5b0"
        self.add(
            FancyBboxPatch(
                (left, card.top - card.height),
                card.width,
                card.height,
                "round,pad=0,rounding_size=4",
                zorder=2,
                facecolor=tint(colour, 0.15) if is_end else "white",
                edgecolor=border,
                linewidth=2.2 if is_marked else 1,
            )
        )
        y = card.top - PADDING
        for line in card.lines:
            if line is BAR:
                x = left + PADDING
                for share, fill in bar:
                    size = share * inner_width, BAR_HEIGHT - 3
                    self.add(
                        Rectangle(
                            (x, y - BAR_HEIGHT + 2), *size, facecolor=fill, linewidth=0, zorder=2.5
                        )
                    )
                    x += share * inner_width
            else:
                self.write(line, card.x, y - line.height / 2)
            y -= line.height

    def key(self, key: list[Line], plan: Arrangement) -> None:
        x = -key_width(key) / 2 + SWATCH / 2
        for position, line in enumerate(key):
            y = -plan.height - 2 * MARGIN - line.height / 2
            if line.colour == INK:  # it names a class
                corner = (x, y - SWATCH / 2)
                self.add(
                    Rectangle(corner, SWATCH, SWATCH, facecolor=class_colour(position), linewidth=0)
                )
            self.write(line, x + 1.4 * SWATCH, y, ha="left")
            x += line.width + 3 * SWATCH
