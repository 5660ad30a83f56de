"""Random Prolog programs that terminate, for comparing two ways of running them.

A predicate calls only those defined before it, and asserting spends from a fixed stock of tokens,
so every search tree is finite. Nothing depends on the order of unbound variables.
"""

from typing import NamedTuple

from hypothesis import strategies as st

ATOMS = ["a", "b", "c", "[]"]
INTEGERS = ["0", "1", "2", "3", "-1"]
RARE_CONSTANTS = ["1.0", "2.5", '"a"', "'A b'", "1152921504606846976", "100000000000000000000"]
VARIABLES = ["A", "B", "C", "D", "E", "F", "G"]
TYPE_TESTS = ["var", "nonvar", "atom", "integer", "number", "atomic", "compound", "callable"]
COMPARISONS = ["<", ">", "=<", ">=", "=:=", "=\\="]
OPERATORS = ["+", "+", "-", "-", "*", "//", "mod", "/\\"]
STORES = [("s", 1), ("t", 2)]

PURE_SUPPORT = ["elem(X, [X|_]).", "elem(X, [_|Xs]) :- elem(X, Xs)."]
UPDATE_SUPPORT = [
    ":- dynamic token/0.",
    *["token."] * 12,
    "spend :- retract(token), !.",
]


class Program(NamedTuple):
    """Clauses and directives, one a string, and goals to be run in turn."""

    clauses: list[str]
    goals: list[str]

    @property
    def source(self):
        return "".join(f"{clause}\n" for clause in self.clauses)

    @property
    def text(self):
        """The source, and each goal as a `case(Number, Goal)`."""
        cases = (f"case({number}, ({goal})).\n" for number, goal in enumerate(self.goals))
        return self.source + "".join(cases)


def programs(**features):
    """A Hypothesis strategy. The features are those of `Generator`."""
    return st.randoms(use_true_random=True).map(lambda rng: Generator(rng, **features).program())


def structure(name, arguments):
    return f"{name}({', '.join(arguments)})" if arguments else name


class Generator:
    """With `pure`, only calls, unification and disjunction; `effects` allows updates and output."""

    def __init__(self, rng, pure=False, effects=True):
        self.rng = rng
        self.pure = pure
        self.effects = effects and not pure
        self.defined = []
        self.variables = VARIABLES
        self.calls_left = 0

    def pick(self, *options):
        """Call one of the `(weight, function)` options."""
        weights, functions = zip(*options, strict=True)
        return self.rng.choices(functions, weights)[0]()

    def several(self, make, least, most):
        return [make() for _ in range(self.rng.randint(least, most))]

    def program(self):
        clauses = PURE_SUPPORT + UPDATE_SUPPORT * self.effects
        for name, arity in STORES * self.effects:
            clauses += self.predicate(name, arity, self.fact, self.rng.randint(0, 4), dynamic=True)
        for number in range(self.rng.randint(1, 2)):
            size = self.rng.choice([2, 3, 3, 5, 5, 9, 14, 30])
            clauses += self.predicate(f"f{number}", self.rng.randint(1, 3), self.fact, size)
        for number in range(self.rng.randint(1, 4)):
            size = self.rng.choice([1, 2, 2, 3, 3, 4, 9])
            clauses += self.predicate(f"p{number}", self.rng.randint(0, 4), self.rule, size)
        goals = []
        for name, arity in self.defined[len(STORES) * self.effects :]:
            self.begin_clause()
            goals.append(structure(name, VARIABLES[:arity]))
            goals += [structure(name, self.terms(arity)) for _ in range(2 * bool(arity))]
        self.begin_clause()
        goals.append(self.body(2))
        goals += [structure(name, VARIABLES[:arity]) for name, arity in STORES * self.effects]
        return Program(clauses, goals)

    def predicate(self, name, arity, clause, size, dynamic=False):
        lines = [f":- dynamic {name}/{arity}."] * (dynamic or self.rng.random() < 0.25)
        for _ in range(size):
            self.begin_clause()
            lines.append(clause(name, arity) + ".")
        self.defined.append((name, arity))
        return lines

    def begin_clause(self):
        self.variables = VARIABLES[: self.rng.randint(2, len(VARIABLES))]
        self.calls_left = 3

    def fact(self, name, arity):
        return structure(name, [self.term(2, variables=2) for _ in range(arity)])

    def rule(self, name, arity):
        head = structure(name, self.terms(arity))
        return head if self.rng.random() < 0.12 else f"{head} :- {self.body(2)}"

    def variable(self):
        return self.rng.choice(self.variables)

    def terms(self, count):
        return [self.term() for _ in range(count)]

    def term(self, depth=2, variables=14):
        def inner():
            return self.term(depth - 1, max(variables // 2, 2))

        nest = max(depth, 0) / 2
        return self.pick(
            (variables, self.variable),
            (1, lambda: "_"),
            (3, lambda: self.rng.choice(ATOMS)),
            (4, lambda: self.rng.choice(INTEGERS)),
            (0.5, lambda: self.rng.choice(RARE_CONSTANTS)),
            (2 * nest, lambda: structure(self.rng.choice("fg"), self.several(inner, 1, 3))),
            (nest / 30, lambda: f"[{inner()}{', 0' * self.rng.choice([15, 70])}, {inner()}]"),
            (nest, lambda: f"[{inner()}|{inner()}]"),
            (nest, lambda: f"[{', '.join(self.several(inner, 1, 3))}]"),
        )

    def expression(self, depth=2):
        def inner():
            return self.expression(depth - 1)

        return self.pick(
            (3, self.variable),
            (4, lambda: self.rng.choice(INTEGERS)),
            (0.4, lambda: self.rng.choice(["1.5", "1152921504606846975", "9223372036854775807"])),
            (depth, lambda: f"({inner()} {self.rng.choice(OPERATORS)} {inner()})"),
            (depth / 4, lambda: f"{self.rng.choice(['abs', '-'])}({inner()})"),
        )

    def body(self, depth):
        return ", ".join(self.several(lambda: self.goal(depth), 1, 2 + depth))

    def goal(self, depth):
        def inner():
            return self.body(depth - 1)

        impure = not self.pure
        return self.pick(
            (8 * (self.calls_left > 0), lambda: structure(*self.call())),
            (4, lambda: f"{self.variable()} = {self.term(variables=4)}"),
            (2, self.choice),
            (0.5, lambda: self.rng.choice(["true", "true", "fail"])),
            (depth, lambda: f"({inner()} ; {inner()})"),
            (2.5 * impure, lambda: "!"),
            (2.5 * impure, self.test),
            (2 * impure, self.arithmetic),
            (1 * impure, self.inspection),
            (0.2 * impure, lambda: f"throw(ball({self.term()}))"),
            (1 * impure * (self.calls_left > 0), self.meta_call),
            (3.5 * impure * depth, lambda: self.control(inner)),
            (2 * self.effects, self.effect),
        )

    def call(self):
        self.calls_left -= 1
        name, arity = self.rng.choice(self.defined)
        return name, self.terms(arity)

    def choice(self):
        items = self.several(lambda: self.term(1, variables=1), 2, 3)
        return f"elem({self.variable()}, [{', '.join(items)}])"

    def test(self):
        return self.pick(
            (1, lambda: f"{self.rng.choice(TYPE_TESTS)}({self.term(1, variables=40)})"),
            (1, lambda: self.rng.choice([" == ", " \\== ", " \\= ", " = "]).join(self.terms(2))),
        )

    def inspection(self):
        subject, other = self.variable(), self.variable()
        position = self.rng.choice(["1", "2", "_", "Position"])
        return self.pick(
            (2, lambda: f"compound({subject}), arg({position}, {subject}, {self.term()})"),
            (2, lambda: f"nonvar({subject}), functor({subject}, {other}, {self.variable()})"),
            (1, lambda: f"functor({subject}, f, {self.rng.choice('1239')})"),
            (1, lambda: f"copy_term({self.term()}, {subject})"),
            (1, lambda: f"ground({subject}-{other}), {subject} @< {other}"),
            (1, lambda: f"ground({subject}), compare(Order, {subject}, 2), {other} = Order"),
        )

    def arithmetic(self):
        """Mostly guarded, since an error ends the whole query."""
        left, right = self.expression(), self.expression()
        if self.rng.random() < 0.5:
            goal, used = f"{self.term(0, variables=30)} is {right}", right
        else:
            goal, used = f"{left} {self.rng.choice(COMPARISONS)} {right}", left + right
        guards = [
            self.rng.choice([f"integer({name})", f"elem({name}, [0, 1, 2])"])
            for name in self.variables
            if name in used and self.rng.random() < 0.92
        ]
        return ", ".join([*guards, goal])

    def meta_call(self):
        name, arguments = self.call()
        given = self.rng.randint(0, len(arguments))
        closure, rest = structure(name, arguments[:given]), arguments[given:]
        if self.rng.random() < 0.3:
            holder = f"Goal{self.calls_left}"
            return f"{holder} = {closure}, {structure('call', [holder, *rest])}"
        return structure("call", [closure, *rest])

    def control(self, inner):
        def condition():
            return self.pick((2, inner), (1, self.test), (1, self.arithmetic))

        def catcher():
            return self.rng.choice(["_", f"ball({self.term()})", "error(_, _)"])

        return self.pick(
            (5, lambda: f"({condition()} -> {inner()} ; {inner()})"),
            (1, lambda: f"({condition()} -> {inner()} ; {condition()} -> {inner()} ; {inner()})"),
            (1, lambda: f"({condition()} -> {inner()})"),
            (2, lambda: f"({condition()} *-> {inner()} ; {inner()})"),
            (0.5, lambda: f"({condition()} *-> {inner()})"),
            (3, lambda: f"\\+ ({inner()})"),
            (2, lambda: f"{self.rng.choice(['call', 'call', 'once', 'ignore'])}(({inner()}))"),
            (1.5, lambda: f"catch(({inner()}), {catcher()}, ({inner()}))"),
            (1, lambda: f"catch(({inner()}, throw(ball({self.term()}))), {catcher()}, true)"),
            (1.5, lambda: f"findall({self.term()}, ({inner()}), {self.variable()})"),
            (0.5, lambda: f"forall(({inner()}), ({inner()}))"),
        )

    def effect(self):
        name, arity = self.rng.choice(STORES)
        head = structure(name, self.terms(arity))
        adding = self.rng.choice(["assertz", "assertz", "asserta"])
        return self.pick(
            (3, lambda: f"(spend -> {adding}({head}) ; true)"),
            (1, lambda: f"(spend -> {adding}(({head} :- {self.choice()}, !)) ; true)"),
            (2, lambda: f"retract({head})"),
            (0.5, lambda: f"retractall({head})"),
            (0.5, lambda: f"clause({head}, true)"),
            (1, lambda: f"call_cleanup(({self.choice()} ; true), write({self.rng.choice('uv')}))"),
            (2, lambda: f"write({self.rng.choice('wxyz')})"),
        )
