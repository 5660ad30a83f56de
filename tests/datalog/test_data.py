"""Relations in and out: arrays, data frames and CSV."""

import io
import random

import numpy as np
import pandas as pd
import pytest

from logic import PrologError, String, Term, Var
from logic.api.tables import TableError, read_table, write_csv
from logic.datalog import Datalog, DatalogError, inputs


def loaded(data, **reading):
    datalog = Datalog()
    datalog.add_facts("t", data, **reading)
    return datalog.relation("t")


def typed(rows):
    return list(dict.fromkeys(tuple((type(value), value) for value in row) for row in rows))


@pytest.mark.parametrize(
    "array",
    [
        np.array([[1, -(2**63)], [2**63 - 1, 2**30]]),
        np.array([[0.5, -0.0], [np.inf, 1e300]]),
        np.array([[1, 2], [3, 255]], np.uint8),
        np.array([["a", "é"], ["", "1"]]),
    ],
)
def test_an_array_comes_back_as_it_went_in(array):
    assert loaded(array).to_numpy().tolist() == array.tolist()


def test_a_frame_keeps_the_type_of_each_column():
    frame = pd.DataFrame(
        {"n": [1, 2], "x": [1.0, 2.5], "s": ["a", "b"], "m": [1, 1.0]}, dtype=object
    )
    frame = frame.astype({"n": "Int64", "x": float, "s": "string"})
    frame["c"] = pd.Categorical(["u", "u"])
    rows = [(1, 1.0, "a", 1, "u"), (2, 2.5, "b", 1.0, "u")]
    assert typed(loaded(frame)) == typed(rows)
    assert [column.dtype.kind for _, column in loaded(frame).to_frame().items()] == [*"ifOOO"]


@pytest.mark.parametrize("rows", [[{"a": 1, "b": 2}, {"b": 4, "a": 3}], {1: 2, 3: 4}])
def test_mappings_are_rows_as_in_a_knowledge_base(rows):
    assert list(loaded(rows)) == [(1, 2), (3, 4)]


def test_facts_past_the_memory_limit_are_refused_in_words():
    with pytest.raises(PrologError, match="facts outgrew the memory limit"):
        Datalog(memory=1 << 16).add_facts("t", np.arange(100_000))


def test_a_path_is_not_taken_for_rules(tmp_path):
    with pytest.raises(TypeError, match="consult"):
        Datalog(tmp_path / "rules.pl")


def test_constants_are_told_apart_as_prolog_tells_them():
    items = [1, 1.0, "1", String("1"), Term("f", 1), Term("f", 1.0), [1], 2**70]
    assert len(loaded([(item,) for item in items * 2])) == len(items)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pd.DataFrame({"a": [1, None]}), "row 2, column 1 has no value"),
        ([(1, 2), (3,)], "row 2 has 1 values"),
        ([(1, Var())], "row 1, column 2 has a variable"),
        (np.zeros((1, 1, 1)), "1 or 2 dimensions"),
        (np.ma.masked_equal([1, 2], 2), "row 2, column 1 has a masked value"),
    ],
)
def test_bad_rows_are_refused_with_their_place(data, cause):
    with pytest.raises(DatalogError, match=cause):
        loaded(data)


CELLS = [
    *("0", "-0", "007", "-5", "+5", "1073741824", "-2147483649", "9" * 18, "9" * 19, "-", "1.5"),
    *("", " 7", "7 ", "é", "a b", '"a,b;c"', '"12"', '""', '"say ""so"""', 'a""b', '"two\nlines"'),
]


def large(separator=",", end="\n", cells=CELLS):
    chance = random.Random(1)
    rows = [
        [str(chance.randrange(10**6)), f"name{chance.randrange(999)}", chance.choice(cells)]
        for _ in range(16_000)
    ]
    return "".join(separator.join(row) + end for row in [["id", "name", "note"], *rows])


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (large(), {}),
        ("\ufeffReport\r\n\r\n" + large(";", "\r\n") + ";;\r\n\r\n", {}),
        (large("\t").rstrip(), {"columns": ["Note", "id"]}),
        (large(), {"header": False}),
        (large(";", cells=["1", "20"]) + "1;a;2,5\n2;b;1.000\n", {}),
    ],
    ids=["plain", "spreadsheet", "columns", "no header", "decimal comma"],
)
def test_a_large_file_is_scanned_to_what_the_general_reader_gives(
    tmp_path, monkeypatch, text, reading
):
    path = tmp_path / "t.csv"
    path.write_bytes(text.encode())
    monkeypatch.delattr(inputs, "read_table")
    assert typed(loaded(path, **reading)) == typed(read_table(path, **reading))


@pytest.mark.parametrize(
    "ending", [b"1,a\n", b"1,a,b,c\n", b'1,a,"b\n', b'1,"a"b,c\n', b"1,\xe9,c\n", b"1,\0,c\n"]
)
def test_a_fault_at_the_end_of_a_large_file_gets_the_general_message(tmp_path, ending):
    path = tmp_path / "t.csv"
    path.write_bytes(large().encode() + ending)
    with pytest.raises(TableError) as expected:
        read_table(path)
    with pytest.raises(TableError) as found:
        loaded(path)
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize("width", [1, 2])
def test_csv_is_written_as_any_table_is(width):
    items = [0, 9, 10, -1, -(2**31), 2**30, 2**70, 0.1, "", "é", 'a,"b"', "=1+1", Term("f", "A")]
    rows = list(zip(items, reversed(items), strict=True))
    rows = [row[:width] for row in rows]
    ours, theirs = io.StringIO(), io.StringIO()
    loaded(rows).to_csv(ours)
    write_csv(theirs, rows)
    assert ours.getvalue() == theirs.getvalue()
