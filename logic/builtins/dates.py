"""Time stamps, calendar dates, and waiting."""

import math
import re
import time
from typing import Any, NamedTuple

from logic.builtins.formatted_output import STRICT_TEXT
from logic.builtins.stream_kinds import fill_sink, open_sink
from logic.builtins.stream_properties import choice
from logic.engine.convert import to_cell
from logic.engine.errors import domain_error, existence_error, representation_error, type_error
from logic.engine.foreign import ATOM, MACHINE, OUT, TERM, builtin
from logic.engine.machine import Machine
from logic.syntax.terms import Term, Var, is_compound

DAY = 86_400
# The calendar repeats every 400 years, which lets Python's limited range stand for all years.
CYCLE_YEARS = 400
CYCLE_SECONDS = 146_097 * DAY
EPOCH_YEAR = 1970
STAMP_LIMIT = 1e16
LONGEST_NAP = 0.02
DIRECTIVE = r"%(\d{1,2}|[:EO]|)(.?)"
STRFTIME = "aAbBcdDeFgGhHIjmMnprRStTuUVwWxXy%"


class Moment(NamedTuple):
    """A time stamp as a zone sees it. The offset is in seconds west of Greenwich."""

    stamp: float
    offset: int
    zone: Any = "-"
    saving: Any = "-"

    def fields(self) -> tuple[int, time.struct_time]:
        """The year, and the other fields."""
        cycles, seconds = divmod(math.floor(self.stamp) - self.offset, CYCLE_SECONDS)
        fields = time.gmtime(seconds)
        return fields.tm_year + cycles * CYCLE_YEARS, fields


def _seconds(machine: Machine | None, term: Any) -> float:
    if not hasattr(term, "denominator") and type(term) is not float:
        raise type_error("float", term)
    if not abs(term) < STAMP_LIMIT:
        raise representation_error("time")
    return float(term)


SECONDS = TERM.refined("float", _seconds)


def _whole(term: Any) -> int:
    if type(term) is not int:
        raise type_error("integer", term)
    return int(_seconds(None, term))


def _local(stamp: float) -> Moment:
    fields = time.localtime(stamp)
    return Moment(stamp, -fields.tm_gmtoff, fields.tm_zone, "true" if fields.tm_isdst else "false")


def _moment(date: Any) -> Moment:
    """A `date/3` or `date/9` term, whose fields may be out of range."""
    from calendar import timegm

    if is_compound(date, "date", 3):
        date = Term("date", *date.args, 0, 0, 0, Var(), "-", "-")
    if not is_compound(date, "date", 9):
        raise type_error("time", date)
    year, month, day, hour, minute = map(_whole, date.args[:5])
    second, offset, zone, saving = date.args[5:]
    years, month = divmod(month - 1, 12)
    cycles, year = divmod(year + years - EPOCH_YEAR, CYCLE_YEARS)
    start = timegm((EPOCH_YEAR + year, month + 1, day, hour, minute, 0))
    naive = _seconds(None, start + cycles * CYCLE_SECONDS + _seconds(None, second))
    if isinstance(offset, Var) and zone == "UTC":
        offset = 0
    if isinstance(offset, Var):
        return _local(naive + _local(naive + _local(naive).offset).offset)
    return Moment(naive + _whole(offset), offset, zone, saving)


@builtin("get_time", OUT)
def get_time() -> float:
    """The time stamp of now: seconds since the start of 1970."""
    return time.time()


@builtin("stamp_date_time", SECONDS, OUT, TERM)
def stamp_date_time(stamp: float, zone: Any) -> Term:
    """The `date/9` term for a Stamp in a Zone: `local`, `'UTC'`, or seconds west of Greenwich."""
    if type(zone) is int:
        moment = Moment(stamp, _whole(zone))
    elif choice(zone, ("local", "UTC"), "timezone") == "local":
        moment = _local(stamp)
    else:
        moment = Moment(stamp, 0, "UTC")
    year, fields = moment.fields()
    return Term("date", year, *fields[1:5], fields.tm_sec + stamp % 1, *moment[1:])


@builtin("date_time_stamp", TERM, OUT)
def date_time_stamp(date: Any) -> float:
    """The time stamp of a `date/9` or `date/3` term."""
    return _moment(date).stamp


@builtin("date", OUT)
def today() -> Term:
    """Today, as `date(Year, Month, Day)`."""
    return Term("date", *time.localtime()[:3])


def _directive(moment: Moment, match: re.Match[str]) -> str:
    year, fields = moment.fields()
    modifier, letter = match.groups()
    if letter == "f":
        digits = int(modifier) if modifier.isdigit() else 6
        return f"{moment.stamp % 1:.{digits}f}"[2:]
    if letter == "z":
        hours, minutes = divmod(abs(moment.offset) // 60, 60)
        sign, colon = "-" if moment.offset > 0 else "+", ":" * (modifier == ":")
        return f"{sign}{hours:02}{colon}{minutes:02}"
    own = {
        "C": f"{year // 100:02}",
        "k": f"{fields.tm_hour:2}",
        "l": f"{(fields.tm_hour - 1) % 12 + 1:2}",
        "P": "am" if fields.tm_hour < 12 else "pm",
        "s": f"{moment.stamp:.0f}",
        "Y": str(year),
        "Z": moment.zone if type(moment.zone) is str and moment.zone != "-" else time.tzname[0],
    }
    if letter in own:
        return str(own[letter])
    if not letter or letter not in STRFTIME + "+":
        raise existence_error("format", match[0])
    return time.strftime("%c" if letter == "+" else f"%{letter}", (year, *fields[1:]))


@builtin("format_time", MACHINE, TERM, STRICT_TEXT, TERM)
def format_time(machine: Machine, sink: Any, template: str, when: Any) -> bool:
    """Write a time stamp or a date to a Sink, by a Template with the directives of `strftime`."""
    is_stamp = type(when) in (int, float)
    moment = _local(_seconds(machine, when)) if is_stamp else _moment(when)
    stream = open_sink(machine, to_cell(machine, sink))
    stream.write(re.sub(DIRECTIVE, lambda match: _directive(moment, match), template))
    return fill_sink(machine, to_cell(machine, sink), stream)


@builtin("format_time", MACHINE, TERM, STRICT_TEXT, TERM, ATOM)
def format_time_in(machine: Machine, sink: Any, template: str, when: Any, locale: str) -> bool:
    """As format_time/3. The Locale must be `posix`."""
    if locale != "posix":
        raise domain_error("locale", locale)
    return bool(format_time(machine, sink, template, when))


@builtin("$parse_time", STRICT_TEXT, OUT)
def parse_time(text: str) -> Term | None:
    """See parse_time/3."""
    from datetime import datetime
    from email.utils import parsedate_to_datetime

    for name, parse in ("iso_8601", datetime.fromisoformat), ("rfc_1123", parsedate_to_datetime):
        try:
            return Term("-", name, parse(text).timestamp())
        except ValueError, OverflowError:
            continue
    return None


@builtin("$wake_time", SECONDS, OUT)
def wake_time(seconds: float) -> float:
    """The reading of a steady clock so many seconds from now."""
    return time.monotonic() + seconds


@builtin("$nap", MACHINE, SECONDS)
def nap(machine: Machine, until: float) -> bool:
    """Wait a little, then let the driver look at budgets and signals. True once the time is up."""
    time.sleep(max(0, min(until - time.monotonic(), LONGEST_NAP)))
    machine.granted -= machine.fuel
    machine.fuel = 0
    return time.monotonic() >= until
