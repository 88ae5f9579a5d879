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
# %% [markdown] unchecked={"60": "an estimate of working time", "90": "an estimate of working time"}
# # Lesson 6. Tuning and honest error
#
# In [lesson 5](05_pruning_a_classifier.ipynb) we grew a tree that says who survived the Titanic.
# How good is it on passengers that it has never seen? And if we try many trees and keep the best,
# can we still believe its score?
#
# By the end you can:
#
# - score a classifier by its decisions, by its ranking and by its probabilities;
# - build an ROC curve by hand, and say what the area under it means;
# - tune several settings at once by cross-validation;
# - estimate a tuned tree's error in a way that the tuning cannot flatter;
# - prepare data inside a pipeline, and check someone else's search.
#
# Part 1 is about scoring, part 2 about tuning, and part 3 about pipelines. Allow about 90 minutes
# for each of the first two and 60 for the third, exercises included.
#
# ## Part 1. Scoring a tree
#
# ### Ten passengers
#
# We grow the tree of [lesson 5](05_pruning_a_classifier.ipynb) again, from the same training set.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import (
    RRandom,
    charts,
    check,
    folded,
    show,
    slider,
    titanic_split,
)
from treelab.course.pictures import scoring

# %%
train, test = titanic_split()
X = train.drop(columns="survived")
large = tl.ClassificationTree(cp=0, min_samples_split=10)
tree = large.fit(X, train["survived"]).prune(leaves=6)

# %% tags=["hide-input"]
show(
    tl.plot_tree(tree, event="survived"),
    "tree-to-score",
    title="The tree that we will score has six leaves",
    caption="The pruned Titanic tree. Each box gives the share of its training passengers who "
    "survived. In a leaf, that share is the tree's probability of survival.",
    alt="The root asks about sex. Women in first or second class survived; in third class it "
    "depends on the fare. Men died, except young boys with few siblings.",
)

# %% [markdown]
# Most scores single out one class as the **event**, also called the positive class. Ours is
# survival. For each test passenger we need just two things: `survived`, whether the event
# happened, and `chance`, the probability that the tree gave it.
#
# `predict_proba` returns a column for each class, in the order of `tree.classes_`. Survival is
# the second.

# %%
survived = test["survived"] == "survived"
chance = tree.predict_proba(test)[:, 1]
print("classes:", *tree.classes_)
print(len(test), "test passengers")

# %% [markdown]
# That is 328 passengers, too many for a pencil. So we draw ten at random, round their
# probabilities, and give each a letter. We will work out every score on these ten first.

# %%
ten = test[["sex", "pclass"]].assign(chance=chance.round(2))
ten["survived"] = survived
ten = ten.sample(10, random_state=0).sort_values(["chance", "survived"])
ten.index = list("ABCDEFGHIJ")
ten

# %% tags=["hide-input"]
show(
    scoring.lineup(ten["survived"], ten["chance"], threshold=0.5),
    "ten-passengers",
    title="The tree puts most of the survivors on the right",
    caption="Ten test passengers. Those in one leaf get the same probability, so they stack up. "
    "The tree predicts survival to the right of the dashed line.",
    alt="Survivor C and victims A and B are far to the left of the dashed line. Survivor E and "
    "victim D are just to its right. Survivors G, H, I and J and victim F are far to its right.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** Find F in the picture. What happened to her?
#
# <details><summary>The tree expected her to die, and she did</summary>
#
# No. She is far to the right, so the tree gave her a high chance of survival.
#
# </details>
# <details><summary>The tree expected her to survive, but she died</summary>
#
# Yes. Left and right show what the tree said. Above and below show what happened.
#
# </details>
# <details><summary>The tree was unsure, and she died</summary>
#
# No. That is D, who stands next to the dashed line.
#
# </details>

# %% [markdown]
# ### Accuracy: how often is it right?
#
# To turn a probability into a decision we need a **threshold**: predict the event when the
# probability is above it. `predict` uses one half, the dashed line. (The `threshold` column of
# `nodes()` is something else: a split's cut.)
#
# The two lines in the picture make four corners. Count the passengers in each.
#
# | | Predicted to die | Predicted to survive |
# |---|---|---|
# | Survived | C: one *miss* | E, G, H, I, J: five right |
# | Died | A, B: two right | D, F: two *false alarms* |
#
# This table is the **confusion matrix**. It shows that there are two ways to be wrong. A
# **miss**, or false negative, is an event that the tree did not predict. A **false alarm**, or
# false positive, is a predicted event that did not happen.
#
# **Accuracy** is the share of decisions that are right. Here it is seven out of ten. Now let
# pandas count the whole test set.

# %%
predicted = pd.Series(chance > 0.5, test.index, name="predicted")
pd.crosstab(survived, predicted).sort_index(ascending=False)

# %% [markdown]
# The right decisions are the 91 survivors who were predicted to survive, and the 177 victims who
# were predicted to die.
#
# A score means little by itself, so we set it beside a **baseline**: a rule so simple that any
# useful model must beat it. Ours ignores the predictors, and says that everyone died.

# %%
print(f"the tree:      {np.mean(predicted == survived):.3f}")
print(f"everyone died: {np.mean(~survived):.3f}")

# %% [markdown]
# The tree's accuracy is 0.817. The baseline reaches 0.619 without knowing anything about anyone,
# so that is the level to measure from.

# %% [markdown] tags=["quick-question"]
# **Quick question.** One patient in a hundred has a certain illness. A model for it is right
# ninety-nine times in a hundred. Is it useful?
#
# <details><summary>It must be, since it is almost never wrong</summary>
#
# No. Telling everyone that they are healthy is right just as often.
#
# </details>
# <details><summary>It must be missing every ill patient</summary>
#
# No. It might be. But it might also find them all, and raise a few false alarms.
#
# </details>
# <details><summary>Accuracy cannot tell us</summary>
#
# Yes. A useless model and a valuable one can both have that accuracy. We need to count the two
# kinds of mistake separately.
#
# </details>

# %% [markdown]
# ### Sensitivity and specificity: right about whom?
#
# Score each row of the confusion matrix by itself.
#
# - **Sensitivity** is the share of events that the tree finds. Six of our ten survived, and it
#   found five of them: five sixths.
# - **Specificity** is the share of the others that it gets right. Four died, and it was right
#   about two of them: one half.
#
# In code, `predicted[survived]` keeps the survivors' predictions, and `~` turns true into false
# and false into true.

# %%
print(f"sensitivity {np.mean(predicted[survived]):.3f}")
print(f"specificity {np.mean(~predicted[~survived]):.3f}")

# %% [markdown]
# On the whole test set, the tree finds 72.8% of the survivors and is right about 87.2% of the
# victims. Among our ten, sensitivity was the higher of the two. They are enough to learn the
# arithmetic on but far too few to judge a tree by.

# %% [markdown] tags=["quick-question"]
# **Quick question.** What are the two rates for the baseline, which says that everyone died?
#
# <details><summary>Sensitivity zero, specificity one</summary>
#
# Yes. It finds no survivor, and is right about every victim. Either rate alone is easy to make
# perfect, so always give both.
#
# </details>
# <details><summary>Sensitivity one, specificity zero</summary>
#
# No. That would be so if death were the event. Swapping the event swaps the two rates.
#
# </details>
# <details><summary>Both equal its accuracy</summary>
#
# No. Accuracy mixes the two classes. Take the survivors alone: how many does it find?
#
# </details>

# %% [markdown]
# ### The ROC curve: every threshold at once
#
# Nothing forces the threshold to be one half. If a miss is worse than a false alarm, as it is in
# screening for an illness, you can lower it. The tree stays the same, and only the decisions
# change.
#
# Go back to the picture of the ten. Put the dashed line at the far right, and slide it to the
# left. Each time it passes a stack of passengers, they all become predicted survivors. Keep count
# of the survivors found, and of the false alarms among the victims.
#
# | The line has passed | Survivors found, of six | False alarms, of four |
# |---|---|---|
# | nobody | none | none |
# | the right-hand stack | four: G, H, I, J | one: F |
# | the middle stack too | five: E as well | two: D as well |
# | everybody | all six | all four |
#
# As shares, the first count is the sensitivity and the second is the **false alarm rate**, which
# is one minus the specificity. This function works out both for a list of thresholds.


# %%
def rates(survived, chance, thresholds):
    table = pd.DataFrame(index=pd.Index(thresholds, name="threshold"))
    groups = {"sensitivity": survived, "false alarms": ~survived}
    for name, group in groups.items():
        table[name] = [np.mean(chance[group] > t) for t in thresholds]
    return table


# %% [markdown]
# We give it one threshold for each row of our table.

# %%
points = rates(ten["survived"], ten["chance"], [1, 0.7, 0.5, 0])
points.round(3)

# %% [markdown]
# Now draw each row as a point, with the false alarm rate across and the sensitivity up, and join
# the points. This is the **ROC curve**. The letters stand for receiver operating characteristic.

# %% tags=["hide-input"]
ax = scoring.roc(points)
scoring.name_thresholds(ax, points)
show(
    ax,
    "roc-of-ten",
    title="Each threshold is one point on the ROC curve",
    caption="The ROC curve of the ten passengers. Lowering the threshold moves you along it, "
    "from the bottom left to the top right.",
    alt="Four points joined by straight lines. The curve climbs steeply from the bottom left "
    "corner and then flattens towards the top right, staying above the dotted diagonal.",
)

# %% [markdown]
# Read it as a walk. Every survivor that the line passes is a step up, and every victim a step to
# the right. A stack that holds both gives a slanting step.
#
# A perfect model would pass all the survivors first, so its curve would go straight up to the top
# left corner and then across. A model that guesses passes survivors and victims at the same rate,
# and stays near the diagonal.
#
# Here are two thresholds on the whole test set.

# %%
rates(survived, chance, [0.5, 0.7]).round(3)

# %% [markdown]
# Raising the threshold from 0.5 to 0.7 cuts the false alarm rate from 12.8% to 3.0%. In return,
# sensitivity falls from 72.8% to 52.8%. Move the slider to see the other choices.

# %% tags=["hide-input"]
every_threshold = rates(survived, chance, np.linspace(0, 1, 501))


def draw(threshold):
    axes = charts.panels("The two rates", "The ROC curve", size=(7, 3.4))
    places = {"sensitivity": 0.57, "false alarms": 0.57}
    charts.lines(every_threshold[["false alarms", "sensitivity"]], "rate", axes[0], above=places)
    charts.mark(axes[0], "", x=threshold)
    scoring.roc(every_threshold.drop_duplicates(), axes[1])
    point = rates(survived, chance, [threshold]).iloc[0]
    charts.mark(axes[1], "", point["false alarms"], point["sensitivity"])
    return axes


slider(
    draw,
    {t: f"threshold {t}" for t in [0.1, 0.5, 0.7, 1]},
    "threshold-trade-off",
    start=0.5,
    title="Fewer false alarms come at the cost of more misses",
    caption="The tree on the whole test set. The circle marks the chosen threshold. The rates "
    "move in jumps, since all the passengers in a leaf cross it together.",
    alt="On the left, sensitivity and the false alarm rate both fall in steps as the threshold "
    "rises. On the right, the ROC curve rises steeply and then bends, well above the diagonal.",
)

# %% [markdown]
# We have only looked. If you want to *choose* a threshold, do it by cross-validation on the
# training set, as part 2 does for other settings. [Lesson 10](10_rare_events_and_costs.ipynb)
# works one out from the costs of the two mistakes.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You lower the threshold. What can happen to the two rates?
#
# <details><summary>Sensitivity rises and the false alarm rate falls</summary>
#
# No. Everyone who was predicted to survive still is, so no false alarm goes away.
#
# </details>
# <details><summary>Each rises or stays the same</summary>
#
# Yes. A lower threshold only adds predicted survivors. Each of them is either a survivor found or
# a new false alarm.
#
# </details>
# <details><summary>Nothing, unless the tree is grown again</summary>
#
# No. The probabilities stay the same, but the decisions made from them change.
#
# </details>

# %% [markdown]
# ### AUC: how well does it rank?
#
# To compare models, it helps to reduce the curve to one number. The **AUC** is the area under the
# ROC curve. It is one for a perfect model, and one half for the diagonal.
#
# The area has a plain meaning. Pair a survivor with a victim, and ask whether the tree gave the
# survivor the higher probability. Award a point if it did, half a point for a tie, and nothing
# otherwise. Our six survivors and four victims make twenty-four pairs, and we can lay them out on
# the ROC square: a row for each step up, and a column for each step to the right.

# %% tags=["hide-input"]
show(
    scoring.pairs(ten["survived"], ten["chance"], points),
    "auc-as-pairs",
    title="The area counts the pairs that are in the right order",
    caption="The same ROC curve, over a cell for each pair of a survivor and a victim. Each cell "
    "shows the points that the pair earns.",
    alt="A grid of six rows and four columns. Cells wholly under the curve earn one point, cells "
    "wholly above it earn none, and the blocks that it crosses earn a half for each cell.",
)

# %% [markdown]
# A pair in the right order lies under the curve, because the walk passed the survivor before the
# victim. Tied pairs form a block, which the curve cuts in half. So the shaded area is the share
# of the points that the tree earned.
#
# Add them up by rows. G, H, I and J each beat three victims and tie with F, for 3.5 points each.
# E beats two and ties with D, for 2.5. C only ties, with A and B, for one point. We check the
# result against scikit-learn.

# %%
from sklearn.metrics import roc_auc_score

earned = 4 * 3.5 + 2.5 + 1
print(f"by hand:      {earned} / 24 = {earned / 24:.3f}")
print(f"scikit-learn: {roc_auc_score(ten['survived'], ten['chance']):.3f}")
print(f"test set:     {roc_auc_score(survived, chance):.3f}")

# %% [markdown]
# Both give 0.729 for the ten. On the whole test set the AUC is 0.831. That is the chance that the
# tree ranks a random survivor above a random victim, with ties settled by a coin.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You divide every one of the tree's probabilities by ten. What happens to its
# AUC?
#
# <details><summary>It falls to a tenth</summary>
#
# No. Look at what earns a point. Does it matter by how much the survivor is ahead?
#
# </details>
# <details><summary>It falls to one half</summary>
#
# No. Nobody would be predicted to survive at the usual threshold, but the AUC uses all
# thresholds.
#
# </details>
# <details><summary>It stays the same</summary>
#
# Yes. Every pair keeps its order. So the AUC cannot tell whether the probabilities themselves are
# any good.
#
# </details>

# %% [markdown]
# ### The Brier score: how good are the probabilities?
#
# To judge a probability, treat it as a guess at a number: one if the event happened, and zero if
# not. Then square the error, as we did for the penguins in
# [lesson 2](02_penguin_sse_split.ipynb).
#
# C survived, and the tree gave him 0.17. His squared error is $(1 - 0.17)^2 = 0.689$. A died, and
# had the same probability, so his is only $(0 - 0.17)^2 = 0.029$.

# %%
ten["squared error"] = (ten["survived"] - ten["chance"]) ** 2
ten[["chance", "survived", "squared error"]].round(3)

# %% [markdown]
# The mean of that column is the **Brier score**, and lower is better. With $y_i$ for the outcome
# of row $i$ and $p_i$ for its probability,
#
# $$ \text{Brier score} = \frac{1}{n} \sum_{i=1}^{n} (y_i - p_i)^2 . $$
#
# The baseline for a probability gives everyone the survival rate of the training set.

# %%
from sklearn.metrics import brier_score_loss

overall = np.full(len(test), np.mean(train["survived"] == "survived"))
print(f"the ten:  {ten['squared error'].mean():.3f}")
print(f"test set: {brier_score_loss(survived, chance):.3f}")
print(f"baseline: {brier_score_loss(survived, overall):.3f}")

# %% [markdown]
# The ten score 0.214. On the test set the tree scores 0.137, against 0.236 for the baseline.

# %% [markdown] tags=["quick-question"]
# **Quick question.** In some group, seven passengers in ten survive. You must give them all one
# probability. Which gets the best Brier score?
#
# <details><summary>One, since most of them survive</summary>
#
# No. The three victims would each cost a whole point, which is more than you would save on the
# survivors.
#
# </details>
# <details><summary>Seven tenths</summary>
#
# Yes. The guess with the least squared error is the mean, and the mean of these ones and zeros is
# the share who survive. The score rewards you for telling the truth.
#
# </details>
# <details><summary>One half, to be safe</summary>
#
# No. That costs a quarter for everyone. Moving towards the true share lowers the average.
#
# </details>

# %% [markdown]
# ### Log loss: how surprised was it?
#
# The last score asks what probability the tree gave to *what really happened*. Call that $q$. For
# a survivor it is the chance of survival, and for a victim it is one minus that. The row's loss
# is $-\ln q$, the surprise of [lesson 1](01_titanic_gini_split.ipynb) but, by custom, with the
# natural logarithm. It is zero if the tree was certain and right, and larger the more it was
# surprised.
#
# A died, as the tree expected: $q = 0.83$, and the loss is $-\ln 0.83 = 0.186$. F died
# although the tree was confident that she would live: $q = 0.07$, and the loss is
# $-\ln 0.07 = 2.659$.

# %%
ten["q"] = np.where(ten["survived"], ten["chance"], 1 - ten["chance"])
ten["loss"] = -np.log(ten["q"])
ten[["survived", "q", "loss"]].round(3)

# %% [markdown]
# The mean loss is the **log loss**. Again, lower is better.

# %%
from sklearn.metrics import log_loss

print(f"the ten:  {ten['loss'].mean():.3f}")
print(f"test set: {log_loss(survived, chance):.3f}")
print(f"baseline: {log_loss(survived, overall):.3f}")

# %% [markdown]
# The ten score 0.649. On the test set the tree scores 0.439, against 0.665 for the baseline.
#
# Log loss and the Brier score differ most over confident mistakes. A squared error is never more
# than one, but $-\ln q$ has no upper limit.

# %% tags=["hide-input"]
q = pd.Index(np.linspace(0.01, 1, 200), name="probability given to what happened")
losses = pd.DataFrame({"Brier score": (1 - q) ** 2, "log loss": -np.log(q)}, index=q)
ax = charts.lines(losses, "loss for one row", above={"Brier score": 0.04, "log loss": 0.25})
charts.mark(ax, "passenger F", ten.loc["F", "q"], ten.loc["F", "loss"])
show(
    ax,
    "two-penalties",
    title="Log loss is far harsher on a confident mistake",
    caption="What one row costs under each score. Confident mistakes are on the left.",
    alt="Both curves are zero at the right. Towards the left, the squared error rises gently to "
    "one, while the log loss shoots upwards.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** A leaf holds four training passengers, who all died. A test passenger lands
# in it, and survived. What is her log loss?
#
# <details><summary>Infinite</summary>
#
# Yes. The leaf gave survival a probability of zero, and the logarithm of zero is minus infinity.
# One such row can ruin the mean, as we will see in part 3.
#
# </details>
# <details><summary>One</summary>
#
# No. That is her squared error.
#
# </details>
# <details><summary>Small, since the leaf is small</summary>
#
# No. The loss depends only on the probability. It does not know how few rows stood behind it.
#
# </details>

# %% [markdown]
# ### How far can you trust one test set?
#
# Here are all six scores in one function, for use from now on.


# %%
def six_scores(survived, chance):
    predicted = chance > 0.5
    return pd.Series({
        "accuracy": np.mean(predicted == survived),
        "sensitivity": np.mean(predicted[survived]),
        "specificity": np.mean(~predicted[~survived]),
        "AUC": roc_auc_score(survived, chance),
        "Brier": np.mean((survived - chance) ** 2),
        "log loss": log_loss(survived, chance),
    })


# %% [markdown]
# They all came from one train/test split. To see how much luck is in them, we make 20 others, as
# we did in [lesson 5](05_pruning_a_classifier.ipynb). Each holds out a quarter of the rows. They
# all reuse the same passengers, test set included, so we only look, and choose nothing.

# %%
from sklearn.model_selection import train_test_split


def other_splits(rows):
    fates = rows["survived"]
    for seed in range(20):
        yield train_test_split(rows, stratify=fates, random_state=seed)


# %% [markdown]
# For each, we grow a tree on the training set, prune it to at most six leaves, and score it on
# the test set. Two small helpers serve for any model. `fit` trains a fresh copy, which `clone`
# makes, with the event as a true-or-false target, and `scores_of` gives its six scores on some
# rows.

# %%
from sklearn.base import clone


def fit(model, rows):
    return clone(model).fit(rows[X.columns], rows["survived"] == "survived")


def scores_of(model, rows):
    chance = model.predict_proba(rows[X.columns])[:, 1]
    return six_scores(rows["survived"] == "survived", chance)


# %%
six_leaves = []
for kept, held in other_splits(tl.load_titanic()):
    six_leaves.append(scores_of(fit(large, kept).prune(leaves=6), held))
spread = pd.DataFrame(six_leaves).agg(["min", "mean", "max"]).T
spread.assign(ours=scores_of(tree, test)).round(3)

# %% [markdown]
# The same recipe scores anywhere from 0.753 to 0.838 in accuracy, depending on who lands in which
# set. Our own 0.817 is above the mean of 0.794, so our train/test split was a lucky one. With a
# test set of this size, do not make much of the second decimal place.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Your model has an accuracy two hundredths above a colleague's. You each made
# your own train/test split of the Titanic. Whose model is better?
#
# <details><summary>Yours</summary>
#
# No. The table shows larger gaps than that between runs of one recipe.
#
# </details>
# <details><summary>They are equally good</summary>
#
# No. One may well be better. These two numbers cannot show it.
#
# </details>
# <details><summary>You cannot tell yet</summary>
#
# Yes. Score both on the same rows, and repeat that, so that the luck of the rows cancels. This is
# the paired comparison of [lesson 4](04_overfitting_and_pruning.ipynb).
#
# </details>

# %% [markdown]
# ### Summary of part 1
#
# | Score | It judges | It asks | Better is |
# |---|---|---|---|
# | Accuracy | decisions | What share is right? | higher |
# | Sensitivity | decisions | What share of the events is found? | higher |
# | Specificity | decisions | What share of the others is right? | higher |
# | AUC | the ranking | How often is an event ranked above a non-event? | higher |
# | Brier score | probabilities | What is their mean squared error? | lower |
# | Log loss | probabilities | How surprising were the outcomes? | lower |
#
# The first three depend on a threshold, and the ROC curve shows what every threshold would do.
# Pick the score that matches how the model will be used, and pick it before you see the results.
#
# ### Pitfalls of part 1
#
# - **Giving a score with no baseline.** When the event is rare, a model that never predicts it
#   has a high accuracy.
# - **Leaving the event unnamed.** Swap it, and sensitivity and specificity swap too.
# - **Computing the AUC from `predict`.** Decisions give only one point of the curve. Use
#   `predict_proba`.
# - **Taking a high AUC for good probabilities.** It sees only their order.
# - **Believing a leaf's certainty.** A pure leaf of a few rows does not make anything impossible.
#
# ### Exercises on scoring
#
# Exercises 6.1 to 6.3 belong to the later parts.
#
# ### Exercise 6.5 ★ Score the stump
#
# How much do the tree's lower splits add? Prune `tree` to two leaves, so that it asks only about
# sex. Find that stump's AUC and its Brier score on the test set, and compare them with the
# tree's.
#
# <details><summary>Hint</summary>
#
# `tree.prune(leaves=2)` returns the stump. Both scores need its probabilities of survival.
#
# </details>

# %%
stump_auc = ...
stump_brier = ...
check("6.5", (stump_auc, stump_brier))


# %% tags=["hide-cell"]
# Solution to exercise 6.5
def solution():
    scores = scores_of(tree.prune(leaves=2), test)
    print(f"AUC {scores['AUC']:.3f}, Brier score {scores['Brier']:.3f}")
    return scores["AUC"], scores["Brier"]


with folded():
    check("6.5", solution())

# %% [markdown]
# ### Exercise 6.6 ★★ Choose a score
#
# A clinic will use a tree to decide who is sent for a second test, which is cheap and harmless.
# About one patient in fifty has the illness, and missing it is dangerous. The developer reports
# only that the tree's accuracy is very high. In a few sentences, say what you would ask to see,
# and what you might change without growing another tree.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# Sending nobody for the second test would be right for forty-nine patients in fifty, so a high
# accuracy shows little. With the illness as the event, I would ask for the sensitivity and the
# specificity on held-out patients, and for the ROC curve. A miss costs far more than a false
# alarm, so I would lower the threshold until the sensitivity is high enough, and accept more
# second tests. I would choose that threshold by cross-validation, and only then score it on the
# test set.
#
# Look for:
#
# - a comparison with the baseline;
# - a named event, and both rates;
# - a lower threshold, and what it costs;
# - a test set that takes no part in the choice.
#
# </details>

# %% [markdown]
# ### Exercise 6.4 ★★★ AUC from its definition
#
# Write the AUC without scikit-learn, by counting pairs. `is_event` is a NumPy array of booleans,
# and `chance` holds the probabilities. A tree gives many rows the same probability, so take care
# with ties.
#
# <details><summary>Hint</summary>
#
# Two loops will do: one over `chance[is_event]`, and inside it one over `chance[~is_event]`. Try
# your function on the ten passengers.
#
# </details>


# %%
def auc(is_event, chance):
    return ...


check("6.4", auc)


# %% tags=["hide-cell"]
# Solution to exercise 6.4
def solution(is_event, chance):
    points = []
    for event in chance[is_event]:
        for other in chance[~is_event]:
            points.append(0.5 if event == other else float(event > other))
    return np.mean(points)


with folded():
    check("6.4", solution)

# %% [markdown]
# ## Part 2. Tuning, and an honest score
#
# Can we find a tree with better probabilities than our six leaves give? To **tune** a model is to
# try several settings, score each by cross-validation, and keep a good one. We will tune for the
# Brier score, and make every choice on the training set alone.
#
# Run the cells above first.
#
# ### Prune for the score that you care about
#
# By default a tree is pruned by its count of mistakes. As
# [lesson 5](05_pruning_a_classifier.ipynb) showed, that can remove a split whose two sides
# predict the same class, however different their probabilities are. Such a split does nothing for
# accuracy, but it can help the Brier score.
#
# What should we prune by instead? Take a leaf in which a share $p$ of the training passengers
# survived. It gives everyone the probability $p$. The survivors each have a squared error of
# $(1 - p)^2$, and the victims each have $p^2$. So the leaf's Brier score is
#
# $$ p \, (1 - p)^2 + (1 - p) \, p^2 = p \, (1 - p) . $$
#
# That is exactly half of its Gini impurity, $2p(1 - p)$, from
# [lesson 1](01_titanic_gini_split.ipynb). Pruning by Gini impurity *is* pruning by the training
# Brier score.
#
# Does it help on new rows? We hold out a quarter of the training set, over and over, and compare
# the two ways of pruning on the same rows. `cp="minimum"` lets each tree choose its size by
# cross-validation.

# %%
by_error = tl.ClassificationTree(cp="minimum", min_samples_split=10)
by_impurity = clone(by_error).set_params(prune_by="impurity")


def brier(model, kept, held):
    chance = fit(model, kept).predict_proba(held)[:, 1]
    return np.mean(((held["survived"] == "survived") - chance) ** 2)


# %%
gaps = []
for kept, held in other_splits(train):
    gap = brier(by_error, kept, held) - brier(by_impurity, kept, held)
    gaps.append(gap)
print(f"impurity wins {np.sum(np.array(gaps) > 0)} of {len(gaps)}")
print(f"mean gap {np.mean(gaps):.4f}")

# %% [markdown]
# Pruning by impurity gives the better Brier score in 17 of the 20, and is ahead by 0.0070 on
# average. So that is how we will prune.

# %% [markdown] tags=["quick-question"]
# **Quick question.** In one leaf, a fifth of the training passengers survived. What is their
# Brier score?
#
# <details><summary>A fifth</summary>
#
# No. That is the share of mistakes, since the leaf predicts that they all died.
#
# </details>
# <details><summary>A fifth times four fifths</summary>
#
# Yes. It is the share who survived times the share who died.
#
# </details>
# <details><summary>Twice a fifth times four fifths</summary>
#
# No. That is the leaf's Gini impurity.
#
# </details>

# %% [markdown]
# ### One setting, with a plain loop
#
# We start with `cp`, and with five folds, each with the same share of survivors. For one value of
# `cp`, cross-validation is the loop of [lesson 4](04_overfitting_and_pruning.ipynb): fit on four
# folds, score on the fifth, and take turns. From here on the target `y` is true for a survivor,
# so the trees' classes are `True` and `False`.

# %%
y = train["survived"] == "survived"
folds = RRandom(2026).stratified_folds(y, 5)


def fold_scores(cp):
    model = clone(by_impurity).set_params(cp=cp)
    scores = []
    for kept, held in folds.split():
        scores.append(brier(model, train.iloc[kept], train.iloc[held]))
    return pd.Series(scores)


# %%
five = fold_scores(cp=0.008)
print("folds:", *five.round(3))
print(f"mean {five.mean():.4f}, standard deviation {five.std():.4f}")
print(f"standard error {five.sem():.4f}")

# %% [markdown]
# The five scores average 0.1459. They disagree, with a sample standard deviation of 0.0139. A
# mean of five is steadier than one score, so we divide that by the square root of five, and get a
# standard error of 0.0062. pandas calls it `sem`. [Lesson 4](04_overfitting_and_pruning.ipynb)
# worked it out from single rows' losses. Using the folds' scores is cruder, but it serves for any
# score, even the AUC, which has no loss for a single row.
#
# Now for a list of values to try. A `cp` is a share, and what matters is its order of magnitude,
# so we double it at each step. The list should run from a tree that is clearly too large to one
# that is clearly too small.

# %%
cps = [0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064]
by_cp = pd.DataFrame([fold_scores(cp) for cp in cps], index=cps)
by_cp.agg(["mean", "sem"], axis=1).rename_axis("cp").round(4)

# %% [markdown]
# The score falls from 0.1751 to 0.1411 at a `cp` of 0.016, and then rises again. The small values
# overfit and the large ones underfit. The best lies inside our list, which is a sign that the
# list is wide enough.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that the best score had come at the smallest value in the list. What
# should you do?
#
# <details><summary>Take that value</summary>
#
# No. The score was still improving when the list ran out.
#
# </details>
# <details><summary>Add values between those that you tried</summary>
#
# No. That looks more closely where you have already looked.
#
# </details>
# <details><summary>Add smaller values</summary>
#
# Yes. A winner at the edge suggests that a better value may lie beyond it.
#
# </details>

# %% [markdown]
# ### Two settings, with a grid search
#
# `min_samples_leaf` could matter too, since a probability from a handful of passengers is a poor
# one. To tune two settings we try every pairing of their values. The pairings form a **grid**,
# and trying them all is a **grid search**.
#
# We could put a second loop around the first. scikit-learn's `GridSearchCV` does just that. It
# needs a model, a grid, the folds, and the name of a score. It always takes higher to be better,
# so it works with the *negative* Brier score.

# %%
from sklearn.model_selection import GridSearchCV

grid = {"cp": cps, "min_samples_leaf": [3, 10, 30]}
search = GridSearchCV(
    by_impurity,
    grid,
    cv=folds,
    scoring="neg_brier_score",
)

# %% [markdown]
# Once fitted, it keeps every fold's score in `cv_results_`, in columns whose names start with
# `split`. We boil those down to a mean and a standard error for each setting. (Its own
# `std_test_score` is the spread of single folds, and not the standard error of their mean.)


# %%
def summarise(search):
    by_fold = pd.DataFrame(search.cv_results_).filter(regex="^split")
    table = pd.DataFrame(search.cv_results_["params"])
    return table.assign(score=by_fold.mean(axis=1), se=by_fold.sem(axis=1))


results = summarise(search.fit(X, y))
results.query("cp == 0.008").round(4)

# %% [markdown]
# So far our trees have allowed leaves of three passengers, about a third of their
# `min_samples_split`. The first of these rows is therefore the one that our loop worked out, now
# with a minus sign: −0.1459, with a standard error of 0.0062. Here is the whole grid.

# %% tags=["hide-input"]
curves = -results.pivot(index="cp", columns="min_samples_leaf", values="score")
curves.columns = [f"leaves of {n} or more" for n in curves]
places = dict(zip(curves, [0.002, 0.001, 0.025], strict=True))
ax = charts.lines(curves, "cross-validated Brier score", log=True, above=places)
ax.set_xticks(cps)
show(
    ax,
    "sensible-grid",
    title="On these folds, a middling cp does best",
    caption="Every setting in the grid. Lower is better. Trees shrink from left to right.",
    alt="Three lines of Brier score against cp. With the smallest leaves the score starts high, "
    "falls to a minimum and rises again. With the largest leaves it is nearly flat.",
)

# %% [markdown]
# The two settings do overlapping jobs. Large leaves already hold a tree back, so `cp` matters
# less for them. That is why we search the pairings, and not one setting after the other. The
# smallest leaf size is at the edge of its list, but at the best `cp` the next size does just as
# well, so there is little reason to look beyond it.
#
# The search ends by fitting the best setting to all the rows that it was given. We want
# predictions, so we take that tree as it is.

# %%
tuned = search.best_estimator_
print(search.best_params_)
print(tuned)

# %% [markdown]
# The tuned tree is our old one with one more split, near
# the bottom, which sets apart the men in first class. Both of its sides predict death, so pruning
# by error had no reason to keep it.
#
# Every choice is now made, so we may score the tree on the test set.

# %%
final = {"six leaves": scores_of(tree, test)}
final["tuned"] = scores_of(tuned, test)
pd.DataFrame(final).round(3)

# %% [markdown]
# The decisions are the same, so the first three scores are too. The Brier score moves from 0.137
# to 0.135, and the AUC from 0.831 to 0.852. That is a small gain, and one test set cannot confirm
# it. Tuning protected us from the bad settings, but it found no far better tree.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You add a third setting, with four values, to the grid. How many trees does
# the search fit now?
#
# <details><summary>Four more</summary>
#
# No. Each new value is paired with every setting that was there before.
#
# </details>
# <details><summary>Four times as many</summary>
#
# Yes. The counts multiply, and so does the time. Tune a few settings that matter, with a few
# well-spread values each.
#
# </details>
# <details><summary>The same number</summary>
#
# No. The folds are the same, but each setting needs its own tree on each of them.
#
# </details>

# %% [markdown]
# ### Why the winner's score flatters it
#
# Why did we need the test set, when cross-validation had already scored the tree on held-out
# rows? Because we used those scores to choose. Each is the truth plus some luck, and by taking
# the best we select for luck as well.
#
# To see this plainly, take every eighth passenger and replace their fates with coin tosses. No
# model can predict a new toss, so the true accuracy of every tree is one half. We tune `cp` all
# the same, which picks the best row of a cp table, and ask what accuracy the winner claims. Its
# `xerror` is a share of the root's mistakes, so multiplying by the root's error rate turns it
# into an error rate.

# %%
some = X.iloc[::8]
chooser = tl.ClassificationTree(cp="minimum", cv=5, min_samples_split=4)


def claimed_accuracy(tosses):
    xerror = chooser.fit(some, tosses).cp_table_["xerror"].min()
    root_error_rate = min(tosses.mean(), 1 - tosses.mean())
    return 1 - xerror * root_error_rate


# %% [markdown]
# We do that 50 times. Each time we also toss the coins again, and score the winner on the new
# tosses. A classification tree's own `score` method gives its accuracy.

# %%
rng = np.random.default_rng(0)
coins = [rng.random(len(some)) < 0.5 for _ in range(50)]
trials = pd.DataFrame(columns=["claimed", "new tosses"], dtype=float)
for trial, tosses in enumerate(coins):
    new_tosses = rng.random(len(some)) < 0.5
    trials.loc[trial, "claimed"] = claimed_accuracy(tosses)
    trials.loc[trial, "new tosses"] = chooser.score(some, new_tosses)
print(trials.mean().round(3).to_dict())
print("claims above one half:", np.sum(trials["claimed"] > 0.5))

# %% [markdown]
# On average the winner claims an accuracy of 0.544, and delivers 0.499. Its claim is above one
# half in 42 of the 50 trials. All of that apparent skill came from being chosen.

# %% tags=["hide-input"]
show(
    charts.strips(trials, "accuracy", digits=3),
    "selection-flatters",
    title="The best of many scores looks good even on coin tosses",
    caption="Each dot is one round of tuning on a target that is pure chance.",
    alt="Two rows of dots. The winners' cross-validated accuracies lie mostly above one half. "
    "Their accuracies on new tosses are centred on one half.",
)

# %% [markdown]
# The same goes for anything that cross-validation chooses: a `cp`, a depth, a threshold, or a
# place to stop growing. Rows that helped to choose a tree are part of building it, and cannot
# also give it an honest score. Real data may flatter it much less than coins do, but a search
# cannot tell you by how much.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You give the coin-toss search many more settings to choose from, and keep
# the old ones. What happens?
#
# <details><summary>The winner's claim may rise, but its true accuracy stays the same</summary>
#
# Yes. The best of a longer list is at least as good as before, on those folds. New tosses are as
# unpredictable as ever.
#
# </details>
# <details><summary>Both rise</summary>
#
# No. There is nothing to learn about a coin, however hard you search.
#
# </details>
# <details><summary>The claim falls back to one half</summary>
#
# No. The scores average about one half, but we report the best of them.
#
# </details>

# %% [markdown]
# ### Nested cross-validation
#
# A test set is the simple cure, but with few rows we cannot spare one. The way out is to see that
# the tuning is part of the fit. A search takes rows and returns a tree, just as a plain fit does.
# So we can cross-validate the search itself:
#
# 1. Hold out one fold. This is the *outer* loop.
# 2. Run the whole search on the other rows. It makes its own folds among them, which are the
#    *inner* loop.
# 3. Score the tree that it returns on the outer fold, which had no say in the choice.
# 4. Repeat for each outer fold, and average the scores.
#
# This is **nested cross-validation**.

# %% tags=["hide-input"]
from treelab.course.pictures import folds as fold_pictures

show(
    fold_pictures.nested(n_outer=5, n_inner=5),
    "nested-folds",
    title="Inner folds choose the setting; the outer fold scores it",
    caption="Nested cross-validation. Each round of the outer loop holds a whole "
    "cross-validation of its own, which never touches the outer fold.",
    alt="Rows of blocks, each with a different block held out. The training blocks of one outer "
    "round are divided again into inner rounds, each with its own held-out block.",
)

# %% [markdown]
# Try it first where we know the answer. `chooser` runs its own inner cross-validation whenever it
# is fitted, so we only have to add the outer loop. scikit-learn's `cross_val_score` is that loop,
# ready made.

# %%
from sklearn.model_selection import KFold, cross_val_score

for trial, tosses in enumerate(coins):
    accuracies = cross_val_score(chooser, some, tosses, cv=KFold(3))
    trials.loc[trial, "nested"] = accuracies.mean()
print(trials[["claimed", "nested"]].mean().round(3).to_dict())

# %% [markdown]
# On the same tosses, the nested estimate averages 0.493, close to the true one half. It is not
# fooled.
#
# Now the real passengers. Our `folds` were dealt for the whole training set, so they serve as the
# outer loop. The inner search has fewer rows, so it must deal five folds of its own. A fitted
# search's `score` method uses the score that it tuned for, here the negative Brier score.

# %%
from sklearn.model_selection import StratifiedKFold

inner_folds = StratifiedKFold(5, shuffle=True, random_state=0)
inner_search = clone(search).set_params(cv=inner_folds)

# %%
outer_scores = []
for kept, held in folds.split():
    inner_search.fit(X.iloc[kept], y.iloc[kept])
    outer_scores.append(inner_search.score(X.iloc[held], y.iloc[held]))
    print(inner_search.best_params_)
print(f"nested estimate:  {-np.mean(outer_scores):.4f}")
print(f"the winner's own: {-search.best_score_:.4f}")

# %% [markdown]
# The nested estimate of the Brier score is 0.1466, a little worse than the 0.1411 that the winner
# gave itself. One set of folds measures such a gap only roughly, but it is a smaller share of the
# error than the coins' was. The passengers have a real pattern to find, so luck has less say in the
# choice. We could not have known that without checking.
#
# The rounds need not agree on a setting, because nested cross-validation scores the whole
# *recipe*, search included. The tree to use is still `tuned`, from following that recipe once on
# all the training rows. That run has more rows than any outer round, so the nested estimate tends
# to be slightly pessimistic.

# %% [markdown] tags=["quick-question"]
# **Quick question.** The five outer rounds gave five trees. Which do you publish?
#
# <details><summary>The one with the best outer score</summary>
#
# No. That is one more choice made on held-out rows, and its score would flatter it again.
#
# </details>
# <details><summary>The smallest</summary>
#
# No. Each was fitted without a fifth of the rows, and was only made to be scored.
#
# </details>
# <details><summary>None of them</summary>
#
# Yes. Run the search once on all the rows, publish that tree, and report the mean outer score
# beside it.
#
# </details>

# %% [markdown]
# ### Summary of part 2
#
# - Choose the score first. The training Brier score is half the Gini impurity, so prune by
#   impurity when you want probabilities.
# - A grid search is cross-validation inside a loop over settings.
# - On average, the best score of a search flatters the winner. Score the result on a test set, or
#   nest the cross-validation.
#
# ### Pitfalls of part 2
#
# - **Not looking at the grid.** A flat line means wasted values, and a winner at the edge means
#   missing ones.
# - **Going back to the test set.** If you change the model because of what you saw there, the
#   test set has helped to choose it.
#
# ### Exercises on tuning
#
# ### Exercise 6.2 ★ Which number goes in the report?
#
# You tuned a tree on a small data set, with no test set, and will now publish it. Which figure
# should you give as its expected AUC?
#
# - **a.** The AUC of the final tree on all the rows.
# - **b.** The mean AUC of the outer folds of nested cross-validation.
# - **c.** The cross-validated AUC of the winning setting.
# - **d.** The best AUC among the outer folds.
#
# <details><summary>Hint</summary>
#
# For each figure, ask whether the rows that produced it had any say in a choice.
#
# </details>

# %%
answer = ...  # a letter, in quotes
check("6.2", answer)

# %% tags=["hide-cell"]
# Solution to exercise 6.2
# Only the outer folds took no part in fitting or choosing, and
# picking the best of them would be one more choice.
with folded():
    check("6.2", "b")

# %% [markdown]
# ### Exercise 6.3 ★★ The standard error of a mean
#
# Write a function that takes a list of scores, one for each fold, and returns the standard error
# of their mean, based on their sample standard deviation. Use NumPy, and not pandas' `sem`.
#
# <details><summary>Hint</summary>
#
# The sample standard deviation divides by one less than the number of values. NumPy's `std` does
# that only if you set `ddof`.
#
# </details>


# %%
def standard_error(scores):
    return ...


check("6.3", standard_error)


# %% tags=["hide-cell"]
# Solution to exercise 6.3
def solution(scores):
    return np.std(scores, ddof=1) / np.sqrt(len(scores))


with folded():
    check("6.3", solution)

# %% [markdown]
# ### Exercise 6.7 ★★ A search of your own
#
# Tune the depth of the tree below for the Brier score, on `X`, `y` and `folds`. Which of the
# depths has the best mean score, and what is that Brier score?
#
# <details><summary>Hint</summary>
#
# Give `GridSearchCV` a grid with one setting, and pass the fitted search to `summarise`. Mind the
# sign.
#
# </details>

# %%
my_tree = tl.ClassificationTree(cp=0, prune_by="impurity")
depths_to_try = [1, 2, 3, 4, 5, 6, 8]
best_depth = ...
best_brier = ...
check("6.7", (best_depth, best_brier))


# %% tags=["hide-cell"]
# Solution to exercise 6.7
def solution():
    mine = GridSearchCV(
        my_tree,
        {"max_depth": depths_to_try},
        cv=folds,
        scoring="neg_brier_score",
    )
    table = summarise(mine.fit(X, y)).set_index("max_depth")
    print(table.round(4))
    return table["score"].idxmax(), -table["score"].max()


with folded():
    check("6.7", solution())

# %% [markdown]
# ## Part 3. Pipelines, and a published search
#
# Run the cells above first.
#
# ### A pipeline, when the data need preparing
#
# How does the tree compare with another kind of model? The usual rival is **logistic
# regression**, which adds up a weighted sum of the predictors and turns it into a probability.
# Unlike our tree, it cannot take a missing value. We have to **impute**, which means to fill the
# gaps: a missing number becomes its column's median, and a missing level becomes the commonest
# one.
#
# `SimpleImputer` does the filling, and `make_column_transformer` says which columns get which
# treatment. We list the columns in their old order, because a tree gives a tied split to the
# earlier column. The last two lines make the result a table with the old names.

# %%
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer

numbers = ["age", "sibsp", "parch", "fare"]
imputer = make_column_transformer(
    ("passthrough", ["pclass", "sex"]),  # these have no gaps
    (SimpleImputer(strategy="median"), numbers),
    (SimpleImputer(strategy="most_frequent"), ["embarked"]),
    verbose_feature_names_out=False,
).set_output(transform="pandas")

# %% [markdown]
# Logistic regression needs two more things that a tree does not. Each category must become
# **dummy columns**, a column of zeros and ones for each level. And the numbers should be put on a
# common scale. Below, `remainder` means all the other columns.

# %%
from sklearn.preprocessing import OneHotEncoder, StandardScaler

encoder = make_column_transformer(
    (StandardScaler(), numbers),
    remainder=OneHotEncoder(),
)

# %% [markdown]
# A median is learnt from data, and so is a scale. If we worked them out before holding rows out,
# those rows would have a hand in the model that they are meant to test. That is called
# **leakage**. A **pipeline** prevents it by chaining the steps into one model. Fitting it fits
# every step on the training rows, and predicting only applies them.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

regression = LogisticRegression(solver="newton-cholesky")  # precise solver
logistic = fit(make_pipeline(imputer, encoder, regression), train)
final["logistic"] = scores_of(logistic, test)
pd.DataFrame(final).loc[["accuracy", "AUC", "Brier", "log loss"]].round(3)

# %% [markdown]
# On this test set the three models are close. Logistic regression has a Brier score of 0.142,
# against 0.135 for the tuned tree.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You cross-validate this pipeline on five folds. How many times is the median
# age worked out?
#
# <details><summary>Once, from all the rows</summary>
#
# No. That is the leakage that the pipeline is there to prevent.
#
# </details>
# <details><summary>Five times, each from four folds</summary>
#
# Yes. Each round learns its own median, and fills the gaps in its held-out fold with that.
#
# </details>
# <details><summary>Five times, each from the held-out fold</summary>
#
# No. Held-out rows stand for future passengers. Nothing is learnt from them.
#
# </details>

# %% [markdown]
# ### A worked case: checking a published search
#
# You now know enough to check someone else's tuning. A published tutorial, which the
# [appendix](appendix_the_numbers.ipynb) credits, tunes a tree on our training set and our folds.
# It imputes, prunes by error, and searches over `cp` and depth for the best AUC.
#
# In a pipeline's grid, `tree__cp` means the setting `cp` of the step named `tree`. `np.logspace`
# spreads five values from a ten-billionth to a tenth.

# %%
from sklearn.pipeline import Pipeline

pipeline = Pipeline([("impute", imputer), ("tree", clone(large))])
their_grid = {
    "tree__cp": np.logspace(-10, -1, 5),
    "tree__max_depth": [1, 4, 7, 10],
}
their_search = clone(search).set_params(
    estimator=pipeline,
    param_grid=their_grid,
    scoring="roc_auc",
)

# %%
theirs = summarise(their_search.fit(X, y))
theirs.columns = ["cp", "depth", "score", "se"]
top = theirs.sort_values("score", ascending=False, kind="stable").head(5)
print(top.to_string(index=False, float_format="{:.4g}".format))

# %% [markdown]
# These are the published numbers. The best AUC is 0.8463, at depth 7, with a standard error of
# 0.01823. Depth 10 follows with 0.8326. But why do four values of `cp` have exactly the same
# score?

# %% tags=["hide-input"]
curves = theirs.pivot(index="cp", columns="depth", values="score").add_prefix("depth ")
start = dict.fromkeys(curves, curves.index[0])
ax = charts.lines(curves, "cross-validated AUC", log=True, above=start)
ax.set_xticks(curves.index, [f"{cp:.1g}" for cp in curves.index])
show(
    ax,
    "tuning-grid",
    title="Four of this grid's five values of cp do nearly the same",
    caption="The published grid. Higher is better. At the highest cp, every depth is pruned to "
    "the same stump.",
    alt="A line of AUC against cp for each depth. The lines are almost flat until the largest cp, "
    "where they drop and meet. Depth seven is highest, and the stump is lowest.",
)

# %% [markdown]
# Recall that a branch is pruned when its strength, the mistakes that it saves per extra leaf, is no
# more than `cp` times the root's mistakes. But mistakes come in whole numbers. A branch that saves
# none goes at any `cp`, even zero. How weak can a branch be that saves just one?

# %%
root_mistakes = y.sum()
print(f"one mistake in {root_mistakes}: {1 / root_mistakes:.5f}")
print(f"shared among five extra leaves: {1 / root_mistakes / 5:.5f}")

# %% [markdown]
# The root makes 375 mistakes, so one mistake for one extra leaf matches a `cp` of 0.00267. To fall
# below even the largest of the four small values, a branch would have to spend five leaves on that
# one mistake, which matches a `cp` of 0.00053. Few branches are so wasteful, so all four values
# prune much as zero does. The grid's fifth value leaves a stump. All the values in between, where
# `cp` makes a real choice, were skipped.
#
# The tutorial does not simply take the winner. It applies the 1-SE rule of
# [lesson 4](04_overfitting_and_pruning.ipynb): every setting within one standard error of the
# best is good enough, and the simplest of those is chosen. With two settings you have to say what
# "simplest" means. Here it is the highest `cp`, and then the least depth.


# %%
def good_enough(results):
    best = results.loc[results["score"].idxmax()]
    return results[results["score"] >= best["score"] - best["se"]]


# %%
good = good_enough(theirs)
choice = good.sort_values(["cp", "depth"], ascending=[False, True]).iloc[0]
pipeline.set_params(tree__cp=choice["cp"])
pipeline.set_params(tree__max_depth=int(choice["depth"]))
published = fit(pipeline, train)
print(f"cp {choice['cp']:.7f}, depth {choice['depth']:.0f}")
print(published[-1].n_leaves_, "leaves")

# %% [markdown]
# It picks a `cp` of 0.0005623 and a depth of 7. The last step of the pipeline, `published[-1]`,
# is an ordinary tree, with 21 leaves. Is the depth limit all that kept it so small? Pruning by
# impurity with a `cp` of zero keeps every split, so it shows the tree as it was grown.

# %%
as_grown = clone(pipeline).set_params(tree__cp=0, tree__prune_by="impurity")
print(fit(as_grown, train)[-1].n_leaves_, "leaves")

# %% [markdown]
# It grew to 48 leaves. So pruning by error removed more than half of them, even at this tiny
# `cp`, because their splits changed no decision. The AUC looks at probabilities, so such splits
# might have helped it, but the search never got to try them.
#
# Here are the published tree's test scores, beside our three models'.

# %%
final["published"] = scores_of(published, test)
pd.DataFrame(final).round(4)

# %% [markdown]
# Its accuracy of 0.8110 is just below that of our six leaves. Its AUC of 0.8611 is the best of
# the four, and its log loss of 0.5359 is by far the worst. Part 1 suggests a cause for that.

# %%
their_chance = published.predict_proba(test)[:, 1]
possible = np.where(survived, their_chance, 1 - their_chance) > 0
others = log_loss(survived[possible], their_chance[possible])
print(f"fates called impossible: {np.sum(~possible)}")
print(f"log loss of the others: {others:.3f}")

# %% [markdown]
# One passenger landed in a pure leaf, and had the fate that it called impossible. The true loss
# is infinite, and scikit-learn keeps it finite only by replacing the zero with a tiny number.
# Without that passenger the log loss is 0.427.
#
# All of this happened on one train/test split. Which findings would come back on another? We
# repeat the recipe on the other train/test splits of part 1: first the search and the 1-SE rule.
# Since the small values of `cp` act alike, we keep only the chosen one. The code is folded away,
# because it only repeats the steps above.


# %% tags=["hide-input"]
def filled(kept, held):
    """Both tables, imputed from the first. By hand, this is quicker than the pipeline."""
    usual = {name: kept[name].median() for name in numbers}
    usual["embarked"] = kept["embarked"].mode()[0]
    return kept.fillna(usual), held.fillna(usual)


def their_tree(depth):
    return clone(published[-1]).set_params(max_depth=depth)


def aucs_by_depth(kept, held):
    """One fold's scores. Counting the pairs ourselves is quicker than scikit-learn."""
    depths = their_grid["tree__max_depth"]
    kept_X, held_X = filled(kept[X.columns], held[X.columns])
    kept_y, held_y = (np.asarray(rows["survived"] == "survived") for rows in (kept, held))
    trees = [their_tree(depth).fit(kept_X, kept_y) for depth in depths]
    chances = np.transpose([model.predict_proba(held_X)[:, 1] for model in trees])
    order = np.sign(chances[held_y, None] - chances[~held_y])
    return pd.Series((order.mean(axis=(0, 1)) + 1) / 2, depths)


def their_depth(rows):
    rounds = inner_folds.split(rows, rows["survived"])
    aucs = pd.DataFrame([aucs_by_depth(rows.iloc[kept], rows.iloc[held]) for kept, held in rounds])
    return good_enough(pd.DataFrame({"score": aucs.mean(), "se": aucs.sem()})).index.min()


repeats = list(other_splits(tl.load_titanic()))
chosen_depths = pd.Series([their_depth(kept) for kept, _ in repeats], name="depth")
chosen_depths.value_counts().sort_index().to_frame("times chosen").T

# %% [markdown]
# Depth 4 is chosen in 17 of the 20 repeats, and the published depth in only 3. Next we score each
# chosen tree on its own test set, and compare it with its rivals on the same rows.

# %% tags=["hide-input"]
findings = []
for sets, depth, small in zip(repeats, chosen_depths, six_leaves, strict=True):
    kept, held = filled(*sets)
    scores = scores_of(fit(their_tree(depth), kept), held)
    rival = scores_of(fit(logistic[1:], kept), held)
    findings.append({
        "higher AUC than six leaves": scores["AUC"] > small["AUC"],
        "lower accuracy than six leaves": scores["accuracy"] < small["accuracy"],
        "higher AUC than logistic": scores["AUC"] > rival["AUC"],
        "worse log loss than logistic": scores["log loss"] > rival["log loss"],
    })
pd.DataFrame(findings).sum().to_frame(f"came back, in {len(findings)} repeats")

# %% [markdown]
# None of these findings comes back reliably. The tree's lead over logistic regression in AUC came
# back in 4 of the 20 repeats, and its worse log loss in 7. Against six leaves, it ranked the
# passengers better in 13 and was less accurate in 7.
#
# The published numbers are right. But they describe one train/test split, and say less about the
# recipes than their four decimal places suggest.

# %% [markdown] tags=["quick-question"]
# **Quick question.** What would you tell a reader about the best depth for a Titanic tree?
#
# <details><summary>It is seven, as the search showed</summary>
#
# No. That was one search on one training set, and most of the repeats chose otherwise.
#
# </details>
# <details><summary>A stump is too small, but these data do not settle the exact depth</summary>
#
# Yes. Report what comes back from one train/test split to the next.
#
# </details>
# <details><summary>Depth makes no difference</summary>
#
# No. The stump is far behind the deeper trees in the grid.
#
# </details>

# %% [markdown]
# ### Summary of part 3
#
# - If a step learns from the data, put it in a pipeline with the model.
# - The 1-SE rule works on a grid too, once you have said which settings are simpler.
# - A result from one train/test split can be correct, and still not come back on another.
#
# ### Pitfalls of part 3
#
# - **Imputing before holding rows out.** Those rows then leak into training.
# - **Taking the winning setting for a discovery.** Another training set may choose another.
#
# ### Exercises on pipelines and searches
#
# ### Exercise 6.1 ★ Another threshold
#
# Find the sensitivity and the specificity of the *logistic* model on the test set, if it predicts
# survival above the threshold given.
#
# <details><summary>Hint</summary>
#
# Its probabilities are `logistic.predict_proba(test)[:, 1]`. Each of the two rates looks at one
# true class only.
#
# </details>

# %%
threshold = 0.3
sensitivity = ...
specificity = ...
check("6.1", (sensitivity, specificity))


# %% tags=["hide-cell"]
# Solution to exercise 6.1
def solution():
    predicted = logistic.predict_proba(test)[:, 1] > 0.3
    answer = predicted[survived].mean(), (~predicted[~survived]).mean()
    print("sensitivity {:.3f}, specificity {:.3f}".format(*answer))
    return answer


with folded():
    check("6.1", solution())

# %% [markdown]
# ### Exercise 6.8 ★★ Review a method
#
# A report says: "We filled the missing values with each column's median, and then made a
# train/test split. We fitted two hundred settings to the training set, and kept the one with the
# best AUC on the test set. That AUC shows how the tree will do in use." Say what is wrong, which
# fault matters most, and what the authors should have done.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The test set chose the setting, so its AUC is the best of two hundred tries and includes the
# winner's luck. That is the serious fault. The medians were also computed from all the rows, so
# the test set leaked into training, although a few rows seldom move a median far. The authors
# should have made the train/test split first, put the imputer and the tree in a pipeline, and
# chosen the setting by cross-validation on the training set. Then they could score that one tree
# on the test set. With too few rows for that, they could use nested cross-validation.
#
# Look for:
#
# - the test set used for choosing, named as the main fault;
# - the direction of the error: the reported AUC is likely to be too high;
# - the leakage through the medians, and a pipeline as its cure;
# - a final score from rows that chose nothing.
#
# </details>

# %% [markdown]
# ### Exercise 6.9 ★★ Mend the search
#
# The tutorial's author asks how to improve the search, with no more settings in the grid than
# before. Suggest two changes, and give the reason for each.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# I would move the values of `cp` into the gap between the two largest, since the small ones all
# prune alike and the largest leaves a stump. I would also prune by impurity. The AUC ranks
# probabilities, and pruning by error drops splits that change only the probabilities. Neither
# change is sure to help, so I would compare the two searches on the same outer folds.
#
# Look for:
#
# - values of `cp` that give different trees;
# - pruning that matches the score;
# - no use of the test set to choose between the searches.
#
# </details>

# %% [markdown]
# Next, [lesson 7](07_bootstrap_instability.ipynb) asks how much of a tree you can believe.
