"""The builtins under `library(search)`. A search is an opaque object to Prolog."""

from functools import partial
from pathlib import Path
from typing import Any

from logic.bridge import instance_of
from logic.builtins.stream_table import Streams
from logic.builtins.variables import temporary_values
from logic.engine.cells import PAIR
from logic.engine.convert import to_cell
from logic.engine.errors import (
    permission_error,
)
from logic.engine.foreign import (
    ATOM,
    CELL,
    ITEMS,
    MACHINE,
    OUT,
    TERM,
    builtin,
)
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.engine.services import ANSWERED, FINISHED
from logic.search import game_predicates, local_predicates, table_predicates, uncertain_predicates  # noqa: F401
from logic.search.arguments import SETTINGS, STATE, as_prolog_errors, terms_of
from logic.search.estimates import PatternDatabase, check_estimate
from logic.search.handles import Handle, checking_settings
from logic.search.observers import Watcher
from logic.search.problem import Problem
from logic.search.proofs import ProofSearch
from logic.search.protocol import Statistics
from logic.search.settings import ProofStrategy
from logic.search.states import Caller, State
from logic.search.strategies import Search
from logic.syntax.terms import Term


def _watcher(machine: Machine, settings: dict[str, Any]) -> Watcher | None:
    """Takes the options `trace` and `tree` out of the settings."""
    trace, tree = settings.pop("trace", "false") == "true", settings.pop("tree", None)
    if tree is not None and machine.program.sandboxed:
        raise permission_error("open", "sandboxed", tree)
    output = machine.program.state(Streams).output if trace else None
    return Watcher(output, tree and Path(tree)) if trace or tree else None


def _statistics(work: Statistics) -> list[Term]:
    values = work._asdict() | {"exhaustive": str(work.exhaustive).lower()}
    return [Term(name, value) for name, value in values.items()]


@builtin("$open_proofs", MACHINE, CELL, ATOM, CELL, TERM, SETTINGS, OUT)
def open_proofs(
    machine: Machine, template: int, name: str, goal: int, order: Any, settings: dict[str, Any]
) -> Handle:
    """Each result is Template-(Cost-Statistics) for a proof of Goal in the module Name."""
    program, budget = machine.program, machine.budget
    module = program.module(name)
    answer = machine.new_pair(PAIR, template, temporary_values(machine))
    query = Image(program.store, machine, machine.new_pair(PAIR, answer, goal))
    with checking_settings():
        watcher = _watcher(machine, settings)
        strategy = ProofStrategy(order, observer=watcher, **settings)
        search = ProofSearch(program, module, query, budget, strategy, [])

    def advance(outer: Machine) -> Any:
        before = search.work
        status = search.advance()
        # The outer query has used up this much of its turn, though the steps are counted already.
        outer.fuel -= search.work - before
        outer.granted -= search.work - before
        if status != ANSWERED:
            return ... if status == FINISHED else None
        found = search.answer_image().load(outer)
        price = to_cell(outer, Term("-", search.cost, _statistics(search.statistics())))
        return outer.new_pair(PAIR, found, price)

    return Handle(("solve", 2), advance, search.close, watcher)


def _problem(machine: Machine, caller: Caller, start: State, settings: dict[str, Any]) -> Problem:
    """Takes the closures out of the settings."""

    def function(name: str, method: Any, *more: Any) -> Any:
        if name not in settings:
            return None
        closure = Image(machine.program.store, machine, to_cell(machine, settings.pop(name)))
        return partial(method, caller.keep(closure), *more)

    goals = None
    if "goal" in settings:
        goals = [State(machine, to_cell(machine, settings.pop("goal")))]
    return Problem(
        start,
        function("arc", caller.arcs, False),
        function("is_goal", caller.holds),
        function("estimate", caller.amount),
        commits=function("commits", caller.holds),
        goals=goals,
        predecessors=function("reverse", caller.arcs, False) or function("back", caller.arcs, True),
    )


@builtin("$open_paths", MACHINE, ATOM, STATE, SETTINGS, OUT)
def open_paths(machine: Machine, strategy: str, start: State, settings: dict[str, Any]) -> Handle:
    """Each result is Path-(Cost-Statistics) for a solution of the problem in the Settings."""
    caller = Caller(machine)
    try:
        with checking_settings():
            problem, watcher = (
                _problem(machine, caller, start, settings),
                _watcher(machine, settings),
            )
            memory = machine.program.stack_limit
            search = Search(problem, strategy, memory=memory, observer=watcher, **settings)
    except BaseException:
        caller.close()
        raise

    def advance(outer: Machine) -> Any:
        path = next(search, None)
        if path is None:
            return ...
        price = Term("-", path.cost, _statistics(path.statistics))
        return to_cell(outer, Term("-", terms_of(path.states), price))

    return Handle(("search", 6), advance, caller.close, watcher)


@builtin("$estimate_faults", MACHINE, STATE, SETTINGS, OUT)
def estimate_faults(machine: Machine, start: State, settings: dict[str, Any]) -> list[Term]:
    """Faults are the worst overestimate and the worst inconsistency, where there are any."""
    caller = Caller(machine)
    try:
        with as_prolog_errors():
            problem = _problem(machine, caller, start, settings)
            report = check_estimate(problem, memory=machine.program.stack_limit)
    finally:
        caller.close()
    return [
        Term(name, *(part.term() if isinstance(part, State) else part for part in fault))
        for name, fault in report._asdict().items()
        if fault is not None
    ]


@builtin("$pattern_database", MACHINE, ITEMS, TERM, OUT)
def pattern_database(machine: Machine, goals: list[Any], reverse: Any) -> PatternDatabase:
    """Database has the distance to the Goals from each state that Reverse leads to from them."""
    states = [State(machine, to_cell(machine, goal)) for goal in goals]
    caller = Caller(machine)
    try:
        closure = caller.keep(Image(machine.program.store, machine, to_cell(machine, reverse)))
        arcs, memory = partial(caller.arcs, closure, False), machine.program.stack_limit
        with as_prolog_errors():
            return PatternDatabase(lambda state: state, states, arcs, memory=memory)
    finally:
        caller.close()


@builtin("$pattern_distance", instance_of("pattern_database", PatternDatabase), STATE, OUT)
def pattern_distance(database: PatternDatabase, pattern: State) -> Any:
    """Distance is that of the Pattern, or infinite."""
    return database(pattern)
