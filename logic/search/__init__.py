"""Search over state spaces, on frontiers that also order proofs; games; and local search."""

from logic.search.beliefs import BeliefSpace, SensorlessPlan, contingent_search, sensorless_search
from logic.search.conditional import ConditionalPlan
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
from logic.search.online import LRTAStar, OnlineDFS, Walk
from logic.search.problem import Path, Problem, effective_branching_factor
from logic.search.protocol import Event, Frontier, Statistics
from logic.search.settings import ProofStrategy
from logic.search.space import NegativeCost
from logic.search.strategies import STRATEGIES, Search, solve
from logic.search.tables import ArcTable
from logic.search.tours import Tour, tour
from logic.search.uncertain import UncertainWorld, and_or_search

__all__ = [
    "STRATEGIES",
    "AStar",
    "ArcTable",
    "Beam",
    "BeliefSpace",
    "BestFirst",
    "BreadthFirst",
    "ConditionalPlan",
    "Cut",
    "Decision",
    "DepthFirst",
    "Event",
    "Frontier",
    "Game",
    "Greedy",
    "Grid",
    "LRTAStar",
    "Landmarks",
    "Landscape",
    "LocalResult",
    "MapError",
    "NegativeCost",
    "NegativeCycle",
    "Node",
    "OnlineDFS",
    "Path",
    "PatternDatabase",
    "Problem",
    "ProofStrategy",
    "Search",
    "SearchTree",
    "SensorlessPlan",
    "Statistics",
    "Tour",
    "Trace",
    "UncertainWorld",
    "UniformCost",
    "Walk",
    "all_distances",
    "and_or_search",
    "bellman_ford",
    "best_move",
    "check_estimate",
    "contingent_search",
    "distances",
    "effective_branching_factor",
    "local_search",
    "maximum",
    "reachable",
    "read_scenarios",
    "sensorless_search",
    "solve",
    "spanning_tree",
    "tour",
]
