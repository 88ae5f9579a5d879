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
# %% [markdown] unchecked={"80": "an estimate of working time", "75": "an estimate of working time"}
# # Lesson 11. Random forests
#
# What will a house sell for? We will answer with trees that are made worse on purpose, and find
# that their average gets a little better. Then we will ask the harder question: why did it name
# that price?
#
# By the end you can:
#
# - build a random forest in a few lines, and say what its extra randomness gains and loses;
# - choose the number of trees and `max_features`, and fit the same forest in scikit-learn;
# - measure importance when predictors overlap;
# - show how a prediction depends on one predictor, and take one prediction apart.
#
# Allow about 80 minutes for the first part and 75 for the second, exercises included.
#
# ## Part 1. Growing a forest
#
# ### The houses
#
# Each row is the sale of a house in Ames, Iowa. Dean De Cock compiled the table from the records
# of the city's assessor.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, load_ames, show
from treelab.course.pictures import ensembles

sales = load_ames()
sales.head(3).T

# %% tags=["hide-input"]
ax = charts.panels("", size=(6.4, 3.6))[0]
charts.dots(sales["living_area"], sales["sale_price"] / 1000, ax)
ax.set(xlabel=ensembles.AREA, ylabel=ensembles.PRICE)
ax.axvline(4000, color="black", linestyle="--", linewidth=1)
show(
    ax,
    "price-and-area",
    title="Larger houses cost more, but size is not the whole story",
    caption="Each dot is one sale. We will leave out those right of the dashed line.",
    alt="Price rises with living area, in a fan that widens. Five very large houses lie right of "
    "a dashed line, three of them at low prices.",
)

# %% [markdown]
# In his notes on the table, De Cock advises leaving out the five houses of over 4000 square feet.
# He thinks that three of their prices are probably not market values. We follow his advice. We
# also drop the neighbourhood, because scikit-learn's forest takes only numbers. Latitude and
# longitude still say where a house is. Prices will be in thousands of dollars.

# %%
houses = sales.query("living_area <= 4000")
X = houses.drop(columns=["sale_price", "neighbourhood"])
y = houses["sale_price"].to_numpy() / 1000
print(f"{len(X)} houses, {X.shape[1]} predictors")

# %% [markdown]
# That leaves 2925 houses and 13 predictors. Real data offer no fresh surveys, so we repeat our
# comparisons on several train/test splits. The first of them also serves for the examples.

# %%
from sklearn.model_selection import train_test_split

repeats = [train_test_split(X, y, random_state=s) for s in range(10)]
X_train, X_test, y_train, y_test = repeats[0]

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that you knew only the living area. For which houses would your
# predictions be furthest out, in dollars?
#
# <details><summary>The small ones</summary>
#
# No. At the left of the picture the dots lie in a narrow band.
#
# </details>
# <details><summary>The large ones</summary>
#
# Yes. The fan widens to the right, so the expensive houses will supply much of our squared error.
#
# </details>
# <details><summary>It would be the same for all</summary>
#
# No. Compare the height of the cloud at its two ends.
#
# </details>

# %% [markdown]
# ### Give the runner-up a turn
#
# [Lesson 8](08_averaging_trees.ipynb) ended at a floor. Averaging removes the errors that are
# each tree's own, but not those that the trees share. And bagged trees share a lot, because they
# all make the same greedy search on much the same rows.
#
# A random forest interferes with that search. *At each node, draw a few predictors at random, and
# take the best split among those alone.* The number drawn is `max_features`. Try it on eight
# made-up houses.

# %%
tiny = pd.DataFrame({
    "garage_cars": [1, 1, 1, 1, 2, 2, 2, 2],
    "living_area": [900, 900, 900, 1800, 900, 1800, 1800, 1800],
    "year_built": [1950, 1950, 2000, 1950, 2000, 1950, 2000, 2000],
})
tiny_price = pd.Series([100, 120, 140, 160, 200, 220, 260, 280])
tiny.assign(price=tiny_price)

# %% [markdown]
# Each predictor offers one cut, with four houses on each side. By the formula of
# [lesson 2](02_penguin_sse_split.ipynb), its gain is twice the squared gap between the two means.

# %%
for name in tiny:
    low, high = tiny_price.groupby(tiny[name]).mean()
    gain = 2 * (high - low) ** 2
    print(f"{name}: means {low:.0f} and {high:.0f}, gain {gain:.0f}")

# %% [markdown]
# The garage gains $2 \times (240 - 130)^2 = 24200$, the area 16200 and the year 9800. An ordinary
# tree always starts with the garage. Now offer the root only two of the three. There are three
# possible offers, all equally likely.
#
# | Offered | Winner |
# |---|---|
# | garage and area | garage |
# | garage and year | garage |
# | area and year | area |
#
# The runner-up now takes a third of the roots. With only one predictor on offer there is no
# contest, and each takes a third. To check, we grow many stumps on the same eight houses, so that
# the offer is the only thing left to chance.


# %%
def root_shares(X, y, max_features, samples):
    stump = tl.RegressionTree(max_depth=1, min_samples_split=2)
    stump.set_params(max_features=max_features)
    stumps = tl.bootstrap(stump, X, y, samples)
    shares = np.mean([s.feature_importances_ for s in stumps], axis=0)
    return pd.Series(shares, X.columns)


# %%
same_rows = [np.arange(8)] * 1000
shares = {m: root_shares(tiny, tiny_price, m, same_rows) for m in [3, 2, 1]}
pd.DataFrame(shares).rename_axis(columns="offered").round(2)

# %% [markdown]
# Apart from the luck of the draws, those are our pencil's shares. Now the real houses, with
# bootstrap samples. We offer each root either all the predictors, which is bagging, or four of
# them. About a third is a common first choice for regression.

# %%
bagged_roots = root_shares(X_train, y_train, 13, samples=100)
forest_roots = root_shares(X_train, y_train, 4, samples=100)

# %% tags=["hide-input"]
order = (bagged_roots + forest_roots).nlargest(8).index
axes = charts.panels("All offered", "Four offered", size=(7, 3.4), sharex=True, sharey=True)
for ax, roots in zip(axes, [bagged_roots, forest_roots], strict=True):
    charts.bars(roots[order], "share of the roots", ax, digits=2, pick=order[0])
show(
    axes,
    "who-takes-the-root",
    title="A short offer spreads the root among more predictors",
    caption="The predictors that most often take the root, in bootstrap samples of one training "
    "set.",
    alt="With all predictors offered, the number of garage spaces takes most roots. With four "
    "offered, six predictors each take a sizeable share.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** A tree's root was not offered the living area. Can that tree still use it?
#
# <details><summary>Never: it is hidden from the whole tree</summary>
#
# No. That would be one draw for each tree. A forest makes one for each node.
#
# </details>
# <details><summary>Only if no other predictor can split</summary>
#
# No. Wherever it is drawn, it competes on equal terms.
#
# </details>
# <details><summary>At any node that draws it</summary>
#
# Yes. Every node makes a new draw, so a strong predictor is only delayed.
#
# </details>

# %% [markdown]
# ### A forest in a few lines
#
# We grow the trees in full, since [lesson 8](08_averaging_trees.ipynb) showed that an average
# removes variance and keeps bias. No value is missing here, so we save time by keeping no
# surrogates.


# %%
def grow_forest(X, y, max_features=4, samples=50, seed=0):
    tree = tl.RegressionTree(cp=0, min_samples_split=2, max_surrogates=0)
    tree.set_params(max_features=max_features)
    return tl.bootstrap(tree, X, y, samples, random_state=seed)


# %% [markdown]
# A forest is only a list of trees. To predict, ask each one and take the mean. For classes, you
# would average the trees' probabilities in the same way.


# %%
def each_tree(forest, new):
    return np.array([tree.predict(new) for tree in forest])


def predict(forest, new):
    return each_tree(forest, new).mean(axis=0)


def rmse(predicted, truth):
    return np.sqrt(np.mean((predicted - truth) ** 2))


# %% [markdown]
# Grow a forest on each training set, and keep them for later. Each gets its own seed, or all the
# repeats would share one run of lucky or unlucky offers.

# %%
forests = []
for seed, (train, _, prices, _) in enumerate(repeats):
    forests.append(grow_forest(train, prices, seed=seed))

# %% [markdown]
# Its rivals are bagging, and one tree pruned by cross-validation. All three get the same training
# set and the same test set.


# %%
def three_errors(repeat):
    X_train, X_test, y_train, y_test = repeats[repeat]
    pruned = tl.RegressionTree(cp="minimum").fit(X_train, y_train)
    bag = grow_forest(X_train, y_train, max_features=13, seed=repeat)
    return {
        "pruned tree": rmse(pruned.predict(X_test), y_test),
        "bagging": rmse(predict(bag, X_test), y_test),
        "forest": rmse(predict(forests[repeat], X_test), y_test),
    }


# %%
errors = pd.DataFrame([three_errors(repeat) for repeat in range(10)])
print(errors.mean().round(1).to_dict())
for rival in ["pruned tree", "bagging"]:
    wins = np.sum(errors["forest"] < errors[rival])
    print(f"the forest beats {rival} in {wins} of {len(errors)}")

# %% tags=["hide-input"]
ax = charts.strips(errors, "test RMSE ($1000s)", digits=1)
show(
    ax,
    "tree-bag-and-forest",
    title="Averaging does most of the work on these houses",
    caption="Each dot is one train/test split.",
    alt="Three rows of dots. The pruned trees have much the highest errors. The rows for bagging "
    "and the forest overlap, with the forest's a little lower.",
)

# %% [markdown]
# The large step is from one tree, with an RMSE of 33.9, to bagging, with 27.4. The forest
# averages 26.9, and beats bagging in 9 of the 10 repeats. That is a small lead, but a fairly steady
# one on these houses.
#
# The surprise is that the forest leads at all. At every node we hid most of the predictors, often
# including the best. The next section finds out what made up for that.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Compare one tree of the forest with one tree of the bag. Which do you expect
# to predict better?
#
# <details><summary>The bag's tree</summary>
#
# Yes. It could take the best split at every node. The forest's tree often had to settle for less,
# and we are about to measure how much that adds to its variance.
#
# </details>
# <details><summary>The forest's tree</summary>
#
# No. A good average does not need good members. It needs members whose errors cancel.
#
# </details>

# %% [markdown]
# ### Noisier trees, less alike
#
# Recall the formula of [lesson 8](08_averaging_trees.ipynb). If one tree has variance $v$, and
# two trees grown on the same data have correlation $\rho$, then an average of $B$ trees has
# variance
#
# $$ \underbrace{\rho v}_{\text{shared}} + \underbrace{(1 - \rho) v}_{\text{own}} / B . $$
#
# A shorter offer should raise $v$ and lower $\rho$. Let us measure both.
#
# Be careful about what $\rho$ means. It is not the correlation of two trees' predictions across
# houses, which is high for any two sensible trees. It belongs to *one* house: if we collected new
# training data, would both trees' predictions for that house move up or down together?
#
# So we need several independent training sets. We deal ours into eight piles, like cards, and
# treat each pile as a small survey. On each we grow 10 trees, and ask them about the test houses.


# %%
def votes_by_pile(max_features, repeat):
    X_train, X_test, y_train, _ = repeats[repeat]
    votes = []
    for pile in range(8):
        rows = X_train.iloc[pile::8], y_train[pile::8]
        seed = 8 * repeat + pile
        forest = grow_forest(*rows, max_features, samples=10, seed=seed)
        votes.append(each_tree(forest, X_test))
    return np.array(votes)


# %% [markdown]
# The result is indexed by pile, tree and house, like the `votes` of
# [lesson 8](08_averaging_trees.ipynb), and we take it apart in the same way. A single tree's
# variance across piles is $v$. The variance among one pile's trees is their own part, and the
# rest of $v$ is shared.
#
# Whatever remains of a tree's squared error, after its variance, is squared bias and noise. With
# real data we cannot tell those two apart. But the noise is the same for every method, so any
# change in their sum is a change in bias.


# %%
def take_apart(max_features, repeat):
    *_, y_test = repeats[repeat]
    votes = votes_by_pile(max_features, repeat)
    variance = votes.var(axis=0, ddof=1).mean()
    shared = variance - votes.var(axis=1, ddof=1).mean()
    rest = np.mean((votes - y_test) ** 2) - variance
    return pd.Series({"v": variance, "shared": shared, "rest": rest})


# %% [markdown]
# We do this for five sizes of offer, on five of the train/test splits, and average.

# %%
measured = {}
for offered in [1, 2, 4, 8, 13]:
    rows = [take_apart(offered, repeat) for repeat in range(5)]
    measured[offered] = pd.DataFrame(rows)
parts = pd.DataFrame({m: table.mean() for m, table in measured.items()}).T
parts["rho"] = parts["shared"] / parts["v"]

# %% tags=["hide-input"]
axes = charts.panels("One tree's variance", "Two trees' correlation", size=(7, 3))
for ax, column, label in zip(axes, ["v", "rho"], ["variance", "correlation"], strict=True):
    ax.plot(parts[column], "o-", color=charts.ACCENT)
    ax.set(xlabel="max_features", ylabel=label, xticks=parts.index)
    ax.set_ylim(0, 1.1 * parts[column].max())
show(
    axes,
    "variance-and-correlation",
    title="A shorter offer makes trees noisier, but much less alike",
    caption="Measured on small, separate training sets. The right-hand end of each line is "
    "bagging.",
    alt="Going from all predictors to one, the variance of a tree rises by nearly half, "
    "while the correlation falls to less than a third of its value.",
)

# %% [markdown]
# Both move as expected, and $\rho$ moves by the larger factor. So their product, the floor, comes
# down. With very many trees the own part vanishes, and the squared error is that floor plus the
# bias and noise.

# %%
floor = parts[["shared", "rest"]].rename_axis("max_features")
floor = floor.assign(total=floor.sum(axis=1))
floor.rename(columns={"rest": "bias² + noise"}).round().astype(int)

# %% [markdown]
# Read the table from the bottom up. As the offer shrinks, the shared variance falls from 203 to
# 73. But bias and noise rise from 849 to 1032, since more and more splits go to weak predictors.
# This is the bias-variance trade-off again, and the total is lowest between the ends. How often
# does each half of the trade hold?

# %%
change = measured[4] - measured[13]
print(f"from 13 offered to 4, in {len(change)} repeats:")
print("  less shared variance in", np.sum(change["shared"] < 0))
print("  more bias in", np.sum(change["rest"] > 0))

# %% [markdown]
# In each of these repeats, the shared variance falls and the bias rises. The bias takes back much
# of the gain, which fits the forest's small lead over bagging. (These errors are squared. Their
# roots are larger than the RMSEs before, because a pile is a small training set.) On another table
# the balance may tip either way, so `max_features` is worth tuning.

# %% [markdown] tags=["quick-question"]
# **Quick question.** We add a hundred predictors of pure noise, and still offer each node four.
# What happens?
#
# <details><summary>The forest improves, since its trees are even less alike</summary>
#
# No. A low correlation is only half of the trade. Think about what a typical offer now holds.
#
# </details>
# <details><summary>The forest gets worse</summary>
#
# Yes. Most offers now hold nothing but noise, so most splits are wasted and the bias grows. Such
# a table needs a longer offer, as exercise 11.2 shows.
#
# </details>
# <details><summary>Nothing, since a tree ignores useless predictors</summary>
#
# No. It can ignore them only when it is offered something better.
#
# </details>

# %% [markdown]
# ### How many trees?
#
# We can answer that without touching the test set, by using the out-of-bag error of
# [lesson 8](08_averaging_trees.ipynb). We draw the samples ourselves, grow a larger forest, and
# blank out each tree's predictions for the houses that it saw.

# %%
n = len(X_train)
samples = np.random.default_rng(0).integers(n, size=(200, n))
large = grow_forest(X_train, y_train, samples=samples)

was_seen = np.array([np.isin(np.arange(n), rows) for rows in samples])
unseen = pd.DataFrame(each_tree(large, X_train)).mask(was_seen)
unseen.iloc[:5, :6].round().rename_axis(index="tree", columns="house")

# %% [markdown]
# The mean of a column, skipping the blanks, is that house's out-of-bag prediction. Using only the
# first few rows gives the error of a smaller forest. A house that all of those trees saw has no
# prediction, and pandas skips it too.

# %%
sizes = pd.Index([1, 2, 5, 10, 20, 50, 100, 200], name="number of trees")
curve = [rmse(unseen.head(size).mean(), y_train) for size in sizes]
curve = pd.Series(curve, sizes)
print(curve[[10, 50, 200]].round(1).to_dict())

# %% tags=["hide-input"]
ax = charts.lines(curve.to_frame("out of bag"), "RMSE ($1000s)", log=True, above={"out of bag": 20})
ax.set_xticks(sizes)
show(
    ax,
    "error-and-number-of-trees",
    title="The error levels off as trees are added",
    caption="The out-of-bag error of one forest as it grows. The horizontal scale is logarithmic.",
    alt="A curve that falls steadily up to twenty trees, and is nearly flat by two "
    "hundred. It does not turn up again.",
)

# %% [markdown]
# The error is 34.0 with 10 trees, 28.6 with 50 and 27.6 with 200. The formula explains why it
# levels off. $B$ appears only under the own part, so on average more trees can only help, and each
# doubling takes half as much off the squared error as the last. The number of trees is therefore
# not a setting to tune. Add trees until the curve is flat, or until you tire of waiting.
#
# The curve falls later than the formula says, because each house is predicted by only about a
# third of the trees. Among the first few trees, a house seldom has more than one or two to ask. Our
# usual forest is on the small side, to keep this lesson quick. For real work, use a few hundred
# trees, and compare a few values of `max_features` by their out-of-bag errors.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that going from a hundred trees to two hundred lowers some forest's
# expected squared error by four. How much more could any number of trees remove?
#
# <details><summary>About four more, in total</summary>
#
# Yes. The doubling removed half of what was left of the own part. The other half is all that
# remains above the floor.
#
# </details>
# <details><summary>About four with each further doubling</summary>
#
# No. Each doubling halves a part that is already smaller.
#
# </details>
# <details><summary>All of the rest</summary>
#
# No. The bias, the noise and the shared variance do not depend on the number of trees.
#
# </details>

# %% [markdown]
# ### The same forest in scikit-learn
#
# `RandomForestRegressor` follows our recipe: bootstrap samples, full trees and a mean. But
# remember to set `max_features`. Its default of 1.0 is a share, which means all the predictors,
# and gives plain bagging.

# %%
from sklearn.ensemble import RandomForestRegressor

library = RandomForestRegressor(50, max_features=4, random_state=0)
library.fit(X_train, y_train)
print("the default max_features:", RandomForestRegressor().max_features)

# %% [markdown]
# The two programs draw different random numbers, so their predictions cannot be equal. What would
# count as agreement? If the recipes are the same, their forest should be as close to ours as ours
# is to *itself with another seed*.

# %%
ours = predict(forests[0], X_test)
reseeded = predict(grow_forest(X_train, y_train, seed=1), X_test)
others = {"another seed": reseeded, "scikit-learn": library.predict(X_test)}
print(f"ours: test RMSE {rmse(ours, y_test):.1f}")
for name, theirs in others.items():
    error, gap = rmse(theirs, y_test), rmse(theirs, ours)
    print(f"{name}: test RMSE {error:.1f}, distance from ours {gap:.1f}")

# %% [markdown]
# Changing our seed moves the predictions by 7.0, as a root mean square, and changing the program
# moves them by 6.8. On this train/test split, scikit-learn's forest could pass for one more of
# ours.
#
# | Ours | scikit-learn's |
# |---|---|
# | `samples` | `n_estimators` |
# | The list of trees | `estimators_` |
# | `unseen.mean()` | `oob_prediction_`, after fitting with `oob_score=True` |
# | Averaging classification trees | `RandomForestClassifier`, whose default offer is the square root of the number of predictors |

# %% [markdown] tags=["quick-question"]
# **Quick question.** What does `RandomForestRegressor(max_features=1)` offer each node?
#
# <details><summary>All the predictors</summary>
#
# No. That needs a decimal point, which makes the number a share.
#
# </details>
# <details><summary>One predictor</summary>
#
# Yes. A whole number is a count. The decimal point is all that separates the most random forest
# from plain bagging.
#
# </details>

# %% [markdown]
# ### Summary of part 1
#
# - A random forest is bagging in which each node chooses among a new random draw of predictors.
# - A shorter offer lowers the variance that the trees share, and adds bias. On these houses that
#   leaves the forest a little ahead of bagging, and both are far better than one tree.
# - More trees bring the error down to a floor. Out-of-bag error shows when you are near it.
#
# ### Pitfalls of part 1
#
# - **Taking scikit-learn's default regressor for a random forest.** It is bagging.
# - **A short offer among many useless predictors.** Most nodes then have nothing to choose from.
# - **Reading much into a small lead.** Another seed alone changes a small forest's score.
#
# ### Exercises on growing forests
#
# ### Exercise 11.1 ★ Who takes the root?
#
# A table has ten predictors, whose gains at the root are all different. The root is offered three
# of them at random. What is the chance that the best of the ten takes the root? And the second
# best?
#
# <details><summary>Hint</summary>
#
# The second best needs two things: to be offered, and for the best to be missing from the places
# that are left.
#
# </details>

# %%
best_wins = ...
second_wins = ...
check("11.1", (best_wins, second_wins))


# %% tags=["hide-cell"]
# Solution to exercise 11.1
def solution():
    is_offered = 3 / 10
    best_is_absent = 1 - 2 / 9
    print(f"{is_offered:.3f} and {is_offered * best_is_absent:.3f}")
    return is_offered, is_offered * best_is_absent


with folded():
    check("11.1", solution())

# %% [markdown]
# ### Exercise 11.2 ★★ A table full of noise
#
# The cell below adds 40 columns of noise to the houses. Grow two forests of `n_trees` trees on
# `noisy_train`, one with each of the `offers` as its `max_features`, and find the test RMSE of
# each. Predict first which will win.
#
# <details><summary>Hint</summary>
#
# Use `grow_forest` with `samples=n_trees` and its default seed, and then `predict` and `rmse`.
#
# </details>

# %%
noise = np.random.default_rng(0).random((len(X), 40))
noisy_train = np.hstack([X_train, noise[: len(X_train)]])
noisy_test = np.hstack([X_test, noise[len(X_train) :]])
n_trees = 10
offers = [2, 25]
short_offer = ...
long_offer = ...
check("11.2", (short_offer, long_offer))


# %% tags=["hide-cell"]
# Solution to exercise 11.2
def solution():
    errors = []
    for offered in [2, 25]:
        forest = grow_forest(noisy_train, y_train, offered, samples=10)
        errors.append(rmse(predict(forest, noisy_test), y_test))
        print(f"{offered} offered: {errors[-1]:.3f}")
    return errors


with folded():
    check("11.2", solution())

# %% [markdown]
# ### Exercise 11.3 ★★ A forest for classes
#
# `chances` holds each tree's `predict_proba`, so it is indexed by tree, row and class. For each
# row, return the position of the class with the highest average probability. No averages tie.
#
# <details><summary>Hint</summary>
#
# Average over one axis, and then use `argmax` along another.
#
# </details>


# %%
def forest_classes(chances):
    return ...


check("11.3", forest_classes)


# %% tags=["hide-cell"]
# Solution to exercise 11.3
def solution(chances):
    return chances.mean(axis=0).argmax(axis=1)


with folded():
    check("11.3", solution)

# %% [markdown]
# ### Exercise 11.4 ★★ As random as possible?
#
# A colleague says: "The floor is $\rho v$, and one predictor per node gives the lowest $\rho$. So
# I always use `max_features=1`, and make up for the noisy trees by growing thousands." In a few
# sentences, say what is right in this, what is missing, and what you would do.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# It is true that a short offer makes the trees less alike, and that enough trees remove their own
# part of the variance. But the formula covers only variance. With one predictor on offer, a node
# cannot prefer a useful predictor to a useless one, which adds bias, and no number of trees
# removes bias. On our small training sets that outweighed the lower floor. I would try a few
# values, and compare their out-of-bag errors.
#
# Look for:
#
# - what more trees do remove;
# - bias, as the missing term;
# - a choice made on held-out or out-of-bag rows, and not on the test set.
#
# </details>

# %% [markdown]
# ## Part 2. Reading a forest
#
# One tree explains itself, but nobody can read a forest. We have to question it instead. Which
# predictors does it rely on? How does its answer change with one of them? And why did this house
# get this price?
#
# This part needs the cells above to have been run.
#
# ### Which predictors does it rely on?
#
# [Lesson 7](07_bootstrap_instability.ipynb) gave two measures of importance. A forest's
# importance by gain is the average of its trees', and is what scikit-learn's
# `feature_importances_` holds. It inherits their liking for predictors with many cuts. So we use
# permutation importance: shuffle a column of the test set, and see how far the RMSE rises.
#
# Our function takes a list of columns, and moves them all by the same shuffle. You will soon see
# why.


# %%
def shuffled_rmse(forest, test, prices, names):
    order = np.random.default_rng(0).permutation(len(test))
    moved = {name: test[name].to_numpy()[order] for name in names}
    return rmse(predict(forest, test.assign(**moved)), prices)


# %% [markdown]
# `importances` does that for several named groups of columns, and subtracts the error with
# nothing shuffled.


# %%
def importances(forest, test, prices, groups):
    before = rmse(predict(forest, test), prices)
    rises = {}
    for label, names in groups.items():
        rises[label] = shuffled_rmse(forest, test, prices, names) - before
    return pd.Series(rises)


# %% [markdown]
# We shuffle each predictor alone, and also the two that describe the garage together, for five of
# our forests.

# %%
groups = {name: [name] for name in X}
groups["whole garage"] = ["garage_cars", "garage_area"]
cases = list(zip(forests, repeats, strict=True))
found = []
for forest, (_, test, _, prices) in cases[:5]:
    found.append(importances(forest, test, prices, groups))
found = pd.DataFrame(found)

# %% tags=["hide-input"]
show(
    charts.bars(
        found[X.columns].mean().sort_values(ascending=False),
        "rise in test RMSE ($1000s)",
        digits=1,
        pick="living_area",
    ),
    "permutation-importance",
    title="The forests rely most on the living area",
    caption="The effect of shuffling one predictor, averaged over five train/test splits.",
    alt="Thirteen bars. Living area has much the longest, followed by the year built and the "
    "basement. The two garage predictors have short bars, and bedrooms one of the shortest.",
)

# %% [markdown]
# The living area leads. The garage looks minor, although it took most of the bagged trees' roots.
# But it is measured twice, in cars and in square feet, and that matters.
#
# #### When predictors overlap
#
# Take the extreme case first. We add a column that holds the living area again, in square metres.
# It brings no new information. What does it do to the importance of the original?


# %%
def with_copy(table):
    return table.assign(square_metres=table["living_area"] * 0.0929)


areas = {
    "original": ["living_area"],
    "copy": ["square_metres"],
    "both": ["living_area", "square_metres"],
}

# %%
copied = []
for seed, (train, test, train_prices, prices) in enumerate(repeats[:5]):
    forest = grow_forest(with_copy(train), train_prices, seed=seed)
    copied.append(importances(forest, with_copy(test), prices, areas))
copied = pd.DataFrame(copied)

# %%
print(f"with no copy: {found['living_area'].mean():.1f}")
print("with a copy:", copied.mean().round(1).to_dict())
falls = np.sum(copied["original"] < found["living_area"])
print(f"the original's importance falls in {falls} of {len(copied)}")

# %% [markdown]
# The importance of the living area drops from 17.8 to 11.6, and it falls in all 5 repeats. Yet size
# matters to buyers as much as ever. The forest now asks some of its questions about size in feet
# and the others in metres, so shuffling one column spoils only some of the answers. (The copy
# scores less than the original because the earlier column wins a tie.)
#
# Shuffling both at once gives 24.1, which is well above the sum of 11.6 and 6.2. To see why,
# suppose that a wrong size would move a prediction by some amount. If only half the questions get
# the wrong size, it moves about half as far, and the squared error grows by only a *quarter* as
# much. Two quarters do not make a whole.
#
# So shuffle overlapping predictors together. (Here that gives more than the area scored with no
# copy. With two columns, size is offered more often, and this forest leans on it more.) Now
# return to the garage.

# %%
garage = found[["garage_cars", "garage_area", "whole garage"]]
print(f"correlation {X['garage_cars'].corr(X['garage_area']):.2f}")
print(garage.mean().round(1).to_dict())
apart = garage["garage_cars"] + garage["garage_area"]
print("more than their sum in", np.sum(garage["whole garage"] > apart))

# %% [markdown]
# Its two measures have a correlation of 0.89. Alone they score 4.1 and 2.5, but together 10.1,
# which is more than their sum in every repeat. So before you call a predictor unimportant, look for
# others that say the same thing.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Shuffling the copy in square metres raises the error a good deal. What if we
# delete that column, and grow the forest again?
#
# <details><summary>The error rises by about as much</summary>
#
# No. Shuffling misleads trees that already rely on the column. New trees have never heard of it.
#
# </details>
# <details><summary>The error hardly changes</summary>
#
# Yes. We are back at the original table, which holds the same information. Permutation importance
# says what this forest uses, and not what a forest needs.
#
# </details>

# %% [markdown]
# ### How does the price depend on one predictor?
#
# Importance has no direction. Do more bedrooms raise the price? The obvious check is to group the
# houses by their bedrooms.

# %%
observed = houses.assign(price=y).groupby("bedrooms")
observed = observed[["price", "living_area"]].mean()
observed.loc[2:4].round().astype(int)

# %% [markdown]
# Houses with four bedrooms average 214, and those with two only 162. But they are also far
# larger, so this mixes up bedrooms with size.
#
# With a model we can change one thing at a time. Take a house, overwrite its number of bedrooms,
# leave all else as it is, and ask the forest again. Here are three houses, each asked three
# times.


# %%
def what_if(forest, rows, name, values):
    answers = [predict(forest, rows.assign(**{name: v})) for v in values]
    return pd.DataFrame(answers, pd.Index(values, name=name))


forest = forests[0]
three = what_if(forest, X_test.head(3), "bedrooms", [2, 3, 4])
three.assign(mean=three.mean(axis=1)).rename_axis(columns="house").round(1)

# %% [markdown]
# Each column follows one house. Each row's mean is the average prediction when all the houses are
# given that many bedrooms. For two bedrooms, it is the mean of 235.2, 113.3 and 266.7.
#
# Taken over all the houses, that average is the **partial dependence** of the prediction on
# bedrooms. Write $\hat f(a, z_i)$ for the prediction when the chosen predictor is set to $a$, and
# the others keep the values $z_i$ that they have in row $i$. Then
#
# $$ \text{partial dependence at } a = \frac{1}{n} \sum_{i=1}^{n} \hat f(a, z_i) . $$
#
# Every point of this curve averages over the *same* houses. In the grouped table, each row
# described different ones.

# %%
counts = [1, 2, 3, 4, 5]
dependence = what_if(forest, X_test, "bedrooms", counts).mean(axis=1)

# %% tags=["hide-input"]
both = pd.DataFrame({"partial dependence": dependence})
both.insert(0, "average sale", observed["price"])
ax = charts.lines(both, ensembles.PRICE, above={"average sale": 4}, below={"partial dependence": 4})
ax.set_xticks(counts)
show(
    ax,
    "bedrooms",
    title="With all else fixed, bedrooms hardly move the prediction",
    caption="The mean price of the houses that have each number of bedrooms, and the mean "
    "prediction when every test house is given that number.",
    alt="The average sale climbs steeply from two bedrooms to four. The partial dependence is "
    "almost flat.",
)

# %% [markdown]
# Is the flat line a quirk of one forest? We work out the change from two bedrooms to four for all
# of them.

# %%
changes = []
for trees, (_, test, _, _) in cases:
    two, four = what_if(trees, test, "bedrooms", [2, 4]).mean(axis=1)
    changes.append(four - two)
print(f"from {min(changes):.1f} to {max(changes):.1f}")

# %% [markdown]
# It lies between -1.9 and 1.9, which is next to nothing beside the gap in the grouped table. Once
# these forests know a house's size, they care little, on average, how many bedrooms it is cut into.
#
# scikit-learn has a function for this. On its own forest, it should match our recipe exactly. It
# wants columns of floats, and `method="brute"` asks for the calculation that we did. (To
# `what_if`, a list of one model is a forest like any other.)

# %%
from sklearn.inspection import partial_dependence

floats = X_test.astype(float)
theirs = partial_dependence(library, floats, ["bedrooms"], method="brute")
grid = theirs["grid_values"][0]
by_hand = what_if([library], X_test, "bedrooms", grid)
print("the same:", np.allclose(theirs["average"][0], by_hand.mean(axis=1)))

# %% [markdown]
# #### Look behind the average
#
# An average can hide differences, so it pays to draw the columns of `what_if` too. They are
# called **individual conditional expectation** curves, or ICE curves. Here they are for the
# living area.

# %%
curves = what_if(forest, X_test, "living_area", range(800, 4801, 250))

# %% tags=["hide-input"]
ax = ensembles.each_and_average(curves)
ax.axvspan(X_train["living_area"].max(), curves.index.max(), color=charts.SOFT, alpha=0.2, lw=0)
show(
    ax,
    "living-area-curves",
    title="The prediction rises with area, until the data run out",
    caption="ICE curves for twenty test houses, and the partial dependence over all of them. No "
    "training house is large enough to be in the shaded band.",
    alt="Thin lines at different heights rise with living area, around a thick average. All of "
    "them are flat in a shaded band at the right.",
)

# %% [markdown]
# Two warnings come with this picture. First, every curve is flat on the right. That says nothing
# about mansions: no tree has a cut out there, so a forest cannot extrapolate any more than a tree
# can.
#
# Second, overwriting a column can invent houses that could not be built. The living area includes
# the first floor, and we changed one without the other.

# %%
is_impossible = X_test["first_floor_area"] > 800
print(f"first floor larger than the house: {is_impossible.mean():.0%}")

# %% [markdown]
# At the left end of the curve, 84% of our invented houses have a first floor that is larger than
# the whole house. The forest answers anyway, but no sale can tell us whether it is right.
# Shuffling a column has the same weakness. When predictors are strongly related, trust a curve
# only for modest changes.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A predictor's partial dependence is perfectly flat. Does the forest ignore
# it?
#
# <details><summary>It must, or the curve would move</summary>
#
# No. The curve is an average, and opposite effects can cancel in it.
#
# </details>
# <details><summary>Not necessarily</summary>
#
# Yes. It might raise half the predictions and lower the others, as moisture did for the cool and
# warm quadrats of [lesson 3](03_cart_by_hand.ipynb). The ICE curves would show that.
#
# </details>

# %% [markdown]
# ### Why this price for this house?
#
# Start with one small tree, and the first house of the test set.

# %%
house = X_test.iloc[0]
small = tl.RegressionTree(max_depth=3, cp=0).fit(X_train, y_train)


def path_of(tree, house):
    visited = tree.explain(house).index
    return tree.nodes().loc[visited]


path_of(small, house)[["question", "prediction"]].round(1).fillna("(leaf)")

# %% [markdown]
# Every node has a mean, which is what the tree would predict if it stopped there. At the root it
# knows nothing about the house, and says 180.8. Each answer then moves that figure. We credit
# each move to the predictor that was asked about.
#
# - The garage holds fewer than three cars. The mean goes from 180.8 to 161.4, a move of $-19.4$.
# - The living area is above the cut. The mean goes on to 189.2, a move of $+27.8$.
# - The house was built after the cut. The mean ends at 215.6, a move of $+26.4$.
#
# A predictor's **contribution** is the sum of its moves. Each move starts where the last one
# ended, so the root's mean and the contributions must add up to the prediction. In code, `diff`
# finds the moves, and `shift` puts each beside the question that caused it.


# %%
def contributions(tree, house):
    path = path_of(tree, house)
    moves = path["prediction"].diff().shift(-1)
    totals = moves.groupby(path["feature"]).sum()
    return pd.Series({"start": path["prediction"].iloc[0], **totals})


print(contributions(small, house).round(1).to_dict())

# %% [markdown]
# A forest's prediction is the mean of its trees', so we can average their contributions, and the
# sum still comes out right. A predictor that is not on a tree's path contributes zero there.

# %%
by_tree = pd.DataFrame([contributions(tree, house) for tree in forest])
average = by_tree.fillna(0).mean()
print(f"start and contributions: {average.sum():.1f}")
print(f"the forest's prediction: {predict(forest, X_test.head(1))[0]:.1f}")

# %% tags=["hide-input"]
steps = average.drop("start").sort_values(key=abs, ascending=False)
shown = steps.head(6).rename(lambda name: f"{name} = {house[name]:g}")
shown["all the others"] = steps.iloc[6:].sum()
show(
    ensembles.waterfall(average["start"], shown),
    "one-prediction",
    title="From the average house to this one, a predictor at a time",
    caption="The forest's contributions for the first test house, largest first.",
    alt="A chain of bars leads from the mean price to a higher prediction. The living area and "
    "the year built push it up most, and the first floor, garage and basement pull it down a little.",
)

# %% [markdown]
# Both routes give 228.6. Now we can tell the owner why: the house is larger and newer than most,
# which outweighs its modest first floor and basement, and its lack of a third garage space.
#
# This is an exact account of what the forest did, but not the only possible one. When two
# predictors overlap, the one that is asked first takes the credit for what they share. A forest
# softens that, because its trees ask in different orders. And like everything in this part, it
# describes the model. As [lesson 7](07_bootstrap_instability.ipynb) showed, a split is not a
# cause.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Two houses have the same living area. Must it make the same contribution to
# both predictions?
#
# <details><summary>It must: the same value always has the same effect</summary>
#
# No. That holds in a linear model. In a tree, the other predictors decide which questions about
# area a house meets.
#
# </details>
# <details><summary>It need not: that depends on their other predictors</summary>
#
# Yes. They follow different paths, and the same area can be small for one node's houses and large
# for another's.
#
# </details>

# %% [markdown]
# ### Summary of part 2
#
# - Permutation importance says how much a forest relies on a predictor. Overlapping predictors
#   hide each other, so shuffle them together.
# - Partial dependence sets one predictor to the same value in every row, and averages the
#   predictions. ICE curves show the rows behind that average.
# - A prediction is the mean at the roots, plus the moves along its paths. Adding up the moves by
#   predictor gives the contributions.
#
# ### Pitfalls of part 2
#
# - **Dropping every predictor with a low importance.** Two that cover for each other may both go.
# - **Reading a curve where there are no data.** The forest answers even for impossible houses.
# - **Taking any of these for the effect of a change.** They describe predictions, and not causes.
#
# ### Exercises on reading forests
#
# ### Exercise 11.5 ★★ What is a fireplace worth?
#
# Among the test houses, how much higher is the mean price of those with exactly one fireplace
# than of those with none? And how much does the partial dependence of `forests[0]`, over the test
# houses, rise from no fireplace to one?
#
# <details><summary>Hint</summary>
#
# The first needs only `y_test` and a column of `X_test`. For the second, average each row of
# `what_if`.
#
# </details>

# %%
observed_gap = ...
dependence_gap = ...
check("11.5", (observed_gap, dependence_gap))


# %% tags=["hide-cell"]
# Solution to exercise 11.5
def solution():
    count = X_test["fireplaces"]
    gap = y_test[count == 1].mean() - y_test[count == 0].mean()
    answers = what_if(forests[0], X_test, "fireplaces", [0, 1])
    none, one = answers.mean(axis=1)
    print(f"observed {gap:.3f}, partial dependence {one - none:.3f}")
    return gap, one - none


with folded():
    check("11.5", solution())

# %% [markdown]
# ### Exercise 11.6 ★★★ One predictor's contribution
#
# `paths` has a list for each tree of a forest, which holds the nodes that one house visits. Each
# node is a pair: the predictor that it asks about, and its mean. The leaf comes last, with `None`
# for its predictor. Return the forest's contribution for the predictor `name`.
#
# <details><summary>Hint</summary>
#
# A path may ask about a predictor several times, or never. `itertools.pairwise(path)` gives each
# node with the next.
#
# </details>


# %%
def contribution(paths, name):
    return ...


check("11.6", contribution)


# %% tags=["hide-cell"]
# Solution to exercise 11.6
def solution(paths, name):
    from itertools import pairwise

    total = 0
    for path in paths:
        for (asked, before), (_, after) in pairwise(path):
            if asked == name:
                total += after - before
    return total / len(paths)


with folded():
    check("11.6", solution)

# %% [markdown]
# ### Exercise 11.7 ★★ Advise an owner
#
# An owner has seen the flat partial dependence on bedrooms, and concludes that building an extra
# bedroom onto her house would add nothing to its price. In a few sentences, say what the curve
# does show, and how you would use the forest to give her a better answer.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The curve changes the number of bedrooms while the living area stays fixed, which is like
# dividing a room in two. An extension adds area too, and the forest relies on area more than on
# anything else. The curve is also an average over many houses, and hers may differ. I would
# predict for her house as it is, and again with the bedrooms and the areas changed together. Even
# that only compares her with other houses that have sold. It does not prove what building would
# do.
#
# Look for:
#
# - what partial dependence holds fixed;
# - changing related predictors together, for her own house;
# - the difference between a prediction and a cause.
#
# </details>

# %% [markdown]
# Next, [lesson 12](12_boosting.ipynb) grows its trees one after another, each correcting those
# before it.
