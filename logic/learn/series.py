"""Minimax fits, and linear prediction of a series. These need scipy alone."""

from collections.abc import Sequence
from math import sumprod
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from logic.limits import check_time

FIRST_POINTS = 50  # for each coefficient, in the first linear program of a minimax fit


class Predictor(NamedTuple):
    """The next value is `constant`, plus the first weight times the last value, and so on back."""

    constant: float
    weights: list[float]

    def forecast(self, series: Sequence[float], count: int = 1) -> list[float]:
        """The next `count` values, each predicted from those before it."""
        order = len(self.weights)
        values = _numbers(series, "the series", order).tolist()[::-1][:order]
        found = []
        for _ in range(_count("count", count, 0)):
            check_time()
            found.append(self.constant + sumprod(values, self.weights))
            values = [found[-1], *values][:order]
        return found


def _numbers(values: Any, what: str, least: int) -> Any:
    if not (isinstance(values, np.ndarray) and values.dtype.kind in "iuf" and values.ndim == 1):
        values = list(values)
        for place, value in enumerate(values, 1):
            if not isinstance(value, (float, Real)):
                raise ValueError(f"item {place} of {what} is {value}, not a number")
    array = np.asarray(values, float)
    for index in np.flatnonzero(~np.isfinite(array))[:1]:
        raise ValueError(f"item {index + 1} of {what} is not a finite number")
    if len(array) < least:
        raise ValueError(f"{what} must have {least} or more items, not {len(array)}")
    return array


def _count(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def autoregression(series: Sequence[float], order: int = 1) -> Predictor:
    """The least-squares regression of each value on the `order` values before it."""
    from scipy.linalg import lstsq

    values = _numbers(series, "the series", 2 * _count("order", order, 1) + 1)
    past = np.lib.stride_tricks.sliding_window_view(values[:-1], order)[:, ::-1]
    centre, mean = past.mean(axis=0), values[order:].mean()
    weights = lstsq(past - centre, values[order:] - mean, cond=1e-12)[0]
    return Predictor(float(mean - centre @ weights), weights.tolist())


def wiener_weights(autocorrelations: Sequence[float]) -> list[float]:
    """The weights of least mean squared error, given the autocorrelations from lag 0 up."""
    from scipy.linalg import LinAlgError, solve, toeplitz

    lags = _numbers(autocorrelations, "the autocorrelations", 2)
    try:
        return list(solve(toeplitz(lags[:-1]), lags[1:], assume_a="pos").tolist())
    except LinAlgError:
        raise ValueError("the autocorrelations are not positive definite") from None


def wiener(series: Sequence[float], order: int = 1) -> Predictor:
    """The Wiener predictor for the series' own mean and autocovariances."""
    values = _numbers(series, "the series", _count("order", order, 1) + 1)
    if not np.ptp(values):
        return Predictor(float(values[0]), [0.0] * order)
    centred = values - values.mean()
    weights = wiener_weights([centred[k:] @ centred[: len(values) - k] for k in range(order + 1)])
    return Predictor(float(values.mean() * (1 - sum(weights))), weights)


def minimax_fit(features: Any, targets: Sequence[float]) -> tuple[list[float], float]:
    """The coefficients, constant first, that make the largest error least; and that error.

    Few points decide it, so the linear program starts with a sample and takes in those that it fits
    worst, until it fits no other worse than its own.
    """
    from scipy.optimize import linprog

    y = _numbers(targets, "the targets", 1)
    x = np.asarray(features, float)
    if len(x) != len(y) or not np.isfinite(x).all():
        raise ValueError("each target needs a row of finite features")
    x = x.reshape(len(y), -1)
    centre, spread = x.mean(axis=0), np.ptp(x, axis=0)
    spread[spread == 0] = 1
    design = np.column_stack([np.ones(len(y)), (x - centre) / spread])
    start = np.linalg.lstsq(design, y)[0]
    rest = y - design @ start  # at its own scale, as the solver's tolerances are absolute
    unit, batch = np.abs(rest).max() or 1, FIRST_POINTS * design.shape[1]
    chosen = np.arange(0, len(y), len(y) // batch + 1)
    while True:
        check_time()
        rows, limits, ones = design[chosen], rest[chosen] / unit, np.ones((len(chosen), 1))
        result = linprog(
            np.append(np.zeros(design.shape[1]), 1),
            np.block([[rows, -ones], [-rows, -ones]]),
            np.append(limits, -limits),
            bounds=(None, None),
        )
        if not result.success:
            raise ValueError(f"the minimax fit failed: {result.message}")
        errors = np.abs(design @ result.x[:-1] - rest / unit)
        worse = np.flatnonzero(errors > errors[chosen].max() + 1e-9)
        if not len(worse):
            break
        chosen = np.append(chosen, worse[np.argsort(errors[worse])[-batch:]])
    scaled = start + unit * result.x[:-1]
    slopes = scaled[1:] / spread
    return [float(scaled[0] - centre @ slopes), *slopes.tolist()], float(unit * errors.max())
