"""The option lists of the predicates that read and write terms."""

from collections.abc import Collection
from typing import Any

import cython

from logic.engine.errors import domain_error, type_error
from logic.engine.program import Module, Program
from logic.syntax.terms import Term, Var, is_compound
from logic.syntax.writer import variable_name

TRUTHS = {"true": True, "on": True, "false": False, "off": False}


@cython.final
@cython.cclass
class TermOptions:
    """Values by name. The last of a name counts, and a name that nobody asks for is ignored."""

    values: dict[str, Any]

    def __init__(self, items: list[Any], switches: Collection[str] = ()) -> None:
        self.values = {}
        for item in items:
            if type(item) is Term and len(item.args) == 1:
                self.values[item.name] = item.args[0]
            elif is_compound(item, "=", 2) and type(item.args[0]) is str:
                self.values[item.args[0]] = item.args[1]
            elif type(item) is str and item in switches:
                self.values[item] = "true"
            else:
                raise type_error("option", item)

    @cython.ccall
    def switch(self, name: str) -> cython.bint:
        if name not in self.values:
            return False
        if type(self.values[name]) is not str or self.values[name] not in TRUTHS:
            raise type_error("bool", self.values[name])
        return TRUTHS[self.values[name]]

    def integer(self, name: str, default: int) -> int:
        value = self.values.get(name, default)
        if type(value) is not int:
            raise type_error("integer", value)
        return value

    def atom(self, name: str, default: str, choices: Collection[str] | None = None) -> str:
        value = self.values.get(name, default)
        if type(value) is not str:
            raise type_error("atom", value)
        if choices is not None and value not in choices:
            raise domain_error(name, value)
        return value

    def module(self, program: Program, default: Module) -> Module:
        return program.modules.get(self.atom("module", default.name), program.user)

    def variable_names(self) -> dict[Var, str]:
        """The first name that `variable_names([Name = Variable, ...])` gives each variable."""
        bindings = self.values.get("variable_names", [])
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
