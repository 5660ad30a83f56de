"""Satisfiability, models, validity and entailment.

Each takes a formula in any form that `formula` does, or a CNF. `steps` limits the solver's
conflicts and `timeout` its seconds; when either is spent it raises BudgetExceeded.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from logic.engine.query import Budget
from logic.limits import new_budget
from logic.sat.clauses import CNF, tseitin
from logic.sat.counting import count_models
from logic.sat.formulas import formula
from logic.sat.solver import assignments

FEW_MODELS = 200  # up to so many are counted by finding them


class Model(dict[Any, bool]):
    """The value of each atom. It is true even when there are none, as an `Answer` is."""

    def __bool__(self) -> bool:
        return True


def models(
    source: Any, *, steps: int | None = None, timeout: float | None = None, progress: bool = True
) -> Iterator[dict[Any, bool]]:
    """Each model once, as it is found: the value of each atom."""
    return models_within(tseitin(source), new_budget(steps, timeout), progress)


def models_within(
    clauses: CNF, budget: Budget, progress: bool = False
) -> Iterator[dict[Any, bool]]:
    for values in assignments(clauses, budget, progress):
        yield Model(zip(clauses.names, values, strict=True))


def solve(source: Any, **limits: Any) -> dict[Any, bool] | None:
    """A model, or None."""
    return next(models(source, **limits), None)


def is_satisfiable(source: Any, **limits: Any) -> bool:
    return solve(source, **limits) is not None


def count(
    source: Any, *, steps: int | None = None, timeout: float | None = None, progress: bool = True
) -> int:
    """The exact number of models, over the atoms that the formula has."""
    return count_within(tseitin(source), new_budget(steps, timeout), progress)


def count_within(clauses: CNF, budget: Budget, progress: bool = False) -> int:
    with budget:
        most = FEW_MODELS if clauses.size < 10_000 else 1
        found = sum(1 for _ in islice(assignments(clauses, budget, progress), most))
        return found if found < most else count_models(clauses, budget)


def counter_model(premises: Any, conclusion: Any, **limits: Any) -> dict[Any, bool] | None:
    """A model of the premises in which the conclusion is false, or None if they entail it."""
    return solve(formula(premises) & ~formula(conclusion), **limits)


def entails(premises: Any, conclusion: Any, **limits: Any) -> bool:
    return counter_model(premises, conclusion, **limits) is None


def is_valid(source: Any, **limits: Any) -> bool:
    return entails(True, source, **limits)


def equivalent(first: Any, second: Any, **limits: Any) -> bool:
    return is_valid(formula(first).iff(second), **limits)
