"""Many fits around the truth, and which rows each tree of a bag has seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray

from treelab.course.charts import panels
from treelab.plots.style import ACCENT, FONT, GREY, INK, PALE, name_axes, styled


def around_the_truth(line: pd.DataFrame, fits: dict[str, NDArray[np.float64]]) -> list[Axes]:
    """A panel for each method: its fits along a `line` of the biomass map, one in each row."""
    axes = panels(*fits, columns=1, size=(6.4, 0.8 + 2.3 * len(fits)), sharex=True, sharey=True)
    moisture = line["moisture"]
    for ax, rows in zip(axes, fits.values(), strict=True):
        each = ax.plot(moisture, rows.T, color=GREY, alpha=0.3, lw=0.8, drawstyle="steps-mid")
        mean = ax.plot(moisture, rows.mean(axis=0), color=ACCENT, linewidth=2.8)
        truth = ax.plot(moisture, line["true_mean"], color=INK, linestyle="--", linewidth=1.8)
        ax.set(ylim=(-2, 15), yticks=[0, 5, 10, 15])  # fixed, so that figures can be compared
        name_axes(ax, "moisture", "biomass")
        ax.label_outer()
    axes[0].figure.legend(
        [each[0], *mean, *truth],
        ["one survey's fit", "the average fit", "the truth"],
        loc="outside lower center",
        ncols=3,
        frameon=False,
        fontsize=FONT - 1,
    )
    return axes


def out_of_bag(samples: Sequence[NDArray[np.int64]], n_rows: int) -> Axes:
    """How often each sample drew each of the first `n_rows` rows, with the misses picked out."""
    counts = np.array([[np.sum(rows == row) for row in range(n_rows)] for rows in samples])
    ax = styled(size=(6.4, 0.9 + 0.42 * len(samples)))
    shades = ListedColormap([PALE, ACCENT])
    ax.pcolormesh(counts == 0, cmap=shades, edgecolor="white", linewidth=2)
    for (tree, row), count in np.ndenumerate(counts):
        text, colour = (f"×{count}", INK) if count else ("out", "white")
        ax.text(row + 0.5, tree + 0.5, text, ha="center", va="center", color=colour, size=FONT)
    ax.set_xticks(np.arange(n_rows) + 0.5, map(str, range(n_rows)))
    ax.set_yticks(np.arange(len(samples)) + 0.5, [f"tree {k}" for k in range(len(samples))])
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    name_axes(ax, "quadrat", "")
    return ax


def variance_floor(measured: pd.Series, shared: float, own: float) -> Axes:
    """The measured variance of an average against its number of trees, over the formula's curve."""
    ax = styled(size=(6.4, 3.6))
    sizes = np.linspace(1, measured.index.max(), 200)
    ax.plot(measured, "o", color=INK, markersize=5, label="measured", zorder=3)
    ax.plot(sizes, shared + own / sizes, color=ACCENT, linewidth=2, label="the formula")
    ax.axhline(shared, color=GREY, linestyle="--", linewidth=1.2, label="the shared part")
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False, fontsize=FONT)
    name_axes(ax, "number of trees", "variance of the average")
    return ax
