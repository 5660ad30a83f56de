"""Option values that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError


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
