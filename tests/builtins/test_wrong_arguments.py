import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_any_arguments_give_success_failure_or_a_prolog_error(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.builtins.wrong_arguments", "30", "1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert done.stdout == ""
