"""A proof as a tree, read from its log as far as it is looked at."""

from collections.abc import Iterator
from typing import Any

from logic.engine.clauses import ClauseReference, decode, position_of
from logic.engine.images import Image
from logic.engine.linker import find_definition
from logic.engine.program import Program
from logic.explain.diversion import is_users, kind_of
from logic.explain.log import Log
from logic.explain.places import Place, clause_place, function_place
from logic.explain.views import HOLDS, Explanation, Names, written
from logic.syntax.terms import Term

NEGATIONS = {("\\+", 1), ("not", 1), ("tnot", 1)}
NOTES = {"negation": "the goal has no proof", "query": "", "builtin": "built in"}


class Solutions:
    """The proofs of the answers that an all-solutions goal went through, as `Witness-Nodes`."""

    def __init__(self) -> None:
        self.images: list[Image] = []
        self.count = 0
        self.failures: dict[Any, Any] = {}  # noted since the last answer, which makes them moot


class Reading:
    """What the steps of one proof share."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.log = Log(program)
        self.names = Names()

    def proof(self, image: Image) -> Proof:
        """The proof in an image of `Query-Nodes`."""
        query, nodes = self.log.parts(self.log.load(image))
        return self.rooted(query, self.nodes(nodes))

    def rooted(self, query: int, steps: list[Proof]) -> Proof:
        """The one step that a query took, or else a step above all of them."""
        if len(steps) == 1 and self.log.key(query) not in ((",", 2), (";", 2), ("->", 2)):
            return steps[0]
        return Proof(self, query, "user", "query", None, steps)

    def nodes(self, cell: int) -> list[Proof]:
        return [self._node(node) for node in self.log.items(cell)]

    def _node(self, node: int) -> Proof:
        log = self.log
        call, how, children = log.parts(node)
        goal, _, head, _ = log.parts(call)
        home = log.term(log.parts(head)[0])
        match log.abridged(how):
            case Term(("fact" | "rule") as kind, (position,)):
                place = clause_place(self.program, *divmod(position, 1 << 32))
                return Proof(self, goal, home, kind, place, lambda: self.nodes(children))
            case Term("derived", (image,)):
                derived = log.load(image)
                log.bind(log.parts(log.parts(derived)[0])[2], head)
                return self._node(derived)
            case Term("solutions", (bag, _)) if log.key(goal) not in NEGATIONS:
                return self._solutions(goal, home, bag, log.parts(how)[1])
            case kind:
                return self.opaque(goal, home, kind, lambda: self.nodes(children))

    def opaque(self, goal: int, home: str, kind: Any, children: Any) -> Proof:
        """A step whose clauses, if it has any, are not the user's."""
        key, place = self.log.key(goal), None
        if kind == "python":
            callee = find_definition(self.program, self.program.module(home), *key)
            place = function_place(self.program, callee)
        elif key in NEGATIONS:
            kind = "negation"
        elif type(kind) is not str:  # it shifted, and the rest of it never ran
            kind = "builtin"
        return Proof(self, goal, home, kind, place, children)

    def _solutions(self, goal: int, home: str, bag: Solutions, witness: int) -> Proof:
        def children() -> list[Proof]:
            pairs = [self.log.parts(self.log.load(image)) for image in bag.images]
            mine = [nodes for theirs, nodes in pairs if self.log.unifiable(theirs, witness)]
            return [step for nodes in mine for step in self.nodes(nodes)]

        proof = Proof(self, goal, home, "solutions", None, children)
        proof.is_partial = len(bag.images) < bag.count
        return proof

    def searched(self, image: Image, skipped: int) -> Proof:
        """The proof in the log of a search: `[step(...), ..., Query]`, latest first.

        A step lies below an earlier one for as long as at least as many goals are left after it.
        The query's first steps, which only bind its inputs, are `skipped`.
        """
        log, program = self.log, self.program
        *steps, query = log.items(log.load(image))
        top: list[Proof] = []
        above: list[tuple[int, list[Proof]]] = [(-1, top)]
        for step in reversed(steps):
            goal, name, length, outcome = log.parts(step)
            left, module, key = log.term(length), program.module(log.term(name)), log.key(goal)
            while above[-1][0] > left:
                above.pop()
            siblings = below = above[-1][1]
            clause = None if log.parts(outcome) else log.term(outcome)
            callee = find_definition(program, module, *key)
            kind = kind_of(callee)
            if clause is None:
                siblings += self.nodes(outcome)
            elif callee is None or kind == "hidden" or not is_users(module):
                pass
            elif kind in ("clauses", "rules") and type(clause) is ClauseReference:
                below, kind, place = [], "fact", None
                if clause.address:
                    place = clause_place(program, *position_of(program, clause.address))
                    kind = (
                        "fact" if decode(program, callee, clause.address)[-1] == "true" else "rule"
                    )
                siblings.append(Proof(self, goal, callee.module.name, kind, place, below))
            elif type(clause) is ClauseReference:
                siblings.append(self.opaque(goal, callee.module.name, kind, below := []))
            elif key == ("between", 3):
                siblings.append(self.opaque(goal, callee.module.name, kind, []))
                below = []  # for the smaller ranges that it went on to
            above.append((left, below))
        return self.rooted(query, top[skipped:])


class Proof(Explanation):
    """A goal that was proved, and the proofs of the goals that it rests on.

    `kind` is "fact", "rule", "builtin", "library", "python", "negation", "solutions", "tabled" or
    "query". `source` is the `Place` of the clause or function, or None if there is none, as for an
    asserted clause. `is_partial` marks an all-solutions goal with more answers than children.
    """

    __slots__ = ("_cell", "_children", "_reading", "is_partial", "kind", "module", "source")

    def __init__(
        self,
        reading: Reading,
        goal: int,
        module: str,
        kind: str,
        source: Place | None,
        children: Any,
    ) -> None:
        self._reading, self._cell, self._children = reading, goal, children
        self.module, self.kind, self.source = module, kind, source
        self.is_partial = False

    @property
    def goal(self) -> Any:
        """The goal, with all the bindings of the whole proof."""
        with self._reading.program:
            return self._reading.log.term(self._cell)

    @property
    def children(self) -> list[Proof]:
        if callable(self._children):
            with self._reading.program:
                self._children = self._children()
        children: list[Proof] = self._children
        return children

    def walk(self) -> Iterator[Proof]:
        """This step and all below it, in the order in which they were called."""
        pending = [self]
        while pending:
            yield (step := pending.pop())
            pending += reversed(step.children)

    def _text(self) -> str:
        reading = self._reading
        with reading.program as program:
            goal = reading.log.abridged(self._cell)
            if self.kind in ("fact", "rule", "tabled") and self.module != "user":
                goal = Term(":", self.module, goal)
            return written(goal, program.user.operators, reading.names)

    def caption(self) -> tuple[str, str, str]:
        note = NOTES.get(self.kind, self.kind)
        if self.kind in ("fact", "rule"):
            note = str(self.source or "asserted")
        elif self.kind == "python":
            note = f"Python, {self.source}" if self.source else "Python"
        elif self.kind == "negation" and self._reading.log.key(self._cell) == ("forall", 2):
            note = "it has no counterexample"
        elif self.kind == "library":
            note = f"library({self.module})"
        elif self.kind == "solutions":
            note = "the first of its answers" if self.is_partial else "all of its answers"
            note = note if self.children or self.is_partial else "no answers"
        return self._text(), note, HOLDS

    def fields(self) -> dict[str, Any]:
        source = self.source and self.source._asdict()
        fields = {"goal": self._text(), "holds": True, "kind": self.kind, "source": source}
        return fields | ({"partial": True} if self.is_partial else {})
