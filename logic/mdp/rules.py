"""The choices of an MDP that is stated as facts and rules, found by a search from its start."""

from typing import Any

import numpy as np

from logic.errors import TooLarge
from logic.mdp.choices import NONE, Choices, Outcomes
from logic.probability.checks import ROUNDING, Names
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, shown, to_name, to_term
from logic.progress import Progress
from logic.syntax.terms import Term, Var, variable_counts

MAX_STATES = 1_000_000
BATCH = 500
PARTS = [("terminal", 1), ("action", 2), ("reward", 2), ("reward", 3), ("reward", 4)]


class Exploration:
    """States and actions are numbered as they are met."""

    def __init__(self, facts: Facts, max_states: int) -> None:
        self.facts, self.max_states = facts, max_states
        self.numbers: dict[Any, int] = {}
        self.terms: list[Any] = []
        self.action_numbers: dict[Any, int] = {}
        self.pairs: list[tuple[int, int]] = []
        self.starts = [0]
        self.targets: list[int] = []
        self.chances: list[float] = []
        self.rewards: list[float] = []

    def number(self, term: Any) -> int:
        name = to_name(term) if type(term) is list else term
        number = self.numbers.get(name)
        if number is None:
            if variable_counts(term):
                raise ProbabilityError(f"the state {shown(term)} has an unbound variable")
            if len(self.terms) >= self.max_states:
                raise TooLarge(
                    f"more than {self.max_states:,} states can be reached, such as "
                    f"{shown(term):.80}; bound them in the rules, or raise max_states"
                )
            number = self.numbers[name] = len(self.terms)
            self.terms.append(term)
        return number

    def run(self, roots: list[Any], progress: bool) -> None:
        facts = self.facts
        facts.once([], Term("use_module", Term("library", "mdp"), []))
        has = ["true" if facts.defines(*part) else "false" for part in PARTS]
        for root in roots:
            self.number(root)
        done = 0
        with Progress("finding states", None, progress) as bar:
            while batch := self.terms[done : done + BATCH]:
                rows = Var()
                goal = Term("expand", batch, facts.module.name, Term("has", *has), rows)
                for state, row in enumerate(facts.once(rows, Term(":", "mdp", goal)), done):
                    self.add(state, row)
                done += len(batch)
                bar.advance(len(batch))

    def add(self, state: int, row: Any) -> None:
        """A row is a terminal state's value, or a list of `[Action, Next, P, Reward, ...]`."""
        term = self.terms[state]
        if type(row) is not list:
            self.pairs.append((state, NONE))
            self.targets.append(state)
            self.chances.append(1)
            self.rewards.append(row)
            self.starts.append(len(self.targets))
        elif not row:
            cause = f"the state {shown(term)} has no action, and is not terminal"
            raise self.facts.fault(Term("transition", Var(), Var(), term, Var()), cause)
        for action, *outcomes in row if type(row) is list else ():
            chances, name = outcomes[1::3], to_name(action)
            if name not in self.action_numbers and variable_counts(action):
                raise self.fault(term, action, "the action has an unbound variable")
            if not abs(sum(chances) - 1) <= ROUNDING or min(chances) < 0:
                wrong = [f"{p:g} is not a probability" for p in chances if not p >= 0]
                total = f"the probabilities sum to {sum(chances):.6g}, not 1"
                raise self.fault(term, action, [*wrong, total][0])
            number = self.action_numbers.setdefault(name, len(self.action_numbers))
            self.pairs.append((state, number))
            if 0 in chances:
                outcomes = [x for n, x in enumerate(outcomes) if chances[n // 3]]
            self.targets += map(self.number, outcomes[::3])
            self.chances += outcomes[1::3]
            self.rewards += outcomes[2::3]
            self.starts.append(len(self.targets))

    def fault(self, state: Any, action: Any, cause: str) -> ProbabilityError:
        head = Term("transition", state, action, Var(), Var())
        return self.facts.fault(head, f"action {shown(action)} in state {shown(state)}: {cause}")


def from_rules(
    facts: Facts, start: Any, max_states: int, progress: bool
) -> tuple[Choices, Names, Names, Any]:
    """The choices, states and actions, and the initial distribution if there is a start."""
    if not facts.defines("transition", 4):
        raise ProbabilityError("an MDP needs transition(State, Action, Next, Probability)")
    roots = [row[0] for row in facts.rows("start", 1)] if start is None else [to_term(start)]
    search = Exploration(facts, max_states)
    state = Var()
    every = roots or facts.all(state, Term("transition", state, Var(), Var(), Var()))
    if not every or variable_counts(every):
        raise ProbabilityError("an MDP needs start(State), unless transition/4 lists its states")
    search.run(every, progress)
    states = Names(search.numbers, "state")
    actions = Names(search.action_numbers or ["none"], "action")
    owners, taken = np.array(search.pairs).T.copy()
    starts = np.array(search.starts)
    ends = np.repeat(taken == NONE, np.diff(starts)).astype(np.int64)
    numbers = np.array(search.chances, float), np.array(search.rewards, float)
    choices = Choices.from_outcomes(
        owners,
        taken,
        Outcomes(starts, np.array(search.targets), *numbers, ends),
        len(states),
        lambda pair: f"action {actions.items[taken[pair]]} in state {states.items[owners[pair]]}",
    )
    initial = np.bincount([search.number(root) for root in roots], minlength=len(states)) > 0
    return choices, states, actions, initial / initial.sum() if roots else None
