"""The parts of SWI-Prolog that are left out, so that an error can say so."""

import re
from typing import Any

from logic.syntax.terms import Term, is_compound

# What is said, then patterns for the names of its predicates and of its libraries.
_OMITTED = (
    (
        "dicts are left out; use library(assoc) or a list of pairs",
        r"(get|put|del|is|select|n?b_set|nb_link)_dict|dict_(pairs|create|keys|size|options)",
        r"dicts",
    ),
    (
        "Prolog threads and engines are left out; query from Python threads, or use kb.map",
        r"thread_(create|join|detach|exit|signal|send_message|get_message|peek_message|property)"
        r"|message_queue_\w+|mutex_\w+|concurrent(_\w+)?|first_solution|engine_\w+"
        r"|lazy_findall",
        r"thread|thread_pool|threadutil",
    ),
    (
        "foreign code is left out; define the predicate in Python, with kb.predicate",
        r"(use|load)_foreign_library|(open|close)_shared_object|process_create|py_call",
        r"shlib|process|janus|jpl|pce|odbc",
    ),
    (
        "the network packages are left out; do that in Python, with kb.function",
        r"(http|tcp|udp|ssl)_\w+",
        r"socket|ssl|http/.*|pengines|paxos|redis|smtp",
    ),
)


def omission(culprit: Any) -> str | None:
    """Why a predicate indicator or `library(Name)` is missing, if that is on purpose."""
    match culprit.args[1] if is_compound(culprit, ":", 2) else culprit:
        case Term("/", (str(name), int())):
            return next((why for why, names, _ in _OMITTED if re.fullmatch(names, name)), None)
        case Term("library", (path,)):
            return next((why for why, _, names in _OMITTED if re.fullmatch(names, str(path))), None)
    return None
