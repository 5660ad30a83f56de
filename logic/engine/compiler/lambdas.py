"""Compiling the lambda expressions that a clause passes to maplist/N and its kin.

library(yall) copies a lambda before each call. A variable that occurs nowhere else in the clause
is then always new, just as the variables of a clause are. So the lambda becomes a predicate of its
own, and only the variables that it has in common with its clause are still copied.
"""

from typing import Any

from logic.engine.compiler.goals import Goal, survey
from logic.engine.compiler.lifting import HOME, MOST_VARIABLES, define, is_body, is_ours, make_goal
from logic.engine.program import Program
from logic.syntax.terms import Term, Var, is_compound

# Predicates that do nothing with their first argument but call it, and how many arguments they add.
CALLERS = {
    **{("call", arity): arity - 1 for arity in range(1, 9)},
    **{("maplist", arity): arity - 1 for arity in range(2, 6)},
    **{(name, arity): arity - 1 for name in ("foldl", "scanl") for arity in range(4, 8)},
    **{("include", 3): 1, ("exclude", 3): 1, ("partition", 4): 1, ("partition", 5): 2},
    **{("convlist", 3): 2, ("map_list_to_pairs", 3): 2, ("predsort", 3): 3},
}


def lift_lambdas(program: Program, head: list[Any], goals: list[Goal]) -> None:
    """In each of a clause's goals, put a closure in place of a lambda that is sure to be called."""
    lifted = [goal for goal in goals if _calls_lambda(program, goal)]
    others = [
        (_free(goal.args[0]), *goal.args[1:]) if goal in lifted else goal.args for goal in goals
    ]
    outside = set(_variables([*head, *(argument for each in others for argument in each)]))
    for goal in lifted:
        shared = _variables(_free(goal.args[0]))
        copied = [v for v in _variables(goal.args[0]) if v in outside and v not in shared]
        goal.args = (_closure(program, goal, shared, copied), *goal.args[1:])


def _calls_lambda(program: Program, goal: Goal) -> bool:
    added = CALLERS.get((goal.name, len(goal.args)))
    if added is None or not is_compound(goal.args[0], ">>", 2):
        return False
    free, parameters = _free(goal.args[0]), _parameters(goal.args[0])
    return (
        (free == "{}" or is_compound(free, "{}", 1))
        and type(free) in (str, Term)
        and type(parameters) is list
        and len(parameters) <= added
        and len(_variables(goal.args[0])) <= MOST_VARIABLES
        and is_body(program, goal.args[0].args[1])
        and is_ours(program, goal.module, goal.name, len(goal.args))
        and is_ours(program, goal.module, ">>", added + 2)
    )


def _free(expression: Term) -> Any:
    return expression.args[0].args[0] if is_compound(expression.args[0], "/", 2) else "{}"


def _parameters(expression: Term) -> Any:
    left = expression.args[0]
    return left.args[1] if is_compound(left, "/", 2) else left


def _variables(term: Any) -> list[Var]:
    found: list[Var] = []
    survey(term, found)
    return list(dict.fromkeys(found))


def _closure(program: Program, goal: Goal, shared: list[Var], copied: list[Var]) -> Term:
    expression = goal.args[0]
    parameters = _parameters(expression)
    arguments = [Var() for _ in range(CALLERS[goal.name, len(goal.args)])]
    spare = arguments[len(parameters) :]
    body = Term("call", expression.args[1], *spare) if spare else expression.args[1]
    name = define(
        program, [*shared, *copied, *parameters, *spare], Term(":", goal.module.name, body)
    )
    if copied:
        copies = [Var() for _ in copied]
        all_ground: Any = "true"
        for variable in copied:
            quickly = Term("->", Term("atomic", variable), "true")
            all_ground = Term(",", Term(";", quickly, Term("ground", variable)), all_ground)
        as_it_is = Term("->", all_ground, make_goal(name, [*shared, *copied, *arguments]))
        copy = Term("copy_term_nat", Term("v", *shared, *copied), Term("v", *shared, *copies))
        on_a_copy = Term(",", copy, make_goal(name, [*shared, *copies, *arguments]))
        name = define(program, [*shared, *copied, *arguments], Term(";", as_it_is, on_a_copy))
    return Term(":", HOME, make_goal(name, [*shared, *copied]))
