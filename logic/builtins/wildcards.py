"""Shell-style patterns: `?`, `*`, `[a-z]` and `{this,that}`.

The match keeps the set of text positions reached so far, so no pattern makes it backtrack.
"""

from logic.engine.errors import PrologError, error
from logic.syntax.terms import Term


def matches(pattern: str, text: str) -> bool:
    """Whether the whole text fits the pattern."""
    reached = {0}
    # For each open brace: the positions at its start, and at the ends of its finished branches.
    groups: list[tuple[set[int], set[int]]] = []
    index = 0
    while index < len(pattern):
        symbol = pattern[index]
        if symbol == "*":
            reached = set(range(min(reached), len(text) + 1)) if reached else reached
        elif symbol == "{":
            groups.append((reached, set()))
        elif symbol == "," and groups:
            groups[-1][1].update(reached)
            reached = groups[-1][0]
        elif symbol == "}" and groups:
            reached = reached | groups.pop()[1]
        else:
            ranges, index = _ranges(pattern, index)
            reached = {
                position + 1
                for low, high in ranges
                for position in reached
                if position < len(text) and low <= text[position] <= high
            }
            continue
        index += 1
    if groups:
        raise _unmatched("{")
    return len(text) in reached


def _unmatched(bracket: str) -> PrologError:
    return error(Term("syntax_error", f"Unmatched '{bracket}'"))


def _literal(pattern: str, index: int) -> tuple[str, int]:
    index += pattern[index] == "\\" and index + 1 < len(pattern)
    return pattern[index], index + 1


def _ranges(pattern: str, index: int) -> tuple[list[tuple[str, str]], int]:
    """The characters that the element at `index` stands for, and where the element ends."""
    if pattern[index] == "?":
        return [("\0", "\U0010ffff")], index + 1
    if pattern[index] != "[":
        character, index = _literal(pattern, index)
        return [(character, character)], index
    ranges: list[tuple[str, str]] = []
    index += 1
    while index < len(pattern):
        if pattern[index] == "]":
            return ranges, index + 1
        low, index = _literal(pattern, index)
        high = low
        if pattern.startswith("-", index) and pattern[index + 1 : index + 2] not in ("", "]"):
            high, index = _literal(pattern, index + 1)
        ranges.append((low, high))
    raise _unmatched("[")
