"""A conditional plan: steps that lead to one another by what is observed after each."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from math import inf
from typing import Any, NamedTuple

from logic.diagram import Diagram
from logic.search.protocol import Statistics

DEEPEST_INDENT = 40


class Step:
    """In `state`, take `action` and go on with `next[observation]`. A goal has neither."""

    __slots__ = ("action", "next", "state")

    def __init__(self) -> None:
        self.state: Any = None
        self.action: Any = None
        self.next: dict[Any, Step] = {}


class Line(NamedTuple):
    """One item of a plan as a program: `do`, `label`, `goto`, or `case` with a list of branches,
    each an observation and a list of lines."""

    kind: str
    value: Any


type Description = Callable[[Any], tuple[Any, Any, dict[Any, Any]]]


def linked_steps(first: dict[Any, Any], describe: Description) -> dict[Any, Step]:
    """`describe(key)` gives a step's state and action, and the key after each observation."""
    steps: dict[Hashable, Step] = {}
    waiting: list[Hashable] = []

    def link(keys: dict[Any, Hashable]) -> dict[Any, Step]:
        for key in keys.values():
            if key not in steps:
                steps[key] = Step()
                waiting.append(key)
        return {observation: steps[key] for observation, key in keys.items()}

    linked = link(first)
    for key in waiting:
        step = steps[key]
        step.state, step.action, following = describe(key)
        step.next = link(following)
    return linked


class ConditionalPlan:
    """`first` has the `Step` to begin with, by the first observation, and `steps` lists them all.

    An observation is the state itself, or a percept if the plan is over beliefs.
    """

    def __init__(self, first: dict[Any, Step], statistics: Statistics) -> None:
        self.first = first
        self.statistics = statistics
        self._entries = Counter(first.values())
        self.steps = list(self._entries)
        for step in self.steps:
            for following in step.next.values():
                if following not in self._entries:
                    self.steps.append(following)
                self._entries[following] += 1

    @property
    def expanded(self) -> int:
        return self.statistics.expanded

    @property
    def depth(self) -> float:
        """The most actions that a run can take, which is infinite if the plan has a loop."""
        entries = self._entries - Counter(self.first.values())
        level, depth, passed = [step for step in self.steps if not entries[step]], -1, 0
        while level:
            depth, passed, above, level = depth + 1, passed + len(level), level, []
            for following in (each for step in above for each in step.next.values()):
                entries[following] -= 1
                if not entries[following]:
                    level.append(following)
        return depth if passed == len(self.steps) else inf

    @property
    def is_cyclic(self) -> bool:
        return self.depth == inf

    @property
    def policy(self) -> dict[Any, Any]:
        """The action for each state, or belief, that the plan can come to before its goal."""
        policy: dict[Any, Any] = {}
        for step in self.steps:
            if step.next and policy.setdefault(step.state, step.action) != step.action:
                raise ValueError("this plan takes turns between actions in one belief; use agent()")
        return policy

    def agent(self) -> Callable[[Any], Any]:
        """A function for one run, from each observation to the action, or to None at the goal."""
        expected = self.first

        def act(observation: Any) -> Any:
            nonlocal expected
            if observation not in expected:
                raise ValueError(f"the plan does not foresee {observation!r} here")
            step = expected[observation]
            expected = step.next
            return step.action

        return act

    def program(self) -> list[Line]:
        """Each step is written once. One that has several ways into it gets a label."""
        program: list[Line] = []
        labels: dict[Step, int] = {}
        waiting = [(self.first, program)]
        while waiting:
            branches, lines = waiting.pop()
            if len(branches) > 1:
                cases: list[tuple[Any, list[Line]]] = [(each, []) for each in branches]
                lines.append(Line("case", cases))
                waiting += [({each: branches[each]}, body) for each, body in reversed(cases)]
                continue
            (step,) = branches.values()
            if step in labels:
                lines.append(Line("goto", labels[step]))
            elif step.next:
                if self._entries[step] > 1:
                    labels[step] = len(labels) + 1
                    lines.append(Line("label", labels[step]))
                lines.append(Line("do", step.action))
                waiting.append((step.next, lines))
        return program

    def _text(self) -> Iterator[str]:
        waiting: list[tuple[int, list[Line], str]] = [(0, self.program(), "")]
        while waiting:
            depth, lines, heading = waiting.pop()
            margin = "  " * min(depth, DEEPEST_INDENT)
            if heading:
                yield margin[2:] + heading
            label = ""
            for kind, value in lines or [Line("do", "done")]:
                if kind == "case":
                    waiting += [(depth + 1, body, f"if {seen}:") for seen, body in reversed(value)]
                elif kind != "label":
                    yield f"{margin}{label}{'go to L' * (kind == 'goto')}{value}"
                label = f"L{value}: " * (kind == "label") if kind != "case" else ""

    def __str__(self) -> str:
        return "\n".join(self._text())

    def __repr__(self) -> str:
        return f"<ConditionalPlan of {len(self.steps)} steps, depth {self.depth}>"

    def diagram(self) -> Diagram:
        """A box for each action, with an arrow for each observation."""
        diagram = Diagram()
        diagram.node("start", "", shape="point")
        for step in self.steps:
            shape = "box" if step.next else "doublecircle"
            diagram.node(step, str(step.action) if step.next else "done", shape=shape)
        for tail, branches in [("start", self.first), *((each, each.next) for each in self.steps)]:
            for observation, head in branches.items():
                diagram.edge(tail, head, str(observation))
        return diagram

    def _repr_svg_(self) -> str | None:
        return self.diagram()._repr_svg_()
