"""The two trees that users fit. They follow scikit-learn's estimator protocol."""

import html
import math
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.metrics import r2_score
from sklearn.utils import Tags

from treelab import reading
from treelab.core import pruning
from treelab.core.criteria import Criterion, Entropy, Gini, SquaredError
from treelab.core.growth import Limits
from treelab.core.segments import Array
from treelab.model import Model, Training
from treelab.table import (
    UNSEEN,
    match_classes,
    read_classes,
    read_numbers,
    read_table,
    read_weights,
    target_name,
)


def check_count(name: str, value: Any, least: int, otherwise: str = "") -> int:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not float(value).is_integer() or value < least:
        raise ValueError(
            f"{name} must be a whole number of at least {least}{otherwise}, not {value!r}."
        )
    return int(value)


def check_cp(value: Any) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) < math.inf:
        raise ValueError(f"cp must be a finite number of at least 0, not {value!r}.")
    return float(value)


def check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


class Tree(BaseEstimator):
    """What regression and classification trees share."""

    def __init__(
        self,
        max_depth: int | None = None,
        min_samples_split: int = 20,
        min_samples_leaf: int | None = None,
        cp: float = 0.01,
        max_surrogates: int = 5,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.cp = cp
        self.max_surrogates = max_surrogates

    def fit(self, X: Any, y: Any) -> Self:
        """Grow a tree on the table `X` (a DataFrame or an array), and prune it at `cp`."""
        training = self._prepare(X, y)
        # The only assignment, so that an interrupted fit leaves the estimator as it was.
        (self._model,) = training.models([np.arange(training.n_rows)], float(self.cp))
        return self

    def predict(self, X: Any) -> Array:
        """The mean, or the commonest class, of the leaf that each row reaches."""
        return self.model_.predictions().take(self.apply(X))

    def apply(self, X: Any) -> Array:
        """The leaf that each row reaches, numbered as in `nodes` and `rules`."""
        model = self.model_
        table = model.schema.encode(X, type(self).__name__)
        leaves = model.leaves_of(table)
        if (is_unseen := (table == UNSEEN) & model.schema.has_levels[:, None]).any():
            model.schema.warn_of_unseen_levels(X, is_unseen & model.columns_asked(leaves))
        return leaves

    def prune(self, cp: float | None = None, *, leaves: int | None = None) -> Self:
        """A new fitted tree: the best subtree at `cp`, or the largest with at most `leaves`.

        Pruning never adds a split, so a `cp` below the tree's own returns the same tree. Fit with
        `cp=0` to keep every choice open.
        """
        if (cp is None) == (leaves is None):
            raise ValueError(
                "Give prune either cp or leaves, as in prune(cp=0.02) or prune(leaves=6)."
            )
        model = self.model_
        if leaves is not None:
            path = self.pruning_path()
            cp = path["cp"][path["leaves"] <= check_count("leaves", leaves, 1)].iloc[-1]
        cp = max(check_cp(cp), model.cp)
        nodes = pruning.prune(model.nodes, cp * model.nodes.risk[:1])
        return self._copies([replace(model, nodes=nodes, cp=cp)])[0]

    def pruning_path(self) -> pd.DataFrame:
        """The best subtrees, smallest first: `cp`, `alpha`, `nsplit`, `leaves` and `rel_error`.

        A row's `cp` is the lowest at which its tree is best. `rel_error` is training error, as a
        share of the root's.
        """
        return reading.path_table(self.model_.nodes, self.model_.cp)

    def nodes(self) -> pd.DataFrame:
        """A row for each node, root first. A row that answers yes to `question` goes `left`."""
        return reading.node_table(self.model_)

    def rules(self) -> pd.DataFrame:
        """A row for each leaf: its `rule`, its prediction, and its `cover`, a share of the rows."""
        return reading.rule_table(self.model_)

    def surrogates(self, node: int = 0) -> pd.DataFrame:
        """The questions that stand in for a node's own when its value is missing, best first."""
        if check_count("node", node, 0) >= len(self.model_.nodes):
            raise ValueError(f"node must be below {len(self.model_.nodes)}, not {node}.")
        return reading.surrogate_table(self.model_, int(node))

    def explain(self, row: Any) -> pd.DataFrame:
        """The questions that one row meets on its way to a leaf, and what decided each answer."""
        return reading.explanation(self.model_, self.model_.schema.encode_row(row))

    @property
    def n_leaves_(self) -> int:
        """The number of leaves."""
        return (len(self.model_.nodes) + 1) // 2

    @property
    def depth_(self) -> int:
        """The most questions that any row is asked."""
        return int(self.model_.nodes.depth.max())

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the gains of all splits."""
        splits = self.model_.nodes.splits
        gains = np.bincount(splits.column[:, 0], splits.score[:, 0].clip(0), self.n_features_in_)
        return gains / (gains.sum() or 1)

    @property
    def n_features_in_(self) -> int:
        return len(self.model_.schema.columns)

    @property
    def feature_names_in_(self) -> Array:
        schema = self.model_.schema
        if not schema.is_named or not all(isinstance(name, str) for name in schema.names):
            raise AttributeError("The tree was not fitted on a table with named columns.")
        return np.array(schema.names, dtype=object)

    def __str__(self) -> str:
        return reading.outline(self._model) if self.__sklearn_is_fitted__() else repr(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self), "text/html": self._repr_html_()}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @property
    def model_(self) -> Model:
        """The fitted tree's own arrays, for those who want to look inside."""
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(
                f"This {type(self).__name__} is not fitted yet: call fit(X, y) first."
            )
        return self._model

    def _copies(self, models: list[Model]) -> list[Self]:
        """For each model, a tree with these settings that has been fitted to give it."""
        settings = self.get_params()
        trees = [type(self)(**settings | {"cp": model.cp}) for model in models]
        for tree, model in zip(trees, models, strict=True):
            tree._model = model
        return trees

    def _prepare(self, X: Any, y: Any) -> Training:
        """Check the settings and the data, and encode the data."""
        check_cp(self.cp)
        max_depth, min_leaf = self.max_depth, self.min_samples_leaf
        min_split = check_count("min_samples_split", self.min_samples_split, 2)
        limits = Limits(
            math.inf if max_depth is None else check_count("max_depth", max_depth, 0, ", or None"),
            min_split,
            round(min_split / 3)
            if min_leaf is None
            else check_count("min_samples_leaf", min_leaf, 1, ", or None"),
            check_count("max_surrogates", self.max_surrogates, 0),
        )
        schema, table = read_table(X)
        classes, criterion = self._read_target(y, X, table.shape[1])
        limits = limits._replace(max_surrogates=min(limits.max_surrogates, len(table) - 1))
        return Training(schema, target_name(y), classes, table, criterion, limits)

    def _read_target(self, y: Any, X: Any, n_rows: int) -> tuple[Array | None, Criterion]:
        raise NotImplementedError


class RegressionTree(RegressorMixin, Tree):
    """A tree that predicts a number. Its splits lower the sum of squared errors (SSE).

    The defaults are those of R's rpart.

    Args:
        max_depth: The most questions on the way to a leaf. None sets no limit.
        min_samples_split: A node with fewer rows is not split.
        min_samples_leaf: The fewest rows on each side of a split. None means a third of
            `min_samples_split`.
        cp: The price of a leaf, as a share of the root's error. The fitted tree is pruned at this
            price; 0 keeps every branch that lowers the training error.
        max_surrogates: How many stand-in questions each split keeps for missing values.
    """

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R squared: 1 less the SSE of the predictions, as a share of the SSE of the mean."""
        predicted = self.predict(X)
        truth = read_numbers(y, X, len(predicted))
        weights = read_weights(sample_weight, X, len(predicted))
        return float(r2_score(truth, predicted, sample_weight=weights))

    def _read_target(self, y: Any, X: Any, n_rows: int) -> tuple[None, Criterion]:
        return None, SquaredError(read_numbers(y, X, n_rows))


class ClassificationTree(ClassifierMixin, Tree):
    """A tree that predicts a class. It has the settings of `RegressionTree`, and two more.

    Args:
        criterion: The impurity that splits lower, "gini" or "entropy".
        prune_by: What pruning weighs against the number of leaves: "error", the count of
            misclassified rows, as in rpart; or "impurity", as in scikit-learn.
    """

    def __init__(
        self,
        criterion: str = "gini",
        prune_by: str = "error",
        max_depth: int | None = None,
        min_samples_split: int = 20,
        min_samples_leaf: int | None = None,
        cp: float = 0.01,
        max_surrogates: int = 5,
    ) -> None:
        super().__init__(max_depth, min_samples_split, min_samples_leaf, cp, max_surrogates)
        self.criterion = criterion
        self.prune_by = prune_by

    @property
    def classes_(self) -> Array:
        """The classes, sorted. The columns of `predict_proba` are in this order."""
        assert self.model_.classes is not None
        return self.model_.classes

    def predict_proba(self, X: Any) -> Array:
        """The share of each class in the leaf that each row reaches."""
        return self.model_.nodes.value.take(self.apply(X), axis=0)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy: the share of the rows whose class is predicted."""
        predicted = self.model_.nodes.value.argmax(axis=1).take(self.apply(X))
        truth = match_classes(y, X, len(predicted), self.classes_)
        weights = read_weights(sample_weight, X, len(predicted))
        return float(np.average(predicted == truth, weights=weights))

    def _read_target(self, y: Any, X: Any, n_rows: int) -> tuple[Array, Criterion]:
        check_choice("criterion", self.criterion, ("gini", "entropy"))
        check_choice("prune_by", self.prune_by, ("error", "impurity"))
        classes, codes = read_classes(y, X, n_rows)
        impurity = Gini if self.criterion == "gini" else Entropy
        return classes, impurity(codes, len(classes), self.prune_by == "error")


def check_tree(tree: Any) -> Tree:
    if not isinstance(tree, Tree):
        raise TypeError(
            "Expected a treelab RegressionTree or ClassificationTree, "
            f"not a {type(tree).__name__}. "
            "The last step of a pipeline is pipeline[-1]."
        )
    return tree
