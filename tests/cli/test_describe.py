import os
import shutil
import subprocess
from dataclasses import astuple
from pathlib import Path

import pytest

import mpeg7gen
from mpeg7gen.formats.exports import EXPORTS, Export
from mpeg7gen.ingest.export_receipt import RECEIPT_NAME
from tests.cli.helpers import FEW, PROGRAM, descriptions, edit_title, names, shot_count

XML = Path("out/a.mp4.mpeg7.xml")
LABELS = Path("out/a.mp4.assets/a.labels.csv")


def test_a_folder_keeps_its_tree_and_a_named_file_goes_to_the_top(cli, put):
    put("in/news/a.mp4")
    put("else/where/b.mp4", shots=3)
    ran = cli("describe", "in", "else/where/b.mp4", "-o", "out")
    assert (ran.status, ran.err) == (0, "")
    assert ran.written == ["out/news/a.mp4.mpeg7.xml", "out/b.mp4.mpeg7.xml"]
    assert [shot_count(xml) for xml in ran.written] == [2, 3]
    assert len(list(Path("out/b.mp4.assets").rglob("*.jpg"))) == 3


def test_a_title_that_begins_with_an_ellipsis_is_not_hidden(cli, put):
    put("in/...And Sons.mp4")
    put("in/...And Sons.mp4.Xq3fZa")  # as rsync names it on the way
    assert cli("describe", "in", "-o", "out").written == ["out/...And Sons.mp4.mpeg7.xml"]


def test_in_a_folder_only_what_claims_to_be_media_is_refused(cli, put):
    for name in ("no_extension", "odd.xyz", ".hidden.mp4", "._a.mp4", "b.mp4.part", ".trash/c.mp4", "up.tmp/d.mp4"):
        put(f"in/{name}")
    for name in ("notes.txt", "a.md5", "README", "text.mp4"):
        Path("in", name).write_text("Tape 12, side A.\n" * 20)
    for name in ("DONE", "empty.mp4"):
        Path("in", name).touch()
    os.mkfifo("in/pipe.mp4")
    ran = cli("describe", "in", "-o", "out")
    assert ran.status == 1
    assert descriptions() == ["no_extension.mpeg7.xml", "odd.xyz.mpeg7.xml"]
    assert [Path(line.split(": ")[1]).name for line in ran.err.splitlines()] == ["empty.mp4", "text.mp4"]


@pytest.mark.parametrize(
    ("name", "cause"), [("notes.txt", "not a media file"), ("gone.mp4", "No such file"), ("pipe", "not a regular file")]
)
def test_a_named_file_that_is_not_media_is_refused_and_the_rest_are_done(cli, put, name, cause):
    put("a.mp4")
    Path("notes.txt").write_text("Tape 12, side A.\n" * 20)
    os.mkfifo("pipe")
    ran = cli("describe", name, "a.mp4", "-o", "out")
    assert (ran.status, ran.written) == (1, [str(XML)])
    assert name in ran.err
    assert cause in ran.err


def test_links_are_followed_only_within_the_source(cli, put):
    put("in/a.mp4")
    put("private/b.mp4")
    for link, target in {"same.mp4": "a.mp4", "b.mp4": "../private/b.mp4", "more": "../private", "loop": "."}.items():
        Path("in", link).symlink_to(target)
    ran = cli("describe", "in", "-o", "out")
    assert descriptions() == ["a.mp4.mpeg7.xml", "same.mp4.mpeg7.xml"]
    assert (ran.status, ran.err.count("leads outside")) == (0, 2)


def test_namesakes_keep_their_own_descriptions_within_and_across_calls(cli, put):
    put("one/a.mp4", shots=2)
    put("two/a.mp4", shots=3)
    Path("three").mkdir()
    os.link("one/a.mp4", "three/a.mp4")
    places = [str(XML), "out/a.mp4~2.mpeg7.xml", "out/a.mp4~3.mpeg7.xml"]
    assert cli("describe", "one/a.mp4", "two/a.mp4", "one/a.mp4", "-o", "out").written == places[:2]
    assert cli("describe", "three", "two", "one", "-o", "out").written == places[::-1]
    assert [shot_count(xml) for xml in places] == [2, 3, 2]
    XML.unlink()
    assert cli("describe", "three", "-o", "out").written == [places[2]]


def test_a_master_that_is_gone_keeps_its_description(cli, put):
    put("card1/a.mp4", shots=2)
    cli("describe", "card1", "-o", "out")
    shutil.rmtree("card1")
    put("card2/a.mp4", shots=3)
    assert cli("describe", "card2", "-o", "out").written == ["out/a.mp4~2.mpeg7.xml"]
    assert shot_count(XML) == 2


def test_namesakes_described_at_the_same_time_both_survive(cli, put):
    masters = [put("one/a.mp4", shots=2), put("two/a.mp4", shots=3)]
    processes = [subprocess.Popen([*PROGRAM, "describe", master, "-o", "out", *FEW]) for master in masters]
    assert [process.wait() for process in processes] == [0, 0]
    assert sorted(shot_count(f"out/{name}") for name in descriptions()) == [2, 3]


def test_a_destination_that_ignores_case_does_not_merge_two_masters(cli, put):
    put("in/a.mp4", shots=2)
    put("in/A.mp4", shots=3)
    cli("describe", "in/a.mp4", "-o", "out")
    os.link(XML, "out/A.mp4.mpeg7.xml")  # both spellings now open one file, as on such a destination
    assert cli("describe", "in/A.mp4", "-o", "out").written == ["out/A.mp4~2.mpeg7.xml"]


def test_names_too_long_for_the_suffix_are_cut_and_kept_apart(cli, put):
    put("in/" + "é" * 125 + "1.mp4", shots=2)
    put("in/" + "é" * 125 + "2.mp4", shots=3)
    ran = cli("describe", "in", "-o", "out", "--export", "csv")
    assert (ran.status, ran.err) == (0, "")
    assert [shot_count(xml) for xml in ran.written] == [2, 3]
    assert cli("describe", "in", "-o", "out").written == ran.written
    assert len(list(Path("out").rglob("*.labels.csv"))) == 2


def test_odd_names_are_described_and_never_reach_the_terminal(cli, put):
    put("in/" + os.fsdecode(b"caf\xe9\x1b[2J\n.mp4"))
    Path("in/bell\a\u202e.mp4").touch()
    ran = cli("describe", "in", "-o", "out", "--export", "csv", "--id-pattern", "(?s).*")
    assert ran.written == [r"out/caf\xe9\x1b[2J\x0a.mp4.mpeg7.xml"]
    assert r"bell\x07\u202e.mp4" in ran.err
    assert cli("validate", "out").out == r"out/caf\xe9\x1b[2J\x0a.mp4.mpeg7.xml: valid" + "\n"


def test_describing_again_replaces_the_description_but_keeps_the_archives_names(cli, put):
    put("a.mp4")
    Path("list.csv").write_text("file,identifier,title\na.mp4,007,Harbour\n")
    cli("describe", "a.mp4", "-o", "out", "--only", "shots", "--manifest", "list.csv")
    assert mpeg7gen.read(XML).assets == ()
    assert cli("describe", "a.mp4", "-o", "out").status == 0
    assert len(mpeg7gen.read(XML).assets) == 2
    assert names(XML) == ("007", "Harbour")

    put("a.mp4", shots=3)  # another programme under the old name
    cli("describe", "a.mp4", "-o", "out")
    assert (shot_count(XML), names(XML)) == (3, (None, None))


def test_an_edited_description_is_kept(cli, put):
    put("a.mp4")
    cli("describe", "a.mp4", "-o", "out", "--id-pattern", "(?P<title>a.m)")
    edited = edit_title(XML, "a.m", "Harbour strike")
    ran = cli("describe", "a.mp4", "-o", "out")
    assert (ran.status, ran.out, XML.read_bytes()) == (1, "", edited)
    assert f"{XML}: has been edited" in ran.err


@pytest.mark.parametrize("content", ["", "my notes", "<Mpeg7 xmlns='urn:mpeg:mpeg7:schema:2004'/>"])
def test_a_file_that_is_not_ours_is_kept(cli, put, content):
    put("a.mp4")
    XML.parent.mkdir()
    XML.write_text(content)
    ran = cli("describe", "a.mp4", "-o", "out")
    assert (ran.status, XML.read_text(), descriptions()) == (1, content, [XML.name])
    assert "move it away" in ran.err


def test_an_export_follows_its_description(cli, put):
    put("a.mp4", shots=2)
    cli("describe", "a.mp4", "-o", "out", "--export", "csv")
    assert LABELS.read_text().count("shot,") == 2
    assert LABELS.stat().st_mtime_ns <= XML.stat().st_mtime_ns
    put("a.mp4", shots=3)
    assert cli("describe", "a.mp4", "-o", "out").err == ""
    assert LABELS.read_text().count("shot,") == 3
    assert list(LABELS.parent.glob("*.csv")) == [LABELS]


def test_corrections_to_an_export_are_never_lost(cli, put):
    put("a.mp4", shots=2)
    cli("describe", "a.mp4", "-o", "out", "--export", "csv")
    corrected = LABELS.read_text() + "scene,0,1.8,\n"
    LABELS.write_text(corrected)
    assert "left as it is" in cli("describe", "a.mp4", "-o", "out", "--export", "csv").err
    assert LABELS.read_text() == corrected

    put("a.mp4", shots=3)
    assert "kept as a.labels.edited-1.csv" in cli("describe", "a.mp4", "-o", "out", "--export", "csv").err
    assert LABELS.read_text().count("shot,") == 3
    cli("describe", "a.mp4", "-o", "out")
    assert LABELS.with_name("a.labels.edited-1.csv").read_text() == corrected


@pytest.fixture
def later_release(monkeypatch):
    """Call it, and the CSV is written in another way."""

    class Later(Export):
        def render(self, description):
            return b"# later\n" + super().render(description)

    later = Later(*astuple(EXPORTS["csv"]))
    return lambda: monkeypatch.setitem(EXPORTS, "csv", later)


@pytest.mark.parametrize("shots", [2, 3])
def test_an_earlier_releases_export_is_not_taken_for_an_edit(cli, put, later_release, shots):
    put("a.mp4", shots=2)
    cli("describe", "a.mp4", "-o", "out", "--export", "csv")
    later_release()
    put("a.mp4", shots=shots)
    assert cli("describe", "a.mp4", "-o", "out").err == ""
    assert LABELS.read_text().startswith("# later")
    assert list(LABELS.parent.glob("*.csv")) == [LABELS]


def test_the_export_of_a_deleted_description_is_not_taken_for_an_edit(cli, put):
    put("a.mp4", shots=2)
    cli("describe", "a.mp4", "-o", "out", "--export", "csv")
    XML.unlink()
    put("a.mp4", shots=3)
    assert cli("describe", "a.mp4", "-o", "out").err == ""
    assert LABELS.read_text().count("shot,") == 3


@pytest.mark.parametrize("receipt", [None, b"", b"[]", b'{"version": 1, "sha256": 7}', b'{"version": 2}', b"\xff"])
def test_with_no_usable_receipt_only_an_export_in_doubt_is_kept(cli, put, later_release, receipt):
    put("a.mp4", shots=2)
    cli("describe", "a.mp4", "-o", "out", "--export", "csv,json")
    path, before = LABELS.with_name(RECEIPT_NAME), LABELS.read_bytes()
    path.unlink() if receipt is None else path.write_bytes(receipt)
    later_release()
    put("a.mp4", shots=3)
    (note,) = cli("describe", "a.mp4", "-o", "out").err.splitlines()
    assert "has been edited, or is from an earlier release" in note
    assert LABELS.with_name("a.labels.edited-1.csv").read_bytes() == before


def test_a_destination_that_cannot_be_written_is_named(cli, put):
    put("in/news/a.mp4")
    put("in/z.mp4")
    Path("out").mkdir()
    Path("out/news").touch()
    ran = cli("describe", "in", "-o", "out")
    assert (ran.status, ran.written) == (1, ["out/z.mp4.mpeg7.xml"])
    assert "out/news/a.mp4.mpeg7.xml: cannot be written" in ran.err
    assert cli("describe", "in", "-o", "out/news/below").err.count("cannot be written") == 1
