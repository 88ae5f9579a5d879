"""A tree drawn over its data: the step function of one column, and the partition of two."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import Normalize

from treelab.estimators import Tree, check_tree
from treelab.model import Model
from treelab.plots.scales import Scale, number_scales
from treelab.plots.style import (
    ACCENT,
    FONT,
    GREY,
    INK,
    LITERAL,
    NUMBER_COLOURS,
    class_colour,
    legend,
    name_axes,
    note,
    styled,
    tint,
    wrap,
)
from treelab.reading.digits import figures_of
from treelab.table import Array, read_numbers, read_target

MAX_LABELLED_BOXES = 12
MARKERS = "o^sDvP*X"  # so that colour is not the only sign of a class


def boxes(model: Model, table: Array, scales: list[Scale]) -> Array:
    """(nodes, columns, 2): the lower and upper edge of each node's region, on the plot's axes."""
    nodes, splits = model.nodes, model.splits()
    edges = np.empty((len(nodes), len(table), 2))
    for j, values in enumerate(table):
        values = np.append(values, splits["cut"][splits["column"] == j])
        low, high = np.nanmin(values), np.nanmax(values)
        margin = 0.03 * (high - low) or 0.5
        edges[0, j] = low - margin, high + margin
    for node, (column, cut) in zip(
        np.flatnonzero(~model.is_leaf), splits[["column", "cut"]].tolist(), strict=True
    ):
        left, right = node + 1, nodes["right"][node]
        edges[left] = edges[right] = edges[node]
        edges[left, column, 1] = edges[right, column, 0] = cut
    return np.stack([scale.place(edges[:, j]) for j, scale in enumerate(scales)], axis=1)


def plot_steps(tree: Tree, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """The predictions of a regression tree fitted on one column, over the rows `X`, `y`."""
    model = check_tree(tree).model_
    if model.classes is not None:
        raise ValueError("plot_steps draws a RegressionTree. For classes, try plot_partition.")
    (scale,) = number_scales(model.schema, 1, "plot_steps")
    table = model.schema.encode(X)
    response = read_numbers(y, X, table.shape[1])
    leaves = model.is_leaf  # in reading order, they run from left to right
    edges, means = boxes(model, table, [scale])[leaves, 0], model.nodes["prediction"][leaves]

    ax = styled(ax)
    ax.scatter(scale.place(table[0]), response, s=14, color=GREY, alpha=0.45, linewidth=0)
    ax.plot(edges.ravel(), means.repeat(2), color=ACCENT, linewidth=0.7)
    ax.hlines(means, *edges.T, color=ACCENT, linewidth=2.8)
    ax.set_xlim(edges.min(), edges.max())
    scale.mark_ticks(ax.xaxis)
    name_axes(ax, scale.name, model.target)
    return ax


def plot_partition(tree: Tree, X: Any, y: Any, ax: Axes | None = None, key: bool = True) -> Axes:
    """The boxes of a tree that was fitted on two columns, under the rows `X`, `y`.

    Each box is shaded by its prediction, and earlier cuts are drawn thicker. Rows that lack
    either value are left out. `key=False` leaves out the legend or colour bar.
    """
    model = check_tree(tree).model_
    scales = number_scales(model.schema, 2, "plot_partition")
    nodes, table = model.nodes, model.schema.encode(X)
    edges, points = (
        boxes(model, table, scales),
        [scale.place(v) for scale, v in zip(scales, table, strict=True)],
    )
    ax = styled(ax, (7.0, 4.8))
    scatter = scatter_numbers if model.classes is None else scatter_classes
    fills = scatter(ax, model, points, X, y, key)

    leaf_edges = edges[model.is_leaf]
    corners = np.stack([leaf_edges[:, 0, [0, 1, 1, 0]], leaf_edges[:, 1, [0, 0, 1, 1]]], axis=-1)
    ax.add_collection(PolyCollection(list(corners), facecolors=fills, linewidths=0, zorder=0))
    inner = np.flatnonzero(~model.is_leaf)
    # A cut runs from the right child's lowest corner to the left child's highest.
    ends = np.stack([edges[nodes["right"][inner], :, 0], edges[nodes["left"][inner], :, 1]], axis=1)
    widths = np.maximum(0.6, 2.8 * 0.6 ** nodes["depth"][inner])
    ax.add_collection(LineCollection(list(ends), colors=INK, linewidths=widths))
    ax.set(xlim=edges[0, 0], ylim=edges[0, 1])
    scales[0].mark_ticks(ax.xaxis)
    scales[1].mark_ticks(ax.yaxis)
    name_axes(ax, scales[0].name, scales[1].name)
    if model.classes is None and len(leaf_edges) <= MAX_LABELLED_BOXES:
        label_boxes(ax, leaf_edges, list(figures_of(model, np.flatnonzero(model.is_leaf)).values()))
    return ax


def label_boxes(ax: Axes, edges: Array, labels: list[str]) -> None:
    """Write each label in the middle of its box, if there is room."""
    for box, label in zip(edges, labels, strict=True):
        width, height = np.ptp(ax.transData.transform(box.T), axis=0) * 72 / ax.figure.dpi
        if width > 7 * len(label) and height > 14:
            note(ax, label, box.mean(axis=1), (0, 0), INK)


def scatter_numbers(
    ax: Axes, model: Model, points: list[Array], X: Any, y: Any, key: bool
) -> list[Any]:
    """Draw the rows, and return the colour of each leaf."""
    response = read_numbers(y, X, len(points[0]))
    norm = Normalize(response.min(), response.max())
    dots = ax.scatter(
        points[0],
        points[1],
        c=response,
        cmap=NUMBER_COLOURS,
        norm=norm,
        s=26,
        edgecolor=INK,
        linewidth=0.4,
    )
    if key:
        ax.figure.colorbar(dots, ax=ax).set_label(
            wrap(model.target, 40), size=FONT, color=INK, **LITERAL
        )
    return [
        tint(colour, 0.4)
        for colour in NUMBER_COLOURS(norm(model.nodes["prediction"][model.is_leaf]))
    ]


def scatter_classes(
    ax: Axes, model: Model, points: list[Array], X: Any, y: Any, key: bool
) -> list[Any]:
    """Draw the rows, and return the colour of each leaf."""
    cells, _ = read_target(y, X, len(points[0]))
    labels = (
        pd.Index(model.classes, dtype=object).append(pd.Index(cells.astype(object))).unique()
    )  # the tree's first
    positions = labels.get_indexer(cells.astype(object))
    dots = [
        ax.scatter(
            points[0][positions == k],
            points[1][positions == k],
            s=26,
            color=class_colour(k),
            marker=MARKERS[(k + k // len(MARKERS)) % len(MARKERS)],
            edgecolor="white",
            linewidth=0.5,
        )
        for k in range(len(labels))
    ]
    if key and len(labels) <= 2 * len(MARKERS):
        legend(ax, dots, labels, model.target)
    return [
        tint(class_colour(k), 0.2) for k in model.nodes["prediction"][model.is_leaf].astype(int)
    ]
