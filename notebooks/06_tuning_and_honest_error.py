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

# %% [markdown] unchecked={"75": "an estimate of reading time"}
# # Lesson 6. Tuning and honest error
#
# You try many trees and keep the one with the best score. How good is it really?
#
# By the end you can tune a tree inside a scikit-learn pipeline, judge it by six measures, and
# estimate its error in a way that the tuning cannot flatter. Allow about 75 minutes.
#
# ## A pipeline
#
# `cp_table` tunes one setting of one kind of model. To tune several settings, or to compare a tree
# with other models on the same folds, we use scikit-learn's general tools. We return to the
# Titanic passengers of lesson 5.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import RRandom, charts, check, folded, show, titanic_split

train, test = titanic_split()
X, y = train.drop(columns="survived"), train["survived"]
print(f"{len(train)} passengers for training and {len(test)} for testing")
print("missing:", X.isna().sum()[lambda count: count > 0].to_dict())

# %% [markdown]
# The 328 test passengers stay untouched until every choice has been made.
#
# Our tree could route the missing values by surrogates, but most models cannot. So that all get
# the same data, we **impute**: a missing number becomes its column's median, and a missing level
# becomes the commonest one. A tree needs nothing more, neither scaling nor **dummy columns**, the
# columns of zeros and ones, one for each level, that most models need in place of a category.

# %%
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer

numbers = ["age", "sibsp", "parch", "fare"]
imputer = make_column_transformer(
    (SimpleImputer(strategy="most_frequent"), ["pclass", "sex"]),
    (SimpleImputer(strategy="median"), numbers),
    (SimpleImputer(strategy="most_frequent"), ["embarked"]),
    verbose_feature_names_out=False,
).set_output(transform="pandas")

# %% [markdown]
# The three steps keep the columns in their order, which matters because a tie between splits goes
# to the earlier column.
#
# A median is learnt from data too. Computed before cross-validation, it would let the held-out
# rows leak into training. A **pipeline** chains the imputer and the tree into one model, so that
# both are fitted afresh inside each fold.

# %%
from sklearn.pipeline import Pipeline

pipeline = Pipeline([("impute", imputer), ("tree", tl.ClassificationTree(min_samples_split=10))])

# %% [markdown]
# ## A grid of settings
#
# We try every pairing of some prices with some depths, on stratified folds. Two scores are
# recorded. Both judge the predicted probabilities, and both get a full definition below.
#
# - **AUC**, short for the area under the ROC curve, is the chance that a random survivor is given
#   a higher probability than a random victim. Higher is better.
# - The **Brier score** is the mean squared error of the probabilities. Lower is better, so
#   scikit-learn negates it, and `make_scorer` tells it so.
#
# In the grid, `tree__cp` means the setting `cp` of the step named `tree`. `logspace` spreads the
# prices evenly on a log scale.

# %%
from sklearn.metrics import brier_score_loss, make_scorer

grid = {"tree__cp": np.logspace(-10, -1, 5), "tree__max_depth": [1, 4, 7, 10]}
folds = RRandom(2026).stratified_folds(y, 5)
brier = make_scorer(
    brier_score_loss, greater_is_better=False, response_method="predict_proba", pos_label="survived"
)

# %% [markdown]
# `GridSearchCV` cross-validates every setting. With `refit=False` it only reports the scores, and
# leaves the choice to us.

# %%
from sklearn.model_selection import GridSearchCV

scoring = {"auc": "roc_auc", "brier": brier}
search = GridSearchCV(pipeline, grid, cv=folds, scoring=scoring, refit=False)
found = pd.DataFrame(search.fit(X, y).cv_results_)
print(f"{len(found)} settings, {len(found) * search.n_splits_} fits")


# %% [markdown]
# That makes 20 settings and 100 fits. For each setting we want the mean score over the folds, and
# the standard error of that mean: the folds' sample standard deviation, over the square root of
# their number. scikit-learn's own `std_test_auc` is the spread of single folds, and not the error
# of their mean.


# %%
def summarise(found):
    aucs = found.filter(regex="split.*auc")  # a column for each fold
    scores = pd.DataFrame({"cp": found["param_tree__cp"], "depth": found["param_tree__max_depth"]})
    return scores.assign(auc=aucs.mean(axis=1), se=aucs.sem(axis=1))


scores = summarise(found).assign(brier=-found["mean_test_brier"])
top = scores.sort_values("auc", ascending=False, kind="stable").head(5)
print(top.to_string(index=False, float_format="{:.4g}".format))

# %% [markdown]
# The best AUC is 0.8463, with a standard error of 0.01823, at depth 7. Depth 10 has 0.8326, less
# than one standard error behind. The figure shows that by Brier score a shallower tree does just
# as well, so the winner also depends on the score.

# %% tags=["hide-input"]
axes = charts.panels("AUC: higher is better", "Brier score: lower is better", size=(8.6, 3.6))
for ax, score, label in zip(axes, ["auc", "brier"], ["mean AUC", "mean Brier score"], strict=True):
    curves = scores.pivot(index="cp", columns="depth", values=score).add_prefix("depth ")
    start = dict.fromkeys(curves, curves.index[0])
    charts.lines(curves, label, ax, log=True, above=start, below={"depth 4": curves.index[0]})
show(
    axes,
    "tuning-grid",
    title="On this grid, depth matters and small prices do not",
    caption="Cross-validated scores of every setting. At the highest price every depth is pruned "
    "to the same stump.",
    alt="Two panels of scores against cp, with a line for each depth. The lines are flat "
    "until the largest cp, where they meet. The stump is worst on both scores, and the "
    "deepest tree is not the best.",
)

# %% [markdown]
# The lines are flat for a reason. A branch that survives pruning corrects at least one mistake,
# and shares that saving among a few leaves. So all prices far below the worth of one mistake prune
# alike. The range that mattered in lesson 5 falls between our last two prices, so let us look
# there.

# %%
print(f"one mistake, as a share of the root's: {1 / (y == 'survived').sum():.4f}")
finer = {"tree__cp": [0.002, 0.005, 0.01, 0.02], "tree__max_depth": [7]}
second_search = GridSearchCV(pipeline, finer, cv=folds, scoring={"auc": "roc_auc"}, refit=False)
summarise(pd.DataFrame(second_search.fit(X, y).cv_results_)).set_index("cp").round(3)


# %% [markdown]
# One mistake is worth 0.0027, and above that the score does respond, falling from 0.848 to 0.795.
# Nothing here is clearly better than our best, so we carry on with the first grid. But it spent
# most of its fits where nothing happens, and it offered no tree of medium size. Always look at
# what a grid covers.
#
# ### The 1-SE rule among settings
#
# As in lesson 4, we prefer the simplest setting within one standard error of the best. With two
# settings we must say what "simplest" means. We take the highest price first, and then the least
# depth.


# %%
def simplest_good(scores):
    best = scores.loc[scores["auc"].idxmax()]
    good = scores[scores["auc"] >= best["auc"] - best["se"]]
    return good.sort_values(["cp", "depth"], ascending=[False, True]).iloc[0]


choice = simplest_good(scores)
print(f"cp {choice['cp']:.7f}, depth {choice['depth']:.0f}")

# %% [markdown]
# The rule picks a `cp` of 0.0005623 and a depth of 7. We fit that setting on all the training
# rows. The last step of the pipeline is an ordinary tree, which we can print, prune or draw.

# %%
tuned = pipeline.set_params(tree__cp=choice["cp"], tree__max_depth=int(choice["depth"])).fit(X, y)
print(tuned[-1].n_leaves_, "leaves")

# %% tags=["hide-input"]
ax = tl.plot_tree(tuned[-1], brief=True)
show(
    ax,
    "tuned-tree",
    title="At so low a price, the tuned tree keeps 21 leaves",
    caption="The tuned tree. Only its depth limit has held it back.",
    alt="A tree of moderate size. It begins with sex, class and age, like the pruned tree of "
    "the last lesson, and adds many questions about fare and age.",
)

# %% [markdown]
# ## Six ways to score it
#
# Now we open the test set, once. One class must be named the **event**, or positive class, and
# ours is survival. The tree predicts it when its probability is above one half.

# %%
survived = (test["survived"] == "survived").to_numpy()
chance = tuned.predict_proba(test)[:, 1]  # columns follow classes_: died, survived
pd.crosstab(test["survived"], tuned.predict(test), rownames=["truth"], colnames=["predicted"])

# %% [markdown]
# This is the **confusion matrix**. The tree found 90 survivors and missed 35, and it raised 27
# false hopes. Three scores come straight from it.
#
# - **Accuracy** is the share of all passengers predicted correctly.
# - **Sensitivity** is the share of survivors predicted to survive.
# - **Specificity** is the share of victims predicted to die.
#
# The other three use the probability $p_i$ itself. Let $y_i$ be one for a survivor and zero
# otherwise.
#
# - **AUC** compares every survivor with every victim, and gives the share of pairs in which the
#   survivor has the higher $p_i$. A tie counts half. Guessing scores one half.
# - The **Brier score** is the mean of $(y_i - p_i)^2$.
# - **Log loss** is the mean of $-\ln q_i$, where $q_i$ is the probability given to what really
#   happened. It is severe on confident mistakes.

# %%
from sklearn.metrics import log_loss, roc_auc_score


def six_scores(chance):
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
# A score means little without a **baseline**. We use two: giving everyone the overall survival
# rate, and logistic regression, the standard linear model for classes. Unlike the tree, it needs
# its categories turned into dummy columns.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

encoder = make_column_transformer((StandardScaler(), numbers), remainder=OneHotEncoder())
logistic = make_pipeline(imputer, encoder, LogisticRegression(solver="newton-cholesky")).fit(X, y)
chances = {"tree": chance, "logistic": logistic.predict_proba(test)[:, 1]}
chances["overall rate"] = np.full(len(test), np.mean(y == "survived"))
pd.DataFrame({name: six_scores(values) for name, values in chances.items()}).round(4)

# %% [markdown]
# Both models are far ahead of the overall rate, which is right for 61.89% of the passengers while
# finding no survivor at all. That is why accuracy alone can mislead.
#
# The tree has an accuracy of 0.8110 and an AUC of 0.8611, and logistic regression is close behind
# on both. Gaps this small, on a test set of this size, could easily be luck. On log loss the tree
# looks much worse, with 0.5359 against 0.4511. Why?

# %%
was_ruled_out = np.where(survived, chance, 1 - chance) == 0
print("passengers whose fate the tree called impossible:", was_ruled_out.sum())
print(f"log loss of the others: {log_loss(survived[~was_ruled_out], chance[~was_ruled_out]):.3f}")

# %% [markdown]
# A pure leaf gives a probability of zero, and a single test passenger did what the tree had called
# impossible. The true penalty for that is infinite, and scikit-learn only keeps it finite by
# rounding the zero up. Without that passenger the log loss is 0.427.
#
# ## The threshold is a choice
#
# Predicting survival above one half is right if both kinds of mistake cost the same. If missing an
# event is worse than a false alarm, lower the **decision threshold**. The tree stays as it is.

# %%
thresholds = pd.Index(np.arange(101) / 100, name="threshold on the probability of survival")
rates = pd.DataFrame(index=thresholds)
rates["sensitivity"] = [np.mean(chance[survived] > t) for t in thresholds]
rates["specificity"] = [np.mean(chance[~survived] <= t) for t in thresholds]
rates.loc[[0.2, 0.5]].rename_axis("threshold").round(3)

# %% [markdown]
# At a threshold of 0.2, the tree finds 84.0% of the survivors instead of 72.0%. The price is that
# specificity falls from 86.7% to 75.4%.

# %% tags=["hide-input"]
ax = charts.lines(
    rates, "share predicted correctly", above={"specificity": 0.72, "sensitivity": 0.73}
)
charts.mark(ax, "default", x=0.5)
show(
    ax,
    "threshold-trade-off",
    title="A higher threshold trades sensitivity for specificity",
    caption="The tuned tree on the test set. The curves move in jumps, since all the passengers "
    "in a leaf cross the threshold together.",
    alt="Sensitivity falls in steps as the threshold rises, and specificity climbs in steps. "
    "They cross below the default threshold.",
)

# %% [markdown]
# We have only looked. To *choose* a threshold is to tune one more setting, and that belongs in
# cross-validation on the training rows.
#
# ## Why the winner's score flatters it
#
# Why keep a test set, when cross-validation already scores rows that were held out? Because we
# used those scores to choose. Each is the truth plus some luck, and by taking the best we select
# for luck as well.
#
# To see it plainly, replace the passengers' fates with coin tosses. No model can do better than
# chance on new tosses. Yet we tune as usual, and note the winner's cross-validated accuracy.

# %%
rng, some, trials = np.random.default_rng(0), X.iloc[::8], []
for _ in range(100):
    tosses, new_tosses = rng.choice(["heads", "tails"], size=(2, len(some)))
    tree = tl.ClassificationTree(cp=0, min_samples_split=4).fit(some, tosses)
    table = tl.cp_table(tree, some, tosses)
    best = table.loc[table["xerror"].idxmin()]
    root_mistakes = tree.nodes().loc[0, "risk"]
    claimed = 1 - best["xerror"] * root_mistakes / len(some)  # xerror as an accuracy
    trials.append((claimed, tree.prune(cp=best["cp"]).score(some, new_tosses)))
trials = pd.DataFrame(trials, columns=["the winner's own score", "on new tosses"])
print(trials.mean().round(3).to_dict())

# %% [markdown]
# On average the winner claims an accuracy of 0.554, and delivers 0.497. The whole of its apparent
# skill came from being chosen.

# %% tags=["hide-input"]
ax = charts.strips(trials, "accuracy", digits=3)
show(
    ax,
    "selection-flatters",
    title="The best of many scores looks good even on coin tosses",
    caption="Each dot is one round of tuning on a target that is pure chance.",
    alt="Two rows of dots. The winners' cross-validated accuracies lie mostly above one half. "
    "Their accuracies on new tosses are centred on one half.",
)

# %% [markdown]
# This holds whether cross-validation picks a price, a depth or a place to stop growing. Whatever
# rows helped to choose the tree are part of building it, and cannot also score it.
#
# ## Nested cross-validation
#
# A test set is the simple cure, but with few rows we cannot spare one. **Nested cross-validation**
# treats the tuning as part of the fit. An outer loop holds out a fold. An inner search, which sees
# only the other rows, picks a setting. The held-out fold then scores the result.
#
# We saw that the small prices all prune much alike, and that the largest only repeats the stump,
# so one price is enough. Given a function as `refit`, the search uses it to pick a setting, and
# ends by fitting that one.

# %%
from sklearn.model_selection import StratifiedKFold, cross_validate


def row_of_choice(results):
    return simplest_good(summarise(pd.DataFrame(results))).name  # a row's name is its number


inner = GridSearchCV(
    pipeline,
    {"tree__cp": [0.0005], "tree__max_depth": [1, 4, 7, 10]},
    cv=StratifiedKFold(5, shuffle=True, random_state=0),
    scoring={"auc": "roc_auc"},
    refit=row_of_choice,
)

# %% [markdown]
# `inner` now behaves like any other model, so the outer loop is ordinary cross-validation.

# %%
outer = cross_validate(inner, X, y, cv=folds, scoring="roc_auc", return_estimator=True)
print("depths chosen:", [search.best_params_["tree__max_depth"] for search in outer["estimator"]])
print(f"nested AUC {outer['test_score'].mean():.4f}; the winner's own {choice['auc']:.4f}")

# %% [markdown]
# The nested estimate is 0.8145, below the 0.8463 that the winner gave itself. Not all of that gap
# is the winner's luck. The inner searches had fewer rows, and most of them settled on a shallower
# tree, so a nested estimate tends to err on the low side. That is the safe side.
#
# It estimates how well the whole *procedure* does, and not one particular tree. To get a tree to
# use, run the search once more on all the rows. Our test set happened to be kinder than either
# figure, which is one more reminder that every score is noisy.
#
# ## Summary
#
# - Put every step that learns from data in a pipeline, and cross-validate the whole of it.
# - The 1-SE rule extends to a grid, once you say which settings are simpler.
# - Accuracy, sensitivity and specificity judge decisions at a threshold. AUC judges the ranking,
#   and Brier score and log loss judge the probabilities.
# - Rows that chose a model cannot score it. Use a test set, or nest the cross-validation.
#
# ## Pitfalls
#
# - **Imputing before dividing the data.** The held-out rows then leak into training.
# - **Reporting the best cross-validated score as the error.** It is the best of many draws.
# - **Going back to the test set.** If you change the model after looking, it has become training
#   data.
# - **Leaving the event unnamed.** Swap it, and sensitivity and specificity swap too.
# - **Believing a leaf's certainty.** A pure leaf of a few rows does not make anything impossible.
#
# ## Exercises
#
# ### Exercise 6.1 ★ Another threshold
#
# Find the sensitivity and the specificity of the *logistic* model on the test set, if it predicts
# survival above the threshold given.
#
# <details><summary>Hint</summary>
#
# Its probabilities are `chances["logistic"]`. Each of the two rates looks at one true class only.
#
# </details>

# %%
threshold = 0.3
sensitivity, specificity = ..., ...
check("6.1", (sensitivity, specificity))


# %% tags=["hide-cell"]
# Solution to exercise 6.1
def solution():
    predicted = chances["logistic"] > 0.3
    answer = predicted[survived].mean(), (~predicted[~survived]).mean()
    print("sensitivity {:.3f}, specificity {:.3f}".format(*answer))
    return answer


with folded():
    check("6.1", solution())

# %% [markdown]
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
# Only the outer folds were scored by rows that took no part in fitting or choosing, and picking
# the best of them would be one more choice.
with folded():
    check("6.2", "b")


# %% [markdown]
# ### Exercise 6.3 ★★ The standard error of a mean
#
# Write a function that takes a list of scores, one for each fold, and returns the standard error
# of their mean.
#
# <details><summary>Hint</summary>
#
# NumPy's `std` divides by the number of values unless you set `ddof`. The lesson asked for the
# sample standard deviation.
#
# </details>


# %%
def standard_error(fold_scores):
    return ...


check("6.3", standard_error)


# %% tags=["hide-cell"]
# Solution to exercise 6.3
def solution(fold_scores):
    return np.std(fold_scores, ddof=1) / np.sqrt(len(fold_scores))


with folded():
    check("6.3", solution)


# %% [markdown]
# ### Exercise 6.4 ★★★ AUC from its definition
#
# Write AUC without scikit-learn. `is_event` is a NumPy array of booleans, and `chance` holds the
# probabilities. A tree gives many rows the same probability, so take care with ties.
#
# <details><summary>Hint</summary>
#
# `chance[is_event][:, None] - chance[~is_event]` holds the difference for every pair.
#
# </details>


# %%
def auc(is_event, chance):
    return ...


check("6.4", auc)


# %% tags=["hide-cell"]
# Solution to exercise 6.4
def solution(is_event, chance):
    differences = chance[is_event][:, None] - chance[~is_event]
    return np.mean(differences > 0) + np.mean(differences == 0) / 2


with folded():
    check("6.4", solution)

# %% [markdown]
# Next, [lesson 7](07_bootstrap_instability.ipynb) asks how much of a tree you can believe.
