"""`logic datalog FILE --output NAME`: derive a relation bottom-up, and print it as CSV."""

import sys
from argparse import ArgumentParser

from logic import KnowledgeBase
from logic.datalog import Datalog, Round
from logic.datalog.session import DEFAULT_MEMORY
from repl.options import (
    add_budget,
    add_facts_options,
    budget,
    chosen_files,
    size,
)
from repl.status import ANSWERED, NO_ANSWER


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic datalog", description="Derive a relation bottom-up, and print it as CSV."
    )
    parser.add_argument("files", nargs="+", metavar="FILE")
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("--output", metavar="NAME", help="the relation to print: NAME or NAME/N")
    wanted.add_argument("--query", metavar="GOAL", help="print a header and this goal's answers")
    wanted.add_argument("--why", metavar="GOAL", help="print how its first answer was derived")
    parser.add_argument("--count", action="store_true", help="print only the number of rows")
    parser.add_argument("--trace", action="store_true", help="show what each round derives")
    add_budget(parser, "joined rows")
    parser.add_argument(
        "--memory",
        type=size,
        default=DEFAULT_MEMORY,
        metavar="SIZE",
        help=f"for relations and indexes; the default is {DEFAULT_MEMORY >> 30}g",
    )
    add_facts_options(parser)
    options = parser.parse_intermixed_args(arguments)
    if options.why is not None and (options.count or options.trace):
        parser.error("--count and --trace go with --output or --query")
    datalog = Datalog(KnowledgeBase(), memory=options.memory, progress=not options.trace)
    for file in options.files:
        datalog.kb.consult(file)
    for name, path, reading in chosen_files(options):
        datalog.add_facts(name, path, **reading)

    if options.why is not None:
        proof = datalog.why(options.why, **budget(options))
        print(proof or "false", file=sys.stdout if proof else sys.stderr)
        return ANSWERED if proof else NO_ANSWER
    is_query = options.query is not None
    derive = datalog.query if is_query else datalog.relation
    relation = derive(
        options.query if is_query else options.output,
        observer=show_round if options.trace else None,
        **budget(options),
    )
    if options.count:
        print(len(relation))
    else:
        relation.to_csv(sys.stdout, header=is_query and bool(relation.columns))
    return ANSWERED if len(relation) else NO_ANSWER


def show_round(news: Round) -> None:
    print(f"% {news}", file=sys.stderr)
