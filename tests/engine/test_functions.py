"""The evaluable functions against SWI-Prolog, on a grid of edge values."""

import itertools
import math
import subprocess
import sys
from fractions import Fraction

import gmpy2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic.engine.errors import PrologError
from logic.engine.functions import (
    FUNCTIONS,
    ArithmeticContext,
    compare_numbers,
    from_python,
    to_python,
)
from logic.syntax.terms import Term

INTEGERS = [0, 1, -1, 2, 7, -8, 64, 2**53 + 1, 2**63 - 1, 2**70 + 1, -(10**30), 10**400]
FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 0.1, 2.0**70, 1.7e308, 5e-324]
SPECIAL = [math.inf, -math.inf, math.nan]
RATIONALS = [Fraction(1, 2), Fraction(-1, 3), Fraction(7, 2), Fraction(-8, 27)]
GRID = INTEGERS + FLOATS + SPECIAL + RATIONALS

ORACLE = """
    prompt(_, ''), repeat, read(Goal-Result),
    (   Goal == end
    ->  !
    ;   catch((Goal, write_canonical(Result)), error(Formal, Context),
              (   write_canonical(Formal),
                  ( nonvar(Context), Context = context(Name/_, _) -> write(Name) ; true )
              )),
        nl, fail
    )
"""


def swipl(queries, flags=()):
    setup = "".join(f"set_prolog_flag({name}, {str(value).lower()}), " for name, value in flags)
    text = "".join(f"{query}.\n" for query in [*queries, "end-end"])
    command = ["swipl", "-g", setup + ORACLE, "-t", "halt"]
    return subprocess.check_output(command, input=text, text=True).splitlines()


def source(value):
    if isinstance(value, Term):
        return f"{value.name}({','.join(map(source, value.args))})"
    if isinstance(value, Fraction):
        return f"{source(value.numerator)}r{source(value.denominator)}"
    if isinstance(value, float):
        special = {"nan": "1.5NaN", "inf": "1.0Inf", "-inf": "-1.0Inf"}
        digits, e, exponent = repr(value).partition("e")
        return special.get(digits) or digits + ".0" * ("." not in digits) + e + exponent
    return str(gmpy2.mpz(value) if type(value) is int else value)


def expression(name, numbers):
    quoted = name.replace("\\", "\\\\")
    return f"'{quoted}'({', '.join(map(source, numbers))})".removesuffix("()")


def evaluate(context, name, *numbers):
    function = FUNCTIONS[name, len(numbers)]
    arguments = [context] * function.contextual + [
        from_python(number) if isinstance(number, Fraction) else number for number in numbers
    ]
    return to_python(function.compute(*arguments))


def outcome(context, name, numbers):
    try:
        return source(evaluate(context, name, *numbers))
    except PrologError as failure:
        formal, where = failure.term.args
        return source(formal) + (where.args[0].args[0] if isinstance(where, Term) else "")


def same(ours, theirs):
    if ours != theirs and all("." in text and text[-1].isdigit() for text in (ours, theirs)):
        return repr(float(ours)) == repr(float(theirs))
    # SWI-Prolog trips over an infinite culprit while it builds a type error.
    return ours == theirs or (ours.startswith("type_error") and ("Inf" in ours or "NaN" in ours))


def is_comparable(name, numbers):
    """Leave out results too large to print, and the places where SWI-Prolog has a fault."""
    if name in ("<<", ">>", "**", "^", "getbit"):
        return type(numbers[1]) is not int or abs(numbers[1]) < 100
    if name in ("max", "min"):
        return not all(abs(number) > sys.float_info.max for number in numbers)
    if name == "/":
        return numbers[0] == numbers[0] or numbers[1] != 10**400
    if name == "powm":
        return all(type(number) is int for number in numbers)
    return name not in ("erfc", "lgamma")


def test_every_function_of_swi_prolog_is_there():
    goal = "forall((current_arithmetic_function(H), functor(H, N, A)), format('~w ~w ', [N, A]))"
    words = swipl([f"{goal}-0"])[0].split()
    theirs = set(zip(words[:-1:2], map(int, words[1::2]), strict=True))
    assert theirs - set(FUNCTIONS) <= {("roundtoward", 2)}
    assert set(FUNCTIONS) <= theirs


@pytest.mark.parametrize(
    "flags",
    [
        {},
        {"iso": True},
        {"prefer_rationals": True},
        {"float_overflow": "infinity", "float_zero_div": "infinity", "float_undefined": "nan"},
    ],
    ids=str,
)
def test_results_and_errors_are_those_of_swi_prolog(flags):
    context = ArithmeticContext()
    for name, value in flags.items():
        setattr(context, name, value)
    cases = [
        (name, numbers)
        for (name, arity), function in FUNCTIONS.items()
        if function.pure and (function.contextual or not flags)
        for numbers in itertools.product(GRID, repeat=arity)
        if is_comparable(name, numbers)
    ]
    expected = swipl([f"(X is {expression(*case)})-X" for case in cases], flags.items())
    differences = [
        (case, ours, theirs)
        for case, theirs in zip(cases, expected, strict=True)
        if not same(ours := outcome(context, *case), theirs)
    ]
    assert not differences, differences[:5]


def test_mixed_kinds_compare_as_in_swi_prolog():
    pairs = list(itertools.product(GRID, repeat=2))
    queries = [
        f"(A = {source(a)}, B = {source(b)}, (A<B -> X = -1; A>B -> X=1; A=:=B -> X=0; X=2))-X"
        for a, b in pairs
    ]
    ours = [compare_numbers(from_python(a), from_python(b)) for a, b in pairs]
    assert ours == list(map(int, swipl(queries)))


@pytest.mark.parametrize("name", ["erfc", "lgamma"])
def test_special_functions_agree_with_the_standard_library(name):
    for x in (0.1, 3.5, 20.0):
        assert evaluate(ArithmeticContext(), name, x) == pytest.approx(getattr(math, name)(x))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(-(2**200), 2**200), st.integers(-70, 70))
def test_gmp_integers_give_the_same_results_as_python_integers(left, right):
    context = ArithmeticContext()
    for (name, arity), function in FUNCTIONS.items():
        if function.pure and arity in (1, 2):
            numbers = (left, right)[:arity]
            plain = outcome(context, name, numbers)
            for kinds in itertools.product((int, gmpy2.mpz), repeat=arity):
                mixed = [kind(number) for kind, number in zip(kinds, numbers, strict=True)]
                assert outcome(context, name, mixed) == plain


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("**", (9, 9**9)),
        ("^", (2, 10**400)),
        ("**", (Fraction(1, 3), -(10**9))),
        ("<<", (1, 2**40)),
        (">>", (1, -(2**70))),
        ("*", (2**600, 2**600)),
        ("lcm", (2**600, 3**400)),
        ("+", (Fraction(1, 2**600), Fraction(1, 3**400))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_result_past_the_size_limit_is_a_resource_error(name, numbers):
    context = ArithmeticContext()
    context.max_bits = 1000
    assert outcome(context, name, numbers).startswith("resource_error")


@pytest.mark.parametrize(
    ("name", "numbers"),
    [("/", (1, 3.0)), ("+", (0.1, 1)), ("sqrt", (2,)), ("**", (3, 0.5)), ("float", (2**53 + 1,))],
)
def test_directed_rounding_gives_the_two_neighbouring_floats(name, numbers):
    context = ArithmeticContext()
    context.float_rounding = "to_negative"
    below = evaluate(context, name, *numbers)
    context.float_rounding = "to_positive"
    assert evaluate(context, name, *numbers) == math.nextafter(below, math.inf)


def test_a_seed_repeats_the_random_numbers():
    def draws():
        context = ArithmeticContext()
        context.generator.seed(1)
        return [evaluate(context, "random", 3) for _ in range(50)]

    assert draws() == draws()
    assert set(draws()) == {0, 1, 2}


def test_ordinary_arithmetic_does_not_import_gmpy2():
    program = (
        "import sys; from logic.engine.functions import *;"
        "FUNCTIONS['**', 2].compute(ArithmeticContext(), 2, 200); print('gmpy2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
