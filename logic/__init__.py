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
    "InstantiationError",
    "KnowledgeBase",
    "LoadError",
    "PrologError",
    "PrologPermissionError",
    "PrologSyntaxError",
    "PrologTypeError",
    "RepresentationError",
    "ResourceError",
    "String",
    "Term",
    "Var",
]
