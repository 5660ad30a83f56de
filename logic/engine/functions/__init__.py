"""The evaluable functions of `is/2`, on Python numbers.

The machine does small integers and finite floats itself. All else, and every error, ends here.
"""

from logic.engine.functions import floats, integers, operators, powers, rationals
from logic.engine.functions.numbers import (
    ArithmeticContext,
    compare_numbers,
    from_python,
    to_python,
)
from logic.engine.functions.table import FUNCTIONS, Function

__all__ = [
    "FUNCTIONS",
    "ArithmeticContext",
    "Function",
    "compare_numbers",
    "floats",
    "from_python",
    "integers",
    "operators",
    "powers",
    "rationals",
    "to_python",
]
