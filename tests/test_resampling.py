import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from problems import problems
from sklearn.base import clone
from sklearn.model_selection import KFold, PredefinedSplit, RepeatedKFold, StratifiedKFold

import treelab as tl


def loss(tree, X, y):
    if isinstance(tree, tl.RegressionTree):
        return (tree.predict(X) - y.to_numpy()) ** 2
    if tree.prune_by == "error":
        return 1.0 * (tree.predict(X) != y.to_numpy())
    shares = pd.DataFrame(tree.predict_proba(X), columns=tree.classes_).reindex(
        columns=list("pqrs"), fill_value=0
    )
    truth = y.to_numpy(object)[:, None] == shares.columns.to_numpy(object)
    if tree.criterion == "gini":
        return ((shares.to_numpy() - truth) ** 2).sum(axis=1)
    return -np.log2(shares.to_numpy()[truth].clip(1e-15))


@settings(max_examples=40)
@given(problems())
def test_cp_table_equals_pruning_each_fold_in_turn(problem):
    tree, X, y = problem
    path, folds = tree.fit(X, y).pruning_path(), KFold(3)
    root_risk, alphas = tree.nodes()["risk"][0] or 1, path["alpha"].to_numpy()
    losses = np.empty((len(path), len(y)))
    for kept, held in folds.split(X):
        fold = clone(tree).fit(X.iloc[kept], y.iloc[kept])
        cps = (
            np.sqrt(alphas[1:] * alphas[:-1]) * len(kept) / len(y) / (fold.nodes()["risk"][0] or 1)
        )
        with warnings.catch_warnings(
            action="ignore", category=UserWarning
        ):  # levels new to the fold
            losses[:, held] = [
                loss(fold.prune(cp=cp), X.iloc[held], y.iloc[held]) for cp in [1, *cps]
            ]
    with warnings.catch_warnings(action="error"):
        table = tl.cp_table(tree, X, y, cv=folds)
    pd.testing.assert_frame_equal(table[path.columns], path)
    assert table["xerror"].to_numpy() == pytest.approx(losses.sum(axis=1) / root_risk, abs=1e-9)
    assert table["xstd"].to_numpy() == pytest.approx(
        losses.std(axis=1) * len(y) ** 0.5 / root_risk, abs=1e-6
    )


def test_a_table_at_a_higher_cp_is_the_top_of_the_whole_one(titanic):
    whole, top = (tl.cp_table(tl.ClassificationTree(cp=cp), *titanic) for cp in (0, 0.01))
    pd.testing.assert_frame_equal(top[:-1], whole[: len(top) - 1])
    assert top["cp"].iloc[-1] == 0.01


def test_folds_are_shuffled_by_the_seed(titanic):
    X, y = titanic  # which is sorted by class
    tree = tl.ClassificationTree()
    first, again, other = (
        tl.cp_table(tree, X, y, random_state=seed)["xerror"].tolist() for seed in (0, 0, 1)
    )
    assert first == again != other
    assert (
        first
        == tl.cp_table(tree, X, y, cv=KFold(10, shuffle=True, random_state=0))["xerror"].tolist()
    )
    assert tl.cp_table(tree, X, y, cv=StratifiedKFold(5))["xerror"][0] == 1


def test_no_group_is_on_both_sides():
    group = np.arange(200) // 10
    X, y = (
        pd.DataFrame({"group": pd.Categorical(group)}),
        np.random.default_rng(0).normal(size=20)[group],
    )
    tree = tl.RegressionTree(cp=0, min_samples_split=2)
    assert tl.cp_table(tree, X, y)["xerror"].min() < 0.01  # the group gives the answer away
    assert tl.cp_table(tree, X, y, groups=group.astype(str))["xerror"].min() > 0.9


def test_the_bootstrap_can_draw_whole_groups():
    group = np.arange(40) // 5
    tree = tl.RegressionTree(cp=0, min_samples_split=2)
    for fitted in tl.bootstrap(tree, group[:, None], group, samples=5, groups=group):
        sizes = fitted.rules()["n"]  # a leaf for each group that was drawn
        assert (sizes % 5 == 0).all() and sizes.sum() == 40 and len(sizes) < 8


def test_repeating_folds_does_not_shrink_the_standard_error(titanic):
    once, thrice = (
        tl.cp_table(
            tl.ClassificationTree(), *titanic, cv=RepeatedKFold(n_repeats=n, random_state=0)
        )
        for n in (1, 3)
    )
    assert thrice.loc[0, ["xerror", "xstd"]].tolist() == pytest.approx(
        once.loc[0, ["xerror", "xstd"]].tolist()
    )


def test_threads_change_nothing(titanic):
    tree = tl.ClassificationTree(max_features=3)
    one, two = (tl.cp_table(tree, *titanic, n_jobs=n) for n in (None, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)
    one, two = ([t.to_json() for t in tl.bootstrap(tree, *titanic, 9, n_jobs=n)] for n in (1, -1))
    assert one == two and len(set(one)) == 9
    assert not hasattr(tree, "n_leaves_")


@pytest.mark.parametrize(
    ("run", "total"), [(tl.cp_table, "10/10"), (lambda *a, **k: tl.bootstrap(*a, 5, **k), "5/5")]
)
def test_progress_is_shown_on_request(titanic, capsys, run, total):
    run(tl.ClassificationTree(), *titanic)
    assert capsys.readouterr().err == ""
    run(tl.ClassificationTree(), *titanic, progress=True)
    assert total in capsys.readouterr().err


def test_the_one_se_rule():
    table = pd.DataFrame({
        "leaves": [1, 2, 5, 9],
        "xerror": [1, 0.7, 0.6, 0.5],
        "xstd": [0.9, 0.9, 0.0, 0.1],
    })
    assert tl.one_se_rule(table)["leaves"] == tl.one_se_rule(table[::-1])["leaves"] == 5
    with pytest.raises(ValueError, match="cp_table"):
        tl.one_se_rule(table.drop(columns="xerror"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 1}, "cv must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"cv": [([0, 1], [981])] * 9, "n_jobs": 2}, "positions from 0 to 980"),
        ({"cv": 5000}, "981"),
        ({"groups": np.arange(981) % 3}, "groups, but there are 3"),
        ({"groups": [1, 2]}, "groups has 2"),
        ({"groups": [None] * 981}, "missing"),
        ({"cv": [([0, 1], [981])]}, "positions from 0 to 980"),
        ({"cv": PredefinedSplit(np.arange(200) % 2)}, "200 rows"),
    ],
)
def test_bad_folds(titanic, options, message):
    with pytest.raises(ValueError, match=message):
        tl.cp_table(tl.ClassificationTree(), *titanic, **options)


@pytest.mark.parametrize("samples", [0, 2.5, [[]], [[-1]], [[981]], [[True, False]], [0, 1]])
def test_bad_samples(titanic, samples):
    with pytest.raises(ValueError, match="samples"):
        tl.bootstrap(tl.ClassificationTree(), *titanic, samples)
