"""Why a goal has no proof: how far each of its clauses got, and the goal that stopped it.

The run leaves an `Attempt` for each call near the root. Of the calls that fail in a clause, the
attempt keeps those that came after the most successes, for each way through its disjunctions.
"""

import re
from collections.abc import Callable
from typing import Any

from logic.builtins.listing import SourceNames
from logic.engine.clauses import ClauseReference, clauses_of, decode, position_of, reference_to
from logic.engine.linker import find_definition
from logic.engine.program import Predicate, Program
from logic.explain.diversion import goal_of
from logic.explain.places import Place, clause_place, function_place
from logic.explain.proofs import NEGATIONS, Proof, Reading, Solutions
from logic.explain.views import FAILS, HOLDS, NEUTRAL, Explanation, written
from logic.syntax.layout import portray_clause
from logic.syntax.terms import Term, Var

DEPTH = 12
MOST_CLAUSES = 20
MOST_WAYS = 6  # through one clause
MOST_STOPS = 3  # at the same goal, with different bindings
MOST_PROVED = 8

Way = tuple[Any, ...]  # the branches taken, latest first, and then the clause if there is one


class Furthest:
    """The failures after `count` successes: for each, the last of those and the failed call."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.stops: list[tuple[list[Any], Attempt]] = []
        self.times = 0


class Attempt:
    """One call. `levels` is how many levels of calls below it are noted too."""

    def __init__(self, goal: Any, home: str, kind: str, levels: int) -> None:
        self.goal, self.home, self.kind, self.levels = goal, home, kind, levels
        self.clauses: dict[Any, dict[Way, Furthest]] = {}  # None stands for having no clauses
        self.count = 0  # of the clauses whose head matched
        self.last: Any = None
        self.is_exhausted = False
        self.latest: Attempt | None = None  # the call that may be under way
        self.solutions: Solutions | None = None

    def tried(self, clause: Any) -> None:
        self.count, self.last, self.latest = self.count + 1, clause, None
        if len(self.clauses) < MOST_CLAUSES:
            self.clauses[clause] = {}

    def failed(self, way: Way, count: int, call: Attempt, proved: Callable[[], Any]) -> None:
        self.latest = None
        ways = self.clauses.get(way[-1]) if self.count else self.clauses.setdefault(None, {})
        if ways is None or (way not in ways and len(ways) >= MOST_WAYS):
            return
        if way not in ways or ways[way].count < count:
            ways[way] = Furthest(count)
        if ways[way].count == count:
            ways[way].times += 1
            if len(ways[way].stops) < MOST_STOPS:
                ways[way].stops.append((proved(), call))


class Remark(Explanation):
    """A line with nothing below it: a goal that succeeded on the way, or a count."""

    def __init__(self, text: str, state: str) -> None:
        self._text, self._state = text, state

    @property
    def children(self) -> list[Explanation]:
        return []

    def caption(self) -> tuple[str, str, str]:
        return self._text, "", self._state

    def fields(self) -> dict[str, Any]:
        return {"goal": self._text, "holds": True} if self._state == HOLDS else {"note": self._text}


class ClauseTried(Explanation):
    """What became of one clause.

    `outcome` is "stopped", "no match" (of its head), "cut" (an earlier clause kept it from being
    tried) or "running". `stopped_by` has a `WhyNot` for each call at which it got no further, and
    `children` has the goals that succeeded before those as well.
    """

    def __init__(self, program: Program, reference: Any, outcome: str, names: SourceNames) -> None:
        self.outcome = outcome
        self.clause: Any = None  # if it has been retracted
        self.source: Place | None = None
        self._text = "a clause that has been retracted"
        self._children: list[Explanation] = []
        if type(reference) is ClauseReference and reference.address:
            *arguments, body = decode(program, reference.predicate, reference.address)
            head = goal_of(reference.predicate.name, arguments)
            self.clause = head if body == "true" else Term(":-", head, body)
            position = position_of(program, reference.address)
            self.source = clause_place(program, *position)
            given = names.of(self.clause, reference.predicate.module, *position)
            self._text = _one_line(program, head if outcome == "no match" else self.clause, given)

    @property
    def children(self) -> list[Explanation]:
        return self._children

    @property
    def stopped_by(self) -> list[WhyNot]:
        return [child for child in self._children if isinstance(child, WhyNot)]

    def caption(self) -> tuple[str, str, str]:
        remark = {"no match": ": the head does not match", "cut": ": not tried, because of a cut"}
        return self._text, f"{self.source or 'asserted'}{remark.get(self.outcome, '')}", NEUTRAL

    def fields(self) -> dict[str, Any]:
        source = self.source and self.source._asdict()
        return {"clause": self._text, "outcome": self.outcome, "source": source}


def _one_line(program: Program, clause: Any, names: dict[Var, str]) -> str:
    lines = portray_clause(clause, program.user.operators, variable_names=names)
    lines = lines.rstrip().removesuffix(".")
    return re.sub(
        r"(?<=\()   |\n *(?=\))", "", re.sub(r"\n *(;|->|\*->)? *(?=[^ )])", _joint, lines)
    )


def _joint(match: re.Match[str]) -> str:
    return f" {match[1]} " if match[1] else " "


class WhyNot(Explanation):
    """A goal that has no proof, as it was called, with `...` for the far parts of large terms.

    `reason` says why in words, and `clauses` has a `ClauseTried` for each clause that matters.
    `is_decided` is false if the budget was spent first: the goal may then have a proof after all.
    """

    def __init__(
        self, program: Program, attempt: Attempt, names: SourceNames, spent: str | None = None
    ) -> None:
        self._names = names
        self.goal = attempt.goal
        self.is_decided = spent is None
        self._program, self._attempt = program, attempt
        self._children: list[Explanation] | None = None
        self.reason = spent or self._reason()

    @staticmethod
    def of_query(program: Program, attempt: Attempt, spent: str | None = None) -> WhyNot:
        """The one call that a query made, or else a node above all of them."""
        with program:
            whole = WhyNot(program, attempt, SourceNames(program), spent)
            match whole.children:
                case [WhyNot() as only] if _key(only.goal) == _key(whole.goal):
                    only.reason = spent or only.reason
                    return only
            return whole

    @property
    def clauses(self) -> list[ClauseTried]:
        return [child for child in self.children if isinstance(child, ClauseTried)]

    @property
    def children(self) -> list[Explanation]:
        if self._children is None:
            with self._program:
                self._children = self._below()
        return self._children

    def _predicate(self) -> Predicate | None:
        home = self._program.module(self._attempt.home)
        return find_definition(self._program, home, *_key(self.goal))

    def _reason(self) -> str:
        attempt = self._attempt
        if attempt.kind in ("clauses", "rules"):
            predicate = self._predicate()
            if attempt.levels < 0:
                return "fails; the causes lie deeper than was asked for"
            if attempt.count:
                return "fails"
            total = 0 if predicate is None else self._program.clause_count(predicate)
            if total < 2:
                return "its one clause does not match" if total else "it has no clauses"
            return f"none of its {total:,} clauses matches"
        if attempt.kind == "python":
            place = function_place(self._program, self._predicate())
            return f"fails in Python, {place}" if place else "fails in Python"
        if attempt.kind == "builtin" and _key(self.goal) in NEGATIONS:
            return "the goal has a proof"
        reasons = {"undefined": "it is not defined", "tabled": "its table has no such answer"}
        return reasons.get(attempt.kind, "fails")

    def _below(self) -> list[Explanation]:
        attempt, program = self._attempt, self._program
        if self.is_decided and attempt.solutions and _key(self.goal) in NEGATIONS:
            return [*_proofs(program, attempt.solutions)]
        if attempt.kind not in ("clauses", "rules"):
            return self._stops(None)
        if not attempt.count:
            return []
        # Clauses that were not tried are listed only if there are few.
        predicate, others = self._predicate(), []
        if predicate is not None and program.clause_count(predicate) <= MOST_CLAUSES:
            others = [reference_to(program, predicate, c) for c in clauses_of(program, predicate)]
        listed = [*(clause for clause in attempt.clauses if clause not in others), *others]
        below: list[Explanation] = []
        untried = "no match"
        for clause in listed:
            is_running = not self.is_decided and clause is attempt.last
            outcome = (
                "running" if is_running else "stopped" if clause in attempt.clauses else untried
            )
            tried = ClauseTried(program, clause, outcome, self._names)
            tried.children.extend(self._stops(clause))
            below.append(tried)
            if is_running:
                break
            if clause is attempt.last and not attempt.is_exhausted:
                untried = "cut"
        if attempt.count > len(attempt.clauses):
            rest = attempt.count - len(attempt.clauses)
            below.append(Remark(f"… {rest:,} more clauses were tried", NEUTRAL))
        return below

    def _stops(self, clause: Any) -> list[Explanation]:
        attempt, program = self._attempt, self._program
        if not self.is_decided and attempt.latest and clause is attempt.last:
            return [WhyNot(program, attempt.latest, self._names, "still running")]
        below: list[Explanation] = []
        for furthest in attempt.clauses.get(clause, {}).values():
            for proved, call in furthest.stops:
                if furthest.count > len(proved):
                    below.append(Remark(f"… {furthest.count - len(proved):,} goals", NEUTRAL))
                below += [Remark(written(g, program.user.operators), HOLDS) for g in proved]
                below.append(WhyNot(program, call, self._names))
            if furthest.times > len(furthest.stops):
                rest = furthest.times - len(furthest.stops)
                below.append(Remark(f"… and {rest:,} more that got as far", NEUTRAL))
        return below

    def _text(self) -> str:
        goal = self.goal
        if self._attempt.kind in ("clauses", "rules", "tabled") and self._attempt.home != "user":
            goal = Term(":", self._attempt.home, goal)
        return written(goal, self._program.user.operators)

    def caption(self) -> tuple[str, str, str]:
        note = "" if self.reason == "fails" else self.reason
        return self._text(), note, FAILS if self.is_decided else NEUTRAL

    def fields(self) -> dict[str, Any]:
        holds = False if self.is_decided else None
        return {"goal": self._text(), "holds": holds, "reason": self.reason}


def _key(goal: Any) -> tuple[str, int]:
    return (goal.name, len(goal.args)) if isinstance(goal, Term) else (str(goal), 0)


def _proofs(program: Program, solutions: Solutions) -> list[Proof]:
    reading = Reading(program)
    pairs = [reading.log.parts(reading.log.load(image)) for image in solutions.images]
    return [proof for _, nodes in pairs for proof in reading.nodes(nodes)]
