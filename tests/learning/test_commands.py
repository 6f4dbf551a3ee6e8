import json
import shutil
from pathlib import Path

import pytest
from lxml import etree

import mpeg7gen
from mpeg7gen.formats import mpeg7
from tests.cli.helpers import edit_title
from tests.descriptions import example_description, full_description

XML = Path("out/a.mp4.mpeg7.xml")
EXPORT = Path("out/a.mp4.assets/a.labels.csv")


def test_evaluate_prints_a_table_or_json(cli, table):
    mpeg7.write(full_description(), Path("a.mxf.mpeg7.xml"))
    labels = table("commercial,6,10", "shot,0,4", "shot,4,10")
    assert "commercial F1 0.667" in " ".join(cli("evaluate", "a.mxf.mpeg7.xml", labels).out.split())
    scores = json.loads(cli("evaluate", "a.mxf.mpeg7.xml", labels, "--json").out)["scores"]
    assert (scores["shot"]["precision"], scores["commercial"]["recall"]) == (0.5, 0.5)


def test_evaluate_pairs_namesakes_by_their_folders_and_pools_them(cli, table):
    for day, end in (("mon", 10), ("tue", 9)):
        mpeg7.write(full_description(), Path(f"out/{day}/a.mxf.mpeg7.xml"))
        table(f"commercial,8,{end}", name=f"truth/{day}/a.labels.csv")
    table("commercial,0,1", name="truth/b.labels.csv")
    ran = cli("evaluate", "out", "truth", "--json")
    report = json.loads(ran.out)
    assert report["scores"]["commercial"]["precision"] == 0.75
    assert report["files"]["out/tue/a.mxf.mpeg7.xml"]["commercial"]["precision"] == 0.5
    assert (ran.status, ran.err) == (1, "mpeg7gen: truth/b.labels.csv: has no description in out\n")


def test_an_analysis_that_was_switched_off_is_not_scored(cli, table):
    mpeg7.write(example_description(), Path("a.xml"))
    ran = cli("evaluate", "a.xml", table("commercial,6,10"))
    assert (ran.status, ran.out) == (1, "")
    assert "the commercials analysis was switched off" in ran.err


def test_the_timeline_holds_each_row_as_text(cli, table):
    mpeg7.write(full_description(), Path("a.xml"))
    assert cli("evaluate", "a.xml", table("topic,0,5,<script>&"), "--timeline", "a.svg").status == 0
    titles = [title.text for title in etree.parse("a.svg").iter("{*}title")]
    assert titles == ["0.000 to 5.000 <script>&", "0.000 to 6.000 economy, business and finance"]


@pytest.fixture
def corrected(cli, put):
    """A video whose first cut a person has taken out, in the export itself."""
    put("in/a.mp4", shots=3)
    cli("describe", "in", "-o", "out", "--export", "csv,json")
    EXPORT.write_text(EXPORT.read_text().replace("0.800,\nshot,0.800,", "") + "Genre,,,home movie\n")
    ran = cli("correct", XML, EXPORT)
    assert (ran.status, ran.out) == (0, f"{XML}: corrected shots, genres\n")
    return mpeg7gen.read(XML)


def test_a_correction_reaches_the_exports(cli, corrected):
    assert len(corrected.shots) == 2
    assert EXPORT.read_text() == cli("export", XML, "--format", "csv").out
    assert "home movie" in next(EXPORT.parent.glob("*.json")).read_text()
    assert cli("validate", XML).status == 0


def test_a_correction_survives_describing_again(cli, corrected):
    assert cli("describe", "in", "-o", "out", "--only", "keyframes,motion").status == 0
    again = mpeg7gen.read(XML)
    assert (again.shots, again.genres, again.reviewed) == (corrected.shots, corrected.genres, corrected.reviewed)
    assert [each.span for each in again.motion] == [shot.span for shot in corrected.shots]


def test_a_correction_survives_reprocessing(cli, corrected):
    ran = cli("watch", "in", "-o", "out", "--once", "--settle", "0", "--reprocess", "--only", "keyframes,motion")
    assert ran.status == 0
    assert (mpeg7gen.read(XML).shots, len(mpeg7gen.read(XML).motion)) == (corrected.shots, 2)


def test_a_correction_is_not_lost_when_another_master_takes_the_name(cli, corrected, videos):
    shutil.copyfile(videos[2], "in/a.mp4")
    ran = cli("describe", "in", "-o", "out")
    assert (ran.status, mpeg7gen.read(XML)) == (1, corrected)
    assert "holds reviewed results (genres, shots) of a master that has since changed" in ran.err


def test_a_correction_follows_a_master_whose_programme_is_the_same(cli, corrected):
    with Path("in/a.mp4").open("ab") as master:
        master.write(b"\0\0\0\x08free")
    assert cli("describe", "in", "-o", "out").status == 0
    again = mpeg7gen.read(XML)
    assert (again.shots, again.master.size) == (corrected.shots, corrected.master.size + 8)


def test_edits_by_hand_are_not_lost(cli, table):
    mpeg7.write(full_description(), xml := Path("a.mxf.mpeg7.xml"))
    by_hand, labels = edit_title(xml, "Evening news", "Late news"), table("commercial,,,none")
    assert (cli("correct", xml, labels).status, xml.read_bytes()) == (1, by_hand)
    assert cli("correct", xml, labels, "--force").status == 0
    assert Path(f"{xml}.edited-1").read_bytes() == by_hand
    assert (mpeg7gen.read(xml).title, mpeg7gen.read(xml).commercials) == ("Late news", ())
