"""Lesson 12: boosting."""

from functools import partial
from typing import Any

import numpy as np

import treelab as tl
from treelab.course.exercises.functions import Function
from treelab.course.exercises.houses import first_repeat, rmse
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Choice, Value, Values


def boosted(X: Any, y: Any, new: Any, *, rounds: int, depth: int | None) -> Any:
    """The predictions for `new`, at the learning rate that both exercises use."""
    rate = 0.3
    tree = tl.RegressionTree(max_depth=depth, min_samples_split=2, cp=0, max_surrogates=0)
    fitted = np.full(len(y), y.mean())
    predicted = np.full(len(new), y.mean())
    for _ in range(rounds):
        tree.fit(X, y - fitted)
        fitted += rate * tree.predict(X)
        predicted += rate * tree.predict(new)
    return predicted


@exercise("12.1")
def smaller_step() -> Values:
    price = np.array([90, 90, 190, 190, 300, 340])
    leaf_means = np.repeat([price[:4].mean(), price[4:].mean()], [4, 2])

    def after(rate: float) -> Any:
        return price.mean() + rate * (leaf_means - price.mean())

    def sse(rate: float) -> float:
        return np.sum((price - after(rate)) ** 2)

    prediction_mistakes = [
        Mistake(after(1)[-1], "That takes the stump's whole correction."),
        Mistake(
            price.mean() + 0.1 * (price[-1] - price.mean()),
            "A house moves by a share of its leaf's mean residual, and not of its own.",
        ),
    ]
    sse_mistakes = [
        Mistake(sse(0), "That is the SSE before the round."),
        Mistake(
            sse(0) - 0.1 * (sse(0) - sse(1)),
            "The SSE does not fall in proportion to the rate. Square the new residuals.",
        ),
    ]
    return Values(
        Value("largest_house", after(0.1)[-1], prediction_mistakes),
        Value("new_sse", sse(0.1), sse_mistakes),
    )


@exercise("12.2")
def best_round() -> Function:
    def kept(errors: list[float], patience: int) -> int:
        for last in range(len(errors)):
            best = int(np.argmin(errors[: last + 1]))
            if last - best >= patience:
                break
        return best

    late_low = [9, 7, 8, 8, 6, 7, 7, 7, 5]
    cases = [
        *((late_low, patience) for patience in (1, 2, 3, 4)),
        ([3, 4, 2], 1),
        ([5, 4, 4, 4, 3], 2),
        ([9, 5, 8, 7, 6, 4], 3),
        ([4, 3, 2], 2),
        ([4], 1),
    ]
    mistakes = [
        Mistake(
            lambda errors, patience: int(np.argmin(errors)),
            "You return the lowest of all the errors, even if the run would have stopped sooner.",
        ),
        Mistake(
            lambda errors, patience: kept(errors, patience + 1), "You wait one round too long."
        ),
        Mistake(
            lambda errors, patience: min(kept(errors, patience) + patience, len(errors) - 1),
            "That is the round at which you stop. Return the best one that you saw.",
        ),
    ]
    return Function(kept, cases, mistakes)


@exercise("12.3")
def boosting_full_trees() -> Values:
    X_train, X_test, y_train, y_test = first_repeat(train_size=500)

    def error(name: str, depth: int | None) -> Value:
        predict = partial(boosted, X_train, y_train, rounds=20, depth=depth)
        on_training = Mistake(rmse(predict(X_train), y_train), "That is the training error.")
        return Value(name, rmse(predict(X_test), y_test), [on_training], decimals=2)

    return Values(error("shallow_rmse", 2), error("full_rmse", None))


@exercise("12.5")
def after_step() -> Function:
    def probability(scores: Any) -> Any:
        return 1 / (1 + np.exp(-scores))

    def newton(residuals: Any, responses: Any) -> Any:
        return residuals.sum() / responses.sum()

    def moved(scores: Any, is_event: Any, rate: float, *, step: Any = newton) -> Any:
        p = probability(scores)
        return scores + rate * step(is_event - p, p * (1 - p))

    def chances(scores: Any, is_event: Any, rate: float, *, step: Any = newton) -> Any:
        return probability(moved(scores, is_event, rate, step=step))

    cases = [
        (np.zeros(3), np.array([1, 1, 0]), 1.0),
        (np.array([-1.0, 2.0]), np.array([1, 0]), 0.5),
        (np.array([0.5, -2.0, 1.0, 0.0]), np.array([1, 1, 0, 1]), 0.1),
    ]
    mistakes = [
        Mistake(moved, "Those are the new scores. Turn them into probabilities."),
        Mistake(
            partial(chances, step=lambda residuals, _: residuals.mean()),
            "You move by the mean residual, which is in units of probability.",
        ),
        Mistake(
            partial(chances, step=np.divide), "Each row takes its own step. A leaf takes just one."
        ),
        Mistake(
            partial(chances, step=lambda residuals, responses: np.mean(residuals / responses)),
            "Take the two sums first, and divide afterwards.",
        ),
        Mistake(
            lambda scores, is_event, rate: chances(scores, is_event, 1),
            "Multiply the step by the rate.",
        ),
    ]
    return Function(chances, cases, mistakes)


@exercise("12.6")
def stumps_on_another_scale() -> Value:
    X_train, X_test, y_train, y_test = first_repeat(train_size=500)
    logs = boosted(X_train, np.log(y_train), X_test, rounds=150, depth=1)
    mistakes = [
        Mistake(rmse(logs, np.log(y_test)), "That is the error in the logarithms, not in prices."),
        Mistake(rmse(logs, y_test), "You compare logarithms with prices. Turn them back first."),
    ]
    return Value("log_stumps_rmse", rmse(np.exp(logs), y_test), mistakes, decimals=2)


@exercise("12.7")
def which_model() -> Choice:
    return Choice(
        "b",
        a="Each node makes its own draw, so one path can still ask about many predictors.",
        c="A small rate shortens the steps, but a tree can still combine two predictors.",
        d="Those curves are parallel in logarithms. In dollars, a dearer house gains more.",
    )
