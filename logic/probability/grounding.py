"""Grounding: running a probabilistic program's translation, and keeping the instances it meets."""

from collections.abc import Sequence
from typing import Any

from logic.builtins.definitions import undefine
from logic.builtins.messages import describe
from logic.engine.errors import PrologError, instantiation_error, type_error
from logic.engine.foreign import ITEMS, OUT, TERM, builtin
from logic.engine.program import Module
from logic.limits import check_room
from logic.probability.checks import ROUNDING
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, shown
from logic.probability.formula import Formula, text_of
from logic.probability.statements import Statement, key_of
from logic.probability.translation import Translation, extended, goals_in
from logic.progress import Progress
from logic.syntax.terms import Term, Var, variable_counts

NODE_CELLS = 60
"""About the memory of a ground atom, in numbers."""
LOOK_EVERY = 4096
"""The nodes between two looks at the memory."""


class Occupants(dict[Module, object]):
    """For each module that holds a translation, whose it is and the generation that it is for."""


class Grounder:
    """It works in a module of its own, which sees the predicates of the one that it is for."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = [each for each in statements if each.heads]
        self.directives = [each for each in statements if not each.heads]
        self.translation = Translation(self.statements, self)
        self.facts: Facts
        self.bar: Progress
        self.formula = Formula()
        self._choices: dict[Any, list[tuple[int, ...] | None]] = {}
        self._negated: dict[str, int] = {}
        self._pending: list[tuple[int, Any]] = []
        self._looked = 0

    def begin(self, source: Facts, bar: Progress) -> None:
        """Start a new ground program. The caller holds the program's lock until it has it."""
        program, name = source.program, f"$grounding {source.module.name}"
        module = program.modules.get(name) or program.add_module(name, source.module)
        self.facts, self.bar = Facts(program, module, source.budget), bar
        self.formula, self._choices, self._negated, self._pending = Formula(), {}, {}, []
        self._looked = 0
        occupants = program.state(Occupants)
        if module in occupants:
            self.facts.once([], Term("abolish_module_tables", name))
        if occupants.get(module) != (self, program.store.generation):
            occupants[module] = None
            for predicate in list(module.predicates.values()):
                if predicate.is_defined:
                    undefine(program, predicate)
            self._install()
            occupants[module] = self, program.store.generation

    def __reduce__(self) -> tuple[Any, ...]:
        """The translation's clauses hold this object, and go with a knowledge base's copy."""
        return Grounder, ([*self.statements, *self.directives],)

    def _run(self, goal: Any, place: str) -> None:
        try:
            if self.facts.once([], goal) is None:
                raise ProbabilityError(f"{place}the directive failed")
        except PrologError as fault:
            raise ProbabilityError(f"{place}{self._explained(fault)}") from None

    def _install(self) -> None:
        for declaration in self.translation.declarations():
            self._run(declaration, "")
        for number, statement in enumerate(self.statements):
            for clause in self.translation.clauses(number):
                self._run(Term("assertz", clause), statement.place)
        for guard in self.translation.guards():
            place = self._place_of(key_of(guard.args[0]))
            self._run(Term("assertz", guard), place)
        for directive in self.directives:
            self._run(directive.body, directive.place)

    def place_of_goal(self, goal: Any) -> str:
        """Where the first uncertain predicate that it calls is defined."""
        keys = (key for key in map(key_of, goals_in(goal)) if key in self.translation.uncertain)
        return self._place_of(next(keys, None))

    def _place_of(self, key: Any) -> str:
        return self.translation.places.get(key, "")

    def _explained(self, fault: PrologError) -> str:
        ball = fault.term  # its context would name a predicate of the translation
        ball = Term("error", ball.args[0], Var()) if key_of(ball) == ("error", 2) else ball
        return describe(self.facts.program, ball).replace(f"'{self.facts.module.name}':", "")

    def instances(self, goal: Any) -> list[tuple[Any, list[int]]]:
        """Each instance of a goal that may be true, with literals that make it so."""
        literals = Var()
        try:
            return self.facts.all([goal, literals], self.translation.body(goal, literals, []))
        except PrologError as fault:
            raise ProbabilityError(f"{self._culprit(fault)}{self._explained(fault)}") from fault

    def _culprit(self, fault: PrologError) -> str:
        """The place of a clause that calls an unknown procedure, or of the predicate at work."""
        match fault.term:
            case Term("error", (Term("existence_error", ("procedure", missing)), _)):
                key = (missing.args[1] if missing.name == ":" else missing).args
                for heads, _, body, place in self.statements:
                    asked = [
                        head.args[0]
                        for head in heads
                        if key_of(head)[0] in ("query", "evidence") and key_of(head)[1]
                    ]
                    if any(
                        key_of(goal) == key for part in (body, *asked) for goal in goals_in(part)
                    ):
                        return place
        for frame in fault.stack:
            name, arity = (frame.args[1] if frame.name == ":" else frame).args
            plain = name.removeprefix("possible ")
            if place := self._place_of((plain, arity - (plain != name))):
                return place
        return ""

    def nodes(self, goal: Any) -> list[tuple[Any, int]]:
        """A node for each instance that may be true, and for a ground goal in any case."""
        found: dict[str, tuple[Any, int]] = {}
        answers: Sequence[tuple[Any, list[int] | None]] = self.instances(goal)
        if not answers and not variable_counts(goal):
            answers = [(goal, None)]
        for instance, literals in answers:
            if (name := text_of(instance)) not in found:
                found[name] = instance, self.formula.node(name)
            if literals is not None:
                self.formula.rules[found[name][1]][tuple(literals)] = None
        return list(found.values())

    def finish(self) -> Formula:
        """Ground the goals of the negations that have been met."""
        while self._pending:
            node, goal = self._pending.pop()
            self.formula.rules[node] = {
                tuple(literals): None for _, literals in self.instances(goal)
            }
        return self.formula

    def rule(self, head: Any, literals: Sequence[int]) -> int:
        self.formula.rules[atom := self.formula.atom(text_of(head))][tuple(literals)] = None
        if atom >= self._looked + LOOK_EVERY:
            self.bar.advance(atom - self._looked)
            self._looked = atom
            check_room(NODE_CELLS * atom, "the ground program", "; it may have no end")
        return atom

    def choice(self, head: Any, choice: list[Any], literals: list[int]) -> int | None:
        """Each instance of an annotated clause, body and all, makes a choice of its own."""
        number, position, chances, instance, heads = choice
        key = (number, text_of(instance)) if instance else number
        if key not in self._choices:
            place = self.statements[number].place
            for atom in heads if variable_counts(heads) else ():
                if variable_counts(atom):
                    cause = "has an unbound variable, and only a ground atom has a probability"
                    raise ProbabilityError(f"{place}{text_of(atom)} {cause}")
            self._choices[key] = self.formula.choice(checked_chances(self.facts, chances, place))
        picked = self._choices[key][position]
        return (
            self.formula.atom(text_of(head))
            if picked is None
            else self.rule(head, (*picked, *literals))
        )

    def negation(self, goal: Any) -> int:
        if type(goal) is Var:
            raise instantiation_error()
        if (name := text_of(goal)) not in self._negated:
            self._negated[name] = self.formula.node(name)
            self._pending.append((self._negated[name], goal))
        return -self._negated[name]

    def check_chances(self, facts: Facts) -> None:
        """Refuse the annotations that are wrong as they stand, whether or not they are needed."""
        for _, chances, _, place in self.statements:
            if chances and not variable_counts(chances):
                checked_chances(facts, chances, place)


def checked_chances(facts: Facts, terms: list[Any], place: str) -> list[float]:
    chances = []
    for term in terms:
        try:
            value = (
                term if type(term) in (float, int) else facts.once(v := Var(), Term("is", v, term))
            )
        except PrologError:
            raise ProbabilityError(
                f"{place}the probability {shown(term)} is not a number"
            ) from None
        if not 0 <= value <= 1 + 1e-12:
            raise ProbabilityError(f"{place}{shown(value)} is not a probability")
        chances.append(float(value))
    if sum(chances) > 1 + ROUNDING:
        raise ProbabilityError(f"{place}the probabilities sum to {sum(chances):.6g}, more than 1")
    return chances


def _grounder(_: Any, value: Any) -> Grounder:
    if type(value) is not Grounder:
        raise type_error("grounder", value)
    return value


GROUNDER = TERM.refined("grounder", _grounder)


@builtin("$ground_rule", GROUNDER, TERM, ITEMS, OUT)
def ground_rule(grounder: Grounder, head: Any, literals: list[int]) -> int:
    """Atom is the number of Head, which holds if the literals do."""
    return grounder.rule(head, literals)


@builtin("$ground_choice", GROUNDER, TERM, ITEMS, ITEMS, OUT)
def ground_choice(grounder: Grounder, head: Any, choice: list[Any], literals: list[int]) -> Any:
    """Atom is the number of Head, which holds if the literals do and the choice falls on it."""
    return grounder.choice(head, choice, literals)


@builtin("$ground_negation", GROUNDER, TERM, OUT)
def ground_negation(grounder: Grounder, goal: Any) -> int:
    """Literal holds if Goal has no answer."""
    return grounder.negation(goal)


@builtin("$ground_call", GROUNDER, ITEMS, TERM, TERM, OUT)
def ground_call(grounder: Grounder, called: list[Any], literals: Any, rest: Any) -> Any:
    """Body is the translation of a goal that is known only now."""
    if type(goal := extended(*called)) is Var:
        raise instantiation_error()
    return grounder.translation.body(goal, literals, rest)


@builtin("$ground_misuse", GROUNDER, TERM)
def ground_misuse(grounder: Grounder, goal: Any) -> None:
    """Raises the error for an uncertain goal that plain Prolog has called."""
    name, arity = key = key_of(goal)
    raise ProbabilityError(
        f"{grounder.translation.places[key]}{shown(name)}/{arity} depends on chance, so it cannot "
        "be the condition of ->, or be called by findall/3, once/1 or the like"
    )


@builtin("$ground_fault", GROUNDER, TERM)
def ground_fault(_: Grounder, message: str) -> None:
    """Raises an error."""
    raise ProbabilityError(message)
