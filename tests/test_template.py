"""Lesson 9's template cells, run by themselves on tables that they were not written for."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import treelab as tl
from tools.pairs import read

_settings, *STEPS = [
    cell.source
    for cell in read(Path("notebooks/09_your_own_data.py")).cells
    if "template" in cell.metadata.get("tags", [])
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Save a table as a learner would, change the settings, and return the cells' variables."""
    monkeypatch.chdir(tmp_path)

    def run(table, **settings):
        table.to_csv("mine.csv", index=False)
        names = {"FILE": "mine.csv", "DROP": [], "GROUP": None, "EVENT": None, "NEW_FILE": None}
        names |= settings
        for step in STEPS:
            exec(step, names)
        return names

    return run


def test_a_number_with_few_groups_and_a_file_of_new_rows(run):
    penguins = tl.load_penguins()
    penguins.drop(columns="body_mass").tail(7).to_csv("new.csv", index=False)
    names = run(penguins, TARGET="body_mass", DROP=["island"], GROUP="year", NEW_FILE="new.csv")
    rmse = names["report"].loc["RMSE"]
    assert rmse["baseline"] == pytest.approx(penguins["body_mass"].std(), rel=0.05)
    assert rmse["tree"] < rmse["baseline"] / 2
    assert not {"island", "year"} & set(names["loaded"].feature_names_in_)
    expected = names["tree"].predict(penguins.tail(7))
    assert names["predictions"]["body_mass"].tolist() == expected.tolist()


def test_two_classes_from_text_alone(run):
    passengers = tl.load_titanic().select_dtypes(exclude="number")
    report = run(passengers, TARGET="survived", EVENT="survived")["report"]
    share = 500 / 1309
    expected = {"accuracy": 1 - share, "Brier": share * (1 - share), "AUC": 0.5}
    assert report["baseline"].to_dict() == pytest.approx(expected, abs=0.005)
    assert report.loc["AUC", "tree"] > 0.75


def test_three_classes_and_no_file_is_overwritten(run):
    Path("mine.tree1.json").write_text("my own work")
    names = run(tl.load_iris(), TARGET="species")
    assert names["report"].loc["accuracy", "tree"] > 0.9
    assert names["predictions"].filter(like="P(").sum(axis=1).tolist() == pytest.approx([1] * 5)
    assert Path("mine.tree1.json").read_text() == "my own work"
    files = {path.name for path in Path().iterdir()}
    assert files == {"mine.csv", "mine.tree1.json", "mine.tree2.json"}


def test_a_rare_class_keeps_its_signal(run):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"cover": rng.choice(["None", "Full"], 5000), "noise": rng.random(5000)})
    table["claim"] = (rng.random(5000) < np.where(table["cover"] == "None", 0.09, 0.01)).astype(int)
    names = run(table, TARGET="claim", EVENT=1)
    chances = names["loaded"].predict_proba(table)[:, 1]
    by_cover = pd.Series(chances).groupby(table["cover"]).mean()
    assert by_cover.to_dict() == pytest.approx({"None": 0.09, "Full": 0.01}, abs=0.02)
    assert names["report"].loc["AUC", "tree"] > 0.65


def test_recognising_a_group_earns_no_credit(run):
    rng = np.random.default_rng(0)
    sites = pd.DataFrame({"site": range(40), "height": rng.random(40), "crop": rng.random(40)})
    rmse = run(sites.loc[sites.index.repeat(20)], TARGET="crop", GROUP="site")["report"].loc["RMSE"]
    assert rmse["tree"] > 0.9 * rmse["baseline"]
