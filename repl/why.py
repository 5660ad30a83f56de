"""`logic why FILE... GOAL`: print the proof of a goal's first answer, or why it has none."""

import sys
from argparse import ArgumentParser
from typing import Any

from logic import KnowledgeBase
from logic.api.strategies import DEFAULT_STRATEGY
from logic.explain import Proof, WhyNot, explain
from logic.explain.failures import DEPTH
from logic.explain.views import STEPS_SHOWN
from repl.options import (
    add_budget,
    add_facts_options,
    add_stack_limit,
    budget,
    load_program,
    picture,
    positive,
)
from repl.status import ANSWERED, NO_ANSWER, SPENT
from repl.strategy import add_strategy


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic why", description="Print the proof of a goal, or why there is none."
    )
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("goal", metavar="GOAL")
    parser.add_argument("--json", action="store_true", help="print the whole tree as one object")
    parser.add_argument(
        "--svg",
        type=picture(".svg", drawn_by="pygraphviz"),
        metavar="OUT",
        help="draw the tree as well",
    )
    parser.add_argument(
        "--all", action="store_true", help=f"print all steps, not the {STEPS_SHOWN} nearest the top"
    )
    parser.add_argument(
        "--depth", type=positive, default=DEPTH, metavar="N", help="follow a failure N calls down"
    )
    add_budget(parser, "calls")
    add_strategy(parser.add_argument)
    add_facts_options(parser)
    add_stack_limit(parser)
    options = parser.parse_intermixed_args(arguments)
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    load_program(kb, options)
    found = explanation(kb, options.goal, options.strategy, options.depth, **budget(options))
    if found is None:
        print("false; without --strategy, this shows how far each clause got", file=sys.stderr)
        return NO_ANSWER
    for line in (
        [found.json()] if options.json else found.lines(None if options.all else STEPS_SHOWN)
    ):
        print(line)
    if options.svg:
        found.diagram().save(options.svg)
    if isinstance(found, Proof):
        return ANSWERED
    return NO_ANSWER if found.is_decided else SPENT


def explanation(
    kb: KnowledgeBase, goal: Any, strategy: str, depth: int = DEPTH, **budgets: Any
) -> Proof | WhyNot | None:
    """Only a run in Prolog's own order says why there is no proof."""
    if strategy == DEFAULT_STRATEGY:
        return explain(kb, goal, depth=depth, **budgets)
    return kb.why(goal, strategy=strategy, **budgets)
