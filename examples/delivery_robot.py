"""Schedule a delivery robot's five tasks: trace arc consistency, and compare the methods."""

from logic.csp import Model

model = Model()
a, b, c, d, e = model.vars("ABCDE", range(1, 5))
for constraint in (b != 3, c != 2, a != b, b != c, b != d, c < d, a == d):
    model.require(constraint)
for task in (a, b, c, d):
    model.require(e < task)

print(model.solve("arc_consistency", observer=print), end="\n\n")
print(model.compare())
