"""The four-port tracer: its state, what it does at a port, and the builtins that control it.

`library/system/tracer.pl` finds the ports. Calls are diverted only while there is something to
stop for, so debug mode without a spy point costs nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from logic.builtins.definitions import indicated, listed
from logic.builtins.messages import show
from logic.builtins.stream_table import Streams
from logic.display import clipped
from logic.engine.errors import domain_error, existence_error, indicator, type_error
from logic.engine.foreign import ATOM, CELL, INTEGER, MACHINE, MODULE, TERM, builtin
from logic.engine.linker import find_definition
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.explain.diversion import Wrappers, is_users
from logic.explain.log import abridged_goal, key_of_goal
from logic.explain.views import LINE_WIDTH
from logic.syntax.terms import Term, Var, is_compound
from logic.syntax.writer import write_term

PORTS = ("call", "exit", "fail", "redo", "unify", "exception")
FULL = frozenset(PORTS) - {"unify"}
PORT_SETS = {
    **{port: frozenset([port]) for port in PORTS},
    "all": frozenset(PORTS),
    "full": FULL,
    "tight": frozenset(["call", "redo", "fail", "exception"]),
    "half": frozenset(["call", "redo"]),
    "loose": frozenset(["call"]),
    "none": frozenset(),
}
KEYS = {
    **dict.fromkeys(["", "c"], "creep"),
    **{"s": "skip", "l": "leap", "a": "abort", "n": "nodebug", "+": "spy", "-": "nospy"},
}
HELP = """\
    c, space, enter  creep: go on to the next port
    s                skip: run this call to its end unseen
    l                leap: run to the next spy point
    n                nodebug: stop tracing and run on
    a                abort the query
    +, -             put a spy point on this predicate, or take it off
"""


class Aborted(KeyboardInterrupt):
    """The user ended the query at a port. As with Ctrl-C, `catch/3` cannot stop it."""


class Tracer:
    """A program's tracer: `program.state(Tracer)`.

    `read_key(line)` is called at each port that waits. It shows the line, which has no line end,
    and gives the key that was pressed, or the word for it. None stands for the default, which
    reads a line from the standard input if that is a terminal, and otherwise creeps.
    """

    def __init__(self) -> None:
        self.read_key: Callable[[str], str] | None = None
        self.is_tracing = self.is_debugging = False
        self.spies: set[Predicate] = set()
        self.leashed, self.visible = set(FULL), set(FULL)
        self.skip: Skip | None = None
        self.refuted: int | None = None  # the depth at which a negation has just failed
        self.pauses = 0
        self._diverts = False

    def switch(self, program: Program, *, tracing: bool, debugging: bool = True) -> None:
        """Set the mode. The caller holds the program's lock."""
        self.is_tracing, self.is_debugging = tracing, debugging
        diverts = tracing or (debugging and bool(self.spies))
        if diverts and not self._diverts:
            program.state(Wrappers).begin(program)
        elif self._diverts and not diverts:
            program.state(Wrappers).end()
        self._diverts = diverts

    @property
    def is_watching(self) -> bool:
        return self._diverts and not self.pauses

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Show nothing for a while, as for a query that the user did not ask."""
        self.pauses += 1
        try:
            yield
        finally:
            self.pauses -= 1


class Skip:
    """The call of a query that is being skipped. If the query ends first, so does the skip."""

    def __init__(self, machine: Machine) -> None:
        self.tracer: Tracer = machine.program.state(Tracer)
        self.machine = machine
        self.depth = 0

    def hides(self, machine: Machine, port: str, depth: int) -> bool:
        if machine is not self.machine or depth > self.depth:
            return True
        if depth == self.depth and port in ("redo", "unify", "refuted"):
            return True
        self.release()
        return False

    def release(self) -> None:
        if self.tracer.skip is self:
            self.tracer.skip = None


def _say(program: Program, text: str) -> None:
    program.state(Streams).error.write(text)


def _read_line(program: Program, line: str) -> str:
    streams: Streams = program.state(Streams)
    keyboard = streams.find_input("user_input")
    if program.sandboxed or not keyboard.is_tty():
        _say(program, f"{line}\n")
        return "creep"
    _say(program, f"{line} ? ")
    streams.error.flush()
    typed: str = keyboard.device().readline()
    if not typed:
        _say(program, "\n")
    return typed


@builtin("$port", MACHINE, ATOM, INTEGER, ATOM, CELL)
def port(machine: Machine, name: str, depth: int, home: str, goal: int) -> None:
    """Goal, whose predicate is in Home, has come to a port at this Depth."""
    program = machine.program
    tracer: Tracer = program.state(Tracer)
    if not tracer.is_watching or (tracer.skip and tracer.skip.hides(machine, name, depth)):
        return
    refuted, tracer.refuted = tracer.refuted, depth if name == "refuted" else None
    if name not in tracer.visible or (name == "redo" and depth == refuted):
        return
    module = program.module(home)
    predicate = find_definition(program, module, *key_of_goal(machine, goal))
    if not tracer.is_tracing:
        if predicate not in tracer.spies:
            return
        tracer.switch(program, tracing=True)
    term = abridged_goal(machine, goal)
    if module is not program.user and not module.is_system:
        term = Term(":", home, term)
    text = write_term(term, program.user.operators, quoted=True, spacing="next_argument")
    text = f"{name.capitalize()}: ({depth}) {clipped(text, LINE_WIDTH)}"
    program.state(Streams).output.flush()
    while True:
        line = f" {'*' if predicate in tracer.spies else ' '} {text}"
        if name not in tracer.leashed:
            return _say(program, f"{line}\n")
        with tracer.paused():
            typed = _read_line(program, line) if tracer.read_key is None else tracer.read_key(line)
        action = KEYS.get(typed.strip().lower(), typed.strip().lower())
        if action in ("spy", "nospy") and predicate is not None:
            _set_spies(program, [predicate], action == "spy")
        elif _act(machine, tracer, action, depth if name in ("call", "redo", "unify") else None):
            return
        else:
            _say(program, HELP)


def _act(machine: Machine, tracer: Tracer, action: str, depth: int | None) -> bool:
    """Whether the action is known. There is no `depth` if the call has nothing left to skip."""
    if action == "abort":
        raise Aborted
    if action == "skip" and depth is not None:
        skip = tracer.skip = machine.local(Skip)
        skip.depth = depth
    elif action in ("leap", "nodebug"):
        tracer.switch(machine.program, tracing=False, debugging=action == "leap")
    return action in ("creep", "skip", "leap", "nodebug")


@builtin("$debugging", MACHINE)
def is_watching(machine: Machine) -> bool:
    """The tracer needs to see the ports."""
    return bool(machine.program.state(Tracer).is_watching)


@builtin("$pause_tracer", MACHINE, INTEGER)
def pause_tracer(machine: Machine, change: int) -> None:
    """Adds Change to the number of reasons to show nothing."""
    tracer: Tracer = machine.program.state(Tracer)
    tracer.pauses = max(0, tracer.pauses + change)


@builtin("$tracer_mode", MACHINE, ATOM)
def set_mode(machine: Machine, command: str) -> bool:
    """Does the Command trace, notrace, debug, nodebug or tracing."""
    tracer: Tracer = machine.program.state(Tracer)
    if command == "tracing":
        return tracer.is_tracing
    tracing = command == "trace" or (command == "debug" and tracer.is_tracing)
    debugging = tracer.is_debugging if command == "notrace" else command != "nodebug"
    tracer.skip = None
    tracer.switch(machine.program, tracing=tracing, debugging=debugging)
    return True


def _set_spies(program: Program, predicates: list[Predicate], is_on: bool) -> None:
    tracer: Tracer = program.state(Tracer)
    for predicate in predicates:
        if is_on or predicate in tracer.spies:
            (tracer.spies.add if is_on else tracer.spies.remove)(predicate)
            change = "on" if is_on else "removed from"
            _say(program, f"% Spy point {change} {show(program, predicate.indicator)}\n")
    tracer.switch(program, tracing=tracer.is_tracing, debugging=is_on or tracer.is_debugging)


def _named(program: Program, context: Module, specification: Any) -> Iterator[Predicate]:
    """The predicates for a name or an indicator: the one visible, or else any module's."""
    for module, term in listed(program, context, specification):
        if type(term) is str:
            name, arity, found = term, None, []
        else:
            [record] = indicated(program, module, term)
            name, arity, module = record.name, record.arity, record.module
            found = [p for p in [find_definition(program, module, name, arity)] if p is not None]
        found = found or [
            predicate
            for predicate in program.predicates
            if predicate.is_defined and predicate.name == name and arity in (None, predicate.arity)
            if is_users(predicate.module) or module.visible(predicate.functor) is predicate
        ]
        if not found:
            raise existence_error("procedure", name if arity is None else indicator(name, arity))
        yield from found


@builtin("$spy", MACHINE, MODULE, TERM, ATOM)
def spy(machine: Machine, module: Module, specification: Any, switch: str) -> None:
    """Turns on or off the spy points on these predicates."""
    named = list(_named(machine.program, module, specification))
    _set_spies(machine.program, named, switch == "on")


@builtin("$nospyall", MACHINE)
def nospyall(machine: Machine) -> None:
    """Removes every spy point."""
    _set_spies(machine.program, _in_order(machine.program.state(Tracer).spies), False)


def _in_order(predicates: set[Predicate]) -> list[Predicate]:
    return sorted(predicates, key=lambda each: (each.module.name, each.name, each.arity))


@builtin("$report_debugging", MACHINE)
def report_debugging(machine: Machine) -> None:
    """Prints the mode and the spy points."""
    program = machine.program
    tracer: Tracer = program.state(Tracer)
    lines = [f"Debug mode is {'on' if tracer.is_debugging else 'off'}"]
    lines += [f"Spy point on {show(program, spy.indicator)}" for spy in _in_order(tracer.spies)]
    _say(program, "".join(f"% {line}\n" for line in lines))


@builtin("$choose_ports", MACHINE, ATOM, TERM)
def choose_ports(machine: Machine, which: str, changes: Any) -> bool:
    """Changes the ports that are leashed or visible, or with ?(Port) asks about one."""
    tracer: Tracer = machine.program.state(Tracer)
    ports = tracer.leashed if which == "leashed" else tracer.visible
    chosen = set(ports)
    for change in changes if type(changes) is list else [changes]:
        is_signed = any(is_compound(change, sign, 1) for sign in "+-?")
        sign, name = (change.name, change.args[0]) if is_signed else ("", change)
        if type(name) is not str:
            raise type_error("atom", name if type(name) is Var else change)
        if name not in PORT_SETS:
            raise domain_error("port", name)
        if sign == "?" and not PORT_SETS[name] <= chosen:
            return False
        if sign == "-":
            chosen -= PORT_SETS[name]
        elif sign == "+" or (not sign and name in PORTS):
            chosen |= PORT_SETS[name]
        elif not sign:
            chosen = set(PORT_SETS[name])
    ports.clear()
    ports.update(chosen)
    return True
