"""`logic test FILE...`: run the plunit tests that some files hold."""

import sys
from argparse import ArgumentParser

from logic import KnowledgeBase
from repl.options import add_stack_limit
from repl.status import ANSWERED, ERROR, NO_ANSWER


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(
        prog="logic test",
        description="Run the plunit tests in each FILE, and in a FILE.plt beside it.",
    )
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument(
        "--unit", action="append", metavar="NAME", help="run only this unit; may be repeated"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="report only what goes wrong")
    add_stack_limit(parser)
    options = parser.parse_intermixed_args(arguments)
    kb = KnowledgeBase(stack_limit=options.stack_limit)
    for file in options.files:
        kb.consult(file)
    kb.load(":- use_module(library(plunit)), load_test_files([]).")
    if not kb.holds("current_test(_, _, _, _, _)"):
        print("no tests found: they go between begin_tests/1 and end_tests/1", file=sys.stderr)
        return ERROR
    silent = "true" if options.quiet else "false"
    kb.holds("set_test_options([stream(user_output), silent(Silent)])", Silent=silent)
    if options.unit:
        return ANSWERED if kb.holds("run_tests(Units)", Units=options.unit) else NO_ANSWER
    return ANSWERED if kb.holds("run_tests") else NO_ANSWER
