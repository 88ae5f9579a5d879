"""Part 2's functions. The steps of part 1 are in tests/test_capstone.py."""

import statistics

import numpy as np

from answers import solves


@solves("13.10")
def times_the_gini(cp, y):
    _, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return cp * (1 - np.sum(shares**2))


@solves("13.10")
def from_pairs_of_rows(cp, y):
    return cp * np.mean(y[:, None] != y)


@solves("13.11")
def largest_within_the_limit(alphas, errors):
    means = errors.mean(axis=1)
    best = errors[means.argmin()]
    limit = best.mean() + best.std(ddof=1) / np.sqrt(len(best))
    return alphas[means <= limit].max()


@solves("13.11")
def from_the_largest_down(alphas, errors):
    best = min(errors, key=sum)
    limit = statistics.mean(best) + statistics.stdev(best) / len(best) ** 0.5
    rows = sorted(zip(alphas, errors.tolist(), strict=True), reverse=True)
    return next(alpha for alpha, row in rows if statistics.mean(row) <= limit)
