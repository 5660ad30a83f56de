"""Imports every topic, which registers its builtins, and makes programs that can use them."""

from importlib import import_module

from logic.builtins.sources import autoload
from logic.engine.program import Program

TOPICS = (
    "attributes",
    "character_io",
    "characters",
    "continuations",
    "control",
    "database",
    "dates",
    "definitions",
    "digests",
    "environment",
    "file_names",
    "files",
    "flags",
    "formatted_output",
    "grammar_rules",
    "halting",
    "hashing",
    "help",
    "lazy_lists",
    "limits",
    "listing",
    "lists",
    "loading",
    "matching",
    "messages",
    "modules",
    "mutexes",
    "numbers",
    "operator_table",
    "records",
    "reflection",
    "statistics",
    "stream_control",
    "stream_properties",
    "subtexts",
    "tabling",
    "term_input",
    "term_output",
    "terms",
    "text_conversion",
    "text_input",
    "text_joining",
    "trees",
    "variables",
)
for topic in TOPICS:
    import_module(f"logic.builtins.{topic}")


def new_program() -> Program:
    program = Program()
    program.autoloader = autoload
    return program
