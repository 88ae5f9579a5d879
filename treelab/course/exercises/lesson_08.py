"""Lesson 8: averaging trees."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Value, Values


@exercise("8.1")
def limit_of_averaging() -> Values:
    variance = 4.0
    correlation = 0.25
    n_trees = 10
    shared = correlation * variance
    own = variance - shared
    average_mistakes = [
        Mistake(variance / n_trees, "That would hold for independent trees. These are correlated."),
        Mistake(
            shared + variance / n_trees,
            "Only the part that the trees do not share is divided by their number.",
        ),
    ]
    limit_mistakes = [
        Mistake(0, "That would hold for independent trees. One of the two terms does not shrink."),
        Mistake(correlation, "That is the correlation, and the question asks for a variance."),
    ]
    return Values(
        Value("of_average", shared + own / n_trees, average_mistakes),
        Value("in_the_limit", shared, limit_mistakes),
    )


@exercise("8.2")
def out_of_bag_error() -> Function:
    def error(
        chances: Any,
        samples: Any,
        is_event: Any,
        *,
        may_vote: Any = lambda times_drawn: times_drawn == 0,
        is_above: Any = np.greater,
        keeps_all_rows: bool = False,
    ) -> float:
        times_drawn = np.array([np.bincount(rows, minlength=len(is_event)) for rows in samples])
        votes = may_vote(times_drawn)
        predicted = is_above((chances * votes).sum(axis=0), votes.sum(axis=0) / 2)
        is_kept = votes.any(axis=0) | keeps_all_rows
        return np.mean((predicted != is_event)[is_kept])

    def one_row_out(chance: float) -> tuple[Any, ...]:
        chances = np.array([[chance, 0.9], [chance, 0.3]])
        return chances, np.array([[1, 1], [1, 1]]), np.array([False, True])

    cases = [one_row_out(chance) for chance in (0.49, 0.5, 0.51)]
    rng = np.random.default_rng(0)
    for n_trees in (2, 3, 4, 5, 6):
        for n_rows in (5, 7, 9):
            shape = n_trees, n_rows
            eighths = rng.integers(9, size=shape) / 8  # these add up with no rounding error
            cases.append((eighths, rng.integers(n_rows, size=shape), rng.random(n_rows) < 0.5))
    mistakes = [
        Mistake(
            partial(error, may_vote=lambda times_drawn: times_drawn >= 0),
            "You average all the trees, which gives the training error.",
        ),
        Mistake(
            partial(error, may_vote=lambda times_drawn: times_drawn > 0),
            "You average the trees that did see each row. Use the others.",
        ),
        Mistake(
            partial(error, keeps_all_rows=True),
            "Rows that were never out of bag have no prediction. Leave them out.",
        ),
        Mistake(
            lambda chances, *rest: error(chances > 0.5, *rest),
            "Average the probabilities first, and apply the threshold afterwards.",
        ),
        Mistake(
            partial(error, is_above=np.greater_equal),
            "An average of exactly one half is not above one half.",
        ),
        Mistake(lambda *case: 1 - error(*case), "That is the accuracy, not the error."),
    ]
    return Function(error, cases, mistakes)


@exercise("8.3")
def boost() -> Function:
    def boosted(
        X: Any, y: Any, rounds: int, rate: float, *, start: Any = np.mean, target: Any = np.subtract
    ) -> Any:
        predicted = np.full(len(y), float(start(y)))
        for _ in range(rounds):
            stump = tl.RegressionTree(max_depth=1, cp=0).fit(X, target(y, predicted))
            predicted += rate * stump.predict(X)
        return predicted

    # With fewer rows, the default node sizes would stop a deeper tree from differing from a stump.
    quadrats = tl.load_biomass().head(30)
    X = quadrats[["temperature", "moisture"]].round(1)
    y = quadrats["biomass"].round(2).to_numpy()
    faint_step = pd.DataFrame({"x": [0] * 10 + [1] * 10}), np.array([0.0, 9.0] * 9 + [1.0, 9.0])
    cases = [(X, y, 1, 1.0), (X, y, 2, 0.5), (X, y, 4, 0.1), (*faint_step, 1, 1.0)]
    mistakes = [
        Mistake(
            partial(boosted, target=lambda y, predicted: y),
            "Each tree should be fitted to what is unexplained, not to y itself.",
        ),
        Mistake(
            partial(boosted, target=lambda y, predicted: y - y.mean()),
            "Work out the errors again in each round, or every tree is the same.",
        ),
        Mistake(
            partial(boosted, target=lambda y, predicted: predicted - y),
            "Each round moves your predictions away from y. Check the signs.",
        ),
        Mistake(partial(boosted, start=lambda y: 0), "Start from the mean of y, not from zero."),
        Mistake(
            lambda X, y, rounds, rate: boosted(X, y, rounds, 1),
            "Multiply each tree's predictions by the rate.",
        ),
    ]
    return Function(boosted, cases, mistakes)


@exercise("8.4")
def bag_of_smaller_trees() -> Value:
    quadrats = tl.load_biomass()
    X = quadrats[["temperature", "moisture"]]
    y = quadrats["biomass"].to_numpy()
    samples = np.random.default_rng(0).integers(len(y), size=(100, len(y)))
    is_out = np.array([np.bincount(rows, minlength=len(y)) == 0 for rows in samples])

    def predictions(**sizes: Any) -> Any:
        trees = tl.bootstrap(tl.RegressionTree(cp=0, **sizes), X, y, samples=list(samples))
        return np.array([tree.predict(X) for tree in trees])

    def rmse(each_tree: Any, voters: Any = is_out) -> float:
        return np.sqrt(np.mean((each_tree.mean(axis=0, where=voters) - y) ** 2))

    smaller = predictions(min_samples_leaf=20)
    full = predictions(min_samples_split=4, min_samples_leaf=2)
    mistakes = [
        Mistake(
            rmse(smaller, voters=True), "You average all the trees, which gives the training error."
        ),
        Mistake(rmse(full), "That is for the full trees. Bag the smaller tree."),
        Mistake(rmse(smaller) ** 2, "That is the mean squared error. Take its square root."),
    ]
    return Value("smaller_rmse", rmse(smaller), mistakes)
