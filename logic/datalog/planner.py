"""Choosing the order of a rule's body, and turning that order into a chain of steps.

The cost of an order is the number of rows that it makes on the way, as estimated from samples of
the relations. Tests run as soon as they have their values. But one that can raise an error waits
for all that is written before it, which may be there to guard it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

from logic.datalog import calls
from logic.datalog.calls import Builtin, Collect, Subgoal
from logic.datalog.joins import ALL, NEW, Context, Distinct, Fork, Insert, Join, Member, Step
from logic.datalog.rules import (
    Atom,
    Branch,
    Literal,
    Name,
    Nested,
    Rule,
    Test,
    binds,
    bound_columns,
    needs,
    variables,
)
from logic.datalog.storage import Rows, constant
from logic.datalog.translation import ARITHMETIC, IDENTITIES, ORDERS, TYPES
from logic.engine.arithmetic import COMPARISONS
from logic.engine.functions import FUNCTIONS, ArithmeticContext, from_python, to_python
from logic.syntax.terms import Term, Var

FIRST_CHOICES = 4  # how many atoms are tried in first place
MOST_FORKS = 2  # of one chain
FEW_MATCHES = 2.0  # too few to be worth a fork
INDEXING_COST = 4.0  # of a row of a growing relation, in rows joined
SCREEN = "screen "  # before the name of a comparison that runs early as well, where it cannot raise

Views = Mapping[Atom, int]


class Link(NamedTuple):
    """A step to be wired: the terms that it reads, and a variable for each value that it binds.

    A `Fork` also has the `other` links that may follow it.
    """

    step: Step
    operands: Sequence[Any]
    bound: Sequence[Any] = ()
    other: Sequence[Link] = ()


class Planner:
    """`growing` has the relations of the stratum being derived. If `is_exact`, no rule sees a row
    before the round after the one that derives it."""

    def __init__(self, context: Context, relations: Mapping[Name, Rows], is_exact: bool) -> None:
        self.context = context
        self.relations = relations
        self.is_exact = is_exact
        self.growing: set[Name] = set()
        self.fanouts: dict[Any, float] = {}

    def chain(
        self, rule: Rule, views: Views, witnesses: Rows | None, made: dict[Any, Step]
    ) -> Step:
        """The steps of a rule. `made` keeps them by order, with what their subgoals have found.

        For each new fact, `witnesses` gets its arguments and the values of the rule's variables.
        """
        order = self.order(rule.body, set(), views)
        key = tuple(literal for literal in order if literal in rule.body)

        def ending() -> list[Link]:
            links = [Link(Insert(self.relations[rule.head.relation]), rule.head.args)]
            if witnesses is not None:
                links.append(Link(Insert(witnesses), [*rule.head.args, *rule_variables(rule)]))
            return links

        if key not in made:
            links = self.links(order, set(), views, ending)
            made[key] = self.connect([], links if views else self.thinned(links, []), False)
        return made[key]

    def thinned(self, links: Sequence[Link], live: list[Var]) -> list[Link]:
        """The links of a rule that runs once, dropping repeated rows before a costly step."""
        result: list[Link] = []
        for place, link in enumerate(links):
            later = {t for each in links[place:] for t in each.operands if type(t) is Var}
            if isinstance(link.step, Join | Fork | Subgoal) and not later.issuperset(live):
                live = [variable for variable in live if variable in later]
                result.append(Link(Distinct(Rows(self.context.memory, len(live))), live))
            result.append(link._replace(other=self.thinned(link.other, live)))
            live = [*live, *link.bound]
        return result

    def order(self, body: Sequence[Literal], bound: set[Var], views: Views) -> list[Literal]:
        atoms = [literal for literal in body if isinstance(literal, Atom)]
        atoms.sort(key=lambda atom: (views.get(atom) != NEW, self.matches(atom, bound, views)))
        firsts: list[Atom | None] = [*atoms[:FIRST_CHOICES]] or [None]
        orders = (self.greedy(body, set(bound), views, first) for first in firsts)
        return min(orders, key=lambda priced: priced[0])[1]

    def greedy(
        self, body: Sequence[Literal], bound: set[Var], views: Views, first: Atom | None
    ) -> tuple[float, list[Literal]]:
        """The order that goes on from `first` with the atom of fewest matches, and its cost."""
        order: list[Literal] = []
        waiting = list(body)
        screened: set[Literal] = set()
        cost, rows = 0.0, 1.0
        chosen: Literal | None
        while waiting:
            ready = [t for t in waiting if not isinstance(t, Atom) and bound.issuperset(needs(t))]
            chosen = next((t for t in ready if t is waiting[0] or not _may_raise(t)), None)
            for test in ready if chosen is None else ():
                if isinstance(test, Test) and test not in screened and _is_plain(test):
                    screened.add(test)
                    order.append(Test(SCREEN + test.name, test.args))
            if chosen is None:
                atoms = (literal for literal in waiting if isinstance(literal, Atom))
                atom = first or min(atoms, key=lambda atom: self.matches(atom, bound, views))
                if views.get(atom) == NEW and bound_columns(atom, bound):
                    cost += INDEXING_COST * self.size(atom, views)
                rows = min(rows * self.matches(atom, bound, views), 1e100)
                chosen, first = atom, None
            cost += rows
            order.append(chosen)
            waiting.remove(chosen)
            bound.update(binds(chosen))
        return cost, order

    def size(self, atom: Atom, views: Views) -> int:
        rows = self.relations[atom.relation]
        return rows.visible - rows.old if views.get(atom) == NEW else rows.visible

    def matches(self, atom: Atom, bound: set[Var], views: Views) -> float:
        """About how many rows of an atom go with one value of the bound variables."""
        rows, columns = self.relations[atom.relation], bound_columns(atom, bound)
        if len(columns) == rows.width:
            return 0.5
        if not columns or not rows.visible:
            return self.size(atom, views)
        key = (atom.relation, columns, rows.visible.bit_length())
        if key not in self.fanouts:
            self.fanouts[key] = rows.fanout(columns)
        return max(1.0, self.fanouts[key] * self.size(atom, views) / rows.visible)

    def links(
        self,
        order: list[Literal],
        bound: set[Var],
        views: Views,
        ending: Callable[[], list[Link]],
        forks: int = MOST_FORKS,
    ) -> list[Link]:
        links = []
        for place, literal in enumerate(order):
            if isinstance(literal, Atom):
                rest = order[place + 1 :]
                if forks and (rival := self.rival(literal, rest, bound, views)):
                    forks -= 1
                    swapped = [rival, literal, *(each for each in rest if each is not rival)]
                    other = self.links(swapped, set(bound), views, ending, 0)
                    first, second = (self.join(atom, bound, ALL) for atom in (literal, rival))
                    step = Fork(cast(Join, first.step), cast(Join, second.step))
                    links.append(Link(step, [*first.operands, *second.operands], (), other))
                link = self.join(literal, bound, views.get(literal, ALL))
            elif isinstance(literal, Nested):
                link = self.nested(literal)
            elif IDENTITIES.get(literal.name) == IDENTITIES["=="] and _same(*literal.args):
                continue
            else:
                link = self.builtin(literal)
            fresh, checks = [], []
            for term in link.bound:  # a value for what has one already is compared with it
                fresh.append(term if type(term) is Var and term not in bound else Var())
                bound.add(fresh[-1])
                if fresh[-1] is not term:
                    checks.append(self.builtin(Test("==", (fresh[-1], term))))
            links += [link._replace(bound=fresh), *checks]
        return links + ending()

    def rival(self, atom: Atom, rest: list[Literal], bound: set[Var], views: Views) -> Atom | None:
        """A later atom that could bind the same variables, if both have many matches to list."""

        def is_listed(each: Atom) -> bool:
            is_indexed = 0 < len(bound_columns(each, bound)) < len(each.args)
            is_finished = each.relation not in self.growing
            return is_indexed and is_finished and self.matches(each, bound, views) > FEW_MATCHES

        free = set(binds(atom)) - bound
        same = (o for o in rest if isinstance(o, Atom) and set(binds(o)) - bound == free)
        return next(filter(is_listed, same), None) if is_listed(atom) else None

    def join(self, atom: Atom, bound: set[Var], view: int) -> Link:
        rows, columns = self.relations[atom.relation], bound_columns(atom, bound)
        may_see_more = view != NEW and not (self.is_exact and atom.relation in self.growing)
        if len(columns) == rows.width and may_see_more:
            return Link(Member(rows, False, atom.relation not in self.growing), atom.args)
        if view == NEW and not variables(*(atom.args[column] for column in columns)) and not bound:
            columns = ()  # the news are read once, which is no reason to index all rounds
        index = rows.index(columns) if columns else None
        free = [arg for column, arg in enumerate(atom.args) if column not in columns]
        return Link(Join(rows, index, view), [atom.args[column] for column in columns], free)

    def builtin(self, test: Test) -> Link:
        name, memory = test.name.removeprefix(SCREEN), self.context.memory
        if name == "is":
            return self.evaluation(*test.args)
        kind, accepted = next((k, table[name]) for k, table in _TESTS.items() if name in table)
        if kind == calls.TYPED or (kind == calls.COMPARED and not _is_plain(Test(name, test.args))):
            operands = variables(*test.args)
            term = Term("f", test.args[0], test.args[-1], *operands)
            return Link(Builtin(memory, kind, accepted, term, False), operands)
        left, right = Var(), Var()
        kind = kind if name == test.name else calls.SCREENED
        step = Builtin(memory, kind, accepted, Term("f", left, right, left, right), True)
        return Link(step, test.args)

    def evaluation(self, result: Any, expression: Any) -> Link:
        own: list[Any] = [Var(), Var()]
        operands: list[Any]
        shown: Any
        match expression:
            case Var() | int():
                kind, operands, shown = calls.ADDED, [expression, 0], own[0]
            case Term("+" | "-" | "*" as name, (Var() | int(), Var() | int()) as sides):
                kind, operands, shown = _OPERATORS[name], list(sides), Term(name, *own)
            case _:
                kind, shown = calls.EVALUATED, expression
                operands = own = variables(expression)
        term = Term("f", 0, shown, *own)
        step = Builtin(self.context.memory, kind, 1, term, kind != calls.EVALUATED)
        return Link(step, operands, [result])

    def nested(self, nested: Nested) -> Link:
        outer, memory, operation = set(nested.outer), self.context.memory, nested.operation
        match [branch.body for branch in nested.branches]:
            case [(Atom() as atom,)] if operation == "none" and outer.issuperset(binds(atom)):
                return Link(Member(self.relations[atom.relation], True, True), atom.args)
        arithmetic = self.context.machine.program.state(ArithmeticContext)
        combine = partial(_combine, operation, arithmetic)
        subgoal = Subgoal(memory, len(outer), _OPERATIONS[operation], combine)
        group, value = Var(), [Var()] if operation in _COMBINERS else []
        distinct = nested.branches[0].distinct if nested.branches else None
        seen = None if distinct is None else Rows(memory, len(outer) + len(distinct))

        def ending(branch: Branch) -> list[Link]:
            key = [*nested.outer, *(branch.distinct or ())]
            once = [] if seen is None else [Link(Insert(seen), key)]
            return [*once, Link(Collect(subgoal), [group, *value])]

        for branch in nested.branches:
            order = self.order(branch.body, outer, {})
            order += [Test("is", (variable, branch.value)) for variable in value]
            links = self.links(order, set(outer), {}, partial(ending, branch))
            is_counted = operation in ("count", "sum") and distinct is None
            subgoal.branches.append(self.connect([*nested.outer, group], links, is_counted))
        return Link(subgoal, nested.outer, [] if operation in ("none", "some") else [nested.result])

    def connect(self, columns: list[Var], links: list[Link], is_counted: bool) -> Step:
        """Wire steps together, each passing on only the variables that a later one reads."""
        last_read = {
            term: n for n, link in enumerate(links) for term in link.operands if type(term) is Var
        }
        code = self.context.values.code
        for n, (step, terms, bound, other) in enumerate(links):
            operands = [columns.index(t) if type(t) is Var else constant(code(t)) for t in terms]
            kept = [place for place, v in enumerate(columns) if last_read.get(v, 0) > n]
            taken = [place for place, v in enumerate(bound) if last_read.get(v, 0) > n]
            step.wire(self.context, len(columns), operands, kept, taken)
            step.next = links[n + 1].step if n + 1 < len(links) else None
            if isinstance(step, Join):
                step.once = not taken and not is_counted
            columns = [columns[place] for place in kept] + [bound[place] for place in taken]
            if isinstance(step, Fork):
                step.set_other(self.connect(columns, list(other), is_counted))
        return links[0].step


def rule_variables(rule: Rule) -> list[Var]:
    return list(dict.fromkeys(variable for literal in rule.body for variable in binds(literal)))


def _same(left: Any, right: Any) -> bool:
    return left is right and type(left) is Var


def _is_plain(test: Test) -> bool:
    return test.name in COMPARISONS and all(type(arg) in (Var, int) for arg in test.args)


def _may_raise(literal: Literal) -> bool:
    if isinstance(literal, Nested):
        inside = (each for branch in literal.branches for each in branch.body)
        return literal.operation in _COMBINERS or any(map(_may_raise, inside))
    return isinstance(literal, Test) and literal.name in ARITHMETIC


def _combine(operation: str, arithmetic: ArithmeticContext, total: Any, number: Any) -> Any:
    if total is None and operation != "sum":
        return number
    total = 0 if total is None else total
    function, on_integers = _COMBINERS[operation]
    if type(total) is int and type(number) is int:
        return on_integers(total, number)
    operands = (arithmetic,) * function.contextual + (from_python(total), from_python(number))
    return to_python(function.compute(*operands))


_TESTS = {
    calls.IDENTICAL: IDENTITIES,
    calls.ORDERED: ORDERS,
    calls.COMPARED: COMPARISONS,
    calls.TYPED: TYPES,
}
_OPERATORS = {"+": calls.ADDED, "-": calls.SUBTRACTED, "*": calls.MULTIPLIED}
_COMBINERS: dict[str, Any] = {
    "sum": (FUNCTIONS["+", 2], int.__add__),
    "min": (FUNCTIONS["min", 2], min),
    "max": (FUNCTIONS["max", 2], max),
}
_OPERATIONS = {
    "none": calls.NONE,
    "some": calls.SOME,
    "count": calls.COUNT,
    "sum": calls.SUM,
    "min": calls.MIN,
    "max": calls.MAX,
}
