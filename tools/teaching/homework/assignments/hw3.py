# %% [markdown]
# # Homework 3. How much to believe
#
# *Lessons 7 to 9. 20 points.*
#
# A dairy wants to predict how much milk a cow will give **on a farm that has not yet joined it**.
# Each row is one cow: her `farm` and its `altitude` in metres, her `breed`, her daily `feed` in
# kilograms, her `age` in years, her daily `milk` in litres, and the `payment` that the dairy made
# for that milk. The column `fold` parts the cows at random into five folds.
#
# The file is as the farmers typed it.

# %%
import numpy as np
import pandas as pd

import treelab as tl

typed = pd.read_csv("hw3.csv")
typed.head()

# %% [markdown]
# ## 1. Look at the file first (2 points)
#
# Two columns have faults that give no error. Find them, and make a repaired table, `cows`, that
# keeps every row in its order. A value that cannot be real should become missing, and is not to be
# filled in.
#
# Set `jersey_feed` to the mean feed of the Jersey cows whose feed is known.

# %% part="1-answer"
# BEGIN SOLUTION
cows = typed.assign(
    breed=typed["breed"].str.strip().str.lower(), feed=typed["feed"].replace(-99, np.nan)
)
jersey_feed = cows.loc[cows["breed"] == "jersey", "feed"].mean()
# END SOLUTION

# %% part="1-number" points=2
print(jersey_feed)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test


@hidden_test("hw3.csv")
def _(table):
    is_counted = table["breed"].str.contains("ersey") & (table["feed"] > 0)
    assert_close(jersey_feed, table.loc[is_counted, "feed"].mean())


# END HIDDEN TESTS

# %% [markdown]
# ## 2. Two kinds of fold (4 points)
#
# Predict `milk` from `altitude`, `breed`, `feed` and `age`, in that order, with
# `tl.RegressionTree(cp=0)` on the repaired table. Cross-validate it twice, and each time find the
# RMSE over all the cows together.
#
# - Set `random_rmse` to the result with the five folds of `fold`.
# - Set `farm_rmse` to the result when each farm in turn is held out.

# %% part="2-answer"
# BEGIN SOLUTION
predictors = ["altitude", "breed", "feed", "age"]


def fitted_on(rows):
    return tl.RegressionTree(cp=0).fit(rows[predictors], rows["milk"])


def losses(tree, rows):
    return (rows["milk"] - tree.predict(rows[predictors])) ** 2


def cross_validated_rmse(column):
    rounds = [losses(fitted_on(cows.drop(rows.index)), rows) for _, rows in cows.groupby(column)]
    return np.sqrt(pd.concat(rounds).mean())


random_rmse = cross_validated_rmse("fold")
farm_rmse = cross_validated_rmse("farm")
# END SOLUTION

# %% part="2-random-number" points=2
print(random_rmse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, held_out_errors, hidden_test, rmse


@hidden_test("hw3.csv")
def _(table):
    X = table[["altitude", "breed", "feed", "age"]].replace({"feed": {-99: np.nan}})
    X["breed"] = X["breed"].str.strip().str.lower()
    errors = held_out_errors(tl.RegressionTree(cp=0), X, table["milk"], table["fold"])
    assert_close(random_rmse, rmse(errors))


# END HIDDEN TESTS

# %% part="2-farm-number" points=2
print(farm_rmse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, held_out_errors, hidden_test, rmse


@hidden_test("hw3.csv")
def _(table):
    X = table[["altitude", "breed", "feed", "age"]].replace({"feed": {-99: np.nan}})
    X["breed"] = X["breed"].str.strip().str.lower()
    errors = held_out_errors(tl.RegressionTree(cp=0), X, table["milk"], table["farm"])
    assert_close(farm_rmse, rmse(errors))


# END HIDDEN TESTS

# %% [markdown]
# ## 3. Does the tree lean on altitude? (2 points)
#
# Fit the same tree on folds 1 to 4, and hold out fold 0. Then measure the permutation importance of
# `altitude`, with one fixed shuffle: reverse the order of its values among the held-out cows, so
# that the first cow gets the last cow's altitude. Leave the other columns as they are.
#
# Set `altitude_rise` to the held-out RMSE after the shuffle, minus that before it.

# %% part="3-answer"
# BEGIN SOLUTION
tree = fitted_on(cows[cows["fold"] != 0])
held_out = cows[cows["fold"] == 0]
# As an array: pandas would line a reversed Series up by its index, and undo the shuffle.
shuffled = held_out.assign(altitude=held_out["altitude"].to_numpy()[::-1])
altitude_rise = np.sqrt(losses(tree, shuffled).mean()) - np.sqrt(losses(tree, held_out).mean())
# END SOLUTION

# %% part="3-number" points=2
print(altitude_rise)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test, rmse


@hidden_test("hw3.csv")
def _(table):
    X = table[["altitude", "breed", "feed", "age"]].replace({"feed": {-99: np.nan}})
    X["breed"] = X["breed"].str.strip().str.lower()
    y, is_out = table["milk"], table["fold"] == 0
    tree = tl.RegressionTree(cp=0).fit(X[~is_out], y[~is_out])
    before = rmse(y[is_out] - tree.predict(X[is_out]))
    X.loc[is_out, "altitude"] = list(reversed(X.loc[is_out, "altitude"].tolist()))
    assert_close(altitude_rise, rmse(y[is_out] - tree.predict(X[is_out])) - before)


# END HIDDEN TESTS

# %% [markdown]
# ## 4. Bootstrap the farms (4 points)
#
# Out-of-bag error misleads when a cow's neighbours are in the bag. The cure is to draw whole farms.
#
# Write `farm_sample(farms, drawn)`. The list `farms` gives each row's farm, and the list `drawn`
# holds farms that were drawn with replacement. Return two sorted lists of row positions: the
# bootstrap sample, and the rows that are out of bag. A farm that was drawn twice puts each of its
# rows in the sample twice.


# %% part="4-answer"
def farm_sample(farms, drawn):
    # BEGIN SOLUTION
    sample = [row for row, farm in enumerate(farms) for _ in range(drawn.count(farm))]
    out_of_bag = [row for row, farm in enumerate(farms) if farm not in drawn]
    return sample, out_of_bag
    # END SOLUTION


# %% part="4-in-the-bag" points=2
assert list(farm_sample(["a", "b", "a"], ["b", "a"])[0]) == [0, 1, 2]
# BEGIN HIDDEN TESTS
assert list(farm_sample(list("cabca"), list("cac"))[0]) == [0, 0, 1, 3, 3, 4]
assert list(farm_sample(list("abc"), list("bbb"))[0]) == [1, 1, 1]
# END HIDDEN TESTS

# %% part="4-out-of-bag" points=2
assert list(farm_sample(["a", "b", "a"], ["b", "b"])[1]) == [0, 2]
# BEGIN HIDDEN TESTS
assert list(farm_sample(list("cabcab"), list("aaa"))[1]) == [0, 2, 3, 5]
assert list(farm_sample(list("aba"), list("ba"))[1]) == []
# END HIDDEN TESTS

# %% [markdown]
# ## 5. How many trees? (3 points)
#
# One tree's prediction has the variance `variance`, and any two trees in a bag have the correlation
# `correlation`, which is at least 0 and below 1.
#
# Write `trees_needed(variance, correlation, goal)`. Return the smallest number of trees whose
# average has a variance of at most `goal`, or `None` if no number of trees is enough.


# %% part="5-answer"
def trees_needed(variance, correlation, goal):
    # BEGIN SOLUTION
    shared = correlation * variance
    if goal <= shared:
        return None
    return int(np.ceil((variance - shared) / (goal - shared)))
    # END SOLUTION


# %% part="5-enough" points=2
assert trees_needed(8, 0, goal=2) == 4
# BEGIN HIDDEN TESTS
assert trees_needed(8, 0.25, 3) == 6
assert trees_needed(16, 0.5, 8.75) == 11
assert trees_needed(8, 0.25, 3.875) == 4  # rounded up from 3.2
assert trees_needed(8, 0.25, 20) == 1
# END HIDDEN TESTS

# %% part="5-never-enough" points=1
assert trees_needed(8, 0.5, goal=1) is None
# BEGIN HIDDEN TESTS
assert trees_needed(8, 0.5, 4) is None  # the floor itself is never reached
assert trees_needed(8, 0.5, 4.125) == 32
# END HIDDEN TESTS

# %% [markdown]
# ## 6. Advise the dairy (5 points)
#
# A draft report says: "We expect the error of the random folds on new farms, and adding `payment`
# as a predictor would shrink it further. Shuffling altitude hurts the tree, so altitude affects
# milk yield, and we should recruit farms at the best altitudes."
#
# Reply in six or seven sentences. The points are for the error that the dairy should expect, with
# your numbers and the reason (2), for your view on `payment` (1), and for what the importance of
# altitude shows and how to find out more (2).
#
# BEGIN MARK SCHEME
#
# | Points | The answer |
# |---|---|
# | 1 | Quotes both RMSEs, and chooses the one that holds out whole farms |
# | 1 | Explains that random folds put cows of the same farm on both sides |
# | 1 | Rejects `payment` as leakage: it is known only after the milk is |
# | 1 | Says that altitude can stand for the farm itself, so its importance shows no cause |
# | 1 | Proposes a check: importance on held-out farms, or a farm-wise score without altitude |
#
# END MARK SCHEME

# %% [markdown] part="6-written" points=5
# BEGIN SOLUTION
#
# The dairy should expect the error with whole farms held out, which is the larger of my two numbers
# in question 2. Random folds leave cows of the same farm in the training rows, so the tree is
# scored on farms that it already knows. `payment` is worked out from the milk, and is not known
# when the prediction is needed, so using it would be leakage. Each farm has its own altitude, and
# the tree can use it as a label for the farm, and so for everything about the farm that was not
# measured. The rise in question 3 shows that the tree uses altitude, and not that altitude causes
# anything. I would hold out whole farms, and see whether the tree does any worse without altitude.
#
# END SOLUTION
