"""`logic check FILE...`: report a program's faults without running it."""

from argparse import ArgumentParser, Namespace

from logic import KnowledgeBase
from logic.builtins.messages import Diagnostic
from logic.explain.faults import check
from repl.options import add_facts_options, load_tables
from repl.status import ANSWERED, NO_ANSWER

PROBLOG = ":- use_module(library(probability), [op(_, _, _)]), op(900, fy, not)."
"""What `logic prob` takes as read at the top of a program."""


def faults_of(options: Namespace, preamble: str = "") -> list[Diagnostic]:
    kb = KnowledgeBase()
    kb.load(preamble)
    load_tables(kb, options)
    return check(kb, options.files)


def syntax_errors(faults: list[Diagnostic]) -> int:
    return sum(fault.severity == "syntax error" for fault in faults)


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic check",
        description="Find syntax errors, undefined predicates, wrong arities, singleton variables "
        "and left recursion that will loop. The files are one program, and none of it is run.",
    )
    parser.add_argument("files", nargs="+", metavar="FILE")
    add_facts_options(parser)
    options = parser.parse_intermixed_args(arguments)
    faults = faults_of(options)
    if syntax_errors(faults):
        faults = min(faults, faults_of(options, PROBLOG), key=syntax_errors)
    for fault in faults:
        print(fault)
    return NO_ANSWER if faults else ANSWERED
