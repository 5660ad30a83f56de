"""Local search: a landscape, and the runs over it with their history."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from math import inf
from numbers import Real
from random import Random
from time import monotonic
from typing import Any, NamedTuple

from logic.engine.errors import BudgetExceeded
from logic.limits import STEPS_SPENT, TIME_SPENT, deadline
from logic.progress import Progress
from logic.search import local_strategies as walks
from logic.search.protocol import check_amount, check_count, check_functions

SLICE = 256  # costs computed


class Strategy(NamedTuple):
    run: Callable[..., walks.Run]
    options: tuple[str, ...]
    lists_neighbours: bool
    iterations: int | None = None


STRATEGIES = {
    "steepest": Strategy(walks.steepest, ("sideways",), True),
    "stochastic": Strategy(walks.stochastic, ("sideways",), True),
    "first_choice": Strategy(walks.first_choice, ("sideways", "tries"), False),
    "annealing": Strategy(walks.annealing, ("temperature", "cooling", "schedule"), False, 10_000),
    "beam": Strategy(walks.beam, ("width", "sideways"), True),
    "genetic": Strategy(walks.genetic, ("population", "mutation", "elite"), False, 200),
}
LEAST_COUNTS = {"sideways": 0, "tries": 1, "width": 1, "population": 2, "elite": 0}


@dataclass(frozen=True)
class Landscape:
    """Find a state of low `cost(state)`, and stop at one that costs `target` or less.

    `neighbours(state)` yields the states one move away. The other functions take a `random.Random`
    last: `random_state(r)`, `random_neighbour(state, r)`, which saves listing the neighbours, and
    `crossover(mother, father, r)`. None of them may change a state in place.
    """

    cost: Callable[[Any], Any]
    neighbours: Callable[[Any], Iterable[Any]] | None = None
    _: KW_ONLY
    random_state: Callable[[Random], Any] | None = None
    random_neighbour: Callable[[Any, Random], Any] | None = None
    crossover: Callable[[Any, Any, Random], Any] | None = None
    target: Any = None

    def __post_init__(self) -> None:
        check_functions(self, "target")
        if self.neighbours is None and self.random_neighbour is None:
            raise ValueError("a landscape needs neighbours or random_neighbour")


class Step(NamedTuple):
    """Where a search stood after an iteration. Runs count from 1, and iteration 0 is the start."""

    run: int
    iteration: int
    state: Any
    cost: Any


class LocalResult(NamedTuple):
    """The best state seen. `history` has the start of each run, and each iteration that moved."""

    state: Any
    cost: Any
    history: list[Step]
    runs: int
    evaluations: int


def _check_options(name: str, strategy: Strategy, options: dict[str, Any]) -> None:
    for option, value in options.items():
        if option not in strategy.options:
            raise TypeError(f"{name} has no option {option}; it has {', '.join(strategy.options)}")
        if option in LEAST_COUNTS:
            check_count(option, value, LEAST_COUNTS[option])
        elif option != "schedule":
            check_amount(option, value)
            if option != "temperature" and value > 1:
                raise ValueError(f"{option} must be from 0 to 1, not {value!r}")
    if "schedule" in options and len(options) > 1:
        raise ValueError("a schedule takes the place of temperature and cooling")
    if name == "genetic" and options.get("elite", 1) >= options.get("population", 100):
        raise ValueError("the elite must be smaller than the population")


class LocalSearch:
    """Iterating does the work, a slice at a time. `result` is then complete."""

    def __init__(
        self,
        landscape: Landscape,
        name: str,
        start: Any,
        random: Random,
        *,
        iterations: int | None = None,
        restarts: int = 0,
        history: bool = True,
        steps: int | None = None,
        timeout: float | None = None,
        **options: Any,
    ) -> None:
        if name not in STRATEGIES:
            known = ", ".join(STRATEGIES)
            raise ValueError(f"unknown strategy {name!r}; the strategies are {known}")
        self._strategy = STRATEGIES[name]
        self._options = {key: value for key, value in options.items() if value is not None}
        _check_options(name, self._strategy, self._options)
        for key, count in (("iterations", iterations), ("restarts", restarts), ("steps", steps)):
            check_count(key, count, 0)
        if self._strategy.lists_neighbours and landscape.neighbours is None:
            raise ValueError(f"{name} needs the neighbours listed")
        if landscape.random_state is None and (start is None or restarts):
            what = "a restart" if restarts else "a search without a start"
            raise ValueError(f"{what} needs random_state")
        self._landscape, self._start, self._restarts = landscape, start, restarts
        self._keeps_history, self._steps = history, steps
        self._until = deadline(timeout)
        self._is_limited = steps is not None or self._until < inf
        self._cost_of = landscape.cost
        iterations = self._strategy.iterations if iterations is None else iterations
        self._ground = walks.Ground(landscape, self._cost, random, iterations)
        self.evaluations = 0
        self.result = LocalResult(None, None, [], 0, 0)

    def _cost(self, state: Any) -> Any:
        if self._is_limited:
            if self.evaluations == self._steps:
                raise BudgetExceeded(STEPS_SPENT)
            if monotonic() > self._until:
                raise BudgetExceeded(TIME_SPENT)
        self.evaluations += 1
        cost = self._cost_of(state)
        if type(cost) is int or (isinstance(cost, (float, Real)) and cost == cost):
            return cost
        raise TypeError(f"the cost of {state!r} is {cost!r}, not a number")

    def _run(self, number: int) -> walks.Run:
        ground, start = self._ground, self._start
        if number > 1 or start is None:
            start = ground.landscape.random_state(ground.random)
        run = self._strategy.run(ground, start, **self._options)
        return (
            run if ground.iterations is None else islice(run, min(ground.iterations + 1, 1 << 62))
        )

    def __iter__(self) -> Iterator[Any]:
        """Yields the least cost so far."""
        target = -inf if self._landscape.target is None else self._landscape.target
        history: list[Step] = []
        best = lowest = last = None
        number, due = 0, SLICE
        while number <= self._restarts and (lowest is None or lowest > target):
            number += 1
            for iteration, here in enumerate(self._run(number)):
                if here is not last:
                    state, cost = last = here
                    if self._keeps_history:
                        history.append(Step(number, iteration, state, cost))
                    if lowest is None or cost < lowest:
                        best, lowest = here
                        if cost <= target:
                            break
                if self.evaluations >= due:
                    due = self.evaluations + SLICE
                    yield lowest
        self.result = LocalResult(best, lowest, history, number, self.evaluations)


def local_search(
    landscape: Landscape,
    strategy: str = "steepest",
    start: Any = None,
    *,
    seed: int | None = None,
    progress: bool = True,
    **options: Any,
) -> LocalResult:
    """Search from `start`, or from a random state.

    All strategies take `iterations` for each run, `restarts` from random states, `history=False`
    to keep none, and the budgets `steps`, which counts the costs computed, and `timeout`.
    """
    search = LocalSearch(landscape, strategy, start, Random(seed), **options)
    with Progress("searching", None, progress) as bar:
        shown = 0
        for lowest in search:
            bar.advance(search.evaluations - shown, f"least cost {lowest}")
            shown = search.evaluations
    return search.result
