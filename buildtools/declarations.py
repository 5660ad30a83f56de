"""Derive Cython's declaration files from the annotated Python source.

Cython shares a C function or class between modules only through a `.pxd` file that repeats its
signature, inlines across modules only what that file defines, and makes a `switch` only of
literals. Rather than keep all that by hand, the build stages each compiled module as a pair:

- the `.pxd` declares the module's C type aliases, classes and functions whose names do not start
  with an underscore, and holds the bodies of the functions and methods marked `cython.inline`,
  which can use no Python global, and may raise only if they have an `exceptval` or give an object;
- the `.py` is the source with those declarations blanked and each `Final` integer written out.

Line numbers do not move, so errors and tracebacks point into the real source.
"""

import ast
import copy
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TypeGuard

BUILTIN_TYPES = {"list", "dict", "set", "tuple", "str", "bytes", "bytearray", "frozenset"}
C_TYPES = {
    "longlong": "long long",
    "ulonglong": "unsigned long long",
    "uint": "unsigned int",
    "uchar": "unsigned char",
}
DIRECTIVES = ("boundscheck", "wraparound")

Edit = tuple[ast.expr | ast.stmt, str]


def is_compiled(path: Path) -> bool:
    """A module is compiled when it imports `cython`."""
    return path.is_file() and "\nimport cython" in path.read_text(encoding="utf-8")


@cache
def module(name: str) -> Module:
    return Module(name)


def marks(node: ast.stmt) -> dict[str, ast.expr]:
    """The `cython.*` decorators of a definition, by name."""
    found = {}
    for decorator in getattr(node, "decorator_list", ()):
        name = ast.unparse(decorator.func if isinstance(decorator, ast.Call) else decorator)
        if name.startswith("cython."):
            found[name.removeprefix("cython.")] = decorator
    return found


def is_c_function(node: ast.stmt) -> TypeGuard[ast.FunctionDef]:
    return not {"cfunc", "ccall"}.isdisjoint(marks(node))


class Module:
    """One source file, and what it offers to and takes from other compiled modules."""

    def __init__(self, name: str) -> None:
        self.path = Path(*name.split(".")).with_suffix(".py")
        self.source = self.path.read_text(encoding="utf-8") if is_compiled(self.path) else ""
        self.tree = ast.parse(self.source)

    @cached_property
    def imports(self) -> list[tuple[ast.ImportFrom, Module]]:
        nodes = (node for node in self.tree.body if isinstance(node, ast.ImportFrom))
        return [(node, module(node.module)) for node in nodes if node.module]

    @cached_property
    def constants(self) -> dict[str, int]:
        """The `Final` integers defined here or imported from a compiled module."""
        known = {
            alias.asname or alias.name: origin.constants[alias.name]
            for node, origin in self.imports
            for alias in node.names
            if alias.name in origin.constants
        }
        for statement, _ in self.imports:
            for alias in statement.names:
                inner = module(f"{statement.module}.{alias.name}").constants
                known |= {f"{alias.asname or alias.name}.{name}": inner[name] for name in inner}
        for node in self.tree.body:
            match node:
                case ast.AnnAssign(ast.Name(name), ast.Name("Final"), ast.expr() as value):
                    parts = list(ast.walk(value))
                    names = {part.id for part in parts if isinstance(part, ast.Name)}
                    if names <= known.keys() and not any(isinstance(p, ast.Call) for p in parts):
                        result = eval(ast.unparse(value), {}, known)
                        if type(result) is int:
                            known[name] = result
        return known

    @cached_property
    def exports(self) -> dict[str, ast.stmt]:
        """The definitions that go into the declaration file."""
        found: dict[str, ast.stmt] = {}
        for node in self.tree.body:
            match node:
                case ast.Assign([ast.Name(name)], ast.Attribute(ast.Name("cython"))):
                    found[name] = node
                case ast.ClassDef(name) if "cclass" in marks(node):
                    found[name] = node
                case ast.FunctionDef(name) if is_c_function(node) and not name.startswith("_"):
                    found[name] = node
        return found

    @cached_property
    def types(self) -> dict[str, ast.stmt]:
        """The aliases and extension classes that an annotation here can name."""
        visible = dict(self.exports)
        for node, origin in self.imports:
            names = (alias for alias in node.names if alias.name in origin.exports)
            visible |= {alias.asname or alias.name: origin.exports[alias.name] for alias in names}
        return {n: node for n, node in visible.items() if not isinstance(node, ast.FunctionDef)}

    def c_type(self, annotation: ast.expr | None) -> str:
        match annotation:
            case ast.Attribute(ast.Name("cython"), name):
                base = name.removeprefix("p_")
                return C_TYPES.get(base, base) + ("*" if base != name else "")
            case ast.BinOp(inner, ast.BitOr(), ast.Constant(None)) | ast.Subscript(inner):
                return self.c_type(inner)
            case ast.Name(name) if name in self.types or name in BUILTIN_TYPES:
                return name
            case ast.Name("float"):
                return "double"
        return "object"

    def is_pointer(self, annotation: ast.expr) -> bool:
        alias = self.types.get(ast.unparse(annotation))
        return self.c_type(alias.value if isinstance(alias, ast.Assign) else annotation)[-1] == "*"

    def is_object(self, c_type: str) -> bool:
        is_class = isinstance(self.types.get(c_type), ast.ClassDef)
        return is_class or c_type in ("object", *BUILTIN_TYPES)

    def signals_by_result(self, node: ast.FunctionDef) -> bool:
        """Whether callers need look for an exception only after a result of -1.

        Cython defines a function of a module so, but assumes otherwise of a declared one.
        """
        result = self.c_type(node.returns)
        if node not in self.tree.body or not node.returns or result in ("void", "Py_UCS4"):
            return False
        return not self.is_object(result) and not self.is_pointer(node.returns)

    def signature(self, node: ast.FunctionDef) -> str:
        mark = marks(node)
        required = len(node.args.args) - len(node.args.defaults)
        parameters = [
            ("self" if arg.arg == "self" else f"{self.c_type(arg.annotation)} {arg.arg}")
            + ("" if index < required else "=*")
            for index, arg in enumerate(node.args.args)
        ]
        result = self.c_type(node.returns)
        match mark.get("exceptval"):
            case ast.Call(args=[value]):
                errors = f" except {ast.unparse(value)}"
            case ast.Call(args=[]):
                errors = " noexcept"
            case _ if "inline" in mark:
                errors = "" if self.is_object(result) else " noexcept"
            case _:
                errors = " except? -1" if self.signals_by_result(node) else ""
        keyword = "cpdef" if "ccall" in mark else "cdef"
        inline = " inline" if "inline" in mark else ""
        return f"{keyword}{inline} {result} {node.name}({', '.join(parameters)}){errors}"

    def declarations(self) -> str:
        """The text of the `.pxd` file."""
        lines = ["cimport cython"]
        for node, origin in self.imports:
            names = [ast.unparse(alias) for alias in node.names if alias.name in origin.exports]
            if names:
                lines.append(f"from {node.module} cimport {', '.join(names)}")
        for name, export in self.exports.items():
            match export:
                case ast.Assign(value=value):
                    lines.append(f"ctypedef {self.c_type(value)} {name}")
                case ast.ClassDef():
                    lines.extend(self.class_declaration(export))
                case ast.FunctionDef():
                    lines.extend(self.function_declaration(export))
        return "\n".join(lines) + "\n"

    def function_declaration(self, node: ast.FunctionDef) -> Iterator[str]:
        mark = marks(node)
        if "inline" not in mark:
            yield self.signature(node)
            return
        yield from (f"@{ast.unparse(mark[name])}" for name in DIRECTIVES if name in mark)
        yield self.signature(node) + ":"
        for statement in node.body:
            body = ast.unparse(Literals(self.constants).visit(copy.deepcopy(statement)))
            yield from ("    " + line for line in body.splitlines())

    def class_declaration(self, node: ast.ClassDef) -> Iterator[str]:
        yield from (f"@cython.{mark}" for mark in ("final", "no_gc") if mark in marks(node))
        bases = "".join(f"({ast.unparse(base)})" for base in node.bases)
        yield f"cdef class {node.name}{bases}:"
        for member in node.body:
            match member:
                case ast.AnnAssign(ast.Name(name), annotation, None):
                    hidden = name.startswith("_") or self.is_pointer(annotation)
                    yield f"    cdef {'' if hidden else 'public '}{self.c_type(annotation)} {name}"
                case ast.FunctionDef() if is_c_function(member):
                    yield from ("    " + line for line in self.function_declaration(member))
        yield "    pass"

    def moved(self) -> Iterator[Edit]:
        """Edits that take out of the source what the declaration file now says."""
        for node, origin in self.imports:
            kept = [ast.unparse(alias) for alias in node.names if alias.name not in origin.exports]
            if len(kept) < len(node.names):
                yield node, f"from {node.module} import {', '.join(kept)}" if kept else ""
        for export in self.exports.values():
            if isinstance(export, ast.ClassDef):
                fields = (m for m in export.body if isinstance(m, ast.AnnAssign) and not m.value)
                yield from ((field, "pass") for field in fields)
            elif isinstance(export, ast.Assign) or "inline" in marks(export):
                yield export, ""
                continue
            for function in filter(is_c_function, [*getattr(export, "body", []), export]):
                is_moved = "inline" in marks(function)
                yield from [(function, "pass")] if is_moved else self.loosened(function)

    def loosened(self, function: ast.FunctionDef) -> Iterator[Edit]:
        """Edits that make a signature say no more of Python types than its declaration does."""
        for annotation in [function.returns, *(arg.annotation for arg in function.args.args)]:
            if annotation and self.c_type(annotation) in {"object", *BUILTIN_TYPES}:
                yield annotation, self.c_type(annotation)

    def implementation(self) -> str:
        """The text of the staged `.py` file."""
        edits = list(self.moved())
        gone = {id(part) for node, _ in edits for part in ast.walk(node)}
        edits += [
            (node, literal(self.constants[ast.unparse(node)]))
            for node in ast.walk(self.tree)
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
            if id(node) not in gone and ast.unparse(node) in self.constants
        ]
        edits += [  # Cython reads `except A, B` as Python 2 did
            (node.type, ast.unparse(node.type))
            for node in ast.walk(self.tree)
            if isinstance(node, ast.ExceptHandler) and isinstance(node.type, ast.Tuple)
            if id(node) not in gone
        ]
        lines = self.source.encode().split(b"\n")
        edits.sort(key=lambda edit: (edit[0].lineno, edit[0].col_offset), reverse=True)
        for node, text in edits:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())]) - 1
            last = (node.end_lineno or node.lineno) - 1
            line = lines[first][: node.col_offset] + text.encode()
            line += lines[last][node.end_col_offset :]
            lines[first : last + 1] = [line] + [b""] * (last - first)
        return b"\n".join(lines).decode()


class Literals(ast.NodeTransformer):
    """Writes named constants out."""

    def __init__(self, constants: dict[str, int]) -> None:
        self.constants = constants

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Name(literal(self.constants[node.id])) if node.id in self.constants else node


def literal(value: int) -> str:
    """Without the cast, Cython takes a literal past 32 bits for a Python object."""
    return f"({value})" if abs(value) < 2**31 else f"cython.cast(cython.longlong, {value})"


def stage(package: Path, staging: Path, checks_bounds: bool = False) -> dict[str, Path]:
    """Stage the package's compiled modules; give each one's name and staged source."""
    staged = {}
    for path in sorted(filter(is_compiled, package.rglob("*.py"))):
        name = ".".join(path.with_suffix("").parts)
        staged[name] = staging / path
        for folder in path.parents[:-1]:
            write_if_changed(staging / folder / "__init__.py", "")
        texts = {".py": module(name).implementation(), ".pxd": module(name).declarations()}
        for suffix, text in texts.items():
            checked = text.replace("boundscheck(False)", f"boundscheck({checks_bounds})")
            write_if_changed(staged[name].with_suffix(suffix), checked)
    return staged


def write_if_changed(path: Path, text: str) -> None:
    """Cython rebuilds by modification time, so an unchanged file must not be touched."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
