import numpy as np
import oracle
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import weighted_problems
from sklearn.base import clone, is_classifier


def inner_nodes(tree, X):
    rows = oracle.rows_of_nodes(tree, X)
    return [
        (node, rows[node.Index]) for node in tree.nodes().dropna(subset="feature").itertuples()
    ], rows


@given(weighted_problems())
def test_every_node_has_the_best_split(problem):
    tree, X, y, weights = problem
    if (X.dtypes == "category").any() and (y.dtype == float or y.nunique() <= 2):
        # Cuts of the ordered levels are sure to hold the best subset only if none is forbidden.
        tree.min_samples_leaf = 1
    for node, rows in inner_nodes(tree.fit(X, y, weights), X)[0]:
        candidates = list(oracle.splits(tree, X.loc[rows], oracle.sample_of(y, weights, rows)))
        best = max(gain for gain, _, _ in candidates)
        _, column, threshold = next(split for split in candidates if split[0] > best - 1e-9)
        assert node.gain == pytest.approx(best, abs=1e-9)
        assert node.feature == column
        assert node.threshold == pytest.approx(
            np.nan if threshold is None else threshold, nan_ok=True
        )
        assert node.n == len(rows) >= tree.min_samples_split


@given(weighted_problems(tasks=["sse"], kinds=["continuous", "few values"], missing=[0]))
def test_growth_stops_only_where_no_split_gains(problem):
    tree, X, y, weights = problem
    rows = oracle.rows_of_nodes(tree.fit(X, y, weights), X)
    for leaf in tree.rules().query("n >= @tree.min_samples_split").index:
        sample = oracle.sample_of(y, weights, rows[leaf])
        assert all(gain < 1e-9 for gain, _, _ in oracle.splits(tree, X.loc[rows[leaf]], sample))


@given(weighted_problems())
def test_every_leaf_describes_its_rows(problem):
    tree, X, y, weights = problem
    rows = oracle.rows_of_nodes(tree.fit(X, y, weights), X)
    whole = sum(weight for _, weight in oracle.sample_of(y, weights, X.index))
    asked = {0: set()}
    for node in tree.nodes().dropna(subset="feature").itertuples():
        asked[node.left] = asked[node.right] = asked[node.Index] | {node.feature}
    for leaf, rule in tree.rules().iterrows():
        sample = oracle.sample_of(y, weights, rows[leaf])
        weight = sum(weight for _, weight in sample)
        assert rule["cover"] == pytest.approx(weight / whole)
        assert rule["n_routed"] == X.loc[rows[leaf], list(asked[leaf])].isna().any(axis=1).sum()
        if is_classifier(tree):
            bills = oracle.bills(tree, sample)
            assert rule["prediction"] == min(bills, key=lambda label: round(bills[label], 9))
            for label in tree.classes_:
                assert rule[f"P({label})"] == pytest.approx(oracle.totals(sample)[label] / weight)
        else:
            assert rule["prediction"] == pytest.approx(sum(v * w for v, w in sample) / weight)


@given(weighted_problems())
def test_surrogates_are_the_best_imitations(problem):
    tree, X, y, weights = problem
    nodes, rows_of = inner_nodes(tree.fit(X, y, weights), X)
    for node, rows in nodes:
        votes = {
            row: (row in rows_of[node.left], 1 if weights is None else weights[row])
            for row in X.loc[rows, node.feature].dropna().index
        }
        larger_side = max(oracle.totals(votes.values()).values())
        counts = {
            name: round(oracle.best_agreement(X.loc[rows, name], votes), 9)
            for name in X.drop(columns=node.feature)
        }
        useful = [name for name in counts if counts[name] > larger_side + 1e-8]
        ranked = sorted(useful, key=lambda name: -counts[name])[: tree.max_surrogates]
        found = tree.surrogates(node.Index)
        assert [text.split()[0] for text in found["question"]] == ranked
        assert found["agreements"].tolist() == pytest.approx([counts[name] for name in ranked])


@given(weighted_problems(), st.floats(0, 0.4))
def test_pruning_finds_the_smallest_optimal_subtree(problem, random_cp):
    tree, X, y, weights = problem
    least_risk = oracle.subtrees(tree.fit(X, y, weights), X, y, weights)
    path = tree.pruning_path()
    assert (path["rel_error"] * least_risk[1]).tolist() == pytest.approx(
        [least_risk[leaves] for leaves in path["leaves"]], abs=1e-9
    )
    for cp in [random_cp, *path["cp"]]:  # the path's own values are exact ties
        costs = {leaves: risk + cp * least_risk[1] * leaves for leaves, risk in least_risk.items()}
        smallest = min(leaves for leaves in costs if costs[leaves] < min(costs.values()) + 1e-11)
        pruned = tree.prune(cp=cp)
        assert pruned.n_leaves_ == smallest
        assert pruned.nodes()["risk"][pruned.rules().index].sum() == pytest.approx(
            least_risk[smallest], abs=1e-9
        )
    pd.testing.assert_frame_equal(
        clone(tree).set_params(cp=random_cp).fit(X, y, weights).nodes(),
        tree.prune(cp=random_cp).nodes(),
    )
