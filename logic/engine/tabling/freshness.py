"""What a table's answers stand on, and whether that has changed.

Clauses that go through a cursor are watched as they are read, which covers every dynamic predicate
and the calls that fail. A table keeps those predicates as the bits of an integer. While nothing is
being evaluated the kernel's WATCH word is 0, and testing that is all that a cursor pays.

Compiled predicates are called with no such hook. Once some definition has changed, the clauses are
searched for all that a tabled predicate may call. The program as it now stands will do for that:
the first changed predicate on any old path is still reached by the same path.
"""

from typing import Any, Final

import cython

from logic.engine.cells import functor
from logic.engine.clauses import decode
from logic.engine.compiler.goals import Body, Goal
from logic.engine.layout import (
    CHAIN_LIVE,
    CHANGED,
    CLAUSES,
    CODE_OF,
    DEATH,
    NEVER,
    NODE_NEXT,
    NOT_COMPILED,
    READ_AT,
    REDEFINED,
)
from logic.engine.opcodes import LAST_REDEFINITION, WATCH
from logic.engine.program import Module, Predicate, Program
from logic.engine.words import Word, Words
from logic.syntax.terms import Term, Var, is_compound

OUTSIDE: Final = 1  # the bit for what has no generation, such as Python or a global variable
_EXTRA_ARGUMENTS: Any = {"^": 0, "//": 2, **{count: count for count in range(10)}}


@cython.cclass
class Reader:
    """One that collects, in `reads`, what is read while it is among the Watch's readers."""

    reads: Any


@cython.final
@cython.cclass
class Watch:
    """A read counts for every evaluation under way, as one query may be running for another."""

    readers: list[Reader]
    stamp: Word  # a record that has it in READ_AT is known to all the readers
    bits: dict[Any, Any]  # record -> its bit
    records: list[int]  # by the number of their bit
    changes: dict[Any, Any]  # bits -> the generation of their last change, as of `changes_at`
    changes_at: Word
    callees: dict[Any, Any]  # Predicate -> (its generation, what `_called_by` gave)

    def __init__(self) -> None:
        self.readers, self.records = [], [0]
        self.bits, self.changes, self.callees = {}, {}, {}
        self.stamp = self.changes_at = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def restart(self, program: Program) -> cython.void:
        """Note that the readers have changed, or that one has started afresh."""
        self.stamp += 1
        program.store.words[WATCH] = self.stamp if self.readers else 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def note(self, bits: Any) -> Word:
        reader: Reader
        for reader in self.readers:
            if reader.reads is not bits:
                reader.reads |= bits
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def last_change(self, program: Program, bits: Any) -> Word:
        """The generation at which a clause of these predicates was last added or erased."""
        if self.changes_at != program.store.generation:
            self.changes_at = program.store.generation
            self.changes.clear()
        known = self.changes.get(bits)
        latest: Word = known or 0
        if known is not None:
            return latest
        digits: str = bin(bits)[::-1]
        number: Word = digits.find("1", 1)
        while number > 0:
            record: Word = self.records[number]
            latest = max(latest, program.store.words[record + CHANGED])
            number = digits.find("1", number + 1)
        self.changes[bits] = latest
        return latest

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def last_redefinition(self, program: Program, start: list[Any]) -> Word:
        """The generation at which something that these predicates may call was last redefined."""
        pending: list[Any] = list(start)
        seen: set[Any] = set(start)
        latest: Word = 0
        predicate: Predicate
        while pending:
            predicate = pending.pop()
            latest = max(latest, _redefined(program, predicate))
            found = self._callees(program, predicate)
            if found is None:
                return max([_redefined(program, each) for each in program.predicates])
            # Any module's predicate of the name will do, which spares following imports.
            for key in found:
                for predicate in program.namesakes.get(key, ()):
                    for each in (predicate, predicate.imported):
                        if each is not None and each not in seen:
                            seen.add(each)
                            pending.append(each)
        return latest

    @cython.cfunc
    def _callees(self, program: Program, predicate: Predicate) -> Any:
        store: Words = program.store.words
        generation: Word = max(store[predicate.record + CHANGED], store[LAST_REDEFINITION])
        known = self.callees.get(predicate)
        if known is None or known[0] != generation:
            known = self.callees[predicate] = generation, _called_by(program, predicate)
        return known[1]


@cython.cfunc
@cython.exceptval(-1, check=False)
def note_read(program: Program, record: Word) -> Word:
    """Tell the evaluations under way that this predicate's clauses are being read."""
    watch: Watch = program.state(Watch)
    bit = watch.bits.get(record)
    if bit is None:
        bit = watch.bits[record] = cython.cast(object, 1) << len(watch.records)
        watch.records.append(record)
    program.store.words[record + READ_AT] = watch.stamp
    return watch.note(bit)


@cython.ccall
def note_outside_read(program: Program) -> None:
    """Make the tables being filled last for one query: they use what cannot be watched."""
    if program.store.words[WATCH]:
        watch: Watch = program.state(Watch)
        watch.note(OUTSIDE)


@cython.cfunc
def _is_fixed(module: Module) -> cython.bint:
    """Whether a module is the system's, a library or the compiler's, which no reload changes."""
    is_library: cython.bint = module.file is not None and module.file.is_library
    return module.is_system or is_library or module.name.startswith("$")


@cython.cfunc
def _redefined(program: Program, predicate: Predicate) -> Word:
    return 0 if _is_fixed(predicate.module) else program.store.words[predicate.record + REDEFINED]


@cython.cfunc
def _called_by(program: Program, predicate: Predicate) -> Any:
    """The functors that a predicate's rules call, or None if they may call anything."""
    pending: list[Any] = []
    clause: Word = program.store.words[predicate.record + CLAUSES + CHAIN_LIVE]
    while clause and not _is_fixed(predicate.module):
        store: Words = program.store.words
        if store[clause + DEATH] == NEVER and store[clause + CODE_OF] >= NOT_COMPILED:
            pending.append(decode(program, predicate, clause)[-1])
        clause = program.store.words[clause + NODE_NEXT]
    found: set[Any] = set()
    goal: Goal
    while pending:
        body: Body = Body(program, predicate.module, pending.pop())
        for goal in body.calls:
            key = functor(program.symbols.atom(goal.name), len(goal.args))
            found.add(key)
            for closure, extra in _closures(program, goal, key):
                inner = _extended(closure, extra)
                if inner is None:
                    return None
                pending.append(inner)
    return found


@cython.cfunc
def _closures(program: Program, goal: Goal, key: Any) -> list[Any]:
    """The arguments that a goal calls, each with how many more it adds, or None if not known."""
    if goal.name == "call" and goal.args:
        return [(goal.args[0], len(goal.args) - 1)]
    if goal.name == ">>" and len(goal.args) > 1:
        parameters = goal.args[0].args[1] if is_compound(goal.args[0], "/", 2) else goal.args[0]
        left = len(goal.args) - 2 - len(parameters) if type(parameters) is list else None
        return [(goal.args[1], left and max(0, left))]
    if goal.name == "retractall":
        return []
    predicate: Predicate
    for predicate in program.namesakes.get(key, ()):
        if predicate.meta and _is_fixed(predicate.module):
            return [
                (argument, _EXTRA_ARGUMENTS.get(mode))
                for argument, mode in zip(goal.args, predicate.meta, strict=True)
                if mode in _EXTRA_ARGUMENTS or mode == ":"
            ]
    return []


@cython.cfunc
def _extended(closure: Any, extra: Any) -> Any:
    """A closure as the goal that it calls, or None if that cannot be told."""
    while is_compound(closure, ":", 2) or (extra == 0 and is_compound(closure, "^", 2)):
        closure = closure.args[1]
    if extra is None or (type(closure) is not str and type(closure) is not Term):
        return None
    if extra == 0:
        return closure
    name, arguments = (closure.name, closure.args) if isinstance(closure, Term) else (closure, ())
    if name in (",", ";", "|", "->", "\\+", "{}"):  # a grammar body
        return None
    return Term(name, *arguments, *[Var() for _ in range(extra)])
