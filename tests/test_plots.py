import subprocess
import sys
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.text import Text
from problems import unlimited

import treelab as tl
from treelab.plots.style import CLASS_COLOURS, INK

AWKWARD = [
    "_cost in $ and $\\frac",
    "<b>é & ü</b>",
    "a name that is sixty characters long, give or take a few more",
]


def cards(ax):
    return [patch for patch in ax.patches if isinstance(patch, FancyBboxPatch)]


def assert_legible(ax):
    ax.figure.draw_without_rendering()
    texts, boxes = (
        [artist.get_window_extent() for artist in group] for group in (ax.texts, cards(ax))
    )
    assert min(text.get_fontsize() for text in ax.texts) >= 8
    for group in (texts, boxes):
        assert not any(a.overlaps(b) for a, b in combinations(group, 2))
    for text in texts:  # wholly inside a box, or clear of it
        assert all(box.count_contains(text.corners()) == 4 for box in boxes if box.overlaps(text))
    assert all(ax.bbox.padded(1).count_contains(extent.corners()) == 4 for extent in texts + boxes)


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize("leaves", [1, 2, 6, 24, 50])
def test_diagrams_are_legible(titanic, leaves, brief):
    tree = tl.ClassificationTree(cp=0, min_samples_split=10).fit(*titanic).prune(leaves=leaves)
    ax = tl.plot_tree(tree, brief=brief, highlight=titanic[0].iloc[0])
    assert len(cards(ax)) == 2 * leaves - 1
    assert_legible(ax)


@pytest.mark.parametrize("dpi", [72, 100, 200])
def test_long_names_stay_legible_and_as_typed(dpi):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({
        AWKWARD[0]: rng.random(90),
        AWKWARD[2]: rng.choice(AWKWARD, 90),
        "W" * 60: rng.random(90),
    })
    y = X[AWKWARD[2]].where(X[AWKWARD[0]] < 0.6, AWKWARD[1]).where(X["W" * 60] < 0.8, AWKWARD[0])
    with plt.rc_context({"figure.dpi": dpi}):
        ax = tl.plot_tree(unlimited(tl.ClassificationTree).fit(X, y))
    assert_legible(ax)
    drawn = " ".join(text.get_text() for text in ax.texts).replace("\n", " ")
    assert all(name in drawn for name in AWKWARD)


def test_other_plots_show_names_as_typed():
    X = pd.DataFrame({AWKWARD[0]: np.arange(30), AWKWARD[1]: np.arange(30) % 7})
    classes, numbers = (
        pd.Series(np.repeat(AWKWARD, 10), name="$a^$"),
        pd.Series(np.arange(30.0), name="$a^$"),
    )
    one = X[[AWKWARD[0]]]
    for ax in (
        tl.plot_partition(unlimited(tl.ClassificationTree).fit(X, classes), X, classes),
        tl.plot_partition(unlimited().fit(X, numbers), X, numbers),
        tl.plot_steps(unlimited().fit(one, numbers), one, numbers),
        tl.plot_split_curve(unlimited(), one, numbers),
    ):
        ax.figure.draw_without_rendering()  # mathtext would fail on these names
        assert any(AWKWARD[0] in text.get_text() for text in ax.figure.findobj(Text))


@pytest.mark.parametrize("size", [(3, 2), (6.4, 4.8), (12, 6)])
def test_a_small_axes_gets_the_top_levels(titanic, size):
    _, ax = plt.subplots(figsize=size)
    assert tl.plot_tree(tl.ClassificationTree(cp=0, min_samples_split=10).fit(*titanic), ax) is ax
    assert_legible(ax)
    assert any(text.get_text().endswith(" leaves") for text in ax.texts)


def test_a_huge_tree_gets_the_top_levels():
    rng = np.random.default_rng(0)
    ax = tl.plot_tree(unlimited().fit(rng.random((3000, 2)), rng.random(3000)))
    assert len(cards(ax)) < 128 and any(text.get_text().endswith(" leaves") for text in ax.texts)
    assert_legible(ax)


def test_the_highlight_follows_the_row_and_widths_follow_the_rows(titanic):
    tree, row = tl.ClassificationTree().fit(*titanic), titanic[0].iloc[[0]]
    ax = tl.plot_tree(tree, highlight=row)
    marked = [node for node, card in enumerate(cards(ax)) if to_hex(card.get_edgecolor()) == INK]
    assert marked == [*tree.explain(row).index, *tree.apply(row)]
    women, men = [patch.get_linewidth() for patch in ax.patches if isinstance(patch, PathPatch)][:2]
    assert (men - 1) / (women - 1) == pytest.approx(636 / 345)


def test_a_class_keeps_its_colour_when_another_is_absent():
    iris = tl.load_iris()
    X, y = iris[["petal_length", "petal_width"]], iris["species"]
    (tree,) = tl.bootstrap(tl.ClassificationTree(), X, y, [np.arange(50, 150)])
    assert {to_hex(card.get_edgecolor()) for card in cards(tl.plot_tree(tree))[1:]} == set(
        CLASS_COLOURS[1:3]
    )
    dots = tl.plot_partition(tree, X[100:], y[100:]).collections[2]
    assert len(dots.get_offsets()) == 50 and to_hex(dots.get_facecolor()[0]) == CLASS_COLOURS[2]


def test_the_partition_has_each_row_in_its_leaf():
    plots = tl.load_biomass()
    X, y = plots[["temperature", "moisture"]], plots["biomass"]
    tree = tl.RegressionTree().fit(X, y)
    boxes = tl.plot_partition(tree, plots, y).collections[1].get_paths()
    for leaf, box in zip(tree.rules().index, boxes, strict=True):
        assert np.array_equal(box.contains_points(X), tree.apply(X) == leaf)


def test_the_split_curve_and_the_steps():
    X, y = pd.DataFrame({"x": [1, 2, 2, 4, np.nan]}), [0, 3, 5, 10, 4]
    curve = tl.plot_split_curve(unlimited(), X, y).lines[0]
    assert curve.get_xydata() == pytest.approx(np.array([[1.5, 26], [3, 38 / 3]]))
    steps = tl.plot_steps(unlimited().fit(X[:4], y[:4]), X, y).lines[0]
    assert (steps.get_xdata()[1:-1].tolist(), steps.get_ydata().tolist()) == (
        [1.5, 1.5, 3, 3],
        [0, 0, 4, 4, 10, 10],
    )


@pytest.mark.parametrize("cp", [0, 1])
def test_the_cp_plot_marks_the_choice(titanic, cp):
    table = tl.cp_table(tl.ClassificationTree(cp=cp), *titanic)
    ax = tl.plot_cp(table)
    ax.figure.draw_without_rendering()
    (mark,) = (line for line in ax.lines if line.get_label().startswith("1-SE"))
    assert mark.get_xydata().tolist() == [tl.one_se_rule(table)[["leaves", "xerror"]].tolist()]


def test_the_wrong_plot_for_a_tree_is_refused(titanic):
    X, y = titanic
    with pytest.raises(ValueError, match="exactly 2"):
        tl.plot_partition(tl.ClassificationTree().fit(X, y), X, y)
    with pytest.raises(ValueError, match="'sex' has none"):
        tl.plot_split_curve(tl.ClassificationTree(), X[["sex"]], y)
    with pytest.raises(ValueError, match="No cut of 'x'"):
        tl.plot_split_curve(unlimited(), pd.DataFrame({"x": [1, 1]}), [1, 2])
    with pytest.raises(ValueError, match="not fitted"):
        tl.plot_tree(tl.RegressionTree())


def test_no_global_setting_changes():
    program = """
import matplotlib
matplotlib.use("agg")
before = dict(matplotlib.rcParams)
import treelab as tl, treelab.course
tree = tl.RegressionTree(min_samples_split=2).fit([[0], [1]], [0, 1])
treelab.course.show(tl.plot_tree(tree), "name", title="", caption="", alt="")
print(dict(matplotlib.rcParams) == before)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "True"
