"""Solve one 8-puzzle by several strategies and estimates, and compare the work."""

from logic.search import PatternDatabase, Problem, maximum, solve

START, SOLVED = "724506831", "012345678"


def apart(a: int, b: int) -> int:
    return abs(a // 3 - b // 3) + abs(a % 3 - b % 3)


def slides(board: str) -> list[tuple[str, int]]:
    blank = board.index("0")
    moves = []
    for square in range(9):
        if apart(blank, square) == 1:
            tiles = list(board)
            tiles[blank], tiles[square] = tiles[square], "0"
            moves.append(("".join(tiles), 1))
    return moves


def manhattan(board: str) -> int:
    return sum(apart(square, int(tile)) for square, tile in enumerate(board) if tile != "0")


def ignoring(tiles: str) -> PatternDatabase:
    """The exact number of moves in the puzzle where these tiles all look alike."""
    blur = str.maketrans(tiles, "*" * len(tiles))
    return PatternDatabase(lambda board: board.translate(blur), [SOLVED.translate(blur)], slides)


patterns = maximum(manhattan, ignoring("1234"), ignoring("5678"))
print(f"{'strategy':14}{'estimate':11}moves  expanded  branching")
for strategy, name, estimate in [
    ("bidirectional", "none", None),
    ("greedy", "manhattan", manhattan),
    ("idastar", "manhattan", manhattan),
    ("astar", "manhattan", manhattan),
    ("astar", "patterns", patterns),
]:
    problem = Problem(START, slides, SOLVED.__eq__, estimate, goals=[SOLVED], predecessors=slides)
    path = solve(problem, strategy)
    print(f"{strategy:14}{name:11}{path.cost:5}{path.expanded:10}{path.branching_factor:11.2f}")
