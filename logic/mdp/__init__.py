"""Markov decision processes: planning with a model, and learning without one."""

from logic.mdp.learning import Learning, q_learning, sarsa, td0
from logic.mdp.lookahead import look_ahead_h, look_ahead_q
from logic.mdp.model import MDP
from logic.mdp.plots import plot_learning
from logic.mdp.solution import Solution
from logic.probability.errors import ProbabilityError

__all__ = [
    "MDP",
    "Learning",
    "ProbabilityError",
    "Solution",
    "look_ahead_h",
    "look_ahead_q",
    "plot_learning",
    "q_learning",
    "sarsa",
    "td0",
]
