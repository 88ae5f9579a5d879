# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] unchecked={"60": "an estimate of reading time"}
# # Lesson 3. CART by hand
#
# Does moisture make plants grow? In this lesson's data the answer is "it depends on the
# temperature", and a tree will find that out without being told.
#
# You will write the whole of CART for regression in three short functions, and show that they give
# the same tree as treelab, scikit-learn and R. Then you will see what a greedy search misses.
# Allow about 60 minutes.
#
# ## A problem with two regimes
#
# The data are simulated, so for once we know the truth. Each row is a plot of land, with a
# temperature and a moisture drawn evenly from a fixed range. This is the recipe for the mean
# biomass.

# %%
import numpy as np

import treelab as tl
from treelab.course import check, folded, illustrations, show, slider


def true_mean(temperature, moisture):
    regime = np.where(temperature < 5, 2 + 0.9 * moisture, 11 - 0.8 * moisture)
    return regime + 1.2 * ((temperature > 7) & (moisture > 6))


# %% [markdown]
# Where the temperature is below 5, wetter plots grow more. Above it they grow less, apart from a
# bonus of 1.2 in the warm, wet corner.

# %% tags=["hide-input"]
grid = illustrations.biomass_grid()
axes = illustrations.surfaces({"": true_mean(grid["temperature"], grid["moisture"])})
show(
    axes,
    "true-biomass-surface",
    title="Moisture helps cool plots and harms warm ones",
    caption="The true mean biomass. The regimes meet at a temperature of 5.",
    alt="A map of temperature against moisture. In the left half biomass rises towards the "
    "top, and in the right half it rises towards the bottom, with a sharp edge between "
    "the halves and a slightly raised patch at the top right.",
)

# %% [markdown]
# The biomass that we observe is that mean plus normal noise.

# %%
plots = tl.load_biomass()
X, y = plots[["temperature", "moisture"]], plots["biomass"]
noise = y - true_mean(X["temperature"], X["moisture"])
print(f"{len(plots)} plots; the noise has a standard deviation of {noise.std():.2f}")


# %% [markdown]
# A linear model, or any other that adds up one effect for each predictor, would do badly on these
# 240 plots: the effect of moisture changes sign. We would have to tell it about the threshold and
# the interaction. A tree assumes no formula. It carves the map into boxes, and predicts a mean in
# each.
#
# ## Find the best split
#
# This is the search from lesson 2, with two additions. It loops over the columns, and it passes
# over any cut that would leave fewer than `min_leaf` rows on a side.


# %%
def sse(values):
    return ((values - values.mean()) ** 2).sum()


def allowed_cuts(x, min_leaf):
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    return [cut for cut in cuts if min_leaf <= (x < cut).sum() <= len(x) - min_leaf]


# %% [markdown]
# `best_split` gathers every allowed pair of column and cut, and returns the one with the largest
# gain. On a tie `max` keeps the first, which is the earlier column and then the lower cut. If no
# cut is allowed, it returns `None`.


# %%
def best_split(X, y, min_leaf):
    splits, y = [], np.asarray(y)
    for column in X:
        x = X[column].to_numpy()
        for cut in allowed_cuts(x, min_leaf):
            gain = sse(y) - sse(y[x < cut]) - sse(y[x >= cut])
            splits.append({"column": column, "cut": cut, "gain": gain})
    return max(splits, key=lambda split: split["gain"], default=None)


# %% [markdown]
# Try it on all the plots.

# %%
root = best_split(X, y, min_leaf=10)
print(f"{root['column']} < {root['cut']:.3f} gains {root['gain']:.1f}")


# %% [markdown]
# The first split is on temperature, at 6.645, and removes 204.4 of the SSE. That is not where the
# regimes meet. We will come back to that.
#
# ## Grow
#
# To grow a tree, split the rows, and then grow a tree on each part. A function that calls itself
# needs a reason to stop, and there are three usual ones.
#
# - The **depth** of a node is the number of questions above it, so the root has depth zero. The
#   depth of a tree is that of its deepest leaf. `max_depth` caps it, and a tree of depth $d$ has
#   at most $2^d$ leaves.
# - A node with fewer than `min_split` rows stays whole.
# - So does one with no cut that leaves `min_leaf` rows on each side, or whose targets are all
#   equal.
#
# We store a node as a dictionary. A leaf has only its mean; a split has its question and two more
# nodes.


# %%
def grow(X, y, max_depth, min_split=20, min_leaf=10):
    may_split = max_depth > 0 and len(y) >= min_split and y.nunique() > 1
    split = best_split(X, y, min_leaf) if may_split else None
    if split is None:
        return {"mean": y.mean()}
    goes_left = X[split["column"]] < split["cut"]
    left = grow(X[goes_left], y[goes_left], max_depth - 1, min_split, min_leaf)
    right = grow(X[~goes_left], y[~goes_left], max_depth - 1, min_split, min_leaf)
    return split | {"left": left, "right": right}  # | merges two dictionaries


# %% [markdown]
# Grow it to depth 3, and look at what the root's two children ask.

# %%
ours = grow(X, y, max_depth=3)
for side in ("left", "right"):
    print(f"{side} child: {ours[side]['column']} < {ours[side]['cut']:.3f}")


# %% [markdown]
# Both ask about moisture, at 4.688 on the left and at 2.589 on the right. This is how a tree
# expresses an interaction: the same column gets its own question, and its own effect, in each
# branch.
#
# ## Predict
#
# To predict for a row, start at the root and follow the answers until you reach a leaf.


# %%
def predict(node, row):
    while "mean" not in node:
        node = node["left"] if row[node["column"]] < node["cut"] else node["right"]
    return node["mean"]


print(f"{predict(ours, {'temperature': 2.0, 'moisture': 9.0}):.2f}")

# %% [markdown]
# A cool, wet plot is predicted to yield 8.50. That is all there is to growing and using a
# regression tree. For classes, swap `sse` for the number of rows times their Gini impurity, and
# the mean for the commonest class.
#
# ## Four programs, one tree
#
# Is our version right? Fit treelab with the same limits. Its names for them follow scikit-learn's,
# and `cp=0` turns off the pruning that lesson 4 is about. If you set nothing, `min_samples_split`
# is 20 and `min_samples_leaf` is a third of it, so lowering the first lowers both.

# %%
limits = {"max_depth": 3, "min_samples_split": 20, "min_samples_leaf": 10}
tree = tl.RegressionTree(cp=0, **limits).fit(X, y)
print(tree)

# %% [markdown]
# We can ask scikit-learn too, and rpart, the standard CART program for R, whose predictions for
# these plots come recorded with the course.

# %%
from sklearn.tree import DecisionTreeRegressor

from treelab.course import recorded_rpart

by_hand = X.apply(lambda row: predict(ours, row), axis=1)
others = {
    "treelab": tree.predict(X),
    "scikit-learn": DecisionTreeRegressor(random_state=0, **limits).fit(X, y).predict(X),
    "rpart": recorded_rpart("biomass")["depth_three"],
}
for name, predictions in others.items():
    print(f"{name} agrees on {(abs(predictions - by_hand) < 1e-12).sum()} of {len(X)} plots")
print(f"{by_hand.nunique()} different predictions")

# %% [markdown]
# All three match ours on all 240 plots, to within the rounding error of the computer. Each tree
# has 8 leaves.
#
# ## The tree as a map
#
# Each question is a straight cut across one box of the map, parallel to an axis. The leaves are
# therefore rectangles, and together they form a **partition**: every point is in exactly one.
# Compare the diagram with the map that `tl.plot_partition` draws.

# %% tags=["hide-input"]
ax = tl.plot_tree(tree)
show(
    ax,
    "biomass-tree",
    title="Temperature first, then moisture on both sides",
    caption="Each box gives its mean biomass, and its bar shows where that mean lies between the "
    "lowest and the highest.",
    alt="A tree with three levels of questions. The root cuts temperature, both its children "
    "cut moisture, and the left side then cuts temperature again.",
)

# %% tags=["hide-input"]
ax = tl.plot_partition(tree, X, y)
show(
    ax,
    "biomass-partition",
    title="The same tree cuts the map into boxes",
    caption="Dots are plots, coloured by their biomass. Each box is labelled and shaded by its "
    "mean. The thickest line is the root's cut, and later cuts are thinner.",
    alt="A scatter of plots by temperature and moisture. A thick vertical line right of "
    "centre is the first cut. A horizontal line crosses each side, and further lines make "
    "eight boxes in all.",
)


# %% [markdown]
# Use the slider to watch the boxes appear, in the order of depth.


# %% tags=["hide-input"]
def draw(n_splits):
    return tl.plot_partition(illustrations.first_splits(tree, n_splits), X, y)


asked = tree.nodes().dropna(subset="question").sort_values("depth", kind="stable")["question"]
labels = {0: "no split yet"} | {n: f"split {n}: {text}" for n, text in enumerate(asked, start=1)}
slider(
    draw,
    labels,
    "partition-split-by-split",
    start=3,
    title="Each split divides one box and leaves the others alone",
    caption="The partition as it grows. A later cut never crosses an earlier one.",
    alt="The biomass map, divided by a vertical cut on temperature and then by a horizontal "
    "cut on moisture on each side of it, at different heights.",
)

# %% [markdown]
# ## What greed misses
#
# The regimes meet at one temperature, and the root cut at another. Why? Look at the mean biomass
# on each side of the true boundary.

# %%
is_cool = X["temperature"] < 5
print(f"cool plots {y[is_cool].mean():.2f}, warm plots {y[~is_cool].mean():.2f}")
print(f"gain of the true boundary: {sse(y) - sse(y[is_cool]) - sse(y[~is_cool]):.1f}")
print(f"gain of the greedy cut:    {root['gain']:.1f}")


# %% [markdown]
# The regimes differ in their slopes, and much less in their means: 6.13 against 7.67. A single
# split can only see means. So the true boundary gains 143.0, and loses to a cut that gains 204.4
# with help from the bonus corner and from luck.
#
# The boundary only pays off one question later. Suppose that we overrule the root, and let the
# search choose the next level as usual.


# %%
def sse_after_next_level(goes_left):
    sides = goes_left, ~goes_left
    return sum(sse(y[side]) - best_split(X[side], y[side], 10)["gain"] for side in sides)


print(f"greedy root:   {sse_after_next_level(X['temperature'] < root['cut']):.0f}")
print(f"true boundary: {sse_after_next_level(is_cool):.0f}")

# %% [markdown]
# With the same number of leaves, the tree that starts at the true boundary has an SSE of 1176,
# against 1624 for the greedy one. CART does not find the best tree. Looking ahead would multiply
# the work by the number of candidate cuts for each extra level, so it settles for the best next
# step.
#
# It does make amends, at the price of extra leaves. Here are its third questions on the root's
# left side.

# %%
for side in ("left", "right"):
    print(f"{ours['left'][side]['column']} < {ours['left'][side]['cut']:.3f}")

# %% [markdown]
# Once moisture has been split, the boundary shows up as a difference in means, and the tree finds
# it twice: at 4.969 and at 4.998. The most important feature of these data is at the bottom of the
# tree, and not at its root.
#
# ## Two details
#
# ### No limits at all
#
# Smaller depths and larger leaves make a stiffer tree. With the limits off, growth goes on until
# each leaf has one target value, or rows that no question can part.

# %%
unlimited = tl.RegressionTree(cp=0, min_samples_split=2).fit(X, y)
print(f"{unlimited.n_leaves_} leaves, SSE {((y - unlimited.predict(X)) ** 2).sum():.1f}")

# %% [markdown]
# No two plots have the same inputs, so we get 240 leaves and an SSE of 0.0. This tree has
# memorised the noise. The limits are **hyperparameters**: settings that the fit cannot choose for
# us, because it would always choose the most freedom. They must be judged on rows that the tree
# has not seen, as in lesson 4.
#
# ### "Less than", or "at most"?
#
# We send a row left if $x < t$, as treelab and rpart do. Many books, and scikit-learn, use
# $x \le t$. None of the rows that the tree was fitted on sits on a midpoint, so the tree is the
# same. But a new row can land exactly on one.

# %%
x, target, on_the_cut = [[20], [40]], [100, 200], [[30]]
print("treelab:     ", tl.RegressionTree(min_samples_split=2).fit(x, target).predict(on_the_cut))
print("scikit-learn:", DecisionTreeRegressor().fit(x, target).predict(on_the_cut))

# %% [markdown]
# One says 200 and the other 100. With whole numbers such as ages this does happen, and it is one
# reason why two programs can report slightly different scores for the same tree.
#
# ## From this code to treelab's
#
# Our `best_split` goes through all $n$ rows for each of about $n$ cuts. The shortcut of lesson 2
# avoids that, since it needs only the size and the mean of each side. Sort the rows once, and a
# **cumulative sum** gives the left total of every cut in one pass.

# %%
in_order = y.to_numpy()[X["temperature"].to_numpy().argsort()]
n, n_left = len(y), np.arange(1, len(y))
sum_left = in_order.cumsum()[:-1]
mean_left, mean_right = sum_left / n_left, (in_order.sum() - sum_left) / (n - n_left)
gains = n_left * (n - n_left) / n * (mean_left - mean_right) ** 2
print(f"largest gain {gains.max():.1f}, with {n_left[gains.argmax()]} plots on the left")

# %% [markdown]
# There is the root's 204.4 again, with no loop over cuts. A full version must also pass over cuts
# between equal values, and those that make too small a leaf.
#
# treelab takes the idea one step further. It lays all the nodes of one depth end to end in one
# array, and restarts the cumulative sum at each node, so that one pass scores every cut of every
# node. That is the heart of `treelab/core/search.py`, and you now know enough to read it.
#
# ## Summary
#
# - CART is three functions: find the best split, recurse on both sides, and walk down to predict.
# - Depth and node-size limits decide when growth stops.
# - The leaves partition the predictors into boxes, which captures thresholds and interactions.
# - The search is greedy, so the tree is good but seldom the best of its size.
#
# ## Pitfalls
#
# - **Taking the root for the main structure.** It is only the single cut that lowers the SSE most.
# - **Confusing the two size limits.** `min_samples_split` is about the parent, and
#   `min_samples_leaf` about each child.
# - **Admiring a perfect fit.** Any tree can reach it, given distinct inputs and enough leaves.
# - **Comparing programs on their defaults.** treelab limits and prunes as rpart does; scikit-learn
#   does neither unless asked.
#
# ## Exercises
#
# ### Exercise 3.1 ★ How large can it get?
#
# With the limits below, what is the largest number of leaves that any tree on this many rows could
# have?
#
# <details><summary>Hint</summary>
#
# Each limit sets its own ceiling, and the tree must stay under both.
#
# </details>

# %%
n_rows, max_depth, min_leaf = 240, 5, 12
most_leaves = ...
check("3.1", most_leaves)


# %% tags=["hide-cell"]
# Solution to exercise 3.1
def solution():
    by_depth, by_size = 2**5, 240 // 12
    print(f"depth allows {by_depth}, leaf size allows {by_size}")
    return min(by_depth, by_size)


with folded():
    check("3.1", solution())


# %% [markdown]
# ### Exercise 3.2 ★★ Measure a tree
#
# Write a function that returns the depth of a tree made by `grow`.
#
# <details><summary>Hint</summary>
#
# Recurse as `grow` does. What is the depth of a lone leaf? How does a split's depth follow from
# those of its two branches?
#
# </details>


# %%
def depth(node):
    return ...


check("3.2", depth)


# %% tags=["hide-cell"]
# Solution to exercise 3.2
def solution(node):
    return 0 if "mean" in node else 1 + max(solution(node["left"]), solution(node["right"]))


with folded():
    check("3.2", solution)


# %% [markdown]
# ### Exercise 3.3 ★★ Which leaf?
#
# Write a function that returns the way from the root to a row's leaf, as a string with an "L" or
# an "R" for each step, such as "LRL". Keep this lesson's rule for a row that sits exactly on a
# cut.
#
# <details><summary>Hint</summary>
#
# Start from `predict`, and add a letter at each turn of its loop.
#
# </details>


# %%
def path(node, row):
    return ...


check("3.3", path)


# %% tags=["hide-cell"]
# Solution to exercise 3.3
def solution(node, row):
    steps = ""
    while "mean" not in node:
        goes_left = row[node["column"]] < node["cut"]
        steps, node = steps + ("L" if goes_left else "R"), node["left" if goes_left else "right"]
    return steps


with folded():
    check("3.3", solution)


# %% [markdown]
# ### Exercise 3.4 ★★★ The fast search, in full
#
# Finish the cumulative-sum search. `x` and `y` are NumPy arrays in no particular order, and `x`
# may repeat values. Return the best cut among those that leave at least `min_leaf` rows on each
# side.
#
# <details><summary>Hint</summary>
#
# Sort both arrays by `x`. The cut after position `i` exists only if `x[i] < x[i + 1]`. Set the
# gains of forbidden cuts to `-np.inf` before you take the largest.
#
# </details>


# %%
def fast_best_cut(x, y, min_leaf):
    return ...


check("3.4", fast_best_cut)


# %% tags=["hide-cell"]
# Solution to exercise 3.4
def solution(x, y, min_leaf):
    x, y = np.sort(x), y[x.argsort()]
    n_left, sum_left = np.arange(1, len(y)), y.cumsum()[:-1]
    n_right = len(y) - n_left
    gains = n_left * n_right / len(y) * (sum_left / n_left - (y.sum() - sum_left) / n_right) ** 2
    gains[(x[:-1] == x[1:]) | (n_left < min_leaf) | (n_right < min_leaf)] = -np.inf
    return (x[gains.argmax()] + x[gains.argmax() + 1]) / 2


with folded():
    check("3.4", solution)

# %% [markdown]
# Next, [lesson 4](04_overfitting_and_pruning.ipynb) asks how large a tree should be.
