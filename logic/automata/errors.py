"""What can be wrong with an automaton or a regular expression."""

from logic.errors import InputError, MalformedText


class AutomatonError(InputError):
    """The input does not describe an automaton."""


class RegexError(MalformedText, AutomatonError):
    """A malformed regular expression."""

    language = "regular expression"
