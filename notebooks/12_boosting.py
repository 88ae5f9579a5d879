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
# %% [markdown] unchecked={"80": "an estimate of working time", "90": "an estimate of working time"}
# # Lesson 12. Boosting
#
# The forest of [lesson 11](11_random_forests.ipynb) priced a house by averaging large trees, each
# grown with no thought for the others. Could tiny trees do better, if each one worked on the
# mistakes of those before it?
#
# By the end you can:
#
# - boost trees with a pencil, and then with a short loop;
# - choose the learning rate, the number of rounds and the depth, and say what each one does;
# - adapt the loop to classes, and explain the "gradient" in gradient boosting;
# - use scikit-learn's fast version, and compare it fairly with a tree, a forest and a linear
#   model.
#
# Allow about 80 minutes for the first part and 90 for the second, exercises included.
#
# ## Part 1. Learning from what is left
#
# ### Two rounds with a pencil
#
# Here are six made-up houses, with prices in thousands of dollars. Our first prediction is the
# same for all of them: their mean price. What it leaves unexplained, the price minus the
# prediction, is each house's **residual**.

# %%
import numpy as np
import pandas as pd

import treelab as tl
from treelab.course import charts, check, folded, load_ames, show, slider
from treelab.course.pictures import ensembles

# %%
tiny = pd.DataFrame({"area": [800, 1000, 1400, 1800, 2200, 2600]})
price = np.array([90, 90, 190, 190, 300, 340])
guess = np.full(6, price.mean())
tiny.assign(price=price, prediction=guess, residual=price - guess)

# %% [markdown]
# The residuals have a pattern: we guess too high for small houses, and too low for large ones. A
# tree can learn a pattern. So we fit a stump, *with the residuals as its target*.


# %%
def small_tree(depth):
    tree = tl.RegressionTree(max_depth=depth, min_samples_split=2)
    return tree.set_params(cp=0, max_surrogates=0)


def one_round(guess):
    stump = small_tree(1).fit(tiny, price - guess)
    table = tiny.assign(residual=price - guess, stump=stump.predict(tiny))
    return table.assign(prediction=guess + 0.5 * table["stump"])


first = one_round(np.full(6, 200))
first

# %% [markdown]
# The stump parts the four smaller houses from the two larger ones. Its leaves hold their mean
# residuals. The mean of $-110$, $-110$, $-10$ and $-10$ is $-60$, and the mean of $100$ and $140$
# is $120$.
#
# That is advice: lower these prices, and raise those. We take only *half* of it, for a reason
# that we will come to. The smaller houses go to $200 + 0.5 \times (-60) = 170$, and the larger
# ones to $200 + 0.5 \times 120 = 260$.
#
# That was one **round**. Now work out the new residuals, and do it again.

# %%
second = one_round(first["prediction"])
second

# %% [markdown]
# The largest errors have changed, so the second stump cuts somewhere else. It finds that the two
# smallest houses are still 80 too high, and the others on average 40 too low. Half of that advice
# gives predictions of 130, 190 and 280. Two stumps have made three levels of price, which neither
# could make alone.

# %%
for predicted in [guess, first["prediction"], second["prediction"]]:
    print(f"SSE {np.sum((price - predicted) ** 2):.0f}")

# %% [markdown]
# The SSE has fallen from 54000 to 21600, and then to 7200. This is boosting. The share of each
# tree's advice that we take is the **learning rate**, $\nu$. If $F_m$ is the prediction after $m$
# rounds, and $h_m$ is the tree fitted to the residuals $y - F_{m-1}$, then
#
# $$ F_0 = \bar y , \qquad F_m(x) = F_{m-1}(x) + \nu \, h_m(x) . $$
#
# Each round moves every leaf's mean residual towards zero, and leaves the spread within the leaf
# as it was. So at any rate up to one, the training SSE can never rise.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You take the last stump out of a boosted model, and ask it about a house.
# What does its answer mean?
#
# <details><summary>It is a rough price</summary>
#
# No. That is true of a tree in a forest. This stump never saw the prices, and its answer may well
# be negative.
#
# </details>
# <details><summary>It is a correction to the earlier rounds</summary>
#
# Yes. It estimates how far they are still out. That is why we add boosted trees, where a forest
# averages them.
#
# </details>
# <details><summary>It is the final prediction</summary>
#
# No. That needs the starting mean and every one of the stumps.
#
# </details>

# %% [markdown]
# ### Round by round
#
# The loop is as short as the formula. (If you did exercise 8.3, you have met it.) It returns all
# that we need for predicting: the starting value, the rate and the trees.


# %%
def boost(X, y, rounds, rate, depth):
    predicted = np.full(len(y), y.mean())
    trees = []
    for _ in range(rounds):
        tree = small_tree(depth).fit(X, y - predicted)
        predicted += rate * tree.predict(X)
        trees.append(tree)
    return y.mean(), rate, trees


# %% [markdown]
# To predict, add up the corrections. A running sum gives the prediction at every stage for no
# extra work. Row $m$ of the result is $F_m$, so the last row is the finished model.


# %%
def stages(model, new):
    start, rate, trees = model
    steps = [rate * tree.predict(new) for tree in trees]
    return start + np.cumsum([np.zeros(len(new)), *steps], axis=0)


stages(boost(tiny, price, rounds=2, rate=0.5, depth=1), tiny)

# %% [markdown]
# Those are our pencil's predictions. Now take the real houses, prepared as in
# [lesson 11](11_random_forests.ipynb). Boosting fits a great many trees, so until the final
# comparison we train on only 500 houses, and test on the rest.

# %%
from sklearn.model_selection import train_test_split

houses = load_ames().query("living_area <= 4000")
X = houses.drop(columns=["sale_price", "neighbourhood"])
y = houses["sale_price"].to_numpy() / 1000
repeats = []
for seed in range(5):
    parts = train_test_split(X, y, train_size=500, random_state=seed)
    repeats.append(parts)
X_train, X_test, y_train, y_test = repeats[0]

# %% [markdown]
# To watch the loop at work, we start smaller still, with one predictor and 80 houses. The stump
# in the lower panel, at half its height, is what the next round adds to the upper panel. The
# slider takes the first rounds one at a time, and then jumps ahead.

# %%
areas = X_train[["living_area"]].head(80)
prices = y_train[:80]
on_area = boost(areas, prices, rounds=400, rate=0.5, depth=1)

# %% tags=["hide-input"]
grid = pd.DataFrame({"living_area": np.linspace(areas.min().item(), areas.max().item(), 600)})
on_grid = pd.DataFrame(stages(on_area, grid), columns=grid["living_area"])
residuals = prices - stages(on_area, areas)


def draw(done):
    stump = small_tree(1).fit(areas, residuals[done])
    return ensembles.boosting_round(
        areas["living_area"],
        prices,
        fit=on_grid.loc[done],
        residuals=residuals[done],
        stump=pd.Series(stump.predict(grid), on_grid.columns),
    )


slider(
    draw,
    {done: f"rounds done: {done}" for done in [0, 1, 2, 3, 4, 10, 50, 400]},
    "round-by-round",
    start=1,
    title="Each stump corrects what the others have left",
    caption="Boosted stumps on the living area, with a learning rate of one half. Each dot is a "
    "training house.",
    alt="Above, a staircase through a rising cloud of prices. Below, the residuals and one step "
    "fitted to them. With more rounds the residuals lose their trend, and the staircase grows "
    "spikes that reach for single houses.",
)

# %% [markdown]
# The first few stumps build the upward trend. After that, the residuals show little but noise.
# But the loop has no way to know that, and goes on fitting them, until the staircase has spikes
# that reach for single houses. We can score every stage at once.


# %%
def rmse(predicted, truth):
    return np.sqrt(np.mean((predicted - truth) ** 2, axis=-1))


on_training = rmse(stages(on_area, areas), prices)
on_test = rmse(stages(on_area, X_test[["living_area"]]), y_test)
for m in [0, 10, 400]:
    print(f"{m:3}: training {on_training[m]:.1f}, test {on_test[m]:.1f}")

# %% [markdown]
# Between round 10 and round 400, the training RMSE falls from 41.3 to 24.8, while the test RMSE
# rises from 58.5 to 63.8. Unlike a forest, boosting can overfit by having too many trees.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Why can more trees hurt boosting, when they do not hurt a forest?
#
# <details><summary>Boosted trees are smaller</summary>
#
# No. Small trees slow the overfitting down.
#
# </details>
# <details><summary>Boosting uses no bootstrap samples</summary>
#
# No. It would go on chasing the residuals if it did.
#
# </details>
# <details><summary>Each new tree is aimed at the remaining training errors</summary>
#
# Yes. Once those errors are mostly noise, it learns noise. A forest's new tree is just one more
# draw of the same kind, which steadies the average.
#
# </details>

# %% [markdown]
# ### The same loop in scikit-learn
#
# From here on we use all the predictors, and trees of depth 3. scikit-learn's
# `GradientBoostingRegressor` is our loop under other names. No bootstrap is involved, so we can
# ask for more than we did of the forest: the very same predictions.
#
# One detail matters. scikit-learn keeps predictors as `float32`, which has too few digits to tell
# some neighbours' coordinates apart. A single different split would change the residuals for
# every later round, so we give both programs the rounded values.

# %%
from sklearn.ensemble import GradientBoostingRegressor

library = GradientBoostingRegressor(random_state=0)
library.set_params(n_estimators=50, learning_rate=0.1, max_depth=3)
rounded = X_train.astype("float32")
library.fit(rounded, y_train)
ours = boost(rounded, y_train, rounds=50, rate=0.1, depth=3)

# %%
is_same = np.isclose(stages(ours, rounded)[-1], library.predict(rounded))
print(f"the same for {is_same.sum()} of {len(is_same)} training houses")
print(f"test RMSE, ours:   {rmse(stages(ours, X_test)[-1], y_test):.1f}")
print(f"test RMSE, theirs: {rmse(library.predict(X_test), y_test):.1f}")

# %% [markdown]
# They agree on all 500 training houses. Both test errors are 30.1, although there the predictions
# need not be equal. In a small node two predictors can part the training houses in exactly the
# same way, and the programs break such ties differently. Only a new house can tell the two
# choices apart.

# %% [markdown] tags=["quick-question"]
# **Quick question.** What does boosting predict after one round, at a learning rate of one?
#
# <details><summary>The same as one ordinary tree of that depth</summary>
#
# Yes. Subtracting the mean changes no gain, so the splits are the same, and adding the mean back
# restores each leaf's own mean.
#
# </details>
# <details><summary>The mean price</summary>
#
# No. That is the prediction before any round.
#
# </details>
# <details><summary>Every training price, exactly</summary>
#
# No. The tree has only a few leaves, and all the houses in a leaf get the same correction.
#
# </details>

# %% [markdown]
# ### Why take small steps?
#
# It seems wasteful to fit a tree and then ignore most of its advice. Let us try taking all of it,
# a tenth and a hundredth. For each rate we record the test error after every round, on each of
# our train/test splits.


# %%
def error_by_round(rate, X_train, X_test, y_train, y_test):
    model = boost(X_train, y_train, rounds=120, rate=rate, depth=3)
    return rmse(stages(model, X_test), y_test)


curves = {}
for rate in [1, 0.1, 0.01]:
    curves[rate] = np.array([error_by_round(rate, *r) for r in repeats])

# %% tags=["hide-input"]
means = pd.DataFrame({f"rate {rate}": rows.mean(axis=0) for rate, rows in curves.items()})
show(
    charts.lines(
        means.rename_axis("round"),
        "test RMSE ($1000s)",
        above={"rate 0.01": 50, "rate 1": 60, "rate 0.1": 80},
    ),
    "three-rates",
    title="Full steps get there fast, but smaller ones get further",
    caption="The test error after each round, averaged over five train/test splits.",
    alt="At the full rate the error drops at once, and then stays high. At a tenth it falls more "
    "slowly, to a much lower level. At a hundredth it is still falling at the last round.",
)

# %% [markdown]
# To be fair to the full rate, we judge each run at its own best round.

# %%
best = pd.DataFrame({rate: curves[rate].min(axis=1) for rate in [1, 0.1]})
print(best.mean().round(1).to_dict())
print(f"a tenth wins in {np.sum(best[0.1] < best[1])} of {len(best)}")

# %% [markdown]
# Full steps get down to 41.8 on average, and steps of a tenth to 29.0. The smaller rate wins in
# all 5 repeats.
#
# The usual explanation runs like this. Each tree's advice is part pattern and part luck. A full
# step builds all of that luck into the model. After a small step, most of the pattern is still in
# the residuals, so the next trees get to describe it too, with other cuts and other predictors.
# The model ends up with a blend of many descriptions, much as a forest does.
#
# The smallest rate has not failed. It has only not arrived yet, because a tenth of the rate needs
# about ten times the rounds.

# %%
print(f"rate 0.1,  round 12:  {curves[0.1][:, 12].mean():.1f}")
print(f"rate 0.01, round 120: {curves[0.01][:, 120].mean():.1f}")

# %% [markdown]
# The two are at nearly the same place, 41.5 and 42.1. So the rate and the rounds are not separate
# choices. Fix a rate as small as you have patience for, and then find the number of rounds that
# suits it.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Your model is at its best after two hundred rounds. You halve the learning
# rate. Where do you now expect the best round to be?
#
# <details><summary>Near one hundred</summary>
#
# No. Shorter steps do not get there sooner.
#
# </details>
# <details><summary>Still near two hundred</summary>
#
# No. By then it will have gone only about half as far.
#
# </details>
# <details><summary>Near four hundred</summary>
#
# Yes. At small rates, progress depends mostly on the rate times the rounds.
#
# </details>

# %% [markdown]
# ### When to stop
#
# We have been looking at test errors to understand the method. To *choose* the number of rounds
# that way would spoil the test set. So we set aside a fifth of the training houses as a
# validation set, boost on the others, and keep the round at which the validation error is lowest.
#
# This is called early stopping, like the rule for ending a branch in
# [lesson 4](04_overfitting_and_pruning.ipynb). Here, though, held-out rows make the decision.


# %%
def watch(names, X_train, X_test, y_train, y_test):
    kept, held_out = X_train[names][:400], X_train[names][400:]
    model = boost(kept, y_train[:400], rounds=120, rate=0.3, depth=3)
    return pd.DataFrame({
        "training": rmse(stages(model, kept), y_train[:400]),
        "validation": rmse(stages(model, held_out), y_train[400:]),
        "test": rmse(stages(model, X_test[names]), y_test),
    })


# %% [markdown]
# We try it twice on each train/test split: with the living area alone, where the slider showed
# overfitting, and with all the predictors.

# %%
tables = {"living area alone": ["living_area"], "all predictors": X.columns}
runs = {}
for label, names in tables.items():
    runs[label] = [watch(names, *repeat) for repeat in repeats]

# %% tags=["hide-input"]
axes = charts.panels(*runs, sharey=True)
for ax, (run, *_) in zip(axes, runs.values(), strict=True):
    errors = run[["training", "validation"]].rename_axis("round")
    charts.lines(errors, "RMSE ($1000s)", ax, above={"training": 70, "validation": 70})
    ax.axvline(run["validation"].idxmin(), color="black", linestyle="--", linewidth=1)
show(
    axes,
    "early-stopping",
    title="Only held-out rows can say when to stop",
    caption="The first train/test split. A dashed line marks the lowest validation error.",
    alt="Two panels. In both the training error keeps falling. With one predictor the validation "
    "error turns up again after a few rounds, and with all of them it levels off.",
)

# %% [markdown]
# Does it pay? We compare the test error at the chosen round with that at the last round.

# %%
for label, five in runs.items():
    rounds = [run["validation"].idxmin() for run in five]
    stopped = [run["test"][m] for run, m in zip(five, rounds, strict=True)]
    last = [run["test"].iloc[-1] for run in five]
    print(f"{label}: stops at rounds", *rounds)
    print(f"  stopped {np.mean(stopped):.1f}, last {np.mean(last):.1f}")
    print(f"  stopping wins in {np.less(stopped, last).sum()} of 5")

# %% [markdown]
# With the living area alone, stopping lowers the test RMSE from 69.0 to 59.0, and wins in all 5
# repeats.
#
# With all the predictors there is little to choose: 32.1 with stopping, and 31.7 without. The
# curve is so flat that a small validation set cannot pin down its lowest point, and the chosen
# round varies widely. Here stopping mostly saves trees. You cannot know in advance which kind of
# table you have, so watch the curve. With few rows, cross-validation gives a steadier one.
#
# In practice you need not run all the rounds first. Stop once the validation error has gone some
# number of rounds without a new low. That number is called the **patience**, and exercise 12.2
# asks you to write the rule.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Which of the three errors should you report for the stopped model?
#
# <details><summary>The validation error at the chosen round</summary>
#
# No. That round was picked for having the lowest one, so it tends to flatter, as the winner's
# score did in [lesson 6](06_tuning_and_honest_error.ipynb).
#
# </details>
# <details><summary>The test error at the chosen round</summary>
#
# Yes. The test set had no say in the fit or in the choice.
#
# </details>
# <details><summary>The lowest test error of any round</summary>
#
# No. That would be choosing on the test set.
#
# </details>

# %% [markdown]
# ### Summary of part 1
#
# - Boosting starts from the mean. Each round fits a small tree to the residuals, and adds a share
#   of it: the learning rate.
# - The training error never rises, even when the trees are learning noise. Too many rounds can
#   overfit, so choose their number on held-out rows.
# - On these houses, small steps reach a lower error than full ones. They need more rounds to get
#   there.
#
# ### Pitfalls of part 1
#
# - **Treating rounds like a forest's trees.** More is not always safer.
# - **Lowering the rate and keeping the rounds.** The model may stop before it has learnt the
#   pattern.
# - **Stopping by the test set.** It is then a validation set, and you have no test.
#
# ### Exercises on the boosting loop
#
# ### Exercise 12.1 ★ A smaller step
#
# Go back to the six made-up houses, and do the first round with a learning rate of 0.1. With a
# pencil, find the new prediction for the largest house, and the new SSE.
#
# <details><summary>Hint</summary>
#
# The first stump does not depend on the rate. Update all six predictions, and then square the new
# residuals.
#
# </details>

# %%
rate = 0.1
largest_house = ...
new_sse = ...
check("12.1", (largest_house, new_sse))


# %% tags=["hide-cell"]
# Solution to exercise 12.1
def solution():
    predicted = 200 + 0.1 * np.array([-60, -60, -60, -60, 120, 120])
    sse = np.sum((price - predicted) ** 2)
    print(f"prediction {predicted[-1]:.0f}, SSE {sse:.0f}")
    return predicted[-1], sse


with folded():
    check("12.1", solution())

# %% [markdown]
# ### Exercise 12.2 ★★★ Patience
#
# `errors[m]` is the validation error after round `m`, counting from zero. Go through them in
# order, and stop as soon as `patience` rounds in a row have failed to go *below* the lowest error
# so far, or when the list ends. Return the round with the lowest error among those that you saw,
# and the earliest if they tie.
#
# <details><summary>Hint</summary>
#
# Keep the best round so far. How far behind the current round may it fall?
#
# </details>


# %%
def best_round(errors, patience):
    return ...


check("12.2", best_round)


# %% tags=["hide-cell"]
# Solution to exercise 12.2
def solution(errors, patience):
    best = 0
    for m, error in enumerate(errors):
        if error < errors[best]:
            best = m
        if m - best == patience:
            break
    return best


with folded():
    check("12.2", solution)

# %% [markdown]
# ### Exercise 12.3 ★★ Boosting full trees
#
# A forest wants full trees. Does boosting? Boost on `X_train` for 20 rounds at a rate of 0.3,
# once with `depth=2` and once with `depth=None`, which sets no limit. Find the test RMSE of each
# finished model. Then think about what a full tree does with the residuals.
#
# <details><summary>Hint</summary>
#
# The finished model's predictions are the last row of `stages`.
#
# </details>

# %%
settings = {"rounds": 20, "rate": 0.3}
shallow_rmse = ...
full_rmse = ...
check("12.3", (shallow_rmse, full_rmse))


# %% tags=["hide-cell"]
# Solution to exercise 12.3
def solution():
    errors = []
    for depth in [2, None]:
        model = boost(X_train, y_train, rounds=20, rate=0.3, depth=depth)
        errors.append(rmse(stages(model, X_test)[-1], y_test))
        print(f"depth {depth}: {errors[-1]:.3f}")
    print("A full tree fits every residual, so each round only shrinks")
    print("them all alike, and the next tree has nothing new to learn.")
    return errors


with folded():
    check("12.3", solution())

# %% [markdown]
# ### Exercise 12.4 ★★ A faultless model?
#
# A colleague boosts for five thousand rounds at a rate of one, "because more trees never hurt".
# The training error is almost zero. In a few sentences, say where that saying comes from, why it
# fails here, and what he should do.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# The saying is about forests, whose trees are grown independently and averaged, so that more of
# them only steady the result. Each boosted tree is fitted to the remaining training errors. The
# training error therefore falls whether the trees are learning pattern or noise, and is no
# evidence of a good model. He should take smaller steps, choose the number of rounds on a
# validation set, and then score that model once on a test set.
#
# Look for:
#
# - averaging independent trees, against adding dependent ones;
# - a training error that was bound to fall;
# - a smaller rate, and early stopping on held-out rows.
#
# </details>

# %% [markdown]
# ## Part 2. Interactions, classes and a fair race
#
# This part needs the cells above to have been run.
#
# ### Depth decides which interactions are possible
#
# Enough stumps can draw any staircase on one predictor. Can they learn every pattern, given
# enough rounds? Try four made-up houses, for which being large adds 40 to an old house, but 120
# to a new one.

# %%
four = pd.DataFrame({"is_new": [0, 0, 1, 1], "is_large": [0, 1, 0, 1]})
four_prices = np.array([100, 140, 160, 280])
print("being large adds", np.diff(four_prices)[[0, 2]])

# %%
fits = four.assign(price=four_prices)
for depth in [1, 2]:
    model = boost(four, four_prices, rounds=30, rate=0.5, depth=depth)
    fits[f"depth {depth}"] = stages(model, four)[-1].round()
fits.assign(stump_residual=fits["price"] - fits["depth 1"])

# %% [markdown]
# Trees of depth two find all four prices. The stumps get stuck at 80, 160, 180 and 260, which is
# wrong for every house.
#
# To see why, look at their residuals: $+20$, $-20$, $-20$ and $+20$. They cancel within the two
# old houses, and within the two new ones. The same goes for small and large. Whichever question a
# stump asks, both leaves have a mean of zero, and it has no advice to give. This is the XOR
# pattern of [lesson 4](04_overfitting_and_pruning.ipynb).
#
# The limit is general. A stump asks about one predictor. Gather all the stumps on the first
# predictor into one staircase $f_1$, those on the second into $f_2$, and so on. The whole model
# is then
#
# $$ F(x) = F_0 + f_1(x_1) + f_2(x_2) + \dots , $$
#
# which is called an **additive model**. In it, being large adds the same amount to every house,
# whatever its age. A path in a tree of depth $d$ asks about at most $d$ predictors, so a sum of
# such trees can hold interactions among at most $d$ at a time.
#
# The ICE curves of [lesson 11](11_random_forests.ipynb) make this visible. We take one real
# house, vary its area, and do so twice: as if it were old, and as if it were new.

# %%
stumps = boost(X_train, y_train, rounds=150, rate=0.3, depth=1)
deeper = boost(X_train, y_train, rounds=150, rate=0.1, depth=3)

# %% tags=["hide-input"]
sizes = pd.Index(range(1000, 2801, 25), name=ensembles.AREA)
copies = X_test.iloc[[0] * len(sizes)].assign(living_area=sizes)
axes = charts.panels("Stumps", "Trees of depth three", sharey=True)
for ax, model in zip(axes, [stumps, deeper], strict=True):
    ages = {
        str(year): stages(model, copies.assign(year_built=year, year_remodelled=year))[-1]
        for year in [1955, 2005]
    }
    staircases = pd.DataFrame(ages, sizes)
    charts.lines(staircases, ensembles.PRICE, ax, above={"2005": 2725}, below={"1955": 2300})
show(
    axes,
    "depth-and-interactions",
    title="With stumps, the two curves must be parallel",
    caption="Predictions for one house as its area changes, with the year in which it was built "
    "and last remodelled set to two values.",
    alt="Two panels, each with two rising staircases. For stumps the gap between them is the "
    "same everywhere. For deeper trees it changes with the area.",
)

# %% [markdown]
# The deeper trees are free to value space differently in a new house. Whether that freedom pays
# is a question for held-out rows, and the race at the end of this lesson will answer it.

# %% [markdown] tags=["quick-question"]
# **Quick question.** A target is high only when three switches are all on. What is the least
# depth at which boosting can fit it exactly?
#
# <details><summary>One, with enough rounds</summary>
#
# No. More stumps still make an additive model, in which a switch has the same effect whatever the
# others do.
#
# </details>
# <details><summary>Two</summary>
#
# No. The effect of any two switches depends on the third, and no path would ask about all three.
#
# </details>
# <details><summary>Three</summary>
#
# Yes. One path has to ask about all three switches.
#
# </details>

# %% [markdown]
# ### From prices to probabilities
#
# Now predict a class: does a house have a fireplace? We cannot simply add corrections to a
# probability, because the sum could pass one or fall below zero. So we boost a *score* $F$, which
# may be any number, and turn it into a probability afterwards:
#
# $$ p = \frac{1}{1 + e^{-F}} , \qquad F = \ln \frac{p}{1 - p} . $$
#
# The score is called the **log-odds**. A score of zero is an even chance, and large scores give
# probabilities near one. SciPy calls the two conversions `expit` and `logit`.

# %%
from scipy.special import expit, logit

print({score: f"{expit(score):.3f}" for score in [-4, -1, 0, 1, 4]})

# %% [markdown]
# #### What should the next tree be fitted to?
#
# We want to lower the log loss of [lesson 6](06_tuning_and_honest_error.ipynb). So ask of each
# house: if we raised its score a little, how fast would its loss fall? Take a house that does
# have a fireplace, whose loss is $-\ln p$.

# %% tags=["hide-input"]
show(
    ensembles.loss_and_slope([-2, 0, 2]),
    "slope-of-log-loss",
    title="The loss falls fastest where the prediction is most wrong",
    caption="The log loss of a house with a fireplace. Each short line shows the slope at one "
    "score, and is labelled with one minus the probability there.",
    alt="A curve that falls from left to right and flattens. Its tangent is steep at a negative "
    "score, where the residual is large, and nearly flat at a positive one.",
)

# %% [markdown]
# We can measure those slopes by nudging the score.

# %%
for score in [-2, 0, 2]:
    before, after = -np.log(expit([score, score + 0.001]))
    fall = (before - after) / 0.001
    print(f"{score:2}: falls at {fall:.2f}, 1 - p = {1 - expit(score):.2f}")

# %% [markdown]
# The loss falls by $1 - p$ per unit of score. For a house with no fireplace, the same test gives
# $0 - p$: its loss rises. So with $y$ one for an event and zero otherwise, the fall is always
# $y - p$. It is a residual again!
#
# That is the general idea. The slopes of the loss, one for each row, are called its gradient.
# **Gradient boosting** fits each tree to the negative gradient, which says which way each row's
# prediction should move, and how urgently. If the loss is $(y - F)^2 / 2$, it falls by $y - F$
# per unit of $F$. That is the ordinary residual, so we have been doing this all along. Another
# loss needs its own formula for the slope, and its own answer to the next question.
#
# #### How far should a leaf move?
#
# One step remains. The residuals are in units of probability, but we add to the score, so a
# leaf's mean residual is the wrong size of step.
#
# Work it out for eight made-up houses. One of four small houses has a fireplace, and three of
# four large ones. That is half overall, so every score starts at zero and every probability at
# one half. A stump parts small from large. In the large leaf:
#
# - We expect two fireplaces and find three. The residuals add up to that shortfall of one.
# - Raising a score a little raises its probability $p(1 - p)$ times as much, because that is the
#   slope of `expit`. Here it is a quarter. (Above, a whole unit of score took 0.500 to 0.731,
#   which is nearly that.) With four houses, each unit of score adds about one expected fireplace.
# - So to make up the shortfall, raise the score by one.
#
# In general,
#
# $$ \text{a leaf's step} = \frac{\sum (y - p)}{\sum p (1 - p)} , $$
#
# with both sums over the leaf's rows. This is called a **Newton step**.

# %%
large_leaf = np.array([1, 1, 1, 0])
p = np.full(4, 0.5)
step = np.sum(large_leaf - p) / np.sum(p * (1 - p))
print(f"new probability {expit(step):.3f}, share {large_leaf.mean():.3f}")
print(f"with the mean residual: {expit(np.mean(large_leaf - p)):.3f}")

# %% [markdown]
# One full step takes the probability to 0.731, close to the leaf's share of 0.750. The mean
# residual would have reached only 0.562.
#
# Here is the loop. Its trees are still *regression* trees, since their target is a residual.
# `apply` gives each row's leaf. `np.bincount` takes a sum for each leaf, and `[leaf]` hands it
# back to that leaf's rows. To keep the loop short, we return only the training rows'
# probabilities.


# %%
def boost_classes(X, is_event, rounds, rate, depth):
    score = np.full(len(X), logit(is_event.mean()))
    for _ in range(rounds):
        p = expit(score)
        leaf = small_tree(depth).fit(X, is_event - p).apply(X)
        shortfall = np.bincount(leaf, weights=is_event - p)[leaf]
        response = np.bincount(leaf, weights=p * (1 - p))[leaf]
        score += rate * shortfall / response
    return expit(score)


# %% [markdown]
# Try it on the real fireplaces, beside scikit-learn's classifier.

# %%
from sklearn.ensemble import GradientBoostingClassifier

others = rounded.drop(columns="fireplaces")
has_fireplace = X_train["fireplaces"].to_numpy() > 0
by_hand = boost_classes(others, has_fireplace, 50, rate=0.1, depth=2)
classifier = GradientBoostingClassifier(
    n_estimators=50, learning_rate=0.1, max_depth=2, random_state=0
)
theirs = classifier.fit(others, has_fireplace).predict_proba(others)[:, 1]
print(f"the same for {np.isclose(by_hand, theirs).sum()} of {len(theirs)}")

# %% [markdown]
# The probabilities agree for all 500 houses. For two classes, those few lines are the whole
# method.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Which house has the residual that is furthest from zero?
#
# <details><summary>It has a fireplace, and was given a high probability</summary>
#
# No. The model is already nearly right about it, so little loss is left to remove.
#
# </details>
# <details><summary>It has none, and was given a high probability</summary>
#
# Yes. Its residual is near minus one. Confident mistakes pull hardest on the next tree.
#
# </details>
# <details><summary>It has a fireplace, and was given an even chance</summary>
#
# No. Its residual is one half, and a confident mistake has a larger one.
#
# </details>

# %% [markdown]
# ### The fast version
#
# Our loop searches every cut of every predictor, in every round. On a large table that is slow.
# **Histogram boosting** first sorts each predictor's values into at most 255 bins, and afterwards
# cuts only between bins. A node then needs just a count and a sum for each bin, and the running
# sums of [lesson 2](02_penguin_sse_split.ipynb) do the rest. scikit-learn has it as
# `HistGradientBoostingRegressor`, with a twin for classes.
#
# By default it uses every core. On a table this small that gains little, and it can be very slow
# when other programs want those cores too, so we limit it to one thread.

# %%
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

one_thread = threadpool_limits(1)
print("bins:", HistGradientBoostingRegressor().max_bins)

# %% [markdown]
# If a predictor has no more distinct values than there are bins, binning loses nothing. So on
# such predictors, and with our settings, it should be our loop once more.

# %%
coarse = X_train.loc[:, X_train.nunique() <= 255]
fast = HistGradientBoostingRegressor(
    max_iter=50, learning_rate=0.1, max_depth=3, min_samples_leaf=1
)
fast.fit(coarse, y_train)
slow = stages(boost(coarse, y_train, 50, rate=0.1, depth=3), coarse)[-1]
is_same = np.isclose(slow, fast.predict(coarse))
print(f"{coarse.shape[1]} predictors: the same for {is_same.sum()} houses")

# %% [markdown]
# It is, for all 500 houses. Left to itself, though, it has other settings than ours.

# %%
defaults = HistGradientBoostingRegressor().get_params()
names = ["max_iter", "learning_rate", "max_leaf_nodes", "min_samples_leaf"]
for name in [*names, "early_stopping"]:
    print(f"{name}: {defaults[name]}")

# %% [markdown]
# `max_iter` is the number of rounds. Its trees are limited to 31 leaves instead of to a depth,
# with at least 20 rows in each. And `"auto"` means that it stops early only on a table of over
# ten thousand rows. On a smaller one, pass `early_stopping=True` and a generous `max_iter`. It
# also accepts missing values and pandas categories as they are.

# %% [markdown] tags=["quick-question"]
# **Quick question.** You fit it to our houses with five thousand rounds, and leave the other
# settings alone. How many rounds does it run?
#
# <details><summary>All five thousand</summary>
#
# Yes. Our table is too small for early stopping to switch itself on.
#
# </details>
# <details><summary>As many as help on a validation set</summary>
#
# No. With so few rows, that happens only if you ask for it.
#
# </details>

# %% [markdown]
# ### A fair race
#
# Which method should price the houses? We now use the whole table, and give every method the same
# ten folds. No setting is tuned on those folds: the single tree prunes itself within its training
# rows, and the other settings are fixed beforehand.

# %%
as_stumps = {"max_depth": 1, "learning_rate": 0.3, "max_iter": 200}
models = {
    "pruned tree": tl.RegressionTree(cp="minimum"),
    "boosting": HistGradientBoostingRegressor(),
    "boosted stumps": HistGradientBoostingRegressor(**as_stumps),
}

# %% [markdown]
# A race needs a serious rival from outside the family. We enter a linear regression, and also the
# one that an analyst of prices would try first: a linear regression on the *logarithm* of the
# price. Its predictions are turned back into dollars before they are scored.

# %%
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression

models["linear"] = LinearRegression()
models["linear, log price"] = TransformedTargetRegressor(
    LinearRegression(), func=np.log, inverse_func=np.exp
)

# %%
from sklearn.model_selection import KFold, cross_val_score

folds = list(KFold(10, shuffle=True, random_state=0).split(X))
scoring = "neg_root_mean_squared_error"
race = pd.DataFrame()
for name, model in models.items():
    race[name] = -cross_val_score(model, X, y, cv=folds, scoring=scoring)

# %% [markdown]
# The last entrant is our own forest from [lesson 11](11_random_forests.ipynb), with 100 trees.


# %%
def forest_error(kept, held_out):
    full = small_tree(None).set_params(max_features=4)
    forest = tl.bootstrap(full, X.iloc[kept], y[kept], samples=100)
    new = X.iloc[held_out]
    answers = [tree.predict(new) for tree in forest]
    return rmse(np.mean(answers, axis=0), y[held_out])


race["forest"] = [forest_error(*fold) for fold in folds]

# %% [markdown]
# Some folds hold harder houses than others, for every method. Comparing in pairs removes that: on
# each fold, we subtract boosting's error from each rival's.

# %%
race = race[race.mean().sort_values().index]
behind = race.sub(race["boosting"], axis=0).drop(columns="boosting")
print(f"{'boosting':18} {race['boosting'].mean():.1f}")
for name in behind:
    lost = np.sum(behind[name] > 0)
    print(f"{name:18} {race[name].mean():.1f}, behind on {lost} folds")

# %% tags=["hide-input"]
ax = charts.strips(behind, "RMSE minus boosting's, on the same fold ($1000s)", digits=1)
ax.axvline(0, color="black", linestyle="--", linewidth=1)
show(
    ax,
    "race-in-pairs",
    title="Only the forest keeps up with boosting",
    caption="Each dot is one fold. Right of the dashed line, boosting had the lower error.",
    alt="Five rows of dots. The forest's lie on both sides of zero. The linear model on log "
    "price comes next, and the stumps, the plain linear model and the tree are well to the right.",
)

# %% [markdown]
# - Boosting has the lowest RMSE, 25.8. The forest has 26.4, and is behind on 7 of the 10 folds.
#   That is too close to call.
# - Both are far ahead of the pruned tree, at 33.1. That gap is what we get for giving up a model
#   that can be read.
# - The stumps reach only 29.9, and lose to boosting with larger trees on every fold. So
#   interactions do pay, when prices are in dollars.
# - The plain linear model, at 33.5, is no better than the tree. But the logarithm alone brings it
#   to 28.5. Adding logarithms is multiplying prices, so in this model extra space is worth more
#   dollars in a house that is dearer already. That is an interaction of a simple kind, and
#   exercise 12.6 gives it to the stumps.
#
# This is one table, and the folds share most of their training rows, so they are not ten
# independent trials. Tuning could also change the order of close rivals. What carries over to
# your own data is the way to ask: the same folds, differences in pairs, and a simple model in the
# race.

# %% [markdown] tags=["quick-question"]
# **Quick question.** Two methods' errors each vary a lot from fold to fold, and their ranges
# overlap. Can one still be reliably better?
#
# <details><summary>It cannot: overlapping ranges mean a draw</summary>
#
# No. Much of that variation belongs to the folds, and is the same for both methods.
#
# </details>
# <details><summary>It can, if it is ahead on nearly every fold</summary>
#
# Yes. A hard fold raises both errors, and much of that cancels in their difference. That is why
# we compare in pairs.
#
# </details>

# %% [markdown]
# ### Summary of part 2
#
# - Boosted stumps make an additive model. Trees of depth $d$ allow interactions among at most $d$
#   predictors at a time.
# - Gradient boosting fits each tree to the negative gradient of the loss. For classes that is
#   $y - p$, and the trees add up on the scale of log-odds.
# - Histogram boosting is the same loop on binned predictors.
# - On these houses boosting and the forest are close, and far ahead of one tree.
#
# | | Random forest | Boosting |
# |---|---|---|
# | Its trees are | Large, and grown independently | Small, and grown in turn |
# | They are combined by | Averaging, which lowers variance | Adding, which lowers bias |
# | Too many trees | Cost only time | Can overfit |
# | Tune first | `max_features` | The rounds, and the size of the trees |
# | Held-out error comes from | Out-of-bag rows | A validation set, or folds |
#
# ### Pitfalls of part 2
#
# - **Expecting more stumps to find an interaction.** No number of them can.
# - **Reading a classifier's score as a probability.** It is a log-odds.
# - **Assuming that early stopping is on.** For a small table, it is not.
# - **Racing against a weak rival.** A linear model on the right scale may be nearly as good, and
#   easier to explain.
#
# ### Exercises on depth and loss
#
# ### Exercise 12.5 ★★ One round for one leaf
#
# A leaf's rows have the current `scores`, as log-odds, and the outcomes `is_event`. Both are
# arrays. Return the rows' *probabilities* after this leaf has taken its Newton step, at the
# learning rate `rate`.
#
# <details><summary>Hint</summary>
#
# The rows start from different scores, but all of them move by the same amount.
#
# </details>


# %%
def after_step(scores, is_event, rate):
    return ...


check("12.5", after_step)


# %% tags=["hide-cell"]
# Solution to exercise 12.5
def solution(scores, is_event, rate):
    p = expit(scores)
    step = np.sum(is_event - p) / np.sum(p * (1 - p))
    return expit(scores + rate * step)


with folded():
    check("12.5", solution)

# %% [markdown]
# ### Exercise 12.6 ★★ Stumps on another scale
#
# Logarithms helped the linear model. Do they help stumps? Boost stumps on `X_train` with the
# settings of `stumps`, but with the logarithm of the price as the target. Find the test RMSE in
# thousands of dollars, and compare it with that of `stumps`.
#
# <details><summary>Hint</summary>
#
# Use `np.log` before boosting, and `np.exp` on the predictions before scoring them.
#
# </details>

# %%
log_stumps_rmse = ...
check("12.6", log_stumps_rmse)


# %% tags=["hide-cell"]
# Solution to exercise 12.6
def solution():
    model = boost(X_train, np.log(y_train), rounds=150, rate=0.3, depth=1)
    on_logs = rmse(np.exp(stages(model, X_test)[-1]), y_test)
    on_prices = rmse(stages(stumps, X_test)[-1], y_test)
    print(f"{on_logs:.3f}, against {on_prices:.3f}")
    return on_logs


with folded():
    check("12.6", solution())

# %% [markdown]
# ### Exercise 12.7 ★ Which model is it?
#
# You draw the ICE curves for the living area, for many houses, from a model of their prices. The
# curves are staircases, and all are exactly parallel. Which model is sure to give that?
#
# - **a.** A random forest that offers each node one predictor.
# - **b.** Boosted stumps, fitted to the price.
# - **c.** Boosted trees of depth two, with a very small learning rate.
# - **d.** Boosted stumps, fitted to the logarithm of the price, with the predictions turned back
#   into dollars.
#
# <details><summary>Hint</summary>
#
# Parallel curves mean that a change in area adds the same number of dollars to every house.
#
# </details>

# %%
answer = ...
check("12.7", answer)


# %% tags=["hide-cell"]
# Solution to exercise 12.7
def solution():
    print("Only that model is additive in dollars.")
    return "b"


with folded():
    check("12.7", solution())

# %% [markdown]
# ### Exercise 12.8 ★★ Advise the assessor
#
# The city wants a model to value houses for tax, and must be able to explain each valuation to
# its owner. Using the results of the race, recommend one in a few sentences. Say what your choice
# gives up, and how sure you are.

# %% [markdown] tags=["your-answer"]
# *Your answer here.*

# %% [markdown] tags=["model-answer"]
# <details><summary>Model answer</summary>
#
# I would start with the linear model on log price. Each unit of a predictor changes the value by
# a stated percentage, which an owner can check, and it was far more accurate than the pruned
# tree. It gives up a little accuracy: boosting beat it on each of these folds, by nearly three
# thousand dollars of RMSE on average. If that matters more than simplicity, I would use the
# forest or boosting and show each owner the contributions, though those are harder to defend. The
# race does not clearly separate those two, and all of it concerns past sales in one city.
#
# Look for:
#
# - a choice that weighs error against ease of explanation (either choice can be defended);
# - the size of the gap, in dollars, and how consistently it appeared;
# - no strong claim from the small gap between the forest and boosting.
#
# </details>

# %% [markdown]
# Next, [lesson 13](13_a_whole_analysis.ipynb) hands you a fresh table, to analyse from start to
# finish.
