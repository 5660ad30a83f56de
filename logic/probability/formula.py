"""A ground probabilistic program."""

from typing import Any

from logic.syntax.terms import Term, variable_counts
from logic.syntax.writer import write_term


def text_of(term: Any) -> str:
    """The same for two terms just if they are variants."""
    free = variable_counts(term) if type(term) in (Term, list) else {}
    names = {variable: f"_{n}" for n, variable in enumerate(free, 1)} if free else None
    return write_term(term, quoted=True, variable_names=names)


class Formula:
    """Nodes are numbered from 1, and a literal is a node or its negative.

    A node is a *coin*, true with its probability in `chances` whatever the others are, or an
    *atom*, true if all the literals of one of its `rules` are. Atoms take the least such values.
    """

    def __init__(self) -> None:
        self.names = [""]
        self.rules: list[dict[tuple[int, ...], None]] = [{}]
        self.chances: dict[int, float] = {}
        self._numbers: dict[str, int] = {}

    def node(self, name: str) -> int:
        self.names.append(name)
        self.rules.append({})
        return len(self.names) - 1

    def atom(self, name: str) -> int:
        number = self._numbers.get(name)
        if number is None:
            number = self._numbers[name] = self.node(name)
        return number

    def choice(self, chances: list[float]) -> list[tuple[int, ...] | None]:
        """For each of some exclusive outcomes, the literals that pick it, or None if none can.

        A coin is tossed for each in turn, until one comes up.
        """
        lefts = [max(0, 1 - sum(chances))]
        if lefts[0] < 1e-14 and len(chances) > 1:
            lefts[0] = 0
        for chance in reversed(chances):
            lefts.append(lefts[-1] + chance)
        outcomes: list[tuple[int, ...] | None] = []
        passed: tuple[int, ...] = ()
        for chance in chances:
            share = chance / lefts.pop() if chance else 0
            if 0 < share < 1:
                self.chances[coin := self.node("")] = share
                outcomes.append((coin, *passed))
                passed = (-coin, *passed)
                if len(passed) > 2:  # one atom for "none so far" keeps a long disjunction linear
                    self.rules[none := self.node("")][passed] = None
                    passed = (none,)
            elif share:
                return [*outcomes, passed, *[None] * (len(lefts) - 1)]
            else:
                outcomes.append(None)
        return outcomes
