import csv
import io
import os
from pathlib import Path

import pytest

XML = Path("out/a.mp4.mpeg7.xml")


@pytest.fixture(autouse=True)
def described(cli, put):
    put("a.mp4")
    assert cli("describe", "a.mp4", "-o", "out").status == 0


def test_validate_reports_file_line_and_cause_and_carries_on(cli):
    lines = XML.read_text().splitlines()
    line = next(number for number, text in enumerate(lines, start=1) if "<FileSize>" in text)
    lines[line - 1] = "<FileSize>large</FileSize>"
    Path("out/0.mpeg7.xml").write_text("\n".join(lines))
    ran = cli("validate", "out")
    assert ran.status == 1
    assert ran.written[0].startswith(f"out/0.mpeg7.xml:{line}: ")
    assert ran.written[-1] == f"{XML}: valid"
    assert cli("validate", XML).status == 0


@pytest.mark.parametrize("name", ["gone.xml", "a.mp4", "out/a.mp4.assets"])
def test_validate_fails_where_there_is_no_description(cli, name):
    ran = cli("validate", name, XML)
    assert ran.status == 1
    assert name in ran.out + ran.err
    assert ran.written[-1] == f"{XML}: valid"


def test_validate_uses_the_archives_own_schema(cli):
    Path("other.xsd").write_text("<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='a'/></schema>")
    assert cli("validate", XML, "--schema", "other.xsd").status == 1
    ran = cli("validate", XML, "--schema", "gone.xsd")
    assert ran.status == 2
    assert "gone.xsd" in ran.err


def test_export_prints_or_saves_the_labels(cli):
    ran = cli("export", XML, "--format", "csv")
    rows = [(row["kind"], float(row["start"]), float(row["end"])) for row in csv.DictReader(io.StringIO(ran.out))]
    assert rows == [("shot", 0, 0.8), ("shot", 0.8, 1.8)]
    Path("labels.csv").write_text("older")
    assert cli("export", XML, "--format", "CSV", "-o", "labels.csv").out == ""
    assert Path("labels.csv").read_bytes().decode() == ran.out


@pytest.mark.parametrize("target", ["a.mp4", "no_extension", "link.csv", "copy.xml", str(XML)])
def test_export_overwrites_no_master_and_no_description(cli, put, target):
    put("no_extension", shots=3)
    Path("link.csv").symlink_to("a.mp4")
    os.link(XML, "copy.xml")
    before = Path(target).read_bytes()
    ran = cli("export", XML, "--format", "csv", "-o", target)
    assert (ran.status, Path(target).read_bytes()) == (1, before)
    assert "not overwritten" in ran.err


@pytest.mark.parametrize("arguments", [("gone.xml",), ("a.mp4",), ("empty",), (XML, "-o", "nowhere/a.csv")])
def test_export_names_the_file_at_fault(cli, arguments):
    Path("empty").mkdir()
    ran = cli("export", "--format", "csv", *arguments)
    assert (ran.status, ran.out) == (1, "")
    assert arguments[-1] in ran.err


@pytest.mark.parametrize("command", ["validate {}", "export {} --format dc", "correct {} a.CSV", "evaluate {} a.CSV"])
@pytest.mark.parametrize(
    ("name", "cause"), [("a.mp4", "is media, not a description; give the a.mp4.mpeg7.xml"), ("a.CSV", "is a table")]
)
def test_a_master_or_labels_in_place_of_the_description_are_named_as_such(cli, command, name, cause):
    Path("a.CSV").write_text("kind,start,end,label\nshot,0,1.8,\n")
    ran = cli(*command.format(name).split())
    assert (ran.status, f"{name}: {cause}" in ran.err) == (1, True)


@pytest.mark.parametrize("xml", [XML, "out"])
def test_one_export_is_not_written_to_a_folder(cli, xml):
    ran = cli("export", xml, "--format", "csv", "-o", "out")
    assert (ran.status, "out: is a folder, but this makes one file" in ran.err) == (1, True)


def test_a_folder_exports_to_one_table_despite_a_broken_description(cli):
    Path("out/broken.mpeg7.xml").write_text("<Mpeg7")
    Path("out/settings.xml").write_text("<settings/>")
    ran = cli("export", "out", "--format", "csv")
    assert (ran.status, [line.split(",")[1] for line in ran.written]) == (1, ["file", "a.mp4"])
    assert "broken.mpeg7.xml" in ran.err
    assert "settings.xml" not in ran.err


def test_a_folder_exports_to_a_file_each_in_other_formats(cli):
    assert cli("export", "out", "--format", "pbcore").status == 2
    assert cli("export", "out", "--format", "pbcore", "-o", "to").written == ["to/a.mp4.pbcore.xml"]
    assert Path("to/a.mp4.pbcore.xml").read_text() == cli("export", XML, "--format", "pbcore").out


def test_the_media_can_be_given_a_web_address(cli):
    ran = cli("export", XML, "--format", "iiif", "--media-url", "https://archive.example/a b.mp4")
    assert '"id": "https://archive.example/a%20b.mp4"' in ran.out


def test_exports_in_the_folder_are_not_exported_again(cli):
    for _ in range(2):
        assert cli("export", "out", "--format", "opencast", "-o", "out/to").written == ["out/to/a.mp4.opencast.xml"]


def test_exporting_a_folder_overwrites_nobodys_captions(cli):
    Path("out/b.mp4.mpeg7.xml").write_bytes(XML.read_bytes())
    Path("a.mp4.vtt").write_text("WEBVTT\n")
    ran = cli("export", "out", "--format", "vtt", "-o", ".")
    assert (ran.status, ran.written, Path("a.mp4.vtt").read_text()) == (1, ["b.mp4.vtt"], "WEBVTT\n")
    assert "a.mp4.vtt: is not overwritten" in ran.err
