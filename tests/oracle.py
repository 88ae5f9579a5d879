"""CART by brute force, in plain Python. It shares no code with the package."""

from collections import Counter
from itertools import combinations, pairwise
from math import log2

import pandas as pd


def impurity(tree, y):
    n, criterion = len(y), getattr(tree, "criterion", "sse")
    if criterion == "sse":
        return sum((value - sum(y) / n) ** 2 for value in y)
    shares = [count / n for count in Counter(y).values()]
    if criterion == "gini":
        return n * (1 - sum(p * p for p in shares))
    return -n * sum(p * log2(p) for p in shares)


def risk(tree, y):
    if getattr(tree, "prune_by", None) == "error":
        return len(y) - max(Counter(y).values())
    return impurity(tree, y)


def questions(cells):
    """Every question about a column, as (threshold or None, the values that go left)."""
    values = sorted(set(cells.dropna()))
    if isinstance(cells.dtype, pd.CategoricalDtype):
        sizes = range(len(values) - 1)
        return [(None, {values[0], *more}) for k in sizes for more in combinations(values[1:], k)]
    return [((a + b) / 2, {v for v in values if v <= a}) for a, b in pairwise(values)]


def splits(tree, X, y):
    """(gain, column, threshold) of every allowed split, in the order that breaks ties."""
    for name in X:
        pairs = [(x, target) for x, target in zip(X[name], y, strict=True) if not pd.isna(x)]
        for threshold, goes_left in questions(X[name]):
            left = [target for x, target in pairs if x in goes_left]
            right = [target for x, target in pairs if x not in goes_left]
            if min(len(left), len(right)) >= tree.min_samples_leaf:
                gain = impurity(tree, left + right) - impurity(tree, left) - impurity(tree, right)
                yield gain, name, threshold


def best_agreement(cells, went_left):
    """The most rows on which a question about `cells` agrees with the answers in `went_left`."""
    pairs = [(cells[row], side) for row, side in went_left.items() if not pd.isna(cells[row])]
    counts = [0]
    for threshold, goes_left in questions(cells):
        n_left = sum(x in goes_left for x, _ in pairs)
        if threshold is None or min(n_left, len(pairs) - n_left) >= 2:
            agreeing = sum((x in goes_left) == side for x, side in pairs)
            counts += [agreeing, len(pairs) - agreeing]
    return max(counts)


def rows_of_nodes(tree, X):
    nodes, leaves, rows = tree.nodes(), tree.apply(X), {}
    for node in reversed(nodes.index):
        left, right = nodes.loc[node, ["left", "right"]]
        rows[node] = list(X.index[leaves == node]) if pd.isna(left) else rows[left] + rows[right]
    return rows


def subtrees(tree, X, y):
    """The least risk of a subtree with each number of leaves, by trying every way to share them."""
    nodes, rows = tree.nodes(), rows_of_nodes(tree, X)

    def least(node):
        best = {1: risk(tree, list(y[rows[node]]))}
        if not pd.isna(nodes["left"][node]):
            left, right = least(nodes["left"][node]), least(nodes["right"][node])
            for a in left:
                for b in right:
                    best[a + b] = min(best.get(a + b, float("inf")), left[a] + right[b])
        return best

    return least(0)
