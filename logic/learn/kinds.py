"""The estimators that have names, and how a name and options become one."""

from difflib import get_close_matches
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from logic.extras import require
from logic.learn.data import Dataset
from logic.learn.errors import DataError
from logic.syntax.terms import Term


class Kind(NamedTuple):
    """Its class for categories and that for numbers. `knn(3)` sets the option `argument`."""

    classifier: str | None
    other: str | None
    argument: str | None = None
    defaults: dict[str, Any] | None = None


LINEAR = "sklearn.linear_model.LinearRegression"
EXACT = {"tol": 1e-13}  # by default it drops a feature whose units are a million times smaller
KINDS = {
    "linear": Kind(None, LINEAR, None, EXACT),
    "polynomial": Kind(None, LINEAR, "degree", EXACT | {"degree": 2, "scale": True}),
    "weighted": Kind(None, LINEAR, None, EXACT),
    "ridge": Kind(None, "sklearn.linear_model.Ridge", "alpha"),
    "minimax": Kind(None, "logic.learn.estimators.MinimaxRegression", "degree"),
    "logistic": Kind("sklearn.linear_model.LogisticRegression", None, None, {"max_iter": 1000}),
    "naive_bayes": Kind("sklearn.naive_bayes.GaussianNB", None),
    "knn": Kind(
        "sklearn.neighbors.KNeighborsClassifier",
        "sklearn.neighbors.KNeighborsRegressor",
        "n_neighbors",
    ),
    "svm": Kind("sklearn.svm.SVC", "sklearn.svm.SVR", "kernel"),
    "tree": Kind(
        "sklearn.tree.DecisionTreeClassifier", "sklearn.tree.DecisionTreeRegressor", "max_depth"
    ),
    "forest": Kind(
        "sklearn.ensemble.RandomForestClassifier",
        "sklearn.ensemble.RandomForestRegressor",
        "n_estimators",
    ),
    "boosting": Kind(
        "sklearn.ensemble.GradientBoostingClassifier",
        "sklearn.ensemble.GradientBoostingRegressor",
        "n_estimators",
    ),
    "kmeans": Kind(None, "sklearn.cluster.KMeans", "n_clusters"),
    "gaussian_mixture": Kind(None, "sklearn.mixture.GaussianMixture", "n_components"),
    "pca": Kind(None, "sklearn.decomposition.PCA", "n_components"),
    "ica": Kind(None, "sklearn.decomposition.FastICA", "n_components"),
}
TASKS = ("classification", "regression")
FEW_CLASSES, MANY_CLASSES = 20, 100


def estimator_for(kind: Any, data: Dataset, options: dict[str, Any]) -> Any:
    """A new estimator. `kind` is a name, a term such as `knn(3)`, or an estimator to copy."""
    sklearn = require("sklearn", "learn")
    options = dict(options)
    if isinstance(kind, str | Term):
        estimator, options = _named(kind, data, options)
    elif hasattr(kind, "fit") and hasattr(kind, "get_params"):
        estimator = sklearn.clone(kind)
    else:
        raise DataError(f"{kind} is not an estimator", Term("type_error", "estimator", kind))
    parameters = estimator.get_params()
    seed = options.pop("seed", 0)
    seeds = {k: seed for k, v in parameters.items() if k.endswith("random_state") and v is None}
    degree = None if "degree" in parameters else options.pop("degree", None)
    scale = options.pop("scale", False)
    if not isinstance(scale, bool):
        raise ValueError(f"scale must be true or false, not {scale}")
    given = {_parameter(name, parameters): value for name, value in options.items()}
    estimator.set_params(**seeds | given)
    if (degree is not None or scale) and takes_codes(estimator):
        raise ValueError("naive_bayes over categories takes neither degree nor scale")
    return _with_steps(estimator, degree, scale)


def takes_codes(estimator: Any) -> bool:
    """Whether it wants one column for a feature's categories, not one for each."""
    return type(estimator).__name__ in ("MixedNB", "CategoricalNB")


def _named(kind: str | Term, data: Dataset, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    name, arguments = (kind.name, kind.args) if isinstance(kind, Term) else (kind, ())
    known = KINDS.get(name)
    if known is None or len(arguments) > (known.argument is not None):
        message = f"unknown kind {kind}; the kinds are {', '.join(KINDS)}"
        raise DataError(message, Term("domain_error", Term("oneof", list(KINDS)), kind))
    if name == "weighted" and data.weights is None:
        raise ValueError("a weighted regression needs a weight for each answer")
    task = options.pop("task", None)
    if task not in (None, *TASKS):
        raise ValueError(f"task must be classification or regression, not {task}")
    if task is None and known.classifier and known.other:
        task = _task(data)
    path = known.other if task == TASKS[1] or not (task or known.classifier) else known.classifier
    if path is None:
        raise ValueError(f"{name} does no {task}")
    own = dict(known.defaults or {}) | dict(zip([str(known.argument)], arguments, strict=False))
    if name == "naive_bayes" and any(data.categories):
        path = "logic.learn.estimators.MixedNB"
        own["sizes"] = [len(each or ()) for each in data.categories]
    module, _, maker = path.rpartition(".")
    return getattr(import_module(module), maker)(), own | options


def _task(data: Dataset) -> str:
    if data.targets is None or data.classes is not None:
        return TASKS[0]
    if data.targets.dtype.kind == "f":
        return TASKS[1]
    count = len(np.unique(data.targets))
    if count > max(FEW_CLASSES, min(MANY_CLASSES, len(data) // 2)):
        raise ValueError(
            f"the targets are {count:,} different integers, which may be amounts or classes; "
            "give the option task, as regression or classification"
        )
    return TASKS[0]


def _parameter(name: str, parameters: dict[str, Any]) -> str:
    """Letter case does not count, as `C(1)` is no Prolog term."""
    names = {each.lower(): each for each in parameters}
    if name.lower() not in names:
        near = get_close_matches(name, [*names, "seed", "scale", "degree", "task", "weight"], 1)
        hint = f"did you mean {near[0]}?" if near else f"it has {', '.join(names)}"
        formal = Term("domain_error", "option", name)
        raise DataError(f"the estimator has no option {name}; {hint}", formal)
    return names[name.lower()]


def _with_steps(estimator: Any, degree: Any, scale: bool) -> Any:
    if degree is None and not scale:
        return estimator
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    steps = [] if degree is None else [PolynomialFeatures(degree, include_bias=False)]
    if scale:
        steps.append(StandardScaler(with_mean=getattr(estimator, "fit_intercept", True)))
    return make_pipeline(*steps, estimator)
