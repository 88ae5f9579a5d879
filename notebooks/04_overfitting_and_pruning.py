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
# # Lesson 4. Overfitting and pruning
#
# A tree can fit the biomass plots perfectly, if we let it. How many leaves should it have to
# predict *new* plots well?
#
# By the end you can prune a tree by hand, read a cp table, and choose a size by cross-validation
# and the 1-SE rule. Allow about 75 minutes.
#
# ## Hold some plots back
#
# To learn how a tree does on new plots, we hide some from it. It is fitted on the **training set**
# and scored on the **test set**. The score is the root mean squared error, or **RMSE**, which is
# in the units of the target.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import RRandom, biomass_split, charts, check, folded, illustrations, show

train, test = biomass_split()
predictors = ["temperature", "moisture"]
X, y = train[predictors], train["biomass"]
print(f"{len(train)} plots for training, {len(test)} for testing")


# %% [markdown]
# We compare two extremes on the 160 training plots: a stump, and a tree with almost no limits.
# `predict` picks its columns by name, so it can be given the whole table.


# %%
def rmse(tree, plots):
    return np.sqrt(np.mean((plots["biomass"] - tree.predict(plots)) ** 2))


def describe(tree):
    return f"{tree.n_leaves_} leaves: training {rmse(tree, train):.3f}, test {rmse(tree, test):.3f}"


stump = tl.RegressionTree(max_depth=1).fit(X, y)
full = tl.RegressionTree(cp=0, min_samples_split=4, min_samples_leaf=2).fit(X, y)
for name, tree in {"stump": stump, "full": full}.items():
    print(name, describe(tree))

# %% [markdown]
# The stump **underfits**: it is too simple to follow the pattern, and scores 3.068 on the test
# plots. The full tree has 70 leaves and a training error of only 0.913, but its test error is
# 2.661. That gap is **overfitting**. Its small leaves have learnt the noise of particular plots,
# and new plots bring new noise.
#
# How well could any model do? The data are simulated, so we can predict with the true mean itself.

# %%
floor = np.sqrt(np.mean((test["biomass"] - test["true_mean"]) ** 2))
print(f"{floor:.3f}")

# %% [markdown]
# Even the truth scores 2.132. This is the **noise floor**. A training error far below the floor is
# a sure sign of memorising.
#
# ## Why not just stop early?
#
# The obvious cure is to stop growing when the best split gains too little. It fails because a weak
# split can sit above strong ones. The starkest case is the pattern called **XOR**, in which the
# target is high when exactly one of two switches is on.

# %%
xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 10, 10, 0]})
xor_tree = tl.RegressionTree(cp=0, min_samples_split=2).fit(xor[["a", "b"]], xor["y"])
xor_tree.nodes().dropna(subset="question").set_index("question")[["gain"]]

# %% [markdown]
# The first split gains 0, since either switch alone leaves the same mean on both sides. Any rule
# that stops at a small gain stops there. Yet each of the next splits gains 50, and together they
# remove all the error. The biomass regimes are a milder case of the same thing.
#
# So CART grows a tree that is too large, and then cuts it back. This is **pruning**. It judges
# each branch by all that the branch achieves.
#
# ## A price for each leaf
#
# To **collapse** a node is to remove everything below it and make it a leaf. A **subtree** is what
# remains after collapsing some nodes. Smaller subtrees always have at least as much training
# error, so to give them a chance we charge a price $\alpha \ge 0$ for every leaf:
#
# $$ R_\alpha(T) = \text{SSE}(T) + \alpha \, |T| . $$
#
# Here $\text{SSE}(T)$ is summed over the leaves of the subtree $T$, and $|T|$ is their number.
# **Cost-complexity pruning** takes the subtree with the lowest $R_\alpha$, and the smallest one if
# several tie. An extra leaf must save more than $\alpha$ to earn its place. At $\alpha = 0$ every
# useful branch stays. Once $\alpha$ reaches the SSE of the root, no split can pay.
#
# Let us work through a tree that is small enough to check with a pencil.

# %%
toy = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [1, 3, 14, 8, 8, 14]})
toy_tree = tl.RegressionTree(cp=0, min_samples_split=2).fit(toy[["x"]], toy["y"])

# %% tags=["hide-input"]
ax = tl.plot_tree(toy_tree)
show(
    ax,
    "toy-tree",
    title="Five leaves fit six rows exactly",
    caption="The toy tree. Its right branch needs two splits to set the two middle values apart.",
    alt="The root sends the two low values left, where one more split parts them. On the "
    "right, one split peels off a high value and another parts the two equal values from "
    "the last high one.",
)

# %% [markdown]
# For hand work we write a leaf as a list of its targets, and a split as a pair of branches. `low`
# is the root's left child, `high` is its right child, and `inner` is the last split below `high`.

# %%
low, inner = ([1], [3]), ([8, 8], [14])
high = ([14], inner)
whole = (low, high)


def leaves(branch):
    return [branch] if isinstance(branch, list) else leaves(branch[0]) + leaves(branch[1])


def sse(values):
    return np.sum((values - np.mean(values)) ** 2)


# %% [markdown]
# ### The weakest link
#
# Take a node $t$, with the branch $T_t$ below it. Kept, the branch costs
# $\text{SSE}(T_t) + \alpha |T_t|$. Collapsed, it costs $\text{SSE}(t) + \alpha$, where
# $\text{SSE}(t)$ is that of all its rows around their one mean. The two are equal when $\alpha$
# reaches
#
# $$ g(t) = \frac{\text{SSE}(t) - \text{SSE}(T_t)}{|T_t| - 1} . $$
#
# This **strength** is the error that the branch saves for each leaf that it adds. Take `high`,
# whose four values have a mean of 11 and an SSE of 36. Its three leaves have no error at all, so
# its strength is $36 / (3 - 1) = 18$.


# %%
def strength(branch):
    parts = leaves(branch)
    saved = sse(np.concatenate(parts)) - sum(sse(part) for part in parts)
    return saved / (len(parts) - 1)


values = np.concatenate(leaves(high))
print(f"high: mean {values.mean():.0f}, SSE {sse(values):.0f}, {len(leaves(high))} leaves")
branches = {"whole": whole, "low": low, "high": high, "inner": inner}
print({name: float(strength(branch)) for name, branch in branches.items()})

# %% [markdown]
# As the price rises from zero, the first branch to stop paying is the **weakest link**. Here it is
# `low`, at 2. Collapse it, and work out the strengths again, because those above it have changed.

# %%
whole = ([1, 3], high)
print(f"whole {strength(whole):.0f}, high {strength(high):.0f}, inner {strength(inner):.0f}")

# %% [markdown]
# Now `high` is weakest, at 18. It goes before `inner`, whose strength is 24, and takes `inner`
# with it. Two leaves vanish in one step. Had several links tied, we would have collapsed them
# together.

# %%
whole = ([1, 3], [14, 8, 8, 14])
print(f"whole {strength(whole):.0f}")

# %% [markdown]
# The last split holds out until 108. treelab calls this sequence the **pruning path**, and lists
# it from the root upwards.

# %%
toy_path = toy_tree.pruning_path().set_index("leaves")
toy_path[["alpha", "cp", "rel_error"]].round(3)

# %% [markdown]
# There are our three prices, 108, 18 and 2. Each `alpha` is the lowest price at which its row's
# tree is the best. The subtrees are **nested**: each is cut from the next larger one, so a branch
# that has gone never comes back. Some sizes are the best at no price, and do not appear.

# %% tags=["hide-input"]
prices = pd.Index(np.linspace(0, 125, 126), name="alpha, the price of a leaf")
errors = toy_path["rel_error"] * sse(toy["y"])
costs = pd.DataFrame({f"{n} leaves": error + prices * n for n, error in errors.items()}, prices)
ax = illustrations.cheapest_lines(
    costs.rename(columns={"1 leaves": "1 leaf"}),
    "SSE + alpha × leaves",
    top=330,
    bends=toy_path["alpha"].round()[:-1],
)
show(
    ax,
    "cost-of-each-subtree",
    title="As leaves get dearer, smaller trees take over",
    caption="The cost of each subtree is a straight line whose slope is its number of leaves. The "
    "lowest line, drawn thick, changes at 2, 18 and 108.",
    alt="Four rising lines. The steepest is lowest only at the far left; then ever flatter "
    "lines take over, ending with the single leaf.",
)

# %% [markdown]
# ### Three names for the price
#
# Our $\alpha$ is in squared units of the target per leaf, which makes it hard to carry from one
# problem to another. The **complexity parameter**, `cp`, is $\alpha$ as a share of the root's
# error, and it is what treelab and rpart take. Their default of 0.01 demands that each leaf remove
# 1% of it. In the same way `rel_error` is the training error as a share of the root's.
#
# scikit-learn divides the SSE by the number of rows, so its `ccp_alpha` is $\alpha / n$. The trees
# are the same.

# %%
from sklearn.tree import DecisionTreeRegressor

theirs = DecisionTreeRegressor().cost_complexity_pruning_path(toy[["x"]], toy["y"])
print("ccp_alpha × n:", (theirs.ccp_alphas * len(toy)).round(6))
print("default cp:", tl.RegressionTree().cp)

# %% [markdown]
# ## Along the path
#
# Back to the biomass. We grow a large tree with moderate node sizes, and score every subtree on
# its path. `prune` returns a new tree and leaves the old one as it is.

# %%
large = tl.RegressionTree(cp=0, min_samples_split=10, min_samples_leaf=5).fit(X, y)
subtrees = {n: large.prune(leaves=n) for n in large.pruning_path()["leaves"]}
curves = pd.DataFrame(
    [(n, rmse(tree, train), rmse(tree, test)) for n, tree in subtrees.items()],
    columns=["number of leaves", "training", "test"],
).set_index("number of leaves")
curves.loc[[1, curves["test"].idxmin(), large.n_leaves_]].round(3)

# %% [markdown]
# Training error can only fall along the path. Test error falls to 2.330 at 11 leaves, and climbs
# back to 2.541 at 28. We will draw both curves shortly.
#
# It is tempting to pick the lowest test error and stop. But then the test plots would have helped
# to build the tree, and could no longer give it an honest score. No formula gives the right price
# either. We must find it from the training plots alone.
#
# ## Cross-validation
#
# We could set aside a third part of the data, a **validation set**, to compare the prices on. But
# we have too few plots to spare, so we let them take turns. Deal the training plots into ten
# **folds**. Hold one fold out, grow and prune a tree on the other nine, and record each held-out
# plot's squared error, which we call its **loss**. Do that for every fold, and each plot has been
# predicted once by a tree that never saw it. This is **cross-validation**.
#
# A fold's tree sees nine tenths of the rows, and so about nine tenths of the SSE. We shrink the
# price to match. `RRandom` deals the folds as R would, and its **seed** makes it deal the same
# ones on every run.

# %%
from sklearn.base import clone

folds = RRandom(2020).folds(len(X))


def held_out_losses(alpha):
    losses = np.empty(len(X))
    for kept, held in folds.split():
        tree = clone(large).fit(X.iloc[kept], y.iloc[kept])  # clone copies the settings
        fold_alpha = alpha * len(kept) / len(X)
        cp = fold_alpha / sse(y.iloc[kept])
        losses[held] = (y.iloc[held] - tree.prune(cp=cp).predict(X.iloc[held])) ** 2
    return losses


# %% [markdown]
# Each fold grows its own tree, so what we are testing is a price and not one particular subtree. A
# row of the path is best over a range of prices, from its own `alpha` to that of the row above.
# Prices span orders of magnitude, so we test it at their middle on a log scale, which is the
# square root of their product. Here is one row, picked by its number of leaves.

# %%
alphas = large.pruning_path().set_index("leaves")["alpha"]
row, row_above = 4, 3
losses = held_out_losses(np.sqrt(alphas[row] * alphas[row_above]))
print(f"xerror {losses.sum() / sse(y):.4f}, xstd {losses.std() * np.sqrt(len(y)) / sse(y):.4f}")

# %% [markdown]
# The cross-validated error, `xerror`, is again a share of the root's training error: 0.6944. Its
# **standard error**, `xstd`, says roughly how far it would move with another sample of plots. For
# a sum of $n$ losses that is $\sqrt{n}$ times their standard deviation, and on the same scale it
# comes to 0.0820.
#
# `tl.cp_table` does this for every row of the path. It takes only the settings from the tree that
# it is given, and fits afresh. Here are its first rows; find ours among them.

# %%
table = tl.cp_table(large, X, y, cv=folds)
table.set_index("leaves")[["cp", "rel_error", "xerror", "xstd"]].head(9).round(4)

# %% [markdown]
# `rel_error` keeps falling, as training error must. `xerror` starts at 1.0067, a little worse than
# the root's training error, because each fold's mean comes from other plots. It drops to 0.6944
# and then only wobbles, by much less than its standard error. One could simply stop adding leaves
# where it first rises, but a wobble may hide a lower point further on.
#
# ## The 1-SE rule
#
# When the curve is that flat, the position of its minimum is mostly luck. The **one-standard-error
# rule**, from Breiman and his co-authors, treats all trees within one standard error of the
# minimum as equally good, and takes the smallest of them.

# %%
best = table.loc[table["xerror"].idxmin()]
limit = best["xerror"] + best["xstd"]
chosen = table[table["xerror"] <= limit].iloc[0]
print(f"minimum {best['xerror']:.4f} at {best['leaves']:.0f} leaves; limit {limit:.4f}")
print(f"by hand {chosen['leaves']:.0f} leaves; treelab {tl.one_se_rule(table)['leaves']:.0f}")

# %% [markdown]
# The minimum is at 10 leaves, and the first row under the limit of 0.7649 has 4. Now that the
# choice is made, the test plots may speak.

# %%
pruned = large.prune(cp=chosen["cp"])
print(describe(pruned))
print(f"test error of full {rmse(full, test):.3f}, of large {rmse(large, test):.3f}")
print(f"best on the path: {curves['test'].min():.3f}")

# %% tags=["hide-input"]
ax = charts.lines(curves, "RMSE (biomass units)")
charts.mark(ax, "noise floor", y=floor)
charts.mark(ax, "1-SE choice", pruned.n_leaves_, rmse(pruned, test))
show(
    ax,
    "training-and-test-error",
    title="Training error keeps falling, but test error turns back up",
    caption="Every subtree on the pruning path. The circle marks the tree that cross-validation "
    "and the 1-SE rule chose.",
    alt="Two curves of error against the number of leaves. The training curve falls steadily, "
    "to below the noise floor. The test curve falls, reaches a shallow minimum and "
    "rises. The chosen tree is well to the left of that minimum.",
)

# %% [markdown]
# With 4 leaves, the pruned tree scores 2.600. That beats the full tree, at 2.661. But it does not
# beat the large tree that it was cut from, at 2.541, and it is far from the best on its path,
# 2.330. Was the rule unlucky, or is it too cautious?
#
# ## One split of the data is noisy
#
# A single test set cannot tell us. So we repeat the whole procedure on many random divisions of
# the plots, and each time score three choices from the large tree's path on the plots held back.
# The full tree, with its tiny nodes, joins them.

# %%
plots, results = tl.load_biomass(), []
for seed in range(100):
    some = plots.sample(len(train), random_state=seed)
    data = some[predictors], some["biomass"]
    grown, cv = clone(large).fit(*data), tl.cp_table(large, *data)
    rivals = {
        "1-SE rule": grown.prune(cp=tl.one_se_rule(cv)["cp"]),
        "minimum": grown.prune(cp=cv["cp"][cv["xerror"].idxmin()]),
        "large": grown,
        "full": clone(full).fit(*data),
    }
    for rule, tree in rivals.items():
        results.append((seed, rule, tree.n_leaves_, rmse(tree, plots.drop(some.index))))

# %% [markdown]
# Here are the averages over the 100 divisions, with the standard deviation of the test error.

# %%
results = pd.DataFrame(results, columns=["seed", "rule", "leaves", "test"])
errors = results.pivot(index="seed", columns="rule", values="test")[list(rivals)]
print("the minimum beats the 1-SE rule", (errors["minimum"] < errors["1-SE rule"]).sum(), "times")
sizes = results.groupby("rule")["leaves"].mean().round(1)
errors.agg(["mean", "std"]).T.round(3).assign(leaves=sizes)

# %% tags=["hide-input"]
ax = charts.strips(errors, "test RMSE (biomass units)")
show(
    ax,
    "many-divisions",
    title="One division says little; many show the differences",
    caption="Each dot is one division into training and test plots.",
    alt="Four overlapping rows of dots, one for each kind of tree. The full tree is worst. "
    "Their means differ by much less than the width of any row.",
)

# %% [markdown]
# A single test score has a standard deviation of 0.244 or more, so one division could have put
# these trees in any order. Over many, a pattern appears.
#
# Overfitting has a real cost: the full tree is worst, at 2.840. The 1-SE rule has a smaller one.
# It averages 2.661 against 2.566 for the minimum, which beats it in 70 of the divisions, and in
# return it gives a tree half the size. The large tree predicts about as well as the minimum,
# because its node sizes already hold it back, but it needs twice the leaves.
#
# So take the minimum if you only want predictions. Take the 1-SE tree if someone will read it,
# since it drops the ragged lower splits that another sample would not repeat.
#
# ## The final tree
#
# Once the method has been assessed, we refit on all the plots, since more data support more
# leaves. `tl.plot_cp` draws the table.

# %%
data = plots[predictors], plots["biomass"]
final = tl.cp_table(large, *data, cv=RRandom(2020).folds(len(plots)))
final_tree = clone(large).fit(*data).prune(cp=tl.one_se_rule(final)["cp"])
print("unpruned:", final["leaves"].max(), "leaves")
print("minimum: ", final["leaves"][final["xerror"].idxmin()], "leaves")
print("1-SE:    ", final_tree.n_leaves_, "leaves")

# %% tags=["hide-input"]
ax = tl.plot_cp(final)
show(
    ax,
    "biomass-cp-plot",
    title="The 1-SE rule takes the first tree under the dashed line",
    caption="Cross-validation on all the plots. The band is one standard error either way, and "
    "the top axis gives each tree's cp.",
    alt="Cross-validated error falls steeply and then flattens, while training error keeps "
    "falling. The minimum is at 12 leaves, and the first point under the dashed limit is "
    "at 8.",
)

# %% [markdown]
# Of 36 leaves, the minimum keeps 12 and the 1-SE rule keeps 8.
#
# ## Summary
#
# - Training error always favours the larger tree. Only rows held out can show overfitting.
# - Grow large and prune back, because a weak split may lead to strong ones.
# - Collapsing the weakest link again and again gives the best subtree for every price $\alpha$.
# - Cross-validation chooses the price. The 1-SE rule then takes the smallest tree that is about as
#   good as the best.
#
# ## Pitfalls
#
# - **Keeping the unpruned tree.** Its lowest splits describe noise, and they invite readers to
#   believe them. With small nodes they raise the test error too.
# - **Quoting `rel_error` for new plots.** It only describes the training plots. Use `xerror`.
# - **Choosing on the test set.** Its score is then no longer honest.
# - **Leaving `cp` at its default for `cp_table`.** The path then stops at that price. Give the
#   tree `cp=0` first.
# - **Typing in a rounded `cp`.** Each is the very edge of its range, so rounding it down gives the
#   next larger tree. Use `chosen["cp"]`, or `prune(leaves=...)`.
# - **Mixing up `alpha`, `cp` and `ccp_alpha`.** They are one price on three scales.
#
# ## Exercises
#
# ### Exercise 4.1 ★ Change the scale
#
# You pruned a tree on the training plots `X`, `y` with the `cp` below. Which `ccp_alpha` gives the
# same tree in scikit-learn, if the node sizes are the same too?
#
# <details><summary>Hint</summary>
#
# Go by way of $\alpha$. The root's error is `sse(y)`.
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
# ### Exercise 4.2 ★★ From the table to biomass
#
# A colleague has no test set, and asks what RMSE to expect of the 1-SE tree on new plots. Work it
# out from `table` and `y` alone.
#
# <details><summary>Hint</summary>
#
# Undo the division by the root's error to get an SSE. Then turn that into an RMSE.
#
# </details>

# %%
expected_rmse = ...
check("4.2", expected_rmse)


# %% tags=["hide-cell"]
# Solution to exercise 4.2
def solution():
    answer = np.sqrt(tl.one_se_rule(table)["xerror"] * sse(y) / len(y))
    print(f"{answer:.3f}")
    return answer


with folded():
    check("4.2", solution())


# %% [markdown]
# ### Exercise 4.3 ★★ The best subtree at a price
#
# `errors` is a dictionary from the number of leaves of each subtree to its SSE. Return the number
# of leaves of the subtree that cost-complexity pruning picks at `alpha`.
#
# <details><summary>Hint</summary>
#
# Work out each subtree's cost. What does the definition say about ties?
#
# </details>


# %%
def best_size(errors, alpha):
    return ...


check("4.3", best_size)


# %% tags=["hide-cell"]
# Solution to exercise 4.3
def solution(errors, alpha):
    return min(errors, key=lambda size: (errors[size] + alpha * size, size))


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
    return min(strength(branch), solution(branch[0]), solution(branch[1]))


with folded():
    check("4.4", solution)

# %% [markdown]
# Next, [lesson 5](05_pruning_a_classifier.ipynb) prunes and reads a tree for the Titanic.
