# %% [markdown]
# # Homework 4. Costs and ensembles
#
# *Lessons 10 to 13. 20 points.*
#
# A water company looks after many pumps. Each row is one pump: its running `hours`, its `load` in
# percent, its `heat` and its `vibration`. These four are the predictors, in that order. `wear` was
# measured later by taking the pump apart, and `failed` says whether it broke down within the year.
# `damage` is what a breakdown of that pump would cost, and is known in advance.
#
# Fit on the training set, choose on the validation set, and use the test set only to score.

# %%
import numpy as np
import pandas as pd

import treelab as tl

pumps = pd.read_csv("hw4.csv")
train = pumps[pumps["part"] == "train"]
validation = pumps[pumps["part"] == "validation"]
test = pumps[pumps["part"] == "test"]
predictors = ["hours", "load", "heat", "vibration"]
train.head()

# %% [markdown]
# ## 1. One crew, too many pumps (3 points)
#
# A service costs `price`, and prevents any failure. The crew has time for at most `limit` of them.
#
# Write `pumps_to_service(chances, damage, price, limit)`. The NumPy arrays `chances` and `damage`
# give each pump's probability of failing, and the cost if it does. Return a sorted list of the
# positions of the pumps to service, so that the expected cost of all the pumps is as low as it can
# be. No two plans will tie.


# %% part="1-answer"
def pumps_to_service(chances, damage, price, limit):
    # BEGIN SOLUTION
    saving = chances * damage - price
    return sorted(pump for pump in np.argsort(-saving)[:limit] if saving[pump] > 0)
    # END SOLUTION


# %% part="1-short-of-time" points=2
assert list(pumps_to_service(np.array([0.2, 0.5]), np.array([900, 900]), 100, limit=1)) == [1]
# BEGIN HIDDEN TESTS
risks, losses = np.array([0.6, 0.2, 0.1, 0.3]), np.array([500, 3000, 4000, 2500])
assert list(pumps_to_service(risks, losses, 100, 2)) == [1, 3]  # not the likeliest or the dearest
assert list(pumps_to_service(risks, losses, 100, 0)) == []
# END HIDDEN TESTS

# %% part="1-time-to-spare" points=1
assert list(pumps_to_service(np.array([0.2, 0.5]), np.array([900, 900]), 100, limit=5)) == [0, 1]
# BEGIN HIDDEN TESTS
risks, losses = np.array([0.6, 0.2, 0.1, 0.3]), np.array([500, 3000, 4000, 2500])
assert list(pumps_to_service(risks, losses, 350, 9)) == [1, 2, 3]  # one is not worth a service
assert list(pumps_to_service(risks, losses, 800, 2)) == []
# END HIDDEN TESTS

# %% [markdown]
# ## 2. A threshold for each pump (3 points)
#
# Now the crew has no limit, and a service costs 200. A pump that fails without one costs its own
# `damage`. Fit `tl.ClassificationTree(prune_by="impurity", max_depth=3, min_samples_leaf=40, cp=0)`
# to `failed`, and find the whole bill for the test set under two plans.
#
# - `bill_by_class`: service the pumps that the tree's `predict` says will fail.
# - `bill_by_cost`: service a pump when its expected damage is more than the cost of a service.

# %% part="2-answer"
# BEGIN SOLUTION
tree = tl.ClassificationTree(prune_by="impurity", max_depth=3, min_samples_leaf=40, cp=0)
tree.fit(train[predictors], train["failed"])
chances = tree.predict_proba(test[predictors])[:, 1]


def bill(is_serviced):
    return 200 * is_serviced.sum() + test.loc[test["failed"] & ~is_serviced, "damage"].sum()


bill_by_class = bill(tree.predict(test[predictors]))
bill_by_cost = bill(chances * test["damage"] > 200)
# END SOLUTION

# %% part="2-numbers" points=3
print(bill_by_class, bill_by_cost)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test


@hidden_test("hw4.csv")
def _(table):
    columns = ["hours", "load", "heat", "vibration"]
    fits, scored = table.query("part == 'train'"), table.query("part == 'test'")
    tree = tl.ClassificationTree(prune_by="impurity", max_depth=3, min_samples_leaf=40, cp=0)
    chances = tree.fit(fits[columns], fits["failed"]).predict_proba(scored[columns])[:, 1]
    for answer, threshold in [(bill_by_class, 0.5), (bill_by_cost, 200 / scored["damage"])]:
        paid = np.where(chances > threshold, 200, scored["failed"] * scored["damage"])
        assert_close(answer, paid.sum())


# END HIDDEN TESTS

# %% [markdown]
# ## 3. A forest against its own trees (2 points)
#
# Now predict `wear`. Grow a random forest on the training set with `tl.bootstrap`: 40 samples,
# `random_state=0`, and the tree `tl.RegressionTree(min_samples_leaf=5, cp=0, max_features=2)`.
#
# Set `forest_rmse` to the forest's RMSE on the test set, and `single_rmse` to the mean of the 40
# trees' own test RMSEs.


# %% part="3-answer"
# BEGIN SOLUTION
def root_mean_square(errors):
    return np.sqrt(np.mean(errors**2))


recipe = tl.RegressionTree(min_samples_leaf=5, cp=0, max_features=2)
forest = tl.bootstrap(recipe, train[predictors], train["wear"], samples=40, random_state=0)
guesses = [member.predict(test[predictors]) for member in forest]
forest_rmse = root_mean_square(test["wear"] - np.mean(guesses, axis=0))
single_rmse = np.mean([root_mean_square(test["wear"] - guess) for guess in guesses])
# END SOLUTION

# %% part="3-numbers" points=2
print(forest_rmse, single_rmse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test, rmse


@hidden_test("hw4.csv")
def _(table):
    columns = ["hours", "load", "heat", "vibration"]
    fits, scored = table.query("part == 'train'"), table.query("part == 'test'")
    tree = tl.RegressionTree(min_samples_leaf=5, cp=0, max_features=2)
    trees = tl.bootstrap(tree, fits[columns], fits["wear"], 40)
    errors = pd.concat([scored["wear"] - one.predict(scored[columns]) for one in trees], axis=1)
    assert_close(forest_rmse, rmse(errors.mean(axis=1)))
    assert_close(single_rmse, errors.apply(rmse).mean())


# END HIDDEN TESTS

# %% [markdown]
# ## 4. Boosting with a falling learning rate (4 points)
#
# Boost `wear` for 40 rounds, starting from the training mean. Each round fits
# `tl.RegressionTree(max_depth=4, cp=0)` to the training residuals. The learning rate is not
# constant: round $m$, counted from 1, adds its tree times $1 / \sqrt{m}$.
#
# Set `best_round` to the round after which the validation RMSE is lowest, and `boosted_rmse` to the
# test RMSE after that round.

# %% part="4-answer"
# BEGIN SOLUTION
residuals = pumps["wear"] - train["wear"].mean()
scores = {}
for m in range(1, 41):
    step = tl.RegressionTree(max_depth=4, cp=0).fit(train[predictors], residuals[train.index])
    residuals -= step.predict(pumps[predictors]) / np.sqrt(m)
    scores[m] = residuals.groupby(pumps["part"]).agg(root_mean_square)

best_round = min(scores, key=lambda m: scores[m]["validation"])
boosted_rmse = scores[best_round]["test"]
# END SOLUTION

# %% part="4-numbers" points=4
print(best_round, boosted_rmse)
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close, hidden_test, rmse


@hidden_test("hw4.csv")
def _(table):
    X, y, part = table[["hours", "load", "heat", "vibration"]], table["wear"], table["part"]
    fits = part == "train"
    stages = [np.full(len(y), y[fits].mean())]
    for rate in np.arange(1, 41) ** -0.5:
        tree = tl.RegressionTree(max_depth=4, cp=0).fit(X[fits], (y - stages[-1])[fits])
        stages.append(stages[-1] + rate * tree.predict(X))
    best = np.argmin([rmse((y - stage)[part == "validation"]) for stage in stages])
    assert_close(best_round, best)
    assert_close(boosted_rmse, rmse((y - stages[best])[part == "test"]))


# END HIDDEN TESTS

# %% [markdown]
# ## 5. Measure an interaction (3 points)
#
# Partial dependence sets one predictor to the same value in every row, and averages the
# predictions. Set two predictors at once, and it can show whether they interact.
#
# Write `interaction(predict, X, first, second)`. `predict` takes a table and returns an array.
# `first` and `second` are each `(column, low, high)`. Find how much the mean prediction rises as
# the first column goes from low to high. Return that rise with the second column at its high value,
# minus that rise with the second column at its low value. Do not change `X`.


# %% part="5-answer"
def interaction(predict, X, first, second):
    # BEGIN SOLUTION
    def rise(rows):
        column, low, high = first
        return np.mean(
            predict(rows.assign(**{column: high})) - predict(rows.assign(**{column: low}))
        )

    column, low, high = second
    return rise(X.assign(**{column: high})) - rise(X.assign(**{column: low}))
    # END SOLUTION


# %% part="5-size" points=2
few = pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 9], "c": [0, 1, 5]})
assert interaction(lambda X: np.array(X["a"] * X["b"]), few, ("a", 0, 1), ("b", 0, 2)) == 2
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close

assert_close(interaction(lambda X: np.array(X.a + X.b**2), few, ("a", 0, 1), ("b", 1, 3)), 0)
assert_close(  # the mean of the predictions, and not the prediction at the mean
    interaction(lambda X: np.array(-X.a * X.b * X.c**2), few, ("b", 1, 4), ("a", 2, 3)), -26
)
# END HIDDEN TESTS

# %% part="5-table-kept" points=1
few = pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 9]})
assert interaction(lambda X: np.array(X["a"] + X["b"]), few, ("a", 0, 1), ("b", 0, 2)) == 0
# BEGIN HIDDEN TESTS
from tools.teaching.homework.marking import assert_close

assert_close(interaction(lambda X: np.array(X.a * X.b), few, ("a", 1, 3), ("b", 2, 7)), 10)
assert few.to_dict("list") == {"a": [1, 2, 3], "b": [4, 5, 9]}
# END HIDDEN TESTS

# %% [markdown]
# ## 6. Write to the manager (5 points)
#
# The manager says: "Your tree predicts that hardly any pump will fail, so it is useless. As for
# wear, run both ensembles ten times as long, since more trees can only help, and tell me the best
# test score that you see."
#
# Reply in six or seven sentences. The points are for whether the tree is useless, with your bills
# and the reason (2), for what more trees do to each ensemble (2), and for the score that you would
# report (1).
#
# BEGIN MARK SCHEME
#
# | Points | The answer |
# |---|---|
# | 1 | Quotes both bills, and draws the conclusion that they support |
# | 1 | Explains that a threshold of one half ignores the costs; the probabilities still differ |
# | 1 | Says that more trees do a forest no harm, but its error levels off |
# | 1 | Says that boosting goes on to fit the noise, so its rounds must be chosen |
# | 1 | Refuses to choose on the test set: choose on the validation set, and test once |
#
# END MARK SCHEME

# %% [markdown] part="6-written" points=5
# BEGIN SOLUTION
#
# Failures are rare, so hardly any leaf has a probability above one half, and `predict` picks out
# almost no pump. But a breakdown costs far more than a service, so a much smaller probability is
# worth acting on, and the plan that does so has the lower of my two bills in question 2. More trees
# will not harm the forest, but its error levels off, because averaging removes only the variance
# that the trees do not share. Boosting is different: each round fits what is left of the training
# rows, which in the end is noise, so its error on new pumps starts to rise. That is why I chose the
# round on the validation set. The best of many test scores would flatter us, so I would report the
# one test score of the model chosen beforehand.
#
# END SOLUTION
