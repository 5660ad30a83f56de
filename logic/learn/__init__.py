"""A query's answers as a data set, and a fitted model as a predicate. scikit-learn fits it.

| file | job |
|---|---|
| `rows`, `data` | from answers to arrays; the data set, its categories and their encoding |
| `kinds`, `estimators` | the names of estimators; the two that scikit-learn lacks |
| `model`, `trees`, `evaluation` | fitting and predicting; a tree's clauses; metrics |
| `series` | minimax fits, autoregression and Wiener prediction, on scipy alone |
"""

from logic.learn.data import Dataset
from logic.learn.errors import DataError
from logic.learn.evaluation import cross_validate, evaluate, split_gain
from logic.learn.model import Model, fit
from logic.learn.series import Predictor, autoregression, minimax_fit, wiener, wiener_weights

__all__ = [
    "DataError",
    "Dataset",
    "Model",
    "Predictor",
    "autoregression",
    "cross_validate",
    "evaluate",
    "fit",
    "minimax_fit",
    "split_gain",
    "wiener",
    "wiener_weights",
]
