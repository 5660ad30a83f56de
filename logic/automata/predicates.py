"""The builtins behind library(automata)."""

from typing import Any

from logic.automata.automaton import Automaton
from logic.automata.facts import arguments, exact, facts, terms, to_term
from logic.bridge import FILE, served
from logic.engine.errors import domain_error, instantiation_error, type_error
from logic.engine.foreign import ATOM, ITEMS, MACHINE, OUT, TERM, builtin, host_builtin
from logic.syntax.terms import String, Term, Var, is_compound

OPERATIONS = ("determinize", "minimize", "trim", "product", "union", "difference")


def checked_list(term: Any) -> list[Any]:
    if type(term) is not list:
        raise type_error("list", term)
    return term


def ground(term: Any) -> Any:
    pending = [term]
    while pending:
        part = pending.pop()
        if type(part) is Var:
            raise instantiation_error()
        if type(part) in (list, Term):
            pending += part.args if type(part) is Term else part
    return term


def from_term(term: Any) -> Automaton:
    if not is_compound(term, "automaton", 3):
        raise type_error("automaton", term)
    transitions, start, finals = ground(term).args
    for transition in checked_list(transitions):
        if type(transition) is not list or len(transition) != 3:
            raise type_error("transition", transition)
    return Automaton(*arguments(transitions, start, checked_list(finals), exact))


AUTOMATON = TERM.refined("automaton", lambda _, term: from_term(term))


def as_term(automaton: Automaton) -> Term:
    return Term("automaton", *terms(automaton))


@builtin("$automaton_accepts", MACHINE, AUTOMATON, TERM)
@served
def accepts(_: Any, automaton: Automaton, word: Any) -> bool:
    """Automaton accepts a ground word."""
    return automaton.accepts(word if isinstance(word, str) else map(exact, checked_list(word)))


@builtin("$regex_automaton", MACHINE, TERM, OUT)
@served
def from_regex(_: Any, text: str) -> Term:
    """Automaton is that of a regular expression."""
    return as_term(Automaton.from_regex(text))


@builtin("$automaton_operation", MACHINE, ATOM, ITEMS, OUT)
@served
def operation(_: Any, name: str, operands: list[Any]) -> Term:
    """Result is what the method of this name makes of the automata."""
    if name not in OPERATIONS:
        raise domain_error("automaton_operation", name)
    return as_term(getattr(Automaton, name)(*map(from_term, operands)))


@builtin("$automaton_complement", MACHINE, AUTOMATON, ITEMS, OUT)
@served
def complement(_: Any, automaton: Automaton, symbols: list[Any]) -> Term:
    """Complement accepts the other words over Automaton's symbols and these."""
    return as_term(automaton.complement(map(exact, ground(symbols))))


@builtin("$automata_counterexample", MACHINE, AUTOMATON, AUTOMATON, OUT)
@served
def counterexample(_: Any, first: Automaton, second: Automaton) -> Any:
    """Word is accepted by just one of the automata."""
    return to_term(first.counterexample(second))


@builtin("$automaton_facts", AUTOMATON, OUT)
def to_facts(automaton: Automaton) -> list[Term]:
    """Facts describe Automaton."""
    return facts(automaton, "transition", "start", "final")


@builtin("$automaton_dot", AUTOMATON, OUT)
def dot(automaton: Automaton) -> String:
    """String is the state diagram in DOT."""
    return String(automaton.diagram().dot())


@host_builtin("$draw_automaton", MACHINE, AUTOMATON, FILE)
@served
def draw(_: Any, automaton: Automaton, path: Any) -> None:
    """Saves the state diagram."""
    automaton.diagram().save(path)
