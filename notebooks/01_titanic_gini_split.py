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
# # Lesson 1. Titanic: one Gini split
#
# You may ask one yes-or-no question about a Titanic passenger, and must then guess whether they
# survived. What should you ask?
#
# By the end you can:
#
# - read a decision tree;
# - score a question with a pencil, by Gini impurity or by entropy;
# - search all questions for the best one, which is the step that a tree repeats as it grows.
#
# Allow about 90 minutes, exercises included. The three-star exercise is extra.
#
# ## How these notebooks work
#
# You need some pandas, basic statistics and a pencil. You need not know anything about trees.
#
# - *Run the cells in order, from the top.* Click a cell and press Shift+Enter. Each cell uses
#   names that earlier ones made, so a `NameError` usually means that you skipped one. Change
#   whatever you like: restarting the kernel and running from the top gives you a clean start. If
#   you are reading the course as a book, the outputs are already there.
# - *Each section ends with a quick question.* Click the answer that you choose, and it unfolds to
#   say why it is right or wrong.
# - *Exercises come last.* Replace each `...` with your answer and run the cell. The function
#   `check` tells you whether you are right, without giving the answer away. It names your mistake
#   if it recognises it. If you wrote a function, it can also show you a call that goes wrong.
# - *Some things are folded away:* hints, asides and the code that draws each figure.
#   Click to open them. You can follow the lessons without reading the drawing code.

# %% [markdown] tags=["about-solutions"]
# Under each exercise is its solution, also folded. One that asks for sentences has a model answer
# to compare yours with. Try first, and then look.

# %% [markdown]
# The first cell loads treelab, this course's own small library of trees.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, illustrations, show
from treelab.course.pictures import splitting

# %% [markdown]
# ## The passengers
#
# Each row is a passenger, from a list that Frank Harrell and Thomas Cason of Vanderbilt
# Biostatistics made public. `pclass` is the ticket class, `sibsp` counts siblings and spouses on
# board, `parch` counts parents and children, and `embarked` is the port: Cherbourg, Queenstown or
# Southampton.

# %%
titanic = tl.load_titanic()
titanic.head(3)

# %% [markdown]
# The column that we want to predict, `survived`, is the **target**, and its possible values are
# the **classes** (nothing to do with ticket class). The other columns are **predictors**. By
# custom, `X` holds the predictors and `y` the target.

# %%
X = titanic.drop(columns="survived")
y = titanic["survived"]
everyone = y.value_counts()
print(len(y), "passengers:", everyone.to_dict())

# %% [markdown]
# Of 1,309 passengers, 809 died and 500 survived. With no question allowed, the best guess is
# "died", and it is wrong for every survivor. Now count the women and the men separately.
# (Throughout, those words include the children.)

# %%
by_sex = pd.crosstab(titanic["sex"], y)
by_sex

# %% tags=["hide-input"]
counts = pd.concat([everyone.to_frame("everyone").T, by_sex])
show(
    charts.class_bars(counts, "number of passengers"),
    "survival-by-sex",
    title="Each sex is less mixed than the ship as a whole",
    caption="The fates of all passengers, and of the women and the men.",
    alt="Three stacked bars. Among all passengers, somewhat more died than survived. Most "
    "women survived, and the great majority of men died.",
)

# %% [markdown]
# Of the women, 339 survived and 127 died. Of the men, 161 survived and 682 died. So "is the
# passenger female?" is a useful question: each answer leaves a group in which one fate is much the
# likelier. This lesson turns that impression into a number, so that a computer can compare
# questions.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You guess "survived" for every woman and "died" for every man. Whom do you
# get wrong?
#
# <details><summary>Nobody</summary>
#
# No. Each bar still has two colours. A good question makes the groups less mixed, and seldom sorts
# them perfectly.
#
# </details>
# <details><summary>The women who died and the men who survived</summary>
#
# Yes. They are the smaller part of each bar: 127 women and 161 men.
#
# </details>
# <details><summary>Everyone who survived</summary>
#
# No. That was the cost of asking nothing. You are now right about the 339 women who survived.
#
# </details>

# %% [markdown]
# ## What a tree is
#
# Why stop at one question? In a guessing game, a good player lets each answer decide what to ask
# next. A **decision tree** is such a strategy, written down. Here is a small one, so that you can
# see where we are heading. `max_depth=3` allows at most three questions in a row, and `fit` grows
# the tree from the data, leaving out questions that help too little. (The first fit after
# installing treelab can take some time, while it prepares its code. Later ones are quick.)

# %%
preview = tl.ClassificationTree(max_depth=3).fit(X, y)

# %% tags=["hide-input"]
show(
    tl.plot_tree(preview),
    "small-titanic-tree",
    title="A tree predicts by asking questions",
    caption="Start at the top, and go left for yes. Each box gives its commonest class with "
    "that class's share, a bar of both classes, and its number of rows. Wide lines carry many "
    "passengers.",
    alt="A tree whose root asks whether the passenger is female. Women are then asked about "
    "their class and fare, and men about their age and siblings.",
)

# %% [markdown]
# Each box is a **node**, and holds some of the rows. The top node, the **root**, holds them all. A
# node's question is its **split**: it sends each row of this **parent** to one of two
# **children**. A node that asks nothing is a **leaf**, and the others are called internal. A leaf
# predicts the commonest class among its rows, and their class shares serve as probabilities.
#
# The picture shows three things that make trees attractive.
#
# - Each leaf is a rule that anyone can read: a woman in first or second class probably survived.
# - A tree can follow a sharp change, such as one at a certain age, which a straight line cannot.
#   It can also follow an **interaction**, where the effect of one predictor depends on another.
#   This tree asks women about their ticket and men about their age.
# - It takes numbers and categories as they come, with no rescaling or recoding.
#
# Their main weakness is that slightly different data can give a very different tree, as
# [lesson 7](07_bootstrap_instability.ipynb) shows.
#
# The method that grew this tree is **CART**, short for classification and regression trees, after
# the book by Breiman, Friedman, Olshen and Stone. The rest of this lesson explains how it chose
# the root's question.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A boy of six travels in third class with one sister. What does the tree
# predict for him?
#
# <details><summary>Survived</summary>
#
# Yes. He is not female, so go right. He is under the age in the question, so go left. He has few
# siblings on board, so go left again.
#
# </details>
# <details><summary>Died, because most men did</summary>
#
# No. That is the root's right child, which is not a leaf. Keep answering until the questions run
# out.
#
# </details>
# <details><summary>Died, because he is in third class</summary>
#
# No. This tree asks only women about their ticket. A predictor that is not on a row's path has no
# say in its prediction.
#
# </details>

# %% [markdown]
# ## How mixed is a group?
#
# Let us work with ten passengers, drawn at random. `random_state=0` is a **seed**: it makes the
# draw come out the same every time.

# %%
ten = titanic.sample(10, random_state=0)
ten[["sex", "pclass", "survived"]]

# %% tags=["hide-input"]
questions = {
    "Female?": ten["sex"] == "female",
    "Third class?": ten["pclass"] == "3rd",
}
show(
    splitting.sorted_by_questions(ten["survived"], questions),
    "ten-passengers",
    title="Of these two questions, only one helps to sort the ten",
    caption="The same ten passengers, split in two ways.",
    alt="Five passengers died and five survived. Asking about sex sets two survivors apart, and "
    "leaves five dead and three survivors. Asking about third class leaves an even mix on "
    "both sides.",
)

# %% [markdown]
# The two women form a **pure** group: both survived. The ten together are as mixed as
# can be, and the eight men are in between. We want a measure of **impurity** that is zero for a
# pure group and largest for an even mix.
#
# Here is one. Draw a passenger from the group, put them back, and draw again. How likely are the
# two fates to differ? In a pure group they never do. For the eight men, we can count the ways.

# %% tags=["hide-input"]
show(
    splitting.pairs_of_draws(ten.loc[ten["sex"] == "male", "survived"]),
    "pairs-of-draws",
    title="Gini impurity is the share of pairs that differ",
    caption="Each square is one way to draw twice from the eight men. It is shaded if the two "
    "fates differ.",
    alt="A grid of eight by eight squares. A white block of five by five pairs the dead, and a "
    "white block of three by three pairs the survivors. The other two blocks are shaded.",
)

# %% [markdown]
# The shaded share of the grid is the group's **Gini impurity**. It is easiest to find by taking
# away the two white blocks. Five of the eight men died, a share of 0.625, so both draws died with
# probability $0.625^2$. The other share is 0.375, so both survived with probability $0.375^2$.
# That leaves
#
# $$ 1 - 0.625^2 - 0.375^2 = 1 - 0.3906 - 0.1406 = 0.469 . $$

# %%
shares = np.array([5, 3]) / 8
print("shares: ", shares)
print("squares:", (shares**2).round(4))
print(f"Gini:    {1 - np.sum(shares**2):.3f}")

# %% [markdown]
# The same steps work for any group, with any number of classes. If $p_k$ is the share of class
# $k$, the Gini impurity is
#
# $$ G = 1 - \sum_k p_k^2 . $$
#
# The two women score $1 - 0^2 - 1^2 = 0$. The ten together score $1 - (1/2)^2 - (1/2)^2 = 1/2$,
# which is the most that two classes can reach. (With two classes, whose shares are $p$ and
# $1 - p$, you can also add the two shaded blocks directly: $G = 2p(1 - p)$.) Here is the formula
# as a function of a group's counts.


# %%
def gini(counts):
    shares = np.asarray(counts) / np.sum(counts)
    return 1 - np.sum(shares**2)


print("women:", gini([0, 2]))
print(f"all ten: {gini([5, 5]):.3f}")

# %% [markdown] tags=["quick-question"]
# **Quick question.** Now take a group of eighty men, of whom fifty died. How does its Gini
# impurity compare with that of our eight?
#
# <details><summary>It is ten times as large</summary>
#
# No. The formula uses shares, and the size of the group cancels out of them.
#
# </details>
# <details><summary>It is smaller, because there is more evidence</summary>
#
# No. Impurity says how mixed a group is, and nothing about how sure we are.
#
# </details>
# <details><summary>It is the same</summary>
#
# Yes. The shares are the same, and only they enter the formula. Try it with the function.
#
# </details>

# %% [markdown]
# ## Scoring a question
#
# A question makes two children, each with its own impurity. To get one number, we average the two,
# and give each child a *weight* equal to its share of the rows. Among our ten passengers, the
# women have a weight of 0.2 and an impurity of zero. The men have a weight of 0.8 and an impurity
# of 0.469. So the impurity after the split is
#
# $$ 0.2 \times 0 + 0.8 \times 0.469 = 0.375 . $$
#
# Before the split it was 0.5. The fall, $0.5 - 0.375 = 0.125$, is the split's **gain**.

# %%
before = gini([5, 5])
after = 0.2 * gini([0, 2]) + 0.8 * gini([5, 3])
print(f"men {gini([5, 3]):.3f}")
print(f"before {before}, after {after}, gain {before - after}")

# %% [markdown]
# Do the same for "third class?" in the picture of the ten. Both children are even mixes, like
# their parent, so the gain is zero.
#
# In general, write $I$ for impurity. If $n_L$ of the parent's $n$ rows go left and $n_R$ go right,
#
# $$ \text{gain} = I(\text{parent}) - \left( \frac{n_L}{n} I(\text{left}) + \frac{n_R}{n} I(\text{right}) \right) . $$
#
# ### The whole ship
#
# Ten passengers are too few to tell us about the Titanic, so we repeat the arithmetic on all of
# them. It needs each group's class shares and its weight, which the table `working` holds.

# %% tags=["hide-input"]
groups = pd.concat([everyone.to_frame("everyone").T, by_sex])
sizes = groups.sum(axis=1)
working = groups.div(sizes, axis=0)
working["gini"] = groups.apply(gini, axis=1)
working["weight"] = sizes / len(titanic)
working.rename_axis(columns=None).round(3)

# %% [markdown]
# Check the `gini` column with a calculator:
#
# $$ G(\text{everyone}) = 1 - 0.618^2 - 0.382^2 = 0.472 $$
#
# $$ G(\text{women}) = 1 - 0.273^2 - 0.727^2 = 0.397 $$
#
# $$ G(\text{men}) = 1 - 0.809^2 - 0.191^2 = 0.309 $$
#
# After the split, the impurity is $0.356 \times 0.397 + 0.644 \times 0.309 = 0.340$. The gain is
# $0.472 - 0.340 = 0.132$.

# %%
children = working.loc[["female", "male"]]
before = gini(everyone)
after = (children["weight"] * children["gini"]).sum()
print(f"before {before:.4f}, after {after:.4f}, gain {before - after:.3f}")

# %% [markdown]
# We will score many questions, so we put these steps in a function. A question is given as a
# column of true and false answers. The function looks up those passengers' fates, and `groupby`
# sorts them into the two children. If you give answers for only some passengers, it treats those
# as the parent.


# %%
def gain(answers, impurity=gini):
    fates = y.loc[answers.index]
    after = 0
    for _, child in fates.groupby(answers):
        weight = len(child) / len(fates)
        after += weight * impurity(child.value_counts())
    return impurity(fates.value_counts()) - after


# %% [markdown]
# Try it on our two questions.

# %%
is_female = titanic["sex"] == "female"
is_third = titanic["pclass"] == "3rd"
print(f"female:      {gain(is_female):.5f}")
print(f"third class: {gain(is_third):.5f}")

# %% [markdown]
# Sex gains 0.13197 and third class only 0.03793, so sex is much the better question. Third class
# does gain something, which our ten passengers were too few to show.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that we dropped the weights, and took the plain average of the two
# children. How would "is this the oldest passenger on board?" score? Predict, then run the next
# cell.
#
# <details><summary>Better than sex</summary>
#
# Yes. A child of one person is always pure, and it would now count as much as all the other
# passengers together.
#
# </details>
# <details><summary>Close to zero</summary>
#
# No. That is its score with weights, where one passenger counts for very little. In a plain
# average, that passenger's child counts for half.
#
# </details>
# <details><summary>Below zero</summary>
#
# No. One child is pure and the other is almost the same as the parent, so their plain average is
# far below the parent's impurity.
#
# </details>

# %%
is_oldest = titanic["age"] == titanic["age"].max()
plain_average = pd.crosstab(is_oldest, y).apply(gini, axis=1).mean()
print(f"gain without weights: {gini(everyone) - plain_average:.3f}")
print(f"gain with weights:    {gain(is_oldest):.5f}")

# %% [markdown]
# Without weights this useless question gains 0.236, and would beat sex. With weights it gains
# 0.00058.
#
# ## Trying every question
#
# CART knows nothing about shipwrecks. It looks for the best of all the questions that can be asked
# of a single predictor. There are two kinds of question.
#
# For a predictor that is a number, we ask whether it is below some **cut**. Nobody has between one
# and two siblings, so all cuts between those values would sort the passengers in the same way. It
# is enough to try one cut in each gap between neighbouring values, and we take the midpoint. (The
# last gap is wide, since nobody has six or seven.)


# %%
def cut_questions(column):
    values = np.unique(column)
    cuts = (values[:-1] + values[1:]) / 2
    return {f"{column.name} < {cut:g}": column < cut for cut in cuts}


print(*cut_questions(titanic["sibsp"]), sep="\n")

# %% [markdown]
# The values of a categorical predictor are its **levels**. They may have no order, so we ask
# whether the level is in some subset. The three ports can be split in three ways: Q against the
# rest, S against the rest, or Q and S against C. We need not also try "C against the rest", which
# is the last of these with the sides swapped. To avoid such repeats, we list only the subsets that
# leave out the first level.

# %%
from itertools import combinations


def subset_questions(column):
    others = column.cat.categories[1:]
    questions = {}
    for size in range(1, len(others) + 1):
        for subset in combinations(others, size):
            text = f"{column.name} is {' or '.join(subset)}"
            questions[text] = column.isin(subset)
    return questions


print(*subset_questions(titanic["embarked"]), sep="\n")

# %% [markdown]
# With $K$ levels, each of the other $K - 1$ is either in the subset or out of it, and the empty
# subset is no use. That makes $2^{K-1} - 1$ questions. We will try them all. Their number doubles
# with each level, so treelab takes a shortcut where it can: it puts the levels in order of
# survival, and tries only the cuts of that order. [The rules of CART](../docs/cart-rules.md) say
# when this is sure to find the best subset.
#
# One complication remains: some passengers have no recorded age, fare or port. We score a
# predictor on the rows that have it, and multiply the gain by their share of all rows. A predictor
# gets credit only for the passengers that it can sort. ([Lesson 5](05_pruning_a_classifier.ipynb)
# shows where the others go.)


# %%
def score_questions(column):
    known = column.dropna()
    is_category = known.dtype == "category"
    ask = subset_questions if is_category else cut_questions
    gains = {text: gain(answers) for text, answers in ask(known).items()}
    return pd.Series(gains) * len(known) / len(column)


# %% [markdown]
# Now score every question of every predictor, and keep each predictor's best.

# %%
scores = [score_questions(X[name]) for name in X]
winners = pd.concat([gains.nlargest(1) for gains in scores])
print(sum(len(gains) for gains in scores), "questions")

# %% tags=["hide-input"]
winners = winners.sort_values(ascending=False)
show(
    charts.bars(winners, "gain in Gini impurity", digits=4, pick=winners.idxmax()),
    "best-question-of-each-column",
    title="No other question comes close to sex",
    caption='The best question of each predictor. "Sex is male" and "sex is female" are the same '
    "split.",
    alt="A bar chart of gains. Sex is far ahead, followed at a distance by ticket class and "
    "fare. Age and siblings gain least.",
)

# %% [markdown]
# Of 397 questions, the one about sex wins easily. Does treelab agree? A tree with a single split
# is called a **stump**, and `max_depth=1` asks for one. Printing a tree gives a line for each
# node, with a star on the leaves.

# %%
stump = tl.ClassificationTree(max_depth=1).fit(X, y)
print(stump)

# %% [markdown]
# The same question. `nodes()` lists the nodes as a table, with the root in row `0`. treelab
# reports a gain as a total over the node's rows, which is our gain times their number, so we
# divide to compare.

# %%
total_gain = stump.nodes().loc[0, "gain"]
print(f"{total_gain:.2f} / {len(X)} = {total_gain / len(X):.5f}")

# %% [markdown]
# That is our 0.13197 again. To grow a whole tree, CART repeats this search in each child, then in
# their children, and so on. You will write that in [lesson 3](03_cart_by_hand.ipynb).

# %% [markdown] tags=["quick-question"]
# **Quick question.** Siblings made one of the weakest first questions. Can CART forget about that
# predictor from here on? Predict, then run the next cell.
#
# <details><summary>It can: a predictor's gain is the same in every node</summary>
#
# No. A gain is worked out from the rows in one node, and other rows can give quite another gain.
#
# </details>
# <details><summary>It cannot: the predictor may matter within a smaller group</summary>
#
# Yes. That is why every node searches all the predictors again. The tree that we drew asks young
# boys about their siblings.
#
# </details>

# %%
few_siblings = titanic["sibsp"] < 2.5
is_young_boy = ~is_female & (titanic["age"] < 9.5)
print(f"among everyone:   {gain(few_siblings):.4f}")
print(f"among young boys: {gain(few_siblings[is_young_boy]):.4f}")

# %% [markdown]
# The same question gains 0.0046 among all passengers, and 0.3191 among the young boys.
#
# ## Entropy, a second measure
#
# Gini impurity has one common rival, which starts from the idea of surprise. The rarer a class is,
# the more surprising it is to learn that a passenger belongs to it. We measure surprise in
# **bits**. Something certain is worth no bits, an even chance is worth one, a chance of one in
# four is worth two, and each further halving adds another. So a class with share $p$ is worth
# $-\log_2 p$ bits.

# %%
shares = everyone / everyone.sum()
surprises = -np.log2(shares)
print(pd.DataFrame({"share": shares, "bits": surprises}).round(3))
print(f"average surprise: {(shares * surprises).sum():.3f}")

# %% [markdown]
# A death on the Titanic is worth 0.694 bits and a survival 1.388. Over all passengers, the average
# is
#
# $$ 0.618 \times 0.694 + 0.382 \times 1.388 = 0.959 . $$
#
# This average surprise is the group's **entropy**, which some texts on trees call cross-entropy:
#
# $$ H = -\sum_k p_k \log_2 p_k . $$
#
# A pure group holds no surprise, so its entropy is zero. An even mix of two classes has one bit. A
# class with no members adds nothing, and the code leaves it out, since zero has no logarithm.


# %%
def entropy(counts):
    shares = np.asarray(counts) / np.sum(counts)
    shares = shares[shares > 0]
    return np.sum(shares * -np.log2(shares))


# %% [markdown]
# The gain is worked out exactly as before, with one impurity in place of the other.

# %%
before = entropy(everyone)
gained = gain(is_female, impurity=entropy)
print(f"before {before:.4f}, after {before - gained:.4f}")
print(f"gain {gained:.4f}")

# %% [markdown]
# Asking about sex takes the entropy from 0.9594 to 0.7539, a gain of 0.2055 bits. A gain in
# entropy is also called **information gain**.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Sex gains 0.2055 in entropy, which is more than it gained in Gini impurity.
# Does that make entropy the better measure?
#
# <details><summary>It does: a larger gain means a better split</summary>
#
# No. It is the very same split, with the same passengers on each side.
#
# </details>
# <details><summary>It does not: the two are on different scales</summary>
#
# Yes. With two classes, entropy goes up to one and Gini impurity to a half. Compare gains only
# within one measure.
#
# </details>
# <details><summary>It does not: the smaller gain is the better one</summary>
#
# No. Within one measure, larger is better. Between measures, the sizes mean nothing.
#
# </details>

# %% [markdown]
# ## Why not just count mistakes?
#
# A third measure suggests itself. A node's **error rate**, or misclassification rate, is the share
# of its rows that are not in its commonest class: $1 - \max_k p_k$. We want few mistakes, so why
# not choose splits by that? Let us try it among the men, with the question "first class?".


# %%
def error_rate(counts):
    return 1 - np.max(counts) / np.sum(counts)


men = titanic[~is_female]
is_first = men["pclass"] == "1st"
has_survived = men["survived"] == "survived"
print(f"first class: {has_survived[is_first].mean():.1%} survived")
print(f"other men:   {has_survived[~is_first].mean():.1%} survived")
print(f"gain in error rate: {abs(gain(is_first, error_rate)):.4f}")
print(f"gain in Gini:       {gain(is_first, gini):.4f}")

# %% [markdown]
# In first class 34.1% of the men survived, against 15.1% of the others. That is well worth
# knowing, and Gini impurity gains 0.0121. But the error rate gains nothing. Most men died in both
# children, so both predict "died", and the mistakes are the same people as before.
#
# To see why Gini impurity notices what the error rate misses, draw each measure against the share
# that survived.

# %% tags=["hide-input"]
shares = pd.Index(np.linspace(0, 1, 1001), name="share that survived")
measures = {"entropy": entropy, "Gini": gini, "error rate": error_rate}
curves = pd.DataFrame({k: [f([p, 1 - p]) for p in shares] for k, f in measures.items()}, shares)
show(
    charts.lines(
        curves, "impurity", above={"entropy": 0.6, "Gini": 0.68}, below={"error rate": 0.72}
    ),
    "impurity-curves",
    title="Gini and entropy are arched; the error rate has straight sides",
    caption="Three measures of impurity for two classes. All are zero for a pure node and "
    "largest for an even mix.",
    alt="Entropy and Gini are smooth arches over the share that survived, and entropy is about "
    "twice as high. The error rate is a triangle that lies under the Gini arch and touches "
    "it at the peak.",
)

# %% [markdown]
# Every node is a point on these curves, so we can draw a split. Take the split on sex. Mark the
# men and the women on the Gini curve, and join them with a straight line.

# %% tags=["hide-input"]
ax = charts.lines(curves[["Gini"]], "Gini impurity", below={"Gini": 0.92})
illustrations.chord(ax, curves["Gini"], children["survived"], np.mean(y == "survived"))
show(
    ax,
    "gain-as-a-gap",
    title="The gain is the gap between the curve and the dashed line",
    caption="The split on sex. The parent is on the curve, and the weighted average of its "
    "children is on the dashed line directly below it.",
    alt="A dashed line joins the points for men and for women on the Gini arch. It passes well "
    "under the point for everyone, and a thick bar marks the gap.",
)

# %% [markdown]
# Read the picture in three steps.
#
# 1. A weighted average of two points lies on the straight line between them, nearer to the one
#    with more weight. Here that is the men.
# 2. Averaging the children's *shares of survivors* in this way gives the parent's share, since
#    together they are the same passengers. So the averaged point is directly below "everyone".
# 3. Its *height* is the children's weighted impurity. The gap up to the curve is therefore the
#    gain.
#
# Gini impurity and entropy are arched everywhere, or strictly concave, so a line between two
# different points always runs below the curve. Any split whose children have different shares has
# a positive gain. The error rate is straight on each side of its peak. If both children are on the
# same side, the line lies along the curve and leaves no gap. That is what happened to the men.

# %% tags=["hide-input"]
axes = charts.panels("Gini impurity", "Error rate")
survival = has_survived.groupby(is_first).mean()
for ax, name in zip(axes, ["Gini", "error rate"], strict=True):
    curve = curves.loc[0.125:0.365, name]
    ax.plot(curve, linewidth=2)
    ax.set(xlabel="share that survived", ylabel="impurity")
    names = "other men", "all men", "first class"
    illustrations.chord(ax, curve, survival, has_survived.mean(), names)
show(
    axes,
    "no-gap-on-a-straight-line",
    title="The error rate cannot see this split",
    caption='The question "first class?" among the men, on a close-up of each curve.',
    alt="On the left, the dashed line between the two groups of men passes just under the Gini "
    "curve. On the right, it lies exactly along the straight line of the error rate.",
)

# %% [markdown]
# So the error rate scores many splits alike, even when one of them makes a much purer child, and
# CART does not grow trees by it.
#
# That leaves Gini or entropy. Their curves have nearly the same shape, so we might expect them to
# choose alike. One comparison would show little, so here and throughout the course we repeat an
# experiment and count. This function lets one measure choose a split for some of the passengers.
# Its last two settings tell treelab to keep the split however little it gains;
# [lesson 4](04_overfitting_and_pruning.ipynb) and [lesson 5](05_pruning_a_classifier.ipynb)
# explain them.


# %%
def first_question(rows, criterion):
    stump = tl.ClassificationTree(
        criterion=criterion,
        max_depth=1,
        cp=0,
        prune_by="impurity",
    )
    stump.fit(rows[X.columns], rows["survived"])
    return stump.nodes().loc[0, "question"]


# %% [markdown]
# We draw 100 passengers at a time. Sex is such a clear winner that it makes agreement easy, so we
# also draw from the men alone.

# %%
for name, pool in {"everyone": titanic, "men only": men}.items():
    agreed = 0
    for seed in range(100):
        rows = pool.sample(100, random_state=seed)
        by_gini = first_question(rows, "gini")
        agreed += by_gini == first_question(rows, "entropy")
    print(f"{name}: the same split in {agreed} of 100 draws")

# %% [markdown]
# With a clear winner the two measures nearly always agree, here in 97 of 100 draws. Among the
# men, where the contest is closer, they still agree in 76. treelab uses Gini impurity unless you
# ask for `criterion="entropy"`.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A node is an even mix of two classes. Split A makes children with the counts
# (45, 15) and (15, 45). Split B makes a pure child of 30, and one with the counts (30, 60). Both
# leave 30 mistakes. Which does Gini impurity prefer? Predict, then run the next cell.
#
# <details><summary>Split A</summary>
#
# No. Both of its children are still mixed, whereas B has finished part of the job.
#
# </details>
# <details><summary>Neither: they tie</summary>
#
# No. They tie on the error rate, which only counts mistakes. Gini impurity also cares where the
# mistakes are.
#
# </details>
# <details><summary>Split B</summary>
#
# Yes. Its children's shares are further apart, and neither child is tiny. Here that leaves a wider
# gap between the line and the arch, below the parent.
#
# </details>

# %%
splits = {"A": [[45, 15], [15, 45]], "B": [[30, 0], [30, 60]]}
for name, counts in splits.items():
    sizes = np.sum(counts, axis=1)
    for impurity in (error_rate, gini):
        after = np.average([impurity(c) for c in counts], weights=sizes)
        print(f"{impurity.__name__} after {name}: {after:.3f}")

# %% [markdown]
# Both splits leave an error rate of 0.250, but B leaves a Gini impurity of 0.333 against A's
# 0.375.
#
# ## Summary
#
# - A tree sorts rows into leaves by yes-or-no questions, and each leaf predicts from the rows in
#   it.
# - Gini impurity and entropy measure how mixed a node is. Both are zero for a pure node.
# - The gain of a split is the parent's impurity minus the weighted average of its children's.
# - CART searches the cuts and the subsets of levels for the largest gain. On the Titanic,
#   that is the split on sex.
#
# The [sheet of formulas](../docs/formulas.md) collects the formulas of this lesson and the later
# ones.
#
# ## Pitfalls
#
# - **Forgetting the weights.** A tiny pure child then makes a useless question look good.
# - **Using the natural logarithm for bits.** The splits keep their order, but the numbers are
#   wrong.
# - **Growing by error rate.** It gives no credit to a split whose children both predict the
#   parent's class.
# - **Writing a predictor off.** A poor first question can be the best one further down.
#
# ## Exercises
#
# More stars mean more work. Give numbers to three decimals or more, and do not round inside a
# function. Until you fill in an answer, `check` says "not tried yet". Where an exercise asks for
# sentences, double-click "Your answer here" to write.
#
# ### Exercise 1.1 ★ One node
#
# In one node, 40 passengers survived and 60 died. Find its Gini impurity, and its entropy in bits.
# Try it with a calculator before you use the functions.
#
# <details><summary>Hint</summary>
#
# Turn the counts into shares first. On a calculator, $\log_2 p = \ln p / \ln 2$.
#
# </details>

# %%
counts = [40, 60]
node_gini = ...
node_entropy = ...
check("1.1", (node_gini, node_entropy))


# %% tags=["hide-cell"]
# Solution to exercise 1.1
def solution():
    by_gini = 1 - 0.4**2 - 0.6**2
    by_entropy = -0.4 * np.log2(0.4) - 0.6 * np.log2(0.6)
    print(f"Gini {by_gini:.2f}, entropy {by_entropy:.3f} bits")
    return by_gini, by_entropy


with folded():
    check("1.1", solution())

# %% [markdown]
# ### Exercise 1.2 ★ First class against the rest
#
# Find the gain of the question "is the ticket first class?" on all passengers, in Gini impurity
# and in entropy. Is it a better or a worse question than sex?
#
# <details><summary>Hint</summary>
#
# The levels of `pclass` are "1st", "2nd" and "3rd". The function `gain` has a second argument.
#
# </details>

# %%
gini_gain = ...
entropy_gain = ...
verdict = ...  # "better" or "worse"
check("1.2", (gini_gain, entropy_gain, verdict))


# %% tags=["hide-cell"]
# Solution to exercise 1.2
def solution():
    first = titanic["pclass"] == "1st"
    female = titanic["sex"] == "female"
    for impurity in (gini, entropy):
        print(f"{impurity.__name__}: {gain(first, impurity):.4f}", end=" ")
        print(f"against {gain(female, impurity):.4f} for sex")
    return gain(first), gain(first, entropy), "worse"


with folded():
    check("1.2", solution())

# %% [markdown]
# ### Exercise 1.3 ★★ Gain from counts
#
# Write a function that takes the class counts of two children, as lists, and returns the
# information gain in bits. It must work for any number of classes. You may call `entropy`.
#
# <details><summary>Hint</summary>
#
# The parent's counts are the children's, added class by class. Careful: `+` joins two lists end to
# end, so use `np.add`.
#
# </details>


# %%
def information_gain(left, right):
    return ...


check("1.3", information_gain)


# %% tags=["hide-cell"]
# Solution to exercise 1.3
def solution(left, right):
    parent = np.add(left, right)
    weight = sum(left) / sum(parent)
    after = weight * entropy(left) + (1 - weight) * entropy(right)
    return entropy(parent) - after


with folded():
    check("1.3", solution)

# %% [markdown]
# ### Exercise 1.4 ★★★ Search the subsets
#
# Write the split search for one categorical predictor. `table` is a NumPy array of counts, with a
# row for each level and a column for each class. Return the largest Gini gain of any way to split
# the levels into two groups.
#
# <details><summary>Hint</summary>
#
# Loop over subsets of row numbers with `combinations`, as `subset_questions` does. One child is
# `table[list(subset)].sum(axis=0)`, and the other is what remains of the parent.
#
# </details>


# %%
def best_subset_gain(table):
    return ...


check("1.4", best_subset_gain)


# %% tags=["hide-cell"]
# Solution to exercise 1.4
def solution(table):
    parent = table.sum(axis=0)
    gains = []
    for size in range(1, len(table)):
        for subset in combinations(range(1, len(table)), size):
            left = table[list(subset)].sum(axis=0)
            right = parent - left
            weight = left.sum() / parent.sum()
            after = weight * gini(left) + (1 - weight) * gini(right)
            gains.append(gini(parent) - after)
    return max(gains)


with folded():
    check("1.4", solution)

# %% [markdown]
# ### Exercise 1.5 ★★ A split that changes no prediction
#
# A friend looks at the split of the men by "first class?" and says: "Both children predict 'died',
# so it is useless, and a measure that rewards it must be broken." Reply in three or four
# sentences.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The predicted class is the same, but the predicted probability is not: a man in first class was
# more than twice as likely to survive as the other men. The split also makes groups in which a
# later question may tip the majority, so it can be a step towards fewer mistakes. Gini impurity
# rewards it because its curve is arched, so that any difference between the children's shares
# leaves a gap. The friend is right about one thing: if the tree stops here and we want only the
# class, the split has corrected no mistakes.
#
# Look for:
#
# - the difference between a leaf's class and its probabilities;
# - that growing goes on below this split;
# - the arched curve, against the straight sides of the error rate;
# - what the friend has right.
#
# </details>

# %% [markdown]
# Next, [lesson 2](02_penguin_sse_split.ipynb) puts the same search to work on a target that is a
# number.
