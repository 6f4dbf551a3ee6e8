import errno
import hashlib
import os
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.formats.layout import asset_url, assets_folder_name, split_asset_url
from mpeg7gen.formats.mpeg7 import read, validate, write
from mpeg7gen.model.assets import Asset
from mpeg7gen.model.description import ModelUse, NotAnalysed
from mpeg7gen.model.errors import FileError, InvalidDescription
from mpeg7gen.model.shots import Shot
from tests.descriptions import InMemory, example_description, frames, full_description, keyframe_at

EXAMPLE = example_description()
REDONE = example_description(keyframes=(keyframe_at(50), keyframe_at(120)))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def with_image(asset):
    return example_description(keyframes=(keyframe_at(10), replace(keyframe_at(20), image=asset)))


def test_each_name_has_an_assets_folder_of_its_own():
    assert assets_folder_name("a.mxf.mpeg7.xml") == "a.mxf.assets"
    assert assets_folder_name("a.mxf.xml") == "a.mxf.xml.assets"
    assert asset_url("news:1 #\udce9%.mpeg7.xml", "keyframes/1.jpg") == "news%3A1%20%23%E9%25.assets/keyframes/1.jpg"


@given(st.binary().map(lambda name: os.fsdecode(name.replace(b"/", b"").replace(b"\0", b""))))
def test_a_url_leads_back_to_its_file(name):
    assert split_asset_url(asset_url(f"{name}.mpeg7.xml", "k/1.jpg")) == (f"{name}.assets", "k/1.jpg")


@pytest.mark.parametrize("name", ["news:late 100% [1] #2?.mxf", "caf\udce9\n.mxf", "x" * 245])
def test_any_name_is_published_in_new_folders(tmp_path, name):
    xml = tmp_path / "new/folder" / f"{name}.mpeg7.xml"
    write(EXAMPLE, xml)
    assert validate(xml) == []
    assert {path.name for path in xml.parent.iterdir()} == {xml.name, f"{name}.assets"}


def test_permissions_follow_the_umask(tmp_path):
    earlier = os.umask(0o027)
    try:
        write(EXAMPLE, tmp_path / "a.mpeg7.xml")
    finally:
        os.umask(earlier)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*") if path.is_file()} == {0o640}


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        (example_description(shots=(Shot(frames(0, 240), 1.0),)), "no segment covers ticks 240 to 250"),
        (example_description(shots=(Shot(frames(0, 250), float("nan")),)), "Confidence"),
        (example_description(keyframes=(keyframe_at(180),)), "the keyframe at tick 180 lies in no shot"),
        (example_description(shots=NotAnalysed("off")), "lies in no shot"),
        (example_description(provenance=replace(EXAMPLE.provenance, models=(ModelUse("x", "m", "1"),))), "analysis"),
        (with_image(Asset("../a.jpg", InMemory(b"picture"))), "assets folder"),
    ],
)
def test_an_invalid_description_leaves_nothing_behind(tmp_path, description, cause):
    with pytest.raises(InvalidDescription, match=f"new.a.mpeg7.xml: not written.*{cause}"):
        write(description, tmp_path / "new/a.mpeg7.xml")
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("name", ["a.mxf.mpeg7.xml", "new/b.mpeg7.xml"])
def test_a_full_disk_changes_nothing(xml, monkeypatch, name):
    before, real_fsync = contents(xml.parent), os.fsync

    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 5000:  # the XML, once the pictures are in place
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real_fsync(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(FileError, match="xml: cannot be written: No space left"):
        write(REDONE, xml.parent / name)
    assert contents(xml.parent) == before


def test_the_published_description_is_valid_at_every_step(xml, monkeypatch):
    seen, real_fsync = [], os.fsync

    def fsync(descriptor):
        seen.append((validate(xml), read(xml)))
        real_fsync(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    write(REDONE, xml)
    assert seen == [([], EXAMPLE)] * (len(seen) - 1) + [([], REDONE)]


def test_a_missing_source_picture_is_named(tmp_path):
    with pytest.raises(FileError, match=r"gone\.jpg: cannot be read"):
        write(with_image(Asset("keyframes/1.jpg", tmp_path / "gone.jpg")), tmp_path / "a.mpeg7.xml")
    assert contents(tmp_path) == {}


def test_writing_what_was_read_copies_the_pictures(xml, tmp_path):
    write(read(xml), xml)
    write(read(xml), copy := tmp_path / "copy/b.mpeg7.xml")
    assert contents(tmp_path / "copy/b.assets") == contents(tmp_path / "a.mxf.assets")
    assert validate(xml) == validate(copy) == []


def test_a_renamed_description_keeps_its_pictures_and_never_removes_anothers(xml):
    copy = shutil.copyfile(xml, xml.with_name("copy.xml"))
    assert validate(copy) == []
    write(REDONE, copy)
    assert validate(xml) == validate(copy) == []


def test_describing_again_removes_only_our_own_unused_pictures(xml, edit):
    kept, unused, retouched, replaced = (asset.content for asset in read(xml).assets)
    retouched.write_bytes(b"brighter")
    own = shutil.copyfile(replaced, replaced.with_name("poster.jpg"))
    edit(replaced.name, own.name)
    copied = shutil.copyfile(unused, unused.with_stem(f"{unused.stem} copy"))
    kept_inode = kept.stat().st_ino
    write(REDONE, xml)
    assert not unused.exists()
    assert all(path.exists() for path in (retouched, own, copied))
    assert kept.stat().st_ino == kept_inode
    assert validate(xml) == []


@pytest.mark.parametrize("linked", ["a.mxf.assets", "a.mxf.assets/keyframes"])
def test_nothing_is_removed_through_a_link(xml, tmp_path, linked):
    elsewhere = (tmp_path / linked).rename(tmp_path / "elsewhere")
    (tmp_path / linked).symlink_to(elsewhere)
    before = contents(elsewhere)
    write(REDONE, xml)
    assert before.items() < contents(elsewhere).items()


def test_a_published_picture_is_never_changed(xml):
    read(xml).assets[0].content.write_bytes(b"brighter")
    before = contents(xml.parent)
    with pytest.raises(FileError, match="jpg: differs from the new picture"):
        write(REDONE, xml)
    assert contents(xml.parent) == before


def test_a_lost_picture_and_a_damaged_description_are_replaced(xml):
    before = contents(xml.parent)
    lost, cut_short, *_ = read(xml).assets
    lost.content.unlink()
    cut_short.content.write_bytes(b"")
    xml.write_bytes(b"<Mpeg7")
    write(EXAMPLE, xml)
    assert contents(xml.parent) == before


def test_every_kind_of_asset_stays_while_it_is_used_and_no_longer(tmp_path):
    xml, description = tmp_path / "a.mxf.mpeg7.xml", full_description()
    (summary,) = description.summary
    sheet, video = (Asset(f"{hashlib.sha256(data).hexdigest()[:16]}.bin", InMemory(data)) for data in (b"a", b"b"))
    write(replace(description, summary=(replace(summary, contact_sheet=sheet, video=video),)), xml)
    assert sorted(file.read_bytes() for file in tmp_path.glob("*/*.bin")) == [b"a", b"b"]
    write(replace(description, summary=(replace(summary, contact_sheet=sheet, video=None),)), xml)
    assert [file.read_bytes() for file in tmp_path.glob("*/*.bin")] == [b"a"]
