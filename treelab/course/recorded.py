"""Results of R's rpart on the bundled data, as written by `tools/record_rpart.R`."""

from pathlib import Path

import pandas as pd


def recorded_rpart(name: str) -> pd.DataFrame:
    """Predictions ("biomass", "titanic", "penguins") or a cp table ("biomass_cp", "titanic_cp")."""
    return pd.read_csv(Path(__file__).with_name("rpart") / f"{name}.csv")
