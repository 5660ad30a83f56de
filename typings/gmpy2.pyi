"""gmpy2 ships no type marker, so all its names are untyped."""

from typing import Any

def __getattr__(name: str) -> Any: ...
