"""Lesson 4: overfitting and pruning."""

from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, cross_val_predict

import treelab as tl
from treelab.course.exercises.functions import Case, Function
from treelab.course.exercises.marking import Mistake, exercise
from treelab.course.exercises.values import Value, Values
from treelab.course.r_random import RRandom
from treelab.course.splits import biomass_split


def sse(values: Any) -> float:
    return len(values) * np.var(values)


@exercise("4.1")
def change_of_scale() -> Value:
    train, _ = biomass_split()
    y = train["biomass"]
    cp = 0.02
    alpha = cp * sse(y)
    mistakes = [
        Mistake(
            alpha, "That is alpha. scikit-learn measures error as a mean over the rows, not a sum."
        ),
        Mistake(cp, "That is cp, a share of the root's error. ccp_alpha is not a share."),
        Mistake(
            cp / len(y), "Multiply cp by the root's error before you divide by the number of rows."
        ),
        Mistake(
            cp * y.var(), "That divides by n - 1, as pandas' var does. scikit-learn divides by n."
        ),
    ]
    return Value("ccp_alpha", alpha / len(y), mistakes)


@exercise("4.2")
def claimed_rmse() -> Value:
    train, test = biomass_split()
    predictors = ["temperature", "moisture"]
    X, y = train[predictors], train["biomass"]
    tree = tl.RegressionTree(cp=0, min_samples_split=10, min_samples_leaf=5).fit(X, y)
    table = tl.cp_table(tree, X, y, cv=RRandom(2020).folds(len(y)))
    chosen = tl.one_se_rule(table)
    variance = sse(y) / len(y)
    mse = chosen["xerror"] * variance
    pruned = tree.prune(leaves=int(chosen["leaves"]))
    test_errors = test["biomass"] - pruned.predict(test[predictors])
    mistakes = [
        Mistake(
            np.sqrt(chosen["rel_error"] * variance),
            "That comes from rel_error, the training error. "
            "The table's claim about held-out rows is xerror.",
        ),
        Mistake(
            np.sqrt(table["xerror"].min() * variance),
            "That is the claim for the tree with the lowest xerror. "
            "The 1-SE rule picks a smaller tree.",
        ),
        Mistake(
            np.sqrt(np.mean(test_errors**2)),
            "That is the RMSE on the test set. The question is what the cp table claims.",
        ),
        Mistake(
            chosen["xerror"] * np.sqrt(variance),
            "xerror is a share of squared error, so take the square root last.",
        ),
        Mistake(
            np.sqrt(chosen["xerror"] * y.var()),
            "That divides the SSE by n - 1, as pandas' var does. An RMSE divides by n.",
        ),
        Mistake(mse, "That is the mean squared error. One step remains."),
        Mistake(
            chosen["xerror"], "That is still a share of the root's error, not an amount of biomass."
        ),
        Mistake(
            np.sqrt(mse * len(y)),
            "Divide the SSE by the number of quadrats before you take the square root.",
        ),
    ]
    return Value("The RMSE", np.sqrt(mse), mistakes)


@exercise("4.3")
def best_size() -> Function:
    def costs(errors: Any, alpha: float) -> dict[int, float]:
        return {size: error + alpha * size for size, error in errors.items()}

    def cheapest(errors: Any, alpha: float, break_tie: Any = min) -> int:
        cost = costs(errors, alpha)
        return break_tie([size for size in cost if cost[size] == min(cost.values())])

    rising = {1: 100, 2: 60, 4: 40, 7: 34}
    falling = {6: 5, 3: 20, 1: 50}
    # Each has values of alpha at a tie, and just below one.
    cases: list[Case] = [(rising, alpha) for alpha in (0, 1.75, 2, 5, 9.5, 10, 39, 40, 99)]
    cases += [(falling, alpha) for alpha in (4.75, 5, 8, 15)]
    cases.append(({1: 1.0, 2: 0.5, 3: 0.375}, 0.25))
    mistakes = [
        Mistake(partial(cheapest, break_tie=max), "When two subtrees tie, you take the larger."),
        Mistake(
            partial(cheapest, break_tie=itemgetter(0)),
            "When two subtrees tie, you take whichever comes first. Prefer the smaller.",
        ),
        Mistake(
            partial(cheapest, break_tie=itemgetter(-1)),
            "When two subtrees tie, you take whichever comes last. Prefer the smaller.",
        ),
        Mistake(
            lambda errors, alpha: cheapest(errors, 0),
            "You always return the largest tree, whatever alpha is. "
            "Each leaf should add to the cost.",
        ),
        Mistake(
            lambda errors, alpha: min(costs(errors, alpha).values()),
            "That is the lowest cost. Return the number of leaves that has it.",
        ),
    ]
    return Function(cheapest, cases, mistakes)


class Link(NamedTuple):
    saving: float
    n_leaves: int


def leaves(branch: Any) -> list[Any]:
    return [branch] if isinstance(branch, list) else leaves(branch[0]) + leaves(branch[1])


def links(branch: Any) -> list[Link]:
    """One for each split, the top one first."""
    if isinstance(branch, list):
        return []
    parts = leaves(branch)
    saving = sse(np.concatenate(parts)) - sum(map(sse, parts))
    return [Link(saving, len(parts)), *links(branch[0]), *links(branch[1])]


@exercise("4.4")
def weakest_link() -> Function:
    def weakest(branch: Any, pick: Any = min) -> float:
        return pick([link.saving / (link.n_leaves - 1) for link in links(branch)])

    def lowest_splits_only(branch: Any) -> float:
        return min(link.saving for link in links(branch) if link.n_leaves == 2)

    def per_leaf(branch: Any) -> float:
        return min(link.saving / link.n_leaves for link in links(branch))

    trees = [
        ([1, 2], [6]),
        ([0], [900]),
        (([0], [9]), ([10], [1])),
        ([40], ([20], ([3, 5], [7]))),
        ((([3, 5], [7]), [20]), [40]),
        (([0], ([9], [1])), [30, 32]),
        (([1], ([14], [4, 5])), [50]),
        (([0], [8]), ([30], [33])),
    ]
    mistakes = [
        Mistake(
            partial(weakest, pick=itemgetter(0)),
            "You look only at the top node. The weakest link may be further down.",
        ),
        Mistake(
            lowest_splits_only,
            "You look only at splits between two leaves. A higher node can be the weakest link.",
        ),
        Mistake(partial(weakest, pick=max), "That is the strongest link."),
        Mistake(
            per_leaf, "A collapsed branch is still one leaf, so divide by the extra leaves only."
        ),
        Mistake(
            lambda branch: 0,
            "You return 0 for every tree, as you would if a leaf counted as a link of strength 0.",
        ),
    ]
    return Function(weakest, [(tree,) for tree in trees], mistakes)


@exercise("4.5")
def choose_a_leaf_size() -> Values:
    train, _ = biomass_split()
    X, y = train[["temperature", "moisture"]], train["biomass"]
    folds = KFold(5, shuffle=True, random_state=0)
    trees = {
        size: tl.RegressionTree(cp=0, min_samples_split=2, min_samples_leaf=size)
        for size in (1, 3, 6, 12, 24)
    }
    losses = {
        size: (y.to_numpy() - cross_val_predict(tree, X, y, cv=folds)) ** 2
        for size, tree in trees.items()
    }
    best = min(losses, key=lambda size: losses[size].mean())
    size_mistakes = [
        Mistake(min(trees), "That size has the lowest training error. Score on held-out rows.")
    ]
    error_mistakes = [
        Mistake(losses[best].mean(), "That is the mean loss. One step remains."),
        Mistake(
            np.sqrt(losses[best]).mean(), "Take the mean of the losses first, and the root last."
        ),
        Mistake(
            np.sqrt(np.mean((y - trees[best].fit(X, y).predict(X)) ** 2)),
            "That is the training error. Score on held-out rows.",
        ),
    ]
    return Values(
        Value("leaf_size", best, size_mistakes),
        Value("cv_rmse", np.sqrt(losses[best].mean()), error_mistakes),
    )


@exercise("4.6")
def root_cv_rmse() -> Function:
    def fold_losses(y: Any, fold: Any, fitted_on: Any = np.not_equal) -> list[Any]:
        return [(y[fold == k] - y[fitted_on(fold, k)].mean()) ** 2 for k in np.unique(fold)]

    def pooled(y: Any, fold: Any, fitted_on: Any = np.not_equal) -> float:
        return np.sqrt(np.concatenate(fold_losses(y, fold, fitted_on)).mean())

    def fold_means(y: Any, fold: Any) -> list[float]:
        return [losses.mean() for losses in fold_losses(y, fold)]

    small = [
        ([1.0, 3.0, 8.0], [0, 0, 1]),
        ([2.0, 9.0, 4.0, 7.0, 1.0], [0, 1, 2, 0, 1]),
        ([5.5, 0.0, 2.5, 9.0, 4.0, 6.0], [3, 1, 3, 2, 3, 1]),
    ]
    mistakes = [
        Mistake(
            lambda y, fold: y.std(),
            "You predict with the mean of all the rows, so the held-out rows help to fit.",
        ),
        Mistake(
            partial(pooled, fitted_on=np.equal),
            "You predict each fold with its own mean. Use the mean of the other folds.",
        ),
        Mistake(lambda y, fold: pooled(y, fold) ** 2, "That is the mean loss. One step remains."),
        Mistake(
            lambda y, fold: np.mean(np.sqrt(fold_means(y, fold))),
            "You average the folds' RMSEs. Pool all the losses, and take one root.",
        ),
        Mistake(
            lambda y, fold: np.sqrt(np.mean(fold_means(y, fold))),
            "You give each fold the same weight, though their sizes differ. Pool all the losses.",
        ),
    ]
    return Function(pooled, [(np.array(y), np.array(fold)) for y, fold in small], mistakes)


@exercise("4.8")
def prune_for_the_penguins() -> Values:
    penguins = tl.load_penguins().dropna(subset="body_mass")
    X, y = penguins[["bill_length", "bill_depth", "flipper_length"]], penguins["body_mass"]
    bird = pd.DataFrame([[47.0, 15.0, 216.0]], columns=X.columns)
    unpruned = tl.RegressionTree(cp=0).fit(X, y)
    table = tl.cp_table(unpruned, X, y)
    pruned = unpruned.prune(cp=tl.one_se_rule(table)["cp"])
    size_mistakes = [
        Mistake(unpruned.n_leaves_, "That is the size of the tree before pruning."),
        Mistake(
            int(table["leaves"][table["xerror"].idxmin()]),
            "That tree has the lowest xerror. The 1-SE rule goes on to look for a smaller one.",
        ),
        Mistake(pruned.n_leaves_ - 1, "That is the number of splits, not of leaves."),
    ]
    unpruned_guess = Mistake(
        unpruned.predict(bird)[0],
        "That is the unpruned tree's prediction. prune returns a new tree, so keep its result.",
    )
    return Values(
        Value("n_leaves", pruned.n_leaves_, size_mistakes),
        Value("grams", pruned.predict(bird)[0], [unpruned_guess], decimals=1),
    )
