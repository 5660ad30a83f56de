"""Message digests and base 64, for the libraries md5, sha, crypto and base64."""

import base64
from contextlib import suppress

from logic.builtins.streams import ENCODINGS
from logic.builtins.text import TEXT
from logic.engine.errors import domain_error, error, representation_error
from logic.engine.foreign import ATOM, OUT, builtin
from logic.syntax.terms import Term


def _encoded(text: str, encoding: str) -> bytes:
    if encoding not in ENCODINGS:
        raise domain_error("encoding", encoding)
    try:
        return text.encode(ENCODINGS[encoding][0])
    except UnicodeError:
        raise representation_error("encoding") from None


@builtin("$digest", ATOM, TEXT, ATOM, OUT)
def digest(algorithm: str, text: str, encoding: str) -> str:
    """Hash is the digest of Text in Encoding, in hexadecimal."""
    import hashlib  # loads OpenSSL, which most programs never need

    if algorithm not in hashlib.algorithms_guaranteed - {"shake_128", "shake_256"}:
        raise domain_error("algorithm", algorithm)
    return hashlib.new(algorithm, _encoded(text, encoding), usedforsecurity=False).hexdigest()


@builtin("$to_base64", TEXT, ATOM, OUT)
def to_base64(text: str, encoding: str) -> str:
    """Encoded is the base 64 of Text in Encoding."""
    return base64.b64encode(_encoded(text, encoding)).decode()


@builtin("$from_base64", TEXT, ATOM, OUT)
def from_base64(encoded: str, encoding: str) -> str:
    """Encoded is the base 64 of Text in Encoding."""
    with suppress(ValueError):
        return base64.b64decode(encoded, validate=True).decode(ENCODINGS[encoding][0])
    raise error(Term("syntax_error", "base64"))
