"""An answer as text, as JSON or as a row of a table."""

from collections import Counter
from itertools import count, product
from math import isfinite
from string import ascii_uppercase
from typing import Any

from logic import Answer, KnowledgeBase, Term, Var
from logic.syntax.terms import is_compound
from logic.syntax.writer import write_term

BINDING_PRIORITY = 699
GOAL_PRIORITY = 999
TOP_LEVEL_DEPTH = 10
JSON_DEPTH = 100  # lists nested deeper are given as text
JSON_INTEGER_BITS = 10_000


class _Page:
    """An answer's terms, with one name for each variable: the goal's own, `_A`, or `_`."""

    def __init__(self, kb: KnowledgeBase, answer: Answer, depth: int = 0) -> None:
        self.operators, self.depth = kb.program.user.operators, depth
        self.residuals = answer.residuals
        self.names: dict[Var, str] = {}
        self.values = dict(answer)
        for name, value in answer.items():
            if isinstance(value, Var):
                self.names.setdefault(value, name)
            elif _is_cyclic(value):
                self._unfold(name, *value.args)
        letters = (f"_{''.join(p)}" for n in count(1) for p in product(ascii_uppercase, repeat=n))
        fresh = (name for name in letters if name not in self.values)
        for variable, times in _occurrences([*self.values.values(), *self.residuals]).items():
            if variable not in self.names:
                self.names[variable] = next(fresh) if times > 1 else "_"

    def _unfold(self, name: str, template: Any, equations: list[Term]) -> None:
        """Give a cyclic value as equations, as in `X = f(X)`."""
        self.values[name] = template
        for variable, part in (equation.args for equation in equations):
            spare = (f"_S{n}" for n in count(1) if f"_S{n}" not in self.values)
            self.names[variable] = name if variable is template else next(spare)
            self.values[self.names[variable]] = part

    def text(self, term: Any, priority: int) -> str:
        if priority == BINDING_PRIORITY and type(term) is str and self.operators.is_operator(term):
            return f"({self.text(term, 1200)})"
        return write_term(
            term,
            self.operators,
            quoted=True,
            numbervars=True,
            priority=priority,
            max_depth=self.depth,
            spacing="next_argument",
            variable_names=self.names,
        )

    def bindings(self, chains_equals: bool) -> list[str]:
        """Variables that are one are chained, as in `X = Y, Y = Z`; others if that is asked."""
        groups: dict[Any, list[str]] = {}
        texts = {name: self.text(value, BINDING_PRIORITY) for name, value in self.values.items()}
        for name, value in self.values.items():
            is_whole = "..." not in texts[name] and not _occurrences(value)
            key = texts[name] if chains_equals and is_whole else (name,)
            groups.setdefault(value if isinstance(value, Var) else key, []).append(name)
        lines = []
        for key, names in groups.items():
            sides = names if isinstance(key, Var) else [*names, texts[names[0]]]
            lines.append(", ".join(map("{} = {}".format, sides, sides[1:], strict=False)))
        return [line for line in lines if line]

    def conditions(self) -> list[str]:
        return [self.text(_unqualified(goal), GOAL_PRIORITY) for goal in self.residuals]


def _is_cyclic(value: Any) -> bool:
    """Whether it has the form in which a cyclic term leaves the engine."""
    match value:
        case Term("@", (_, [Term("=", (Var() as first, _)), *_])):
            return first.name == "S_1"
    return False


def _occurrences(term: Any) -> Counter[Var]:
    """Which variables occur once and which more often. A shared part is walked only twice."""
    counts: Counter[Var] = Counter()
    visits: Counter[int] = Counter()
    pending = [term]
    while pending:
        part = pending.pop()
        if isinstance(part, Var):
            counts[part] += 1
        elif isinstance(part, Term | list) and visits[id(part)] < 2:
            visits[id(part)] += 1
            pending.extend(reversed(part.args if isinstance(part, Term) else part))
    return counts


def _unqualified(goal: Any) -> Any:
    """A residual goal without the qualifiers that typing it in would add."""

    def plain(term: Any) -> Any:
        return term.args[1] if is_compound(term, ":", 2) and term.args[0] == "user" else term

    if is_compound(goal, ":", 2) and goal.args[0] in ("user", "clpfd", "clpb", "dif", "when"):
        goal = goal.args[1]
    if is_compound(goal, "freeze", 2) or is_compound(goal, "when", 2):
        return Term(goal.name, goal.args[0], plain(goal.args[1]))
    return goal


def as_top_level(kb: KnowledgeBase, answer: Answer, depth: int = TOP_LEVEL_DEPTH) -> str:
    """As SWI-Prolog's top level has it, but for the last `.` or `;`. Depth 0 shortens nothing."""
    page = _Page(kb, answer, depth)
    return ",\n".join(page.bindings(True) + page.conditions()) or "true"


def as_text(kb: KnowledgeBase, answer: Answer) -> str:
    """On one line, and in full."""
    page = _Page(kb, answer)
    return ", ".join(page.bindings(False) + page.conditions()) or "true"


def as_conditions(kb: KnowledgeBase, answer: Answer) -> str:
    return ", ".join(_Page(kb, answer).conditions())


def as_row(kb: KnowledgeBase, answer: Answer) -> list[Any]:
    """Atoms, strings and numbers as they are, and any other term as its text."""
    page = _Page(kb, answer)
    return [v if isinstance(v, str | int | float) else page.text(v, 1200) for v in answer.values()]


def as_cells(kb: KnowledgeBase, answer: Answer) -> list[str]:
    """The text of each value as the top level shortens it, then of the residual goals, if any."""
    page = _Page(kb, answer, TOP_LEVEL_DEPTH)
    cells = [page.text(value, GOAL_PRIORITY) for value in answer.values()]
    return [*cells, ", ".join(page.conditions())] if answer.residuals else cells


def as_json(kb: KnowledgeBase, answer: Answer) -> str:
    """Atoms and strings are strings, numbers numbers, lists arrays; any other term is its text.

    Residual goals, if there are any, go under "residuals", which is no variable's name.
    """
    import json

    page = _Page(kb, answer)

    def value_of(term: Any, depth: int) -> Any:
        if isinstance(term, str) or (type(term) is float and isfinite(term)):
            return term
        if type(term) is int and term.bit_length() < JSON_INTEGER_BITS:
            return term
        if type(term) is list and depth < JSON_DEPTH:
            return [value_of(item, depth + 1) for item in term]
        return page.text(term, 1200)

    fields = {name: value_of(value, 0) for name, value in answer.items()}
    if answer.residuals:
        fields["residuals"] = page.conditions()
    return json.dumps(fields, ensure_ascii=False)
