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
# %% [markdown] unchecked={"90": "an estimate of working time", "70": "an estimate of working time"}
# # Lesson 13. A whole analysis
#
# A lender has records of several thousand past applicants, and knows whose credit went bad. It
# wants a short set of rules that gives each new applicant's risk. How good can such rules be, and
# what does keeping them short give up?
#
# This time you do the work. By the end you can:
#
# - take a real table from a train/test split to a tested tree, making each choice yourself;
# - say how stable the tree is, and how it compares with a forest;
# - report all of that in five sentences;
# - do the same in plain scikit-learn, and explain why its answer differs.
#
# Allow about 90 minutes for the first part and 70 for the second, exercises included.
#
# ## Part 1. Your analysis
#
# ### The applicants
#
# The table is real, and no other lesson uses it. [Data credits](../docs/data.md) gives the source,
# which says little about the columns and does not name the currency.
#
# | Column | Meaning |
# |---|---|
# | `status` | The target: whether the credit was "good" or "bad" |
# | `seniority`, `job` | Years in the job, and the type of job |
# | `age`, `marital`, `home` | Age, marital status, and whether the home is owned, rented and so on |
# | `records` | Whether there are records on the applicant; the source does not say of what |
# | `income`, `expenses`, `assets`, `debt` | The applicant's finances |
# | `amount`, `months`, `price` | The loan asked for, its length, and the price of the goods |

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import train_test_split

import treelab as tl
from treelab.course import charts, check, folded, load_credit, show

# %% [markdown]
# Before the train/test split, look only at what you need in order to plan: the size of the table,
# the base rate and the gaps.

# %%
credit = load_credit()
base_rate = np.mean(credit["status"] == "bad")
print(f"{len(credit)} applicants, {base_rate:.1%} bad")
gaps = credit.isna().sum()
gaps[gaps > 0].to_frame("missing").T

# %% [markdown]
# Of the 4,454 applicants, 28.2% are bad, so the event is not rare. Income is missing for 381, and a
# few other columns have small gaps. Nothing marks out groups of applicants, so random folds will
# do.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Why not first plot every predictor against the target, on the whole table, and
# keep the promising ones?
#
# <details><summary>Plots cannot show interactions</summary>
#
# No. That is a weakness, but there is a worse one, which would remain even with perfect plots.
#
# </details>
# <details><summary>The future test rows would help to choose the predictors</summary>
#
# Yes. A choice made by eye is still a choice. Split first, and then explore the training set as
# much as you like.
#
# </details>
# <details><summary>There is no harm, as long as no model is fitted</summary>
#
# No. You would be doing the model's selecting for it, with the test rows in view.
#
# </details>

# %% [markdown]
# ### The plan
#
# Fix the scores before you see any. The lender wants probabilities that rank applicants well, so we
# will report the AUC and the Brier score, with "bad" as the event.
#
# | Step | Rows that it uses | Your choice | Taught in |
# |---|---|---|---|
# | Split | all | The seed, and the test set's size | [Lesson 4](04_overfitting_and_pruning.ipynb) |
# | Grow | training | The predictors, and the leaf size | [Lesson 5](05_pruning_a_classifier.ipynb) |
# | Cross-validate | training | The folds' seed | [Lesson 4](04_overfitting_and_pruning.ipynb) |
# | Prune | training | The rule | [Lesson 4](04_overfitting_and_pruning.ipynb) |
# | Test, once | test | none | [Lesson 6](06_tuning_and_honest_error.ipynb) |
# | Check stability | training | The number of samples | [Lesson 7](07_bootstrap_instability.ipynb) |
# | Compare with a forest | training, then test | Its settings, in advance | [Lesson 11](11_random_forests.ipynb) |
#
# Each step is an exercise, and builds on your earlier ones. There is no single right answer:
# `check` works from *your* rows and settings, which is why it asks for your earlier variables
# again. If you change a step, run the later ones again.

# %% [markdown] tags=["about-solutions"]
# The folded solutions follow one set of choices, ours, which they keep in `ours`. They never touch
# your variables, and your numbers will differ from theirs.

# %% tags=["about-solutions"]
from treelab.course.capstone import worked_example

ours = worked_example()

# %% [markdown] tags=["quick-question"]
# **Quick question.** Which of these may you do as often as you like, without spoiling the test
# score?
#
# <details><summary>Cross-validate other settings on the training set</summary>
#
# Yes. That may flatter the cross-validated error, but the test set has had no part in it.
#
# </details>
# <details><summary>Try other seeds for the train/test split, and keep the best score</summary>
#
# No. That picks the easiest test set, and says nothing about the tree.
#
# </details>
# <details><summary>Score several subtrees on the test set, and keep the best</summary>
#
# No. The winner's score includes its luck on those rows, and no rows are left to measure that.
#
# </details>

# %% [markdown]
# ### Exercise 13.1 ★ Split
#
# Split `credit` at random into two tables, `train` and `test`, each with all the columns. Use a
# seed of your own. Give the test set between a tenth and two fifths of the rows, and keep the
# applicants who have gaps.
#
# <details><summary>Hint</summary>
#
# `train_test_split` takes `test_size`, `random_state` and `stratify`. A larger test set gives a
# steadier score, and leaves fewer rows to learn from.
#
# </details>

# %%
train = ...
test = ...
check("13.1", (train, test))


# %% tags=["hide-cell"]
# Solution to exercise 13.1
def solution():
    status = credit["status"]
    return train_test_split(credit, stratify=status, random_state=0)


with folded():
    check("13.1", solution())

# %% [markdown]
# ### Exercise 13.2 ★ Grow
#
# Now explore `train` if you wish, and decide on the predictors. You may leave some out: a lender
# may be forbidden to use age or marital status, for example. Put them in `X`, and the `status`
# column in `y`. Then grow a tree that is too large, set up so that it can later be pruned for its
# probabilities.
#
# <details><summary>Hint</summary>
#
# Two settings matter. One stops the fit from pruning, and the other says what pruning will weigh
# against the leaves. Categories and gaps need no preparation.
#
# </details>

# %%
X = ...
y = ...
large = ...
check("13.2", (train, test, large))


# %% tags=["hide-cell"]
# Solution to exercise 13.2
def solution():
    X = ours.train.drop(columns="status")
    y = ours.train["status"]
    large = tl.ClassificationTree(cp=0, prune_by="impurity").fit(X, y)
    print(large.n_leaves_, "leaves")
    return large


with folded():
    check("13.2", (ours.train, ours.test, solution()))

# %% [markdown]
# ### Exercise 13.3 ★ Cross-validate
#
# Make the cp table of `large`, with ten folds that are shuffled by a seed of your own. Then draw
# it. Where does the held-out error stop falling, and how flat is it there?
#
# <details><summary>Hint</summary>
#
# `tl.cp_table` takes the seed as `random_state`, and `tl.plot_cp` draws the result. Think about
# which rows it may see.
#
# </details>

# %%
fold_seed = ...
table = ...
check("13.3", (train, test, large, fold_seed, table))


# %% tags=["hide-cell"]
# Solution to exercise 13.3
def solution():
    table = tl.cp_table(ours.large, ours.X, ours.y, random_state=0)
    figure = show(
        tl.plot_cp(table),
        "credit-cp-plot",
        title="Most of the large tree is noise",
        caption="The cp table of our large tree.",
        alt="Held-out error falls quickly over the first few leaves, "
        "is flat for a while, and then climbs as training error falls.",
    )
    display(figure)
    return table


with folded():
    check("13.3", (ours.train, ours.test, ours.large, 0, solution()))

# %% [markdown]
# ### Exercise 13.4 ★★ Prune
#
# Choose a rule, `"1se"` or `"minimum"`, and be ready to say why. The first gives shorter rules, and
# the second aims only at the lowest error. Prune `large` to the row of `table` that your rule
# picks. Then draw the tree, and read its rules aloud.
#
# <details><summary>Hint</summary>
#
# `tl.one_se_rule(table)` returns a row, and `table["xerror"].idxmin()` gives the label of another.
# Pass the row's `cp` to `prune`. Draw with `tl.plot_tree(tree, event="bad")`.
#
# </details>

# %%
rule = ...
tree = ...
check("13.4", (train, test, large, table, rule, tree))


# %% tags=["hide-cell"]
# Solution to exercise 13.4
def solution():
    # The lender asked for short rules.
    tree = ours.large.prune(cp=tl.one_se_rule(ours.table)["cp"])
    figure = show(
        tl.plot_tree(tree, event="bad"),
        "credit-tree",
        title="Our tree asks about records and the job",
        caption="The tree that the 1-SE rule picks from our table.",
        alt="The root asks about records. Applicants with records and "
        "few years in the job are riskiest, followed by part-timers.",
    )
    display(figure)
    return ours.train, ours.test, ours.large, ours.table, "1se", tree


with folded():
    check("13.4", solution())

# %% [markdown]
# ### Exercise 13.5 ★★ Test, once
#
# Is there anything that you still want to change? Change it now, because after this step the test
# set is spent.
#
# Find the AUC and the Brier score of `tree` on `test`, to three decimals. For your report, also
# work out the Brier score of a baseline that gives everyone the training set's base rate.
#
# <details><summary>Hint</summary>
#
# Look at `tree.classes_` to see which column of `predict_proba` is the event's. Both scores take
# the true events first and the probabilities second.
#
# </details>

# %%
tree_auc = ...
tree_brier = ...
check("13.5", (train, test, tree, tree_auc, tree_brier))


# %% tags=["hide-cell"]
# Solution to exercise 13.5
def solution():
    is_bad = ours.test["status"] == "bad"
    chance = ours.tree.predict_proba(ours.test)[:, 0]
    auc = roc_auc_score(is_bad, chance)
    brier = brier_score_loss(is_bad, chance)
    baseline = np.mean((is_bad - np.mean(ours.y == "bad")) ** 2)
    print(f"AUC {auc:.3f}, Brier {brier:.3f}, baseline {baseline:.3f}")
    return ours.train, ours.test, ours.tree, auc, brier


with folded():
    check("13.5", solution())

# %% [markdown]
# ### Exercise 13.6 ★★★ Check stability
#
# Which parts of your tree would you expect to see again? Repeat your whole recipe, pruning rule
# included, on at least twenty bootstrap samples of the training set, and keep the list in `trees`.
# Then find two shares.
#
# - `same_root`: the share of those trees whose root asks about the same predictor as yours.
# - `rarest`: for each predictor that your tree asks about, take the share of those trees that ask
#   about it anywhere. Give the lowest.
#
# <details><summary>Hint</summary>
#
# Give `tl.bootstrap` a tree with your settings and `cp=rule`. The `feature` column of `nodes()`
# starts with the root's predictor, and is missing for leaves.
#
# </details>

# %%
trees = ...
same_root = ...
rarest = ...
check("13.6", (train, test, tree, trees, same_root, rarest))


# %% tags=["hide-cell"]
# Solution to exercise 13.6
def solution():
    recipe = tl.ClassificationTree(cp="1se", prune_by="impurity")
    trees = tl.bootstrap(recipe, ours.X, ours.y, 20)
    asked = [list(other.nodes()["feature"]) for other in trees]
    own = ours.tree.nodes()["feature"].dropna().unique()
    same_root = np.mean([names[0] == own[0] for names in asked])
    used = pd.Series({p: np.mean([p in a for a in asked]) for p in own})
    print(f"same root {same_root:.2f}; used {used.to_dict()}")
    return ours.train, ours.test, ours.tree, trees, same_root, used.min()


with folded():
    check("13.6", solution())

# %% [markdown]
# ### Exercise 13.7 ★★ Compare with a forest
#
# What do the short rules give up? Grow a random forest of at least fifty of treelab's trees on the
# training set, and keep the list in `forest`. Average their probabilities on `test`, and find the
# AUC to three decimals.
#
# This uses the test set again, which is fair as long as it chooses nothing. So fix the forest's
# settings first, run it once, and report both scores whichever wins.
#
# <details><summary>Hint</summary>
#
# A forest is `tl.bootstrap` of a large, unpruned tree that has `max_features` set. For a
# classifier, `"sqrt"` is the usual choice.
#
# </details>

# %%
forest = ...
forest_auc = ...
check("13.7", (train, test, forest, forest_auc))


# %% tags=["hide-cell"]
# Solution to exercise 13.7
def solution():
    member = tl.ClassificationTree(cp=0, prune_by="impurity")
    member.set_params(max_features="sqrt")
    forest = tl.bootstrap(member, ours.X, ours.y, 50)
    chances = [one.predict_proba(ours.test)[:, 0] for one in forest]
    is_bad = ours.test["status"] == "bad"
    auc = roc_auc_score(is_bad, np.mean(chances, axis=0))
    print(f"AUC {auc:.3f}")
    return ours.train, ours.test, forest, auc


with folded():
    check("13.7", solution())

# %% [markdown]
# ### Exercise 13.8 ★★★ Five sentences
#
# Write to the lender, with your own numbers. Use one sentence each for what you did, what the tree
# says, how well it predicts, how stable it is, and what you recommend, with a limit of the
# analysis.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# "I grew a tree on three quarters of the applicants, pruned it by cross-validation with the 1-SE
# rule, and tested it once on the other quarter. Its five rules say that most applicants with
# records and under ten years in their job went bad, as did most part-timers without records, while
# the safest group has no records and at least four years in a job that is not part-time. On the
# test set its AUC was a little over seven tenths, against one half for guessing, and its Brier
# score was about a seventh below that of giving everyone the base rate. Records came first in
# nearly all of twenty bootstrap trees, and the type of job and the years in it each appeared in at
# least four fifths of them. A forest ranked the same applicants clearly better, so use the tree to
# explain the main risks and consider the forest for scoring, bearing in mind that both describe
# people who were given credit, and that neither shows what causes a loan to go bad."
#
# Look for:
#
# - Which rows chose the tree, and which scored it.
# - The main rules in plain words, with the event named.
# - Test scores beside their baselines. Give yours in digits.
# - A claim about stability that matches your bootstrap.
# - The forest's result, even if it is unwelcome, and a limit.
#
# </details>

# %% [markdown]
# ### How much of that was your seed?
#
# Read on only when you have finished the steps.
#
# Your numbers came from one train/test split. So we make 20 of our own, with all the predictors.
# From now on the target is true or false, so the event is the second column of probabilities.

# %%
predictors = load_credit()
is_bad = predictors.pop("status") == "bad"
splits = []
for seed in range(20):
    options = {"stratify": is_bad, "random_state": seed}
    splits.append(train_test_split(predictors, is_bad, **options))

# %% [markdown]
# Each holds four things: the training and test predictors, and then the training and test targets.
#
# The next cell repeats the steps, so its code is folded. `three_models` fits a tree by each pruning
# rule, and a forest, and returns their test AUCs. It has two helpers, which part 2 uses as well.
# `new_tree` makes a tree that is pruned by impurity. `auc_of` scores the mean probabilities of a
# list of models, so a single tree is scored as a forest of one.


# %% tags=["hide-input"]
def auc_of(models, X_test, y_test):
    chances = [model.predict_proba(X_test)[:, 1] for model in models]
    return roc_auc_score(y_test, np.mean(chances, axis=0))


def new_tree(**settings):
    return tl.ClassificationTree(prune_by="impurity", **settings)


def three_models(X_train, X_test, y_train, y_test):
    member = new_tree(cp=0, max_features="sqrt")
    models = {
        "1-SE tree": [new_tree(cp="1se").fit(X_train, y_train)],
        "minimum tree": [new_tree(cp="minimum").fit(X_train, y_train)],
        "forest": tl.bootstrap(member, X_train, y_train, 30),
    }
    return {name: auc_of(models[name], X_test, y_test) for name in models}


# %% [markdown]
# Forests take longer to grow, so this comparison uses only the first 10 train/test splits.

# %%
aucs = pd.DataFrame(three_models(*split) for split in splits[:10])
n_wins = sum(aucs.idxmax(axis=1) == "forest")
print(f"the forest is best in {n_wins} of {len(aucs)}")
aucs.agg(["min", "mean", "max"]).round(3)

# %% tags=["hide-input"]
show(
    charts.strips(aucs, "AUC on the test set"),
    "trees-and-forest",
    title="Short rules give up a good deal of ranking",
    caption="Each dot is one train/test split. The forest has only thirty trees.",
    alt="Three rows of dots. The two pruned trees overlap, with the minimum tree a little ahead. "
    "The forest lies well to the right of both.",
)

# %% [markdown]
# The 1-SE tree's AUC runs from 0.705 to 0.779, so a classmate's score may differ from yours in the
# second decimal with nobody at fault. The comparison is steadier than the scores. The forest is
# best in all 10, and averages 0.833 against 0.772 for the better tree. A small tree gives everyone
# in a leaf the same risk, while the forest can use many weak predictors at once.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A classmate's tree has a higher test AUC than yours, with another seed and
# other predictors. Should you switch to her predictors?
#
# <details><summary>You should, since both scores are honest</summary>
#
# No. Each is honest, but they come from different test sets, and the seed alone can move the score
# by several hundredths.
#
# </details>
# <details><summary>You should score her predictors on your test set first</summary>
#
# No. Then your test set is choosing, and its score is no longer honest.
#
# </details>
# <details><summary>You should compare the two sets on the same folds of your training set</summary>
#
# Yes. That is a paired comparison, and it leaves the test set out of the choice. Since you have
# already tested once, say so if you test again.
#
# </details>

# %% [markdown]
# ### Summary of part 1
#
# - Fix the question and the scores, and split, before you explore.
# - Make every choice on the training set. Test once, beside a baseline.
# - Use the bootstrap to see which parts of the tree to believe, and a forest to see what its
#   simplicity gives up.
#
# ### Pitfalls of part 1
#
# - **Going back after a disappointing test score.** If you must, report both scores.
# - **Changing the seed and running only some of the steps.** The old tree has seen the new test
#   rows.
# - **Reporting only the model that won.** The comparison is part of the result.
#
# ## Part 2. The same in scikit-learn
#
# At work you will most likely be handed scikit-learn. Its tree is CART too, but it expects other
# inputs, and has other defaults. We take the first of our train/test splits through the same steps.
# Nothing here needs your answers from part 1.
#
# ### Categories must become numbers

# %%
from sklearn.tree import DecisionTreeClassifier

X_train, X_test, y_train, y_test = splits[0]
try:
    DecisionTreeClassifier().fit(X_train, y_train)
except ValueError as error:
    print(error)

# %% [markdown]
# Its tree can only cut numbers. So we turn each category into the dummy columns of
# [lesson 6](06_tuning_and_honest_error.ipynb), one for each level. This is also called **one-hot
# encoding**. Here it is by hand, for one applicant with each type of job.

# %%
jobs = X_train[["job"]].dropna().drop_duplicates()
by_hand = jobs.copy()
for level in jobs["job"].cat.categories:
    by_hand[level] = (jobs["job"] == level).astype(int)
by_hand

# %% [markdown]
# `OneHotEncoder` does the same, and remembers the levels, so that new rows get the same columns.

# %%
from sklearn.preprocessing import OneHotEncoder

one_hot = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
same = one_hot.fit_transform(jobs) == by_hand.drop(columns="job")
print("agrees:", same.all(axis=None))

# %% [markdown]
# A column transformer applies it to the categories, and passes the numbers through. A missing
# category becomes a level of its own. Missing numbers can stay, since scikit-learn's tree accepts
# them.

# %%
from sklearn.compose import make_column_transformer

categories = list(X_train.select_dtypes("category"))
encoder = make_column_transformer(
    (one_hot, categories),
    remainder="passthrough",
    verbose_feature_names_out=False,
).set_output(transform="pandas")
encoded = encoder.fit_transform(X_train)
print(X_train.shape[1], "predictors become", encoded.shape[1], "columns")

# %% [markdown]
# The 13 predictors have become 28 columns. That changes the questions on offer. treelab can send
# any subset of a category's levels to one side, but a cut on a dummy column parts just one level
# from the rest.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that two of the four types of job are risky and two are safe. How many
# splits on dummy columns does it take to part them?
#
# <details><summary>One, as in treelab</summary>
#
# No. One dummy column knows about only one level.
#
# </details>
# <details><summary>Two</summary>
#
# Yes. One for each of the risky levels. Each must earn its place alone, so a category with many
# small levels is at a disadvantage.
#
# </details>
# <details><summary>Four</summary>
#
# No. Once two levels have been taken off, the other two are left together.
#
# </details>

# %% [markdown]
# ### Grow, and convert the penalty
#
# A pipeline joins the encoder to the tree, so that each fit learns its levels from its own training
# rows. First we try the default settings.

# %%
from sklearn.base import clone
from sklearn.pipeline import Pipeline


def new_pipeline(**settings):
    model = DecisionTreeClassifier(random_state=0, **settings)
    return Pipeline([("encode", clone(encoder)), ("tree", model)])


# %%
default = new_pipeline().fit(X_train, y_train)
print(default["tree"].get_n_leaves(), "leaves")
print(f"training accuracy {default.score(X_train, y_train):.3f}")

# %% [markdown]
# By default there is no pruning and no limit on the size of a leaf. The tree grows 557 leaves, and
# has memorised the training set. So we give it treelab's limits, and a penalty.
#
# The penalty is called `ccp_alpha`. scikit-learn prunes a classifier by impurity, and measures a
# tree's risk as a mean over the rows. On that scale the root's risk is just its Gini impurity.
# Since cp is the penalty as a share of the root's risk,
#
# $$ \texttt{ccp\_alpha} = \text{cp} \times \text{the root's Gini impurity} . $$

# %%
limits = {"min_samples_split": 20, "min_samples_leaf": 7}
rate = y_train.mean()
root_gini = 2 * rate * (1 - rate)
print(f"base rate {rate:.3f}, Gini {root_gini:.3f}")
print(f"cp = 0.01 is ccp_alpha = {0.01 * root_gini:.5f}")

# %% [markdown]
# The root's impurity is $2 \times 0.281 \times (1 - 0.281)$, or about 0.404, so a cp of 0.01 is a
# `ccp_alpha` of 0.00404. If that is right, the two libraries should give the same tree when nothing
# else differs. So we give both the encoded table, with the gaps filled in.

# %%
filled = encoded.fillna(-1)
by_treelab = new_tree(cp=0.01).fit(filled, y_train)
by_sklearn = DecisionTreeClassifier(random_state=0, **limits)
by_sklearn.set_params(ccp_alpha=0.01 * root_gini).fit(filled, y_train)
print("leaves:", by_treelab.n_leaves_, "and", by_sklearn.get_n_leaves())
both = [model.predict_proba(filled) for model in (by_treelab, by_sklearn)]
print("same probabilities:", np.allclose(*both))

# %% [markdown]
# Both have 7 leaves, and give every training row the same probability.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You type treelab's cp straight into `ccp_alpha`, with no conversion. What do
# you get?
#
# <details><summary>A smaller tree than you meant, or at best the same</summary>
#
# Yes. A Gini impurity is below one, so the right penalty is smaller than the cp. You have set it
# too high.
#
# </details>
# <details><summary>A larger tree than you meant</summary>
#
# No. The conversion multiplies by a number below one. Without it the penalty is larger, and prunes
# more.
#
# </details>
# <details><summary>An error</summary>
#
# No. Any penalty that is not negative is allowed, so nothing warns you.
#
# </details>

# %% [markdown]
# ### Cross-validate, prune and test
#
# There is no cp table. Instead we run the grid search of
# [lesson 6](06_tuning_and_honest_error.ipynb) over some penalties, which grows a tree for each
# penalty in each fold. In a pipeline, a setting's name starts with the name of its step.
# scikit-learn always maximises a score, so it negates the Brier score.

# %%
from sklearn.model_selection import GridSearchCV, KFold

cps = np.array([0.001, 0.002, 0.004, 0.008, 0.016, 0.032])
search = GridSearchCV(
    new_pipeline(**limits),
    {"tree__ccp_alpha": cps * root_gini},
    scoring="neg_brier_score",
    cv=KFold(5, shuffle=True, random_state=0),
).fit(X_train, y_train)

# %%
best_cp = cps[search.best_index_]
final = search.best_estimator_
print(f"best ccp_alpha {final['tree'].ccp_alpha:.4f}, or cp {best_cp}")
print(final["tree"].get_n_leaves(), "leaves")

# %% tags=["hide-input"]
errors = pd.DataFrame({"held out": -search.cv_results_["mean_test_score"]}, cps * root_gini)
ax = charts.lines(errors.rename_axis("ccp_alpha"), "Brier score", log=True)
ax.set_xticks(errors.index, [f"{alpha:.2g}" for alpha in errors.index])
charts.mark(ax, "", best_cp * root_gini, -search.best_score_)
show(
    ax,
    "search-over-alpha",
    title="The best penalty lies inside the grid",
    caption="The grid search, with its winner circled. A larger penalty means a smaller tree, so "
    "this is a cp plot from right to left.",
    alt="A U-shaped curve over six penalties. The Brier score is high at the smallest and the "
    "largest penalty, and lowest in between.",
)

# %% [markdown]
# The search picks a `ccp_alpha` of 0.0016, which is a cp of 0.004. It then refits on the whole
# training set, which gives 21 leaves. It takes the minimum, and has no 1-SE rule: exercise 13.11
# adds one. Now we test once, and print the top of the tree.

# %%
from sklearn.tree import export_text

print(f"test AUC {auc_of([final], X_test, y_test):.3f}\n")
names = list(final["encode"].get_feature_names_out())
print(export_text(final["tree"], feature_names=names, max_depth=1))

# %% [markdown]
# The test AUC is 0.779. A dummy column is cut at 0.50, between its zeros and its ones. So the first
# branch, where `records_no` is zero, holds the applicants who *do* have records. treelab would
# name the level, which is easier to read.
#
# The last two steps carry over too. For stability, refit the pipeline on bootstrap samples. For the
# forest, put scikit-learn's own in the tree's place.

# %%
from sklearn.ensemble import RandomForestClassifier

their_forest = new_pipeline()
their_forest.set_params(tree=RandomForestClassifier(random_state=0))
their_forest.fit(X_train, y_train)
print(f"test AUC {auc_of([their_forest], X_test, y_test):.3f}")

# %% [markdown]
# It reaches 0.832, well ahead of the single tree, as our own forests were.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that the winner had been the smallest penalty in the grid. What should
# you do?
#
# <details><summary>Accept it, since it won</summary>
#
# No. The curve might go on falling beyond the grid. A cp table covers the whole pruning path, but
# a grid covers only what you put in it.
#
# </details>
# <details><summary>See whether the test set agrees</summary>
#
# No. The test set takes no part in choosing.
#
# </details>
# <details><summary>Extend the grid downwards, and search again</summary>
#
# Yes. That uses only the training set, so you may do it freely.
#
# </details>

# %% [markdown]
# ### What differs, and why
#
# On the filled table the libraries agreed. On the real one they need not, for two reasons: the
# categories and the gaps. To see which matters, we change one thing at a time, at the same cp.
#
# For a missing number, treelab asks a surrogate, which guesses the side that the value *would have*
# gone to. scikit-learn tries all the missing rows on each side of the cut, and keeps the side with
# the greater gain. So it can learn from the very fact that a value is missing. Is there anything to
# learn?

# %%
has_gap = X_train["income"].isna()
by_gap = y_train.groupby(has_gap.map({True: "missing", False: "known"}))
by_gap.mean().round(3).to_frame("share bad").T

# %% [markdown]
# There is a great deal. Where income is known, 25.3% of the training applicants are bad, and where
# it is missing, 58.1%. Gaps that tell us about the target are called **informative missingness**. A
# surrogate cannot use that, but treelab can if we add a column that flags the gap.
#
# So we compare scikit-learn with three versions of treelab: on the table as it is, on the dummy
# columns, and with the flag.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def flagged(rows):
    return rows.assign(no_income=rows["income"].isna())


# %% [markdown]
# `FunctionTransformer` makes a pipeline step out of that function.

# %%
plain = new_tree(cp=best_cp)
versions = {
    "treelab": plain,
    "with dummies": make_pipeline(encoder, plain),
    "with a flag": make_pipeline(FunctionTransformer(flagged), plain),
    "scikit-learn": final,
}

# %% [markdown]
# Each version is fitted afresh on every train/test split.


# %%
def score_versions(X_train, X_test, y_train, y_test):
    scores = {}
    for name, version in versions.items():
        model = clone(version).fit(X_train, y_train)
        scores[name] = auc_of([model], X_test, y_test)
    return scores


# %%
results = pd.DataFrame(score_versions(*split) for split in splits)
gains = results.drop(columns="treelab").sub(results["treelab"], axis=0)
summary = pd.DataFrame({"mean gain": gains.mean().round(3)})
summary.assign(ahead=(gains > 0).sum().astype(str) + f" of {len(gains)}")

# %% tags=["hide-input"]
ax = charts.strips(gains, "test AUC, less that of plain treelab", digits=3)
charts.mark(ax, "", x=0)
show(
    ax,
    "what-differs",
    title="A flag for missing income makes up much of scikit-learn's lead",
    caption="Each dot is one train/test split. To the right of the dashed line, a version beats "
    "treelab on the table as it is.",
    alt="Three rows of dots. All lie mostly to the right of zero, those for dummy columns least "
    "far. The flag and scikit-learn have similar means.",
)

# %% [markdown]
# scikit-learn is ahead of plain treelab in 16 of the 20 train/test splits, by 0.012 on average. The
# flag alone gains 0.010, and is ahead in 18. The dummy columns gain 0.005, and are ahead in 15.
# So they may help a little too, but the gaps matter more: the flag alone makes up most of the lead.
#
# That is a finding about this table, and not a ranking of the libraries. scikit-learn's way pays
# when a gap means something, and will go on meaning it. Surrogates suit gaps that are accidents,
# and columns that were complete in training and have gaps later. Either way, look at the event's
# rate among the missing rows. Our plan in part 1 left that out.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Next year the lender's form makes income compulsory, and it is missing only
# when a computer fails. What happens to a tree that learnt from the gaps?
#
# <details><summary>It treats those unlucky applicants as risky</summary>
#
# Yes. It learnt what a gap used to mean. Before you rely on missingness, find out why the values
# are missing.
#
# </details>
# <details><summary>Nothing, since it has seen gaps before</summary>
#
# No. It has seen gaps that meant something else.
#
# </details>
# <details><summary>It falls back on surrogates</summary>
#
# No. It has a rule for a missing income, and goes on applying it.
#
# </details>

# %% [markdown]
# ### Summary of part 2
#
# | | treelab | scikit-learn |
# |---|---|---|
# | Categories | Any subset of the levels | Encode them, in a pipeline |
# | Missing values | Surrogates; add a flag if the gap is informative | Sent to the side that gains more |
# | Default size | Limited, and lightly pruned | Grown until the leaves are pure |
# | A classifier is pruned by | Error, or impurity | Impurity |
# | The penalty | `cp` | `ccp_alpha`: cp times the root's impurity |
# | Choosing it | `cp_table`, with either rule | `GridSearchCV`, which takes the minimum |
#
# [The rules of CART](../docs/cart-rules.md) lists the smaller differences.
#
# ### Pitfalls of part 2
#
# - **Keeping the default tree.** It is not pruned at all.
# - **Encoding the training and test sets separately.** They can end up with different columns. Use
#   a pipeline.
# - **Leaving out `scoring`.** The search then chooses by accuracy.
# - **Leaving out `random_state`.** scikit-learn breaks ties between splits at random.
#
# ### Exercise 13.9 ★ Codes for levels
#
# To save columns, a colleague replaces the levels of `home` with whole numbers, in alphabetical
# order, and fits scikit-learn's tree. What can one split on that column do?
#
# - **a.** Nothing, since the fit raises an error.
# - **b.** Send any subset of the levels to one side.
# - **c.** Separate the levels early in the alphabet from the later ones.
# - **d.** Only separate a single level from the rest.
#
# <details><summary>Hint</summary>
#
# What does a tree do with any column of numbers?
#
# </details>

# %%
choice = ...  # a letter, in quotes
check("13.9", choice)

# %% tags=["hide-cell"]
# Solution to exercise 13.9
# A cut follows the order of the codes, which means nothing here. Further
# cuts can still part any levels, but each of them must earn its place.
with folded():
    check("13.9", "c")

# %% [markdown]
# ### Exercise 13.10 ★★ Convert any penalty
#
# Write a function that turns a `cp` into scikit-learn's `ccp_alpha`, for a tree that uses Gini
# impurity. `y` is a NumPy array of the training rows' classes, and there may be more than two.
#
# <details><summary>Hint</summary>
#
# The lesson's formula for the root's impurity holds only for two classes.
# [Lesson 1](01_titanic_gini_split.ipynb) has the general one, and `np.unique` can count the
# classes.
#
# </details>


# %%
def to_ccp_alpha(cp, y):
    return ...


check("13.10", to_ccp_alpha)


# %% tags=["hide-cell"]
# Solution to exercise 13.10
def solution(cp, y):
    _, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return cp * (1 - np.sum(shares**2))


with folded():
    check("13.10", solution)

# %% [markdown]
# ### Exercise 13.11 ★★★ The 1-SE rule for a grid search
#
# A grid search keeps each fold's score, so we can add the rule ourselves. `alphas` is a NumPy array
# of penalties, in any order. `errors` has a row for each penalty and a column for each fold, and
# lower is better. Return the penalty that the 1-SE rule picks.
#
# For the standard error, take the best penalty's errors, and divide their sample standard deviation
# by the square root of the number of folds. A mean error exactly on the limit is within it.
#
# <details><summary>Hint</summary>
#
# Find the row with the lowest mean, and from it the limit. Of the penalties within the limit, which
# gives the smallest tree?
#
# </details>


# %%
def one_se_alpha(alphas, errors):
    return ...


check("13.11", one_se_alpha)


# %% tags=["hide-cell"]
# Solution to exercise 13.11
def solution(alphas, errors):
    means = errors.mean(axis=1)
    best = errors[means.argmin()]
    limit = best.mean() + best.std(ddof=1) / np.sqrt(len(best))
    return alphas[means <= limit].max()


with folded():
    check("13.11", solution)

# %% [markdown]
# ### Exercise 13.12 ★★ Two answers
#
# A colleague repeats your analysis in scikit-learn, on your training set. She gets another tree,
# with a slightly higher AUC, and concludes that one of the libraries has a bug. In about four
# sentences, say how you would find out.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# First I would match the settings: the limits on size, pruning by impurity, the converted penalty,
# and the same rule for choosing it. Then I would give both libraries the same numeric table with no
# gaps, where they should agree except when splits tie. If they do, I would put back the categories
# and the gaps one at a time, to see which causes the difference. I would compare the AUCs in pairs
# over several train/test splits, since a small lead on one of them may be luck.
#
# Look for:
#
# - The settings matched first, with the penalty converted.
# - A case in which the two must agree.
# - One change at a time, compared on the same rows more than once.
#
# </details>

# %% [markdown]
# That is the end of the course. For a table of your own, start from the template in
# [lesson 9](09_your_own_data.ipynb). The [appendix](appendix_the_numbers.ipynb) translates between
# R and Python.
