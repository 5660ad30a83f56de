"""Formulas from text."""

import json
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from logic.sat.errors import FormulaError
from logic.sat.formulas import FALSE, TRUE, Formula, atom


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    def iff(self, left: Formula, right: Formula) -> Formula:
        return Formula("iff", (left, right))

    def implies(self, left: Formula, right: Formula) -> Formula:
        return Formula("implies", (left, right))

    def implied(self, left: Formula, right: Formula) -> Formula:
        return Formula("implies", (right, left))

    def disjunction(self, *operands: Formula) -> Formula:
        return Formula("or", operands)

    def xor(self, left: Formula, right: Formula) -> Formula:
        return Formula("xor", (left, right))

    def conjunction(self, *operands: Formula) -> Formula:
        return Formula("and", operands)

    def negation(self, operand: Formula) -> Formula:
        return Formula("not", (operand,))

    def true(self) -> Formula:
        return TRUE

    def false(self) -> Formula:
        return FALSE

    def atom(self, name: Token) -> Formula:
        return atom(str(name))

    def quoted(self, name: Token) -> Formula:
        return atom(json.loads(name, strict=False))


@cache
def _parser() -> Lark:
    return Lark.open(
        "formula.lark", rel_to=__file__, parser="lalr", lexer="basic", transformer=_Builder()
    )


def parse(text: str) -> Formula:
    try:
        parsed: Any = _parser().parse(text)
    except json.JSONDecodeError as fault:
        raise FormulaError("a quoted name has a bad escape", text, text.find(fault.doc)) from None
    except UnexpectedInput as fault:
        position = fault.pos_in_stream or 0
        if not isinstance(fault, UnexpectedToken):
            raise FormulaError(f"{text[position]!r} has no meaning here", text, position) from None
        is_end = fault.token.type == "$END"
        wanted = "a connective"
        if "NAME" in fault.expected:
            wanted = "a name, a negation or '('"
        elif text.count("(", 0, position + is_end) > text.count(")", 0, position + is_end):
            wanted = "a connective or ')'"
        found, position = (
            ("the end", len(text.rstrip())) if is_end else (repr(str(fault.token)), position)
        )
        raise FormulaError(f"expected {wanted}, found {found}", text, position) from None
    assert isinstance(parsed, Formula)
    return parsed
