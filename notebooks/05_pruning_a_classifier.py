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

# %% [markdown] unchecked={"70": "an estimate of reading time"}
# # Lesson 5. Pruning and reading a classifier
#
# Who survived the Titanic? We want an answer short enough to say aloud, and well enough supported
# to hold for passengers that the tree has not seen.
#
# By the end you can prune a classification tree, read it as a diagram and as rules, and explain
# what it does with a missing value. Allow about 70 minutes.
#
# ## A tree that is too large
#
# We put a quarter of the passengers aside for lesson 6. The division is **stratified**: both parts
# have the same share of survivors. Then we grow a tree on the rest, and let it split any node of
# 10 or more, into leaves of at least a third of that.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import (
    RRandom,
    charts,
    check,
    folded,
    illustrations,
    show,
    slider,
    titanic_split,
)

train, _ = titanic_split()
X, y = train.drop(columns="survived"), train["survived"]
large = tl.ClassificationTree(cp=0, min_samples_split=10).fit(X, y)
n_used = large.nodes()["feature"].nunique()
print(f"{large.n_leaves_} leaves; {n_used} of {X.shape[1]} columns used")

# %% [markdown]
# It has 50 leaves and uses all 7 columns. `brief=True` draws it with small boxes.

# %% tags=["hide-input"]
ax = tl.plot_tree(large, brief=True)
show(
    ax,
    "unpruned-titanic-tree",
    title="Nobody can learn much from 50 leaves",
    caption="The unpruned tree. Scroll sideways to see all of it. Most of its branches are "
    "threads that carry a handful of passengers.",
    alt="A very wide tree. Its top questions are about sex, class and age, and its many lower "
    "ones make fine distinctions in fare and age.",
)

# %% [markdown]
# Look at the lower questions. It is hard to believe that a few pence on the fare decided anyone's
# fate.
#
# ## The cp table
#
# Pruning works as in lesson 4, with one change. The error that it weighs against the leaves, which
# is called the **risk**, is now the number of passengers that the tree misclassifies.

# %%
root_errors = (y == "survived").sum()  # the root predicts that everyone died
print(f"root: {root_errors} of {len(y)} wrong; large tree: {(large.predict(X) != y).sum()} wrong")

# %% [markdown]
# The root gets 375 of 981 wrong, and every error in the table is a share of that. The large tree
# gets only 119 wrong, but those are passengers that it has seen.

# %%
table = tl.cp_table(large, X, y, cv=RRandom(2026).folds(len(X)))
table.set_index("leaves")[["nsplit", "cp", "rel_error", "xerror", "xstd"]].round(5)

# %% [markdown]
# Each row is a subtree, and `nsplit` counts its splits, always one fewer than its leaves. The
# first split, on sex, is worth a `cp` of 0.424: it removes that share of the root's errors. No
# later branch saves more than 0.02267 for each leaf that it adds. Where the table skips a size,
# several splits are pruned together.
#
# `rel_error` falls all the way down, to 0.317. `xerror` bottoms out at 0.499 and then creeps up to
# 0.563. Apply the 1-SE rule.

# %%
best, chosen = table.loc[table["xerror"].idxmin()], tl.one_se_rule(table)
print(f"limit: {best.xerror + best.xstd:.3f}")
for name, row in {"minimum": best, "1-SE": chosen}.items():
    print(f"{name}: {row.nsplit:.0f} splits, {row.leaves:.0f} leaves, xerror {row.xerror:.3f}")
print(f"that is an error rate of {chosen['xerror'] * root_errors / len(y):.1%}")

# %% tags=["hide-input"]
ax = tl.plot_cp(table)
show(
    ax,
    "titanic-cp-plot",
    title="After a few splits, more leaves stop helping",
    caption="The cp table as a plot. The dashed line is one standard error above the minimum.",
    alt="Cross-validated error drops sharply with the first split, declines gently to a "
    "minimum and then drifts upwards. Training error falls throughout.",
)


# %% [markdown]
# The minimum sets a limit of 0.531. A tree with three fewer splits has an `xerror` of 0.525, which
# is under it, so the rule prefers that one. The two are different choices, and a report should say
# which one it used. Cross-validation puts its error rate at 20.1%. That may be a little hopeful,
# since the same folds chose the tree, as lesson 6 explains.
#
# Raise the price of a leaf yourself, and watch the branches fall.


# %% tags=["hide-input"]
def draw(row):
    axes = charts.panels("", "", size=(8.8, 5.6), width_ratios=[5.2, 2.8])
    illustrations.errors_at(table, row, axes[1])
    tl.plot_tree(large.prune(cp=table["cp"][row]), axes[0], brief=True)
    return axes


rows = table[table["leaves"] < 12][::-1]
labels = {
    row: f"cp = {cp:.3g}: {rows['leaves'][row]} leaves".replace(": 1 leaves", ": the root alone")
    for row, cp in rows["cp"].items()
}
slider(
    draw,
    labels,
    "raising-cp",
    start=chosen.name,
    title="A higher cp removes the weakest branches first",
    caption="Left: the best subtree at this cp. Right: its training error and its cross-validated "
    "error, on the curves for the whole path.",
    alt="A pruned Titanic tree beside two error curves, with a marker on each curve at the "
    "size of that tree.",
)

# %% [markdown]
# ### Other folds, another choice
#
# The folds are random, so the table is too. Here is the size that the rule picks under 20 other
# shuffles.

# %%
tables = [tl.cp_table(large, X, y, random_state=seed) for seed in range(20)]
picks = pd.Series([int(tl.one_se_rule(other)["leaves"]) for other in tables], name="leaves")
picks.value_counts().sort_index().to_frame("shuffles").T

# %% [markdown]
# The rule always picks a small tree, but not always the same one. `cp_table` always shuffles from
# the same seed unless you give it another, so others can repeat your work. But do not make much of
# the exact size.
#
# ## Reading the tree

# %%
tree = large.prune(cp=chosen["cp"])

# %% tags=["hide-input"]
ax = tl.plot_tree(tree)
show(
    ax,
    "pruned-titanic-tree",
    title="Women and young boys, with exceptions",
    caption="The 1-SE tree. Each box gives its predicted class with that class's probability, a "
    "bar of both classes, and its share of the training passengers.",
    alt="The root asks about sex. Women in first or second class survived; in third class it "
    "depends on the fare. Men died, except young boys with few siblings.",
)

# %% [markdown]
# The root asks the question that we found by hand in lesson 1. The way from the root to a leaf is
# a **rule**, and `rules()` lists them. **Cover** is the share of training rows that a rule applies
# to.

# %%
pd.set_option("display.max_colwidth", None, "display.width", 100)  # show long rules whole
tree.rules().set_index("rule")[["P(died)", "P(survived)", "n", "cover"]].round(2)

# %% [markdown]
# Always check which class a probability belongs to. The last rule gives 0.83 for dying and 0.17
# for surviving, and some programs print only one of the two.
#
# Then check how many rows stand behind it. The rule for men and older boys covers 61% of the
# passengers, so its figures are solid. The rule for boys with many siblings rests on 13 children,
# and is only rough. And the women in third class with low fares, at 0.55, are barely more than a
# coin toss, although the leaf says "survived".
#
# ## Missing values
#
# The tree asks men their age. What if it is not known?

# %%
men = X[X["sex"] == "male"]
print(f"{men['age'].isna().sum()} of {len(men)} men have no recorded age")

# %% [markdown]
# CART does not drop those 139 men or invent ages for them. For each split it looks for
# **surrogates**: questions about other columns that send rows the same way as often as possible.
#
# A surrogate has to beat the lazy policy of sending everyone to the larger side. Let us count for
# one candidate, on the men whose age is known: young boys tend to have many siblings on board.

# %%
known = men.dropna(subset="age")
is_boy = known["age"] < 9.5
print("men of known age:", len(known))
print("agreements of the larger side:", (~is_boy).sum())
print("agreements of sibsp >= 3.5:   ", ((known["sibsp"] >= 3.5) == is_boy).sum())

# %% [markdown]
# It agrees on 470 of the 497, against 465 for the lazy policy. That is a slim win, but it counts.
# treelab tries every cut of every other column, and keeps the best few that win.

# %%
nodes = tree.nodes()
tree.surrogates(nodes.index[nodes["feature"] == "age"][0])

# %% [markdown]
# Ours is the only one. A row with a missing value follows the first surrogate that it can answer,
# and failing that, the larger side. `explain` shows how one passenger was routed, and `highlight=`
# draws it.

# %%
passenger = men[men["age"].isna() & (men["sibsp"] > 3)].iloc[[0]]
tree.explain(passenger)

# %% tags=["hide-input"]
ax = tl.plot_tree(tree, highlight=passenger)
show(
    ax,
    "one-passengers-path",
    title="With no age on record, a large family marks him as a boy",
    caption="The path of one passenger. At the question about age, the surrogate answered for him.",
    alt="The pruned tree with one path in bold: not female, treated as a young boy, many "
    "siblings, and so predicted to have died.",
)

# %% [markdown]
# ## Grown by Gini, pruned by error
#
# Lesson 1 argued against the error rate, and now we prune by it. The two jobs differ. Growth needs
# a measure that notices progress early. Pruning sees the finished branch, and can ask directly
# whether it changed any decision.
#
# This has a consequence. A split whose two sides predict the same class corrects no mistakes.
# Unless splits below it do, it goes even at `cp=0`. If you care about probabilities, prune by
# impurity.

# %%
first_class = men["pclass"].eq("1st").to_frame("first_class")
for risk in ("error", "impurity"):
    print(tl.ClassificationTree(cp=0, prune_by=risk).fit(first_class, y[men.index]), end="\n\n")

# %% [markdown]
# Both groups of men mostly died, so pruning by error leaves only the root. Pruning by impurity
# keeps the difference between 65% and 85%. rpart prunes by error, and scikit-learn by impurity.
#
# ### Leaves must be weighted
#
# Some texts write the cost of a tree as the plain sum of its leaves' impurities, plus $\alpha$ for
# each leaf. CART weights each leaf $m$ by its share of the rows:
#
# $$ \sum_m \frac{n_m}{n} I(m) + \alpha \, |T| . $$
#
# See what each version makes of the first few subtrees.

# %%
sums = {}
for size in table["leaves"][:4]:
    rules = large.prune(leaves=size).rules()
    gini = 1 - rules["P(died)"] ** 2 - rules["P(survived)"] ** 2
    sums[size] = {"plain sum": gini.sum(), "weighted": gini @ rules["cover"]}
pd.DataFrame(sums).rename_axis(columns="leaves").round(3)

# %% [markdown]
# The plain sum rises from 0.472 to 0.706 at the split on sex, the best split there is, merely
# because there are now more terms. The weighted sum falls to 0.341. Each split lowers it by
# exactly its gain times its node's share of the rows, so it equals the root's impurity less all
# those weighted gains. It can never rise, which leaves $\alpha$ as the only reason to refuse a
# split.
#
# ## Noise islands
#
# With two predictors we can see what pruning removes. These are Edgar Anderson's iris flowers,
# made famous by Ronald Fisher: three species, told apart here by their petals.

# %%
iris = tl.load_iris()
petals, species = iris[["petal_length", "petal_width"]], iris["species"]
trees = {}
for cp, size in [(0.1, 20), (0.001, 20), (0.1, 2), (0.001, 2)]:
    trees[cp, size] = tl.ClassificationTree(cp=cp, min_samples_split=size).fit(petals, species)
    wrong = (trees[cp, size].predict(petals) != species).sum()
    print(f"cp {cp}, min_samples_split {size}: {trees[cp, size].n_leaves_} leaves, {wrong} wrong")

# %% [markdown]
# Lowering `cp` from 0.1 to 0.001 changes nothing by itself. The default node sizes only allow
# further splits that correct no mistake, and those go at any price. When nodes of any size may
# split, the low price keeps 7 leaves.

# %% tags=["hide-input"]
axes = charts.panels("Pruned", "Grown to the end", size=(8.6, 3.9), sharey=True)
tl.plot_partition(trees[0.1, 2], petals, species, axes[0], key=False)
tl.plot_partition(trees[0.001, 2], petals, species, axes[1])
show(
    axes,
    "iris-partitions",
    title="The extra boxes fence off single flowers",
    caption="The iris petal plane, with nodes of any size, at a high price and at a low one.",
    alt="Two maps of petal length and width. On the left, three boxes hold one species each. "
    "On the right, small extra boxes surround a few flowers where two species meet.",
)

# %% [markdown]
# Each species gets a union of rectangles. The natural border between versicolor and virginica is a
# slanting line, which a linear classifier would draw in one stroke. A tree can only follow it as a
# staircase, and the last steps rest on very few flowers.

# %%
print("flowers in each leaf:", sorted(trees[0.001, 2].rules()["n"]))

# %% [markdown]
# A leaf built around one stray row is a **noise island**. It makes the training error, also called
# the **apparent error**, look better, and tells us nothing about the next flower. Grown to the
# end, a tree has no apparent error at all, unless two rows have the same inputs and different
# classes. That is the case for the one flower that is still wrong here.
#
# ## Summary
#
# - A classification tree grows by Gini or entropy, and is pruned by its count of mistakes unless
#   you say otherwise.
# - The cp table and the 1-SE rule work as they do for regression.
# - Each leaf is a rule, with a probability for each class and a cover.
# - Surrogates route a row whose value is missing.
#
# ## Pitfalls
#
# - **Calling the minimum "the 1-SE tree".** The rule takes the smallest tree under the limit.
# - **Reading a probability for the wrong class.** Look at the heading.
# - **Trusting a small leaf.** Read `n` beside the probability.
# - **Trusting one shuffle.** Another seed may choose another size, so report the one that you
#   used.
# - **Expecting a low `cp` to add splits.** The node sizes and the depth may have stopped growth
#   already.
#
# ## Exercises
#
# ### Exercise 5.1 ★ Two columns that part ways
#
# Why does `rel_error` fall in every row of the cp table, while `xerror` does not?
#
# - **a.** `xerror` is computed on the test set.
# - **b.** `rel_error` includes the price of the leaves.
# - **c.** `rel_error` is scored on the rows that chose the splits, and `xerror` on rows held out
#   from them.
# - **d.** They estimate the same thing, but `xerror` is noisier.
#
# <details><summary>Hint</summary>
#
# Which rows does each column use? Could a split that fits only noise lower either of them?
#
# </details>

# %%
choice = ...  # a letter, in quotes
check("5.1", choice)

# %% tags=["hide-cell"]
# Solution to exercise 5.1
# A larger subtree can always fit its own rows at least as well. On held-out rows, splits that
# fitted noise do no good, and may do harm.
with folded():
    check("5.1", "c")

# %% [markdown]
# ### Exercise 5.2 ★ Follow the rules
#
# Using only the diagram or the rules of the pruned tree, give the probability that this girl
# survived.
#
# <details><summary>Hint</summary>
#
# Start at the root, and ignore whatever the tree does not ask.
#
# </details>

# %%
girl = {
    "sex": "female",
    "age": 8,
    "pclass": "3rd",
    "sibsp": 1,
    "parch": 1,
    "fare": 31.0,
    "embarked": "S",
}
chance = ...  # to two decimals
check("5.2", chance)


# %% tags=["hide-cell"]
# Solution to exercise 5.2
def solution():
    # Female, third class, high fare. The question about age is only put to males.
    answer = tree.predict_proba(pd.DataFrame([girl]))[0, list(tree.classes_).index("survived")]
    print(f"{answer:.3f}")
    return answer


with folded():
    check("5.2", solution())


# %% [markdown]
# ### Exercise 5.3 ★★ Debug the 1-SE rule
#
# A student wrote the line in the comment below, and called it the 1-SE rule. Work out what it
# really selects. Then write the rule correctly, without `tl.one_se_rule`, and return the number of
# leaves. The table is sorted from the smallest tree to the largest.
#
# <details><summary>Hint</summary>
#
# The rule has one limit, which comes from one row. The student gives each row its own.
#
# </details>


# %%
def one_se_leaves(table):
    # return table["leaves"][(table["xerror"] + table["xstd"]).idxmin()]
    return ...


check("5.3", one_se_leaves)


# %% tags=["hide-cell"]
# Solution to exercise 5.3
def solution(table):
    # The student's line finds the lowest upper bound. The standard errors are all much alike, so
    # that is nearly always the minimum again, and nothing in it favours a small tree.
    best = table.loc[table["xerror"].idxmin()]
    return table["leaves"][table["xerror"] <= best["xerror"] + best["xstd"]].min()


with folded():
    check("5.3", solution)


# %% [markdown]
# ### Exercise 5.4 ★★★ Search for a surrogate
#
# `goes_left` is a NumPy array of booleans: the answers to a split. `x` is another column of the
# same rows. Return the largest number of rows on which any cut of `x` agrees with the split. A
# surrogate may send its low values either way.
#
# <details><summary>Hint</summary>
#
# For each midpoint, count the rows where `x < cut` equals `goes_left`. How many would agree if you
# swapped the sides?
#
# </details>


# %%
def most_agreements(x, goes_left):
    return ...


check("5.4", most_agreements)


# %% tags=["hide-cell"]
# Solution to exercise 5.4
def solution(x, goes_left):
    values = np.unique(x)
    counts = [((x < cut) == goes_left).sum() for cut in (values[:-1] + values[1:]) / 2]
    return max(max(counts), len(x) - min(counts))


with folded():
    check("5.4", solution)

# %% [markdown]
# Next, [lesson 6](06_tuning_and_honest_error.ipynb) tunes several settings at once, and opens the
# test set.
