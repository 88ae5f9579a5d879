import pickle

import numpy as np
import pandas as pd
import pytest
from problems import unlimited
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import treelab as tl

EXPECTED_FAILURES = {
    "check_dtype_object": "Object columns may hold labels, so treelab has its own message."
}


@parametrize_with_checks(
    [tl.RegressionTree(min_samples_split=2), tl.ClassificationTree(min_samples_split=2)],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_scikit_learn_protocol(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [tl.RegressionTree, tl.ClassificationTree])
def test_scikit_learn_tools(titanic, kind):
    X, y = titanic[0], (titanic[1] == "survived").astype(int)
    pipeline = make_pipeline(FunctionTransformer(), kind())
    grid = {f"{kind.__name__.lower()}__max_depth": [0, 3]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(
        X.sample(frac=1, random_state=0), y.sample(frac=1, random_state=0)
    )
    tree = search.best_estimator_[-1]
    assert tree.depth_ == 3 and tree.feature_names_in_.tolist() == list(X)
    assert np.isfinite(cross_val_score(tree, X, y, cv=3)).all()
    assert (
        X.columns[
            permutation_importance(
                tree, X, y, n_repeats=2, random_state=0
            ).importances_mean.argmax()
        ]
        == "sex"
    )
    assert np.array_equal(pickle.loads(pickle.dumps(tree)).predict(X), tree.predict(X))


def test_prune_returns_a_tree_that_its_settings_reproduce(titanic):
    tree = tl.ClassificationTree(cp=0, min_samples_split=10).fit(*titanic)
    pruned = tree.prune(leaves=8)
    assert (tree.n_leaves_, pruned.n_leaves_, pruned.prune(cp=0).n_leaves_) == (50, 6, 6)
    assert str(clone(pruned).fit(*titanic)) == str(pruned)
    for bad in ({}, {"cp": 0.1, "leaves": 3}, {"leaves": 0}, {"cp": -1}):
        with pytest.raises(ValueError, match=r"cp|leaves"):
            tree.prune(**bad)


def test_rules_merge_conditions_and_name_their_classes():
    X = pd.DataFrame({"age": [1, 3, 9, 10]})
    rules = unlimited(tl.ClassificationTree).fit(X, ["no", "yes", "yes", "no"]).rules()
    assert rules["rule"].tolist() == ["age < 2", "2 <= age < 9.5", "age >= 9.5"]
    assert (rules["P(yes)"].tolist(), rules["cover"].tolist()) == ([0, 1, 0], [0.25, 0.5, 0.25])


def test_explain_says_what_decided_each_step(titanic):
    tree = tl.ClassificationTree(cp=0.015).fit(*titanic)
    man = titanic[0].iloc[0].to_dict() | {"sex": "male", "age": None}
    assert tree.explain(man | {"sibsp": 5})["decided by"].tolist() == [
        "its value",
        "surrogate: sibsp >= 3.5",
        "its value",
    ]
    steps = tree.explain(pd.Series(man | {"sibsp": None}))
    assert steps[["answer", "decided by"]].to_numpy().tolist() == [
        ["no", "its value"],
        ["no", "the larger side"],
    ]
    with pytest.raises(ValueError, match="one row"):
        tree.explain(titanic[0])


def test_html_shows_names_as_text():
    tree = unlimited().fit(pd.DataFrame({"<b>&": [0, 1]}), [0, 1])
    for markup in (
        tree._repr_html_(),
        tree.rules()._repr_html_(),
        make_pipeline(tree)._repr_html_(),
    ):
        assert "<b>&" not in markup
    assert "&lt;b&gt;&amp; &lt; 0.5" in tree._repr_mimebundle_()["text/html"]
