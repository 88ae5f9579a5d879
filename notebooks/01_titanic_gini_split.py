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

# %% [markdown] unchecked={"45": "an estimate of reading time"}
# # Lesson 1. Titanic: one Gini split
#
# You may ask a Titanic passenger one yes-or-no question, and must then guess whether they
# survived. What should you ask?
#
# By the end of this lesson you can score any such question by hand, with Gini impurity or with
# entropy, and find the best of them all. That search is the step which a decision tree repeats.
# Allow about 45 minutes.
#
# ## The passengers
#
# The list was compiled by Frank Harrell and Thomas Cason at Vanderbilt Biostatistics. We load it
# with treelab, this course's own small library. Each row is a passenger. `pclass` is the ticket
# class, `sibsp` counts siblings and spouses on board, `parch` counts parents and children, and
# `embarked` is the port: Cherbourg, Queenstown or Southampton.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, illustrations, show

titanic = tl.load_titanic()
titanic.head(3)

# %% [markdown]
# The column that we want to predict, `survived`, is the **target**, and its possible values are
# the **classes**. The other columns are **predictors**. With no question allowed, all we have is
# the overall count.

# %%
everyone = titanic["survived"].value_counts()
print(everyone.to_dict())
print(f"{everyone.sum()} passengers, of whom {everyone['survived'] / everyone.sum():.1%} survived")

# %% [markdown]
# Of 1,309 passengers, 38.2% survived. The best blind guess is "died", and it is wrong for every
# survivor.
#
# ## What a tree is
#
# Think of a guessing game in which you may only ask yes-or-no questions. A good player opens with
# a question that sorts the possibilities into two very different piles, and lets the answer decide
# what to ask next.
#
# A **decision tree** is such a strategy written down. Each box is a **node**, which holds some of
# the rows. The top node, the **root**, holds them all. A question, or **split**, divides a node
# between two **children**, and a node that has one is called internal. A node that asks nothing is
# a **leaf**: it predicts the commonest class among its rows, and their class shares serve as
# probabilities.
#
# Here is a small tree, so that you can see where we are heading. By custom `X` holds the
# predictors and `y` the target. `max_depth=3` allows at most three questions in a row, `fit` grows
# the tree, and `tl.plot_tree` draws it. The code of each figure is folded away; click to open it.

# %%
X, y = titanic.drop(columns="survived"), titanic["survived"]
preview = tl.ClassificationTree(max_depth=3).fit(X, y)

# %% tags=["hide-input"]
ax = tl.plot_tree(preview)
show(
    ax,
    "small-titanic-tree",
    title="A tree predicts by asking questions",
    caption="Start at the top, and go left for yes. Each box names its commonest class and that "
    "class's share, and the bar shows both classes. Wide branches carry many passengers.",
    alt="A tree whose root asks whether the passenger is female. Women are then asked about "
    "their class and fare, and men about their age and siblings.",
)


# %% [markdown]
# Three things make trees attractive. Each leaf is a rule that anyone can read. They find
# **non-linear** effects, such as a sharp change at one age, and **interactions**, where one
# predictor's effect depends on another: above, age is asked of males and ticket class of females.
# And they take numbers and categories as they come, with no rescaling or recoding. Their weakness
# is that slightly different data can give a very different tree, as lesson 7 shows.
#
# The recipe for growing one is called **CART**, for classification and regression trees, after the
# book by Breiman, Friedman, Olshen and Stone. It starts from a way to say how good a question is.
#
# ## How mixed is a group?
#
# A group is **pure** if all its members have the same class. We want a measure of **impurity**
# that is zero for a pure group and largest for an even mix. Write $p_k$ for the share of class
# $k$.
#
# Draw a passenger at random, and guess their fate by drawing a second one, with replacement. The
# two match with probability $\sum_k p_k^2$. The chance that they differ is the **Gini impurity**:
#
# $$ G = 1 - \sum_k p_k^2 . $$


# %%
def gini(counts):
    shares = np.asarray(counts) / np.sum(counts)
    return 1 - np.sum(shares**2)


print(f"pure: {gini([80, 0]):.1f}   even: {gini([40, 40]):.1f}   Titanic: {gini(everyone):.4f}")


# %% [markdown]
# With two classes, Gini impurity is at most 0.5. The whole ship scores 0.4721, close to that worst
# case.
#
# The other common measure is **entropy**, which some texts call cross-entropy. Learning that a
# passenger has class $k$ is more surprising the rarer that class is. Put the surprise at
# $-\log_2 p_k$, so that the toss of a fair coin is worth one **bit**. Entropy is the average
# surprise:
#
# $$ H = -\sum_k p_k \log_2 p_k . $$
#
# A class with no members adds nothing, so the code leaves it out.


# %%
def entropy(counts):
    shares = np.asarray(counts) / np.sum(counts)
    shares = shares[shares > 0]
    return np.sum(shares * np.log2(1 / shares))


print(f"pure: {entropy([80, 0]):.2f}   even: {entropy([40, 40]):.2f}")
print(f"Titanic: {entropy(everyone):.4f}")

# %% [markdown]
# The ship has 0.9594 bits of entropy, where an even mix would have 1.00.
#
# ## Scoring one question
#
# Try "is the passenger female?". First count the fates on each side.

# %%
by_sex = pd.crosstab(titanic["sex"], titanic["survived"])
by_sex

# %% [markdown]
# Of the women, 339 survived and 127 died. Of the men, 161 survived and 682 died.

# %% tags=["hide-input"]
counts = pd.concat([everyone.to_frame("everyone").T, by_sex])
ax = charts.class_bars(counts, "number of passengers")
show(
    ax,
    "survival-by-sex",
    title="Each sex is less mixed than the ship as a whole",
    caption="The fates of all passengers, and of the two groups that the question creates.",
    alt="Three stacked bars. Among all passengers, somewhat more died than survived. Most "
    "women survived, and the great majority of men died.",
)

# %% [markdown]
# Each child has its own impurity, and its own share of the passengers.

# %%
children = pd.DataFrame({
    "weight": by_sex.sum(axis=1) / len(titanic),
    "gini": by_sex.apply(gini, axis=1),
    "entropy": by_sex.apply(entropy, axis=1),
})
children.round(3)

# %% [markdown]
# Gini impurity is 0.397 among women and 0.309 among men. To make one number of the two, **weight**
# each by its child's share of the rows: men count for 64.4%. The result is the impurity that a
# randomly chosen passenger finds after the split. The fall from parent to children is the split's
# **gain**:
#
# $$ \text{gain} = I(\text{parent}) - \frac{n_L}{n} I(\text{left}) - \frac{n_R}{n} I(\text{right}), $$
#
# where $I$ is either impurity, and $n_L$ of the parent's $n$ rows go left. In the code, `a @ b`
# multiplies pair by pair and adds up, which makes the weighted average.

# %%
before = pd.Series({"gini": gini(everyone), "entropy": entropy(everyone)})
after = children["weight"] @ children[["gini", "entropy"]]
pd.DataFrame({"before": before, "after": after, "gain": before - after}).round(4)


# %% [markdown]
# Asking about sex takes Gini impurity from 0.4721 to 0.3402. It takes entropy from 0.9594 to
# 0.7539, a gain of 0.2055 bits. A gain in entropy is also called **information gain**.
#
# Now wrap those steps in a function. It takes a question as a column of true and false answers,
# and counts them against `y`. `crosstab` matches rows by their index, so the answers may cover
# only some of the passengers. We try it on a rival: "is the ticket third class?".


# %%
def gain(answers, impurity=gini):
    table = pd.crosstab(answers, y)
    weights = table.sum(axis=1) / len(answers)
    return impurity(table.sum()) - weights @ table.apply(impurity, axis=1)


print(f"female:      {gain(titanic['sex'] == 'female'):.5f}")
print(f"third class: {gain(titanic['pclass'] == '3rd'):.5f}")

# %% [markdown]
# Sex gains 0.13197 and third class only 0.03793, so sex is much the better question.
#
# ### Why the weights matter
#
# Suppose that we had simply averaged the two children. Here is a silly question, which picks out
# the oldest passenger and nobody else.

# %%
is_oldest = titanic["age"] == titanic["age"].max()
plain_average = pd.crosstab(is_oldest, y).apply(gini, axis=1).mean()
print(f"gain without weights: {gini(everyone) - plain_average:.3f}")
print(f"gain with weights:    {gain(is_oldest):.5f}")

# %% [markdown]
# A child of one person is always pure. Without weights that counts for half of the score, and the
# silly question gains 0.236, which would beat sex. With weights it gains 0.00058, as it deserves.
#
# ## Trying every question
#
# CART has no insight into shipwrecks. It lists every question that it can ask of one column, and
# scores them all.
#
# For a **categorical** column, a question asks whether the value, or **level**, is in some subset.
# A subset and its complement make the same split, so we list only the subsets that leave out the
# first level. With $L$ levels there are $2^{L-1} - 1$ of them.

# %%
from itertools import combinations


def subset_questions(column):
    others = column.cat.categories[1:]
    subsets = [s for size in range(len(others)) for s in combinations(others, size + 1)]
    return {f"{column.name} is {' or '.join(s)}": column.isin(s) for s in subsets}


list(subset_questions(titanic["embarked"]))


# %% [markdown]
# For a **numeric** column, a question asks whether the value is below some **cut**, or threshold.
# All cuts between two neighbouring values part the rows in the same way, so we try only the
# midpoint.


# %%
def cut_questions(column):
    values = np.unique(column)
    return {f"{column.name} < {cut:g}": column < cut for cut in (values[:-1] + values[1:]) / 2}


list(cut_questions(titanic["sibsp"]))

# %% [markdown]
# Some passengers have no recorded age, fare or port. CART scores a column on the rows where it is
# present, and then multiplies the gain by their share of all rows. A column that can only sort
# some of the passengers gets credit for only those.

# %%
scores = []
for name in X:
    column = X[name].dropna()
    questions = subset_questions(column) if column.dtype == "category" else cut_questions(column)
    for text, answers in questions.items():
        scores.append((name, text, gain(answers) * len(column) / len(X)))
ranking = pd.DataFrame(scores, columns=["column", "question", "gain"])
print(len(ranking), "questions")

# %% [markdown]
# That is 397 questions. Here is the best that each column can offer.

# %%
winners = ranking.sort_values("gain", ascending=False).drop_duplicates("column")
winners = winners.set_index("question")["gain"]
winners.round(4).to_frame()

# %% tags=["hide-input"]
ax = charts.bars(winners, "gain in Gini impurity", digits=4, pick="sex is male")
show(
    ax,
    "best-question-of-each-column",
    title="No other question comes close to sex",
    caption='The best question of each column. "Sex is male" and "sex is female" are the same '
    "split.",
    alt="A bar chart of gains. Sex gains 0.1320, followed at a distance by ticket class and "
    "fare. Age and siblings gain least.",
)

# %% [markdown]
# Age and siblings come last, although the tree above found both useful. They say little about
# passengers in general, and more about males once those have been set apart.
#
# ## treelab agrees
#
# A tree with a single split is called a **stump**. `max_depth=1` asks for one, and printing it
# gives a line for each node, with a star on the leaves.

# %%
stump = tl.ClassificationTree(max_depth=1).fit(X, y)
print(stump)

# %% [markdown]
# `nodes()` lists the same nodes as a table. treelab adds up impurity over rows where we averaged
# it, so we divide its gain by the number of passengers.

# %%
print(f"{stump.nodes().loc[0, 'gain'] / len(X):.5f}")


# %% [markdown]
# That is our 0.13197 again. To grow a whole tree, CART repeats this search in each child, then in
# their children, and so on, which is known as **recursive binary splitting**. It is **greedy**: it
# takes the split that gains most now, without asking what that makes possible later.
#
# ## Why not count mistakes?
#
# A third measure suggests itself. The **error rate** or misclassification rate, $1 - \max_k p_k$,
# is the share of a node's rows that its prediction gets wrong. Since we want few mistakes, why not
# grow the tree by that?
#
# Take a made-up node with an even mix of two classes, and two ways to split it. Each row of a
# table is a child.


# %%
def error_rate(counts):
    return 1 - np.max(counts) / np.sum(counts)


splits = {"both mixed": np.array([[45, 15], [15, 45]]), "one pure": np.array([[30, 0], [30, 60]])}
for name, table in splits.items():
    weights = table.sum(axis=1) / table.sum()
    errors = weights @ [error_rate(child) for child in table]
    impurity = weights @ [gini(child) for child in table]
    print(f"{name}: error rate {errors:.3f}, Gini {impurity:.3f}")

# %% [markdown]
# Both splits leave an error rate of 0.250. Yet the second has finished part of the job, since one
# of its children is pure. Gini sees that, and prefers it by 0.333 to 0.375. The shapes of the
# curves explain why.

# %% tags=["hide-input"]
shares = pd.Index(np.linspace(0, 1, 201), name="share of the node that survived")
measures = {"entropy (bits)": entropy, "Gini": gini, "error rate": error_rate}
curves = pd.DataFrame({k: [f([p, 1 - p]) for p in shares] for k, f in measures.items()}, shares)
axes = charts.panels("Three measures", "The split on sex", size=(8.6, 3.8))
charts.lines(
    curves,
    "impurity",
    axes[0],
    above={"entropy (bits)": 0.6, "Gini": 0.68},
    below={"error rate": 0.72},
)
charts.lines(curves[["Gini"]], "Gini impurity", axes[1], below={"Gini": 0.92})
survival = by_sex["survived"] / by_sex.sum(axis=1)
illustrations.chord(axes[1], curves["Gini"], survival, parent=np.mean(y == "survived"))
show(
    axes,
    "impurity-curves",
    title="Gini and entropy are curved; the error rate is straight",
    caption="Left: three measures of impurity for two classes. Right: the children's weighted "
    "impurity lies on the dashed line, and the gain is the gap up to the curve.",
    alt="Entropy and Gini are smooth arches over the share that survived. The error rate is a "
    "triangle that lies under the Gini arch and touches it at the peak. On the right, a "
    "line joins the points for men and women on the Gini arch, and passes well under the "
    "point for everyone.",
)

# %% [markdown]
# The parent's share lies between those of its children, and their weighted impurity lies on the
# straight dashed line that joins their two points on the curve. Gini and entropy are strictly
# **concave**, or arched, so that line runs below the curve. Any split that changes the shares
# therefore has a positive gain.
#
# The error rate is straight on each side of its peak. If both children keep the parent's majority,
# it sees no gain at all. Among men, for example, the ticket class matters a great deal:

# %%
men = titanic[titanic["sex"] == "male"]
is_first = men["pclass"] == "1st"
for name, group in [("first class", men[is_first]), ("other men", men[~is_first])]:
    print(f"{name}: {(group['survived'] == 'survived').mean():.1%} survived")
print(f"gain in error rate {abs(gain(is_first, error_rate)):.4f}, in Gini {gain(is_first):.4f}")

# %% [markdown]
# First class more than doubles a man's chances, from 15.1% to 34.1%. Both groups still mostly
# died, so the error rate does not move, whereas Gini gains 0.0121.
#
# Gini or entropy, then? Halve the entropy, and the two curves nearly coincide, so they usually
# choose the same split. Gini is the default in treelab, and `criterion="entropy"` switches.

# %%
print(tl.ClassificationTree(criterion="entropy", max_depth=1).fit(X, y).nodes().loc[0, "question"])

# %% [markdown]
# ## Summary
#
# - A tree sorts rows into leaves by yes-or-no questions, and each leaf predicts from the rows in
#   it.
# - Gini impurity and entropy measure how mixed a node is.
# - The gain of a split is the parent's impurity less the weighted impurity of its children.
# - CART tries every cut and every subset of levels, and takes the largest gain. On the Titanic
#   that is sex.
#
# ## Pitfalls
#
# - **Forgetting the weights.** A tiny pure child then looks like a triumph.
# - **Using the natural logarithm for bits.** The ranking of splits survives, but the numbers are
#   wrong.
# - **Growing by error rate.** It is blind to any split that leaves the majority unchanged.
# - **Writing a column off.** A poor first question can be the best second one.
#
# ## Exercises
#
# Replace each `...` with your answer and run the cell. `check` says whether you are right, and if
# not, what probably went wrong. It never shows the answer. The solution is folded under each
# exercise, and more stars mean more work. Give numbers to three decimals or more, and do not round
# inside a function.
#
# ### Exercise 1.1 ★ One node
#
# A node holds 40 survivors and 60 dead. Find its Gini impurity, and its entropy in bits. Try it
# with a calculator before you use the functions.
#
# <details><summary>Hint</summary>
#
# Turn the counts into shares first. On a calculator, $\log_2 p = \ln p / \ln 2$.
#
# </details>

# %%
counts = [40, 60]
node_gini, node_entropy = ..., ...
check("1.1", (node_gini, node_entropy))


# %% tags=["hide-cell"]
# Solution to exercise 1.1
def solution():
    answer = 1 - (0.4**2 + 0.6**2), -(0.4 * np.log2(0.4) + 0.6 * np.log2(0.6))
    print(f"Gini {answer[0]:.2f}, entropy {answer[1]:.3f} bits")
    return answer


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
gini_gain, entropy_gain = ..., ...
verdict = ...  # "better" or "worse"
check("1.2", (gini_gain, entropy_gain, verdict))


# %% tags=["hide-cell"]
# Solution to exercise 1.2
def solution():
    first, female = titanic["pclass"] == "1st", titanic["sex"] == "female"
    print(f"Gini {gain(first):.4f} against {gain(female):.4f} for sex")
    print(f"entropy {gain(first, entropy):.4f} against {gain(female, entropy):.4f} for sex")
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
# The parent's counts are the children's added class by class. Careful: `+` joins two lists end to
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
    weight = sum(left) / (sum(left) + sum(right))
    return entropy(np.add(left, right)) - weight * entropy(left) - (1 - weight) * entropy(right)


with folded():
    check("1.3", solution)


# %% [markdown]
# ### Exercise 1.4 ★★★ Search the subsets
#
# Write the split search for one categorical column. `table` is a NumPy array of counts, with a row
# for each level and a column for each class. Return the largest Gini gain of any way to part the
# levels in two.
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
    parent, gains = table.sum(axis=0), []
    for size in range(1, len(table)):
        for subset in combinations(range(1, len(table)), size):
            left = table[list(subset)].sum(axis=0)
            weight = left.sum() / parent.sum()
            gains.append(gini(parent) - weight * gini(left) - (1 - weight) * gini(parent - left))
    return max(gains)


with folded():
    check("1.4", solution)

# %% [markdown]
# Next, [lesson 2](02_penguin_sse_split.ipynb) puts the same search to work on a target that is a
# number.
