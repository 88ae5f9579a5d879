"""Lesson 13: a whole analysis. Its steps are judged on the learner's own rows and settings."""

from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import brier_score_loss, roc_auc_score

import treelab as tl
from treelab.course.capstone import worked_example
from treelab.course.datasets import load_credit
from treelab.course.exercises.functions import Function
from treelab.course.exercises.marking import RIGHT, Mistake, exercise
from treelab.course.exercises.steps import Fault, Kind, Step, require
from treelab.course.exercises.values import Choice, Value, Values, tidy


def is_tree(value: Any) -> bool:
    is_fitted = isinstance(value, tl.ClassificationTree) and hasattr(value, "feature_names_in_")
    return is_fitted and list(value.classes_) == ["bad", "good"]


def has_columns(*names: str) -> Any:
    return lambda value: isinstance(value, pd.DataFrame) and set(names) <= set(value.columns)


ROWS = Kind("a table of applicants, with their status", has_columns("status"))
TREE = Kind("a ClassificationTree, fitted to a table of predictors and to status", is_tree)
TREES = Kind(
    "a list of ClassificationTrees, fitted to a table of predictors and to status",
    lambda value: isinstance(value, list) and all(map(is_tree, value)),
)
KINDS = {
    "train": ROWS,
    "test": ROWS,
    "large": TREE,
    "tree": TREE,
    "trees": TREES,
    "forest": TREES,
    "table": Kind("a table from cp_table", has_columns("cp", "leaves", "xerror", "xstd")),
    "rule": Kind(
        'the text "1se" or "minimum"',
        lambda value: isinstance(value, str) and tidy(value) in ("1se", "minimum"),
    ),
    "fold_seed": Kind(
        "a number: whole, and not negative",
        lambda value: isinstance(value, Integral) and 0 <= int(value) < 2**32,
    ),
}
step = partial(Step, kinds=KINDS)


def predictors_of(tree: Any, rows: pd.DataFrame) -> pd.DataFrame:
    names = list(tree.feature_names_in_)
    require("status" not in names, "The target, status, is among your predictors.")
    absent = [name for name in names if name not in rows]
    require(not absent, f"train and test both need every predictor, and {absent} is not there.")
    return rows[names]


def chance_of_bad(trees: list[Any], rows: pd.DataFrame) -> Any:
    return np.mean([tree.predict_proba(predictors_of(tree, rows))[:, 0] for tree in trees], axis=0)


def auc(rows: pd.DataFrame, chance: Any) -> float:
    return roc_auc_score(rows["status"] == "bad", chance)


def brier(rows: pd.DataFrame, chance: Any) -> float:
    return brier_score_loss(rows["status"] == "bad", chance)


def leaks(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The rows that might be used, by mistake, in place of the training set."""
    return {"the test set": test, "all the rows, test set included": pd.concat([train, test])}


def require_training_size(name: str, tree: Any, train: pd.DataFrame, test: pd.DataFrame) -> None:
    n = tree.rules()["n"].sum()
    for words, rows in leaks(train, test).items():
        require(n != len(rows), f"{name} was grown on {words}. Use only train.")
    require(n == len(train), f"{name} was grown on {n:,} rows, but train has {len(train):,}.")


def require_grown_on_train(name: str, tree: Any, train: pd.DataFrame, test: pd.DataFrame) -> None:
    split(train, test)
    require_training_size(name, tree, train, test)
    counts = pd.Series(tree.apply(predictors_of(tree, train))).value_counts()
    require(
        counts.to_dict() == tree.rules()["n"].to_dict(),
        f"{name} was not grown on the rows that are now in train, so it may have seen test rows. "
        "If you have changed your train/test split, run every step again.",
    )


def split(train: Any, test: Any) -> str:
    credit = load_credit()
    both = pd.concat([train, test])
    require(
        list(credit["status"].reindex(both.index)) == list(both["status"]),
        "Keep the row labels and the status of credit, so that the check can tell who is who.",
    )
    n_shared = len(train.index.intersection(test.index))
    require(not n_shared, f"{n_shared:,} applicants are in both train and test.")
    require(both.index.is_unique, "Some applicants appear more than once.")
    require(
        len(both) >= len(credit.drop_duplicates()),
        f"{len(credit) - len(both):,} applicants are in neither set. Keep them all, gaps included.",
    )
    share = len(test) / len(both)
    require(
        0.1 <= round(share, 2) <= 0.4,
        f"test has {share:.0%} of the rows. Give it between a tenth and two fifths.",
    )
    require(
        np.ptp(test.index) >= 1.1 * len(test) and np.ptp(train.index) >= 1.05 * len(train),
        "One set is a block of neighbouring rows. Draw the rows at random.",
    )
    return RIGHT


def grow(train: Any, test: Any, large: Any) -> str:
    require_grown_on_train("large", large, train, test)
    require(large.cp == 0, "large is already pruned. Leave every size open for the next step.")
    require(
        large.prune_by == "impurity",
        "large will be pruned by its mistakes, but the lender wants probabilities.",
    )
    require(
        large.n_leaves_ >= 10,
        "large has too few leaves to need pruning. Loosen its limits, or give it more predictors.",
    )
    return RIGHT


def is_path_of(table: pd.DataFrame, tree: Any) -> bool:
    path = tree.pruning_path()
    return len(table) == len(path) and np.allclose(table["cp"], path["cp"], rtol=1e-6, atol=0)


def require_table_of_train(train: Any, test: Any, large: Any, table: Any) -> None:
    grow(train, test, large)
    if is_path_of(table, large):
        return
    for words, rows in leaks(train, test).items():
        other = clone(large).fit(predictors_of(large, rows), rows["status"])
        require(
            not is_path_of(table, other),
            f"table was made from {words}. Test rows would then choose your tree. Use only train.",
        )
    raise Fault("table is not the whole, unrounded cp table of large on train.")


def cross_validate(train: Any, test: Any, large: Any, fold_seed: Any, table: Any) -> str:
    require_table_of_train(train, test, large, table)
    X = predictors_of(large, train)
    expected = tl.cp_table(large, X, train["status"], random_state=fold_seed)
    require(
        np.allclose(table["xerror"], expected["xerror"]),
        "The xerror in table does not come from ten folds of train, shuffled by fold_seed.",
    )
    return RIGHT


def best_on_test(large: Any, test: pd.DataFrame) -> set[int]:
    """The sizes of the subtrees that win on the test set, by any of the usual scores."""
    scores = {}
    for cp in large.pruning_path()["cp"]:
        subtree = large.prune(cp=cp)
        chance = chance_of_bad([subtree], test)
        accuracy = subtree.score(predictors_of(large, test), test["status"])
        scores[subtree.n_leaves_] = [auc(test, chance), -brier(test, chance), accuracy]
    return set(pd.DataFrame(scores).idxmax(axis=1))


def prune(train: Any, test: Any, large: Any, table: Any, rule: Any, tree: Any) -> str:
    require_table_of_train(train, test, large, table)
    require_grown_on_train("tree", tree, train, test)
    size = tree.n_leaves_
    require(
        np.allclose(chance_of_bad([tree], train), chance_of_bad([large.prune(leaves=size)], train)),
        "tree is not one of the subtrees on the pruning path of large.",
    )
    picks = {
        "1se": tl.one_se_rule(table)["leaves"],
        "minimum": table["leaves"][table["xerror"].idxmin()],
    }
    if size == picks[tidy(rule)]:
        return RIGHT
    require(size not in picks.values(), "tree is the choice of the other rule.")
    require(
        size not in best_on_test(large, test),
        "tree is not your rule's choice, and it is the subtree that scores best on your test set. "
        "If that is how you chose it, the test set can no longer give an honest score. "
        "Choose from table alone.",
    )
    require(size != large.n_leaves_, "tree has not been pruned.")
    raise Fault("tree is not the subtree that your rule picks from table.")


def auc_check(name: str, trees: list[Any], train: Any, test: Any) -> Value:
    chance = chance_of_bad(trees, test)
    mistakes = [
        Mistake(auc(train, chance_of_bad(trees, train)), "That is the score on the training set."),
        Mistake(auc(test, chance > 0.5), "That is the AUC of the decisions. Use probabilities."),
        Mistake(
            auc(test, 1 - chance), "Your event and your probabilities are of opposite classes."
        ),
    ]
    return Value(name, auc(test, chance), mistakes, is_share=True)


class FirstLook:
    """Scores a tree, and remembers the first that it passed, since a test set can be used once."""

    def __init__(self) -> None:
        self.first: dict[int, float] | None = None

    def __call__(self, train: Any, test: Any, tree: Any, tree_auc: Any, tree_brier: Any) -> str:
        require_grown_on_train("tree", tree, train, test)
        chance = chance_of_bad([tree], test)
        brier_mistakes = [
            Mistake(brier(train, chance_of_bad([tree], train)), "That is the training set's."),
            Mistake(brier(test, 1 - chance), "That uses the probabilities of the other class."),
        ]
        reply = Values(
            auc_check("tree_auc", [tree], train, test),
            Value("tree_brier", brier(test, chance), brier_mistakes, is_share=True),
        ).mark((tree_auc, tree_brier))
        if (
            reply != RIGHT or test is worked_example().test
        ):  # the solution is not the learner's look
            return reply
        look = dict(zip(test.index, chance, strict=True))
        self.first = self.first or look
        if look == self.first:
            return RIGHT
        return (
            "the scores are right, but your tree or your test set has changed since you first saw "
            "a test score. If that score led to the change, these ones are flattering. "
            "Report the first score too."
        )


def require_resamples(name: str, trees: Any, least: int, train: Any, test: Any) -> None:
    split(train, test)
    require(len(trees) >= least, f"{name} should hold at least {least} trees.")
    require_training_size(f"A tree in {name}", trees[0], train, test)


def stability(train: Any, test: Any, tree: Any, trees: Any, same_root: Any, rarest: Any) -> str:
    require_grown_on_train("tree", tree, train, test)
    require_resamples("trees", trees, 20, train, test)
    require(
        isinstance(trees[0].cp, str),
        "These trees were all pruned at one cp. Let each choose its own, by your rule.",
    )
    require(tree.n_leaves_ > 1, "tree has no split to look for.")
    own = tree.nodes()["feature"].dropna()
    others = [other.nodes()["feature"] for other in trees]
    at_root = np.mean([features[0] == own[0] for features in others])
    used = {name: np.mean([name in set(features) for features in others]) for name in own}
    anywhere = "That counts the trees that ask about it anywhere. Look only at their roots."
    return Values(
        Value("same_root", at_root, [Mistake(used[own[0]], anywhere)], is_share=True),
        Value("rarest", min(used.values()), is_share=True),
    ).mark((same_root, rarest))


def compare(train: Any, test: Any, forest: Any, forest_auc: Any) -> str:
    require_resamples("forest", forest, 50, train, test)
    require(
        forest[0].max_features is not None,
        "Every split was offered every predictor. That is bagging, and not yet a random forest.",
    )
    return auc_check("forest_auc", forest, train, test).mark(forest_auc)


split_step = exercise("13.1")(lambda: step(split, "train"))
grow_step = exercise("13.2")(lambda: step(grow, "large"))
cross_validation_step = exercise("13.3")(lambda: step(cross_validate, "fold_seed"))
pruning_step = exercise("13.4")(lambda: step(prune, "rule"))
test_step = exercise("13.5")(lambda: step(FirstLook(), "tree_auc"))
stability_step = exercise("13.6")(lambda: step(stability, "trees"))
forest_step = exercise("13.7")(lambda: step(compare, "forest"))


@exercise("13.9")
def codes_for_levels() -> Choice:
    return Choice(
        "c",
        a="The codes are numbers, and scikit-learn has no way to know what they stand for.",
        b="That is what treelab does with a category. A number can only be cut.",
        d="That is what dummy columns allow. Try a cut in the middle of the codes.",
    )


@exercise("13.10")
def penalty_in_their_units() -> Function:
    def gini(y: Any) -> float:
        return 1 - np.sum(pd.Series(y).value_counts(normalize=True) ** 2)

    def ccp_alpha(cp: float, y: Any) -> float:
        return cp * gini(y)

    cases = [(0.1, "aab"), (0.02, "abbbb"), (0.3, "abcc"), (0.05, "cabcabc")]
    mistakes = [
        Mistake(
            lambda cp, y: len(y) * ccp_alpha(cp, y),
            "That is alpha for a total over the rows. scikit-learn's risk is a mean.",
        ),
        Mistake(lambda cp, y: cp / gini(y), "You divide by the root's impurity."),
        Mistake(
            lambda cp, y: cp * (1 - pd.Series(y).value_counts(normalize=True).max()),
            "You use the root's error rate. scikit-learn prunes by impurity.",
        ),
    ]
    return Function(ccp_alpha, [(cp, np.array(list(y))) for cp, y in cases], mistakes)


@exercise("13.11")
def one_se_from_folds() -> Function:
    def one_se(alphas: Any, errors: Any, pick: Any = np.max, spread: Any = pd.Series.sem) -> float:
        means = errors.mean(axis=1)
        limit = means.min() + spread(pd.Series(errors[means.argmin()]))
        return pick(alphas[means <= limit])

    tables = [
        ([0.1, 0.2, 0.3], [[1, 3], [3, 3], [3, 3.5]]),
        ([0.4, 0.3, 0.2, 0.1], [[9, 1, 8], [5, 5, 5.3], [2, 4, 6], [4, 4.5, 4.4]]),
        ([0.1, 0.3, 0.2, 0.4], [[3, 3, 3, 7], [4, 5, 5, 5], [8, 8, 8, 8], [5, 5, 5, 5.4]]),
    ]
    mistakes = [
        Mistake(
            lambda alphas, errors: alphas[errors.mean(axis=1).argmin()],
            "That is the alpha with the lowest mean error.",
        ),
        Mistake(partial(one_se, pick=np.min), "The smallest tree has the largest alpha."),
        Mistake(
            partial(one_se, spread=pd.Series.std),
            "You add the folds' standard deviation, and not the standard error of their mean.",
        ),
        Mistake(
            partial(one_se, spread=partial(pd.Series.sem, ddof=0)),
            "Use the sample standard deviation. NumPy needs ddof=1 for that.",
        ),
    ]
    cases = [(np.array(alphas), np.array(errors, dtype=float)) for alphas, errors in tables]
    return Function(one_se, cases, mistakes)
