"""The two special symbols, and the order of an alphabet."""

from collections.abc import Container, Iterable
from enum import Enum
from itertools import count
from typing import Any

EMPTY = None
"""The symbol of a move that reads nothing."""


class Wildcard(Enum):
    OTHER = "other"

    def __repr__(self) -> str:
        return self.name


OTHER = Wildcard.OTHER
"""Stands for every symbol that the automaton's alphabet does not name."""


def in_order(symbols: Iterable[Any]) -> list[Any]:
    """The distinct symbols, sorted if they can be, and `OTHER` last."""
    distinct = dict.fromkeys(symbols)
    named = [symbol for symbol in distinct if symbol is not OTHER]
    try:
        named = sorted(named)
    except TypeError:
        named.sort(key=repr)
    return named + [OTHER] * (OTHER in distinct)


def example(symbol: Any, alphabet: Container[Any]) -> Any:
    """The symbol itself, or for `OTHER` a character that it stands for."""
    if symbol is not OTHER:
        return symbol
    return next(character for character in map(chr, count(ord("a"))) if character not in alphabet)
