"""Solving MDPs against quantecon, whose compiler is warmed first. Building them is not timed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse

from bench.measure import Row, race
from logic.mdp import MDP

TOLERANCE = 1e-6


def slippery_grid(side: int) -> tuple[list[Any], np.ndarray]:
    """A move goes as meant with probability 0.8. Each costs 1, until the last cell."""
    size, cells = side * side, np.arange(side * side)
    row, column = np.divmod(cells, side)
    steps = [
        (row + down).clip(0, side - 1) * side + (column + right).clip(0, side - 1)
        for down, right in [(-1, 0), (0, 1), (1, 0), (0, -1)]
    ]
    moves = []
    for action in range(4):
        targets = np.array([steps[action], steps[action - 1], steps[(action + 1) % 4]])
        targets[:, -1] = size - 1
        entries = np.repeat([0.8, 0.1, 0.1], size), (np.tile(cells, 3), targets.ravel())
        moves.append(sparse.csr_array(entries, shape=(size, size)))
    return moves, np.where(cells == size - 1, 0.0, -1.0)[:, None].repeat(4, axis=1)


def random_process(size: int, actions: int, successors: int) -> tuple[list[Any], np.ndarray]:
    draw, moves = np.random.default_rng(1), []
    for _ in range(actions):
        chances = draw.dirichlet(np.ones(successors), size).ravel()
        targets = (
            draw.integers(0, size, len(chances))
            if successors < size
            else np.tile(np.arange(size), size)
        )
        places = np.arange(size).repeat(successors), targets
        moves.append(sparse.csr_array((chances, places), shape=(size, size)))
    return moves, draw.random((size, actions))


def solving(job: str, moves: list[Any], rewards: np.ndarray, *methods: str | None) -> Iterator[Row]:
    size, width = rewards.shape
    if moves[0].nnz == size**2:
        peer = DiscreteDP(rewards, np.stack([move.toarray() for move in moves], axis=1), 0.99)
    else:
        states, actions = np.divmod(np.arange(size * width), width)
        matrix = sparse.csr_matrix(sparse.vstack(moves))[actions * size + states]
        peer = DiscreteDP(rewards.ravel(), matrix, 0.99, states, actions)
    peer.solve("modified_policy_iteration", max_iter=1)
    process = MDP(moves, rewards, 0.99)
    for method in methods:
        theirs = method or "modified_policy_iteration"
        yield race(
            f"{job}, {(method or 'by default').replace('_', ' ')}",
            f"quantecon, {theirs.replace('_', ' ')}",
            lambda m=method: round(process.solve(TOLERANCE, m).values.mean(), 4),
            lambda m=theirs: round(peer.solve(m, epsilon=TOLERANCE, max_iter=10**5).v.mean(), 4),
        )


def rows() -> Iterator[Row]:
    yield from solving("300 x 300 grid", *slippery_grid(300), None, "value_iteration")
    yield from solving("60 x 60 grid", *slippery_grid(60), None)
    yield from solving("10,000 states, 1 random successor", *random_process(10_000, 4, 1), None)
    yield from solving("50,000 states, 5 random successors", *random_process(50_000, 5, 5), None)
    yield from solving("800 dense states", *random_process(800, 8, 800), None, "policy_iteration")
