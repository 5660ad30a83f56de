"""Search against a plain `heapq` loop, rustworkx, and a meta-interpreter in SWI-Prolog."""

import heapq
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import rustworkx

from bench.measure import RUNS, Row, race
from logic import KnowledgeBase
from logic.search import ArcTable, Grid, Problem, solve

PROOFS = Path(__file__).with_suffix(".pl")
GOALS = {
    "left-recursive closure": ("reaches(1, _)", 100_000),
    "permutations": ("arrangement([a, b, c, d, e, f, g, h], _)", 40_320),
    "9 queens": ("queens([1, 2, 3, 4, 5, 6, 7, 8, 9], [], _)", 352),
    "ambiguous grammar": (f"sum(_, [{', +, '.join('1' * 10)}], [])", 4862),
}

Board = tuple[int, ...]

START, SOLVED = (8, 7, 6, 0, 4, 1, 2, 5, 3), tuple(range(9))
APART = [[abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for b in range(9)] for a in range(9)]
BESIDE = [[b for b in range(9) if APART[a][b] == 1] for a in range(9)]


def slides(board: Board) -> Iterator[tuple[Board, int]]:
    blank = board.index(0)
    for square in BESIDE[blank]:
        tiles = list(board)
        tiles[blank], tiles[square] = tiles[square], 0
        yield tuple(tiles), 1


def manhattan(board: Board) -> int:
    return sum([APART[square][tile] for square, tile in enumerate(board) if tile])


def heapq_astar() -> int:
    frontier = [(manhattan(START), 0, START)]
    costs, parents = {START: 0}, {START: START}
    while True:
        _, minus_cost, board = heapq.heappop(frontier)
        if board == SOLVED:
            return -minus_cost
        if -minus_cost > costs[board]:
            continue
        for child, step in slides(board):
            cost = step - minus_cost
            if child not in costs or cost < costs[child]:
                costs[child], parents[child] = cost, board
                heapq.heappush(frontier, (cost + manhattan(child), -cost, child))


def maze(size: int) -> Grid:
    """A quarter of the cells blocked at random, but none in the two end corners."""
    r = random.Random(1)
    rows = [["@" if r.random() < 0.25 else "." for _ in range(size)] for _ in range(size)]
    for offset in range(3):
        rows[offset][:3] = rows[-1 - offset][-3:] = "..."
    return Grid(map("".join, rows), diagonal=False)


def grid_rows(size: int) -> Iterator[Row]:
    grid, last = maze(size), size * size - 1
    tails, heads, _ = grid.table.columns()
    arcs = list(zip(tails.tolist(), heads.tolist(), strict=True))
    table = ArcTable(arcs, states=range(last + 1))
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(last + 1))
    graph.add_edges_from([(tail, head, 1.0) for tail, head in arcs])

    def estimate(cell: int) -> int:
        return 2 * (size - 1) - cell // size - cell % size

    def their_astar() -> int:
        return len(rustworkx.astar_shortest_path(graph, 0, last.__eq__, float, estimate)) - 1

    yield race(
        f"A*, grid {size}, Python estimate",
        "rustworkx",
        lambda: solve(table.problem(0, last, heuristic=estimate)).cost,
        their_astar,
    )
    yield race(
        f"A*, grid {size}, built-in estimate",
        "rustworkx",
        lambda: solve(grid.problem((0, 0), (size - 1, size - 1))).cost,
        their_astar,
    )
    yield race(
        f"uniform cost, grid {size}",
        "rustworkx",
        lambda: solve(table.problem(0, last), "ucs").cost,
        lambda: rustworkx.dijkstra_shortest_path_lengths(graph, 0, float, goal=last)[last],
    )


def proof_row(job: str, goal: str, answers: int) -> Row:
    """Both sides take the same number of answers, and expand the same nodes to reach them."""
    kb = KnowledgeBase()
    kb.consult(PROOFS)
    ours, theirs = [], []
    for _ in range(RUNS):
        start = process_time()
        with kb.query(goal, strategy="bfs") as found:
            for _ in range(answers):
                next(found)
        ours.append(process_time() - start)
        command = ["swipl", "-O", "-g", f"report({goal}, {answers})", "-t", "halt", PROOFS]
        seconds, expanded = subprocess.check_output(command, text=True).split()
        theirs.append(float(seconds))
        if int(expanded) != found.statistics.expanded:
            raise AssertionError(f"{job}: {found.statistics.expanded} nodes against {expanded}")
    return Row(f"bfs proofs, {job}", "swipl -O queue", min(ours), min(theirs))


def rows() -> Iterator[Row]:
    puzzle = Problem(START, slides, SOLVED.__eq__, manhattan)
    yield race("A*, 8-puzzle, Python callbacks", "heapq", lambda: solve(puzzle).cost, heapq_astar)
    yield from grid_rows(700)
    for job, (goal, answers) in GOALS.items():
        yield proof_row(job, goal, answers)
