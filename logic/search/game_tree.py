"""The search of a game tree: minimax, alpha-beta and expectimax, as one loop.

Values are held as the root's side sees them, so that a window passes down unchanged. Scores and
the table's entries are for the side to move. The path from the root is an explicit stack of plies,
so the search can stop after any node and go on later.

Moves are generated one at a time, and those past a cut never are, unless they have to be put in
order. The table reuses a value only where searching again would give the same, so neither it nor
the order changes the root's value.
"""

from math import inf, isclose
from operator import itemgetter
from sys import getsizeof
from time import monotonic
from typing import Any, Final

import cython

from logic.engine.words import Word
from logic.errors import InputError

NO_DEPTH: Final = 1 << 60
LONGEST_GAME: Final = 100_000
ENTRY_BYTES: Final = 150
STRATEGIES = ("alphabeta", "minimax", "expectimax")


class GameError(InputError):
    """The rules of a game are at fault. The arguments are the message and the state."""

    def __str__(self) -> str:
        return f"{self.args[0]}: {self.args[1]!r}"


@cython.cclass
class Positions:
    """A path down a game tree, in levels. The position of the last level is the current one."""

    has_order: cython.bint
    has_chance: cython.bint
    has_player: cython.bint

    @cython.cfunc
    def open(self) -> None:
        """Add a level for the moves from the current position. `advance` is to follow."""
        raise NotImplementedError

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def advance(self) -> cython.bint:
        """Go to the last level's next move, or close the level if it has no more."""
        raise NotImplementedError

    @cython.cfunc
    def visit(self, state: Any) -> None:
        """Add a level that has just this position."""
        raise NotImplementedError

    @cython.cfunc
    def close(self) -> None:
        raise NotImplementedError

    @cython.cfunc
    def state(self) -> Any:
        """The current position, to keep."""
        raise NotImplementedError

    @cython.cfunc
    def key(self) -> Any:
        return self.state()

    @cython.cfunc
    def score(self) -> Any:
        raise NotImplementedError

    @cython.cfunc
    def rank(self) -> Any:
        raise NotImplementedError

    @cython.cfunc
    def player(self) -> Any:
        raise NotImplementedError

    @cython.cfunc
    def outcomes(self) -> list[Any]:
        """Each `(state, probability)` that chance leads to. There are none if a side is to move."""
        raise NotImplementedError


@cython.final
@cython.cclass
class Ply:
    """A position whose children are being searched."""

    depth: Word
    alpha: Any
    beta: Any
    has_gained: cython.bint  # whether a child has narrowed the window
    best: Any  # the best value so far, or the sum for an average
    tried: Word
    first: Word  # the child that was moved to the front
    chosen: Word
    children: list[Any] | None  # None if they are generated one at a time
    odds: list[Any] | None  # None unless chance moves
    key: Any
    is_ours: cython.bint  # whether the side to move is that of the root
    is_average: cython.bint
    is_cut: cython.bint
    is_open_ended: cython.bint  # whether the depth limit was met below it


@cython.final
@cython.no_gc
@cython.cclass
class Entry:
    """What the table knows of a position: bounds on its value at a depth, and its best child."""

    depth: Word
    lower: Any
    upper: Any
    chosen: Word
    is_open_ended: cython.bint


@cython.final
@cython.cclass
class GameSearch:
    """`run` it until it is finished. `next` and `value` are then those of the deepest search that
    was completed, to `depth`. `value` is None if there is no move.

    With a `move_time` it deepens one move at a time. `memory` is the bytes that the table may
    take, or 0 for no table.
    """

    next: Any
    value: Any
    depth: Word
    is_exact: cython.bint
    nodes: Word
    table_hits: Word
    _positions: Positions
    _plies: list[Any]
    _height: Word
    _most_depth: Word
    _deadline: cython.double
    _prunes: cython.bint
    _averages: cython.bint
    _ours: dict[Any, Any]
    _theirs: dict[Any, Any]  # the same table, unless the two sides play differently
    _memory: Word
    _held: Word
    _leader: Any
    _root_player: Any

    def __init__(
        self, positions: Positions, depth: Any, strategy: Any, move_time: Any, memory: Word
    ) -> None:
        if strategy not in STRATEGIES:
            known = ", ".join(STRATEGIES)
            raise ValueError(f"unknown strategy {strategy!r}; the strategies are {known}")
        self._positions = positions
        self._most_depth = NO_DEPTH if depth is None else min(depth, NO_DEPTH)
        self._deadline = inf if move_time is None else monotonic() + move_time
        self._prunes, self._averages = strategy == "alphabeta", strategy == "expectimax"
        self._ours = {}
        self._theirs = {} if self._averages else self._ours
        self._memory = memory
        self._plies = []
        self.next = self.value = self._leader = self._root_player = None
        self.depth = self.nodes = self.table_hits = self._height = self._held = 0
        self.is_exact = False

    def run(self, nodes: Word, until: cython.double = inf) -> bool:
        """Search at most so many more nodes, or until a time; tell whether it is finished."""
        last: Word = self.nodes + nodes
        while True:
            stop: cython.double = min(until, self._deadline) if self.depth else until
            if not self._height:
                if self.nodes >= last:
                    return False
                self._start()
            if not self._work(last, stop):
                return self.depth > 0 and monotonic() >= self._deadline
            if self.value is None or self.is_exact or self.depth == self._most_depth:
                return True

    @cython.cfunc
    def _start(self) -> None:
        if self._positions.has_player:
            self._root_player = self._positions.player()
        depth: Word = self._most_depth if self._deadline == inf else self.depth + 1
        self._enter(depth, _LEAST, _GREATEST, True, None)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _work(self, last: Word, stop: cython.double) -> cython.bint:
        is_timed: cython.bint = stop != inf
        ply: Ply = _top(self._plies, self._height)
        while True:
            if is_timed and monotonic() >= stop:
                return False
            if self._next_child(ply):
                value = self._descend(ply)
            elif self._height == 1:
                self._conclude(ply)
                return True
            else:
                value = self._finish(ply)
                self._height -= 1
                parent: Ply = _top(self._plies, self._height)
                parent.is_open_ended |= ply.is_open_ended
                ply = parent
            if value is None:
                ply = _top(self._plies, self._height)
            else:
                self._absorb(ply, value)
            if self.nodes >= last:
                return False

    @cython.cfunc
    def _conclude(self, root: Ply) -> None:
        self._height = 0
        if root.tried:
            self.next, self.value = self._leader, self._finish(root)
            self.depth, self.is_exact = root.depth, not root.is_open_ended

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _next_child(self, ply: Ply) -> cython.bint:
        children = ply.children
        if ply.is_cut or (children is not None and ply.tried):
            self._positions.close()
        if ply.is_cut:
            return False
        if children is None:
            return self._positions.advance()
        if ply.tried == len(children):
            return False
        self._positions.visit(children[ply.tried])
        return True

    @cython.cfunc
    def _descend(self, ply: Ply) -> Any:
        is_move: cython.bint = ply.odds is None
        is_ours: cython.bint = ply.is_ours != is_move
        if self._positions.has_player:
            is_ours = bool(self._positions.player() == self._root_player)
        depth: Word = ply.depth - (is_move and ply.depth != NO_DEPTH)
        if depth == 0 and not self._positions.has_chance:
            self.nodes += 1
            return self._estimate(is_ours, ply)
        if ply.is_average:
            return self._enter(depth, _LEAST, _GREATEST, is_ours, ply)
        return self._enter(depth, ply.alpha, ply.beta, is_ours, ply)

    @cython.cfunc
    def _estimate(self, is_ours: cython.bint, parent: Ply) -> Any:
        parent.is_open_ended = True
        return _as_seen(self._positions.score(), is_ours)

    @cython.cfunc
    def _enter(
        self,
        depth: Word,
        alpha: Any,
        beta: Any,
        is_ours: cython.bint,
        parent: Ply | None,
    ) -> Any:
        """The current position's value if that needs no search; else None, with a ply pushed."""
        positions: Positions = self._positions
        self.nodes += 1
        outcomes = positions.outcomes() if positions.has_chance else None
        if parent is None and outcomes:
            raise GameError("chance moves next, so there is no move to choose", positions.state())
        if depth == 0 and parent is not None and not outcomes:
            return self._estimate(is_ours, parent)
        key = None
        first: Word = 0
        if self._memory:
            key = positions.key()
            entry: Entry | None = (self._ours if is_ours else self._theirs).get(key)
            if entry is not None:
                first = entry.chosen
                low, high = (alpha, beta) if is_ours else (-beta, -alpha)
                value = _settled(entry, depth, low, high)
                if value is not None and parent is not None:
                    self.table_hits += 1
                    parent.is_open_ended |= entry.is_open_ended
                    return _as_seen(value, is_ours)
        ply: Ply = self._push()
        ply.depth, ply.key, ply.is_ours = depth, key, is_ours
        ply.alpha, ply.beta = alpha, beta
        ply.is_average = bool(outcomes) or (self._averages and not is_ours)
        if outcomes:
            self._list_outcomes(ply, outcomes)
        elif first or positions.has_order:
            self._list_moves(ply, first)
        else:
            positions.open()
        return None

    @cython.cfunc
    def _push(self) -> Ply:
        if self._height == len(self._plies):
            if self._height == LONGEST_GAME:
                message = f"the game goes on past {LONGEST_GAME:,} moves, and needs a depth"
                raise GameError(message, self._positions.state())
            self._plies.append(Ply())
        self._height += 1
        ply: Ply = _top(self._plies, self._height)
        ply.best = ply.children = ply.odds = None
        ply.tried = ply.first = ply.chosen = 0
        ply.is_cut = ply.is_open_ended = ply.has_gained = False
        return ply

    @cython.cfunc
    def _list_outcomes(self, ply: Ply, outcomes: Any) -> None:
        odds = [chance for _, chance in outcomes]
        if not (min(odds) >= 0 and isclose(sum(odds), 1, abs_tol=1e-6)):
            message = f"the probabilities {odds} must be 0 or more, and sum to 1"
            raise GameError(message, self._positions.state())
        ply.children = [state for state, chance in outcomes if chance]
        ply.odds = [chance for chance in odds if chance]

    @cython.cfunc
    def _list_moves(self, ply: Ply, first: Word) -> None:
        positions: Positions = self._positions
        children: list[Any] = []
        positions.open()
        while positions.advance():
            state = positions.state()
            children.append((positions.rank(), state) if positions.has_order else state)
            if len(children) > LONGEST_GAME:
                raise GameError(f"a position has over {LONGEST_GAME:,} moves to order", state)
        if positions.has_order:
            children.sort(key=_RANK)
            children = [ranked[1] for ranked in children]
        if 0 < first < len(children):
            children.insert(0, children.pop(first))
            ply.first = first
        ply.children = children

    @cython.cfunc
    def _absorb(self, ply: Ply, value: Any) -> None:
        """Take the value of the child at hand, which is still the current position."""
        if ply.is_average:
            if ply.odds is not None:
                value = value * ply.odds[ply.tried]
            ply.best = value if ply.best is None else ply.best + value
        elif ply.best is None or (value > ply.best if ply.is_ours else value < ply.best):
            ply.best = value
            ply.chosen = ply.tried - (ply.tried <= ply.first) if ply.tried else ply.first
            if self._height == 1:
                self._leader = self._positions.state()
            if not self._prunes:
                ply.has_gained = True
            elif ply.is_ours and value > ply.alpha:
                ply.alpha, ply.has_gained, ply.is_cut = value, True, value >= ply.beta
            elif not ply.is_ours and value < ply.beta:
                ply.beta, ply.has_gained, ply.is_cut = value, True, value <= ply.alpha
        ply.tried += 1

    @cython.cfunc
    def _finish(self, ply: Ply) -> Any:
        value = ply.best
        if value is None:
            value = _as_seen(self._positions.score(), ply.is_ours)
        elif ply.is_average:
            if value != value:
                raise GameError("infinite scores have no average", self._positions.state())
            if ply.odds is None:
                value = value / ply.tried
        if self._memory:
            self._remember(ply, _as_seen(value, ply.is_ours))
        return value

    @cython.cfunc
    def _remember(self, ply: Ply, value: Any) -> None:
        entry: Entry = Entry.__new__(Entry)
        is_exact: cython.bint = ply.is_average or not ply.tried
        entry.depth, entry.chosen, entry.is_open_ended = ply.depth, ply.chosen, ply.is_open_ended
        entry.lower = value if is_exact or ply.has_gained else _LEAST
        entry.upper = _GREATEST if ply.is_cut else value
        self._held += ENTRY_BYTES + getsizeof(ply.key)
        if self._held > self._memory:
            self._held = 0
            self._ours.clear()
            self._theirs.clear()
        (self._ours if ply.is_ours else self._theirs)[ply.key] = entry


@cython.cfunc
@cython.inline
@cython.boundscheck(False)
@cython.wraparound(False)
def _top(plies: list[Any], height: Word) -> Ply:
    ply: Ply = cython.cast(Ply, plies[height - 1])
    return ply


@cython.cfunc
@cython.inline
def _as_seen(value: Any, is_ours: cython.bint) -> Any:
    """From the view of the side to move to that of the root, or back. It never makes -0.0."""
    return value if is_ours else 0 - value


@cython.cfunc
def _settled(entry: Entry, depth: Word, alpha: Any, beta: Any) -> Any:
    """The value that an entry gives for this depth and window, or None."""
    if depth < entry.depth or (depth > entry.depth and entry.is_open_ended):
        return None
    if entry.lower >= beta or entry.lower == entry.upper:
        return entry.lower
    return entry.upper if entry.upper <= alpha else None


_LEAST: Any = cython.declare(object, -inf)
_GREATEST: Any = cython.declare(object, inf)
_RANK = itemgetter(0)
