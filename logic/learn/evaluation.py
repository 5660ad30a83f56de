"""How good a model is: metrics over categories that may be any terms, and cross-validation."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from logic.extras import require
from logic.learn.data import Dataset, in_order
from logic.learn.errors import at_answer, shown
from logic.learn.model import Model, fitting, prepare
from logic.syntax.terms import Term, Var


def cross_validate(
    kind: Any, data: Dataset, folds: int = 5, *, scoring: Any = None, **options: Any
) -> list[float]:
    """The score on each fold of a model fitted on the others: by default accuracy, or r².

    Answers often come in order, so they are shuffled by `seed`. Each fold has its share of a class.
    """
    job = prepare(kind, data, options)
    selection = require("sklearn.model_selection", "learn")
    splitter = selection.KFold if job.classes is None else selection.StratifiedKFold
    if folds == len(data):
        splitter = selection.KFold
    scores = partial(
        selection.cross_val_score,
        *job[:3],
        cv=splitter(folds, shuffle=True, random_state=options.get("seed", 0)),
        scoring=scoring,
        params=job.keywords,
        error_score="raise",
    )
    return list(fitting(scores).tolist())


def evaluate(model: Model, data: Dataset, positive: Any = None) -> dict[str, Any]:
    """The metrics of a classifier or a regression on a data set, with its weights if it has any."""
    if data.targets is None:
        raise ValueError("evaluating needs a target for each answer")
    predicted, actual = model.predict_all(data), data.y.tolist()
    if model.classes is None:
        if not require("sklearn.base", "learn").is_regressor(model.estimator):
            raise ValueError("only a classifier or a regression can be evaluated")
        if data.classes is not None:
            formal = Term("type_error", "number", actual[0])
            raise data.fault(0, "the target must be a number", formal)
        return regression_metrics(actual, predicted, data.weights)
    if positive is None and len(model.classes) == 2 and set(actual) <= set(model.classes):
        positive = model.classes[1]
    found = class_metrics(actual, predicted, positive, data.weights, model.classes)
    if positive in model.classes and 0 < actual.count(positive) < len(actual):
        scores = _scores(model, data, model.classes.index(positive))
        if scores is not None:
            found["roc_curve"], found["roc_area"] = roc(actual, scores, positive, data.weights)
    return found


def _scores(model: Model, data: Dataset, place: int) -> Any:
    if hasattr(model.estimator, "predict_proba"):
        return model.apply("predict_proba", data)[:, place]
    if not hasattr(model.estimator, "decision_function"):
        return None
    margins = model.apply("decision_function", data)
    return margins[:, place] if margins.ndim > 1 else margins * (2 * place - 1)


def regression_metrics(actual: Any, predicted: Any, weights: Any = None) -> dict[str, Any]:
    metrics = require("sklearn.metrics", "learn")
    _check_paired(actual, predicted)
    functions = {
        "r2": metrics.r2_score,
        "mean_squared_error": metrics.mean_squared_error,
        "mean_absolute_error": metrics.mean_absolute_error,
    }
    found = {k: float(f(actual, predicted, sample_weight=weights)) for k, f in functions.items()}
    return found | {"max_error": float(metrics.max_error(actual, predicted))}


def class_metrics(
    actual: Sequence[Any],
    predicted: Sequence[Any],
    positive: Any = None,
    weights: Any = None,
    known: Sequence[Any] = (),
) -> dict[str, Any]:
    """Precision and the like are those of the `positive` class, which of two is by default the
    later. Otherwise they are means over the classes. A ratio of nothing to nothing counts as 0."""
    metrics = require("sklearn.metrics", "learn")
    _check_paired(actual, predicted)
    classes = in_order({*actual, *predicted, *known})
    places = {label: place for place, label in enumerate(classes)}
    if positive is not None and positive not in places:
        raise ValueError(f"the positive class {shown(positive)} is not among {shown(classes)}")
    codes = [np.fromiter(map(places.get, labels), int) for labels in (actual, predicted)]
    labels = np.arange(len(classes) + 1)  # one to spare, as it warns of a single class
    matrix = metrics.confusion_matrix(*codes, labels=labels, sample_weight=weights)[:-1, :-1]
    hits, real, said = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    total = matrix.sum()
    chosen = [1] if len(classes) == 2 else np.flatnonzero(real + said)
    chosen = chosen if positive is None else [places[positive]]

    def mean(above: Any, below: Any) -> float:
        return float((above / np.where(below > 0, below, 1))[chosen].mean())

    return {
        "accuracy": float(hits.sum() / total),
        "precision": mean(hits, said),
        "recall": mean(hits, real),
        "specificity": mean(total - real - said + hits, total - real),
        "f1": mean(2 * hits, real + said),
        "classes": classes,
        "confusion_matrix": matrix.tolist(),
    }


def roc(
    actual: Sequence[Any], scores: Any, positive: Any, weights: Any = None
) -> tuple[list[tuple[float, float]], float]:
    """The corners of the curve, as rates of false and of true positives, and the area under it."""
    metrics = require("sklearn.metrics", "learn")
    _check_paired(actual, scores)
    truths = [label == positive for label in actual]
    if all(truths) or not any(truths):
        raise ValueError(f"a ROC curve needs answers both of the class {shown(positive)} and not")
    false, true, _ = metrics.roc_curve(truths, scores, sample_weight=weights)
    return list(zip(false.tolist(), true.tolist(), strict=True)), float(metrics.auc(false, true))


def _check_paired(actual: Any, predicted: Any) -> None:
    if len(actual) != len(predicted) or not len(actual):
        raise ValueError(f"there are {len(actual)} actual values and {len(predicted)} predicted")
    for number, pair in enumerate(zip(actual, predicted, strict=True), 1):
        if Var in map(type, pair):
            raise at_answer(number, Term("-", *pair), "a value is unbound", "instantiation_error")


def split_gain(data: Dataset, criterion: str = "entropy") -> list[float]:
    """For each feature, how far a branch for each of its values lowers the targets' impurity: in
    bits for `entropy`, or by `gini`."""
    if criterion not in ("entropy", "gini"):
        raise ValueError(f"the criterion must be entropy or gini, not {criterion}")
    if data.targets is None:
        raise ValueError("a split needs a target for each answer")
    weights = np.ones(len(data)) if data.weights is None else data.weights
    targets = np.unique(data.targets, return_inverse=True)[1]

    def impurity(values: Any) -> float:
        branches = np.unique(values, return_inverse=True)[1]
        _, cells = np.unique(branches * len(data) + targets, return_inverse=True)
        counted = weights > 0
        shares = np.bincount(cells, weights)[cells][counted]
        shares /= np.bincount(branches, weights)[branches][counted]
        each = -np.log2(shares) if criterion == "entropy" else 1 - shares
        return float(np.average(each, weights=weights[counted]))

    before = impurity(np.zeros(len(data)))
    return [before - impurity(column) for column in data.codes.T]
