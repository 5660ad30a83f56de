"""Alpha-beta against the same search in SWI-Prolog and in Python; annealing against simanneal."""

import random
from collections.abc import Iterator
from math import dist, inf
from pathlib import Path
from tempfile import TemporaryDirectory

from simanneal import Annealer

from bench.measure import RUNS, Row, race
from bench.prolog import LOGIC, PROGRAMS, SWIPL, TIMED, prove
from logic.search import Game, Landscape, best_move, local_search

PEER = Path(__file__).with_suffix(".pl")
KB = Path(__file__).parents[1] / "kb"
IMPORT = ":- use_module(library(search)).\n"
PEERS = {"swipl -O, lazy moves": "alpha_beta(", "swipl -O, findall": "listed_alpha_beta("}
GAMES = {  # the rules, the depth, and how often to search
    "tic-tac-toe": (KB / "tictactoe.pl", 9, 10),
    "connect four": (KB / "connect4.pl", 11, 1),
    "kalah": (PROGRAMS / "games" / "kalah.pl", 11, 1),
    "nim": (PROGRAMS / "games" / "nim.pl", 12, 1),
}


def rules_row(peer: str, name: str, source: Path, depth: int, rounds: int) -> Row:
    """Both sides run the same rules, and must print the same move and value."""
    rules = source.read_text(encoding="utf-8").replace(IMPORT, "")
    sides = [
        (LOGIC, IMPORT, "best_move(move, score, "),
        (SWIPL, PEER.read_text(encoding="utf-8"), PEERS[peer]),
    ]
    seconds: tuple[list[float], list[float]] = ([], [])
    printed = set()
    with TemporaryDirectory() as folder:
        file = Path(folder, "game.pl")
        for _ in range(RUNS):
            for (system, header, call), times in zip(sides, seconds, strict=True):
                file.write_text(header + rules, encoding="utf-8")
                goal = (
                    f"start(S), forall(between(1,{rounds},_), ({call}S,{depth},N,V), print(N-V)))"
                )
                text, _, time = (
                    prove(system, TIMED.format(goal), file).printed[:-1].rpartition("\n")
                )
                printed.add(text)
                times.append(float(time))
    if len(printed) > 1:
        raise AssertionError(f"{name}: the two systems printed {printed}")
    return Row(f"alpha-beta, {name}, depth {depth}", peer, *map(min, seconds))


def takes(heaps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for place, heap in enumerate(heaps):
        for left in range(heap):
            yield (*heaps[:place], left, *heaps[place + 1 :])


def outcome(heaps: tuple[int, ...]) -> int:
    return 0 if any(heaps) else -1


def negamax(heaps: tuple[int, ...], depth: int, alpha: float, beta: float) -> float:
    best = None
    for child in takes(heaps) if depth else ():
        value = -negamax(child, depth - 1, -beta, -alpha)
        if best is None or value > best:
            best, alpha = value, max(alpha, value)
            if alpha >= beta:
                break
    return outcome(heaps) if best is None else best


def annealing_row(size: int, iterations: int) -> Row:
    """The same moves and costs, from the same temperature down to the same."""
    r = random.Random(1)
    cities = [(r.random(), r.random()) for _ in range(size)]

    def length(tour: list[tuple[float, float]]) -> float:
        return sum(map(dist, tour, tour[1:] + tour[:1], strict=False))

    def reversal(tour: list[tuple[float, float]], draw: random.Random) -> list[tuple[float, float]]:
        a, b = sorted((int(draw.random() * size), int(draw.random() * size)))
        return tour[:a] + tour[a:b][::-1] + tour[b:]

    class Peer(Annealer):
        copy_strategy, updates, steps, Tmax, Tmin = "slice", 0, iterations, 1.0, 1e-3

        def move(self) -> None:
            self.state = reversal(self.state, r)

        def energy(self) -> float:
            return length(self.state)

    def ours() -> bool:
        landscape = Landscape(length, random_neighbour=reversal)
        found = local_search(landscape, "annealing", cities, iterations=iterations, temperature=1)
        return found.cost < length(cities) / 2

    def theirs() -> bool:
        return Peer(cities).anneal()[1] < length(cities) / 2

    return race(f"annealing, tour of {size}", "simanneal", ours, theirs)


def rows() -> Iterator[Row]:
    for peer in PEERS:
        for name, game in GAMES.items():
            yield rules_row(peer, name, *game)
    yield race(
        "alpha-beta, nim in Python, depth 9",
        "recursive Python",
        lambda: best_move(Game(takes, outcome), (3, 4, 5, 6), 9).value,
        lambda: negamax((3, 4, 5, 6), 9, -inf, inf),
    )
    yield annealing_row(30, 50_000)
