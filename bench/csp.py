"""logic.csp beside OR-Tools' classic solver. Each time includes building the model."""

import random
from collections.abc import Iterator
from itertools import pairwise

from ortools.constraint_solver import pywrapcp

from bench.measure import Row, race
from logic.csp import Model

PEER = "OR-Tools classic"
SUDOKUS = [
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..",
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1",
    ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6...",
    "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......",
    ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6...",
]
UNITS = [
    *([9 * row + column for column in range(9)] for row in range(9)),
    *([9 * row + column for row in range(9)] for column in range(9)),
    *(
        [27 * (box // 3) + 3 * (box % 3) + 9 * (i // 3) + i % 3 for i in range(9)]
        for box in range(9)
    ),
]


def our_queens(n: int) -> int:
    model = Model()
    rows = model.vars(n, range(n))
    for slope in (0, 1, -1):
        model.all_different([row + slope * i for i, row in enumerate(rows)])
    return model.count()


def first_fail(solver: pywrapcp.Solver, variables: list[object]) -> object:
    return solver.Phase(variables, solver.CHOOSE_MIN_SIZE_LOWEST_MIN, solver.ASSIGN_MIN_VALUE)


def their_queens(n: int) -> int:
    solver = pywrapcp.Solver("queens")
    rows = [solver.IntVar(0, n - 1) for _ in range(n)]
    for slope in (0, 1, -1):
        solver.Add(solver.AllDifferent([row + slope * i for i, row in enumerate(rows)], False))
    solver.Solve(
        first_fail(solver, rows), [solver.SolutionsLimit(1 << 60), solver.AllSolutionCollector()]
    )
    return int(solver.Solutions())


def digits(clue: str) -> range:
    return range(1, 10) if clue == "." else range(int(clue), int(clue) + 1)


def our_sudoku(puzzle: str) -> list[int]:
    model = Model()
    cells = [model.var(digits(clue)) for clue in puzzle]
    for unit in UNITS:
        model.all_different([cells[i] for i in unit])
    solution = model.solve()
    assert solution is not None
    return [solution[cell] for cell in cells]


def their_sudoku(puzzle: str) -> list[int]:
    solver = pywrapcp.Solver("sudoku")
    cells = [solver.IntVar(digits(clue)[0], digits(clue)[-1]) for clue in puzzle]
    for unit in UNITS:
        solver.Add(solver.AllDifferent([cells[i] for i in unit], False))
    solver.NewSearch(first_fail(solver, cells))
    solver.NextSolution()
    values = [cell.Value() for cell in cells]
    solver.EndSearch()
    return values


def random_jobs(size: int) -> list[list[tuple[int, int]]]:
    choose = random.Random(1)
    return [
        [(m, choose.randint(1, 99)) for m in choose.sample(range(size), size)] for _ in range(size)
    ]


def our_job_shop(jobs: list[list[tuple[int, int]]]) -> int:
    model, horizon = Model(), range(sum(time for job in jobs for _, time in job))
    end = model.var(horizon)
    tasks = [[(machine, model.var(horizon), time) for machine, time in job] for job in jobs]
    for job in tasks:
        for (_, start, time), (_, after, _) in pairwise([*job, (0, end, 0)]):
            model.require(start + time <= after)
    for machine in range(len(jobs[0])):
        model.no_overlap(
            *zip(*(task[1:] for job in tasks for task in job if task[0] == machine), strict=True)
        )
    best = model.minimize(end)
    assert best is not None
    return best.value


def their_job_shop(jobs: list[list[tuple[int, int]]]) -> int:
    solver, horizon = pywrapcp.Solver("job shop"), sum(time for job in jobs for _, time in job)
    tasks = [
        [(m, solver.FixedDurationIntervalVar(0, horizon, t, False, "")) for m, t in job]
        for job in jobs
    ]
    for job in tasks:
        for (_, before), (_, after) in pairwise(job):
            solver.Add(after.StartsAfterEnd(before))
    sequences = []
    for machine in range(len(jobs[0])):
        exclusion = solver.DisjunctiveConstraint(
            [t for job in tasks for m, t in job if m == machine], ""
        )
        solver.Add(exclusion)
        sequences.append(exclusion.SequenceVar())
    end = solver.Max([job[-1][1].EndExpr() for job in tasks]).Var()
    phases = solver.Compose(
        [solver.Phase(sequences, solver.SEQUENCE_DEFAULT), first_fail(solver, [end])]
    )
    last = solver.LastSolutionCollector()
    last.AddObjective(end)
    solver.Solve(phases, [solver.Minimize(end, 1), last])
    return int(last.ObjectiveValue(0))


def rows() -> Iterator[Row]:
    yield race("count 12-queens", PEER, lambda: our_queens(12), lambda: their_queens(12))
    yield race(
        "six hard sudokus",
        PEER,
        lambda: list(map(our_sudoku, SUDOKUS)),
        lambda: list(map(their_sudoku, SUDOKUS)),
    )
    jobs = random_jobs(7)
    yield race("7 x 7 job shop", PEER, lambda: our_job_shop(jobs), lambda: their_job_shop(jobs))
