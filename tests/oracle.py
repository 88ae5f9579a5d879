"""CART by brute force, in plain Python. It shares no code with the package.

A sample is a list of (target, weight) pairs.
"""

from collections import Counter
from itertools import combinations, pairwise
from math import log2

import pandas as pd


def sample_of(y, weights, rows):
    return [(y[row], 1 if weights is None else weights[row]) for row in rows]


def totals(sample):
    by_class = Counter()
    for label, weight in sample:
        by_class[label] += weight
    return by_class


def impurity(tree, sample):
    n, criterion = sum(weight for _, weight in sample), getattr(tree, "criterion", "sse")
    if criterion == "sse":
        mean = sum(value * weight for value, weight in sample) / n
        return sum(weight * (value - mean) ** 2 for value, weight in sample)
    shares = [count / n for count in totals(sample).values()]
    if criterion == "gini":
        return n * (1 - sum(p * p for p in shares))
    return -n * sum(p * log2(p) for p in shares)


def cost(tree, truth, predicted):
    return (tree.costs or {}).get((truth, predicted), truth != predicted)


def bills(tree, sample):
    """What each prediction would cost."""
    return {
        predicted: sum(weight * cost(tree, truth, predicted) for truth, weight in sample)
        for predicted in tree.classes_
    }


def risk(tree, sample):
    if getattr(tree, "prune_by", None) == "error":
        return min(bills(tree, sample).values())
    return impurity(tree, sample)


def for_the_search(tree, sample):
    if not getattr(tree, "costs", None):
        return sample
    n_mistakes = len(tree.classes_) - 1
    return [
        (truth, weight * sum(cost(tree, truth, other) for other in tree.classes_) / n_mistakes)
        for truth, weight in sample
    ]


def questions(cells):
    """Every question about a column, as (threshold or None, the values that go left)."""
    values = sorted(set(cells.dropna()))
    if isinstance(cells.dtype, pd.CategoricalDtype):
        sizes = range(len(values) - 1)
        return [(None, {values[0], *more}) for k in sizes for more in combinations(values[1:], k)]
    return [((a + b) / 2, {v for v in values if v <= a}) for a, b in pairwise(values)]


def splits(tree, X, sample):
    """(gain, column, threshold) of every allowed split, in the order that breaks ties."""
    sample = for_the_search(tree, sample)
    for name in X:
        pairs = [(x, item) for x, item in zip(X[name], sample, strict=True) if not pd.isna(x)]
        for threshold, goes_left in questions(X[name]):
            left = [item for x, item in pairs if x in goes_left]
            right = [item for x, item in pairs if x not in goes_left]
            if min(len(left), len(right)) >= tree.min_samples_leaf:
                gain = impurity(tree, left + right) - impurity(tree, left) - impurity(tree, right)
                if gain > 1e-9 or len(pairs) == len(sample):
                    yield gain, name, threshold


def best_agreement(cells, votes):
    """The most weight on which a question about `cells` agrees with (went left, weight) by row."""
    pairs = [(cells[row], *vote) for row, vote in votes.items() if not pd.isna(cells[row])]
    counts = [0]
    for threshold, goes_left in questions(cells):
        n_left = sum(x in goes_left for x, _, _ in pairs)
        if threshold is None or min(n_left, len(pairs) - n_left) >= 2:
            agreeing = totals(((x in goes_left) == side, weight) for x, side, weight in pairs)
            counts += agreeing.values()
    return max(counts)


def rows_of_nodes(tree, X):
    nodes, leaves, rows = tree.nodes(), tree.apply(X), {}
    for node in reversed(nodes.index):
        left, right = nodes.loc[node, ["left", "right"]]
        rows[node] = list(X.index[leaves == node]) if pd.isna(left) else rows[left] + rows[right]
    return rows


def subtrees(tree, X, y, weights):
    """The least risk of a subtree with each number of leaves, by trying every way to share them."""
    nodes, rows = tree.nodes(), rows_of_nodes(tree, X)

    def least(node):
        best = {1: risk(tree, sample_of(y, weights, rows[node]))}
        if not pd.isna(nodes["left"][node]):
            left, right = least(nodes["left"][node]), least(nodes["right"][node])
            for a in left:
                for b in right:
                    best[a + b] = min(best.get(a + b, float("inf")), left[a] + right[b])
        return best

    return least(0)
