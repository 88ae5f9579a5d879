"""Trees as pruning sees them: branches with strengths, and subtrees with ranges of alpha."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import NullLocator

import treelab as tl
from treelab.course.charts import SOFT, panels
from treelab.course.illustrations import errors_at
from treelab.plots.style import ACCENT, FONT, INK, PALE, class_colour, name_axes, note, tint

Branch = Any  # a list of targets, which is a leaf, or a pair of branches


class Box(NamedTuple):
    branch: Branch
    place: tuple[float, float]
    parent_place: tuple[float, float]


def targets(branch: Branch) -> list[float]:
    return branch if isinstance(branch, list) else targets(branch[0]) + targets(branch[1])


def boxes(branch: Branch, start: int = 0, above: Box | None = None) -> Iterator[Box]:
    """Each node, centred over its rows, the first of which is at position `start`."""
    place = start + len(targets(branch)) / 2, above.place[1] + 1 if above else 0
    yield (box := Box(branch, place, above.place if above else place))
    if isinstance(branch, tuple):
        yield from boxes(branch[0], start, box)
        yield from boxes(branch[1], start + len(targets(branch[0])), box)


def draw_box(ax: Axes, box: Box, remark: str, is_picked: bool = False) -> None:
    ax.plot(*zip(box.parent_place, box.place, strict=True), color=SOFT, linewidth=1.5)
    fill = PALE if isinstance(box.branch, list) else "white"
    ax.annotate(
        f"{', '.join(map(str, targets(box.branch)))}\n{remark}".strip(),
        box.place,
        ha="center",
        va="center",
        size=FONT,
        color="white" if is_picked else INK,
        bbox={"boxstyle": "round", "facecolor": ACCENT if is_picked else fill, "edgecolor": SOFT},
    )


def frame(ax: Axes, whole: Branch) -> None:
    depth = max(box.place[1] for box in boxes(whole))
    ax.set(xlim=(0, len(targets(whole))), ylim=(depth + 0.4, -0.5))
    ax.set_axis_off()


def with_errors(named: dict[str, Branch], sse: Callable[[Branch], float]) -> Axes:
    """The first of some named branches, with the targets and the SSE of each node."""
    whole = next(iter(named.values()))
    (ax,) = panels("", size=(5.6, 3.4))
    for box in boxes(whole):
        draw_box(ax, box, f"SSE {sse(targets(box.branch)):g}")
    for name, branch in named.items():
        place = next(box.place for box in boxes(whole) if box.branch is branch)
        note(ax, name, place, (14 + 7 * len(targets(branch)), -1))
    frame(ax, whole)
    return ax


def collapsing(stages: dict[str, Branch], strength: Callable[[Branch], float]) -> list[Axes]:
    """Four titled stages of a small tree, with every strength, and the weakest link picked out."""
    trees = list(stages.values())
    axes = panels(*stages, columns=2, size=(6.8, 5), height_ratios=[3.9, 1.9])
    for ax, whole in zip(axes, trees, strict=True):
        links = [box.branch for box in boxes(whole) if isinstance(box.branch, tuple)]
        weakest = min(links, key=strength, default=None)
        for box in boxes(whole):
            remark = f"strength {strength(box.branch):g}" if box.branch in links else ""
            draw_box(ax, box, remark, box.branch is weakest)
        frame(ax, trees[0] if ax in axes[:2] else trees[2])
        ax.title.set(weight="bold")
    return axes


def alpha_ranges(alphas: pd.Series, picked: int) -> Axes:
    """The range of alpha of each subtree, given the lowest of each by its leaves, root first."""
    (ax,) = panels("", size=(6.6, 2.3))
    tops = alphas.shift(fill_value=2 * alphas.max())
    for leaves, low, high in zip(alphas.index, alphas, tops, strict=True):
        middle = np.sqrt(low * high)
        fill = tint(ACCENT, 0.3) if leaves == picked else PALE
        ax.barh(0, high - low, 1, left=low, color=fill, edgecolor="white", linewidth=2)
        name = "1 leaf" if leaves == 1 else f"{leaves} leaves"
        ax.text(middle, 0, name, ha="center", va="center", size=FONT + 1, color=INK)
        if leaves == picked:
            ax.plot(middle, 0.62, "v", color=ACCENT, markersize=10)
            note(ax, f"tested at {middle:.1f}", (middle, 0.7), (0, 4))
    ax.set(xscale="log", xlim=(alphas.min() / 1.05, tops.max()), ylim=(-0.5, 1.2), yticks=[])
    ax.set_xticks(alphas, [f"{alpha:.1f}" for alpha in alphas])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.spines["left"].set_visible(False)
    name_axes(ax, "alpha (log scale)", "")
    return ax


def skeleton(grown: tl.ClassificationTree, kept: tl.ClassificationTree, ax: Axes) -> Axes:
    """The shape of a tree, without its questions. What its subtree `kept` lacks is drawn pale."""
    nodes, kept_nodes = grown.nodes(), kept.nodes()
    splits = nodes.dropna(subset="question")
    across = nodes["question"].isna().cumsum().astype(float)
    for split in splits[::-1].itertuples():
        across[split.Index] = (across[split.left] + across[split.right]) / 2
    places = np.column_stack([across, -nodes["depth"]])

    # Both tables list a node before its children, so one pass pairs each kept node with its twin.
    twins = [0] * len(kept_nodes)
    for split in kept_nodes.dropna(subset="question").itertuples():
        twins[split.left], twins[split.right] = nodes.loc[twins[split.Index], ["left", "right"]]

    for side in ("left", "right"):
        children = splits[side].to_numpy(int)
        lines = LineCollection(
            list(np.stack([places[splits.index], places[children]], axis=1)),
            linewidths=1 + 7 * nodes["n"][children] / nodes["n"][0],
            colors=[INK if child in twins else PALE for child in children],
            capstyle="round",
        )
        ax.add_collection(lines)
    leaves = kept_nodes[kept_nodes["question"].isna()]
    for k, name in enumerate(grown.classes_):
        x, y = places[[twins[leaf] for leaf in leaves.index[leaves["prediction"] == name]]].T
        ax.scatter(x, y, s=42, color=class_colour(k), marker="o^s"[k], label=name, zorder=3)
    ax.legend(frameon=False, fontsize=FONT, loc="upper right", handletextpad=0)
    ax.set_axis_off()
    return ax


def on_the_path(
    grown: tl.ClassificationTree, kept: tl.ClassificationTree, table: pd.DataFrame
) -> list[Axes]:
    """A subtree within its tree, above its place on the curves of the tree's cp table."""
    axes = panels("", "", columns=1, size=(6.6, 5.4), height_ratios=[3, 2])
    skeleton(grown, kept, axes[0])
    errors_at(table, table.index[table["leaves"] == kept.n_leaves_][0], axes[1])
    axes[1].title.set_text(axes[1].get_title().replace("\n", ", "))
    axes[1].set_ylabel("share of the\nroot's mistakes")
    return axes
