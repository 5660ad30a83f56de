"""Unrolls a cyclic term, for a writer that stops at some depth anyway."""

from typing import Any

from logic.syntax.terms import Term, Var, is_compound

DEEPEST = 100  # past this a cyclic term is written as it came


def unrolled(term: Any, depth: int) -> Any:
    """A finite term that is like `@(Template, [S_1 = Part, ...])` to this depth, or else `term`."""
    if not (0 < depth <= DEEPEST and is_compound(term, "@", 2) and type(term.args[1]) is list):
        return term
    template, equations = term.args
    parts = dict(each.args for each in equations if _names_cycle(each))
    done: dict[tuple[int, int], Any] = {}

    def unroll(part: Any, left: int) -> Any:
        part = parts.get(part, part) if type(part) is Var else part
        if left < 0 or type(part) not in (Term, list):
            return part
        if (id(part), left) not in done:
            inner = [unroll(each, left - 1) for each in getattr(part, "args", part)]
            done[id(part), left] = inner if type(part) is list else Term(part.name, *inner)
        return done[id(part), left]

    return unroll(template, depth + 1) if parts else term


def _names_cycle(term: Any) -> bool:
    variable = term.args[0] if is_compound(term, "=", 2) else None
    return type(variable) is Var and str(variable.name).startswith("S_")
