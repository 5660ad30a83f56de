"""Predicates that the compiler makes for itself, so that a goal given as an argument is compiled.

The stored clause does not change: `listing/1`, `clause/2` and the tracer show what was written.
"""

from typing import Any

from logic.engine.clauses import add_clause, to_body
from logic.engine.compiler.goals import Goal
from logic.engine.convert import forget_variables, functor_cell, to_cell
from logic.engine.errors import PrologError
from logic.engine.program import Module, Predicate, Program
from logic.syntax.terms import Term, Var, is_compound, variable_counts

HOME = "$lifted"
MOST_VARIABLES = 64  # that a closure may carry
CONTROL = {(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2), ("\\+", 1)}

# Predicates that do nothing with these arguments but call them, and look at their variables.
GOAL_ARGUMENTS = {
    ("catch", 3): (0, 2),
    ("aggregate_all", 3): (1,),
    ("bagof", 3): (1,),
    ("setof", 3): (1,),
    ("setup_call_cleanup", 3): (0, 1, 2),
}


def lift_goals(program: Program, goal: Goal) -> None:
    """Put a call of a new predicate in place of each control construct among the arguments."""
    places = GOAL_ARGUMENTS[goal.name, len(goal.args)]
    if is_ours(program, goal.module, goal.name, len(goal.args)):
        goal.args = tuple(
            _lifted(program, goal.module, term) if place in places else term
            for place, term in enumerate(goal.args)
        )


def _lifted(program: Program, module: Module, term: Any) -> Any:
    quantified, inner = [], term
    while is_compound(inner, "^", 2):
        quantified.append(inner.args[0])
        inner = inner.args[1]
    if not is_control(inner) or not is_body(program, inner):
        return term
    variables = list(variable_counts(inner))  # in order, which decides that of bagof/3's answers
    # A variable, or a qualified goal, may turn out to be a cut or to have a ^.
    is_open = any(
        type(g) is Var or is_compound(g, ":", 2) or is_compound(g, "^", 2) for g in leaves(inner)
    )
    if is_open or len(variables) > MOST_VARIABLES:
        return term
    name = define(program, variables, Term(":", module.name, inner))
    call = Term(":", HOME, make_goal(name, variables))
    return Term("^", quantified, call) if quantified else call


def is_control(term: Any) -> bool:
    return type(term) is Term and (term.name, len(term.args)) in CONTROL


def leaves(body: Any) -> list[Any]:
    """The goals in a body's control constructs."""
    found, pending = [], [body]
    while pending:
        term = pending.pop()
        if is_control(term):
            pending += term.args
        else:
            found.append(term)
    return found


def is_body(program: Program, term: Any) -> bool:
    try:
        to_body(program.workspace, to_cell(program.workspace, term))
    except PrologError:
        return False
    finally:
        forget_variables(program.workspace)
    return True


def is_ours(program: Program, module: Module, name: str, arity: int) -> bool:
    """Whether a name means what the system or its libraries make it mean."""
    found = module.visible(functor_cell(program.workspace, name, arity))
    return found is None or found.module.is_system or bool(found.file and found.file.is_library)


def make_goal(name: str, arguments: list[Any]) -> Any:
    return Term(name, *arguments) if arguments else name


def new_predicate(program: Program, arity: int) -> Predicate:
    home = program.modules.get(HOME) or program.add_module(HOME, program.system)
    home.is_system = True
    predicate = program.predicate(home, f"$lifted_{len(home.predicates)}", arity)
    predicate.is_defined = True
    return predicate


def add(program: Program, predicate: Predicate, arguments: list[Any], body: Any) -> None:
    heap = program.workspace
    head = to_cell(heap, make_goal(predicate.name, arguments))
    add_clause(program, heap, predicate, head, to_body(heap, to_cell(heap, body)), False, 0)
    forget_variables(heap)


def define(program: Program, arguments: list[Any], body: Any) -> str:
    """Make a new predicate of one clause, and give its name."""
    predicate = new_predicate(program, len(arguments))
    add(program, predicate, arguments, body)
    return predicate.name
