"""The facade: a knowledge base to load and to query."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from io import StringIO
from typing import TYPE_CHECKING, Any, Self, overload

from logic.api import changes
from logic.api.answers import Answer
from logic.api.capture import capture
from logic.api.errors import LoadError, explained, python_exception
from logic.api.goals import named_variables, read_goal
from logic.api.queries import Queries
from logic.api.rows import Rows, as_rows
from logic.api.sandbox import MEMORY, SECONDS, accept_growth, confine, memory_limit_of
from logic.api.strategies import DEFAULT_STRATEGY
from logic.builtins.flags import set_stack_limit
from logic.builtins.messages import Diagnostic, Diagnostics
from logic.builtins.modules import import_from
from logic.builtins.registry import new_program
from logic.builtins.sources import candidate_paths, existing_file, load_file, load_text
from logic.engine.errors import PrologError, resource_error
from logic.engine.heap import StackOverflow
from logic.syntax.terms import Term, Var

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from logic.explain import Proof, WhyNot


class KnowledgeBase(Queries):
    """Facts and rules, with their own operators, flags and streams. Nothing is shared.

    `timeout` is the default for each query and load, in seconds, and `stack_limit` the bytes of a
    query's stacks. With `sandbox`, rules can reach no file, process or environment, `timeout` is
    5 unless given, and all that the knowledge base holds is limited to `memory_limit` bytes.
    """

    def __init__(
        self,
        *,
        sandbox: bool = False,
        timeout: float | None = None,
        stack_limit: int | None = None,
        memory_limit: int | None = None,
    ) -> None:
        super().__init__(new_program(), SECONDS if sandbox and timeout is None else timeout)
        if sandbox:
            confine(self.program, MEMORY if memory_limit is None else memory_limit)
        elif memory_limit is not None:
            raise ValueError("memory_limit needs sandbox=True; stack_limit does not")
        if stack_limit is not None:
            set_stack_limit(self.program, stack_limit)

    def consult(self, path: str | os.PathLike[str]) -> None:
        """Load a file, in place of what it gave before. Raises `LoadError` if it has errors."""
        program, name = self.program, os.fspath(path)
        with self._loading():
            file = existing_file(candidate_paths(name, []), name)
            source = load_file(program, file, program.user, self.budget(None, None))
            if source.module is not None:
                import_from(program, source.module, program.user, "all")

    def load(self, text: str) -> None:
        """Add the clauses of a text, and run its directives. Raises `LoadError` on errors."""
        if not isinstance(text, str):
            raise TypeError(f"load takes a text, not {type(text).__name__}; consult takes a path")
        with self._loading():
            load_text(self.program, text, self.program.user, self.budget(None, None))

    def add_facts(self, name: str, rows: Rows, *, arity: int | None = None) -> int:
        """Add a fact for each row, or none if any fails; give their number.

        `rows` is an iterable of tuples, an array, a data frame or the path of a CSV or TSV file.
        The predicate becomes dynamic. With `arity` it is defined even if there are no rows.
        """
        listed, width = as_rows(rows)
        arity = width if arity is None else arity
        if arity is not None:
            with self._changing():
                changes.add_facts(self.program, name, arity, listed)
                accept_growth(self.program)
        return len(listed)

    def remove_facts(self, name: str, rows: Rows) -> int:
        """Remove every fact that unifies with a row, or none if any fails; give their number."""
        listed, arity = as_rows(rows)
        if arity is None:
            return 0
        with self._changing():
            return changes.remove_facts(self.program, name, arity, listed)

    @overload
    def predicate[Function: Callable[..., Any]](
        self, function: Function, /, *, name: str | None = None, arity: int | None = None
    ) -> Function: ...

    @overload
    def predicate[Function: Callable[..., Any]](
        self, /, *, name: str | None = None, arity: int | None = None
    ) -> Callable[[Function], Function]: ...

    def predicate(
        self, function: Any = None, /, *, name: str | None = None, arity: int | None = None
    ) -> Any:
        """Make a function a predicate, which holds when it returns a true value. A decorator.

        An argument must be bound, unless its annotation admits a `Var`.
        """
        return self._define(function, name, arity, False)

    @overload
    def function[Function: Callable[..., Any]](
        self, function: Function, /, *, name: str | None = None, arity: int | None = None
    ) -> Function: ...

    @overload
    def function[Function: Callable[..., Any]](
        self, /, *, name: str | None = None, arity: int | None = None
    ) -> Callable[[Function], Function]: ...

    def function(
        self, function: Any = None, /, *, name: str | None = None, arity: int | None = None
    ) -> Any:
        """Make a function a predicate with one more argument, for its result. A decorator.

        A generator gives an answer for each value that it yields. `arity` counts the result.
        """
        return self._define(function, name, arity, True)

    @contextmanager
    def what_if(self) -> Iterator[Self]:
        """A block whose changes are undone at its end: clauses, files, operators and flags.

        Other threads wait until then, so they neither see its changes nor lose their own.
        """
        from logic.api.savepoints import savepoint

        with savepoint(self.program):
            yield self

    def capture(self, stream: str = "user_output") -> AbstractContextManager[StringIO]:
        """A block in which what this thread's queries write goes to a `StringIO`."""
        return capture(self.program, stream)

    def map(
        self,
        goal: str | Term,
        rows: Iterable[Mapping[str, Any]],
        /,
        *,
        executor: Executor | None = None,
        limit: int | None = None,
        chunk_size: int | None = None,
        strategy: Any = DEFAULT_STRATEGY,
        steps: int | None = None,
        timeout: float | None = None,
    ) -> list[list[Answer]]:
        """The answers for each row of inputs, in order, and at most `limit` of them a row.

        A worker of the executor builds the knowledge base once, and takes `chunk_size` rows at a
        time. What a row's query changes is undone. `steps` and `timeout` are for each row.
        """
        from logic.api.mapping import Job, as_inputs, spread

        if chunk_size is not None and chunk_size < 1:
            raise ValueError(f"chunk_size cannot be {chunk_size}")
        job = Job(goal, limit, {"strategy": strategy, "steps": steps, "timeout": timeout})
        inputs = as_inputs(rows)
        if executor is None or not inputs:
            return job.run(self, inputs)
        return spread(self, job, inputs, executor, chunk_size)

    def copy(self) -> Self:
        """An independent knowledge base that knows the same. Python objects in it are shared."""
        return copy(self)

    def __reduce__(self) -> tuple[Any, ...]:
        from logic.api.snapshots import FORMAT, take_snapshot

        program = self.program
        with self._changing():
            state = {
                "format": FORMAT,
                "limits": {
                    "sandbox": program.sandboxed,
                    "timeout": self.timeout,
                    "stack_limit": program.stack_limit,
                    "memory_limit": memory_limit_of(program),
                },
                "program": take_snapshot(program),
                "attributes": self._attributes(),
            }
        return _blank, (type(self),), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        from logic.api.snapshots import FORMAT, rebuild

        if state.get("format") != FORMAT:
            raise ValueError(
                f"this knowledge base was pickled in format {state.get('format')}, "
                f"and this version of logic reads format {FORMAT}"
            )
        KnowledgeBase.__init__(self, **state["limits"])
        with self._changing():
            rebuild(self.program, state["program"])
            accept_growth(self.program)
        vars(self).update(state["attributes"])

    def _attributes(self) -> dict[str, Any]:
        """Those that a subclass or a caller has set."""
        return {k: v for k, v in vars(self).items() if k not in _OWN_FIELDS}

    def why(self, goal: str | Term, /, **options: Any) -> Proof | None:
        """The proof of the goal's first answer, or None. Takes what `query` does."""
        from logic.explain import why

        return why(self, goal, **options)

    def why_not(self, goal: str | Term, /, **options: Any) -> WhyNot | None:
        """How far each clause got and what stopped it, or None if the goal has an answer.

        Takes inputs, `steps` and `timeout`, and `depth`: how many calls down to follow a failure.
        """
        from logic.explain import why_not

        return why_not(self, goal, **options)

    def _define(self, function: Any, name: str | None, arity: int | None, has_result: bool) -> Any:
        from logic.api.functions import define

        if function is None:
            return lambda given: self._define(given, name, arity, has_result)
        with self._changing():
            define(self.program, function, name, arity, has_result)
        return function

    def _parse(self, goal: str | Term) -> tuple[Any, dict[str, Var]]:
        if isinstance(goal, Term):
            return goal, named_variables(goal)
        return read_goal(self.program.user, goal)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.program:
            try:
                yield
            except StackOverflow:
                raise explained(self.program, resource_error("stack")) from None
            except PrologError as error:
                raise explained(self.program, error) from None

    @contextmanager
    def _loading(self) -> Iterator[None]:
        diagnostics: Diagnostics = self.program.state(Diagnostics)
        errors: list[Diagnostic] = []
        with self._changing():
            outer, diagnostics.collected = diagnostics.collected, errors
            try:
                yield
            finally:
                diagnostics.collected = outer
        if errors:
            raise python_exception(errors[0].ball) or LoadError(errors)


_OWN_FIELDS = ("program", "timeout", "_goals", "_callers")  # in `vars` when uncompiled


def _blank(kind: type[KnowledgeBase]) -> KnowledgeBase:
    return kind.__new__(kind)
