"""`logic sat FILE.cnf`: decide a DIMACS file or a formula, and answer as SAT solvers do."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from decimal import Decimal
from itertools import islice
from typing import Any

from logic import BudgetExceeded, sat
from logic.sat.formulas import spelled
from repl.options import add_budget, budget
from repl.status import ANSWERED, NO_ANSWER

LITERALS_PER_LINE = 20


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="logic sat", description="Decide a DIMACS file or a formula.")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="DIMACS CNF; - is standard input")
    source.add_argument("--formula", metavar="TEXT", help="such as 'p & (p -> q)'")
    wanted = parser.add_mutually_exclusive_group()
    wanted.add_argument("--all", action="store_true", help="print every model")
    wanted.add_argument("--count", action="store_true", help="print only the number of models")
    wanted.add_argument("--proof", action="store_true", help="refute it if there is no model")
    add_budget(parser, "conflicts")
    options = parser.parse_args(arguments)
    problem = read(options)
    limits = budget(options)
    if options.count:
        total = sat.count(problem, **limits)
        print(Decimal(total))  # which has no limit on its digits
        return ANSWERED if total else NO_ANSWER
    found = 0
    try:
        for model in islice(sat.models(problem, **limits), None if options.all else 1):
            if not found:
                print("s SATISFIABLE")
            found += 1
            show(model)
    except BudgetExceeded:
        if not found:
            print("s UNKNOWN")
        raise
    if not found:
        print("s UNSATISFIABLE")
        if options.proof:
            print(
                *(f"c {line}" for line in str(sat.refute(problem, **limits)).split("\n")), sep="\n"
            )
    return ANSWERED if found else NO_ANSWER


def read(options: Namespace) -> sat.CNF | sat.Formula:
    if options.formula is not None:
        return sat.formula(options.formula)
    with warnings.catch_warnings(record=True, action="always") as doubts:
        if options.file == "-":
            clauses = sat.parse_dimacs(sys.stdin.buffer.read(), "<stdin>")
        else:
            clauses = sat.read_dimacs(options.file)
    for doubt in doubts or ():
        print(f"warning: {doubt.message}", file=sys.stderr)
    return clauses


def show(model: dict[Any, bool]) -> None:
    words = [("" if value else "-") + spelled(name) for name, value in model.items()] + ["0"]
    for start in range(0, len(words), LITERALS_PER_LINE):
        print("v", " ".join(words[start : start + LITERALS_PER_LINE]))
