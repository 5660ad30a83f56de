"""Compiles every module of the package that imports `cython`."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent))
from buildtools.declarations import stage, write_if_changed
from buildtools.patches import threaded, untraced

STAGING = Path("build", "staged")
HAS_GNU_C = sys.platform != "win32"
FLAGS = ["-O2", "-g0", "-fwrapv", "-fno-strict-aliasing", "-fno-plt"] if HAS_GNU_C else []
SANITIZED = "LOGIC_SANITIZE" in os.environ  # see `make sanitize`
if SANITIZED:
    FLAGS += ["-O1", "-g1", "-fsanitize=address", "-fno-omit-frame-pointer"]
DISPATCH = "logic.engine.dispatch"
INLINING = [
    *("--param=max-inline-insns-single=2000", "--param=large-function-growth=2000"),
    "--param=inline-unit-growth=500",
]
# Inline all into the one huge function, and do not merge its jumps back into one.
DISPATCH_FLAGS = [*INLINING, "-fno-gcse", "-fno-tree-vectorize"]
# These have a loop for each width of row.
SPECIALISED = {"logic.datalog.hashing", "logic.datalog.storage", "logic.probability.sequence_loops"}
PROPAGATORS = {"logic.fd.linear", "logic.fd.distinct", "logic.fd.propagation"}
WRITING = {  # loops over the characters of a `str`, worth a copy for each of its widths
    *("logic.syntax.spelling", "logic.syntax.writer"),
    *("logic.builtins.streams", "logic.builtins.formatter"),
}
RAISING = (
    "logic.builtins.",
    "logic.engine.arithmetic",
    "logic.engine.foreign",
    "logic.engine.services",
    "logic.engine.functions.",
)


def patch(extension: Extension, change: Callable[[str], str]) -> None:
    plain = Path(extension.sources[0])
    patched = plain.with_suffix(".patched.c")
    write_if_changed(patched, change(plain.read_text(encoding="utf-8")))
    extension.sources = [patched.as_posix()]


def tune(extension: Extension) -> None:
    """Give a module the changes and compiler options that it gains by."""
    name = extension.name
    if name.startswith(RAISING):
        patch(extension, untraced)
    if not HAS_GNU_C:
        return
    if name.endswith("_loops"):  # numerical code, worth vectorising
        extension.extra_compile_args += ["-O3", "-fno-wrapv"]
    if name == DISPATCH:
        patch(extension, threaded)
        extension.extra_compile_args += DISPATCH_FLAGS
    elif name in SPECIALISED:
        extension.extra_compile_args += [*INLINING, "-fpeel-loops"]
    elif name in PROPAGATORS:
        extension.extra_compile_args += INLINING
    elif name in WRITING:
        extension.extra_compile_args += ["-O3"]


if __name__ == "__main__":  # and not one of Cython's worker processes
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
    if HAS_GNU_C and not shutil.which(shlex.split(compiler)[0]):
        sys.exit(f"error: building logic needs a C compiler, and {compiler!r} was not found")
    staged = stage(Path("logic"), STAGING, SANITIZED)
    extensions = cythonize(
        [Extension(name, [source.as_posix()]) for name, source in staged.items()],
        include_path=[str(STAGING)],
        compiler_directives={"language_level": 3, "auto_pickle": False},
        nthreads=os.process_cpu_count(),
        quiet=True,
    )
    for extension in extensions:
        extension.extra_compile_args = [*FLAGS]
        tune(extension)
    setup(ext_modules=extensions, options={"build_ext": {"parallel": os.process_cpu_count()}})
