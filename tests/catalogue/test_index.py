"""The index follows the descriptions."""

import os
import shutil
import time

import pytest
from hypothesis import given, settings

from mpeg7gen.catalogue import changes, following
from mpeg7gen.catalogue.entries import rows_of
from mpeg7gen.catalogue.records import Selection
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.model.errors import FileError
from tests.catalogue.archive import Archive, saying
from tests.descriptions import descriptions, full_description


@pytest.fixture
def clock(monkeypatch):
    now = [1000]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


def stamps(archive, selection=None):
    records = archive.records.page(selection or Selection(), limit=100)
    return {record.name.removesuffix(".mpeg7.xml"): (record.datestamp, record.deleted) for record in records}


def test_new_changed_and_deleted_descriptions_are_followed_and_stamped_when_seen(archive, clock):
    for name in "abc":
        archive.put(name, saying("ferry"))
    archive.update()
    clock[0] = 2000
    archive.put("a", saying("tram"))
    archive.xml("b").unlink()
    archive.put("d", saying("ferry"))
    os.utime(archive.xml("d"), (5, 5))
    archive.update()
    assert stamps(archive) == {"a": (2000, False), "b": (2000, True), "c": (1000, False), "d": (2000, False)}
    assert sorted(name for name, *_ in archive.found("ferry")) == ["c", "d"]
    assert [name for name, *_ in archive.found("tram")] == ["a"]
    clock[0] = 3000
    archive.put("b", saying("ferry"))
    archive.update()
    assert stamps(archive, Selection(since=2001)) == {"b": (3000, False)}
    assert stamps(archive, Selection(until=1000)) == {"c": (1000, False)}
    assert archive.records.earliest_datestamp() == 1000


def test_a_change_is_not_stamped_before_it_can_be_seen(archive, clock, monkeypatch):
    stamp = following._stamp

    def slow_commit(tables, records):
        datestamp, clock[0] = stamp(tables, records), 1005
        return datestamp

    monkeypatch.setattr(following, "_stamp", slow_commit)
    archive.put("a", saying("ferry"))
    archive.update()
    assert stamps(archive) == {"a": (1005, False)}


def test_neither_a_restart_nor_a_touch_indexes_anything_again(archive, clock):
    archive.put("a", full_description())
    (archive.folder / "notes.xml").write_text("<notes/>")
    first = archive.update()
    assert (first.indexed, [each.path for each in first.refused]) == (1, ["notes.xml"])
    clock[0] = 2000
    os.utime(archive.xml("a"), (7, 7))
    again = Archive(archive.folder, archive.state)
    assert again.update() == following.Update()
    assert stamps(again) == {"a": (1000, False)}
    assert again.found("timetable")


def test_a_description_that_breaks_leaves_and_comes_back_when_mended(archive):
    archive.put("a", saying("ferry"))
    archive.update()
    whole = archive.xml("a").read_bytes()
    archive.xml("a").write_bytes(whole[:300])
    [refusal] = archive.update().refused
    assert "not well-formed" in refusal.reason
    assert not archive.found("ferry")
    archive.xml("a").write_bytes(whole)
    archive.update()
    assert archive.found("ferry")


def test_assets_folders_and_links_that_lead_out_are_passed_over(archive, tmp_path):
    archive.put("gone.mxf.assets/copy", saying("ferry"))
    Archive(tmp_path / "elsewhere", archive.state).put("secret", saying("ferry"))
    (archive.folder / "link.xml").symlink_to(tmp_path / "elsewhere/secret.mpeg7.xml")
    (archive.folder / "linked").symlink_to(tmp_path / "elsewhere")
    assert archive.update() == following.Update()


def test_a_destination_that_is_away_or_empty_deletes_nothing(archive, tmp_path):
    archive.put("news/a", saying("ferry"))
    archive.update()
    archive.folder.rename(tmp_path / "away")
    with pytest.raises(FileError):
        archive.update()
    archive.folder.mkdir()
    assert "mount" in archive.update().problem
    assert archive.found("ferry")
    assert [deleted for _, deleted in stamps(archive).values()] == [False]
    (tmp_path / "away").replace(archive.folder)
    assert archive.update() == following.Update()


def test_a_mount_inside_the_destination_that_drops_deletes_nothing(archive, monkeypatch):
    mounts = {archive.folder / "nas"}
    monkeypatch.setattr(os.path, "ismount", lambda path: path in mounts)
    for name in ("nas/films/a", "local/b", "c"):
        archive.put(name, saying("ferry"))
    archive.update()
    mounts.clear()
    shutil.rmtree(archive.folder / "nas/films")
    archive.xml("local/b").unlink()
    archive.put("nas/written meanwhile", saying("tram"))
    for _ in range(2):
        assert "mount" in archive.update().problem
        assert [name for name, (_, deleted) in stamps(archive).items() if deleted] == ["local/b"]
    shutil.rmtree(archive.folder / "nas")
    assert archive.update().deleted == 2


def test_the_last_description_can_be_deleted(archive):
    archive.put("a", full_description(), pictures=True)
    archive.update()
    archive.xml("a").unlink()
    assert archive.update().deleted == 1


def test_records_are_paged_by_folder_whatever_their_names(archive):
    odd = os.fsdecode(b"news/caf\xe9/a")
    for name in ("top", "news/a", "news/1999/may/b", "news 2/c", "newsreels/d", odd):
        archive.put(name, saying("ferry"))
    archive.update()
    records, news = archive.records, Selection(folder="news")
    first = records.page(news, limit=2)
    rest = records.page(news, after=first[-1].key, limit=2)
    assert sorted(each.folder for each in first + rest) == ["news", "news/1999/may", odd[:-2]]
    assert (records.count(news), records.count(Selection())) == (3, 6)
    assert records.folders() == ["news", "news 2", "news/1999", "news/1999/may", odd[:-2], "newsreels"]
    assert {records.description(each).speech[0].words for each in first + rest} == {"ferry"}


def test_several_processes_share_a_large_collection(archive, monkeypatch):
    monkeypatch.setattr(changes, "_FILES_PER_WORKER", 3)
    monkeypatch.setattr(changes, "usable_cores", lambda: 2)
    for number in range(9):
        archive.put(f"p{number}", saying(f"ferry {number}"))
    (archive.folder / "notes.xml").write_text("<notes/>")
    update = archive.update()
    assert (update.indexed, len(update.refused)) == (9, 1)
    assert sorted(archive.found("ferry")) == [(f"p{n}", "speech", 0, f"[ferry] {n}") for n in range(9)]


def test_a_damaged_index_is_made_again(archive):
    archive.put("a", saying("ferry"))
    archive.update()
    archive.index.close()
    archive.index.path.write_bytes(b"not a database" * 500)
    again = Archive(archive.folder, archive.state)
    assert again.update().indexed == 1


def test_others_descriptions_are_indexed(archive, shared):
    for example in (shared / "standards/examples").glob("*.xml"):
        shutil.copy(example, archive.folder)
    assert not archive.update().refused
    assert ("opencast-captions.xml", "speech") in {found[:2] for found in archive.found("speaker")}


@settings(max_examples=25)
@given(descriptions())
def test_any_description_gives_rows_with_moments_inside_it(description):
    rows = rows_of("a.mpeg7.xml", description)
    assert all(0 <= each.start < each.end <= description.media.duration + 0.001 for each in rows.moments)
    assert len({each.number for each in rows.moments}) == len(rows.moments) > 0


def test_exports_are_not_taken_for_descriptions(archive):
    archive.put("a.mxf", saying("harbour"))
    for name in ("a.mxf.assets/a", "gone.mxf.assets/gone", "for import/a.mxf"):
        for export in (EXPORTS["opencast"], EXPORTS["pbcore"]):
            (path := archive.folder / f"{name}{export.suffix}").parent.mkdir(exist_ok=True)
            path.write_bytes(export.render(saying("harbour")))
    assert archive.update().refused == ()
    assert [name for name, *_ in archive.found("harbour")] == ["a.mxf"]


def test_looking_for_changes_lists_no_keyframes(archive, monkeypatch):
    archive.put("a.mxf", full_description(), pictures=True)
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert archive.update().indexed == 1
    assert listed == [archive.folder]
