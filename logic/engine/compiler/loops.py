"""A loop of its own for each maplist/N, foldl/N or the like whose closure is written in the clause.

library(apply) defines each as one clause that calls a loop, which passes the closure along and
calls it. The new loop is a copy of those clauses that passes the closure's arguments instead, and
has the goal itself where the call was.
"""

from collections.abc import Callable
from typing import Any

from logic.engine.clauses import clauses_of, decode
from logic.engine.compiler.goals import Goal
from logic.engine.compiler.lifting import (
    CONTROL,
    HOME,
    MOST_VARIABLES,
    add,
    is_control,
    is_ours,
    leaves,
    make_goal,
    new_predicate,
)
from logic.engine.convert import functor_cell
from logic.engine.program import Predicate, Program
from logic.syntax.terms import Term, Var, is_compound

LOOPS = {
    *(("maplist", arity) for arity in range(2, 6)),
    *(("foldl", arity) for arity in range(4, 8)),
    *(("include", 3), ("exclude", 3), ("partition", 4), ("convlist", 3)),
}
_NOT_PREDICATES = {name for name, _ in CONTROL} | {":", "!"}

type Step = Callable[[list[Any], tuple[Any, ...]], Any]  # of what is carried, and the arguments


def specialise_loop(program: Program, goal: Goal) -> None:
    """Make the goal a call of its own loop, if its closure is known."""
    closure, home = goal.args[0], goal.module.name
    while is_compound(closure, ":", 2) and type(closure.args[0]) is str:
        home, closure = closure.args
    if type(closure) not in (str, Term):
        return
    name, given = (closure, ()) if type(closure) is str else (closure.name, closure.args)
    if name in _NOT_PREDICATES or len(given) > MOST_VARIABLES:
        return
    if not is_ours(program, goal.module, goal.name, len(goal.args)):
        return
    entry = program.autoloader(program, goal.name, len(goal.args))
    if goal.module.visible(entry.functor) not in (None, entry):  # another library's, of that name
        return
    carried = [term for term in given if type(term) not in (str, int)]

    def step(passed: list[Any], arguments: tuple[Any, ...]) -> Any:
        variables = iter(passed)
        whole = [term if type(term) in (str, int) else next(variables) for term in given]
        if home == HOME:
            return _unfolded(program, name, [*whole, *arguments])
        return Term(":", home, Term(name, *whole, *arguments))

    _redirect(program, goal, entry, carried, step)


def _redirect(
    program: Program, goal: Goal, entry: Predicate, carried: list[Any], step: Step
) -> None:
    *parameters, call = decode(program, entry, clauses_of(program, entry)[0])
    place = call.args.index(parameters[0])
    loop = program.predicate(entry.module, call.name, len(call.args))
    copy = new_predicate(program, loop.arity - 1 + len(carried))

    def without_closure(arguments: Any, passed: list[Any]) -> list[Any]:
        return [*arguments[:place], *arguments[place + 1 :], *passed]

    def rewritten(term: Any, passed: list[Any]) -> Any:
        if is_control(term):
            return Term(term.name, *(rewritten(part, passed) for part in term.args))
        if is_compound(term, loop.name, loop.arity):
            return Term(copy.name, *without_closure(term.args, passed))
        return step(passed, term.args[1:]) if getattr(term, "name", "") == "call" else term

    for clause in clauses_of(program, loop):
        *head, body = decode(program, loop, clause)
        passed = [Var() for _ in carried]
        add(program, copy, without_closure(head, passed), rewritten(body, passed))
    actual = dict(zip(parameters, goal.args, strict=True))
    goal.name, goal.module = copy.name, copy.module
    goal.args = tuple(without_closure([actual[variable] for variable in call.args], carried))


def _unfolded(program: Program, name: str, arguments: list[Any]) -> Any:
    """The body of a lifted lambda, or the call of it if a cut in it needs a clause of its own."""
    lifted = program.modules[HOME].visible(functor_cell(program.workspace, name, len(arguments)))
    *parameters, body = decode(program, lifted, clauses_of(program, lifted)[0])
    inner = body.args[1] if is_compound(body, ":", 2) else body
    if any(leaf in ("!", "$") or is_compound(leaf, ":", 2) for leaf in leaves(inner)):
        return make_goal(name, arguments)
    for parameter, argument in zip(parameters[::-1], arguments[::-1], strict=True):
        body = Term(",", Term("=", argument, parameter), body)
    return body
