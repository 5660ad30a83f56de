"""Which predicates a program may define or change, and the declarations that say how."""

from collections.abc import Iterator
from typing import Any

import cython

from logic.engine.cells import (
    ATOM,
    QUALIFIED,
    Cell,
    argument,
    functor,
    functor_arity,
    functor_of,
    is_compound,
    tag,
)
from logic.engine.clauses import clauses_of, erase, forget_code
from logic.engine.compiler.generator import ASSUMED, INLINED
from logic.engine.convert import to_term
from logic.engine.errors import (
    domain_error,
    indicator,
    permission_error,
    type_error,
)
from logic.engine.foreign import BUILTINS, MACHINE, MODULE, TERM, builtin
from logic.engine.linker import is_primitive
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.syntax.terms import Term, Var
from logic.syntax.terms import is_compound as is_term

# A program may give any other built-in name a meaning of its own.
_ISO = frozenset(
    """!/0 ,/2 ;/2 ->/2 *->/2 :/2 \\+/1 =/2 \\=/2 ==/2 \\==/2 @</2 @=</2 @>/2 @>=/2 =../2 is/2 </2
    =</2 =:=/2 =\\=/2 >=/2 >/2 abolish/1 acyclic_term/1 arg/3 asserta/1 assertz/1
    at_end_of_stream/0 at_end_of_stream/1 atom/1 atom_chars/2 atom_codes/2 atom_concat/3
    atom_length/2 atomic/1 bagof/3 call/1 call/2 call/3 call/4 call/5 call/6 call/7 call/8
    callable/1 catch/3 char_code/2 char_conversion/2 clause/2 close/1 close/2 compare/3 compound/1
    copy_term/2 current_char_conversion/2 current_input/1 current_op/3 current_output/1
    current_predicate/1 current_prolog_flag/2 discontiguous/1 dynamic/1 fail/0 false/0 findall/3
    float/1 flush_output/0 flush_output/1 functor/3 get_byte/1 get_byte/2 get_char/1 get_char/2
    get_code/1 get_code/2 ground/1 halt/0 halt/1 initialization/1 integer/1 keysort/2 length/2
    multifile/1 nl/0 nl/1 nonvar/1 number/1 number_chars/2 number_codes/2 numbervars/3 once/1 op/3
    open/3 open/4 peek_byte/1 peek_byte/2 peek_char/1 peek_char/2 peek_code/1 peek_code/2 phrase/2
    phrase/3 predicate_property/2 put_byte/1 put_byte/2 put_char/1 put_char/2 put_code/1 put_code/2
    read/1 read/2 read_term/2 read_term/3 repeat/0 retract/1 retractall/1 set_input/1 set_output/1
    set_prolog_flag/2 set_stream_position/2 setof/3 sort/2 stream_property/2 sub_atom/5
    subsumes_term/2 term_variables/2 throw/1 true/0 unify_with_occurs_check/2 var/1 write/1 write/2
    write_canonical/1 write_canonical/2 write_term/2 write_term/3 writeq/1 writeq/2""".split()
)

# Predicates that the system calls if a program defines them. Any file may add clauses.
_HOOKS = frozenset(
    """term_expansion/2 term_expansion/4 goal_expansion/2 goal_expansion/4 portray/1 message_hook/3
    file_search_path/2 library_directory/1 message/3 error_message/3""".split()
)


@cython.ccall
def head_key(machine: Machine, head: Cell) -> Cell:
    """The functor of a term that has to be callable."""
    if is_compound(head):
        key: Cell = functor_of(machine.words, head)
        if key == QUALIFIED:
            raise type_error("module", to_term(machine, argument(machine.words, head, 0)))
        return key
    if tag(head) != ATOM:
        raise type_error("callable", to_term(machine, head))
    return functor(head, 0)


def is_reserved(name: str, arity: int) -> bool:
    """Whether no program may define this predicate."""
    return f"{name}/{arity}" in _ISO


@cython.ccall
def check_may_define(program: Program, module: Module, key: Cell) -> None:
    name, arity = program.symbols.name(key), functor_arity(key)
    is_taken = is_reserved(name, arity) and not module.is_system
    if (
        is_taken
        or (module.is_system and is_primitive(name, arity))
        or (module is program.system and (name, arity) in INLINED)
    ):
        raise permission_error("modify", "static_procedure", indicator(name, arity))


@cython.ccall
def own(program: Program, module: Module, key: Cell) -> Predicate:
    """The module's own predicate for a functor, defined now if it was not."""
    predicate: Predicate = program.predicate_at(program.predicate_record(module.record, key))
    if not predicate.is_defined:
        check_may_define(program, module, key)
        predicate.is_defined, predicate.imported = True, None
        program.unlink(predicate)
        name = (predicate.name, predicate.arity)
        if f"{name[0]}/{name[1]}" in _HOOKS and module.name in _hosts(name[0]):
            predicate.is_dynamic = True
            predicate.properties.add("multifile")
        is_library = module.file is not None and module.file.is_library
        if not (module.is_system or is_library) and (name in ASSUMED or name in BUILTINS):
            forget_code(program)
    return predicate


def _hosts(hook: str) -> tuple[str, ...]:
    return ("prolog",) if hook.endswith("message") else ("user", "system")


@cython.ccall
def modifiable(program: Program, module: Module, key: Cell) -> Predicate:
    """The dynamic predicate that asserting a clause in this module adds to."""
    predicate: Predicate | None = program.predicate_at(program.predicate_record(module.record, key))
    while predicate is not None and not predicate.is_defined:
        predicate = predicate.imported
    if predicate is None:
        predicate = own(program, module, key)
    if not predicate.is_dynamic:
        if program.clause_count(predicate) or predicate.builtin is not None:
            raise permission_error("modify", "static_procedure", predicate.indicator)
        predicate.is_dynamic = True
    return predicate


def wipe(program: Program, predicate: Predicate) -> None:
    """Erase all the clauses."""
    for clause in clauses_of(program, predicate):
        erase(program, predicate.record, clause)


def undefine(program: Program, predicate: Predicate) -> None:
    wipe(program, predicate)
    predicate.is_defined = predicate.is_dynamic = False
    predicate.meta = predicate.file = None
    program.unlink(predicate)
    predicate.properties.clear()


def listed(
    program: Program, module: Module, specification: Any, keep_options: bool = False
) -> Iterator[tuple[Module, Any]]:
    """The items of a declaration, which may be a list or conjunction and be qualified."""
    pending = [(module, specification)]
    while pending:
        module, term = pending.pop()
        if type(term) is list or is_term(term, ",", 2):
            pending += [
                (module, item) for item in reversed(term if type(term) is list else term.args)
            ]
        elif is_term(term, ":", 2) and type(term.args[0]) is str:
            pending.append((program.module(term.args[0]), term.args[1]))
        elif is_term(term, "as", 2) and not keep_options:
            pending.append((module, term.args[0]))
        else:
            yield module, term


def name_and_arity(term: Any) -> tuple[str, int]:
    """What `Name/Arity` or `Name//Arity` stands for."""
    if not (is_term(term, "/", 2) or is_term(term, "//", 2)):
        raise type_error("predicate_indicator", term)
    name, arity = term.args
    if type(name) is Var or type(arity) is not int:
        raise type_error("integer", name if type(name) is Var else arity)
    if type(name) is not str:
        raise type_error("atom", name)
    if arity < 0:
        raise domain_error("not_less_than_zero", arity)
    return name, arity + (2 if term.name == "//" else 0)


def indicated(program: Program, module: Module, specification: Any) -> Iterator[Predicate]:
    """The records that a declaration's predicate indicators name."""
    for scope, term in listed(program, module, specification):
        if is_term(term, "/", 2) and is_term(term.args[0], ":", 2):
            qualifier, name = term.args[0].args
            if type(qualifier) is str:
                scope, term = program.module(qualifier), Term("/", name, term.args[1])
        name, arity = name_and_arity(term)
        yield program.predicate(scope, name, arity)


@builtin("dynamic", MACHINE, MODULE, TERM)
@builtin("thread_local", MACHINE, MODULE, TERM)
def dynamic(machine: Machine, module: Module, specification: Any) -> None:
    """Declares that these predicates may be changed by assertz/1 and retract/1."""
    program = machine.program
    for record in indicated(program, module, specification):
        if record.imported is not None and record.imported.is_dynamic:
            continue
        predicate = own(program, record.module, record.functor)
        if not predicate.is_dynamic:
            if predicate.module.is_system and (predicate.builtin or predicate.file):
                raise permission_error("modify", "static_procedure", predicate.indicator)
            predicate.is_dynamic = True
            program.unlink(predicate)


def _declare(machine: Machine, module: Module, specification: Any, property_name: str) -> None:
    for record in indicated(machine.program, module, specification):
        own(machine.program, record.module, record.functor).properties.add(property_name)


@builtin("discontiguous", MACHINE, MODULE, TERM)
def discontiguous(machine: Machine, module: Module, specification: Any) -> None:
    """Declares that the clauses of these predicates need not stand together."""
    _declare(machine, module, specification, "discontiguous")


@builtin("multifile", MACHINE, MODULE, TERM)
def multifile(machine: Machine, module: Module, specification: Any) -> None:
    """Declares that several files may add clauses to these predicates."""
    _declare(machine, module, specification, "multifile")


@builtin("$any_order", MACHINE, MODULE, TERM)
def any_order(machine: Machine, module: Module, specification: Any) -> None:
    """Declares that a strategy may take apart these library predicates, which have no cut."""
    _declare(machine, module, specification, "any_order")


@builtin("meta_predicate", MACHINE, MODULE, TERM)
def meta_predicate(machine: Machine, module: Module, specification: Any) -> None:
    """Declares which arguments are goals (0 to 9, ^, //) or otherwise belong to a module (:)."""
    for scope, head in listed(machine.program, module, specification):
        if type(head) is str:
            continue
        if type(head) is not Term:
            raise type_error("callable", head)
        for mode in head.args:
            if not (mode in _MODES if type(mode) is str else type(mode) is int and 0 <= mode <= 9):
                raise domain_error("meta_argument_specifier", mode)
        predicate = machine.program.predicate(scope, head.name, len(head.args))
        check_may_define(machine.program, scope, predicate.functor)
        predicate.meta = head.args
        machine.program.unlink(predicate)


_MODES = {":", "^", "//", "+", "-", "?", "*", "++", "--", "@"}


@builtin("abolish", MACHINE, MODULE, TERM)
def abolish(machine: Machine, module: Module, specification: Any) -> None:
    """Removes a predicate: its clauses, and its declarations too."""
    for predicate in indicated(machine.program, module, specification):
        check_may_define(machine.program, predicate.module, predicate.functor)
        if predicate.module.is_system and predicate.file:
            raise permission_error("modify", "static_procedure", predicate.indicator)
        undefine(machine.program, predicate)


@builtin("abolish", MACHINE, MODULE, TERM, TERM)
def abolish_by_parts(machine: Machine, module: Module, name: Any, arity: Any) -> None:
    """As abolish(Name/Arity)."""
    abolish(machine, module, Term("/", name, arity))
