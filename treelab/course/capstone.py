"""One way through lesson 13's first steps, so that each solution can start from the step before."""

from functools import cache
from typing import NamedTuple

import pandas as pd
from sklearn.model_selection import train_test_split

import treelab as tl
from treelab.course.datasets import load_credit


class Analysis(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame
    X: pd.DataFrame
    y: pd.Series
    large: tl.ClassificationTree
    table: pd.DataFrame
    tree: tl.ClassificationTree


@cache
def worked_example() -> Analysis:
    credit = load_credit()
    train, test = train_test_split(credit, stratify=credit["status"], random_state=0)
    X = train.drop(columns="status")
    y = train["status"]
    large = tl.ClassificationTree(cp=0, prune_by="impurity").fit(X, y)
    table = tl.cp_table(large, X, y, random_state=0)
    return Analysis(train, test, X, y, large, table, large.prune(cp=tl.one_se_rule(table)["cp"]))
