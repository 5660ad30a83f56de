"""AND-OR graphs: a state is solved by any one of its moves, and a move by all of its outcomes.

Each state is expanded once, and solutions spread backwards from the goals, so the work for a plan
without loops is linear in the graph. A plan with loops is *strong cyclic*: its moves never leave
the states from which it can still reach a goal.
"""

from collections.abc import Callable, Iterable
from sys import getsizeof
from typing import Any, Final

import cython

from logic.search.conditional import ConditionalPlan, linked_steps
from logic.search.run import Run

UNSOLVED: Final = 1 << 60
STATE_BYTES: Final = 330
MOVE_BYTES: Final = 190
OUTCOME_BYTES: Final = 24
CLOCK_INTERVAL: Final = 16  # expansions


@cython.final
@cython.cclass
class Choice:
    """An OR node. `depth` is the most actions that it needs, by `best`, in a plan without loops."""

    state: Any
    is_goal: cython.bint
    is_expanded: cython.bint
    is_alive: cython.bint
    depth: cython.longlong
    best: Any
    moves: list[Any]
    sources: list[Any]  # the moves of which it is an outcome

    def __init__(self, state: Any, is_goal: cython.bint) -> None:
        self.state, self.is_goal, self.is_expanded, self.is_alive = state, is_goal, is_goal, True
        self.depth, self.best = 0 if is_goal else UNSOLVED, None
        self.moves, self.sources = [], []

    @property
    def is_solved(self) -> bool:
        return self.depth != UNSOLVED


@cython.final
@cython.cclass
class Move:
    """An AND node. Each of its `outcomes` is told from the others by one of the `observations`."""

    tail: Choice
    action: Any
    observations: tuple[Any, ...]
    outcomes: tuple[Any, ...]
    rank: cython.Py_ssize_t
    pending: cython.Py_ssize_t
    may_leave: cython.bint
    is_waiting: cython.bint
    is_safe: cython.bint

    def branches(self) -> dict[Any, Any]:
        return dict(zip(self.observations, self.outcomes, strict=True))


@cython.cclass
class Graph:
    """`moves(state)` yields each action with a dict from observation to next state, and `first` is
    such a dict for the start. An action with no outcome cannot be taken."""

    run: Run
    choices: list[Any]
    first: dict[Any, Any]
    _known: dict[Any, Any]
    _moves: Any
    _is_goal: Any
    _bytes: cython.double

    def __init__(
        self,
        first: dict[Any, Any],
        moves: Callable[[Any], Iterable[tuple[Any, dict[Any, Any]]]],
        is_goal: Callable[[Any], object],
        run: Run,
    ) -> None:
        self.run, self._moves, self._is_goal = run, moves, is_goal
        self.choices, self._known, self._bytes = [], {}, 0
        self.first = {seen: self._choice(state) for seen, state in first.items()}

    def plan(self, strategy: Any, cyclic: cython.bint) -> ConditionalPlan | None:
        if strategy not in ("bfs", "dfs"):
            raise ValueError(f"unknown strategy {strategy!r}; the strategies are bfs, dfs")
        is_found: cython.bint = strategy == "dfs" and self._depth_first()
        if not is_found and (strategy == "bfs" or cyclic):
            is_found = self._breadth_first(cyclic)
        if not is_found:
            return None
        first = self.steps()
        self.run.pause()
        return ConditionalPlan(first, self.run.statistics())

    def steps(self) -> dict[Any, Any]:
        return linked_steps(self.first, described)

    @cython.ccall
    def charge(self, size: cython.double) -> cython.void:
        """Count so many bytes as held, and see that no budget is spent."""
        self._bytes += size
        self.run.check_memory(self._bytes)
        self.run.check_time()

    @cython.cfunc
    def _choice(self, state: Any) -> Choice:
        choice: Choice | None = self._known.get(state)
        if choice is None:
            choice = self._known[state] = Choice(state, bool(self._is_goal(state)))
            self.choices.append(choice)
            self._bytes += STATE_BYTES + getsizeof(state)
        return choice

    @cython.cfunc
    def _expand(self, choice: Choice) -> cython.void:
        if self.run.expanded % CLOCK_INTERVAL == 0:
            self.charge(0)
        self.run.count_step()
        choice.is_expanded = True
        outcome: Choice
        for action, branches in self._moves(choice.state):
            outcomes: list[Any] = [self._choice(state) for state in branches.values()]
            self.run.generated += len(outcomes)
            move: Move = Move.__new__(Move)
            move.tail, move.action, move.rank, move.pending = choice, action, len(choice.moves), 0
            move.observations, move.outcomes = tuple(branches), tuple(outcomes)
            move.is_waiting, move.may_leave = False, outcomes.count(choice) < len(outcomes)
            choice.moves.append(move)
            for outcome in outcomes:
                outcome.sources.append(move)
            self._bytes += MOVE_BYTES + OUTCOME_BYTES * len(outcomes)

    @cython.cfunc
    def _depth(self) -> cython.longlong:
        choice: Choice
        depth: cython.longlong = 0
        for choice in self.first.values():
            depth = max(depth, choice.depth)
        return depth

    @cython.cfunc
    def _depth_first(self) -> cython.bint:
        """Liu and Smolka's local fixed point. A move waits on its first unsolved outcome, which is
        `outcomes[pending]`, and is taken up again when that is solved."""
        start: Choice
        move: Move
        source: Move
        stack: list[Any] = []
        for start in self.first.values():
            if not start.is_expanded:
                self._expand(start)
                stack += start.moves[::-1]
            while stack and start.depth == UNSOLVED:
                move = stack.pop()
                if move.tail.depth != UNSOLVED:
                    continue
                outcome: Choice | None = _unsolved_outcome(move)
                if outcome is None:
                    move.tail.best = move
                    move.tail.depth = 1 + max([each.depth for each in move.outcomes])
                    for source in move.tail.sources:
                        if source.is_waiting and source.outcomes[source.pending] is move.tail:
                            source.is_waiting = False
                            stack.append(source)
                elif not outcome.is_expanded:
                    self._expand(outcome)
                    stack += outcome.moves[::-1]
        return self._depth() != UNSOLVED

    @cython.cfunc
    def _breadth_first(self, cyclic: cython.bint) -> cython.bint:
        """After n levels the graph holds every plan of depth n, so its best is the best of all once
        that is within n + 1. Until then it is solved again only when it has doubled."""
        choice: Choice
        done: cython.Py_ssize_t = 0
        solved_size: cython.Py_ssize_t = 0
        levels: cython.longlong = 0
        while True:
            size: cython.Py_ssize_t = len(self.choices)
            is_whole: cython.bint = done == size
            self.run.largest_frontier = max(self.run.largest_frontier, size - done)
            if is_whole or size >= 2 * solved_size or self._depth() <= levels + 1:
                solved_size = size
                self._solve()
                if self._depth() != UNSOLVED:
                    if is_whole or self._depth() <= levels + 1:
                        return True
                elif cyclic and self._solve_with_loops():
                    return True
                if is_whole:
                    return False
            for choice in self.choices[done:size]:
                if not choice.is_expanded:
                    self._expand(choice)
            done, levels = size, levels + 1

    @cython.cfunc
    def _solve(self) -> cython.void:
        """Give each state its least depth, by the first of its moves that has it."""
        choice: Choice
        move: Move
        solved: list[Any] = []
        for choice in self.choices:
            choice.depth, choice.best = 0 if choice.is_goal else UNSOLVED, None
            if choice.is_goal:
                solved.append(choice)
            for move in choice.moves:
                move.pending = len(move.outcomes)
        for choice in solved:
            for move in choice.sources:
                move.pending -= 1
                if move.pending:
                    continue
                tail: Choice = move.tail
                if tail.depth == UNSOLVED:
                    tail.depth, tail.best = choice.depth + 1, move
                    solved.append(tail)
                elif tail.depth == choice.depth + 1 and move.rank < tail.best.rank:
                    tail.best = move

    @cython.cfunc
    def _solve_with_loops(self) -> cython.bint:
        """Drop the states with no hope, and the moves that risk one, until none is left to drop."""
        choice: Choice
        move: Move
        for choice in self.choices:
            choice.is_alive = True
            for move in choice.moves:
                move.is_safe = True
        while False not in [choice.is_alive for choice in self.first.values()]:
            self.charge(0)
            doomed: list[Any] = self.hopeless()
            if not doomed:
                return True
            for choice in doomed:
                choice.is_alive = False
            for choice in doomed:
                for move in choice.sources:
                    move.is_safe = False
                    if move.tail.is_alive and not _has_way_out(move.tail):
                        move.tail.is_alive = False
                        doomed.append(move.tail)
        return False

    def hopeless(self) -> list[Any]:
        """The live states from which no luck leads to a goal by safe moves. Each of the others
        gets the move that may bring it nearest."""
        choice: Choice
        move: Move
        hopeful: list[Any] = []
        for choice in self.choices:
            if choice.depth == UNSOLVED:
                choice.best = None
            else:
                hopeful.append(choice)
        for choice in hopeful:
            for move in choice.sources:
                if move.is_safe and move.tail.best is None and move.tail.is_alive:
                    move.tail.best = move
                    hopeful.append(move.tail)
        return [
            choice
            for choice in self.choices
            if choice.is_alive and choice.best is None and not choice.is_goal
        ]


def described(choice: Choice) -> tuple[Any, Any, dict[Any, Any]]:
    if choice.is_goal:
        return choice.state, None, {}
    return choice.state, choice.best.action, choice.best.branches()


@cython.cfunc
def _unsolved_outcome(move: Move) -> Choice | None:
    while move.pending < len(move.outcomes):
        outcome: Choice = move.outcomes[move.pending]
        if outcome.depth == UNSOLVED:
            move.is_waiting = True
            return outcome
        move.pending += 1
    return None


@cython.cfunc
def _has_way_out(choice: Choice) -> cython.bint:
    move: Move
    for move in choice.moves:  # noqa: SIM110
        if move.is_safe and move.may_leave:
            return True
    return False
