"""Fitting, and what a fitted model can do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from logic.api.knowledge_base import KnowledgeBase
from logic.learn.data import Categories, Dataset, objects
from logic.learn.errors import DataError, shown
from logic.learn.kinds import estimator_for, takes_codes
from logic.learn.trees import clause_text, tree_clauses
from logic.syntax.terms import Term
from logic.syntax.writer import write_term
from logic.waiting import waited_for


class Job(NamedTuple):
    """What `estimator.fit` is to be given. A classifier's targets index `classes`."""

    estimator: Any
    matrix: Any
    targets: Any
    keywords: dict[str, Any]
    classes: Categories


def prepare(kind: Any, data: Dataset, options: dict[str, Any]) -> Job:
    estimator = estimator_for(kind, data, options)
    from sklearn.utils import get_tags
    from sklearn.utils.validation import has_fit_parameter

    last = last_step(estimator)
    name, task = type(last).__name__, get_tags(last).estimator_type
    targets, classes, keywords = data.targets, None, {}
    if targets is None and task in ("classifier", "regressor"):
        raise ValueError(f"{name} needs a target for each answer")
    if task == "regressor" and data.classes is not None:
        formal = Term("type_error", "number", data.y[0])
        raise data.fault(0, f"{name} needs the target to be a number", formal)
    if task == "classifier":
        classes = data.classes
        if classes is None:
            for number in np.flatnonzero(targets % 1)[:1] if targets.dtype.kind == "f" else ():
                formal = Term("type_error", "category", targets[number])
                raise data.fault(number, f"{name} needs the target to be a class", formal)
            labels = np.unique(targets)
            classes, targets = labels.tolist(), np.searchsorted(labels, targets)
        if isinstance(weights := getattr(last, "class_weight", None), dict):
            last.class_weight = {n: weights.get(label, 1) for n, label in enumerate(classes)}
    if data.weights is not None:
        if not has_fit_parameter(last, "sample_weight"):
            raise ValueError(f"{name} takes no weights")
        prefix = "" if last is estimator else f"{estimator.steps[-1][0]}__"
        keywords[f"{prefix}sample_weight"] = data.weights
    return Job(estimator, data.codes if takes_codes(last) else data.X, targets, keywords, classes)


def last_step(estimator: Any) -> Any:
    return estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator


def fit(kind: Any, data: Dataset, **options: Any) -> Model:
    """`kind` is a name, or any scikit-learn estimator, which is copied.

    The options are the estimator's parameters, `seed`, `task`, `degree` and `scale`.
    """
    return fit_job(prepare(kind, data, options), data, False)


def fitting[Result](work: Callable[[], Result], **settings: Any) -> Result:
    """Wait for scikit-learn, whose settings are each thread's own, within the budget."""
    from sklearn import config_context, get_config

    settings = get_config() | settings

    def configured() -> Result:
        with config_context(**settings):
            return work()

    return waited_for(configured)


def fit_job(job: Job, data: Dataset, is_spare: bool) -> Model:
    """If the data is `spare`, a linear model may centre it in place, which saves it a copy."""
    estimator = job.estimator
    in_place = is_spare and getattr(estimator, "copy_X", False)
    if in_place:
        estimator.copy_X = False
    is_checked = last_step(estimator) is estimator  # by `Rows`
    fitting(
        partial(estimator.fit, job.matrix, job.targets, **job.keywords), assume_finite=is_checked
    )
    if in_place:
        estimator.copy_X = True
    return Model(estimator, data.categories, job.classes, data.names)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted `estimator`, with each feature's categories. Its labels index any `classes`."""

    estimator: Any
    categories: list[Categories]
    classes: Categories = None
    names: Sequence[str] | None = None

    def __repr__(self) -> str:
        return f"<model>({self._name})"

    __prolog_text__ = __repr__

    @property
    def _name(self) -> str:
        return type(last_step(self.estimator)).__name__

    def apply(self, method: str, rows: Dataset | Iterable[Any]) -> Any:
        """What a method of the estimator gives for some rows."""
        if not hasattr(self.estimator, method):
            raise ValueError(f"this {self._name} has no {method}")
        if not isinstance(rows, Dataset):
            if not (rows := list(rows)):
                return np.zeros(0, int)
            rows = Dataset.from_rows(rows, self.categories)
        data = rows.recoded(self.categories)
        matrix = data.codes if takes_codes(last_step(self.estimator)) else data.X
        return getattr(self.estimator, method)(matrix)

    def predict_all(self, rows: Dataset | Iterable[Any]) -> list[Any]:
        """For each row its class, its value, its cluster, or else the list of its components."""
        transforms = hasattr(self.estimator, "transform") and not hasattr(self.estimator, "predict")
        found = self.apply("transform" if transforms else "predict", rows)
        return list((found if self.classes is None else objects(self.classes)[found]).tolist())

    def predict(self, features: Sequence[Any]) -> Any:
        return self.predict_all([features])[0]

    def probabilities_all(self, rows: Dataset | Iterable[Any]) -> list[dict[Any, float]]:
        """For each row, the probability of each class or cluster."""
        table = self.apply("predict_proba", rows).tolist()
        return [dict(zip(self.classes or range(len(row)), row, strict=True)) for row in table]

    def probabilities(self, features: Sequence[Any]) -> dict[Any, float]:
        return self.probabilities_all([features])[0]

    def define(self, kb: KnowledgeBase, name: str) -> None:
        """Make it the predicate `name(Feature, ..., Target)`."""
        kb.function(self._predict_spread, name=name, arity=len(self.categories) + 1)

    def _predict_spread(self, *features: Any) -> Any:
        return self.predict(features)

    @property
    def coefficients(self) -> list[Any]:
        """Those of a linear model, with the constant first if one was fitted, in the data's own
        units. Where there are several linear functions, a list for each."""
        last = last_step(self.estimator)
        if not hasattr(last, "coef_"):
            raise ValueError(f"this {self._name} is not a linear model")
        slopes = np.atleast_2d(last.coef_)
        constants = np.zeros(len(slopes)) + last.intercept_
        before = self.estimator.steps[-2:-1] if last is not self.estimator else []
        for _, step in before:
            if type(step).__name__ == "StandardScaler":
                slopes = slopes / step.scale_ if step.with_std else slopes
                constants = constants - slopes @ step.mean_ if step.with_mean else constants
        has_constant = getattr(last, "fit_intercept", True) or constants.any()
        table = (np.column_stack([constants, slopes]) if has_constant else slopes).tolist()
        return list(table[0] if len(table) == 1 else table)

    def clauses(self, name: str) -> list[Term]:
        """A decision tree as clauses for `name(Feature, ..., Target)`, one for each leaf."""
        if not hasattr(self.estimator, "tree_"):
            formal = Term("type_error", "decision_tree", self)
            raise DataError("only a decision tree over unscaled features has clauses", formal)
        return tree_clauses(self.estimator.tree_, name, self.categories, self.classes, self.names)

    def rules(self, name: str) -> str:
        """The `clauses` as a text to read, edit and load."""
        return "".join(map(clause_text, self.clauses(name)))

    def probabilistic_facts(self, name: str, rows: Mapping[Any, Sequence[Any]]) -> str:
        """ProbLog text in which `name(Key, Class)` holds for just one class of each key's row."""

        def choice(key: Any, label: Any, chance: float) -> str:
            return f"{shown(chance)}::{write_term(Term(name, key, label), quoted=True)}"

        return "".join(
            "; ".join(choice(key, *pair) for pair in chances.items()) + ".\n"
            for key, chances in zip(rows, self.probabilities_all(rows.values()), strict=True)
        )
