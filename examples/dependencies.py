"""A million dependencies between packages: which of them does one flawed package put at risk?"""

import numpy as np

from logic.datalog import Datalog

PACKAGES, DEPENDENCIES = 250_000, 1_000_000
RULES = r"""
needs(Package, Other) :- depends(Package, Other).
needs(Package, Other) :- depends(Package, Between), needs(Between, Other).

exposed(Package) :- flawed(Package).
exposed(Package) :- depends(Package, Other), exposed(Other).
safe(Package) :- depends(Package, _), \+ exposed(Package).

users(Package, Count) :- aggregate(count, User^depends(User, Package), Count).
"""

# A package depends on older ones, and most often on the very oldest.
generator = np.random.default_rng(1)
users = generator.integers(1, PACKAGES, DEPENDENCIES)
used = (users * generator.random(DEPENDENCIES) ** 3).astype(int)

datalog = Datalog(RULES)
datalog.add_facts("depends", np.column_stack([users, used]))
datalog.add_facts("flawed", [500])

print(f"{len(datalog.relation('depends')):,} different dependencies")
print(f"{len(datalog.relation('exposed')):,} exposed, {len(datalog.relation('safe')):,} safe")

counts = datalog.relation("users").to_numpy()
print("most used:", *(f"{p} ({n:,})" for p, n in counts[np.argsort(-counts[:, 1])[:3]]))

# With a bound argument, only this package's part of the closure is derived.
newest = int(datalog.relation("exposed").column(0).max())
print(f"package {newest} needs {len(datalog.query('needs(P, Other)', P=newest))} others")
print(datalog.why("exposed(P)", P=newest))
