"""The builtins under `library(learn)`. A fit's memory is not counted, so no sandbox has one."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

import logic.learn.row_predicates  # noqa: F401 - registers its builtins
from logic.bridge import instance_of, served
from logic.builtins.stream_table import Streams
from logic.engine.errors import instantiation_error, type_error
from logic.engine.foreign import ATOM, INTEGER, ITEMS, MACHINE, OUT, TERM, builtin, host_builtin
from logic.engine.machine import Machine
from logic.errors import InputError
from logic.learn import evaluation, series
from logic.learn.data import Dataset
from logic.learn.model import Model, fit_job, last_step, prepare
from logic.learn.rows import Rows
from logic.syntax.terms import Term, Var, is_compound

MODEL, DATA = instance_of("model", Model), instance_of("dataset", Dataset)
CONSTANTS = {"true": True, "false": False, "none": None}


def learning(function: Callable[..., Any]) -> Callable[..., Any]:
    """Serve a builtin, less the machine, with scikit-learn's errors and warnings as Prolog's."""

    @served
    @wraps(function)
    def serve(machine: Machine, *arguments: Any) -> Any:
        try:
            with warnings.catch_warnings(record=True, action="default") as raised:
                result = function(*arguments)
        except InputError:
            raise
        except (ValueError, TypeError, OverflowError) as fault:
            raise InputError(str(fault)) from None
        for text in dict.fromkeys(str(each.message).partition("\n")[0] for each in raised):
            machine.program.state(Streams).error.write(f"warning: {text}\n")
        return result

    return serve


def _keywords(_: Machine, options: list[Any]) -> dict[str, Any]:
    for option in options:
        if type(option) is not Term or len(option.args) != 1:
            raise type_error("option", option)
        if type(option.args[0]) is Var:
            raise instantiation_error()
    return {option.name: _setting(option.args[0]) for option in reversed(options)}


def _setting(term: Any) -> Any:
    if type(term) is list and term and all(is_compound(item, "-", 2) for item in term):
        return dict(item.args for item in term)
    return CONSTANTS.get(term, term) if type(term) is str else term


OPTIONS = ITEMS.refined("options", _keywords)


def _pairs(pairs: Any) -> list[Term]:
    return [Term("-", *pair) for pair in pairs]


def _listed(metrics: dict[str, Any]) -> list[Term]:
    return [Term(k, _pairs(v) if k == "roc_curve" else v) for k, v in metrics.items()]


@builtin("$new_rows", INTEGER, TERM, OUT)
def new_rows(extras: int, model: Any) -> Rows:
    """Rows is empty. If Model is one, it takes only such features as that does."""
    expected = [each is not None for each in model.categories] if type(model) is Model else None
    return Rows(max(0, min(extras, 2)), expected)


@builtin("$dataset", MACHINE, instance_of("rows", Rows), OUT)
@learning
def dataset(rows: Rows) -> Dataset:
    """Data has the Rows."""
    return Dataset.of(rows)


@host_builtin("$fit", MACHINE, TERM, DATA, OPTIONS, OUT)
@learning
def fit_model(kind: Any, data: Dataset, options: dict[str, Any]) -> Model:
    """Model is of a Kind, and fitted to Data, which is used up."""
    return fit_job(prepare(kind, data, options), data, True)


@host_builtin("$cross_validate", MACHINE, TERM, DATA, INTEGER, OPTIONS, OUT)
@learning
def cross_validate(kind: Any, data: Dataset, folds: int, options: dict[str, Any]) -> list[float]:
    """Scores has one for each fold."""
    return evaluation.cross_validate(kind, data, folds, **options)


@builtin("$predict", MACHINE, MODEL, DATA, OUT)
@learning
def predict(model: Model, data: Dataset) -> list[Any]:
    """Targets has the prediction for each row of Data."""
    return model.predict_all(data)


@builtin("$class_probabilities", MACHINE, MODEL, DATA, OUT)
@learning
def class_probabilities(model: Model, data: Dataset) -> list[Any]:
    """Distributions has a list of Class-Probability for each row of Data."""
    return [_pairs(chances.items()) for chances in model.probabilities_all(data)]


@builtin("$model_property", MACHINE, MODEL, ATOM, OUT)
@learning
def model_property(model: Model, name: str) -> Any:
    """Value is one that fitting found."""
    if name == "arity":
        return len(model.categories) + 1
    if name == "coefficients":
        return model.coefficients
    if name == "classes" and model.classes is not None:
        return model.classes
    last = last_step(model.estimator)
    value = None if name.startswith("_") else getattr(last, f"{name}_", None)
    if not isinstance(value, np.ndarray | np.number | int | float):
        known = [key[:-1] for key in vars(last) if key.endswith("_") and key[0] != "_"]
        raise ValueError(f"the model has no numbers called {name}; it has {', '.join(known)}")
    return value


@builtin("$tree_clauses", MACHINE, MODEL, ATOM, OUT)
@learning
def tree_clauses(model: Model, name: str) -> list[Term]:
    """Clauses predict what the tree does."""
    return model.clauses(name)


@host_builtin("$evaluate", MACHINE, MODEL, DATA, TERM, OUT)
@learning
def evaluate(model: Model, data: Dataset, positive: Any) -> list[Term]:
    """Metrics are those of Model on Data. Positive may be unbound."""
    return _listed(evaluation.evaluate(model, data, None if type(positive) is Var else positive))


@host_builtin("$metrics", MACHINE, ATOM, ITEMS, ITEMS, TERM, OUT)
@learning
def metrics(task: str, actual: list[Any], predicted: list[Any], positive: Any) -> list[Term]:
    """Metrics are those of the Task's predictions. Positive may be unbound."""
    if task == "regression":
        return _listed(evaluation.regression_metrics(actual, predicted))
    positive = None if type(positive) is Var else positive
    return _listed(evaluation.class_metrics(actual, predicted, positive))


@host_builtin("$roc_curve", MACHINE, ITEMS, ITEMS, TERM, OUT, OUT)
@learning
def roc_curve(actual: list[Any], scores: list[Any], positive: Any) -> tuple[Any, float]:
    """Points are the corners of the curve, and Area lies under it."""
    points, area = evaluation.roc(actual, scores, positive)
    return _pairs(points), area


@builtin("$split_gain", MACHINE, DATA, ATOM, OUT)
@learning
def split_gain(data: Dataset, criterion: str) -> list[float]:
    """Gains has one for each feature."""
    return evaluation.split_gain(data, criterion)


@host_builtin("$linear_predictor", MACHINE, ATOM, ITEMS, INTEGER, OUT)
@learning
def linear_predictor(method: str, values: list[Any], order: int) -> list[float]:
    """Coefficients predict a Series from its past."""
    found = (series.wiener if method == "wiener" else series.autoregression)(values, order)
    return [found.constant, *found.weights]


@host_builtin("$wiener_weights", MACHINE, ITEMS, OUT)
@learning
def wiener_weights(autocorrelations: list[Any]) -> list[float]:
    """Weights solve the Wiener-Hopf equations."""
    return series.wiener_weights(autocorrelations)


@host_builtin("$forecast", MACHINE, ITEMS, ITEMS, INTEGER, OUT)
@learning
def forecast(coefficients: list[Any], values: list[Any], count: int) -> list[float]:
    """Values are the next of a Series."""
    constant, *weights = map(float, coefficients)
    return series.Predictor(constant, weights).forecast(values, count)
