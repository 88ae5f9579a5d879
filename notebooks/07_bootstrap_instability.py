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
# # Lesson 7. Bootstrap instability
#
# The tree of [lesson 3](03_cart_by_hand.ipynb) gave its first cut to three decimals. Had the survey
# visited other quadrats, would it have found that cut? Would it even have asked about temperature?
#
# By the end you can:
#
# - draw bootstrap samples, and use them to see which parts of a tree depend on luck;
# - explain why the bootstrap can make a split look steadier than it is;
# - measure a predictor's importance in two ways, and say which predictors a tree favours unfairly.
#
# Allow about 90 minutes, exercises included.
#
# ## New samples from old
#
# The direct way to find out is to do the survey again, many times. With real data we cannot, so we
# imitate it. Start small, with the biomass of ten quadrats, rounded to whole numbers.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, show, slider
from treelab.course.pictures import resamples

survey = tl.load_biomass()
ten = survey["biomass"].head(10).round().astype(int)
ten.to_frame().T

# %% [markdown]
# Write each row's number on a card, and put the cards in a hat. Draw one, note it, and *put it
# back*. Do that ten times. The rows that you noted are a **bootstrap sample**: as many rows as the
# data, drawn from the data with replacement.

# %%
rng = np.random.default_rng(0)
first = np.sort(rng.integers(10, size=10))
second = np.sort(rng.integers(10, size=10))

# %% tags=["hide-input"]
axes = resamples.times_drawn({"First sample": first, "Second sample": second}, len(ten))
show(
    axes,
    "two-bootstrap-samples",
    title="A bootstrap sample repeats some rows and misses others",
    caption="Two bootstrap samples of the same ten rows. Each dot is one draw.",
    alt="Two rows of stacked dots, ten dots in each. In both, some rows of the data are drawn "
    "two or three times and several are left out, but not the same ones.",
)

# %%
print("first sample:", ten.iloc[first].tolist())
print(f"its total is {ten.iloc[first].sum()}")
print(f"its mean is {ten.iloc[first].mean():.1f}, against {ten.mean():.1f}")

# %% [markdown]
# Check the first sample against the picture: the leftmost row was drawn three times, and the rows
# marked "out" never. The values add up to 71, so their mean is 71 / 10 = 7.1, where the data's is
# 7.2. Slightly different rows give a slightly different result.
#
# That is the idea of the **bootstrap**. Our survey is one random draw from the landscape. We let
# the survey stand in for the landscape, draw from it many times, and watch how much a result moves.
#
# Does the imitation work? The biomass data are simulated, so we can check. We draw 500 bootstrap
# samples of the whole survey, and we also simulate 500 fresh surveys of the same size. (`RRandom`
# is a seeded random generator. The [appendix](appendix_the_numbers.ipynb) says why we use it.)

# %%
from treelab.course import RRandom, simulate_biomass

random = RRandom(717)
samples = [random.resample(len(survey)) for _ in range(500)]
fresh = [simulate_biomass(len(survey), seed) for seed in range(500)]

# %% [markdown]
# Take the mean biomass of each, and measure how widely those means are spread.

# %%
sample_means = [survey["biomass"].iloc[rows].mean() for rows in samples]
fresh_means = [other["biomass"].mean() for other in fresh]
print(f"standard deviation, bootstrap samples: {np.std(sample_means):.3f}")
print(f"standard deviation, fresh surveys:     {np.std(fresh_means):.3f}")

# %% [markdown]
# From one survey alone, the bootstrap says that the mean moves by about 0.195. Fresh surveys say
# 0.203. Here the imitation is good.

# %% [markdown] tags=["quick-question"]
# **Quick question.** What would happen if we drew as many rows as the data, but did not put the
# cards back?
#
# <details><summary>The means would be spread more widely</summary>
#
# No. Think about which cards are left in the hat after the last draw.
#
# </details>
# <details><summary>The means would be spread about as before</summary>
#
# No. All of the spread came from repeating some rows and missing others.
#
# </details>
# <details><summary>Every sample would have the same mean</summary>
#
# Yes. Each sample would hold every row once, so it would be the data in another order.
#
# </details>

# %% [markdown]
# ## The root, over many samples
#
# Now ask the same of a tree. We take the settings of [lesson 3](03_cart_by_hand.ipynb), and a small
# function that picks out a tree's root.

# %%
predictors = ["temperature", "moisture"]
X = survey[predictors]
y = survey["biomass"]
limits = {"max_depth": 3, "min_samples_leaf": 10, "cp": 0}


def root_of(tree):
    return tree.nodes().loc[0]


# %% [markdown]
# Fit a tree to the survey itself, and then one to each of the first few samples.

# %%
original = tl.RegressionTree(**limits).fit(X, y)
print("the survey:", root_of(original)["question"])
for rows in samples[:4]:
    tree = tl.RegressionTree(**limits).fit(X.iloc[rows], y.iloc[rows])
    print("a sample:  ", root_of(tree)["question"])

# %% [markdown]
# Even the first split moves about. `tl.bootstrap` runs this loop for us, and returns the fitted
# trees. It takes its settings from the tree that we pass. `samples` is either our own list, or the
# number of samples that it should draw.

# %%
trees = tl.bootstrap(original, X, y, samples=samples)
roots = pd.DataFrame([root_of(tree) for tree in trees])
on_temperature = roots["feature"] == "temperature"
cuts = roots.loc[on_temperature, "threshold"]
print(f"roots on temperature: {on_temperature.mean():.1%}")
print("quartiles of the cut:", cuts.quantile([0.25, 0.75]).round(2).values)

# %% [markdown]
# Temperature takes the root in 86.8% of the samples, and moisture in the rest. Keep that figure in
# mind, because we will test it. The cut is all over the place: even the middle half of its values
# stretches from 2.86 to 6.64.

# %% tags=["hide-input"]
bins = np.arange(0, 10.1, 0.25)
ax = charts.histogram(cuts, "cut on temperature", "number of samples", bins=bins)
charts.mark(ax, "the survey's own cut", x=root_of(original)["threshold"])
show(
    ax,
    "root-cut-over-samples",
    title="The root's cut wanders over half the range",
    caption="Where the root cuts temperature, in the bootstrap samples that chose that predictor.",
    alt="A histogram with several separate peaks, spread over more than half of the "
    "temperature range. The survey's own cut is at the right-hand peak.",
)


# %% [markdown]
# One tree reports one of these cuts, and gives no hint of the others. When several cuts gain nearly
# the same, a few rows decide the winner. And every later split is chosen inside the boxes that the
# root made, so a change at the top can redraw everything below it. Move the slider to see that.


# %% tags=["hide-input"]
def draw(number):
    axes = charts.panels("The survey", "A bootstrap sample", size=(7, 3.5), sharey=True)
    tl.plot_partition(original, X, y, axes[0], key=False)
    tl.plot_partition(trees[number], X, y, axes[1], key=False)
    return axes


labels = {n: f"sample {n + 1}: {roots['question'].iloc[n]} at the root" for n in range(3)}
slider(
    draw,
    labels,
    "bootstrap-partitions",
    start=2,
    title="The same quadrats, resampled, give different boxes",
    caption="The survey's tree beside the tree of one bootstrap sample, both drawn over all the "
    "quadrats. Numbers are mean biomass. The thickest line is the root's cut.",
    alt="Two partitions of the biomass map. The thick line of the root and most of the thinner "
    "cuts are in different places.",
)

# %% [markdown]
# A result that changes a lot from sample to sample is **unstable**. A tree need not be overgrown
# for that: these trees have only a few leaves.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A colleague reads the survey's tree, and writes that biomass changes abruptly
# at the root's cut. What does the histogram say to that?
#
# <details><summary>It agrees, since one of its peaks is at that cut</summary>
#
# No. The samples are drawn from the same rows, so some were bound to repeat that cut. The other
# peaks are the news.
#
# </details>
# <details><summary>These data do not pin the cut down</summary>
#
# Yes. Slightly different rows put it far away. In fact the simulation has no jump at that cut.
#
# </details>
# <details><summary>It shows that temperature does not matter</summary>
#
# No. Being unsure where to cut a predictor is different from having no use for it.
#
# </details>

# %% [markdown]
# ## The bootstrap can overstate stability
#
# It is tempting to read the share of roots on temperature as a forecast: do the survey again, and
# that is how often temperature will win. We have fresh surveys, so let us try. Only the root
# matters here, and a stump is enough to find it.


# %%
def stump_of(data, columns=predictors):
    stump = tl.RegressionTree(max_depth=1, min_samples_leaf=10, cp=0)
    return stump.fit(data[columns], data["biomass"])


# %% [markdown]
# We will ask thousands of stumps, and `nodes()` is slow for that. As a shortcut, a stump's
# `feature_importances_` holds a one for the predictor that it asks about, and a zero for the
# other. Temperature's entry is the first.


# %%
def share_on_temperature(stumps):
    return np.mean([stump.feature_importances_[0] for stump in stumps])


fresh_share = share_on_temperature([stump_of(other) for other in fresh])
print(f"bootstrap samples: {on_temperature.mean():.1%}")
print(f"fresh surveys:     {fresh_share:.1%}")

# %% [markdown]
# The bootstrap said 86.8%. Among fresh surveys temperature wins only 54.6% of the time, which is
# close to a coin toss. What went wrong?
#
# The root is a race between two predictors, and each enters its best cut. Call the difference
# between their gains temperature's *lead*. It is negative when moisture wins.


# %%
def lead(data):
    temperature = root_of(stump_of(data, ["temperature"]))["gain"]
    moisture = root_of(stump_of(data, ["moisture"]))["gain"]
    return temperature - moisture


# %%
others = fresh[:100]
leads = pd.Series([lead(other) for other in others])
print(f"our survey: {lead(survey):.1f}")
print(f"{len(others)} fresh surveys: mean {leads.mean():.1f}")
print(f"their standard deviation: {leads.std():.1f}")

# %% [markdown]
# In fresh surveys the lead averages only 1.2, and swings by about 71.8 either way. So the race is
# close, and the noise in each survey decides it. Ours happened to give temperature a lead of 112.4.
#
# Now recall what a bootstrap sample is made of: *our* rows, luck included. Fresh surveys scatter
# around a lead of almost nothing, so either predictor may win. Our bootstrap samples scatter around
# our survey's large lead, and seldom fall below zero. The bootstrap shakes the lead about, but it
# starts from the wrong place. That did no harm when we asked only for the spread of a mean. It
# matters when we ask who wins.
#
# If this is right, other surveys should mislead their own analysts, each in the direction of its
# own luck. So we bootstrap each of them.


# %%
def bootstrap_share(data):
    stump = stump_of(data)
    stumps = tl.bootstrap(stump, data[predictors], data["biomass"], 100)
    return share_on_temperature(stumps)


# %%
shares = pd.Series([bootstrap_share(other) for other in others])
print(f"from {shares.min():.0%} to {shares.max():.0%}")

# %% tags=["hide-input"]
ax = resamples.share_against_lead(
    pd.DataFrame({"lead": leads, "share": shares}),
    ours=(lead(survey), on_temperature.mean()),
    fresh=fresh_share,
)
show(
    ax,
    "bootstrap-follows-its-survey",
    title="Each bootstrap repeats the luck of its own survey",
    caption="Each grey dot is a fresh survey of the same landscape, with the result of its own "
    "bootstrap. If the bootstrap were a good forecast, the dots would lie near the dashed line.",
    alt="Dots rise from the bottom left to the top right. Surveys in which moisture led have few "
    "bootstrap roots on temperature, and those in which temperature led have many. Our survey is "
    "near the top, far above a dashed line at just over one half.",
)

# %% [markdown]
# The landscape never changed, yet the share of bootstrap roots on temperature runs from 1% to 99%.
# Some analysts would be as sure of moisture as we were of temperature.
#
# Each of them wants to know how often *their own* root would come back. The *claim* is the share of
# their bootstrap roots on that predictor. What is *delivered* is its share among fresh surveys: the
# one that we found for temperature, and the rest for moisture.

# %%
claimed = np.where(leads > 0, shares, 1 - shares)
delivered = np.where(leads > 0, fresh_share, 1 - fresh_share)
print(f"claimed {claimed.mean():.1%}, delivered {delivered.mean():.1%}")
print(f"claimed too much: {(claimed > delivered).sum()} of {len(others)}")

# %% [markdown]
# On average the bootstrap claims 69.4% and fresh surveys deliver 50.3%. It claims too much in 80 of
# the 100 surveys.
#
# So read it with care. If a split changes under the bootstrap, your data have not settled it, and
# that is worth knowing. If it comes back most of the time, it may be a strong split, or the lucky
# winner of a close race. To rule out luck, you need a lead that is several times its own standard
# deviation over the bootstrap samples.

# %% [markdown] tags=["quick-question"]
# **Quick question.** We draw a hundred times as many bootstrap samples of our survey. What happens
# to the share of roots on temperature?
#
# <details><summary>It stays about where it is</summary>
#
# Yes. More samples measure our survey's own share more exactly. Only new quadrats can dilute the
# luck of the old ones.
#
# </details>
# <details><summary>It falls to the share among fresh surveys</summary>
#
# No. Every new sample is made of the same rows, and starts from the same lucky lead.
#
# </details>
# <details><summary>It rises until temperature always wins</summary>
#
# No. Each sample is drawn in the same way as before, so moisture keeps the same chance in each.
#
# </details>

# %% [markdown]
# ## Many Titanic trees
#
# With real data the bootstrap is all that we have. Take the training set of
# [lesson 5](05_pruning_a_classifier.ipynb), and grow a tree with the default settings on each of 50
# bootstrap samples. `rpart_resamples` draws their row numbers.

# %%
from treelab.course import rpart_resamples, titanic_split

train, test = titanic_split()
passengers = train.drop(columns="survived")
fates = train["survived"]

default = tl.ClassificationTree()
draws = rpart_resamples(len(train), count=50, seed=45)
titanic_trees = tl.bootstrap(default, passengers, fates, samples=draws)
print("leaves:", [tree.n_leaves_ for tree in titanic_trees[:4]])

# %% tags=["hide-input"]
names = [f"{place} sample" for place in ("First", "Second", "Third", "Fourth")]
axes = charts.panels(*names, columns=1, size=(5.4, 9.6))
for ax, tree in zip(axes, titanic_trees, strict=False):
    tl.plot_tree(tree, ax, max_depth=2, brief=True)
show(
    axes,
    "four-titanic-trees",
    title="Four trees agree at the root, but not about the men",
    caption="The top levels of the first four trees. Only the draw of passengers differs. A box "
    "with dots stands for a branch that is not drawn.",
    alt="Four trees with the same root question about sex, and the same next question for women. "
    "They ask the men about age, at three different cuts, or about fare.",
)

# %% [markdown]
# Two of these four have 16 leaves, and one is a third of that size. To sum up all the trees, we
# note the *set* of predictors that each one uses anywhere, and count how often each predictor is in
# it.

# %%
used = [set(tree.nodes()["feature"].dropna()) for tree in titanic_trees]
for name in passengers:
    share = np.mean([name in columns for columns in used])
    print(f"{name:9}{share:5.0%}")
print("at the root:", {root_of(tree)["feature"] for tree in titanic_trees})

# %% [markdown]
# Sex is at the root of every tree. This race is not close:
# [lesson 1](01_titanic_gini_split.ipynb) found that sex gains over three times as much as its
# nearest rival. But `sibsp` appears in 58% of the trees, and `embarked` in 26%. One analyst might
# explain at length why the port mattered, while a colleague with another sample finds no trace of
# it. (Some of these shares differ from those of [lesson 5](05_pruning_a_classifier.ipynb), whose
# trees were pruned harder and were not grown on bootstrap samples. How often a predictor comes back
# depends on the recipe, and on how the samples are drawn.)
#
# Trees that look different might still predict alike. Ask all of them about a man of 30 who
# travelled alone in second class.

# %%
man = pd.DataFrame({"pclass": ["2nd"], "sex": "male", "age": 30})
man = man.assign(sibsp=0, parch=0, fare=13, embarked="S")


def chances(person):
    survival = [tree.predict_proba(person)[0, 1] for tree in titanic_trees]
    return pd.Series(survival, name="P(survived)")


chances(man).describe().drop(["count", "std"]).round(4).to_frame().T

# %% [markdown]
# His chance of survival runs from 0.0937 to 0.1969. One tree gives him twice the chance that
# another does, but they all predict that he died. Now change him to a woman in third class.

# %%
woman = man.assign(sex="female", pclass="3rd")
print(f"from {chances(woman).min():.2f} to {chances(woman).max():.2f}")

# %% tags=["hide-input"]
both = pd.DataFrame({"man,\nsecond class": chances(man), "woman,\nthird class": chances(woman)})
ax = charts.strips(both, "predicted probability of survival")
ax.axvline(0.5, color="black", linestyle="--", linewidth=1)
show(
    ax,
    "two-passengers",
    title="The trees do not even agree on whether she survives",
    caption="Each dot is the prediction of one bootstrap tree. Right of the dashed line, the tree "
    "predicts survival.",
    alt="The man's dots form a tight cluster at low probabilities. The woman's are scattered "
    "over most of the range, on both sides of one half.",
)

# %% [markdown]
# Her chance runs from 0.08 to 0.86. The same trees can be steady for one row and unstable for
# another, so bootstrap the prediction that you care about.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Your one Titanic tree has a split on the port. What do these results let you
# say about it?
#
# <details><summary>The port mattered, or pruning would have removed the split</summary>
#
# No. All these trees were pruned too, and most of them have no split on the port.
#
# </details>
# <details><summary>The port is unrelated to survival</summary>
#
# No. A predictor can be related to the target and still lose each race to a better one.
#
# </details>
# <details><summary>The split depends on which passengers were in the sample</summary>
#
# Yes. It comes and goes under the bootstrap, so do not build a story on it.
#
# </details>

# %% [markdown]
# ## Is it the data, or the ties?
#
# A tree can change for a second reason. In a small node, several predictors often split the rows
# equally well. treelab then takes the earlier column, and scikit-learn takes one at random. Could
# such ties explain what we have seen?
#
# We can separate the two causes. Reversing the order of the *columns* changes only how ties are
# broken. Resampling the *rows* changes the data. We do each on many train/test splits of the
# passengers, so that no one of them decides the result.

# %%
from sklearn.model_selection import train_test_split

titanic = tl.load_titanic()
pairs = [train_test_split(titanic, random_state=s) for s in range(20)]


# %% [markdown]
# For each cause, we measure the share of the test set whose predicted class changes.


# %%
def share_changed(tree, train, test):
    X, y = train.drop(columns="survived"), train["survived"]
    before = tree.fit(X, y).predict(test)
    reversed_columns = X.iloc[:, ::-1]
    ties = tree.fit(reversed_columns, y).predict(test)
    data = tl.bootstrap(tree, X, y, samples=1)[0].predict(test)
    return np.mean(ties != before), np.mean(data != before)


# %%
full = tl.ClassificationTree(cp=0, min_samples_split=2)
for name, tree in {"default": default, "full": full}.items():
    changes = [share_changed(tree, train, test) for train, test in pairs]
    ties, data = np.transpose(changes)
    print(f"{name} tree: ties {ties.mean():.1%}, data {data.mean():.1%}")
    print(f"  data changed more in {sum(data > ties)} of {len(pairs)}")

# %% [markdown]
# For the default tree, ties change 0.4% of the predictions and resampling changes 8.3%. A full
# tree, grown with no limits, has many tiny nodes, and there ties do change 3.9%. But resampling
# changes 16.9%, and is the larger cause in all 20 train/test splits. The instability is mainly in
# the data, and no rule for ties can remove it.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You fix scikit-learn's `random_state`, and now get the same tree on every run.
# Is the tree stable?
#
# <details><summary>That does not tell us</summary>
#
# Yes. The seed fixes how ties are broken, so the same rows give the same tree. Stability is about
# what other rows would give.
#
# </details>
# <details><summary>It is, since nothing random is left</summary>
#
# No. The larger source of luck is left: which rows came to be in your data.
#
# </details>

# %% [markdown]
# ## Importance
#
# Which predictors does a tree rely on? The usual summary is a predictor's **importance**: the gains
# of its splits, added up, as a share of the gains of all splits. Here are the splits of a small
# tree.

# %%
small = tl.ClassificationTree(max_depth=2, cp=0).fit(passengers, fates)
gains = small.nodes().set_index("question")["gain"].dropna()
print(gains.round(1).to_string(header=False))
print(f"total {gains.sum():.1f}")

# %% [markdown]
# Each gain is a total over its node's rows, so a split of many passengers counts for more. Before
# rounding, the gains add up to 173.8. Sex has one split, and its importance is 129.0 / 173.8 =
# 0.742. A fitted tree keeps these shares in `feature_importances_`.


# %%
def importances(tree):
    return pd.Series(tree.feature_importances_, tree.feature_names_in_)


print(importances(small)[["sex", "pclass", "age"]].round(3).to_dict())

# %% [markdown]
# That is a fair summary of this tree. Now we set a trap. We add two predictors of pure noise: a
# coin, with two values, and a lottery number, with a different value for every passenger.

# %%
rng = np.random.default_rng(0)


def with_noise(table):
    coin = rng.integers(2, size=len(table))
    lottery = rng.random(len(table))
    return table.assign(coin=coin, lottery=lottery)


# %% [markdown]
# On each of our train/test splits we add new noise, grow a full tree, and note the importances.


# %%
def grow_full(train):
    tree = tl.ClassificationTree(cp=0, min_samples_split=2)
    return tree.fit(train.drop(columns="survived"), train["survived"])


noisy_trees = [grow_full(with_noise(train)) for train, _ in pairs]
by_gain = pd.DataFrame([importances(tree) for tree in noisy_trees])

# %%
print(by_gain[["pclass", "lottery", "coin"]].mean().round(3).to_dict())
wins = (by_gain["lottery"] > by_gain["pclass"]).sum()
print(f"the lottery beats the ticket class in {wins} of {len(pairs)}")

# %% [markdown]
# On average the lottery gets 0.185, and the ticket class only 0.107. The lottery comes out ahead in
# 20 of the 20 trees. The coin is just as meaningless, yet it gets only 0.020. Why does the
# lottery get so much more?
#
# The difference is in the number of tries. The coin offers a node one split. The lottery offers a
# cut between every two passengers, and the search keeps the best of them. The best of many random
# tries tends to beat a single try, just as the best of many tuned trees flattered itself in
# [lesson 6](06_tuning_and_honest_error.ipynb).
#
# ### Many cuts win splits, too
#
# So the fault is in the search itself, and importance only reports it. To see that, shuffle the
# fates among the passengers. No predictor now has anything to do with the target, and a fair search
# would give each the root equally often. We prune by impurity, so that every stump keeps its split.

# %%
stump = tl.ClassificationTree(max_depth=1, cp=0, prune_by="impurity")
winners = []
for _ in range(200):
    stump.fit(passengers, rng.permutation(fates))
    winners.append(root_of(stump)["feature"])

# %%
races = pd.DataFrame({"values": passengers.nunique()})
races["roots won"] = pd.Series(winners).value_counts()
print(f"of {len(winners)} shuffles:")
races.sort_values("values", ascending=False).T

# %% [markdown]
# Fare and age have by far the most distinct values, and they win 82 and 73 of the 200 roots. Sex,
# with two values, wins 5.
#
# This is **split selection bias**: other things being equal, CART prefers the predictor that offers
# more splits. A strong signal overcomes it, as sex does at the real root. It matters where signals
# are weak, which is usually low in the tree. A categorical predictor with many levels has the same
# advantage, since it offers so many subsets.
#
# ### A fairer measure
#
# A split on noise helps only on the rows that chose it, so we should judge predictors on held-out
# rows. Score the tree on the test set. Then shuffle one column of the test set, which breaks its
# link to the target, and score again. The drop in accuracy is that predictor's **permutation
# importance**.


# %%
def accuracy_if_shuffled(tree, test, name):
    shuffled = test.copy()
    shuffled[name] = rng.permutation(test[name])
    return tree.score(shuffled, test["survived"])


# %% [markdown]
# We do this for every predictor of every tree. (scikit-learn's `permutation_importance` does the
# same for any model, and averages several shuffles.)

# %%
drops = []
for tree, (_, test) in zip(noisy_trees, pairs, strict=True):
    test = with_noise(test)
    after = {n: accuracy_if_shuffled(tree, test, n) for n in by_gain}
    drops.append(tree.score(test, test["survived"]) - pd.Series(after))
by_shuffling = pd.DataFrame(drops)

# %%
print(by_shuffling[["pclass", "lottery"]].mean().round(3).to_dict())
wins = (by_shuffling["lottery"] > by_shuffling["pclass"]).sum()
print(f"the lottery beats the ticket class in {wins} of {len(pairs)}")

# %% tags=["hide-input"]
order = by_gain.mean().sort_values(ascending=False).index
axes = charts.panels("By gain", "By permutation", size=(7, 3.9), sharey=True)
charts.bars(by_gain.mean()[order], "share of all gains", axes[0], pick="lottery")
charts.bars(by_shuffling.mean()[order], "drop in test accuracy", axes[1], pick="lottery")
axes[1].set_xlim(-0.05, 0.2)
show(
    axes,
    "importance-of-noise",
    title="Noise looks important by gain, but not by permutation",
    caption="Two measures of importance for full trees, averaged over the train/test splits. The "
    "lottery and the coin are pure noise. By chance, a shuffle can even help a little.",
    alt="On the left, the lottery has one of the longest bars. On the right, its bar has all "
    "but vanished, while sex has the longest.",
)

# %% [markdown]
# Shuffling the ticket class costs 0.074 of accuracy on average, and shuffling the lottery costs
# nothing. The lottery is now behind in all 20 trees. Fare and age have dropped below the ticket
# class too.
#
# Both measures describe a *tree*, however. When two predictors carry much the same information, one
# can hide the other by narrowly winning every race. The loser then scores little or nothing,
# although it is closely related to the target.

# %% [markdown] tags=["quick-question"]
# **Quick question.** We round each lottery number to the nearest whole number, so that it has two
# values, and grow the full trees again. What happens to its importance by gain?
#
# <details><summary>Nothing, since it is still pure noise</summary>
#
# No. The coin is pure noise too, and scores far less. What counts is the number of cuts on offer.
#
# </details>
# <details><summary>It falls to about that of the coin</summary>
#
# Yes. Rounding has turned it into a second coin, with one split to offer.
#
# </details>
# <details><summary>It falls to zero</summary>
#
# No. Even a coin wins some splits by luck, in the small nodes of a full tree.
#
# </details>

# %% [markdown]
# ## A split is not a cause
#
# A tree picks the predictor that lowers the error, which need not be the one that does the work.
# Suppose that nobody took the temperature of our quadrats, but someone counted the cicadas, which
# sing more when it is warm. We simulate that count. It has no effect on the plants.

# %%
cicadas = rng.normal(50 + 10 * survey["temperature"], 3).round()
observed = survey[["moisture"]].assign(cicadas=cicadas)
print(tl.RegressionTree(max_depth=2).fit(observed, y))

# %% [markdown]
# On this survey the tree makes cicadas its first split. For *predicting* biomass that is sensible,
# since the count is a good thermometer. But releasing cicadas would not change the harvest, and
# nothing in the tree could tell you so. A tree shows where the target changes, and is silent
# about why.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Which check would reveal that the cicadas do not affect the plants?
#
# <details><summary>Permutation importance on held-out quadrats</summary>
#
# No. Cicadas track the temperature in held-out quadrats too, so they really do help to predict.
#
# </details>
# <details><summary>Fitting trees to many fresh surveys</summary>
#
# No. Cicadas track the temperature in every survey, so the trees would go on using them.
#
# </details>
# <details><summary>Releasing cicadas in quadrats chosen at random</summary>
#
# Yes. That experiment changes the count and leaves the temperature alone, and the biomass would not
# follow.
#
# </details>

# %% [markdown]
# ## Summary
#
# - The bootstrap imitates new samples by drawing rows with replacement.
# - A split with a wide lead, such as sex on the Titanic, survives resampling. Close races do not,
#   and their cuts, the splits below them and some predictions change with the sample.
# - The bootstrap starts from your sample's luck, so it can make the winner of a close race look
#   steadier than it is.
# - On the Titanic, the rows cause far more instability than ties do.
# - Predictors that offer many splits win more of them by luck, and gain importance that way.
#   Permutation importance on held-out rows gives no credit for such luck.
# - Neither a split nor an importance shows a cause.
#
# ## Pitfalls
#
# - **Telling a story about every branch.** First see whether it comes back under the bootstrap.
# - **Reading a bootstrap share as the chance that a new study will agree.** It can be far too high.
# - **Quoting a cut as a boundary in nature.** Show how it moves from sample to sample.
# - **Mistaking a repeatable result for a stable one.** A fixed seed gives the same tree from the
#   same rows, and no more.
# - **Ranking predictors by gain in a large tree.** Use permutation importance on held-out rows.
#
# ## Exercises
#
# ### Exercise 7.1 ★ Who is left out?
#
# A bootstrap sample is drawn from the number of rows below. What is the probability that one
# particular row is not in it? Work it out with no simulation, to at least three decimals.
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
    # With many rows this levels off, at a little over a third.
    one_draw_misses = 1 - 1 / 20
    print(f"{one_draw_misses**20:.4f}")
    return one_draw_misses**20


with folded():
    check("7.1", solution())

# %% [markdown]
# ### Exercise 7.2 ★★ Count the stories
#
# Fit a default classification tree to each of the samples below, which are drawn from `passengers`
# and `fates`. Find the set of predictors that each tree uses. How many different sets are there,
# and how many trees use the commonest one?
#
# <details><summary>Hint</summary>
#
# Leaves have no predictor, so drop them first. Join each tree's sorted predictors into one
# string, and count the strings with `value_counts`.
#
# </details>

# %%
more_samples = rpart_resamples(len(passengers), count=100, seed=45)
n_sets = ...
n_commonest = ...
check("7.2", (n_sets, n_commonest))


# %% tags=["hide-cell"]
# Solution to exercise 7.2
def solution():
    tree = tl.ClassificationTree()
    stories = []
    for fitted in tl.bootstrap(tree, passengers, fates, more_samples):
        columns = set(fitted.nodes()["feature"].dropna())
        stories.append(" ".join(sorted(columns)))
    counts = pd.Series(stories).value_counts()
    print(counts.to_string())
    print(len(counts), "sets")
    return len(counts), counts.max()


with folded():
    check("7.2", solution())


# %% [markdown]
# ### Exercise 7.3 ★★ Importance by hand
#
# Write a function that takes the table from a tree's `nodes()` and the name of a predictor, and
# returns that predictor's importance by gain. The tree has at least one split.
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
    own_gains = nodes.loc[nodes["feature"] == column, "gain"]
    return own_gains.sum() / nodes["gain"].sum()


with folded():
    check("7.3", solution)

# %% [markdown]
# ### Exercise 7.4 ★ What may you claim?
#
# In a medical study, blood pressure is at the root of the tree in nearly every bootstrap sample,
# at widely varying cuts. Shuffling it lowers the accuracy on held-out patients. Which conclusion is
# safe?
#
# - **a.** Lowering blood pressure would prevent the illness.
# - **b.** Risk jumps at the cut that the tree found on the full data.
# - **c.** The predictors that the tree never uses are unrelated to the illness.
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
# The held-out patients show that blood pressure helps to predict. That
# says nothing about causes, about a sharp jump, or about predictors that
# lost their races to it.
with folded():
    check("7.4", "d")

# %% [markdown]
# ### Exercise 7.5 ★★ Reply to a draft
#
# A draft report on our biomass survey says: "Temperature was at the root in nearly nine out of ten
# bootstrap trees. A repeat survey will therefore almost certainly confirm that temperature, and not
# moisture, controls biomass." Reply in three or four sentences. Say what is wrong, and what the
# report could say instead.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The bootstrap reuses this survey's rows, so it repeats any luck that put temperature ahead, and a
# repeat survey may well put moisture at the root. Being at the root only means having the best
# single split, and the same trees use moisture just below it. Nor can a tree show that anything
# *controls* biomass. The report could say: "In this survey the best single split was on
# temperature, though its cut was poorly determined, and the tree used both temperature and moisture
# to predict biomass."
#
# Look for:
#
# - A bootstrap share is not the chance that a new survey agrees, and the reason why.
# - The root is not the only predictor that matters.
# - Prediction is not cause.
# - A new sentence that is about this survey.
#
# </details>

# %% [markdown]
# Next, [lesson 8](08_averaging_trees.ipynb) turns instability to our advantage.
