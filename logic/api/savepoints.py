"""Taking a whole program back to how it was. The caller holds the program's lock.

Clauses are not copied: those alive at the savepoint's generation are kept from being freed, and
are revived. So a savepoint costs the same at any number of facts. A library that is loaded in the
meantime stays, with all that it declared.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from logic.api.changes import UNDECLARED, checkpoint, declaration, redeclare
from logic.api.facts import changed_since, go_back
from logic.api.settings import ABSENT, assign, can_change, is_fixed, settings
from logic.builtins.flags import set_stack_limit
from logic.builtins.loader import Source, Sources
from logic.engine.clauses import forget_code
from logic.engine.compiler.generator import ASSUMED
from logic.engine.linker import is_primitive
from logic.engine.program import Module, Predicate, Program
from logic.syntax.operators import EDITION, Operators

State = dict[tuple[str, Any], Any]  # by group and key


class Savepoint:
    def __init__(self, program: Program, generation: int) -> None:
        self.program, self.generation = program, generation
        self.state = _state(program)
        self.spared: list[range] = []
        self.settings = list(settings(program).values())
        self._note_signs()

    def _signs(self) -> list[Any]:
        """What any change by a running query moves, but for a declaration with no clause."""
        program = self.program
        return [program.store.generation, EDITION[0], program.stack_limit, program.user.flags]

    def _note_signs(self) -> None:
        self.signs = [copy(sign) if type(sign) is dict else sign for sign in self._signs()]
        self.values = [dict(values) for values in self.settings]

    def restore_if_changed(self) -> None:
        """As `restore`, in a fraction of the time when the queries have only read."""
        if self._signs() != self.signs or self.settings != self.values:
            self.restore()

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """What happens in this block is not undone."""
        before, generation = _state(self.program), self.program.store.generation
        try:
            yield
        finally:
            self.spared.append(range(generation + 1, self.program.store.generation + 1))
            after = _state(self.program)
            self.state |= {
                key: after[key] for key in after if before.get(key, ABSENT) != after[key]
            }

    def restore(self) -> None:
        """Undo all since the savepoint. It can be restored again."""
        program = self.program
        changed = [p for p in changed_since(program, self.generation) if can_change(p)]
        if changed:
            go_back(program, changed, self.generation, self.spared)
        now = _state(program)
        if now != self.state:
            for key in now | self.state:
                earlier = self.state.get(key, ABSENT)
                if now.get(key, ABSENT) != earlier:
                    _PUT_BACK.get(key[0], assign)(program, *key, earlier)
        self._note_signs()


@contextmanager
def savepoint(program: Program) -> Iterator[Savepoint]:
    """Undo, at the end of the block, all that was done in it. Other threads wait until then."""
    with program.lock, checkpoint(program) as generation:
        point, savepoints = Savepoint(program, generation), program.state(Sources).savepoints
        savepoints.append(point)
        try:
            yield point
        finally:
            savepoints.remove(point)
            with program:
                point.restore()


def _state(program: Program) -> State:
    state: State = {("stack limit", None): program.stack_limit}
    for group, values in settings(program).items():
        for key, value in values.items():
            state[group, key] = value
    for p in program.predicates:
        if (p.is_defined or p.imported is not None or p.meta is not None) and can_change(p):
            state["predicate", p] = declaration(p)
    for m in program.module_list:
        if m is program.system or not is_fixed(m):
            lists = m.operators.definitions(), list(m.exports), list(m.exported_operators)
            state["module", m] = (m.base, m.file, m.operators, dict(m.flags), *lists)
    for source in program.state(Sources).files.values():
        if not source.is_library:
            state["source", source] = source.module, set(source.predicates)
    return state


def _put_back_predicate(program: Program, _: str, predicate: Predicate, earlier: Any) -> None:
    if earlier is ABSENT and predicate.file is not None and predicate.file.is_library:
        return
    was_defined = predicate.is_defined
    redeclare(program, predicate, UNDECLARED if earlier is ABSENT else earlier)
    if was_defined != predicate.is_defined and _may_be_inlined(predicate):
        forget_code(program)


def _may_be_inlined(predicate: Predicate) -> bool:
    return (
        is_primitive(predicate.name, predicate.arity)
        or (predicate.name, predicate.arity) in ASSUMED
    )


def _put_back_module(program: Program, _: str, module: Module, earlier: Any) -> None:
    if earlier is ABSENT:
        earlier = program.user, None, Operators(program.user.operators), {}, [], [], []
    base, module.file, module.operators, flags, operators, exports, exported_operators = earlier
    module.operators.redefine(operators)
    module.flags = dict(flags)
    module.exports, module.exported_operators = list(exports), list(exported_operators)
    if module.base is not base:
        module.base = base
        for predicate in module.predicates.values():
            program.unlink(predicate)


def _put_back_source(program: Program, _: str, source: Source, earlier: Any) -> None:
    if earlier is ABSENT:
        del program.state(Sources).files[source.path]
    else:
        source.module, source.predicates = earlier[0], set(earlier[1])


_PUT_BACK: dict[str, Any] = {
    "predicate": _put_back_predicate,
    "module": _put_back_module,
    "source": _put_back_source,
    "stack limit": lambda program, _, __, earlier: set_stack_limit(program, earlier),
}
