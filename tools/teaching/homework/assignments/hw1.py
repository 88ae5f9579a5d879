# %% [markdown]
# # Homework 1. Growing a tree
#
# *Lessons 1 to 3. 20 points.*
#
# A shop buys used bicycles and sells them on. Each row is one bicycle: its `age` in years, its
# `weight` in kilograms, its number of `gears`, and the `price` that the shop asked. `outcome` says
# whether it was sold at that price, was reduced, or stayed unsold. What makes a bicycle valuable,
# and would a tree find out?

# %%
import numpy as np
import pandas as pd

import treelab as tl

bicycles = pd.read_csv("hw1.csv")
bicycles.head()

# %% [markdown]
# ## 1. One question, three classes (3 points)
#
# You may ask one question of the form `age < cut`, and must then guess the `outcome`. Try every cut
# that lies midway between two neighbouring distinct ages.
#
# Set `best_cut` to the cut with the largest information gain, and `best_gain` to that gain, in
# bits. Define the gain as lesson 1 does: the parent's entropy, less the entropies of the children,
# each weighted by its share of the rows.


# %% part="1-answer"
# BEGIN SOLUTION
def entropy(classes):
    shares = np.unique(classes, return_counts=True)[1] / len(classes)
    return -(shares * np.log2(shares)).sum()


def information_gain(cut):
    is_left = age < cut
    share = is_left.mean()
    after = share * entropy(outcome[is_left]) + (1 - share) * entropy(outcome[~is_left])
    return entropy(outcome) - after


age = bicycles["age"].to_numpy()
outcome = pd.factorize(bicycles["outcome"])[0]
ages = np.unique(age)
best_cut = max((ages[:-1] + ages[1:]) / 2, key=information_gain)
best_gain = information_gain(best_cut)
# END SOLUTION

# %% part="1-numbers" points=3
print(best_cut, best_gain)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test


@hidden_test("hw1.csv")
def _(table):
    stump = tl.ClassificationTree("entropy", "impurity", max_depth=1, min_samples_leaf=1, cp=0)
    root = stump.fit(table[["age"]], table["outcome"]).nodes().loc[0]
    assert_close(best_cut, root["threshold"])
    assert_close(best_gain, root["gain"] / len(table))


# END HIDDEN TESTS

# %% [markdown]
# ## 2. A split from a summary (4 points)
#
# A second shop will not share its rows. For each make of bicycle it gives only the number sold and
# their mean price. That is enough to find the best split on the make, because the gain in SSE
# depends only on the sizes and the means of the two children.
#
# Write `best_level_gain(counts, means)`. Its arguments are lists with an entry for each level, and
# there are from two to eight levels. Return the largest gain in SSE of any way to part the levels
# into two groups.


# %% part="2-answer"
def best_level_gain(counts, means):
    # BEGIN SOLUTION
    order = np.argsort(means)  # the best subset is a cut of the levels, in order of their means
    counts, means = np.array(counts)[order], np.array(means)[order]
    deviations = means - np.average(means, weights=counts)
    running_sum = np.cumsum(counts * deviations)[:-1]
    n_left = np.cumsum(counts)[:-1]
    return max(running_sum**2 / n_left + running_sum**2 / (counts.sum() - n_left))
    # END SOLUTION


# %% part="2-few-levels" points=2
assert abs(best_level_gain([2, 2], [100, 110]) - 100) < 1e-6
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close

assert_close(best_level_gain([1, 3], [20, 60]), 1200)
assert_close(best_level_gain([5, 5], [70, 70]), 0)
assert_close(best_level_gain([1, 5, 4], [10, 50, 20]), 2560)  # a child's mean is weighted
# END HIDDEN TESTS

# %% part="2-many-levels" points=2
assert abs(best_level_gain([1, 1, 2], [0, 0, 10]) - 100) < 1e-6
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close

assert_close(best_level_gain([2, 2, 2, 2], [10, 50, 12, 52]), 3200)  # two levels on each side
assert_close(best_level_gain([1, 2, 3, 1, 1, 2], [9, 1, 8, 2, 7, 3]), 90)
# END HIDDEN TESTS

# %% [markdown]
# ## 3. Overrule the root (4 points)
#
# Now predict `price` from `age`, `weight` and `gears`, with four leaves. Allow no leaf of fewer
# than ten rows, and use `cp=0`.
#
# - Grow a tree of depth 2 in the usual, greedy way. Set `greedy_sse` to its SSE on these rows.
# - The shop's mechanic says that the first question should be `age < 5`. Make that the root, and
#   give each child its own best split. Set `mechanic_sse` to the SSE of this tree.
#
# Print both trees: you will need them for question 5.


# %% part="3-answer"
# BEGIN SOLUTION
def sse_of_tree(rows, depth):
    X, y = rows[["age", "weight", "gears"]], rows["price"]
    tree = tl.RegressionTree(max_depth=depth, min_samples_leaf=10, cp=0).fit(X, y)
    print(tree)
    return ((y - tree.predict(X)) ** 2).sum()


greedy_sse = sse_of_tree(bicycles, depth=2)
is_young = bicycles["age"] < 5
mechanic_sse = sse_of_tree(bicycles[is_young], depth=1) + sse_of_tree(bicycles[~is_young], depth=1)
# END SOLUTION

# %% part="3-greedy-number" points=1
print(greedy_sse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test


@hidden_test("hw1.csv")
def _(table):
    tree = tl.RegressionTree(max_depth=2, min_samples_leaf=10, cp=0)
    nodes = tree.fit(table[["age", "weight", "gears"]], table["price"]).nodes()
    assert_close(greedy_sse, nodes.loc[0, "risk"] - nodes["gain"].sum())


# END HIDDEN TESTS

# %% part="3-mechanic-number" points=3
print(mechanic_sse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test


@hidden_test("hw1.csv")
def _(table):
    stump = tl.RegressionTree(max_depth=1, min_samples_leaf=10, cp=0)
    roots = [
        stump.fit(child[["age", "weight", "gears"]], child["price"]).nodes().loc[0]
        for _, child in table.groupby(table["age"] < 5)
    ]
    assert_close(mechanic_sse, sum(root["risk"] - root["gain"] for root in roots))


# END HIDDEN TESTS

# %% [markdown]
# ## 4. A price over the telephone (4 points)
#
# A caller knows some things about a bicycle, and not others. Which prices might the tree give it?
#
# A tree is stored as in lesson 3. A leaf is `{"mean": ...}`. Any other node has a `"column"`, a
# `"cut"`, and the children `"left"` and `"right"`; a value below the cut goes left.
#
# Write `possible_prices(node, known)`, where `known` is a dictionary such as `{"age": 3}`. Return a
# sorted list of the means of the leaves that the bicycle might reach, with an entry for each leaf.
# A question about a column that is not in `known` might go either way.


# %% part="4-answer"
def possible_prices(node, known):
    # BEGIN SOLUTION
    if "column" not in node:
        return [node["mean"]]
    sides = ["left", "right"]
    if node["column"] in known:
        sides = ["left"] if known[node["column"]] < node["cut"] else ["right"]
    return sorted(price for side in sides for price in possible_prices(node[side], known))
    # END SOLUTION


# %% part="4-all-known" points=1
by_age = {"column": "age", "cut": 5, "left": {"mean": 400}, "right": {"mean": 250}}
assert possible_prices(by_age, {"age": 3}) == [400]
# BEGIN HIDDEN TESTS
assert possible_prices({"mean": 90}, {"age": 3}) == [90]
assert possible_prices(by_age, {"age": 5}) == [250]  # on the cut
assert possible_prices(by_age, {"age": 0}) == [400]
# END HIDDEN TESTS

# %% part="4-some-unknown" points=3
by_age = {"column": "age", "cut": 5, "left": {"mean": 400}, "right": {"mean": 250}}
assert possible_prices(by_age, {"gears": 7}) == [250, 400]
# BEGIN HIDDEN TESTS
by_weight = {"column": "weight", "cut": 12, "left": {"mean": 300}, "right": by_age}
by_gears = {"column": "gears", "cut": 9, "left": by_weight, "right": by_age}
assert possible_prices(by_gears, {}) == [250, 250, 300, 400, 400]
assert possible_prices(by_gears, {"age": 8}) == [250, 250, 300]
assert possible_prices(by_gears, {"gears": 3, "age": 1}) == [300, 400]
# END HIDDEN TESTS

# %% [markdown]
# ## 5. Reply to the owner (5 points)
#
# The owner looks at your greedy tree and says: "The computer tried every question, so no tree with
# four leaves can fit better. And its first question shows what matters most to the price."
#
# Reply in five or six sentences. The points are for evidence from your own two trees (1), for
# explaining why the search chose as it did (2), for what a root does and does not show (1), and
# for saying whether more bicycles would change the result (1).
#
# BEGIN MARK SCHEME
#
# | Points | The answer |
# |---|---|
# | 1 | Quotes both SSEs, and says that the mechanic's tree fits better |
# | 1 | Says that the search is greedy: it scores one split at a time, with no looking ahead |
# | 1 | Names the interaction: weight raises the price when young and lowers it when old |
# | 1 | Says that the root is only the best single split, and not a ranking of the predictors |
# | 1 | Says that more rows would not help, since age and weight each gain nothing alone |
#
# END MARK SCHEME

# %% [markdown] part="5-written" points=5
# BEGIN SOLUTION
#
# The mechanic's tree also has four leaves, and its SSE is much lower (the two numbers of question
# 3), so the greedy tree is not the best. The search tries every *single* question, and takes the
# one that gains most now. Among young bicycles the heavy ones cost more, and among old ones they
# cost less, so over all the rows these effects cancel and neither age nor weight gains much alone.
# Gears win the root because they have the best single split, although age and weight together
# explain more. More bicycles would not help: the cancelling is in the prices themselves, and is not
# the luck of this sample.
#
# END SOLUTION
