"""How far a leaf's probability can be trusted."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from treelab.course import charts
from treelab.plots.style import ACCENT, FONT, GREY, INK, name_axes, note, styled


def intervals(training: pd.DataFrame, test: pd.DataFrame) -> Axes:
    """Each leaf's `share`, from `low` to `high`, in both sets. The riskiest leaf is on top."""
    order = training.sort_values("share").index
    ax = styled(size=(6.6, 1.2 + 0.55 * len(order)))
    heights = np.arange(len(order))
    for name, table, lift, colour, marker in (
        ("training set", training.loc[order], 0.14, ACCENT, "o"),
        ("test set", test.loc[order], -0.14, GREY, "s"),
    ):
        ax.hlines(heights + lift, table["low"], table["high"], color=colour, linewidth=2)
        ax.plot(table["share"], heights + lift, marker, color=colour, label=name)
    labels = [f"leaf {leaf}\n{training.loc[leaf, 'n']:,} loans" for leaf in order]
    ax.set_yticks(heights, labels)
    ax.tick_params(axis="y", length=0)
    ax.set_xlim(left=0)
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(frameon=False, fontsize=FONT, loc="lower right")
    name_axes(ax, "share of bad loans", "")
    return ax


def calibration(tables: dict[str, pd.DataFrame]) -> list[Axes]:
    """A panel for each table of `predicted` and `observed` shares, against the diagonal."""
    axes = charts.panels(*tables, size=(7, 3.7), sharey=True)
    top = 1.1 * max(table[["predicted", "observed"]].max(axis=None) for table in tables.values())
    for ax, table in zip(axes, tables.values(), strict=True):
        ax.plot([0, top], [0, top], color=INK, linestyle=":", linewidth=1.2)
        note(ax, "calibrated", (0.85 * top, 0.85 * top), (-4, 4), INK)
        ax.plot(table["predicted"], table["observed"], "o-", color=ACCENT, linewidth=2)
        ax.set(xlim=(0, top), ylim=(0, top))
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.locator_params(nbins=4)
        name_axes(ax, "predicted chance of a bad loan", "share that went bad")
    return axes
