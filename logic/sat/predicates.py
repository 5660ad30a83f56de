"""The builtins behind library(sat)."""

from collections.abc import Iterator
from typing import Any

from logic.bridge import FILE, served
from logic.builtins.text import TEXT
from logic.engine.errors import type_error
from logic.engine.foreign import ATOM, MACHINE, OUT, TERM, builtin, host_builtin
from logic.engine.machine import Machine
from logic.sat.clauses import CNF, cnf, tseitin
from logic.sat.dimacs import read_dimacs
from logic.sat.formulas import Formula, formula, from_term
from logic.sat.questions import count_within, models_within
from logic.sat.resolution import prove_within
from logic.sat.truth_tables import truth_table
from logic.syntax.terms import String, Term, is_compound

VALUES = {True: "true", False: "false"}


@served
def as_formula(_: Machine, term: Any) -> Formula:
    if is_compound(term, "@", 2):
        raise type_error("acyclic_term", term)
    try:
        return from_term(term)
    except TypeError as fault:
        raise type_error("formula", fault.args[-1]) from None


FORMULA = TERM.refined("formula", as_formula)


def literals(clauses: CNF, clause: Any) -> list[Any]:
    def name(n: int) -> Any:
        return clauses.name(n) if n <= len(clauses.names) else Term("aux", n - len(clauses.names))

    return [name(n) if n > 0 else Term("not", name(-n)) for n in clause]


@builtin("$sat_model", MACHINE, FORMULA, OUT, solutions=True)
def model(machine: Machine, whole: Formula) -> Iterator[list[Term]]:
    """Model is a list of Atom = Value."""
    for found in models_within(tseitin(whole), machine.budget):
        yield [Term("=", name, VALUES[value]) for name, value in found.items()]


@builtin("$sat_first", MACHINE, FORMULA, OUT)
def first_model(machine: Machine, whole: Formula) -> list[Term] | None:
    """As '$sat_model'/2, but it does not look for a second."""
    return next(model(machine, whole), None)


@builtin("$sat_count", MACHINE, FORMULA, OUT)
@served
def count(machine: Machine, whole: Formula) -> int:
    """The number of models."""
    return count_within(tseitin(whole), machine.budget)


@builtin("$sat_clauses", MACHINE, ATOM, FORMULA, OUT)
@served
def normal_form(_: Machine, form: str, whole: Formula) -> list[Any]:
    """The clauses of one normal form or the other."""
    clauses = tseitin(whole) if form == "tseitin" else cnf(whole)
    return [literals(clauses, clause) for clause in clauses.clauses]


@builtin("$sat_table", MACHINE, FORMULA, OUT, OUT)
@served
def table(_: Machine, whole: Formula) -> tuple[list[Any], list[Term]]:
    """The atoms, and a Values-Value for each row."""
    found = truth_table(whole)
    rows = [Term("-", [VALUES[v] for v in row[:-1]], VALUES[row[-1]]) for row in found.rows]
    return found.atoms, rows


@builtin("$sat_table_text", MACHINE, FORMULA, OUT)
@served
def table_text(_: Machine, whole: Formula) -> String:
    """The truth table, to print."""
    return String(truth_table(whole))


@builtin("$sat_proof", MACHINE, FORMULA, FORMULA, OUT, OUT)
@served
def proof(machine: Machine, premises: Formula, conclusion: Formula) -> tuple[Any, String] | None:
    """The steps of a refutation, and its text."""
    found = prove_within(premises, conclusion, machine.budget)
    if found is None:
        return None
    steps = []
    for number, step in enumerate(found.steps, 1):
        reason: Any = step.given.lower().replace(" ", "_")
        if step.parents:
            reason = Term("resolvent", *step.parents, *literals(found.clauses, [step.pivot]))
        steps.append(Term("step", number, literals(found.clauses, step.clause), reason))
    return steps, String(found)


@builtin("$sat_parse", MACHINE, TEXT, OUT)
@served
def parse(_: Machine, text: str) -> Any:
    """The term for a formula's text."""
    whole = formula(str(text))
    terms: dict[int, Any] = {}
    for part in whole.parts():
        operands = [terms[id(operand)] for operand in part.operands]
        if not operands:
            term = {"atom": part.name, "and": "true", "or": "false"}[part.connective]
        else:
            term = Term("not", *operands) if part.connective == "not" else operands.pop()
            while operands and part.connective != "not":
                term = Term(part.connective, operands.pop(), term)
        terms[id(part)] = term
    return terms[id(whole)]


@host_builtin("$sat_dimacs", MACHINE, FILE, OUT)
@served
def dimacs(_: Machine, path: Any) -> list[Any]:
    """The clauses of a file, over atoms x(N)."""
    clauses = read_dimacs(path)
    return [
        [Term("x", n) if n > 0 else Term("not", Term("x", -n)) for n in c] for c in clauses.clauses
    ]
