"""`logic why FILE... GOAL`: print the proof of a goal's first answer, or why it has none."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from logic import KnowledgeBase
from logic.api.strategies import DEFAULT_STRATEGY, STRATEGY_NAMES
from logic.explain import Proof, WhyNot, explain
from logic.explain.failures import DEPTH
from logic.explain.views import STEPS_SHOWN
from logic.extras import MissingExtra, require
from repl.options import add_facts_options, add_stack_limit, count, load_program, seconds
from repl.status import ANSWERED, NO_ANSWER, SPENT


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic why", description="Print the proof of a goal, or why there is none."
    )
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("goal", metavar="GOAL")
    parser.add_argument("--json", action="store_true", help="print the whole tree as one object")
    parser.add_argument("--svg", type=_svg, metavar="OUT", help="draw the tree as well")
    parser.add_argument(
        "--all", action="store_true", help=f"print all steps, not the {STEPS_SHOWN} nearest the top"
    )
    parser.add_argument(
        "--depth", type=count, default=DEPTH, metavar="N", help="follow a failure N calls down"
    )
    parser.add_argument("--steps", type=count, metavar="N", help="give up after N calls")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help="give up after so long")
    parser.add_argument(
        "--strategy",
        choices=STRATEGY_NAMES,
        default=DEFAULT_STRATEGY,
        metavar="S",
        help=f"the order of search: {', '.join(STRATEGY_NAMES)}",
    )
    add_facts_options(parser)
    add_stack_limit(parser)
    options = parser.parse_intermixed_args(arguments)
    if options.depth < 1:
        parser.error("--depth must be at least 1")
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    load_program(kb, options)
    budgets = {"steps": options.steps, "timeout": options.timeout}
    found = explanation(kb, options.goal, options.strategy, options.depth, **budgets)
    if found is None:
        print("false; without --strategy, this shows how far each clause got", file=sys.stderr)
        return NO_ANSWER
    for line in (
        [found.json()] if options.json else found.lines(None if options.all else STEPS_SHOWN)
    ):
        print(line)
    if options.svg:
        options.svg.write_text(found.svg(), encoding="utf-8")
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


def _svg(text: str) -> Path:
    """What would keep the picture from being saved is found before the run, which may be long."""
    try:
        require("pygraphviz", "plot")
    except MissingExtra as fault:
        raise ArgumentTypeError(str(fault)) from None
    path = Path(text)
    if path.suffix.lower() == ".pl":
        raise ArgumentTypeError(f"{text} is a Prolog file: name the picture after --svg")
    if path.is_dir() or not path.parent.is_dir():
        raise ArgumentTypeError(f"cannot write a file named {text}")
    return path
