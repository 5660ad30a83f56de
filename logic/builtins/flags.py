"""Prolog flags."""

import os
import sys
from collections import ChainMap
from typing import Any

from logic.engine.clauses import forget_code
from logic.engine.errors import domain_error, permission_error, type_error
from logic.engine.foreign import ATOM, ITEMS, MACHINE, MODULE, OUT, TERM, builtin, maybe
from logic.engine.functions import ArithmeticContext
from logic.engine.layout import MAX_PREDICATE_ARITY
from logic.engine.machine import Machine
from logic.engine.program import Module, Program
from logic.syntax.terms import Term, Var

QUOTING = ("codes", "chars", "atom", "string")
LEAST_STACK, GREATEST_STACK = 1 << 16, 1 << 33

_FIXED: dict[str, Any] = {
    "bounded": "false",
    "max_integer": 2**63 - 1,
    "min_integer": -(2**63),
    "max_tagged_integer": 2**60 - 1,
    "min_tagged_integer": -(2**60),
    "integer_rounding_function": "toward_zero",
    "max_arity": "unbounded",
    "max_procedure_arity": MAX_PREDICATE_ARITY,
    "dialect": "swi",
    "version": 90004,
    "version_data": Term("swi", 9, 0, 4, []),
    "threads": "false",
    "max_char_code": sys.maxunicode,
    "address_bits": 64,
    "float_max": sys.float_info.max,
    "float_min": sys.float_info.min,
    "float_max_integer": float(2**53),
    "windows" if os.name == "nt" else "unix": "true",
}
# The values that a flag may take; the first is its default.
_CHOICES = {
    "unknown": ("error", "fail", "warning"),
    "double_quotes": ("string", "codes", "chars", "atom"),
    "back_quotes": QUOTING,
    "occurs_check": ("false", "true", "error"),
    "char_conversion": ("false", "true"),
    "debug": ("false", "true"),
    "optimise": ("false", "true"),
    "prefer_rationals": ("false", "true"),
    "iso": ("false", "true"),
    "float_overflow": ("error", "infinity"),
    "float_zero_div": ("error", "infinity"),
    "float_undefined": ("error", "nan"),
    "verbose": ("normal", "silent"),
}
_WRITING = [Term("quoted", "true"), Term("portray", "true")]
PRINTING = [*_WRITING, Term("numbervars", "true")]
# These can be read and set. Only the two lists of options have an effect.
_OTHERS: dict[str, Any] = {
    "answer_write_options": [*_WRITING, Term("max_depth", 10), Term("spacing", "next_argument")],
    "print_write_options": PRINTING,
    "encoding": "utf8",
    "toplevel_print_anon": "true",
    "float_rounding": "to_nearest",
    "float_underflow": "ignore",
    "rational_syntax": "compatibility",
    "cpu_count": os.cpu_count() or 1,
    **dict.fromkeys(("autoload", "character_escapes", "gc", "last_call_optimisation"), "true"),
    **dict.fromkeys(("character_escapes_unicode", "generate_debug_info"), "true"),
    **dict.fromkeys(("traditional", "tty_control", "var_prefix"), "false"),
}
_OF_MODULE = ("unknown", "double_quotes", "back_quotes")


class Flags(dict[str, Any]):
    """The flags of one program, but for those that each module has for itself."""

    def __init__(self) -> None:
        super().__init__(
            _FIXED | _OTHERS, argv=["logic"], **{name: c[0] for name, c in _CHOICES.items()}
        )


def set_stack_limit(program: Program, size: Any) -> None:
    if type(size) is not int:
        raise type_error("integer", size)
    program.stack_limit = min(max(size, LEAST_STACK), GREATEST_STACK)
    for machine in program.machines:
        machine.max_words = program.stack_limit // 8


@builtin("current_prolog_flag", MACHINE, MODULE, maybe(ATOM), OUT, solutions=True)
def current_prolog_flag(machine: Machine, module: Module, name: str | None) -> Any:
    """Flag has this value."""
    program = machine.program
    flags = ChainMap(module.flags, program.state(Flags), {"stack_limit": program.stack_limit})
    return list(flags.items()) if name is None else [(name, flags[name])] if name in flags else []


@builtin("set_prolog_flag", MACHINE, MODULE, ATOM, TERM)
def set_prolog_flag(machine: Machine, module: Module, name: str, value: Any) -> None:
    """Sets a flag, making it if it is new."""
    program = machine.program
    if type(value) is Var:
        raise type_error("atom", value)
    if name in _FIXED or (name == "stack_limit" and program.sandboxed):
        raise permission_error("modify", "flag", name)
    if name in _CHOICES:
        value = {"on": "true", "off": "false"}.get(value, value) if type(value) is str else value
        if value not in _CHOICES[name]:
            raise (
                type_error("bool", value) if "true" in _CHOICES[name] else domain_error(name, value)
            )
    if name == "stack_limit":
        set_stack_limit(program, value)
    elif name in _OF_MODULE:
        module.flags[name] = value
    else:
        program.state(Flags)[name] = value
        apply_flag(program, name, value)


def apply_flag(program: Program, name: str, value: Any) -> None:
    """Pass a flag on to the part of the engine that acts on it."""
    if name == "occurs_check" and program.occurs_check != _CHOICES[name].index(value):
        for holder in [program, *program.machines]:
            holder.occurs_check = _CHOICES[name].index(value)
        forget_code(program)
    elif name in ("prefer_rationals", "iso"):
        setattr(program.state(ArithmeticContext), name, value == "true")
    elif name.startswith("float_") and name in _CHOICES:
        setattr(program.state(ArithmeticContext), name, value)


@builtin("create_prolog_flag", MACHINE, MODULE, ATOM, TERM, ITEMS)
def create_prolog_flag(
    machine: Machine, module: Module, name: str, value: Any, options: list[Any]
) -> None:
    """Makes a flag. With the option keep(true), one that exists keeps its value."""
    if Term("keep", "true") not in options or name not in machine.program.state(Flags):
        set_prolog_flag(machine, module, name, value)
