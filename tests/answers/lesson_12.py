import numpy as np
from scipy.special import expit

from answers import equivalent, misses, refuses, solves

refuses("12.1", (214, 45792), says="not of its own")
equivalent("12.2", "if m - best >= patience:", because="the gap grows by one round at a time")


@solves("12.2")
def by_distance_from_the_best(errors, patience):
    best = 0
    for m, error in enumerate(errors):
        if error < errors[best]:
            best = m
        if m - best == patience:
            break
    return best


@solves("12.2")
def by_looking_ahead(errors, patience):
    for m, error in enumerate(errors):
        if error == min(errors[: m + patience + 1]):
            return m


@misses("12.2")
def compares_with_the_round_before(errors, patience):
    failures = 0
    for m in range(1, len(errors)):
        failures = 0 if errors[m] < errors[m - 1] else failures + 1
        if failures == patience:
            return np.argmin(errors[:m])
    return np.argmin(errors)


@solves("12.5")
def on_the_scores(scores, is_event, rate):
    p = expit(scores)
    step = np.sum(is_event - p) / np.sum(p * (1 - p))
    return expit(scores + rate * step)


@solves("12.5")
def on_the_odds(scores, is_event, rate):
    odds = np.exp(scores)
    p = odds / (1 + odds)
    odds *= np.exp(rate * (sum(is_event) - sum(p)) / (p @ (1 - p)))
    return odds / (1 + odds)
