"""Small random tables, with categories, heavy ties and missing values, and trees to fit to them."""

from itertools import permutations

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from sklearn.base import is_classifier

import treelab as tl

KINDS = ["continuous", "few values", "category"]


def column(rng, kind, n, missing):
    if kind == "category":
        values = pd.Series(rng.choice(list("abcdef")[: rng.integers(2, 7)], n), dtype="category")
    else:
        values = pd.Series(rng.normal(size=n) if kind == "continuous" else rng.integers(4, size=n))
    return values.mask(rng.random(n) < missing)


@st.composite
def problems(draw, tasks=("sse", "gini", "entropy"), kinds=KINDS, missing=(0, 0.1, 0.35)):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, share = rng.integers(5, 60), draw(st.sampled_from(missing))
    chosen = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=4))
    X = pd.DataFrame({f"c{j}": column(rng, kind, n, share) for j, kind in enumerate(chosen)})
    settings = {
        "cp": 0,
        "min_samples_split": draw(st.sampled_from([2, 5, 9])),
        "min_samples_leaf": draw(st.sampled_from([1, 1, 2, 3])),
        "max_surrogates": draw(st.sampled_from([5, 1, 0])),
    }
    task = draw(st.sampled_from(tasks))
    if task == "sse":
        return tl.RegressionTree(**settings), X, pd.Series(rng.integers(6, size=n) / 10)
    tree = tl.ClassificationTree(task, draw(st.sampled_from(["error", "impurity"])), **settings)
    return tree, X, pd.Series(rng.choice(list("pqrs")[: rng.integers(2, 5)], n))


@st.composite
def weighted_problems(draw, **options):
    """A problem, often with costs, and its rows' weights: none, whole, in tenths or unruly."""
    tree, X, y = draw(problems(**options))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    if is_classifier(tree) and draw(st.booleans()):
        mistakes = permutations(sorted(set(y)), 2)
        tree.costs = {pair: rng.choice([0.3, 2, 5]) for pair in mistakes if rng.random() < 0.6}
    whole = rng.integers(1, 4, len(y))
    weights = [None, whole, whole / 10, rng.lognormal(size=len(y))]
    return tree, X, y, weights[draw(st.integers(0, 3))]


def unlimited(kind=tl.RegressionTree, **settings):
    return kind(**{"cp": 0, "min_samples_split": 2} | settings)


def partition(leaves):
    """Which rows share a leaf, however the leaves are numbered."""
    return pd.factorize(np.asarray(leaves))[0].tolist()
