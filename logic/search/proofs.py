"""A query whose proofs are searched in the order of a strategy."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from logic.engine.control import image_of
from logic.engine.convert import forget_variables, to_terms
from logic.engine.errors import domain_error, resource_error, type_error
from logic.engine.heap import StackOverflow
from logic.engine.images import Image
from logic.engine.linker import find_definition
from logic.engine.program import Module, Program
from logic.engine.query import REFILL, Budget, solve_once
from logic.engine.services import ANSWERED, FINISHED, PAUSED
from logic.engine.signals import let_others_run
from logic.search.frontiers import (
    AStar,
    BreadthFirst,
    Cut,
    DepthFirst,
    Greedy,
    UniformCost,
    empty_frontier,
)
from logic.search.protocol import Observer, Statistics, check_option
from logic.search.resolution import Prover
from logic.syntax.terms import Term, Var
from logic.syntax.writer import write_term

# `dfs` reaches this table only when it is watched. `cut` visits the same nodes in the same order.
PROOF_STRATEGIES: dict[str, Callable[[], Any]] = {
    "dfs": Cut,
    "cut": Cut,
    "bfs": BreadthFirst,
    "iddfs": DepthFirst,
    "astar": AStar,
    "ucs": UniformCost,
    "greedy": Greedy,
}
FIRST_PATIENCE = 1000
SHOWN_DEPTH = 10


class ProofStrategy(NamedTuple):
    """A strategy for `kb.query`, with its settings.

    `order` is a name or a frontier. `cost(goal)` is the cost of the step that has just resolved a
    goal, and `estimate(goal)` the least that an open goal will cost. Either gives None for a goal
    that it does not know. `depth` limits the steps of a proof. `observer` gets each `Event`.
    """

    order: Any = "astar"
    cost: Callable[[Any], Any] | None = None
    estimate: Callable[[Any], Any] | None = None
    depth: int | None = None
    observer: Observer | None = None


class OpenGoals(NamedTuple):
    """The `state` of a watched node: its first goals, how many `more` follow, and the values of
    the query's variables so far. `is_resumed` marks the remainder of a step."""

    goals: list[Any]
    more: int
    bindings: dict[str, Any]
    operators: Any
    is_resumed: bool = False

    def __str__(self) -> str:
        values = reversed(self.bindings.items())
        names = {value: name for name, value in values if isinstance(value, Var)}
        _name_variables([self.goals, list(self.bindings.values())], names)

        def text(term: Any, priority: int) -> str:
            options: dict[str, Any] = {"priority": priority, "max_depth": SHOWN_DEPTH}
            return write_term(term, self.operators, quoted=True, variable_names=names, **options)

        parts = [text(goal, 999) for goal in self.goals]
        if self.is_resumed:
            parts[:1] = [f"more of {part}" for part in parts[:1]]
        if self.more:
            parts.append(f"…{self.more}")
        bound = [
            f" {name}={text(value, 699)}"
            for name, value in self.bindings.items()
            if not parts and not isinstance(value, Var)
        ]
        return f"[{', '.join(parts)}]{','.join(bound)}"


def _name_variables(term: Any, names: dict[Var, str]) -> None:
    numbers, pending, seen = count(1), [term], set()
    while pending:
        part = pending.pop()
        if isinstance(part, Var) and part not in names:
            names[part] = f"_{next(numbers)}"
        elif isinstance(part, Term | list) and id(part) not in seen:
            seen.add(id(part))
            pending.extend(reversed(part.args if isinstance(part, Term) else part))


class ProofSearch:
    """The proofs of `(Template-Globals)-Goal`, a slice of work at a time, under the program's lock.

    Iterative deepening starts a new round while some branch met the depth limit or some step ran
    out of patience. It gives each proof once, however many rounds find it.
    """

    def __init__(
        self,
        program: Program,
        module: Module,
        query: Image,
        budget: Budget,
        strategy: Any,
        names: list[str],
    ) -> None:
        settings = strategy if isinstance(strategy, ProofStrategy) else ProofStrategy(strategy)
        order = settings.order
        if isinstance(order, str) and order not in PROOF_STRATEGIES:
            known = ", ".join(PROOF_STRATEGIES)
            raise ValueError(f"unknown strategy {order!r}; the strategies are {known}")
        if settings.depth is not None:
            check_option("depth", settings.depth)
        self._frontier = empty_frontier(
            PROOF_STRATEGIES[order] if isinstance(order, str) else order
        )
        self._query, self._module = query, module
        self._deepens = isinstance(order, str) and order == "iddfs"
        self._reported: set[int] = set()
        self._round_start: int | None = None
        cost = settings.cost or _declared(program, module, "step_cost", budget)
        estimate = settings.estimate or _declared(program, module, "goal_estimate", budget)
        self.prover = prover = Prover(program, budget, settings.observer)
        prover.is_informed = getattr(self._frontier, "informed", True)
        if cost is not None:
            prover.price = _checked(cost, 1)
        if estimate is not None and prover.is_informed:
            prover.guess = _checked(estimate, 0 if cost else 1)
        if settings.observer is not None:
            prover.describe = lambda goals, more, values: OpenGoals(
                goals,
                more,
                dict(zip(names, values if names else (), strict=False)),
                module.operators,
            )
        if settings.depth is not None:
            prover.depth_limit = min(settings.depth, prover.depth_limit)
        self._deepest = prover.depth_limit
        if self._deepens:
            prover.depth_limit, prover.patience = 0, FIRST_PATIENCE

    def advance(self) -> int:
        """ANSWERED, FINISHED, or PAUSED after a slice of work."""
        prover = self.prover
        prover.resume()
        try:
            if self._round_start is None:
                self._begin_round()
            status: int = prover.advance(REFILL)
            if status == FINISHED and self._another_round():
                self._begin_round()
                return PAUSED
        except StackOverflow:
            raise resource_error("frontier_memory") from None
        finally:
            prover.pause()
        if status == ANSWERED:
            if self._deepens:
                if prover.answer_route() in self._reported:
                    prover.tell("prune", prover.answer, "found in an earlier round")
                    return PAUSED
                self._reported.add(prover.answer_route())
            prover.tell("answer", prover.answer, None)
        return status

    @property
    def is_spent(self) -> bool:
        """Whether it is known, without further search, that no more answers will come."""
        return not self._deepens and not self.prover.waiting

    def close(self) -> None:
        self._frontier = None
        self.prover.close()

    def _begin_round(self) -> None:
        prover = self.prover
        self._round_start = prover.work
        if self._deepens:
            prover.tell("bound", None, prover.depth_limit)
        prover.begin(self._frontier, self._query, self._module)

    def _another_round(self) -> bool:
        prover = self.prover
        deeper = self._deepens and prover.met_limit and prover.depth_limit < self._deepest
        if not deeper and not prover.wasted:
            prover.exhaustive &= not prover.met_limit
            return False
        prover.depth_limit += deeper
        # A step that never ends gets about as much work as all the rest, and so cannot starve it.
        useful = prover.work - (self._round_start or 0) - prover.wasted
        if prover.wasted and (not deeper or prover.wasted <= useful):
            prover.patience *= 2
        return True


def _declared(program: Program, module: Module, name: str, budget: Budget) -> Any:
    """The program's own `step_cost/2` or `goal_estimate/2`, if it has one."""
    if find_definition(program, module, name, 2) is None:
        return None
    return from_closure(program, module, name, budget)


def from_closure(program: Program, module: Module, closure: Any, budget: Budget) -> Any:
    """A cost or estimate given by `call(Closure, Goal, Amount)`.

    An answer that binds a variable of the goal is about some other goal, so it does not count.
    """

    def amount(goal: Any) -> Any:
        result, before, after = Var(), Var(), Var()
        unbound = Term("error", "instantiation_error", Var())
        steps = Term("==", before, after)
        for step in (
            Term("term_variables", before, after),
            Term("catch", Term("call", closure, goal, result), unbound, "fail"),
            Term("term_variables", goal, before),
        ):
            steps = Term(",", step, steps)
        return solve_once(program, module, steps, result, budget)

    return amount


def _checked(function: Callable[[Any], Any], default: int) -> Callable[[Any], Any]:
    def amount(goal: Any) -> Any:
        value = function(goal)
        if value is None:
            return default
        try:
            is_valid = value >= 0
        except TypeError:
            raise type_error("number", value) from None
        if not is_valid:
            raise domain_error("not_less_than_zero", Term("-", goal, value))
        return value

    return amount


class ProofQuery:
    """What `logic.engine.query.Query` is for Prolog's own order: each answer is the instance of a
    template. `cost` is that of the last answer's proof."""

    def __init__(
        self,
        program: Program,
        module: Module,
        goal: Any,
        template: Any,
        budget: Budget,
        strategy: Any,
        names: list[str],
    ) -> None:
        self.program = program
        self.budget = budget
        self.cost: Any = None
        self.is_open = self._is_running = False
        with program:
            query = image_of(program, Term("-", Term("-", template, []), goal))
            self._search = ProofSearch(program, module, query, budget, strategy, names)
            self.is_open = True

    @property
    def statistics(self) -> Statistics:
        return self._search.prover.statistics()

    def __iter__(self) -> "ProofQuery":
        return self

    def __next__(self) -> Any:
        with self.program:
            if self._is_running:
                raise RuntimeError("this query is already running")
            if not self.is_open:
                raise StopIteration
            self._is_running, goes_on = True, False
            self.budget.start()
            try:
                answer = self._answer()
                goes_on = not self._search.is_spent
                return answer
            finally:
                self.budget.stop()
                self._is_running = False
                if not goes_on:
                    self.close()

    def _answer(self) -> Any:
        while (status := self._search.advance()) == PAUSED:
            self.budget.check()
            self.program.leave()
            try:
                let_others_run()
            finally:
                self.program.enter()
        if status == FINISHED:
            raise StopIteration
        prover = self._search.prover
        self.cost = prover.answer and prover.answer.paid
        machine, template = prover.answer_template()
        answer = to_terms(machine, template)
        forget_variables(machine)
        return answer

    def close(self) -> None:
        """Give up the remaining answers, which runs their cleanup handlers."""
        with self.program:
            if self._is_running:
                raise RuntimeError("a running query cannot be closed")
            if self.is_open:
                self.is_open = False
                self._search.close()

    def __del__(self) -> None:
        if self.is_open and self.program.depth:
            self.program.abandoned.append(self)
        elif self.is_open:
            self.close()
