"""Tables as people really have them: the same tree as from a clean one, or a message."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from problems import unlimited

import treelab as tl

N = 60
RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame({
    "depth": RNG.permutation(N) + 0.5,
    "count": RNG.integers(9, size=N),
    "habitat": RNG.choice(["bog", "fen", "heath"], N),
    "wet": RNG.random(N) < 0.5,
})  # fmt: skip
Y = (
    CLEAN["depth"] / 9 + CLEAN["count"] + 7 * (CLEAN["habitat"] == "fen") + 5 * CLEAN["wet"]
).rename("height")
GAPS = RNG.random(CLEAN.shape) < 0.1

ENTRIES = {
    "fit": lambda tree, X, y: tree.fit(X, y),
    "cp_table": tl.cp_table,
    "bootstrap": lambda tree, X, y: tl.bootstrap(tree, X, y, 2),
    "plot_split_curve": tl.plot_split_curve,
}


@pytest.fixture(params=ENTRIES)
def enter(request):
    """Each way in for a training table."""
    return ENTRIES[request.param]


def with_cells(name, cells):
    return CLEAN.assign(**{name: np.resize(np.array(cells, dtype=object), N)})


def dictionary(cells):
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(cells).dictionary_encode()))


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X,
        lambda X: X.where(X.notna(), None),
        lambda X: X.where(X.notna(), pd.NA),
        lambda X: X.convert_dtypes(),
        lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
        lambda X: X.astype({"habitat": "category"}),
        lambda X: X.astype({"habitat": pd.CategoricalDtype(["bog", "dune", "fen", "heath"])}),
        lambda X: X.assign(habitat=dictionary(X["habitat"].astype("string"))),
        lambda X: X.assign(depth=X["depth"].map(Decimal, na_action="ignore")),
    ],
)
def test_storage_does_not_matter(convert):
    plain = CLEAN.astype({"wet": object}).mask(GAPS)
    X = convert(plain.astype(object))
    before, expected = X.copy(), unlimited().fit(plain, Y)
    tree = unlimited().fit(X, Y.convert_dtypes())
    pd.testing.assert_frame_equal(tree.rules(), expected.rules())
    assert (
        tree.predict(plain).tolist()
        == expected.predict(X).tolist()
        == expected.predict(plain).tolist()
    )
    pd.testing.assert_frame_equal(tl.cp_table(tree, X, Y), tl.cp_table(tree, plain, Y))
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_storage_of_the_classes_does_not_matter(dtype):
    tree = unlimited(tl.ClassificationTree).fit(CLEAN[["depth"]], CLEAN["habitat"].astype(dtype))
    assert tree.classes_.tolist() == ["bog", "fen", "heath"]
    assert tree.score(CLEAN, CLEAN["habitat"]) == 1


def test_an_ordered_category_is_cut_along_its_order():
    sizes = pd.Categorical(
        ["small", "medium", "large"] * 2, ["small", "medium", "large"], ordered=True
    )
    X = pd.DataFrame({"size": sizes})
    tree = unlimited().fit(X, [0, 9, 1] * 2)
    assert tree.rules()["rule"].tolist() == ["size is small", "size is medium", "size is large"]
    assert tree.nodes()["question"].dropna().tolist() == ["size is small", "size is medium"]
    assert [
        label.get_text() for label in tl.plot_steps(tree, X, [0, 9, 1] * 2).get_xticklabels()
    ] == list(sizes[:3])


DAYS = pd.Series(pd.date_range("2024-03-01", periods=20))


@pytest.mark.parametrize(
    "days",
    [
        *(DAYS.dt.as_unit(unit) for unit in ("s", "ms", "us", "ns")),
        DAYS.dt.date,
        DAYS.dt.to_period("D"),
        DAYS.astype("timestamp[s][pyarrow]"),
        DAYS.astype("date32[pyarrow]"),
    ],
)
def test_dates_in_any_unit(days):
    y = (np.arange(20) >= 10) | (np.arange(20) == 0)  # the first row loses its date
    X, other = pd.DataFrame({"day": days}), pd.DataFrame({"day": DAYS})
    tree = unlimited().fit(X.drop(0).reindex(X.index), y)
    assert tree.rules()["rule"].iloc[0].startswith("day < 2024-03-11")
    assert tree.predict(other)[1:].round().tolist() == y[1:].tolist()
    assert tl.plot_steps(tree, X, y).get_xlim()[0] > 19_000  # days since 1970


@pytest.mark.parametrize(
    ("cells", "rule"),
    [
        (pd.date_range("2024-03-01", periods=4, freq="ns"), "t < 2024-03-01 00:00:00.000000002"),
        (
            pd.date_range("2024-03-01", periods=4, freq="h", tz="Asia/Tokyo"),
            "t < 2024-02-29 17:00:00+00:00",
        ),
        (pd.to_timedelta([1, 2, 3, 4], unit="D"), "t < 3 days"),
        ([datetime.date(year, 1, 1) for year in (1066, 1500, 1502, 2500)], "t < 1501-01-01"),
    ],
)
def test_other_times(cells, rule):
    X = pd.DataFrame({"t": cells})
    tree = unlimited().fit(X, [0, 0, 1, 1])
    assert (tree.rules()["rule"].iloc[0], tree.predict(X).tolist()) == (rule, [0, 0, 1, 1])


NUMBERS = [f"{value:.1f}" for value in CLEAN["depth"]]
MISREAD = [
    (["n.d.", "n.d.", *NUMBERS[2:]], r"'n\.d\.'.*na_values"),
    (["?", "?", *NUMBERS[2:]], r"'\?'.*na_values"),
    (["about 7", *CLEAN["depth"][1:]], "'about 7'"),
    (["0", "1", "2", "?"], r"'\?'.*na_values"),
    (["#DIV/0!", *NUMBERS[1:]], "#DIV/0!"),
    ([text.replace(".", ",") for text in NUMBERS], "'0,5'.*decimal="),
    (["0,5", "1,5", "2,5"], "'0,5'.*decimal="),
    ([f"{1000 + 37 * i:,}" for i in range(N)], "'1,000'.*thousands="),
    ([f"{text} cm" for text in NUMBERS], "'0.5 cm'.*str.replace"),
    ([f"${text}" for text in NUMBERS], r"'\$0.5'.*str.replace"),
    ([f"{text} €" for text in NUMBERS[:25]], "€'.*str.replace"),
    ([f"{i % 20}%" for i in range(N)], "'0%'"),
    (NUMBERS, "pd.to_numeric"),
]


@pytest.mark.parametrize(("cells", "message"), MISREAD)
def test_numbers_read_as_text(enter, cells, message):
    X = with_cells("depth", cells)
    with pytest.raises(ValueError, match=f"'depth'.*{message}.*category"):
        enter(unlimited(), X, Y)
    for kind in (tl.RegressionTree, tl.ClassificationTree):
        with pytest.raises(ValueError, match=f"target 'depth'.*{message}"):
            enter(unlimited(kind), CLEAN[["count"]], X["depth"])


@pytest.mark.parametrize(
    "levels",
    [
        [0, 1, 2, "3+"], ["0", "1", "2", "3+"], ["4", "6", "8", "rotary"], ["1st", "2nd", "3rd"],
        ["36 months", "60 months"], ["None", "Light", "Heavy"], ["18-24", "25-34", "35-44", "45+"],
        ["A", "A*", "A+", "A-", "B"], [f"S{i}" for i in range(20)], ["<1", "1-5", ">5"],
        ["0", "1", "2", "none"], ["habitat", "other"], ["2WD", "4WD", "AWD"], ["Jan", "Feb", "Mar"],
        ["Site 1001", "Site 1002", "Site 2010"], ["1.2.3", "1.4.0", "2.0.1"], ["+", "-"],
        ["NY", "ND", "TX"],
    ],
)  # fmt: skip
def test_ordinary_categories_are_accepted(levels):
    X = with_cells("habitat", levels)[["habitat"]]
    assert unlimited().fit(X, np.arange(N) % len(levels)).n_leaves_ == len(levels)


@pytest.mark.parametrize(
    "odd", ["Bog", "bog ", " bog", "bog.", "\uff42\uff4f\uff47", "<b>bog</b>&nbsp;", "bog\u200b"]
)
def test_one_level_spelt_in_several_ways(enter, odd):
    X = with_cells("habitat", ["bog", "fen", odd])
    with pytest.raises(ValueError, match=r"'habitat' seems to spell.*'bog'.*category"):
        enter(unlimited(), X, Y)
    with pytest.raises(ValueError, match="target 'habitat' seems to spell"):
        enter(unlimited(tl.ClassificationTree), CLEAN[["depth"]], X["habitat"])
    assert unlimited().fit(X[["habitat"]].astype("category"), np.arange(N) % 3).n_leaves_ == 3


def read(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (with_cells("id", [f"P{i}" for i in range(N)]), Y, "'id' has 60 different.*drop.*convert"),
        (
            with_cells("day", ["01/02/2024", "05/02/2024", "17/03/2024"]),
            Y,
            "'day' holds dates.*to_datetime",
        ),
        (with_cells("at", [f"{h}:30" for h in range(20)]), Y, "'at' holds dates or times"),
        (CLEAN, "height", "y needs a value for each row"),
        (CLEAN.iloc[0].to_dict(), Y, "is a dict"),
        (CLEAN, Y.mask(Y.index < 3), "'height' is missing.* 3 of 60"),
        (CLEAN, [None, *Y[1:]], "missing.* 1 of 60"),
        (
            CLEAN.assign(depth=CLEAN["depth"].mask(Y.index < 2, np.inf)),
            Y,
            "'depth' holds infinity in 2 of",
        ),
        (CLEAN, Y.mask(Y.index < 4, -np.inf), "'height' holds infinity in 4 of"),
        (CLEAN[:0], Y[:0], "0 rows"),
        (CLEAN[[]], Y, "0 columns"),
        (CLEAN, Y[1:], "60 rows, but y has 59"),
        (CLEAN[["depth", "wet", "depth"]], Y, "duplicate column names: 'depth'"),
        (CLEAN, Y[::-1], "index of y.*another order"),
        (CLEAN, CLEAN["habitat"], "'habitat'.*ClassificationTree"),
        (CLEAN["depth"], Y, "must be a table"),
        (CLEAN, Y * 1e200, "too extreme"),
        (CLEAN.assign(count=2**60 + np.arange(N)), Y, "'count' has numbers too long"),
        (read(CLEAN.to_csv()), Y, "'Unnamed: 0'.*index_col"),
        (read(CLEAN.to_csv(sep=";", index=False)), Y, "several columns in one.*sep=';'"),
        (read(CLEAN.to_csv(sep="\t", decimal=",", index=False)), Y, "several columns in one"),
        (with_cells("count", ["0", "1", "1", "0", "count"]), Y, "'count' holds its own name"),
        (
            CLEAN.assign(depth=[*CLEAN["depth"][:-1], CLEAN["depth"][:-1].sum()]),
            Y,
            "'depth' is the sum",
        ),
    ],
)
def test_bad_tables_are_refused(enter, X, y, message):
    with pytest.raises(ValueError, match=message):
        enter(unlimited(), X, y)


@pytest.mark.parametrize("y", [Y, Y.round() * 25 + np.arange(N), pd.Series(np.arange(N))])
def test_numbers_given_to_the_classifier(enter, y):
    with pytest.raises(ValueError, match=r"continuous.*RegressionTree"):
        enter(tl.ClassificationTree(), CLEAN, y)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]
)
def test_dates_left_as_text(form):
    with pytest.raises(ValueError, match="'day' holds dates"):
        unlimited().fit(with_cells("day", DAYS[:3].dt.strftime(form)), Y)


def test_a_few_repeated_floats_are_classes():
    assert tl.ClassificationTree().fit(CLEAN, [4.0, 4.5] * 30).classes_.tolist() == [4.0, 4.5]


def test_a_marker_among_words():
    X = with_cells("habitat", ["bog", "fen", "?"])
    with pytest.warns(UserWarning, match=r"'habitat' holds '\?'.*na_values"):
        unlimited().fit(X, Y)
    with pytest.raises(ValueError, match="looks like a missing value"):
        tl.ClassificationTree().fit(CLEAN, X["habitat"])


def test_empty_and_constant_columns_are_ignored():
    X = pd.concat(
        [
            pd.DataFrame({"empty": np.nan, "blank": None, "same": 1, "word": "a"}, CLEAN.index),
            CLEAN,
        ],
        axis=1,
    )
    tree = unlimited().fit(X, Y)
    pd.testing.assert_frame_equal(tree.rules(), unlimited().fit(CLEAN, Y).rules())
    assert tree.feature_importances_[:4].tolist() == [0] * 4
    assert tree.predict(X.assign(empty="now text")) == pytest.approx(Y.to_numpy())


def test_a_fresh_index_is_matched_by_position():
    assert unlimited().fit(CLEAN.set_axis(CLEAN.index + 5), Y).score(CLEAN, Y) == pytest.approx(1)


def test_predict_matches_columns_by_name_and_levels_by_label():
    tree = unlimited().fit(CLEAN, Y)
    recoded = CLEAN.astype({"habitat": pd.CategoricalDtype(["heath", "dune", "bog", "fen"])})
    X = recoded[CLEAN.columns[::-1]].assign(extra="anything")
    assert tree.predict(X) == pytest.approx(Y.to_numpy())
    assert tree.predict(X.iloc[[7]]) == pytest.approx([Y[7]])
    assert tree.predict(CLEAN.to_numpy()) == pytest.approx(Y.to_numpy())
    with pytest.raises(ValueError, match=r"lacks.*'wet'"):
        tree.predict(CLEAN.drop(columns="wet"))
    with pytest.raises(ValueError, match=r"'depth' held numbers.*'n\.d\.'"):
        tree.predict(with_cells("depth", ["1.5", "n.d."]))
    with pytest.raises(ValueError, match="'depth' holds infinity"):
        tree.predict(CLEAN.assign(depth=np.inf))


def test_levels_that_come_back_as_numbers():
    tree = unlimited().fit(pd.DataFrame({"engine": ["4", "6", "rotary"] * 2}), [1, 2, 3] * 2)
    assert tree.predict(pd.DataFrame({"engine": [6.0, 4.0]})).tolist() == [2, 1]


@pytest.mark.parametrize("name", CLEAN.columns)
def test_a_column_that_is_all_missing_at_predict(name):
    tree = unlimited().fit(CLEAN, Y)
    results = [
        tree.predict(CLEAN.assign(**{name: gap})).tolist() for gap in (np.nan, None, pd.NA, pd.NaT)
    ]
    assert results[1:] == results[:-1]


def test_an_unseen_level_is_missing_with_one_warning():
    tree = unlimited().fit(CLEAN, Y)
    with pytest.warns(UserWarning, match=r"'habitat'.*'dune'") as caught:
        predicted = tree.predict(CLEAN.assign(habitat="dune"))
    assert (
        len(caught) == 1 and predicted.tolist() == tree.predict(CLEAN.assign(habitat=None)).tolist()
    )


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [
        ({"cp": -1}, "at least 0"),
        ({"cp": np.nan}, "at least 0"),
        ({"cp": "0.1"}, "number"),
        ({"criterion": "gain"}, "'gini' or 'entropy'"),
        ({"prune_by": "gini"}, "'error' or 'impurity'"),
        ({"max_depth": 2.5}, "whole number"),
        ({"min_samples_split": 1}, "at least 2"),
        ({"min_samples_leaf": 0.1}, "at least 1"),
        ({"max_surrogates": -1}, "at least 0"),
    ],
)
def test_bad_settings(enter, setting, allowed):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be.*{allowed}"):
        enter(tl.ClassificationTree(**setting), CLEAN, CLEAN["habitat"])


def test_past_a_limit_the_refusal_comes_first():
    huge = np.broadcast_to(0.0, (6_000_000, 10))
    with pytest.raises(ValueError, match="at most 50,000,000 cells"):
        tl.RegressionTree().fit(huge, huge[:, 0])
    with pytest.raises(ValueError, match="at most 256 classes"):
        tl.ClassificationTree().fit(np.zeros((3000, 1)), np.arange(3000) % 300)
    with pytest.raises(ValueError, match="limits are 100,000 trees"):
        tl.bootstrap(tl.RegressionTree(), CLEAN, Y, samples=10**9)
