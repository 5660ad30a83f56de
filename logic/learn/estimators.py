"""The two estimators that scikit-learn lacks."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.naive_bayes import CategoricalNB, GaussianNB

from logic.learn.series import minimax_fit


class MinimaxRegression(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The linear fit whose largest error, `max_error_`, is least."""

    def fit(self, X: Any, y: Any) -> Self:
        (self.intercept_, *slopes), self.max_error_ = minimax_fit(X, y)
        self.coef_ = np.array(slopes)
        return self

    def predict(self, X: Any) -> Any:
        return X @ self.coef_ + self.intercept_


class MixedNB(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes with a table for each column of category codes, and a Gaussian for each other.

    `sizes` has the number of each column's categories, or 0.
    """

    def __init__(self, sizes: Any = (), alpha: float = 1.0, var_smoothing: float = 1e-9) -> None:
        self.sizes, self.alpha, self.var_smoothing = sizes, alpha, var_smoothing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        sizes = np.array(self.sizes)
        tables = CategoricalNB(alpha=self.alpha, min_categories=sizes[sizes > 0])
        self.tables_ = tables.fit(X[:, sizes > 0], y, sample_weight)
        self.classes_, self.gaussians_ = tables.classes_, None
        self.varying_ = (sizes == 0) & (np.ptp(X, axis=0) > 0)
        if self.varying_.any():
            gaussians = GaussianNB(var_smoothing=self.var_smoothing)
            self.gaussians_ = gaussians.fit(X[:, self.varying_], y, sample_weight)
        return self

    def predict_proba(self, X: Any) -> Any:
        joint = self.tables_.predict_joint_log_proba(X[:, np.array(self.sizes) > 0])
        if self.gaussians_ is not None:
            joint += self.gaussians_.predict_joint_log_proba(X[:, self.varying_])
            joint -= np.nan_to_num(self.tables_.class_log_prior_, neginf=0)
        return softmax(joint, axis=1)

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
