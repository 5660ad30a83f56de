import random
from itertools import product

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError, Term, TooLarge, sat
from logic.engine.query import Budget
from logic.sat.counting import count_models

MEANINGS = {
    "&": lambda a, b: a and b,
    "|": lambda a, b: a or b,
    "^": lambda a, b: a != b,
    "->": lambda a, b: b or not a,
    "<->": lambda a, b: a == b,
}
C10 = [[1, 2, -3], [-1, 3], [-2, 3], [-1, -2], [1, 2, 3]]


def random_formula(choose, depth):
    if depth == 0:
        name = choose.choice([*"pqrst" * 3, "true", "false"])
        return name, lambda model: model.get(name, name == "true")
    sign = choose.choice([*MEANINGS, "~"])
    (a, f), (b, g) = (random_formula(choose, choose.randrange(depth)) for _ in "ab")
    if sign == "~":
        return f"~{a}", lambda model: not f(model)
    return f"({a} {sign} {b})", lambda model: MEANINGS[sign](f(model), g(model))


def rows(models):
    return sorted(tuple(model.values()) for model in models)


def check_refutation(proof, clauses=None):
    for number, step in enumerate(proof.steps, 1):
        if step.parents:
            first, second = (set(proof.steps[parent - 1].clause) for parent in step.parents)
            pivot = step.pivot if step.pivot in first else -step.pivot
            assert (max(step.parents) < number, -pivot in second) == (True, True)
            assert set(step.clause) == (first - {pivot}) | (second - {-pivot})
        else:
            assert set(step.clause) in map(set, clauses or proof.clauses.clauses)
    assert proof.steps[-1].clause == ()


def test_every_question_agrees_with_brute_force():
    for seed in range(250):
        text, holds = random_formula(random.Random(seed), 6)
        formula = sat.formula(text)
        names = formula.atoms
        every = [
            dict(zip(names, v, strict=True)) for v in product((False, True), repeat=len(names))
        ]
        expected = rows(filter(holds, every))
        assert [row[-1] for row in sat.truth_table(text).rows] == list(map(holds, every))
        assert list(map(formula.evaluate, every)) == list(map(holds, every))
        assert rows(sat.models(text)) == rows(sat.models(sat.cnf(text))) == expected
        assert rows(sat.models(str(formula))) == expected
        assert sat.count(text) == count_models(sat.tseitin(text), Budget()) == len(expected)
        assert sat.is_valid(text) == (len(expected) == len(every))
        proof = sat.refute(text)
        assert (proof is None) == bool(expected)
        if proof is not None:
            check_refutation(proof)


@pytest.mark.parametrize(
    ("word", "column"),
    [("and", "FFFT"), ("or", "FTTT"), ("implies", "TTFT"), ("iff", "TFFT"), ("xor", "FTTF")],
)
def test_the_connectives_have_their_truth_tables(word, column):
    for source in (f"P {word} Q", f"P {word.upper()} Q", Term(word, "P", "Q")):
        assert "".join("FT"[row[-1]] for row in sat.truth_table(source).rows) == column


def test_a_biconditional_has_three_clauses_and_its_known_consequences():
    rule = "B ↔ (P ∨ Q)"  # noqa: RUF001
    assert str(sat.cnf(rule)) == "(~B | P | Q) & (B | ~P) & (B | ~Q)"
    assert str(sat.cnf("(P → Q) → R")) == "(P | R) & (~Q | R)"
    assert sat.count(rule) == 4
    assert sat.entails([rule, "¬B"], "¬P ∧ ¬Q")
    assert sat.entails([rule, "B"], "P | Q")
    assert sat.counter_model([rule, "B"], "P") == {"B": True, "P": False, "Q": True}
    check_refutation(sat.prove([rule, "~B"], "~P"))


def test_five_clauses_have_two_models_and_a_sixth_leaves_none():
    found = [{n for n in model if model[n]} for model in sat.models(sat.CNF(C10))]
    assert sorted(found, key=min) == [{1, 3}, {2, 3}]
    assert sat.solve(sat.CNF([*C10, [-3]])) is None
    check_refutation(sat.refute(sat.CNF([*C10, [-3]])), [*C10, [-3]])


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("~a & b | c -> d <-> e", "((((~a) & b) | c) -> d) <-> e"),
        ("a -> b -> c", "a -> (b -> c)"),
        ("a | b ^ c & d", "a | (b ^ (c & d))"),
        ("!a && b || -c => d <=> e", "~a & b | ~c -> d <-> e"),
        ("nothing or\n order <- android", 'android -> "nothing" | "order"'),
    ],
)
def test_connectives_bind_as_usual(text, same):
    assert sat.formula(text) == sat.formula(same)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p & ", "column 4: expected a name, a negation or '.', found the end"),
        ("", "column 1: expected a name"),
        ("(p | q", "column 7: expected a connective or '.', found the end"),
        ("p q", "column 3: expected a connective, found 'q'"),
        ("p)", "column 2: expected a connective, found '.'"),
        ("p &\n q # r", "line 2, column 4: '#' has no meaning"),
    ],
)
def test_a_malformed_formula_is_an_error_with_its_place(text, message):
    with pytest.raises(sat.FormulaError, match=message):
        sat.formula(text)


def test_deep_and_shared_formulas_are_no_trouble():
    deep = sat.formula("~(p & " * 5000 + "q" + ")" * 5000)
    assert sat.formula(str(deep)) == deep
    assert sat.equivalent(deep, sat.cnf(deep))
    (shared,) = sat.atoms("p")
    for _ in range(100):
        shared = (shared & shared) | shared
    assert (sat.count(shared), str(sat.cnf(shared))) == (1, "p")


def test_counts_are_exact_far_past_what_could_be_listed():
    chain = sat.CNF([[-n, -n - 1] for n in range(1, 300)])
    before, fibonacci = 1, 2
    for _ in range(299):
        before, fibonacci = fibonacci, before + fibonacci
    assert sat.count(chain) == fibonacci


def test_limits_of_size_are_refused():
    wide = " | ".join(f"a{i} & b{i}" for i in range(40))
    with pytest.raises(TooLarge, match="tseitin"):
        sat.cnf(wide)
    with pytest.raises(TooLarge, match="20 atoms"):
        sat.truth_table(wide)
    assert sat.count(wide) == 4**40 - 3**40


def pigeons(holes):
    somewhere = [[holes * p + h + 1 for h in range(holes)] for p in range(holes + 1)]
    alone = [[-a[h], -b[h]] for a in somewhere for b in somewhere if a < b for h in range(holes)]
    return sat.CNF(somewhere + alone)


def test_a_proof_replays_what_the_solver_learned():
    check_refutation(sat.refute(pigeons(5)), pigeons(5).clauses)


@pytest.mark.parametrize("limit", [{"steps": 100}, {"timeout": 0.05}])
@pytest.mark.parametrize("question", [sat.solve, sat.count, sat.refute])
def test_a_spent_budget_is_not_unsatisfiable(question, limit):
    with pytest.raises(BudgetExceeded):
        question(pigeons(14), **limit)


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase(sandbox=True)
    kb.load(":- use_module(library(sat)).")
    return kb


@pytest.mark.parametrize(
    "goal",
    [
        "findall(X-Y, sat(X xor Y), L), msort(L, [false-true, true-false])",
        "findall(M, sat(p and not q(1), M), [[p=true, q(1)=false]])",
        'sat_count("B <-> P | Q", 4), satisfiable([p, (p -> q)]), \\+ satisfiable(p and not p)',
        "valid(p or not p), \\+ valid(p), equivalent(not (p and q), not p or not q)",
        'entails([b iff p or q, not b], not p), entails("a & b", "a")',
        "counter_model([b iff p or q, b], p, [b=true, p=false, q=true])",
        "cnf((p implies q) implies r, [[p, r], [not q, r]])",
        "tseitin(a and b or c, Cs), clauses_formula(Cs, F), sat_count(F, 5)",
        'parse_formula("~a & b & true -> c", not a and b and true implies c)',
        "truth_table(not p, [p], [[false]-true, [true]-false])",
        "resolution_proof([p, p implies q], q, S), last(S, step(5, [], resolvent(_, _, _)))",
        "\\+ resolution_proof(p, q, _)",
    ],
)
def test_the_library_answers_the_same_questions(kb, goal):
    assert kb.holds(goal)


@pytest.mark.parametrize(
    ("goal", "message"),
    [('valid("p &")', "expected a name"), ("valid(p or 3)", "formula"), ("read_dimacs(f, _)", "")],
)
def test_the_library_refuses_bad_input(kb, goal, message):
    with pytest.raises(PrologError, match=message or "sandbox"):
        kb.holds(goal)


def test_the_solvers_in_prolog_agree_with_python_sat():
    kb, choose = KnowledgeBase(), random.Random(1)
    kb.consult("kb/dpll.pl")
    for size in range(1, 40):
        numbers = [
            [choose.choice([n, -n]) for n in choose.sample(range(1, 7), 3)] for _ in range(size)
        ]
        clauses = [[n if n > 0 else Term("not", -n) for n in clause] for clause in numbers]
        formula = sat.CNF(numbers).to_formula()
        assert len(list(kb.query("generate_and_test(C, _)", C=clauses))) == sat.count(formula)
        answer = kb.once("dpll(C, Model)", C=clauses)
        assert (answer is not None) == sat.is_satisfiable(formula)
        assert answer is None or all(set(clause) & set(answer["Model"]) for clause in clauses)
