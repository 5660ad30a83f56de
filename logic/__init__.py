"""A Prolog and Datalog engine for Python."""

from logic.api.answers import Answer
from logic.api.errors import LoadError
from logic.api.knowledge_base import KnowledgeBase
from logic.engine.errors import BudgetExceeded, Halt, PrologError
from logic.syntax.terms import String, Term, Var

__all__ = [
    "Answer",
    "BudgetExceeded",
    "Halt",
    "KnowledgeBase",
    "LoadError",
    "PrologError",
    "String",
    "Term",
    "Var",
]
