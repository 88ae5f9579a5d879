from itertools import pairwise

import numpy as np

from answers import equivalent, refuses, solves

refuses("11.1", (0.3, 0.21), says="not independent")
equivalent(
    "11.3",
    "return chances.sum(axis=0).argmax(axis=1)",
    because="the largest sum has the largest mean",
)


@solves("11.3")
def mean_then_argmax(chances):
    return chances.mean(axis=0).argmax(axis=1)


@solves("11.3")
def row_by_row(chances):
    return [np.argmax(sum(tree[row] for tree in chances)) for row in range(len(chances[0]))]


@solves("11.6")
def move_by_move(paths, name):
    total = 0
    for path in paths:
        for (asked, before), (_, after) in pairwise(path):
            if asked == name:
                total += after - before
    return total / len(paths)


@solves("11.6")
def with_differences(paths, name):
    totals = []
    for path in paths:
        asked, means = zip(*path, strict=True)
        totals.append(np.diff(means) @ [predictor == name for predictor in asked[:-1]])
    return np.mean(totals)
