import numpy as np
import oracle
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import problems
from sklearn.base import clone


def inner_nodes(tree, X):
    rows = oracle.rows_of_nodes(tree, X)
    return [
        (node, rows[node.Index]) for node in tree.nodes().dropna(subset="feature").itertuples()
    ], rows


@given(problems())
def test_every_node_has_the_best_split(problem):
    tree, X, y = problem
    if (X.dtypes == "category").any() and (y.dtype == float or y.nunique() <= 2):
        # Cuts of the ordered levels are sure to hold the best subset only if none is forbidden.
        tree.min_samples_leaf = 1
    for node, rows in inner_nodes(tree.fit(X, y), X)[0]:
        candidates = list(oracle.splits(tree, X.loc[rows], y[rows]))
        best = max(gain for gain, _, _ in candidates)
        _, column, threshold = next(split for split in candidates if split[0] > best - 1e-9)
        assert node.gain == pytest.approx(best, abs=1e-9)
        assert node.feature == column
        assert node.threshold == pytest.approx(
            np.nan if threshold is None else threshold, nan_ok=True
        )
        assert node.n == len(rows) >= tree.min_samples_split


@given(problems(tasks=["sse"], kinds=["continuous", "few values"], missing=[0]))
def test_growth_stops_only_where_no_split_gains(problem):
    tree, X, y = problem
    rows = oracle.rows_of_nodes(tree.fit(X, y), X)
    for leaf in tree.rules().query("n >= @tree.min_samples_split").index:
        assert all(
            gain < 1e-9 for gain, _, _ in oracle.splits(tree, X.loc[rows[leaf]], y[rows[leaf]])
        )


@given(problems())
def test_surrogates_are_the_best_imitations(problem):
    tree, X, y = problem
    nodes, rows_of = inner_nodes(tree.fit(X, y), X)
    for node, rows in nodes:
        went_left = {
            row: row in rows_of[node.left] for row in X.loc[rows, node.feature].dropna().index
        }
        larger_side = max(sum(went_left.values()), len(went_left) - sum(went_left.values()))
        counts = {
            name: oracle.best_agreement(X.loc[rows, name], went_left)
            for name in X
            if name != node.feature
        }
        ranked = sorted(
            (name for name in counts if counts[name] > larger_side), key=lambda name: -counts[name]
        )
        found = tree.surrogates(node.Index)
        assert [text.split()[0] for text in found["question"]] == ranked[: tree.max_surrogates]
        assert found["agreements"].tolist() == [
            counts[name] for name in ranked[: tree.max_surrogates]
        ]


@given(problems(), st.floats(0, 0.4))
def test_pruning_finds_the_smallest_optimal_subtree(problem, random_cp):
    tree, X, y = problem
    least_risk = oracle.subtrees(tree.fit(X, y), X, y)
    for cp in [random_cp, *tree.pruning_path()["cp"]]:  # the path's own values are exact ties
        costs = {leaves: risk + cp * least_risk[1] * leaves for leaves, risk in least_risk.items()}
        smallest = min(leaves for leaves in costs if costs[leaves] < min(costs.values()) + 1e-11)
        pruned = tree.prune(cp=cp)
        assert pruned.n_leaves_ == smallest
        assert pruned.nodes()["risk"][pruned.rules().index].sum() == pytest.approx(
            least_risk[smallest], abs=1e-9
        )
    pd.testing.assert_frame_equal(
        clone(tree).set_params(cp=random_cp).fit(X, y).nodes(), tree.prune(cp=random_cp).nodes()
    )
