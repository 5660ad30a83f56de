"""Random models for library(clpfd). Each part is its text, and its meaning as a Python function."""

import operator
import random
from itertools import pairwise, permutations, product

NAMES = "ABCD"


def quotient(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def power(x, y):
    if y < 0 and abs(x) != 1:
        raise ZeroDivisionError
    return x ** abs(y)


INFIX = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": quotient,
    "div": operator.floordiv,
    "mod": operator.mod,
    "rem": lambda x, y: x - y * quotient(x, y),
}
COMPARISONS = {
    "#=": operator.eq,
    "#\\=": operator.ne,
    "#<": operator.lt,
    "#=<": operator.le,
    "#>": operator.gt,
    "#>=": operator.ge,
}
CONNECTIVES = {
    "#/\\": operator.and_,
    "#\\/": operator.or_,
    "#\\": operator.ne,
    "#<==>": operator.eq,
    "#==>": operator.le,
    "#<==": operator.ge,
}


def is_circuit(successors):
    nodes = range(2, len(successors) + 1)
    tours = ([1, *rest, 1] for rest in permutations(nodes))
    return any(all(successors[a - 1] == b for a, b in pairwise(tour)) for tour in tours)


class Generator:
    """Values lie near `centre` and `stride` apart, to reach each form of domain and of number."""

    def __init__(self, seed, centre=0, stride=1, has_powers=True):
        self.random = random.Random(seed)
        self.centre, self.stride, self.has_powers = centre, stride, has_powers

    def value(self):
        return self.centre + self.stride * self.random.randint(-2, 4) + self.random.randint(-1, 1)

    def domain(self):
        starts = [self.value() for _ in range(self.random.randint(1, 3))]
        runs = [(start, start + self.random.randint(0, 3)) for start in starts]
        text = " \\/ ".join(f"({first})..({last})" for first, last in runs)
        return text, sorted({v for first, last in runs for v in range(first, last + 1)})

    def leaf(self):
        if self.random.random() < 0.75:
            i = self.random.randrange(len(NAMES))
            return NAMES[i], lambda values: values[i]
        n = self.random.choice([self.value(), self.random.randint(-3, 3)])
        return f"({n})", lambda _: n

    def leaves(self, count):
        texts, parts = zip(*(self.leaf() for _ in range(count)), strict=True)
        return f"[{','.join(texts)}]", lambda values: [part(values) for part in parts]

    def expression(self, depth):
        if depth == 0 or self.random.random() < 0.2:
            return self.leaf()
        (a, f), (b, g) = self.expression(depth - 1), self.expression(depth - 1)
        name = self.random.choice([*INFIX, "+", "-", "+", "-", "min", "max", "abs", "neg", "^"])
        if name in INFIX:
            return f"({a} {name} {b})", lambda v: INFIX[name](f(v), g(v))
        if name in ("min", "max"):
            return f"{name}({a},{b})", lambda v: (min if name == "min" else max)(f(v), g(v))
        if name == "^" and self.has_powers:
            n = self.random.randint(-1, 4)
            is_modest = self.centre == 0 and self.stride == 1
            b, g = self.leaf() if is_modest and n < 2 else (f"({n})", lambda _: n)
            return f"({a} ^ {b})", lambda v: power(f(v), g(v))
        return (f"abs({a})", lambda v: abs(f(v))) if name == "abs" else (f"-({a})", lambda v: -f(v))

    def comparison(self, depth=2):
        name = self.random.choice(list(COMPARISONS))
        (a, f), (b, g) = self.expression(depth), self.expression(self.random.randint(0, 1))

        def holds(values):
            try:
                return COMPARISONS[name](f(values), g(values))
            except ZeroDivisionError:
                return False

        return f"({a} {name} {b})", holds

    def formula(self, depth=2):
        choice = self.random.random()
        if choice < 0.1:
            (a, f), (text, members) = self.leaf(), self.domain()
            return f"({a} in {text})", lambda v: f(v) in members
        if depth == 0 or choice < 0.3:
            return self.comparison(1)
        (a, f), (b, g) = self.formula(depth - 1), self.formula(depth - 1)
        if choice < 0.45:
            return f"(#\\ {a})", lambda v: not f(v)
        name = self.random.choice(list(CONNECTIVES))
        return f"({a} {name} {b})", lambda v: CONNECTIVES[name](f(v), g(v))

    def reified(self):
        i = self.random.randrange(len(NAMES))
        (a, f), is_negated = self.formula(1), self.random.random() < 0.3
        flag = f"#\\ {NAMES[i]}" if is_negated else NAMES[i]
        return f"({flag} #<==> {a})", lambda v: v[i] == (f(v) != is_negated)

    def unification(self):
        (a, f), (b, g) = self.leaves(2), self.leaves(2)
        if self.random.random() < 0.7:
            (a, f), (b, g) = self.leaf(), self.leaf()
        return f"{a} = {b}", lambda v: f(v) == g(v)

    def different(self):
        names = self.random.sample(range(len(NAMES)), self.random.randint(2, 4))
        goal = self.random.choice(["all_different", "all_distinct"])
        text = f"{goal}([{','.join(NAMES[i] for i in names)}])"
        return text, lambda v: len({v[i] for i in names}) == len(names)

    def scalar_product(self):
        count = self.random.randint(1, 5)
        factors = [self.random.randint(-4, 4) for _ in range(count)]
        (a, f), (b, g) = self.leaves(count), self.leaf()
        name = self.random.choice(list(COMPARISONS))
        text = f"scalar_product({factors},{a},{name},{b})"
        return text, lambda v: COMPARISONS[name](
            sum(map(operator.mul, factors, f(v), strict=False)), g(v)
        )

    def element(self):
        (a, f), (b, g), (c, h) = self.leaf(), self.leaves(4), self.leaf()
        return f"element({a},{b},{c})", lambda v: 1 <= f(v) <= 4 and g(v)[f(v) - 1] == h(v)

    def table(self):
        width = self.random.randint(1, 3)
        rows = [[self.value() for _ in range(width)] for _ in range(4**width)]
        a, f = self.leaves(width)
        return f"tuples_in([{a}],{rows})", lambda v: f(v) in rows

    def cardinality(self):
        keys = sorted({self.value() for _ in range(6)})
        (a, f), (b, g) = self.leaves(3), self.leaf()
        pairs = ",".join(f"({key})-{b if key == keys[0] else '_'}" for key in keys)
        text = f"global_cardinality({a},[{pairs}])"
        return text, lambda v: set(f(v)) <= set(keys) and f(v).count(keys[0]) == g(v)

    def circuit(self):
        count = self.random.randint(2, 4)
        return f"circuit([{','.join(NAMES[:count])}])", lambda v: is_circuit(v[:count])

    def cumulative(self):
        tasks = [(i, self.random.randint(1, 3), self.random.randint(1, 2)) for i in range(4)]
        limit = self.random.randint(2, 3)
        text = ",".join(f"task({NAMES[i]},{time},_,{use},_)" for i, time, use in tasks)

        def holds(v):
            loads = (sum(use for i, time, use in tasks if v[i] <= t < v[i] + time) for t in v)
            return max(loads) <= limit

        return f"cumulative([{text}],[limit({limit})])", holds

    def lex_chain(self):
        (a, f), (b, g) = self.leaves(2), self.leaves(2)
        return f"lex_chain([{a},{b}])", lambda v: f(v) <= g(v)

    def model(self, kind):
        """A goal that labels A to D, and their solutions in order."""
        texts, domains = zip(*(self.domain() for _ in NAMES), strict=True)
        others = self.random.choices(["comparison", "unification", "different"], [2, 1, 1], k=1)
        parts = [getattr(self, each)() for each in [kind, *others[: self.random.randint(0, 1)]]]
        goals = [f"{name} in {text}" for name, text in zip(NAMES, texts, strict=True)]
        for text, _ in parts[::-1]:  # cumulative/2 wants bounds, and a Boolean may not be 2 yet
            place = {"cumulative": len(goals), "reified": 0}.get(kind)
            goals.insert(self.random.randint(0, len(goals)) if place is None else place, text)
        solutions = [list(v) for v in product(*domains) if all(f(v) for _, f in parts)]
        return ", ".join(goals), solutions


KINDS = [
    *("comparison", "formula", "reified", "different", "scalar_product", "element", "table"),
    *("cardinality", "circuit", "cumulative", "lex_chain"),
]
