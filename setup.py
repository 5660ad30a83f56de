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


COMPILER = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
if HAS_GNU_C and not shutil.which(shlex.split(COMPILER)[0]):
    sys.exit(f"error: building logic needs a C compiler, and {COMPILER!r} was not found")

extensions = cythonize(
    [
        Extension(name, [source.as_posix()], extra_compile_args=FLAGS)
        for name, source in stage(Path("logic"), STAGING, SANITIZED).items()
    ],
    include_path=[str(STAGING)],
    compiler_directives={"language_level": 3, "auto_pickle": False},
    quiet=True,
)
for extension in extensions:
    if extension.name.endswith("_loops") and HAS_GNU_C:  # numerical code, worth vectorising
        extension.extra_compile_args = [*FLAGS, "-O3", "-fno-wrapv"]
    if extension.name == DISPATCH and HAS_GNU_C:
        patch(extension, threaded)
        extension.extra_compile_args = FLAGS + DISPATCH_FLAGS
    elif extension.name.startswith(RAISING):
        patch(extension, untraced)
    elif extension.name in SPECIALISED and HAS_GNU_C:
        extension.extra_compile_args = [*extension.extra_compile_args, *INLINING, "-fpeel-loops"]
    elif extension.name in PROPAGATORS and HAS_GNU_C:
        extension.extra_compile_args = FLAGS + INLINING

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
