"""Reading and writing Bayes nets in the Bayesian Interchange Format."""

import re
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from logic.files import read_text
from logic.probability.drafts import Draft
from logic.probability.errors import ProbabilityError

if TYPE_CHECKING:
    from logic.probability.network import BayesNet

PLAIN = re.compile(r"[\w.+<>=-]+")
WORD = re.compile(r'"([^"]*)"|([^\s,|]+)')
PHRASE = re.compile(r'"([^"]*)"|([^\s,|](?:[^,|]*[^\s,|])?)')
COMMENT = re.compile(r'("[^"]*")|(?<![^\s,])//[^\n]*|/\*.*?\*/', re.DOTALL)
SYMBOLS = {
    "NAME": "a name",
    "COUNT": "the number of states",
    "STATES": "states in braces",
    "NAMES": "names in parentheses",
    "NUMBERS": "probabilities",
    "$END": "the end of the file",
}


@cache
def parser() -> Lark:
    return Lark.open("bif.lark", rel_to=__file__, parser="lalr")


def _names(token: str, count: int = 0) -> list[str]:
    """The names in brackets. They may hold spaces if that makes their number the expected one."""
    inside = COMMENT.sub(r"\1", token[1:-1]) if "/" in token else token[1:-1]
    names = [quoted or bare for quoted, bare in WORD.findall(inside)]
    if len(names) > count > 0:
        phrases = [quoted or bare for quoted, bare in PHRASE.findall(inside)]
        return phrases if len(phrases) == count else names
    return names


def _syntax_error(path: Path, text: str, fault: UnexpectedInput) -> ProbabilityError:
    assert isinstance(fault, UnexpectedCharacters | UnexpectedToken)
    is_token = isinstance(fault, UnexpectedToken)
    kinds = fault.accepts if isinstance(fault, UnexpectedToken) else fault.allowed
    expected = sorted(
        SYMBOLS.get(kind) or repr(parser().get_terminal(kind).pattern.value)
        for kind in kinds - {"_PROPERTY", "_NAME", "COMMENT"}
    )
    is_end = is_token and fault.token.type == "$END"  # type: ignore[union-attr]
    found = SYMBOLS["$END"] if is_end else repr(text[fault.pos_in_stream :][:20].split()[0])
    place = f"{path}:{max(1, fault.line)}:{max(1, fault.column)}"
    return ProbabilityError(
        f"{place}: syntax error: expected {' or '.join(expected)}, found {found}"
    )


def read_bif(path: Path) -> Draft:
    text = read_text(path, ProbabilityError)
    try:
        blocks: list[Any] = parser().parse(text).children
    except UnexpectedInput as fault:
        raise _syntax_error(path, text, fault) from None
    draft = Draft(lambda token, cause: ProbabilityError(f"{path}:{token.line}: {cause}"))
    for name, count, listed in (block.children for block in blocks if block.data == "variable"):
        if len(states := _names(listed, int(count))) != int(count):
            raise draft.fault(listed, f"{name} is to have {count} states, but lists {len(states)}")
        draft.declare(name.strip('"'), states, name)
    if not draft.states:
        raise ProbabilityError(f"{path}: the file declares no variable")
    for block in blocks:
        if block.data == "probability":
            _add_table(draft, *block.children)
    return draft


def _numbers(draft: Draft, token: Token) -> list[float]:
    numbers = []
    for word in token.replace(",", " ").split():
        try:
            numbers.append(float(word))
        except ValueError:
            raise draft.fault(token, f"{word:.30} is not a number") from None
    return numbers


def _add_table(draft: Draft, heading: Token, *entries: Any) -> None:
    variable, *parents = _names(heading) or [""]
    draft.begin(variable, parents, heading)
    for entry in sorted(entries, key=lambda entry: entry.data == "default"):
        numbers = _numbers(draft, token := entry.children[-1])
        if entry.data == "row":
            key = draft.key(variable, _names(entry.children[0], len(parents)), token)
            draft.add(variable, key, numbers, token)
        elif entry.data == "table":  # the variable's own state runs slowest
            keys = list(draft.keys(variable))
            if len(numbers) != (needed := len(keys) * len(draft.states[variable])):
                cause = f"the table of {variable} has {len(numbers)} probabilities, not {needed}"
                raise draft.fault(token, cause)
            for number, key in enumerate(keys):
                draft.add(variable, key, numbers[number :: len(keys)], token)
        else:
            for key in draft.keys(variable):
                if key not in draft.rows[variable]:
                    draft.add(variable, key, numbers, token)


def _listed(names: Any) -> str:
    texts = list(map(str, names))
    for text in texts:
        if '"' in text or "\n" in text or "\r" in text:
            raise ProbabilityError(f"BIF cannot hold the name {text!r}")
    return ", ".join(text if PLAIN.fullmatch(text) else f'"{text}"' for text in texts)


def bif_text(net: BayesNet) -> str:
    lines = ["network unknown {", "}"]
    for variable, states in net.states.items():
        kind = f"  type discrete [ {len(states)} ] {{ {_listed(states)} }};"
        lines += [f"variable {_listed([variable])} {{", kind, "}"]
    for variable, parents in net.parents.items():
        given = f" | {_listed(parents)}" if parents else ""
        lines.append(f"probability ( {_listed([variable])}{given} ) {{")
        rows = net.tables[variable].reshape(-1, len(net.states[variable])).tolist()
        for key, row in zip(product(*(net.states[p] for p in parents)), rows, strict=True):
            lines.append(
                f"  {f'({_listed(key)})' if key else 'table'} {', '.join(map(repr, row))};"
            )
        lines.append("}")
    return "\n".join(lines) + "\n"
