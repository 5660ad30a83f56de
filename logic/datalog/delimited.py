"""CSV to codes and back, with no Python object for a row or for an integer.

This only splits and joins cells. What any other cell means, and how any other constant is written,
is left to `logic.api.tables`, which is asked once for each different one.
"""

from collections.abc import Callable
from typing import Any, Final

import cython
import numpy as np

from logic.datalog.hashing import BATCH, HASH_MASK, MULTIPLIER, Table, Vector, signed
from logic.datalog.values import FIRST_ENTRY, NO_CODE, WIDE, Values
from logic.engine.signals import let_others_run
from logic.engine.words import Buffer, Word, Words

Bytes = cython.p_uchar

NEWLINE: Final = 10
RETURN: Final = 13
SPACE: Final = 32
QUOTE: Final = 34
COMMA: Final = 44
MINUS: Final = 45
ZERO: Final = 48
MOST_DIGITS: Final = 18  # that surely fit in a word
INTEGER_BYTES: Final = 21
LAST_MARK: Final = NO_CODE - 1  # a column's texts are marked from here down, until they have codes
ROWS_BETWEEN_SIGNALS: Final = 1 << 16


class NotPlain(ValueError):
    """The file has something that only the general reader can judge."""


@cython.final
@cython.cclass
class Scanner:
    """Reads the rows from `position` on."""

    values: Values
    data: bytes
    position: Word
    width: Word
    cells: Vector
    table: Table  # numbers the texts, by column and hash
    keys: Vector
    waiting: Buffer  # the texts of a batch: for each its start, length, column and cell
    found: Buffer
    spans: Buffer  # for each of them: its start, length, column and mark
    texts: list[Any]  # by column

    def __init__(self, values: Values, data: bytes, position: Word) -> None:
        self.values = values
        self.data = data if data.endswith(b"\n") else data + b"\n"
        self.position = position
        self.width = 0
        self.cells = Vector(values.memory)
        self.table = Table(values.memory, 2)
        self.keys = Vector(values.memory, 2 * BATCH)
        self.found, self.spans, self.waiting = Buffer(), Buffer(), Buffer()
        self.found.extend(BATCH)
        self.texts = []

    def is_done(self) -> bool:
        return self.width > 0

    def text_count(self, column: int) -> int:
        return len(self.texts[column])

    def column(self, place: int, text_codes: Any) -> Any:
        """A column's codes, given those of its texts."""
        codes = self.cells.array[place : self.cells.size : self.width].copy()
        if len(text_codes):
            is_text = codes > LAST_MARK - len(text_codes)
            codes[is_text] = text_codes[LAST_MARK - codes[is_text]]
        return codes

    def scan(self, separator: str, width: Word) -> list[Any]:
        """For each column, its different cells that are not plain integers."""
        if len(separator.encode()) != 1 or separator in ' "\r\n' or width > BATCH:
            raise NotPlain
        self.width, self.texts = width, [[] for _ in range(width)]
        between: Word = ord(separator)
        data: Bytes = self.data  # type: ignore[assignment]
        size: Word = len(self.data)
        rows: Word = 0
        while self.position < size:
            if data[self.position] == NEWLINE or data[self.position] == RETURN:
                self.position += 1
                continue
            if self.waiting.size > 4 * (BATCH - width):
                self.mark_texts(data)
            self.row(data, size, between)
            rows += 1
            if not rows & (ROWS_BETWEEN_SIGNALS - 1):
                let_others_run()
        self.mark_texts(data)
        return self.texts

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def row(self, data: Bytes, size: Word, between: Word) -> Word:
        at: Word = self.position
        first: Word = self.cells.extend(self.width)
        waited: Word = self.waiting.size
        filled: Word = 0
        column: Word
        for column in range(self.width):
            while data[at] == SPACE:
                at += 1
            start: Word = at
            is_quoted: Word = data[at] == QUOTE
            if is_quoted:
                at = _closing_quote(data, at + 1, size) + 1
            else:
                while data[at] != between and data[at] != NEWLINE and data[at] != RETURN:
                    at += 1
            is_last: cython.bint = data[at] == NEWLINE or data[at] == RETURN
            if is_last != (column == self.width - 1) or not (is_last or data[at] == between):
                raise NotPlain
            filled += at - start - 2 * is_quoted
            code: Word = self.integer(data, start + is_quoted, at - is_quoted)
            if code == NO_CODE:
                entry: Word = self.waiting.extend(4)
                waiting: Words = self.waiting.words
                waiting[entry], waiting[entry + 1] = start, at - start
                waiting[entry + 2], waiting[entry + 3] = column, first + column
            self.cells.items[first + column] = code
            at += 1
        if not filled:
            self.cells.size, self.waiting.size = first, waited
        self.position = at
        return 0

    @cython.cfunc
    def integer(self, data: Bytes, start: Word, end: Word) -> Word:
        """The code of a cell that is written as an integer is, or else NO_CODE."""
        first: Word = start + (data[start] == MINUS)
        if not 0 < end - first <= MOST_DIGITS or (data[first] == ZERO and end - start > 1):
            return NO_CODE
        number: Word = 0
        i: Word
        for i in range(first, end):
            digit: Word = data[i] - ZERO
            if not 0 <= digit <= 9:
                return NO_CODE
            number = 10 * number + digit
        if first == start and number < FIRST_ENTRY:
            return number
        return self.values.number_code(WIDE, number if first == start else -number)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def mark_texts(self, data: Bytes) -> Word:
        """Each pass is a loop of its own, so that its cache misses overlap."""
        waiting: Words = self.waiting.words
        found: Words = self.found.words
        count: Word = self.waiting.size >> 2
        i: Word
        j: Word
        for i in range(count):
            hashed: Word = (waiting[4 * i + 2] + 1) * MULTIPLIER & HASH_MASK
            for j in range(waiting[4 * i], waiting[4 * i] + waiting[4 * i + 1]):
                hashed = ((hashed ^ hashed >> 29) + data[j]) * MULTIPLIER & HASH_MASK
            self.keys.items[2 * i], self.keys.items[2 * i + 1] = hashed >> 32, signed(hashed)
        self.table.number(self.keys.items, count, found, True)
        for i in range(count):
            if 4 * found[i] == self.spans.size:
                self.enter(waiting[4 * i], waiting[4 * i + 1], waiting[4 * i + 2])
        spans: Words = self.spans.words
        difference: Word = 0
        for i in range(count):
            span: Word = 4 * found[i]
            self.cells.items[waiting[4 * i + 3]] = spans[span + 3]
            difference |= spans[span + 1] ^ waiting[4 * i + 1]
            difference |= spans[span + 2] ^ waiting[4 * i + 2]
            found[i] = spans[span]
        for i in range(0 if difference else count):
            difference |= data[found[i]] ^ data[waiting[4 * i]] if waiting[4 * i + 1] else 0
        for i in range(0 if difference else count):
            for j in range(1, waiting[4 * i + 1]):
                difference |= data[found[i] + j] ^ data[waiting[4 * i] + j]
        if difference:
            raise NotPlain  # two texts have one hash
        self.waiting.size = 0
        return 0

    @cython.cfunc
    def enter(self, start: Word, length: Word, column: Word) -> cython.void:
        text: str = self.data[start : start + length].decode()
        texts: list[Any] = self.texts[column]
        word: Word
        for word in (start, length, column, LAST_MARK - len(texts)):
            self.spans.push(word)
        texts.append((text[1:-1].replace('""', '"') if text.startswith('"') else text).strip())


@cython.cfunc
@cython.exceptval(-1, check=False)
def _closing_quote(data: Bytes, at: Word, size: Word) -> Word:
    while at < size - 1:
        if data[at] == QUOTE and data[at + 1] != QUOTE:
            return at
        at += 1 + (data[at] == QUOTE)
    raise NotPlain


@cython.final
@cython.cclass
class Writer:
    """`spell` gives the cell of a constant, or `blank` does if that is empty.

    The constants of `array` are spelled at once and in order, which keeps to the cache.
    """

    values: Values
    cells: bytes
    starts: Buffer  # of the cells, by the constant's entry
    output: bytearray

    def __init__(self, values: Values, array: Any, spell: Callable[[Any], str], blank: str) -> None:
        self.values, self.starts, self.output = values, Buffer(), bytearray()
        needed: bytearray = bytearray(len(values))
        for start in range(0, len(array), ROWS_BETWEEN_SIGNALS):
            part = array[start : start + ROWS_BETWEEN_SIGNALS]
            np.frombuffer(needed, np.uint8)[part[part >= FIRST_ENTRY] - FIRST_ENTRY] = 1
        cells: bytearray = bytearray()
        entry: Word
        for entry in range(len(needed)):
            self.starts.push(len(cells))
            if needed[entry]:
                cell: str = spell(values.term(FIRST_ENTRY + entry)) or blank
                cells += cell.encode("utf-8", "surrogatepass")
        self.starts.push(len(cells))
        self.cells = bytes(cells)

    def lines(self, array: Any) -> str:
        """The text of these rows of codes."""
        codes: Vector = Vector(self.values.memory, array.size)
        np.copyto(codes.array[: array.size].reshape(array.shape), array)
        width: Word = array.shape[1]
        column: Word = 0
        at: Word = 0
        i: Word
        for i in range(codes.size):
            at = self.write(codes.items[i], at)
            column = 0 if column == width - 1 else column + 1
            output: Bytes = self.output
            output[at] = COMMA if column else NEWLINE
            at += 1
        return self.output[:at].decode(errors="surrogatepass")

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def write(self, code: Word, at: Word) -> Word:
        """Give where the cell ends. There is room for a byte there."""
        i: Word
        if code < FIRST_ENTRY:
            return _write_integer(self.room(at + INTEGER_BYTES), at, code)
        start: Word = self.starts.words[code - FIRST_ENTRY]
        length: Word = self.starts.words[code - FIRST_ENTRY + 1] - start
        source: Bytes = self.cells  # type: ignore[assignment]
        output: Bytes = self.room(at + length + 1)
        for i in range(length):
            output[at + i] = source[start + i]
        return at + length

    @cython.cfunc
    def room(self, size: Word) -> Bytes:
        if size > len(self.output):
            self.output += bytes(size)
        return self.output


@cython.cfunc
@cython.inline
@cython.cdivision(True)
@cython.exceptval(check=False)
def _write_integer(output: Bytes, at: Word, number: Word) -> Word:
    output[at] = MINUS
    at += number < 0
    number = abs(number)
    end: Word = at + 1
    power: Word = 10
    while power <= number:
        power *= 10
        end += 1
    i: Word
    for i in range(end - 1, at - 1, -1):
        output[i] = ZERO + number % 10
        number //= 10
    return end
