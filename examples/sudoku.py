"""Solve a sudoku, and show that it has no other solution."""

from logic.csp import Model

PUZZLE = """
    ...5.2.1.  ........2  34...1.6.
    9..7..5..  ......1..  ..78...3.
    ....68...  17.4....9  .......83
"""

model = Model()
grid = [
    [model.var(range(1, 10) if clue == "." else [int(clue)]) for clue in line]
    for line in PUZZLE.split()
]
for i in range(9):
    model.all_different(grid[i])
    model.all_different(row[i] for row in grid)
    model.all_different(grid[i // 3 * 3 + j // 3][i % 3 * 3 + j % 3] for j in range(9))

(solution,) = model.solutions()
for row in grid:
    print(*(solution[cell] for cell in row))
