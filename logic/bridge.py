"""What the builtins of all the modules' libraries have in common."""

from collections.abc import Callable
from functools import wraps
from os import PathLike
from typing import Any

from logic.engine.errors import PrologError, error, type_error
from logic.engine.foreign import TERM, Kind
from logic.engine.functions import ArithmeticContext
from logic.engine.sandbox import Quota
from logic.errors import InputError
from logic.extras import MissingExtra
from logic.limits import memory_limit, within
from logic.syntax.terms import Term

TABLE_SHARE = 4  # one computation gets this part of a sandbox's memory


def instance_of(name: str, *classes: type) -> Kind:
    """The kind of argument for a Python object, which a type error calls by this name."""

    def checked(_: Any, value: Any) -> Any:
        if not isinstance(value, classes):
            raise type_error(name, value)
        return value

    return TERM.refined(name, checked)


FILE = instance_of("file_name", str, PathLike)


def fresh_seed(machine: Any) -> int:
    """The seed where no `seed(N)` is given, so that `set_random/1` makes any run repeat."""
    return int(machine.program.state(ArithmeticContext).generator.getrandbits(63))


def worded(formal: Any, fault: Exception | str) -> PrologError:
    """An error whose whole message is the fault's."""
    return error(formal, Term("explanation", str(fault)))


def as_prolog_error(fault: Exception) -> PrologError:
    """What Prolog gets for one of `FAULTS`."""
    match fault:
        case InputError():
            return worded(fault.formal, fault)
        case MissingExtra():
            return worded(Term("existence_error", "package", fault.name), fault)
        case OSError(filename=None):
            return worded(Term("system_error", str(fault)), fault)
        case FileNotFoundError():
            formal = Term("existence_error", "source_sink", str(fault.filename))
        case OSError():
            formal = Term("permission_error", "open", "source_sink", str(fault.filename))
        case RecursionError():
            return error(Term("representation_error", "term_depth"))
        case _:
            return error(Term("resource_error", "memory"))
    return worded(formal, f"{fault.filename}: {fault.strerror}")


FAULTS = (InputError, MissingExtra, OSError, RecursionError, MemoryError)


def served(function: Callable[..., Any]) -> Callable[..., Any]:
    """Hold a builtin, whose first argument is the machine, to the query's limits, and turn what it
    raises into Prolog errors."""

    @wraps(function)
    def serve(machine: Any, *arguments: Any) -> Any:
        quota = machine.program.states.get(Quota)
        try:
            with within(machine.budget), memory_limit(quota and quota.limit // TABLE_SHARE):
                return function(machine, *arguments)
        except FAULTS as fault:
            raise as_prolog_error(fault) from None

    return serve
