"""What the builtins of library(probability) and library(mdp) have in common."""

from typing import Any

from logic.bridge import fresh_seed
from logic.engine.errors import domain_error
from logic.probability.facts import Facts, to_name
from logic.syntax.terms import Term


def facts_in(machine: Any, module: str) -> Facts:
    return Facts(machine.program, machine.program.module(module), machine.budget)


def options_of(options: list[Any], *known: str) -> dict[str, Any]:
    """Options such as `seed(1)` as keyword arguments. The first of a name counts."""
    for option in options:
        if type(option) is not Term or len(option.args) != 1 or option.name not in known:
            raise domain_error(Term("option", list(known)), option)
    return {option.name: to_name(option.args[0]) for option in reversed(options)}


def seeded(machine: Any, chosen: dict[str, Any]) -> dict[str, Any]:
    """The options of a method that draws random numbers."""
    return chosen if "seed" in chosen else chosen | {"seed": fresh_seed(machine)}
