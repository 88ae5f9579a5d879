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

# %% [markdown] unchecked={"70": "an estimate of reading time", "90": "an estimate of reading time"}
# # Lesson 4. Overfitting and pruning
#
# A tree can fit the biomass survey perfectly, if we let it. How many leaves should it have to
# predict *new* quadrats well?
#
# By the end you can:
#
# - recognise overfitting, and measure it on a test set;
# - choose a tree's depth by cross-validation;
# - compare two methods fairly, in pairs;
# - prune a tree with a pencil, read a cp table, and apply the 1-SE rule.
#
# Allow about 70 minutes for the first part, 90 for the second and 70 for the third, exercises
# included. The three-star exercise is extra.
#
# ## Part 1. Overfitting and cross-validation
#
# ### A staircase that learns the noise
#
# We go back to the survey of [lesson 3](03_cart_by_hand.ipynb). Before doing anything else we set
# a random third of its quadrats aside. This is a **train/test split**: trees are fitted on the
# **training set**, and the **test set** plays the part of the quadrats that we will meet later.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import biomass_split, charts, check, folded, show

train, test = biomass_split()
print(f"{len(train)} quadrats for training, {len(test)} for testing")

# %% [markdown]
# To see a whole tree at a glance, start with one predictor. Among the cool quadrats, the true mean
# biomass rises with moisture along a straight line. A tree can only follow a line as a staircase,
# with a step for each leaf. We grow one staircase for each depth, and let a leaf be as small as
# one quadrat.

# %%
cool = train[train["temperature"] < 5]
staircases = {}
for depth in [1, 2, 3, 6, 10]:
    tree = tl.RegressionTree(max_depth=depth, min_samples_split=2, cp=0)
    staircases[depth] = tree.fit(cool[["moisture"]], cool["biomass"])

# %% [markdown]
# Drag the slider from left to right. Which staircase stays closest to the dots? Which stays
# closest to the dashed line?

# %% tags=["hide-input"]
from treelab.course import slider
from treelab.course.pictures import overfitting

slider(
    lambda depth: overfitting.staircase(staircases[depth], cool),
    {depth: f"depth {depth}: {tree.n_leaves_} leaves" for depth, tree in staircases.items()},
    "deepening-staircase",
    start=6,
    title="A deep staircase follows the dots and loses the line",
    caption="Dots are the cool quadrats of the training set. The dashed line is their true mean.",
    alt="Dots scatter around a rising dashed line. A shallow tree follows the line in a few "
    "broad steps. A deep one jumps up and down to reach single dots, far from the line.",
)

# %% [markdown]
# The stump is too coarse to follow the line: it **underfits**. A few more steps help. After that,
# the new steps leave the line to chase single dots, until the deepest tree passes through every
# one.
#
# Each dot is the true mean plus that quadrat's own noise. The next quadrat with the same moisture
# will share the true mean, but it will bring different noise. Whatever the tree has learnt about
# the old noise is then an extra error. Fitting the noise is called **overfitting**.

# %% [markdown] tags=["quick-question"]
# **Quick question.** One quadrat lies far above the dashed line, and the deepest tree gives it a
# leaf of its own. A new cool quadrat has the same moisture. What do you expect of its prediction?
#
# <details><summary>It will be about right</summary>
#
# No. The leaf repeats the old quadrat's biomass, noise and all. The new quadrat has no reason to
# be as lucky.
#
# </details>
# <details><summary>It will be too high</summary>
#
# Yes. The leaf predicts the old quadrat's biomass, while new quadrats scatter around the line.
#
# </details>
# <details><summary>It will be too low</summary>
#
# No. The leaf predicts a value far above the line, and most new quadrats fall near the line.
#
# </details>

# %% [markdown]
# ### Score on rows that the tree has not seen
#
# With real data there is no dashed line to compare with. But we do have the test set. Here is what
# the stump predicts for three of its cool quadrats.

# %%
three = test[test["temperature"] < 5].head(3)
worked = three[["biomass"]].assign(predicted=staircases[1].predict(three))
worked = worked.round(1)
worked["error"] = worked["biomass"] - worked["predicted"]
print(worked.assign(squared=worked["error"] ** 2).to_string(index=False))
print(f"root of the mean: {np.sqrt(np.mean(worked['error'] ** 2)):.2f}")

# %% [markdown]
# Square each error, take the mean, and then take the square root to get back to units of biomass:
#
# $$ \sqrt{(0.04 + 0.81 + 2.25) / 3} = 1.02 . $$
#
# This is the root mean squared error, or **RMSE**: roughly, the size of a typical miss. A single
# row's squared error is called its **loss**. We will need both often. (`predict` picks its columns
# by name, so it can be given the whole table.)


# %%
def losses_of(tree, quadrats):
    return (quadrats["biomass"] - tree.predict(quadrats)) ** 2


def rmse(tree, quadrats):
    return np.sqrt(losses_of(tree, quadrats).mean())


# %% [markdown]
# From here on we use both predictors and the whole training set. One short function will do all
# our fitting. `leaf2` holds very loose limits, which allow a leaf of just two quadrats.

# %%
predictors = ["temperature", "moisture"]
leaf2 = {"min_samples_split": 4, "min_samples_leaf": 2}


def fit_tree(quadrats, **settings):
    tree = tl.RegressionTree(cp=0, **settings)
    return tree.fit(quadrats[predictors], quadrats["biomass"])


# %% [markdown]
# Now score a tree of each depth twice: on the quadrats that it was fitted to, and on the test set.

# %%
by_depth = pd.DataFrame(index=pd.RangeIndex(1, 11, name="depth"))
trees = [fit_tree(train, max_depth=d, **leaf2) for d in by_depth.index]
by_depth["training"] = [rmse(tree, train) for tree in trees]
by_depth["test"] = [rmse(tree, test) for tree in trees]
print(f"the deepest tree has {trees[-1].n_leaves_} leaves")
by_depth.loc[[1, 3, 10]].round(3)

# %% [markdown]
# The stump is poor on both sets, and scores 3.068 on the test set. The deepest tree has run out of
# splits, with 70 leaves. Its training error is only 0.913, but its test error is 2.661. Depth 3
# fits the training set less closely and predicts better, at 2.381.
#
# How well could any model do? The data are simulated, so we can predict with the true mean itself.

# %%
floor = np.sqrt(np.mean((test["biomass"] - test["true_mean"]) ** 2))
print(f"{floor:.3f}")

# %% [markdown]
# Nothing can predict noise, so even the truth scores 2.132 on this test set, about the noise's
# standard deviation. That level is the **noise floor**. A training error far below it can only
# come from fitting the noise.

# %% tags=["hide-input"]
ax = charts.lines(by_depth[["training", "test"]], "RMSE (biomass units)")
charts.mark(ax, "noise floor", y=floor)
show(
    ax,
    "training-and-test-error",
    title="Training error keeps falling, but test error turns back up",
    caption="Trees of each depth, on our one train/test split.",
    alt="Two curves of error against depth. The training curve falls steadily, to far below the "
    "noise floor. The test curve falls at first, then rises and levels off.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that you chose the depth with the lowest *training* error, on some
# other data set. Which would you get?
#
# <details><summary>The deepest, or one that ties with it</summary>
#
# Yes. A deeper tree is the shallower one plus more splits, and
# [lesson 2](02_penguin_sse_split.ipynb) showed that a split never raises the SSE. So training
# error cannot choose a depth.
#
# </details>
# <details><summary>The depth at which overfitting begins</summary>
#
# No. Fitting noise lowers the training error just as fitting the pattern does. The training curve
# gives no sign of the change.
#
# </details>
# <details><summary>It depends on how noisy the data are</summary>
#
# No. Noise changes which depth predicts best. But on any data, a split never raises the training
# error.
#
# </details>

# %% [markdown]
# ### Cross-validation
#
# It is tempting to read the best depth off the test curve. But the lowest of ten scores is low
# partly by luck. If the test set picks the tree, it has helped to build the tree, and can no
# longer score it fairly. We drew that curve to understand overfitting. To *choose*, we must manage
# with the training set.
#
# We could set aside some of the training rows as well, a **validation set**, and compare the
# depths on those. With so few quadrats, that would leave too few to fit on and too few to score
# on. So we let them take turns. Deal the rows at random into equal groups, called **folds**. In
# each round, fit a tree on all the folds but one, and score it on those **held-out rows**. This is
# **cross-validation**.

# %% tags=["hide-input"]
from treelab.course.pictures import folds

show(
    folds.plain(),
    "folds",
    title="Every row is scored once, by a tree that never saw it",
    caption="Cross-validation with five folds. Each round fits a new tree. All five folds come "
    "from the training set; the test set takes no part.",
    alt="A grid of five rounds by five folds. In each round a different fold is marked score, "
    "and the other four are marked fit.",
)

# %% [markdown]
# Try it with a pencil on six rows, in three folds.

# %%
toy = pd.DataFrame({"x": [10, 20, 30, 40, 50, 60]})
toy["y"] = [1, 3, 14, 8, 8, 14]
toy["fold"] = ["A", "B", "B", "A", "C", "C"]
toy.set_index("x").T

# %% [markdown]
# Cover up fold A, and fit a stump to the other four rows. The best cut, at 25, parts the one low
# target from the three high ones, whose mean is $(14 + 8 + 14) / 3 = 12$. Now uncover fold A. One
# of its rows falls on each side of the cut, and their losses are $(1 - 3)^2 = 4$ and
# $(8 - 12)^2 = 16$.


# %%
def toy_round(fold):
    kept = toy[toy["fold"] != fold]
    held = toy[toy["fold"] == fold]
    stump = tl.RegressionTree(max_depth=1, min_samples_split=2)
    predicted = stump.fit(kept[["x"]], kept["y"]).predict(held)
    losses = (held["y"] - predicted).to_numpy() ** 2
    cut = stump.nodes().loc[0, "threshold"]
    print(f"{fold}: cut {cut}, predicted {predicted}, losses {losses}")
    return losses


round_a = toy_round("A")

# %% [markdown]
# Work out rounds B and C yourself, and then run the next cell.

# %%
losses = np.concatenate([round_a, toy_round("B"), toy_round("C")])
print(f"total {losses.sum():.0f}, RMSE {np.sqrt(losses.mean()):.2f}")

# %% [markdown]
# The six losses add up to 58, and the root of their mean is 3.11. Three different stumps went into
# that score. So it belongs to no one tree. It belongs to the *recipe*, "fit a stump", and that is
# just what we need in order to compare recipes.
#
# The code for the quadrats is the same. scikit-learn's `KFold` deals the folds, and gives each
# round's kept and held-out rows by position. Its `random_state` is the seed, which makes it deal
# the same folds on every run.

# %%
from sklearn.model_selection import KFold

five_folds = KFold(5, shuffle=True, random_state=0)


def held_out_losses(quadrats, **settings):
    losses = np.empty(len(quadrats))
    for kept, held in five_folds.split(quadrats):
        tree = fit_tree(quadrats.iloc[kept], **settings)
        losses[held] = losses_of(tree, quadrats.iloc[held])
    return losses


# %% [markdown]
# Run it once for each depth, always with the same folds, and take the depth with the lowest error.


# %%
def cv_by_depth(quadrats):
    errors = {}
    for depth in range(1, 9):
        losses = held_out_losses(quadrats, max_depth=depth, **leaf2)
        errors[depth] = np.sqrt(losses.mean())
    return pd.Series(errors)


cv_errors = cv_by_depth(train)
print(cv_errors.round(3).to_string())

# %% [markdown]
# The error falls to 2.598, at depth 3, and then creeps back up. That is the shape of the
# test curve, found without the test set. The folds' trees have done their job, so we throw them
# away, and fit the winning depth on the whole training set. Only now do we score it on the test
# set.

# %%
best_depth = cv_errors.idxmin()
depth_limited = fit_tree(train, max_depth=best_depth, **leaf2)
print(f"depth {best_depth}: test RMSE {rmse(depth_limited, test):.3f}")

# %% [markdown]
# The chosen tree scores 2.381. This time that is the best depth on the test set too. It will not
# always be.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Cross-validation has chosen a depth. Which tree do you use for new quadrats?
#
# <details><summary>The fold's tree that scored best</summary>
#
# No. It may only have had the easiest held-out rows, and it was fitted on fewer rows than we have.
#
# </details>
# <details><summary>A tree of that depth, fitted on the test set</summary>
#
# No. The test set is only for scoring. A tree fitted on it could not be scored on it.
#
# </details>
# <details><summary>A tree of that depth, fitted on the whole training set</summary>
#
# Yes. The folds' trees were there to score the recipe. Once it is chosen, it gets all the training
# rows.
#
# </details>

# %% [markdown]
# ### How sure is a score?
#
# A cross-validated error is built on a mean of losses, and another survey would give another mean.
# The **standard error** (SE) says roughly how far off it may be. For a mean of $n$ independent
# values, it is their standard deviation divided by $\sqrt{n}$. It describes the mean loss, so here
# we report that and not the RMSE.

# %%
for depth in [1, best_depth, best_depth + 1]:
    losses = held_out_losses(train, max_depth=depth, **leaf2)
    se = losses.std() / np.sqrt(len(losses))
    print(f"depth {depth}: mean loss {losses.mean():.2f}, SE {se:.2f}")

# %% [markdown]
# The stump's mean loss of 10.71 is several standard errors above the winner's 6.75. But the next
# depth has 6.78, and that gap is tiny beside a standard error of 0.87. We can trust that the stump
# is too small. We cannot trust that the winner is better than its neighbour.
#
# Take this standard error as a rough guide. The losses are not quite independent, since the folds'
# trees share most of their rows.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You would like to halve the standard error. If the losses stay as scattered
# as they are, what does that take?
#
# <details><summary>Twice as many folds</summary>
#
# No. Each row still gives one loss, so $n$ stays as it is.
#
# </details>
# <details><summary>Four times as many quadrats</summary>
#
# Yes. The standard error falls with the square root of the number of rows.
#
# </details>
# <details><summary>Twice as many quadrats</summary>
#
# No. That divides it by $\sqrt{2}$ only.
#
# </details>

# %% [markdown]
# ### Does it work? Compare in pairs
#
# One survey shows what happened once. To learn whether cross-validation is a good *method*, we
# should try it many times, and a simulation lets us. Each of the 100 fresh surveys below has 160
# quadrats for training, like ours, and another 1,000 to score the trees precisely.

# %%
from treelab.course import simulate_biomass

surveys = []
for seed in range(100):
    quadrats = simulate_biomass(160 + 1000, seed)
    surveys.append((quadrats[:160], quadrats[160:]))

# %% [markdown]
# On each of the first 30 surveys we fit two trees: one with no depth limit, and one whose depth is
# chosen by cross-validation. Both get the same training rows and the same test rows. This is a
# **paired comparison**.

# %%
pairs = []
for seen, unseen in surveys[:30]:
    depth = cv_by_depth(seen).idxmin()
    free = fit_tree(seen, **leaf2)
    limited = fit_tree(seen, max_depth=depth, **leaf2)
    pairs.append((rmse(free, unseen), rmse(limited, unseen)))

# %% [markdown]
# Look at the averages, and then count the surveys on which the limit helped.

# %%
pairs = pd.DataFrame(pairs, columns=["no limit", "chosen depth"])
print(pairs.agg(["mean", "min", "max"]).round(2))
wins = pairs["chosen depth"] < pairs["no limit"]
print(f"the chosen depth wins on {wins.sum()} of {len(pairs)} surveys")

# %% tags=["hide-input"]
show(
    overfitting.paired(pairs, "test RMSE"),
    "chosen-depth-in-pairs",
    title="The chosen depth wins on most surveys",
    caption="Each dot is one fresh survey. On the dashed line the two trees would tie.",
    alt="A scatter of the test error with a chosen depth against the test error with no limit. "
    "The dots spread widely along the diagonal, and most of them lie below it.",
)

# %% [markdown]
# The chosen depth wins on 27 of the 30 surveys, and lowers the mean RMSE from 2.92 to 2.72.
#
# Notice why the pairs matter. With no limit, the error runs from 2.60 to 3.19, depending on the
# survey. That spread is much wider than the gap between the methods. But a survey that is hard for
# one method tends to be hard for the other, so within a pair much of the luck cancels.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A friend scores one method on her survey and another method on yours. Hers
# has the lower RMSE, by about the gap between our two averages. What has she shown?
#
# <details><summary>That her method is better</summary>
#
# No. Look at the range of either column: one and the same method varies by more than that from
# survey to survey.
#
# </details>
# <details><summary>Very little</summary>
#
# Yes. She may simply have had the easier survey. She should run both methods on the same rows, and
# then repeat.
#
# </details>

# %% [markdown]
# ### Summary of overfitting and cross-validation
#
# - A tree that is too small underfits. One that is too large fits the noise.
# - Training error never rises as a tree grows, so it cannot choose a size.
# - Cross-validation scores a recipe on held-out rows, using the training set alone. Choose with
#   it, refit on the whole training set, and test last.
# - Scores are noisy. Compare methods in pairs on the same rows, and repeat.
#
# ### Pitfalls in scoring
#
# - **Quoting the training error.** It describes rows whose answers the tree has already seen.
# - **Choosing on the test set.** The winner's score then includes the luck that made it win.
# - **Making much of the exact winner.** Neighbouring depths can differ by far less than a standard
#   error.
#
# ### Exercises on cross-validation
#
# Exercises 4.1 to 4.4 belong to the later parts.

# %% [markdown]
# ### Exercise 4.5 ★ Choose a leaf size
#
# Depth is not the only way to hold a tree back. With no depth limit and `min_samples_split=2`,
# cross-validate each `min_samples_leaf` below on `train`, using `five_folds`. Give the best one,
# and its cross-validated RMSE to three decimals.
#
# <details><summary>Hint</summary>
#
# `held_out_losses` takes any settings. It returns a loss for each quadrat, which you must turn
# into one RMSE.
#
# </details>

# %%
candidates = [1, 3, 6, 12, 24]
leaf_size = ...
cv_rmse = ...
check("4.5", (leaf_size, cv_rmse))


# %% tags=["hide-cell"]
# Solution to exercise 4.5
def solution():
    errors = pd.Series(dtype=float)
    for size in [1, 3, 6, 12, 24]:
        limits = {"min_samples_split": 2, "min_samples_leaf": size}
        errors[size] = np.sqrt(held_out_losses(train, **limits).mean())
    print(errors.round(3).to_dict())
    return errors.idxmin(), errors.min()


with folded():
    check("4.5", solution())

# %% [markdown]
# ### Exercise 4.6 ★★ Cross-validate the root
#
# The simplest tree has no split, and predicts the mean of the rows that it was fitted on. Write
# its cross-validation from scratch. `y` is a NumPy array of targets, and `fold` is an array with
# each row's fold. Return the RMSE of all the held-out predictions together. The folds may differ
# in size.
#
# <details><summary>Hint</summary>
#
# For each value in `np.unique(fold)`, which rows give the mean, and which rows are scored against
# it? Collect every row's loss before you average.
#
# </details>


# %%
def root_cv_rmse(y, fold):
    return ...


check("4.6", root_cv_rmse)


# %% tags=["hide-cell"]
# Solution to exercise 4.6
def solution(y, fold):
    losses = np.empty(len(y))
    for name in np.unique(fold):
        held = fold == name
        losses[held] = (y[held] - y[~held].mean()) ** 2
    return np.sqrt(losses.mean())


with folded():
    check("4.6", solution)

# %% [markdown]
# ### Exercise 4.7 ★★ Review a report
#
# A colleague writes: "I tried ten depths and kept the one with the lowest test error. The tree
# never saw the test set, so that error is what we can expect on new quadrats." In three or four
# sentences, say what is wrong, in which direction the figure is likely to be off, and what to do
# instead.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The tree's splits never saw the test set, but its depth did. Each of the ten test scores is a
# true error plus some luck, and taking the lowest favours good luck, so the figure is likely to be
# too low. Choose the depth by cross-validation on the training set, and refit on all of that set.
# Then score the one chosen tree on test rows that played no part in any choice.
#
# Look for:
#
# - Choosing a setting is part of building the tree.
# - The figure tends to be too low, because the choice selects for luck.
# - Cross-validation chooses, and the test set is used once, at the end.
#
# </details>

# %% [markdown]
# ## Part 2. Pruning
#
# This part needs the cells above to have been run.
#
# ### Why not just stop early?
#
# A depth limit is blunt: it ends every branch at the same level, whether or not that branch still
# has something to find. It seems wiser to let each branch grow until its best split gains too
# little. That rule is called **early stopping**.
#
# Its trouble is that a weak split can open the way to strong ones. The starkest case is the
# checkerboard of [lesson 3](03_cart_by_hand.ipynb), in which the target is high when exactly one
# of two switches is on. This pattern is known as **XOR**.

# %%
xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
xor_tree = tl.RegressionTree(cp=0, min_samples_split=2)
xor_tree.fit(xor, [0, 10, 10, 0])
xor_tree.nodes().dropna(subset="question")[["depth", "question", "gain"]]

# %% [markdown]
# The first split gains nothing, since either switch alone leaves the same mean on both sides. Yet
# each of the next two gains 50, and together they remove all the error.
#
# So CART works the other way round. It grows a tree that is too large, and then cuts it back,
# judging each branch by everything that the branch achieves. This is **pruning**. The third part
# of this lesson compares the two approaches.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Early stopping is told to accept any gain above zero, however small. How many
# leaves does it grow on these four rows?
#
# <details><summary>One</summary>
#
# Yes. The root's best split gains nothing, so growth ends there, and the two strong splits are
# never tried.
#
# </details>
# <details><summary>Two</summary>
#
# No. That needs a first split, and no first split gains anything.
#
# </details>
# <details><summary>Four</summary>
#
# No. Four leaves would fit perfectly, but early stopping looks only one split ahead.
#
# </details>

# %% [markdown]
# ### A penalty for each leaf
#
# Here is a tree grown to the end on the six toy rows. For pencil work we write a leaf as a list of
# its targets, and a split as a pair of branches. `low` is the root's left branch, `high` is its
# right branch, and `inner` is the last split inside `high`.

# %%
low = ([1], [3])
inner = ([8, 8], [14])
high = ([14], inner)
root = (low, high)


def sse(values):
    return np.sum((values - np.mean(values)) ** 2)


# %% tags=["hide-input"]
from treelab.course.pictures import pruning

show(
    pruning.with_errors({"root": root, "low": low, "high": high, "inner": inner}, sse),
    "toy-tree",
    title="Five leaves fit six rows exactly",
    caption="The toy tree. Each node lists its targets, and the SSE that it would have as a leaf. "
    "The leaves are grey.",
    alt="The root sends the two low values left, where one more split parts them. On the right, "
    "one split peels off a high value, and another parts two equal values from the last one.",
)

# %% [markdown]
# To **collapse** a node is to remove everything below it, so that it becomes a leaf and predicts
# its own mean. What remains after collapsing some nodes is a **subtree**. Its SSE is the sum over
# its leaves, which you can read off the picture.
#
# Collapsing never lowers the training error. So to give small subtrees a chance, we add a penalty
# for every leaf, called **alpha**. Here are five subtrees, with a penalty of 10 a leaf.

# %%
collapsed = ["nothing", "low", "low, inner", "low, high", "root"]
subtrees = pd.DataFrame({"leaves": [5, 4, 3, 2, 1]}, index=collapsed)
subtrees["SSE"] = [
    0,
    sse([1, 3]),
    sse([1, 3]) + sse([8, 8, 14]),
    sse([1, 3]) + sse([14, 8, 8, 14]),
    sse(toy["y"]),
]
subtrees["cost"] = subtrees["SSE"] + 10 * subtrees["leaves"]
subtrees.rename_axis("collapsed")

# %% [markdown]
# With nothing collapsed, the tree costs $0 + 10 \times 5 = 50$. Collapsing `low` adds a little SSE
# and saves a whole penalty, so the cost falls to $2 + 10 \times 4 = 42$. Every further collapse
# adds more error than it saves. In symbols, a subtree $T$ with $|T|$ leaves costs
#
# $$ R_\alpha(T) = \text{SSE}(T) + \alpha \, |T| . $$
#
# **Cost-complexity pruning** keeps the subtree with the lowest cost, and the smallest one if
# several tie. An extra leaf must save more than alpha to stay. With no penalty, every branch that
# lowers the error stays. With a penalty as large as the root's SSE, none can.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Raise alpha to twenty, and work out the costs again. How many leaves does the
# cheapest subtree have?
#
# <details><summary>Four, as before</summary>
#
# No. It now costs eighty-two, and one of the others costs less.
#
# </details>
# <details><summary>Three</summary>
#
# No. It costs eighty-six, which is more than the subtrees on either side of it.
#
# </details>
# <details><summary>Two</summary>
#
# Yes. It costs seventy-eight, against eighty-two for four leaves. The winner has jumped from four
# leaves to two, and next we see why.
#
# </details>

# %% [markdown]
# ### The weakest link
#
# A real tree has far too many subtrees to list. Luckily there is a simpler question: up to what
# alpha is each branch worth keeping?
#
# Take `high`. Kept, it has no error, and pays three penalties. Collapsed, it has an SSE of 36, and
# pays one. So its two extra leaves save 36 between them, and they just break even when
# $\alpha = 36 / 2 = 18$. Below that the branch is worth keeping, and above it the leaf is cheaper.
#
# That break-even value is the branch's **strength**: the error that it saves, per extra leaf. For
# any node $t$, with the branch $T_t$ below it, the strength is
#
# $$ g(t) = \frac{\text{SSE}(t) - \text{SSE}(T_t)}{|T_t| - 1} , $$
#
# where $\text{SSE}(t)$ is the node's error as a single leaf, and $\text{SSE}(T_t)$ is summed over
# the branch's leaves.


# %%
def leaves(branch):
    if isinstance(branch, list):
        return [branch]
    return leaves(branch[0]) + leaves(branch[1])


def strength(branch):
    parts = leaves(branch)
    saved = sse(np.concatenate(parts)) - sum(map(sse, parts))
    return saved / (len(parts) - 1)


print(f"high: SSE {sse([14, 8, 8, 14])}, {len(leaves(high))} leaves")
print(f"strength {strength(high)}")

# %% [markdown]
# Now raise alpha slowly from zero. The first branch to stop paying is the one with the least
# strength, the **weakest link**. Collapse it, and work out the strengths again, because those
# above it have changed. Repeat until only the root is left.

# %%
without_low = ([1, 3], high)
without_high = ([1, 3], [14, 8, 8, 14])
print(f"first:  root {strength(root)}, low {strength(low)},", end=" ")
print(f"high {strength(high)}, inner {strength(inner)}")
print(f"second: root {strength(without_low)}, high and inner as before")
print(f"third:  root {strength(without_high)}")

# %% tags=["hide-input"]
stages = {
    "From alpha 0: five leaves": root,
    f"From alpha {strength(low):g}: four leaves": without_low,
    f"From alpha {strength(high):g}: two leaves": without_high,
    f"From alpha {strength(without_high):g}: one leaf": toy["y"].tolist(),
}
show(
    pruning.collapsing(stages, strength),
    "toy-tree-collapsing",
    title="Collapse the weakest link, work out the strengths again, repeat",
    caption="The toy tree as alpha rises. The dark node in each panel is the weakest link, and is "
    "a leaf in the next.",
    alt="Four ever smaller trees. The left branch collapses first. The whole right branch "
    "follows, and the root goes last.",
)

# %% [markdown]
# 1. `low` goes first, at 2. The root's strength then rises from 36.5 to 48, because it has shed a
#    leaf that saved very little.
# 2. `high` goes next, at 18. It is weaker than `inner`, at 24, so it takes `inner` with it, and
#    two leaves vanish in one step.
# 3. The last split holds out until 108.
#
# Had several links tied, we would have collapsed them together. This sequence of subtrees is the
# **pruning path**. They are nested: each is cut from the one before, so a branch that has gone
# never comes back. And the path holds the cheapest subtree for every alpha. We will not prove
# that, but you can see it for the toy tree.

# %% tags=["hide-input"]
from treelab.course import illustrations

alphas = pd.Index(np.linspace(0, 32, 33), name="alpha, the penalty per leaf")
costs = pd.DataFrame(index=alphas)
for row in subtrees.query("leaves > 1").itertuples():
    costs[f"{row.leaves} leaves"] = row.SSE + alphas * row.leaves
bends = [strength(low), strength(high)]
show(
    illustrations.cheapest_lines(costs, "cost: SSE + alpha × leaves", top=160, bends=bends),
    "cost-of-each-subtree",
    title="As alpha rises, smaller subtrees take over",
    caption="Each subtree's cost is a straight line, whose slope is its number of leaves. The "
    "lowest, drawn thick, changes at each weakest link's strength. Three leaves are never "
    "cheapest. The single leaf takes over far to the right of this picture.",
    alt="Four rising lines. The steepest, for five leaves, is lowest only at the far left. The "
    "line for four leaves takes over, and then that for two.",
)

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that `inner`, the toy tree's deepest split, were weaker than `high`,
# the branch that holds it. Which extra subtree would be on the path?
#
# <details><summary>A subtree with three leaves</summary>
#
# Yes. `inner` would be collapsed by itself, before `high`. A size is skipped when a branch is
# weaker than the links inside it.
#
# </details>
# <details><summary>None: it would have the same sizes</summary>
#
# No. Only one leaf would vanish when `inner` went, and `high` would follow later.
#
# </details>
# <details><summary>A subtree with six leaves</summary>
#
# No. Pruning only removes leaves, so the path can hold nothing larger than the tree that was
# grown.
#
# </details>

# %% [markdown]
# ### Three scales for one penalty
#
# treelab finds the same path, and lists it with the smallest subtree first.

# %%
toy_tree = tl.RegressionTree(cp=0, min_samples_split=2)
toy_tree.fit(toy[["x"]], toy["y"])
print(f"the root's SSE is {sse(toy['y']):.0f}")
print("the default cp is", tl.RegressionTree().cp)
path = toy_tree.pruning_path().set_index("leaves")
path[["alpha", "cp", "rel_error"]].round(3)

# %% [markdown]
# Each `alpha` is the lowest at which its row's subtree is the best. The other two columns are
# shares of the root's error, which frees them from the target's units. `rel_error` is the training
# SSE as such a share. And **cp**, the complexity parameter, is alpha as such a share: in the first
# row, $108 / 146 = 0.740$.
#
# It is `cp` that treelab's trees take as a setting. They grow as far as their limits allow, and
# then prune at that value. The default is 0.01, which drops any branch that saves less than that
# share of the root's error per extra leaf. This is why we have been writing `cp=0`.
#
# scikit-learn uses a third scale. It works with the SSE divided by the number of rows $n$, so its
# `ccp_alpha` is $\alpha / n$.

# %%
from sklearn.tree import DecisionTreeRegressor

sklearn_tree = DecisionTreeRegressor()
found = sklearn_tree.cost_complexity_pruning_path(toy[["x"]], toy["y"])
print("ccp_alpha times n:", (found.ccp_alphas * len(toy)).round(6))

# %% [markdown] tags=["quick-question"]
# **Quick question.** You change the target's unit from kilograms to grams. What happens to the
# pruning path?
#
# <details><summary>Both alpha and cp grow</summary>
#
# No. The root's SSE grows by the same factor as alpha, so their ratio stays put.
#
# </details>
# <details><summary>Alpha grows, and cp stays as it is</summary>
#
# Yes. Every SSE, and so every strength, grows a millionfold. `cp` is a ratio of two such amounts.
# The subtrees are the same.
#
# </details>
# <details><summary>Nothing changes</summary>
#
# No. The subtrees stay the same, but alpha is in squared units of the target.
#
# </details>

# %% [markdown]
# ### Cross-validate alpha
#
# The path turns "which of all the subtrees?" into "which alpha?". No formula answers that, but
# cross-validation can, just as it chose a depth.
#
# Back to the quadrats. It is usual to grow with moderate limits, so we now ask for at least five
# quadrats in each leaf. A tree's name will say which limits it has, and how it was pruned.

# %%
leaf5 = {"min_samples_split": 10, "min_samples_leaf": 5}
leaf5_unpruned = fit_tree(train, **leaf5)
alphas = leaf5_unpruned.pruning_path().set_index("leaves")["alpha"]
print(f"{leaf5_unpruned.n_leaves_} leaves; the path begins")
print(alphas.head(3).round(1).to_string())

# %% [markdown]
# The tree has 28 leaves. Let us score one row of its path, the subtree with four leaves.
#
# We cannot score that very subtree, since it has seen every training row. Each round must grow a
# tree of its own, which will have other splits and another path. What carries over from tree to
# tree is the recipe: "grow, then prune at this alpha". That leaves two details to settle.
#
# #### Which alpha stands for the row?
#
# Our subtree is the best over a whole range, from its own alpha of 65.5 up to 172.5, where the
# next smaller subtree takes over. Either end would be a poor choice, since there it only ties with
# a neighbour. We want the middle.
#
# The alphas on a path run from tiny to huge, so we compare them by ratios, and take the value that
# is the same *factor* away from both ends. Call it $m$. From $m / 65.5 = 172.5 / m$ we get
#
# $$ m = \sqrt{65.5 \times 172.5} = 106.3 . $$
#
# This is the **geometric mean** of the two ends. It is 1.62 times the lower end, and the upper end
# is 1.62 times it. (The first row of a path has no upper end, so each fold uses its root alone. The
# last starts at zero, so each fold uses an alpha of zero.)

# %%
alpha = np.sqrt(alphas[4] * alphas[3])
print(f"geometric mean {alpha:.1f}")
print(f"factors {alpha / alphas[4]:.2f} and {alphas[3] / alpha:.2f}")

# %% tags=["hide-input"]
show(
    pruning.alpha_ranges(alphas.head(3), picked=4),
    "ranges-of-alpha",
    title="A subtree is tested at the middle of its range",
    caption="The three smallest subtrees, each over the range of alpha in which it is the best. "
    "On a log scale, the geometric mean is halfway along.",
    alt="Three bars lie end to end along an axis of alpha, for four leaves, three leaves and one "
    "leaf. An arrow points at the centre of the first.",
)

# %% [markdown]
# #### How large is that alpha in a fold?
#
# A strength is made of SSEs, and an SSE is a sum over rows. So the same pattern is stronger in a
# larger table. To see it, enter every row of the toy's `high` branch twice.

# %%
doubled = ([14, 14], ([8, 8, 8, 8], [14, 14]))
print(f"strength {strength(high):.0f}, doubled {strength(doubled):.0f}")

# %% [markdown]
# Twice the rows give twice the strength, 36 in place of 18. It works downwards too. For pruning,
# ten folds are the custom. Each round's tree then sees nine tenths of the rows, so a real pattern
# has about nine tenths of its strength there. The full alpha would prune that tree too hard. We
# shrink alpha by the same share.

# %%
from treelab.course import RRandom

ten_folds = RRandom(2020).folds(len(train))
kept, held = next(ten_folds.split())
print(f"{len(kept)} of {len(train)} rows are kept")
print(f"alpha {alpha:.1f} becomes {alpha * len(kept) / len(train):.1f}")

# %% [markdown]
# Each round prunes at $106.3 \times 144 / 160 = 95.7$. (`RRandom` is a seeded dealer of folds,
# like `KFold`. It deals as the language R does, so that the [appendix](appendix_the_numbers.ipynb)
# can compare results.)
#
# #### Put it together
#
# The loop is the one that you know, with a pruning step added. `prune` returns a new tree, and it
# takes a `cp`, so we divide the fold's alpha by the SSE of the fold's own root. That SSE is also
# about nine tenths of ours, so the two factors nearly cancel: every fold gets almost the same
# `cp`.

# %%
losses = np.empty(len(train))
for kept, held in ten_folds.split():
    seen = train.iloc[kept]
    fold_alpha = alpha * len(seen) / len(train)
    fold_cp = fold_alpha / sse(seen["biomass"])
    tree = fit_tree(seen, **leaf5).prune(cp=fold_cp)
    losses[held] = losses_of(tree, train.iloc[held])

# %% [markdown]
# By custom, the mean loss and its standard error are reported as shares of the root's mean loss on
# the training set. They are then called `xerror` and `xstd`, where the x stands for "cross".

# %%
X = train[predictors]
y = train["biomass"]
root_loss = sse(y) / len(y)
se = losses.std() / np.sqrt(len(losses))
print(f"xerror {losses.mean() / root_loss:.4f}")
print(f"xstd   {se / root_loss:.4f}")

# %% [markdown]
# The `xerror` is 0.6944: on held-out rows, this recipe leaves that share of the root's squared
# error. Its standard error is 0.0820.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Pruned at this alpha, how many leaves do the ten folds' trees have?
#
# <details><summary>Four each</summary>
#
# No. Four is the size of the subtree on *our* path. Each fold's tree has its own splits and its
# own strengths.
#
# </details>
# <details><summary>Nine tenths as many as ours</summary>
#
# No. It is alpha that we shrink, and we do so to keep the trees about as large as ours.
#
# </details>
# <details><summary>It can differ from fold to fold</summary>
#
# Yes. Each keeps whichever of its own branches are strong enough. `xerror` scores the recipe, and
# not one subtree.
#
# </details>

# %% [markdown]
# ### The cp table and the 1-SE rule
#
# `tl.cp_table` does all of that for every row of the path, and the result is the **cp table**. It
# takes only the settings from the tree that you give it, and fits afresh. Here are the first rows.
# Find ours among them.

# %%
table = tl.cp_table(leaf5_unpruned, X, y, cv=ten_folds)
columns = ["cp", "rel_error", "xerror", "xstd"]
table.set_index("leaves")[columns].head(8).round(4)

# %% [markdown]
# `rel_error` falls in every row, as a training error must. `xerror` starts at 1.0067, a little
# worse than the root's training error, because each round's mean comes from other quadrats. It
# drops to 0.6944, and then only wobbles, by less than its standard error. One could stop adding
# leaves where it first rises, but a wobble may hide a lower point further on, as it does here.
#
# On so flat a curve, the exact place of the minimum is mostly luck. The one-standard-error rule,
# or **1-SE rule**, treats every subtree within one standard error of the minimum as good enough,
# and takes the smallest of them.

# %%
best = table.loc[table["xerror"].idxmin()]
limit = best["xerror"] + best["xstd"]
chosen = table[table["xerror"] <= limit].iloc[0]
print(f"minimum at {best['leaves']:.0f} leaves")
print(f"limit {best['xerror']:.4f} + {best['xstd']:.4f} = {limit:.4f}")
print(f"by hand: {chosen['leaves']:.0f} leaves")
print(f"treelab: {tl.one_se_rule(table)['leaves']:.0f} leaves")

# %% [markdown]
# The minimum is at 10 leaves, and sets a limit of $0.6673 + 0.0976 = 0.7649$. The first row that
# is not above that limit has 4 leaves.

# %% tags=["hide-input"]
show(
    tl.plot_cp(table),
    "biomass-cp-plot",
    title="The 1-SE rule takes the first subtree under the dashed line",
    caption="The whole cp table, drawn by tl.plot_cp. The band is one standard error either way. "
    "The top axis gives the cp of some subtrees, rounded up.",
    alt="Held-out error falls steeply and then stays nearly flat, while training error keeps "
    "falling. The chosen subtree is where the flat stretch begins, well left of the minimum.",
)

# %% [markdown]
# The choice is made, so we prune, and turn to the test set. For comparison we also score the
# minimum, its neighbour, the unpruned tree and the tree of the first part.

# %%
leaf5_1se = leaf5_unpruned.prune(cp=chosen["cp"])
print(f"1-SE tree: training {rmse(leaf5_1se, train):.3f}")
for size in [leaf5_1se.n_leaves_, 10, 11, leaf5_unpruned.n_leaves_]:
    subtree = leaf5_unpruned.prune(leaves=size)
    print(f"{size} leaves: test {rmse(subtree, test):.3f}")
print(f"chosen depth: test {rmse(depth_limited, test):.3f}")

# %% [markdown]
# The 1-SE tree has a training error of 2.160 and a test error of 2.600. It is small enough to read
# at a glance, but on this test set it loses to the minimum, at 2.414, to the chosen depth, at
# 2.381, and even to the unpruned tree, at 2.541. With hindsight, 11 leaves would have scored
# 2.330. Is that bad luck, or is it typical? One survey cannot say, so the third part repeats the
# comparison.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Suppose that every `xstd` were twice as large, and `xerror` stayed as it is.
# What would the 1-SE rule choose?
#
# <details><summary>A smaller tree</summary>
#
# Yes. The limit would rise above the row with three leaves. The less sure we are, the more the
# rule favours simplicity.
#
# </details>
# <details><summary>The same tree</summary>
#
# No. Add twice the minimum's `xstd` to its `xerror`, and compare that with the row above ours.
#
# </details>
# <details><summary>A larger tree</summary>
#
# No. A higher limit lets in more subtrees, and the rule takes the smallest of them.
#
# </details>

# %% [markdown]
# ### Summary of pruning
#
# - Grow large and prune back, because a weak split may lead to strong ones.
# - A branch's strength is the error that it saves per extra leaf. Collapsing the weakest link
#   again and again gives the cheapest subtree for every alpha.
# - The cp table cross-validates one alpha for each subtree. The 1-SE rule takes the smallest
#   subtree within one standard error of the minimum.
#
# ### Pitfalls in pruning
#
# - **Giving `cp_table` a tree with the default `cp`.** The path then stops at that value. Give the
#   tree `cp=0`.
# - **Typing in a rounded `cp`.** Each is the very edge of its range, so rounding it down gives the
#   next larger subtree. Use `chosen["cp"]`, or `prune(leaves=...)`.
# - **Mixing up alpha, `cp` and `ccp_alpha`.** They are one penalty on three scales.
#
# ### Exercises on pruning

# %% [markdown]
# ### Exercise 4.1 ★ Change the scale
#
# You pruned a tree on the training set `X`, `y` with the `cp` below. Which `ccp_alpha` gives the
# same tree in scikit-learn, if the node sizes are the same too? Give three decimals.
#
# <details><summary>Hint</summary>
#
# Go by way of alpha. The root's error is `sse(y)`.
#
# </details>

# %%
my_cp = 0.02
ccp_alpha = ...
check("4.1", ccp_alpha)


# %% tags=["hide-cell"]
# Solution to exercise 4.1
def solution():
    alpha = 0.02 * sse(y)
    print(f"alpha {alpha:.2f}, ccp_alpha {alpha / len(y):.4f}")
    return alpha / len(y)


with folded():
    check("4.1", solution())

# %% [markdown]
# ### Exercise 4.3 ★★ The best subtree at an alpha
#
# `errors` is a dictionary from the number of leaves of each subtree to its SSE. Return the number
# of leaves of the subtree that cost-complexity pruning picks at `alpha`. A tie goes to the smaller
# subtree.
#
# <details><summary>Hint</summary>
#
# Work out each subtree's cost. Do not count on the dictionary being in order of size.
#
# </details>


# %%
def best_size(errors, alpha):
    return ...


check("4.3", best_size)


# %% tags=["hide-cell"]
# Solution to exercise 4.3
def solution(errors, alpha):
    costs = {size: errors[size] + alpha * size for size in errors}
    return min(sorted(costs), key=costs.get)


with folded():
    check("4.3", solution)

# %% [markdown]
# ### Exercise 4.4 ★★★ Find the weakest link
#
# Write a function that takes a tree of pairs and lists, like `high` above, and returns the
# strength of its weakest link, wherever that is. You may call `strength`.
#
# <details><summary>Hint</summary>
#
# The weakest link is this node, or the weakest link of one of its branches. A leaf has no link:
# which value for it would never win a `min`?
#
# </details>


# %%
def weakest_link(branch):
    return ...


check("4.4", weakest_link)


# %% tags=["hide-cell"]
# Solution to exercise 4.4
def solution(branch):
    if isinstance(branch, list):
        return np.inf
    left, right = branch
    return min(strength(branch), solution(left), solution(right))


with folded():
    check("4.4", solution)

# %% [markdown]
# ## Part 3. Does pruning work?
#
# This part needs the cells above to have been run.
#
# ### Pruned against unpruned
#
# We go back to the fresh surveys. On each we grow a tree and take three rows of its cp table: the
# last, which is the unpruned tree, the minimum, and the 1-SE choice.


# %%
def three_rows(table):
    return {
        "unpruned": table.iloc[-1],
        "minimum": table.loc[table["xerror"].idxmin()],
        "1-SE": tl.one_se_rule(table),
    }


# %% [markdown]
# The folded cell defines two functions. `try_pruning` does that on every survey, and notes each
# tree's size and test RMSE. `report` gives the means, and counts the surveys on which each tree
# beat the unpruned one.


# %% tags=["hide-input"]
def try_pruning(limits):
    results = []
    for number, (seen, unseen) in enumerate(surveys):
        unpruned = fit_tree(seen, **limits)
        table = tl.cp_table(unpruned, seen[predictors], seen["biomass"])
        root_loss = seen["biomass"].var(ddof=0)
        for rule, row in three_rows(table).items():
            error = rmse(unpruned.prune(cp=row["cp"]), unseen)
            results.append({
                "survey": number,
                "rule": rule,
                "leaves": row["leaves"],
                "RMSE": error,
                "claimed": row["xerror"],
                "real": error**2 / root_loss,
            })
    return pd.DataFrame(results).pivot(index="survey", columns="rule")


def report(results):
    errors = results["RMSE"]
    summary = pd.DataFrame({"leaves": results["leaves"].mean().round(1)})
    summary["mean RMSE"] = errors.mean().round(3)
    summary["beats unpruned"] = errors.lt(errors["unpruned"], axis=0).sum()
    return summary


# %% [markdown]
# First we try the loose limits, which leave the most to prune. Each survey is a row of the result,
# so that we can compare in pairs.

# %%
leaf2_trials = try_pruning(leaf2)
leaf2_trials["RMSE"].head(3).round(2)

# %%
at_minimum = leaf2_trials["RMSE"]["minimum"].head(len(pairs))
n_wins = (at_minimum < pairs["chosen depth"]).sum()
print(f"the minimum beats the chosen depth on {n_wins} of {len(pairs)}")
print(len(leaf2_trials), "surveys in all")
report(leaf2_trials)

# %% [markdown]
# This is a clean win. Pruned at the minimum, the tree beats the unpruned one on 100 surveys out of
# 100, and the mean RMSE falls from 2.894 to 2.588. The 1-SE tree wins on 89, with less than a
# tenth of the leaves. The minimum also beats the first part's chosen depth, on 23 of the 30
# surveys where we tried that.

# %% tags=["hide-input"]
show(
    overfitting.paired(leaf2_trials["RMSE"][["unpruned", "minimum"]], "test RMSE"),
    "pruning-in-pairs",
    title="With tiny leaves, pruning wins survey after survey",
    caption="Each dot is one fresh survey. The tree may have leaves of two quadrats, and is "
    "pruned at the minimum of its cp table.",
    alt="A scatter of the pruned tree's test error against the unpruned tree's. The "
    "dots lie below the diagonal on which they would tie.",
)

# %% [markdown]
# Now the limits that we used on our own survey, with at least five quadrats in a leaf.

# %%
leaf5_trials = try_pruning(leaf5)
errors = leaf5_trials["RMSE"]
print("minimum beats 1-SE:", (errors["minimum"] < errors["1-SE"]).sum())
print("1-SE beats minimum:", (errors["1-SE"] < errors["minimum"]).sum())
report(leaf5_trials)

# %% [markdown]
# These limits already hold the tree back, so there is less to gain. The minimum still beats the
# unpruned tree on 79 surveys. The 1-SE tree does so on 47, about half, so what we saw on our own
# survey was nothing unusual. It gets close to the unpruned tree's error with 6.3 leaves in place
# of 25.8.
#
# The 1-SE rule is not free. It loses to the minimum on 68 surveys and wins on 18; on the rest they
# are the same tree. So take the minimum if you only want predictions. Take the 1-SE tree if
# someone will read it, and a little accuracy is worth giving up for fewer leaves.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Compare the two tables. Which of the three trees gained most from the larger
# leaves?
#
# <details><summary>The 1-SE tree</summary>
#
# No. Its mean error hardly moved. Pruning had already removed most of the tiny leaves.
#
# </details>
# <details><summary>The minimum</summary>
#
# No. Its mean error hardly moved. Pruning had already removed most of the tiny leaves.
#
# </details>
# <details><summary>The unpruned tree</summary>
#
# Yes. The leaf size was its only defence against overfitting. A pruned tree depends much less on
# the limits that it was grown with.
#
# </details>

# %% [markdown]
# ### Pruning against early stopping
#
# Is pruning better than stopping early? Give both methods the same alpha. Early stopping refuses a
# split that gains less than alpha, and pruning removes a branch that saves less than alpha per
# extra leaf. scikit-learn has both, on its scale of $\alpha / n$, so we can change that one
# setting and nothing else. It is quicker on plain arrays, in which our first two columns are the
# predictors and the third is the biomass.


# %%
def sklearn_rmse(seen, unseen, **penalty):
    tree = DecisionTreeRegressor(random_state=0, **leaf5, **penalty)
    tree.fit(seen[:, :2], seen[:, 2])
    missed_by = unseen[:, 2] - tree.predict(unseen[:, :2])
    return np.sqrt(np.mean(missed_by**2))


# %% [markdown]
# We try five values of alpha on every survey, each twice the one before.

# %%
scores = []
for survey in surveys:
    seen, unseen = (quadrats.to_numpy() for quadrats in survey)
    for alpha in [5, 10, 20, 40, 80]:
        per_row = alpha / len(seen)
        stopped = sklearn_rmse(seen, unseen, min_impurity_decrease=per_row)
        pruned = sklearn_rmse(seen, unseen, ccp_alpha=per_row)
        scores.append((alpha, stopped, pruned))

# %% [markdown]
# For each alpha, here are the mean test errors, and the number of surveys that each method won. On
# the rest they tied.

# %%
columns = ["alpha", "early stopping", "pruning"]
scores = pd.DataFrame(scores, columns=columns)
lead = scores["early stopping"] - scores["pruning"]
means = scores.groupby("alpha").mean()
scores["stopping won"] = lead < -1e-9
scores["pruning won"] = lead > 1e-9
wins = scores.groupby("alpha")[["stopping won", "pruning won"]].sum()
means.round(3).join(wins)

# %% tags=["hide-input"]
ax = charts.lines(means, "mean test RMSE (biomass units)", log=True)
ax.set_xticks(means.index)
ax.set_xlabel("alpha (log scale)")
show(
    ax,
    "pruning-and-early-stopping",
    title="Too high an alpha hurts early stopping far more than pruning",
    caption="Both methods on the same fresh surveys, with at least five quadrats in a leaf.",
    alt="Two curves of test error against alpha. They run together at low values. At high ones "
    "the curve for early stopping climbs steeply, while that for pruning rises only a little.",
)

# %% [markdown]
# At its best alpha, early stopping is about as good as pruning: 2.557 against 2.550. At lower
# values the two usually tie, and otherwise early stopping tends to be slightly ahead. Pruning
# sometimes keeps a weak split for the sake of lower ones that only fit noise.
#
# The difference comes when alpha is too high. At 80, pruning wins 64 surveys and hardly ever
# loses. As in XOR, the first splits of a biomass tree can be weaker than the ones that they lead
# to, and early stopping never gets past them. So on these data pruning's merit is that it is
# *forgiving*: it does well over a much wider range of alpha. That matters, because we never know
# the best value.

# %% [markdown] tags=["quick-question"]
# **Quick question.** At the same alpha and the same limits, the two methods give different trees.
# Which has more leaves?
#
# <details><summary>The one that stopped early</summary>
#
# No. Each of its splits gains more than alpha and so pays for its own leaf. Pruning keeps them
# all.
#
# </details>
# <details><summary>The pruned one</summary>
#
# Yes. It has all the splits of the other, and it also keeps a weak split when the splits below
# make up for it.
#
# </details>
# <details><summary>It could be either</summary>
#
# No. Each split that early stopping accepts pays for its own leaf, so pruning has no reason to
# remove it.
#
# </details>

# %% [markdown]
# ### Can you quote the table's error?
#
# `xerror` comes from held-out rows, so it is tempting to report it as the error on new quadrats.
# But we *chose* our row for its low `xerror`, and a low score is partly luck. `try_pruning` also
# noted each row's claimed `xerror`, and its tree's real error on the test quadrats, on the same
# scale. The gap is the real error minus the claim.

# %%
gaps = leaf5_trials["real"] - leaf5_trials["claimed"]
claims = pd.DataFrame({"claimed": leaf5_trials["claimed"].mean()})
claims["real"] = leaf5_trials["real"].mean()
claims["gap"] = gaps.mean()
claims["SE of the gap"] = gaps.sem()
print(f"minimum: standard deviation {gaps['minimum'].std():.3f}")
claims.round(3)

# %% [markdown]
# Nobody chose the unpruned row, and on average its claim is about right. The two chosen rows both
# claim a little less error than their trees really make. For the minimum, the claim is 0.673 and
# the gap is 0.022, too small to be measured well with a standard error of 0.013.
#
# So the optimism of choosing is slight here. On any one survey chance matters more, in either
# direction: the minimum's gap has a standard deviation of 0.126. The optimism can be much worse
# when the candidates are many and the pattern is weak, as
# [lesson 6](06_tuning_and_honest_error.ipynb) shows.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You must report how well your pruned tree predicts. Which number is free of
# the luck of the choice?
#
# <details><summary>The lowest <code>xerror</code> in the table</summary>
#
# No. It was picked for being the lowest, so good luck had a part in it.
#
# </details>
# <details><summary>Its error on a test set that played no part in the choice</summary>
#
# Yes. It is still a noisy number, above all on a small test set, but nothing has tilted it.
#
# </details>
# <details><summary>The chosen row's <code>rel_error</code></summary>
#
# No. That is a training error, the most optimistic of the three.
#
# </details>

# %% [markdown]
# ### All of it in one call
#
# Grow, cross-validate, apply the 1-SE rule, prune: `cp="1se"` does all four, and `cp="minimum"`
# takes the minimum instead. Now that the method has been assessed, the test quadrats have done
# their job, so we fit the final tree on the whole survey. The cp table is kept as `cp_table_`.

# %%
survey = tl.load_biomass()
survey_folds = RRandom(2020).folds(len(survey))
survey_1se = tl.RegressionTree(cp="1se", cv=survey_folds, **leaf5)
survey_1se.fit(survey[predictors], survey["biomass"])
for rule, row in three_rows(survey_1se.cp_table_).items():
    print(f"{rule}: {row['leaves']:.0f} leaves")
print(f"the fitted tree has {survey_1se.n_leaves_}")

# %% [markdown]
# Of 36 leaves, the minimum would keep 12, and the 1-SE rule keeps 8. You can leave `cv` out, and
# treelab will deal ten folds itself.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You score `survey_1se` on `test`. What kind of error is that?
#
# <details><summary>A test error, as before</summary>
#
# No. The name of the table has not changed, but this tree was fitted on the whole survey, those
# quadrats included.
#
# </details>
# <details><summary>A training error</summary>
#
# Yes. This tree has seen those quadrats. What we know about its error on new ones comes from
# testing the method.
#
# </details>
# <details><summary>A cross-validated error</summary>
#
# No. Cross-validation chose its size, but the final tree was fitted on every quadrat.
#
# </details>

# %% [markdown]
# ### Summary of the comparisons
#
# - On our surveys, pruning nearly always beat an unpruned tree with tiny leaves. The minimum
#   predicted a little better than the 1-SE tree, and had more leaves.
# - At its best alpha, early stopping did about as well. It suffered far more from too high a one.
# - `cp="1se"` and `cp="minimum"` grow, cross-validate and prune in one call.
#
# ### Pitfalls in using a pruned tree
#
# - **Keeping the unpruned tree.** Its lowest splits may fit nothing but noise, and they invite
#   readers to believe them.
# - **Quoting `rel_error` for new rows.** It is a training error. `xerror` is far closer, but it
#   helped to choose the tree. Report a test score if you can.
#
# ### Exercises on using a pruned tree

# %% [markdown]
# ### Exercise 4.2 ★★ What does the table claim?
#
# A share of the root's error means little to an ecologist. What RMSE, in units of biomass, does
# `table` claim for the 1-SE tree on held-out quadrats? Work it out from `table` and `y` alone, to
# three decimals. Remember that it is only a claim, from the same folds that chose the tree.
#
# <details><summary>Hint</summary>
#
# Undo the division by the root's error. Then turn what you have into an RMSE.
#
# </details>

# %%
claimed_rmse = ...
check("4.2", claimed_rmse)


# %% tags=["hide-cell"]
# Solution to exercise 4.2
def solution():
    # These folds also chose the tree. Such claims are a little optimistic
    # on average, but any one of them may err either way.
    mean_loss = tl.one_se_rule(table)["xerror"] * sse(y) / len(y)
    print(f"{np.sqrt(mean_loss):.3f}")
    return np.sqrt(mean_loss)


with folded():
    check("4.2", solution())

# %% [markdown]
# ### Exercise 4.8 ★★ Prune a tree for the penguins
#
# Predict the penguins' body mass from the three measurements below. Grow a tree with `cp=0` and
# the default node sizes, make its cp table with the default folds, and prune it by the 1-SE rule.
# Give its number of leaves, and its prediction for `bird` in grams, to one decimal.
#
# Then write two sentences for a colleague, who asks why you did not keep the tree with the lowest
# `xerror`.
#
# <details><summary>Hint</summary>
#
# You need `tl.cp_table`, `tl.one_se_rule` and `prune`, in that order. For the sentences, compare
# the two rows of the table.
#
# </details>

# %%
penguins = tl.load_penguins().dropna(subset="body_mass")
sizes = penguins[["bill_length", "bill_depth", "flipper_length"]]
bird = pd.DataFrame([[47.0, 15.0, 216.0]], columns=sizes.columns)
n_leaves = ...
grams = ...
check("4.8", (n_leaves, grams))


# %% tags=["hide-cell"]
# Solution to exercise 4.8
def solution():
    unpruned = tl.RegressionTree(cp=0).fit(sizes, penguins["body_mass"])
    table = tl.cp_table(unpruned, sizes, penguins["body_mass"])
    rows = pd.DataFrame(three_rows(table)).T
    print(rows[["leaves", "xerror", "xstd"]].round(3))
    pruned = unpruned.prune(cp=tl.one_se_rule(table)["cp"])
    return pruned.n_leaves_, pruned.predict(bird)[0]


with folded():
    check("4.8", solution())

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The smaller tree's cross-validated error is within one standard error of the lowest, so these
# birds give little reason to prefer the larger tree, and the smaller one is easier to read. It may
# predict slightly worse, so if you only want predictions, the minimum is a reasonable choice too.
#
# Look for:
#
# - The gap in `xerror` is set against `xstd`.
# - The gain is a simpler tree. There is no claim that it predicts better.
#
# </details>

# %% [markdown]
# ### Exercise 4.9 ★ One survey against many
#
# On our own test set, the unpruned tree beat the 1-SE tree. A colleague concludes that pruning
# does harm. Reply in two or three sentences, using this part's results.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# One small test set shows only what happened once. Over fresh surveys with the same limits, each
# of those two trees won about half the time, and the 1-SE tree had about a quarter of the leaves.
# Pruning at the minimum beat the unpruned tree on most surveys, and with tiny leaves both rules
# did.
#
# Look for:
#
# - One comparison is set against many paired ones.
# - The 1-SE rule is told apart from the minimum.
# - What pruning gains depends on the limits that the tree was grown with.
#
# </details>

# %% [markdown]
# Next, [lesson 5](05_pruning_a_classifier.ipynb) prunes and reads a tree for the Titanic.
