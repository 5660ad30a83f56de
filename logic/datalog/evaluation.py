"""Semi-naive evaluation, a stratum at a time.

The first round of a stratum runs the rules that do not recurse. After that, a rule is run once for
each of its recursive atoms: that one reads the last round's news, those before it what is older,
and those after it both. So no combination of facts is joined twice.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from logic.builtins.messages import describe
from logic.datalog.database import Database, Problem
from logic.datalog.joins import NEW, OLD, Context, Task, fixed_point
from logic.datalog.magic import rewrite
from logic.datalog.planner import Planner, Views, rule_variables
from logic.datalog.relation import Relation
from logic.datalog.rules import Atom, Name, Rule, as_goal, variables
from logic.datalog.storage import Rows
from logic.datalog.strata import strata
from logic.engine.errors import PrologError, resource_error
from logic.engine.heap import StackOverflow
from logic.engine.machine import acquire, relinquish
from logic.engine.query import Budget
from logic.engine.reclaim import reclaim
from logic.progress import Progress
from logic.syntax.terms import Term
from logic.syntax.writer import write_term

FACTS_SHOWN = 12  # of a round


class Round(NamedTuple):
    """The facts that one round derived, by relation. Strata and their rounds count from 1."""

    stratum: int
    number: int
    facts: list[Relation]

    def __str__(self) -> str:
        rows = (as_goal(news.name, row) for news in self.facts for row in news.head(FACTS_SHOWN))
        shown = [write_term(fact, quoted=True, max_depth=8) for fact in islice(rows, FACTS_SHOWN)]
        more = sum(map(len, self.facts)) - len(shown)
        rest = f" and {more:,} more" if more else ""
        return f"stratum {self.stratum}, round {self.number}: {' '.join(shown)}{rest}"


Observer = Callable[[Round], None]


class Evaluation:
    """One run, under the program's lock. `relations` has what is finished or being derived.

    If it `is_explained`, `witnesses` gets for each rule the instances that first derived a fact.
    """

    def __init__(
        self,
        database: Database,
        budget: Budget,
        progress: bool = True,
        observer: Observer | None = None,
        is_explained: bool = False,
    ) -> None:
        self.database = database
        self.budget = budget
        self.observer = observer
        self.is_explained = is_explained
        self.relations: dict[Name, Rows] = {}
        self.witnesses: dict[Name, dict[Rule, Rows]] = {}
        self.bar = Progress("deriving", None, progress)
        self.reported = self.strata_shown = 0
        self.stratum: list[Name] = []

    def run(self, problem: Problem, finished: dict[Name, Rows] | None = None) -> Rows:
        """The goal's rows. Whole relations are taken from `finished`, and added to it."""
        finished = {} if finished is None else finished
        is_exact = self.is_explained or self.observer is not None
        self.relations = problem.facts | finished
        if problem.goal in self.relations:
            return self.relations[problem.goal]
        strata(problem.rules, problem.goal)
        rules = {name: own for name, own in problem.rules.items() if name not in finished}
        self.rules = rewrite(rules, problem.goal, shortcuts=not is_exact)
        machine = acquire(self.database.program)
        self.context = Context(self.database.values, machine, self.budget, self.pause)
        self.planner = Planner(self.context, self.relations, is_exact)
        self.budget.start()
        try:
            with self.bar:
                for stratum in strata(self.rules, problem.goal):
                    self.stratum = stratum
                    self.derive()
                    finished |= {name: self.relations[name] for name in stratum if not name.role}
        except BaseException as error:
            self.database.drop_indexes()
            self.relations.clear()
            if isinstance(error, PrologError | StackOverflow) and self.context.rule is not None:
                raise self.placed(error, self.context.rule) from None
            raise
        finally:
            self.budget.stop()
            relinquish(machine)
            del self.context, self.planner  # the context refers back to this object
        return self.relations[problem.goal]

    def derive(self) -> None:
        stratum, relations = self.stratum, self.relations
        is_shown = self.observer is not None and stratum[0].role != "goal"
        same = _alias(stratum, self.rules[stratum[0]])
        if same and not (self.is_explained or is_shown):
            relations[stratum[0]] = relations[same]
            return
        relations |= {name: Rows(self.context.memory, name.arity) for name in stratum}
        self.planner.growing = set(stratum)
        first: list[Task] = []
        readers: dict[Rows, list[Task]] = {relations[name]: [] for name in stratum}
        for rule in (rule for name in stratum for rule in self.rules[name]):
            joined = [literal for literal in rule.body if isinstance(literal, Atom)]
            recursive = [atom for atom in joined if atom.relation in self.planner.growing]
            if not recursive:
                first.append(self.task(rule, joined, {}))
            for place, atom in enumerate(recursive):
                views = dict.fromkeys(recursive[:place], OLD) | {atom: NEW}
                readers[relations[atom.relation]].append(self.task(rule, joined, views))
        self.strata_shown += is_shown
        fixed_point(self.context, first, readers, self.show if is_shown else None)

    def task(self, rule: Rule, joined: list[Atom], views: Views) -> Task:
        witnesses = None
        if self.is_explained:
            rows = Rows(self.context.memory, len(rule.head.args) + len(rule_variables(rule)))
            witnesses = self.witnesses.setdefault(rule.head.relation, {}).setdefault(rule, rows)
        plan = partial(self.planner.chain, rule, views, witnesses, {})
        sources = [self.relations[atom.relation] for atom in joined]
        return Task(rule, self.relations[rule.head.relation], sources, plan)

    def show(self, changed: list[Rows]) -> None:
        assert self.observer is not None
        news = [
            Relation(name.label, self.database.values, rows.as_array()[rows.old :])
            for name in self.stratum
            if (rows := self.relations[name]) in changed
        ]
        self.observer(Round(self.strata_shown, self.context.rounds, news))

    def pause(self) -> None:
        """Being uncompiled, this also lets Ctrl-C through."""
        self.budget.check()
        context, program = self.context, self.database.program
        if program.symbols.pressure > program.symbols.threshold:
            reclaim(context.machine)
        note = f"facts; {self.stratum[0]}, round {context.rounds:,}"
        self.bar.advance(context.derived - self.reported, note)
        self.reported = context.derived
        program.leave()
        program.enter()

    def placed(self, fault: Any, rule: Rule) -> PrologError:
        """The error, with a message that names the rule."""
        error = fault if isinstance(fault, PrologError) else resource_error("stack")
        cause = describe(self.database.program, error.term)
        if error.term.args[0] == Term("resource_error", "datalog_memory"):
            cause = (
                f"the memory limit ({self.context.memory.limit / 2**20:,.4g} MB) was exceeded in "
                f"round {self.context.rounds:,} of {rule.head.relation}, which may be infinite"
            )
        error.message = f"{rule.place}: {cause}"
        return error


def _alias(stratum: list[Name], rules: list[Rule]) -> Name | None:
    """The relation that another only repeats, as the answers of `path(X, Y)` do."""
    match rules:
        case [Rule(head, (Atom(relation, args),), _)] if len(stratum) == 1:
            if len(variables(*args)) == len(args) and head.args == args and relation not in stratum:
                return relation
    return None
