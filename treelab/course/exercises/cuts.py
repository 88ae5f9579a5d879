"""The candidate cuts, for the checks of split searches."""

from typing import Any

import numpy as np


def midpoints(x: Any) -> Any:
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2
