"""Sparse stochastic matrices: their checks, reachability, and the linear systems of their walks."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from logic.errors import NotConverged
from logic.limits import check_time
from logic.probability.checks import Floats, check_entries, check_sums, floats
from logic.probability.errors import ProbabilityError

DENSE_STATES = 300
"""Up to this size, dense algebra is the faster."""
KRYLOV_STEPS = 120


def square(matrix: Any, what: str) -> Any:
    """A new CSR array, with repeated entries not yet summed away."""
    if not sparse.issparse(matrix):
        matrix = floats(matrix, what, 2)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise ProbabilityError(f"{what} must be square and not empty, but has shape {matrix.shape}")
    return sparse.csr_array(matrix, dtype=float, copy=True)


def entry_rows(matrix: Any) -> Any:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def make_stochastic(matrix: Any, row: Callable[[int], str]) -> None:
    """Check the rows of a CSR array, and scale away their rounding."""
    check_entries(matrix.data, lambda entry: row(entry_rows(matrix)[entry]))
    sums = matrix @ np.ones(matrix.shape[1])
    check_sums(sums, row)
    matrix.data /= np.repeat(sums, np.diff(matrix.indptr))
    matrix.eliminate_zeros()


def distances(graph: Any, targets: Any) -> Floats:
    """The fewest arcs from each state to one that the mask `targets` marks, or infinity."""
    from scipy.sparse.csgraph import dijkstra

    if not targets.any():
        return np.full(len(targets), np.inf)
    found: Floats = dijkstra(
        graph.T.tocsr(), indices=np.flatnonzero(targets), unweighted=True, min_only=True
    )
    return found


def components(graph: Any) -> Any:
    """A number for each state's strongly connected component."""
    from scipy.sparse.csgraph import connected_components

    return connected_components(graph, connection="strong")[1]


def departures(moves: Any, leaks: Floats) -> Any:
    """`I - moves`, where row i of `moves` sums to `1 - leaks[i]`.

    The diagonal is summed from the rest, since 1 - p loses the digits of a state seldom left.
    """
    others = moves - sparse.diags_array(moves.diagonal())
    return (sparse.diags_array(others.sum(axis=1) + leaks) - others).tocsr()


def solve(system: Any, right: Floats) -> Floats:
    """Solve a system that `departures` made.

    Factorising suits chains and grids, and fills in hopelessly on a well-connected graph. That is
    where a Krylov method is quick, so it has the first try, unless each state has one way on.
    """
    if len(right) <= DENSE_STATES:
        try:
            result = np.linalg.solve(system.toarray(), right)
        except np.linalg.LinAlgError:
            result = np.full_like(right, np.nan)
    elif system.nnz <= 2 * len(right) or (result := _by_krylov(system, right)) is None:
        from scipy.sparse.linalg import MatrixRankWarning, spsolve

        with warnings.catch_warnings(action="ignore", category=MatrixRankWarning):
            result = spsolve(system.tocsc(), right, permc_spec="MMD_AT_PLUS_A")
    if not np.isfinite(result).all():
        raise NotConverged("the linear system is singular to working precision")
    return np.asarray(result, float)


def _by_krylov(system: Any, right: Floats) -> Any:
    from scipy.sparse.linalg import bicgstab

    scale = 1 / system.diagonal()
    system, right = sparse.diags_array(scale) @ system, right * scale
    result, residual = np.zeros_like(right), right
    while (size := np.abs(residual).max()) > 1e-14 * np.abs(result).max():
        with np.errstate(all="ignore"):
            step, _ = bicgstab(
                system,
                residual / size,
                rtol=1e-8,
                maxiter=KRYLOV_STEPS,
                callback=lambda _: check_time(),
            )
            result = result + size * step
            residual = right - system @ result
        left = np.abs(residual).max()
        if not left <= max(size / 100, 1e-14 * np.abs(result).max()) < np.inf:
            return None
    return result
