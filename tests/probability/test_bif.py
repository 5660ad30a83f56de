import pyagrum
import pytest
from numpy.testing import assert_allclose

from logic.probability import BayesNet, ProbabilityError

PLAIN = """network unknown {
}
variable Age {
  type discrete [ 3 ] { <5, 5-12, 12+ };
}
variable Scan {
  type discrete [ 2 ] { Asy/Patch, >=7.5 };
}
probability ( Age ) {
  table 0.333, 0.333, 0.333;
}
probability ( Scan | Age ) {
  (<5) 0.1, 0.9;
  (5-12) 0.2, 0.8;
  (12+) 0.2, 0.8;
}
"""
ORIGINAL = """// as version 0.15 of the format has it
network "A net" { property "credal-set; none" ; }
probability ( "Scan" "Age" ) { // 2 variables
  table 1e-1 .2 0.2
        0.9 0.8 0.8 ;
}
variable "Age" { /* years */ type discrete[3] { "<5" "5-12" "12+" }; property position = (1, 2); }
variable "Scan" { property x; type discrete[2] { Asy/Patch // patchy
  >=7.5 }; }
probability ( "Age" ) { table 0.333 0.333 0.333 ; }
"""
DEFAULTED = PLAIN.replace("(<5)", "default 0.2, 0.8; (<5)").split("  (5-12)")[0] + "}"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "net.bif").write_bytes(text.encode(errors="surrogateescape"))
        return BayesNet.read(tmp_path / "net.bif")

    return read


@pytest.mark.parametrize(
    "text",
    [PLAIN, ORIGINAL, DEFAULTED, "\ufeff" + PLAIN.replace("\n", "\r\n"), PLAIN.replace("\n", "")],
)
def test_every_spelling_gives_the_same_net(read, text):
    net = read(text)
    assert net.states == {"Age": ("<5", "5-12", "12+"), "Scan": ("Asy/Patch", ">=7.5")}
    assert_allclose(net.tables["Age"], 1 / 3)
    assert_allclose(net.tables["Scan"], [[0.1, 0.9], [0.2, 0.8], [0.2, 0.8]])


def test_names_may_hold_spaces_and_punctuation(read, tmp_path):
    assert read(PLAIN.replace("12+", "12 or more")).states["Age"][2] == "12 or more"
    net = BayesNet({"a (b)": 0.5, "c|d": [0.1, 0.2]}, {"c|d": "a (b)"}, {"a (b)": ["x, y", "//;}"]})
    net.write(tmp_path / "odd.bif")
    assert BayesNet.read(tmp_path / "odd.bif").posteriors() == net.posteriors()


def test_a_file_that_pyagrum_saved_gives_its_posteriors(tmp_path):
    pyagrum.initRandom(1)
    pyagrum.saveBN(saved := pyagrum.randomBN(n=12, domain_size=4), str(tmp_path / "net.bif"))
    peer = pyagrum.LazyPropagation(saved)
    for name, shares in BayesNet.read(tmp_path / "net.bif").posteriors().items():
        assert_allclose(list(shares.values()), peer.posterior(name).tolist(), atol=1e-8)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.1, 0.9", "0.1, 0.8", "13: the table of Scan, row Age=<5: .* sum to 0.9"),
        ("0.1, 0.9", "-0.1, 1.1", "13: .* -0.1 is not a probability"),
        ("0.1, 0.9", "nan, 0.9", "13: .* nan is not a probability"),
        ("0.1, 0.9", "0,1, 0,9", "13: .* 4 probabilities are given for 2 states"),
        ("0.1, 0.9", "0.1, O.9", "13: O.9 is not a number"),
        ("0.1, 0.9;", "0.1, 0.9", "14:3: syntax error: expected ';'"),
        ("(12+)", "(13+)", r"15: unknown state 13\+ of Age"),
        ("(12+)", "(<5)", "15: .* given twice"),
        ("(12+) 0.2, 0.8;", "", r"12: the table of Scan, row Age=12\+ is missing"),
        ("| Age", "| Aeg", "12: unknown variable Aeg"),
        ("[ 3 ]", "[ 4 ]", "4: Age is to have 4 states, but lists 3"),
        ("variable Scan", "variable Age", "6: the variable Age is declared twice"),
        (
            "Age ) {\n  table",
            "Age | Scan ) {\n  default",
            "9: the net has a cycle: Age -> Scan -> Age",
        ),
        ("0.8;\n}\n", "0.8;", "15:.* found the end of the file"),
        ("12+ }", "12\udce9 }", "4: this is not UTF-8"),
        (PLAIN, "", " the file declares no variable"),
    ],
)
def test_a_fault_is_refused_with_its_line(read, old, new, message):
    with pytest.raises(ProbabilityError, match=rf"net\.bif:{message}"):
        read(PLAIN.replace(old, new))
