"""Online search: an agent that learns where an action leads only by taking it."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from logic.engine.errors import BudgetExceeded
from logic.limits import STEPS_SPENT, TIME_SPENT, deadline
from logic.search.protocol import check_count

type Actions = Callable[[Any], Iterable[Hashable] | None]
type Result = Callable[[Any, Any], Hashable]

MOST_ACTIONS = 10_000_000


class Walk(NamedTuple):
    """`states` has the start, and the one after each of the `actions`."""

    states: list[Any]
    actions: list[Any]
    cost: Any
    reached: bool


class OnlineAgent:
    """Call it with each state that it comes to. It gives the action to take there, or None at a
    goal and where it knows that it can reach none. `reason` then says why.

    `results[state][action]` is where each action led when it was last taken.
    """

    def __init__(self, actions: Actions, is_goal: Callable[[Any], object]) -> None:
        for name, function in (("actions", actions), ("is_goal", is_goal)):
            if not callable(function):
                raise TypeError(f"{name} must be a function of a state, not {function!r}")
        self.results: dict[Any, dict[Any, Any]] = {}
        self.reason = ""
        self._actions_of, self._is_goal = actions, is_goal
        self._actions: dict[Any, list[Any]] = {}
        self._goals: set[Any] = set()
        self._last: tuple[Any, Any] | None = None

    def __call__(self, state: Hashable) -> Any:
        if state not in self.results:
            if self._is_goal(state):
                self._goals.add(state)
            actions = None if state in self._goals else self._actions_of(state)
            self._actions[state] = [] if actions is None else list(dict.fromkeys(actions))
            self.results[state] = {}
        if self._last is not None:
            before, action = self._last
            is_new = action not in self.results[before]
            self.results[before][action] = state
            self._learn(before, action, state, is_new)
        action, self.reason = (None, "goal") if state in self._goals else self._choose(state)
        self._last = None if action is None else (state, action)
        return action

    def restart(self) -> None:
        """Begin another trial with all that was learnt: the next state follows from no action."""
        self._last = None

    def cost(self, state: Any, action: Any, result: Any) -> Any:
        return 1

    def walk(
        self,
        start: Hashable,
        result: Result,
        *,
        steps: int | None = MOST_ACTIONS,
        timeout: float | None = None,
    ) -> Walk:
        """One trial in the world where an action leads to `result(state, action)`.

        More than `steps` actions or `timeout` seconds raise `BudgetExceeded`.
        """
        check_count("steps", steps, 0)
        until = deadline(timeout)
        self.restart()
        states, cost = [start], 0
        actions: list[Any] = []
        while (action := self(states[-1])) is not None:
            if len(actions) == steps:
                raise BudgetExceeded(STEPS_SPENT)
            if monotonic() > until:
                raise BudgetExceeded(TIME_SPENT)
            actions.append(action)
            states.append(result(states[-1], action))
            cost += self.cost(states[-2], action, states[-1])
        return Walk(states, actions, cost, self.reason == "goal")

    def _learn(self, state: Any, action: Any, result: Any, is_new: bool) -> None:
        raise NotImplementedError

    def _choose(self, state: Any) -> tuple[Any, str]:
        raise NotImplementedError

    def _is_promising(self, state: Any) -> bool:
        return state in self._goals or len(self.results[state]) < len(self._actions[state])

    def _way_on(self, start: Any) -> list[tuple[Any, Any]] | None:
        """The known states and actions, last first, that lead to the nearest promising state."""
        before: dict[Any, Any] = {start: None}
        waiting = deque([start])
        while waiting:
            state = waiting.popleft()
            if self._is_promising(state):
                way = []
                while before[state] is not None:
                    way.append(before[state])
                    state = before[state][0]
                return way
            for action, result in self.results[state].items():
                if result not in before:
                    before[result] = state, action
                    waiting.append(result)
        return None


class OnlineDFS(OnlineAgent):
    """Takes the first `untried` action, and when there is none goes `back` the way that it came.
    Where no one action undoes another, it makes a `detour` to the nearest state with one to try."""

    def __init__(self, actions: Actions, is_goal: Callable[[Any], object]) -> None:
        super().__init__(actions, is_goal)
        self._came_from: dict[Any, list[Any]] = {}
        self._detour: list[tuple[Any, Any]] = []

    def restart(self) -> None:
        super().restart()
        self._came_from, self._detour = {}, []

    def _learn(self, state: Any, action: Any, result: Any, is_new: bool) -> None:
        if is_new and result != state:
            self._came_from.setdefault(result, []).append(state)

    def _choose(self, state: Any) -> tuple[Any, str]:
        known = self.results[state]
        if self._is_promising(state):
            return self._actions[state][len(known)], "untried"
        if not self._detour or self._detour[-1][0] != state:
            origins = self._came_from.get(state)
            while origins:
                origin = origins.pop()
                for action, result in known.items():
                    if result == origin:
                        return action, "back"
            self._detour = self._way_on(state) or []
        return (self._detour.pop()[1], "detour") if self._detour else (None, "stuck")


class LRTAStar(OnlineAgent):
    """Learning real-time A*. It takes the action of least cost plus estimate, the first if several
    tie, and makes that sum the estimate of the state that it has left.

    `estimates` start as `heuristic(state)`. An `untried` action is hoped to lead straight to the
    goal at that cost, unless the agent has a map, `result(state, action)`. An action costs 1, or
    `cost(state, action, result)`, which must be positive.
    """

    def __init__(
        self,
        actions: Actions,
        is_goal: Callable[[Any], object],
        heuristic: Callable[[Any], Any] | None = None,
        *,
        result: Result | None = None,
        cost: Callable[[Any, Any, Any], Any] | None = None,
    ) -> None:
        super().__init__(actions, is_goal)
        self.estimates: dict[Any, Any] = {}
        self._heuristic, self._map, self._cost = heuristic, result, cost
        self._hopes: dict[Any, Any] = {}
        self._idle = 0  # the actions since one that taught it something of the world

    def cost(self, state: Any, action: Any, result: Any) -> Any:
        cost = 1 if self._cost is None else self._cost(state, action, result)
        if not cost > 0:
            raise ValueError(f"{action!r} in {state!r} costs {cost}; a cost must be positive")
        return cost

    def _estimate(self, state: Any) -> Any:
        if state not in self.estimates:
            hope = 0 if self._heuristic is None else self._heuristic(state)
            self.estimates[state] = self._hopes[state] = hope
        return self.estimates[state]

    def _total(self, state: Any, action: Any, result: Any) -> Any:
        return self.cost(state, action, result) + self._estimate(result)

    def _best(self, state: Any) -> tuple[Any, Any]:
        self._estimate(state)
        known, best, least = self.results[state], None, inf
        for action in self._actions[state]:
            if action in known:
                total = self._total(state, action, known[action])
            elif self._map:
                total = self._total(state, action, self._map(state, action))
            else:
                total = self._hopes.get(state, 0)
            if total < least:
                best, least = action, total
        return best, least

    def _learn(self, state: Any, action: Any, result: Any, is_new: bool) -> None:
        self.estimates[state] = self._best(state)[1]
        self._idle = 0 if is_new else self._idle + 1

    def _choose(self, state: Any) -> tuple[Any, str]:
        if self._idle > len(self.results):  # with no way out, the estimates would rise forever
            self._idle = 0
            if self._way_on(state) is None:
                return None, "stuck"
        action = self._best(state)[0]
        if action is None:
            self.estimates[state] = inf
            return None, "stuck"
        return action, "cheapest" if self._map or action in self.results[state] else "untried"
