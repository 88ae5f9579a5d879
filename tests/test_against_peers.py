import numpy as np
import pytest
from problems import partition
from sklearn.tree import DecisionTreeRegressor

import treelab as tl
from treelab.course import RRandom, recorded_rpart


@pytest.mark.parametrize("seed", range(12))
def test_scikit_learn_has_the_same_tree_and_path(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((300, 4), dtype=np.float32).astype(float)
    X[:, 3] = np.floor(X[:, 3] * 5)
    y = np.sin(6 * X[:, 0]) + X[:, 1] * X[:, 3] + rng.normal(size=len(X))
    sizes = {"min_samples_split": 10 + seed, "min_samples_leaf": 5 + seed % 3}
    ours = tl.RegressionTree(cp=0, **sizes).fit(X, y)
    theirs = DecisionTreeRegressor(random_state=0, **sizes).fit(X, y)
    assert partition(ours.apply(X)) == partition(theirs.apply(X))

    path, their_path = ours.pruning_path()[::-1], theirs.cost_complexity_pruning_path(X, y)
    assert path["alpha"].to_numpy() / len(y) == pytest.approx(their_path.ccp_alphas)
    assert path["rel_error"].to_numpy() * y.var() == pytest.approx(their_path.impurities)
    pruned = theirs.set_params(ccp_alpha=0.004 * y.var()).fit(X, y)
    assert partition(ours.prune(cp=0.004).apply(X)) == partition(pruned.apply(X))
    assert ours.prune(cp=0.004).feature_importances_ == pytest.approx(pruned.feature_importances_)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("depth_three", {"max_depth": 3, "min_samples_leaf": 10}),
        ("large", {"min_samples_split": 10, "min_samples_leaf": 5}),
    ],
)
def test_rpart_on_the_biomass(name, settings):
    plots = tl.load_biomass()
    tree = tl.RegressionTree(cp=0, **settings).fit(
        plots[["temperature", "moisture"]], plots["biomass"]
    )
    assert tree.predict(plots) == pytest.approx(
        recorded_rpart("biomass")[name].to_numpy(), rel=1e-12
    )


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("large", {"cp": 0, "min_samples_split": 10}),
        ("default", {}),
        ("entropy", {"cp": 0, "criterion": "entropy"}),
    ],
)
def test_rpart_on_every_titanic_passenger(titanic, name, settings):
    recorded = recorded_rpart("titanic")
    assert sorted(titanic[0].index) == recorded.index[recorded["is_training"]].tolist()
    chances = tl.ClassificationTree(**settings).fit(*titanic).predict_proba(tl.load_titanic())[:, 1]
    assert chances == pytest.approx(recorded[name].to_numpy(), rel=1e-12)


def test_rpart_with_weights(titanic):
    X, y = titanic
    tree = tl.ClassificationTree(cp=0).fit(X, y, sample_weight=1 + np.sqrt(X.index + 1) % 1)
    chances = tree.predict_proba(tl.load_titanic())[:, 1]
    assert chances == pytest.approx(recorded_rpart("titanic")["weighted"].to_numpy(), rel=1e-12)
    plots = tl.load_biomass()
    tree = tl.RegressionTree(cp=0).fit(
        plots[["temperature", "moisture"]], plots["biomass"], plots["true_mean"]
    )
    assert tree.predict(plots) == pytest.approx(
        recorded_rpart("biomass")["weighted"].to_numpy(), rel=1e-12
    )


def test_rpart_with_costs(titanic):
    tree = tl.ClassificationTree(cp=0, costs={("survived", "died"): 2.7}).fit(*titanic)
    everyone, recorded = tl.load_titanic(), recorded_rpart("titanic")
    assert tree.predict_proba(everyone)[:, 1] == pytest.approx(
        recorded["costly"].to_numpy(), rel=1e-12
    )
    assert tree.predict(everyone).tolist() == recorded["costly_class"].tolist()


def test_rpart_on_every_penguin():
    birds, recorded = tl.load_penguins().drop(columns="year"), recorded_rpart("penguins")
    weighed = birds.dropna(subset="body_mass")
    mass = tl.RegressionTree(cp=0).fit(weighed.drop(columns="body_mass"), weighed["body_mass"])
    assert mass.predict(birds) == pytest.approx(recorded["mass"].to_numpy(), rel=1e-12)
    species = tl.ClassificationTree(cp=0).fit(birds.drop(columns="species"), birds["species"])
    assert species.predict_proba(birds) == pytest.approx(
        recorded[species.classes_].to_numpy(), rel=1e-12
    )


def test_rpart_has_the_same_titanic_table_but_for_its_inexact_cp(titanic):
    tree, theirs = tl.ClassificationTree(cp=0, min_samples_split=10), recorded_rpart("titanic_cp")
    ours = tl.cp_table(tree, *titanic, cv=RRandom(2026).folds(981))
    assert ours["nsplit"].tolist() == theirs["nsplit"].tolist()
    assert ours["rel_error"].to_numpy() == pytest.approx(theirs["rel error"].to_numpy())
    assert np.flatnonzero(~np.isclose(ours["cp"], theirs["CP"])).tolist() == [6]
    assert ours["xerror"].to_numpy() == pytest.approx(theirs["xerror"].to_numpy(), abs=0.011)
