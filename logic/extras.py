"""Imports what an optional extra provides, or says in one line how to install it."""

import importlib
from types import ModuleType

DISTRIBUTION = "horn-logic"


class MissingExtra(ImportError):
    """A feature needs a package that the plain install leaves out."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, which the extra of that name installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        if error.name != package:
            raise
        message = f"{package} is not installed: pip install '{DISTRIBUTION}[{extra}]'"
        raise MissingExtra(message, name=package) from None
