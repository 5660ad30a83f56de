"""`logic query FILE... GOAL`: print the answers of a goal as they are found."""

import sys
from argparse import ArgumentParser
from itertools import islice

from logic import KnowledgeBase
from repl.answers import as_json, as_text
from repl.options import add_stack_limit, count, seconds
from repl.status import ANSWERED, NO_ANSWER
from repl.strategy import add_strategy_options, chosen_strategy, report_cost


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="logic query", description="Print the answers of a goal.")
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("goal", metavar="GOAL")
    parser.add_argument("--limit", type=count, metavar="N", help="stop after N answers")
    parser.add_argument("--steps", type=count, metavar="N", help="give up after N calls")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help="give up after so long")
    parser.add_argument("--json", action="store_true", help="print one JSON object an answer")
    add_strategy_options(parser)
    add_stack_limit(parser)
    options = parser.parse_intermixed_args(arguments)
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    for file in options.files:
        kb.consult(file)
    status = NO_ANSWER
    budgets = {"steps": options.steps, "timeout": options.timeout}
    with (
        chosen_strategy(options) as strategy,
        kb.query(options.goal, strategy=strategy, **budgets) as answers,
    ):
        for answer in islice(answers, options.limit):
            print(as_json(kb, answer) if options.json else as_text(kb, answer), flush=True)
            report_cost(options, answer)
            status = ANSWERED
    if status == NO_ANSWER and not options.json:
        print("false", file=sys.stderr)
    return status
