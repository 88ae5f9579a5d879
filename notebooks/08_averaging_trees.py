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

# %% [markdown] unchecked={"40": "an estimate of reading time"}
# # Lesson 8. Averaging trees
#
# Each bootstrap tree is wrong in its own way. What happens if we ask them all and take the
# average?
#
# By the end you can divide a model's error into bias, variance and noise, say what pruning and
# averaging each do to them, and score an average of trees without a test set. Allow about 40
# minutes.
#
# ## Bagging
#
# Grow a large tree on each of many bootstrap samples, and average their predictions. This is
# **bagging**, short for bootstrap aggregating, and a model made of many in this way is an
# **ensemble**. With `tl.bootstrap` it takes two lines.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, illustrations, show, simulate_biomass

predictors = ["temperature", "moisture"]
full = tl.RegressionTree(cp=0, min_samples_split=4, min_samples_leaf=2)


def bagged(plots, new_plots, n_trees=25):
    trees = tl.bootstrap(full, plots[predictors], plots["biomass"], samples=n_trees)
    return np.mean([tree.predict(new_plots) for tree in trees], axis=0)


# %% [markdown]
# Its rivals are the full tree alone, and the same tree pruned by the 1-SE rule.


# %%
def unpruned(plots, new_plots):
    return full.fit(plots[predictors], plots["biomass"]).predict(new_plots)


def pruned(plots, new_plots):
    X, y = plots[predictors], plots["biomass"]
    cp = tl.one_se_rule(tl.cp_table(full, X, y))["cp"]
    return full.fit(X, y).prune(cp=cp).predict(new_plots)


# %% [markdown]
# To see what each has learnt, we ask for predictions on a fine grid that covers the whole map.

# %%
grid = illustrations.biomass_grid()
methods = {"full tree": unpruned, "pruned tree": pruned, "bagged trees": bagged}
maps = {name: method(tl.load_biomass(), grid) for name, method in methods.items()}

# %% tags=["hide-input"]
axes = illustrations.surfaces({"the truth": grid["true_mean"], **maps})
show(
    axes,
    "three-fitted-surfaces",
    title="An average of step functions can follow a slope",
    caption="The true mean biomass, and three fits to the same plots.",
    alt="Four maps. The truth has two smooth slopes that meet at a sharp edge. The full tree "
    "is a noisy patchwork, the pruned tree is a few flat boxes, and the bagged trees give "
    "a softer picture that keeps the edge.",
)

# %% [markdown]
# The trees put their steps in different places, so their average has many small steps, and comes
# closer to a slope than any one tree can.
#
# ## Bias and variance
#
# One picture proves little. Imagine repeating the survey many times, and fitting a model $\hat f$
# to each. At one spot on the map, where the true mean is $f$, the predictions scatter around their
# own average $\bar f$. The identity of lesson 2, with the truth as the guess, divides their mean
# squared error in two. A new plot adds its own noise, of variance $\sigma^2$:
#
# $$ \text{expected squared error} = \underbrace{(\bar f - f)^2}_{\text{bias}^2} + \underbrace{\text{mean of } (\hat f - \bar f)^2}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}} . $$
#
# **Bias** is the error that the method makes on average. **Variance** is how much it changes from
# survey to survey. With real data we could not measure either, but here we can simulate as many
# surveys as we like.

# %%
surveys = [simulate_biomass(240, seed) for seed in range(40)]
predictions = {
    name: np.array([method(plots, grid) for plots in surveys]) for name, method in methods.items()
}


# %% [markdown]
# Each array has a row for each of the 40 surveys, and a column for each spot. We compute both
# terms at every spot, and average them over the map. One correction is needed. An average of so
# few fits still wobbles, by their variance over their number, and we take that off so as not to
# mistake it for bias.


# %%
def decompose(fits):
    bias = fits.mean(axis=0) - grid["true_mean"]
    variance = fits.var(axis=0, ddof=1).mean()
    return {"bias squared": np.mean(bias**2) - variance / len(fits), "variance": variance}


parts = pd.DataFrame({name: decompose(fits) for name, fits in predictions.items()}).T
parts.assign(total=parts.sum(axis=1)).round(2)

# %% tags=["hide-input"]
axes = charts.panels("Bias squared", "Variance", size=(8, 2.4), sharex=True, sharey=True)
for ax, part in zip(axes, parts, strict=True):
    charts.bars(parts[part], "squared biomass units", ax, digits=2, pick="bagged trees")
show(
    axes,
    "bias-and-variance",
    title="Averaging removes more variance than pruning, and adds less bias",
    caption="The two avoidable parts of the error, averaged over the map. The noise is the same "
    "for every method.",
    alt="The full tree has little bias and much variance. Pruning more than halves the "
    "variance and raises the bias. Bagging has the least variance, with a bias between "
    "the other two.",
)

# %% [markdown]
# The full tree is nearly right on average, and almost all of its error is variance: 3.96. Pruning
# does help with that, and cuts it to 1.78. But a few flat boxes cannot follow the slopes, so the
# squared bias rises from 0.12 to 0.52. This is the **bias-variance trade-off**.
#
# Bagging cuts the variance further, to 1.16, and raises the squared bias only to 0.23.
#
# ### Why not zero?
#
# Let $v$ be the variance of one bootstrap tree's prediction at some spot, over repeated surveys.
# If $B$ such trees were independent, their average would have variance $v/B$. But they are grown
# from the same survey, and share its accidents. Let $\rho$ be the correlation between the
# predictions of any two. The variance of their sum has $B$ terms of $v$ and $B(B-1)$ covariances
# of $\rho v$. Dividing by $B^2$ gives
#
# $$ \text{variance of the average} = \rho v + \frac{1 - \rho}{B} \, v . $$
#
# More trees shrink the second term, and do no harm. The first term stays.
#
# ## A test set for free
#
# Each bootstrap sample leaves some plots out. Those plots are **out of bag** for that tree, which
# can therefore be tested on them. So we predict each plot from only the trees that never saw it.

# %%
plots = tl.load_biomass()
X, y = plots[predictors], plots["biomass"].to_numpy()
samples = np.random.default_rng(0).integers(len(y), size=(200, len(y)))
each_tree = np.array([tree.predict(X) for tree in tl.bootstrap(full, X, y, samples=samples)])
is_out = np.array([~np.isin(np.arange(len(y)), rows) for rows in samples])
print(f"out of bag: {is_out.mean():.1%}")


# %% [markdown]
# A plot is out of bag for 36.6% of the trees, which is plenty to average. We compare the result
# with the training error, and with the error on a large new survey.


# %%
def rmse(predicted, observed):
    return np.sqrt(np.mean((predicted - observed) ** 2))


new = simulate_biomass(5000, seed=100)
print(f"training:   {rmse(each_tree.mean(axis=0), y):.2f}")
print(f"out of bag: {rmse(each_tree.mean(axis=0, where=is_out), y):.2f}")
print(f"new plots:  {rmse(bagged(plots, new, n_trees=len(samples)), new['biomass']):.2f}")

# %% [markdown]
# The training error of 1.08 is a fantasy. The out-of-bag error, 2.26, is very near the 2.27 on new
# plots, and it cost no extra fits.
#
# ## Where to go from here
#
# We have paid for this accuracy: nobody can read hundreds of trees. Two families of methods accept
# that price, and both are built from the parts that you now know.
#
# A **random forest** attacks the term $\rho v$. At each split it offers the tree only a random few
# of the columns, so that the trees resemble each other less.
#
# **Boosting** attacks bias. It fits a small tree, then another to the errors that remain, and so
# on, adding a fraction of each to the prediction. Unlike bagging, it can overfit if it goes on too
# long.
#
# scikit-learn has both, as `RandomForestRegressor` and `HistGradientBoostingRegressor`, with twins
# for classification.
#
# ## Summary
#
# - Expected squared error is squared bias, plus variance, plus noise.
# - A full tree has low bias and high variance. Pruning lowers the variance and raises the bias.
# - Bagging lowers the variance further, at little cost in bias, but cannot be read.
# - Out-of-bag predictions give an honest error with no rows set aside.
#
# ## Pitfalls
#
# - **Pruning hard before averaging.** Averaging removes variance, and cannot remove the bias that
#   pruning added.
# - **Scoring a bag on its training rows.** Most of its trees have seen each row.
# - **Expecting more trees to fix everything.** What they share does not average out.
# - **Expecting an average to extrapolate.** It is still an average of training targets.
#
# ## Exercises
#
# ### Exercise 8.1 ★ The limit of averaging
#
# Trees have the variance and the correlation below. What is the variance of an average of
# `n_trees` of them? And what would it be with infinitely many?
#
# <details><summary>Hint</summary>
#
# Use the formula under "Why not zero?". Which of its terms depends on the number of trees?
#
# </details>

# %%
variance, correlation, n_trees = 4.0, 0.25, 10
of_average, in_the_limit = ..., ...
check("8.1", (of_average, in_the_limit))


# %% tags=["hide-cell"]
# Solution to exercise 8.1
def solution():
    shared, own = 0.25 * 4.0, (1 - 0.25) * 4.0
    print(f"{shared + own / 10:.2f}, falling towards {shared:.2f}")
    return shared + own / 10, shared


with folded():
    check("8.1", solution())


# %% [markdown]
# ### Exercise 8.2 ★★★ Out-of-bag error for classes
#
# `chances` is an array with a row for each tree and a column for each training row, which holds
# the tree's probability of the event. `samples` holds each tree's row numbers, and `is_event` the
# truth. Average the out-of-bag probabilities of each row, predict the event above one half, and
# return the share of rows that are wrong. Leave out any row that was never out of bag.
#
# <details><summary>Hint</summary>
#
# Build `is_out` as in the lesson. `is_out.any(axis=0)` tells you which rows to keep.
#
# </details>


# %%
def out_of_bag_error(chances, samples, is_event):
    return ...


check("8.2", out_of_bag_error)


# %% tags=["hide-cell"]
# Solution to exercise 8.2
def solution(chances, samples, is_event):
    out = np.array([~np.isin(np.arange(len(is_event)), rows) for rows in samples])
    kept = out.any(axis=0)
    averages = chances[:, kept].mean(axis=0, where=out[:, kept])
    return np.mean((averages > 0.5) != is_event[kept])


with folded():
    check("8.2", solution)


# %% [markdown]
# ### Exercise 8.3 ★★★ Boosting
#
# Start by predicting the mean of `y` for every row. Then, `rounds` times, fit
# `tl.RegressionTree(max_depth=1, cp=0)` to what is still unexplained, and add `rate` times its
# predictions to yours. Return the final predictions for `X`.
#
# <details><summary>Hint</summary>
#
# What is unexplained is `y` less your current predictions, and it changes in every round.
#
# </details>


# %%
def boost(X, y, rounds, rate):
    return ...


check("8.3", boost)


# %% tags=["hide-cell"]
# Solution to exercise 8.3
def solution(X, y, rounds, rate):
    predicted = np.full(len(y), y.mean())
    for _ in range(rounds):
        predicted += rate * tl.RegressionTree(max_depth=1, cp=0).fit(X, y - predicted).predict(X)
    return predicted


with folded():
    check("8.3", solution)

# %% [markdown]
# Next, [lesson 9](09_your_own_data.ipynb) takes a tree from a messy file to a prediction.
