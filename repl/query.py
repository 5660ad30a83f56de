"""`logic query FILE... GOAL`: print the answers of a goal as they are found."""

import sys
from argparse import ArgumentParser
from itertools import islice

from logic import KnowledgeBase
from repl.answers import as_conditions, as_json, as_row, as_text
from repl.options import (
    add_budget,
    add_facts_options,
    add_profile,
    add_stack_limit,
    budget,
    count,
    load_program,
    profiled,
)
from repl.status import ANSWERED, NO_ANSWER
from repl.strategy import add_strategy_options, chosen_strategy, report_cost


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="logic query", description="Print the answers of a goal.")
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("goal", metavar="GOAL")
    parser.add_argument("--limit", type=count, metavar="N", help="stop after N answers")
    add_budget(parser, "calls")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object an answer")
    form.add_argument("--csv", action="store_true", help="print a header, and a row an answer")
    add_facts_options(parser)
    add_strategy_options(parser)
    add_profile(parser)
    add_stack_limit(parser)
    options = parser.parse_intermixed_args(arguments)
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    load_program(kb, options)
    status = NO_ANSWER
    with (
        profiled(kb, options),
        chosen_strategy(options) as strategy,
        kb.query(options.goal, strategy=strategy, **budget(options)) as answers,
    ):
        if options.csv:
            from logic.api.tables import write_csv

            write_csv(sys.stdout, [answers.names])
        for answer in islice(answers, options.limit):
            if options.csv:
                write_csv(sys.stdout, [as_row(kb, answer)])
            else:
                print(as_json(kb, answer) if options.json else as_text(kb, answer))
            sys.stdout.flush()
            if options.csv and answer.residuals:
                print(f"% only if {as_conditions(kb, answer)}", file=sys.stderr)
            report_cost(options, answer)
            status = ANSWERED
    if status == NO_ANSWER and not (options.json or options.csv):
        print("false", file=sys.stderr)
    return status
