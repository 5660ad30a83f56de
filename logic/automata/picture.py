"""The state diagram of an automaton."""

from collections.abc import Container, Iterable, Sequence
from itertools import groupby
from typing import Any

from logic.automata.symbols import EMPTY, OTHER, in_order
from logic.diagram import Diagram


def state_label(state: Any) -> str:
    if isinstance(state, frozenset):
        return "{" + ", ".join(map(state_label, in_order(state))) + "}" if state else "∅"
    if isinstance(state, tuple):
        return "(" + ", ".join(map(state_label, state)) + ")"
    return str(state)


def symbol_label(symbol: Any) -> str:
    if symbol is EMPTY:
        return "ε"
    text = str(symbol)
    return repr(text) if text in (",", "ε", "any") or text.isspace() else text


def abridged(symbols: Sequence[Any]) -> str:
    """The symbols, with four or more successive characters written as a range."""
    labels = []
    for start, group in groupby(
        enumerate(symbols),
        lambda item: ord(item[1]) - item[0] if type(item[1]) is str and len(item[1]) == 1 else None,
    ):
        run = [symbol_label(symbol) for _, symbol in group]
        labels += run if start is None or len(run) < 4 else [f"{run[0]}-{run[-1]}"]
    return ", ".join(labels)


def arrow_label(symbols: set[Any], alphabet: Sequence[Any]) -> str:
    if OTHER not in symbols:
        return abridged([EMPTY] * (EMPTY in symbols) + in_order(symbols - {EMPTY}))
    missing = abridged([symbol for symbol in alphabet if symbol not in symbols])
    return "ε, " * (EMPTY in symbols) + (f"any but {missing}" if missing else "any")


def draw(
    states: Sequence[Any],
    finals: Container[Any],
    transitions: Iterable[tuple[Any, Any, Any]],
    alphabet: Sequence[Any],
) -> Diagram:
    """The first state is the start. Moves between the same two states share an arrow."""
    diagram = Diagram(rankdir="LR")
    entry = object()
    diagram.node(entry, "", shape="point", style="invis")
    for state in states:
        label = state_label(state)
        shape = "circle" if len(label) <= 6 else "ellipse"
        diagram.node(state, label, shape=shape, peripheries=2 if state in finals else 1)
    diagram.edge(entry, states[0])
    arrows: dict[tuple[Any, Any], set[Any]] = {}
    for source, symbol, target in transitions:
        arrows.setdefault((source, target), set()).add(symbol)
    for (source, target), symbols in arrows.items():
        diagram.edge(source, target, arrow_label(symbols, alphabet))
    return diagram
