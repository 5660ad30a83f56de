"""PageRank, by power iteration over a sparse matrix."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from scipy import sparse

from logic.api.knowledge_base import KnowledgeBase
from logic.limits import check_time
from logic.probability import matrices
from logic.probability.chains import MarkovChain
from logic.probability.checks import Floats, Names, amount, check_entries, floats, plain_list, whole
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, to_name
from logic.progress import Progress

POWER_STEPS = 2000
"""After so many steps, as with very few jumps, the equations are solved instead."""


def _graph(links: Any, pages: Iterable[Hashable]) -> tuple[Names, Any]:
    if sparse.issparse(links):
        matrix = matrices.square(links, "the link matrix")
        check_entries(matrix.data, lambda entry: f"row {matrices.entry_rows(matrix)[entry]}")
        return Names.counted(list(pages) or None, matrix.shape[0], "page"), matrix
    if isinstance(links, KnowledgeBase | Facts):
        facts = Facts.of(links)
        pages = [*pages, *(to_name(page) for [page] in facts.rows("page", 1))]
        links = facts.rows("link", 2, "" if pages else "PageRank")
    rows = plain_list(links)
    try:
        width = len(rows[0]) if rows else 2
        if width not in (2, 3) or set(map(len, rows)) - {width}:
            raise TypeError
        ends = list(chain.from_iterable(rows))
        weights = np.ones(len(rows)) if width == 2 else floats(ends[2::3], "the weights", 1)
        if width == 3:
            del ends[2::3]
        if list in set(map(type, ends)):
            ends = list(map(to_name, ends))
        names = Names(dict.fromkeys(chain(pages, ends)), "page")
    except TypeError:
        raise ProbabilityError("the links must all be (from, to), or (from, to, weight)") from None
    check_entries(weights, lambda n: f"the link from {rows[n][0]} to {rows[n][1]}")
    numbers = np.fromiter(map(names.numbers.__getitem__, ends), np.int64, len(ends))
    matrix = sparse.csr_array((weights, (numbers[::2], numbers[1::2])), shape=(len(names),) * 2)
    if width == 2:  # a link that is stated twice is one link
        matrix.data[:] = 1
    return names, matrix


def _iterates(moves: Any, jump: float, landing: Floats) -> Iterator[Floats]:
    ranks, arrivals = np.full(len(landing), 1 / len(landing)), ((1 - jump) * moves).T.tocsr()
    while True:
        check_time()
        yield ranks
        ranks = arrivals @ ranks
        ranks += max(0, 1 - ranks.sum()) * landing


def _solved(moves: Any, jump: float, landing: Floats) -> Floats:
    """The stationary distribution of the chain in which jumps go by way of one more state."""
    leaving = np.where(np.diff(moves.indptr) > 0, jump, 1)[:, None]
    blocks = [
        [(1 - jump) * moves, sparse.csr_array(leaving)],
        [sparse.csr_array(landing[None]), None],
    ]
    detoured = MarkovChain(sparse.block_array(blocks))
    ranks = np.array(list(detoured.stationary(len(landing)).values()))[:-1]
    result: Floats = ranks / ranks.sum()
    return result


def pagerank(
    links: Any,
    jump: float = 0.15,
    *,
    pages: Iterable[Hashable] = (),
    landing: Any = None,
    after: int | None = None,
    tolerance: float = 1e-10,
    progress: bool = True,
) -> dict[Any, float]:
    """The share of time on each page of a surfer who jumps with probability `jump`, or for want of
    a link. The errors sum to at most `tolerance`. `after` asks for an iterate.

    `links` is (from, to) pairs, (from, to, weight) triples, a sparse matrix, or a knowledge base
    with `link/2`. `pages`, or `page/1`, names more pages. A jump lands by `landing`, or anywhere.
    """
    jump, tolerance = amount(jump, "jump", 1), amount(tolerance, "tolerance")
    names, moves = _graph(links, pages)
    moves.eliminate_zeros()
    moves.data /= np.repeat(moves.sum(axis=1), np.diff(moves.indptr))
    uniform = np.full(len(names), 1 / len(names))
    landing = uniform if landing is None else names.distribution(landing, "the landing")
    iterates = _iterates(moves, jump, landing)
    if after is not None:
        return names.label(next(islice(iterates, whole(after, "after"), None)))
    before = next(iterates)
    with Progress("ranking", None, progress) as bar:
        for ranks in islice(iterates, POWER_STEPS if jump else 0):
            error = np.abs(ranks - before).sum() * (1 - jump) / jump
            if error <= tolerance:
                return names.label(ranks)
            before = ranks
            bar.advance(1, f"error below {error:.1e}")
    return names.label(_solved(moves, jump, landing))
