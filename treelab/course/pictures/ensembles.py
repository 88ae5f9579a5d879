"""Pictures of forests and of boosting, on the house prices."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from treelab.course.charts import SOFT, dots, panels
from treelab.plots.style import ACCENT, FONT, GREY, INK, name_axes, note, styled

AREA = "living area (square feet)"
PRICE = "price ($1000s)"


def each_and_average(curves: pd.DataFrame) -> Axes:
    """A thin line for some of the houses, which are the columns, under the average of them all."""
    ax = styled(size=(6.4, 3.8))
    each = ax.plot(curves.iloc[:, :20], color=GREY, alpha=0.45, linewidth=0.9)
    average = ax.plot(curves.mean(axis=1), color=ACCENT, linewidth=3)
    ax.legend([each[0], *average], ["one house", "average of all"], frameon=False, fontsize=FONT)
    name_axes(ax, AREA, f"predicted {PRICE}")
    return ax


def waterfall(start: float, steps: pd.Series) -> Axes:
    """Bars that lead from `start` to the prediction, each beginning where the last one ended."""
    ends = start + steps.cumsum()
    ax = styled(size=(6.4, 1.3 + 0.33 * len(steps)))
    colours = np.where(steps > 0, ACCENT, SOFT)
    bars = ax.barh(list(steps.index), steps, left=ends - steps, color=colours)
    ax.bar_label(bars, [f"{step:+.1f}" for step in steps], padding=3, color=INK, size=FONT - 1)
    ax.vlines(ends, np.arange(len(steps)), np.arange(len(steps)) + 1, color=GREY, linewidth=0.8)
    note(ax, f"start {start:.1f}", (start, -0.4), (0, 2), INK)
    note(ax, f"prediction {ends.iloc[-1]:.1f}", (ends.iloc[-1], len(steps)), (0, -1), INK)
    ax.use_sticky_edges = False
    ax.margins(x=0.2)
    ax.set_ylim(len(steps) + 0.9, -1.4)
    ax.tick_params(axis="y", length=0)
    name_axes(ax, PRICE, "")
    return ax


def boosting_round(
    area: ArrayLike, price: ArrayLike, *, fit: pd.Series, residuals: ArrayLike, stump: pd.Series
) -> list[Axes]:
    """The fit so far, above its residuals and the next stump. Both curves are indexed by area."""
    titles = "The fit so far", "Its residuals, and the stump that is fitted to them"
    top, bottom = panels(*titles, columns=1, size=(5.8, 4.8), sharex=True)
    dots(area, price, top).plot(fit, color=INK, linewidth=1.8, drawstyle="steps-mid")
    dots(area, residuals, bottom).plot(stump, color=ACCENT, linewidth=2.2, drawstyle="steps-mid")
    limits = np.array(top.get_ylim())
    bottom.set_ylim(limits - np.mean(np.asarray(price)))  # the same in every frame
    name_axes(top, "", PRICE)
    name_axes(bottom, AREA, "residual")
    return [top, bottom]


def loss_and_slope(scores: list[float]) -> Axes:
    """The log loss of an event against its score, with the tangent at each of `scores`."""
    ax = styled(size=(6.4, 3.4))
    grid = np.linspace(-3.5, 3.5, 100)
    ax.plot(grid, np.logaddexp(0, -grid), color=GREY, linewidth=1.6)
    reach = np.array([-0.6, 0.6])
    for score in scores:
        loss = np.logaddexp(0, -score)
        residual = 1 - np.exp(-loss)
        ax.plot(score + reach, loss - residual * reach, color=ACCENT, linewidth=3)
        ax.plot(score, loss, "o", color=ACCENT)
        note(ax, f"residual {residual:.2f}", (score, loss), (6, 8))
    name_axes(ax, "score (log-odds)", "log loss")
    return ax
