"""New graphs from old: the subset construction, the product, and the search for a difference."""

from array import array
from collections.abc import Iterable

from logic.automata.graph import NO_SYMBOL, Graph
from logic.automata.subsets import Subsets
from logic.errors import TooLarge
from logic.limits import allowed, check_time

MAX_CELLS = 50_000_000
"""The most numbers (moves and members of subsets, four bytes each) that determinising stores."""

MAX_PAIRS = 5_000_000
"""The most moves in a product, and pairs of subsets in a comparison."""

BATCH = 1 << 14
"""Roughly the moves computed between two checks of the limits and of Ctrl-C."""

Pair = tuple[int, int]


def check_cells(subsets: Subsets, table: int = 0) -> None:
    check_time()
    if subsets.footprint() + table > (most := allowed(MAX_CELLS)):
        raise TooLarge(
            f"the deterministic automaton passed the limit of {most:,} table cells at "
            f"{subsets.count:,} states; words can be tested without determinising"
        )


def check_pairs(count: int) -> None:
    if count > (most := allowed(MAX_PAIRS)):
        raise TooLarge(f"the product of the automata passed the limit of {most:,} pairs")


def deterministic(graph: Graph) -> tuple[Graph, Subsets]:
    """The complete deterministic graph, in breadth-first order, and the subsets behind it."""
    subsets = Subsets(graph)
    table = array("i")
    batch = max(1, min(BATCH, allowed(MAX_CELLS) // graph.size) // (graph.width + 1))
    done = 0
    while done < subsets.count:
        last = min(subsets.count, done + batch)
        table += subsets.rows(done, last)
        done = last
        check_cells(subsets, subsets.count * graph.width)
    return Graph.of_table(table, bytes(subsets.accepting), graph.width), subsets


def product(left: Graph, right: Graph, columns: list[Pair]) -> tuple[Graph, list[Pair]]:
    """The graph that runs both at once, and its states. Each new column is a pair of old ones."""
    partners: dict[int, list[Pair]] = {}
    for column, (ours, theirs) in enumerate(columns):
        partners.setdefault(ours, []).append((column, theirs))
    pairs = [(0, 0)]
    numbers = {(0, 0): 0}
    moves = []
    for source, (p, q) in enumerate(pairs):
        steps = [(NO_SYMBOL, (p, target)) for target in right.successors(q, NO_SYMBOL)]
        for ours, target in left.moves_from(p):
            if ours == NO_SYMBOL:
                steps.append((NO_SYMBOL, (target, q)))
            for column, theirs in partners.get(ours, ()):
                steps += [(column, (target, other)) for other in right.successors(q, theirs)]
        for column, pair in steps:
            if pair not in numbers:
                numbers[pair] = len(pairs)
                pairs.append(pair)
            moves.append((source, column, numbers[pair]))
        check_time()
        check_pairs(len(moves))
    finals = (n for n, (p, q) in enumerate(pairs) if left.accepting[p] and right.accepting[q])
    return Graph.of_moves(moves, len(pairs), finals, len(columns)), pairs


def difference(left: Graph, right: Graph, columns: Iterable[Pair]) -> list[Pair] | None:
    """A shortest word of column pairs that just one of the graphs accepts."""
    ours, theirs = Subsets(left), Subsets(right)
    parents: dict[Pair, tuple[Pair, Pair] | None] = {(0, 0): None}
    queue = [(0, 0)]
    for pair in queue:
        if ours.accepting[pair[0]] != theirs.accepting[pair[1]]:
            word = []
            while parent := parents[pair]:
                pair, column = parent
                word.append(column)
            return word[::-1]
        for column in columns:
            child = ours.step(pair[0], column[0]), theirs.step(pair[1], column[1])
            if child not in parents:
                parents[child] = pair, column
                queue.append(child)
        check_pairs(len(queue))
        check_cells(ours, theirs.footprint())
    return None
