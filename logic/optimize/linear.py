"""Linear and integer programs, solved by HiGHS."""

from collections.abc import Callable
from functools import partial
from math import inf
from time import monotonic
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from scipy.sparse import csr_array

from logic.engine.errors import BudgetExceeded
from logic.errors import NotConverged
from logic.limits import TIME_SPENT
from logic.optimize.linear_forms import LinearForms
from logic.optimize.statement import ProgramError, Solution, Statement
from logic.waiting import waited_for

# HiGHS takes a smaller coefficient for 0, refuses a larger one, and takes a larger bound for inf.
SMALLEST, LARGEST, ENDLESS = 1e-9, 1e15, 1e20
BRIEF_ENTRIES = 5000  # a linear program with fewer takes a moment
OPTIMAL, LIMITED, INFEASIBLE, UNBOUNDED = range(4)


class Matrices:
    """Minimise `costs @ x`, where `matrix @ x` is at most `limits`, or equal in the `equations`."""

    def __init__(self, statement: Statement) -> None:
        forms = LinearForms(statement)
        try:
            forms.add_row(statement.objective, 0)
            for row in statement.rows:
                forms.add_row(*row.args)
        except ProgramError as fault:
            number = len(forms.constants)
            place = f"constraint {number}" if number else "the objective"
            reason = f"{fault.reason}, in {place}"
            raise ProgramError(fault.expected, fault.culprit, reason) from None
        binaries = [statement.column(unknown) for unknown in statement.binaries]
        integers = [statement.column(unknown) for unknown in statement.integers]
        shape = len(statement.rows) + 1, max(len(statement.unknowns), 1)
        whole = csr_array((forms.weights, forms.columns, forms.starts), shape=shape)
        whole.eliminate_zeros()
        self.gains, self.offset = whole[[0]].toarray()[0], forms.constants[0]
        if not (np.isfinite(self.gains).all() and np.isfinite(self.offset)):
            raise ProgramError("number", statement.objective, "the objective must be finite")
        sizes = np.abs(self.gains[self.gains != 0])
        self.cost_unit = statement.sense * (_unit(sizes.min(), sizes.max()) if len(sizes) else 1)
        self.costs = self.gains / self.cost_unit
        sides = np.array(statement.sides, dtype=float)
        self.equations = sides == 0
        self.matrix = whole[1:]
        self.row_units = np.where(self.equations, 1, sides) * self._row_sizes()
        self.matrix.data /= np.repeat(self.row_units, np.diff(self.matrix.indptr))
        self.limits = -np.array(forms.constants[1:]) / self.row_units
        self._check_range(statement)
        self.is_integer = np.zeros(shape[1], dtype=bool)
        self.is_integer[integers + binaries] = True
        self.bounds = np.tile([-inf, inf], (shape[1], 1))
        self.bounds[binaries] = 0, 1

    def _row_sizes(self) -> Any:
        sizes = np.ones(self.matrix.shape[0])
        filled = np.diff(self.matrix.indptr) > 0
        if filled.any():
            magnitudes, starts = np.abs(self.matrix.data), self.matrix.indptr[:-1][filled]
            most = np.maximum.reduceat(magnitudes, starts)
            least = np.minimum.reduceat(magnitudes, starts)
            sizes[filled] = _unit(least, most)
        return sizes

    def _check_range(self, statement: Statement) -> None:
        magnitudes = np.abs(self.matrix.data)
        odd = np.flatnonzero(~((magnitudes > SMALLEST) & (magnitudes < LARGEST)))
        rows = np.searchsorted(self.matrix.indptr, odd, side="right") - 1
        far = np.flatnonzero(np.isfinite(self.limits) & (np.abs(self.limits) >= ENDLESS))
        for row in (*rows[:1], *far[:1]):
            reason = "its numbers are too far apart for the solver; change the units"
            raise ProgramError("well_scaled_constraint", statement.rows[row], reason)

    def _run(self, solver: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """HiGHS keeps to a time limit, but does not look at Ctrl-C."""
        work = partial(solver, *arguments, **keywords)
        is_brief = solver is linprog and self.matrix.nnz < BRIEF_ENTRIES
        return work() if is_brief else waited_for(work)

    def solve(self, costs: Any, deadline: float) -> tuple[Any, Any]:
        """scipy's result, and for a linear program the marginal cost of each limit."""
        options = _time_limit(deadline)
        matrix, limits, equations = self.matrix, self.limits, self.equations
        if self.is_integer.any():
            rows = LinearConstraint(matrix, np.where(equations, limits, -inf), limits)
            result = self._run(
                milp,
                costs,
                constraints=rows if len(limits) else None,
                integrality=self.is_integer,
                bounds=Bounds(*self.bounds.T),
                options=options | {"mip_rel_gap": 0},
            )
            marginals = None
        else:
            result, marginals = self._solve_continuous(costs, options)
        if result.status == LIMITED and deadline < inf:
            raise BudgetExceeded(TIME_SPENT)
        return result, marginals

    def _solve_continuous(self, costs: Any, options: dict[str, float]) -> tuple[Any, Any]:
        """An inequality on one unknown goes to the solver as a bound, which costs it far less."""
        matrix, limits, equations = self.matrix, self.limits, self.equations
        capped = ~equations & (limits < inf)
        single = np.flatnonzero(capped & (np.diff(matrix.indptr) == 1))
        columns, weights = matrix.indices[matrix.indptr[single]], matrix.data[matrix.indptr[single]]
        edges, is_upper = limits[single] / weights, weights > 0
        lower, upper = self.bounds.T.copy()
        np.maximum.at(lower, columns[~is_upper], edges[~is_upper])
        np.minimum.at(upper, columns[is_upper], edges[is_upper])
        # Bounds that cross may do so only by rounding, which the solver forgives in rows.
        as_bounds = (lower <= upper).all() and (np.abs(edges) < ENDLESS).all()
        capped[single] = not as_bounds
        parts = matrix[capped], limits[capped], matrix[equations], limits[equations]
        bounds = np.column_stack([lower, upper]) if as_bounds else self.bounds
        result = self._run(linprog, costs, *parts, bounds=bounds, options=options)
        marginals = np.zeros(len(limits))
        if result.status == OPTIMAL:
            pulls = (result.lower.marginals + result.upper.marginals)[columns]
            is_tightest = edges == np.where(is_upper, upper[columns], lower[columns])
            binding = np.flatnonzero(is_tightest & (pulls * weights < 0))
            binding = binding[np.unique(columns[binding], return_index=True)[1]]
            marginals[single[binding]] = pulls[binding] / weights[binding]
            marginals[capped] = result.ineqlin.marginals
            marginals[equations] = result.eqlin.marginals
        return result, marginals

    def has_ray(self, deadline: float) -> bool:
        """Whether the cost falls without end in some direction that no constraint blocks."""
        capped = ~self.equations & (self.limits < inf)
        zeros = np.zeros(len(self.limits))
        parts = (
            self.matrix[capped],
            zeros[capped],
            self.matrix[self.equations],
            zeros[self.equations],
        )
        box = np.where(np.isfinite(self.bounds), 0, np.sign(self.bounds))
        options = _time_limit(deadline)
        result = self._run(linprog, self.costs, *parts, bounds=box, options=options)
        return bool(result.status == OPTIMAL and result.fun < -1e-9)


def _unit(least: Any, most: Any) -> Any:
    """What to divide coefficients by if all are far from 1, as the solver's tolerances are
    absolute. It is a power of two, which rounds nothing."""
    size = np.where(most < 1e-2, most, np.where(least > 1e6, least, 1))
    return np.ldexp(0.5, np.frexp(size)[1])


def _time_limit(deadline: float) -> dict[str, float]:
    return {} if deadline == inf else {"time_limit": max(deadline - monotonic(), 1e-6)}


def solve_linear(statement: Statement, deadline: float) -> Solution:
    problem = Matrices(statement)
    limits = problem.limits
    if (limits == -inf).any() or (limits[problem.equations] == inf).any():
        return Solution("infeasible")
    result, marginals = problem.solve(problem.costs, deadline)
    if result.status != OPTIMAL:
        return _without_optimum(problem, result, deadline)
    point = np.where(problem.is_integer, result.x.round(), result.x) + 0.0
    value = float(problem.gains @ point + problem.offset)
    values = [
        int(x) if whole else x
        for x, whole in zip(point.tolist(), problem.is_integer.tolist(), strict=True)
    ]
    used = problem.gains != 0
    is_whole = problem.is_integer[used].all() and not (problem.gains % 1).any()
    duals = (
        None if marginals is None else (marginals * problem.cost_unit / problem.row_units).tolist()
    )
    exact = int(value) if marginals is None and is_whole and value.is_integer() else value
    return statement.solution(exact, values[: len(statement.unknowns)], duals)


def _without_optimum(problem: Matrices, result: Any, deadline: float) -> Solution:
    """HiGHS does not always tell the two cases apart, but without costs only one can arise."""
    feasibility = problem.solve(np.zeros_like(problem.costs), deadline)[0]
    if feasibility.status == INFEASIBLE:
        return Solution("infeasible")
    if feasibility.status == OPTIMAL and (result.status == UNBOUNDED or problem.has_ray(deadline)):
        return Solution("unbounded")
    raise NotConverged(result.message)
