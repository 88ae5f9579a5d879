"""Lessons 6 to 9."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import treelab as tl
from treelab.course.exercises.marking import Function, Value, Values, choice, exercise
from treelab.course.splits import rpart_resamples, titanic_split
from treelab.course.survey import simulate_second_survey


@exercise("6.1")
def another_threshold() -> Values:
    train, test = titanic_split()
    known = train.drop(columns="survived")
    usual = known.mode().iloc[0].to_dict() | known.median(numeric_only=True).to_dict()
    numbers = known.fillna(usual).select_dtypes("number")

    def encode(rows: pd.DataFrame) -> pd.DataFrame:
        filled = rows[known.columns].fillna(usual)
        return pd.get_dummies(
            filled.assign(**(filled[numbers.columns] - numbers.mean()) / numbers.std(ddof=0))
        )

    model = LogisticRegression(solver="newton-cholesky").fit(encode(train), train["survived"])
    chance, survived = (
        model.predict_proba(encode(test))[:, 1],
        (test["survived"] == "survived").to_numpy(),
    )

    def part(name: str, own: Any) -> Value:
        is_right = (chance > 0.3) == survived
        slips = {
            "Sensitivity and specificity are swapped. The event is survival.": is_right[
                ~own
            ].mean(),
            f"That {name} is for the default threshold.": ((chance > 0.5) == survived)[own].mean(),
            f"For {name}, divide by the rows that truly have the "
            "class, not by those predicted to.": is_right[is_right == own].mean(),
            f"That is one minus the {name}.": 1 - is_right[own].mean(),
        }
        return Value(name, is_right[own].mean(), slips, 'Did you use chances["logistic"]?')

    return Values(part("sensitivity", survived), part("specificity", ~survived))


@exercise("6.2")
def number_to_report() -> Value:
    return choice(
        "b",
        a="That is a training score: the same rows chose the splits.",
        c="Those folds chose the winner, so its score includes its luck. Recall the coin tosses.",
        d="Picking the best fold selects for luck all over again.",
    )


@exercise("6.3")
def standard_error() -> Function:
    return Function(
        lambda fold_scores: pd.Series(fold_scores).sem(),
        [([0.8, 0.9],), ([0.81, 0.86, 0.79, 0.88, 0.84],), ([3, 1, 4, 1, 5, 9, 2, 6],)],
        {
            "That is the spread of single folds. Their mean varies less.": partial(np.std, ddof=1),
            "That is std_test_score: the spread of single folds, with n as its divisor.": np.std,
            "The sample standard deviation divides by n - 1: set ddof.": lambda s: (
                np.std(s) / len(s) ** 0.5
            ),
            "Divide by the square root of the number of folds.": lambda s: (
                np.std(s, ddof=1) / len(s)
            ),
        },
        "It must work for any number of folds.",
    )


@exercise("6.4")
def auc() -> Function:
    def pairs(test: Any) -> Any:
        return lambda is_event, chance: test(chance[is_event][:, None], chance[~is_event]).mean()

    cases = [
        ([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1]),
        ([1, 1, 0, 0, 0, 1], [0.8, 0.3, 0.3, 0.3, 0.1, 0.8]),
    ]
    return Function(
        lambda is_event, chance: roc_auc_score(is_event, chance),
        [(np.array(is_event, bool), np.array(chance)) for is_event, chance in cases],
        {
            "You count a tied pair as a loss. It is worth half.": pairs(np.greater),
            "You count a tied pair as a win. It is worth half.": pairs(np.greater_equal),
            "The comparison is the wrong way round: the "
            "event should rank higher.": lambda is_event, chance: roc_auc_score(is_event, -chance),
            "That is accuracy. AUC compares pairs, "
            "and uses no threshold.": lambda is_event, chance: np.mean((chance > 0.5) == is_event),
        },
        "Divide by the number of pairs of one event and one non-event.",
    )


@exercise("7.1")
def left_out() -> Value:
    n = 20
    slips = {
        "That is the chance that the row is in the sample.": 1 - (1 - 1 / n) ** n,
        "That is the chance that one draw misses it. All the draws must.": 1 - 1 / n,
        "That is the limit for very many rows. Work it out for this number.": np.exp(-1),
    }
    return Value("left_out", (1 - 1 / n) ** n, slips, "There are as many draws as rows.")


@exercise("7.2")
def variable_sets() -> Values:
    train, _ = titanic_split()
    samples = rpart_resamples(len(train), 100, seed=45)
    trees = tl.bootstrap(
        tl.ClassificationTree(), train.drop(columns="survived"), train["survived"], samples
    )
    used = [tuple(tree.nodes()["feature"].dropna()) for tree in trees]
    sets, first_half = Counter(map(frozenset, used)), Counter(map(frozenset, used[:50]))
    wrong_samples = "Did you fit trees to all of more_samples? And count sets, not single columns."
    set_slips = {
        "You count lists of splits. In a set, order and repeats do not matter.": len(set(used)),
        "The same columns in another order are the same set.": len({
            tuple(dict.fromkeys(u)) for u in used
        }),
        wrong_samples: len(first_half),
    }
    return Values(
        Value("n_sets", len(sets), set_slips, "Use the default settings, and more_samples."),
        Value(
            "n_commonest",
            max(sets.values()),
            {wrong_samples: max(first_half.values())},
            "Count the trees for each set.",
        ),
    )


@exercise("7.3")
def importance_of() -> Function:
    def share(
        nodes: Any, column: str, credit: Any = lambda nodes: nodes["gain"], total: Any = np.sum
    ) -> float:
        return credit(nodes)[nodes["feature"] == column].sum() / total(credit(nodes))

    birds = tl.load_penguins().dropna()
    nodes = (
        tl
        .RegressionTree(max_depth=3, cp=0)
        .fit(birds.drop(columns="body_mass"), birds["body_mass"])
        .nodes()
    )
    return Function(
        lambda nodes, column: share(nodes, column),
        [(nodes, column) for column in ("sex", "species", "flipper_length", "year")],
        {
            "That is the column's total gain. Make it a share of all the gains.": partial(
                share, total=lambda _: 1
            ),
            "You count the splits. Each should count by its gain.": partial(
                share, credit=lambda nodes: nodes["gain"].notna()
            ),
            "The gains are totals over rows already, so do not weight them by n.": partial(
                share, credit=lambda nodes: nodes["gain"] * nodes["n"]
            ),
        },
        "A column may have several splits, or none.",
    )


@exercise("7.4")
def safe_claim() -> Value:
    return choice(
        "d",
        a="That is a claim about cause. The cicadas were at the root too.",
        b="The cuts varied widely, so no one of them marks a jump.",
        c="A column may go unused because a similar one got there first. Recall the flippers.",
    )


@exercise("8.1")
def limit_of_averaging() -> Values:
    variance, correlation, n_trees = 4.0, 0.25, 10
    shared, own = correlation * variance, (1 - correlation) * variance
    slips = {
        "That would hold for independent trees. These are correlated.": variance / n_trees,
        "Only the part that the trees do not share is divided by their number.": shared
        + variance / n_trees,
    }
    limit_slips = {
        "One of the two terms does not shrink with more trees.": 0,
        "Multiply the correlation by the variance.": correlation,
    }
    return Values(
        Value("of_average", shared + own / n_trees, slips, "Add the two terms of the formula."),
        Value("in_the_limit", shared, limit_slips, "Let the number of trees grow in the formula."),
    )


@exercise("8.2")
def out_of_bag_error() -> Function:
    def error(
        chances: Any,
        samples: Any,
        is_event: Any,
        voters: Any = lambda times: times == 0,
        drops: bool = True,
    ) -> float:
        may_vote = voters(
            np.array([np.bincount(rows, minlength=len(is_event)) for rows in samples])
        )
        is_wrong = ((chances * may_vote).sum(axis=0) > may_vote.sum(axis=0) / 2) != is_event
        return is_wrong[may_vote.any(axis=0) | (not drops)].mean()

    rng = np.random.default_rng(0)
    sizes = (3, 9), (4, 30), (8, 50)
    return Function(
        lambda chances, samples, is_event: error(chances, samples, is_event),
        [
            (rng.random(size).round(4), rng.integers(size[1], size=size), rng.random(size[1]) < 0.5)
            for size in sizes
        ]
        + [
            (
                np.array([[0.5, 0.9], [0.5, 0.1]]),
                np.array([[1, 1], [1, 1]]),
                np.array([False, True]),
            )
        ],
        {
            "You average all the trees, which gives the training error.": partial(
                error, voters=lambda times: times >= 0
            ),
            "You average the trees that did see each row. Use the others.": partial(
                error, voters=lambda times: times > 0
            ),
            "Rows that were never out of bag have no prediction. Leave them out.": partial(
                error, drops=False
            ),
            "Average the probabilities first, and apply "
            "the threshold afterwards.": lambda chances, *rest: error(chances > 0.5, *rest),
            "An average of exactly one half is not above one half.": lambda chances, *rest: error(
                chances + 1e-9, *rest
            ),
            "That is the accuracy, not the error.": lambda *case: 1 - error(*case),
        },
        "Each row has its own number of trees to average over.",
    )


@exercise("8.3")
def boost() -> Function:
    def boosted(
        X: Any, y: Any, rounds: int, rate: float, start: Any = np.mean, target: Any = np.subtract
    ) -> Any:
        predicted = np.zeros(len(y)) + start(y)
        for _ in range(rounds):
            predicted += rate * tl.RegressionTree(max_depth=1, cp=0).fit(
                X, target(y, predicted)
            ).predict(X)
        return predicted

    plots = tl.load_biomass().head(60)
    X, y = plots[["temperature", "moisture"]], plots["biomass"].to_numpy()
    return Function(
        lambda X, y, rounds, rate: boosted(X, y, rounds, rate),
        [(X, y, 1, 1.0), (X, y, 3, 0.5), (X, y, 6, 0.1)],
        {
            "Each tree should be fitted to what is unexplained, not to y itself.": partial(
                boosted, target=lambda y, _: y
            ),
            "Work out the errors afresh in each round, or every tree is the same.": partial(
                boosted, target=lambda y, _: y - y.mean()
            ),
            "What is unexplained is y less the predictions, in that order.": partial(
                boosted, target=lambda y, predicted: predicted - y
            ),
            "Start from the mean of y, not from zero.": partial(boosted, start=lambda y: 0),
            "Multiply each tree's predictions by the rate.": lambda X, y, rounds, _: boosted(
                X, y, rounds, 1
            ),
        },
        "Add each new tree to the predictions so far.",
    )


@exercise("9.1")
def another_file() -> Values:
    survey = simulate_second_survey()
    ph, elevation, grazing = survey["ph"], survey["elevation"], survey["grazing"]
    height_slips = {
        "The commas in elevation mark thousands, so the highest values were misread.": elevation[
            elevation < 1000
        ].max()
    }
    return Values(
        Value(
            "mean_ph",
            ph.mean(),
            {"A missing pH is not a pH of zero.": ph.fillna(0).mean()},
            "Tell pandas what marks a missing value.",
        ),
        Value("highest", elevation.max(), height_slips, "Is elevation a column of numbers?"),
        Value(
            "n_ungrazed",
            (grazing == "None").sum(),
            {'pandas has read "None" as a missing value.': 0},
            'Count the plots whose grazing is "None".',
        ),
    )


@exercise("9.2")
def leak() -> Value:
    return choice(
        "b",
        a="A map is there before the season, so that is a fair predictor.",
        c="That is a label for the site, and folds by site would show that it does not help.",
        d="Missing values weaken a column, but they do not flatter the score.",
    )


@exercise("9.3")
def site_folds() -> Function:
    def deal(sites: Any, k: int, sort: bool = True) -> Any:
        return pd.factorize(sites, sort=sort)[0] % k

    return Function(
        lambda sites, k: deal(sites, k),
        [(np.array(list(sites)), k) for sites, k in [("AABBCC", 2), ("DBBADCEA", 3), ("CCCAB", 3)]],
        {
            "You deal out the rows, so a site ends up in several folds.": lambda sites, k: (
                np.arange(len(sites)) % k
            ),
            "You deal the sites in the order they appear. Sort them first.": partial(
                deal, sort=False
            ),
            "Each site has a fold of its own. There should be only k folds.": lambda sites, _: deal(
                sites, len(sites)
            ),
            "Count the folds from zero.": lambda sites, k: deal(sites, k) + 1,
        },
        "All the rows of a site need the same number.",
    )


@exercise("9.4")
def share_visited() -> Function:
    def visited(
        rules: Any, cost: float, reward: float, test: Any = np.greater, column: str = "P(present)"
    ) -> float:
        return rules["cover"] @ test(rules[column], cost / reward)

    chance, n = np.array([0.02, 0.25, 0.4, 0.8]), np.array([120, 40, 30, 10])
    columns = {"rule": list("abcd"), "prediction": np.where(chance > 0.5, "present", "absent")}
    rules = pd.DataFrame(
        columns | {"P(absent)": 1 - chance, "P(present)": chance, "n": n, "cover": n / n.sum()}
    )
    return Function(
        lambda rules, cost, reward: visited(rules, cost, reward),
        [(rules, 1, 10), (rules, 1, 4), (rules, 9, 10), (rules, 1, 100)],
        {
            "You visit where the orchid is more likely than "
            "not, whatever the stakes.": lambda rules, *_: visited(rules, 1, 2),
            "That is the share of leaves. Weight each by its cover.": lambda rules, *stakes: (
                visited(rules.assign(cover=1 / len(rules)), *stakes)
            ),
            "Return a share of the plots, not a count.": lambda rules, *stakes: visited(
                rules.assign(cover=rules["n"]), *stakes
            ),
            "The expected reward must exceed the cost, not just equal it.": partial(
                visited, test=np.greater_equal
            ),
            "You use the probability of the wrong class.": partial(visited, column="P(absent)"),
        },
        "Decide leaf by leaf, then add up.",
    )
