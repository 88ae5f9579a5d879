"""Lesson 6: scores, tuning and honest error."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import cross_validate

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Choice, Value, Values
from treelab.course.r_random import RRandom
from treelab.course.splits import titanic_split


def logistic_chances(train: pd.DataFrame, test: pd.DataFrame) -> Any:
    """The probabilities of survival that the lesson's logistic pipeline gives the test set."""
    known = train.drop(columns="survived")
    usual = known.mode().iloc[0].to_dict() | known.median(numeric_only=True).to_dict()
    numbers = known.fillna(usual).select_dtypes("number")

    def encode(rows: pd.DataFrame) -> pd.DataFrame:
        filled = rows[known.columns].fillna(usual)
        scaled = (filled[numbers.columns] - numbers.mean()) / numbers.std(ddof=0)
        return pd.get_dummies(filled.assign(**scaled))

    model = LogisticRegression(solver="newton-cholesky").fit(encode(train), train["survived"])
    return model.predict_proba(encode(test))[:, 1]


@exercise("6.1")
def another_threshold() -> Values:
    train, test = titanic_split()
    chance = logistic_chances(train, test)
    survived = (test["survived"] == "survived").to_numpy()
    is_right = (chance > 0.3) == survived
    is_right_by_default = (chance > 0.5) == survived

    def part(name: str, in_class: Any) -> Value:
        predicted_in_class = is_right == in_class
        mistakes = [
            Mistake(
                is_right[~in_class].mean(),
                "That is the rate for the other class. The event is survival.",
            ),
            Mistake(is_right_by_default[in_class].mean(), "That is for a threshold of one half."),
            Mistake(
                is_right[predicted_in_class].mean(),
                "Divide by the rows that truly have the class, not by those predicted to have it.",
            ),
            Mistake(
                1 - is_right[in_class].mean(),
                "That is the share of the class that the model gets wrong.",
            ),
        ]
        return Value(name, is_right[in_class].mean(), mistakes, is_share=True)

    return Values(part("sensitivity", survived), part("specificity", ~survived))


@exercise("6.2")
def number_to_report() -> Choice:
    return Choice(
        "b",
        a="That is a training score: the same rows chose the splits.",
        c="Those folds chose the winner, so its score includes its luck and tends to be "
        "optimistic, like the xerror of a tree chosen from a cp table.",
        d="Picking the best fold selects for luck all over again.",
    )


@exercise("6.3")
def standard_error() -> Function:
    def spread(fold_scores: Any, ddof: int = 1, power_of_n: float = -0.5) -> float:
        return np.std(fold_scores, ddof=ddof) * len(fold_scores) ** power_of_n

    scores = [[0.8, 0.9], [0.7, 0.7, 0.7], [0.81, 0.86, 0.79, 0.88, 0.84], [3, 1, 4, 1, 5, 9, 2, 6]]
    mistakes = [
        Mistake(
            partial(spread, power_of_n=0),
            "That is the standard deviation of single folds. Their mean varies less.",
        ),
        Mistake(
            partial(spread, ddof=0, power_of_n=0),
            "That is the standard deviation of single folds, and with n as its divisor, not n - 1.",
        ),
        Mistake(
            partial(spread, ddof=0), "The sample standard deviation divides by n - 1: set ddof."
        ),
        Mistake(
            partial(spread, power_of_n=-1),
            "You divide by the number of folds. The spread of a mean falls more slowly than that.",
        ),
        Mistake(
            partial(spread, power_of_n=0.5),
            "That is the standard error of the sum of the scores, not of their mean.",
        ),
    ]
    return Function(spread, [(fold_scores,) for fold_scores in scores], mistakes)


@exercise("6.4")
def auc() -> Function:
    def over_pairs(score: Callable[[Any], float]) -> Callable[[Any, Any], float]:
        """An AUC from the lead of the event's probability in each pair."""
        return lambda is_event, chance: score(chance[is_event][:, None] - chance[~is_event])

    right = over_pairs(lambda lead: np.mean(np.sign(lead) + 1) / 2)
    small = [
        ([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]),
        ([1, 0, 0], [0.5, 0.5, 0.2]),
        ([0, 1, 0, 0, 1], [0.7, 0.2, 0.4, 0.1, 0.4]),  # worse than guessing
        ([1, 1, 0, 0, 0, 1], [0.8, 0.3, 0.3, 0.3, 0.1, 0.8]),
        ([1, 0, 1, 0, 1], [0.501, 0.5, 0.0, 0.001, 1.0]),  # close, but not tied
    ]
    mistakes = [
        Mistake(
            over_pairs(lambda lead: np.mean(lead > 0)),
            "You count a tied pair as a loss. It is worth half.",
        ),
        Mistake(
            over_pairs(lambda lead: np.mean(lead >= 0)),
            "You count a tied pair as a win. It is worth half.",
        ),
        Mistake(
            over_pairs(lambda lead: np.mean(lead[lead != 0] > 0)),
            "You leave out the tied pairs. Each is worth half.",
        ),
        Mistake(
            lambda is_event, chance: right(is_event, -chance),
            "The comparison is the wrong way round: the event should rank higher.",
        ),
        Mistake(
            lambda is_event, chance: np.mean((chance > 0.5) == is_event),
            "That is accuracy. AUC compares pairs, and uses no threshold.",
        ),
    ]
    cases = [(np.array(is_event, bool), np.array(chance)) for is_event, chance in small]
    return Function(right, cases, mistakes)


@exercise("6.5")
def score_the_stump() -> Values:
    train, test = titanic_split()
    large = tl.ClassificationTree(cp=0, min_samples_split=10)
    large.fit(train.drop(columns="survived"), train["survived"])

    def part(name: str, score: Callable[[Any, Any], float]) -> Value:
        def scored(rows: pd.DataFrame, leaves: int = 2, column: int = 1) -> float:
            chance = large.prune(leaves=leaves).predict_proba(rows)[:, column]
            return score(rows["survived"] == "survived", chance)

        mistakes = [
            Mistake(scored(train), "That is for the training set. Use the test set."),
            Mistake(
                scored(test, leaves=6), "That is for six leaves. Score the tree that prune returns."
            ),
            Mistake(
                scored(test, column=0), "You use the probability of death. The event is survival."
            ),
        ]
        return Value(name, scored(test), mistakes)

    return Values(part("stump_auc", roc_auc_score), part("stump_brier", brier_score_loss))


@exercise("6.7")
def search_for_a_depth() -> Values:
    train, _ = titanic_split()
    X = train.drop(columns="survived")
    y = train["survived"] == "survived"
    folds = RRandom(2026).stratified_folds(y, 5)

    def briers(depth: int) -> dict[str, float]:
        tree = tl.ClassificationTree(cp=0, prune_by="impurity", max_depth=depth)
        scores = cross_validate(tree, X, y, cv=folds, scoring="neg_brier_score")
        on_training_set = brier_score_loss(y, tree.fit(X, y).predict_proba(X)[:, 1])
        return {"held out": -scores["test_score"].mean(), "training": on_training_set}

    depths = [1, 2, 3, 4, 5, 6, 8]
    table = pd.DataFrame([briers(depth) for depth in depths], index=depths)
    best = int(table["held out"].idxmin())
    brier = table.loc[best, "held out"]
    depth_mistakes = [
        Mistake(
            int(table["held out"].idxmax()), "That depth is the worst. A low Brier score is good."
        ),
        Mistake(
            int(table["training"].idxmin()), "That depth is only best on its own training rows."
        ),
    ]
    brier_mistakes = [
        Mistake(
            -brier, "That is scikit-learn's negative score. A Brier score is never below zero."
        ),
        Mistake(table.loc[best, "training"], "That is the training score. Use the folds' mean."),
    ]
    return Values(
        Value("best_depth", best, depth_mistakes), Value("best_brier", brier, brier_mistakes)
    )
