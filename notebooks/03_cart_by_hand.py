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

# %% [markdown] unchecked={"75": "an estimate of reading time", "90": "an estimate of reading time"}
# # Lesson 3. CART by hand
#
# Does moisture make plants grow? In this lesson's data the answer is "it depends on the
# temperature". Can a tree find that out without being told?
#
# By the end you can:
#
# - grow a regression tree with a pencil, and then with three short functions of your own;
# - read a tree as a map, and control its size;
# - say when taking the best split at each step does not give the best tree;
# - find your three functions inside treelab.
#
# Allow about 90 minutes for the first part and 75 for the second, exercises included. The optional
# walk through treelab's source takes another 75.
#
# ## Part 1. A whole tree in three functions
#
# ### A survey of plants
#
# Ecologists study vegetation by marking out small squares of ground, called **quadrats**. Each row
# of our table is a quadrat, with its temperature, its moisture and its biomass, which is the
# weight of the plants on it.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, show, slider
from treelab.course.pictures import splitting

# %%
survey = tl.load_biomass()
X = survey[["temperature", "moisture"]]
y = survey["biomass"]
print(len(survey), "quadrats")

# %% tags=["hide-input"]
axes = charts.panels("Cooler half of the range", "Warmer half of the range", sharey=True)
for ax, (_, rows) in zip(axes, survey.groupby(X["temperature"] >= 5), strict=True):
    charts.dots(rows["moisture"], rows["biomass"], ax).set(xlabel="moisture", ylabel="biomass")
show(
    axes,
    "two-regimes",
    title="Moisture helps cool quadrats and harms warm ones",
    caption="The 240 quadrats, in two groups by temperature.",
    alt="Two scatters of biomass against moisture. Among the cool quadrats biomass rises with "
    "moisture, and among the warm ones it falls.",
)

# %% [markdown]
# This is an interaction, and a strong one. A linear regression on the two predictors has only one
# slope for moisture, so the rise and the fall would nearly cancel. We would have to tell it where
# the temperature changes things. A tree needs no such formula.
#
# The data are simulated, so for once we know the truth and can check what a tree tells us. We call
# one simulated data set a **survey**. Temperature and moisture are drawn evenly from a fixed
# range, and this is the formula for the mean biomass. It has two *regimes*, cool and warm, which
# meet at a temperature of 5: the *boundary*.


# %%
def true_mean(temperature, moisture):
    cool = 2 + 0.9 * moisture
    warm = 11 - 0.8 * moisture
    bonus = 1.2 * ((temperature > 7) & (moisture > 6))
    return np.where(temperature < 5, cool, warm) + bonus


# %% tags=["hide-input"]
from treelab.course import illustrations

grid = illustrations.biomass_grid()
show(
    illustrations.surfaces({"": true_mean(grid["temperature"], grid["moisture"])}),
    "true-biomass-surface",
    title="The truth has two regimes, with a sharp boundary",
    caption="The true mean biomass. The regimes meet halfway along, and the warm, wet "
    "corner has a bonus of 1.2.",
    alt="A map of temperature against moisture. In the left half biomass rises towards the "
    "top, and in the right half it rises towards the bottom, with a sharp edge between "
    "the halves and a slightly raised patch at the top right.",
)

# %% [markdown]
# The biomass that we observe is that mean plus **noise**: a random amount, drawn afresh for each
# quadrat from a normal distribution with a standard deviation of two.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Look at the map. Which pair of quadrats should have the most biomass?
#
# <details><summary>A cool, dry one and a warm, wet one</summary>
#
# No. Those are the darker corners, where the least grows.
#
# </details>
# <details><summary>Any two wet ones</summary>
#
# No. Along the top of the map, only the cool half is bright.
#
# </details>
# <details><summary>A cool, wet one and a warm, dry one</summary>
#
# Yes. The bright corners are diagonally opposite, so no single question can put both on one side
# and both dark corners on the other.
#
# </details>

# %% [markdown]
# ### A tree with a pencil
#
# Start with a made-up survey that has two quadrats in each corner of the map.

# %%
tiny = pd.DataFrame({
    "temperature": [2, 2, 2, 2, 8, 8, 8, 8],
    "moisture": [2, 2, 8, 8, 2, 2, 8, 8],
    "biomass": [3, 5, 8, 10, 9, 11, 5, 7],
})
tiny

# %% [markdown]
# Each predictor has only two values, so it offers one cut, halfway between them. We score the cuts
# with the formula of [lesson 2](02_penguin_sse_split.ipynb),
#
# $$ \text{gain} = \frac{n_L n_R}{n} \, (\bar y_L - \bar y_R)^2 , $$
#
# for which we need only the mean of each side.

# %%
for column in ["temperature", "moisture"]:
    left, right = tiny.groupby(column)["biomass"].mean()
    gain = 4 * 4 / 8 * (left - right) ** 2
    print(f"{column}: means {left} and {right}, gain {gain}")

# %% [markdown]
# *The root.* Either cut puts four quadrats on each side, so the factor in front is
# $4 \times 4 / 8 = 2$.
#
# - Temperature gains $2 \times (6.5 - 8.0)^2 = 4.5$.
# - Moisture gains $2 \times (7.0 - 7.5)^2 = 0.5$.
#
# Temperature wins. Now comes the one new idea of this lesson. *Cover up the warm quadrats, and
# treat the cool ones as a new, smaller survey.* Then do the same with the warm ones.

# %%
for temperature, side in tiny.groupby("temperature"):
    left, right = side.groupby("moisture")["biomass"].mean()
    gain = 2 * 2 / 4 * (left - right) ** 2
    print(f"temperature {temperature}: means {left}, {right}, gain {gain}")

# %% [markdown]
# Within each side the temperatures are all equal, so only moisture offers a cut. It puts two
# quadrats on each side, and the factor is $2 \times 2 / 4 = 1$.
#
# - *The cool child.* Moisture gains $(4.0 - 9.0)^2 = 25.0$.
# - *The warm child.* Moisture gains $(10.0 - 6.0)^2 = 16.0$.
#
# Repeat once more, on each of the four pairs. No cut can separate two quadrats in the same corner,
# so each pair becomes a leaf and predicts its mean. The tree is finished.

# %% tags=["hide-input"]
pencil = tl.RegressionTree(cp=0, min_samples_split=2)
pencil.fit(tiny[["temperature", "moisture"]], tiny["biomass"])
show(
    tl.plot_tree(pencil),
    "pencil-tree",
    title="One search, used three times",
    caption="The tree for the eight made-up quadrats. Each box gives its mean biomass and its "
    "rows. The bar places that mean between the lowest and the highest in the tree.",
    alt="The root asks about temperature, and both of its children ask about moisture. On the "
    "cool side the wet leaf is higher, and on the warm side the dry leaf is higher.",
)

# %% [markdown]
# Solving a problem by solving smaller copies of it is called **recursion**, and this way of
# growing a tree is **recursive binary splitting**.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Moisture gained almost nothing at the root, and a great deal in both
# children. Why?
#
# <details><summary>The children have fewer rows, which makes gains larger</summary>
#
# No. Fewer rows make the factor in front smaller. It is the gap between the means that has grown.
#
# </details>
# <details><summary>Its two opposite effects cancelled at the root</summary>
#
# Yes. Wet is better when cool and worse when warm, so over all eight quadrats the wet and dry
# means are nearly equal. Splitting on temperature pulls the two effects apart.
#
# </details>
# <details><summary>The root had already used up temperature</summary>
#
# No. A gain does not depend on what its rivals offer. And a predictor is never used up: it can be
# cut again wherever its values still differ.
#
# </details>

# %% [markdown]
# ### Find the best split
#
# Now for the code. The first function is the search of [lesson 2](02_penguin_sse_split.ipynb),
# with two additions. It tries every predictor, and it skips any cut that would leave fewer than
# `min_leaf` rows on a side, since a mean of very few rows is unreliable. It has two small helpers.


# %%
def sse(values):
    return ((values - values.mean()) ** 2).sum()


def allowed_cuts(x, min_leaf):
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    most = len(x) - min_leaf
    return [cut for cut in cuts if min_leaf <= (x < cut).sum() <= most]


# %% [markdown]
# `best_split` lists every allowed pair of column and cut, and returns the one with the largest
# gain. On a tie, `max` keeps the first, which is the earlier column and then the lower cut. If no
# cut is allowed, it returns `None`.


# %%
def best_split(X, y, min_leaf):
    y = np.asarray(y)
    splits = []
    for column in X:
        x = X[column].to_numpy()
        for cut in allowed_cuts(x, min_leaf):
            gain = sse(y) - sse(y[x < cut]) - sse(y[x >= cut])
            splits.append({"column": column, "cut": cut, "gain": gain})
    return max(splits, key=lambda split: split["gain"], default=None)


# %% [markdown]
# Test it where we know the answer, on the eight quadrats. Then try the full survey.


# %%
def describe(split):
    question = f"{split['column']} < {split['cut']:.3f}"
    return f"{question} gains {split['gain']:.1f}"


tiny_X = tiny[["temperature", "moisture"]]
print(describe(best_split(tiny_X, tiny["biomass"], min_leaf=1)))
root = best_split(X, y, min_leaf=10)
print(describe(root))

# %% [markdown]
# The first line is our pencil's answer. In the full survey, the best split is on temperature at
# 6.645, and it removes 204.4 of the SSE. That is not where the regimes meet, and the second part
# of this lesson finds out why.

# %% [markdown] tags=["quick-question"]
# **Quick question.** What does `best_split` return for the eight quadrats, if each side must have
# at least five rows?
#
# <details><summary><code>None</code></summary>
#
# Yes. Two sides of five need ten rows. No cut is allowed, so the list is empty and `max` gives its
# default.
#
# </details>
# <details><summary>The split on temperature, as before</summary>
#
# No. That split leaves four rows on each side, so `allowed_cuts` drops it.
#
# </details>
# <details><summary>A split with five rows on one side and three on the other</summary>
#
# No. The limit applies to both sides.
#
# </details>

# %% [markdown]
# ### Grow
#
# To grow a tree, find the best split, and then grow a tree on each side of it. A function that
# calls itself needs a reason to stop. Besides running out of allowed cuts, there are three.
#
# - The node is deep enough. A node's **depth** is the number of questions above it, so the root
#   has depth zero, and the depth of a tree is that of its deepest leaf. Each further step down can
#   at most double the leaves, so a tree of depth $d$ has at most $2^d$.
# - The node has fewer than `min_split` rows.
# - The node's targets are all equal, so there is nothing to gain.
#
# We store each node as a dictionary. A leaf holds only its mean. An internal node holds its split,
# and two more nodes under the keys `"left"` and `"right"`. A node with everything below it is
# called a **branch**.


# %%
def grow(X, y, max_depth, min_split=20, min_leaf=10):
    may_split = max_depth > 0 and len(y) >= min_split and y.nunique() > 1
    node = best_split(X, y, min_leaf) if may_split else None
    if node is None:
        return {"mean": y.mean()}
    goes_left = X[node["column"]] < node["cut"]
    remaining = max_depth - 1
    for side, rows in [("left", goes_left), ("right", ~goes_left)]:
        node[side] = grow(X[rows], y[rows], remaining, min_split, min_leaf)
    return node


# %% [markdown]
# Each call hands its children a `max_depth` that is one smaller, so the number counts down the
# questions that are still allowed. If recursion is new to you, follow the calls for the eight
# quadrats, starting with `max_depth=2`. Each indented call finishes before the one above it
# carries on.
#
# - `grow` gets all eight, with two questions left. It splits on temperature.
#   - `grow` gets the four cool ones, with one question left. It splits on moisture.
#     - `grow` gets the cool, dry pair, with no question left. It returns a leaf.
#     - `grow` gets the cool, wet pair, and returns a leaf. The cool branch is now complete.
#   - `grow` gets the four warm ones, with one question left. It splits on moisture.
#     - `grow` gets the warm, dry pair, and returns a leaf.
#     - `grow` gets the warm, wet pair, and returns a leaf. Now the warm branch is complete, and so
#       is the tree.
#
# The result is a dictionary of dictionaries. A second recursive function prints it in the same
# shape as that list.


# %%
def outline(node, indent=""):
    if "mean" in node:
        print(f"{indent}predict {node['mean']:.2f}")
    else:
        print(indent + describe(node))
        outline(node["left"], indent + "    ")
        outline(node["right"], indent + "    ")


outline(grow(tiny_X, tiny["biomass"], 2, min_split=2, min_leaf=1))

# %% [markdown]
# That is the tree that we grew with a pencil. Now grow one of depth three on the
# full survey.

# %%
ours = grow(X, y, max_depth=3)
outline(ours)

# %% [markdown]
# Both of the root's children ask about moisture, at 4.688 on the left and at 2.589 on the right.
# This is how a tree expresses an interaction: each branch gets its own question about the same
# predictor, with its own effect.

# %% [markdown] tags=["quick-question"]
# **Quick question.** With the default limits of `grow`, a node of twenty rows may be split. How
# could its rows be shared out?
#
# <details><summary>In any way that leaves a row on each side</summary>
#
# No. `min_split` lets the search begin, but `min_leaf` still applies to each child.
#
# </details>
# <details><summary>They cannot be: each child would need twenty rows too</summary>
#
# No. `min_split` is about the parent. A child that is too small to be split again is simply a
# leaf.
#
# </details>
# <details><summary>Only as ten and ten</summary>
#
# Yes. The parent just meets `min_split`, and each child must have at least `min_leaf` rows.
#
# </details>

# %% [markdown]
# ### Predict
#
# To predict for a row, start at the root, and follow the answers until you reach a leaf.


# %%
def predict(node, row):
    while "mean" not in node:
        goes_left = row[node["column"]] < node["cut"]
        node = node["left"] if goes_left else node["right"]
    return node["mean"]


cool_and_wet = {"temperature": 2.0, "moisture": 9.0}
print(f"{predict(ours, cool_and_wet):.2f}")

# %% [markdown]
# A cool, wet quadrat is predicted to yield 8.50. Trace its way through the outline above.
#
# That is all it takes to grow and use a regression tree. For classes, you would replace `sse` by
# the number of rows times their Gini impurity, and the mean by the commonest class.
#
# Is our code right? Fit treelab with the same limits. Its names for them follow scikit-learn's,
# and `**limits` passes them on as settings. `cp=0` sets the pruning penalty of
# [lesson 4](04_overfitting_and_pruning.ipynb) to zero, so that no split which lowers the SSE is
# dropped.

# %%
limits = {"max_depth": 3, "min_samples_split": 20, "min_samples_leaf": 10}
tree = tl.RegressionTree(cp=0, **limits).fit(X, y)
print(tree.n_leaves_, "leaves")

# %% [markdown]
# It has 8 leaves, like ours. We can also ask two programs that were written independently of this
# course: scikit-learn, and rpart, the standard CART program for the language R. rpart's
# predictions for this survey come recorded with the course.

# %%
from sklearn.tree import DecisionTreeRegressor

from treelab.course import recorded_rpart

sklearn_tree = DecisionTreeRegressor(random_state=0, **limits).fit(X, y)
others = {
    "treelab": tree.predict(X),
    "scikit-learn": sklearn_tree.predict(X),
    "rpart": recorded_rpart("biomass")["depth_three"],
}

# %%
by_hand = X.apply(lambda row: predict(ours, row), axis=1)
for name, predictions in others.items():
    is_same = abs(predictions - by_hand) < 1e-12
    print(f"{name} agrees on {is_same.sum()} of {len(X)} quadrats")

# %% [markdown]
# All three match ours on all 240 quadrats, to within the computer's rounding error.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Our rule is "go left if the value is less than the cut". Many books, and
# scikit-learn, say "at most". When could that change a prediction? Predict, then run the next
# cell.
#
# <details><summary>For the rows nearest to a cut in the survey</summary>
#
# No. A cut lies midway between two of its node's values, so none of those rows sits on it.
#
# </details>
# <details><summary>For a new row that lands exactly on a cut</summary>
#
# Yes. With whole numbers such as ages this does happen, and two programs with the same tree then
# disagree.
#
# </details>
# <details><summary>Never</summary>
#
# No. They agree on the rows that the tree was grown from, but a new row can have any value.
#
# </details>

# %%
ages = [[20], [40]]
for model in [tl.RegressionTree, DecisionTreeRegressor]:
    fitted = model(min_samples_split=2).fit(ages, [100, 200])
    print(model.__name__, fitted.predict([[30]]))

# %% [markdown]
# For a new row at 30, treelab goes right and says 200, while scikit-learn goes left and says 100.
#
# ### The tree as a map
#
# With two predictors, we can draw a tree in two ways. Here is the diagram, and below it the same
# tree on the map of temperature and moisture.

# %% tags=["hide-input"]
show(
    tl.plot_tree(tree, brief=True),
    "biomass-tree",
    title="This survey's tree: temperature first, then moisture",
    caption="Go left for yes. Each leaf gives the mean biomass of its quadrats.",
    alt="A tree with three levels of questions. The root cuts temperature, both its children "
    "cut moisture, and the left side then cuts temperature again.",
)

# %% [markdown]
# Each question is a straight line across one box of the map, parallel to an axis. So the leaves
# are rectangles, and together they form a **partition**: every point of the map is in exactly one.
# Move the slider back to the start, and watch the boxes appear. Find each new line in the diagram.


# %% tags=["hide-input"]
def draw(n_splits):
    return tl.plot_partition(illustrations.first_splits(tree, n_splits), X, y)


asked = tree.nodes().dropna(subset="question").sort_values("depth", kind="stable")["question"]
labels = {0: "no split yet"} | {n: f"split {n}: {text}" for n, text in enumerate(asked, start=1)}
slider(
    draw,
    labels,
    "biomass-partition",
    start=len(asked),
    title="Each split divides one box and leaves the others alone",
    caption="Dots are quadrats, coloured by their biomass. Each box is labelled and shaded by "
    "its mean. The thickest line is the root's cut, and later cuts are thinner.",
    alt="A scatter of quadrats by temperature and moisture. A thick vertical line right of "
    "centre is the first cut. A horizontal line crosses each side, and further lines make "
    "eight boxes in all.",
)

# %% [markdown]
# Compare the finished map with the true one. Its boxes are crude, but their means are high and low
# in the right corners. The tree has found the interaction without being told of it.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that the regimes met along a diagonal of the map. How would a tree
# draw that boundary?
#
# <details><summary>As a staircase of many boxes</summary>
#
# Yes. Each question is about one predictor, so each line is horizontal or vertical. Following a
# diagonal closely takes many leaves.
#
# </details>
# <details><summary>With one diagonal cut</summary>
#
# No. That would need a question about both predictors at once, such as their sum, and CART as we
# use it asks about one at a time.
#
# </details>
# <details><summary>It could not get close</summary>
#
# No. With enough rows and enough small boxes, it can get as close as you like.
#
# </details>

# %% [markdown]
# ### How large should the tree be?
#
# We chose the depth and the node sizes ourselves. A smaller depth or larger leaves make a simpler
# tree. Could the data choose for us? Let us loosen the limits, and watch the SSE.
#
# Unless you say otherwise, treelab sets `min_samples_split` to twenty and `min_samples_leaf` to
# about a third of whatever `min_samples_split` is. So `min_samples_split=2` removes both limits on
# size.

# %%
for max_depth in [1, 3, 6, None]:
    loose = tl.RegressionTree(cp=0, min_samples_split=2)
    loose.set_params(max_depth=max_depth).fit(X, y)
    error = ((y - loose.predict(X)) ** 2).sum()
    print(f"depth {max_depth}: {loose.n_leaves_} leaves, SSE {error:.1f}")

# %% [markdown]
# A gain is never negative, so the SSE can only fall as the tree deepens. With no limits, growth
# goes on until each leaf has a single target value, or holds rows that no question can separate.
# No two of our quadrats have the same predictors, so we get 240 leaves and an SSE of 0.0.
#
# That tree has memorised the noise. The limits are **hyperparameters**: settings that the fit
# cannot choose for itself, since it would always ask for more freedom. They must be judged on rows
# that the tree has not seen, which is the subject of [lesson 4](04_overfitting_and_pruning.ipynb).

# %% [markdown] tags=["quick-question"]
# **Quick question.** We replace every biomass by a random number, and grow a tree with no limits.
# What is its SSE on those rows?
#
# <details><summary>About the same as with no split</summary>
#
# No. That is what an honest summary of random numbers would give. This tree keeps splitting for as
# long as a leaf holds two different values.
#
# </details>
# <details><summary>Zero</summary>
#
# Yes. Each quadrat again ends up alone in a leaf, which predicts it exactly. A perfect fit says
# nothing about whether there was a pattern.
#
# </details>
# <details><summary>Small, but larger than for the real biomass</summary>
#
# No. It may take a deeper tree to get there, but a leaf of one row has no error, whatever its
# value.
#
# </details>

# %% [markdown]
# ### Summary of growing a tree
#
# - Growing and using a tree takes three functions: find the best split, grow a tree on each side,
#   and walk down to predict.
# - Limits on depth and node size decide when growth stops. The SSE of the tree's own rows cannot
#   choose them.
# - The leaves partition the predictors into boxes. An interaction appears as different questions,
#   or different effects, in different branches.
#
# ### Pitfalls in growing a tree
#
# - **Confusing the two size limits.** `min_samples_split` is about the parent, and
#   `min_samples_leaf` about each child.
# - **Admiring a perfect fit.** A tree can reach one for any target, given distinct rows and no
#   limits.
# - **Comparing programs on their defaults.** treelab and rpart limit and prune a tree unless told
#   not to. scikit-learn does neither unless asked.
#
# Exercise 3.4 belongs to the second part.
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
n_rows = 240
max_depth = 5
min_leaf = 12
most_leaves = ...
check("3.1", most_leaves)


# %% tags=["hide-cell"]
# Solution to exercise 3.1
def solution():
    by_depth = 2**5
    by_size = 240 // 12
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
# Recurse as `outline` does. What is the depth of a lone leaf? How does the depth of a larger tree
# follow from those of its two branches?
#
# </details>


# %%
def depth(node):
    return ...


check("3.2", depth)


# %% tags=["hide-cell"]
# Solution to exercise 3.2
def solution(node):
    if "mean" in node:
        return 0
    return 1 + max(solution(node["left"]), solution(node["right"]))


with folded():
    check("3.2", solution)

# %% [markdown]
# ### Exercise 3.3 ★★ Which leaf?
#
# Write a function that returns the way from the root to a row's leaf, as a string with a capital
# "L" or "R" for each step, such as "LRL". Keep this lesson's rule for a row that sits exactly on a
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
        steps += "L" if goes_left else "R"
        node = node["left"] if goes_left else node["right"]
    return steps


with folded():
    check("3.3", solution)

# %% [markdown]
# ### Exercise 3.5 ★ Leaves that you can trust
#
# An ecologist will not trust a mean of fewer than fifteen quadrats. Fit a treelab tree to `X` and
# `y` that respects this, with no limit on depth and no pruning penalty. How many leaves does it
# have, and what does it predict for the quadrat below?
#
# <details><summary>Hint</summary>
#
# Which of the two size limits is about the leaves? And which setting is the pruning penalty?
# `predict` returns an array, with one number for each row.
#
# </details>

# %%
quadrat = pd.DataFrame({"temperature": [2.0], "moisture": [9.0]})
n_leaves = ...
prediction = ...
check("3.5", (n_leaves, prediction))


# %% tags=["hide-cell"]
# Solution to exercise 3.5
def solution():
    fitted = tl.RegressionTree(cp=0, min_samples_leaf=15).fit(X, y)
    row = pd.DataFrame({"temperature": [2.0], "moisture": [9.0]})
    prediction = fitted.predict(row)[0]
    print(f"{fitted.n_leaves_} leaves; it predicts {prediction:.3f}")
    return fitted.n_leaves_, prediction


with folded():
    check("3.5", solution())

# %% [markdown]
# ### Exercise 3.6 ★ Report to an ecologist
#
# An ecologist asks whether wetter ground has more biomass. Using only the diagram or the map of
# the depth-three tree, answer in two or three sentences.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# It depends on the temperature. In the cooler half of the range, the wetter quadrats had more than
# twice the biomass of the drier ones. In the warmer half the drier ones had more, and the driest of
# the warmest quadrats had the most of all. The tree gives averages over boxes, so it does not show
# whether biomass changes suddenly at its cuts or gradually between them.
#
# Look for:
#
# - both directions of the effect, each with its range of temperature;
# - a comparison of leaves that differ in moisture and have similar temperatures;
# - that the direction changes near the middle of the range, and not at the root's cut;
# - no claim that biomass jumps at the cuts on moisture.
#
# </details>

# %% [markdown]
# ## Part 2. What greed misses, and what treelab adds
#
# CART is **greedy**: at each node it takes the split that gains most right now, without asking
# what that makes possible later. This part asks what that costs, and then opens treelab to see how
# the same search is made fast. If you are starting a new sitting, run the cells above first.
#
# ### Why did the root miss the boundary?
#
# The regimes meet at a temperature of five, yet our root cut well to the right of that. Does it
# matter? Let us overrule the root, put its cut on the true boundary, and let the search choose the
# children's splits as usual. Either way the tree has four leaves.


# %%
def sse_of_four_leaves(X, y, goes_left):
    total = 0
    for side in (goes_left, ~goes_left):
        total += sse(y[side]) - best_split(X[side], y[side], 10)["gain"]
    return total


for cut in (root["cut"], 5):
    total = sse_of_four_leaves(X, y, X["temperature"] < cut)
    print(f"root at {cut:.3f}: SSE {total:.0f}")

# %% [markdown]
# Starting at the boundary leaves an SSE of 1176, against 1624 for the greedy tree. So CART does
# not always find the best tree of a given size.
#
# It is tempting to conclude that a greedy search cannot see this boundary. We can test that,
# because we know the truth. `biomass_grid` covers the map evenly with quadrats, each with its true
# mean and no noise. Which root does the search choose there?

# %%
from treelab.course import illustrations, simulate_biomass

grid = illustrations.biomass_grid()
ideal = best_split(grid[X.columns], grid["true_mean"], min_leaf=10)
print(f"{ideal['column']} < {ideal['cut']:.3f}")
print(f"gain on {len(X)} rows: {ideal['gain'] / len(grid) * len(X):.1f}")

# %% [markdown]
# On the noise-free surface, the greedy root is exactly the true boundary. But its gain is small:
# scaled to a survey of our size, it is only 37.3. A split sees only the means of its two sides,
# and the regimes differ far more in their slopes than in their means.
#
# So greed alone did not cause the miss. To see what did, draw the gain of every cut on
# temperature, for the noise-free surface and for our survey. `simulate_biomass(n, seed)` makes a
# fresh survey from the same formula, so we can add a few of those too.


# %% tags=["hide-input"]
def gains_along_temperature(rows, target):
    x, values = rows["temperature"].to_numpy(), rows[target].to_numpy()
    cuts = pd.Index(allowed_cuts(x, 10), name="cut on temperature")
    gains = [sse(values) - sse(values[x < cut]) - sse(values[x >= cut]) for cut in cuts]
    return pd.Series(gains, cuts) * len(survey) / len(rows)


show(
    splitting.gain_curves(
        truth=gains_along_temperature(grid, "true_mean"),
        ours=gains_along_temperature(survey, "biomass"),
        fresh=[gains_along_temperature(simulate_biomass(240, s), "biomass") for s in range(5)],
    ),
    "gains-by-luck",
    title="Chance moves the gains by more than the boundary is worth",
    caption="The gain of every cut on temperature, with a dot on each curve's best. The thin "
    "lines are five fresh surveys.",
    alt="The noise-free curve is a low hill with its peak at the true boundary. Our survey's "
    "curve is jagged, far higher, and peaks to the right of it. The fresh surveys are "
    "jagged too, and peak in different places.",
)

# %% [markdown]
# The true curve is a low hill, and the bonus corner makes its top almost flat. Each survey piles
# its own accidents on top: which quadrats happened to be drawn, and what noise they got. Our curve
# is unusually high: by chance, our warm and cool quadrats differ by about twice the true amount,
# and the gain squares that. The highest point can be almost anywhere. *Our root missed the boundary
# by sampling luck.*
#
# If that is right, more data should cure it. Let us count how often the root is a cut on
# temperature within half a unit of the boundary. For speed, we let treelab do the search.


# %%
def finds_boundary(rows):
    stump = tl.RegressionTree(max_depth=1, min_samples_leaf=10, cp=0)
    split = stump.fit(rows[X.columns], rows["biomass"]).nodes().loc[0]
    is_near = abs(split["threshold"] - 5) < 0.5
    return split["feature"] == "temperature" and is_near


# %% [markdown] tags=["quick-question"]
# **Quick question.** As the surveys grow, how often will the root find the boundary? Predict, then
# run the next cell.
#
# <details><summary>No more often: greed is the problem</summary>
#
# No. With no noise and an even grid, greed chose the boundary. A large survey is more like that
# grid.
#
# </details>
# <details><summary>More and more often</summary>
#
# Yes. The true gain grows in step with the number of rows, while the accidents grow more slowly.
#
# </details>
# <details><summary>Every time, once there are a few hundred quadrats</summary>
#
# No. Ours has a few hundred. The hill is so low and flat that it takes far more.
#
# </details>

# %%
for n in [240, 2400, 24000]:
    surveys = (simulate_biomass(n, seed) for seed in range(100))
    found = sum(finds_boundary(rows) for rows in surveys)
    print(f"{n} quadrats: found in {found} of 100 surveys")

# %% [markdown]
# At our size the root finds the boundary in only 8 of 100 surveys, so our miss is quite ordinary.
# More data does help, though slowly: with 24000 quadrats the count is 61.
#
# A tree can also recover from a poor start, at the cost of extra leaves. Look again at the left
# branch of ours.

# %%
outline(ours["left"])

# %% [markdown]
# Once moisture has been split, the boundary is a large difference in means, and the tree finds it
# twice: at 4.969 and at 4.998. The most important pattern in these data is at the bottom of this
# tree.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Another team surveys the same land, and its tree starts with moisture. What
# should you conclude?
#
# <details><summary>One of the teams made a mistake</summary>
#
# No. Both can have found the best split of their own sample.
#
# </details>
# <details><summary>Moisture matters more on their quadrats</summary>
#
# No. The true means are the same for both teams. Only the draw differs.
#
# </details>
# <details><summary>Very little: at this size, luck has a large say in the root</summary>
#
# Yes. No single split gains much on this surface, so accidents can put either predictor first. One
# of the exercises asks you to count how often.
#
# </details>

# %% [markdown]
# ### Where more data does not help
#
# Greed can also fail with no bad luck at all. Here is a made-up field with eight kinds of quadrat,
# one for each combination of warm or cool, wet or dry, and fertilised or not. Plants do well when
# it is warm or wet but not both, and fertiliser adds a little everywhere.

# %%
from itertools import product

names = ["warm", "wet", "fertilised"]
field = pd.DataFrame(product([0, 1], repeat=3), columns=names)
does_well = field["warm"] != field["wet"]
crop = 4 + 4 * does_well + field["fertilised"]

# %% tags=["hide-input"]
words = field.replace({"warm": {0: "cool", 1: "warm"}, "wet": {0: "dry", 1: "wet"}})
axes = charts.panels("Not fertilised", "Fertilised", size=(6, 2.8))
for ax, (_, rows) in zip(axes, words.assign(crop=crop).groupby("fertilised"), strict=True):
    table = rows.pivot(index="wet", columns="warm", values="crop")
    splitting.squares(table.rename_axis(index="", columns=""), ax, largest=crop.max())
show(
    axes,
    "checkerboard",
    title="The large effect hides from every single question",
    caption="The biomass of the eight kinds of quadrat. In each panel, both rows have the same "
    "mean, and so do both columns.",
    alt="Two checkerboards of four squares. In each, cool and wet, and warm and dry, are high, "
    "and the other two squares are low. Every square is slightly higher when fertilised.",
)

# %% [markdown]
# Work out the root with a pencil. The warm squares hold the same four numbers as the cool ones, so
# the two means are equal, and that split gains nothing. The same goes for wet and dry. Fertiliser
# moves the mean by one, and gains $2 \times 1^2 = 2$. It is the only split that gains anything, so
# a greedy search must take it.

# %%
greedy = grow(field, crop, max_depth=2, min_split=2, min_leaf=1)
outline(greedy)

# %% [markdown]
# That leaves one question for each checkerboard, and one question is no use on a checkerboard:
# warmth and wetness tie at a gain of zero. The better plan is to accept a first split that gains
# nothing, and ask about warmth and then wetness. Compare the two.


# %%
def sse_of_groups(target, columns):
    return target.groupby(columns).apply(sse).sum()


for plan in (["fertilised", "warm"], ["warm", "wet"]):
    total = sse_of_groups(crop, [field[name] for name in plan])
    print(f"{' then '.join(plan)}: SSE {total:.1f}")
print(f"no split: SSE {sse(crop):.1f}")

# %% [markdown]
# Of an SSE of 34.0, the greedy tree leaves 32.0. The other tree has the same number of leaves, and
# leaves 2.0.

# %% [markdown] tags=["quick-question"]
# **Quick question.** We draw noisy surveys from this field, and make them larger and larger. How
# often will the root ask about fertiliser? Predict, then run the next cell.
#
# <details><summary>Less and less often</summary>
#
# No. That would need warmth or wetness to have a real gain that noise was hiding. Their true gain
# is exactly zero.
#
# </details>
# <details><summary>About one time in three, at any size</summary>
#
# No. That would be so if all three gains were pure chance. Fertiliser's is real, and grows with
# the number of rows.
#
# </details>
# <details><summary>More and more often</summary>
#
# Yes. More data makes the search surer of the best single split, and here the best single split is
# the wrong way to start.
#
# </details>


# %%
def root_of_noisy_field(n, seed):
    random = np.random.default_rng(seed)
    kinds = random.integers(len(field), size=n)
    noisy = crop.iloc[kinds] + random.normal(0, 2, size=n)
    return best_split(field.iloc[kinds], noisy, min_leaf=10)["column"]


for n in [240, 2400, 24000]:
    roots = [root_of_noisy_field(n, seed) for seed in range(100)]
    count = roots.count("fertilised")
    print(f"{n} quadrats: fertiliser first in {count} of 100 surveys")

# %% [markdown]
# The root asks about fertiliser in 92 of the 100 small surveys, and in 100 at each larger size.
# This failure belongs to the method, and no amount of data removes it.
#
# Why not look ahead, then? Because to judge one root by the splits below it, we must run a whole
# search in both its children, and there are hundreds of roots to judge. Each further step ahead
# multiplies the work again. CART settles for the best next step, and partly makes up for it by
# growing a tree that is too large and then cutting it back, as you will see in
# [lesson 4](04_overfitting_and_pruning.ipynb).

# %% [markdown] tags=["quick-question"]
# **Quick question.** On the made-up field, which change would let a greedy tree capture the
# checkerboard?
#
# <details><summary>Allowing a depth of three</summary>
#
# Yes. Once a node has been split on warmth, for no gain, wetness gains a great deal in both
# children. The tree must be allowed to get past the useless-looking step.
#
# </details>
# <details><summary>Refusing any split that gains nothing</summary>
#
# No. The tree would then stop after fertiliser, and never reach the splits that pay.
#
# </details>
# <details><summary>Recording every quadrat ten times</summary>
#
# No. Every gain would be ten times as large, and ten times zero is still zero.
#
# </details>

# %% [markdown]
# ### Inside treelab: sort once
#
# *The four "Inside treelab" sections are optional. They are for readers who want to read the
# source, and no later lesson needs them. You can skip to the summary.*
#
# treelab grew the same tree as our three functions, and it does so by the same steps. Its engine,
# in the folder `treelab/core`, arranges them differently, mostly for speed. We will make each of
# four changes in plain Python first, and then look at the real code.
#
# Our `allowed_cuts` sorts the values again in every node, by calling `np.unique`. The engine sorts
# each predictor once, before it starts, and keeps the row numbers in that order. (Its code calls
# such a sorted list a `line`.) Here are the lists for the first six quadrats.

# %%
few = X.head(6)
lines = {column: np.argsort(few[column].to_numpy()) for column in few}
print(few.round(1).T)
for column, line in lines.items():
    print(f"by {column}: {line}")

# %% [markdown]
# Now split these six at the true boundary. Go along each list, and deal its rows into a left pile
# and a right pile.

# %%
goes_left = (few["temperature"] < 5).to_numpy()
for column, line in lines.items():
    answers = goes_left[line]  # each row's answer, in this list's order
    print(f"by {column}:", line[answers], line[~answers])

# %% [markdown]
# Check the piles of the moisture list against the table: each is still in order of moisture.
# Dealing does not disturb the order, so no child ever needs sorting. The engine's `partition` does
# this, and puts the left pile in front of the right one. A node is then just a stretch of
# positions, from `start` to `stop`, which is the same in every list. No table is copied, as it is
# by our `X[rows]`.

# %% [markdown] tags=["quick-question"]
# **Quick question.** After this split on temperature, which sorted lists does each child need?
#
# <details><summary>Only the temperature list</summary>
#
# No. A child may cut temperature again, but it must try moisture too.
#
# </details>
# <details><summary>Only the list of the predictor that will be cut next</summary>
#
# No. We do not know which that is until we have searched them all, and the search needs each in
# order.
#
# </details>
# <details><summary>Every list</summary>
#
# Yes. Each child will search every predictor, so it needs its own rows in the order of each.
#
# </details>

# %% [markdown]
# ### Inside treelab: `best_split`
#
# Our `best_split` calls `sse` on all the rows for every cut. With the rows in order, the running
# sum of [lesson 2](02_penguin_sse_split.ipynb) does the job in one pass. Here it is as a loop that
# moves one row at a time to the left side. Its formula is $S^2/n_L + S^2/n_R$, put over one
# denominator.


# %%
def gains_along(line, deviations):
    n = len(line)
    running_sum = 0
    gains = []
    for n_left, row in enumerate(line[:-1], start=1):
        running_sum += deviations[row]
        gains.append(running_sum**2 / (n_left * (n - n_left)) * n)
    return gains


line = np.argsort(X["temperature"].to_numpy())
deviations = (y - y.mean()).to_numpy()
print(f"largest gain {max(gains_along(line, deviations)):.1f}")

# %% [markdown]
# There is the root's 204.4 again. Now the engine's version. `excerpt` reads it from treelab's
# source with Python's `inspect.getsource`, so this is the code that really runs. It prints the
# main lines, wraps the long ones to fit the page, and marks with ⋮ where it has left others out.
# Pass over any name that we do not mention: most are spare arrays to work in.

# %%
from treelab.course.excerpts import excerpt

excerpt("sse_gains")

# %% [markdown]
# It is our loop, in two halves. `scorer` is a bundle of arrays, and the gains end up in
# `scorer.scores`.
#
# - The first loop goes along the sorted list. At each position it notes the count of rows so far
#   in `left_sizes`, and the running sum of their deviations in `left_sums`. (`weight_of` gives one
#   for each row, unless you supply weights.)
# - The second loop turns those into gains. `excess` is our `running_sum`: `mean` is the mean of
#   the deviations, which is zero unless some rows lack this predictor.
# - The last statement is our formula. `factor` is $n$ for regression, and the tiny number `least`
#   guards against dividing by zero.
#
# A function called `best_cut` then takes the largest of these gains, among the cuts that pass this
# test.

# %%
excerpt("is_allowed")

# %% [markdown]
# That is our `allowed_cuts`. A cut after position `i` has `i + 1` rows on its left, and both sides
# need `min_leaf`. A `code` is a value's rank, so the second condition refuses a cut between equal
# values.
#
# What remains of our `best_split` is the loop over the columns.

# %%
excerpt("best_split")

# %% [markdown]
# For each column, `best_cut` gives the position `i` of its best cut, and the column with the best
# gain so far is kept. (`n_levels` is zero for a numeric column. A categorical one searches subsets
# instead, as in [lesson 1](01_titanic_gini_split.ipynb).) The long condition does the work of our
# `max`: gains within a tiny `tolerance` count as a tie, which goes to the earlier column, so that
# rounding errors cannot choose the split.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A node has a thousand rows, all with different values. Roughly how much work
# does our first `best_split` do, compared with the running sum?
#
# <details><summary>About twice as much</summary>
#
# No. Ours goes through every row for each cut, and there are nearly as many cuts as rows.
#
# </details>
# <details><summary>About a thousand times as much</summary>
#
# Yes. A thousand cuts times a thousand rows, against one pass over a thousand rows. The gap widens
# as the data grow.
#
# </details>
# <details><summary>About a million times as much</summary>
#
# No. A million is the number of steps that ours takes. The running sum needs a thousand of its
# own.
#
# </details>

# %% [markdown]
# ### Inside treelab: `grow`
#
# When our `grow` calls itself for the left child, Python remembers that the right child is still
# to be done. Python allows only so many calls inside one another, so a very deep tree would fail.
# The engine keeps that to-do list for itself, as a **stack**: a list from which we always take the
# item that was added last.
#
# Here is `grow` rewritten in that way, with its default limits. It stores the nodes in one flat
# list, and each node notes the position of its parent.


# %%
def grow_with_a_stack(X, y, max_depth):
    nodes = []
    stack = [(X.index, 0, None)]
    while stack:
        rows, depth, parent = stack.pop()
        nodes.append({"parent": parent, "mean": y[rows].mean()})
        if depth == max_depth or len(rows) < 20 or y[rows].nunique() == 1:
            continue
        split = best_split(X.loc[rows], y[rows], min_leaf=10)
        if split is None:
            continue
        nodes[-1].update(split)
        goes_left = X.loc[rows, split["column"]] < split["cut"]
        stack.append((rows[~goes_left], depth + 1, len(nodes) - 1))
        stack.append((rows[goes_left], depth + 1, len(nodes) - 1))
    return pd.DataFrame(nodes).astype({"parent": "Int64"})


# %% [markdown]
# Each turn of the loop does four things.
#
# 1. Take the top item off the stack, and record it as a leaf.
# 2. If there is a reason to stop, go on to the next item.
# 3. Otherwise find the best split, and add it to the node.
# 4. Put both children on the stack. The left one goes on last, so it comes off first.
#
# Try it at a depth of two. A leaf has no split, so those columns are empty for it.

# %%
grow_with_a_stack(X, y, max_depth=2).round(2)

# %% [markdown]
# The nodes come out in the order of `outline`: a node, then all of its left branch, then all of
# its right. Now look for the same four steps in the engine's loop. `n_pending` is the height of
# its stack.

# %%
excerpt("grow_nodes")

# %% [markdown]
# 1. The lines down to `summarise` take the top item, add a leaf, and work out its mean and its
#    SSE.
# 2. The first `if` lists the reasons to stop. `risk` is the node's SSE here, so with `cp=0` its
#    last test says that the targets are all equal.
# 3. `best_split` is the function that you have just read, and `NONE` is our `None`.
# 4. `partition` deals each sorted list into two piles, which meet at `middle`. The right child is
#    pushed first, and then the left. (`scramble` gives each child a seed, which our trees never
#    use.)

# %% [markdown] tags=["quick-question"]
# **Quick question.** The root has just been split, and then its left child. What is on the stack,
# from the top down?
#
# <details><summary>The root's right child, then the left child's two children</summary>
#
# No. That is the order in which they were waiting, as in a queue. A stack gives back the newest
# item first.
#
# </details>
# <details><summary>The left child's two children, then the root's right child</summary>
#
# Yes. The right child went on first, so it waits at the bottom until the whole left branch is
# finished.
#
# </details>
# <details><summary>The root, then its two children</summary>
#
# No. A node leaves the stack when it is made. Only nodes that are still to be made are on it.
#
# </details>

# %% [markdown]
# ### Inside treelab: `predict`
#
# A flat list has no nested dictionaries to step into, so a row moves down by changing its node
# number. Look at the last table: a node's left child is always the very next node. Only the number
# of the right child needs storing, and `nodes()` shows it. Here is `predict` for such a table, on
# treelab's own tree.

# %%
nodes = tree.nodes()
at = 0
while pd.notna(nodes.loc[at, "right"]):
    node = nodes.loc[at]
    goes_left = cool_and_wet[node["feature"]] < node["threshold"]
    print(f"node {at}: {node['question']}? {goes_left}")
    at = at + 1 if goes_left else node["right"]
print(f"node {at}: predict {nodes.loc[at, 'prediction']:.2f}")

# %% [markdown]
# The cool, wet quadrat gets 8.50, as it did from our `predict`. The engine takes the same step,
# for many rows at a time, and repeats until none is left `walking`.

# %%
excerpt("descend")

# %% [markdown]
# `at[row]` is the node that a row has reached, and `post` holds that node's column, cut and right
# child. The last statement is our `if` and `else`, written as arithmetic: a comparison counts as
# zero when false, which leaves `left`, and as one when true, which gives `post.right`.
#
# Loops like these are slow in Python. So treelab hands them to Numba, a library that translates
# them into machine code. That is the meaning of `@compiled` above the engine's functions, and the
# reason why the first fit after installing takes a while.
#
# You have now seen the whole route from a table to a prediction. Most of the code that we left out
# deals with categories, weights and missing values. To read on, open `treelab/core/__init__.py`,
# which lists the files in a good order. If you start Python with the environment variable
# `NUMBA_DISABLE_JIT=1`, the engine runs as ordinary Python, and you can put a `print` anywhere in
# it.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Which of the engine's changes makes it choose better splits than our three
# functions?
#
# <details><summary>Sorting once</summary>
#
# No. The rows are in the same order as if each node had sorted them afresh.
#
# </details>
# <details><summary>The running sum</summary>
#
# No. It is the same gain, by a shorter calculation.
#
# </details>
# <details><summary>None of them</summary>
#
# Yes. They change how long it takes, and not what is chosen. treelab is just as greedy as the code
# that you wrote.
#
# </details>

# %% [markdown]
# ### Summary of greed and the engine
#
# - CART is greedy, so its tree need not be the best of its size.
# - When the best split gains little, sampling luck decides the root. More data helps with that.
# - When predictors matter only in combination, a greedy search can start wrongly at any sample
#   size. Extra depth, and so extra leaves, can make up for that.
# - treelab runs your three functions. It sorts once, scores cuts with a running sum, and keeps a
#   stack of nodes in place of recursion.
#
# ### Pitfalls in explaining a tree
#
# - **Taking the root for the main structure.** It is only the single split that lowers this
#   sample's SSE most.
# - **Explaining an accident.** Before you give a reason for what a tree did, see whether it does
#   the same on other samples.
# - **Reading a zero gain as "no effect".** The predictor may matter a great deal one step down.
#
# ### Exercise 3.4 ★★★ The fast search, in full
#
# Write the search for one predictor with a running sum, so that it does not go through all the
# rows again for each cut. `x` and `y` are NumPy arrays in no particular order, and `x` may repeat
# values. Return the best cut among those that leave at least `min_leaf` rows on each side. If
# several cuts tie, return any of them.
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
    order = x.argsort()
    x = x[order]
    running = (y[order] - y.mean()).cumsum()[:-1]
    n_left = np.arange(1, len(y))
    n_right = len(y) - n_left
    gains = running**2 / n_left + running**2 / n_right
    gains[x[:-1] == x[1:]] = -np.inf
    gains[np.minimum(n_left, n_right) < min_leaf] = -np.inf
    i = gains.argmax()
    return (x[i] + x[i + 1]) / 2


with folded():
    check("3.4", solution)

# %% [markdown]
# ### Exercise 3.7 ★★ Is it always temperature first?
#
# Our tree asked about temperature first. Guess how often that happens, and then find out. For each
# of the seeds below, simulate a survey of the same size as ours, and find its best split with at
# least ten rows on each side. In how many surveys is it on temperature?
#
# <details><summary>Hint</summary>
#
# Start from `finds_boundary`, or call `best_split`. A simulated survey also has the column
# `true_mean`, which is neither a predictor nor the target.
#
# </details>

# %%
seeds = range(50)
n_temperature = ...
check("3.7", n_temperature)


# %% tags=["hide-cell"]
# Solution to exercise 3.7
def solution():
    stump = tl.RegressionTree(max_depth=1, min_samples_leaf=10, cp=0)
    count = 0
    for seed in range(50):
        rows = simulate_biomass(240, seed)
        stump.fit(rows[["temperature", "moisture"]], rows["biomass"])
        count += stump.nodes().loc[0, "feature"] == "temperature"
    print(f"temperature first in {count} of 50 surveys")
    print("At this size, which predictor comes first is a toss-up.")
    return count


with folded():
    check("3.7", solution())

# %% [markdown]
# ### Exercise 3.8 ★★ Luck, or greed?
#
# You fit a tree to a simulated survey, and its root is not the split that you built into the
# simulation. Describe an experiment that would tell you whether sampling luck or greed is to
# blame, and what you would see in each case.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# Take the luck away, and see whether the miss remains. Fit the tree to the true means on an even
# grid, or to many fresh surveys of growing size. If luck was to blame, the roots of small surveys
# will vary, and those of large ones will settle on the split that you built in. If greed is to
# blame, they will settle on some other split, or, if no single split has any true gain, never
# settle at all. To confirm that greed costs something, force your own root, grow the rest as
# usual, and compare the SSE at the same number of leaves.
#
# Look for:
#
# - many surveys or noise-free data, and not just one more survey;
# - a change in the size of the surveys;
# - a different expected result for each of the two causes.
#
# </details>

# %% [markdown]
# Next, [lesson 4](04_overfitting_and_pruning.ipynb) asks how large a tree should be.
