"""Lesson 11: random forests."""

from functools import partial
from itertools import pairwise
from math import comb
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.houses import first_repeat, rmse
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Value, Values


def grow_forest(X: Any, y: Any, max_features: int, samples: int) -> list[tl.RegressionTree]:
    tree = tl.RegressionTree(cp=0, min_samples_split=2, max_surrogates=0, max_features=max_features)
    return tl.bootstrap(tree, X, y, samples)


def predict(forest: list[tl.RegressionTree], new: Any) -> Any:
    return np.mean([tree.predict(new) for tree in forest], axis=0)


@exercise("11.1")
def who_takes_the_root() -> Values:
    offers = comb(10, 3)
    best = comb(9, 2) / offers
    best_mistakes = [
        Mistake(1 / 10, "That would hold if only one predictor were offered."),
        Mistake(1 - 0.9**3, "The predictors on offer are drawn without replacement."),
    ]
    second_mistakes = [
        Mistake(best, "That is its chance of being offered. It can be offered and still lose."),
        Mistake(
            best * (1 - best),
            "The two events are not independent: once it is offered, fewer places are left.",
        ),
    ]
    return Values(
        Value("best_wins", best, best_mistakes, is_share=True),
        Value("second_wins", comb(8, 2) / offers, second_mistakes, is_share=True),
    )


@exercise("11.2")
def table_full_of_noise() -> Values:
    X_train, X_test, y_train, y_test = first_repeat()
    X = pd.concat([X_train, X_test])
    noise = np.random.default_rng(0).random((len(X), 40))
    train, test = np.vsplit(np.hstack([X, noise]), [len(X_train)])

    def error(name: str, max_features: int) -> Value:
        forest = grow_forest(train, y_train, max_features, samples=10)
        on_training = Mistake(rmse(predict(forest, train), y_train), "That is the training error.")
        return Value(name, rmse(predict(forest, test), y_test), [on_training], decimals=2)

    return Values(error("short_offer", 2), error("long_offer", 25))


@exercise("11.3")
def forest_classes() -> Function:
    def classes(chances: Any) -> Any:
        return chances.mean(axis=0).argmax(axis=1)

    def by_vote(chances: Any) -> Any:
        return classes(chances == chances.max(axis=2, keepdims=True))

    one_sure_tree = [[[0.6, 0.4]], [[0.6, 0.4]], [[0.1, 0.9]]]
    outvoted = [[[0.9, 0.1]], [[0.2, 0.8]], [[0.2, 0.8]]]
    three_classes = [
        [[0.6, 0.4, 0.0], [0.1, 0.2, 0.7], [0.5, 0.3, 0.2], [0.8, 0.2, 0.0]],
        [[0.0, 0.4, 0.6], [0.5, 0.1, 0.4], [0.7, 0.1, 0.2], [0.0, 0.3, 0.7]],
    ]
    cases = [(np.array(chances),) for chances in (one_sure_tree, outvoted, three_classes)]
    mistakes = [
        Mistake(by_vote, "You count the trees' votes. Average their probabilities instead."),
        Mistake(
            lambda chances: chances.mean(axis=0).max(axis=1),
            "That is the highest probability. Return the position of its class.",
        ),
    ]
    return Function(classes, cases, mistakes)


@exercise("11.5")
def worth_of_a_fireplace() -> Values:
    X_train, X_test, y_train, y_test = first_repeat()
    forest = grow_forest(X_train, y_train, max_features=4, samples=50)
    count = X_test["fireplaces"].to_numpy()

    def gap(prices: Any, has_one: Any = count == 1) -> float:
        return prices[has_one].mean() - prices[count == 0].mean()

    def dependence(rows: pd.DataFrame) -> float:
        none, one = (predict(forest, rows.assign(fireplaces=n)).mean() for n in (0, 1))
        return one - none

    observed_mistakes = [
        Mistake(gap(y_test, count > 0), "You include houses with several fireplaces."),
    ]
    dependence_mistakes = [
        Mistake(
            gap(predict(forest, X_test)),
            "You compare two groups of houses. Give every house each value in turn.",
        ),
        Mistake(dependence(X_train), "That is over the training houses."),
    ]
    return Values(
        Value("observed_gap", gap(y_test), observed_mistakes, decimals=2),
        Value("dependence_gap", dependence(X_test), dependence_mistakes, decimals=2),
    )


@exercise("11.6")
def contribution() -> Function:
    def credited(
        paths: Any, name: str, *, asker: int = 0, within: Any = sum, across: Any = np.mean
    ) -> float:
        moves = [
            [step[1][1] - step[0][1] for step in pairwise(path) if step[asker][0] == name]
            for path in paths
        ]
        return float(across([within(tree_moves) for tree_moves in moves]))

    twice = [("area", 180), ("year", 220), ("area", 250), (None, 235)]
    once = [("year", 184), ("area", 150), (None, 162)]
    never = [("garage", 178), (None, 140)]
    cases = [
        ([once], "area"),
        ([twice], "area"),
        ([twice, once, never], "area"),
        ([twice, once, never], "year"),
        ([once, [(None, 181)]], "garage"),
    ]
    mistakes = [
        Mistake(
            partial(credited, asker=1),
            "A move belongs to the node that it leaves, and not to the one that it reaches.",
        ),
        Mistake(
            partial(credited, within=lambda moves: sum(moves[-1:])),
            "When a path asks about the predictor again, you lose its earlier move.",
        ),
        Mistake(partial(credited, across=sum), "You add up the trees. A forest averages them."),
        Mistake(
            partial(credited, across=lambda totals: np.mean([t for t in totals if t] or [0])),
            "A tree that never asks about the predictor still counts in the average.",
        ),
        Mistake(lambda *case: -credited(*case), "Your moves have the wrong sign."),
    ]
    return Function(credited, cases, mistakes)
