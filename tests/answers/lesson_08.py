import numpy as np

import treelab as tl
from answers import solves


@solves("8.2")
def with_a_mask(chances, samples, is_event):
    is_out = np.array([~np.isin(np.arange(len(is_event)), rows) for rows in samples])
    kept = is_out.any(axis=0)
    averages = chances[:, kept].mean(axis=0, where=is_out[:, kept])
    return np.mean((averages > 0.5) != is_event[kept])


@solves("8.2")
def row_by_row(chances, samples, is_event):
    errors = []
    for row, truth in enumerate(is_event):
        votes = [tree[row] for tree, rows in zip(chances, samples, strict=True) if row not in rows]
        if votes:
            errors.append((sum(votes) / len(votes) > 0.5) != truth)
    return sum(errors) / len(errors)


@solves("8.3")
def updating_predictions(X, y, rounds, rate):
    predicted = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = tl.RegressionTree(max_depth=1, cp=0).fit(X, y - predicted)
        predicted += rate * stump.predict(X)
    return predicted


@solves("8.3")
def updating_residuals(X, y, rounds, rate):
    residuals = y - np.mean(y)
    while rounds:
        residuals -= tl.RegressionTree(max_depth=1, cp=0).fit(X, residuals).predict(X) * rate
        rounds -= 1
    return list(y - residuals)
