"""A constraint problem: its variables and constraints, and the questions to ask of it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

from logic.csp.expressions import (
    FIRST_CODE,
    Constraint,
    Expression,
    Global,
    ModelError,
    Variable,
    as_integer,
    comparable,
    formula_in,
    number_in,
)
from logic.csp.network import Network, all_differ
from logic.csp.solving import METHODS, Comparison, Optimum, Search, Solution
from logic.syntax.terms import Term, Var

if TYPE_CHECKING:
    from logic import KnowledgeBase
    from logic.search import Problem

COMPARED_STEPS = 10_000_000


class Model:
    """Each method that adds a constraint gives it back, as `conflict` will name it.

    The options of the questions are those of `Search`.
    """

    def __init__(self) -> None:
        self.variables: list[Variable] = []
        self.constraints: list[Constraint] = []
        self.truths: dict[Var, Any] = {}  # the formula behind each constraint used as a number
        self._codes: dict[Any, int] = {}
        self._symbols: dict[int, Any] = {}
        self._named: dict[Any, Variable] = {}

    def var(self, domain: Iterable[Any], name: Hashable = None) -> Variable:
        """A variable over integers, such as a `range` of any size, or over any hashable values."""
        if name in self._named:
            raise ModelError(f"there is already a variable named {name!r}")
        variable = Variable(self, domain, name, len(self.variables))
        self.variables.append(variable)
        if name is not None:
            self._named[name] = variable
        return variable

    def vars(self, names: int | Iterable[Hashable], domain: Iterable[Any]) -> list[Variable]:
        """So many variables, or one for each name, with the same domain."""
        values = domain if isinstance(domain, range) else list(domain)
        return [
            self.var(values, n) for n in (names if isinstance(names, Iterable) else [None] * names)
        ]

    def require(self, constraint: Any, *operands: Any) -> Constraint:
        """Add a constraint; or a function, which is to be true of the operands' values."""
        if callable(constraint):
            return self._test(getattr(constraint, "__name__", "test"), constraint, operands)
        if operands:
            raise TypeError("require() takes one constraint; join several with &")
        formula = formula_in(self, constraint)
        self.constraints.append(constraint if type(formula) is Term else Constraint(self, formula))
        return self.constraints[-1]

    def predicate(self, kb: KnowledgeBase, name: str, *operands: Any) -> Constraint:
        """A knowledge base's predicate is to hold of the operands' values."""
        return self._test(name, cache(lambda *values: kb.holds(Term(name, *values))), operands)

    def _test(self, name: str, function: Callable[..., Any], operands: Sequence[Any]) -> Constraint:
        terms = [comparable(self, [operand])[0] for operand in operands]
        if not terms:
            raise TypeError(f"name the variables that {name} is to be given")
        test = function
        if any(isinstance(operand, Expression) and operand.is_symbolic for operand in operands):
            decoders = [each.value_of if type(each) is Variable else int for each in operands]

            def test(*codes: int) -> Any:
                return function(
                    *(decode(code) for decode, code in zip(decoders, codes, strict=True))
                )

        return self._add(name, terms, test, None)

    def _add(self, name: str, terms: list[Any], test: Any, goals: Any, choices: Any = ()) -> Global:
        constraint = Global(self, name, terms, test, goals, choices)
        self.constraints.append(constraint)
        return constraint

    def _numbers(self, operands: Iterable[Any]) -> list[Any]:
        return [number_in(self, operand) for operand in operands]

    def all_different(self, operands: Iterable[Any], matching: bool = False) -> Constraint:
        """With `matching` it also removes each value that is part of no solution of its own."""
        terms = comparable(self, list(operands))
        goal = Term("all_distinct" if matching else "all_different", terms)
        return self._add("all_different", terms, all_differ, [goal])

    def table(self, operands: Iterable[Any], rows: Iterable[Iterable[Any]]) -> Constraint:
        """The operands' values are one of the rows."""
        columns, listed = list(operands), [tuple(row) for row in rows]
        for number, row in enumerate(listed, 1):
            if len(row) != len(columns):
                raise ModelError(f"row {number} has {len(row)} values, not {len(columns)}: {row!r}")
        coded = [comparable(self, column) for column in zip(columns, *listed, strict=True)]
        terms, *allowed = (
            map(list, zip(*coded, strict=True)) if coded else [[], *[[]] * len(listed)]
        )
        if any(type(code) is not int for row in allowed for code in row):
            raise TypeError("the rows of a table have values, not variables")
        members = set(map(tuple, allowed))
        return self._add(
            "table", terms, lambda *row: row in members, [Term("tuples_in", [terms], allowed)]
        )

    def element(self, index: Any, entries: Iterable[Any], value: Any) -> Constraint:
        """`entries[index] == value`, where the index counts from 0."""
        place, (result, *items) = number_in(self, index), comparable(self, [value, *entries])

        def test(i: int, found: int, *values: int) -> bool:
            return 0 <= i < len(values) and values[i] == found

        goal = Term("element", Term("+", place, 1), items, result)
        return self._add("element", [place, result, *items], test, [goal])

    def cardinality(self, operands: Iterable[Any], counts: Mapping[Any, Any]) -> Constraint:
        """Each operand is a key of `counts`, which says how many are. A count may be a variable."""
        coded, times = comparable(self, [*counts, *operands]), self._numbers(counts.values())
        keys, terms = coded[: len(times)], coded[len(times) :]

        def test(*values: int) -> bool:
            found, wanted = Counter(values[: len(terms)]), values[len(terms) :]
            return sum(wanted) == len(terms) and tuple(found[key] for key in keys) == wanted

        pairs = [Term("-", key, count) for key, count in zip(keys, times, strict=True)]
        return self._add(
            "cardinality", terms + times, test, [Term("global_cardinality", terms, pairs)]
        )

    def circuit(self, successors: Iterable[Any]) -> Constraint:
        """`successors[i]` is the node after node i, on one tour of them all."""
        terms = self._numbers(successors)

        def test(*after: int) -> bool:
            if sorted(after) != list(range(len(after))):
                return False
            tour = [0]
            while len(tour) < len(after) and after[tour[-1]]:
                tour.append(after[tour[-1]])
            return len(tour) >= len(after)

        return self._add(
            "circuit", terms, test, [Term("circuit", [Term("+", t, 1) for t in terms])]
        )

    def _tasks(self, **columns: Iterable[Any]) -> list[list[Any]]:
        lists = [self._numbers(column) for column in columns.values()]
        if len(set(map(len, lists))) > 1:
            lengths = (f"{len(each)} {name}" for name, each in zip(columns, lists, strict=True))
            raise ModelError(f"a task needs one of each, but there are {', '.join(lengths)}")
        return lists

    def cumulative(
        self, starts: Iterable[Any], durations: Iterable[Any], uses: Iterable[Any], limit: Any
    ) -> Constraint:
        """At no time do the running tasks use more than the limit."""
        columns = self._tasks(starts=starts, durations=durations, uses=uses)
        bound, tasks = number_in(self, limit), list(zip(*columns, strict=True))

        def test(most: int, *values: int) -> bool:
            known = [values[i : i + 3] for i in range(0, len(values), 3)]
            loads = (sum(use for s, d, use in known if s <= t < s + d) for t, _, _ in known)
            return all(min(d, use) >= 0 for _, d, use in known) and max(loads, default=0) <= most

        terms = [Term("task", s, d, Term("+", s, d), use, 0) for s, d, use in tasks]
        goals = [Term("#>=", bound, 0), Term("cumulative", terms, [Term("limit", bound)])]
        return self._add("cumulative", [bound, *(t for task in tasks for t in task)], test, goals)

    def no_overlap(self, starts: Iterable[Any], durations: Iterable[Any]) -> Constraint:
        """Of any two tasks, one ends before the other starts. The solver branches on which."""
        tasks = list(zip(*self._tasks(starts=starts, durations=durations), strict=True))

        def test(*values: int) -> bool:
            pairs = combinations(zip(values[::2], values[1::2], strict=True), 2)
            return all(s + d <= t or t + e <= s for (s, d), (t, e) in pairs)

        goals, choices = [Term("#=", term, term) for task in tasks for term in task], []
        for (s, d), (t, e) in combinations(tasks, 2):
            choices.append(is_later := Var())
            goals.append(Term("#\\", is_later, Term("#=<", Term("+", s, d), t)))
            is_after = Term("#=<", Term("+", t, e), s)
            is_strict = type(d) is int and type(e) is int and d + e > 0
            goals.append(Term("#<==>" if is_strict else "#==>", is_later, is_after))
        return self._add("no_overlap", [t for task in tasks for t in task], test, goals, choices)

    def solutions(self, method: str = "propagation", **options: Any) -> Search:
        """Each solution once, as it is found."""
        return Search(self, method, **options)

    def solve(self, method: str = "propagation", **options: Any) -> Solution | None:
        """A solution, or None if there is none."""
        return Search(self, method, **options).first()

    def count(self, method: str = "propagation", **options: Any) -> int:
        if method == "min_conflicts":
            raise ModelError("min-conflicts finds one solution, so it cannot count them")
        return Search(self, method, **options).count()

    def minimize(self, cost: Any, method: str = "propagation", **options: Any) -> Optimum | None:
        """The solution of least cost or, once the budget is spent, the best so far."""
        if method == "min_conflicts":
            raise ModelError("min-conflicts finds one solution, so it cannot pick the best")
        objective = Expression(self, number_in(self, cost))
        return Search(self, method, **options).least(objective)

    def maximize(self, gain: Any, method: str = "propagation", **options: Any) -> Optimum | None:
        best = self.minimize(-Expression(self, number_in(self, gain)), method, **options)
        return None if best is None else best._replace(value=-best.value)

    def conflict(self, **options: Any) -> list[Constraint] | None:
        """Constraints that cannot all hold, though without any one they can; None if all can."""
        return Search(self, "propagation", **options).conflict()

    def arc_consistent(self, **options: Any) -> dict[Variable, list[Any]] | None:
        """The values that arc consistency leaves each variable, or None if it leaves one none."""
        return Search(self, "arc_consistency", **options).domains()

    def compare(
        self,
        methods: Sequence[str] = METHODS,
        limit: int | None = None,
        steps: int | None = COMPARED_STEPS,
        **options: Any,
    ) -> Comparison:
        """The work that each method does to find all solutions, or the first `limit`."""
        return Comparison(self, methods, limit, steps=steps, **options)

    def problem(self) -> Problem:
        """The model for `logic.search`. A state has the values of the first so many variables."""
        from logic.search import Problem

        network = Network(self)
        domains, variables = network.domains(), network.variables
        due = [
            [c for c in checks if max(c.scope) == i] for i, checks in enumerate(network.checks_on)
        ]
        is_possible = all(check.holds(()) for check in network.checks if not check.scope)

        def successors(state: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], int]]:
            depth = len(state)
            if is_possible and depth < len(variables):
                pairs = zip(variables, state, strict=False)
                codes = [*(self.code(x) if v.is_symbolic else int(x) for v, x in pairs), 0]
                for value, code in zip(variables[depth].domain, domains[depth], strict=True):
                    codes[depth] = code
                    if all(check.holds(codes) for check in due[depth]):
                        yield (*state, value), 1

        def remaining(state: tuple[Any, ...]) -> int:
            return len(variables) - len(state)

        return Problem(
            (), successors, lambda state: is_possible and not remaining(state), remaining
        )

    def variable_named(self, name: Hashable) -> Variable:
        return self._named[name]

    def code(self, value: Any) -> int:
        """The integer that stands for a value in terms."""
        integer = as_integer(value)
        if integer is not None and integer < FIRST_CODE:
            return int(integer)
        if value not in self._codes:
            self._codes[value] = FIRST_CODE + len(self._codes)
            self._symbols[self._codes[value]] = value
        return self._codes[value]

    def symbols_by_code(self) -> Mapping[int, Any]:
        return self._symbols

    def truth_of(self, formula: Any) -> Var:
        """A hidden variable that is 1 where a formula holds."""
        self.truths[truth := Var()] = formula
        return truth

    def names(self) -> dict[Var, Any]:
        return {variable.term: repr(variable) for variable in self.variables} | self.truths

    def __repr__(self) -> str:
        return f"<Model of {len(self.variables)} variables and {len(self.constraints)} constraints>"
