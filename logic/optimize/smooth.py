"""Smooth programs, solved by SLSQP.

The solver's own verdict is not taken on trust. A point is an optimum if it is feasible and the
Karush-Kuhn-Tucker conditions hold there, which is also how the multipliers are found.
"""

import warnings
from collections.abc import Iterator, Mapping
from math import inf
from numbers import Real
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import qr
from scipy.optimize import Bounds, lsq_linear, minimize

from logic.engine.errors import BudgetExceeded
from logic.errors import NotConverged
from logic.limits import TIME_SPENT
from logic.optimize.derivatives import Tape
from logic.optimize.statement import ProgramError, Solution, Statement, as_float
from logic.syntax.terms import Term

MOST_UNKNOWNS, MOST_ROWS = 1000, 5000  # the solver's matrices are dense
FEASIBLE, ACTIVE, STATIONARY = 1e-8, 1e-6, 1e-5
OUTSIDE = 1e30  # stands for a value where a term has none, so that the solver steps back
SPREADS = (1, 1, 0.1, 10, 1, 10, 100, 1000)  # of the random starts
ROUNDS = 4  # of the solver from one start, each with the objective scaled afresh
FAR = 1e9


class Optimum(NamedTuple):
    cost: float
    point: Any
    multipliers: Any


class Smooth:
    """Minimise row 0, where each other row is at most 0, or 0 in the `equations`."""

    def __init__(self, statement: Statement, deadline: float) -> None:
        for unknown in (*statement.integers, *statement.binaries):
            reason = "only a linear program can have integer variables"
            raise ProgramError("smooth_constraint", Term("integer", unknown), reason)
        terms = [statement.objective, *(Term("-", *row.args) for row in statement.rows)]
        self.tapes = [Tape(statement, term) for term in terms]
        self.size = max(len(statement.unknowns), 1)
        if self.size > MOST_UNKNOWNS or len(statement.rows) > MOST_ROWS:
            reason = f"the limits are {MOST_UNKNOWNS:,} variables and {MOST_ROWS:,} constraints"
            raise ProgramError("small_program", Term("size", self.size, len(terms) - 1), reason)
        self.signs = np.array([statement.sense, *(side or 1 for side in statement.sides)], float)
        self.equations = np.array(statement.sides, dtype=int) == 0
        self.deadline = deadline
        self.lower, self.upper = np.full(self.size, -inf), np.full(self.size, inf)
        self.is_bound = np.array([self._bounds(statement, row) for row in statement.rows], bool)
        self._point: list[float] | None = None
        self._values: Any = None
        self._slopes: Any = None

    def _bounds(self, statement: Statement, row: Term) -> bool:
        """The solver never steps past a plain bound, which keeps log(X) defined."""
        left, right = row.args
        is_upper = row.name in ("=<", "<=")
        if isinstance(left, Real):
            left, right, is_upper = right, left, not is_upper
        if row.name not in ("=<", "<=", ">=") or not isinstance(right, Real):
            return False
        column = statement.unknowns.get(left)
        if column is not None and is_upper:
            self.upper[column] = min(self.upper[column], as_float(right))
        elif column is not None:
            self.lower[column] = max(self.lower[column], as_float(right))
        return column is not None

    def values(self, point: Any) -> Any:
        if monotonic() > self.deadline:
            raise BudgetExceeded(TIME_SPENT)
        listed = point.tolist()
        if listed != self._point:
            self._point, self._slopes = listed, None
            values = self.signs * [tape.value(listed) for tape in self.tapes]
            self._values = np.nan_to_num(values, nan=OUTSIDE).clip(-OUTSIDE, OUTSIDE)
        return self._values

    def slopes(self, point: Any) -> Any:
        self.values(point)
        if self._slopes is None:
            slopes = np.zeros((len(self.tapes), self.size))
            for tape, row in zip(self.tapes, slopes, strict=True):
                tape.gradient(row)
            self._slopes = np.nan_to_num(slopes * self.signs[:, None]).clip(-OUTSIDE, OUTSIDE)
        return self._slopes

    def excess(self, point: Any) -> Any:
        """Each constraint's value, as a share of how much it changes over the point's own size."""
        reach = np.abs(self.slopes(point)[1:]) @ np.maximum(np.abs(point), 1)
        return self.values(point)[1:] / np.where(reach > 0, reach, 1)

    def is_feasible(self, point: Any) -> bool:
        excess = self.excess(point)
        excess = np.where(self.equations, np.abs(excess), excess)
        return bool((excess <= FEASIBLE).all() and (self.values(point) < OUTSIDE).all())

    def descend(self, point: Any, weight: float) -> Any:
        """Run the solver on the objective times a weight."""
        reach = np.abs(self.slopes(point)[1:]).max(axis=1, initial=0)
        units = -np.where((reach > 0) & (reach < OUTSIDE), reach, 1)
        constraints = [
            {
                "type": kind,
                "fun": lambda x, rows=rows: self.values(x)[1:][rows] / units[rows],
                "jac": lambda x, rows=rows: self.slopes(x)[1:][rows] / units[rows, None],
            }
            for kind, rows in (
                ("eq", self._independent(point)),
                ("ineq", ~self.equations & ~self.is_bound),
            )
            if rows.any()
        ]
        with warnings.catch_warnings(action="ignore"):
            result = minimize(
                lambda x: OUTSIDE if self.values(x)[0] >= OUTSIDE else weight * self.values(x)[0],
                point,
                jac=lambda x: weight * self.slopes(x)[0],
                method="SLSQP",
                bounds=Bounds(self.lower, self.upper),
                constraints=constraints,
                options={"ftol": 1e-15, "maxiter": 200 + 10 * self.size},
            )
        return result.x.clip(self.lower, self.upper) if np.isfinite(result.x).all() else point

    def _independent(self, point: Any) -> Any:
        """The equations without those that repeat others, which the solver cannot take."""
        rows = np.flatnonzero(self.equations)
        if len(rows) < 2:
            return self.equations
        slopes = self.slopes(point)[1:][rows]
        lengths = np.linalg.norm(slopes, axis=1, keepdims=True)
        _, triangle, order = qr(
            (slopes / np.where(lengths > 0, lengths, 1)).T, mode="economic", pivoting=True
        )
        chosen = np.zeros_like(self.equations)
        chosen[rows[order[: np.count_nonzero(np.abs(triangle.diagonal()) > 1e-10)]]] = True
        return chosen

    def multipliers(self, point: Any, floor: float) -> Any:
        """Those that make the point stationary, or None. `floor` is a change that counts as 0."""
        active = self.equations | (self.excess(point) >= -ACTIVE)
        slopes = self.slopes(point) * np.maximum(np.abs(point), 1)
        gradient, normals = slopes[0], slopes[1:][active].T
        found, size = np.zeros(len(active)), np.abs(gradient).max()
        if active.any() and size > 0:
            lengths = np.linalg.norm(normals, axis=0)
            lengths[lengths == 0] = 1
            limits = np.where(self.equations[active], -inf, 0), inf
            fitted = lsq_linear(normals / lengths, -gradient / size, limits, method="bvls").x
            found[active] = fitted * size / lengths
        residual = np.abs(gradient + normals @ found[active]).max()
        return found if residual <= max(STATIONARY * size, floor) else None

    def improve(self, point: Any) -> tuple[Any, Optimum | None]:
        """Where the solver gets from a start, and the optimum if that is one."""
        first = float(np.abs(self.slopes(point)[0]).max())
        for _ in range(ROUNDS):
            steepness = float(np.abs(self.slopes(point)[0]).max())
            reached = self.descend(point, 1 / steepness if 1e-300 < steepness < OUTSIDE else 1)
            if not self.is_feasible(reached) and self.is_feasible(point):
                return reached if np.abs(reached).max() < FAR else self.descend(reached, 0), None
            point = reached if self.is_feasible(reached) else self.descend(reached, 0)
            if not self.is_feasible(point):
                return point, None
            cost = float(self.values(point)[0])
            found = self.multipliers(point, 1e-7 * min(first, max(abs(cost), 1)))
            if found is not None and cost > -OUTSIDE and not self._falls_outwards(point, cost):
                return point, Optimum(cost, point, found)
        return point, None

    def _falls_outwards(self, point: Any, cost: float) -> bool:
        """Far out, 1/x is flat enough to look stationary, and yet a step further lowers it."""
        for column in np.flatnonzero((self.slopes(point)[0] * point < 0) & (np.abs(point) > 1)):
            further = point.copy()
            further[column] *= 1.01
            if self.values(further)[0] < cost and self.is_feasible(further):
                return True
        return False

    def runs_away(self, start: Any, point: Any) -> bool:
        """Whether the solver went far, with a cost that still falls as fast as a logarithm."""
        if not self.is_feasible(point):
            return False
        cost, reach = self.values(point)[0], np.abs(point).max() / max(np.abs(start).max(), 1)
        pull = np.abs(self.slopes(point)[0] * point).max()
        origin = min(abs(self.values(start)[0]), FAR)
        return bool(
            cost < -FAR * max(origin, 1) or (reach > FAR and pull > 1e-3 * abs(cost) and cost < 0)
        )

    def starts(self, seed: int | None) -> Iterator[Any]:
        draw = np.random.default_rng(seed)
        boxed = np.isfinite(self.lower) & np.isfinite(self.upper)
        for number, spread in enumerate(SPREADS):
            offset = spread * draw.uniform(0.1 if number % 2 == 0 else -1, 1, self.size)
            point = np.where(np.isfinite(self.lower), self.lower + np.abs(offset), offset)
            point = np.where(np.isfinite(self.upper), self.upper - np.abs(offset), point)
            point[boxed] = draw.uniform(self.lower[boxed], self.upper[boxed])
            yield point


def solve_smooth(
    statement: Statement, start: Mapping[Any, Any] | None, seed: int | None, deadline: float
) -> Solution:
    problem = Smooth(statement, deadline)
    if (problem.lower > problem.upper).any():
        return Solution("infeasible")
    starts = list(problem.starts(seed))
    if start:
        del starts[1:]
        for unknown, value in start.items():
            if unknown not in statement.unknowns or not isinstance(value, Real):
                reason = "a start gives a number to a variable of the program"
                raise ProgramError("start", Term("=", unknown, value), reason)
            starts[0][statement.unknowns[unknown]] = as_float(value)
    best: Optimum | None = None
    lowest = inf  # of the feasible points
    with np.errstate(all="ignore"):
        for point in starts:
            point = point.clip(problem.lower, problem.upper)
            reached, optimum = problem.improve(point)
            if optimum is None and problem.runs_away(point, reached):
                return Solution("unbounded")
            if optimum is not None and (best is None or _is_below(optimum.cost, best.cost)):
                best = optimum
            for each in (point, reached):
                if problem.is_feasible(each):
                    lowest = min(lowest, problem.values(each)[0])
    if lowest == inf:
        return Solution("infeasible")
    if best is None:
        raise NotConverged("no optimum was found; there may be none, or a start may help")
    duals = -statement.sense * problem.signs[1:] * best.multipliers
    values = (best.point + 0.0).tolist()[: len(statement.unknowns)]
    return statement.solution(statement.sense * best.cost + 0.0, values, duals.tolist())


def _is_below(cost: float, other: float) -> bool:
    return cost < other - 1e-7 * abs(other)
