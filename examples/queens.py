"""Eight queens: a solution, their number, and the work that each method does to find one."""

from logic.csp import Model

N = 8
model = Model()
rows = model.vars(N, range(N))
for slope in (0, 1, -1):
    model.all_different(row + slope * column for column, row in enumerate(rows))

solution = model.solve()
assert solution is not None
for line in range(N):
    print(" ".join("Q" if solution[row] == line else "." for row in rows))
print(f"\n{model.count()} solutions\n")
methods = ["backtracking", "forward_checking", "domain_splitting", "min_conflicts", "propagation"]
print(model.compare(methods, limit=1))
