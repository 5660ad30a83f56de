"""Games of two sides, and the best move in one."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import KW_ONLY, dataclass
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from logic.engine.errors import BudgetExceeded
from logic.limits import STEPS_SPENT, TIME_SPENT, deadline
from logic.progress import Progress
from logic.search.game_positions import FunctionPositions
from logic.search.game_tree import NO_DEPTH, GameSearch
from logic.search.protocol import check_amount, check_count, check_functions

TABLE_BYTES = 1 << 28
SLICE = 4096  # nodes


@dataclass(frozen=True)
class Game:
    """`moves(state)` yields the states that a move leads to, and none once the game is over.
    There, and where a search stops short, `score(state)` is the value for the side to move.

    Moves are tried by rising `order(next_state)`. Where chance moves, `chance(state)` yields
    `(state, probability)` pairs. A move passes the turn and chance does not, unless `player(state)`
    says whose turn it is. The table takes states with the same `key(state)` to be the same.
    """

    moves: Callable[[Any], Iterable[Any] | None]
    score: Callable[[Any], Any]
    _: KW_ONLY
    order: Callable[[Any], Any] | None = None
    chance: Callable[[Any], Iterable[tuple[Any, Any]] | None] | None = None
    player: Callable[[Any], Any] | None = None
    key: Callable[[Any], Hashable] | None = None

    def __post_init__(self) -> None:
        check_functions(self)


class Decision(NamedTuple):
    """The state after the best move, and the value for the side that makes it.

    `depth` is that of the deepest search completed, or None if it had no limit. `exact` tells that
    the limit was never met, so that the value is that of the game. `nodes` counts the root.
    """

    state: Any
    value: Any
    depth: int | None
    exact: bool
    nodes: int
    table_hits: int


def decision_of(search: GameSearch) -> Decision | None:
    if search.value is None:
        return None
    depth = None if search.depth == NO_DEPTH else search.depth
    exact = bool(search.is_exact)
    return Decision(search.next, search.value, depth, exact, search.nodes, search.table_hits)


def best_move(
    game: Game,
    state: Any,
    depth: int | None = None,
    strategy: str = "alphabeta",
    *,
    table: bool | None = None,
    move_time: float | None = None,
    steps: int | None = None,
    timeout: float | None = None,
    progress: bool = True,
) -> Decision | None:
    """Look `depth` moves ahead, or to the end of the game. None if there is no move.

    `strategy` is `alphabeta`, `minimax`, or `expectimax` for an opponent that moves at random.
    With `move_time` the search deepens until so many seconds are up, and has a transposition
    `table` by default. Past `steps` nodes or `timeout` seconds it raises `BudgetExceeded`.
    """
    depth = None if depth == inf else depth
    check_count("depth", depth, 1)
    check_count("steps", steps, 0)
    check_amount("move_time", move_time)
    memory = TABLE_BYTES * bool(move_time is not None if table is None else table)
    search = GameSearch(FunctionPositions(game, state), depth, strategy, move_time, memory)
    until = deadline(timeout)
    most = NO_DEPTH if steps is None else steps
    with Progress("searching", None, progress) as bar:
        while not search.run(min(SLICE, most + 1 - search.nodes), until) or search.nodes > most:
            if search.nodes > most:
                raise BudgetExceeded(STEPS_SPENT)
            if monotonic() >= until:
                raise BudgetExceeded(TIME_SPENT)
            bar.advance(SLICE, f"depth {search.depth}" if search.depth else "")
    return decision_of(search)
