from itertools import pairwise

import numpy as np

from answers import equivalent, refuses, solves

refuses("2.3", ("species", 3))


@solves("2.4")
def least_error(x, y):
    def error(values):
        return np.abs(values - np.median(values)).sum()

    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    return min(cuts, key=lambda cut: error(y[x < cut]) + error(y[x >= cut]))


equivalent(
    "2.4",
    "return min(cuts, key=lambda cut: error(y[x < cut]) + error(y[x > cut]))",
    "return min(cuts, key=lambda cut: error(y[x <= cut]) + error(y[x >= cut]))",
    because="no row lies on a midpoint",
)


@solves("2.4")
def largest_gain_and_last_of_a_tie(x, y):
    def error(values):
        return min(sum(abs(value - centre) for value in values) for centre in values)

    values = sorted(set(x))
    gains = [
        (error(y) - error(y[x <= low]) - error(y[x > low]), (low + high) / 2)
        for low, high in pairwise(values)
    ]
    return max(gains)[1]
