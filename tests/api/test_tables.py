import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic import Term
from logic.api.tables import TableError, read_table, write_csv

CLEAN = "name,code,height\nann,007,1.5\nbob,12,1234.25\nzoë,x,2\n"
ROWS = [("ann", "007", 1.5), ("bob", 12, 1234.25), ("zoë", "x", 2)]


@pytest.fixture
def read(tmp_path):
    def typed_rows(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return repr(list(read_table(path, **options)))

    return typed_rows


SAVED = {
    "clean": CLEAN,
    "no header": CLEAN.partition("\n")[2],
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.25", '"1,234.25"'),
    "hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "title": "Heights,,\n,,\n" + CLEAN,
    "bare title": "Heights\n\n" + CLEAN,
    "comments": "# Exported today\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": "," + CLEAN.replace("\n", ",\n,"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    assert read(SAVED[form]) == repr(ROWS)


def test_only_what_is_written_as_a_number_becomes_one(read):
    texts = ["007", "+44", "1e5", "12E3", "1_000", "nan", "-0", "1.", "1.2.3", "\u0663", "1e+999"]
    numbers = {"0": 0, "-12": -12, "12.50": 12.5, "1E+05": 1e5, "9" * 30: 10**30 - 1}
    expected = [(value,) for value in [*texts, *numbers.values()]]
    assert read("\n".join([*texts, *numbers]), header=False) == repr(expected)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("parent,child\ntom,bob\n", 1),
        ("user,role\nann,user\n", 1),
        ("tom,bob\nbob,ann\n", 2),
        ("n1,n2\nn3,n4\n", 2),
        ("1,2\n", 1),
        ("Wer,Was\nann,tee\nbob,brot\n", 2),
        ("who,rating\nann,3\n", 1),
        ("name,age\n", 0),
        ("", 0),
    ],
)
def test_a_header_is_told_from_data(read, text, count):
    assert read(text).count("(") == count


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("ann,tea\nbob,bread\n", "header or data"),
        ("ann,\nbob,2\ncy,3\n", "header or data"),
        ("name;size\nann;1,234\n", "comma in 1,234"),
        ("1,2\n3,4\n5\n6,7\n", "line 3: expected 2 cells"),
        ("1,2\n3,4,5\n6,7\n", "line 2: expected 2 cells"),
        ('1,2\n3,"4\n5,6\n', "quote is never closed"),
        ("name,n\na,1\nb,2\nTotal,3\n", "looks like totals"),
        ("name,size\n,cm\na,1\nb,2\nc,3\n", "more headings"),
        (CLEAN.encode("cp1252"), "4: this is not UTF-8"),
        (b"PK\3\4\0\0", "not a text file"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(TableError, match=f"table.csv:.*{cause}"):
        read(content)


def test_options_settle_what_is_doubtful(read):
    assert read("ann,tea\nbob,bread\n", header=True) == repr([("bob", "bread")])
    assert read("name;size\nann;1,234\n", decimal=",") == repr([("ann", 1.234)])
    assert read("name;size\nann;1,234\n", decimal=".") == repr([("ann", 1234)])
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == repr(ROWS)


def test_columns_are_picked_by_name(read):
    assert read(CLEAN, columns=["Height", "name"]) == repr([(h, n) for n, _, h in ROWS])
    with pytest.raises(TableError, match="no column is named 'age'; the header has 'name'"):
        read(CLEAN, columns=["age"])


def written(rows):
    file = io.StringIO()
    write_csv(file, rows)
    return list(csv.reader(io.StringIO(file.getvalue(), newline="")))


def test_written_text_is_never_a_formula():
    row = ["=1+1", " @x", "-a", "+1", Term("-", "a"), -1, -0.5, "a;=b"]
    assert written([row]) == [["'=1+1", "' @x", "'-a", "'+1", "'-a", "-1", "-0.5", "a;=b"]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.text(' a",;\n\r\té').map("x".__add__) | st.just(""), min_size=1)))
def test_the_csv_module_reads_back_what_is_written(rows):
    assert written(rows) == rows
