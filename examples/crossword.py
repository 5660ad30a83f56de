"""Fill a 3 by 3 crossword. The variables are words, and the constraints plain functions."""

from logic.csp import Model

WORDS = """add age aid aim air are arm art bad bat bee boa dim ear eel eft far fat lee oaf rat tar
    tie toe""".split()

model = Model()
across, down = model.vars(3, WORDS), model.vars(3, WORDS)
model.all_different(across + down)
for i, row in enumerate(across):
    for j, column in enumerate(down):
        model.require(lambda a, d, i=i, j=j: a[j] == d[i], row, column)

for solution in model.solutions():
    print(*(solution[row] for row in across))
