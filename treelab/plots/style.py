"""The house style. It is applied to each Axes, so matplotlib's global settings stay as they are."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

INK, GREY, PALE = "#1f2933", "#5f6b76", "#d5dae0"
ACCENT = "#882255"  # the one thing that a figure is about
# Okabe and Ito's colours, which readers with the common kinds of colour blindness can tell apart.
CLASS_COLOURS = (
    "#d55e00",
    "#0072b2",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#f0e442",
    "#000000",
)
# For whatever is not a class. These differ in lightness too.
LINE_COLOURS = (GREY, ACCENT, "#2a8c7c", "#332288", "#a68a00")
NUMBER_COLOURS = plt.colormaps["viridis"]

SIZE = (7.0, 4.0)  # inches
FONT = 11  # points
LITERAL: dict[str, Any] = {"parse_math": False}  # a user's "$" is a dollar sign
BACKED: dict[str, Any] = {
    "facecolor": "white",
    "edgecolor": "none",
    "alpha": 0.85,
    "boxstyle": "round,pad=0.2",
}


def styled(ax: Axes | None = None, size: tuple[float, float] = SIZE) -> Axes:
    """Put `ax`, or the Axes of a new figure, in the house style."""
    if ax is None:
        _, ax = plt.subplots(figsize=size, layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(which="both", color=GREY, labelcolor=INK, labelsize=FONT - 1)
    ax.set_prop_cycle(color=LINE_COLOURS)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set(fontsize=FONT, color=INK, **LITERAL)
    ax.title.set(fontsize=FONT, color=INK, **LITERAL)
    return ax


def name_axes(ax: Axes, x: object, y: object) -> None:
    ax.set_xlabel(wrap(x, 60))
    ax.set_ylabel(wrap(y, 40))


def note(
    ax: Axes, text: str, point: Any, offset: tuple[float, float], colour: str = ACCENT
) -> None:
    """Write a label beside a point, `offset` points away and aligned so as to lead away from it."""
    horizontal = ("right", "center", "left")[int(np.sign(offset[0])) + 1]
    vertical = ("top", "center", "bottom")[int(np.sign(offset[1])) + 1]
    ax.annotate(
        text, point, offset, textcoords="offset points", ha=horizontal, va=vertical,
        color=colour, fontsize=FONT - 1, annotation_clip=False, bbox=BACKED, **LITERAL,
    )  # fmt: skip


def legend(ax: Axes, handles: Sequence[Any], labels: Sequence[object], title: str) -> None:
    key = ax.legend(
        handles, [" "] * len(handles), title=wrap(title), frameon=False, alignment="left",
        loc="upper left", bbox_to_anchor=(1, 1), fontsize=FONT - 1, title_fontsize=FONT - 1,
    )  # fmt: skip
    key.get_title().set(**LITERAL)
    for text, label in zip(key.get_texts(), labels, strict=True):  # a legend would skip "_name"
        text.set(text=wrap(label), **LITERAL)


def class_colour(position: int) -> str:
    return CLASS_COLOURS[position % len(CLASS_COLOURS)]


def tint(colour: Any, strength: float) -> tuple[float, float, float]:
    """The colour, mixed with white."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


def wrap(text: object, width: int = 24) -> str:
    return textwrap.fill(str(text), width, break_on_hyphens=False, max_lines=8, placeholder=" …")
