"""Imports every topic, which registers its builtins, and makes programs that can use them."""

from importlib import import_module

from logic.builtins.sources import autoload
from logic.engine.program import Program

TOPICS = (
    "control",
    "database",
    "definitions",
    "flags",
    "lists",
    "matching",
    "modules",
    "reflection",
    "statistics",
    "terms",
    "variables",
)
for topic in TOPICS:
    import_module(f"logic.builtins.{topic}")


def new_program() -> Program:
    program = Program()
    program.autoloader = autoload
    return program
