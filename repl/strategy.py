"""The options that choose a search strategy and watch it."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from logic import Answer
from logic.api.strategies import BOTTOM_UP, DEFAULT_STRATEGY, STRATEGY_NAMES
from repl.options import count, picture

PRICED = ("astar", "ucs", "greedy")


def add_strategy(add_argument: Callable[..., object]) -> None:
    add_argument(
        "--strategy",
        choices=STRATEGY_NAMES,
        default=DEFAULT_STRATEGY,
        metavar="S",
        help=f"the order of search: {', '.join(STRATEGY_NAMES)}",
    )


def add_strategy_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("search")
    add_strategy(group.add_argument)
    group.add_argument("--depth", type=count, metavar="N", help="only proofs of at most N steps")
    group.add_argument(
        "--trace", action="store_true", help="show each step's frontier, or each round"
    )
    group.add_argument(
        "--tree",
        type=picture(drawn_by="pygraphviz"),
        metavar="OUT",
        help="draw the search tree: .svg, .png, .pdf or .dot",
    )


@contextmanager
def chosen_strategy(options: Namespace) -> Iterator[Any]:
    """The strategy for `kb.query`. The tree is saved at the end, however the search ends."""
    if not (options.trace or options.tree or options.depth is not None):
        yield options.strategy
        return
    if options.strategy == BOTTOM_UP:
        from logic.datalog import DatalogError, DatalogStrategy
        from repl.datalog import show_round

        if options.tree or options.depth is not None:
            raise DatalogError("--tree and --depth are for a search, and datalog makes none")
        yield DatalogStrategy(show_round)
        return
    from logic.search import ProofStrategy
    from logic.search.observers import Watcher

    watcher = Watcher(sys.stderr if options.trace else None, options.tree)
    observer = watcher if options.trace or options.tree else None
    try:
        yield ProofStrategy(options.strategy, depth=options.depth, observer=observer)
    finally:
        watcher.finish()


def report_cost(options: Namespace, answer: Answer) -> None:
    if options.strategy in PRICED:
        print(f"% cost {answer.cost}", file=sys.stderr)
