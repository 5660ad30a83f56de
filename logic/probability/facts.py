"""Reading a model's facts and rules from a knowledge base, and putting results back."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from logic.api.errors import explained
from logic.builtins.loader import Sources
from logic.engine.clauses import clauses_of, decode, position_of
from logic.engine.errors import PrologError
from logic.engine.program import Module, Program
from logic.engine.query import Budget, solve_once
from logic.probability.errors import ProbabilityError
from logic.syntax.terms import Term, Var, variable_counts
from logic.syntax.writer import write_term

if TYPE_CHECKING:
    from logic import KnowledgeBase


def to_name(term: Any) -> Any:
    """A term as a hashable name: with tuples for lists."""
    return tuple(map(to_name, term)) if type(term) is list else term


def to_term(name: Any) -> Any:
    """Undoes `to_name`. Python's truth values become `true` and `false`."""
    if isinstance(name, bool):
        return "true" if name else "false"
    return list(map(to_term, name)) if isinstance(name, tuple | list) else name


def shown(name: Any) -> str:
    """A name or term as Prolog writes it."""
    return write_term(to_term(name), quoted=True)


def pairs(mapping: Mapping[Any, Any], sign: str = "-") -> list[Term]:
    """A mapping as a list of `Key-Value`, and likewise the mappings in it."""
    return [
        Term(sign, to_term(key), pairs(value) if isinstance(value, Mapping) else to_term(value))
        for key, value in mapping.items()
    ]


def from_pairs(term: Any, sign: str, shape: str) -> dict[Hashable, Any]:
    """The mapping in a list of `Key-Value`, or of pairs with another sign."""
    found: dict[Hashable, Any] = {}
    for item in term if type(term) is list else [None]:
        if type(item) is not Term or item.name != sign or len(item.args) != 2:
            raise ProbabilityError(f"expected a list of {shape}, found {shown(term):.80}")
        key, value = map(to_name, item.args)
        if key in found and (sign == "-" or found[key] != value):
            raise ProbabilityError(f"{key} is given twice, as {found[key]} and as {value}")
        found[key] = value
    return found


def result_rows(results: Mapping[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """A row for each innermost value of nested mappings, after the keys that lead to it."""
    for key, value in results.items():
        rests = result_rows(value) if isinstance(value, Mapping) else [(to_term(value),)]
        yield from ((to_term(key), *rest) for rest in rests)


def add_results(kb: KnowledgeBase, name: str, results: Mapping[Any, Any]) -> None:
    """Make results the facts of `name`, as `{"rain": {"yes": 0.2}}` gives `name(rain, yes, 0.2)`.

    They replace the facts that it had.
    """
    rows = list(result_rows(results))
    if rows:
        kb.holds("retractall(Old)", Old=Term(name, *(Var() for _ in rows[0])))
        kb.add_facts(name, rows)


def source_text(facts: Iterable[Term]) -> str:
    return "".join(f"{write_term(fact, quoted=True, spacing='next_argument')}.\n" for fact in facts)


class Facts:
    """The predicates that one module sees."""

    def __init__(self, program: Program, module: Module, budget: Budget) -> None:
        self.program, self.module, self.budget = program, module, budget

    @classmethod
    def of(cls, source: KnowledgeBase | Facts) -> Facts:
        if isinstance(source, Facts):
            return source
        return cls(source.program, source.program.user, source.budget(None, None))

    def once(self, template: Any, goal: Any) -> Any:
        """The template's instance for the goal's first answer, or None."""
        try:
            return solve_once(self.program, self.module, goal, template, self.budget)
        except PrologError as error:
            raise explained(self.program, error) from None

    def all(self, template: Any, goal: Any) -> list[Any]:
        found = Var()
        return list(self.once(found, Term("findall", template, goal, found)))

    def defines(self, name: str, arity: int) -> bool:
        return self.once([], Term("current_predicate", Term("/", name, arity))) is not None

    def rows(self, name: str, arity: int, needed_for: str = "") -> list[list[Any]]:
        """The arguments of each answer. With `needed_for`, there must be one."""
        arguments = [Var() for _ in range(arity)]
        goal = Term(name, *arguments)
        rows = self.all(arguments, goal) if self.defines(name, arity) else []
        if needed_for and not rows:
            raise ProbabilityError(f"{needed_for} needs {name}/{arity}, which has no answers")
        if variable_counts(rows):
            row = next(row for row in rows if variable_counts(row))
            raise self.fault(Term(name, *row), f"{Term(name, *row)} has an unbound variable")
        return rows

    def number(self, term: Any, fact: Term) -> float:
        """The value of a number, or of an expression such as 1/3, in a fact."""
        try:
            if type(term) is float or type(term) is int:
                return float(term)
            value = Var()
            return float(self.once(value, Term("is", value, term)))
        except PrologError, OverflowError:
            raise self.fault(fact, f"{fact}: {term} is not a number") from None

    def probability(self, term: Any, fact: Term) -> float:
        value = self.number(term, fact)
        if not 0 <= value < float("inf"):
            raise self.fault(fact, f"{fact}: {value:g} is not a probability")
        return value

    @contextmanager
    def blaming(self, head: Term) -> Iterator[None]:
        """Give the place of a fact to an error inside."""
        try:
            yield
        except ProbabilityError as fault:
            if type(fault) is not ProbabilityError:
                raise
            raise self.fault(head, fault) from None

    def fault(self, head: Term, cause: object) -> ProbabilityError:
        """An error at the first clause that could give this head."""
        with self.program:
            predicate = self.program.predicate(self.module, head.name, len(head.args))
            clauses = clauses_of(self.program, predicate) if predicate.is_defined else []
            heads = [decode(self.program, predicate, clause)[:-1] for clause in clauses]
            number = Var()
            found = self.once(number, Term("nth0", number, heads, list(head.args)))
            return ProbabilityError(f"{'' if found is None else self.place(clauses[found])}{cause}")

    def place(self, clause: int) -> str:
        """`FILE:LINE: `, or nothing for an asserted clause."""
        source, line = position_of(self.program, clause)
        return f"{self.program.state(Sources).numbered[source].name}:{line}: " if source else ""
