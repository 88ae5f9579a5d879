"""Lesson 10: rare events, costs and decisions."""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import xlogy
from scipy.stats import binomtest
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

import treelab as tl
from treelab.course.datasets import load_lending_club
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Value, Values


@exercise("10.1")
def small_leaf() -> Values:
    bad, n = 2, 60
    share = bad / n
    reach = 1.96 * np.sqrt(share * (1 - share) / n)
    wilson = binomtest(bad, n).proportion_ci(method="wilson")
    exact = binomtest(bad, n).proportion_ci()
    quick = "That is the quick method, which uses one standard error for every true rate."
    other = "That is SciPy's default interval. Ask it for Wilson's."
    low_mistakes = [Mistake(share - reach, quick), Mistake(exact.low, other)]
    high_mistakes = [Mistake(share + reach, quick), Mistake(exact.high, other)]
    return Values(
        Value("low", wilson.low, low_mistakes, is_share=True),
        Value("high", wilson.high, high_mistakes, is_share=True),
    )


@exercise("10.2")
def deviance_from_counts() -> Function:
    def deviance(bad: Any, n: Any) -> float:
        return -2 * np.sum(xlogy(bad, bad / n) + xlogy(n - bad, 1 - bad / n))

    def unguarded(bad: Any, n: Any) -> float:
        return np.nan if np.any((bad == 0) | (bad == n)) else deviance(bad, n)

    counts = [([1], [4]), ([2, 3], [10, 5]), ([0, 1], [6, 3]), ([4, 2, 7], [4, 9, 8])]
    mistakes = [
        Mistake(unguarded, "A pure leaf makes your result nan. It should add nothing."),
        Mistake(lambda bad, n: deviance(bad, n) / 2, "You have left out the doubling."),
        Mistake(lambda bad, n: -deviance(bad, n), "The sign is wrong. A deviance is not negative."),
        Mistake(
            lambda bad, n: deviance(bad, n) / np.log(2),
            "You use logarithms to base two. The deviance uses natural ones.",
        ),
        Mistake(
            lambda bad, n: deviance(bad, n) / n.sum(), "That is a mean. The deviance is a total."
        ),
        Mistake(
            lambda bad, n: -2 * xlogy(bad, bad / n).sum(),
            "You count only the bad loans. The good ones add to the deviance too.",
        ),
    ]
    return Function(deviance, [(np.array(bad), np.array(n)) for bad, n in counts], mistakes)


@exercise("10.3")
def smoothed_leaves() -> Value:
    loans = load_lending_club()
    is_bad = loans["outcome"] == "bad"
    X_train, X_test, bad_train, bad_test = train_test_split(
        loans.drop(columns="outcome"),
        is_bad,
        test_size=1 / 3,
        stratify=loans["outcome"],
        random_state=0,
    )
    large = tl.ClassificationTree(cp=0, prune_by="impurity", min_samples_leaf=50)
    large.fit(X_train, bad_train)

    def deviance(
        counted: Any = (X_train, bad_train), scored: Any = (X_test, bad_test), rate: Any = None
    ) -> float:
        leaves = counted[1].groupby(large.apply(counted[0]))
        extra_bad = 100 * (bad_train.mean() if rate is None else rate)
        smoothed = (leaves.sum() + extra_bad) / (leaves.size() + 100)
        return 2 * log_loss(scored[1], smoothed[large.apply(scored[0])], normalize=False)

    mistakes = [
        Mistake(deviance() / 2, "You have left out the doubling."),
        Mistake(deviance(scored=(X_train, bad_train)), "That is the training set's deviance."),
        Mistake(
            deviance(counted=(X_test, bad_test)),
            "Your probabilities come from the test loans' own outcomes. Count the training loans.",
        ),
        Mistake(deviance(rate=0.5), "Half of your extra loans are bad. Use the base rate."),
    ]
    return Value("smoothed_deviance", deviance(), mistakes, decimals=1)


@exercise("10.5")
def fraud_alarm() -> Value:
    base_rate, recall, false_alarm_rate = 1 / 500, 9 / 10, 1 / 50
    caught = base_rate * recall
    false_alarms = (1 - base_rate) * false_alarm_rate
    precision = caught / (caught + false_alarms)
    mistakes = [
        Mistake(recall, "That is the recall: a share of the frauds, and not of the alarms."),
        Mistake(
            recall / (recall + false_alarm_rate),
            "That would be right if frauds were as common as honest payments.",
        ),
        Mistake(caught / false_alarms, "Divide by all the alarms, the true ones included."),
        Mistake(1 - precision, "That is the share of the alarms that are false."),
    ]
    return Value("precision", precision, mistakes, is_share=True)


@exercise("10.6")
def undo_weights() -> Function:
    def real(reported: Any, weight: float) -> Any:
        return reported / (reported + weight * (1 - reported))

    cases = [
        (np.array([0.5]), 3),
        (np.array([0.2, 0.75]), 10),
        (np.array([0.0, 0.4, 1.0]), 0.5),
    ]
    mistakes = [
        Mistake(
            lambda reported, weight: reported / weight,
            "You take the weight off the bad loans, but leave it in the leaf's total.",
        ),
        Mistake(
            lambda reported, weight: real(reported, 1 / weight),
            "You apply the weight a second time. Take it off.",
        ),
        Mistake(
            lambda reported, weight: 1 - real(reported, weight),
            "Those are the shares of good loans.",
        ),
    ]
    return Function(real, cases, mistakes)


@exercise("10.7")
def many_actions() -> Function:
    def cheapest(proba: Any, cost_matrix: Any, pick: Any = np.argmin) -> Any:
        return pick(proba @ cost_matrix, axis=1)

    cases = [
        (np.array([[0.2, 0.8]]), np.array([[10, 0], [0, 1]])),
        (
            np.array([[0.01, 0.99], [0.1, 0.9], [0.7, 0.3], [0.04, 0.96]]),
            np.array([[10, 0.5, 0], [0, 0.5, 1]]),
        ),
        (
            np.array([[0.6, 0.3, 0.1], [0.4, 0.55, 0.05], [0.9, 0.1, 0.0]]),
            np.array([[0, 2], [3, 1], [9, 0]]),
        ),
    ]
    mistakes = [
        Mistake(partial(cheapest, pick=np.argmax), "You pick the dearest action."),
        Mistake(
            partial(cheapest, pick=np.min),
            "Those are the lowest expected costs. Return the positions of the actions.",
        ),
        Mistake(
            lambda proba, cost_matrix: cost_matrix.argmin(axis=1)[proba.argmax(axis=1)],
            "You act as if the likeliest class were certain. Weigh every class by its probability.",
        ),
        Mistake(
            lambda proba, cost_matrix: proba.argmax(axis=1),
            "That is the likeliest class, whatever the costs.",
        ),
    ]
    return Function(cheapest, cases, mistakes)
