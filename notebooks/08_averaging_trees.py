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
# %% [markdown] unchecked={"90": "an estimate of working time"}
# # Lesson 8. Averaging trees
#
# In [lesson 7](07_bootstrap_instability.ipynb), every bootstrap sample gave a different tree,
# each wrong in its own way. What happens if we ask them all, and take the average?
#
# By the end you can:
#
# - build an average of trees, and say why it beats one tree on the biomass data;
# - divide a model's error into bias, variance and noise;
# - work out how far adding trees can help;
# - score an average with no test set, and tell when that score is wrong.
#
# Allow about 90 minutes, exercises included, and half an hour more for the two with three stars.
#
# ## Ask several trees
#
# We return to the biomass data, where we know the truth. Take one spot on the map, cool and
# fairly dry. We use *full* trees, which are unpruned and may have leaves of only two quadrats. We
# grow five, each on its own bootstrap sample, and ask each for the biomass there.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, illustrations, show
from treelab.course.pictures import averaging

# %%
quadrats = tl.load_biomass()
predictors = ["temperature", "moisture"]
full = tl.RegressionTree(cp=0, min_samples_split=4, min_samples_leaf=2)


def columns(survey):
    return survey[predictors], survey["biomass"]


# %%
from treelab.course.biomass import true_biomass

spot = pd.DataFrame({"temperature": [2.5], "moisture": [2.5]})
five_trees = tl.bootstrap(full, *columns(quadrats), samples=5)
answers = np.array([tree.predict(spot)[0] for tree in five_trees])
print("the trees:", *answers.round(2))
print(f"average {answers.mean():.2f}, truth {true_biomass(2.5, 2.5):.2f}")

# %% [markdown]
# The answers run from 1.83 to 6.90, so any one tree may be far out. But some are too high and
# others too low, and in the average their errors partly cancel. It is 4.23, against a truth of
# 4.25. To land that close is luck; we will soon measure what is typical.
#
# Averaging trees grown on bootstrap samples is called **bagging**, short for bootstrap
# aggregating. A model made of many models is an **ensemble**. The function below bags 25 trees,
# and returns their average prediction for some new rows.


# %%
def each_tree(survey, new, samples):
    trees = tl.bootstrap(full, *columns(survey), samples=samples)
    new = new[predictors]
    return np.array([tree.predict(new) for tree in trees])


def bagged(survey, new):
    return each_tree(survey, new, samples=25).mean(axis=0)


# %% [markdown]
# Its rivals are one full tree, and that tree pruned by the 1-SE rule of
# [lesson 4](04_overfitting_and_pruning.ipynb).

# %%
from sklearn.base import clone


def full_tree(survey, new):
    return clone(full).fit(*columns(survey)).predict(new)


def pruned(survey, new, cp="1se"):
    tree = clone(full).set_params(cp=cp)
    return tree.fit(*columns(survey)).predict(new)


# %% [markdown]
# To see what each has learnt, we ask for predictions at evenly spaced spots all over the map.

# %%
spots = illustrations.biomass_grid()
methods = {"full tree": full_tree, "pruned tree": pruned, "bagged": bagged}
maps = {name: method(quadrats, spots) for name, method in methods.items()}

# %% tags=["hide-input"]
show(
    illustrations.surfaces({"the truth": spots["true_mean"], **maps}),
    "three-fitted-surfaces",
    title="An average of trees has smaller steps than one tree",
    caption="The true mean biomass, and three fits to the same survey.",
    alt="Four maps. The truth has two smooth slopes that meet at a sharp edge. The full tree "
    "is a noisy patchwork, the pruned tree is a few flat boxes, and the bagged trees give "
    "a softer picture that keeps the edge.",
)

# %% [markdown]
# The trees put their steps in different places. Their average therefore has many small steps, and
# looks more like the true slopes.

# %% [markdown] tags=["quick-question"]
# **Quick question.** What if we averaged many full trees, all grown on the original survey, with
# no resampling?
#
# <details><summary>We would get the same map as one full tree</summary>
#
# Yes. The same rows give the same tree every time. Averaging can only help if the trees differ,
# and the bootstrap is what makes them differ.
#
# </details>
# <details><summary>We would get the bagged map</summary>
#
# No. Think about what would make one of those trees differ from the next.
#
# </details>
# <details><summary>We would get the truth</summary>
#
# No. Copies of one tree all repeat the same mistakes.
#
# </details>

# %% [markdown]
# ## Two ways to be wrong
#
# One survey shows only what happened once. Our data are simulated, so we can run 40 fresh surveys
# and apply each method to every one. For each method that gives an array with a row for each
# survey and a column for each spot.

# %%
from treelab.course import simulate_biomass

surveys = [simulate_biomass(240, seed) for seed in range(40)]
fits = {}
for name, method in methods.items():
    fits[name] = np.array([method(survey, spots) for survey in surveys])

# %% [markdown]
# So many maps would be hard to compare. Instead we walk along one line of the map, from dry to
# wet at a cool temperature, and draw all 40 fits on top of each other. We start with two
# extremes: the full tree, and a stump.

# %% tags=["hide-input"]
on_line = np.isclose(spots["temperature"], 2.5)
line = spots[on_line]
stump = tl.RegressionTree(max_depth=1, cp=0)
stumps = np.array([stump.fit(*columns(survey)).predict(line) for survey in surveys])
extremes = {"full tree": fits["full tree"][:, on_line], "stump": stumps}
show(
    averaging.around_the_truth(line, extremes),
    "fits-around-the-truth",
    title="Fits can scatter widely, or miss the truth together",
    caption="Predictions at a temperature of 2.5. Each thin line comes from one survey.",
    alt="Two panels. The full trees scatter widely, but their average follows the rising true "
    "line. The stumps lie in a narrow, flat band, far too high at the dry end and far too low at "
    "the wet end.",
)

# %% [markdown]
# The full trees are all over the place, yet their average lies close to the truth. This is the
# instability of [lesson 7](07_bootstrap_instability.ipynb). The scatter of the fits from survey
# to survey is called the method's **variance**.
#
# The stumps have the opposite fault. They agree with each other, and are wrong together: too high
# on the dry side, and too low on the wet side. More surveys would not mend that. The gap between
# the average fit and the truth is the method's **bias**.
#
# ### With a pencil
#
# Let us put numbers on both. Suppose that the truth at some spot is 6, and that four surveys give
# predictions of 2, 6, 10 and 14.
#
# - The predictions average 8, so the bias is $8 - 6 = 2$, and its square is 4.
# - Their distances from that average are $-6$, $-2$, $2$ and $6$. The variance is the mean of
#   their squares, $(36 + 4 + 4 + 36) / 4 = 20$.
# - Their errors against the truth are $-4$, $0$, $4$ and $8$. The mean squared error is
#   $(16 + 0 + 16 + 64) / 4 = 24$.

# %%
truth = 6
four = np.array([2, 6, 10, 14])
for name, centre in [("average", four.mean()), ("truth", truth)]:
    squares = (four - centre) ** 2
    print(f"around the {name}:", four - centre, squares, squares.mean())

# %% [markdown]
# The squared bias and the variance add up to the mean squared error: $4 + 20 = 24$. That is no
# accident. [Lesson 2](02_penguin_sse_split.ipynb) showed that the squared error around any guess
# is the squared error around the mean, plus the squared distance from the mean to the guess. Here
# the "guess" is the truth.
#
# There is one more part. A new quadrat does not hold exactly the true mean: it has noise of its
# own, with variance $\sigma^2$. No fit can know that noise, so it adds to the error of every
# method alike. Write $f$ for the truth, $\hat f$ for one survey's prediction, and $\bar f$ for
# the average prediction over surveys. Then
#
# $$ \text{expected squared error} = \underbrace{(\bar f - f)^2}_{\text{bias}^2} + \underbrace{\text{mean of } (\hat f - \bar f)^2}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}} . $$

# %% [markdown] tags=["quick-question"]
# **Quick question.** A method ignores the data, and always predicts a biomass of six. What is its
# error made of, apart from noise?
#
# <details><summary>Only variance</summary>
#
# No. Variance is how much the prediction changes from survey to survey, and this one never
# changes.
#
# </details>
# <details><summary>Only bias</summary>
#
# Yes. It is perfectly stable, and wrong nearly everywhere. Low variance is no virtue by itself.
#
# </details>
# <details><summary>Both</summary>
#
# No. Draw its fits from many surveys: how far apart are they?
#
# </details>

# %% [markdown]
# ## What pruning and bagging do to each
#
# Pruning and bagging both start from full trees. Here is what they make of the same line.

# %% tags=["hide-input"]
tamed = {name: fits[name][:, on_line] for name in ["pruned tree", "bagged"]}
axes = averaging.around_the_truth(line, tamed)
show(
    axes,
    "pruned-and-bagged-fits",
    title="Both narrow the scatter, but pruning flattens the ends",
    caption="The same line of the map, and the same surveys.",
    alt="Two panels. The average pruned tree is a little too high at the dry end and too low at "
    "the wet end. The bagged fits form a band around the truth, and their average stays closer.",
)

# %% [markdown]
# To measure what we see, we do the pencil work at every spot, and average over the map. The code
# makes two small corrections for having a limited number of surveys.

# %% [markdown] tags=["aside"]
# <details><summary>Aside: the two corrections</summary>
#
# The pencil example treated its four surveys as all that there could be. Ours are only a sample
# of the possible surveys, so we use the sample variance, with `ddof=1`.
#
# And our average fit is not quite the average over all possible surveys. It wobbles, with a
# variance equal to that of the fits divided by their number. Even a method with no bias would
# seem to have that much squared bias, so we subtract it.
#
# </details>


# %%
def decompose(by_survey):
    bias = by_survey.mean(axis=0) - spots["true_mean"]
    variance = by_survey.var(axis=0, ddof=1).mean()
    wobble = variance / len(by_survey)
    return {"bias squared": np.mean(bias**2) - wobble, "variance": variance}


parts = pd.DataFrame({name: decompose(fits[name]) for name in fits}).T
parts.assign(total=parts.sum(axis=1)).round(2)

# %% tags=["hide-input"]
axes = charts.panels("Bias squared", "Variance", size=(7, 2.4), sharex=True, sharey=True)
for ax, part in zip(axes, parts, strict=True):
    charts.bars(parts[part], "squared biomass units", ax, digits=2, pick="bagged")
show(
    axes,
    "bias-and-variance",
    title="Here bagging removes more variance than pruning does",
    caption="The two avoidable parts of the error, averaged over the biomass map. The noise is "
    "the same for every method.",
    alt="The full tree has little bias and much variance. Pruning more than halves the "
    "variance and raises the bias. Bagging has the least variance, with a bias between "
    "the other two.",
)

# %% [markdown]
# Almost all of the full tree's avoidable error is variance: 3.96. Pruning cuts that to 1.78, but
# raises the squared bias from 0.12 to 0.52. Accepting more of one to get less of the other is the
# **bias-variance trade-off**.
#
# Bagging gets a better deal. It cuts the variance to 1.16, and raises the squared bias only to
# 0.23. That rise is not from averaging, which leaves bias as it is. It comes from the bootstrap:
# each tree sees only about two thirds of the quadrats, and follows the truth a little less
# closely.
#
# The 1-SE rule prunes hard. Would pruning at the lowest `xerror` do as well as bagging?

# %%
gentle = np.array([pruned(survey, spots, "minimum") for survey in surveys])
print(pd.Series(decompose(gentle)).round(2).to_dict())

# %% [markdown]
# Its squared bias, 0.27, is close to bagging's. But its variance is still 1.75.
#
# Those are averages. To see how often the order holds, we compare the methods in pairs, on the
# same survey.

# %%
true_mean = spots["true_mean"].to_numpy()


def wins(one, other):
    errors = [np.mean((fit - true_mean) ** 2, 1) for fit in (one, other)]
    return f"{np.sum(errors[0] < errors[1])} of {len(surveys)}"


print("1-SE beats full:     ", wins(fits["pruned tree"], fits["full tree"]))
print("bagged beats 1-SE:   ", wins(fits["bagged"], fits["pruned tree"]))
print("bagged beats minimum:", wins(fits["bagged"], gentle))

# %% [markdown]
# The 1-SE tree beats the full tree in 39 of the 40 surveys. Bagging beats the 1-SE tree in 35,
# and the tree at the minimum in 32.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You bag stumps instead of full trees. What do you expect?
#
# <details><summary>An even lower error, since stumps are steadier</summary>
#
# No. They are steadier, but variance is not what is wrong with them.
#
# </details>
# <details><summary>No variance and no bias</summary>
#
# No. An average of many fits is centred where the single fits are centred.
#
# </details>
# <details><summary>A poor fit, with a large bias</summary>
#
# Yes. No stump can show that moisture helps on one side of the map and harms on the other, and
# nor can a sum of stumps. Averaging removes variance, so give it trees with little bias.
#
# </details>

# %% [markdown]
# ## Why more trees stop helping
#
# The mean of $B$ independent values has $1/B$ of the variance of one. So 25 trees might have been
# expected to remove nearly all the variance, and they did not. To find out why, we keep each
# tree's prediction instead of only their average.

# %%
votes = np.array([each_tree(survey, spots, 25) for survey in surveys])
print("surveys, trees, spots:", votes.shape)

# %% [markdown]
# Look at a single spot, in the first six surveys.

# %% tags=["hide-input"]
here = on_line & np.isclose(spots["moisture"], 2.5)
at_spot = pd.DataFrame({f"survey {k}": votes[k][:, here][:, 0] for k in range(6)})
ax = charts.strips(at_spot, "predicted biomass at one spot", digits=1)
charts.mark(ax, "", x=true_mean[here][0])
show(
    ax,
    "trees-share-their-survey",
    title="Trees from one survey share that survey's luck",
    caption="Each dot is one bootstrap tree, and each thick mark is the bagged prediction of "
    "one survey. The dashed line is the truth.",
    alt="Six rows of dots. The dots in a row scatter around that row's mean, and the means "
    "themselves differ, some above the truth and some below.",
)

# %% [markdown]
# There are two kinds of scatter here.
#
# - *Within a survey*, the trees differ because each drew its own bootstrap sample. Call the
#   variance of this part $u$.
# - *Between surveys*, the trees gather around different centres, because each survey had its own
#   luck. If the quadrats near this spot happened to be lush, its trees tend to predict too much,
#   since they all draw from those quadrats. Call the variance of this shared part $s$.
#
# One tree's prediction is its survey's centre plus its own deviation from that centre. Whatever
# the survey's luck, the deviations average zero. So the two parts are uncorrelated, their
# variances add, and one tree has variance $s + u$.
#
# Now average $B$ trees from one survey. Their own deviations are independent, so that part
# shrinks to $u / B$. But the centre is the same for all of them, and averaging copies of one
# number changes nothing. So
#
# $$ \text{variance of the average} = s + \frac{u}{B} . $$
#
# Let us test that. We measure $s$ and $u$ from only the first five trees of each survey. The
# variance within a survey is $u$. The variance of a single tree across surveys is $s + u$, so $s$
# is the difference.

# %%
first_five = votes[:, :5]
own = first_five.var(axis=1, ddof=1).mean()  # across a survey's trees
one_tree = first_five.var(axis=0, ddof=1).mean()  # across surveys
shared = one_tree - own
print(f"one tree {one_tree:.2f} = shared {shared:.2f} + own {own:.2f}")

# %% [markdown]
# Of one tree's variance of 4.74, the shared part is 0.97 and its own part is 3.77. (That total is
# more than the full tree's, because the bootstrap adds luck of its own.) Now the formula can
# predict the variance of the whole ensemble.

# %%
print(f"formula:  {shared + own / 25:.2f}")
print(f"measured: {parts.loc['bagged', 'variance']:.2f}")

# %% tags=["hide-input"]
measured = {n: votes[:, :n].mean(axis=1).var(axis=0, ddof=1).mean() for n in range(1, 26)}
show(
    averaging.variance_floor(pd.Series(measured), shared, own),
    "variance-floor",
    title="More trees bring the variance down to a floor",
    caption="The variance of the bagged prediction, averaged over the map.",
    alt="The measured variance and the formula lie almost on top of each other. Both fall "
    "steeply over the first few trees, and level off just above a dashed line.",
)

# %% [markdown]
# The formula gives 1.12, and we measured 1.16. Most of what is left is the shared part, which no
# number of trees can remove. More trees cost only time: they cannot raise the variance, and they
# leave the bias as it is.
#
# ### The same formula, with a correlation
#
# Books usually write this in other letters. Let $v = s + u$ be the variance of one tree. Two
# trees from the same survey have only the shared part in common, so their covariance is $s$, and
# their correlation is that part's share of the variance, $\rho = s / v$. Then $s = \rho v$ and
# $u = (1 - \rho) v$, which gives
#
# $$ \text{variance of the average} = \rho v + \frac{1 - \rho}{B} \, v . $$
#
# The more alike the trees are, the higher the floor $\rho v$.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You go from twenty-five bagged trees to a thousand. What happens to the
# variance on our map?
#
# <details><summary>It falls to a fortieth</summary>
#
# No. Only the trees' own part does, and that was already small.
#
# </details>
# <details><summary>It falls only a little</summary>
#
# Yes. The own part all but vanishes, and the shared part stays.
#
# </details>
# <details><summary>It rises, because so many trees overfit</summary>
#
# No. Each tree is grown without regard to the others, so adding more only steadies the average.
#
# </details>

# %% [markdown]
# ## A score with no test set
#
# With real data there are no fresh surveys to score on. But bagging has held-out rows built in. A
# bootstrap sample misses some quadrats, which are **out of bag** for that tree. We draw 100
# samples ourselves, so that we can see which.

# %%
rng = np.random.default_rng(0)
samples = rng.integers(240, size=(100, 240))

# %% tags=["hide-input"]
show(
    averaging.out_of_bag(samples[:6], n_rows=10),
    "out-of-bag",
    title="Each tree misses different quadrats",
    caption="How often each of the first six samples drew each of the first ten quadrats.",
    alt="A grid with a row for each tree and a column for each quadrat. About a third of the "
    "cells are marked out, in no pattern, and the others hold small counts.",
)

# %% [markdown]
# Read down a column. The trees marked "out" never saw that quadrat, so to them it is a new one.
# Their average is its out-of-bag prediction. Here is the first column.

# %%
is_out = np.array([0 not in rows for rows in samples[:6]])
first = each_tree(quadrats, quadrats.head(1), samples[:6])[:, 0]
print("the six trees:", *first.round(2))
print(f"out of bag {first[is_out].mean():.2f}, all six {first.mean():.2f}")
print(f"observed {quadrats['biomass'][0]:.2f}")

# %% [markdown]
# The three trees that saw this quadrat are all close to its observed 8.16, as they should be,
# having been fitted to it. The other three give 8.04, 11.53 and 8.04. Their average, 9.20, is the
# fair prediction.
#
# Do the same for every quadrat, with all the trees, and the RMSE of those predictions is the
# **out-of-bag error**. In the code, `where=` makes the mean skip the trees that saw the row.


# %%
def rmse(predicted, survey):
    return np.sqrt(np.mean((predicted - survey["biomass"]) ** 2))


def out_of_bag(predictions, samples):
    every_row = np.arange(predictions.shape[1])
    is_out = np.array([~np.isin(every_row, rows) for rows in samples])
    return predictions.mean(axis=0, where=is_out)


# %% [markdown]
# To judge it, we set it beside the training error and the true error. A simulation lets us work
# that out directly. Take the mean squared error against the true mean, over the whole map. Add
# the variance of the noise, which is 4 here, and take the square root. One call predicts both the
# quadrats and the spots, and `np.hsplit` parts the two again.


# %%
def three_errors(survey, samples, noise=4):
    both = each_tree(survey, pd.concat([survey, spots]), samples)
    on_survey, on_map = np.hsplit(both, [len(survey)])
    avoidable = np.mean((on_map.mean(axis=0) - true_mean) ** 2)
    return pd.Series({
        "training": rmse(on_survey.mean(axis=0), survey),
        "out of bag": rmse(out_of_bag(on_survey, samples), survey),
        "true": np.sqrt(avoidable + noise),
    })


print(three_errors(quadrats, samples).round(2).to_dict())

# %% [markdown]
# The training error of 1.08 is far too optimistic. The out-of-bag error, 2.26, matches the true
# error to two decimal places, and it needed no extra trees. Is it always so close? We repeat the
# comparison on 20 of the fresh surveys.

# %%
repeats = pd.DataFrame([three_errors(s, samples) for s in surveys[:20]])
gap = repeats["out of bag"] - repeats["true"]
print(repeats.mean().round(2).to_dict())
print(f"at worst {-gap.min():.2f} too low, {gap.max():.2f} too high")

# %% tags=["hide-input"]
show(
    charts.strips(repeats, "RMSE (biomass units)"),
    "out-of-bag-over-surveys",
    title="Out-of-bag error is about right on average, but noisy",
    caption="Each dot is one survey.",
    alt="Three rows of dots. The training errors are far too low. The out-of-bag errors are "
    "centred near the true errors, but are more widely spread.",
)

# %% [markdown]
# That match was luck. Over these surveys the out-of-bag error averages 2.36 against a true 2.29,
# but on a single survey it is anywhere from 0.15 too low to 0.34 too high. Like any score from a
# few hundred rows, it carries the luck of those rows. It also uses only about a third of the trees
# for each quadrat. That makes it pessimistic, but with so many trees only very slightly.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Why is the ensemble's training error so far below its true error?
#
# <details><summary>Most of the trees have seen each training quadrat</summary>
#
# Yes. A sample holds nearly two thirds of the quadrats, and a full tree all but memorises those,
# noise included.
#
# </details>
# <details><summary>New quadrats are noisier</summary>
#
# No. They come from the same simulation, with the same noise.
#
# </details>
# <details><summary>There are too few trees</summary>
#
# No. However many there are, the same share of them has seen each quadrat.
#
# </details>

# %% [markdown]
# ## When out-of-bag error misleads
#
# All this rests on one assumption: that a row left out of the sample is as new to the tree as a
# future row will be. That holds when the rows are independent, as ours were. Field data often are
# not.
#
# Suppose that, to save walking, we visit only 60 sites and take 4 quadrats at each. The quadrats
# at a site have the same temperature and moisture. They also share whatever else makes that site
# lush or poor, and differ only by a little noise of their own.


# %%
def survey_by_site(n_sites, seed):
    sites = simulate_biomass(n_sites, seed)
    survey = sites.loc[sites.index.repeat(4)].reset_index(names="site")
    own_noise = np.random.default_rng(seed).normal(0, 1, len(survey))
    survey["biomass"] += own_noise
    return survey


survey_by_site(60, seed=0).drop(columns="true_mean").head(8).round(1)

# %% [markdown]
# When one of these quadrats is out of bag, at least one of its three neighbours is nearly always
# in. The tree has in effect seen the answer. We measure the damage on 20 such surveys, with 40
# trees each. The true error is for a new site, and its noise now has a variance of 5: the old 4,
# and one more for the quadrat's own.

# %%
by_site = [survey_by_site(60, seed) for seed in range(20)]


def errors_by_site(samples):
    errors = [three_errors(s, samples, noise=5) for s in by_site]
    return pd.DataFrame(errors)


drawing_rows = errors_by_site(samples[:40])

# %% [markdown]
# The cure is to draw whole sites, so that a site's quadrats are all in the bag or all out of it.
# Each line of `rows_of_site` holds one site's four row numbers. We draw 60 of those lines for
# each sample, and join them.

# %%
rows_of_site = np.arange(240).reshape(60, 4)
site_samples = rng.choice(rows_of_site, size=(40, 60)).reshape(40, 240)
drawing_sites = errors_by_site(site_samples)

# %%
for name, table in [("rows", drawing_rows), ("sites", drawing_sites)]:
    claimed, true = table["out of bag"], table["true"]
    print(f"drawing {name}: {claimed.mean():.2f} against {true.mean():.2f}")
    print(f"  too low in {np.sum(claimed < true)} of {len(table)} surveys")

# %% tags=["hide-input"]
gaps = pd.DataFrame({
    "drawing rows": drawing_rows["out of bag"] - drawing_rows["true"],
    "drawing sites": drawing_sites["out of bag"] - drawing_sites["true"],
})
ax = charts.strips(gaps, "out-of-bag RMSE minus true RMSE")
charts.mark(ax, "no gap", x=0)
show(
    ax,
    "out-of-bag-by-site",
    title="With rows in groups, draw whole groups",
    caption="Each dot is one survey with four quadrats at each site. Left of the dashed line, "
    "the out-of-bag error is too optimistic.",
    alt="Two rows of dots. When rows are drawn, every dot is far to the left of zero. When "
    "sites are drawn, the dots fall on both sides of zero.",
)

# %% [markdown]
# Drawing rows, the out-of-bag error claims 1.19 on average when the truth is 3.12, and it is too
# low in all 20 surveys. Drawing sites, it claims 2.87 against a truth of 2.92, and errs in both
# directions. The truth has moved as well, since the two ways of drawing give different ensembles.
#
# `tl.bootstrap` draws whole groups of any size if you pass it `groups=`, but it does not say
# which rows each tree missed. The simplest honest score for grouped rows is then cross-validation
# by group, which [lesson 9](09_your_own_data.ipynb) teaches.

# %% [markdown] tags=["quick-question"]
# **Quick question.** For which table would you trust an ordinary out-of-bag error as the error on
# new people?
#
# <details><summary>Ten visits for each of a hundred patients</summary>
#
# No. A visit that is out of bag has the same patient's other visits in the bag.
#
# </details>
# <details><summary>Every pupil in five classrooms, to predict for other schools</summary>
#
# No. Classmates share a teacher and a school, which new pupils will not.
#
# </details>
# <details><summary>One row for each of a thousand people, picked at random</summary>
#
# Yes. A person who is left out is then as new to the tree as the next person will be.
#
# </details>

# %% [markdown]
# ## Where to go from here
#
# We have paid for this accuracy: nobody can read a hundred trees. Two well-known methods accept
# that cost, and both are built from parts that you now know.
#
# A **random forest** is bagging with one more step, aimed at the floor $\rho v$. At each split
# the tree may choose among only a random few of the predictors, so the trees resemble each other
# less. That can add bias, so the number offered, `max_features`, is a setting to tune. By default
# scikit-learn's `RandomForestRegressor` offers all the predictors, and so is plain bagging.
# [Lesson 11](11_random_forests.ipynb) builds a forest.
#
# **Boosting** aims at bias instead. It fits a small tree, then another to the errors that remain,
# and so on, adding a fraction of each to the prediction. Each tree depends on those before it, so
# unlike bagging it can overfit by going on too long. You can write it in exercise 8.3, and
# [lesson 12](12_boosting.ipynb) studies it.
#
# ## Summary
#
# - Expected squared error is squared bias, plus variance, plus noise.
# - On the biomass surveys, a full tree has little bias and much variance. Pruning trades some
#   variance for bias. Bagging removes more variance and adds little bias, but its result cannot
#   be read as one tree.
# - Averaging shrinks what the trees do not share. The luck of their common survey stays.
# - With independent rows, out-of-bag error is about right on average, with no rows set aside.
#   With rows in groups, draw whole groups.
#
# ## Pitfalls
#
# - **Pruning hard before averaging.** An average has the same bias as the trees in it.
# - **Scoring an ensemble on its training rows.** Most of its trees have seen each row.
# - **Trusting out-of-bag error when rows come in groups.** It can be far too optimistic.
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
# Use the formula with the correlation. Which of its terms depends on the number of trees?
#
# </details>

# %%
variance = 4.0
correlation = 0.25
n_trees = 10
of_average = ...
in_the_limit = ...
check("8.1", (of_average, in_the_limit))


# %% tags=["hide-cell"]
# Solution to exercise 8.1
def solution():
    shared = 0.25 * 4.0
    own = (1 - 0.25) * 4.0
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
# Build `is_out` as `out_of_bag` does. `is_out.any(axis=0)` tells you which rows to keep.
#
# </details>


# %%
def out_of_bag_error(chances, samples, is_event):
    return ...


check("8.2", out_of_bag_error)


# %% tags=["hide-cell"]
# Solution to exercise 8.2
def solution(chances, samples, is_event):
    every_row = np.arange(len(is_event))
    is_out = np.array([~np.isin(every_row, rows) for rows in samples])
    kept = is_out.any(axis=0)
    averages = chances[:, kept].mean(axis=0, where=is_out[:, kept])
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
    stump = tl.RegressionTree(max_depth=1, cp=0)
    for _ in range(rounds):
        predicted += rate * stump.fit(X, y - predicted).predict(X)
    return predicted


with folded():
    check("8.3", solution)

# %% [markdown]
# ### Exercise 8.4 ★★ Bagging smaller trees
#
# Would larger leaves make a better ensemble for our survey? Bag the tree below on `quadrats`,
# with the lesson's `samples`, and find its out-of-bag RMSE. Compare it with that of the full
# trees.
#
# <details><summary>Hint</summary>
#
# `each_tree` always uses `full`, so call `tl.bootstrap` yourself. Then `out_of_bag` and `rmse` do
# the rest.
#
# </details>

# %%
smaller = tl.RegressionTree(cp=0, min_samples_leaf=20)
smaller_rmse = ...
check("8.4", smaller_rmse)


# %% tags=["hide-cell"]
# Solution to exercise 8.4
def solution():
    trees = tl.bootstrap(smaller, *columns(quadrats), samples=samples)
    predictions = np.array([tree.predict(quadrats) for tree in trees])
    answer = rmse(out_of_bag(predictions, samples), quadrats)
    full_rmse = three_errors(quadrats, samples)["out of bag"]
    print(f"{answer:.3f}, against {full_rmse:.3f} for the full trees")
    # One survey cannot settle a gap as small as this.
    return answer


with folded():
    check("8.4", solution())

# %% [markdown]
# ### Exercise 8.5 ★★ Advise a colleague
#
# A colleague bags five hundred trees to predict the weight of a lamb. Her table has many lambs
# from each of twelve farms. The out-of-bag error is low, but the predictions for a new farm are
# poor. She plans to try five thousand trees. In a few sentences, explain the gap, say whether her
# plan will help, and suggest a better one.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# Lambs on one farm are alike, so a lamb that is out of bag still has its neighbours in the bag.
# Her out-of-bag error describes new lambs on the same twelve farms, and is too optimistic for a new
# farm. More trees will hardly help: with five hundred, their own part of the variance is nearly
# gone, and neither the shared part nor the bias depends on their number. She should draw whole
# farms, or cross-validate by farm, to get an honest error. To lower that error, she most likely
# needs data from more farms.
#
# Look for:
#
# - rows that are not independent, as the cause;
# - the floor that more trees cannot lower;
# - holding out whole farms;
# - the difference between measuring the error honestly and making it smaller.
#
# </details>

# %% [markdown]
# Next, [lesson 9](09_your_own_data.ipynb) takes a tree from your own file to a prediction.
