"""Finding the definition that a module sees, and pointing its calls at it."""

from typing import Final

import cython

from logic.engine.cells import Cell, functor, functor_arity
from logic.engine.compiler.procedures import compile_together
from logic.engine.errors import permission_error
from logic.engine.foreign import BUILTINS
from logic.engine.layout import CURSOR_STUB, ENTRY, META_ARGUMENTS, TABLE_STUB, TARGET
from logic.engine.opcodes import (
    CONTROL,
    ENTER_BUILTIN,
    ENTER_CATCH,
    META_CALL,
    OPEN_CURSOR,
    QUALIFY,
    TABLED_CALL,
)
from logic.engine.program import Module, Predicate, Program
from logic.engine.words import Word

CONTROL_CONSTRUCTS = {(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2)}
MAX_CALL_ARITY: Final = 64


class Diversion:
    """While a program has this state, calls may be led elsewhere: see `logic.explain`."""

    def takes(self, caller: Predicate) -> bool:
        """Whether it has set the entry of this record itself."""
        raise NotImplementedError


@cython.ccall
def is_primitive(name: str, arity: Word) -> cython.bint:
    """Whether the machine itself, or a Python builtin, defines this predicate."""
    if (name, arity) in BUILTINS or (name, arity) in CONTROL_CONSTRUCTS:
        return True
    return name == "call" and 1 <= arity <= MAX_CALL_ARITY


@cython.ccall
def definition(program: Program, module: Module, key: Cell) -> Predicate | None:
    """The definition of a functor that a call in this module runs, or None."""
    predicate: Predicate | None = program.visible(module, key)
    if predicate is not None:
        return predicate
    name: str = program.symbols.name(key)
    arity: Word = functor_arity(key)
    if is_primitive(name, arity):
        predicate = program.predicate(program.system, name, arity)
        predicate.is_defined = True
        predicate.builtin = BUILTINS.get((name, arity))
        return predicate
    if program.autoloader is not None:
        loaded: Predicate | None = program.autoloader(program, name, arity)
        if loaded is not None and not loaded.is_defined:
            loaded = loaded.module.visible(key)
        return loaded
    return None


@cython.ccall
def find_definition(program: Program, module: Module, name: str, arity: Word) -> Predicate | None:
    return definition(program, module, functor(program.symbols.atom(name), arity))


@cython.cfunc
def link(program: Program, caller: Predicate) -> cython.bint:
    """Set the entry of a module's record for a name; false if there is no definition."""
    if Diversion in program.states and program.states[Diversion].takes(caller):
        return True
    predicate: Predicate | None = definition(program, caller.module, caller.functor)
    if predicate is None:
        return False
    record: Word = caller.record
    if predicate.builtin is not None:
        if program.sandboxed and not predicate.builtin.is_safe:
            raise permission_error("call", "sandboxed", predicate.indicator)
        program.set_stub(record, ENTER_CATCH if predicate.name == "$catch" else ENTER_BUILTIN)
        program.store.words[record + TARGET] = predicate.builtin.number
        return True
    if predicate.module is program.system and is_primitive(predicate.name, predicate.arity):
        program.set_stub(record, META_CALL if predicate.name == "call" else CONTROL)
        return True
    entry: Word = clauses_entry(program, predicate)
    if "tabled" in predicate.properties:
        entry = predicate.record + TABLE_STUB
        program.store.words[entry] = TABLED_CALL
    qualified: Word = meta_arguments(predicate)
    if qualified:
        program.set_stub(record, QUALIFY)
        program.store.words[record + TARGET] = entry
        program.store.words[record + META_ARGUMENTS] = qualified
    else:
        program.store.words[record + ENTRY] = entry
    return True


@cython.cfunc
@cython.exceptval(-1, check=False)
def clauses_entry(program: Program, predicate: Predicate) -> Word:
    """Where a predicate's clauses start to run. They are compiled if need be."""
    if not predicate.entry:
        predicate.entry = predicate.code = compile_together(program, predicate)
    if not predicate.entry:
        predicate.entry = predicate.record + CURSOR_STUB
        program.store.words[predicate.entry] = OPEN_CURSOR
    return predicate.entry


@cython.ccall
def meta_arguments(predicate: Predicate) -> Word:
    """A bit for each argument that a call qualifies with its module."""
    qualified: Word = 0
    i: Word
    for i in range(min(predicate.arity, 60) if predicate.meta else 0):
        if predicate.meta[i] not in ("+", "-", "?", "*", "++", "--", "@"):
            qualified |= cython.cast(Word, 1) << i
    return qualified
