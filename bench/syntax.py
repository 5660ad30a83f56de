"""Reading and writing terms, beside SWI-Prolog."""

import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import RUNS, Row
from logic.syntax.reader import END_OF_FILE, Reader
from logic.syntax.writer import write_term

COUNT = 100_000
SHAPES = {
    "facts": "edge(node{n}, {n}, 'Label {n}').\n",
    "rules": 'p{n}([X|Xs], N, "s") :- X > 1.5, M is N*{n} + 1, (q(Xs) -> r(M) ; \\+ s).\n',
}
PEER = """
timed(Goal) :- T0 is cputime, once(Goal), T is cputime - T0, writeln(T).
main(File) :-
    open(File, read, In), timed((repeat, read(In, Term), Term == end_of_file)),
    read_file_to_terms(File, Terms, []), open_null_stream(Out), timed(writeq(Out, Terms)).
"""


def best_time(job: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def peer_times(text: str) -> tuple[float, float]:
    """SWI-Prolog's best times to read the text and to write its terms."""
    with TemporaryDirectory() as folder:
        Path(folder, "peer.pl").write_text(PEER)
        Path(folder, "terms.pl").write_text(text)
        command = ["swipl", "-g", "main('terms.pl')", "-t", "halt", "peer.pl"]
        runs = [subprocess.check_output(command, cwd=folder).split() for _ in range(RUNS)]
    return min(float(run[0]) for run in runs), min(float(run[1]) for run in runs)


def compare(name: str, text: str) -> Iterator[Row]:
    def terms() -> Iterator[object]:
        return iter(Reader(text).read, END_OF_FILE)

    reading, writing = peer_times(text)
    ours = best_time(lambda: sum(1 for _ in terms()))
    yield Row(f"read {COUNT:,} {name}", "SWI-Prolog", ours, reading)
    clauses = list(terms())
    ours = best_time(lambda: write_term(clauses, quoted=True, numbervars=True))
    yield Row(f"write {COUNT:,} {name}", "SWI-Prolog", ours, writing)


def rows() -> Iterator[Row]:
    for name, shape in SHAPES.items():
        yield from compare(name, "".join(shape.format(n=n) for n in range(COUNT)))
