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

# %% [markdown] unchecked={"55": "an estimate of reading time"}
# # Lesson 7. Bootstrap instability
#
# A tree states its cuts to several digits. If you had surveyed other plots, or if other people had
# boarded the ship, would you have drawn the same tree?
#
# By the end you can measure how much a tree depends on its sample, tell its solid parts from its
# accidents, and read variable importance with due suspicion. Allow about 55 minutes.
#
# ## New samples from old
#
# We cannot repeat the survey, but we can imitate doing so. A **bootstrap sample** has as many rows
# as the data, drawn from them *with replacement*. Some rows come up several times and others not
# at all, so it differs from our data in much the way that our data differ from the world.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import RRandom, charts, check, folded, show, slider

plots = tl.load_biomass()
X, y = plots[["temperature", "moisture"]], plots["biomass"]
random = RRandom(717)
samples = [random.resample(len(plots)) for _ in range(500)]
print(f"the first sample has {len(samples[0])} rows, of which {len(set(samples[0]))} are different")

# %% [markdown]
# We now have 500 samples. Fit the tree of lesson 3 to the first few, and look at the root.

# %%
from sklearn.base import clone

settings = tl.RegressionTree(max_depth=3, min_samples_leaf=10, cp=0)
whole = clone(settings).fit(X, y)
print("all the plots:", whole.nodes().loc[0, "question"])
for rows in samples[:4]:
    print("a sample:     ", settings.fit(X.iloc[rows], y.iloc[rows]).nodes().loc[0, "question"])

# %% [markdown]
# The very first question moves about. `tl.bootstrap` runs this loop for us, faster, and returns
# the fitted trees. It takes our samples, or a number of samples to draw by itself.

# %%
trees = tl.bootstrap(settings, X, y, samples=samples)
roots = pd.DataFrame([tree.nodes().iloc[0] for tree in trees])
cuts = roots.loc[roots["feature"] == "temperature", "threshold"]
print(f"root on temperature: {len(cuts) / len(roots):.1%}")
print(f"quartiles of its cut: {cuts.quantile(0.25):.2f} and {cuts.quantile(0.75):.2f}")

# %% [markdown]
# The choice of column is fairly steady: temperature wins in 86.8% of the samples, and moisture in
# the rest. (On a harder problem, such as that of lesson 9, it wavers more.) The cut is anything
# but steady. Even the middle half of its values stretches from 2.86 to 6.64.

# %% tags=["hide-input"]
ax = charts.histogram(
    cuts, "cut on temperature", "number of samples", bins=np.arange(0, 10.1, 0.25)
)
charts.mark(ax, "the cut on all the plots", x=whole.nodes().loc[0, "threshold"])
show(
    ax,
    "root-cut-over-samples",
    title="The root's cut wanders over half the range",
    caption="Where the root cuts temperature, in the bootstrap samples that chose that column.",
    alt="A histogram with several separate peaks, spread over more than half of the "
    "temperature range. The cut found on the original data is at the right-hand peak.",
)


# %% [markdown]
# A single tree reports one of these values and gives no hint of the others. The cause is the one
# that we glimpsed in lesson 2: when several cuts gain nearly the same, a few rows decide the
# winner. Worse, every later split is chosen inside the boxes that the root made, so one change at
# the top redraws everything below. Flip through some of the trees.


# %% tags=["hide-input"]
def draw(number):
    axes = charts.panels("All the plots", "A bootstrap sample", size=(8.6, 3.9), sharey=True)
    tl.plot_partition(whole, X, y, axes[0], key=False)
    tl.plot_partition(trees[number], X, y, axes[1])
    return axes


labels = {n: f"sample {n + 1}: {roots['question'].iloc[n]} at the root" for n in range(10)}
slider(
    draw,
    labels,
    "bootstrap-partitions",
    start=2,
    title="The same plots, resampled, give different boxes",
    caption="The tree on all the plots, beside the tree from one bootstrap sample. Both are drawn "
    "over the original plots.",
    alt="Two partitions of the biomass map. The thick root line and most of the thinner cuts "
    "are in different places, and the sample's tree has lost the boundary between the "
    "regimes.",
)

# %% [markdown]
# A method whose result changes a lot from sample to sample has high **variance**. This is a
# separate problem from overfitting: these trees are shallow, and they are unstable all the same.
#
# ## Four Titanic trees
#
# Now the training passengers of lesson 5, with the default settings. `rpart_resamples` draws the
# same samples as a loop in R would.

# %%
from treelab.course import rpart_resamples, titanic_split

train, test = titanic_split()
passengers, fates = train.drop(columns="survived"), train["survived"]
resamples = rpart_resamples(len(train), count=50, seed=45)
forest = tl.bootstrap(tl.ClassificationTree(), passengers, fates, samples=resamples)
print("leaves of the first four:", [tree.n_leaves_ for tree in forest[:4]])

# %% tags=["hide-input"]
axes = charts.panels(
    "First sample",
    "Second sample",
    "Third sample",
    "Fourth sample",
    columns=2,
    size=(10.4, 6.2),
    width_ratios=[1, 1.12],
)
for ax, tree in zip(axes, forest, strict=False):
    tl.plot_tree(tree, ax, max_depth=3, brief=True)
show(
    axes,
    "four-titanic-trees",
    title="Four samples agree about sex, and less and less below it",
    caption="The top levels of each tree. Only the draw of passengers differs. A box with dots "
    "stands for a branch that is not drawn.",
    alt="Four trees with the same root question about sex. Further down they differ in their "
    "columns, their cuts and their size.",
)

# %% [markdown]
# Two of them have 16 leaves, and one is a third of that size. To go beyond anecdote, count how
# often each column is used at all, and how many different **sets** of columns turn up.

# %%
# A frozenset is a set that can itself go in a set.
used = [frozenset(tree.nodes()["feature"].dropna()) for tree in forest]
print({column: f"{np.mean([column in columns for columns in used]):.0%}" for column in passengers})
print(f"{len(set(used))} different sets in {len(forest)} trees")
print("columns at the root:", {tree.nodes().loc[0, "feature"] for tree in forest})

# %% [markdown]
# Sex is at the root of every tree, because its signal is strong. But `sibsp` appears in 58% of
# them and the port in 26%, and there are 7 different sets. An analyst with one tree might explain
# at length why the port mattered, and a colleague with another sample would find no trace of it.
#
# ## One passenger, many answers
#
# Different trees might still make the same predictions. Ask all of them about a man of 30 in
# second class, travelling alone.

# %%
man = {
    "pclass": "2nd",
    "sex": "male",
    "age": 30,
    "sibsp": 0,
    "parch": 0,
    "fare": 13,
    "embarked": "S",
}
his_chances = pd.Series([tree.predict_proba(pd.DataFrame([man]))[0, 1] for tree in forest])
his_chances.describe().drop(["count", "std"]).round(4).to_frame("P(survived)").T

# %% [markdown]
# His chance of survival runs from 0.0937 to 0.1969, so one tree gives him twice the hope of
# another. And he is an easy case, who sits in a large leaf. Compare him with a woman of his age in
# third class.

# %%
woman = man | {"sex": "female", "pclass": "3rd"}
her_chances = pd.Series([tree.predict_proba(pd.DataFrame([woman]))[0, 1] for tree in forest])
print(f"from {her_chances.min():.2f} to {her_chances.max():.2f}")

# %% tags=["hide-input"]
chances = pd.DataFrame({"man, second class": his_chances, "woman, third class": her_chances})
ax = charts.strips(chances, "predicted probability of survival")
charts.mark(ax, "even odds", x=0.5)
show(
    ax,
    "two-passengers",
    title="The trees do not even agree on whether she survives",
    caption="Each dot is the prediction of one bootstrap tree.",
    alt="The man's dots form a tight cluster at low probabilities. The woman's are scattered "
    "over most of the range, on both sides of one half.",
)

# %% [markdown]
# ## Is it the data, or the ties?
#
# There is a second way for a tree to change. In small nodes, several columns often part the rows
# equally well. treelab then takes the earlier column, and scikit-learn takes one at random. Could
# that be all we are seeing?
#
# We can separate the two causes. Shuffling the *columns* changes only how ties are broken.
# Resampling the *rows* changes the data. For each, we measure the share of test passengers whose
# predicted class differs from that of the original tree. We choose nothing here, so it does no
# harm to use them again.

# %%
rng = np.random.default_rng(0)


def share_changed(tree):
    original = tree.fit(passengers, fates).predict(test)
    orders = [rng.permutation(list(passengers)) for _ in range(20)]
    shuffled = [tree.fit(passengers[order], fates).predict(test) for order in orders]
    resampled = [other.predict(test) for other in tl.bootstrap(tree, passengers, fates, samples=20)]
    return f"ties {np.mean(shuffled != original):.1%}, data {np.mean(resampled != original):.1%}"


print("default:  ", share_changed(tl.ClassificationTree()))
print("unlimited:", share_changed(tl.ClassificationTree(cp=0, min_samples_split=2)))


# %% [markdown]
# For the default tree, ties change nothing, while resampling changes 6.0% of the predictions. A
# tree with no limits has many tiny nodes, and there ties do change 2.5%. Resampling changes 15.8%.
# Instability is mainly in the data, and no rule for ties can remove it.
#
# ## Importance
#
# A popular summary of a tree is the **importance** of each column: the gains of its splits, added
# up, as a share of all the gains. It is in `feature_importances_`.
#
# Let us set a trap. We add two columns of pure noise to the passengers, one with two values and
# one with a different value in every row, and grow a large tree.


# %%
def with_noise(table):
    return table.assign(coin=rng.integers(2, size=len(table)), lottery=rng.random(len(table)))


noisy = with_noise(passengers)
large = tl.ClassificationTree(cp=0, min_samples_split=2).fit(noisy, fates)
importance = pd.Series(large.feature_importances_, noisy.columns).sort_values(ascending=False)
print(importance.round(3).to_dict())

# %% [markdown]
# The lottery gets 0.153, more than the ticket class at 0.102. The coin is just as meaningless, and
# gets 0.021. The difference is in the number of tries: a column with many values offers many cuts,
# and one of them will fit the noise in a node. Importance by gain leans towards such columns, so
# fare and age are flattered too.
#
# A fairer test uses rows that the tree has not seen. **Permutation importance** shuffles one
# column of the test set, and measures how much the accuracy drops.

# %%
from sklearn.inspection import permutation_importance

unseen = with_noise(test.drop(columns="survived"))
drops = permutation_importance(large, unseen, test["survived"], n_repeats=30, random_state=0)
drops = pd.Series(drops.importances_mean, unseen.columns)[importance.index]
print(drops[["sex", "lottery"]].round(3).to_dict())

# %% tags=["hide-input"]
axes = charts.panels(
    "By gain, on the training rows", "By shuffling, on the test rows", size=(8.6, 4), sharey=True
)
charts.bars(importance, "share of all gains", axes[0], pick="lottery")
charts.bars(drops, "drop in accuracy", axes[1], pick="lottery")
show(
    axes,
    "importance-of-noise",
    title="A column of random numbers can look important",
    caption="Two measures of importance for one large tree. The lottery column is pure noise.",
    alt="On the left, the lottery has one of the longest bars. On the right, its bar has all "
    "but vanished, while sex has by far the longest.",
)

# %% [markdown]
# Shuffling sex costs 0.143 of accuracy, and shuffling the lottery only 0.008.
#
# ## A split is not a cause
#
# A tree picks the column that lowers the error, which need not be the one that does the work.
# Suppose that nobody took the temperature of our plots, but someone counted the cicadas, which
# sing more when it is warm. We simulate that count. It has no effect on the plants.

# %%
cicadas = (10 * plots["temperature"] + rng.normal(50, 3, len(plots))).round()
observed = X.drop(columns="temperature").assign(cicadas=cicadas)
print(tl.RegressionTree(max_depth=2).fit(observed, y))

# %% [markdown]
# The tree makes cicadas its first question. For *predicting* biomass it is right to. But releasing
# cicadas would not change the harvest, and nothing in the tree could tell you so. It shows where
# the target changes, and is silent about why.
#
# ## Summary
#
# - The bootstrap imitates new samples by drawing rows with replacement.
# - Strong splits survive resampling. Cuts, lower splits and single predictions often do not.
# - The instability comes from the data, and far less from ties.
# - Importance by gain favours columns with many values, and neither importance nor a split shows a
#   cause.
#
# Pruning removes the least stable splits, and averaging many trees does better still. Lesson 8
# measures both.
#
# ## Pitfalls
#
# - **Telling a story about every branch.** Interpret only what comes back in sample after sample.
# - **Quoting a cut as a threshold in nature.** Give its bootstrap range.
# - **Mistaking a repeatable result for a stable one.** A fixed seed gives the same tree from the
#   same data, and no more.
# - **Ranking columns by gain in a large tree.** Prune first, or shuffle columns on held-out rows.
#
# ## Exercises
#
# ### Exercise 7.1 ★ Who is left out?
#
# A bootstrap sample is drawn from the number of rows below. What is the probability that one
# particular row is not in it? Work it out exactly, with no simulation.
#
# <details><summary>Hint</summary>
#
# What is the chance that one draw misses the row? The draws are independent.
#
# </details>

# %%
n_rows = 20
left_out = ...
check("7.1", left_out)


# %% tags=["hide-cell"]
# Solution to exercise 7.1
def solution():
    # For large samples this levels off: a little over a third of the rows are left out.
    print(f"{(1 - 1 / 20) ** 20:.4f}")
    return (1 - 1 / 20) ** 20


with folded():
    check("7.1", solution())

# %% [markdown]
# ### Exercise 7.2 ★★ Count the stories
#
# Fit a default classification tree to each of the samples below. Tabulate the sets of columns that
# the trees use. How many different sets are there, and how many trees use the commonest one?
#
# <details><summary>Hint</summary>
#
# `collections.Counter` counts frozen sets. Leaves have no column, so drop them first.
#
# </details>

# %%
more_samples = rpart_resamples(len(train), count=100, seed=45)
n_sets, n_commonest = ..., ...
check("7.2", (n_sets, n_commonest))


# %% tags=["hide-cell"]
# Solution to exercise 7.2
def solution():
    # Sex is in every set. Beyond that, equally plausible trees tell different stories.
    fitted = tl.bootstrap(tl.ClassificationTree(), passengers, fates, samples=more_samples)
    sets = pd.Series([" ".join(sorted(set(t.nodes()["feature"].dropna()))) for t in fitted])
    print(sets.value_counts().to_string())
    print(sets.nunique(), "sets")
    return sets.nunique(), sets.value_counts().max()


with folded():
    check("7.2", solution())


# %% [markdown]
# ### Exercise 7.3 ★★ Importance by hand
#
# Write a function that takes the table from a tree's `nodes()` and the name of a column, and
# returns that column's importance.
#
# <details><summary>Hint</summary>
#
# You need the `feature` and `gain` columns. The gains are already totals over each node's rows, so
# they need no weights.
#
# </details>


# %%
def importance_of(nodes, column):
    return ...


check("7.3", importance_of)


# %% tags=["hide-cell"]
# Solution to exercise 7.3
def solution(nodes, column):
    return nodes.loc[nodes["feature"] == column, "gain"].sum() / nodes["gain"].sum()


with folded():
    check("7.3", solution)

# %% [markdown]
# ### Exercise 7.4 ★ What may you claim?
#
# In a medical study, blood pressure is at the root of the tree in nearly every bootstrap sample,
# at widely varying cuts. Which conclusion is safe?
#
# - **a.** Lowering blood pressure would prevent the illness.
# - **b.** Risk jumps at the cut that the tree found on the full data.
# - **c.** The columns that the tree never uses are unrelated to the illness.
# - **d.** In people like these, blood pressure helps to predict the illness.
#
# <details><summary>Hint</summary>
#
# Think of the cicadas, and of the histogram of cuts.
#
# </details>

# %%
choice = ...  # a letter, in quotes
check("7.4", choice)

# %% tags=["hide-cell"]
# Solution to exercise 7.4
# A stable column is a reliable predictor. That says nothing about causes, about a sharp threshold,
# or about other columns that it may be standing in front of.
with folded():
    check("7.4", "d")

# %% [markdown]
# Next, [lesson 8](08_averaging_trees.ipynb) turns instability to our advantage.
