"""The option lists of the predicates that read and write terms."""

from collections.abc import Collection
from typing import Any

from logic.engine.errors import domain_error, type_error
from logic.engine.program import Module, Program
from logic.syntax.terms import Term, Var, is_compound
from logic.syntax.writer import variable_name

TRUTHS = {"true": True, "on": True, "false": False, "off": False}


class TermOptions(dict[str, Any]):
    """Values by name. The last of a name counts, and a name that nobody asks for is ignored."""

    def __init__(self, items: list[Any], switches: Collection[str] = ()) -> None:
        for item in items:
            match item:
                case Term("=", (str(name), value)) | Term(name, (value,)):
                    self[name] = value
                case str(name) if name in switches:
                    self[name] = "true"
                case _:
                    raise type_error("option", item)

    def switch(self, name: str, default: bool = False) -> bool:
        if name not in self:
            return default
        if type(self[name]) is not str or self[name] not in TRUTHS:
            raise type_error("bool", self[name])
        return TRUTHS[self[name]]

    def integer(self, name: str, default: int) -> int:
        value = self.get(name, default)
        if type(value) is not int:
            raise type_error("integer", value)
        return value

    def atom(self, name: str, default: str, choices: Collection[str] | None = None) -> str:
        value = self.get(name, default)
        if type(value) is not str:
            raise type_error("atom", value)
        if choices is not None and value not in choices:
            raise domain_error(name, value)
        return value

    def module(self, program: Program, default: Module) -> Module:
        return program.modules.get(self.atom("module", default.name), program.user)

    def variable_names(self) -> dict[Var, str]:
        """The first name that `variable_names([Name = Variable, ...])` gives each variable."""
        bindings = self.get("variable_names", [])
        if type(bindings) is not list:
            end = bindings
            while is_compound(end, "[|]", 2):
                end = end.args[1]
            raise type_error("list", end)
        names: dict[Var, str] = {}
        for binding in bindings:
            if not is_compound(binding, "=", 2):
                raise type_error("variable_assignment", binding)
            name, variable = binding.args
            if type(name) is not str:
                raise type_error("atom", name)
            if variable_name(name) is None:
                raise domain_error("variable_name", name)
            if type(variable) is Var:
                names.setdefault(variable, name)
        return names
