from random import Random

from logic.syntax.layout import portray_clause
from logic.syntax.reader import read_term
from logic.syntax.terms import String, Term, Var
from tests.syntax.oracle import OPERATORS, ask, canonical, differences

SAMPLE = 800
VARIABLES = [Var(f"V{number}") for number in range(30)]


def random_data(random, depth):
    def parts():
        return [random_data(random, depth - 1) for _ in range(random.randint(1, 4))]

    match random.randrange(4 if depth <= 0 else 10):
        case 0 | 1:
            return random.choice(VARIABLES)
        case 2:
            return random.choice(["a", "B c", "-", [], -1, 2.5, String("s")])
        case 3:
            return "x" * random.randint(1, 30)
        case 4 | 5:
            return parts()
        case 6:
            name = random.choice(["-", "=", ",", ":-", "[|]", "mod"])
            return Term(name, parts()[0], random.choice(VARIABLES))
    return Term("f", *parts())


def random_goal(random, depth):
    def goal():
        return random_goal(random, depth - 1)

    def data():
        return random_data(random, 2)

    match random.randrange(4 if depth <= 0 else 14):
        case 0:
            return random.choice(["!", "true", "go", *VARIABLES[:1]])
        case 1:
            return Term(random.choice(["=", "is", "\\=="]), data(), data())
        case 2 | 3:
            return Term("goal", *(data() for _ in range(random.randint(1, 3))))
        case 4:
            return Term(random.choice(["\\+", "\\+", "once", "{}"]), goal())
        case 5:
            return Term(random.choice(["findall", "catch", "bagof"]), data(), goal(), data())
        case 6:
            return (
                Term("forall", goal(), goal()) if random.random() < 0.5 else Term(":", "m", goal())
            )
    return Term(random.choice([",", ",", ",", ";", ";", "->", "->", "*->"]), goal(), goal())


def random_clause(random):
    head, body = Term("head", random_data(random, 2)), random_goal(random, 3)
    rules = [Term(neck, head, body) for neck in (":-", ":-", ":-", "-->", "=>")]
    return random.choice([*rules, head, body, Term(":-", body)])


def test_clauses_are_laid_out_as_swi_prolog_lays_them_out():
    random = Random(1)
    clauses = [random_clause(random) for _ in range(SAMPLE)]
    texts = [canonical(clause) for clause in clauses]
    texts += [":- module(m, [a/1, b//2])", ":- dynamic a/1", "a :- dynamic(b), (c :- d)", "a = @"]
    ours = [portray_clause(read_term(text)[0], OPERATORS) for text in texts]
    assert differences(texts, ours, ask("term(Text, T), portray_clause(T)", texts)) == []


def test_given_variable_names_are_kept_and_not_used_again():
    term, variables = read_term("f(X, Y, Y, Z)")
    assert portray_clause(term, variable_names={variables["X"]: "A"}) == "f(A, B, B, _).\n"


def test_deep_and_long_clauses_are_laid_out_so_that_they_read_back():
    for wrap in ("f({})", "[{}]", "\\+ ({})", "a,{}", "a;{}", "({});a", "{{{}}}"):
        before, after = wrap.format("@").split("@")
        clause = read_term("head :- " + before * 3000 + "x" + after * 3000)[0]
        assert read_term(portray_clause(clause))[0] == clause
