"""The builtins behind `library/system/watch.pl`."""

from typing import Any

from logic.bridge import instance_of
from logic.builtins.stream_table import Streams
from logic.builtins.tabling import modes_of
from logic.engine.clauses import clauses_of, decode, reference_to
from logic.engine.compiler import single_sided
from logic.engine.foreign import ATOM, CELL, INTEGER, ITEMS, MACHINE, MODULE, OUT, TERM, builtin
from logic.engine.images import Image
from logic.engine.linker import find_definition
from logic.engine.machine import Machine
from logic.explain.diversion import goal_of, kind_of
from logic.explain.failures import DEPTH, MOST_PROVED, Attempt, WhyNot
from logic.explain.log import abridged_goal, key_of_goal, list_items
from logic.explain.proofs import Proof, Reading, Solutions
from logic.syntax.terms import Term

MOST_SOLUTIONS = 1000
FIRST_ALLOWANCE = 1 << 22  # words
ALLOWANCE_A_SOLUTION = 200
CHOOSING_MODES = (["min"], ["max"], ["first"])


class Derivations:
    """The proofs of one table's answers."""

    def __init__(self) -> None:
        self.images: dict[Any, Image] = {}


ATTEMPT, IMAGE = instance_of("attempt", Attempt), instance_of("image", Image)
SOLUTIONS, DERIVATIONS = (
    instance_of("solutions", Solutions),
    instance_of("derivations", Derivations),
)


class Allowance:
    """What a query may still copy of the proofs that all-solutions goals backtrack over.

    Each copy has its own of any large term in it. This keeps their sum in step with the work done.
    """

    def __init__(self, machine: Machine) -> None:
        self.words = FIRST_ALLOWANCE

    def release(self) -> None:
        pass


@builtin("$proof", MACHINE, CELL, OUT)
def proof(machine: Machine, log: int) -> Proof:
    """Proof is the Python object for Query-Nodes."""
    return Reading(machine.program).proof(Image(machine.program.store, machine, log))


@builtin("$is_leaf", MACHINE, ATOM, CELL)
def is_leaf(machine: Machine, module: str, goal: int) -> bool:
    """In Module, Goal is a call of a builtin that calls no goal and does not ask for its module."""
    program = machine.program
    callee = find_definition(program, program.module(module), *key_of_goal(machine, goal))
    if callee is None or callee.meta or kind_of(callee) != "builtin":
        return False
    entry = callee.builtin
    return entry is None or not (entry.is_control or MODULE in entry.kinds)


@builtin("$print_explanation", MACHINE, TERM)
def print_explanation(machine: Machine, found: Any) -> None:
    """Prints a proof, or the failures of a first attempt, as a tree."""
    if type(found) is Attempt:
        found = WhyNot.of_query(machine.program, found)
    machine.program.state(Streams).output.write(f"{found}\n")


@builtin("$solution_bag", TERM, OUT)
def solution_bag(attempt: Any) -> Solutions:
    """Bag is a new place for the proofs of the answers that the call of Attempt goes through."""
    bag = Solutions()
    if type(attempt) is Attempt:
        attempt.solutions, bag.failures = bag, attempt.clauses
    return bag


@builtin("$keep_solution", MACHINE, SOLUTIONS, CELL)
def keep_solution(machine: Machine, bag: Solutions, solution: int) -> None:
    """Adds a copy of Witness-Nodes to Bag, within bounds."""
    allowance: Allowance = machine.local(Allowance)
    allowance.words += ALLOWANCE_A_SOLUTION
    if bag.count == len(bag.images) < MOST_SOLUTIONS and allowance.words > 0:
        bag.images.append(Image(machine.program.store, machine, solution))
        allowance.words -= bag.images[-1].size
    bag.count += 1
    bag.failures.clear()


@builtin("$keeps_derived_answers", MACHINE, ATOM, CELL, OUT)
def keeps_derived_answers(machine: Machine, home: str, head: int) -> str | None:
    """Each answer of Head's table is one that a clause gave. Kind is plain or moded."""
    program = machine.program
    predicate = program.predicate(program.module(home), *key_of_goal(machine, head))
    modes = [mode for mode in modes_of(program, predicate) or () if mode is not None]
    if single_sided.PROPERTY in predicate.properties or (modes and modes not in CHOOSING_MODES):
        return None
    return "moded" if modes else "plain"


@builtin("$node_image", MACHINE, CELL, OUT)
def node_image(machine: Machine, node: int) -> Image:
    """Image is a handle on a copy of Node."""
    return Image(machine.program.store, machine, node)


@builtin("$derivation_index", OUT)
def derivation_index() -> Derivations:
    """Index is a new place for the proofs of one table's answers."""
    return Derivations()


@builtin("$index_node", DERIVATIONS, TERM, IMAGE)
def index_node(index: Derivations, key: Any, image: Image) -> None:
    """Image has the proof of the answer that is written Key."""
    index.images[key] = image


@builtin("$indexed_node", DERIVATIONS, TERM, OUT)
def indexed_node(index: Derivations, key: Any) -> Image | None:
    """Image is what '$index_node'/3 was given for Key."""
    return index.images.get(key)


@builtin("$first_attempt", OUT)
def first_attempt() -> Attempt:
    """Attempt is for a whole query."""
    return Attempt(None, "user", "query", DEPTH)


@builtin("$name_attempt", MACHINE, ATTEMPT, CELL)
def name_attempt(machine: Machine, attempt: Attempt, goal: int) -> None:
    """Goal is the query of a first attempt."""
    attempt.goal = abridged_goal(machine, goal)


@builtin("$attempt", MACHINE, ATTEMPT, CELL, ATOM, ATOM, OUT, OUT)
def attempt(machine: Machine, outer: Attempt, goal: int, home: str, kind: str) -> tuple[Any, Any]:
    """Attempt is for a call of Goal within Outer. Inner is the same, or none past the depth."""
    made = outer.latest = Attempt(abridged_goal(machine, goal), home, kind, outer.levels - 1)
    return made, made if made.levels >= 0 else "none"


@builtin("$attempt_failed", MACHINE, ATTEMPT, ITEMS, INTEGER, CELL, ATTEMPT)
def attempt_failed(
    machine: Machine, outer: Attempt, way: list[Any], count: int, proved: int, call: Attempt
) -> None:
    """A call within Outer had no answer. It came after the Count goals of Proved."""

    def latest() -> list[Any]:
        return [
            abridged_goal(machine, goal) for goal in list_items(machine, proved, MOST_PROVED)[::-1]
        ]

    outer.failed(tuple(way), count, call, latest)


@builtin("$clause_tried", ATTEMPT, TERM)
def clause_tried(attempt: Attempt, clause: Any) -> None:
    """The head of Clause has matched."""
    attempt.tried(clause)


@builtin("$clauses_exhausted", ATTEMPT)
def clauses_exhausted(attempt: Attempt) -> None:
    """No cut has kept any clause from being tried."""
    attempt.is_exhausted = True


@builtin("$rule", MACHINE, ATOM, ATOM, INTEGER, OUT, OUT, OUT, solutions=True)
def rule(machine: Machine, home: str, name: str, arity: int) -> list[tuple[Any, Any, Any]]:
    """Head :- Body does what the `=>` rule Clause does. The last, for no rule, raises the error."""
    program = machine.program
    predicate = program.predicate(program.module(home), name, arity)
    rules = []
    for clause in clauses_of(program, predicate):
        *stored, guarded = decode(program, predicate, clause)
        *arguments, body = single_sided.as_clause(stored, guarded)
        rules.append((goal_of(name, arguments), body, reference_to(program, predicate, clause)))
    *arguments, body = single_sided.no_match(home, name, arity)
    return [*rules, (goal_of(name, arguments), Term(":", "system", body), "none")]
