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
# %% [markdown] unchecked={"85": "an estimate of working time", "80": "an estimate of working time"}
# # Lesson 10. Rare events, costs and decisions
#
# About one loan in twenty goes bad. A lender who approves everyone is therefore right nineteen
# times in twenty, and may still lose a fortune. Which loans should be refused?
#
# By the end you can:
#
# - grow a tree for a rare class, and say why the usual pruning leaves only its root;
# - put an interval on a leaf's probability, and test it with a calibration plot and the deviance;
# - describe a decision by its precision and recall;
# - turn the costs of two mistakes into a decision, in three ways, and compare their bills.
#
# The first part is about getting probabilities that we can believe, and the second about acting on
# them. Allow about 85 minutes for the first and 80 for the second, exercises included.
#
# ## Part 1. Probabilities for a rare event
#
# ### The loans
#
# These are real loans, made through Lending Club, an American online lender. A loan's `outcome` is
# "bad" if it had been written off, was in default or was weeks late when the data were collected.
# Otherwise it is "good", which may only mean good so far. [Data credits](../docs/data.md) gives the
# source.
#
# | Predictor | Meaning |
# |---|---|
# | `amount`, `months` | The size of the loan in dollars, and its length |
# | `interest` | Its interest rate, in percent |
# | `income` | The borrower's yearly income |
# | `credit_used` | The percentage of their revolving credit, such as credit cards, that is in use |
# | `inquiries` | The number of credit checks on them in the past year |
# | `recent_loans` | The number of instalment loans that they opened in the past year |

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, load_lending_club, show
from treelab.course.pictures import chances

# %%
loans = load_lending_club()
predictors = loans.columns.drop("outcome")
loans["bad"] = loans["outcome"] == "bad"
print(f"{loans['bad'].sum()} bad loans in {len(loans)}")
print(f"base rate {loans['bad'].mean():.1%}")

# %% [markdown]
# The event is a bad loan, and there are 517 of them among 9,857. An event's share of all the rows
# is its **base rate**, here 5.2%.
#
# We set a third of the loans aside as a test set, stratified so that both sets have that rate. With
# so few events, one train/test split can mislead us badly, so we make 20. We work through the
# first, and use them all to check our conclusions. They share their loans, so they tend to agree
# more than fresh samples would.

# %%
from sklearn.model_selection import train_test_split

options = {"test_size": 1 / 3, "stratify": loans["outcome"]}
splits = []
for seed in range(20):
    splits.append(train_test_split(loans, random_state=seed, **options))
train, test = splits[0]

# %% [markdown]
# Is there anything to find? Start with the interest rate. Lending Club sets it from its own
# judgement of the risk, so it ought to tell us something.

# %% tags=["hide-input"]
from itertools import pairwise

edges = [5, 8, 11, 14, 17, 20, 23, 29]
names = [f"{low} to {high}%" for low, high in pairwise(edges)]
by_band = train["bad"].groupby(pd.cut(train["interest"], edges, labels=names)).mean()
ax = charts.bars(100 * by_band, "bad loans in every hundred", digits=1)
ax.set_ylabel("interest rate")
show(
    ax,
    "bad-loans-by-interest",
    title="The risk climbs steeply, but never nears one half",
    caption="The share of bad loans in the training set, by interest rate.",
    alt="Seven bars that lengthen steadily with the interest rate, from under one bad loan in a "
    "hundred to nearly one in five.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** You must guess "good" or "bad" for each loan in the riskiest band, and want as
# few mistakes as possible. What do you guess?
#
# <details><summary>Bad, since this is the riskiest band</summary>
#
# No. You would be wrong about four loans in five.
#
# </details>
# <details><summary>Good, as in every other band</summary>
#
# Yes. Even here most loans are good. So the interest rate tells us a great deal, and changes none
# of our guesses.
#
# </details>
# <details><summary>Bad for a random fifth of them</summary>
#
# No. Each loan that you switch to "bad" is more likely to become a mistake than to stop being one.
#
# </details>

# %% [markdown]
# ### Why only the root is left
#
# Fit a tree with the default settings.

# %%
default = tl.ClassificationTree().fit(train[predictors], train["outcome"])
accuracy = default.score(test[predictors], test["outcome"])
print(f"{default.n_leaves_} leaf, test accuracy {accuracy:.1%}")

# %% [markdown]
# It is right about 94.8% of the test set, and it asks no question at all.
# [Lesson 9](09_your_own_data.ipynb) met this with a simulated table, and found two causes. Let us
# see both in real loans.
#
# We will fit many trees, so here is a helper. A leaf must hold 50 loans, since at this base rate
# even that many include only two or three bad ones. No value is missing, so we need no surrogates,
# and 5 folds keep the repeats quick.


# %%
def fit(rows, **settings):
    tree = tl.ClassificationTree(min_samples_leaf=50, max_surrogates=0)
    tree.set_params(cv=5, **settings)
    return tree.fit(rows[predictors], rows["outcome"])


# %% [markdown]
# A second helper counts the loans, and the bad loans, that land in each leaf. We try it on the best
# single split.


# %%
def leaf_table(tree, rows):
    by_leaf = rows.assign(leaf=tree.apply(rows)).groupby("leaf")["bad"]
    return by_leaf.agg(n="size", bad="sum", share="mean")


stump = fit(train, max_depth=1, cp=0, prune_by="impurity")
print(stump.nodes().loc[0, "question"])
print("bad loans in all:", train["bad"].sum())
leaf_table(stump, train).round(3)

# %% [markdown]
# *The first cause is pruning by error.* The split parts a rate of 2.9% from one of 11.6%, but both
# leaves predict "good". The root is wrong about all 345 bad loans, and the leaves make
# $137 + 208 = 345$ mistakes too. None is saved, so the split has no strength. Pruning by impurity
# does see a change in the probabilities, so let us cross-validate that.

# %%
pruned = fit(train, cp="minimum", prune_by="impurity")
pruned.cp_table_.set_index("leaves")[["xerror", "xstd"]].head(2).round(3)

# %% [markdown]
# *The second cause is the 1-SE rule.* The split lowers `xerror` from 1.001 to 0.971. That is less
# than the standard error of 0.047, so the rule cannot tell it from the root.
#
# Is the improvement really so doubtful? `xstd` measures how much one tree's error would move in
# another sample, and that depends mostly on how many bad loans the sample happens to hold. But more
# bad loans raise the root's error too. The fair test is a paired comparison, as in
# [lesson 4](04_overfitting_and_pruning.ipynb): take each held-out loan's squared error under the
# root, and subtract its squared error under the stump.

# %%
from sklearn.model_selection import KFold, cross_val_predict

folds = KFold(5, shuffle=True, random_state=0)


def held_out_errors(tree):
    X = train[predictors]
    y = train["outcome"]
    both = cross_val_predict(tree, X, y, cv=folds, method="predict_proba")
    return (train["bad"] - both[:, 0]) ** 2


# %% [markdown]
# The classes are sorted, so "bad" is the first column of probabilities. A cp of one leaves only the
# root. We divide by its error, to stay on the scale of `xerror`.

# %%
of_root = held_out_errors(fit(train, cp=1))
saving = (of_root - held_out_errors(stump)) / of_root.mean()
print(f"saving {saving.mean():.3f}, standard error {saving.sem():.3f}")

# %% [markdown]
# The saving is 0.029, and its own standard error is only 0.006. So the saving is far too large to
# be luck. The 1-SE rule measured it against the wrong standard error.
#
# So we prune by impurity, and take the minimum. Here are the three recipes on every train/test
# split.


# %%
def fit_all(**settings):
    return [fit(seen, **settings) for seen, _ in splits]


recipes = {
    "error, minimum": fit_all(prune_by="error", cp="minimum"),
    "impurity, 1-SE": fit_all(prune_by="impurity", cp="1se"),
    "impurity, minimum": fit_all(prune_by="impurity", cp="minimum"),
}

# %%
for name, trees in recipes.items():
    n_roots = sum(tree.n_leaves_ == 1 for tree in trees)
    print(f"{name:18} only the root in {n_roots} of {len(trees)}")
pruned_trees = recipes["impurity, minimum"]

# %% [markdown]
# The first two recipes leave only the root in all 20, and the third never does. This is its tree
# for our training set. With `event="bad"`, every box gives the probability of a bad loan.

# %% tags=["hide-input"]
show(
    tl.plot_tree(pruned, event="bad"),
    "loan-tree",
    title="Every leaf predicts good, but the risks differ tenfold",
    caption="The tree pruned by impurity, at the lowest cross-validated error.",
    alt="The root asks about the interest rate. Cheaper loans are then parted by the number of "
    "recent loans, and dearer ones by interest again. The dearest loans are the riskiest.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** With a hundred times as many loans of the same kind, which of the two causes
# would go away for the first split?
#
# <details><summary>Pruning by error</summary>
#
# No. Both leaves would still be mostly good, so the split would still save no mistake.
#
# </details>
# <details><summary>The 1-SE rule</summary>
#
# Yes. The standard error would shrink to a tenth, while the saving stayed about the same.
#
# </details>
# <details><summary>Both</summary>
#
# No. More rows make the leaves' shares more precise, but do not bring either nearer to one half.
#
# </details>

# %% [markdown]
# ### How sure is a leaf?
#
# A leaf's probability is a share in a sample, and another sample would give another share.

# %%
leaves = leaf_table(pruned, train)
leaves.round(3)

# %% [markdown]
# The last leaf has 34 bad loans in 158, a share of 0.215. If the true rate is $p$, a share among
# $n$ rows has the standard error
#
# $$ \sqrt{p \, (1 - p) / n} . $$
#
# The share lands within about two standard errors of the truth in nineteen samples out of twenty.
# We do not know $p$, so the quick method puts the share in its place.

# %%
error = np.sqrt(0.215 * (1 - 0.215) / 158)
print(f"standard error {error:.3f}")
print(f"from {0.215 - 1.96 * error:.3f} to {0.215 + 1.96 * error:.3f}")

# %% [markdown]
# The standard error is 0.033, and 1.96 of those on each side reach from 0.151 to 0.279. This is a
# **confidence interval**: a range of true rates that could well have given what we saw.
#
# With a rare event, the quick method breaks down. A leaf with no bad loan gets a standard error of
# zero, and so an interval from zero to zero, however few rows it has. The repair is to try each
# possible true rate in turn, with *its own* standard error. Suppose that we saw no bad loan in 70.

# %%
trial = pd.DataFrame(index=pd.Index([0.01, 0.03, 0.10], name="true rate"))
trial["standard error"] = np.sqrt(trial.index * (1 - trial.index) / 70)
trial["distance"] = trial.index / trial["standard error"]
trial.round(3)

# %% [markdown]
# If the true rate were 0.03, our share of zero would be 1.471 standard errors below it, which is
# nothing unusual. If it were 0.10, we would be 2.789 below, which is hard to believe. Keep every
# rate that is within 1.96, and you have the **Wilson interval**.


# %%
def wilson(bad, n):
    rates = np.linspace(0, 1, 100_001)
    errors = np.sqrt(rates * (1 - rates) / n)
    plausible = rates[np.abs(bad / n - rates) <= 1.96 * errors]
    return plausible.min(), plausible.max()


# %% [markdown]
# SciPy gets the same ends from a formula.

# %%
from scipy.stats import binomtest

for bad, n in [(0, 70), (34, 158)]:
    ours = np.round(wilson(bad, n), 3)
    scipys = np.round(binomtest(bad, n).proportion_ci(method="wilson"), 3)
    print(f"{bad} in {n}: by hand {ours}, SciPy {scipys}")

# %% [markdown]
# No bad loan in 70 is consistent with a true rate as high as 0.052, which is the base rate of the
# whole table. So a spotless leaf of that size is weak evidence of a safe one.
#
# Now we draw every leaf's interval. We also send the test set down the same tree, and draw what
# happened there.


# %% tags=["hide-input"]
def with_intervals(table):
    ends = [wilson(bad, n) for bad, n in zip(table["bad"], table["n"], strict=True)]
    return table.join(pd.DataFrame(ends, table.index, ["low", "high"]))


show(
    chances.intervals(with_intervals(leaves), with_intervals(leaf_table(pruned, test))),
    "leaf-intervals",
    title="Large leaves are precise, and small ones are not",
    caption="Each leaf's share of bad loans, with its Wilson interval. The labels count training "
    "loans. The test set is half the size, so its intervals tend to be wider.",
    alt="Five pairs of intervals. The two largest leaves have short intervals, and nearly the same "
    "share in both sets. The small leaves have long intervals, and shares that differ more.",
)

# %% [markdown]
# In the two large leaves, the test set nearly repeats the training set. In the small ones the
# shares move by several points, as the intervals warned.
#
# The intervals leave something out, though. They assume that the group of loans was fixed before
# anyone looked at the outcomes. A tree does the opposite: it searches for groups with extreme
# shares, and a group can be extreme by luck. To see the effect, take the riskiest leaf of each
# tree, and look up its share in the test set. We do so for the pruned trees, and for large ones
# that are not pruned.


# %%
def riskiest_leaf(tree, seen, unseen):
    own = leaf_table(tree, seen)["share"]
    held_out = leaf_table(tree, unseen)["share"]
    return {"training": own.max(), "test": held_out[own.idxmax()]}


large_trees = fit_all(prune_by="impurity", cp=0)
kinds = {"pruned": pruned_trees, "large": large_trees}

# %%
for name, trees in kinds.items():
    pairs = zip(trees, splits, strict=True)
    top = pd.DataFrame(riskiest_leaf(tree, *pair) for tree, pair in pairs)
    n_lower = (top["test"] < top["training"]).sum()
    print(f"{name}: {top.mean().round(3).to_dict()}, lower in {n_lower}")

# %% [markdown]
# On average, a large tree's riskiest leaf claims 0.310 and delivers 0.190, and it falls short in
# all 20 train/test splits. Pruning narrows the gap, to 0.208 against 0.164, but does not close it.
# Our own tree, whose riskiest leaf went up in the test set, is one of the exceptions.
#
# When you report a leaf's rate, take it from rows that had no part in making the leaf.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Now take the *safest* leaf of a large tree, which has no bad training loan.
# What do you expect of its test loans?
#
# <details><summary>None will be bad</summary>
#
# No. The search picked this leaf partly for its luck, and luck does not carry over.
#
# </details>
# <details><summary>They will be riskier than average, to make up for it</summary>
#
# No. Luck does not reverse either. It just stops.
#
# </details>
# <details><summary>Some will be bad, though probably fewer than average</summary>
#
# Yes. Part of the leaf's safety is real, and part was luck. Both extremes move back towards the
# base rate.
#
# </details>

# %% [markdown]
# ### A calibration plot
#
# We have checked one leaf of each tree. To check all the probabilities, ask this: of the loans that
# were given about one chance in ten, did about one in ten go bad? A model for which that holds, at
# every level, is **calibrated**.
#
# First we pool the test loans of all the train/test splits, each with the probability that its own
# tree gave it.


# %%
def chance_of_bad(tree, rows):
    return tree.predict_proba(rows[predictors])[:, 0]


def pooled(trees):
    pairs = zip(trees, splits, strict=True)
    parts = [u.assign(chance=chance_of_bad(t, u)) for t, (_, u) in pairs]
    return pd.concat(parts, ignore_index=True)


# %% [markdown]
# Then we sort them into bins by that probability. In each bin, we compare the mean prediction with
# the share that really went bad.


# %%
def calibration(rows):
    edges = np.linspace(0, 1, 21)
    bins = rows.groupby(pd.cut(rows["chance"], edges, include_lowest=True))
    table = bins[["chance", "bad"]].mean().assign(n=bins.size()).dropna()
    return table.set_axis(["predicted", "observed", "n"], axis=1)


of_large = pooled(large_trees)
calibration(of_large).iloc[[0, 4], :2].round(3).reset_index(drop=True)

# %% [markdown]
# Here are two of the large trees' bins. Loans that were given a chance of 0.010 on average went bad
# at a rate of 0.034. Those that were given 0.223 went bad at 0.113. scikit-learn's
# `calibration_curve` does the same binning.

# %%
from sklearn.calibration import calibration_curve

outcomes = of_large["bad"]
observed, _ = calibration_curve(outcomes, of_large["chance"], n_bins=20)
print("agrees:", np.allclose(observed, calibration(of_large)["observed"]))

# %% [markdown]
# A **calibration plot** draws the observed share against the predicted one. A calibrated model
# follows the diagonal. We leave out bins with fewer than 300 predictions, whose shares are mostly
# noise.

# %% tags=["hide-input"]
tables = {f"{name.title()} trees": calibration(pooled(trees)) for name, trees in kinds.items()}
show(
    chances.calibration({name: table[table["n"] >= 300] for name, table in tables.items()}),
    "calibration",
    title="Large trees exaggerate, at both ends",
    caption="Test loans of all the train/test splits, binned by predicted chance. Below the "
    "diagonal, the trees overstate the risk. Above it, they understate it.",
    alt="The pruned trees follow the diagonal, and fall below it only at their highest chances. "
    "The large trees start above it, and then run well below it on a much flatter line.",
)

# %% [markdown]
# The large trees' curve is flatter than the diagonal: their safe loans are less safe than they say,
# and their risky loans less risky. That is what overfitting looks like in probabilities. The pruned
# trees are close to the diagonal at the lower chances, where nearly all the loans are. Their few
# high predictions are still too high, as their riskiest leaves showed.

# %% [markdown] tags=["quick-question"]
# **Quick question.** The root gives every loan the base rate. Is it calibrated?
#
# <details><summary>It is, and it is still useless for choosing loans</summary>
#
# Yes. Its one point lies on the diagonal. Calibration asks only that each probability be true of
# the loans that are given it. We also need the probabilities to differ between loans.
#
# </details>
# <details><summary>It is not, since it is wrong about every bad loan</summary>
#
# No. It said that about one in twenty would go bad, and about one in twenty did.
#
# </details>
# <details><summary>It is, so it is as good as the pruned tree</summary>
#
# No. The pruned tree is nearly as well calibrated, and can also tell risky loans from safe ones.
#
# </details>

# %% [markdown]
# ### Deviance
#
# We would like one number that rewards both: probabilities that are true, and that tell loans
# apart. The Brier score and the log loss of [lesson 6](06_tuning_and_honest_error.ipynb) both do.
# Statisticians usually quote the log loss as a total, doubled, and call it the **deviance**:
#
# $$ D = -2 \sum_i \ln q_i , $$
#
# where $q_i$ is the probability given to what happened to row $i$. Lower is better. The doubling is
# a convention from the theory of statistical tests, and changes no comparison.
#
# In a leaf, every bad loan has the same $q$, and so does every good one. So take the leaf with 34
# bad loans and 124 good ones.

# %%
from_bad = -2 * 34 * np.log(34 / 158)
from_good = -2 * 124 * np.log(124 / 158)
print(f"{from_bad:.1f} + {from_good:.1f} = {from_bad + from_good:.1f}")

# %% [markdown]
# Its deviance is 164.6. The bad loans are the minority but supply most of it, because each of them
# was a surprise.
#
# You have seen this sum before. Per row, it adds up each class's share times its surprise, which is
# the entropy of [lesson 1](01_titanic_gini_split.ipynb). Only the units differ: a
# leaf's deviance is $2 \ln 2$ times its rows times its entropy in bits. So a tree grown with
# `criterion="entropy"` picks the splits that lower the deviance most. Let us check all three routes
# on the pruned tree.


# %%
def deviance(tree, rows):
    chance = chance_of_bad(tree, rows)
    q = np.where(rows["bad"], chance, 1 - chance)
    with np.errstate(divide="ignore"):
        return -2 * np.log(q).sum()


# %%
from scipy.stats import entropy
from sklearn.metrics import log_loss

bits = entropy([leaves["share"], 1 - leaves["share"]], base=2)
mean_loss = log_loss(train["bad"], chance_of_bad(pruned, train))
print(f"by hand:       {deviance(pruned, train):.1f}")
print(f"from entropy:  {2 * np.log(2) * (leaves['n'] * bits).sum():.1f}")
print(f"from log loss: {2 * len(train) * mean_loss:.1f}")

# %% [markdown]
# They agree, at 2,460.9. Now compare three sizes of tree. A deviance is a total, so compare down a
# column and not across: the training set has twice as many loans.

# %%
large = large_trees[0]
sizes = {"root": pruned.prune(leaves=1), "pruned": pruned, "large": large}
for name, tree in sizes.items():
    on_train = deviance(tree, train)
    on_test = deviance(tree, test)
    print(f"{name:7} training {on_train:.0f}, test {on_test:.0f}")

# %% [markdown]
# On the test set, the pruned tree lowers the root's deviance from 1,350 to 1,234. The large tree is
# the best on the training set, and *infinitely* bad on the test set. It has leaves with no bad
# loan, it calls a bad loan there impossible, and the logarithm of zero is minus infinity.
# Exercise 10.3 repairs that.

# %%
n_better = 0
n_infinite = 0
for small, big, (_, unseen) in zip(*kinds.values(), splits, strict=True):
    root = small.prune(leaves=1)
    n_better += deviance(small, unseen) < deviance(root, unseen)
    n_infinite += np.isinf(deviance(big, unseen))
print(f"of {len(splits)}, the pruned tree beats the root in {n_better}")
print(f"and the large tree's deviance is infinite in {n_infinite}")

# %% [markdown]
# Both findings hold in all 20 train/test splits.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A loan goes bad. Which prediction had the larger deviance: one chance in a
# hundred, or one in ten thousand?
#
# <details><summary>They are about the same, since both are nearly zero</summary>
#
# No. That is how the Brier score sees them: both squared errors are nearly one.
#
# </details>
# <details><summary>The second, by a factor of two</summary>
#
# Yes. Squaring a probability doubles its logarithm. Deviance responds to ratios between small
# probabilities, which suits a rare event.
#
# </details>
# <details><summary>The second, by a factor of a hundred</summary>
#
# No. That is the ratio of the probabilities. The deviance takes their logarithms.
#
# </details>

# %% [markdown]
# ### Summary of part 1
#
# - With a rare class, a useful split may change no prediction. Prune by impurity, and take the
#   minimum.
# - A leaf's probability is an estimate. The Wilson interval says how rough it is, even when the
#   leaf holds no event.
# - The search favours lucky leaves, so extreme shares tend to move back towards the base rate on
#   new rows.
# - A calibration plot shows whether the probabilities mean what they say. Held-out deviance also
#   rewards them for telling rows apart.
#
# ### Pitfalls of part 1
#
# - **Reading a bare root as "nothing predicts this".** It may only mean that no group is mostly
#   events.
# - **Reading zero events as zero risk.** Look at the top of the interval.
# - **Checking calibration on the training set.** There, every leaf is on the diagonal by
#   construction.
# - **Comparing deviances from different sets of rows.** Divide by the number of rows first.
#
# ### Exercise 10.1 ★ A small leaf
#
# A leaf holds sixty loans, of which two are bad. A colleague says that it is safer than average.
# Find the ends of its Wilson interval, as shares to three decimals. Is the base rate inside it?
#
# <details><summary>Hint</summary>
#
# Use this lesson's `wilson`, or SciPy. Check the order of the arguments.
#
# </details>

# %%
low = ...
high = ...
check("10.1", (low, high))


# %% tags=["hide-cell"]
# Solution to exercise 10.1
def solution():
    # The base rate is well inside, so the leaf may be no safer at all.
    low, high = wilson(2, 60)
    print(f"from {low:.3f} to {high:.3f}")
    return low, high


with folded():
    check("10.1", solution())

# %% [markdown]
# ### Exercise 10.2 ★★ Deviance from counts
#
# Write a function that gives a tree's training deviance from its leaves alone. `bad` and `n` are
# NumPy arrays, with each leaf's number of bad loans and of all loans. A leaf may be pure.
#
# <details><summary>Hint</summary>
#
# A class with no rows in a leaf adds nothing to the sum, but NumPy makes `0 * np.log(0)` a missing
# value. Leave those terms out.
#
# </details>


# %%
def tree_deviance(bad, n):
    return ...


check("10.2", tree_deviance)


# %% tags=["hide-cell"]
# Solution to exercise 10.2
def solution(bad, n):
    total = 0
    for count in (bad, n - bad):
        has_rows = count > 0
        shares = count[has_rows] / n[has_rows]
        total += np.sum(count[has_rows] * np.log(shares))
    return -2 * total


with folded():
    check("10.2", solution)

# %% [markdown]
# ### Exercise 10.3 ★★ Pull the leaves in
#
# Extreme leaves move back towards the base rate, so we can move them there in advance. Pretend that
# each leaf of `large` also holds a hundred extra loans, which go bad at exactly the training set's
# base rate. Work out each leaf's new probability, and then the deviance on `test`, to one decimal.
# How does it compare with the pruned tree's?
#
# <details><summary>Hint</summary>
#
# Start from `leaf_table(large, train)`, and add to both its `bad` and its `n`. The extra bad loans
# need not be a whole number. `large.apply(test)` gives each test loan's leaf.
#
# </details>

# %%
smoothed_deviance = ...
check("10.3", smoothed_deviance)


# %% tags=["hide-cell"]
# Solution to exercise 10.3
def solution():
    table = leaf_table(large, train)
    extra_bad = 100 * train["bad"].mean()
    smoothed = (table["bad"] + extra_bad) / (table["n"] + 100)
    chance = smoothed[large.apply(test)]
    result = 2 * len(test) * log_loss(test["bad"], chance)
    print(f"smoothed {result:.1f}, pruned {deviance(pruned, test):.1f}")
    return result


with folded():
    check("10.3", solution())

# %% [markdown]
# ### Exercise 10.4 ★★ A risk-free customer
#
# A colleague has found a leaf of the large tree with seventy training loans and no bad one, and
# wants to advertise such loans to investors as risk-free. Reply in three or four sentences, and say
# what you would do instead.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# Even for a group chosen in advance, no bad loan in seventy is consistent with a true rate as high
# as the base rate. And this group was not chosen in advance: the tree searched many groups, and
# some were bound to be spotless by luck. The calibration plot shows that the loans which large
# trees call safest go bad about three times as often as predicted. I would use the pruned tree, and
# quote its safest leaf's rate among held-out loans, with an interval.
#
# Look for:
#
# - The top of the interval, and not only the share.
# - The search as a second, separate reason for doubt.
# - A rate measured on held-out rows.
#
# </details>

# %% [markdown]
# ## Part 2. From probabilities to decisions
#
# This part needs the cells above to have been run.
#
# ### Precision and recall
#
# At the usual threshold of one half, our tree refuses no loan. Suppose that we lower the threshold,
# and refuse the riskiest leaves. Here is what happened to the test loans in each leaf, with the
# leaves ranked by the probability that the tree gives them.

# %%
ranked = leaf_table(pruned, test)[["n", "bad"]]
ranked.insert(0, "chance", leaves["share"])
ranked = ranked.sort_values("chance", ascending=False)
print("bad loans in the test set:", ranked["bad"].sum())
ranked.round(3)

# %% [markdown]
# Refuse only the top leaf, and we turn away 78 loans, of which 21 are bad. There are two ways to
# judge that.
#
# - **Precision** is the share of the predicted events that are real: $21 / 78$. When we refuse a
#   loan, how often are we right?
# - **Recall** is the share of the real events that are predicted: $21 / 172$. How many of the bad
#   loans do we stop? This is the sensitivity of [lesson 6](06_tuning_and_honest_error.ipynb) under
#   another name.
#
# Both have the same count on top. They differ in what they divide it by. Running sums give the two
# for refusing one leaf, two leaves, and so on.

# %%
caught = ranked["bad"].cumsum()
ranked["precision"] = caught / ranked["n"].cumsum()
ranked["recall"] = caught / ranked["bad"].sum()
ranked[["precision", "recall"]].round(3)

# %% [markdown]
# Refusing the top three leaves stops 68.0% of the bad loans, with a precision of 11.7%. Any
# threshold between the third and fourth leaves' probabilities does that, so we can check it with
# scikit-learn.

# %%
from sklearn.metrics import precision_score, recall_score

refused = chance_of_bad(pruned, test) > 0.08
print(f"precision {precision_score(test['bad'], refused):.3f}")
print(f"recall {recall_score(test['bad'], refused):.3f}")
print(f"false alarm rate {refused[~test['bad']].mean():.3f}")

# %% tags=["hide-input"]
curve = ranked.set_index("recall")[["precision"]]
(ax,) = charts.panels("", size=(6.4, 3.8))
ax.plot(curve, "o", markersize=8)
ax.set(xlim=(0, 1.1), ylim=(0, 0.32), xlabel="recall", ylabel="precision")
ax.axhline(test["bad"].mean(), color=charts.SOFT, linestyle="--")
ax.annotate("refusing at random", (0.02, test["bad"].mean()), (0, -14), textcoords="offset points")
labels = ["top leaf", "top two", "top three", "top four", "all"]
for label, point in zip(labels, curve["precision"].items(), strict=True):
    ax.annotate(label, point, (8, 3), textcoords="offset points")
show(
    ax,
    "precision-and-recall",
    title="To stop more bad loans, we must be wrong more often",
    caption="Precision against recall on the test set, as more leaves are refused. The dashed "
    "line is the base rate.",
    alt="Five points that fall from left to right. The top leaf has high precision and low "
    "recall. Refusing all loans has full recall, and a precision equal to the base rate.",
)

# %% [markdown]
# Joined up, such points are called a **precision-recall curve**. Its baseline is the base rate,
# which is the precision of refusing loans at random.
#
# The ROC curve would describe the top three leaves more kindly: they catch 68.0% of the bad loans
# and only 28.5% of the good ones. But good loans are so common that this smaller share is a far
# larger number. That is why nearly nine in ten of the refused loans were good. When the event is
# rare, always look at the precision.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Next year bad loans are half as common. The tree still refuses the same share
# of the bad loans, and of the good ones. What happens?
#
# <details><summary>Precision and recall both stay the same</summary>
#
# No. Recall does. But there are fewer bad loans among the refused, and as many good ones.
#
# </details>
# <details><summary>Recall halves</summary>
#
# No. It counts only among the bad loans, and we stop the same share of them.
#
# </details>
# <details><summary>Precision roughly halves</summary>
#
# Yes. Precision depends on the base rate, so it does not carry over to a population with another
# one.
#
# </details>

# %% [markdown]
# ### Expected cost
#
# Which point should we choose? Precision and recall cannot say. It depends on what each mistake
# costs, and that comes from the lender, not from the data.
#
# Suppose that approving a bad loan loses 10 times as much as refusing a good one, which only loses
# its profit. We made that figure up, and will vary it later. (A real lender's costs would also
# differ from loan to loan, with the amount and the interest.) Counting in lost profits, the **cost
# matrix** is:
#
# | | Approve | Refuse |
# |---|---|---|
# | The loan is bad | ten, for a miss | nothing |
# | The loan is good | nothing | one, for a false alarm |
#
# Approve all the training loans of a leaf, and you pay ten for each bad one. Refuse them all, and
# you pay one for each good one. Here are the two bills for every leaf.

# %%
MISS = 10
FALSE_ALARM = 1
bills = leaves[["bad"]].assign(good=leaves["n"] - leaves["bad"])
bills["approve"] = bills["bad"] * MISS
bills["refuse"] = bills["good"] * FALSE_ALARM
bills["cheaper"] = bills[["approve", "refuse"]].idxmin(axis=1)
bills

# %% [markdown]
# Approving the last leaf costs $34 \times 10 = 340$, and refusing it costs 124. So we refuse,
# although most of its loans are good. We refuse two other leaves as well.
#
# Now divide by the number of loans. For one loan with a probability $p$ of going bad, the
# **expected cost** of an action is each outcome's cost times its probability. Approving has an
# expected cost of $p \times C_\text{miss}$, and refusing $(1 - p) \times C_\text{false alarm}$.

# %% tags=["hide-input"]
p = pd.Index(np.linspace(0, 0.25, 101), name="probability that the loan is bad")
expected = pd.DataFrame({"approve": p * MISS, "refuse": (1 - p) * FALSE_ALARM}, index=p)
ax = charts.lines(expected, "expected cost of one loan")
charts.mark(ax, "threshold", x=FALSE_ALARM / (FALSE_ALARM + MISS))
ax.plot(leaves["share"], bills[["approve", "refuse"]].min(axis=1) / leaves["n"], "ko")
show(
    ax,
    "expected-costs",
    title="Approve until the lines cross, and then refuse",
    caption="The expected cost of each action. The dots are the five leaves, each on the line of "
    "its cheaper action.",
    alt="The cost of approving rises steeply from zero, and the cost of refusing falls gently from "
    "one. Two leaves lie to the left of the crossing, and three to the right.",
)

# %% [markdown]
# We always want the lower line. So we refuse when
# $p \, C_\text{miss} > (1 - p) \, C_\text{false alarm}$. Collect the terms in $p$, and that becomes
#
# $$ p > \frac{C_\text{false alarm}}{C_\text{false alarm} + C_\text{miss}} . $$
#
# The costs have given us the threshold, with no search. Equal costs give one half, so `predict` has
# been assuming all along that the two mistakes are equally bad. And the formula takes $p$ at its
# word, which is why we cared about calibration.
#
# To score a set of decisions, we add up the costs of its mistakes. We give the bill per 1,000
# loans.


# %%
def bill(refused, rows, miss=MISS):
    n_misses = np.sum(rows["bad"] & ~refused)
    n_false_alarms = np.sum(~rows["bad"] & refused)
    total = n_misses * miss + n_false_alarms * FALSE_ALARM
    return 1000 * total / len(rows)


# %%
threshold = FALSE_ALARM / (FALSE_ALARM + MISS)
chance = chance_of_bad(pruned, test)
for t in [0.5, threshold]:
    accuracy = np.mean((chance > t) == test["bad"])
    print(f"threshold {t:.3f}: bill {bill(chance > t, test):.0f}", end="")
    print(f", accuracy {accuracy:.1%}")

# %% [markdown]
# Moving the threshold from 0.5 to 0.091 cuts the test set's bill from 523 to 437. It also cuts the
# accuracy from 94.8% to 71.4%. We make many more mistakes, and they are cheaper ones.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Both costs double. What happens to the best threshold?
#
# <details><summary>It stays where it is</summary>
#
# Yes. The bill doubles, but the lines cross at the same place. Only the ratio of the costs matters.
#
# </details>
# <details><summary>It halves</summary>
#
# No. Put both doubled costs into the formula, and the twos cancel.
#
# </details>
# <details><summary>It doubles</summary>
#
# No. False alarms are dearer, but so are misses.
#
# </details>

# %% [markdown]
# ### Put the costs into the tree
#
# So far the tree knew nothing of the costs, and we applied them afterwards. There are two ways to
# tell it beforehand.
#
# A **class weight** makes each row of one class count several times. Give bad loans a weight of 10,
# and every share and impurity is worked out as if each had been copied that often. (The limit on a
# leaf's size still counts real loans.) Take the stump's riskier leaf again, with 208 bad loans and
# 1,580 good ones.

# %%
print(f"plain share:    {208 / (208 + 1580):.3f}")
print(f"weighted share: {10 * 208 / (10 * 208 + 1580):.3f}")

# %% [markdown]
# Its share goes from 0.116 to 0.568, so it now predicts "bad". That is no coincidence. Bad loans
# win the weighted vote when ten times their number exceeds the number of good loans, which is just
# the comparison of our two bills. And a weighted count of mistakes *is* the bill, so pruning by
# error now makes sense again.
#
# The other way is `costs`, which takes the cost matrix itself. Each key is a pair, with the truth
# first and the prediction second, and a mistake that is not listed costs one.

# %%
weighted = fit(train, cp="minimum", class_weight={"bad": MISS})
costed = fit(train, cp="minimum", costs={("bad", "good"): MISS})
columns = ["rule", "prediction", "P(bad)"]
both = {"weights": weighted.rules(), "costs": costed.rules()}
pd.concat(both)[columns].round(3)

# %% [markdown]
# Both trees are pruned to the stump, and make the same decisions. They differ in what they call a
# probability. With `costs`, the riskier leaf still reports 0.116, and predicts "bad" because that
# is cheaper. With weights it reports 0.568, as we worked out. That would be true of a world with
# ten times as many bad loans, but it is not true of ours.
#
# scikit-learn's tree has class weights and no `costs`. Its weighted stump is ours.

# %%
from sklearn.tree import DecisionTreeClassifier

weights = {"bad": MISS, "good": FALSE_ALARM}
theirs = DecisionTreeClassifier(max_depth=1, class_weight=weights)
theirs.fit(train[predictors], train["outcome"])
ours = chance_of_bad(weighted, test)
print("agrees:", np.allclose(chance_of_bad(theirs, test), ours))
print(f"mean probability {ours.mean():.1%}, bad {test['bad'].mean():.1%}")

# %% [markdown]
# The weighted tree's mean probability on the test set is 32.2%, where only 5.2% of the loans went
# bad. Use its decisions, but never report its probabilities as risks.
#
# You will often see `class_weight="balanced"` recommended for a rare class. It makes the two
# classes weigh the same in total. That is a choice of costs like any other. With eighteen good
# loans to each bad one, it says that a miss costs eighteen false alarms.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You fit with class weights from the costs, and then also refuse every loan
# whose `predict_proba` is above the threshold from the costs. What happens?
#
# <details><summary>Nothing changes, since both express the same costs</summary>
#
# No. The weights have already raised the probabilities, so that one half is the right threshold for
# them.
#
# </details>
# <details><summary>You refuse far too many loans</summary>
#
# Yes. You have counted the costs twice. Here even the safer leaf is above that threshold, so you
# would refuse everyone.
#
# </details>
# <details><summary>You get the best of both</summary>
#
# No. Each is a complete way to apply the costs. Use one of them.
#
# </details>

# %% [markdown]
# ### Three ways, one bill
#
# Which is best: the threshold, class weights or `costs`? All three make the same decision for a
# given leaf. But the last two also use the costs to choose the splits and to prune, so they can end
# up with other leaves. We compare them on the same test sets, beside two baselines that need no
# tree.


# %%
def decisions(plain, seen, unseen, miss):
    by_weight = fit(seen, cp="minimum", class_weight={"bad": miss})
    by_cost = fit(seen, cp="minimum", costs={("bad", "good"): miss})
    threshold = FALSE_ALARM / (FALSE_ALARM + miss)
    return {
        "approve all": np.full(len(unseen), False),
        "refuse all": np.full(len(unseen), True),
        "threshold": chance_of_bad(plain, unseen) > threshold,
        "weights": by_weight.predict(unseen) == "bad",
        "costs": by_cost.predict(unseen) == "bad",
    }


# %% [markdown]
# Each of those gets its bill, on every train/test split.


# %%
def compare(miss):
    rows = []
    for plain, (seen, unseen) in zip(pruned_trees, splits, strict=True):
        ways = decisions(plain, seen, unseen, miss)
        rows.append({way: bill(ways[way], unseen, miss) for way in ways})
    return pd.DataFrame(rows)


# %%
results = compare(MISS)
ways = ["threshold", "weights", "costs"]
n_cheaper = (results[ways].max(axis=1) < results["approve all"]).sum()
gap = results["threshold"] - results["costs"]
print(f"all three beat approving all in {n_cheaper}")
print(f"threshold beats costs in {sum(gap < 0)}, loses in {sum(gap > 0)}")
results.mean().round().to_frame("mean bill").T

# %% tags=["hide-input"]
ax = charts.strips(results[ways], "bill per thousand test loans", digits=0)
charts.mark(ax, "approve all", x=results["approve all"].mean())
ax.set_xlim(right=550)
show(
    ax,
    "three-bills",
    title="At these costs, the three ways save about the same",
    caption="The bill when a miss costs ten false alarms. Each dot is one train/test split.",
    alt="Three rows of dots with nearly the same mean and spread. Every dot lies to the left of "
    "the dashed line that marks the bill for approving every loan.",
)

# %% [markdown]
# Approving everyone costs 523. All three ways beat that in all 20 train/test splits, and their mean
# bills are nearly equal. The threshold is cheaper than `costs` in 9 and dearer in 7, and the rest
# are ties. So there is little to choose between them.
#
# But we made the cost of a miss up. Does the conclusion survive other figures?

# %%
by_miss = {miss: compare(miss) for miss in [3, 50]}
dear = by_miss[50]
n_wins = sum(dear["costs"] < dear["threshold"])
print("at 50, costs beat the threshold in", n_wins)
means = pd.DataFrame({miss: by_miss[miss].mean() for miss in by_miss})
means.T.rename_axis("miss").round()

# %% [markdown]
# When a miss costs only 3, none of the three improves on approving everyone, on average. The
# threshold is then one quarter, and these predictors can find hardly any loans that are so risky.
#
# When a miss costs 50, the better baseline is to refuse everyone, for 948. The threshold barely
# improves on that, at 942, while `costs` reaches 873 and beats the threshold in 17 train/test
# splits. The job is now to pick out the very safest loans. The plain tree usually leaves those in
# one big leaf, since telling two tiny rates apart hardly lowers the Gini impurity. A tree that
# knows the costs spends its splits there.
#
# So start with the threshold: the probabilities keep their meaning, and new costs need no new tree.
# If the tree has no leaves on one side of your threshold, or only coarse ones near it, try `costs`.
# Make that choice by cross-validation on the training set. We used test sets here only to study the
# methods.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A lender's costs change every month, and its staff need to see each loan's
# risk. Which way suits it?
#
# <details><summary>Class weights</summary>
#
# No. Its probabilities are not risks, and each change of costs would need a new tree.
#
# </details>
# <details><summary>The <code>costs</code> setting</summary>
#
# No. Its probabilities are real shares, but its splits and pruning were chosen for one month's
# costs.
#
# </details>
# <details><summary>A threshold on the plain tree</summary>
#
# Yes. One tree serves every month, and only the threshold moves.
#
# </details>

# %% [markdown]
# ### Summary of part 2
#
# - Precision is the share of alarms that are real, and recall the share of events that are caught.
#   Precision falls as the event gets rarer.
# - Take the action with the lowest expected cost. With two classes, that is a threshold set by the
#   ratio of the costs.
# - Judge the decisions by their bill on held-out rows, beside the bills for approving all and
#   refusing all.
#
# | | Splits and pruning use the costs | Probabilities are the leaves' real shares | New costs need a new tree |
# |---|---|---|---|
# | Threshold | no | yes | no |
# | `class_weight` | yes | no | yes |
# | `costs` | yes | yes | yes |
#
# ### Pitfalls of part 2
#
# - **Judging by accuracy.** The cheapest decisions here are far less accurate than approving
#   everyone.
# - **Reporting weighted probabilities as risks.** Copying the rare rows, or dropping common ones,
#   distorts them in the same way.
# - **Applying the costs twice**, with weights and then a lowered threshold.
# - **Trusting one guess at the costs.** Try a range, and see whether the decision changes.
# - **Forgetting who is missing.** Every loan here was granted. The table says nothing of the
#   applicants who were turned away.
#
# ### Exercise 10.5 ★ A fraud alarm
#
# One payment in five hundred is a fraud. An alarm has a recall of nine tenths, and also goes off
# for one honest payment in fifty. What is its precision, as a share to three decimals?
#
# <details><summary>Hint</summary>
#
# Imagine a hundred thousand payments. Count the frauds that set off the alarm, and the honest
# payments that do.
#
# </details>

# %%
precision = ...
check("10.5", precision)


# %% tags=["hide-cell"]
# Solution to exercise 10.5
def solution():
    caught = 1 / 500 * 9 / 10
    false_alarms = 499 / 500 * 1 / 50
    print(f"precision {caught / (caught + false_alarms):.3f}")
    return caught / (caught + false_alarms)


with folded():
    check("10.5", solution())

# %% [markdown]
# ### Exercise 10.6 ★★ Undo the weights
#
# Someone hands you a tree that was fitted with a `weight` on the bad loans, and a weight of one on
# the good. Write a function that turns its probabilities of a bad loan, the NumPy array `reported`,
# back into the leaves' real shares.
#
# <details><summary>Hint</summary>
#
# Think of a leaf whose total weight is one. How much of that weight is on bad loans, and how many
# loans does it stand for? Try your function on the stump's riskier leaf.
#
# </details>


# %%
def real_shares(reported, weight):
    return ...


check("10.6", real_shares)


# %% tags=["hide-cell"]
# Solution to exercise 10.6
def solution(reported, weight):
    bad = reported / weight
    good = 1 - reported
    return bad / (bad + good)


with folded():
    check("10.6", solution)

# %% [markdown]
# ### Exercise 10.7 ★★★ More than two actions
#
# A lender could also send a loan for review, which costs a little whatever the outcome. One
# threshold is then not enough, but expected cost still works.
#
# Write a function for any number of classes and actions. `proba` has a row for each loan and a
# column for each class. `cost_matrix` has a row for each class and a column for each action. Both
# are NumPy arrays. Return the position of each loan's cheapest action. No two actions will tie.
#
# <details><summary>Hint</summary>
#
# First make a table with a row for each loan and a column for each action. Each entry is a sum,
# over the classes, of a probability times a cost.
#
# </details>


# %%
def cheapest_actions(proba, cost_matrix):
    return ...


check("10.7", cheapest_actions)


# %% tags=["hide-cell"]
# Solution to exercise 10.7
def solution(proba, cost_matrix):
    expected_costs = proba @ cost_matrix
    return expected_costs.argmin(axis=1)


with folded():
    check("10.7", solution)

# %% [markdown]
# ### Exercise 10.8 ★★ Defend the tree
#
# A manager objects: "Your tree is less accurate than approving everyone, and most of the loans that
# it refuses are good. Why would we use it?" Answer in about four sentences, and name one thing that
# would change your mind.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# Both facts are true, but accuracy counts the two mistakes alike, and we do not. If a bad loan
# loses ten times the profit on a good one, refusing a group pays as soon as more than one in eleven
# of its loans is bad. On loans that the tree had not seen, it lowered the total cost by about an
# eighth, and it beat approving everyone in every train/test split that we tried. I would change my
# mind if a bad loan cost much less than we assumed: at three times the profit, the tree saved
# nothing.
#
# Look for:
#
# - The bill in place of accuracy, on held-out loans and beside a baseline.
# - Why a low precision can still pay.
# - The costs named as an assumption that the conclusion depends on.
#
# </details>

# %% [markdown]
# One small tree has taken us from probabilities to decisions. [Lesson 11](11_random_forests.ipynb)
# returns to averaging many trees, and builds a random forest.
