"""The counters of `flag/3`, and what the recorded database stands on."""

from collections.abc import Iterator
from typing import Any

from logic.builtins.loader import Sources
from logic.engine.clauses import ClauseReference, decode, is_alive, position_of
from logic.engine.compiler import single_sided
from logic.engine.errors import type_error
from logic.engine.foreign import CELL, MACHINE, OUT, OUT_CELL, TERM, builtin
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.engine.tabling.freshness import note_outside_read
from logic.syntax.terms import LIST_FUNCTOR, Term, Var

Key = str | int | tuple[str, int] | None


class Counters(dict[Key, Any]):
    """The values of a program's flags."""


def _key(term: Any) -> Key:
    """Of a compound only the name and arity count. None stands for []."""
    if type(term) is str or (type(term) is int and term.bit_length() <= 60):
        return term
    if type(term) is Term:
        return term.name, len(term.args)
    if type(term) is list:
        return (LIST_FUNCTOR, 2) if term else None
    raise type_error("key", term)


def _general(key: Key) -> Any:
    if type(key) is tuple:
        return Term(key[0], *(Var() for _ in range(key[1])))
    return [] if key is None else key


@builtin("get_flag", MACHINE, TERM, OUT)
def get_flag(machine: Machine, key: Any) -> Any:
    """Value is that of the flag Key, which starts as 0."""
    note_outside_read(machine.program)
    return machine.program.state(Counters).setdefault(_key(key), 0)


@builtin("set_flag", MACHINE, TERM, TERM)
def set_flag(machine: Machine, key: Any, value: Any) -> None:
    """Sets the flag Key to an atom or number."""
    if type(value) not in (str, int, float):
        raise type_error("flag_value", value)
    machine.program.state(Counters)[_key(key)] = value


@builtin("current_flag", MACHINE, OUT, solutions=True)
def current_flag(machine: Machine) -> list[Any]:
    """Key is that of a flag that has been used."""
    return [_general(key) for key in machine.program.state(Counters)]


@builtin("$record_key", TERM, OUT)
def record_key(term: Any) -> Any:
    """Key is the most general term that has the same records as Term."""
    return _general(_key(term))


@builtin("$image", MACHINE, CELL, OUT)
def image(machine: Machine, term: int) -> Image:
    """Image is a handle for a copy of Term, with its attributes and cycles."""
    return Image(machine.program.store, machine, term)


@builtin("$load_image", MACHINE, TERM, OUT_CELL)
def load_image(machine: Machine, kept: Any) -> int:
    """Term is a new copy of what '$image'/2 kept."""
    if type(kept) is not Image:
        raise type_error("image", kept)
    return kept.load(machine)


@builtin("$instance", MACHINE, TERM, OUT, OUT)
def instance(machine: Machine, reference: Any) -> tuple[str, Term] | None:
    """Clause, which has not been erased, has this reference and is in Module."""
    if type(reference) is not ClauseReference:
        raise type_error("db_reference", reference)
    if not is_alive(machine.program, reference.address):
        return None
    predicate = reference.predicate
    *arguments, body = decode(machine.program, predicate, reference.address)
    head = Term(predicate.name, *arguments) if arguments else predicate.name
    return predicate.module.name, Term(":-", head, body)


@builtin("$rule", MACHINE, TERM, OUT)
def rule(machine: Machine, reference: Any) -> Any:
    """Rule is the clause with this reference, as it was written."""
    found = instance(machine, reference)
    if found is None:
        return None
    head, body = found[1].args
    if single_sided.PROPERTY in reference.predicate.properties:
        return single_sided.as_rule(head, body)
    return head if body == "true" else found[1]


@builtin("clause_property", MACHINE, TERM, OUT, solutions=True)
def clause_property(machine: Machine, reference: Any) -> Iterator[Any]:
    """A clause is erased or a fact, or has a file(F), source(F), line_count(L), predicate(P) or
    module(M)."""
    found = instance(machine, reference)
    if found is None:
        yield "erased"
        return
    number, line = position_of(machine.program, reference.address)
    source, predicate = machine.program.state(Sources).numbered[number], reference.predicate
    if number:
        yield Term("line_count", line)
        yield Term("file", str(source.path or source.name))
        yield Term("source", str(source.owner.path or source.owner.name))
    if found[1].args[1] == "true":
        yield "fact"
    yield Term("predicate", Term(":", found[0], Term("/", predicate.name, predicate.arity)))
    yield Term("module", found[0])
