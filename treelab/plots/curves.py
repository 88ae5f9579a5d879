"""Curves that a choice is read from: the split curve, and the cp plot."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from treelab.core.curve import split_curve
from treelab.core.problem import MISSING
from treelab.cross_validation import first_within, one_se_rule
from treelab.estimators import Tree, check_tree
from treelab.plots.scales import number_scales
from treelab.plots.style import ACCENT, GREY, INK, name_axes, note, styled
from treelab.reading.digits import cp_texts
from treelab.training import prepare

MAX_TICKS, MAX_DOTS = 8, 100


def plot_split_curve(
    tree: Tree,
    X: Any,
    y: Any,
    ax: Axes | None = None,
    cut: float | None = None,
    sample_weight: Any = None,
) -> Axes:
    """The impurity left by every cut of one column, with the best cut marked.

    Args:
        tree: Supplies the criterion and `min_samples_leaf`; it need not be fitted.
        X: A table with one column, of numbers or dates.
        y: The target.
        ax: Where to draw.
        cut: Mark the candidate nearest to this number instead.
        sample_weight: A weight for each row.
    """
    training = prepare(check_tree(tree), X, y, sample_weight)
    (scale,) = number_scales(training.schema, 1, "plot_split_curve")
    line = training.problem.columns.lines[0]
    line = line[(line["code"] != MISSING) & (training.weights[line["row"]] > 0)]
    points, best, impurity = split_curve(training.problem, line) if len(line) else ([], 0, 0)
    if not len(points):
        raise ValueError(
            f"No cut of {scale.name!r} leaves "
            f"min_samples_leaf={training.problem.limits.min_leaf} rows on each side."
        )

    below, cuts, above = points["below"], points["cut"], points["above"]
    remaining = impurity - points["gain"]
    chosen = best if cut is None else np.abs(cuts - cut).argmin()
    ax = styled(ax)
    ax.plot(scale.place(cuts), remaining, color=GREY, marker="." if len(cuts) <= MAX_DOTS else None)
    point = scale.place(cuts)[chosen], remaining[chosen]
    ax.axvline(point[0], color=ACCENT, linestyle="--", linewidth=1)
    ax.plot(*point, "o", color=ACCENT)
    ax.margins(y=0.15)
    label = scale.cut_text(below[chosen], cuts[chosen], above[chosen])
    note(ax, label, point, (5 if chosen < len(cuts) * 0.8 else -5, -7))
    scale.mark_ticks(ax.xaxis)
    ax.yaxis.set_major_formatter(short_number)
    measure = {"gini": "n × Gini", "entropy": "n × entropy (bits)"}.get(
        getattr(tree, "criterion", ""), "SSE"
    )
    name_axes(ax, f"cut on {scale.name}", f"{measure} after the cut")
    return ax


def short_number(value: float, _: float) -> str:
    return f"{value / 1e6:g} million" if 1e6 <= abs(value) < 1e10 else f"{value:,g}"


def plot_cp(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Cross-validated error along the pruning path, with the minimum and the 1-SE choice marked.

    Args:
        table: The result of `cp_table`.
        ax: Where to draw.
    """
    chosen, best = one_se_rule(table), table.iloc[first_within(table, 0)]
    leaves, ax = table["leaves"], styled(ax, (7.0, 4.4))
    low, high = table["xerror"] - table["xstd"], table["xerror"] + table["xstd"]
    ax.fill_between(leaves, low, high, color=ACCENT, alpha=0.12, linewidth=0)
    dots = "." if len(table) <= MAX_DOTS else None
    is_apart = table["xerror"].iloc[-1] - table["rel_error"].iloc[-1] > 0.1
    for column, name, colour, lift in (
        ("rel_error", "training", GREY, -1),
        ("xerror", "held out\n± 1 SE", ACCENT, 1),
    ):
        ax.plot(leaves, table[column], color=colour, marker=dots, linewidth=1.6)
        note(
            ax,
            name,
            (leaves.iloc[-1], table[column].iloc[-1]),
            (8, 0 if is_apart else lift),
            colour,
        )

    limit = best["xerror"] + best["xstd"]
    ax.plot([1, leaves.max()], [limit] * 2, "--", color=INK, linewidth=1, label="minimum + 1 SE")
    for row, name, style in (
        (chosen, "1-SE choice", {"marker": "o", "markersize": 10}),
        (best, "minimum", {"marker": "D", "markerfacecolor": "white"}),
    ):
        label = f"{name}: {count_leaves(row)}"
        ax.plot(row["leaves"], row["xerror"], color=INK, linestyle="", label=label, **style)
    ax.legend(frameon=False, fontsize=10)
    ax.set_xscale("log")
    ax.margins(y=0.1)
    tick_leaves_and_cp(ax, table)
    name_axes(ax, "number of leaves (log scale)", "error, as a share of the root's")
    return ax


def tick_leaves_and_cp(ax: Axes, table: pd.DataFrame) -> None:
    """Rows of the table, about evenly spaced along the axis, carry the ticks of both scales."""
    leaves = table["leaves"]
    spots = np.log(leaves.to_numpy()) * (MAX_TICKS - 1) / max(np.log(leaves.max()), 1)
    ticked, last = [], -np.inf
    for row, spot in enumerate(spots):
        if spot - last >= 0.85:
            ticked.append(row)
            last = spot
    ticks, top = table.iloc[ticked], ax.secondary_xaxis("top")
    ax.set_xticks(ticks["leaves"], [f"{n:,}" for n in ticks["leaves"]])
    top.set_xticks(ticks["leaves"], np.array(cp_texts(table["cp"]))[ticked])
    for axis in (ax.xaxis, top.xaxis):
        axis.set_minor_locator(NullLocator())
    top.tick_params(colors=GREY, labelsize=9)
    top.spines["top"].set_color(GREY)
    top.set_xlabel("cp", color=GREY)


def count_leaves(row: pd.Series) -> str:
    return "1 leaf" if row["leaves"] == 1 else f"{row['leaves']:,.0f} leaves"
