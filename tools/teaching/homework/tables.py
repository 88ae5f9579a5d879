"""Each student's own data: one simulation for each assignment, seeded by their id and a secret."""

import hmac

import numpy as np
import pandas as pd
from numpy.random import Generator


def bicycles(rng: Generator) -> pd.DataFrame:
    """Age and weight set the price only together, so a greedy root prefers the gears."""
    n = rng.integers(320, 400)
    age = rng.uniform(0, 10, n).round(2)
    weight = rng.uniform(8, 24, n).round(2)
    gears = rng.choice([1, 3, 7, 11, 18, 21], n)
    is_prized = (age < 5) == (weight >= 16)
    price = 250 + 200 * is_prized + 120 * (gears > 7) + rng.normal(0, 40, n)
    delay = (age - rng.uniform(3.5, 6.5)) / 2 + rng.normal(0, 1, n)
    return pd.DataFrame({
        "age": age,
        "weight": weight,
        "gears": gears,
        "price": price.round(2),
        "outcome": np.array(["sold", "reduced", "unsold"])[np.digitize(delay, [-0.6, 0.8])],
    })


def deliveries(rng: Generator) -> pd.DataFrame:
    n = rng.integers(700, 800)
    distance = rng.uniform(1, 20, n).round(2)
    hour = rng.uniform(7, 21, n).round(2)
    rain = rng.exponential(2, n).round(1)
    is_rush = (hour >= 16) & (hour < 19)
    minutes = 25 + distance * (1.5 + is_rush) + 8 * (rain > 3) + rng.normal(0, 6, n)
    return pd.DataFrame({
        "distance": distance,
        "hour": hour,
        "rain": rain,
        "minutes": minutes.round(1),
        "late": minutes.round(1) > 50,
        "part": np.where(np.arange(n) < 500, "train", "test"),
        "fold": np.where(np.arange(n) < 500, np.arange(n) % 5, -1),
    })


def cows(rng: Generator) -> pd.DataFrame:
    """Farms differ for unmeasured reasons, and altitude, which does nothing, gives a farm away."""
    farm = np.arange(12).repeat(rng.integers(35, 50, 12))
    n = len(farm)
    feed = rng.uniform(12, 26, n).round(2)
    is_jersey = rng.random(n) < 0.4
    farm_effect = rng.permutation(np.linspace(-8, 8, 12))
    milk = 12 + 0.9 * feed - 4 * is_jersey + farm_effect[farm] + rng.normal(0, 1.5, n)
    jersey = rng.choice(["jersey", "Jersey", "jersey "], n)
    holstein = rng.choice(["holstein", "Holstein", "HOLSTEIN"], n)
    table = pd.DataFrame({
        "farm": [f"farm {number + 1:02}" for number in farm],
        "altitude": rng.choice(np.arange(50, 900), 12, replace=False)[farm],
        "breed": np.where(is_jersey, jersey, holstein),
        "feed": np.where(rng.permutation(n) < 20, -99, feed),
        "age": rng.uniform(2, 9, n).round(1),
        "milk": milk.round(2),
        "payment": (0.4 * milk + rng.normal(0, 0.1, n)).round(2),
    })
    return table.sample(frac=1, random_state=rng).assign(fold=np.arange(n) % 5)


def pumps(rng: Generator) -> pd.DataFrame:
    n = 2400
    hours = rng.uniform(0, 9000, n).round()
    load = rng.uniform(20, 100, n).round(1)
    heat = (40 + 0.3 * load + rng.normal(0, 6, n)).round(1)
    vibration = rng.gamma(4, 0.8, n).round(2)
    wear = 20 + hours * load / 15000 + 12 * (vibration > 4.5) + rng.normal(0, 6, n)
    return pd.DataFrame({
        "hours": hours,
        "load": load,
        "heat": heat,
        "vibration": vibration,
        "wear": wear.round(2),
        "failed": rng.random(n) < 0.4 / (1 + np.exp((62 - wear) / 6)),
        "damage": rng.uniform(500, 4000, n).round(2),
        "part": np.repeat(["train", "validation", "test"], [1200, 400, 800]),
    })


SIMULATIONS = {"hw1": bicycles, "hw2": deliveries, "hw3": cows, "hw4": pumps}


def table_for(assignment: str, student: str, secret: str) -> str:
    """The text of a student's CSV file."""
    seed = hmac.digest(secret.encode(), f"{assignment}/{student}".encode(), "sha256")
    table = SIMULATIONS[assignment](np.random.default_rng(list(seed)))
    return table.to_csv(index=False, lineterminator="\n")
