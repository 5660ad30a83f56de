"""`logic check FILE...`: report a program's faults without running it."""

from argparse import ArgumentParser

from logic import KnowledgeBase
from logic.explain.faults import check
from repl.options import add_facts_options, chosen_tables
from repl.status import ANSWERED, NO_ANSWER


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic check",
        description="Find syntax errors, undefined predicates, wrong arities, singleton variables "
        "and left recursion that will loop. The files are one program, and none of it is run.",
    )
    parser.add_argument("files", nargs="+", metavar="FILE")
    add_facts_options(parser)
    options = parser.parse_intermixed_args(arguments)
    kb = KnowledgeBase()
    for name, table in chosen_tables(options):
        kb.add_facts(name, table)
    faults = check(kb, options.files)
    for fault in faults:
        print(fault)
    return NO_ANSWER if faults else ANSWERED
