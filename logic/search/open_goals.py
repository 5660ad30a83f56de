"""A node of a proof search as an observer sees it."""

from itertools import count
from typing import Any, NamedTuple

from logic.syntax.terms import Term, Var
from logic.syntax.writer import write_term

SHOWN_DEPTH = 10


class OpenGoals(NamedTuple):
    """The `state` of a watched node: its first goals, how many `more` follow, and the values of
    the query's variables so far. `is_resumed` marks the remainder of a step."""

    goals: list[Any]
    more: int
    bindings: dict[str, Any]
    operators: Any
    is_resumed: bool = False

    def __str__(self) -> str:
        values = reversed(self.bindings.items())
        names = {value: name for name, value in values if isinstance(value, Var)}
        _name_variables([self.goals, list(self.bindings.values())], names)

        def text(term: Any, priority: int) -> str:
            options: dict[str, Any] = {"priority": priority, "max_depth": SHOWN_DEPTH}
            return write_term(term, self.operators, quoted=True, variable_names=names, **options)

        parts = [text(goal, 999) for goal in self.goals]
        if self.is_resumed:
            parts[:1] = [f"more of {part}" for part in parts[:1]]
        if self.more:
            parts.append(f"…{self.more}")
        bound = [
            f" {name}={text(value, 699)}"
            for name, value in self.bindings.items()
            if not parts and not isinstance(value, Var)
        ]
        return f"[{', '.join(parts)}]{','.join(bound)}"


def open_goals(
    names: list[str], operators: Any, goals: list[Any], more: int, template: Any
) -> OpenGoals:
    """The `names` are those of the template's first items."""
    bindings = dict(zip(names, template, strict=False)) if names else {}
    return OpenGoals(goals, more, bindings, operators)


def _name_variables(term: Any, names: dict[Var, str]) -> None:
    numbers, pending, seen = count(1), [term], set()
    while pending:
        part = pending.pop()
        if isinstance(part, Var) and part not in names:
            names[part] = f"_{next(numbers)}"
        elif isinstance(part, Term | list) and id(part) not in seen:
            seen.add(id(part))
            pending.extend(reversed(part.args if isinstance(part, Term) else part))
