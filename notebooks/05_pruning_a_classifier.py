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

# %% [markdown] unchecked={"90": "an estimate of reading time"}
# # Lesson 5. Pruning and reading a classifier
#
# Who survived the Titanic? We want an answer short enough to say aloud, and well enough supported
# to hold for passengers that the tree has not seen.
#
# By the end you can:
#
# - prune a classification tree, by its mistakes or by its impurity;
# - read it as a diagram and as rules, and check which of those rules to trust;
# - explain what it does with a missing value.
#
# Allow about 90 minutes, exercises included. The three-star exercise and the aside are extra.
#
# ## A tree that is too large
#
# We put a quarter of the passengers aside as a test set for
# [lesson 6](06_tuning_and_honest_error.ipynb). This train/test split is **stratified**: both sets
# have the same share of survivors, as nearly as possible.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, show, titanic_split

train, _ = titanic_split()
X = train.drop(columns="survived")
y = train["survived"]

# %% [markdown]
# As in [lesson 4](04_overfitting_and_pruning.ipynb), we begin by growing too much. Any node of 10
# or more passengers may split, into leaves as small as about a third of that. We call this tree
# `unpruned`, although even `cp=0` drops the branches that correct no mistake. We will see why
# below.

# %%
unpruned = tl.ClassificationTree(cp=0, min_samples_split=10).fit(X, y)
n_used = unpruned.nodes()["feature"].nunique()
print(f"{unpruned.n_leaves_} leaves; {n_used} of {X.shape[1]} predictors")

# %% tags=["hide-input"]
from treelab.course.pictures import pruning

(ax,) = charts.panels("", size=(6.8, 3.4))
show(
    pruning.skeleton(unpruned, unpruned, ax),
    "unpruned-titanic-tree",
    title="Nobody can learn much from 50 leaves",
    caption="The shape of the unpruned tree, without its questions. Wide lines carry many "
    "passengers, and each leaf is marked with the class that it predicts.",
    alt="A deep, tangled tree. A few thick lines near the root give way to many threads, "
    "whose leaves alternate between died and survived.",
)

# %% [markdown]
# It has 50 leaves and uses all 7 predictors. Here are the conditions for reaching one of the
# deepest leaves.

# %%
deepest = unpruned.rules().loc[unpruned.nodes()["depth"].idxmax()]
print(deepest["rule"].replace(" & ", "\n"))
print(f"-> {deepest['prediction']}, from {deepest['n']} passengers")

# %% [markdown]
# It is hard to believe that so narrow a band of fares decided anyone's fate.
#
# To prune, we need an error to weigh against the leaves. That error is called the **risk**. For
# regression it was the SSE. For a classifier it is, by default, the number of training rows that
# the tree gets wrong. Let us count for the first split.

# %%
print(pd.crosstab(X["sex"], y, margins=True))
mistakes = pd.crosstab(X["sex"], y).min(axis=1).sum()
root_risk = y.value_counts().min()
print(f"\nmistakes after the split: {mistakes}")
print(f"saved: {root_risk - mistakes}, or {1 - mistakes / root_risk:.3f}")

# %% [markdown]
# The root predicts that all 981 died, and is wrong about the 375 survivors. After the split, the
# women's leaf says "survived" and the men's says "died", which makes $93 + 123 = 216$ mistakes.
# One extra leaf has saved 159, and that is its strength. As a share of the root's risk, it is a
# `cp` of $159 / 375 = 0.424$.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A node holds thirty passengers, of whom ten survived. A split parts it into
# fifteen with three survivors and fifteen with seven. How many mistakes does it save?
#
# <details><summary>None</summary>
#
# Yes. Both sides still predict "died", so the same ten survivors are still wrong. Keep this case
# in mind: we will come back to it.
#
# </details>
# <details><summary>Four</summary>
#
# No. That is the difference between the two sides. Ask what each side predicts, and count who is
# wrong.
#
# </details>
# <details><summary>Seven</summary>
#
# No. Seven survivors out of fifteen are still a minority, so that side predicts "died" too.
#
# </details>

# %% [markdown]
# ## Choose a size
#
# A held-out row's loss is now one if it is misclassified, and zero if not. Everything else is as
# it was for regression.

# %%
from treelab.course import RRandom

ten_folds = RRandom(2026).folds(len(X))
table = tl.cp_table(unpruned, X, y, cv=ten_folds)
columns = ["nsplit", "cp", "rel_error", "xerror", "xstd"]
table.set_index("leaves")[columns].round(5)

# %% [markdown]
# Our 0.424 heads the `cp` column. `nsplit` counts a subtree's splits, always one fewer than its
# leaves. Where the table skips a size, several splits are pruned together.
#
# `rel_error` falls all the way down, to 0.317. `xerror` bottoms out at 0.499, and ends higher, at
# 0.563. Apply the 1-SE rule.

# %%
best = table.loc[table["xerror"].idxmin()]
chosen = tl.one_se_rule(table)
print(f"limit {best['xerror'] + best['xstd']:.3f}")
print(f"minimum: {best['leaves']:.0f} leaves")
print(f"1-SE: {chosen['leaves']:.0f} leaves, xerror {chosen['xerror']:.3f}")
print(f"error rate {chosen['xerror'] * root_risk / len(y):.1%}")

# %% [markdown]
# The minimum, at 9 leaves, sets a limit of 0.531. The subtree with 6 leaves has an `xerror` of
# 0.525, so we take that one. Multiply by the root's mistakes and divide by the passengers,
# and the table claims an error rate of 20.1% for it. The same folds chose the tree, so that claim
# may be a little optimistic.
#
# Raise `cp` yourself, and watch the branches fall.

# %% tags=["hide-input"]
from treelab.course import slider

subtrees = {cp: unpruned.prune(cp=cp) for cp in [0, 0.004, 0.01, 0.02, 0.1]}
slider(
    lambda cp: pruning.on_the_path(unpruned, subtrees[cp], table),
    {cp: f"cp = {cp}: {tree.n_leaves_} leaves" for cp, tree in subtrees.items()},
    "raising-cp",
    start=0.02,
    title="Most branches can go before the held-out error rises",
    caption="Above: the best subtree at this cp, with the pruned branches pale. Below: its place "
    "on the two error curves of the cp table.",
    alt="The outline of the large tree, with a small subtree near the root drawn dark. Below, "
    "training error falls with the number of leaves, while held-out error falls and levels off.",
)

# %% [markdown]
# The folds are random, so the table is too. Here is the size that the 1-SE rule picks under 20
# other shuffles of the same training set.

# %%
picks = []
for seed in range(20):
    other = tl.cp_table(unpruned, X, y, random_state=seed)
    picks.append(int(tl.one_se_rule(other)["leaves"]))
counts = pd.Series(picks, name="leaves").value_counts()
counts.sort_index().to_frame("shuffles").T

# %% [markdown]
# It always picked a small tree, and ours most often, but not every time. `cp_table` shuffles
# from the same seed unless you give it another, so your own runs will repeat.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Your colleague runs the 1-SE rule on the same passengers with another seed,
# and gets nine leaves. What follows?
#
# <details><summary>One of you has made a mistake</summary>
#
# No. Other folds give another table, and the curve is flat enough for that to change the choice.
#
# </details>
# <details><summary>You should both try seeds until the error is lowest</summary>
#
# No. That picks the luckiest shuffle, and makes the claimed error more optimistic still.
#
# </details>
# <details><summary>The data do not settle the exact size</summary>
#
# Yes. Report the seed so that others can repeat your work, and do not make much of the splits that
# come and go.
#
# </details>

# %% [markdown]
# ## What pruning removes
#
# With only two predictors we can see the pruned branches on a map. These are Edgar Anderson's iris
# flowers, made famous by Ronald Fisher: three species, told apart here by their petals. We try a
# high and a low `cp`, each with the default node sizes and with no limit on them.

# %%
iris = tl.load_iris()
petals = iris[["petal_length", "petal_width"]]
species = iris["species"]
trees = {}
for cp, size in [(0.1, 20), (0.001, 20), (0.1, 2), (0.001, 2)]:
    model = tl.ClassificationTree(cp=cp, min_samples_split=size)
    trees[cp, size] = model.fit(petals, species)
    print(f"cp {cp}, min_samples_split {size}: {model.n_leaves_} leaves")

# %% [markdown]
# Lowering `cp` a hundredfold changes nothing by itself. The default node sizes only allow
# further splits that correct no mistake, and those go at any `cp`. When nodes of any size may
# split, the low `cp` keeps 7 leaves.

# %% tags=["hide-input"]
axes = charts.panels("cp = 0.1", "cp = 0.001", columns=1, size=(6.6, 6.4), sharex=True)
tl.plot_partition(trees[0.1, 2], petals, species, axes[0])
tl.plot_partition(trees[0.001, 2], petals, species, axes[1], key=False)
axes[0].set_xlabel("")
show(
    axes,
    "iris-partitions",
    title="The extra boxes fence off a few flowers each",
    caption="The iris petals, with nodes of any size, at a high cp and at a low one.",
    alt="Two maps of petal length and width. In the first, each species has one box. In the "
    "second, small extra boxes surround a few flowers where two species meet.",
)

# %% [markdown]
# Each species gets a union of rectangles. One slanting line would part versicolor from virginica
# nearly as well, but a tree can only build such a border out of steps, and the last steps rest on
# very few flowers.

# %%
low_cp = trees[0.001, 2]
print("flowers in each leaf:", sorted(low_cp.rules()["n"]))
path = tl.cp_table(low_cp, petals, species).set_index("leaves")
root_mistakes = low_cp.nodes().loc[0, "risk"]
mistakes = path.loc[[3, 7], ["rel_error", "xerror"]] * root_mistakes
mistakes.set_axis(["training mistakes", "held-out mistakes"], axis=1)

# %% [markdown]
# A leaf built around a stray row or two is a **noise island**. With the extra boxes, the training
# mistakes fall from 6 to 1. But the training error, also called the **apparent error**, is no
# estimate of the error on new flowers. On held-out rows the mistakes fall only from 9 to 7.
# Training promised five fewer; held-out rows show two, which is too few to say that the boxes help
# at all.

# %% [markdown] tags=["quick-question"]
# **Quick question.** This tree was grown to the end, and still gets one training flower wrong. How
# can that be?
#
# <details><summary>The penalty pruned its leaf away</summary>
#
# No. At this `cp` a leaf costs a tenth of a mistake, so a small branch that corrected the flower
# would have stayed.
#
# </details>
# <details><summary>Another species has a flower with the very same petals</summary>
#
# Yes. No question can part two rows with the same predictors. (On the map, one hides the other.)
# Where there are no such twins, a tree can reach a training error of zero.
#
# </details>
# <details><summary>A tree cannot draw a slanting border</summary>
#
# No. With enough small steps it can fence off any flower that differs from its neighbours.
#
# </details>

# %% [markdown]
# ## Read the tree
#
# Back to the Titanic. This is the tree that we keep, and that
# [lesson 6](06_tuning_and_honest_error.ipynb) will score. We draw it with
# `tl.plot_tree(tree, event="survived")`, so that every box gives the probability of the same
# class.

# %%
tree = unpruned.prune(cp=chosen["cp"])

# %% tags=["hide-input"]
show(
    tl.plot_tree(tree, event="survived"),
    "pruned-titanic-tree",
    title="This tree asks women their ticket class, and men their age",
    caption="The 1-SE tree for this training set. Each box gives the share of its passengers who "
    "survived, and each leaf its prediction. A passenger who answers yes goes left.",
    alt="The root asks about sex. Women in first or second class mostly survived; in third class "
    "the tree asks about the fare. Most men died, except young boys with few siblings.",
)

# %% [markdown]
# The root asks the question that we found by hand in [lesson 1](01_titanic_gini_split.ipynb). The
# conditions on the way from the root to a leaf make a **rule**, and `rules()` lists them. A rule's
# **cover** is the share of the training rows that it applies to.

# %%
rules = tree.rules()
print(rules["rule"].to_string())
rules[["prediction", "P(died)", "P(survived)", "n", "cover"]].round(2)

# %% [markdown]
# A leaf's probabilities are the shares of the classes among its training rows, and it predicts the
# commonest class. Read each rule with three questions in mind.
#
# - *Which class is this the probability of?* The last rule gives 0.83 for dying and 0.17 for
#   surviving. Some programs print only one of the two.
# - *How far is it from a coin toss?* The leaf for women in third class with lower fares says
#   "survived", but only at 0.55.
# - *How many rows stand behind it?* The rule for boys with many siblings rests on 13 passengers,
#   so one survivor more or less would move it a long way.
#
# For new rows, `predict` gives the class and `predict_proba` the probabilities, with a column for
# each of `classes_`. Here is a woman in first class.

# %%
woman = X[(X["sex"] == "female") & (X["pclass"] == "1st")].head(1)
print("prediction:", tree.predict(woman)[0])
pd.DataFrame(tree.predict_proba(woman), columns=tree.classes_).round(2)

# %% [markdown] tags=["quick-question"]
# **Quick question.** Among women in third class, those with the *higher* fares nearly all died.
# Would a cheaper ticket have saved them?
#
# <details><summary>It would, says the tree</summary>
#
# No. A tree reports which groups differed in these rows. It does not say what would have happened
# had something been changed.
#
# </details>
# <details><summary>The tree cannot tell us</summary>
#
# Yes. The fare may only mark a group that differed in some other way, such as travelling as a
# large family.
#
# </details>

# %% [markdown]
# ## Which parts can you trust?
#
# It is tempting to sum the tree up as "women and young boys". But it came from one train/test
# split. Let us make 50 others, which we call *repeats*, and run the whole procedure on each:
# `cp="1se"` grows, cross-validates and prunes.
#
# These repeats draw on all the passengers, our test set included. So we only look, and we will not
# change our tree for anything that we see.

# %%
from sklearn.model_selection import train_test_split

passengers = tl.load_titanic()
fates = passengers["survived"]
pairs = []
for seed in range(50):
    pair = train_test_split(passengers, stratify=fates, random_state=seed)
    pairs.append(pair)

# %% [markdown]
# Each pair is a training set and a test set. We fit a tree to each training set, and count the
# trees that ask about each predictor.


# %%
def fit_1se(rows, **settings):
    model = tl.ClassificationTree(cp="1se", min_samples_split=10)
    model.set_params(**settings)
    return model.fit(rows[X.columns], rows["survived"])


repeats = [fit_1se(seen) for seen, _ in pairs]
asked = pd.concat(t.nodes()["feature"].drop_duplicates() for t in repeats)
print(asked.value_counts().to_dict())

# %% [markdown]
# All 50 trees ask about sex, and 48 about ticket class. Only 32 ask about age. To check
# the story of the boys, we look for a rule that asks a male passenger's age.


# %%
def asks_males(tree, predictor):
    texts = tree.rules()["rule"]
    for_males = texts[texts.str.contains("sex is male")]
    return for_males.str.contains(predictor).any()


count = sum(asks_males(t, "age") for t in repeats)
print(f"{count} of {len(repeats)} ask males their age")

# %% [markdown]
# Only 30 of the 50 trees ask a male passenger's age. The young boys are a small group, whose
# branch saves few mistakes, and pruning often removes it. That does not show the pattern to be
# false. It shows that "the tree found it" depended on which passengers we happened to train on.
#
# And these repeats share most of their passengers, so they tend to agree more than trees from
# independent samples would.
#
# ### A large leaf is an average
#
# The last rule, for men and older boys, covers most of the passengers. Can we at least rely on
# that one? In each repeat, take the largest leaf, which is that one or one much like it. `apply`
# gives the leaf that each row reaches, so we can see what became of the *test* passengers who land
# there.

# %%
shares = []
for repeat, (_, unseen) in zip(repeats, pairs, strict=True):
    leaf_sizes = repeat.rules()["n"]
    inside = unseen[repeat.apply(unseen) == leaf_sizes.idxmax()]
    lived = inside["survived"] == "survived"
    by_class = lived.groupby(inside["pclass"]).mean().to_dict()
    shares.append({"whole leaf": lived.mean()} | by_class)

# %% [markdown]
# Here is the share who survived, averaged over the
# repeats.

# %%
shares = pd.DataFrame(shares)
is_ahead = shares["1st"] > shares[["2nd", "3rd"]].max(axis=1)
print(f"first class did best in {is_ahead.sum()} of {len(shares)}")
shares.mean().round(3).to_frame("survived").T

# %% tags=["hide-input"]
show(
    charts.strips(shares, "share of test passengers who survived"),
    "inside-the-largest-leaf",
    title="One leaf, one probability, but very different chances",
    caption="The test passengers in each tree's largest leaf, all together and by ticket class. "
    "Each dot is one repeat.",
    alt="Four rows of dots. The whole leaf's dots are bunched closely. First class lies well to "
    "the right of them, and second and third class a little to the left.",
)

# %% [markdown]
# For the leaf as a whole, the share is steady, at about 0.183. But within the leaf, 0.348 of the
# first class survived, against 0.113 of the second and 0.148 of the third. First class did best in
# 47 of the 50 repeats.
#
# So a large leaf gives a precise *average*. It does not follow that everyone in it had that
# chance.

# %% [markdown] tags=["quick-question"]
# **Quick question.** With ten times as many passengers in that leaf, and the same rule, what would
# improve?
#
# <details><summary>The estimate of the group's average</summary>
#
# Yes. More rows make the leaf's share more precise. To tell the ticket classes apart takes another
# split.
#
# </details>
# <details><summary>The probability for a man in first class</summary>
#
# No. He would still get the average of the whole leaf, only measured more precisely.
#
# </details>
# <details><summary>Both</summary>
#
# No. However many rows it has, a leaf gives all of them one probability.
#
# </details>

# %% [markdown]
# ## Prune by error, or by impurity?
#
# Why does our tree not ask men about their ticket class, when it matters so much? Offer a tree
# that one question, with no penalty at all.

# %%
men = X[X["sex"] == "male"]
in_first = men["pclass"].eq("1st").to_frame("first_class")
by_error = tl.ClassificationTree(cp=0).fit(in_first, y[men.index])
print("leaves:", by_error.n_leaves_)
pd.crosstab(in_first["first_class"], y[men.index])

# %% [markdown]
# Most men died in either group, so both sides of the split predict "died". It corrects no mistake,
# its strength is zero, and it goes even at `cp=0`. Only useful splits below it could have saved
# it.
#
# The tree grows by Gini impurity and is pruned by error, and the two jobs do differ. Growth needs
# a measure that notices progress early, which is why [lesson 1](01_titanic_gini_split.ipynb)
# turned down the error rate. Pruning sees the finished branch, and can ask whether it changed any
# decision. But if you want probabilities and not just decisions, that is the wrong question.
# `prune_by="impurity"` makes the risk of a leaf its impurity times its number of rows, as in
# scikit-learn. A held-out row's loss is then the squared error of its probabilities, against one
# for its true class and zero for the others, so that a confident mistake costs most.

# %%
by_impurity = tl.ClassificationTree(cp=0, prune_by="impurity")
print(by_impurity.fit(in_first, y[men.index]))

# %% [markdown]
# Now the difference between 65% and 85% is kept. Does that carry over to whole trees, pruned by
# the 1-SE rule? We use the same repeats as before.

# %%
rivals = [fit_1se(seen, prune_by="impurity") for seen, _ in pairs]
for name, trees in {"error": repeats, "impurity": rivals}.items():
    count = sum(asks_males(t, "pclass") for t in trees)
    print(f"by {name}: {count} of {len(trees)} ask males their class")

# %% [markdown]
# Pruned by error, 2 of the 50 trees ask male passengers about their ticket class. Pruned by
# impurity, 23 do.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A disease is rare. A split finds a group in which one patient in five has it,
# against one in a hundred elsewhere. There are no splits below it. Which kind of pruning can keep
# it?
#
# <details><summary>Pruning by error</summary>
#
# No. Most patients are healthy on both sides, so both predict "healthy" and no mistake is saved.
#
# </details>
# <details><summary>Pruning by impurity</summary>
#
# Yes. The shares differ, so the impurity falls, although no prediction changes.
#
# </details>
# <details><summary>Neither</summary>
#
# No. The count of mistakes stays the same, but any difference in shares lowers the impurity.
#
# </details>

# %% [markdown]
# ## The impurity of a whole tree
#
# Pruning by impurity needs one impurity for a whole tree. We add up the leaves' impurities, each
# weighted by its cover. No split can raise that total, so only the penalty prunes. A split can
# raise a plain sum. Compare the two for the root alone, and after the split on sex.


# %%
def leaf_table(tree):
    rules = tree.rules()
    gini = 1 - rules["P(died)"] ** 2 - rules["P(survived)"] ** 2
    weighted = rules["cover"] * gini
    return rules[["n", "cover"]].assign(gini=gini, weighted=weighted)


for size in [1, 2]:
    leaves = leaf_table(unpruned.prune(leaves=size))
    print(leaves.round(3).to_string(index=False))
    print(f"plain sum {leaves['gini'].sum():.3f}")
    print(f"weighted  {leaves['weighted'].sum():.3f}\n")

# %% [markdown]
# The root's impurity is 0.472. A plain sum over the two leaves gives $0.394 + 0.312 = 0.706$. By
# that measure the best split there is would make things worse, merely because there are more
# terms. Weighted by cover, we get $0.352 \times 0.394 + 0.648 \times 0.312 = 0.341$, which is
# lower than the root's.
#
# In general, *each split lowers the weighted impurity by its gain per row, times its node's share
# of the rows.* The gain per row is that of [lesson 1](01_titanic_gini_split.ipynb), and is never
# negative.

# %% [markdown] tags=["aside"]
# <details><summary>Aside: why that holds</summary>
#
# Write $n$ for the number of training rows, and $n_m$ and $I(m)$ for the rows
# and the impurity of leaf $m$. The tree's weighted impurity is
#
# $$ W = \sum_{\text{leaves } m} \frac{n_m}{n} I(m) . $$
#
# Now split one leaf, $t$, into $L$ and $R$. The other leaves do not change. The sum loses the term
# for $t$ and gains terms for its children, so it falls by
#
# $$ \frac{n_t}{n} I(t) - \frac{n_L}{n} I(L) - \frac{n_R}{n} I(R) . $$
#
# Take out the factor $n_t / n$:
#
# $$ \frac{n_t}{n} \left[ I(t) - \frac{n_L}{n_t} I(L) - \frac{n_R}{n_t} I(R) \right] . $$
#
# The bracket is the parent's impurity less the weighted average of its children's, which is the
# gain per row. Any tree is built from the root by one split after another, and the root alone has
# $W = I(\text{root})$. Add up all the falls:
#
# $$ W = I(\text{root}) - \sum_{\text{splits } t} \frac{n_t}{n} \, \text{gain}(t) . $$
#
# </details>

# %% [markdown]
# So a tree's weighted impurity is the root's, less all those falls. Let us check that on a small
# tree that knows only sex and ticket class. The `gain` in `nodes()` is a total over the node's
# rows, so dividing it by all the rows gives the fall.

# %%
small = tl.ClassificationTree(cp=0, prune_by="impurity")
leaves = leaf_table(small.fit(X[["sex", "pclass"]], y))
root_gini = 1 - (y.value_counts(normalize=True) ** 2).sum()
falls = small.nodes()["gain"].dropna() / len(y)
print(f"from the leaves: {leaves['weighted'].sum():.4f}")
print(f"from the splits: {root_gini - falls.sum():.4f}")

# %% [markdown]
# Both give 0.2988. We left age out because some ages are missing, and treelab's `gain` counts only
# the rows that have the predictor. Those passengers are our next topic.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Two splits have the same gain per row. One divides half of all the rows, and
# the other a twentieth. How do their effects on the tree's weighted impurity compare?
#
# <details><summary>They lower it equally</summary>
#
# No. Each gain per row is multiplied by its node's share of the rows.
#
# </details>
# <details><summary>The second lowers it more</summary>
#
# No. A small node has little weight in the sum, however pure its children become.
#
# </details>
# <details><summary>The first lowers it ten times as much</summary>
#
# Yes. A split of a small node can save only a little, however clean it looks.
#
# </details>

# %% [markdown]
# ## Missing values
#
# The tree asks men their age. What if it is not known?

# %%
print(f"{men['age'].isna().sum()} of {len(men)} men have no recorded age")

# %% [markdown]
# CART does not drop those 139 men, and does not invent ages for them. For each split it looks for
# **surrogates**: questions about other predictors that send rows the same way as often as
# possible.
#
# Take the men whose age is known. Someone with many siblings on board is likely to be a child, so
# `sibsp`, the count of siblings and spouses, is a candidate.

# %%
known = men.dropna(subset="age")
is_boy = (known["age"] < 9.5).rename("age < 9.5")
has_many = (known["sibsp"] >= 3.5).rename("sibsp >= 3.5")
print("agreements:", (is_boy == has_many).sum())
pd.crosstab(is_boy, has_many, margins=True)

# %% [markdown]
# The two questions agree on $461 + 9 = 470$ of the 497. That sounds excellent, but simply sending
# everyone to the larger side would be right for 465. A surrogate is kept only if it beats that,
# and this one just does. treelab tries every cut of every other predictor, and keeps the best few
# that pass.

# %%
nodes = tree.nodes()
age_node = nodes.index[nodes["feature"] == "age"][0]
tree.surrogates(age_node)

# %% [markdown]
# Ours is the only one. A row with a missing value follows the first surrogate that it can answer,
# and failing that, the larger side. `explain` shows how one passenger was routed, and `plot_tree`
# draws the path if you pass the row as `highlight`.

# %%
passenger = men[men["age"].isna() & (men["sibsp"] > 3)].head(1)
tree.explain(passenger)

# %% tags=["hide-input"]
show(
    tl.plot_tree(tree, event="survived", highlight=passenger),
    "one-passengers-path",
    title="With no age on record, a large family marks him as a boy",
    caption="The path of one passenger. At the question about age, the surrogate answered for him.",
    alt="The pruned tree with one path in bold: not female, treated as a young boy, many "
    "siblings, and so predicted to have died.",
)

# %% [markdown]
# Training rows are routed in the same way, so a leaf can hold rows that are not known to meet its
# rule. `n_routed` counts them.

# %%
rules.loc[rules["n_routed"] > 0, ["rule", "n", "n_routed"]]

# %% [markdown]
# Of the 602 "men and older boys", 137 have no recorded age.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A man travels alone, and his age is missing. Where does the question about
# age send him?
#
# <details><summary>To the boys</summary>
#
# No. The surrogate sends only those with many siblings that way.
#
# </details>
# <details><summary>To the men and older boys</summary>
#
# Yes. He has no siblings on board, so the surrogate answers for him that he is not a young boy.
#
# </details>
# <details><summary>Nowhere: he gets no prediction</summary>
#
# No. Every row reaches a leaf, by its own value, by a surrogate or by the larger side.
#
# </details>

# %% [markdown]
# ## Summary
#
# - Who survived? In this tree: nearly all women in first or second class, about half of those in
#   third, and few men, apart from young boys with few siblings. The part about the boys is the
#   least sure.
# - A classification tree grows by impurity, and is pruned by its count of mistakes unless you say
#   otherwise. The cp table and the 1-SE rule work as they do for regression.
# - Each leaf is a rule, with a cover and a probability for each class. That probability is an
#   average over the leaf.
# - Pruning by error drops branches that change no decision. Pruning by impurity can keep them, for
#   the sake of their probabilities.
# - A tree's weighted impurity is the root's, less the weighted gains of its splits.
# - Surrogates route a row whose value is missing.
#
# ## Pitfalls
#
# - **Calling the minimum "the 1-SE tree".** They are different choices. Say which one you used,
#   and with which seed.
# - **Reading a probability for the wrong class.** Look at the heading.
# - **Trusting a small leaf.** Read `n` beside the probability.
# - **Telling a story about every split.** First see whether it comes back with other training
#   rows.
# - **Taking a missing split for a missing effect.** Ticket class mattered for men, although our
#   tree never asks them.
# - **Expecting a low `cp` to add splits.** The node sizes or the depth may have stopped growth
#   already.
#
# ## Exercises

# %% [markdown]
# ### Exercise 5.1 ★ Two columns that part ways
#
# Why does `rel_error` fall in every row of the cp table, while `xerror` does not?
#
# - **a.** `xerror` is computed on the test set.
# - **b.** `rel_error` includes the penalty for the leaves.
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
# A larger subtree always fits its own rows at least as well. On held-out
# rows, splits that fitted noise do no good, and may do harm.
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
    # Female, third class, high fare. Only males are asked their age.
    chances = tree.predict_proba(pd.DataFrame([girl]))[0]
    answer = chances[list(tree.classes_).index("survived")]
    print(f"{answer:.3f}")
    return answer


with folded():
    check("5.2", solution())

# %% [markdown]
# ### Exercise 5.3 ★★ Debug the 1-SE rule
#
# A student wrote the line in the comment below, and called it the 1-SE rule. Work out what it
# really selects. Then write the rule correctly, without `tl.one_se_rule`, and return the number of
# leaves. The table is sorted from the smallest tree to the largest, and a tree exactly on the
# limit is within it.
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
    # The student's line finds the lowest upper bound. When the standard
    # errors are much alike, that is the minimum again.
    best = table.loc[table["xerror"].idxmin()]
    limit = best["xerror"] + best["xstd"]
    return table["leaves"][table["xerror"] <= limit].min()


with folded():
    check("5.3", solution)

# %% [markdown]
# ### Exercise 5.4 ★★★ Search for a surrogate
#
# `goes_left` is a NumPy array of booleans: the answers to a split. `x` is another predictor on the
# same rows. Return the largest number of rows on which any cut of `x` agrees with the split. A cut
# lies between two distinct values of `x`, and a surrogate may send its low values either way.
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
    cuts = (values[:-1] + values[1:]) / 2
    counts = [((x < cut) == goes_left).sum() for cut in cuts]
    return max(max(counts), len(x) - min(counts))


with folded():
    check("5.4", solution)

# %% [markdown]
# ### Exercise 5.5 ★★ A tree for probabilities
#
# Grow the tree of this lesson again on `X` and `y`, but with `prune_by="impurity"`. Make its cp
# table with `ten_folds`, and prune it by the 1-SE rule. Give its number of leaves, and the
# probability that the man below survived, to three decimals.
#
# Then compare that probability with the one from `tree`. In two or three sentences, say why they
# differ, and whether the two trees would make different decisions about him.
#
# <details><summary>Hint</summary>
#
# Start from the line that made `unpruned`. The columns of `predict_proba` are in the order of
# `classes_`.
#
# </details>

# %%
man = pd.DataFrame([["1st", "male", 40, 0, 0, 30, "S"]], columns=X.columns)
n_leaves = ...
his_chance = ...
check("5.5", (n_leaves, his_chance))


# %% tags=["hide-cell"]
# Solution to exercise 5.5
def solution():
    grown = tl.ClassificationTree(cp=0, min_samples_split=10)
    grown.set_params(prune_by="impurity").fit(X, y)
    table = tl.cp_table(grown, X, y, cv=ten_folds)
    pruned = grown.prune(cp=tl.one_se_rule(table)["cp"])
    chance = pruned.predict_proba(man)[0, 1]
    print(f"{pruned.n_leaves_} leaves, {chance:.3f}")
    print(f"pruned by error: {tree.predict_proba(man)[0, 1]:.3f}")
    return pruned.n_leaves_, chance


with folded():
    check("5.5", solution())

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# Pruning by impurity keeps the split that sets men in first class apart, so he gets their share of
# survivors, about twice that of all men and older boys. Pruning by error dropped it, because most
# men died on both sides. Both trees therefore predict that he died: they differ in the
# probability, and not in the decision.
#
# Look for:
#
# - The split on ticket class lowers the impurity, but saves no mistake.
# - Each probability is the average of a different group.
# - Both are below one half, so the decision is the same.
#
# </details>

# %% [markdown]
# Next, [lesson 6](06_tuning_and_honest_error.ipynb) scores our tree on the test set, and then
# tries to improve on it.
