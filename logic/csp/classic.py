"""The classic methods, written to be read, traced and compared by their counts."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from logic.csp.expressions import Constraint, ModelError, Variable
from logic.csp.network import Check, Network
from logic.engine.errors import BudgetExceeded
from logic.engine.query import Budget

Domains = list[Sequence[int]]
MOST_REPAIRS = 100_000  # by min-conflicts, unless it is given a budget
NOISE = 0.02  # the share of repairs that take any value, to get off a plateau
CHECKS_PER_LOOK = 256  # at the clock


class Undecided(ModelError):
    """Arc consistency alone has left a choice. `domains` has what is left."""

    def __init__(self, domains: dict[Variable, list[Any]]) -> None:
        super().__init__("arc consistency alone leaves a choice; try method='domain_splitting'")
        self.domains = domains


@dataclass
class Statistics:
    """The work done so far. `by_depth[k]` counts the branches at depth k + 1 that held."""

    assignments: int = 0
    checks: int = 0
    prunings: int = 0
    failures: int = 0
    solutions: int = 0
    by_depth: list[int] = field(default_factory=list)


class Event(NamedTuple):
    """`kind` is assign, split, prune, fail or solution."""

    kind: str
    depth: int
    variable: Variable | None
    values: list[Any]
    constraint: Constraint | None

    def __str__(self) -> str:
        values = ", ".join(map(repr, self.values))
        text = {
            "assign": f"{self.variable} = {values}",
            "split": f"{self.variable} in {{{values}}}",
            "prune": f"{self.variable} loses {values}",
            "fail": "fail",
            "solution": f"solution: {values}",
        }[self.kind]
        return (
            "  " * self.depth
            + text
            + ("" if self.constraint is None else f", by {self.constraint}")
        )


class Classic:
    """One run of a method. Each yields lists of codes."""

    def __init__(
        self,
        network: Network,
        order: str,
        values: str,
        budget: Budget,
        observer: Callable[[Event], object] | None,
        seed: int | None,
    ) -> None:
        self.network, self.order, self.value_order = network, order, values
        self.budget, self.observer, self.seed = budget, observer, seed
        self.statistics = Statistics()
        self.values: list[Any] = [None] * len(network.variables)  # what the checks read
        self.failures: Counter[int] = Counter()  # by the identity of the check
        self.depth = 0

    def _report(
        self, kind: str, position: int | None, codes: Sequence[int], check: Check | None = None
    ) -> None:
        if self.observer is not None:
            variable = None if position is None else self.network.variables[position]
            owners = self.network.variables if variable is None else [variable] * len(codes)
            values = list(map(Variable.value_of, owners, codes, strict=False))
            self.observer(Event(kind, self.depth, variable, values, check and check.constraint))

    def _spend(self) -> None:
        self.budget.steps -= 1
        if self.budget.steps < 0 or self.budget.steps % CHECKS_PER_LOOK == 0:
            self.budget.check()

    def _holds(self, check: Check) -> bool:
        self.statistics.checks += 1
        self._spend()
        return bool(check.holds(self.values))

    def _fail(self, check: Check) -> bool:
        self.statistics.failures += 1
        self.failures[id(check)] += 1
        self._report("fail", None, (), check)
        return False

    def _all_hold(self, checks: Sequence[Check]) -> bool:
        return all(self._holds(check) or self._fail(check) for check in checks)

    def _solution(self, codes: Sequence[int]) -> list[int]:
        self.statistics.solutions += 1
        self._report("solution", None, codes)
        return list(codes)

    def generate_and_test(self) -> Iterator[list[int]]:
        for candidate in product(*self.network.domains()):
            self.statistics.assignments += 1
            self._spend()
            self.values = list(candidate)
            if self._all_hold(self.network.checks):
                yield self._solution(candidate)

    def backtracking(self) -> Iterator[list[int]]:
        """Test each constraint as soon as all its variables have values."""
        return self._depth_first(self.network.domains(), self._test_assigned)

    def forward_checking(self) -> Iterator[list[int]]:
        """Also prune the last variable of a constraint as soon as the others have values."""
        domains = self.network.domains()
        unary = (check for check in self.network.checks if len(check.scope) == 1)
        if all(self._revise(domains, check.scope[0], check) for check in unary):
            yield from self._depth_first(domains, self._check_forward)

    def arc_consistency(self) -> Iterator[list[int]]:
        domains = self.consistent_domains()
        if domains is not None:
            if any(len(domain) > 1 for domain in domains):
                raise Undecided(self.decoded(domains))
            yield self._solution([domain[0] for domain in domains])

    def domain_splitting(self) -> Iterator[list[int]]:
        """Halve a domain, and make the network arc consistent again."""
        domains = self.consistent_domains()
        if domains is not None:
            yield from self._depth_first(domains, self._restore_arcs, splits=True)

    def consistent_domains(self) -> Domains | None:
        domains = self.network.domains()
        arcs = [(position, check) for check in self.network.checks for position in check.scope]
        return domains if self._is_possible(domains) and self._ac3(domains, arcs) else None

    def decoded(self, domains: Domains) -> dict[Variable, list[Any]]:
        pairs = zip(self.network.variables, domains, strict=True)
        return {variable: list(map(variable.value_of, domain)) for variable, domain in pairs}

    def _is_possible(self, domains: Domains) -> bool:
        return all(domains) and self._all_hold([c for c in self.network.checks if not c.scope])

    def _depth_first(
        self,
        domains: Domains,
        infer: Callable[[Domains, frozenset[int], int], bool],
        splits: bool = False,
    ) -> Iterator[list[int]]:
        """A node is the domains, and the variables that are still open."""
        if not self._is_possible(domains):
            return
        stack = [iter([(domains, frozenset(range(len(domains))))])]
        while stack:
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
                continue
            domains, unassigned = node
            if splits:
                unassigned = frozenset(p for p in unassigned if len(domains[p]) > 1)
            self.depth = len(stack) - 1
            if unassigned:
                stack.append(self._children(domains, unassigned, infer, splits))
            else:
                yield self._solution([domain[0] for domain in domains])

    def _children(
        self,
        domains: Domains,
        unassigned: frozenset[int],
        infer: Callable[[Domains, frozenset[int], int], bool],
        splits: bool,
    ) -> Iterator[tuple[Domains, frozenset[int]]]:
        depth, by_depth = self.depth, self.statistics.by_depth
        position = self._select(domains, unassigned)
        codes = self._ordered(domains, unassigned, position)
        half = len(codes) // 2
        rest = unassigned if splits else unassigned - {position}
        for part in (codes[:half], codes[half:]) if splits else ([code] for code in codes):
            self.statistics.assignments += 1
            self._spend()
            self.depth = depth
            self._report("assign" if len(part) == 1 else "split", position, part)
            self.depth = depth + 1
            child = [*domains[:position], part, *domains[position + 1 :]]
            if infer(child, rest, position):
                by_depth += [0] * (depth + 1 - len(by_depth))
                by_depth[depth] += 1
                yield child, rest

    def _select(self, domains: Domains, unassigned: frozenset[int]) -> int:
        def degree(position: int, is_weighted: bool) -> int:
            return sum(
                1 + is_weighted * self.failures[id(check)]
                for check in self.network.checks_on[position]
                if any(other != position and other in unassigned for other in check.scope)
            )

        keys: dict[str, Callable[[int], float]] = {
            "first": lambda _: 0,
            "fewest_values": lambda position: len(domains[position]),
            "degree": lambda position: -degree(position, False),
            "weighted_degree": lambda position: -degree(position, True) / len(domains[position]),
        }
        return min(sorted(unassigned), key=keys[self.order])

    def _ordered(
        self, domains: Domains, unassigned: frozenset[int], position: int
    ) -> Sequence[int]:
        if self.value_order != "least_constraining":
            return domains[position][:: 1 if self.value_order == "in_order" else -1]
        arcs = self._forward_arcs(unassigned - {position}, position)

        def ruled_out(code: int) -> int:
            trial = [*domains[:position], [code], *domains[position + 1 :]]
            for other, check in arcs:
                trial[other] = self._supported(trial, other, check)
            return -sum(map(len, trial))

        return sorted(domains[position], key=ruled_out)

    def _test_assigned(self, domains: Domains, unassigned: frozenset[int], position: int) -> bool:
        due = [c for c in self.network.checks_on[position] if unassigned.isdisjoint(c.scope)]
        for check in due:
            for other in check.scope:
                self.values[other] = domains[other][0]
        return self._all_hold(due)

    def _forward_arcs(self, unassigned: frozenset[int], position: int) -> list[tuple[int, Check]]:
        """The constraints on a variable that have just one open variable, each after that one."""
        pairs = ((unassigned.intersection(c.scope), c) for c in self.network.checks_on[position])
        return [(min(others), check) for others, check in pairs if len(others) == 1]

    def _check_forward(self, domains: Domains, unassigned: frozenset[int], position: int) -> bool:
        return all(self._revise(domains, *arc) for arc in self._forward_arcs(unassigned, position))

    def _restore_arcs(self, domains: Domains, _: frozenset[int], position: int) -> bool:
        return self._ac3(domains, self._arcs_into(position, None))

    def _arcs_into(self, position: int, cause: Check | None) -> list[tuple[int, Check]]:
        checks = (check for check in self.network.checks_on[position] if check is not cause)
        return [(other, check) for check in checks for other in check.scope if other != position]

    def _ac3(self, domains: Domains, arcs: list[tuple[int, Check]]) -> bool:
        queue, waiting = deque(arcs), {(position, id(check)) for position, check in arcs}
        while queue:
            position, check = queue.popleft()
            waiting.discard((position, id(check)))
            before = len(domains[position])
            if not self._revise(domains, position, check):
                return False
            if len(domains[position]) == before:
                continue
            for other, affected in self._arcs_into(position, check):
                if (other, id(affected)) not in waiting:
                    waiting.add((other, id(affected)))
                    queue.append((other, affected))
        return True

    def _revise(self, domains: Domains, position: int, check: Check) -> bool:
        """Keep the values with which the constraint can still hold. False if there are none."""
        kept = self._supported(domains, position, check)
        if len(kept) < len(domains[position]):
            self.statistics.prunings += len(domains[position]) - len(kept)
            left = set(kept)
            self._report("prune", position, [c for c in domains[position] if c not in left], check)
            domains[position] = kept
        return bool(kept) or self._fail(check)

    def _supported(self, domains: Domains, position: int, check: Check) -> list[int]:
        others = [other for other in check.scope if other != position]
        kept = []
        for code in domains[position]:
            self.values[position] = code
            for combination in product(*(domains[other] for other in others)):
                for other, theirs in zip(others, combination, strict=True):
                    self.values[other] = theirs
                if self._holds(check):
                    kept.append(code)
                    break
        return kept

    def min_conflicts(self) -> Iterator[list[int]]:
        """Start greedily; then give a variable in conflict the value that breaks the fewest.

        It finds one solution at most, and cannot tell that there is none.
        """
        domains, choose = self.network.domains(), random.Random(self.seed)
        if not self._is_possible(domains):
            return
        broken: dict[int, Check] = {}
        for position, checks in enumerate(self.network.checks_on):
            complete = [check for check in checks if max(check.scope) == position]
            self._repair(position, domains[position], complete, broken, choose)
        while broken:
            if self.statistics.assignments >= MOST_REPAIRS and not self.budget.is_limited():
                raise BudgetExceeded(f"min-conflicts found no solution in {MOST_REPAIRS:,} repairs")
            position = choose.choice(choose.choice(list(broken.values())).scope)
            codes = (
                domains[position] if choose.random() > NOISE else [choose.choice(domains[position])]
            )
            self._repair(position, codes, self.network.checks_on[position], broken, choose)
        yield self._solution(self.values)

    def _repair(
        self,
        position: int,
        codes: Sequence[int],
        checks: list[Check],
        broken: dict[int, Check],
        choose: random.Random,
    ) -> None:
        best: tuple[int, list[Check]] | None = None
        for code in choose.sample(codes, len(codes)):  # so that ties fall at random
            self.values[position] = code
            conflicts: list[Check] = []
            for check in checks:
                if not self._holds(check):
                    conflicts.append(check)
                    if best is not None and len(conflicts) >= len(best[1]):
                        break
            if best is None or len(conflicts) < len(best[1]):
                best = code, conflicts
                if not conflicts:
                    break
        assert best is not None
        self.values[position] = best[0]
        self.statistics.assignments += 1
        self._report("assign", position, best[:1])
        for check in checks:
            broken.pop(id(check), None)
        broken.update((id(check), check) for check in best[1])
