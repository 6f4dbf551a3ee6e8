"""Shares that are not mounted."""

import shutil
from pathlib import Path

import pytest

from mpeg7gen.ingest import mounts
from tests.ingest.helpers import counts


@pytest.fixture
def share(cli, tmp_path, monkeypatch):
    """An empty folder that the table of file systems names."""
    Path("my share").mkdir()
    Path("fstab").write_text(f"# shares\nnas:/video {tmp_path}/my\\040share nfs defaults 0 0\n")
    monkeypatch.setattr(mounts, "MOUNT_TABLE", tmp_path / "fstab")
    return Path("my share")


def test_a_source_that_is_not_mounted_is_an_error_not_an_empty_folder(once, put, share):
    put("in/a.mp4")
    Path("in/bad.mp4").touch()
    once()
    Path("in").rename("share")
    Path("in").mkdir()
    ran = once()
    assert (ran.status, "is its file system mounted?" in ran.err, counts()) == (1, True, {"done": 1, "failed": 1})
    Path("in").rmdir()
    Path("share").rename("in")
    for file in Path("in").iterdir():
        file.unlink()
    assert (once().status, counts()) == (0, {"done": 1})

    (share / "inbox").mkdir()
    ran = once(source=share / "inbox", output=share / "inbox/described")
    assert (ran.status, "nothing is mounted at" in ran.err, list((share / "inbox").iterdir())) == (1, True, [])


def test_a_folder_that_is_bound_to_another_on_its_disk_is_mounted(once, share, monkeypatch):
    monkeypatch.setattr(mounts, "MOUNTED_TABLE", mounts.MOUNT_TABLE)
    ran = once(source=share)
    assert (ran.status, ran.err) == (0, "")


def test_a_destination_that_is_not_mounted_is_not_filled(once, put, share):
    put("in/a.mp4")
    ran = once(output=share / "out")
    assert (ran.status, "nothing is mounted at" in ran.err, list(share.iterdir())) == (1, True, [])

    (share / "stray").touch()
    assert once(output=share / "out").status == 0
    shutil.rmtree(share / "out")
    ran = once(output=share / "out")
    assert (ran.status, "nothing is mounted at" in ran.err, (share / "out").exists()) == (1, True, False)
