"""Puts a batch of texts to SWI-Prolog, and makes random terms to put."""

import subprocess
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from logic.syntax.operators import STANDARD, Operators
from logic.syntax.terms import String, Term, Var, prepend
from logic.syntax.writer import write_term

DECLARED = [
    (200, "xf", "squared"),
    (200, "yf", "++"),
    (700, "xf", "#"),
    (700, "xfx", "#"),
    (700, "xfx", "is a"),
    (200, "fy", "neg"),
    (650, "fx", "Not"),
    (600, "xfy", "or"),
    (500, "yfx", "→"),
]
OPERATORS = Operators(STANDARD)
for declaration in DECLARED:
    OPERATORS.define(*declaration)

DRIVER = r"""
main :- forall(case(Text), (catch(answer(Text), error(E, _), fault(E)), format("~n\x1e\~n"))).
fault(E) :- write('error: '), write_term(E, [quoted(true), ignore_ops(true)]).
term(Text, Term) :- term_string(Term, Text, [variable_names(Names)]), b_setval(names, Names).
write_named(Term, Options) :-
    b_getval(names, Named), term_variables(Term, Variables), maplist(anonymous, Variables, Others),
    append(Named, Others, Names), write_term(Term, [variable_names(Names)|Options]).
anonymous(Variable, '_' = Variable).
"""


def ask(body, texts):
    """What the goal `body` prints with `Text` bound to each text."""
    cases = "".join(f"case({[ord(character) for character in text]}).\n" for text in texts)
    operators = "".join(f":- op({p}, {kind}, '{name}').\n" for p, kind, name in DECLARED)
    answer = f"answer(Codes) :- string_codes(Text, Codes), ({body} -> true ; write(failed)).\n"
    with TemporaryDirectory() as folder:
        program = Path(folder, "oracle.pl")
        program.write_text(f":- encoding(utf8).\n{DRIVER}{answer}{cases}{operators}", "utf-8")
        goal = "set_stream(user_output, encoding(utf8)), main"
        command = ["swipl", "-f", "none", "-g", goal, "-t", "halt", program]
        done = subprocess.run(command, capture_output=True, check=True, stdin=subprocess.DEVNULL)
    answers = done.stdout.decode().split("\n\x1e\n")[:-1]
    assert len(answers) == len(texts), done.stderr
    return answers


def canonical(term):
    return write_term(term, quoted=True, ignore_ops=True)


def differences(texts, ours, theirs):
    return [row for row in zip(texts, ours, theirs, strict=True) if row[1] != row[2]]


words = str.split
VARIABLES = [Var("X"), Var("Y"), Var("_Z")]
ATOMS = [
    *words("a b foo A _x [] {} ! ; , | @ .. . /* -"),
    *words("+ * \\+ :- = mod dynamic $ \\ é Éa 日本 ( 1 ' \""),
    *("", " ", "a b", "\n", "\x01", "\xa0", "a\\b", "²", "a²", "नमस्ते"),
    *(name for _, _, name in DECLARED),
]
NUMBERS = [0, 1, -1, 42, 10**30, -(10**30), 1.0, -2.5, -0.0, 1e-7, 1e100, Fraction(-1, 3)]
UNARY = [*words("- - + \\ \\+ :- dynamic $ {} f neg Not squared ++ # $VAR")]
BINARY = [
    *words(", , ; | -> :- = - - + * ^ ** : mod is f or → # [|]"),
    "is a",
]


def random_term(random, depth):
    def parts(count):
        return [random_term(random, depth - 1) for _ in range(count)]

    match random.randrange(4 if depth <= 0 else 16):
        case 0 | 1:
            return random.choice(ATOMS)
        case 2:
            return random.choice(NUMBERS)
        case 3:
            return random.choice([*VARIABLES, [], String(random.choice(ATOMS))])
        case 4 | 5 | 6 | 7:
            return Term(random.choice(UNARY), *parts(1))
        case 8:
            return Term(random.choice([*UNARY, *BINARY]), *parts(random.choice([0, 3])))
        case 9:
            return parts(random.randrange(5))
    name = random.choice(BINARY)
    return prepend(parts(1), *parts(1)) if name == "[|]" else Term(name, *parts(2))
