"""Checks an installed copy, from outside the checkout: python tests/smoke.py"""

import subprocess
import sys
from pathlib import Path

from logic import KnowledgeBase
from logic.engine import dispatch

assert not dispatch.__file__.endswith(".py"), "the engine is not compiled"
command = [Path(sys.executable).with_name("logic"), "query", "kb/family.pl", "ancestor(tom, X)"]
assert subprocess.check_output(command, text=True).startswith("X = bob")

kb = KnowledgeBase()
kb.consult("kb/loops.pl")
assert all(kb.holds("i", strategy=strategy) for strategy in ("bfs", "datalog"))
for library in "automata clpfd learn mdp optimize probability sat search".split():
    kb.holds(f"use_module(library({library}))")
assert kb.once("X * X #= 49, X #> 0, label([X])")["X"] == 7
print("ok")
