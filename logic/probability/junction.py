"""Exact inference over a product of tables, on a tree of cliques.

Eliminating a variable makes a clique of it and its neighbours. Passing messages up the tree of
those cliques is variable elimination, or with max for sum the most probable explanation; passing
them down again gives every marginal.

Tables are scaled to a greatest entry of 1, and each carries its least positive entry, so that it is
known beforehand whether a product could underflow. If one could, all is done again in logarithms.
"""

from collections.abc import Sequence
from math import inf, log, prod
from typing import Any

import numpy as np

from logic.limits import check_room, check_time, room
from logic.probability.checks import Floats, logarithm
from logic.probability.ordering import eliminations, moral_graph
from logic.probability.table_loops import (
    ADD,
    LOG_SUM,
    MAXIMUM,
    MULTIPLY,
    SUM,
    Tables,
    divide,
    rescale,
)
from logic.progress import Progress

Scope = tuple[int, ...]

SAFE = 1e-280
CELLS_PER_TRY = 12_000
"""Another try at an order costs about as much as this many cells for each variable."""
MOST_TRIES = 12
LARGE = 1 << 14
"""The cells of a clique that is worth a look at the clock, and some thought."""
CURE = "; observe more variables, ask for fewer, or sample"


class Clique:
    """Its scope is the variables eliminated here, which are its `own`, then those passed on."""

    __slots__ = ("cells", "factors", "own", "parent", "passed", "passed_cells", "scope")

    def __init__(self, own: Scope, passed: Scope, passed_cells: int) -> None:
        self.own, self.passed, self.passed_cells = own, passed, passed_cells
        self.scope, self.cells = own + passed, passed_cells
        self.factors: list[int] = []
        self.parent = self


class _Underflow(Exception):
    """A product may be too small for a float."""


def _best_order(scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope) -> list[Any]:
    """The cheapest of a few orders. More are tried the more there is to gain."""
    best: list[Any] = []
    least, widest = inf, inf
    for attempt in range(MOST_TRIES):
        check_time()
        steps, total = [], 0
        for variable, near in eliminations(moral_graph([*scopes, kept]), sizes, kept, attempt):
            steps.append((variable, near))
            total += (cells := sizes[variable] * prod([sizes[other] for other in near]))
            if total >= least or cells > room():
                widest = min(widest, cells) if cells > room() else widest
                break
        else:
            best, least = steps, total
        if least <= CELLS_PER_TRY * len(best) * (attempt + 1) ** 2:
            break
        if least == inf and attempt and widest > room() and len(scopes) * attempt > 2000:
            break
    if least == inf:
        check_room(int(widest), "exact inference", CURE)
    return best


class JunctionTree:
    """For tables with these scopes. The last clique is the root, and has just the `kept` variables.

    Making one costs little, and raises `TooLarge` if using it would not fit in memory.
    """

    def __init__(self, scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope = ()) -> None:
        self.scopes, self.sizes = scopes, sizes
        steps = _best_order(scopes, sizes, kept)
        rank = {variable: n for n, variable in enumerate([*(step[0] for step in steps), *kept])}
        root = Clique((), kept, prod([sizes[variable] for variable in kept]))
        self.cliques = [root]
        home = dict.fromkeys(kept, root)
        for variable, near in reversed(steps):
            passed = tuple(sorted(near, key=rank.__getitem__))
            clique = parent = home[passed[0]] if passed else root
            if parent is root or len(parent.scope) > len(passed):
                clique = Clique((), passed, prod([sizes[other] for other in passed]))
                clique.parent = parent
                self.cliques.append(clique)
            clique.own, clique.scope = (variable, *clique.own), (variable, *clique.scope)
            clique.cells *= sizes[variable]
            home[variable] = clique
        self.cliques.reverse()
        for number, scope in enumerate(scopes):
            (home[min(scope, key=rank.__getitem__)] if scope else root).factors.append(number)
        self.cells = sum(clique.cells + 2 * clique.passed_cells for clique in self.cliques)
        check_room(self.cells, "exact inference", CURE)

    def _collect(
        self, tables: Sequence[Floats], gather: int, bar: Progress, loops: Tables
    ) -> tuple[float, dict[Clique, Floats], dict[Clique, Floats]]:
        """The log of the total, and each clique's table and message: logarithms unless by SUM."""
        is_plain, scale = gather == SUM, 0.0
        combine, blank = (MULTIPLY, 1.0) if is_plain else (ADD, 0.0)
        waiting: dict[Clique, list[tuple[Floats, Scope, float]]] = {c: [] for c in self.cliques}
        products, messages = {}, {}
        for clique in self.cliques:
            parts, floor = waiting.pop(clique), 1.0
            for number in clique.factors:
                part = tables[number].copy()
                greatest, least = rescale(part)
                scale += log(greatest) if greatest else -inf
                parts.append((part if is_plain else logarithm(part), self.scopes[number], least))
            products[clique] = table = np.empty(clique.cells)
            table.fill(blank)
            for part, scope, least in parts:
                loops.align(combine, table, clique.scope, part, scope)
                floor *= least
            if is_plain and floor < SAFE:
                raise _Underflow
            message = (
                np.zeros(clique.passed_cells) if is_plain else np.full(clique.passed_cells, -inf)
            )
            loops.align(gather, table, clique.scope, message, clique.passed)
            messages[clique] = message
            if is_plain:
                greatest, least = rescale(message := message.copy())
                scale += log(greatest) if greatest else -inf
            elif (greatest := float(message.max())) > -inf:
                message, least, scale = message - greatest, 1, scale + greatest
            else:
                scale = -inf
            if scale == -inf:
                break
            if clique.parent is not clique:
                waiting[clique.parent].append((message, clique.passed, least))
            if clique.cells > LARGE:
                check_time()
                bar.advance(clique.cells)
        return scale, products, messages

    def _sum(
        self, tables: Sequence[Floats], bar: Progress, loops: Tables
    ) -> tuple[float, Any, Any]:
        """As `_collect`, with each table and message plain, and their ratio right."""
        try:
            return self._collect(tables, SUM, bar, loops)
        except _Underflow:
            pass
        scale, products, messages = self._collect(tables, LOG_SUM, bar, loops)
        for clique in self.cliques if scale > -inf else ():
            message, rows = messages[clique], products[clique].reshape(-1, clique.passed_cells)
            rows -= np.where(message > -inf, message, 0) if clique.own else message.max()
            np.exp(rows, out=rows)
            messages[clique] = rows.sum(axis=0)
        return scale, products, messages

    def joint(self, tables: Sequence[Floats], progress: bool) -> tuple[float, Floats]:
        """The log of the total and, unless that is -inf, the distribution of the kept variables."""
        with Progress("eliminating", self.cells, progress) as bar:
            scale, products, _ = self._sum(tables, bar, Tables(self.sizes))
        if scale == -inf:
            return scale, np.empty(0)
        table = products[root := self.cliques[-1]]
        shape = [self.sizes[variable] for variable in root.scope]
        return scale + log(table.sum() / table.max()), (table / table.sum()).reshape(shape)

    def marginals(self, tables: Sequence[Floats], progress: bool) -> dict[int, list[float]] | None:
        """Each eliminated variable's distribution, or None if the total is 0."""
        loops, found = Tables(self.sizes), {}
        with Progress("propagating", 2 * self.cells, progress) as bar:
            scale, products, messages = self._sum(tables, bar, loops)
            if scale == -inf:
                return None
            root = self.cliques[-1]
            products[root] /= products[root].sum()
            for clique in self.cliques[-2::-1]:
                table, parent, news = products[clique], clique.parent, np.zeros(clique.passed_cells)
                loops.align(SUM, products[parent], parent.scope, news, clique.passed)
                divide(news, messages[clique])
                loops.align(MULTIPLY, table, clique.scope, news, clique.passed)
                own = np.zeros(clique.cells // clique.passed_cells)
                loops.align(SUM, table, clique.scope, own, clique.own)
                for variable in clique.own:
                    shares = own
                    if len(clique.own) > 1:
                        loops.align(
                            SUM,
                            own,
                            clique.own,
                            shares := np.zeros(self.sizes[variable]),
                            (variable,),
                        )
                    total = sum(weights := shares.tolist())
                    found[variable] = [weight / total for weight in weights]
                if clique.cells > LARGE:
                    check_time()
                    bar.advance(clique.cells)
        return found

    def best(self, tables: Sequence[Floats], progress: bool) -> tuple[float, dict[int, int]]:
        """The log of the greatest product, and the states that give it."""
        with Progress("maximising", self.cells, progress) as bar:
            scale, products, _ = self._collect(tables, MAXIMUM, bar, Tables(self.sizes))
        states: dict[int, int] = {}
        for clique in self.cliques[-2::-1] if scale > -inf else ():
            column = 0
            for variable in clique.passed:
                column = column * self.sizes[variable] + states[variable]
            row = int(products[clique][column :: clique.passed_cells].argmax())
            for variable in reversed(clique.own):
                row, states[variable] = divmod(row, self.sizes[variable])
        return scale, states
