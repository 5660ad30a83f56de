"""Variables, and the expressions and constraints that Python's operators make of them.

Each holds a term of library(clpfd). A value that is not an integer stands in it as a code.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import pairwise
from operator import index
from typing import TYPE_CHECKING, Any, NoReturn

from logic.csp.meaning import show
from logic.errors import InputError
from logic.syntax.terms import Term, Var, compound

if TYPE_CHECKING:
    from logic.csp.model import Model

FIRST_CODE = 1 << 59


class ModelError(InputError):
    """What was asked of a model makes no sense for it."""


def as_integer(value: Any) -> int | None:
    """numpy's integers count. A bool is an integer as an operand, but not in a domain."""
    try:
        return index(value)
    except TypeError:
        return None


def intervals(numbers: Iterable[int]) -> list[int]:
    """The first and last number of each run."""
    ordered = sorted(set(numbers))
    edges = [n for pair in pairwise(ordered) if pair[1] > pair[0] + 1 for n in pair]
    return ordered[:1] + edges + ordered[-1:]


def _arithmetic(name: str, is_reflected: bool = False) -> Callable[[Any, Any], Expression]:
    def method(self: Expression, other: Any) -> Expression:
        ours = self.number()
        theirs = other if type(other) is int else number_in(self.model, other)
        return Expression(
            self.model, compound(name, (theirs, ours) if is_reflected else (ours, theirs))
        )

    return method


def _ordering(name: str) -> Callable[[Any, Any], Constraint]:
    def method(self: Expression, other: Any) -> Constraint:
        return Constraint(self.model, compound(name, (self.number(), number_in(self.model, other))))

    return method


def _connective(name: str) -> Callable[[Any, Any], Constraint]:
    def method(self: Constraint, other: Any) -> Constraint:
        return Constraint(
            self.model, compound(name, (self.formula(), formula_in(self.model, other)))
        )

    return method


class Expression:
    """An integer that depends on variables. `//` and `%` round as Python's do."""

    __slots__ = ("model", "term")
    __array_ufunc__ = None  # so that numpy's integers leave the operator to this class
    is_symbolic = False

    def __init__(self, model: Model, term: Any) -> None:
        self.model = model
        self.term = term

    def number(self) -> Any:
        """The term to calculate with."""
        return self.term

    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __floordiv__, __rfloordiv__ = _arithmetic("div"), _arithmetic("div", True)
    __mod__, __rmod__ = _arithmetic("mod"), _arithmetic("mod", True)
    __pow__, __rpow__ = _arithmetic("^"), _arithmetic("^", True)
    __lt__, __le__ = _ordering("#<"), _ordering("#=<")
    __gt__, __ge__ = _ordering("#>"), _ordering("#>=")
    __hash__ = object.__hash__

    def __neg__(self) -> Expression:
        return Expression(self.model, Term("-", self.number()))

    def __pos__(self) -> Expression:
        return Expression(self.model, self.number())

    def __abs__(self) -> Expression:
        return Expression(self.model, Term("abs", self.number()))

    def __truediv__(self, other: Any) -> NoReturn:
        raise TypeError("constraints are over integers: use //, or multiply both sides")

    __rtruediv__ = __truediv__

    def __eq__(self, other: Any) -> Constraint:  # type: ignore[override]
        return Constraint(self.model, compound("#=", tuple(comparable(self.model, (self, other)))))

    def __ne__(self, other: Any) -> Constraint:  # type: ignore[override]
        return Constraint(
            self.model, compound("#\\=", tuple(comparable(self.model, (self, other))))
        )

    def isin(self, values: Iterable[Any]) -> Constraint:
        """The constraint that this is one of the values."""
        if isinstance(values, range) and values.step == 1 and not self.is_symbolic:
            term, bounds = self.number(), [values.start, values.stop - 1]
        else:
            term, *members = comparable(self.model, (self, *values))
            if any(type(member) is not int for member in members):
                raise TypeError("isin() takes values, not variables; join equations with |")
            bounds = intervals(members) or [1, 0]
        runs = [Term("..", *bounds[i : i + 2]) for i in range(0, len(bounds), 2)]
        return Constraint(
            self.model, Term("in", term, reduce(lambda a, b: Term("\\/", a, b), runs))
        )

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"{self!r} has no value until the model is solved, so it cannot be a Python bool: "
            "use &, | and ~ for and, or and not; (a < b) & (b < c) for a < b < c; "
            "minimum() and maximum() for min() and max(); and isin() for in"
        )

    def __repr__(self) -> str:
        return show(self.term, self.model.names(), self.model.symbols_by_code())


class Variable(Expression):
    """`domain` has its values in the order given, and `codes` what stands for each."""

    __slots__ = ("_values", "bounds", "codes", "domain", "is_symbolic", "name", "position")

    def __init__(self, model: Model, domain: Iterable[Any], name: Any, position: int) -> None:
        self.model, self.term, self.name, self.position = model, Var(), name, position
        self.is_symbolic = False
        self.domain: Sequence[Any]
        self.codes: Sequence[int]
        if type(domain) is range and domain.step == 1:
            self.domain = self.codes = domain
            self.bounds = [domain.start, domain.stop - 1] if domain else []
            return
        if isinstance(domain, int):
            raise TypeError(f"a domain is a collection of values, such as range({domain})")
        self.domain = tuple(dict.fromkeys(domain))
        if any(isinstance(value, Expression) for value in self.domain):
            raise TypeError("a domain has values, not variables")
        self.is_symbolic = any(type(v) is bool or as_integer(v) is None for v in self.domain)
        self.codes = list(map(model.code if self.is_symbolic else index, self.domain))
        self.bounds = intervals(self.codes)
        self._values = dict(zip(self.codes, self.domain, strict=True)) if self.is_symbolic else {}

    def number(self) -> Any:
        if self.is_symbolic and self.bounds[-1] >= FIRST_CODE:
            culprit = self.domain[self.codes.index(self.bounds[-1])]
            raise TypeError(f"{self!r} may be {culprit!r}, which is not an integer")
        return self.term

    def value_of(self, code: int) -> Any:
        return self._values[code] if self.is_symbolic else code

    def __repr__(self) -> str:
        return f"x{self.position}" if self.name is None else str(self.name)


class Constraint(Expression):
    """A condition on variables. As a number it is 1 where it holds and 0 elsewhere."""

    __slots__ = ()

    def formula(self) -> Any:
        return self.term

    def number(self) -> Any:
        return self.model.truth_of(self.formula())

    __and__ = __rand__ = _connective("#/\\")
    __or__ = __ror__ = _connective("#\\/")
    __xor__ = __rxor__ = _connective("#\\")
    implies = _connective("#==>")

    def __invert__(self) -> Constraint:
        return Constraint(self.model, Term("#\\", self.formula()))


class Global(Constraint):
    """A constraint with a propagator of its own. It holds where `test` passes its `arguments`.

    The solver posts its `goals`, or calls the test if there are none, and may branch on `choices`.
    """

    __slots__ = ("arguments", "choices", "goals", "test")

    def __init__(
        self,
        model: Model,
        name: str,
        arguments: list[Any],
        test: Callable[..., Any],
        goals: list[Any] | None,
        choices: Sequence[Var] = (),
    ) -> None:
        self.model, self.term = model, compound(name, (arguments,))
        self.arguments, self.test, self.goals, self.choices = arguments, test, goals, choices

    def formula(self) -> NoReturn:
        raise TypeError(f"{self!r} is already required, and cannot be part of another constraint")


def _check_owner(model: Model, expression: Expression) -> None:
    if expression.model is not model:
        raise ModelError(f"{expression!r} belongs to another model")


def number_in(model: Model, operand: Any) -> Any:
    """The term for an integer or an expression."""
    if isinstance(operand, Expression):
        _check_owner(model, operand)
        return operand.number()
    integer = as_integer(operand)
    if integer is None:
        raise TypeError(f"expected an integer or an expression, found {operand!r}")
    return int(integer)


def formula_in(model: Model, operand: Any) -> Any:
    if isinstance(operand, Constraint):
        _check_owner(model, operand)
        return operand.formula()
    if isinstance(operand, Expression) or operand not in (False, True):
        hint = "; put each comparison in brackets" if isinstance(operand, Expression) else ""
        raise TypeError(f"expected a constraint, such as x == 1, found {operand!r}{hint}")
    return int(operand)


def comparable(model: Model, operands: Sequence[Any]) -> list[Any]:
    """Terms that are equal just when the operands are, which need not be integers."""
    for operand in operands:
        if isinstance(operand, Expression) and operand.is_symbolic:
            return [_code_in(model, each) for each in operands]
    return [number_in(model, operand) for operand in operands]


def _code_in(model: Model, operand: Any) -> Any:
    if not isinstance(operand, Expression):
        return model.code(operand)
    _check_owner(model, operand)
    if not isinstance(operand, Variable) or not (
        operand.is_symbolic or max(operand.bounds, default=0) < FIRST_CODE
    ):
        raise TypeError(f"{operand!r} cannot be compared with values that are not integers")
    return operand.term


def _extreme(name: str, pick: Any, operands: tuple[Any, ...]) -> Any:
    items = list(operands[0] if len(operands) == 1 else operands)
    model = next((item.model for item in items if isinstance(item, Expression)), None)
    if model is None:
        return pick(items)
    terms = [number_in(model, item) for item in items]
    while len(terms) > 1:  # a balanced tree, so that a change has a short way to go
        pairs = [Term(name, *terms[i : i + 2]) for i in range(0, len(terms) - 1, 2)]
        terms = pairs + terms[2 * len(pairs) :]
    return Expression(model, terms[0])


def minimum(*operands: Any) -> Any:
    """As `min`, for expressions."""
    return _extreme("min", min, operands)


def maximum(*operands: Any) -> Any:
    """As `max`, for expressions."""
    return _extreme("max", max, operands)
