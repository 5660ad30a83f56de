import os
import signal
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "logic"

# A background job starts with Ctrl-C ignored, and the tests that press it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


def source_only(folder):
    if not Path(folder).resolve().is_relative_to(PACKAGE):
        raise ImportError
    return FileFinder(folder, (SourceFileLoader, SOURCE_SUFFIXES))


if "LOGIC_UNCOMPILED" in os.environ:  # ignore the extension modules
    assert "logic" not in sys.modules
    sys.path_hooks.insert(0, source_only)
