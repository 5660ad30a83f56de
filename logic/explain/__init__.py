"""Explanations: the proof of an answer, how far a goal without one got, and the tracer."""

from logic.explain.failures import ClauseTried, WhyNot
from logic.explain.places import Place
from logic.explain.proofs import Proof
from logic.explain.questions import explain, why, why_not

__all__ = ["ClauseTried", "Place", "Proof", "WhyNot", "explain", "why", "why_not"]
