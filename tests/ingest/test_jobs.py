import os
import shutil
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from mpeg7gen.cli.console import Console
from mpeg7gen.features.overlays.extractor import Glances
from mpeg7gen.features.sound.spool import SampleSpool
from mpeg7gen.ingest.agenda import seconds_to_settle
from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.folder_destination import FolderDestination
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.job import Job, Order, run_job
from mpeg7gen.ingest.limits import Limits
from mpeg7gen.ingest.lookout import Lookout, Pace
from mpeg7gen.ingest.naming import Names, Naming
from mpeg7gen.ingest.result import Verdict
from mpeg7gen.ingest.source import Kinship
from mpeg7gen.ingest.worker import Worker
from mpeg7gen.model.errors import Mpeg7genError
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.spool import Spool
from tests.videos import write_shots


@pytest.fixture
def job(tmp_path):
    source = FolderSource(tmp_path.resolve())
    write_shots(tmp_path / "a.mp4", [20, 20], seed=1)
    order = Order(FolderDestination(tmp_path / "out"), Settings(only=("shots",)))
    return Job(order, source, source.pick("a.mp4"), unattended=True)


def quietly(stage, share):
    pass


def meanwhile(action):
    """A progress callback that does something once, in the middle of the job."""
    actions = [action]
    return lambda stage, share: actions and actions.pop()()


def test_a_child_that_cannot_start_is_not_the_files_fault(job, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "none such")  # with which Python refuses to start
    with closing(Worker(Limits(), 1, Console())) as worker, pytest.raises(Mpeg7genError, match="could not start"):
        worker.run(job, quietly)


@pytest.mark.parametrize("change", ["append", "overwrite", "delete"])
def test_nothing_is_published_for_a_master_that_stirs_during_analysis(job, tmp_path, change):
    master = tmp_path / "a.mp4"
    status = master.stat()

    def stir():
        if change == "delete":
            master.unlink()
            return
        with master.open("ab" if change == "append" else "r+b") as file:
            file.write(b"\0")
        os.utime(master, ns=(status.st_atime_ns, status.st_mtime_ns))

    assert run_job(job, meanwhile(stir)).verdict is Verdict.STILL_CHANGING
    assert list((tmp_path / "out").iterdir()) == []


def test_an_edit_made_during_analysis_is_kept(job, tmp_path):
    xml = tmp_path / "out/a.mp4.mpeg7.xml"
    run_job(replace(job, names=Names(title="Harbour")), quietly)
    edited = xml.read_text().replace("Harbour", "Quay")
    result = run_job(replace(job, unattended=False), meanwhile(lambda: xml.write_text(edited)))
    assert (result.verdict, xml.read_text()) == (Verdict.BLOCKED, edited)


def test_a_master_whose_mode_changed_is_hashed_only_once(job, tmp_path):
    run_job(job, quietly)
    time.sleep(0.02)  # file times move in steps
    (tmp_path / "a.mp4").chmod(0o440)
    time.sleep(0.02)
    job = replace(job, arrival=job.source.pick("a.mp4"))
    stages = []
    verdicts = [run_job(job, lambda stage, share: stages.append(stage)).verdict for _ in range(2)]
    assert (verdicts, stages) == ([Verdict.UNCHANGED] * 2, ["comparing"])


def test_a_locator_by_another_route_names_the_same_master(job, tmp_path):
    (tmp_path / "mount").symlink_to(tmp_path)
    shutil.copy2(tmp_path / "a.mp4", tmp_path / "copy.mp4")
    uris = [(tmp_path / name).as_uri() for name in ("mount/a.mp4", "copy.mp4", "gone.mp4")]
    assert [job.source.kinship(job.arrival, uri) for uri in uris] == [Kinship.SAME, Kinship.OTHER, Kinship.GONE]


@pytest.mark.parametrize(
    ("age", "there_at_start", "appears_whole", "wait"),
    [
        (999, True, False, 0.25),
        (40, True, False, 20),
        (-999, True, False, 60),
        (999, False, False, 60),
        (999, False, True, 0),
        (40, False, True, 20),
    ],
)
def test_only_files_there_at_the_start_or_in_a_bucket_get_credit_for_their_age(
    job, monkeypatch, age, there_at_start, appears_whole, wait
):
    monkeypatch.setattr(time, "time", lambda: job.arrival.touched_ns / 1e9 + age)
    seconds = seconds_to_settle(job.arrival, 60, there_at_start=there_at_start, appears_whole=appears_whole)
    assert seconds == pytest.approx(wait)


def test_what_the_first_scan_does_only_once_does_not_put_off_the_second(job, monkeypatch):
    scans, pauses, console = [], [], Console()
    lookout = Lookout(job.source, Naming(None, None), Pace(None, 0, once=False), Conditions(console), console)
    monkeypatch.setattr(time, "thread_time", lambda: float(len(scans)))  # each scan costs a second
    monkeypatch.setattr(lookout, "_scan_within", lambda seconds: pauses.append(seconds) or lookout.close())
    lookout.run(scans.append)
    assert pauses == [30]


@pytest.mark.parametrize("spool", [Spool, SampleSpool, Glances])
def test_a_spool_on_a_full_disk_goes_quietly(spool, monkeypatch):
    if not Path("/dev/full").exists():
        pytest.skip("needs Linux")
    complaints = []
    monkeypatch.setattr(sys, "unraisablehook", complaints.append)
    monkeypatch.setattr(tempfile, "TemporaryFile", partial(open, "/dev/full", "r+b"))
    file = (owner := spool())._file
    file.write(b"still in the buffer")
    del owner
    assert (file.closed, complaints) == (True, [])
