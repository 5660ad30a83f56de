"""Search over state spaces, on frontiers that also order proofs."""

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
from logic.search.graphs import (
    NegativeCycle,
    all_distances,
    bellman_ford,
    distances,
    reachable,
    spanning_tree,
)
from logic.search.grids import Grid, MapError, read_scenarios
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
    "DepthFirst",
    "Event",
    "Frontier",
    "Greedy",
    "Grid",
    "Landmarks",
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
    "check_estimate",
    "distances",
    "effective_branching_factor",
    "maximum",
    "reachable",
    "read_scenarios",
    "solve",
    "spanning_tree",
    "tour",
]
