"""Bottom-up evaluation of the rules that are Datalog.

A goal's clauses are read (`database`) and turned into rules (`translation`), which are narrowed to
what the goal needs (`magic`) and put in order (`strata`). Then each stratum is run to its fixed
point (`evaluation`), its rules planned (`planner`) as chains of steps (`joins`, `calls`) over sets
of rows (`storage`, `hashing`) of coded constants (`values`). Those last five are compiled, and so
is `delimited`, which reads and writes CSV. `derivations` turns a run into a proof.
"""

from logic.datalog.evaluation import Round
from logic.datalog.relation import Relation
from logic.datalog.rules import DatalogError, NotDatalog
from logic.datalog.session import Datalog
from logic.datalog.strategy import DatalogStrategy

__all__ = ["Datalog", "DatalogError", "DatalogStrategy", "NotDatalog", "Relation", "Round"]
