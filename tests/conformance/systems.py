"""Run one program in this engine and in SWI-Prolog, and say where they differ."""

import atexit
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

ROOT = Path(__file__).parents[2]
SECONDS = 30
START_UP_SECONDS = 60
CASE_MARK = "\n\x1e"
ALL_CASES = "conformance_run"


class System:
    """A Prolog system in a child process, started on first use and again after it is lost."""

    def __init__(self, name):
        self.name = name
        self.process = None
        atexit.register(self.stop)

    def stop(self):
        if self.process:
            with self.process:
                self.process.kill()
        self.process = None

    def run(self, program, goal=ALL_CASES, seconds=SECONDS):
        """What a goal prints after loading a program (a Path, or text), and how it broke if so."""
        if isinstance(program, str):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "program.pl")
                path.write_text(program, encoding="utf-8")
                return self.run(path, goal, seconds)
        reply = self.ask({"path": str(program.resolve()), "goal": goal, "seconds": seconds})
        if reply["status"] == 0:
            return reply["output"]
        late = reply["status"] == -signal.SIGALRM
        fate = f"took over {seconds} s" if late else f"ended with status {reply['status']}"
        return f"{reply['output']}\n[{self.name} {fate}]\n{reply['errors'][-2000:]}"

    def ask(self, request):
        if not self.process or self.process.poll() is not None:
            self.stop()
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.conformance.server", self.name],
                cwd=ROOT,
                env=os.environ | {"LC_ALL": "C.UTF-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        print(json.dumps(request), file=self.process.stdin, flush=True)
        patience = request["seconds"] + START_UP_SECONDS
        ready = select.select([self.process.stdout], [], [], patience)[0]
        line = self.process.stdout.readline() if ready else ""
        if not line:
            self.stop()
            raise RuntimeError(f"the process that runs {self.name} died or hung")
        return json.loads(line)


SWIPL = System("swipl")
OURS = System("ours")
COLLECTING = System("collecting")  # ours, with a garbage collection at every call


def differences(expected, found):
    """A report for each case whose two transcripts differ."""
    reports = []
    cases = zip_longest(expected.split(CASE_MARK), found.split(CASE_MARK))
    for index, (theirs, ours) in enumerate(cases):
        if theirs != ours:
            name = (theirs or ours or "").partition("\n")[0] if index else "loading"
            sides = (("swipl", theirs), ("ours", ours))
            reports.append(f"case {name}" + "".join(side(*pair, name) for pair in sides))
        if theirs is None or ours is None:
            break
    return reports


def side(system, transcript, name):
    if transcript is None:
        return f"\n  {system:6}never came this far"
    lines = transcript.removeprefix(name + "\n")[:3000].splitlines()
    return f"\n  {system:6}" + "\n        ".join(lines)


def assert_conforms(program, system=OURS):
    """Every `case(Name, Goal)` of the program has the same answers, output and error in both."""
    expected = SWIPL.run(program)
    assert CASE_MARK in expected, f"SWI-Prolog ran no case:\n{expected}"
    reports = differences(expected, system.run(program))
    if reports:
        raise AssertionError(f"{len(reports)} cases differ:\n" + "\n".join(reports))
