import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import treelab as tl

EQUIVALENCE = "check_sample_weight_equivalence_on_dense_data"


@parametrize_with_checks([tl.RegressionTree(), tl.ClassificationTree()])
def test_scikit_learn_protocol(estimator, check):
    if check.func.__name__ == EQUIVALENCE:  # node sizes count rows, whatever they weigh
        estimator = clone(estimator).set_params(min_samples_split=2)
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


def test_other_libraries_may_reset_the_feature_names(titanic):
    tree = tl.ClassificationTree().fit(*titanic)
    tree.feature_names_in_ = None  # as shap does
    assert tree.fit(*titanic).feature_names_in_.tolist() == list(titanic[0])
    assert not hasattr(tree.fit([[0], [1]], [0, 1]), "feature_names_in_")
