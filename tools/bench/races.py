"""treelab beside scikit-learn and rpart, on the same rows and with the same node sizes.

treelab gets DataFrames and finds surrogates. Each peer gets its best case: scikit-learn has
float32 arrays, and rpart has no competing splits and no cross-validation unless that is the work.
"""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treelab as tl
from tools.bench.workloads import (
    LARGE,
    Data,
    as_classes,
    best_time,
    continuous,
    duration,
    mixed,
    print_header,
    print_row,
)
from treelab.course.splits import titanic_split
from treelab.datasets import load_biomass
from treelab.estimators import Tree
from treelab.table import Array


class Result(NamedTuple):
    seconds: float
    leaves: int

    def __str__(self) -> str:
        return f"{duration(self.seconds)} ({self.leaves:,})"


class Race(NamedTuple):
    name: str
    goal: float | None
    tree: Tree
    data: Data
    peers: tuple[str, ...] = ("scikit-learn", "rpart")
    folds: int = 0
    samples: list[Array] | None = None
    new_rows: pd.DataFrame | None = None


def time_treelab(race: Race) -> Result:
    if race.folds:
        seconds, table = best_time(lambda: tl.cp_table(race.tree, *race.data, cv=race.folds))
        return Result(seconds, table["leaves"].max())
    if samples := race.samples:
        seconds, trees = best_time(lambda: tl.bootstrap(race.tree, *race.data, samples))
        return Result(seconds, sum(tree.n_leaves_ for tree in trees))
    seconds, tree = best_time(lambda: race.tree.fit(*race.data))
    if race.new_rows is not None:
        seconds, _ = best_time(lambda: tree.predict(race.new_rows))
    return Result(seconds, tree.n_leaves_)


def time_scikit_learn(race: Race) -> Result:
    names = ("max_depth", "min_samples_split", "min_samples_leaf")
    kind = DecisionTreeClassifier if is_classifier(race.tree) else DecisionTreeRegressor
    settings = {name: getattr(race.tree, name) for name in names}
    X, y = race.data[0].to_numpy(np.float32), race.data[1].to_numpy()
    tables = [(X[rows], y[rows]) for rows in race.samples] if race.samples else [(X, y)]
    seconds, trees = best_time(lambda: [kind(random_state=0, **settings).fit(*t) for t in tables])
    if race.new_rows is not None:
        new_rows = np.ascontiguousarray(race.new_rows, dtype=np.float32)
        seconds, _ = best_time(lambda: trees[0].predict(new_rows))
    return Result(seconds, sum(tree.get_n_leaves() for tree in trees))


def time_rpart(race: Race) -> Result:
    tree, (X, y) = race.tree, race.data
    limits = [
        tree.cp,
        tree.min_samples_split,
        tree.min_samples_leaf,
        tree.max_depth or 30,
        race.folds,
    ]
    with TemporaryDirectory() as folder:
        table, samples = Path(folder, "table.csv"), Path(folder, "samples.csv")
        X.assign(y=y).to_csv(table, index=False)
        if race.samples:
            np.savetxt(samples, np.transpose(race.samples), fmt="%d", delimiter=",")
        script, method = (
            Path(__file__).with_name("time_rpart.R"),
            "class" if is_classifier(tree) else "anova",
        )
        command = ["Rscript", script, table, method, *limits, samples if race.samples else "none"]
        seconds, leaves = subprocess.check_output(list(map(str, command)), text=True).split()
    return Result(float(seconds), int(leaves))


def races() -> Iterator[Race]:
    regression, rpart, scikit_learn = tl.RegressionTree(**LARGE), ("rpart",), ("scikit-learn",)
    rows = continuous(100_000)
    yield Race("Regression fit, 100,000 x 10", 3, regression, rows)
    yield Race(
        "Regression fit, 1,000,000 x 10", 2.5, regression, continuous(1_000_000), scikit_learn
    )
    for k in (2, 5):  # each peer prunes in its own way, so each meets the tree that does likewise
        name, classes = f"Classification fit, 100,000 x 10, {k} classes", as_classes(rows, k)
        yield Race(
            f"{name}, by impurity",
            2,
            tl.ClassificationTree(prune_by="impurity", **LARGE),
            classes,
            scikit_learn,
        )
        yield Race(f"{name}, by error", 2, tl.ClassificationTree(**LARGE), classes, rpart)
    yield Race("Regression fit, 100,000 mixed rows", 2, regression, mixed(100_000), rpart)
    yield Race("10-fold cp table, 20,000 x 10", 2, regression, continuous(20_000), rpart, folds=10)

    plots, (passengers, _) = load_biomass(), titanic_split()
    biomass = plots[["temperature", "moisture"]], plots["biomass"]
    titanic = passengers.drop(columns="survived"), passengers["survived"]
    shallow = tl.RegressionTree(max_depth=3, min_samples_leaf=10, cp=0)
    yield Race("500 bootstrap trees, biomass", 5, shallow, biomass, samples=draws(len(plots)))
    usual = tl.ClassificationTree(min_samples_leaf=7)
    yield Race(
        "500 bootstrap trees, Titanic", 2.5, usual, titanic, rpart, samples=draws(len(passengers))
    )
    large: Any = clone(usual).set_params(cp=0, min_samples_split=10, min_samples_leaf=3)
    yield Race("Titanic cp table of lesson 5", 0.7, large, titanic, rpart, folds=10)
    yield Race("Titanic fit of lesson 5", 0.5, large, titanic, rpart)
    new_rows, _ = continuous(1_000_000, seed=1)
    yield Race("Predict 1,000,000 rows", 1.25, regression, rows, scikit_learn, new_rows=new_rows)
    yield Race("Predict 1 row", None, regression, rows, scikit_learn, new_rows=new_rows.head(1))
    yield Race("Regression fit, 1,000 x 1,000", None, regression, continuous(1000, 1000))
    yield Race("Regression fit, 10,000 x 10", None, regression, continuous(10_000))
    yield Race("Regression fit, biomass", None, shallow, biomass)


def draws(n_rows: int) -> list[Array]:
    return list(np.random.default_rng(0).integers(n_rows, size=(500, n_rows)))


def report() -> None:
    timers = {"scikit-learn": time_scikit_learn}
    if shutil.which("Rscript"):
        timers["rpart"] = time_rpart
    else:
        print("R is not installed, so rpart is left out.")
    print_header("Work: time (leaves)", "treelab", *timers, "Ratio", "Goal")
    for race in races():
        ours = time_treelab(race)
        theirs = {peer: timer(race) for peer, timer in timers.items() if peer in race.peers}
        fastest = min((result.seconds for result in theirs.values()), default=None)
        ratio = f"{fastest / ours.seconds:.2f}" if fastest else ""
        print_row(
            race.name, ours, *(theirs.get(peer, "") for peer in timers), ratio, race.goal or ""
        )
