"""The house prices as lessons 11 and 12 prepare them."""

from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from treelab.course.datasets import load_ames


def first_repeat(train_size: int | None = None) -> list[Any]:
    """`X_train`, `X_test`, `y_train` and `y_test`."""
    houses = load_ames().query("living_area <= 4000")
    X = houses.drop(columns=["sale_price", "neighbourhood"])
    y = houses["sale_price"].to_numpy() / 1000
    return train_test_split(X, y, train_size=train_size, random_state=0)


def rmse(predicted: Any, truth: Any) -> Any:
    return np.sqrt(np.mean((predicted - truth) ** 2, axis=-1))
