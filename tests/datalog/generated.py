"""Random stratified programs with updates and queries, and a naive evaluator for them."""

import operator
import random

from logic import Term, Var
from logic.syntax.reader import read_term

NUMBERS = [-1, 0, 1, 2, 3, 33, 2**30, 2**40]
LEVELS = 3


class Story:
    """`rules[level]` may recurse within its level. `events` are ("assertz" or "retract", fact) and
    ("ask", goal, variables). Each name ends in the seed, so that many stories fit in one file."""

    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.is_numeric = seed % 3 > 0
        self.constants = r.sample(NUMBERS if self.is_numeric else ["a", "b", "c", 1, 1.0, 7], 4)
        self.given = [(f"e{n}_{seed}", arity) for n, arity in enumerate([1, 2, 2, 3])]
        self.derived = [
            [(f"p{level}{n}_{seed}", r.choice([0, 1, 2, 2, 2, 3])) for n in range(2)]
            for level in range(LEVELS)
        ]
        self.rules = [
            [rule for head in own for rule in self.definition(head, level)]
            for level, own in enumerate(self.derived)
        ]
        facts, self.events = [], []
        for step in range(45):
            if step > 20 and r.random() < 0.6:
                self.events.append(self.question())
            elif step > 20 and facts and r.random() < 0.5:
                self.events.append(("retract", facts.pop(r.randrange(len(facts)))))
            elif (fact := self.atom(r.choice(self.given), [])) not in facts:
                facts.append(fact)
                self.events.append(("assertz", fact))

    def text(self, is_tabled=False):
        lines = [f":- dynamic {name}/{arity}." for name, arity in self.given]
        if is_tabled:
            lines += [f":- table {name}/{arity}." for own in self.derived for name, arity in own]
        lines += [f"{rule}." for own in self.rules for rule in own]
        return "\n".join([*lines, ""])

    def value(self, variables):
        is_variable = variables and self.random.random() < 0.85
        return str(self.random.choice(variables if is_variable else self.constants))

    def atom(self, predicate, variables, used=None):
        name, arity = predicate
        args = [self.value(variables) for _ in range(arity)]
        if used is not None:
            used += [arg for arg in dict.fromkeys(args) if arg in variables and arg not in used]
        return f"{name}({', '.join(args)})" if args else name

    def definition(self, head, level):
        r, (name, arity) = self.random, head
        rules = [self.rule(head, level, n > 0) for n in range(r.randint(1, 3))]
        edge = r.choice(self.given[1:3])[0]
        if arity == 2 and r.random() < 0.5:
            left, right = r.choice([(edge, name), (name, edge), (name, name)])
            rules[r.choice([0, 1, 9]) :] = [
                f"{name}(X, Z) :- {left}(X, Y), {right}(Y, Z)",
                f"{name}(X, Y) :- {edge}(X, Y)",
            ]
        return rules + [self.atom(head, [])] * (r.random() < 0.15)

    def rule(self, head, level, may_recurse):
        r, bound = self.random, []
        lower = self.given + [each for own in self.derived[:level] for each in own]
        readable = lower + 3 * self.derived[level] * may_recurse
        body = [self.atom(r.choice(readable), list("XYZW"), bound) for _ in range(r.randint(1, 3))]
        for number in range(r.choice([0, 0, 1, 1, 2])):
            body.append(self.further(lower, bound, f"V{number}", f"L{number}", may_recurse))
        return f"{self.atom(head, bound)} :- {', '.join(body)}"

    def further(self, lower, bound, new, local, may_recurse):
        """A goal that needs values. It may give one to `new`, and `local` is its own."""
        r, used = self.random, []
        left, right = self.value(bound), self.value(bound)
        closed = self.atom(r.choice(lower), bound)
        inner = self.atom(r.choice(lower), [*bound, local, local], used)
        tests = ["\\==", "==", "\\=", "=", "@<", "@>="] + ["<", "=<", "=\\="] * self.is_numeric
        test = f"{left} {r.choice(tests)} {right}"
        filters = [test, f"\\+ {closed}", f"\\+ {inner}", f"({closed} ; {test})"]
        filters += [f"\\+ ({inner}, \\+ {closed})", f"({closed} -> {test} ; {left} \\== {right})"]
        binders = [f"{new} = {left}", f"aggregate_all(count, {inner}, {new})"]
        if self.is_numeric:
            binders.append(f"{new} is ({left} + {right}) mod 4")
        if self.is_numeric and local in used:
            kind = r.choice(["min", "max"] + ["sum"] * (not may_recurse))
            # Given a bound result, SWI-Prolog's min and max succeed on a goal with no answers.
            binders += [f"aggregate_all({kind}({local}), {inner}, M{new}), {new} = M{new}"] * 2
        goal = r.choice(filters + binders)
        bound += [new] * (goal in binders)
        return goal

    def question(self):
        r, used = self.random, []
        goals = []
        for _ in range(r.choice([1, 1, 1, 2])):
            name, arity = r.choice(r.choice(self.derived))
            goals.append(self.atom((name, arity), [*"ABC", *map(str, self.constants[:2])], used))
        return "ask", ", ".join(goals), [name for name in used if name in "ABC"]


def parsed(text):
    return read_term(text)


def key(value):
    """Tells 1 from 1.0, and sorts in the standard order of terms."""
    return (1, value, 0) if type(value) is str else (0, value, type(value) is int)


def parts(term):
    return (term.name, term.args) if type(term) is Term else (term, ())


def value_of(term, values):
    if type(term) is Term:
        function = {"+": operator.add, "mod": operator.mod}[term.name]
        return key(function(*(value_of(arg, values)[1] for arg in term.args)))
    return values[term] if type(term) is Var else key(term)


def matched(args, row, values):
    values = dict(values)
    for arg, value in zip(args, row, strict=True):
        if value != (values.setdefault(arg, value) if type(arg) is Var else key(arg)):
            return []
    return [values]


TESTS = {"==": operator.eq, "@<": operator.lt, "@>=": operator.ge, "<": operator.lt}
TESTS |= {"=<": operator.le, "\\==": operator.ne, "\\=": operator.ne, "=\\=": operator.ne}


def solutions(goal, values, model):
    match parts(goal):
        case ",", (first, second):
            found = solutions(first, values, model)
            return [last for middle in found for last in solutions(second, middle, model)]
        case ";", (Term("->", (test, then)), otherwise):
            return solutions(then if solutions(test, values, model) else otherwise, values, model)
        case ";", (first, second):
            return solutions(first, values, model) + solutions(second, values, model)
        case "\\+", (inner,):
            return [] if solutions(inner, values, model) else [values]
        case "=" | "is", (left, right):
            return matched([left], [value_of(right, values)], values)
        case "aggregate_all", (template, inner, result):
            kind, (term,) = ("sum", (1,)) if template == "count" else parts(template)
            numbers = [value_of(term, each)[1] for each in solutions(inner, values, model)]
            if not numbers and kind != "sum":
                return []
            total = {"sum": sum, "min": min, "max": max}[kind](numbers)
            return matched([result], [key(total)], values)
        case name, (left, right) if name in TESTS:
            return [values] * TESTS[name](value_of(left, values), value_of(right, values))
        case name, args:
            return [each for row in model.get(name, ()) for each in matched(args, row, values)]


def least_model(story, facts):
    """Each level's rules are applied to all that is known until they give nothing new."""
    model = {}
    for clauses in [facts, *story.rules]:
        terms, size = [parsed(clause)[0] for clause in clauses], -1
        while size != (size := sum(map(len, model.values()))):
            for term in terms:
                head, body = term.args if parts(term)[0] == ":-" else (term, None)
                name, args = parts(head)
                found = [{}] if body is None else solutions(body, {}, model)
                rows = {tuple(value_of(arg, values) for arg in args) for values in found}
                model.setdefault(name, set()).update(rows)
    return model


def naive_answers(story):
    """The sorted answers of each question."""
    facts, model, answers = [], None, []
    for kind, text, *names in story.events:
        if kind != "ask":
            (facts.append if kind == "assertz" else facts.remove)(text)
            model = None
            continue
        model = model or least_model(story, facts)
        goal, variables = parsed(text)
        found = solutions(goal, {}, model)
        answers.append(sorted({tuple(each[variables[n]] for n in names[0]) for each in found}))
    return answers
