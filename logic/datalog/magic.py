"""Magic sets: rewriting rules so that a call with bound arguments derives only what it needs.

A call of `path(a, Y)` reads a version of `path/2` whose rules are guarded by a relation of the
first arguments that are wanted, and further rules say what those rules want in turn. Values are
passed on by atoms alone, never by arithmetic, so what is wanted is finite if the whole is.

Versions are private to a scope: the rules of one whole relation, or one nested goal. A nested goal
starts afresh from its own constants. So nothing that is negated waits for the rule that negates
it, and the result is stratified as the original was.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from logic.datalog.rules import (
    Atom,
    Literal,
    Name,
    Nested,
    Rule,
    Rules,
    Test,
    atoms,
    bound_columns,
    needs,
    variables,
)
from logic.datalog.translation import IDENTITIES
from logic.syntax.terms import Var

MOST_VERSIONS = 64  # of one relation; past that it is derived whole


def rewrite(rules: Rules, goal: Name, shortcuts: bool) -> Rules:
    """The rules for a goal. With `shortcuts`, they need not derive the facts that a proof has."""
    if shortcuts:
        rules = {new: own for name in rules for new, own in _linear(rules, name).items()}
    whole = _Rewriting(rules, goal, set(), shortcuts).whole
    return _Rewriting(rules, goal, whole, shortcuts).rewritten


def _linear(rules: Rules, name: Name) -> Rules:
    """A relation's rules, with `p(X, Z) :- p(X, Y), p(Y, Z)` taking one step at a time.

    That gives the same closure of what its other rules give, in far fewer joins.
    """
    others = [rule for rule in rules[name] if not _is_transitivity(rule)]
    read = (atom.relation for rule in others for atom, _ in atoms(rule.body))
    if len(others) == len(rules[name]) or any(_leads_to(rules, each, name) for each in read):
        return {name: rules[name]}
    step = name._replace(module=f"{name.module} steps")
    x, y, z = Var(), Var(), Var()
    place = next(filter(_is_transitivity, rules[name])).place
    bodies = [(Atom(step, (x, z)),), (Atom(name, (x, y)), Atom(step, (y, z)))]
    return {
        name: [Rule(Atom(name, (x, z)), body, place) for body in bodies],
        step: [replace(rule, head=Atom(step, rule.head.args)) for rule in others],
    }


def _is_transitivity(rule: Rule) -> bool:
    match rule.head.args, rule.body:
        case (x, z), (Atom(one, first), Atom(other, second)) if one == other == rule.head.relation:
            middle = [v for v in variables(*first, *second) if v is not x and v is not z]
            if len(middle) == 1 and len(variables(x, z)) == 2:
                chain = [(x, middle[0]), (middle[0], z)]
                return [first, second] in (chain, chain[::-1])
    return False


def _leads_to(rules: Rules, start: Name, end: Name) -> bool:
    seen, pending = {start}, [start]
    while pending:
        for rule in rules.get(pending.pop(), ()):
            fresh = {a.relation for a in rule.body if isinstance(a, Atom)} - seen
            seen |= fresh
            pending += fresh
    return end in seen


class _Rewriting:
    """`whole` has the relations that some call needs all of, and that so need no versions."""

    def __init__(self, rules: Rules, goal: Name, whole: set[Name], shortcuts: bool) -> None:
        self.rules = rules
        self.whole = whole | {goal}
        self.shortcuts = shortcuts
        self.rewritten: Rules = {goal: []}
        self.versions = dict.fromkeys(rules, 0)
        self.pending = [goal]
        while self.pending:
            name = self.pending.pop()
            for rule in rules[name.whole if name.pattern else name]:
                guard = (_wanted(name, rule.head.args),) if name.pattern else ()
                body = self.body(rule, guard, rule.body, name.scope or name)
                self.add(Rule(Atom(name, rule.head.args), body, rule.place))

    def add(self, rule: Rule) -> None:
        self.rewritten.setdefault(rule.head.relation, []).append(rule)

    def body(
        self, rule: Rule, guard: tuple[Atom, ...], body: tuple[Literal, ...], scope: Any
    ) -> tuple[Literal, ...]:
        """The body, calling versions. Values spread from the guard and from constants."""
        done: dict[Literal, Literal] = {}
        passing: list[Literal] = list(guard)
        bound = set(variables(*(arg for atom in guard for arg in atom.args)))
        waiting = [literal for literal in body if isinstance(literal, Atom)]
        filters = [test for test in body if isinstance(test, Test) and test.name in IDENTITIES]
        while waiting:
            atom = max(waiting, key=lambda atom: self.promise(atom, bound))
            waiting.remove(atom)
            columns = bound_columns(atom, bound)
            ready = [test for test in filters if bound.issuperset(needs(test))]
            done[atom] = self.call(rule, atom, columns, (*passing, *ready), scope)
            if columns:
                passing.append(done[atom])
                bound.update(variables(*atom.args))
        for literal in body:
            if isinstance(literal, Nested):
                branches = (
                    replace(branch, body=self.body(rule, (), branch.body, literal))
                    for branch in literal.branches
                )
                done[literal] = replace(literal, branches=tuple(branches))
        return (*guard, *(done.get(literal, literal) for literal in body))

    def promise(self, atom: Atom, bound: set[Var]) -> tuple[bool, bool, int]:
        """Atoms with values go first, and of those the ones that need no deriving."""
        count = len(bound_columns(atom, bound))
        return count > 0, atom.relation not in self.rules, count

    def call(
        self,
        rule: Rule,
        atom: Atom,
        columns: tuple[int, ...],
        before: tuple[Literal, ...],
        scope: Any,
    ) -> Atom:
        name = atom.relation
        if name not in self.rules:
            return atom
        pattern = "".join("fb"[column in columns] for column in range(name.arity))
        version = name._replace(role="some", pattern=pattern, scope=scope)
        is_spent = version not in self.rewritten and self.versions[name] >= MOST_VERSIONS
        if not columns or name in self.whole or is_spent:
            self.whole.add(name)
            version = name
        elif self.shortcuts and not variables(*(atom.args[column] for column in columns)):
            private = version._replace(scope=(scope, atom))
            if private in self.rewritten or self.factor(private, atom, rule):
                return Atom(private, atom.args)
        if version not in self.rewritten:
            self.rewritten[version] = []
            self.versions[name] += 1
            self.pending.append(version)
        if version.pattern:
            self.add(Rule(_wanted(version, atom.args), before, rule.place))
        return Atom(version, atom.args)

    def factor(self, version: Name, call: Atom, caller: Rule) -> bool:
        """Answer a call with constants in linear time, if the recursion hands its answers up as
        they are: those of `path(X, Z) :- edge(X, Y), path(Y, Z)` are those of all it reaches."""
        own = self.rules[call.relation]
        tails = {rule: list(self.tail_calls(rule, version.pattern)) for rule in own}
        if not any(tails.values()) or any(None in found for found in tails.values()):
            return False
        self.rewritten[version] = []
        self.versions[call.relation] += 1
        self.add(Rule(_wanted(version, call.args), (), caller.place))
        for rule, found in tails.items():
            rest = tuple(literal for literal in rule.body if literal not in found)
            body = self.body(rule, (_wanted(version, rule.head.args),), rest, version.scope)
            sides = zip(version.pattern, call.args, rule.head.args, strict=True)
            head = Atom(version, tuple(given if p == "b" else own for p, given, own in sides))
            self.add(Rule(_wanted(version, found[0].args) if found else head, body, rule.place))
        return True

    def tail_calls(self, rule: Rule, pattern: str) -> Iterator[Any]:
        """The rule's call of itself if it is such a one, and None for whatever is in the way."""
        others = [literal for literal in rule.body if not _calls(literal, rule.head.relation)]
        if any(
            isinstance(o, Atom) and _leads_to(self.rules, o.relation, rule.head.relation)
            for o in others
        ):
            yield None
        for call in rule.body:
            if isinstance(call, Atom) and call not in others:
                plain = [other for other in others if isinstance(other, Atom)]
                known = variables(
                    *_chosen(pattern, "b", rule.head.args), *(arg for a in plain for arg in a.args)
                )
                answers = _chosen(pattern, "f", rule.head.args)
                is_tail = (
                    len(others) == len(plain) == len(rule.body) - 1
                    and len(variables(*answers)) == len(answers)
                    and answers == _chosen(pattern, "f", call.args)
                    and set(known).isdisjoint(answers)
                    and set(known).issuperset(variables(*_chosen(pattern, "b", call.args)))
                )
                yield call if is_tail else None


def _calls(literal: Literal, name: Name) -> bool:
    return isinstance(literal, Atom) and literal.relation == name


def _chosen(pattern: str, mode: str, args: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(arg for each, arg in zip(pattern, args, strict=True) if each == mode)


def _wanted(version: Name, args: tuple[Any, ...]) -> Atom:
    given = _chosen(version.pattern, "b", args)
    return Atom(version._replace(role="wanted", arity=len(given)), given)
