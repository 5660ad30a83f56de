"""The builtin under `best_move/7`."""

from typing import Any

from logic.engine.cells import PAIR
from logic.engine.convert import to_cell
from logic.engine.errors import error
from logic.engine.foreign import CELL, MACHINE, OUT, builtin
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.search.arguments import SETTINGS
from logic.search.closures import Closures
from logic.search.game_positions import RulePositions
from logic.search.game_tree import GameError, GameSearch
from logic.search.games import TABLE_BYTES, decision_of
from logic.search.handles import Handle, checking_settings, end_turn
from logic.syntax.terms import Term, Var

SLICE = 4096  # nodes
CLOSURES = ("move", "score", "order", "chance", "player")


@builtin("$open_game", MACHINE, CELL, SETTINGS, OUT)
def open_game(machine: Machine, state: int, settings: dict[str, Any]) -> Handle:
    """The one result is Next-(Value-Statistics) for the best move from State, if it has any."""
    move_time, depth = settings.get("move_time"), settings.get("depth")
    has_table = settings.get("table", "false" if move_time is None else "true") == "true"
    memory = min(TABLE_BYTES, machine.program.stack_limit // 4) * has_table
    rules = Closures(machine, {name: settings[name] for name in CLOSURES if name in settings})
    try:
        rules.begin(Image(machine.program.store, machine, state))
        with checking_settings():
            if "move" not in settings or "score" not in settings:
                raise ValueError("a game needs a move and a score")
            strategy = settings.get("strategy", "alphabeta")
            depth = depth if isinstance(depth, int) else None
            search = GameSearch(RulePositions(rules), depth, strategy, move_time, memory)
    except BaseException:
        rules.release()
        raise

    def advance(outer: Machine) -> Any:
        try:
            if not search.run(SLICE):
                return end_turn(outer)
        except GameError as fault:
            message, culprit = fault.args
            formal = Term("domain_error", "game_state", culprit.term())
            raise error(formal, Term("context", Var(), message)) from None
        decision = decision_of(search)
        if decision is None:
            return ...
        work = [
            Term("depth", decision.depth or "inf"),
            Term("exact", str(decision.exact).lower()),
            Term("nodes", decision.nodes),
            Term("table_hits", decision.table_hits),
        ]
        rest = to_cell(outer, Term("-", decision.value, work))
        return outer.new_pair(PAIR, decision.state.load(outer), rest)

    return Handle(("best_move", 6), advance, rules.release, None)
