"""Finding left recursion, which depth-first search may follow for ever."""

from collections.abc import Iterator

from logic.engine.clauses import clauses_of, decode
from logic.engine.convert import functor_cell
from logic.engine.program import Predicate, Program
from logic.syntax.terms import Term


def is_left_recursive(program: Program, predicate: Predicate) -> bool:
    """Whether a chain of first goals leads from the predicate back to itself."""
    seen, pending = set(), [predicate]
    with program:
        while pending:
            for callee in first_calls(program, pending.pop()):
                if callee not in seen:
                    seen.add(callee)
                    pending.append(callee)
    return predicate in seen


def first_calls(program: Program, predicate: Predicate) -> Iterator[Predicate]:
    """The program's own predicates that a clause of this one may call before any other."""
    goals = [decode(program, predicate, clause)[-1] for clause in clauses_of(program, predicate)]
    while goals:
        match goals.pop():
            case Term("," | "->" | "*->", (first, _)) | Term("\\+", (first,)):
                goals.append(first)
            case Term(";", (left, right)):
                goals += [left, right]
            case str() | Term() as goal:
                name, arity = (goal, 0) if isinstance(goal, str) else (goal.name, len(goal.args))
                key = functor_cell(program.workspace, str(name), arity)
                callee = predicate.module.visible(key)
                if callee is not None and not callee.module.is_system:
                    yield callee
