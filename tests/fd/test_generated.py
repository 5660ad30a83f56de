"""Each propagator's solutions, against brute force and SWI-Prolog."""

import os

import pytest

from logic import KnowledgeBase
from tests.conformance.systems import assert_conforms
from tests.fd.generated import KINDS, Generator

MODELS = int(os.environ.get("MODELS", "12"))
# Near zero; in bitmaps; with gaps; across the edge of a machine word; far beyond it.
SCALES = [(0, 1), (0, 40), (0, 10**6), (2**60 - 2, 1), (-(2**60), 1), (10**30, 10**29)]
OPTIONS = ["[]", "[ff]", "[ffc,down]", "[min,bisect]", "[max,enum]", "[down,bisect]"]


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase()
    kb.load(":- use_module(library(clpfd)).")
    return kb


@pytest.mark.parametrize("kind", KINDS)
def test_the_solutions_are_those_of_brute_force(kb, kind):
    scales = [SCALES[0]] * 3 + (SCALES[1:] if kind not in ("circuit", "reified") else [])
    for seed in range(MODELS * len(scales)):
        goal, solutions = Generator(seed, *scales[seed % len(scales)]).model(kind)
        options = OPTIONS[seed // len(scales) % len(OPTIONS)]
        kb.program.collect_always = seed % 7 == 0
        query = f"findall([A,B,C,D], ({goal}, labeling({options}, [A,B,C,D])), Found)"
        found = kb.once(query, timeout=5)["Found"]
        assert (found if options == "[]" else sorted(found)) == solutions, query


@pytest.mark.parametrize("kind", KINDS)
def test_the_residual_goals_have_the_same_solutions(kb, kind):
    for seed in range(2 * MODELS):
        goal, solutions = Generator(-seed, *SCALES[seed % 4 // 3]).model(kind)
        again = "copy_term([A,B,C,D], Copy, Goals), maplist(call, Goals), label(Copy)"
        query = f"findall(Copy, ({goal}, {again}), Found)"
        assert kb.once(query, timeout=5)["Found"] == solutions, query


def test_the_solutions_are_those_of_swi_prolog():
    lines = [":- use_module(library(clpfd))."]
    for kind in KINDS:
        for seed in range(MODELS // 2):
            goal, _ = Generator(seed, has_powers=False).model(kind)
            found = f"findall([A,B,C,D], ({goal}, label([A,B,C,D])), Found)"
            lines += [
                f"case({kind}({seed}), {kind}({seed}, _)).",
                f"{kind}({seed}, Found) :- {found}.",
            ]
    assert_conforms("\n".join([lines[0], *lines[1::2], *lines[2::2]]))
