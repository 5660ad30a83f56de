"""A program: its symbols, modules, predicates and code. Nothing here is shared between programs.

Code calls a predicate through a record of the *calling* module, whose entry the linker points at
the definition that the module sees. The context module of a call is thus known statically, and
redefining a predicate only has to reset the records of that name.
"""

from bisect import bisect_right, insort
from collections.abc import Callable
from threading import RLock
from typing import Any, Final

import cython

from logic.engine.cells import Cell, functor, functor_arity
from logic.engine.errors import indicator, representation_error
from logic.engine.heap import Heap
from logic.engine.layout import (
    CLAUSE_COUNT,
    ENTRY,
    FUNCTOR,
    MAX_PREDICATE_ARITY,
    MODULE,
    MODULE_NAME,
    MODULE_NUMBER,
    MODULE_PREDICATES,
    MODULE_SIZE,
    NUMBER,
    PREDICATE_SIZE,
    REDEFINED,
    STUB,
)
from logic.engine.opcodes import KERNEL, LAST_REDEFINITION, RESOLVE
from logic.engine.store import Store, find
from logic.engine.symbols import Symbols, weight
from logic.engine.words import Buffer, Word
from logic.syntax.operators import STANDARD, Operators
from logic.syntax.terms import Term

DEFAULT_STACK_LIMIT: Final = 1 << 30


@cython.final
@cython.cclass
class Module:
    name: str
    atom: Cell
    record: Word
    base: Module | None  # where what is not defined here is looked for
    predicates: dict[Any, Any]  # functor cell -> Predicate
    operators: Any
    flags: dict[str, Any]  # those that belong to a module, such as `double_quotes`
    exports: list[Any]  # (name, arity)
    exported_operators: list[Any]  # (priority, kind, name)
    file: Any
    is_system: cython.bint  # whether it is part of the language, and so not to be changed

    def __init__(self, name: str, base: Module | None) -> None:
        self.name = name
        self.base = base
        self.predicates = {}
        self.operators = Operators(STANDARD if base is None else base.operators)
        self.flags = {}
        self.exports = []
        self.exported_operators = []
        self.file = None
        self.is_system = False

    @cython.ccall
    def visible(self, key: Cell) -> Any:
        """The Predicate that a functor means here, or None. No library is loaded to find it."""
        scope: Module | None = self
        predicate: Predicate | None
        while scope is not None:
            predicate = scope.predicates.get(key)
            while predicate is not None:
                if predicate.is_defined:
                    return predicate
                predicate = predicate.imported
            scope = scope.base
        return None


@cython.final
@cython.cclass
class Predicate:
    """A name and arity in one module: a definition, an import, or only something called there."""

    module: Module
    name: str
    arity: Word
    functor: Cell
    record: Word
    is_defined: cython.bint
    is_dynamic: cython.bint
    imported: Predicate | None
    builtin: Any
    meta: Any  # the `meta_predicate/1` specifiers, or None
    properties: set[str]  # other declarations, such as "multifile"
    file: Any
    code: Word  # the block of all its clauses, if they are compiled together
    entry: Word  # where the definition starts, or 0 until the linker has prepared it

    def __init__(self, module: Module, name: str, functor_cell: Cell) -> None:
        self.module = module
        self.name = name
        self.functor = functor_cell
        self.arity = functor_arity(functor_cell)
        self.is_defined = self.is_dynamic = False
        self.imported = self.builtin = self.meta = self.file = None
        self.properties = set()
        self.code = self.entry = 0

    @property
    def indicator(self) -> Term:
        """`Name/Arity`, qualified unless it is in `user` or built in."""
        plain = indicator(self.name, self.arity)
        if self.module.name == "user" or self.module.is_system:
            return plain
        return Term(":", self.module.name, plain)


@cython.final
@cython.cclass
class Program:
    symbols: Symbols
    store: Store
    lock: Any
    depth: Word  # how many times the lock is held
    abandoned: list[Any]  # queries dropped while the engine was busy, yet to be closed
    workspace: Heap  # for work that needs a heap but no machine
    modules: dict[str, Module]
    module_list: list[Module]
    module_table: Word  # holder of a table from atom to module record
    function_table: Word  # holder of a table from functor to evaluable function
    system: Module
    user: Module
    predicates: list[Predicate]
    namesakes: dict[Any, list[Predicate]]  # functor cell -> its records in all modules
    autoloader: Any  # (program, name, arity) -> Predicate | None
    blocks: dict[Any, Any]  # address of code -> (size, Predicate)
    block_starts: list[int]
    retired: list[int]  # code that is no longer entered, but may still be running
    liveness: dict[Any, Any]
    erased: Buffer  # (predicate, clause) pairs that an open cursor may still need
    sweep_at: Word
    references: dict[Any, Any]  # clause -> ClauseReference
    machines: list[Any]  # those in use
    idle: list[Any]
    stack_limit: Word  # bytes
    occurs_check: Word
    collect_always: cython.bint  # a test mode: collect at every call
    sandboxed: cython.bint
    inferences: Word
    collections: Word
    states: dict[Any, Any]

    def __init__(self) -> None:
        self.symbols = Symbols()
        self.store = Store()
        self.store.write(KERNEL)
        self.lock, self.depth, self.abandoned = RLock(), 0, []
        self.stack_limit = DEFAULT_STACK_LIMIT
        self.workspace = Heap(self.symbols, DEFAULT_STACK_LIMIT // 8)
        self.modules, self.module_list = {}, []
        self.module_table = self.store.allocate(1)
        self.function_table = self.store.allocate(1)
        self.predicates, self.namesakes = [], {}
        self.autoloader = None
        self.blocks, self.block_starts, self.retired, self.liveness = {}, [], [], {}
        self.erased, self.references = Buffer(), {}
        self.machines, self.idle = [], []
        self.occurs_check = 0
        self.collect_always = self.sandboxed = False
        self.inferences = self.collections = self.sweep_at = 0
        self.states = {}
        self.system = self.add_module("system", None)
        self.system.is_system = True
        self.user = self.add_module("user", self.system)

    def __enter__(self) -> Program:
        self.enter()
        return self

    def __exit__(self, *exception: object) -> None:
        self.leave()

    @cython.ccall
    def enter(self) -> None:
        """Take the lock. All that touches a program does so inside `with program:`."""
        self.lock.acquire()
        self.depth += 1

    @cython.ccall
    def leave(self) -> None:
        try:
            while self.abandoned:
                self.abandoned.pop().close()
        finally:
            self.depth -= 1
            self.lock.release()

    @cython.ccall
    def state(self, factory: Callable[[], Any]) -> Any:
        """This program's one instance of a class: how the layers above keep their state."""
        found = self.states.get(factory)
        if found is None:
            found = self.states[factory] = factory()
        return found

    @cython.ccall
    def module(self, name: str) -> Module:
        """The module of this name, made if need be."""
        found: Module | None = self.modules.get(name)
        return found if found is not None else self.add_module(name, self.user)

    @cython.ccall
    def add_module(self, name: str, base: Module | None) -> Module:
        module: Module = Module(name, base)
        module.atom = self.symbols.atom(name)
        module.record = self.store.allocate(MODULE_SIZE)
        self.store.words[module.record + MODULE_NAME] = module.atom
        self.store.words[module.record + MODULE_NUMBER] = len(self.module_list)
        value: Word = self.store.entry(self.module_table, module.atom)
        self.store.words[value] = module.record
        self.modules[name] = module
        self.module_list.append(module)
        return module

    @cython.ccall
    def module_record(self, atom: Cell) -> Word:
        value: Word = find(self.store.words, self.module_table, atom)
        if value:
            return self.store.words[value]
        return self.module(self.symbols.name(atom)).record

    @cython.ccall
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def module_at(self, record: Word) -> Module:
        return self.module_list[self.store.words[record + MODULE_NUMBER]]

    @cython.ccall
    def predicate(self, module: Module, name: str, arity: Word) -> Predicate:
        """The module's own record for a name, made if need be."""
        if arity > MAX_PREDICATE_ARITY:
            raise representation_error("max_procedure_arity")
        functor_cell: Cell = functor(self.symbols.atom(name), arity)
        return self.predicate_at(self.predicate_record(module.record, functor_cell))

    @cython.ccall
    def visible(self, module: Module, key: Cell) -> Any:
        """`module.visible(key)`, quicker for what the module defines itself."""
        value: Word = find(self.store.words, module.record + MODULE_PREDICATES, key)
        if value:
            predicate: Predicate = self.predicate_at(self.store.words[value])
            if predicate.is_defined:
                return predicate
        return module.visible(key)

    @cython.ccall
    @cython.inline
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def predicate_at(self, record: Word) -> Predicate:
        return self.predicates[self.store.words[record + NUMBER]]

    @cython.ccall
    @cython.inline
    @cython.exceptval(-1, check=False)
    def predicate_record(self, module_record: Word, functor_cell: Cell) -> Word:
        value: Word = find(self.store.words, module_record + MODULE_PREDICATES, functor_cell)
        return self.store.words[value] if value else self.add_record(module_record, functor_cell)

    @cython.cfunc
    def add_record(self, module_record: Word, functor_cell: Cell) -> Word:
        if functor_arity(functor_cell) > MAX_PREDICATE_ARITY:
            raise representation_error("max_procedure_arity")
        module: Module = self.module_at(module_record)
        predicate: Predicate = Predicate(module, self.symbols.name(functor_cell), functor_cell)
        record: Word = self.store.allocate(PREDICATE_SIZE)
        predicate.record = record
        self.store.words[record + NUMBER] = len(self.predicates)
        self.store.words[record + FUNCTOR] = functor_cell
        self.store.words[record + MODULE] = module_record
        self.set_stub(record, RESOLVE)
        value: Word = self.store.entry(module_record + MODULE_PREDICATES, functor_cell)
        self.store.words[value] = record
        module.predicates[functor_cell] = predicate
        self.predicates.append(predicate)
        self.namesakes.setdefault(functor_cell, []).append(predicate)
        return record

    @cython.ccall
    @cython.inline
    def clause_count(self, predicate: Predicate) -> Word:
        return self.store.words[predicate.record + CLAUSE_COUNT]

    @cython.ccall
    def set_stub(self, record: Word, opcode: Word) -> None:
        self.store.words[record + STUB] = opcode
        self.store.words[record + ENTRY] = record + STUB

    @cython.ccall
    def unlink(self, predicate: Predicate) -> None:
        """Note that a predicate's definition has changed, so that calls find it anew."""
        if predicate.code:
            self.retire(predicate.code)
        predicate.code = predicate.entry = 0
        self.store.generation += 1
        self.store.words[predicate.record + REDEFINED] = self.store.generation
        self.store.words[LAST_REDEFINITION] = self.store.generation
        namesake: Predicate
        for namesake in self.namesakes[predicate.functor]:
            self.set_stub(namesake.record, RESOLVE)
        if "renamed" in predicate.properties:
            for namesake in self.predicates:
                if namesake.imported is predicate:
                    self.set_stub(namesake.record, RESOLVE)

    @cython.ccall
    def add_block(self, size: Word, predicate: Predicate) -> Word:
        """Make room for a predicate's code."""
        address: Word = self.store.allocate(size)
        self.blocks[address] = (size, predicate)
        insort(self.block_starts, address)
        return address

    @cython.ccall
    def retire(self, address: Word) -> None:
        self.retired.append(address)
        self.symbols.pressure += weight(None) + 8 * self.blocks[address][0]

    @cython.ccall
    def owner(self, address: Word) -> Predicate | None:
        """The predicate whose code has this address."""
        position: Word = bisect_right(self.block_starts, address)
        if position == 0:
            return None
        start: Word = self.block_starts[position - 1]
        size, predicate = self.blocks[start]
        return predicate if address < start + size else None

    @cython.ccall
    def liveness_record(self, frame_size: Word, registers: list[int], slots: list[int]) -> Word:
        """Records of the same shape are shared, and never freed."""
        fields = (frame_size, len(registers), len(slots), *registers, *slots)
        if fields not in self.liveness:
            self.liveness[fields] = self.store.write(list(fields))
        address: Word = self.liveness[fields]
        return address
