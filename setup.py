"""Compiles every module of the package that imports `cython`."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent))
from buildtools.declarations import stage

STAGING = Path("build", "staged")
FLAGS = [] if sys.platform == "win32" else ["-O2", "-g0", "-fwrapv", "-fno-strict-aliasing"]

extensions = [
    Extension(name, [source.as_posix()], extra_compile_args=FLAGS)
    for name, source in stage(Path("logic"), STAGING).items()
]
setup(
    ext_modules=cythonize(
        extensions,
        include_path=[str(STAGING)],
        compiler_directives={"language_level": 3, "auto_pickle": False},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
