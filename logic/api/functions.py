"""Defining a predicate by a Python function, from what its signature says."""

import inspect
import re
from annotationlib import Format
from collections.abc import Callable
from typing import Any

from logic.api.callbacks import PROPERTY, Callback
from logic.api.facts import add_rule
from logic.builtins.definitions import own, undefine
from logic.engine.errors import permission_error
from logic.engine.program import Program
from logic.syntax.terms import Term, Var

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_ADMITS_UNBOUND = re.compile(r"\b(Var|Any|object)\b")


def define(
    program: Program,
    function: Callable[..., Any],
    name: str | None,
    arity: int | None,
    has_result: bool,
) -> None:
    """Define a predicate for each number of arguments that the function takes, or for `arity`."""
    _check_kind(function, has_result)
    if name is None:
        name = getattr(function, "__name__", "")
        if not name.isidentifier():
            raise TypeError(f"{function!r} has no name for its predicate; give name=")
    if arity is not None and arity < has_result:
        raise ValueError(f"arity cannot be {arity}")
    parameters = _parameters(function)
    counts = _counts(name, parameters) if arity is None else [arity - has_result]
    positional = [each for each in parameters or () if each.kind in _POSITIONAL]
    free = {place for place, each in enumerate(positional) if _admits_unbound(each)}
    for count in counts:
        needed = tuple(place for place in range(count) if place not in free)
        _install(program, Callback(function, name, count, has_result, needed))


def _check_kind(function: Any, has_result: bool) -> None:
    if not callable(function):
        raise TypeError(f"expected a function, found {function!r}; a name is given as name=")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError(f"{function.__name__} is asynchronous, and a query cannot await it")
    if inspect.isgeneratorfunction(function) and not has_result:
        raise TypeError(f"{function.__name__} is a generator; use kb.function for its answers")


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter] | None:
    try:
        return list(
            inspect.signature(function, annotation_format=Format.STRING).parameters.values()
        )
    except ValueError:
        return None


def _counts(name: str, parameters: list[inspect.Parameter] | None) -> range:
    if parameters is None or any(each.kind is each.VAR_POSITIONAL for each in parameters):
        raise TypeError(f"cannot tell how many arguments {name} takes; give arity=")
    required = [p for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    for each in required:
        if each.kind is each.KEYWORD_ONLY:
            raise TypeError(f"{name} needs the keyword {each.name}, which a goal cannot give")
    return range(len(required), sum(each.kind in _POSITIONAL for each in parameters) + 1)


def _admits_unbound(parameter: inspect.Parameter) -> bool:
    """By the annotation's text, as its names may not be defined. `list[Any]` does not admit one."""
    return (
        _ADMITS_UNBOUND.search(re.sub(r"\b(list|dict|tuple)\[.*\]", "", str(parameter.annotation)))
        is not None
    )


def _install(program: Program, callback: Callback) -> None:
    """A function takes the place of an earlier function, but never of clauses."""
    arguments = [Var() for _ in range(callback.count + callback.has_result)]
    predicate = program.predicate(program.user, callback.name, len(arguments))
    if program.clause_count(predicate) and PROPERTY not in predicate.properties:
        raise permission_error("redefine", "procedure", predicate.indicator)
    undefine(program, predicate)
    own(program, program.user, predicate.functor).properties.add(PROPERTY)
    head = Term(callback.name, *arguments) if arguments else callback.name
    add_rule(program, predicate, [*arguments, Term("$call_python", callback, head)], 0)
