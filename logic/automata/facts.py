"""Automata as Prolog terms and facts.

The label `[]` is an empty move, and `except(Symbols)` reads any symbol but those.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any

from logic.automata.symbols import EMPTY, OTHER, in_order
from logic.syntax.terms import Term, is_compound
from logic.syntax.writer import write_term

if TYPE_CHECKING:
    from logic.automata.automaton import Automaton

Key = Callable[[Any], Hashable]


class Exact(str):
    """A term as a state or symbol. Python takes 1.0 for 1 and "a" for a, and Prolog does not."""

    term: Any

    def __eq__(self, other: object) -> bool:
        return type(other) is Exact and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def exact(term: Any) -> Hashable:
    if type(term) is int or (type(term) is str and term):
        return term
    key = Exact(write_term(term, quoted=True))
    key.term = term
    return key


def natural(term: Any) -> Hashable:
    """A term as a Python user would write a state or symbol: with tuples for lists."""
    return tuple(map(natural, term)) if type(term) is list else term


def to_term(value: Any) -> Any:
    """Undoes `exact` and `natural`, and makes lists of the states that operations give."""
    if type(value) is Exact:
        return value.term
    if isinstance(value, tuple | frozenset):
        return [to_term(part) for part in (value if isinstance(value, tuple) else in_order(value))]
    return value


def arguments(
    transitions: Iterable[Any], start: Any, finals: Iterable[Any], key: Key
) -> tuple[list[Any], Any, list[Any], list[Any]]:
    """What `Automaton` takes, from the terms of an automaton."""
    triples: list[Any] = []
    wild = []
    alphabet: dict[Hashable, None] = {OTHER: None}
    for source, label, target in transitions:
        if is_compound(label, "except", 1) and type(label.args[0]) is list:
            excluded = dict.fromkeys(map(key, label.args[0]))
            wild.append((key(source), excluded, key(target)))
            alphabet |= excluded
        elif label == []:
            triples.append((key(source), EMPTY, key(target)))
        else:
            triples.append((key(source), symbol := key(label), key(target)))
            alphabet[symbol] = None
    for source, excluded, target in wild:
        triples += [(source, symbol, target) for symbol in alphabet if symbol not in excluded]
    return triples, key(start), [key(state) for state in finals], list(alphabet)[1:]


def terms(automaton: Automaton) -> tuple[list[list[Any]], Any, list[Any]]:
    """The transitions, start and final states, as terms."""
    wild: dict[tuple[Any, Any], set[Any]] = {
        (source, target): set() for source, read, target in automaton.transitions if read is OTHER
    }
    transitions = []
    for source, symbol, target in automaton.transitions:
        if symbol is not EMPTY and (source, target) in wild:
            wild[source, target].add(symbol)
        else:
            transitions.append((source, () if symbol is EMPTY else symbol, target))
    for (source, target), read in wild.items():
        excluded = [to_term(symbol) for symbol in automaton.alphabet if symbol not in read]
        transitions.append((source, Term("except", excluded), target))
    states = dict.fromkeys([automaton.start, *(target for _, _, target in automaton.transitions)])
    states |= dict.fromkeys(in_order(automaton.finals - states.keys()))
    finals = [to_term(state) for state in states if state in automaton.finals]
    return list(map(to_term, transitions)), to_term(automaton.start), finals


def facts(automaton: Automaton, transition: str, start: str, final: str) -> list[Term]:
    transitions, first, finals = terms(automaton)
    return [
        Term(start, first),
        *(Term(final, state) for state in finals),
        *(Term(transition, *triple) for triple in transitions),
    ]
