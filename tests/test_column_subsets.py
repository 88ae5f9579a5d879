from collections import Counter

import numpy as np
import pandas as pd
import pytest
from problems import unlimited
from sklearn.base import clone

import treelab as tl

X = pd.DataFrame(np.random.default_rng(0).random((200, 9))).add_prefix("x")
Y = X.sum(axis=1)


def roots(tree, X, y, n=600):
    trees = tl.bootstrap(tree.set_params(max_depth=1), X, y, [np.arange(len(y))] * n)
    return Counter(X.columns[t.feature_importances_.argmax()] for t in trees)


@pytest.mark.large
@pytest.mark.parametrize("max_features", [3, 0.34, "sqrt"])
def test_the_best_column_wins_whenever_it_is_offered(max_features):
    assert roots(unlimited(max_features=max_features), X, X["x4"])["x4"] == pytest.approx(
        200, abs=40
    )


@pytest.mark.large
def test_the_earlier_of_two_offered_columns_wins_a_tie():
    twins = pd.DataFrame(dict.fromkeys("abc", Y))
    counts = roots(unlimited(max_features=2), twins, Y)
    assert (counts["a"], counts["c"]) == (pytest.approx(400, abs=40), 0)


@pytest.mark.large
def test_each_node_draws_afresh():
    features = unlimited(max_features=1).fit(X, Y).nodes()["feature"].value_counts()
    assert len(features) == 9 and features.min() > 10  # of 199 splits


def test_more_columns_are_offered_if_none_can_split():
    assert unlimited(max_features=1).fit((X * 0).assign(x7=Y)[:20], Y[:20]).n_leaves_ == 20


@pytest.mark.large
def test_the_seed_decides_the_tree_at_every_cp():
    tree = unlimited(max_features=2).fit(X, Y)
    assert str(clone(tree).set_params(cp=0.02).fit(X, Y)) == str(tree.prune(cp=0.02))
    assert str(clone(tree).set_params(random_state=1).fit(X, Y)) != str(tree)


@pytest.mark.parametrize("max_features", [0, 10, 1.5, "log2", True])
def test_a_bad_max_features(max_features):
    with pytest.raises(ValueError, match=r"max_features must be.*9 columns"):
        unlimited(max_features=max_features).fit(X, Y)
