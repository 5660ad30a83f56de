"""Propositional logic: formulas, normal forms, models and proofs."""

from logic.sat.clauses import CNF, cnf, tseitin
from logic.sat.dimacs import parse_dimacs, read_dimacs
from logic.sat.errors import DimacsError, DimacsWarning, FormulaError
from logic.sat.formulas import FALSE, TRUE, Formula, atoms, formula
from logic.sat.questions import (
    count,
    counter_model,
    entails,
    equivalent,
    is_satisfiable,
    is_valid,
    models,
    solve,
)
from logic.sat.resolution import Refutation, Step, prove, refute
from logic.sat.truth_tables import TruthTable, truth_table

__all__ = [
    "CNF",
    "FALSE",
    "TRUE",
    "DimacsError",
    "DimacsWarning",
    "Formula",
    "FormulaError",
    "Refutation",
    "Step",
    "TruthTable",
    "atoms",
    "cnf",
    "count",
    "counter_model",
    "entails",
    "equivalent",
    "formula",
    "is_satisfiable",
    "is_valid",
    "models",
    "parse_dimacs",
    "prove",
    "read_dimacs",
    "refute",
    "solve",
    "truth_table",
    "tseitin",
]
