"""`logic compare FILE... GOAL`: one table of how each strategy fares on a goal."""

import io
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from itertools import islice
from time import perf_counter

from logic import BudgetExceeded, KnowledgeBase, PrologError
from logic.api.strategies import STRATEGY_NAMES
from logic.display import aligned, clipped
from logic.search.observers import amount
from repl.answers import as_text
from repl.options import add_stack_limit, budget, count, seconds
from repl.status import ANSWERED, ERROR, NO_ANSWER, SPENT

COMPARED = ("dfs", "cut", "bfs", "iddfs", "astar")
HEADINGS = ("strategy", "outcome", "expanded", "largest frontier", "cost", "time", "first answer")
RIGHT_ALIGNED = range(2, 6)
DEFAULT_STEPS = 1_000_000
DEFAULT_SECONDS = 2.0


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="logic compare", description="Run a goal under each strategy.")
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("goal", metavar="GOAL")
    parser.add_argument(
        "--strategy",
        action="append",
        choices=STRATEGY_NAMES,
        metavar="S",
        help=f"one to compare; the default is {', '.join(COMPARED)}",
    )
    for name, kind, default, unit, meaning in (
        ("--limit", count, 1, "N", "the answers to look for"),
        ("--steps", count, DEFAULT_STEPS, "N", "the steps that each strategy may take"),
        ("--timeout", seconds, DEFAULT_SECONDS, "SECONDS", "the time that each may take"),
    ):
        text = f"{meaning} (default: %(default)s)"
        parser.add_argument(name, type=kind, default=default, metavar=unit, help=text)
    add_stack_limit(parser)
    options = parser.parse_intermixed_args(arguments)
    statuses, rows = zip(*(attempt(options, s) for s in options.strategy or COMPARED), strict=True)
    print(*aligned([HEADINGS, *rows], RIGHT_ALIGNED), sep="\n")
    return next(status for status in (ANSWERED, NO_ANSWER, SPENT, ERROR) if status in statuses)


def attempt(options: Namespace, strategy: str) -> tuple[int, tuple[str, ...]]:
    """An exit status and a row. Each strategy starts from a fresh load, with its output hidden."""
    with redirect_stdout(io.StringIO()):
        kb = KnowledgeBase(stack_limit=options.stack_limit)
        for file in options.files:
            kb.consult(file)
        answers = kb.query(options.goal, strategy=strategy, **budget(options))
        found, first, start = 0, None, perf_counter()
        with answers:
            try:
                for answer in islice(answers, options.limit):
                    found, first = found + 1, first or answer
                status, outcome = (ANSWERED, "") if found else (NO_ANSWER, "no")
            except BudgetExceeded:
                status, outcome = SPENT, "budget spent"
            except PrologError as error:
                status, outcome = ERROR, "error"
                print(f"{strategy}: {error}", file=sys.stderr)
            elapsed = perf_counter() - start
    if found:
        tally = "yes" if options.limit == 1 else f"{found} answer{'s' * (found > 1)}"
        status, outcome = ANSWERED, ", ".join(filter(None, (tally, outcome)))
    work = answers.statistics
    return status, (
        strategy,
        outcome,
        f"{work.expanded:,}" if work else "-",
        f"{work.largest_frontier:,}" if work else "-",
        amount(first.cost) if first and first.cost is not None else "-",
        f"{1000 * elapsed:,.1f} ms",
        clipped(as_text(kb, first)) if first else "",
    )
