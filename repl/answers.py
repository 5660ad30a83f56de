"""An answer as a line of text or JSON."""

from math import isfinite
from typing import Any

from logic import Answer, KnowledgeBase, Var
from logic.syntax.writer import write_term

BINDING_PRIORITY = 699
JSON_DEPTH = 100  # lists nested deeper are given as text
JSON_INTEGER_BITS = 10_000


def _names(answer: Answer) -> dict[Var, str]:
    return {value: name for name, value in reversed(answer.items()) if isinstance(value, Var)}


def _written(kb: KnowledgeBase, value: Any, names: dict[Var, str], priority: int) -> str:
    operators = kb.program.user.operators
    return write_term(
        value,
        operators,
        quoted=True,
        numbervars=True,
        priority=priority,
        spacing="next_argument",
        variable_names=names,
    )


def as_text(kb: KnowledgeBase, answer: Answer) -> str:
    names = _names(answer)
    bindings = [
        f"{name} = {_written(kb, value, names, BINDING_PRIORITY)}"
        for name, value in answer.items()
        if not (isinstance(value, Var) and names[value] == name)
    ]
    return ", ".join(bindings) or "true"


def as_json(kb: KnowledgeBase, answer: Answer) -> str:
    """Atoms and strings are strings, numbers numbers, lists arrays; any other term is its text."""
    import json

    names = _names(answer)

    def value_of(term: Any, depth: int) -> Any:
        if isinstance(term, str) or (type(term) is float and isfinite(term)):
            return term
        if type(term) is int and term.bit_length() < JSON_INTEGER_BITS:
            return term
        if type(term) is list and depth < JSON_DEPTH:
            return [value_of(item, depth + 1) for item in term]
        return _written(kb, term, names, 1200)

    return json.dumps({name: value_of(v, 0) for name, v in answer.items()}, ensure_ascii=False)
