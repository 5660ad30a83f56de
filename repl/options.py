"""Option values that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from logic import KnowledgeBase

if TYPE_CHECKING:
    from logic.api.tables import Table


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, found {text!r}")
    return int(text)


def seconds(text: str) -> float:
    if not float(text) >= 0:
        raise ArgumentTypeError(f"expected a number of seconds, found {text!r}")
    return float(text)


def size(text: str) -> int:
    """Bytes, as in `512m`."""
    match = re.fullmatch(r"(\d+)([kmg]?)b?", text.lower())
    if match is None:
        raise ArgumentTypeError(f"expected a size such as 64m or 2g, found {text!r}")
    return int(match[1]) << 10 * " kmg".index(match[2] or " ")


def add_stack_limit(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stack-limit", "--stack_limit", type=size, metavar="SIZE", help="the default is 1g"
    )


def add_profile(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile", action="store_true", help="list the calls and time of each predicate"
    )


def profiled(kb: KnowledgeBase, options: Namespace) -> AbstractContextManager[None]:
    if not options.profile:
        return nullcontext()
    from logic.explain import profiling

    return profiling(kb.program)


def named_table(text: str) -> tuple[str, list[str] | None, str]:
    """The name, columns and path in `NAME=TABLE` or `NAME(COLUMN,...)=TABLE`."""
    match = re.fullmatch(r"([^=()]+)(?:\((.+?)\))?=(.+)", text)
    if match is None:
        raise ArgumentTypeError(f"expected NAME=TABLE, as in edge=edges.csv, found {text!r}")
    columns = [column.strip() for column in match[2].split(",")] if match[2] else None
    return match[1].strip(), columns, match[3]


def add_facts_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("tables")
    group.add_argument(
        "--facts",
        type=named_table,
        action="append",
        default=[],
        metavar="NAME=TABLE",
        help="a fact for each row of a CSV or TSV file; NAME(COLUMN,...)=TABLE picks columns",
    )
    group.add_argument(
        "--header",
        action=BooleanOptionalAction,
        help="whether the first row names the columns, if that cannot be seen",
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="either . or ,")


def chosen_tables(options: Namespace) -> Iterator[tuple[str, Table]]:
    """The name and table of each `--facts`."""
    for name, columns, path in options.facts:
        from logic.api.tables import TableError, read_table

        header = options.header if columns is None else True
        try:
            yield name, read_table(path, columns=columns, header=header, decimal=options.decimal)
        except OSError as fault:
            raise TableError(f"{path}: {fault.strerror}") from None


def load_program(kb: KnowledgeBase, options: Namespace) -> None:
    """Load the tables, so that directives can use them, and then the files."""
    for name, table in chosen_tables(options):
        kb.add_facts(name, table)
    for file in options.files:
        kb.consult(file)
