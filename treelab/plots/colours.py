"""The house colours, and how they adapt to whatever they are drawn on."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import is_color_like, to_hex, to_rgb

from treelab.model import Model
from treelab.settings import place_of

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
LEAST_CONTRAST = 4.5  # what the Web Content Accessibility Guidelines ask of text


def tint(colour: Any, strength: float, paper: Any = "white") -> tuple[float, float, float]:
    """The colour, mixed with the paper's."""
    pairs = zip(to_rgb(colour), to_rgb(paper), strict=True)
    red, green, blue = (ground + strength * (part - ground) for part, ground in pairs)
    return red, green, blue


def contrast(first: Any, second: Any) -> float:
    """The ratio of two colours' luminances: from 1, to 21 for black on white."""
    parts = np.array([to_rgb(first), to_rgb(second)])
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    luminance = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return float(luminance.max() / luminance.min())


def is_dark(paper: Any) -> bool:
    return contrast("white", paper) > contrast("black", paper)


def legible(colour: Any, paper: Any, least: float = LEAST_CONTRAST) -> str:
    """The colour, made just light or dark enough to be read on the paper."""
    extreme = "white" if is_dark(paper) else "black"
    mixes = (tint(extreme, step / 10, colour) for step in range(10))
    return to_hex(next((mix for mix in mixes if contrast(mix, paper) >= least), extreme))


class Palette(NamedTuple):
    paper: str
    ink: str
    grey: str
    accent: str

    @classmethod
    def on(cls, *backgrounds: Any) -> "Palette":
        """For the first of some RGBA backgrounds that is not transparent."""
        ink = to_hex(plt.rcParams["text.color"])
        unknown = "white" if is_dark(ink) else "black"
        paper = to_hex(next((colour for colour in backgrounds if colour[3] > 0), unknown))
        if ink == "#000000" or contrast(ink, paper) < LEAST_CONTRAST:
            ink = "#ffffff" if is_dark(paper) else INK
        least = 7 if is_dark(paper) else LEAST_CONTRAST  # thin strokes fade into a dark ground
        return cls(paper, ink, legible(GREY, paper, least), legible(ACCENT, paper, least))

    def class_colour(self, position: int) -> str:
        colour = class_colour(position)
        return self.ink if colour == "#000000" and is_dark(self.paper) else colour


def class_colour(position: int) -> str:
    return CLASS_COLOURS[position % len(CLASS_COLOURS)]


def colours_of_classes(model: Model, colors: Any, palette: Palette) -> list[str]:
    """A colour for each of the sorted classes: the user's `colors`, or else the house's."""
    if model.classes is None:
        if colors is not None:
            raise ValueError("colors gives each class a colour, and a RegressionTree has none.")
        return []
    n_classes = len(model.classes)
    if colors is None or isinstance(colors, Mapping):
        chosen = {place_of(k, model.classes, "colors"): v for k, v in (colors or {}).items()}
    elif (
        isinstance(colors, Collection) and not isinstance(colors, str) and len(colors) >= n_classes
    ):
        chosen = dict(zip(model.class_order, colors, strict=False))
    else:
        raise ValueError(
            f"colors must be a dict by class, or a list with a colour for each of the "
            f"{n_classes} classes, not {colors!r}."
        )
    for colour in chosen.values():
        if not is_color_like(colour):
            raise ValueError(f"colors holds {colour!r}, which is not a matplotlib colour.")
    return [to_hex(chosen.get(k, palette.class_colour(k))) for k in range(n_classes)]
