"""The positions of a game that is given as Python functions, or as Prolog rules."""

from numbers import Real
from typing import Any

import cython

from logic.engine.cells import NO_CELL, Cell
from logic.engine.words import Word
from logic.search.closures import Closures
from logic.search.game_tree import GameError, Positions
from logic.search.states import State


@cython.cclass
class FunctionPositions(Positions):
    _game: Any
    _moves: Any
    _score: Any
    _current: Any
    _above: list[Any]  # the position before each level
    _levels: list[Any]  # the moves that each has left

    def __init__(self, game: Any, state: Any) -> None:
        self._game, self._moves, self._score = game, game.moves, game.score
        self.has_order, self.has_chance = game.order is not None, game.chance is not None
        self.has_player = game.player is not None
        self._current, self._above, self._levels = state, [], []

    @cython.cfunc
    def open(self) -> None:
        moves = self._moves(self._current)
        self._levels.append(None if moves is None else iter(moves))
        self._above.append(self._current)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def advance(self) -> cython.bint:
        moves = self._levels[-1]
        self._current = _NO_MORE if moves is None else next(moves, _NO_MORE)
        if self._current is _NO_MORE:
            self.close()
            return False
        return True

    @cython.cfunc
    def visit(self, state: Any) -> None:
        self._levels.append(None)
        self._above.append(self._current)
        self._current = state

    @cython.cfunc
    def close(self) -> None:
        self._levels.pop()
        self._current = self._above.pop()

    @cython.cfunc
    def state(self) -> Any:
        return self._current

    @cython.cfunc
    def key(self) -> Any:
        key = self._current if self._game.key is None else self._game.key(self._current)
        try:
            hash(key)
        except TypeError:
            message = "the table needs a state to be hashable; give Game a key, or table=False"
            raise GameError(message, key) from None
        return key

    @cython.cfunc
    def score(self) -> Any:
        value = self._score(self._current)
        if type(value) is int or (isinstance(value, (float, Real)) and value == value):
            return value
        raise GameError(f"the score is {value!r}, not a number", self._current)

    @cython.cfunc
    def rank(self) -> Any:
        return self._game.order(self._current)

    @cython.cfunc
    def player(self) -> Any:
        return self._game.player(self._current)

    @cython.cfunc
    def outcomes(self) -> list[Any]:
        return list(self._game.chance(self._current) or ())


@cython.cclass
class RulePositions(Positions):
    """Each level is an open call of the rules, so a move is never copied."""

    _rules: Closures
    _move: Word
    _score: Word
    _order: Word
    _player: Word
    _chance: Word

    def __init__(self, rules: Closures) -> None:
        self._rules = rules
        self._move, self._score = rules.number("move"), rules.number("score")
        self._order, self._chance = rules.number("order"), rules.number("chance")
        self._player = rules.number("player")
        self.has_order, self.has_chance = self._order >= 0, self._chance >= 0
        self.has_player = self._player >= 0

    @cython.cfunc
    def open(self) -> None:
        self._rules.open(self._move, self._rules.current(), NO_CELL)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def advance(self) -> cython.bint:
        return self._rules.advance()

    @cython.cfunc
    def visit(self, state: Any) -> None:
        self._rules.visit(state)

    @cython.cfunc
    def close(self) -> None:
        self._rules.close()

    @cython.cfunc
    def state(self) -> Any:
        return self._rules.state()

    @cython.cfunc
    def score(self) -> Any:
        return self._rules.amount(self._score)

    @cython.cfunc
    def rank(self) -> Any:
        return self._rules.amount(self._order)

    @cython.cfunc
    def player(self) -> Any:
        here: Cell = self._rules.current()
        player: State = self._rules.first(self._player, here, NO_CELL)
        return player

    @cython.cfunc
    def outcomes(self) -> list[Any]:
        return self._rules.weighted(self._chance)


_NO_MORE = cython.declare(object, object())
