import csv
import re
import unicodedata
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.ingest.manifest import read_manifest
from mpeg7gen.ingest.naming import Naming
from mpeg7gen.ingest.source import Arrival
from mpeg7gen.storage.tables import InvalidTable


@pytest.fixture
def manifest(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "list.csv"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def assign(naming, *files):
    return naming.assign([Arrival(PurePosixPath(file), f"/srv/inbox/{file}", 1, "", 0) for file in files])


def identifiers(naming, *files):
    return [names.identifier for names in assign(naming, *files)]


@pytest.mark.parametrize(
    "text",
    [
        'file,identifier,title\nnews/a.mxf,007,"Año, día"\n',
        "\ufeffFile Name;ID;Title\r\nnews\\a.mxf;007;Año, día\r\n;;\r\n",
        "sep=;\nHoldings, 1962;;\n\ntitle;notes;path;identifier;\nAño, día;;./news/a.mxf;007;\n;not digitised;;008;\n",
        "file\tidentifier\ttitle\rnews/a.mxf\t007\tAño, día\rfile\tidentifier\ttitle\rnews/a.mxf\t007\tAño, día",
        'file , identifier , title\nnews/a.mxf , "=""007""", "Año, día"\n',
    ],
)
def test_a_manifest_is_read_as_spreadsheets_save_it(manifest, text):
    rows = read_manifest(manifest(text))
    assert [(row.parts, row.identifier, row.title) for row in rows] == [(("news", "a.mxf"), "007", "Año, día")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header row"),
        ("a.mxf,007\n", "no header row"),
        ("file,id,identifier\n", '"id" and "identifier"'),
        ("Holdings\nfile,id\na.mxf,1\n\n./a.mxf,2\n", "lines 3 and 5 both name"),
        ("file,id,title\na.mxf,1,Harbour, day two\n", "line 2 has more cells"),
        ('file,id,title\na.mxf,1,"Harbour\nb.mxf,2,Quay\n', "line 2 has a stray or unclosed quotation mark"),
        ("file,id\na.mxf,1.23457E+11\n", "line 2: a spreadsheet has rounded"),
        ("file,title\na.mxf,Año\n", "CSV UTF-8"),
    ],
)
def test_a_doubtful_manifest_is_refused_with_its_cause(manifest, text, cause):
    with pytest.raises(InvalidTable, match=re.escape(cause)):
        read_manifest(manifest(text, "cp1252"))


@given(
    titles=st.lists(st.text("aé0 ,;\t|\"'\n", max_size=12).map(str.strip), max_size=5),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_title_survives_any_separator(tmp_path_factory, titles, separator, quoting):
    path = tmp_path_factory.getbasetemp() / "titles.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([("file", "title"), *enumerate(titles)])
    assert [row.title for row in read_manifest(path)] == titles


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a.mxf,1", {"news/a.mxf": "1", "b.mxf": None}),
        ("a.mxf,1", {"a.mxf": "1", "news/a.mxf": None}),
        ("a.mxf,1\nnews/a.mxf,2", {"news/a.mxf": "2", "sport/a.mxf": "1"}),
        ("/srv/inbox/a.mxf,1\n/srv/other/b.mxf,2", {"a.mxf": "1", "b.mxf": None}),
        ("A.MXF,1\nb,2", {"a.mxf": "1", "b.mov": "2", "b.cue": None}),
        ("a.mxf,1\nA.mxf,2", {"a.mxf": "1", "A.mxf": "2"}),
        ("a.mxf,1", {"a.mxf": "1", "A.mxf": None}),
        ("año.mxf,1", {unicodedata.normalize("NFD", "año.mxf"): "1"}),
    ],
)
def test_a_row_goes_to_the_file_that_it_fits_best(manifest, rows, expected):
    naming = Naming(manifest=manifest(f"file,id\n{rows}"))
    assert identifiers(naming, *expected) == list(expected.values())
    assert not any(names.problem for names in assign(naming, *expected))


@pytest.mark.parametrize(
    ("rows", "files", "cause"),
    [
        ("a.mxf,1", ["news/a.mxf", "sport/a.mxf"], "line 2 of"),
        ("a,1", ["a.mxf", "a.mov"], "line 2 of"),
        ("A.mxf,1\na.MXF,2", ["a.mxf"], "lines 2 and 3 of"),
    ],
)
def test_a_tie_gives_no_identifier_and_names_the_lines(manifest, rows, files, cause):
    assigned = assign(Naming(manifest=manifest(f"file,id\n{rows}")), *files)
    assert [(names.identifier, cause in names.problem) for names in assigned] == [(None, True)] * len(files)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"\d+", ("007", None)),
        (r"^(\w+)/(\d+)", ("news", None)),
        (r"(\w+)/(?P<id>\d+)_(?P<title>\w+)", ("007", "Harbour")),
        (r"_(?P<title>\w+)", (None, "Harbour")),
        (r"(x)?news", (None, None)),
        ("inbox", (None, None)),
    ],
)
def test_a_pattern_is_searched_for_in_the_relative_path(pattern, expected):
    (names,) = assign(Naming(re.compile(pattern)), "news/007_Harbour.mxf")
    assert (names.identifier, names.title) == expected
    assert bool(names.note) == (expected == (None, None))


def test_the_manifest_wins_and_the_pattern_fills_its_gaps(manifest):
    naming = Naming(re.compile(r"(?P<id>\d)(?P<title>\w)"), manifest("file,id,title\n1a.mxf,A,\n2b.mxf,,B\n"))
    assigned = assign(naming, "1a.mxf", "2b.mxf", "3c.mxf")
    assert [(names.identifier, names.title) for names in assigned] == [("A", "a"), ("2", "B"), ("3", "c")]
