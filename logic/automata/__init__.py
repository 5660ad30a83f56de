"""Finite automata: build, run, determinise, minimise, combine, compare and draw them."""

from logic.automata.automaton import Automaton
from logic.automata.errors import AutomatonError, RegexError
from logic.automata.symbols import EMPTY, OTHER

__all__ = ["EMPTY", "OTHER", "Automaton", "AutomatonError", "RegexError"]
