"""Words against a graph: acceptance, an accepting run, and all accepted words."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from typing import Any

from logic.automata.errors import AutomatonError
from logic.automata.graph import NO_SYMBOL, Graph
from logic.automata.subsets import Subsets
from logic.automata.symbols import OTHER
from logic.limits import check_time

CHUNK = 1 << 14
"""Symbols read between two chances to notice Ctrl-C or a spent budget."""


class Reader:
    """Tests words, and gets faster as it learns the subsets that they pass through."""

    def __init__(self, graph: Graph, columns: dict[Any, int]) -> None:
        self.columns = columns
        # No move has the column past the last, so it leads to the empty set.
        self.foreign = columns.get(OTHER, graph.width)
        self.subsets = Subsets(graph, cache=True)
        self.of_byte = self.numbered(range(256))
        self.of_ascii = self.numbered(map(chr, range(128)))

    def numbered(self, symbols: Iterable[Any]) -> array[int]:
        symbols = list(symbols)
        try:
            return array("i", map(self.columns.get, symbols, repeat(self.foreign)))
        except TypeError as error:
            raise AutomatonError(f"a word's symbols must be hashable: {error}") from None

    def accepts(self, word: Iterable[Any]) -> bool:
        subsets, subset = self.subsets, 0
        for chunk in chunks(word):
            check_time()
            if isinstance(chunk, bytes):
                subset = subsets.read_bytes(subset, chunk, self.of_byte)
            elif isinstance(chunk, str) and chunk.isascii():
                subset = subsets.read_bytes(subset, chunk.encode(), self.of_ascii)
            else:
                subset = subsets.read(subset, self.numbered(chunk))
            if not subsets.members(subset):
                return False
        return bool(subsets.accepting[subset])


def chunks(word: Iterable[Any]) -> Iterator[Iterable[Any]]:
    if isinstance(word, str | bytes):
        return (word[start : start + CHUNK] for start in range(0, len(word), CHUNK))
    symbols = iter(word)
    return iter(lambda: list(islice(symbols, CHUNK)), [])


def accepting_run(graph: Graph, word: array[int]) -> list[tuple[int, int, int]] | None:
    """The fewest `(source, column, target)` moves that accept a word of columns."""
    parents: dict[tuple[int, int], tuple[int, int]] = {(0, 0): (0, 0)}
    queue = [(0, 0)]
    for node in queue:
        check_time()
        state, read = node
        if read == len(word) and graph.accepting[state]:
            moves = []
            while node != (0, 0):
                source, before = parents[node]
                moves.append((source, word[before] if before < node[1] else NO_SYMBOL, node[0]))
                node = source, before
            return moves[::-1]
        children = [(target, read) for target in graph.successors(state, NO_SYMBOL)]
        if read < len(word):
            children += [(target, read + 1) for target in graph.successors(state, word[read])]
        for child in children:
            if child not in parents:
                parents[child] = node
                queue.append(child)
    return None


def accepted_words(
    graph: Graph, columns: dict[Any, int], length: int | None
) -> Iterator[tuple[Any, ...]]:
    """The words of one length or of all, shortest first and then in the order of `columns`."""
    backward = graph.reversed()
    useful = graph.reachable([0])
    subsets = Subsets(graph)
    # finishing[n] holds the states from which exactly n more symbols can be accepted.
    finishing = [backward.reachable(graph.finals, NO_SYMBOL) & useful]
    while finishing[-1] and (length is None or len(finishing) <= length + 1):
        if 0 in finishing[-1] and length in (None, len(finishing) - 1):
            yield from words_through(subsets, columns, finishing)
        moves = (move for state in finishing[-1] for move in backward.moves_from(state))
        sources = (source for column, source in moves if column != NO_SYMBOL)
        finishing.append(backward.reachable(sources, NO_SYMBOL) & useful)


def words_through(
    subsets: Subsets, columns: dict[Any, int], finishing: list[set[int]]
) -> Iterator[tuple[Any, ...]]:
    """The words of length `len(finishing) - 1`. No branch that is entered is a dead end."""
    word: list[Any] = []
    pending: list[tuple[int, Any, int]] = [(0, None, 0)]
    while pending:
        check_time()
        read, symbol, subset = pending.pop()
        if read:
            word[read - 1 :] = [symbol]
        left = len(finishing) - 1 - read
        if not left:
            yield tuple(word)
            continue
        for symbol, column in reversed(columns.items()):
            target = subsets.step(subset, column)
            if not finishing[left - 1].isdisjoint(subsets.members(target)):
                pending.append((read + 1, symbol, target))
