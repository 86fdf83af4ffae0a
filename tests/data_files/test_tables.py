"""The reader gives the clean file's values for a file as people save it, or says what is wrong."""

import duckdb
import numpy as np
import pytest

from metricgate._tables import csv_file, files
from metricgate._tables.columns import Text
from metricgate._tables.files import read_table
from metricgate.model.errors import CannotRun


@pytest.fixture
def table(tmp_path):
    def read(content, *needed):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, needed)

    return read


@pytest.fixture
def column(table):
    """A table whose column x holds these cells, from row 2 on."""
    return lambda *cells: table("id;x\n" + "".join(f"7;{cell}\n" for cell in cells), "x")


def parquet(path, query):
    duckdb.connect().execute(f"COPY ({query}) TO '{path}' (FORMAT parquet)")
    return path


SAVED = {
    "clean": "a,b\n0.5,1.25\n0.75,2.5\n",
    "no last newline": "a,b\n0.5,1.25\n0.75,2.5",
    "decimal commas in every column": "a;b\n0,5;1,25\n0,75;2,5\n",
    "quoted decimal commas": 'a,b\n"0,5","1,25"\n"0,75","2,5"\n',
    "tabs": "a\tb\n0,5\t1,25\n0,75\t2,5\n",
    "pipes": "a|b\n0.5|1.25\n0.75|2.5\n",
    "BOM and mixed line ends": "\ufeffa,b\r\n0.5,1.25\n0.75,2.5\r",
    "case and spaces": " A , B\n 0.5 , 1.25\n0.75, 2.5 \n",
    "title": "Scores\n\na,b\n0.5,1.25\n0.75,2.5\n",
    "padded title": "Scores,\nYear,2025\n,\na,b\n0.5,1.25\n0.75,2.5\n",
    "title as wide as the header": "Scores, May\na;b\n0,5;1,25\n0,75;2,5\n",
    "title wider than the header": "Scores, by day, in May\na,b\n0.5,1.25\n0.75,2.5\n",
    "separator hint": "sep=;\na;b\n0,5;1,25\n0,75;2,5\n",
    "empty rows": "\na,b\n\n0.5,1.25\n,\n  \n0.75,2.5\n\n",
    "trailing separators": "a,b\n0.5,1.25,\n0.75,2.5,\n",
    "unnamed columns": ",a,b,,\n0,0.5,1.25,,\n1,0.75,2.5,,note\n",
    "quoted notes": 'a,note,b\n0.5,"x, ""y""\n\nz",1.25\n0.75,5" disk,2.5\n',
    "apostrophes": "a,b,note\n0.5,1.25,'x\n0.75,2.5,y'\n",
    "windows-1252": b"a,b,note\n0.5,1.25,caf\xe9\n0.75,2.5,x\n",
    "percent and exponent": "a,b\n50%,125e-2\n75 %,+2.5\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_gives_the_clean_values(table, content):
    read = table(content, "a", "b")
    assert read.numbers("a").tolist() == [0.5, 0.75]
    assert read.numbers("b").tolist() == [1.25, 2.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("1,2\n3,4\n", "no header"),
        ("1,x\n3,y\n", "no header"),
        ("1,2\na,b\n3,4\n", "row 1: looks like data"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "row 4: has more cells"),
        ("T\n\na,b\n1,2\n\n5,6,7,8\n", "row 6: has more cells"),
        ("a,b\n" + "1,2\n" * 30_000 + "5,6,7\n", "row 30002: has more cells"),
        ("a,b\n1,2\n3\n5,6\n", "row 3: has fewer cells"),
        ('a,b\n1,2\n3,"x\n5,6\n', "row 3: a quote"),
        ('a,b,\n1,2,\n3,4,"x\n5,6,\n', "row 3: a quote"),
        ('a,b\n1,2\n3,"x"y\n5,6\n', "row 3: a quote"),
        ("a,b\n1,2\n#N/A,4\n", "row 3, column 'a': '#N/A' is not a finite number"),
        ("a,b\n1,2\na,b\n3,4\n", "row 3, column 'a': 'a' is not"),
        ('T\n\na,b\n1,"x\ny"\n\n,4\n', "row 6, column 'a': an empty cell"),
        ("x,y\n1,2\n", "no column named 'a'. Its columns are 'x', 'y'"),
        ("a, A\n1,2\n", "2 columns named 'a'"),
        ("a,b\n1,2\n".encode("utf-16"), "Save it as CSV UTF-8"),
        ("a;b\n1.234;0,5\n", "may mean 1234 or 1.234"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_no_row_is_dropped_or_guessed_at(table, content, message):
    with pytest.raises(CannotRun, match=message):
        table(content, "a").numbers("a")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2"], [1.234, 2]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,000.5"], [1234, 1000.5]),
        (["1.234", "1.000,5"], [1234, 1000.5]),
        (["1 234,5", "\u22122"], [1234.5, -2]),
        (["0.1000000000000000055", "5e-324"], [0.1, 5e-324]),
    ],
)
def test_a_column_shows_its_own_decimal_mark(column, cells, values):
    assert column(*cells).numbers("x").tolist() == values


@pytest.mark.parametrize("cell", ["nan", "inf", "1e999", "1_0", "0,5", "1 2", "x"])
def test_a_bad_number_is_named_by_row_and_column(column, cell):
    with pytest.raises(CannotRun, match=f"row 3, column 'x': '{cell}' is not a finite number"):
        column("0.5", cell).numbers("x")


def test_a_comma_that_may_part_thousands_is_refused(column):
    with pytest.raises(CannotRun, match=r"row 3.*may mean 1234 or 1\.234"):
        column("7", "1,234").numbers("x")


def test_labels_are_integers_if_they_can_be(column):
    assert column("TRUE", "false", "1.0", "-1", "0,0").labels("x").tolist() == [1, 0, 1, -1, 0]
    assert column("spam", " none").labels("x").tolist() == ["spam", "none"]
    with pytest.raises(CannotRun, match=r"row 3.*'NA' is not a label"):
        column("1", "NA").labels("x")


def test_ids_that_look_the_same_are_the_same(column):
    ids = column("Jos\u00e9 1", "Jose\u0301 1", "Jos\u00e9\u00a01", " Jos\u00e9  1", "jos\u00e9 1")
    assert ids.text("x").tolist() == ["Jos\u00e9 1"] * 4 + ["jos\u00e9 1"]


def test_judgements_may_be_empty(column):
    read = column("1", "No", "", "NA", "1.0").judgements("x")
    np.testing.assert_array_equal(read, [1, 0, np.nan, np.nan, 1])
    with pytest.raises(CannotRun, match=r"row 3.*'-1' is not a label"):
        column("1", "-1").judgements("x")


@pytest.mark.parametrize(
    "cells",
    [
        ("2025-01-02", "2025-01-13T14:30"),
        ("2025/1/2", "2025/1/13 14:30"),
        ("02.01.2025", "13.01.2025 14:30:00"),
        ("1/2/2025", "1/13/2025 2:30 PM"),
        ("1/2/25", "1/13/25 14:30"),
        ("2 Jan 2025", "January 13, 2025 14:30"),
        ("2 Jan 2025 01:00 GMT+0100", "2025-01-13 14:30 UTC"),
        ("2025-01-02T00:00Z", "2025-01-13T16:30+02:00"),
    ],
)
def test_dates_in_any_clear_spelling(column, cells):
    expected = np.array(["2025-01-02", "2025-01-13T14:30"], dtype="datetime64[us]")
    np.testing.assert_array_equal(column(*cells).times("x"), expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (("01/01/2025", "01/02/2025"), "row 3.*ambiguous.*--date-order dmy or mdy"),
        (("13/01/2025", "01/14/2025"), "row 3.*no date in the order dmy"),
        (("2025-01-02", "2025-13-01"), "row 3.*not a date"),
        (("2025-01-02", "14:30"), "row 3.*not a date"),
        (("2025-01-02", "2025-01-03 10:00 XYZ"), "row 3.*not a date"),
        (("2025-01-02", "2025-01-03T10:00Z"), "row 3.*time zone"),
        (("2025-01-02", ""), "row 3.*empty cell is not a time"),
    ],
)
def test_doubtful_dates_are_refused(column, cells, message):
    with pytest.raises(CannotRun, match=message):
        column(*cells).times("x")


def test_the_date_order_settles_ambiguous_dates(column):
    assert column("01/02/2025").times("x", "dmy") == np.datetime64("2025-02-01")
    assert column("01/02/2025").times("x", "mdy") == np.datetime64("2025-01-02")


def test_times_may_be_numbers_down_to_the_nanosecond(column):
    assert column("1,5", "2").times("x").tolist() == [1.5, 2]
    assert np.diff(column("1700000000000000000", "1700000000000000001").times("x")) == 1


def test_parquet_keeps_types_and_reports_nulls(tmp_path):
    rows = "(0.5::float, true, 1, DATE '2025-01-02'), (1.5::float, NULL, NULL, DATE '2025-01-03')"
    read = read_table(parquet(tmp_path / "t.parquet", f"FROM (VALUES {rows}) t(Score, y, n, day)"))
    assert read.numbers("score").dtype == np.float32
    np.testing.assert_array_equal(read.judgements("y"), [1, np.nan])
    assert read.times("day")[1] == np.datetime64("2025-01-03")
    assert read.text("n").tolist() == ["1", ""]
    with pytest.raises(CannotRun, match="row 2, column 'n': an empty cell"):
        read.numbers("n")


def test_a_name_is_neither_a_pattern_nor_sql(tmp_path):
    parquet(tmp_path / "a.parquet", "SELECT 1 AS x")
    odd = parquet(tmp_path / "b.parquet", "SELECT 2 AS x").rename(tmp_path / "[a]*.parquet")
    assert read_table(odd).numbers("x").tolist() == [2]
    (tmp_path / "it's?.csv").write_text("x\n3\n")
    (tmp_path / "it'sa.csv").write_text("x\n4\n")
    assert read_table(tmp_path / "it's?.csv").numbers("x").tolist() == [3]


def test_npz_columns_may_have_two_dimensions(tmp_path):
    draws = np.ones((2, 3), dtype=np.float32)
    np.savez(tmp_path / "t.npz", y=[b"a", b"b"], draws=draws, bad=[[1, 2], [3, np.nan]], seed=1)
    read = read_table(tmp_path / "t.npz")
    np.testing.assert_array_equal(read.numbers("draws"), draws, strict=True)
    assert read.labels("y").tolist() == ["a", "b"]
    with pytest.raises(CannotRun, match="row 2, column 'bad': 'nan'"):
        read.numbers("bad")
    with pytest.raises(CannotRun, match="one value a row"):
        read.labels("draws")


@pytest.mark.parametrize(
    ("arrays", "message"),
    [({"y": np.array([{}])}, "cannot be read"), ({"y": [1], "p": [1, 2]}, "same number of rows")],
)
def test_npz_with_pickles_or_unequal_arrays_is_refused(tmp_path, arrays, message):
    np.savez(tmp_path / "t.npz", **arrays)
    with pytest.raises(CannotRun, match=message):
        read_table(tmp_path / "t.npz")


@pytest.mark.parametrize("name", ["t.parquet", "t.npz"])
def test_a_missing_or_broken_file_gets_one_message(tmp_path, name):
    with pytest.raises(CannotRun, match="is not a file"):
        read_table(tmp_path / name)
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(CannotRun, match="read"):
        read_table(tmp_path / name)


def test_the_limits_count_what_a_file_unpacks_to(tmp_path, table, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 2000)
    monkeypatch.setattr(files, "MOST_ROWS", 10)
    np.savez_compressed(tmp_path / "t.npz", x=np.zeros(1000))
    with pytest.raises(CannotRun, match="when unpacked, and the limit is 2,000"):
        read_table(tmp_path / "t.npz")
    with pytest.raises(CannotRun, match="11 rows, and the limit is 10"):
        read_table(parquet(tmp_path / "t.parquet", "FROM range(11)"))
    with pytest.raises(CannotRun, match="2,002 bytes"):
        table("x\n" + "1\n" * 1000)


def test_a_csv_file_with_too_many_rows_is_refused_before_it_is_parsed(table, monkeypatch):
    monkeypatch.setattr(csv_file, "MOST_ROWS", 10)
    assert len(table("x\n" + "1\n\n" * 10).numbers("x")) == 10
    with pytest.raises(CannotRun, match="11 rows, and the limit is 10"):
        table("x\n" + "1\n" * 11)
    with pytest.raises(CannotRun, match="more than the limit of 10 rows"):
        table("x\n" + "1\n" * 300 + '"never closed')


def test_empty_lines_at_the_edge_of_a_chunk_keep_the_rows_their_numbers(table, monkeypatch):
    monkeypatch.setattr(csv_file, "HEAD", 3)
    for size in (1, 2, 3):
        monkeypatch.setattr(csv_file, "CHUNK", size)
        read = table("x\n1\n2\n\n\n\n3\n\n4\n")
        assert [read.where(at) for at in range(4)] == ["row 2", "row 3", "row 7", "row 9"]


@pytest.mark.parametrize(
    ("method", "cells"),
    [
        ("numbers", ["0.1", "-0", "+.5", "5.", "2.675e-5", " 9007199254740993 ", "0." + "3" * 30]),
        ("numbers", ["0,1", "1,234", "-2,5e3", "7"]),
        ("times", ["2024-02-29", "2025-01-31 23:59", "2025-01-31T10:00:01.12345"]),
        ("times", ["2025-01-31T10:00:00Z", "2025-01-31 10:00:00.5-11:30"]),
        ("times", ["1700000000000000001", "0012"]),
    ],
)
def test_a_shortcut_gives_just_what_the_long_way_does(column, monkeypatch, method, cells):
    with monkeypatch.context() as patched:
        patched.setattr(Text, "spellings", None)  # so the long way cannot be taken
        quick = getattr(column(*cells), method)("x")
    monkeypatch.setattr(Text, "converted", lambda *_: None)
    slow = getattr(column(*cells), method)("x")
    assert (quick.dtype, quick.tobytes()) == (slow.dtype, slow.tobytes())


@pytest.mark.parametrize("same", [("b c", "b c"), ("b c", "b  c"), ("\u00e9", "e\u0301")])
def test_ids_are_equal_just_where_the_text_is_and_an_empty_one_never(column, same):
    ids = column("a", same[0], "", "A", same[1], "", "a").ids("x").tolist()
    assert [ids.index(each) for each in ids] == [0, 1, 2, 3, 1, 5, 0]


def test_a_column_that_is_not_wanted_still_shows_the_decimal_mark_and_a_ragged_row(tmp_path):
    (path := tmp_path / "t.csv").write_text("a;b\n1.234;0,5\n")
    with pytest.raises(CannotRun, match="may mean 1234"):
        read_table(path, ["A"]).numbers("a")
    path.write_text("a;b\n1;2\n3\n")
    with pytest.raises(CannotRun, match="row 3: has fewer cells"):
        read_table(path, ["a"])
