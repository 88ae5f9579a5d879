import math

import numpy as np
from scipy.stats import entropy

from answers import misses, refuses, solves

refuses("10.1", (-0.012, 0.079), says="quick method")
refuses("10.1", (0.009, 11.4), says="between 0 and 1")
refuses("10.5", 0.09, says="all the alarms")


@solves("10.2")
def class_by_class(bad, n):
    total = 0
    for count in (bad, n - bad):
        has_rows = count > 0
        shares = count[has_rows] / n[has_rows]
        total += np.sum(count[has_rows] * np.log(shares))
    return -2 * total


@solves("10.2")
def from_entropy(bad, n):
    return 2 * math.log(2) * np.sum(n * entropy([bad, n - bad], base=2))


@misses("10.2", says="pure leaf")
def with_no_guard(bad, n):
    with np.errstate(all="ignore"):
        return -2 * np.sum(bad * np.log(bad / n) + (n - bad) * np.log(1 - bad / n))


@solves("10.6")
def unweighted_counts(reported, weight):
    bad = reported / weight
    good = 1 - reported
    return bad / (bad + good)


@solves("10.6")
def one_at_a_time(reported, weight):
    return [p / (weight - (weight - 1) * p) for p in reported]


@solves("10.7")
def matrix_product(proba, cost_matrix):
    expected_costs = proba @ cost_matrix
    return expected_costs.argmin(axis=1)


@solves("10.7")
def loan_by_loan(proba, cost_matrix):
    actions = range(cost_matrix.shape[1])
    return [min(actions, key=lambda a: sum(row * cost_matrix[:, a])) for row in proba]
