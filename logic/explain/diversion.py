"""Leading a program's calls through `'$watched'/1`, for as long as something watches a run.

Code calls a predicate through a record of the calling module. While a run is watched, the linker
points each record of the user's modules at a wrapper, which hands `library/system/watch.pl` a term

    call(Goal, Module, Home:Head, Kind)

Head is the goal as its definition in Home gets it, with its meta-arguments qualified. Records of
the system and the libraries are left alone, so their insides run at full speed and unseen, while
the goals that they call for the user are seen again. When the last watcher leaves, the records are
linked afresh and nothing of this remains in a call.
"""

from typing import Any, Final

import cython

from logic.engine.cells import Cell
from logic.engine.clauses import ClauseReference, add_clause
from logic.engine.compiler import single_sided
from logic.engine.control import call_goal
from logic.engine.convert import forget_variables, to_cell
from logic.engine.foreign import CELL, MACHINE, MODULE, OUT, TERM, builtin
from logic.engine.heap import Heap, undo
from logic.engine.layout import CURSOR_STUB, ENTRY, POSITION, STUB, TRAIL_TOP
from logic.engine.linker import Diversion, definition, is_primitive, link, meta_arguments
from logic.engine.machine import Machine
from logic.engine.opcodes import OPEN_CURSOR, RESOLVE
from logic.engine.program import Module, Predicate, Program
from logic.engine.words import Word
from logic.syntax.terms import Term, Var

HOME = "$wrappers"
WATCHERS = ("$watch", "$tracer", "$profiler")  # the modules whose predicates are never shown
OVERHEAD: Final = 48  # more calls than the watcher makes between two of its discounts


def is_users(module: Module) -> bool:
    """Whether a module is neither the system's nor a library."""
    return not (module.is_system or (module.file is not None and module.file.is_library))


def kind_of(predicate: Predicate | None) -> str:
    """How a watcher treats calls of a definition. It looks inside `clauses` and `rules` only."""
    if predicate is None:
        return "undefined"
    if predicate.module.is_system:
        is_control = predicate.builtin is None and is_primitive(predicate.name, predicate.arity)
        is_private = predicate.name.startswith("$") or predicate.module.name in WATCHERS
        return "hidden" if is_control or is_private else "builtin"
    if not is_users(predicate.module):
        return "library"
    if "foreign" in predicate.properties:
        return "python"
    if "tabled" in predicate.properties:
        return "tabled"
    return "rules" if single_sided.PROPERTY in predicate.properties else "clauses"


class Wrappers(Diversion):
    """A program's wrappers, and the records that lead to them."""

    def __init__(self) -> None:
        self.watchers = 0
        self.diverted: set[Predicate] = set()
        self.made: dict[Any, Predicate] = {}
        self.exempt: Predicate | None = None  # the record that is next linked as usual
        self.latest: Predicate | None = None  # the one whose clause was last entered
        self.counted = 0  # the program's inferences at the last discount

    def begin(self, program: Program) -> None:
        """Divert calls until `end`. Both need the program's lock."""
        self.watchers += 1
        if self.watchers == 1:
            self.program = program
            program.states[Diversion] = self
            for module in filter(is_users, program.module_list):
                for caller in module.predicates.values():
                    program.set_stub(caller.record, RESOLVE)

    def end(self) -> None:
        self.watchers -= 1
        if self.watchers == 0:
            del self.program.states[Diversion]
            while self.diverted:
                self.program.set_stub(self.diverted.pop().record, RESOLVE)
            del self.program

    def takes(self, caller: Predicate) -> bool:
        if caller is self.exempt:
            self.exempt = None
            return False
        if not is_users(caller.module):
            return False
        program: Program = self.program
        callee: Predicate | None = definition(program, caller.module, caller.functor)
        kind = kind_of(callee)
        if kind == "hidden":
            return False
        if callee is None:
            callee = caller
        key = (caller, callee, kind, meta_arguments(callee))
        if key not in self.made:
            self.made[key] = _wrapper(program, caller, callee, kind)
        wrapper: Predicate = self.made[key]
        # The wrapper's stub finds its code anew each time, so that code may be compiled again.
        program.store.words[caller.record + ENTRY] = wrapper.record + STUB
        self.diverted.add(caller)
        return True


def goal_of(name: str, arguments: list[Any]) -> Any:
    return Term(name, *arguments) if arguments else name


@cython.cfunc
def _wrapper(program: Program, caller: Predicate, callee: Predicate, kind: str) -> Predicate:
    given = [Var() for _ in range(caller.arity)]
    passed: list[Any] = list(given)
    qualified: Word = meta_arguments(callee)
    strips = []
    i: Word
    for i in range(min(caller.arity, 60)):
        if qualified >> i & 1:
            passed[i] = Term(":", Var(), Var())
            argument = Term(":", caller.module.name, given[i])
            strips.append(Term("strip_module", argument, *passed[i].args))
    head = Term(":", callee.module.name, goal_of(callee.name, passed))
    call = Term("call", goal_of(caller.name, given), caller.module.name, head, kind)
    body = Term("$watched", call)
    for strip in strips:
        body = Term(",", strip, body)
    home: Module = program.modules.get(HOME) or program.add_module(HOME, program.system)
    home.is_system = True
    wrapper: Predicate = program.predicate(home, f"$wrapper_{len(home.predicates)}", caller.arity)
    heap: Heap = program.workspace
    cell: Cell = to_cell(heap, goal_of(wrapper.name, given))
    add_clause(program, heap, wrapper, cell, to_cell(heap, body), False, 0)
    forget_variables(heap)
    return wrapper


@builtin("$begin_watching", MACHINE)
def begin_watching(machine: Machine) -> None:
    """Diverts the user's calls until '$end_watching'/0."""
    machine.program.state(Wrappers).begin(machine.program)


@builtin("$end_watching", MACHINE)
def end_watching(machine: Machine) -> None:
    """Undoes one '$begin_watching'/0."""
    wrappers = machine.program.state(Wrappers)
    if wrappers.watchers:
        wrappers.end()


@builtin("$enter", MACHINE, MODULE, CELL, control=True)
def enter_directly(machine: Machine, module: Module, goal: Cell) -> None:
    """Calls Goal, and not its wrapper."""
    program: Program = machine.program
    wrappers = program.state(Wrappers)
    call_goal(machine, goal, module.record, 0)
    record: Word = machine.callee
    caller: Predicate = program.predicate_at(record)
    diverted: Word = machine.instruction
    machine.at_port = False  # a pause here would let another query relink the record
    if not wrappers.watchers:
        return
    wrappers.exempt = caller
    if not link(program, caller):
        wrappers.exempt = caller
        program.set_stub(record, RESOLVE)
        machine.instruction = record + STUB
        return
    machine.instruction = program.store.words[record + ENTRY]
    if diverted == record + STUB:
        wrappers.takes(caller)
    else:
        program.store.words[record + ENTRY] = diverted


@builtin("$enter_unlooped", MACHINE, MODULE, CELL, control=True)
def enter_unlooped(machine: Machine, module: Module, goal: Cell) -> None:
    """As '$enter'/1, but by a cursor: clauses compiled together call themselves by a mere jump."""
    enter_directly(machine, module, goal)
    program: Program = machine.program
    callee: Predicate | None = program.owner(machine.instruction)
    if callee is not None and machine.instruction == callee.code and kind_of(callee) == "clauses":
        machine.instruction = callee.record + CURSOR_STUB
        program.store.words[machine.instruction] = OPEN_CURSOR


@builtin("$discount", MACHINE, CELL)
def discount(machine: Machine, is_call: Cell) -> None:
    """Gives back the calls that the watcher has made, but for one if IsCall is true.

    So a budget of steps goes about as far in a watched run as in a plain one.
    """
    wrappers = machine.program.state(Wrappers)
    now: Word = machine.program.inferences + machine.granted - machine.fuel
    counted: Word = wrappers.counted
    refund: Word = now - counted - (is_call == machine.symbols.atom("true"))
    refund = max(0, min(refund, OVERHEAD))
    machine.granted -= refund
    wrappers.counted = now - refund


@builtin("$clause_position", MACHINE, TERM, OUT)
def clause_position(machine: Machine, reference: Any) -> int:
    """Position packs the file and line of the clause that is being entered, or is 0."""
    if type(reference) is not ClauseReference:
        return 0
    clause: ClauseReference = reference
    machine.program.state(Wrappers).latest = clause.predicate
    return machine.program.store.words[clause.address + POSITION] if clause.address else 0


@builtin("$rewind", MACHINE)
def rewind_bindings(machine: Machine) -> None:
    """Undoes the bindings made since the newest choice point. The caller must go on to fail."""
    undo(machine, machine.words, machine.stack[machine.choice + TRAIL_TOP])
    machine.wake_from = 0
