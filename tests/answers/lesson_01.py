import math
from itertools import combinations

import numpy as np
from scipy import stats

from answers import equivalent, misses, refuses, solves

refuses("1.1", (0.48, 0.673), says="natural logarithm")
refuses("1.1", (0.48, 0.97), says="to 3 decimals")
refuses("1.2", (0.0369, 0.0369, "worse"), says="More than one mistake")


def gini(counts):
    return 1 - np.sum((counts / counts.sum()) ** 2)


def entropy(counts):
    return stats.entropy(counts, base=2)


def subset_gain(table, subset):
    parent = table.sum(axis=0)
    left = table[list(subset)].sum(axis=0)
    weight = left.sum() / parent.sum()
    return gini(parent) - weight * gini(left) - (1 - weight) * gini(parent - left)


@solves("1.3")
def weighted_entropies(left, right):
    weight = sum(left) / (sum(left) + sum(right))
    after = weight * entropy(left) + (1 - weight) * entropy(right)
    return entropy(np.add(left, right)) - after


@solves("1.3")
def mutual_information(left, right):
    n = sum(left) + sum(right)
    return sum(
        count / n * math.log2(count * n / (sum(child) * (left[k] + right[k])))
        for child in (left, right)
        for k, count in enumerate(child)
        if count
    )


@misses("1.3")
def two_classes_only(left, right):
    return weighted_entropies(left[:2], right[:2])


@solves("1.4")
def subsets_without_the_first_level(table):
    parent = table.sum(axis=0)
    gains = []
    for size in range(1, len(table)):
        for subset in combinations(range(1, len(table)), size):
            left = table[list(subset)].sum(axis=0)
            weight = left.sum() / parent.sum()
            gains.append(gini(parent) - weight * gini(left) - (1 - weight) * gini(parent - left))
    return max(gains)


equivalent(
    "1.4",
    "for subset in combinations(range(0, len(table)), size):",
    because="it tries each split twice, once from each side",
)


@solves("1.4")
def bit_masks(table):
    levels = range(len(table))
    subsets = ([i for i in levels if mask >> i & 1] for mask in range(1, 2 ** len(table) - 1))
    return max(subset_gain(table, subset) for subset in subsets)


@misses("1.4", says="first level alone")
def never_the_first_level_alone(table):
    sizes = range(1, len(table) - 1)
    subsets = [subset for size in sizes for subset in combinations(range(1, len(table)), size)]
    return max((subset_gain(table, subset) for subset in subsets), default=0)


def small_subsets(table, most):
    sizes = range(1, min(most + 1, len(table)))
    subsets = [subset for size in sizes for subset in combinations(range(len(table)), size)]
    return max(subset_gain(table, subset) for subset in subsets)


refuses("1.4", lambda table: small_subsets(table, 2), says="more than two levels")
refuses("1.4", lambda table: small_subsets(table, 3))


@misses("1.4")
def sorted_by_the_first_class(table):
    order = np.argsort(table[:, 0] / table.sum(axis=1))
    return max(subset_gain(table, order[:size]) for size in range(1, len(table)))
