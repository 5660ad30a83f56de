"""A Prolog and Datalog engine for Python."""

from logic.api.answers import Answer, Answers
from logic.api.errors import (
    DomainError,
    EvaluationError,
    ExistenceError,
    InstantiationError,
    LoadError,
    PrologPermissionError,
    PrologSyntaxError,
    PrologTypeError,
    RepresentationError,
    ResourceError,
)
from logic.api.knowledge_base import KnowledgeBase
from logic.engine.errors import BudgetExceeded, Halt, PrologError
from logic.errors import InputError, NotConverged, TooLarge
from logic.limits import memory_limit, time_limit
from logic.syntax.terms import String, Term, Var

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Answers",
    "BudgetExceeded",
    "DomainError",
    "EvaluationError",
    "ExistenceError",
    "Halt",
    "InputError",
    "InstantiationError",
    "KnowledgeBase",
    "LoadError",
    "NotConverged",
    "PrologError",
    "PrologPermissionError",
    "PrologSyntaxError",
    "PrologTypeError",
    "RepresentationError",
    "ResourceError",
    "String",
    "Term",
    "TooLarge",
    "Var",
    "memory_limit",
    "time_limit",
]
