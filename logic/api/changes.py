"""Changes that are made whole or not at all. The caller holds the program's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from logic.api.callbacks import PROPERTY
from logic.api.facts import add_rows, go_back
from logic.builtins.definitions import own
from logic.engine.clauses import Checkpoints
from logic.engine.compiler import single_sided
from logic.engine.errors import permission_error
from logic.engine.program import Predicate, Program
from logic.engine.query import solve_once
from logic.syntax.terms import Term, compound

Declaration = tuple[Any, ...]  # all that is known of a predicate but its clauses
UNDECLARED: Declaration = (False, False, None, None, None, frozenset())


def declaration(p: Predicate) -> Declaration:
    return p.is_defined, p.is_dynamic, p.imported, p.meta, p.file, frozenset(p.properties)


def redeclare(program: Program, p: Predicate, earlier: Declaration) -> None:
    program.unlink(p)
    p.is_defined, p.is_dynamic, p.imported, p.meta, p.file, properties = earlier
    p.properties = set(properties)


@contextmanager
def checkpoint(program: Program) -> Iterator[int]:
    """The present generation, which `go_back` can return to until the block ends."""
    checkpoints, generation = program.state(Checkpoints), program.store.generation
    checkpoints.append(generation)
    try:
        yield generation
    finally:
        checkpoints.remove(generation)


def _target(program: Program, name: str, arity: int) -> Predicate:
    """The predicate that a name means in `user`, unless that is a library's."""
    if not isinstance(name, str):
        raise TypeError(f"a predicate's name is a str, not {type(name).__name__}")
    record = program.predicate(program.user, str(name), arity)
    found: Predicate | None = program.user.visible(record.functor)
    if found is None or found.module.is_system or (found.file and found.file.is_library):
        return found if found is not None and found.is_dynamic else record
    if not found.properties.isdisjoint((PROPERTY, single_sided.PROPERTY)):
        raise permission_error("modify", "static_procedure", found.indicator)
    return found


@contextmanager
def _changing(program: Program, name: str, arity: int) -> Iterator[Predicate]:
    """A predicate, made dynamic. An exception leaves it as it was."""
    predicate = _target(program, name, arity)
    before = declaration(predicate)
    with checkpoint(program) as generation:
        try:
            if not predicate.is_dynamic:
                own(program, predicate.module, predicate.functor).is_dynamic = True
                program.unlink(predicate)
            yield predicate
        except BaseException:
            go_back(program, [predicate], generation)
            redeclare(program, predicate, before)
            raise


def add_facts(program: Program, name: str, arity: int, rows: list[tuple[Any, ...]]) -> None:
    with _changing(program, name, arity) as predicate:
        add_rows(program, predicate, rows)


def remove_facts(program: Program, name: str, arity: int, rows: list[tuple[Any, ...]]) -> int:
    if not program.clause_count(_target(program, name, arity)):
        return 0
    with _changing(program, name, arity) as predicate:
        count = program.clause_count(predicate)
        facts = [compound(predicate.name, row) if row else predicate.name for row in rows]
        goal = Term("$retract_each", facts, predicate.module.name)
        with program:  # held twice, so that no other thread gets in while the query pauses
            solve_once(program, program.system, goal, [], None)
        return count - program.clause_count(predicate)
