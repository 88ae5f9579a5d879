"""Lesson 13's checks follow a learner's own choices, and notice when test rows do the choosing."""

import inspect
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import train_test_split

import treelab as tl
from treelab.course import load_credit
from treelab.course.capstone import worked_example
from treelab.course.exercises import find
from treelab.course.exercises.marking import NOT_TRIED, NOT_YET, RIGHT

pytestmark = pytest.mark.large

STEPS = [f"13.{n}" for n in range(1, 8)]
CREDIT = load_credit().assign(financed=lambda rows: rows["amount"] / rows["price"])
PREDICTORS = ["seniority", "home", "records", "job", "income", "financed"]


def columns(rows):
    return rows[PREDICTORS], rows["status"]


def scores(tree, rows):
    is_bad, chance = rows["status"] == "bad", tree.predict_proba(rows)[:, 0]
    return {
        "tree_auc": roc_auc_score(is_bad, chance),
        "tree_brier": brier_score_loss(is_bad, chance),
    }


@cache
def learner():
    """Every choice differs from the worked example's."""
    train, test = train_test_split(CREDIT, test_size=0.3, random_state=1)
    large = tl.ClassificationTree("entropy", "impurity", min_samples_leaf=20, cp=0)
    large.fit(*columns(train))
    table = tl.cp_table(large, *columns(train), random_state=2)
    tree = large.prune(cp=table["cp"][table["xerror"].idxmin()])
    trees = tl.bootstrap(clone(large).set_params(cp="minimum", cv=3), *columns(train), 20)
    used = pd.concat(other.nodes()["feature"].drop_duplicates() for other in trees).value_counts()
    asked = tree.nodes()["feature"].dropna()
    forest = tl.bootstrap(clone(large).set_params(max_features=2), *columns(train), 50)
    good = sum(member.predict_proba(test)[:, 1] for member in forest)
    return scores(tree, test) | {
        "train": train,
        "test": test,
        "large": large,
        "fold_seed": 2,
        "table": table,
        "rule": "minimum",
        "tree": tree,
        "trees": trees,
        "same_root": np.mean([other.nodes()["feature"][0] == asked[0] for other in trees]),
        "rarest": used[asked].min() / 20,
        "forest": forest,
        "forest_auc": roc_auc_score(test["status"] == "good", good),
    }


def names_in(step):
    return list(inspect.signature(step.judge).parameters)


def reply(number, step=None, **changes):
    step = step or find(number).build()
    work = learner() | changes
    return step.mark(tuple(work[name] for name in names_in(step)))


@pytest.mark.parametrize("number", STEPS)
def test_a_learners_own_choices_pass_and_nonsense_gets_a_reply(number):
    step = find(number).build()
    assert reply(number) == RIGHT
    assert step.mark((...,) * len(names_in(step))) == NOT_TRIED
    for name in names_in(step)[names_in(step).index(step.first_new) :]:
        for nonsense in ("seven", -1.5, [], pd.DataFrame({"a": [1]}), tl.ClassificationTree()):
            assert reply(number, **{name: nonsense}).startswith(NOT_YET), (name, nonsense)


def test_a_faulty_split_is_refused():
    train, test = learner()["train"], learner()["test"]
    assert "in both" in reply("13.1", train=CREDIT)
    assert "neither" in reply("13.1", train=train.dropna())
    assert "row labels" in reply("13.1", test=test.reset_index(drop=True))
    assert "70%" in reply("13.1", train=test, test=train)
    assert "block" in reply("13.1", train=CREDIT[:3000], test=CREDIT[3000:])


@pytest.mark.parametrize("says", ["all the rows", "the test set"])
def test_fitting_or_cross_validating_on_test_rows_is_named(says):
    X, y = columns(CREDIT if says == "all the rows" else learner()["test"])
    large = learner()["large"]
    assert says in reply("13.2", large=clone(large).fit(X, y))
    assert says in reply("13.3", table=tl.cp_table(large, X, y))
    assert says in reply("13.5", tree=clone(learner()["tree"]).fit(X, y))
    assert says in reply("13.7", forest=tl.bootstrap(large, X, y, 1) * 50)


def test_work_left_over_from_other_choices_is_refused():
    train, test = train_test_split(CREDIT, test_size=0.3, random_state=2)
    assert "run every step again" in reply("13.5", train=train, test=test)
    assert "earlier step" in reply("13.2", train=...)
    assert "fold_seed" in reply("13.3", fold_seed=3)
    assert "other rule" in reply("13.4", rule="1se")


def test_choosing_the_subtree_by_its_test_score_is_named():
    large, test = learner()["large"], learner()["test"]
    subtrees = [large.prune(cp=cp) for cp in learner()["table"]["cp"]]
    winner = max(subtrees, key=lambda subtree: scores(subtree, test)["tree_auc"])
    assert "scores best on your test set" in reply("13.4", tree=winner)
    assert "test set" not in reply("13.4", tree=subtrees[1])


def test_a_second_look_is_noticed_but_the_solution_is_not_one():
    step, ours = find("13.5").build(), worked_example()
    solution = {"train": ours.train, "test": ours.test, "tree": ours.tree}
    solution |= scores(ours.tree, ours.test)
    assert reply("13.5", step, **solution) == RIGHT
    assert reply("13.5", step) == reply("13.5", step) == RIGHT
    other = learner()["large"]
    assert "has changed" in reply("13.5", step, tree=other, **scores(other, learner()["test"]))
    assert reply("13.5", step, **solution) == RIGHT


def test_training_scores_are_named():
    assert "training set" in reply("13.5", **scores(learner()["tree"], learner()["train"]))
