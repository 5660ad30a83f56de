"""The search for a goal's proofs in the order of a strategy, and a query that runs one."""

from functools import partial
from typing import Any, Final

import cython

from logic.engine.cells import Cell, argument
from logic.engine.control import image_of
from logic.engine.convert import forget_variables, to_terms
from logic.engine.heap import StackOverflow
from logic.engine.images import Image
from logic.engine.machine import Machine
from logic.engine.program import Module, Program
from logic.engine.query import REFILL, Budget, has_residuals, with_residuals
from logic.engine.services import ANSWERED, FINISHED, PAUSED
from logic.engine.signals import let_others_run
from logic.engine.words import Word
from logic.search.nodes import ProofNode, settle
from logic.search.open_goals import open_goals
from logic.search.prices import Price
from logic.search.protocol import Statistics, check_option
from logic.search.resolution import Resolver
from logic.search.run import frontier_overflow
from logic.search.settings import ProofStrategy, price_sources, proof_frontier
from logic.syntax.terms import Term

FIRST_PATIENCE: Final = 1000
NODE_BYTES: Final = 160


@cython.cclass
class ProofSearch(Resolver):
    """The proofs of `(Template-Globals)-Goal`, a slice of work at a time.

    Iterative deepening starts a new round while some branch met the depth limit or some step ran
    out of patience. It gives each proof once, however many rounds find it.
    """

    cost: Any  # of the last answer
    _query: Image
    _module: Module
    _store_top: Word
    _deepens: cython.bint
    _deepest: Word
    _met_limit: cython.bint
    _round_start: Word  # the work done before this round, or -1
    _reported: set[Any]

    def __init__(
        self,
        program: Program,
        module: Module,
        query: Image,
        budget: Budget,
        strategy: Any,
        names: list[str],
    ) -> None:
        settings = strategy if isinstance(strategy, ProofStrategy) else ProofStrategy(strategy)
        frontier = proof_frontier(settings.order)
        if settings.depth is not None:
            check_option("depth", settings.depth)
        is_informed = getattr(frontier, "informed", True)
        cost, estimate = price_sources(settings, program, module)
        price = guess = None
        if cost is not None:
            price = Price(program, module, budget, cost, 1)
        if estimate is not None and is_informed:
            guess = Price(program, module, budget, estimate, 1 if cost is None else 0)
        Resolver.__init__(self, program, budget, settings.observer)
        self.use(frontier)
        self.is_informed, self.price, self.guess = is_informed, price, guess
        self._is_private = isinstance(settings.order, str) and settings.observer is None
        if settings.observer is not None:
            self.describe = partial(open_goals, names, module.operators)
        if settings.depth is not None:
            self.depth_limit = min(settings.depth, self.depth_limit)
        self._honours_cut, self._plans = hasattr(frontier, "prune"), []
        self._logs = False
        self._query, self._module, self._store_top = query, module, program.store.top
        self._deepens = isinstance(settings.order, str) and settings.order == "iddfs"
        self._deepest, self._round_start, self._reported = self.depth_limit, -1, set()
        if self._deepens:
            self.depth_limit, self.patience = 0, FIRST_PATIENCE

    @cython.ccall
    def advance(self) -> Word:
        """ANSWERED, FINISHED, or PAUSED after a slice of work."""
        self.resume()
        try:
            if self._round_start < 0:
                self._begin_round()
            stop: Word = self.work + REFILL
            while self.work < stop:
                taken: Any = self.take()
                self.work += 1
                if taken is not None:
                    if self._visit(taken):
                        return ANSWERED
                elif self._needs_another_round():
                    self._begin_round()
                else:
                    return FINISHED
            return PAUSED
        except StackOverflow:
            raise frontier_overflow(self.program.stack_limit) from None
        finally:
            self.pause()

    @cython.ccall
    def is_spent(self) -> cython.bint:
        """Whether it is known, without further search, that no more answers will come."""
        return not self._deepens and not self.waiting

    @cython.cfunc
    def _template(self) -> Cell:
        """The last answer, until the search goes on."""
        return argument(self._machine.words, argument(self._machine.words, self._term, 0), 0)

    def answer_image(self) -> Image:
        return Image(self.program.store, self._machine, self._template())

    @cython.cfunc
    def _visit(self, node: ProofNode) -> cython.bint:
        """Whether the node is a new answer. If it is none at all, it is expanded."""
        if node._is_answer:
            if self._deepens:
                if node._route in self._reported:
                    self.drop(node, "found in an earlier round")
                    return False
                self._reported.add(node._route)
            self._bring(node)
            self.cost = node.paid
            self.tell("answer", node, None)
            self._recycle(node)
            return True
        if node.depth >= self.depth_limit:
            self._met_limit = True
            self.drop(node, "at the depth limit")
            return False
        self.budget.steps -= 1
        if self.budget.steps < 0:
            self.budget.check()
        self.expanded += 1
        if self.observer is not None:
            self.tell("expand", node, None)
        self._parent = node
        if node._suspended is None:
            self._bring(node)
            self._step()
            self._recycle(node)
        else:
            self._shelf = node._shelf
            self._run(self._resume(node), node._spent)
        self.generated += self._deliver()
        stored: Word = 8 * (self.program.store.top - self._store_top)
        self.check_memory(stored + self._remainder_bytes + NODE_BYTES * self.waiting)
        return False

    @cython.cfunc
    def _begin_round(self) -> cython.void:
        self._round_start, self._met_limit, self.wasted = self.work, False, 0
        if self._deepens:
            self.tell("bound", None, self.depth_limit)
        machine: Machine = self._machine
        self._empty_heap()
        self._shelf = None
        settle(machine)
        term: Cell = self._query.load(machine)
        goals: Cell = self._open(argument(machine.words, term, 1), self._module)
        self._adopt(machine, self._node(0, 0, 0, 1), argument(machine.words, term, 0), goals)
        self._deliver()

    @cython.cfunc
    def _needs_another_round(self) -> cython.bint:
        deeper: cython.bint = self._deepens and self._met_limit and self.depth_limit < self._deepest
        if not deeper and not self.wasted:
            self.exhaustive &= not self._met_limit
            return False
        self.depth_limit += deeper
        # A step that never ends gets about as much work as all the rest, and so cannot starve it.
        useful: Word = self.work - self._round_start - self.wasted
        if self.wasted and (not deeper or self.wasted <= useful):
            self.patience *= 2
        return True


@cython.final
@cython.cclass
class ProofQuery:
    """What `logic.engine.query.Query` is for Prolog's own order: each answer is the instance of a
    template. `cost` is that of the last answer's proof."""

    program: Program
    budget: Budget
    residuals: Any  # the goals that wait on the last answer's variables
    is_open: cython.bint
    _is_running: cython.bint
    _search: ProofSearch

    def __init__(
        self,
        program: Program,
        module: Module,
        goal: Any,
        template: Any,
        budget: Budget,
        strategy: Any,
        names: list[str],
    ) -> None:
        self.program = program
        self.budget = budget
        self.is_open = self._is_running = False
        with program:
            query = image_of(program, Term("-", Term("-", template, []), goal))
            self._search = ProofSearch(program, module, query, budget, strategy, names)
            self.is_open = True

    @property
    def cost(self) -> Any:
        return self._search.cost

    @property
    def statistics(self) -> Statistics:
        return self._search.statistics()

    def keep_log(self) -> None:
        """Before the search: have it end at the first answer, and give an `Image` of the steps."""
        self._search._logs = True

    def __iter__(self) -> ProofQuery:
        return self

    def __next__(self) -> Any:
        self.program.enter()
        try:
            if self._is_running:
                raise RuntimeError("this query is already running")
            if not self.is_open:
                raise StopIteration
            return self._answer()
        finally:
            self.program.leave()

    @cython.cfunc
    def _answer(self) -> Any:
        goes_on: cython.bint = False
        self._is_running = True
        self.budget.start()
        try:
            status: Word = self._search.advance()
            while status == PAUSED:
                self.budget.check()
                self.program.leave()
                try:
                    let_others_run()
                finally:
                    self.program.enter()
                status = self._search.advance()
            if status == FINISHED:
                raise StopIteration
            if self._search._logs:
                return self._search.answer_image()
            machine: Machine = self._search._machine
            template: Cell = self._search._template()
            answer, self.residuals = to_terms(machine, template), []
            is_constrained: cython.bint = has_residuals(machine)
            forget_variables(machine)
            if is_constrained:
                answer, self.residuals = with_residuals(machine, template, self.budget)
            goes_on = not self._search.is_spent()
            return answer
        finally:
            self.budget.stop()
            self._is_running = False
            if not goes_on:
                self.close()

    def close(self) -> None:
        """Give up the remaining answers, which runs their cleanup handlers."""
        with self.program:
            if self._is_running:
                raise RuntimeError("a running query cannot be closed")
            if self.is_open:
                self.is_open = False
                self._search.close()

    def __del__(self) -> None:
        if self.is_open and self.program.depth:
            self.program.abandoned.append(self)
        elif self.is_open:
            self.close()
