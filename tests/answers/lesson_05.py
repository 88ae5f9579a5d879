import numpy as np

import treelab as tl
from answers import equivalent, misses, refuses, solves

refuses("5.2", 0.93, says="pclass is 1st or 2nd")
refuses("5.2", 0.065, says="pclass is 1st or 2nd")


@solves("5.3")
def smallest_within_the_limit(table):
    best = table.loc[table["xerror"].idxmin()]
    is_within = table["xerror"] <= best["xerror"] + best["xstd"]
    return table["leaves"][is_within].min()


@solves("5.3")
def first_row_that_will_do(table):
    error, spread = min(zip(table["xerror"], table["xstd"], strict=True))
    return next(row.nsplit + 1 for row in table.itertuples() if row.xerror - error <= spread)


@solves("5.3")
def as_treelab_does(table):
    return tl.one_se_rule(table)["leaves"]


@misses("5.3")
def stops_at_the_first_row_over_the_limit(table):
    row = table["xerror"].idxmin()
    limit = table["xerror"][row] + table["xstd"][row]
    while row > 0 and table["xerror"][row - 1] <= limit:
        row -= 1
    return table["leaves"][row]


@solves("5.4")
def count_at_each_midpoint(x, goes_left):
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    counts = [((x < cut) == goes_left).sum() for cut in cuts]
    return max(max(counts), len(x) - min(counts))


equivalent(
    "5.4",
    "counts = [((x <= cut) == goes_left).sum() for cut in cuts]",
    because="no row lies on a midpoint",
)
equivalent(
    "5.4",
    "counts = [((x < cut) != goes_left).sum() for cut in cuts]",
    "counts = [((x > cut) == goes_left).sum() for cut in cuts]",
    because="each count becomes len(x) less itself, and the last line takes the better of the two",
)


@solves("5.4")
def both_ways_at_each_value(x, goes_left):
    best = 0
    for value in sorted(set(x))[1:]:
        disagreements = np.count_nonzero((x >= value) ^ goes_left)
        best = max(best, disagreements, len(x) - disagreements)
    return best
