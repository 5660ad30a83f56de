"""Run SWI-Prolog's own plunit tests here, from where Debian's swi-prolog-test installs them.

python -m tests.conformance.their_tests FOLDER, where FOLDER holds core/ and library/
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

LOGIC = Path(sys.executable).with_name("logic")
# Files about what is left out, or about SWI-Prolog's own compiler, collector and debugger.
LEFT_OUT = """answer arithfunc body_index cgc debug det_decl dict env factorize fastrw intercept jit
    lazy_lists lco limit locale moved_ubody prolog_clause prolog_listen qcall qq scan_options
    settings signals source_info thread thread_pool tmp_module undo url varprops""".split()


def tally(path):
    """The numbers of tests that pass and that fail."""
    with tempfile.TemporaryDirectory() as folder:
        command = [LOGIC, "-g", "ignore(run_tests)", "-t", "halt", path]
        done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
    summary = done.stderr.splitlines()[-1]
    counts = (re.search(rf"(\d+) (tests? )?{word}", summary) for word in ("passed", "failed"))
    return [int(count[1]) if count else 0 for count in counts]


if __name__ == "__main__":
    passed = run = 0
    for part in ("attvar", "core", "library"):
        for path in sorted(Path(sys.argv[1], part).glob("test_*.pl")):
            if path.stem.removeprefix("test_") not in LEFT_OUT:
                good, bad = tally(path)
                passed, run = passed + good, run + good + bad
                print(f"{part}/{path.name}: {good} of {good + bad}", flush=True)
    print(f"{passed} of {run}")
