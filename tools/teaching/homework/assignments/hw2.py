# %% [markdown]
# # Homework 2. Pruning and scoring
#
# *Lessons 4 to 6. 20 points.*
#
# A grocer promises to deliver within 50 minutes. Each row is one delivery: its `distance` in
# kilometres, the `hour` of the day, the `rain` in millimetres, the `minutes` that it took, and
# whether it was `late`. How large a tree do these data support, and how good is it?
#
# The training set is already parted into five folds, in the column `fold`. Pass `cv=folds` wherever
# you cross-validate, so that your numbers do not depend on a shuffle.

# %%
import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit

import treelab as tl

deliveries = pd.read_csv("hw2.csv")
train = deliveries[deliveries["part"] == "train"]
test = deliveries[deliveries["part"] == "test"]
predictors = ["distance", "hour", "rain"]
folds = PredefinedSplit(train["fold"])
train.head()

# %% [markdown]
# ## 1. Compare in pairs (4 points)
#
# Predict `minutes` from the three predictors with two recipes: `tl.RegressionTree(max_depth=2,
# cp=0)` and `tl.RegressionTree(max_depth=4, cp=0)`. Cross-validate both on the training set, so
# that each row gets two held-out losses (squared errors).
#
# - Set `shallow_rmse` and `deep_rmse` to each recipe's RMSE, over all the training rows together.
# - For each row, take the loss at depth 2 minus the loss at depth 4. Set `difference_se` to the
#   standard error of the mean of these differences. Use `ddof=1` for the standard deviation.


# %% part="1-answer"
# BEGIN SOLUTION
def held_out_losses(depth):
    losses = pd.Series(np.nan, index=train.index)
    for fold, held_out in train.groupby("fold"):
        rest = train[train["fold"] != fold]
        tree = tl.RegressionTree(max_depth=depth, cp=0).fit(rest[predictors], rest["minutes"])
        losses[held_out.index] = (held_out["minutes"] - tree.predict(held_out[predictors])) ** 2
    return losses


shallow, deep = held_out_losses(2), held_out_losses(4)
shallow_rmse = np.sqrt(shallow.mean())
deep_rmse = np.sqrt(deep.mean())
difference_se = (shallow - deep).std(ddof=1) / np.sqrt(len(train))
# END SOLUTION

# %% part="1-rmse-numbers" points=2
print(shallow_rmse, deep_rmse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, held_out_errors, hidden_test, rmse


@hidden_test("hw2.csv")
def _(table):
    rows = table.query("part == 'train'")
    X, y = rows[["distance", "hour", "rain"]], rows["minutes"]
    for answer, depth in [(shallow_rmse, 2), (deep_rmse, 4)]:
        tree = tl.RegressionTree(max_depth=depth, cp=0)
        assert_close(answer, rmse(held_out_errors(tree, X, y, rows["fold"])))


# END HIDDEN TESTS

# %% part="1-paired-number" points=2
print(difference_se)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, held_out_errors, hidden_test


@hidden_test("hw2.csv")
def _(table):
    rows = table.query("part == 'train'")
    X, y = rows[["distance", "hour", "rain"]], rows["minutes"]
    two, four = (
        held_out_errors(tl.RegressionTree(max_depth=depth, cp=0), X, y, rows["fold"])
        for depth in (2, 4)
    )
    assert_close(difference_se, (two**2 - four**2).sem())


# END HIDDEN TESTS

# %% [markdown]
# ## 2. When does a subtree win? (4 points)
#
# At a penalty alpha, a subtree costs its error plus alpha times its leaves. Some subtrees are the
# cheapest over a range of alpha, and others never are.
#
# Write `winning_range(errors, leaves)`. The dictionary `errors` maps a number of leaves to the
# error of the best subtree of that size, and a larger subtree always has a smaller error. Return
# `(low, high)`, the ends of the range of alpha in which the subtree with `leaves` leaves is cheaper
# than every other. Alpha is never below 0, and `high` may be `np.inf`. If there is no such range,
# return `None`.


# %% part="2-answer"
def winning_range(errors, leaves):
    # BEGIN SOLUTION
    def tie_with(other):
        return (errors[leaves] - errors[other]) / (other - leaves)

    low = max((tie_with(other) for other in errors if other > leaves), default=0)
    high = min((tie_with(other) for other in errors if other < leaves), default=np.inf)
    return (low, high) if low < high else None
    # END SOLUTION


# %% part="2-on-the-path" points=2
assert tuple(winning_range({1: 100, 2: 60, 3: 50}, 2)) == (10, 40)
# BEGIN HIDDEN TESTS
assert tuple(winning_range({1: 90, 3: 30, 7: 10}, 3)) == (5, 30)  # per extra leaf
assert tuple(winning_range({1: 90, 3: 30, 7: 10}, 1)) == (30, np.inf)
assert tuple(winning_range({1: 90, 3: 30, 7: 10}, 7)) == (0, 5)
# END HIDDEN TESTS

# %% part="2-off-the-path" points=2
assert winning_range({1: 100, 2: 95, 3: 20}, 2) is None
# BEGIN HIDDEN TESTS
assert tuple(winning_range({1: 100, 2: 95, 3: 20}, 1)) == (40, np.inf)  # not set by its neighbour
assert tuple(winning_range({4: 10, 1: 100, 3: 20, 2: 95}, 3)) == (10, 40)
assert winning_range({1: 30, 2: 20, 3: 10}, 2) is None  # it ties at one alpha, and never wins
# END HIDDEN TESTS

# %% [markdown]
# ## 3. Prune for probabilities, and test once (3 points)
#
# The grocer wants the probability that a delivery will be `late`. Make the cp table of
# `tl.ClassificationTree(prune_by="impurity", cp=0)` on the training set, with the three predictors
# and `cv=folds`. Prune the tree by the 1-SE rule.
#
# Set `chosen_leaves` to its number of leaves, and `test_brier` to its Brier score on the test set.

# %% part="3-answer"
# BEGIN SOLUTION
full = tl.ClassificationTree(prune_by="impurity", cp=0).fit(train[predictors], train["late"])
cp_table = tl.cp_table(full, train[predictors], train["late"], cv=folds)
lowest = cp_table.loc[cp_table["xerror"].idxmin()]
is_within = cp_table["xerror"] <= lowest["xerror"] + lowest["xstd"]
chosen_leaves = int(cp_table.loc[is_within, "leaves"].min())
chances = full.prune(leaves=chosen_leaves).predict_proba(test[predictors])[:, 1]
test_brier = ((test["late"] - chances) ** 2).mean()
# END SOLUTION

# %% part="3-numbers" points=3
print(chosen_leaves, test_brier)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test


@hidden_test("hw2.csv")
def _(table):
    from sklearn.metrics import brier_score_loss

    X, y, fits = table[["distance", "hour", "rain"]], table["late"], table["part"] == "train"
    cv = PredefinedSplit(table.loc[fits, "fold"])
    tree = tl.ClassificationTree(prune_by="impurity", cp="1se", cv=cv).fit(X[fits], y[fits])
    assert_close(chosen_leaves, tree.n_leaves_)
    assert_close(test_brier, brier_score_loss(y[~fits], tree.predict_proba(X[~fits])[:, 1]))


# END HIDDEN TESTS

# %% [markdown]
# ## 4. The price of a warning (4 points)
#
# The grocer will warn a customer when the probability of being late is above a threshold, and wants
# a given share of the late deliveries to get a warning. How few false alarms can there be?
#
# Write `fewest_false_alarms(is_event, chances, wanted)`. The first two arguments are NumPy arrays,
# of booleans and of probabilities, and both classes occur. Among all the thresholds whose
# sensitivity is at least `wanted`, which is above 0, return the lowest false alarm rate. A tree
# gives many rows the same probability, and no threshold can part those.


# %% part="4-answer"
def fewest_false_alarms(is_event, chances, wanted):
    # BEGIN SOLUTION
    warnings = [chances >= lowest_warned for lowest_warned in np.unique(chances)]
    return min(warned[~is_event].mean() for warned in warnings if warned[is_event].mean() >= wanted)
    # END SOLUTION


# %% part="4-no-ties" points=2
was_late = np.array([True, False, True, False])
assert fewest_false_alarms(was_late, np.array([0.9, 0.7, 0.4, 0.1]), wanted=1) == 0.5
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close

was_late = np.array([False, True, False, False, True, False, False])
risks = np.array([0.3, 0.8, 0.9, 0.1, 0.2, 0.6, 0.15])
assert_close(fewest_false_alarms(was_late, risks, 0.5), 0.2)  # exactly enough
assert_close(fewest_false_alarms(was_late, risks, 0.6), 0.6)
# END HIDDEN TESTS

# %% part="4-ties" points=2
was_late = np.array([True, False, True, False])
assert fewest_false_alarms(was_late, np.array([0.5, 0.5, 0.5, 0.1]), wanted=0.5) == 0.5
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close

was_late = np.array([True, False, True, False, False, True, False])
risks = np.array([0.6, 0.6, 0.6, 0.6, 0.0, 0.0, 0.0])
assert_close(fewest_false_alarms(was_late, risks, 0.3), 0.5)
assert_close(fewest_false_alarms(was_late, risks, 1), 1)  # everyone must be warned
# END HIDDEN TESTS

# %% [markdown]
# ## 5. Review a rival (5 points)
#
# A consultant writes: "I tried 200 settings, and scored each on your test set. The best had a Brier
# score 0.002 below yours, so my tree is better, and that is the score to expect next month."
#
# Reply in five or six sentences. The points are for what is wrong with the score, and why (2), for
# a fair way to choose and to score (1), and for how you would judge a gap of this size beside your
# own `test_brier` (2).
#
# BEGIN MARK SCHEME
#
# | Points | The answer |
# |---|---|
# | 1 | Says that the test set was used to choose, so it no longer tests |
# | 1 | Explains that the best of many noisy scores is partly luck, so expect a worse one |
# | 1 | Tunes by cross-validation on the training set and tests once, or nests the search |
# | 1 | Quotes the student's own score, and sets the gap beside it or beside its uncertainty |
# | 1 | Compares in pairs: the standard error of the differences in loss, on the same fresh rows |
#
# END MARK SCHEME

# %% [markdown] part="5-written" points=5
# BEGIN SOLUTION
#
# The consultant used the test set to choose, so it has become a validation set. Each of the 200
# scores is partly luck, and the winner is likely to be one of the lucky ones, so next month's score
# will probably be worse. The settings should be tuned by cross-validation on the training set, and
# the one winner scored once on the test set. My own tree was chosen in that way, and a gap of 0.002
# is a small part of its score (the number from question 3), on fewer than 300 rows. To judge the
# gap, I would run both trees on the same fresh deliveries, take the difference in loss for each,
# and compare the mean difference with its standard error.
#
# END SOLUTION
