"""The builtin under `local_search/7`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any

from logic.engine.convert import to_cell
from logic.engine.foreign import ATOM, MACHINE, OUT, builtin
from logic.engine.functions.numbers import ArithmeticContext
from logic.engine.machine import Machine
from logic.search.arguments import SETTINGS, STATE
from logic.search.closures import Closures
from logic.search.handles import Handle, checking_settings, end_turn
from logic.search.local import Landscape, LocalSearch
from logic.search.states import State
from logic.syntax.terms import Term, Var

# How each closure is called.
CALLS = {
    "cost": Closures.amount_for,
    "neighbours": Closures.all_states,
    "random_state": Closures.drawn,
    "random_neighbour": Closures.drawn,
    "crossover": Closures.drawn,
    "schedule": Closures.amount_for,
}


@contextmanager
def _drawing_from(own: Random, machine: Machine) -> Iterator[None]:
    """Have the rules' random numbers come from the search's seed, and leave all others alone."""
    shared = machine.program.state(ArithmeticContext).generator
    outside = shared.getstate()
    shared.seed(own.getrandbits(64))
    try:
        yield
    finally:
        shared.setstate(outside)


@builtin("$open_local", MACHINE, ATOM, STATE, ATOM, SETTINGS, OUT)
def open_local(
    machine: Machine, strategy: str, start: State, kept: str, settings: dict[str, Any]
) -> Handle:
    """The one result is found(Best, Cost, History, Statistics)."""
    shared = machine.program.state(ArithmeticContext).generator
    first = None if type(start.term()) is Var else start
    closures = {name: settings.pop(name) for name in CALLS if name in settings}
    rules = Closures(machine, closures)
    functions: dict[str, Any] = {n: partial(CALLS[n], rules, rules.number(n)) for n in closures}
    try:
        with checking_settings():
            random = Random(settings.pop("seed") if "seed" in settings else shared.getrandbits(64))
            settings |= {"schedule": functions.pop("schedule", None), "history": kept == "history"}
            landscape = Landscape(**functions, target=settings.pop("target", None))
            search = LocalSearch(landscape, strategy, first, random, **settings)
    except BaseException:
        rules.release()
        raise
    slices = iter(search)

    def advance(outer: Machine) -> Any:
        with _drawing_from(random, outer):
            if next(slices, None) is not None:
                return end_turn(outer)
        best, cost, history, runs, evaluations = search.result
        steps = [Term("step", run, turn, at.term(), amount) for run, turn, at, amount in history]
        work = [Term("runs", runs), Term("evaluations", evaluations)]
        return to_cell(outer, Term("found", best.term(), cost, steps, work))

    return Handle(("local_search", 6), advance, rules.release, None)
