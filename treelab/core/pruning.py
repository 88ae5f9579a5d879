"""Exact cost-complexity pruning.

Charge a price alpha for each leaf. Every split then has a price at which it stops paying, and the
best subtree at any alpha consists of the splits whose price is higher.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treelab.core.criteria import TIE
from treelab.core.nodes import Nodes
from treelab.core.segments import Array


def savings(nodes: Nodes) -> Array:
    """How much each node's split lowers the risk; 0 for a leaf."""
    saving = nodes.risk - nodes.risk[nodes.children].sum(axis=1)
    return np.where(saving > TIE * nodes.risk, saving, 0.0)


def with_prices(nodes: Nodes) -> Nodes:
    """Set the alpha at which weakest-link pruning removes each split.

    Splits go in bundles: a weak split survives as long as it and the strong splits below it pay
    on average. So, working upwards, each split absorbs the bundles below it whose mean saving
    exceeds its own bundle's. A split that saves 0, above two that save 6, forms a bundle of three
    that is worth 4 a split.
    """
    saved, size = savings(nodes), np.ones(len(nodes))  # of the bundle that each split heads
    place = np.empty(len(nodes), dtype=int)
    heads = above = np.empty(0, dtype=int)  # the bundles so far, and their ancestors at this depth
    for inner in reversed(nodes.splits_by_depth):
        place[inner] = np.arange(len(inner))
        owner, worth = place[above], saved[heads] / size[heads]
        own_saving, absorbed = saved[inner], worth >= saved[above]
        while True:  # let go of the bundles that drag the mean down, until none does
            saved[inner] = own_saving + np.bincount(owner, saved[heads] * absorbed, len(inner))
            size[inner] = 1 + np.bincount(owner, size[heads] * absorbed, len(inner))
            drags = absorbed & (worth < saved[above] / size[above])
            if not drags.any():
                break
            absorbed &= ~drags
        heads = np.concatenate([heads[~absorbed], inner])
        above = nodes.parent[np.concatenate([above[~absorbed], inner])]

    alpha = np.where(nodes.is_leaf, -np.inf, saved / size)
    for inner in nodes.splits_by_depth[1:]:  # no split outlives its parent
        alpha[inner] = np.minimum(alpha[inner], alpha[nodes.parent[inner]])
    return replace(nodes, alpha=alpha)


def outlives(price: Array) -> Array:
    """The alpha below which a split of this price stays. At a tie it goes, as smaller is better."""
    return price * (1 - TIE)


def prune(nodes: Nodes, alphas: Array) -> Nodes:
    """For each tree and its alpha, the smallest subtree that minimises risk + alpha x leaves."""
    stays = ~nodes.is_leaf & (alphas[nodes.root] < outlives(nodes.alpha))
    return nodes.take(np.flatnonzero((nodes.parent < 0) | stays[nodes.parent]), stays)


class Path(NamedTuple):
    """The best subtrees of one tree, from the root alone to the whole."""

    alpha: Array  # the lowest at which each is best
    n_splits: Array
    risk: Array


def path(tree: Nodes, own_alpha: float) -> Path:
    """The path of a tree that has already been pruned at `own_alpha`."""
    inner = np.flatnonzero(~tree.is_leaf)
    inner = inner[(-tree.alpha[inner]).argsort(kind="stable")]  # the strongest first
    alpha = np.append(tree.alpha[inner], own_alpha)
    # Adding upwards from the leaves keeps small risks from drowning in the root's rounding error.
    unsaved = np.append(savings(tree)[inner][::-1].cumsum()[::-1], 0)
    n_splits = np.flatnonzero(np.append(True, alpha[1:] < outlives(alpha[:-1])))
    return Path(alpha[n_splits], n_splits, tree.risk[tree.is_leaf].sum() + unsaved[n_splits])
