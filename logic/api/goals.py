"""Goals made ready to run. A text is read once and kept as an image, which each query loads."""

from typing import Any, Final

import cython

from logic.api.errors import LoadError
from logic.builtins.messages import syntax_diagnostic
from logic.engine.control import image_of
from logic.engine.images import Image
from logic.engine.program import Module, Program
from logic.syntax.errors import ReadError
from logic.syntax.operators import EDITION
from logic.syntax.reader import read_term
from logic.syntax.terms import Term, Var, compound, variable_counts

KEPT_GOALS: Final = 1024
KEPT_LENGTH: Final = 4096


@cython.final
@cython.cclass
class Goal:
    """A term and its named variables. The image is of `Term-[Variables]`, in the same order."""

    term: Any
    variables: dict[str, Var]
    names: list[str]
    shown: list[str]  # those that do not start with an underscore
    image: Image

    def __init__(self, program: Program, term: Any, variables: dict[str, Var]) -> None:
        self.term, self.variables = term, variables
        self.names = list(variables)
        self.shown = [name for name in self.names if not name.startswith("_")]
        self.image = image_of(program, compound("-", (term, list(variables.values()))))


@cython.final
@cython.cclass
class Goals:
    """The texts last asked of a program, and the syntax under which they were read."""

    program: Program
    known: dict[str, Goal]
    edition: Any
    flags: dict[str, Any]

    def __init__(self, program: Program) -> None:
        self.program = program
        self.known, self.edition, self.flags = {}, None, {}

    @cython.ccall
    def prepare(self, goal: Any) -> Goal:
        """The caller holds the program's lock."""
        if type(goal) is Term:
            return Goal(self.program, goal, named_variables(goal))
        if not isinstance(goal, str):
            raise TypeError(f"a goal is a text or a Term, not {type(goal).__name__}")
        user: Module = self.program.user
        if self.edition is not EDITION[0] or self.flags != user.flags:
            self.known, self.edition, self.flags = {}, EDITION[0], user.flags.copy()
        found: Goal | None = self.known.get(goal)
        if found is None:
            term, variables = read_goal(user, goal)
            found = Goal(self.program, term, variables)
            if len(self.known) >= KEPT_GOALS:
                self.known.clear()
            if len(goal) <= KEPT_LENGTH:
                self.known[goal] = found
        return found


def read_goal(module: Module, text: Any) -> tuple[Any, dict[str, Var]]:
    quotes = module.flags.get("double_quotes", "string"), module.flags.get("back_quotes", "codes")
    try:
        return read_term(text, module.operators, *quotes)
    except ReadError as fault:
        raise LoadError([syntax_diagnostic("<goal>", fault)]) from None


def with_inputs(term: Any, variables: dict[str, Var], inputs: dict[str, Any], goal: Any) -> Any:
    """The term after a unification for each input. `goal` is what the caller wrote."""
    for name, value in inputs.items():
        if name not in variables:
            raise unknown_input(name, goal)
        term = Term(",", Term("=", variables[name], value), term)
    return term


def unknown_input(name: Any, goal: Any) -> TypeError:
    return TypeError(f"the goal has no variable {name}: {goal}")


def named_variables(term: Any) -> dict[str, Var]:
    """The variables of a goal that was built as a term. Answers need their names to differ."""
    variables: dict[str, Var] = {}
    for variable in variable_counts(term):
        if variable.name in variables and not variable.name.startswith("_"):
            raise ValueError(
                f"two variables of the goal are named {variable.name}; use one Var for both"
            )
        if variable.name != "_":
            variables.setdefault(variable.name, variable)
    return variables
