"""Search over state spaces, on frontiers that also order proofs; games; and local search."""

from logic.search.estimates import Landmarks, PatternDatabase, check_estimate, maximum
from logic.search.frontiers import (
    AStar,
    Beam,
    BestFirst,
    BreadthFirst,
    Cut,
    DepthFirst,
    Greedy,
    Node,
    UniformCost,
)
from logic.search.games import Decision, Game, best_move
from logic.search.graphs import (
    NegativeCycle,
    all_distances,
    bellman_ford,
    distances,
    reachable,
    spanning_tree,
)
from logic.search.grids import Grid, MapError, read_scenarios
from logic.search.local import Landscape, LocalResult, local_search
from logic.search.observers import SearchTree, Trace
from logic.search.problem import Path, Problem, effective_branching_factor
from logic.search.protocol import Event, Frontier, Statistics
from logic.search.settings import ProofStrategy
from logic.search.space import NegativeCost
from logic.search.strategies import STRATEGIES, Search, solve
from logic.search.tables import ArcTable
from logic.search.tours import Tour, tour

__all__ = [
    "STRATEGIES",
    "AStar",
    "ArcTable",
    "Beam",
    "BestFirst",
    "BreadthFirst",
    "Cut",
    "Decision",
    "DepthFirst",
    "Event",
    "Frontier",
    "Game",
    "Greedy",
    "Grid",
    "Landmarks",
    "Landscape",
    "LocalResult",
    "MapError",
    "NegativeCost",
    "NegativeCycle",
    "Node",
    "Path",
    "PatternDatabase",
    "Problem",
    "ProofStrategy",
    "Search",
    "SearchTree",
    "Statistics",
    "Tour",
    "Trace",
    "UniformCost",
    "all_distances",
    "bellman_ford",
    "best_move",
    "check_estimate",
    "distances",
    "effective_branching_factor",
    "local_search",
    "maximum",
    "reachable",
    "read_scenarios",
    "solve",
    "spanning_tree",
    "tour",
]
