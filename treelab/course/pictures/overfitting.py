"""A tree that follows the noise, and two methods compared on the same data."""

import pandas as pd
from matplotlib.axes import Axes

import treelab as tl
from treelab.course.charts import panels
from treelab.plots.style import ACCENT, FONT, GREY, INK, name_axes, note


def staircase(tree: tl.RegressionTree, quadrats: pd.DataFrame) -> Axes:
    """The steps of a tree on moisture alone, over its quadrats and their true mean."""
    (ax,) = panels("", size=(6.4, 3.4))
    tl.plot_steps(tree, quadrats[["moisture"]], quadrats["biomass"], ax)
    truth = quadrats.sort_values("moisture")
    ax.plot(truth["moisture"], truth["true_mean"], "--", color=INK, label="true mean")
    ax.plot([], [], color=ACCENT, linewidth=2.8, label="the tree's prediction")
    ax.legend(frameon=False, fontsize=FONT, loc="upper left")
    return ax


def paired(errors: pd.DataFrame, measure: str) -> Axes:
    """A dot for each row, at the errors of two methods. Below the diagonal the second wins."""
    first, second = errors.columns
    (ax,) = panels("", size=(5.6, 4.6))
    ends = errors.min(axis=None) - 0.1, errors.max(axis=None) + 0.1
    colours = [ACCENT if wins else GREY for wins in errors[second] < errors[first]]
    ax.scatter(errors[first], errors[second], s=26, color=colours, alpha=0.75, linewidth=0)
    ax.plot(ends, ends, "--", color=INK, linewidth=1)
    note(ax, f"{first} wins", ends, (8, -4), GREY)
    note(ax, f"{second} wins", ends[::-1], (-4, 8))
    ax.set(xlim=ends, ylim=ends)
    name_axes(ax, f"{measure}, {first}", f"{measure}, {second}")
    return ax
