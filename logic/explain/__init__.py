"""Explanations: the proof of an answer, how far a goal without one got, and the tracer."""

from logic.explain.failures import ClauseTried, WhyNot
from logic.explain.places import Place
from logic.explain.profiler import profiling
from logic.explain.proofs import Proof
from logic.explain.questions import explain, why, why_not
from logic.explain.tracer import Aborted, Tracer

__all__ = [
    "Aborted",
    "ClauseTried",
    "Place",
    "Proof",
    "Tracer",
    "WhyNot",
    "explain",
    "profiling",
    "why",
    "why_not",
]
