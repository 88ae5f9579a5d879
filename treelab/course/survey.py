"""A simulated field survey for lesson 9, written out with the faults that real exports have."""

import io

import numpy as np
import pandas as pd

from treelab.course.r_random import RRandom

QUADRATS_A_SITE = 40


def simulate_survey(n_sites: int, seed: int) -> pd.DataFrame:
    """Quadrats searched for a rare orchid, which likes damp, lime-rich, grazed ground.

    Each site also has its own luck, which no column records. Elevation and date do not matter, but
    they differ from site to site, so a tree can use them to recognise a lucky one.
    """
    random = RRandom(seed)
    n = n_sites * QUADRATS_A_SITE

    def of_site(values: np.ndarray) -> np.ndarray:
        return values.repeat(QUADRATS_A_SITE)

    def pick(levels: list[str]) -> np.ndarray:
        return np.array(levels)[(len(levels) * random.uniform(n)).astype(int)]

    ph = 6.2 + 0.9 * random.normal(n)
    moisture = 10 + 70 * random.uniform(n)
    grazing = pick(["None", "Light", "Heavy"])
    habitat = pick(["Fen", "Heath", "Meadow"])
    is_suitable = (ph > 6.5) & (moisture > 45) & (grazing != "None")
    # Over all sites, the orchid is in about 4 in 10 suitable quadrats and 1 in 25 of the others.
    log_odds = -5.3 + 4.5 * is_suitable + 2.5 * of_site(random.normal(n_sites))
    days = of_site((60 * random.uniform(n_sites)).astype(int))
    elevation = of_site(200 + 1200 * random.uniform(n_sites)) + 2 * random.normal(n)
    return pd.DataFrame({
        "plot_id": [f"P{number:04}" for number in range(1, n + 1)],
        "site": of_site(np.array([f"S{number:02}" for number in range(1, n_sites + 1)])),
        "date": pd.Timestamp("2025-05-15") + pd.to_timedelta(days, unit="D"),
        "elevation": elevation.astype(int),
        "habitat": habitat,
        "grazing": grazing,
        "ph": np.where(random.uniform(n) < 0.06, np.nan, ph.round(1)),
        "moisture": np.where(random.uniform(n) < 0.04, np.nan, moisture.round()),
        "orchid": np.where(random.uniform(n) < 1 / (1 + np.exp(-log_odds)), "present", "absent"),
    })  # fmt: skip


def simulate_first_survey() -> pd.DataFrame:
    # A real split's gain grows with the number of sites, and that of a lucky split does not. With
    # this many, the weakest real split usually gains more than the best lucky one.
    return simulate_survey(100, seed=0)


def survey_export() -> io.StringIO:
    """The first survey, as a spreadsheet in continental Europe would save it."""
    survey = simulate_first_survey()
    survey.loc[7::41, "habitat"] = survey["habitat"].str.lower()
    survey.loc[11::53, "habitat"] += " "
    survey["moisture"] = survey["moisture"].fillna(-999).astype(int)
    text = survey.to_csv(
        sep=";",
        decimal=",",
        na_rep="n.d.",
        date_format="%d/%m/%Y",
        index=False,
        lineterminator="\n",
    )
    return io.StringIO("Orchid survey (simulated)\n" + text)


def simulate_second_survey() -> pd.DataFrame:
    return simulate_survey(6, seed=10)


def second_export() -> io.StringIO:
    """A smaller survey, saved with other habits."""
    survey = simulate_second_survey()
    survey["elevation"] = survey["elevation"].map("{:,}".format)
    return io.StringIO(survey.to_csv(sep="\t", na_rep="?", index=False, lineterminator="\n"))
