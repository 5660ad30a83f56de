"""A program's faults, found without running it: of its directives only declarations take effect."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from logic.builtins.loader import Sources
from logic.builtins.messages import Diagnostic, Diagnostics, describe, show
from logic.builtins.recursion import first_calls
from logic.engine.clauses import clauses_of, decode, position_of
from logic.engine.errors import BudgetExceeded, existence_error, indicator
from logic.engine.linker import CONTROL_CONSTRUCTS, find_definition
from logic.engine.program import Module, Predicate, Program
from logic.explain.diversion import is_users
from logic.explain.places import Place, clause_place
from logic.graphs import strong_components
from logic.syntax.grammar import GrammarError, translate_body
from logic.syntax.terms import Term, Var, is_compound

if TYPE_CHECKING:
    from logic.api.knowledge_base import KnowledgeBase

DECLARATIONS = frozenset(
    """module use_module ensure_loaded consult include reexport autoload export import op dynamic
    discontiguous multifile table meta_predicate module_transparent thread_local public
    set_prolog_flag style_check encoding begin_tests end_tests""".split()
)
TESTS = frozenset(
    r"""true fail false = \= == \== < > =< >= =:= =\= current_prolog_flag current_predicate
    current_op predicate_property exists_source exists_file""".split()
)
ASSERTIONS = ("assert", "asserta", "assertz", "retractall", "dynamic")  # these define a predicate
ANNOTATED = ("::", 2)  # holds the clauses of library(probability), as `0.3::rain`
LOOP_STEPS = 200_000  # for one predicate

Key = tuple[str, int]


def check(kb: KnowledgeBase, files: Iterable[str]) -> list[Diagnostic]:
    """Load the files into a knowledge base that is kept for nothing else, and give their faults."""
    program = kb.program
    checker = _Checker(program)
    program.states[Diagnostics] = checker
    program.state(Sources).screen = checker
    for file in files:
        kb.consult(file)
    with program:
        own = [p for p in program.predicates if p.is_defined and is_users(p.module)]
        for predicate in own:
            checker.read(predicate)
        checker.report_undefined()
        for predicate in _on_cycles(program, [p for p in own if not checker.is_probabilistic(p)]):
            with suppress(BudgetExceeded):
                checker.report_loops(kb, predicate)
    return sorted(checker.found, key=lambda fault: (fault.file, fault.line))


def _on_cycles(program: Program, predicates: list[Predicate]) -> list[Predicate]:
    """Those from which a chain of first goals leads back, whatever becomes of the arguments."""
    known = set(predicates)
    calls = {
        caller: [callee for callee in first_calls(program, caller) if callee in known]
        for caller in predicates
    }
    groups = strong_components(predicates, calls.__getitem__)
    looping = {p for group in groups for p in group if len(group) > 1 or p in calls[p]}
    return [predicate for predicate in predicates if predicate in looping]


class _Checker(Diagnostics):
    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program = program
        self.found: list[Diagnostic] = []
        self.goals: list[tuple[Module, Any, Place]] = []
        self.made: set[Key] = set()  # the predicates that running the program would define

    def report(self, program: Program, diagnostic: Diagnostic) -> None:
        self.found.append(diagnostic)

    def condition(self, goal: Any) -> Any:
        """The goal of an `:- if` if it only looks at things. Any other is taken to hold."""
        pending = [goal]
        while pending:
            match pending.pop():
                case Term("," | ";" | "->" | "\\+", parts):
                    pending += parts
                case Term(name, _) | str(name) if name not in TESTS:
                    return "true"
                case Var():
                    return "true"
        return goal

    def expansion(self, term: Any) -> list[Any]:
        """No hook runs, but an annotated clause is kept as library(probability) keeps it."""
        head, body = term.args if is_compound(term, ":-", 2) else (term, "true")
        if is_compound(head, ";", 2) and is_compound(head.args[0], *ANNOTATED):
            head = Term("::", "one_of", head)
        if not is_compound(head, *ANNOTATED):
            return [term]
        return [Term(":-", Term("multifile", indicator(*ANNOTATED))), Term(":-", head, body)]

    def directive(self, module: Module, directive: Any, file: str, line: int) -> Any:
        """The part of a directive that may run. The rest is checked as a clause's body is."""
        kept: Any = "true"
        pending = [directive]
        while pending:
            goal = pending.pop()
            if is_compound(goal, ",", 2):
                pending += goal.args
            elif type(goal) is list or (type(goal) is Term and goal.name in DECLARATIONS):
                kept = Term(",", goal, kept)
            else:
                self.goals.append((module, goal, Place(file, line)))
        return kept

    def read(self, predicate: Predicate) -> None:
        for clause in clauses_of(self.program, predicate):
            place = clause_place(self.program, *position_of(self.program, clause))
            if place is not None:
                *arguments, body = decode(self.program, predicate, clause)
                if body != "true":
                    self.goals.append((predicate.module, body, place))
                if (predicate.name, predicate.arity) == ("term_expansion", 2):
                    self.made.update(_keys_within([arguments[1], body]))
                elif (predicate.name, predicate.arity) == ANNOTATED:
                    self.made.update(_keys_within(arguments[1]))
                elif predicate.name in ("query", "evidence") and self.is_probabilistic(predicate):
                    self.goals += [(predicate.module, goal, place) for goal in arguments[:1]]

    def is_probabilistic(self, predicate: Predicate) -> bool:
        """Whether it stands among annotated clauses, where it is run tabled by `logic prob`."""
        return find_definition(self.program, predicate.module, *ANNOTATED) is not None

    def report_undefined(self) -> None:
        missing = {
            (place, scope, key): None
            for module, body, place in self.goals
            for scope, key in self._undefined(module, body)
        }
        for place, scope, key in missing:
            if key not in self.made:
                self.found.append(Diagnostic("error", self._unknown(scope, *key), *place, 1))

    def _unknown(self, scope: Module, name: str, arity: int) -> str:
        program = self.program
        culprit = indicator(name, arity)
        others = [
            f"{show(program, name)}/{other}"
            for other in range(arity + 8)
            if (name, other) in self.made or find_definition(program, scope, name, other)
        ]
        if others and name != "call":
            return f"wrong arity: {show(program, culprit)} is called, but only " + (
                f"{' and '.join(others)} {'is' if len(others) == 1 else 'are'} defined"
            )
        if scope is not program.user:
            culprit = Term(":", scope.name, culprit)
        return describe(program, existence_error("procedure", culprit).term)

    def _undefined(self, module: Module, body: Any) -> Iterator[tuple[Module, Key]]:
        """The calls in a body that have no definition, those that are arguments included."""
        pending = [(module, body, 0)]
        while pending:
            scope, goal, extra = pending.pop()
            if type(goal) not in (str, Term):
                continue
            name: str = goal if type(goal) is str else goal.name
            arguments: list[Any] = [] if type(goal) is str else list(goal.args)
            written, key = (name, len(arguments)), (name, len(arguments) + extra)
            inner: list[tuple[Any, int]] = []
            if written == (":", 2):
                if type(arguments[0]) is str:
                    pending.append((self.program.module(arguments[0]), arguments[1], extra))
            elif written == ("^", 2):
                inner = [(arguments[1], max(0, extra - 1))]
            elif written == (">>", 2):
                parameters = arguments[0].args[1] if is_compound(arguments[0], "/", 2) else None
                parameters = arguments[0] if parameters is None else parameters
                if type(parameters) is list:
                    inner = [(arguments[1], max(0, extra - len(parameters)))]
            elif key in CONTROL_CONSTRUCTS or key in (("\\+", 1), ("=>", 2), ("?=>", 2)):
                inner = [(argument, 0) for argument in arguments]
            elif name == "call" and arguments:
                inner = [(arguments[0], key[1] - 1)]
            elif (callee := find_definition(self.program, scope, *key)) is None:
                if scope.flags.get("unknown", "error") == "error":
                    yield scope, key
            elif name in ASSERTIONS and arguments:
                self.made.update(_keys_within(arguments[0]))
            elif name == "initialization" or key == ("at_halt", 1):
                inner = [(goal, 0) for goal in arguments[:1]]
            else:
                inner = list(_goal_arguments(callee, arguments))
            pending += [(scope, goal, added) for goal, added in reversed(inner)]

    def report_loops(self, kb: KnowledgeBase, predicate: Predicate) -> None:
        program = self.program
        subject = Term(":", predicate.module.name, indicator(predicate.name, predicate.arity))
        name = show(program, predicate.indicator)
        for answer in kb.query("'$left_recursive'(P, Cycle)", P=subject, steps=LOOP_STEPS):
            clause, *others = answer["Cycle"]
            place = clause_place(program, *position_of(program, clause.address))
            way = ", ".join(show(program, other.predicate.indicator) for other in others)
            text = (
                f"left recursion: {name} calls itself{way and f' through {way}'} before anything "
                f"else, which will loop; put a goal that makes progress first, or add "
                f"`:- table {name}.`"
            )
            if place is not None:
                self.found.append(Diagnostic("warning", text, *place, 1))


def _goal_arguments(callee: Predicate, arguments: list[Any]) -> Iterator[tuple[Any, int]]:
    """Those that a meta-predicate calls, each with the number of arguments that it adds."""
    for specifier, argument in zip(callee.meta or (), arguments, strict=False):
        if type(specifier) is int:
            yield argument, specifier
        elif specifier == "^":
            yield argument, 0
        elif specifier == "//" and type(argument) is not Var:
            with suppress(GrammarError):
                yield translate_body(argument, Var(), Var()), 0


def _keys_within(term: Any) -> Iterator[Key]:
    """The predicates that a term may be a clause, a head or an indicator of."""
    pending = [term]
    while pending:
        match pending.pop():
            case Term("/", (str(name), int(arity))):
                yield name, arity
            case Term(":-" | "=>", (head, _)) | Term(":" | "::", (_, head)):
                pending.append(head)
            case Term("," | ";" | "=", parts) | list(parts):
                pending += parts
            case Term(name, arguments):
                yield name, len(arguments)
            case str(name):
                yield name, 0
