"""A model as the textbooks have it: lists of values, and tests on a few variables each."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from logic.csp.expressions import Constraint, Global, ModelError, Variable
from logic.csp.meaning import Function, Translator
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic.csp.model import Model

MOST_VALUES = 1_000_000


class Check(NamedTuple):
    """A test of a list with a code at each position in `scope`."""

    scope: tuple[int, ...]
    holds: Function
    constraint: Constraint


class Network:
    """`all_different` becomes a disequality for each pair."""

    def __init__(self, model: Model) -> None:
        self.variables = list(model.variables)
        self._model = model
        self._positions = {variable.term: variable.position for variable in self.variables}
        self.checks = [check for each in model.constraints for check in self._checks(each)]
        self.checks_on: list[list[Check]] = [[] for _ in self.variables]
        for check in self.checks:
            for position in check.scope:
                self.checks_on[position].append(check)

    def domains(self) -> list[Sequence[int]]:
        for variable in self.variables:
            if size_of(variable) > MOST_VALUES:
                cause = f"{variable!r} has more than {MOST_VALUES:,} values"
                raise ModelError(f"{cause}, too many to try one by one; use the default method")
        return [variable.codes for variable in self.variables]

    def _checks(self, constraint: Constraint) -> Iterator[Check]:
        terms = [constraint.term]
        if isinstance(constraint, Global):
            if constraint.test is not all_differ:
                yield self._global_check(constraint)
                return
            terms = [Term("#\\=", *pair) for pair in combinations(constraint.arguments, 2)]
        for term in terms:
            translator = Translator(self._positions, self._model.truths)
            holds = translator.function(term)
            yield Check(tuple(translator.scope), holds, constraint)

    def _global_check(self, constraint: Global) -> Check:
        translator = Translator(self._positions, self._model.truths)
        arguments, test = [translator.function(a) for a in constraint.arguments], constraint.test

        def holds(values: Sequence[Any]) -> Any:
            try:
                operands = [argument(values) for argument in arguments]
            except ZeroDivisionError:
                return False
            return test(*operands)

        return Check(tuple(translator.scope), holds, constraint)


def all_differ(*values: int) -> bool:
    return len(set(values)) == len(values)


def size_of(variable: Variable) -> int:
    """`len` stops at a machine word."""
    return sum(variable.bounds[1::2]) - sum(variable.bounds[::2]) + len(variable.bounds) // 2
