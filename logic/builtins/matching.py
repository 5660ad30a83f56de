"""Unification's relatives: the occurs check, subsumption, variants, hashes and numbering."""

from collections import Counter
from typing import Any
from zlib import crc32

import cython

from logic.engine.cells import (
    ATTRIBUTED,
    NO_CELL,
    SMALL_MAX,
    SMALL_MIN,
    Cell,
    deref,
    first_argument,
    is_compound,
    is_variable,
    small,
    tag,
    target,
)
from logic.engine.compiler.goals import survey
from logic.engine.convert import functor_cell, to_term
from logic.engine.errors import error, representation_error
from logic.engine.foreign import CELL, INTEGER, ITEMS, MACHINE, OUT, builtin
from logic.engine.heap import CYCLES_FAIL, bind
from logic.engine.images import duplicate
from logic.engine.machine import Machine
from logic.engine.unify import compare, unify
from logic.engine.walks import collect_variables, first_variable
from logic.engine.words import Buffer, Word
from logic.syntax.terms import Term
from logic.syntax.writer import write_term


@builtin("unify_with_occurs_check", MACHINE, CELL, CELL)
def unify_with_occurs_check(machine: Machine, left: Cell, right: Cell) -> bool:
    """Unifies two terms unless that would make a cyclic term."""
    before: Word = machine.occurs_check
    machine.occurs_check = CYCLES_FAIL
    try:
        return unify(machine, left, right)
    finally:
        machine.occurs_check = before


@builtin("$unify", MACHINE, CELL, CELL)
def unify_by_flag(machine: Machine, left: Cell, right: Cell) -> bool:
    """What unification compiles to while the flag occurs_check is not false."""
    return unify(machine, left, right)


@builtin("same_term", MACHINE, CELL, CELL)
def same_term(machine: Machine, left: Cell, right: Cell) -> bool:
    """The two are the very same term, or equal atomic data."""
    return left == right or (not is_compound(left) and compare(machine, left, right) == 0)


@builtin("?=", MACHINE, CELL, CELL)
def is_decided(machine: Machine, left: Cell, right: Cell) -> bool:
    """The two terms are identical or cannot unify."""
    mark: Word = machine.begin_trial()
    try:
        return not unify(machine, left, right) or machine.trail_top == mark
    finally:
        machine.end_trial(mark)


@cython.ccall
def subsumes(machine: Machine, general: Cell, specific: Cell) -> cython.bint:
    variables: Buffer = Buffer()
    collect_variables(machine, specific, variables)
    mark: Word = machine.begin_trial()
    try:
        if not unify(machine, general, specific):
            return False
        distinct: set[Cell] = set()
        i: Word
        for i in range(variables.size):
            if is_variable(deref(machine.words, variables.words[i])):
                distinct.add(deref(machine.words, variables.words[i]))
        return len(distinct) == variables.size
    finally:
        machine.end_trial(mark)


@builtin("subsumes_term", MACHINE, CELL, CELL)
def subsumes_term(machine: Machine, general: Cell, specific: Cell) -> bool:
    """General can be made identical to Specific by binding only its own variables."""
    return subsumes(machine, general, specific)


@builtin("=@=", MACHINE, CELL, CELL)
def is_variant(machine: Machine, left: Cell, right: Cell) -> bool:
    """The two terms are the same but for the names of their variables."""
    if first_variable(machine, left) == NO_CELL:
        return compare(machine, left, right) == 0
    mark: Word = machine.begin_trial()
    top: Word = machine.top
    try:
        right = duplicate(machine, right, False)
        ours: Buffer = Buffer()
        theirs: Buffer = Buffer()
        collect_variables(machine, left, ours)
        collect_variables(machine, right, theirs)
        i: Word
        for i in range(min(ours.size, theirs.size)):
            machine.words[target(theirs.words[i])] = ours.words[i]
        return ours.size == theirs.size and compare(machine, left, right) == 0
    finally:
        machine.end_trial(mark)
        machine.top = top


@builtin("\\=@=", MACHINE, CELL, CELL)
def is_not_variant(machine: Machine, left: Cell, right: Cell) -> bool:
    """The two terms are not variants."""
    return not is_variant(machine, left, right)


@cython.cfunc
def _canonical_text(machine: Machine, term: Cell) -> bytes:
    """A text that is the same for variants, and in every run."""
    variables: Buffer = Buffer()
    collect_variables(machine, term, variables)
    names = {to_term(machine, variables.words[i]): f"_{i}" for i in range(variables.size)}
    text = write_term(to_term(machine, term), quoted=True, ignore_ops=True, variable_names=names)
    return text.encode("utf-8", "surrogatepass")


@builtin("variant_sha1", MACHINE, CELL, OUT)
def variant_sha1(machine: Machine, term: Cell) -> str:
    """Hash is an atom that is the same for all variants of Term."""
    from hashlib import sha1

    return sha1(_canonical_text(machine, term), usedforsecurity=False).hexdigest()


@builtin("variant_hash", MACHINE, CELL, OUT)
def variant_hash(machine: Machine, term: Cell) -> str:
    """As variant_sha1/2, but shorter and weaker."""
    return f"{crc32(_canonical_text(machine, term)):08x}"


@builtin("numbervars", MACHINE, CELL, INTEGER, OUT, ITEMS)
def numbervars_with(machine: Machine, term: Cell, start: Any, options: list[Any]) -> Any:
    """Binds the variables of Term to '$VAR'(N), from Start up to End.

    The options are functor_name(Name), singletons(Bool) and attvar(bind, skip or error).
    """
    chosen = {o.name: o.args[0] for o in options if type(o) is Term and len(o.args) == 1}
    key: Cell = functor_cell(machine, str(chosen.get("functor_name", "$VAR")), 1)
    variables: Buffer = Buffer()
    collect_variables(machine, term, variables)
    counts: Any = {}
    if chosen.get("singletons") == "true":
        occurrences: list[Any] = []
        survey(to_term(machine, term), occurrences)
        counts = Counter([machine.imported[v] for v in occurrences if v in machine.imported])
    has_counts: cython.bint = bool(counts)
    if not SMALL_MIN <= start <= SMALL_MAX - variables.size:
        raise representation_error("tagged_integer")
    first: Word = start
    numbered: Word = 0
    i: Word
    for i in range(variables.size):
        variable: Cell = variables.words[i]
        if tag(variable) == ATTRIBUTED and chosen.get("attvar") == "skip":
            continue
        if tag(variable) == ATTRIBUTED and chosen.get("attvar") != "bind":
            raise error(Term("type_error", "free_of_attvar", to_term(machine, term)))
        is_singleton: cython.bint = has_counts and counts.get(variable) == 1
        number: Cell = machine.symbols.atom("_") if is_singleton else small(first + numbered)
        name: Cell = machine.new_compound(key)
        machine.words[first_argument(name)] = number
        waking: Word = machine.wake_from
        bind(machine, machine.words, variable, name)
        machine.wake_from = waking
        numbered += not is_singleton
    return first + numbered


@builtin("numbervars", MACHINE, CELL, INTEGER, OUT)
def numbervars(machine: Machine, term: Cell, start: Any) -> Any:
    """Binds the variables of Term to '$VAR'(N), from Start up to End."""
    return numbervars_with(machine, term, start, [])


@builtin("numbervars", MACHINE, CELL)
def numbervars_from_zero(machine: Machine, term: Cell) -> None:
    """Binds the variables of Term to '$VAR'(N), from 0 on."""
    numbervars_with(machine, term, 0, [])
