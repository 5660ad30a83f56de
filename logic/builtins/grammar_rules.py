"""Grammar-rule translation, for programs that call it themselves."""

from typing import Any

from logic.engine.errors import error, instantiation_error
from logic.engine.foreign import MODULE, OUT, TERM, builtin
from logic.engine.program import Module
from logic.syntax.grammar import GrammarError, translate_rule
from logic.syntax.terms import Term, Var, is_compound


@builtin("dcg_translate_rule", MODULE, TERM, OUT)
def dcg_translate_rule(module: Module, rule: Any) -> Term | None:
    """Clause is what the grammar rule `Head --> Body` stands for."""
    if type(rule) is Var:
        raise instantiation_error()
    try:
        return translate_rule(rule, module.name) if is_compound(rule, "-->", 2) else None
    except GrammarError as fault:
        raise error(fault.term) from None
