"""What a program can find out about its predicates."""

import re
from collections.abc import Iterator
from numbers import Real
from typing import Any

from logic.engine.clauses import clauses_of, decode, position_of
from logic.engine.errors import type_error
from logic.engine.foreign import MACHINE, MODULE, OUT, TERM, builtin, maybe
from logic.engine.layout import MAX_PREDICATE_ARITY
from logic.engine.linker import find_definition
from logic.engine.machine import Machine
from logic.engine.program import Module, Predicate, Program
from logic.engine.tabling.freshness import note_outside_read
from logic.syntax.terms import Term, Var, is_compound


def _unqualified(program: Program, module: Module, term: Any) -> tuple[Module | None, Any]:
    """A term without qualifiers, and its module: None if that is to be enumerated."""
    while is_compound(term, ":", 2):
        qualifier, term = term.args
        if type(qualifier) is Var:
            return None, term
        if type(qualifier) is not str:
            raise type_error("module", qualifier)
        module = program.module(qualifier)
    return module, term


def _requalified(pattern: Any, module: Module, term: Any) -> Any:
    """A term with the qualifiers of the pattern, so that the two unify."""
    if not is_compound(pattern, ":", 2):
        return term
    qualifier = module.name if type(pattern.args[0]) is Var else pattern.args[0]
    return Term(":", qualifier, _requalified(pattern.args[1], module, term))


def _defined(program: Program, module: Module | None, name: Any, arity: Any) -> list[Predicate]:
    """The records through which modules see a definition that is not the system's."""
    if module is not None and type(name) is str and type(arity) is int:
        if not 0 <= arity <= MAX_PREDICATE_ARITY:
            return []
        records = [program.predicate(module, name, arity)]
        return [r for r in records if _is_users(module.visible(r.functor), module)]
    return [
        record
        for scope in (program.module_list if module is None else [module])
        for record in scope.predicates.values()
        if (type(name) is Var or name == record.name)
        and (type(arity) is Var or arity == record.arity)
        if (record.is_defined or record.imported)
        and _is_users(scope.visible(record.functor), scope)
    ]


def _is_users(predicate: Predicate | None, asked_in: Module) -> bool:
    return predicate is not None and (asked_in.is_system or not predicate.module.is_system)


def _note_question(program: Program, context: Module) -> None:
    """Any change to the program may change the answer, so no table may keep it for long."""
    if not context.is_system:
        note_outside_read(program)


def _head(predicate: Predicate) -> Any:
    return (
        Term(predicate.name, *(Var() for _ in range(predicate.arity)))
        if predicate.arity
        else predicate.name
    )


def _key(head: Any) -> tuple[Any, Any]:
    if type(head) is Var:
        return head, head
    if type(head) is not str and type(head) is not Term:
        raise type_error("callable", head)
    return (head.name, len(head.args)) if isinstance(head, Term) else (head, 0)


@builtin("current_predicate", MACHINE, MODULE, maybe(TERM), solutions=True)
def current_predicate(machine: Machine, context: Module, pattern: Any) -> Iterator[Any]:
    """Name/Arity is a predicate that the program defines."""
    program = machine.program
    _note_question(program, context)
    module, indicator = _unqualified(program, context, pattern or Term("/", Var(), Var()))
    if type(indicator) is Var:
        indicator = Term("/", Var(), Var())
    if not (is_compound(indicator, "/", 2) or is_compound(indicator, "//", 2)):
        raise type_error("predicate_indicator", pattern)
    inner, arity = indicator.args
    module, name = _unqualified(program, module, inner) if module else (None, inner)
    if type(name) not in (str, Var) or type(arity) not in (int, Var):
        raise type_error("predicate_indicator", pattern)
    extra = 2 if indicator.name == "//" else 0
    for record in _defined(program, module, name, arity + extra if type(arity) is int else arity):
        if record.arity >= extra:
            named = _requalified(inner, record.module, record.name)
            yield _requalified(
                pattern, record.module, Term(indicator.name, named, record.arity - extra)
            )


@builtin("current_predicate", MACHINE, MODULE, maybe(TERM), maybe(TERM), solutions=True)
def current_predicate_by_head(machine: Machine, context: Module, name: Any, pattern: Any) -> Any:
    """Head is the most general goal of a predicate called Name that the program defines."""
    _note_question(machine.program, context)
    module, head = _unqualified(machine.program, context, Var() if pattern is None else pattern)
    key = (name, head) if type(head) is Var and name is not None else _key(head)
    records = _defined(machine.program, module, *key)
    return [
        (record.name, _requalified(pattern, record.module, _head(record))) for record in records
    ]


@builtin("predicate_property", MACHINE, MODULE, maybe(TERM), maybe(TERM), solutions=True)
def predicate_property(machine: Machine, context: Module, pattern: Any, wanted: Any) -> Any:
    """Head's predicate has a property, such as dynamic, built_in or number_of_clauses(N)."""
    program = machine.program
    _note_question(program, context)
    module, head = _unqualified(program, context, Var() if pattern is None else pattern)
    if type(head) not in (str, Term, Var):
        return []
    if module is None or type(head) is Var:
        found = [
            (r.module, r.module.visible(r.functor)) for r in _defined(program, module, *_key(head))
        ]
    else:
        found = [(module, find_definition(program, module, *_key(head)))]
        if found[0][1] is None:
            return _of_undefined(program.predicate(module, *_key(head)), wanted)
    name = getattr(wanted, "name", wanted)
    return [
        (_requalified(pattern, scope, _head(predicate) if type(head) is Var else head), each)
        for scope, predicate in found
        for each in _properties(program, scope, predicate, name)
        if name in (None, getattr(each, "name", each))
    ]


def _of_undefined(record: Predicate, wanted: Any) -> list[Any]:
    if record.meta and is_compound(wanted, "meta_predicate", 1):
        return [(..., Term("meta_predicate", Term(record.name, *record.meta)))]
    return [(..., "undefined")] if wanted == "undefined" else []


def _properties(program: Program, scope: Module, predicate: Predicate, name: Any) -> Iterator[Any]:
    home = predicate.module
    yield from ("defined", "visible", "dynamic" if predicate.is_dynamic else "static")
    yield from sorted(predicate.properties - {"renamed"})
    if home.is_system:
        yield from ("built_in", "system")
    if home is not scope:
        yield Term("imported_from", "system" if home.is_system else home.name)
    yield Term("implementation_module", "system" if home.is_system else home.name)
    if home.is_system or (predicate.name, predicate.arity) in home.exports:
        yield "exported"
    if predicate.meta:
        yield Term("meta_predicate", Term(predicate.name, *predicate.meta))
    if predicate.builtin:
        yield "foreign"
        return
    yield "interpreted"
    yield Term("number_of_clauses", program.clause_count(predicate))
    if name in (None, "number_of_rules"):  # it takes a look at each clause
        bodies = (decode(program, predicate, each)[-1] for each in clauses_of(program, predicate))
        yield Term("number_of_rules", sum(body != "true" for body in bodies))
    if predicate.file and predicate.file.path:
        yield Term("file", str(predicate.file.path))
        if not predicate.is_dynamic and program.clause_count(predicate):
            yield Term("line_count", position_of(program, clauses_of(program, predicate)[0])[1])


@builtin("blob", TERM, OUT)
def blob(term: Any) -> str | None:
    """Term is an atom (of Type text) or a handle, such as a stream or a clause reference."""
    if type(term) is str:
        return "text" if max(term, default="") <= "\xff" else "ucs_text"
    if type(term) is list:
        return None if term else "reserved_symbol"
    if type(term) is not bool and isinstance(term, (Term, Var, str, Real)):
        return None
    handle = re.match(r"<(\w+)>\(", repr(term))
    return handle[1] if handle else "python_object"


@builtin("$interpretable", MACHINE, MODULE, TERM, OUT, OUT, OUT)
def interpretable(machine: Machine, context: Module, goal: Any) -> tuple[str, list[Any], str]:
    """Goal's predicate is in Home and has these meta-argument Modes.

    Kind is `clauses` if running its clauses is all that a call does, or else `opaque`.
    """
    module, head = _unqualified(machine.program, context, goal)
    predicate = find_definition(machine.program, module or context, *_key(head))
    if predicate is None:
        return context.name, [], "opaque"
    is_opaque = predicate.module.is_system or predicate.properties & {"tabled", "ssu"}
    return predicate.module.name, list(predicate.meta or ()), "opaque" if is_opaque else "clauses"


@builtin("current_atom", MACHINE, OUT, solutions=True)
def current_atom(machine: Machine) -> list[str]:
    """Atom is known to this program."""
    return list(machine.symbols.atoms)
