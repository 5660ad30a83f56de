"""The builtins of `library(search)` that work on a table of arcs."""

from numbers import Real
from typing import Any

from logic.bridge import instance_of, served
from logic.engine.convert import to_cell
from logic.engine.errors import (
    resource_error,
    type_error,
)
from logic.engine.foreign import (
    ATOM,
    INTEGER,
    ITEMS,
    MACHINE,
    OUT,
    TERM,
    builtin,
)
from logic.engine.machine import Machine
from logic.search import graphs
from logic.search.arguments import STATE, as_prolog_errors, terms_of
from logic.search.estimates import Landmarks
from logic.search.states import State
from logic.search.strategies import solve
from logic.search.tables import ArcTable
from logic.search.tours import tour
from logic.syntax.terms import Term

WORDS_A_PAIR = 5
TABLE = instance_of("arc_table", ArcTable)


@builtin("$arc_table", MACHINE, ITEMS, OUT)
def arc_table(machine: Machine, arcs: list[Any]) -> ArcTable:
    """Table holds a list of arc(From, To, Cost)."""

    def row(arc: Any) -> tuple[State, State, Any]:
        tail, head, cost = arc.args
        if not isinstance(cost, Real) or cost != cost:
            raise type_error("number", cost)
        return State(machine, to_cell(machine, tail)), State(machine, to_cell(machine, head)), cost

    return ArcTable(map(row, arcs))


@builtin("$is_table", TERM)
def is_table(term: Any) -> bool:
    """Term is a table of arcs, or the landmarks of one."""
    return isinstance(term, ArcTable | Landmarks)


def _arcs_of(_: Machine | None, table: Any) -> Any:
    return table.table if isinstance(table, Landmarks) else TABLE.convert(None, table)


ARCS = TERM.refined("arc_table", _arcs_of)


@builtin("$landmarks", MACHINE, ARCS, INTEGER, OUT)
@served
def landmarks(_: Machine, table: ArcTable, count: int) -> Landmarks:
    """Guided is the table with so many landmarks."""
    with as_prolog_errors():
        return Landmarks(table, count=min(count, len(table.states)))


@builtin("$shortest_path", MACHINE, TERM, STATE, STATE, OUT, OUT)
@served
def shortest_path(_: Machine, guide: Any, start: State, goal: State) -> Any:
    """Path is a cheapest one through the table."""
    table = _arcs_of(None, guide)
    if start not in table or goal not in table:
        return ([start.term()], 0) if start == goal else None
    heuristic = guide.distance_to(goal) if isinstance(guide, Landmarks) else None
    with as_prolog_errors():
        path = solve(table.problem(start, goal, heuristic=heuristic))
    return path and (terms_of(path.states), path.cost)


def _pairs(distances: dict[State, Any]) -> list[Term]:
    return [Term("-", state.term(), distance) for state, distance in distances.items()]


@builtin("$distances", MACHINE, ARCS, STATE, OUT)
@served
def distances(_: Machine, table: ArcTable, source: State) -> list[Term]:
    """Pairs has State-Distance for each state that Source reaches."""
    with as_prolog_errors():
        return _pairs(graphs.distances(table, source) if source in table else {source: 0})


@builtin("$all_distances", MACHINE, ARCS, OUT)
@served
def all_distances(machine: Machine, table: ArcTable) -> list[Term]:
    """Rows has State-Pairs for each state."""
    _check_room(machine, table)
    with as_prolog_errors():
        rows = graphs.all_distances(table)
    return _pairs({state: _pairs(row) for state, row in rows.items()})


def _check_room(machine: Machine, table: ArcTable) -> None:
    if len(table.states) ** 2 > machine.max_words // WORDS_A_PAIR:
        raise resource_error("memory")


@builtin("$spanning_tree", ARCS, OUT, OUT)
def spanning_tree(table: ArcTable) -> tuple[list[Term], Any]:
    """Arcs are those of a minimum spanning forest, which costs Cost."""
    arcs = graphs.spanning_tree(table)
    terms = [Term("arc", tail.term(), head.term(), cost) for tail, head, cost in arcs]
    return terms, sum(cost for _, _, cost in arcs)


@builtin("$tour", MACHINE, ARCS, STATE, ATOM, OUT, OUT)
@served
def round_trip(machine: Machine, table: ArcTable, start: State, visits: str) -> Any:
    """Tour goes from Start through every state and back."""
    if start not in table:
        return None
    _check_room(machine, table)
    with as_prolog_errors():
        found = tour(table, start, revisit=visits == "repeated")
    return found and (terms_of(found.states), found.cost)
