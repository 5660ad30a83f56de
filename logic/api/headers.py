"""Whether a table's first row names its columns."""

import re

COMPARED_ROWS = 1000
REPEATS = 5  # a column whose values each come this often is one of categories

_NUMERIC = re.compile(r"[-+]?[0-9][-+0-9.,:/eE\s]*")
_DIGITS = re.compile(r"[0-9]+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_HEADINGS = frozenset(
    """access account action actor address age amount ancestor arrival attribute author book boss
    callee caller category child city class code col color colour column comment company component
    cost count country course customer date day department departure dependency depends dept
    description dest destination director distance doc document dst edge email employee end entity
    event father feature field file film first folder follower followee friend from function gender
    grade group head id item key kind label language last left level location manager member module
    month mother movie name node note notes number object order origin owner package parent part
    path permission person place predicate price product project property quantity rank region
    relation report resource right role room score sex size skill source species src start state
    station status student subject supplier tag tail target task teacher team text time title to
    type user username value variable vertex weight word year zip""".split()
)


def is_header(columns: list[list[str]]) -> bool | None:
    """Judge by how the first cell of each column compares with the rest. None if nothing tells."""
    pairs = [(column[0], [*filter(None, column[1:COMPARED_ROWS])]) for column in columns]
    firsts = [first for first, _ in pairs]
    if any(_heads_numbers(first, rest) for first, rest in pairs):
        return True
    if any(map(_NUMERIC.fullmatch, firsts)):
        return False
    if all(map(_is_heading, filter(None, firsts))):
        return True
    if any(column.count(column[0]) > 1 for column in columns if column[0]):
        return False
    if any(_is_numbered_like(first, rest) for first, rest in pairs):
        return False
    if any(first in column[1:] for first in filter(None, firsts[:64]) for column in columns):
        return False
    if 2 * sum(map(_is_heading, firsts)) > len(firsts):
        return True
    return any(_stands_out(first, rest) for first, rest in pairs) or None


def _heads_numbers(first: str, rest: list[str]) -> bool:
    numbers = sum(_NUMERIC.fullmatch(cell) is not None for cell in rest)
    if not numbers or numbers < 0.75 * len(rest) or first in rest:
        return False
    is_word = any(map(str.isalpha, first)) and not _NUMERIC.fullmatch(first)
    return is_word and (numbers == len(rest) or _is_heading(first))


def _is_heading(cell: str) -> bool:
    """Whether it is a word that columns are often given, or ends in one."""
    words = _WORD.findall(cell)
    return bool(words) and words[-1].lower() in _HEADINGS and not _DIGITS.search(cell)


def _is_numbered_like(first: str, rest: list[str]) -> bool:
    """As `n1` is above `n2`."""
    stem = _DIGITS.sub("0", first)
    return stem != first and any(_DIGITS.sub("0", cell) == stem for cell in rest)


def _stands_out(first: str, rest: list[str]) -> bool:
    def style(cell: str) -> tuple[bool, ...]:
        return cell[:1].isupper(), _DIGITS.search(cell) is not None, "@" in cell

    if not first or len(rest) < 2:
        return False
    styles = set(map(style, rest))
    if len(styles) == 1 and style(first) not in styles:
        return True
    return _is_heading(first) and all(rest.count(cell) >= REPEATS for cell in set(rest))
