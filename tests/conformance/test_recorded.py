"""Whole programs, each with a goal and what `swipl -g Goal -t halt` printed for it."""

import io
import json
from pathlib import Path

import pytest

from repl.main import main

LINES = Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()
CASES = [json.loads(line) for line in LINES]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_program_prints_what_it_does_in_swi_prolog(case, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("case.pl").write_text(case["program"], encoding="utf-8", newline="")
    monkeypatch.setattr("sys.argv", ["logic", "-q", "-g", case["goal"], "-t", "halt", "case.pl"])
    monkeypatch.setattr("sys.stdin", io.StringIO())
    status = main()
    assert (capfd.readouterr().out, status) == (case["stdout"], 0)
