"""Running a model: its solutions by any method, their number, the best one, or a conflict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from logic.csp import counting
from logic.csp.classic import Classic, Event, Statistics, Undecided
from logic.csp.expressions import Constraint, Expression, Global, ModelError, Variable
from logic.csp.meaning import Translator
from logic.csp.network import Network
from logic.display import aligned
from logic.engine.errors import BudgetExceeded
from logic.fd import search
from logic.fd.runs import Run
from logic.limits import new_budget
from logic.progress import Progress
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic.csp.model import Model

METHODS = (
    *("generate_and_test", "backtracking", "forward_checking", "arc_consistency"),
    *("domain_splitting", "min_conflicts", "propagation"),
)
ORDERS = {
    "first": search.LEFTMOST,
    "fewest_values": search.FEWEST_VALUES,
    "degree": search.DEGREE,
    "weighted_degree": search.WEIGHTED_DEGREE,
}
VALUE_ORDERS = ("in_order", "reversed", "least_constraining")
NODES_BEFORE_SUMMING = 500_000
MOST_PAIRS = 50_000  # in the all_different constraints of a model that is to be summed out
SLOW_DESCENT = 64  # improvements, after which an optimum is sought by halving the range of costs


class Solution(Mapping[Variable, Any]):
    """Each variable's value. An expression, a constraint or a variable's name is a key too."""

    __slots__ = ("_codes", "_model")

    def __init__(self, model: Model, codes: list[int]) -> None:
        self._model, self._codes = model, codes

    def __getitem__(self, key: Any) -> Any:
        model = self._model
        if not isinstance(key, Expression):
            key = model.variable_named(key)
        if key.model is not model or (type(key) is Variable and key.position >= len(self._codes)):
            raise KeyError(key)
        if type(key) is Variable:
            return key.value_of(self._codes[key.position])
        positions = {variable.term: variable.position for variable in model.variables}
        term = key.formula() if isinstance(key, Constraint) else key.term
        return Translator(positions, model.truths).function(term)(self._codes)

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._model.variables[: len(self._codes)])

    def __len__(self) -> int:
        return len(self._codes)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return repr(dict(self))


class Optimum(NamedTuple):
    """The best solution found. It is not known to be optimal if the budget ran out."""

    solution: Solution
    value: int
    is_optimal: bool


def _choice(name: str, value: Any, known: Any) -> None:
    if not isinstance(value, str) or value not in known:
        raise ModelError(f"unknown {name} {value!r}; choose from {', '.join(known)}")


class Search:
    """An iterator over a model's solutions, as it stood when this was made, with `statistics`."""

    def __init__(
        self,
        model: Model,
        method: str = "propagation",
        *,
        order: str | None = None,
        values: str = "in_order",
        observer: Callable[[Event], object] | None = None,
        seed: int | None = 0,
        steps: int | None = None,
        timeout: float | None = None,
        progress: bool = True,
    ) -> None:
        is_compiled = method == "propagation"
        _choice("method", method, METHODS)
        _choice("order", order or "first", ORDERS)
        _choice("order of values", values, VALUE_ORDERS)
        if is_compiled and (observer is not None or values == "least_constraining"):
            asked = "values='least_constraining'" if observer is None else "an observer"
            raise ModelError(f"{asked} needs a classic method, such as method='forward_checking'")
        self._model, self._size = model, len(model.variables)
        self._order, self._values, self._shows_progress = order, values, progress
        self._budget = new_budget(steps, timeout)
        self._variables, self._constraints = list(model.variables), list(model.constraints)
        self._classic: Classic | None = None
        self._run: Run | None = None
        self._bar: Progress | None = None
        self._found: Iterator[list[int]] | None = None
        if not is_compiled:
            network = Network(model)
            self._classic = Classic(network, order or "first", values, self._budget, observer, seed)
            self._found = getattr(self._classic, method)()

    @property
    def statistics(self) -> Statistics:
        if self._classic is not None:
            return self._classic.statistics
        run = self._run
        if run is None:
            return Statistics()
        return Statistics(assignments=run.nodes, failures=run.failures, solutions=run.found)

    def __iter__(self) -> Search:
        return self

    def __next__(self) -> Solution:
        if self._found is None:
            self._found = self._start()
        with self._budget:
            return Solution(self._model, next(self._found)[: self._size])

    def _start(
        self,
        order: str = "weighted_degree",
        constraints: Sequence[Constraint] | None = None,
        cost: Any = None,
        restarts: bool = False,
    ) -> Run:
        run = self._run = Run(self._budget, self._bar and self._bar.advance)
        for variable in self._variables:
            run.declare(variable.term, variable.bounds, True)
        goals = []
        for truth, formula in self._model.truths.items():
            run.declare(truth, (0, 1), False)
            goals.append(Term("#<==>", truth, formula))
        for constraint in self._constraints if constraints is None else constraints:
            if not isinstance(constraint, Global):
                goals.append(constraint.term)
            elif constraint.goals is None:
                run.require_test(constraint.test, constraint.arguments)
            else:
                goals += constraint.goals
                for choice in constraint.choices:
                    run.declare(choice, (0, 1), True)
        run.require(goals)
        order = self._order or order
        direction = 1 if self._values == "in_order" else -1
        learns = restarts and order == "weighted_degree"  # else it would do the same again
        run.begin(ORDERS[order], direction, search.BY_STEP, cost, learns)
        return run

    @contextmanager
    def _task(self, name: str) -> Iterator[None]:
        with Progress(name, None, self._shows_progress) as self._bar, self._budget:
            yield

    def first(self) -> Solution | None:
        with self._task("solving"):
            self._found = self._found or self._start(restarts=True)
            return next(self, None)

    def count(self) -> int:
        """Search for as long as summing out would take, and only then sum out."""
        with self._task("counting"):
            if self._classic is not None:
                return sum(1 for _ in self)
            run = self._start("fewest_values")
            total = run.count(NODES_BEFORE_SUMMING)
            globals_ = (each for each in self._constraints if isinstance(each, Global))
            if total is None and sum(len(g.arguments) ** 2 for g in globals_) < 2 * MOST_PAIRS:
                network = Network(self._model)
                plan = counting.plan(network)
                if plan is not None and run.count(plan.cost) is None:
                    return counting.count(network, plan.order, self._budget)
            return run.count() or 0

    def domains(self) -> dict[Variable, list[Any]] | None:
        assert self._classic is not None
        with self._task("pruning"):
            domains = self._classic.consistent_domains()
        return None if domains is None else self._classic.decoded(domains)

    def least(self, cost: Expression) -> Optimum | None:
        best: Solution | None = None
        with self._task("optimising"):
            try:
                for best in self._improvements(cost):  # noqa: B007 - the last one is wanted
                    pass
            except BudgetExceeded:
                if best is None:
                    raise
                return Optimum(best, best[cost], False)
        return None if best is None else Optimum(best, best[cost], True)

    def _improvements(self, cost: Expression) -> Iterator[Solution]:
        if self._classic is not None:
            yield from _records(self, cost)
            return
        self._found = self._start(cost=cost.term, restarts=True)
        for number, best in enumerate(self):
            yield best
            if number == SLOW_DESCENT:
                break
        else:
            return
        stride, is_bracketed = 1, False  # gallop down to a cost that fails, then close in
        while stride:
            self._found = self._start(
                constraints=[*self._constraints, cost <= best[cost] - stride], restarts=True
            )
            better = next(self, None)
            if better is None:
                stride, is_bracketed = stride // 2, True
            else:
                best, stride = better, stride if is_bracketed else 2 * stride
                yield best

    def conflict(self) -> list[Constraint] | None:
        """Junker's QuickXplain: halve the candidates, for about k log(n/k) solves."""

        def holds(constraints: list[Constraint]) -> bool:
            return next(self._start(constraints=constraints, restarts=True), None) is not None

        def needed(
            given: list[Constraint], candidates: list[Constraint], is_new: bool
        ) -> list[Constraint]:
            if is_new and not holds(given):
                return []
            if len(candidates) <= 1:
                return candidates
            early, late = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
            of_late = needed(given + early, late, True)
            return needed(given + of_late, early, bool(of_late)) + of_late

        with self._task("explaining"):
            return None if holds(self._constraints) else needed([], self._constraints, True)


def _records(solutions: Search, cost: Expression) -> Iterator[Solution]:
    least = None
    for solution in solutions:
        try:
            value = solution[cost]
        except ZeroDivisionError:
            continue
        if least is None or value < least:
            least = value
            yield solution


class Comparison(dict[str, Statistics]):
    """Each method's work, which prints as a table. `outcomes` says how each ended."""

    def __init__(
        self, model: Model, methods: Sequence[str], limit: int | None, **options: Any
    ) -> None:
        self.outcomes: dict[str, str] = {}
        for method in methods:
            own: dict[str, Any] = {"values": "in_order"} if method == "propagation" else {}
            solutions = Search(model, method, **options | own)
            self.outcomes[method] = "done"
            try:
                while solutions.statistics.solutions != limit and next(solutions, None):
                    pass
            except Undecided:
                self.outcomes[method] = "undecided"
            except BudgetExceeded:
                self.outcomes[method] = "budget spent"
            self[method] = solutions.statistics

    def __str__(self) -> str:
        columns = ("solutions", "assignments", "checks", "prunings", "failures")
        rows = [["method", *columns, "outcome"]]
        for method, statistics in self.items():
            counts = [f"{getattr(statistics, name):,}" for name in columns]
            if method == "propagation":
                counts[2:4] = "-", "-"
            rows.append([method, *counts, self.outcomes[method]])
        return "\n".join(aligned(rows, range(1, 1 + len(columns))))
