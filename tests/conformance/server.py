"""A child process that holds one Prolog system, warmed up, and runs programs on request.

Each program runs in a fork, so it sees no other's clauses, flags or operators, and its crash or
endless loop ends only that fork. Requests and replies are lines of JSON.
"""

import json
import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path

DRIVER = Path(__file__).with_name("driver.pl").resolve()
WARM_UP = "with_output_to(string(_), conformance_case(up, (write(_), length(_, 1))))"


def swipl():
    from pyswip import Prolog

    def call(goal):
        list(Prolog.query(goal, maxresult=1))

    call("set_prolog_gc_thread(false)")
    call("set_prolog_flag(encoding, utf8), set_stream(user_output, encoding(utf8))")
    for library in "lists", "apply", "error", "aggregate":
        call(f"use_module(library({library}), [])")
    Prolog.consult(DRIVER)

    def run(path, goal):
        Prolog.consult(path)
        call(f"\\+ \\+ ({goal}) -> flush_output ; flush_output")

    return run


def ours(collect_always=False):
    import logic

    kb = logic.KnowledgeBase()
    kb.consult(DRIVER)
    kb.holds(WARM_UP)  # loads the libraries that every program needs
    kb.program.collect_always = collect_always

    def run(path, goal):
        kb.consult(path)
        kb.once(f"\\+ \\+ ({goal}) -> flush_output ; flush_output")

    return run


def in_fork(run, folder, path, goal, seconds):
    """Never returns. The standard streams become files in the folder."""
    try:
        os.chdir(folder)
        for descriptor, name in enumerate([os.devnull, ".output", ".errors"]):
            os.dup2(os.open(name, os.O_RDWR | os.O_CREAT), descriptor)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)
        run(path, goal)
        sys.stdout.flush()
        os._exit(0)
    except BaseException:
        sys.stdout.flush()
        traceback.print_exc()
    finally:
        os._exit(1)


def answer(run, request):
    with tempfile.TemporaryDirectory() as folder:
        process = os.fork()
        if not process:
            in_fork(run, folder, **request)
        status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
        output, errors = (
            Path(folder, name).read_bytes().decode(errors="replace")
            for name in (".output", ".errors")
        )
    return {"status": status, "output": output, "errors": errors}


if __name__ == "__main__":
    system = {"swipl": swipl, "ours": ours, "collecting": lambda: ours(True)}[sys.argv[1]]()
    for line in sys.stdin:
        print(json.dumps(answer(system, json.loads(line))), flush=True)
