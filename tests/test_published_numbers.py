"""The sources' numbers, against fresh computation and against what the lessons print."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import treelab as tl
from tools import make_data
from tools.pairs import read
from tools.prose import claims_in, printed_in
from treelab.course import biomass_split, recorded_rpart, simulate_biomass
from treelab.course.ledger import ledger, published

ENTRIES = list(published().itertuples())


@cache
def computed():
    return ledger()["computed"]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.quantity)
def test_the_package_reaches_it(entry):
    assert computed()[entry.Index] == (entry.treelab or entry.published)
    assert bool(entry.reason) == (computed()[entry.Index] != entry.published)


@pytest.mark.parametrize(
    "entry", [e for e in ENTRIES if e.lesson], ids=lambda entry: entry.quantity
)
def test_its_lesson_prints_it(entry):
    (path,) = Path("notebooks").glob(f"0{entry.lesson}_*.ipynb")
    cells = [cell for cell in read(path).cells if cell.cell_type == "code"]
    printed = set().union(*map(printed_in, cells))
    expected = entry.treelab or entry.published
    assert [claim.text for claim in claims_in(expected) if not claim.is_backed(printed)] == []
    assert all(
        word in str([cell.outputs for cell in cells]) for word in expected.split() if word.isalpha()
    )


def test_the_biomass_file_is_its_simulation():
    pd.testing.assert_frame_equal(tl.load_biomass(), simulate_biomass(240, 4310), rtol=1e-13)


def test_the_titanic_file_is_its_origin():
    pd.testing.assert_frame_equal(
        tl.load_titanic().astype(object), make_data.titanic().astype(object)
    )


def test_the_corrections_to_the_sources():
    plots, (train, test), names = tl.load_biomass(), biomass_split(), ["temperature", "moisture"]
    shallow = tl.RegressionTree(max_depth=3, min_samples_leaf=10, cp=0).fit(
        plots[names], plots["biomass"]
    )
    assert shallow.nodes().query("depth == 2")["threshold"].round(3).tolist()[:2] == [4.969, 4.998]

    large = tl.RegressionTree(cp=0, min_samples_split=10, min_samples_leaf=5).fit(
        train[names], train["biomass"]
    )
    errors = [
        ((large.prune(leaves=n).predict(test) - test["biomass"]) ** 2).mean() ** 0.5
        for n in (11, 28)
    ]
    assert errors == pytest.approx([2.330, 2.541], abs=5e-4)
    first_cps = (
        large.fit(plots[names], plots["biomass"]).pruning_path()["cp"][0],
        recorded_rpart("biomass_cp")["CP"][0],
    )
    assert first_cps == pytest.approx((0.11996, 0.11309), abs=5e-6)

    iris = tl.load_iris()
    trees = [
        tl.ClassificationTree(cp=cp, min_samples_split=n)
        for cp, n in [(0.1, 20), (0.001, 20), (0.001, 2)]
    ]
    assert [
        t.fit(iris[["petal_length", "petal_width"]], iris["species"]).n_leaves_ for t in trees
    ] == [3, 3, 7]
