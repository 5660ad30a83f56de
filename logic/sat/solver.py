"""python-sat, run in slices so that budgets and Ctrl-C are obeyed. A step is one conflict."""

from collections.abc import Iterator, Sequence
from itertools import chain, product
from time import monotonic
from typing import Self

import pysolvers
from pysat.solvers import Glucose4

from logic.engine.query import Budget
from logic.progress import Progress
from logic.sat.clauses import CNF

FIRST_SLICE = 1000  # conflicts
SLICE_SECONDS = 0.05


class Oracle:
    """A solver with some clauses in it. The budget must be running while it is asked."""

    def __init__(
        self,
        clauses: Sequence[Sequence[int]],
        budget: Budget,
        progress: bool = False,
        with_proof: bool = False,
    ) -> None:
        self.solver = Glucose4(with_proof=with_proof)
        self.budget, self.bar, self.conflicts = budget, Progress("solving", None, progress), 0
        for clause in clauses:
            pysolvers.glucose41_add_cl(self.solver.glucose, clause)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.bar.__exit__()
        self.solver.delete()

    def model(self) -> list[int] | None:
        """The literals of a model, up to the greatest variable that a clause has."""
        size = FIRST_SLICE
        while True:
            self.budget.check()
            self.solver.conf_budget(max(1, min(size, self.budget.steps)))
            started = monotonic()
            verdict = self.solver.solve_limited(expect_interrupt=True)  # which leaves signals alone
            spent = self.solver.accum_stats()["conflicts"] - self.conflicts
            self.conflicts += spent
            self.budget.steps -= max(1, spent)
            if verdict is not None:
                return (self.solver.get_model() or []) if verdict else None
            self.bar.advance(spent, "conflicts")
            size = size * 2 if monotonic() - started < SLICE_SECONDS else size


def assignments(clauses: CNF, budget: Budget, progress: bool = False) -> Iterator[list[bool]]:
    """Each model once, as the values of the named atoms. Those in no clause need no solving."""
    count = len(clauses.names)
    with Oracle(clauses.clauses, budget, progress) as oracle:
        free: list[int] | None = None
        while True:
            with budget:
                literals = oracle.model()
            if literals is None:
                return
            values = [literal > 0 for literal in literals[:count]]
            values += [False] * (count - len(values))
            yield values
            if free is None:
                used = set(map(abs, chain.from_iterable(clauses.clauses)))
                free = [i for i in range(count) if i + 1 not in used]
            flips = product((False, True), repeat=len(free))
            next(flips)
            for flip in flips:
                budget.steps -= 1
                with budget:
                    budget.check()
                other = values.copy()
                for i, is_flipped in zip(free, flip, strict=True):
                    other[i] ^= is_flipped
                yield other
            oracle.solver.add_clause([-n for n in literals[:count] if abs(n) in used])
