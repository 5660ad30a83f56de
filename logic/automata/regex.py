"""From a regular expression to an automaton with empty moves."""

import re
import string
import sys
from collections.abc import Iterator
from functools import cache
from itertools import count, pairwise
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from logic.automata.errors import RegexError
from logic.automata.graph import NO_SYMBOL, Graph
from logic.automata.symbols import OTHER
from logic.errors import TooLarge
from logic.limits import allowed, check_time

MAX_SIZE = 2_000_000
"""The most parts, moves or named characters that an expression may expand to."""

CLASSES = {"d": string.digits, "s": string.whitespace, "w": string.ascii_letters + "0123456789_"}
CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
BOUNDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
ONE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|."
SET_MEMBER = re.compile(f"({ONE})(?:-({ONE}))?", re.DOTALL)
CAUSES = {
    "(": "look-around, flags and other (?...) forms are not supported",
    ")": "this ')' closes no group",
    "[": "this '[' is never closed",
    "\\": "a backslash must be followed by a character",
    **dict.fromkeys("^$", "an anchor may stand only at the very start or end"),
    **dict.fromkeys("*+?{", "nothing to repeat; put a repetition in brackets to repeat it"),
}


class Characters(NamedTuple):
    """Those in the ranges of codes, or if negated all the others."""

    ranges: tuple[range, ...]
    negated: bool = False
    size: int = 1


class Sequence(NamedTuple):
    parts: list[Any]
    size: int


class Choice(NamedTuple):
    options: list[Any]
    size: int


class Repeat(NamedTuple):
    body: Any
    least: int
    copies: int
    loops: bool
    size: int


class Fault(Exception):
    """A cause and a position, found where the whole text is not at hand."""


def listed(characters: str, negated: bool = False) -> Characters:
    return Characters(tuple(range(code, code + 1) for code in map(ord, characters)), negated)


def total(parts: list[Any]) -> int:
    return 1 + sum(part.size for part in parts)


def repeated(body: Any, least: int, most: int | None) -> Repeat:
    """Without an upper bound, the last copy of the body loops."""
    copies = max(least, 1) if most is None else most
    check_size(size := 1 + copies * body.size)
    return Repeat(body, least, copies, most is None, size)


def decoded(text: str, position: int) -> Characters:
    """What one character or escape stands for."""
    letter = text[-1]
    if len(text) > 2:
        if int(text[2:], 16) > sys.maxunicode:
            raise Fault(f"{text} is not a character", position)
        return listed(chr(int(text[2:], 16)))
    if len(text) == 1 or not (letter.isascii() and letter.isalnum()):
        return listed(letter)
    if letter in CONTROLS:
        return listed(CONTROLS[letter])
    if letter.lower() in CLASSES:
        return listed(CLASSES[letter.lower()], negated=letter.isupper())
    if letter.isdigit():
        raise Fault("back-references and octal escapes are not supported", position)
    raise Fault(f"the escape {text} is not supported", position)


def set_members(token: Token, first: int) -> Iterator[Characters]:
    for member in SET_MEMBER.finditer(token, first, len(token) - 1):
        position = (token.start_pos or 0) + member.start()
        ends = [decoded(text, position) for text in member.groups() if text]
        if len(ends) == 1:
            yield ends[0]
            continue
        low, high = (end.ranges[0].start for end in ends)
        if low > high or any(len(end.ranges) > 1 for end in ends):
            raise Fault(f"{member[0]} is not a range of characters", position)
        yield Characters((range(low, high + 1),))


class Builder(Transformer[Token, Any]):
    """Runs as the parser reduces, so no depth of nesting recurses."""

    def start(self, children: list[Any]) -> Any:
        return children[0]

    def choice(self, options: list[Any]) -> Any:
        return options[0] if len(options) == 1 else Choice(options, total(options))

    def sequence(self, parts: list[Any]) -> Any:
        return parts[0] if len(parts) == 1 else Sequence(parts, total(parts))

    def repeat(self, children: list[Any]) -> Repeat:
        body, token = children
        if token[0] in BOUNDS:
            return repeated(body, *BOUNDS[token[0]])
        numbers = token.strip("{}?").split(",")
        if any(len(number) > 9 for number in numbers):
            raise Fault("this repetition count is too large", token.start_pos)
        least, most = int(numbers[0] or 0), int(numbers[-1]) if numbers[-1] else None
        if most is not None and most < least:
            raise Fault(f"in {token} the first count is above the second", token.start_pos)
        return repeated(body, least, most)

    def character(self, children: list[Any]) -> Characters:
        return decoded(children[0], children[0].start_pos)

    def dot(self, _: list[Any]) -> Characters:
        return listed("\n", negated=True)

    def set(self, children: list[Any]) -> Characters:
        negated = children[0].startswith("[^")
        members = list(set_members(children[0], 1 + negated))
        ranges = tuple(codes for member in members if not member.negated for codes in member.ranges)
        excluded = [set(member.ranges) for member in members if member.negated]
        if not excluded:
            return Characters(ranges, negated)
        # With \D, \S or \W inside, the set is all but a few single characters.
        missing = sorted(codes.start for codes in excluded[0].intersection(*excluded))
        kept = (chr(code) for code in missing if not any(code in codes for codes in ranges))
        return listed("".join(kept), not negated)


@cache
def parser() -> Lark:
    return Lark.open("regex.lark", rel_to=__file__, parser="lalr", transformer=Builder())


def parse(text: str) -> Any:
    try:
        return parser().parse(text)
    except Fault as fault:
        raise RegexError(fault.args[0], text, fault.args[1]) from None
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            position, cause = len(text), "a group is never closed: expected ')'"
        else:
            position = error.pos_in_stream or 0
            history = getattr(error, "token_history", None)
            if history and history[-1] is not None and history[-1].type == "DOLLAR":
                position = history[-1].start_pos
            cause = CAUSES.get(text[position], CAUSES["$"])
        raise RegexError(cause, text, position) from None


def check_size(size: int) -> None:
    check_time()
    if size > (most := allowed(MAX_SIZE)):
        raise TooLarge(f"the regular expression expands to more than {most:,} parts")


def wire(tree: Any) -> tuple[list[tuple[int, Characters | None, int]], int]:
    """Moves that lead from state 0 to state 1, and the number of states.

    No part adds a move into its source or out of its target, so parts can share both.
    """
    moves: list[tuple[int, Characters | None, int]] = []
    fresh = count(2)
    check_size(tree.size)
    pending = [(0, tree, 1)]
    while pending:
        source, node, target = pending.pop()
        added: list[tuple[int, Any, int]] = []
        match node:
            case None | Characters():
                moves.append((source, node, target))
            case Choice(options):
                added = [(source, option, target) for option in options]
            case Sequence(items):
                stops = [source, *(next(fresh) for _ in items[1:]), target]
                added = list(zip(stops, items or [None], stops[1:], strict=False))
            case Repeat(body, least, copies, loops):
                stops = [next(fresh) for _ in range(copies + 1)]
                added = [(source, None, stops[0])]
                added += [(before, body, after) for before, after in pairwise(stops)]
                added += [(stop, None, target) for stop in stops[least:]]
                if loops:
                    added.append((stops[-1], None, stops[-2]))
        pending += reversed(added)
    return moves, next(fresh)


def translate(text: str) -> tuple[Graph, dict[Any, int]]:
    """The graph of an expression, and each symbol's column.

    Characters that belong to the same sets share a column, so a wide range is one move.
    """
    moves, size = wire(parse(text))
    sets = list(dict.fromkeys(label for _, label, _ in moves if label is not None))
    check_size(sum(len(codes) for characters in sets for codes in characters.ranges))
    owners: dict[int, list[int]] = {}
    for index, characters in enumerate(sets):
        for code in {code for codes in characters.ranges for code in codes}:
            owners.setdefault(code, []).append(index)
    kinds: dict[tuple[int, ...], int] = {}
    columns: dict[Any, int] = {
        chr(code): kinds.setdefault(tuple(owners[code]), len(kinds)) for code in sorted(owners)
    }
    if any(characters.negated for characters in sets):
        columns[OTHER] = kinds.setdefault((), len(kinds))
    named: dict[Characters | None, set[int]] = {characters: set() for characters in sets}
    for kind, column in kinds.items():
        for index in kind:
            named[sets[index]].add(column)
    named[None] = {NO_SYMBOL}
    numbered: list[tuple[int, int, int]] = []
    for source, label, target in moves:
        read = set(kinds.values()) - named[label] if label and label.negated else named[label]
        numbered += [(source, column, target) for column in read]
        check_size(len(numbered))
    return Graph.of_moves(numbered, size, [1], len(kinds)), columns
