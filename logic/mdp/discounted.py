"""Solving discounted MDPs to a guaranteed error.

If a synchronous backup changes every value by between `low` and `high`, the optimal values lie
between `low` and `high` times `discount / (1 - discount)` above its result (MacQueen). Every method
ends with that check, so what it does between checks bears only on speed:

- In a well-mixed process the changes soon agree, and synchronous backups close the bounds fast.
- Otherwise value has far to travel, and Gauss-Seidel sweeps carry it there in few passes. They
  start from below, so that a state takes up good news at once and is not misled by stale hopes.
- With a discount near 1 neither may do, and the current policy's equations are solved outright.
"""

import numpy as np
from scipy import sparse

from logic.mdp.choices import Choices
from logic.probability import matrices
from logic.probability.checks import Floats, Integers
from logic.probability.errors import NotConverged
from logic.probability.pace import check_time
from logic.progress import Progress

ROUNDOFF = float(np.finfo(float).eps) / 2
EVALUATION_DEPTH = 10
"""The passes over a fixed policy, between two improvements in modified policy iteration."""
FIRST_SWEEPS = 200
OTHER_WAY = 8
"""Sweeps go in the direction that last gained more, and every so often try the other."""


class Tally:
    """Counts the passes over all the actions, up to a limit."""

    def __init__(self, limit: int | None, bar: Progress) -> None:
        self.passes, self.limit, self.bar = 0, limit, bar

    def count(self, error: float) -> None:
        check_time()
        if self.limit is not None and self.passes >= self.limit:
            raise NotConverged(
                f"no convergence in {self.limit:,} iterations: the error may be {error:.3g}; "
                "raise max_iterations or tolerance"
            )
        self.passes += 1
        self.bar.advance(1, f"error below {error:.1e}")


def terms_of(choices: Choices) -> int:
    """The most roundings that one backup of a state makes."""
    return 4 + int(np.diff(choices.matrix.indptr).max())


def exact_values(chain: Choices, discount: float) -> Floats:
    """The values of a process with one pair for each state."""
    if chain.size <= matrices.DENSE_STATES or 10 * chain.matrix.nnz > chain.size**2:
        system = np.eye(chain.size) - discount * chain.matrix.toarray()
        return np.asarray(np.linalg.solve(system, chain.rewards), float)
    leaks = 1 - discount + discount * chain.leaks
    system = matrices.departures(sparse.csr_array(discount * chain.matrix), leaks)
    return matrices.solve(system, chain.rewards)


class Iteration:
    """`values` plus `shift` are within `error` plus `noise` of the optimal values."""

    def __init__(
        self,
        choices: Choices,
        discount: float,
        tolerance: float,
        tally: Tally,
        values: Floats | None = None,
    ) -> None:
        self.choices, self.discount, self.tolerance, self.tally = (
            choices,
            discount,
            tolerance,
            tally,
        )
        self.backups = choices.backups(discount)
        self.reach = discount / (1 - discount)
        self.may_end = bool(choices.leaks.any())
        self.terms = terms_of(choices)
        if values is None:
            least = np.maximum.reduceat(choices.rewards, choices.first[:-1]).min()
            values = np.full(
                choices.size, (min(least, 0) if self.may_end else least) / (1 - discount)
            )
        self.values: Floats = values
        self.spare: Floats = np.empty(choices.size)
        self.choice: Integers = np.empty(choices.size, np.int64)
        self.error = self.noise = np.inf
        self.low = self.shift = 0.0
        self.gains = [np.inf, np.inf]  # of the last sweep forwards, and backwards

    def is_done(self) -> bool:
        """Make a backup, and say whether it is near enough, or as near as rounding lets it be."""
        self.tally.count(self.error)
        low, high, size = self.backups.backup(self.values, self.spare, self.choice)
        self.values, self.spare = self.spare, self.values
        if self.may_end:  # the end is a state whose value does not change
            low, high = min(low, 0), max(high, 0)
        self.low, high = self.reach * low, self.reach * high
        self.shift = 0 if self.low <= 0 <= high else (self.low + high) / 2
        self.error = max(high - self.shift, self.shift - self.low)
        self.noise = (self.reach + 1) * self.terms * ROUNDOFF * (size + abs(self.shift))
        return self.error + self.noise <= self.tolerance or self.error <= 2 * self.noise

    def by_backups(self, depth: int) -> bool:
        """Go on for as long as the bounds close faster than sweeps are likely to close them."""
        before, slow = np.inf, 0
        while not self.is_done():
            slow = slow + 1 if self.error > before * self.discount ** (3 * depth + 3) else 0
            if slow == (2 if depth else 5):
                self.values += self.low
                return False
            before = self.error
            if depth:
                policy = self.choices.following(self.choice).backups(self.discount)
                for _ in range(depth):
                    policy.backup(self.values, self.spare, self.choice)
                    self.values, self.spare = self.spare, self.values
        return True

    def by_sweeps(self, count: int) -> None:
        for sweep in range(count):
            self.tally.count(self.error)
            backwards = (self.gains[1] >= self.gains[0]) != (sweep % OTHER_WAY == OTHER_WAY - 1)
            change, self.gains[backwards] = self.backups.sweep(self.values, self.choice, backwards)
            self.error = self.reach * change
            if self.error <= max(self.tolerance - self.noise, self.noise):
                return

    def by_value_iteration(self) -> None:
        count = FIRST_SWEEPS
        while not self.by_backups(0):
            self.by_sweeps(count)
            count *= 2

    def by_modified_policy_iteration(self) -> None:
        count, has_choice = FIRST_SWEEPS, len(self.choices.owners) > self.choices.size
        while not self.by_backups(EVALUATION_DEPTH if has_choice else 0):
            self.by_sweeps(count)
            if self.is_done():
                return
            self.values = exact_values(self.choices.following(self.choice), self.discount)
            count = FIRST_SWEEPS // 4

    def by_policy_iteration(self) -> None:
        self.backups.backup(self.values, self.spare, self.choice)
        while True:
            chain = self.choices.following(self.choice)
            if chain.size <= matrices.DENSE_STATES:
                self.values, policy = exact_values(chain, self.discount), self.choice.copy()
            else:
                tally = Tally(None, Progress("", shown=False))
                inner = Iteration(chain, self.discount, self.tolerance / 4, tally, self.values)
                inner.by_modified_policy_iteration()
                self.values, policy = inner.values + inner.low, self.choice.copy()
            before = self.error
            if self.is_done():
                return
            if self.error >= before and (policy == self.choice).all():
                return self.by_modified_policy_iteration()


def solve(
    choices: Choices, discount: float, tolerance: float, method: str, tally: Tally
) -> tuple[Floats, float]:
    """The optimal values, and a bound on their error."""
    run = Iteration(choices, discount, tolerance, tally)
    getattr(run, f"by_{method}")()
    values, error = run.values + run.shift, run.error + run.noise
    if error > tolerance:
        size = np.abs(values).max()
        floor = size * (ROUNDOFF + (run.reach + 1) * run.terms * float(np.finfo(np.longdouble).eps))
        if 2 * floor < tolerance:
            run = Iteration(choices.shaped(values, discount), discount, tolerance / 2, tally)
            getattr(run, f"by_{method}")()
            values, error = values + (run.values + run.shift), run.error + run.noise + floor
        if error > tolerance:
            raise NotConverged(
                f"rounding keeps values as large as {size:.3g} from being known to {tolerance:g}; "
                f"ask for a tolerance of {4 * (floor if 2 * floor >= tolerance else error):.0e}"
            )
    return values, error
