"""Constraint satisfaction: a compiled solver, and the classic methods to compare with it."""

from logic.csp.classic import Event, Statistics, Undecided
from logic.csp.expressions import Constraint, Expression, ModelError, Variable, maximum, minimum
from logic.csp.model import Model
from logic.csp.solving import METHODS, ORDERS, Comparison, Optimum, Search, Solution

__all__ = [
    "METHODS",
    "ORDERS",
    "Comparison",
    "Constraint",
    "Event",
    "Expression",
    "Model",
    "ModelError",
    "Optimum",
    "Search",
    "Solution",
    "Statistics",
    "Undecided",
    "Variable",
    "maximum",
    "minimum",
]
