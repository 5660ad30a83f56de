"""The functions and constants whose value is a float."""

import math
import sys
import time
from collections.abc import Callable
from typing import Any

from logic.engine.functions.numbers import (
    ArithmeticContext,
    checked,
    directed,
    gmp,
    to_float,
)
from logic.engine.functions.table import evaluable


def _declare(name: str, function: Callable[[float], float], poles: dict[float, float]) -> None:
    """Declare a function of `math`, which raises where C gives an infinity or a NaN."""

    @evaluable(name, 1, contextual=True)
    def compute(context: ArithmeticContext, number: Any) -> float:
        x = to_float(context, number)
        if context.float_rounding != "to_nearest":
            return checked(context, directed(context, name, (x,)))
        try:
            result = function(x)
        except OverflowError:
            result = math.copysign(math.inf, x) if name == "sinh" else math.inf
        except ValueError:
            result = poles.get(x, math.nan)
        return checked(context, result)


def _log_gamma(x: float) -> float:
    return math.inf if x <= 0 else float(gmp().lgamma(x)[0])


for _name in ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"):
    _declare(_name, getattr(math, _name), {})
for _name in ("asinh", "acosh", "sqrt", "exp", "erf", "erfc"):
    _declare(_name, getattr(math, _name), {})
_declare("log", math.log, {0.0: -math.inf})
_declare("log10", math.log10, {0.0: -math.inf})
_declare("atanh", math.atanh, {1.0: math.inf, -1.0: -math.inf})
_declare("lgamma", _log_gamma, {})
evaluable("float", 1, contextual=True)(to_float)


@evaluable("atan2", 2, contextual=True)
@evaluable("atan", 2, contextual=True)
def angle(context: ArithmeticContext, rise: Any, run: Any) -> float:
    y, x = to_float(context, rise), to_float(context, run)
    if context.float_rounding != "to_nearest":
        return checked(context, directed(context, "atan2", (y, x)))
    return checked(context, math.atan2(y, x))


@evaluable("nexttoward", 2, contextual=True)
def next_toward(context: ArithmeticContext, start: Any, target: Any) -> float:
    return checked(context, math.nextafter(to_float(context, start), to_float(context, target)))


def _declare_irrational(name: str, below: float) -> None:
    @evaluable(name, 0, contextual=True)
    def constant(context: ArithmeticContext) -> float:
        return math.nextafter(below, math.inf) if context.float_rounding == "to_positive" else below


_declare_irrational("pi", math.pi)
_declare_irrational("e", math.e)
evaluable("inf", 0)(lambda: math.inf)
evaluable("nan", 0)(lambda: math.nan)
evaluable("epsilon", 0)(lambda: sys.float_info.epsilon)
evaluable("cputime", 0, pure=False)(time.process_time)


@evaluable("random_float", 0, contextual=True, pure=False)
def random_float(context: ArithmeticContext) -> float:
    """A float strictly between 0 and 1."""
    while True:
        if result := context.generator.random():
            return float(result)
