"""Streams over binary Python files."""

import codecs
import errno
import os
import weakref
from typing import Any

import cython

from logic.builtins.streams import ENCODINGS, Stream, io_error
from logic.engine.errors import PrologError, error
from logic.syntax.terms import Term, Var

BLOCK_SIZE = 1 << 14
OPEN_MODES = {"read": "rb", "write": "wb", "append": "ab", "update": "wb"}


def file_error(cause: OSError, action: str, kind: str, name: Any) -> PrologError:
    """The error term for an operation that the operating system refused."""
    if cause.errno in (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST):
        formal: Any = Term("existence_error", kind, name)
    elif cause.errno in (errno.EMFILE, errno.ENFILE):
        formal = Term("resource_error", "max_files")
    elif cause.errno == errno.ENAMETOOLONG:
        formal = Term("representation_error", "max_path_length")
    else:
        formal = Term("permission_error", action, kind, name)
    return error(formal, Term("context", Var(), cause.strerror or str(cause)))


@cython.cclass
class FileStream(Stream):
    """Reads or writes a buffered binary file."""

    file: Any
    decoder: Any

    def __init__(self, file: Any, mode: str, encoding: str = "utf8") -> None:
        self.begin(mode, encoding)
        self.file = file
        self.decoder = self._new_decoder()

    def _new_decoder(self) -> codecs.IncrementalDecoder:
        return codecs.getincrementaldecoder(self.codec)("surrogateescape")

    def device(self) -> Any:
        return self.file

    @cython.ccall
    def fetch(self) -> str:
        try:
            while True:
                data = self.file.read1(BLOCK_SIZE)
                text: str = self.decoder.decode(data, final=not data)
                if text or not data:
                    return text
        except (OSError, ValueError) as cause:
            raise io_error("read", self, cause) from None

    @cython.ccall
    def emit(self, text: str) -> None:
        try:
            self.file.write(self.encode(text))
        except (OSError, ValueError) as cause:
            raise io_error("write", self, cause) from None
        if self.buffering != "full" and (self.buffering == "false" or "\n" in text):
            self.flush()

    def flush(self) -> None:
        try:
            self.file.flush()
        except OSError as cause:
            raise io_error("write", self, cause) from None

    def close(self) -> None:
        Stream.close(self)
        try:
            self.file.close()
        except OSError as cause:
            raise io_error("write", self, cause) from None

    def can_seek(self) -> bool:
        return bool(self.file.seekable())

    def seek(self, offset: int, whence: int) -> int:
        if not self.can_seek():
            return Stream.seek(self, offset, whence)
        reached: int = self.file.seek(offset, whence)
        self.decoder.reset()
        self.restart("")
        return reached

    def set_encoding(self, encoding: str) -> None:
        unread = self.pending().encode(self.codec, "surrogateescape") + self.decoder.getstate()[0]
        Stream.set_encoding(self, encoding)
        self.decoder = self._new_decoder()
        try:
            self.restart(self.decoder.decode(unread))
        except UnicodeDecodeError as cause:
            raise io_error("read", self, cause) from None

    def take_byte_order_mark(self) -> None:
        """If the input starts with a mark, skip it and use the encoding that it names."""
        start = self.file.peek(3)
        for encoding in ("utf8", "utf16le", "utf16be"):
            mark = "\ufeff".encode(ENCODINGS[encoding][0])
            if start.startswith(mark):
                self.position.offset = len(self.file.read(len(mark)))
                self.set_encoding(encoding)
                self.bom = True

    def put_byte_order_mark(self) -> None:
        if self.unit != 1:
            self.emit("\ufeff")
            self.position.offset = len(self.encode("\ufeff"))
            self.bom = True


def open_file(path: str, mode: str, encoding: str = "utf8") -> FileStream:
    def opener(path: str, flags: int) -> int:
        return os.open(path, flags & ~os.O_TRUNC if mode == "update" else flags, 0o666)

    try:
        file = open(path, OPEN_MODES[mode], opener=opener)  # noqa: SIM115
    except OSError as cause:
        raise file_error(cause, "open", "source_sink", path) from None
    stream = FileStream(file, mode, encoding)
    stream.file_name = path
    # Left to Python's collector, a file that was never closed could lose what it has buffered.
    weakref.finalize(stream, file.close)
    return stream
