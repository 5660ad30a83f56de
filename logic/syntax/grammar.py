"""Translates grammar rules (`-->`) into clauses.

`module` is the module that the clause is for: a nonterminal qualified with it needs no qualifier.
"""

from typing import Any

from logic.syntax.terms import LIST_FUNCTOR, String, Term, Var, is_compound, prepend

SEQUENCES = (",", "->", "*->")
ALTERNATIVES = (";", "|")
# What a rule's body gives a meaning to, and so no rule can define.
RESERVED = {("!", 0), ("{}", 0), ("{}", 1), ("\\+", 1), (LIST_FUNCTOR, 2)} | {
    (name, 2) for name in (*SEQUENCES, *ALTERNATIVES)
}


class GrammarError(Exception):
    """A rule has no translation. `term` is the formal part of the error term."""

    def __init__(self, term: object) -> None:
        super().__init__(term)
        self.term = term


def translate_rule(rule: Term, module: str | None = None) -> Term:
    """The clause for `Head --> Body` or `Head, Pushback --> Body`."""
    head, body = rule.args
    start, end = Var(), Var()
    if not is_compound(head, ",", 2):
        return Term(":-", _head(head, start, end), translate_body(body, start, end, module))
    head, pushback = head.args
    middle = Var()
    return Term(
        ":-",
        _head(head, start, end),
        Term(
            ",",
            translate_body(body, start, middle, module),
            translate_body(pushback, end, middle, module),
        ),
    )


def translate_body(body: object, start: object, end: object, module: str | None = None) -> Any:
    """The goal that holds when `body` describes the list `start` up to its tail `end`."""
    goals: list[Any] = []
    # A task is a part to translate, or the name of a connective that joins finished goals.
    tasks: list[Any] = [(body, start, end, module)]
    while tasks:
        task = tasks.pop()
        if isinstance(task, str):
            arity = 1 if task == "\\+" else 2
            goals[-arity:] = [Term(task, *goals[-arity:])]
            continue
        part, start, end, qualifier = task
        match part:
            case Term(":", (qualifier, inner)):
                tasks.append((inner, start, end, qualifier))
            case Term(name, (left, right)) if name in SEQUENCES:
                middle = Var()
                tasks += [name, (right, middle, end, qualifier), (left, start, middle, qualifier)]
            case Term(name, (left, right)) if name in ALTERNATIVES:
                tasks += [";", (right, start, end, qualifier), (left, start, end, qualifier)]
            case Term("\\+", (inner,)):
                tasks += [",", ([], end, start, None), "\\+", (inner, start, Var(), qualifier)]
            case _:
                goals.append(
                    _primitive(part, start, end, None if qualifier == module else qualifier)
                )
    return goals[0]


def _primitive(part: Any, start: object, end: object, qualifier: object) -> Term:
    def qualified(goal: Any) -> Any:
        return goal if qualifier is None else Term(":", qualifier, goal)

    match part:
        case Var():
            return Term("phrase", qualified(part), start, end)
        case String():
            return Term("=", start, prepend([ord(character) for character in part], end))
        case list():
            return Term("=", start, prepend(part, end))
        case Term("[|]", (_, tail)):
            while is_compound(tail, LIST_FUNCTOR, 2):
                tail = tail.args[1]
            if not isinstance(tail, Var | list):
                raise GrammarError(Term("type_error", "list_or_partial_list", part))
            return Term("$append", part, end, start)
        case "!":
            return Term(",", "!", Term("=", end, start))
        case "{}":
            return Term(",", "true", Term("=", end, start))
        case Term("{}", (goal,)):
            return Term(",", qualified(goal), Term("=", end, start))
    nonterminal: Term = qualified(_extend(part, start, end))
    return nonterminal


def _head(head: Any, start: Var, end: Var) -> Term:
    qualifiers = []
    while is_compound(head, ":", 2):
        qualifiers.append(head.args[0])
        head = head.args[1]
    if isinstance(head, Var):
        raise GrammarError("instantiation_error")
    refusal = Term("permission_error", "define", "dcg_nonterminal", head)
    if isinstance(head, list) and head:
        raise GrammarError(refusal)
    extended = _extend(head, start, end)
    if (extended.name, len(extended.args) - 2) in RESERVED:
        raise GrammarError(refusal)
    for qualifier in reversed(qualifiers):
        extended = Term(":", qualifier, extended)
    return extended


def _extend(nonterminal: object, start: object, end: object) -> Term:
    if isinstance(nonterminal, Term):
        return Term(nonterminal.name, *nonterminal.args, start, end)
    if type(nonterminal) is str:
        return Term(nonterminal, start, end)
    raise GrammarError(Term("type_error", "callable", nonterminal))
