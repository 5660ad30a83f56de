"""A program as plain data, from which another is built: what is copied and pickled.

A snapshot holds terms, names and numbers, and no code or cell. Libraries are named, and loaded
again. Python objects in clauses are there as themselves, but for the engine's own handles, which
mean nothing to another program and are swapped for descriptions.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from itertools import repeat
from pathlib import Path
from typing import Any, Final, NamedTuple

from logic.api.changes import redeclare
from logic.api.facts import add_rule
from logic.api.settings import assign, can_change, is_fixed, settings
from logic.builtins.definitions import wipe
from logic.builtins.loader import Source, Sources
from logic.builtins.sources import LIBRARY, load_file
from logic.builtins.stream_table import Streams
from logic.builtins.streams import Stream
from logic.engine.clauses import (
    ClauseReference,
    clauses_of,
    decode,
    forget_code,
    position_of,
    reference_to,
)
from logic.engine.images import Image
from logic.engine.program import Module, Predicate, Program
from logic.engine.query import solve_once
from logic.syntax.terms import Term, Var

FORMAT: Final = 1
Snapshot = dict[str, Any]
Name = tuple[str, str, int]  # module, name and arity


class Handle(NamedTuple):
    """A "term" with its attributes and cycles, the place of a "clause", or a "stream"."""

    kind: str
    value: Any


def take_snapshot(program: Program) -> Snapshot:
    """The caller holds the program's lock."""
    images = settings(program)["globals"]
    values = {group: dict(each) for group, each in settings(program).items()}
    values["globals"] = {name: _flattened(program, image) for name, image in list(images.items())}
    with _handles_described(program):
        predicates = [
            _predicate_data(program, p)
            for p in program.predicates
            if (p.is_defined or p.imported is not None or p.meta is not None) and can_change(p)
        ]
    return {
        "sources": [_source_data(s) for s in program.state(Sources).numbered[1:]],
        "modules": [
            _module_data(m) for m in program.module_list if m is program.system or not is_fixed(m)
        ],
        "predicates": predicates,
        "settings": values,
    }


def rebuild(program: Program, snapshot: Snapshot) -> None:
    """Fill a new program, whose lock the caller holds."""
    sources: list[Any] = [None]
    for name, path, module, owner, _ in snapshot["sources"]:
        sources.append(_add_source(program, name, path, module, sources[owner]))
    for name, base, number, *rest in snapshot["modules"]:
        _fill_module(program.module(name), base and program.module(base), sources[number], *rest)
    for data in snapshot["predicates"]:
        _fill_predicate(program, sources, *data)
    for source, (*_, names) in zip(sources[1:], snapshot["sources"], strict=True):
        source.predicates |= {_named(program, name) for name in names}
    forget_code(program)  # what the libraries ran while they were loaded
    objects = program.symbols.objects
    clauses = cache(partial(clauses_of, program))
    for place, handle in [(n, o) for n, o in enumerate(objects) if type(o) is Handle]:
        reopened = _reopened(program, handle, clauses)
        if objects[place] is handle:
            objects[place] = reopened
    for group, values in snapshot["settings"].items():
        for key, value in values.items():
            assign(program, group, key, _image(program, value) if group == "globals" else value)


def _name(predicate: Predicate) -> Name:
    return predicate.module.name, predicate.name, predicate.arity


def _named(program: Program, name: Name) -> Predicate:
    return program.predicate(program.module(name[0]), *name[1:])


def _source_data(source: Source) -> tuple[Any, ...]:
    if source.is_library and source.path is not None:
        return None, source.path.relative_to(LIBRARY).as_posix(), None, 0, []
    module = source.module and source.module.name
    return (
        source.name,
        source.path and str(source.path),
        module,
        0 if source.owner is source else source.owner.number,
        sorted(map(_name, source.predicates)),
    )


def _add_source(program: Program, name: Any, path: Any, module: Any, owner: Any) -> Source:
    sources: Sources = program.state(Sources)
    if name is None:
        return sources.files.get(LIBRARY / path) or load_file(
            program, LIBRARY / path, program.system
        )
    source = sources.add(name, path and Path(path), owner)
    if module is not None:  # now, as a library that is loaded later gives way to its name
        source.module = program.module(module)
        source.module.file = source
    return source


def _module_data(module: Module) -> tuple[Any, ...]:
    return (
        module.name,
        module.base and module.base.name,
        module.file.number if module.file else 0,
        dict(module.flags),
        module.operators.definitions(),
        list(module.exports),
        list(module.exported_operators),
    )


def _fill_module(module: Module, base: Any, source: Any, flags: Any, *lists: Any) -> None:
    module.base, module.file, module.flags = base, source, dict(flags)
    if base is not None:
        module.operators.parent = base.operators
    module.operators.redefine(lists[0])
    module.exports, module.exported_operators = list(lists[1]), list(lists[2])


def _predicate_data(program: Program, p: Predicate) -> tuple[Any, ...]:
    clauses = clauses_of(program, p)
    places = [position_of(program, clause) for clause in clauses]
    return (
        _name(p),
        (p.is_defined, p.is_dynamic, p.meta, sorted(p.properties)),
        p.imported and _name(p.imported),
        p.file.number if p.file else 0,
        [decode(program, p, clause) for clause in clauses],
        places if any(number for number, _ in places) else None,
    )


def _fill_predicate(
    program: Program,
    sources: list[Any],
    name: Name,
    declared: tuple[Any, ...],
    imported: Name | None,
    file: int,
    clauses: list[Any],
    places: list[tuple[int, int]] | None,
) -> None:
    predicate = _named(program, name)
    wipe(program, predicate)
    is_defined, is_dynamic, meta, properties = declared
    origin = imported and _named(program, imported)
    if origin and origin.name != predicate.name:
        origin.properties.add("renamed")
    redeclare(program, predicate, (is_defined, is_dynamic, origin, meta, sources[file], properties))
    positions = [n and sources[n].number << 32 | line for n, line in places or ()]
    for parts, position in zip(clauses, positions or repeat(0), strict=False):
        add_rule(program, predicate, parts, position)


@contextmanager
def _handles_described(program: Program) -> Iterator[None]:
    """Swap the engine's handles in the table of objects, which saves a walk over every clause."""
    objects = program.symbols.objects
    handles = [
        (n, o) for n, o in enumerate(objects) if isinstance(o, Image | ClauseReference | Stream)
    ]
    orders: dict[Predicate, dict[int, int]] = {}
    described = {id(handle): _described(program, handle, orders) for _, handle in handles}
    handles = [(place, handle) for place, handle in handles if objects[place] is handle]
    for place, handle in handles:
        objects[place] = described[id(handle)]
    try:
        yield
    finally:
        for place, handle in handles:
            objects[place] = handle


def _described(program: Program, handle: Any, orders: dict[Predicate, dict[int, int]]) -> Handle:
    if type(handle) is Image:
        return Handle("term", _flattened(program, handle))
    if type(handle) is ClauseReference:
        p = handle.predicate
        if p not in orders:
            orders[p] = {clause: place for place, clause in enumerate(clauses_of(program, p))}
        return Handle("clause", (_name(p), orders[p].get(handle.address)))
    standard = program.state(Streams).standard
    return Handle("stream", standard.index(handle) if handle in standard else None)


def _reopened(program: Program, handle: Handle, clauses: Any) -> Any:
    """Any stream but a standard one is closed in the new program."""
    if handle.kind == "term":
        return _image(program, handle.value)
    if handle.kind == "clause":
        predicate, place = _named(program, handle.value[0]), handle.value[1]
        if place is None:
            return ClauseReference(predicate, 0)
        return reference_to(program, predicate, clauses(predicate)[place])
    if handle.value is not None:
        return program.state(Streams).standard[handle.value]
    stream = Stream("write")
    stream.close()
    return stream


def _flattened(program: Program, image: Image) -> Any:
    flat = Var()
    return solve_once(program, program.system, Term("$flatten_image", image, flat), flat, None)


def _image(program: Program, flat: Any) -> Any:
    image = Var()
    return solve_once(program, program.system, Term("$raise_image", flat, image), image, None)
