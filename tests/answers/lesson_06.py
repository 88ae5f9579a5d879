import statistics

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from answers import misses, refuses, solves


@solves("6.3")
def with_numpy(fold_scores):
    return np.std(fold_scores, ddof=1) / np.sqrt(len(fold_scores))


@solves("6.3")
def from_the_variance(fold_scores):
    return (statistics.variance(fold_scores) / len(fold_scores)) ** 0.5


refuses("6.3", lambda scores: np.std(scores, ddof=1) * len(scores) ** 0.5, says="of the sum")


@solves("6.4")
def every_pair(is_event, chance):
    differences = chance[is_event][:, None] - chance[~is_event]
    return np.mean(differences > 0) + np.mean(differences == 0) / 2


@solves("6.4")
def from_ranks(is_event, chance):
    n_events = is_event.sum()
    wins = pd.Series(chance).rank()[is_event].sum() - n_events * (n_events + 1) / 2
    return wins / (n_events * (~is_event).sum())


@solves("6.4")
def as_scikit_learn_does(is_event, chance):
    return roc_auc_score(is_event, chance)


@misses("6.4", says="leave out the tied pairs")
def ties_dropped(is_event, chance):
    differences = chance[is_event][:, None] - chance[~is_event]
    return (differences > 0).sum() / (differences != 0).sum()


@misses("6.4")
def never_below_one_half(is_event, chance):
    return max(every_pair(is_event, chance), every_pair(~is_event, chance))
