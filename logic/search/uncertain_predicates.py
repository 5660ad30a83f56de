"""The builtins under AND-OR, belief-state and online search in `library(search)`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from logic.bridge import instance_of
from logic.engine.cells import PAIR
from logic.engine.convert import to_cell
from logic.engine.errors import permission_error
from logic.engine.foreign import ATOM, ITEMS, MACHINE, OUT, builtin
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.search.arguments import SETTINGS, STATE, terms_of
from logic.search.beliefs import contingent_search, sensorless_search
from logic.search.conditional import ConditionalPlan
from logic.search.handles import checking_settings
from logic.search.online import LRTAStar, OnlineAgent, OnlineDFS
from logic.search.protocol import Statistics
from logic.search.states import Caller, State
from logic.search.uncertain import UncertainWorld, and_or_search
from logic.syntax.terms import Term

CLOSURES = ("outcome", "action", "is_goal", "percept", "estimate", "result", "cost")


class Rules:
    """The closures among some settings, which can be called while they are `open`. One that has
    several answers is written as an arc, of no cost."""

    def __init__(self, machine: Machine, settings: dict[str, Any]) -> None:
        self.program = machine.program
        self.images = {
            name: Image(machine.program.store, machine, to_cell(machine, settings.pop(name)))
            for name in CLOSURES
            if name in settings
        }
        self._machine: Any = None

    @contextmanager
    def open(self, machine: Machine) -> Iterator[None]:
        if self._machine is not None or machine.program is not self.program:
            raise permission_error("resume", "search", "online_agent")
        self._machine, self._caller = machine, Caller(machine)
        try:
            self._numbers = {name: self._caller.keep(image) for name, image in self.images.items()}
            with checking_settings():
                yield
        finally:
            self._machine = None
            self._caller.close()

    def optional(self, name: str, method: Any) -> Any:
        return partial(method, name) if name in self.images else None

    def is_goal(self, state: State) -> bool:
        return self._caller.holds(self._numbers["is_goal"], state)

    def answers(self, name: str, *given: State) -> list[State]:
        return [each for each, _ in self._caller.arcs(self._numbers[name], False, self._one(given))]

    def first(self, name: str, *given: State) -> State:
        return self.answers(name, *given)[0]

    def amount(self, name: str, *given: State) -> Any:
        return self._caller.amount(self._numbers[name], self._one(given))

    def _one(self, states: tuple[State, ...]) -> State:
        """Several are joined as First-Second-Third."""
        if len(states) == 1:
            return states[0]
        machine = self._machine
        cell = states[0].load(machine)
        for state in states[1:]:
            cell = machine.new_pair(PAIR, cell, state.load(machine))
        return State(machine, cell)

    def world(self) -> UncertainWorld:
        @lru_cache(1)
        def moves(state: State) -> dict[State, list[State]]:
            parts, found = self.answers("outcome", state), dict[State, list[State]]()
            for action, result in zip(parts[::2], parts[1::2], strict=True):
                found.setdefault(action, []).append(result)
            return found

        return UncertainWorld(
            moves,
            lambda state, action: moves(state)[action],
            self.is_goal,
            percepts=self.optional("percept", self.answers),
        )


def _states(machine: Machine, terms: list[Any]) -> list[State]:
    return [State(machine, to_cell(machine, term)) for term in terms]


def _work(statistics: Statistics) -> list[Term]:
    return [Term("expanded", statistics.expanded), Term("generated", statistics.generated)]


def _program(plan: ConditionalPlan) -> list[Any]:
    program: list[Any] = []
    waiting = [(plan.program(), program)]
    for lines, items in waiting:
        for kind, value in lines:
            if kind == "case":
                cases = [Term("-", observation.term(), []) for observation, _ in value]
                waiting += [(old[1], new.args[1]) for old, new in zip(value, cases, strict=True)]
                items.append(Term(kind, cases))
            else:
                items.append(value.term() if kind == "do" else Term(kind, value))
    return program


@builtin("$conditional_plan", MACHINE, ITEMS, SETTINGS, OUT)
def conditional_plan(machine: Machine, starts: list[Any], settings: dict[str, Any]) -> Any:
    """Found is found(Plan, Policy, Depth, Statistics), or `none`. With a percept among the
    Settings the plan is over beliefs, and has no Policy."""
    rules, states = Rules(machine, settings), _states(machine, starts)
    settings |= {"cyclic": settings.get("cyclic") == "true", "memory": machine.program.stack_limit}
    is_blind = "percept" in rules.images
    with rules.open(machine):
        if is_blind:
            plan = contingent_search(rules.world(), states, **settings)
        else:
            plan = and_or_search(rules.world(), states[0], **settings)
    if plan is None:
        return "none"
    policy = [] if is_blind else [Term("-", *terms_of([*pair])) for pair in plan.policy.items()]
    return Term("found", _program(plan), policy, plan.depth, _work(plan.statistics))


@builtin("$sensorless_plan", MACHINE, ITEMS, SETTINGS, OUT)
def sensorless_plan(machine: Machine, starts: list[Any], settings: dict[str, Any]) -> Any:
    """Found is found(Actions, Beliefs, Statistics), or `none`."""
    rules, states = Rules(machine, settings), _states(machine, starts)
    estimate, memory = rules.optional("estimate", rules.amount), machine.program.stack_limit
    with rules.open(machine):
        plan = sensorless_search(
            rules.world(), states, heuristic=estimate, memory=memory, **settings
        )
    if plan is None:
        return "none"
    beliefs = [terms_of([*belief]) for belief in plan.beliefs]
    return Term("found", terms_of(plan.actions), beliefs, _work(plan.statistics))


class Explorer:
    """An online agent whose functions are rules."""

    def __init__(self, strategy: str, rules: Rules) -> None:
        self.rules, actions = rules, partial(rules.answers, "action")
        self.agent: OnlineAgent = OnlineDFS(actions, rules.is_goal)
        if strategy == "lrta":
            self.agent = LRTAStar(
                actions,
                rules.is_goal,
                rules.optional("estimate", rules.amount),
                result=rules.optional("result", rules.first),
                cost=rules.optional("cost", rules.amount),
            )

    def __repr__(self) -> str:
        return f"<{type(self.agent).__name__}>"


EXPLORER = instance_of("online_agent", Explorer)


@builtin("$online_agent", MACHINE, ATOM, SETTINGS, OUT)
def online_agent(machine: Machine, strategy: str, settings: dict[str, Any]) -> Explorer:
    """Agent follows the Strategy, dfs or lrta, with the closures of the Settings."""
    return Explorer(strategy, Rules(machine, settings))


@builtin("$online_step", MACHINE, EXPLORER, STATE, OUT, OUT)
def online_step(machine: Machine, explorer: Explorer, state: State) -> tuple[list[Any], str]:
    """Chosen lists the one action that the Agent takes in State, or none, for the Reason."""
    with explorer.rules.open(machine):
        action = explorer.agent(state)
    return [] if action is None else [action.term()], explorer.agent.reason


@builtin("$online_restart", EXPLORER)
def online_restart(explorer: Explorer) -> None:
    """The Agent's next state follows from no action."""
    explorer.agent.restart()


@builtin("$online_estimates", EXPLORER, OUT)
def online_estimates(explorer: Explorer) -> list[Term]:
    """Pairs lists State-Estimate, as the Agent has learnt them."""
    estimates = getattr(explorer.agent, "estimates", {})
    return [Term("-", state.term(), estimate) for state, estimate in estimates.items()]
