"""A game and a landscape as Python functions: nim by alpha-beta, and queens by local search."""

from itertools import combinations

from logic.search import Game, Landscape, best_move, local_search


def takes(heaps):
    for place, heap in enumerate(heaps):
        for left in range(heap):
            yield (*heaps[:place], left, *heaps[place + 1 :])


nim = Game(takes, lambda heaps: 0 if any(heaps) else -1)
for strategy, table in (("minimax", False), ("alphabeta", False), ("alphabeta", True)):
    found = best_move(nim, (2, 3, 4), strategy=strategy, table=table)
    print(f"{strategy}, table={table}: leave {found.state}, after {found.nodes:,} nodes")


def attacks(rows):
    return sum(abs(rows[a] - rows[b]) in (0, b - a) for a, b in combinations(range(8), 2))


def shifts(rows):
    return [(*rows[:c], r, *rows[c + 1 :]) for c in range(8) for r in range(8) if r != rows[c]]


queens = Landscape(
    attacks, shifts, random_state=lambda r: tuple(r.choices(range(8), k=8)), target=0
)
for strategy in ("steepest", "stochastic", "first_choice", "annealing", "beam", "genetic"):
    best = local_search(queens, strategy, seed=1, restarts=50)
    print(f"{strategy}: {best.state}, in run {best.runs}, after {best.evaluations:,} boards")
