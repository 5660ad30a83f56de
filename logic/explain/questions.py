"""Running a goal once, watched, to say why it holds or why it does not."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from logic.api.errors import explained
from logic.api.goals import unknown_input, with_inputs
from logic.api.strategies import DEFAULT_STRATEGY, open_query
from logic.engine.errors import BudgetExceeded, PrologError, error
from logic.explain.diversion import Wrappers
from logic.explain.failures import DEPTH, Attempt, WhyNot
from logic.explain.proofs import Proof, Reading
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic.api.knowledge_base import KnowledgeBase

STEPS = 1_000_000  # what `why_not` spends unless it is given a budget


def why(
    kb: KnowledgeBase,
    goal: str | Term,
    /,
    *,
    strategy: Any = DEFAULT_STRATEGY,
    steps: int | None = None,
    timeout: float | None = None,
    **inputs: Any,
) -> Proof | None:
    """The proof of the goal's first answer, or None."""
    if isinstance(strategy, str) and strategy == DEFAULT_STRATEGY:
        return _run(kb, goal, inputs, "none", steps, timeout)
    program = kb.program
    query, variables = kb._parse(goal)
    term = with_inputs(query, variables, inputs, goal)
    search = open_query(
        program, program.user, term, [query], kb.budget(steps, timeout), strategy, []
    )
    try:
        if hasattr(search, "derivation"):  # bottom-up, where no goal is ever called
            with _watching(kb):
                derivation: Proof | None = search.derivation(len(inputs))
            return derivation
        if not hasattr(search, "keep_log"):
            raise ValueError(f"the strategy {strategy} keeps no proofs")
        search.keep_log()
        with _watching(kb):
            image = next(search, None)
    finally:
        search.close()
    with program:
        return None if image is None else Reading(program).searched(image, len(inputs))


def explain(
    kb: KnowledgeBase,
    goal: str | Term,
    /,
    *,
    depth: int = DEPTH,
    steps: int | None = None,
    timeout: float | None = None,
    **inputs: Any,
) -> Proof | WhyNot:
    """The proof of the goal's first answer, or else why it has none, from one run."""
    if depth < 1:
        raise ValueError(f"depth cannot be {depth}")
    attempt = Attempt(None, "user", "query", depth)
    try:
        proof = _run(kb, goal, inputs, attempt, steps, timeout)
    except BudgetExceeded as spent:
        if attempt.goal is None:
            raise
        return WhyNot.of_query(kb.program, attempt, f"undecided: {spent}")
    return WhyNot.of_query(kb.program, attempt) if proof is None else proof


def why_not(
    kb: KnowledgeBase,
    goal: str | Term,
    /,
    *,
    steps: int | None = None,
    timeout: float | None = None,
    **options: Any,
) -> WhyNot | None:
    """Why the goal has no answer, or None if it has one."""
    if steps is None and timeout is None:
        steps = STEPS
    found = explain(kb, goal, steps=steps, timeout=timeout, **options)
    return found if isinstance(found, WhyNot) else None


def _run(
    kb: KnowledgeBase,
    goal: Any,
    inputs: dict[str, Any],
    attempt: Any,
    steps: int | None,
    timeout: float | None,
) -> Proof | None:
    term, variables = kb._parse(goal)
    for name in inputs.keys() - variables.keys():
        raise unknown_input(name, goal)
    given = Term("=", [variables[name] for name in inputs], list(inputs.values()))
    question = Term("question", term, given, attempt)
    with _watching(kb):
        answer = kb.once("'$explain'(_Q, Proof)", _Q=question, steps=steps, timeout=timeout)
    return None if answer is None else answer["Proof"]


@contextmanager
def _watching(kb: KnowledgeBase) -> Iterator[None]:
    program = kb.program
    wrappers: Wrappers = program.state(Wrappers)
    with program:
        wrappers.begin(program)
    try:
        yield
    except PrologError as fault:
        match fault.term:  # the frames on a full stack are the watcher's, and say nothing
            case Term("error", (Term("resource_error", ("stack",)) as formal, context)) if (
                wrappers.latest is not None and isinstance(context, Term)
            ):
                fault = error(formal, Term("context", wrappers.latest.indicator, context.args[1]))
        raise explained(program, fault) from None
    finally:
        with program:
            wrappers.end()
