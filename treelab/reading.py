"""A fitted tree as tables and text: its nodes, rules, pruning path, and one row's way down."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from treelab.conditions import Condition, OneOf, answers, decode
from treelab.core import pruning
from treelab.core.nodes import Nodes
from treelab.core.questions import stand_in
from treelab.core.segments import UNPLACED, Array
from treelab.model import Model
from treelab.table import Labels

MAX_PRINTED_LEAVES, MAX_PRINTED_DEPTH, MAX_PRINTED_LEVELS = 100, 30, 8


def split_answers(model: Model, node: int) -> tuple[Condition, Condition]:
    """The answers to a node's split, less any ordered levels that its ancestors ruled out."""
    nodes = model.nodes
    yes, no = answers(model.schema, nodes.splits, node)
    if isinstance(yes, OneOf) and isinstance(no, OneOf) and yes.column.is_ordered:
        for parent, child in pairwise(model.path_to(node)):
            if nodes.splits.column[parent, 0] == nodes.splits.column[node, 0]:
                earlier: Any = answers(model.schema, nodes.splits, parent)[child != parent + 1]
                yes, no = yes.within(earlier), no.within(earlier)
    return yes, no


def question(model: Model, node: int, most_levels: float = np.inf) -> str:
    return split_answers(model, node)[0].text(most_levels)


def outcomes(model: Model, nodes: Array) -> dict[str, Array]:
    """The columns that say what some nodes predict."""
    columns = {"prediction": model.predictions()[nodes]}
    if model.classes is not None:
        shares = zip(model.classes, model.nodes.value[nodes].T, strict=True)
        columns |= {f"P({label})": share for label, share in shares}
    return columns


def node_table(model: Model) -> pd.DataFrame:
    nodes, splits = model.nodes, model.nodes.splits
    features: list[Any] = [None] * len(nodes)
    questions: list[Any] = [None] * len(nodes)
    thresholds: list[Any] = [np.nan] * len(nodes)
    for node in np.flatnonzero(~nodes.is_leaf).tolist():
        column = model.schema.columns[splits.column[node, 0]]
        features[node], questions[node] = column.name, question(model, node)
        if not isinstance(column, Labels):
            thresholds[node] = decode(column, splits.threshold[node, 0])
    left, right = (
        pd.arrays.IntegerArray(side.copy(), nodes.is_leaf.copy()) for side in nodes.children.T
    )
    columns = {
        "depth": nodes.depth,
        "question": questions,
        "feature": features,
        "threshold": thresholds,
    }
    columns |= {
        "gain": np.where(nodes.is_leaf, np.nan, splits.score[:, 0].clip(0)),
        "left": left,
        "right": right,
    }
    columns |= {"n": nodes.n, "risk": nodes.risk, **outcomes(model, np.arange(len(nodes)))}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(nodes), name="node"))


def rule_table(model: Model) -> pd.DataFrame:
    nodes, rules = model.nodes, []
    pending: dict[int, dict[int, Condition]] = {0: {}}  # node -> column -> all it must meet there
    for node in range(len(nodes)):
        conditions = pending.pop(node)
        if nodes.is_leaf[node]:
            rules.append(" & ".join(c.text() for c in conditions.values()) or "every row")
            continue
        column = int(nodes.splits.column[node, 0])
        earlier: Any = conditions.get(column)
        for child, new in zip(
            nodes.children[node].tolist(), answers(model.schema, nodes.splits, node), strict=True
        ):
            pending[child] = conditions | {column: new.within(earlier) if earlier else new}
    leaves = np.flatnonzero(nodes.is_leaf)
    columns = {
        "rule": rules,
        **outcomes(model, leaves),
        "n": nodes.n[leaves],
        "cover": nodes.n[leaves] / nodes.n[0],
    }
    return pd.DataFrame(columns, index=pd.Index(leaves, name="node"))


def path_table(tree: Nodes, cp: float) -> pd.DataFrame:
    root_risk = tree.risk[0]
    alpha, n_splits, risk = pruning.path(tree, cp * root_risk)
    scale = root_risk or 1  # a constant target has no error to share out
    columns = {"cp": np.append(alpha[:-1] / scale, cp), "alpha": alpha, "nsplit": n_splits}
    return pd.DataFrame(columns | {"leaves": n_splits + 1, "rel_error": risk / scale})


def surrogate_table(model: Model, node: int) -> pd.DataFrame:
    surrogates = model.nodes.surrogates
    ranks = np.flatnonzero(surrogates.direction[node])
    texts = [answers(model.schema, surrogates, node, rank)[0].text() for rank in ranks.tolist()]
    columns = {"question": texts, "agreements": surrogates.score[node, ranks].astype(int)}
    return pd.DataFrame(columns, index=pd.Index(ranks + 1, name="rank"))


def explanation(model: Model, row: Array) -> pd.DataFrame:
    nodes, steps = model.nodes, []
    path = np.array(model.path_to(int(model.leaves_of(row)[0])))
    asking, same_row = path[:-1], np.zeros(len(path) - 1, dtype=int)
    is_placed = nodes.splits.ask(row, same_row, asking)[:, 0] != UNPLACED
    _, ranks = stand_in(nodes.surrogates, nodes.larger_side, row, same_row, asking)
    for node, child, placed, rank in zip(asking, path[1:], is_placed, ranks, strict=True):
        j, side = nodes.splits.column[node, 0], int(child != nodes.children[node, 0])
        if placed:
            reason = "its value"
        elif rank < nodes.surrogates.column.shape[1]:
            reason = (
                f"surrogate: {answers(model.schema, nodes.surrogates, node, rank)[side].text()}"
            )
        else:
            reason = "the larger side"
        value = decode(model.schema.columns[j], row[j, 0])
        steps.append((question(model, int(node)), value, ("yes", "no")[side], reason))
    columns = ["question", "value", "answer", "decided by"]
    return pd.DataFrame(steps, columns=columns, index=pd.Index(asking, name="node"))


def mean_texts(means: Array) -> list[str]:
    """Means with equally many decimals: enough for three digits of their range."""
    spread = float(np.ptp(means) or np.abs(means).max() or 1)
    decimals = max(0, 2 - int(np.floor(np.log10(spread))))
    if decimals > 6 or spread > 1e9:
        digits = 3 + max(0, int(np.log10((np.abs(means).max() or 1) / spread)))
        return [f"{mean:.{digits}g}" for mean in means]
    return [f"{mean:z,.{decimals}f}" for mean in means]


def outline(model: Model) -> str:
    """The tree as indented text, a line for each node."""
    nodes = model.nodes
    depth = model.depth_that_fits(MAX_PRINTED_LEAVES, MAX_PRINTED_DEPTH)
    shown, n_leaves = np.flatnonzero(nodes.depth <= depth), model.leaves_below()
    predictions = model.predictions()[shown]
    if model.classes is None:
        says = [f"mean {mean}" for mean in mean_texts(predictions)]
    else:
        shares = nodes.value[shown].max(axis=1)
        says = [f"{label} ({share:.0%})" for label, share in zip(predictions, shares, strict=True)]

    kind = "Regression" if model.classes is None else "Classification"
    lines = [f"{kind} tree with {n_leaves[0]:,} {'leaves' if n_leaves[0] > 1 else 'leaf'}"]
    pending = {0: ("all", "")}  # node -> its own label, and the indent of its children
    for node, prediction in zip(shown.tolist(), says, strict=True):
        label, indent = pending.pop(node)
        line = f"{label}: {nodes.n[node]:,} {'rows' if nodes.n[node] > 1 else 'row'}, {prediction}"
        if nodes.is_leaf[node]:
            line += " *"
        elif nodes.depth[node] == depth:
            line += f" ... {n_leaves[node]:,} leaves below: see rules()"
        else:
            yes, no = (answer.text(MAX_PRINTED_LEVELS) for answer in split_answers(model, node))
            left, right = nodes.children[node].tolist()
            pending[left] = f"{indent}├─ {yes}", indent + "│  "
            pending[right] = f"{indent}└─ {no}", indent + "   "
        lines.append(line)
    if len(nodes) == 1:
        lines.append(why_no_split(model))
    return "\n".join(lines)


def why_no_split(model: Model) -> str:
    nodes = model.nodes
    if nodes.risk[0] == 0:
        return "The target is the same in every row, so there is nothing to split."
    if nodes.alpha[0] == -np.inf and model.cp < 1:
        return (
            f"No column can split these {nodes.n[0]:,} rows within min_samples_split (20 by "
            "default), min_samples_leaf and max_depth."
        )
    counts_errors = nodes.risk[0] != nodes.impurity[0]
    advice = ["a lower cp"] * bool(nodes.alpha[0] != 0) + ['prune_by="impurity"'] * bool(
        counts_errors
    )
    return (
        f"Pruning at cp={model.cp:.3g} removed every split: none lowered the training error enough."
        + (f" Try {' or '.join(advice)}." if advice else "")
    )
