"""Watchers and workers as processes, with a real RabbitMQ between them."""

import socket
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import mpeg7gen
from mpeg7gen.ingest.broker import wire
from mpeg7gen.ingest.broker.exchange import JOBS
from mpeg7gen.ingest.folder_destination import FolderDestination
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.job import Job, Order
from mpeg7gen.ingest.naming import Names
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.summary_settings import SummaryLength, SummaryWeights
from tests.broker import PASSWORD
from tests.cli.helpers import descriptions, wait_for
from tests.ingest.helpers import analysed, begun, counts, is_alive

LEASE = 4


@pytest.fixture
def worker(broker, start, monkeypatch):
    monkeypatch.setenv("MPEG7GEN_BROKER", broker.url)
    with broker.connect() as connection:
        connection.channel().queue_delete(JOBS.name)

    def started(*options):
        service = start("worker", *options)
        service.wait_to_say("taking jobs")
        return service

    return started


def test_a_long_job_runs_once_whatever_restarts_and_holds_up_no_other(worker, watch, broker, put):
    put("in/slow.mp4")
    first = worker("--metrics-port", "0")
    watcher = watch("--lease", LEASE)
    watcher.wait_for(analysed)
    second = worker()
    for name in "abc":
        put(f"in/{name}.mp4")
    Path("in/bad.mp4").touch()
    watcher.wait_for(lambda: counts() == {"running": 1, "done": 3, "failed": 1})
    assert sorted(second.outcomes()) == ["described"] * 3 + ["refused"]

    watcher.kill()
    watcher = watch("--lease", LEASE)
    watcher.wait_for(lambda: counts().get("running"))
    time.sleep(2 * LEASE)  # past the lease, and the broker's patience with a message that is not acknowledged

    broker.stop()
    try:
        watcher.wait_to_say("the broker cannot be used")
        first.wait_for(lambda: first.get("/health")[0] == 503)
    finally:
        broker.start()
    put("in/d.mp4")
    watcher.wait_for(lambda: counts().get("done") == 4)

    assert watcher.stop() == 0
    Path("mended").touch()
    first.wait_for(first.outcomes)
    watcher = watch("--lease", LEASE)
    watcher.wait_for(lambda: counts().get("done") == 5)
    assert watcher.outcomes() == ["described"]
    assert sorted(analysed()) == ["a.mp4", "b.mp4", "bad.mp4", "c.mp4", "d.mp4", "slow.mp4"]
    assert (first.stop(), second.stop()) == (0, 0)
    assert not any(PASSWORD in log.read_text() for log in Path().glob("log-*"))


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_the_job_of_a_worker_that_ends_goes_to_another(worker, watch, put, end):
    put("in/slow.mp4")
    watcher = watch("--lease", LEASE if end == "kill" else 3600, "--once")
    first = worker()
    watcher.wait_for(analysed)
    getattr(first, end)()
    wait_for(lambda: not is_alive(begun()[0][0]))
    Path("mended").touch()
    second = worker()
    assert watcher.process.wait(120) == 0
    assert (descriptions(), second.outcomes()) == (["slow.mp4.mpeg7.xml"], ["described"])
    second.stop()
    assert list(Path("tmp").iterdir()) == []


def test_a_worker_that_lacks_a_mount_says_so_and_writes_nothing(worker, watch, put):
    put("in/a.mp4")
    watcher = watch("--once")
    watcher.wait_to_say("started")
    Path("out").rmdir()
    worker()
    assert (watcher.process.wait(120), Path("out").exists()) == (1, False)
    assert f"out: is not mounted (on {socket.gethostname()})" in watcher.text


def test_workers_read_and_write_buckets(worker, watch, moto, videos):
    bucket = moto.new_bucket()
    bucket.put("in/a b.mp4", videos[3])
    worker()
    watcher = watch("--once", "--id-pattern", "a", source=bucket.url("in"), output=bucket.url("out"))
    assert watcher.process.wait(120) == 0
    description = mpeg7gen.read(bucket.download("out/", Path("out")) / "a b.mp4.mpeg7.xml")
    assert (description.identifier, len(description.shots)) == ("a", 3)


@pytest.mark.parametrize("command", [("worker",), ("watch", ".", "-o", "out")])
def test_a_wrong_password_stops_it_at_the_start_and_is_not_shown(cli, broker, command):
    ran = cli(*command, "--broker", broker.url.replace(PASSWORD, "mistaken"))
    assert (ran.status, "ACCESS_REFUSED" in ran.err, "mistaken" in ran.err) == (1, True, False)
    ran = cli(*command, "--broker", broker.url.replace(PASSWORD, "mis/taken"))
    assert (ran.status, "percent-encoded" in ran.err, "taken" in ran.err) == (2, True, False)


def test_a_job_crosses_the_wire_whole(cli, put, tmp_path):
    put("in/né\udce9.mp4")
    Path("in/né\udce9.en.vtt").touch()
    Path("in/né\udce9.md5").touch()
    source = FolderSource(tmp_path / "in", tmp_path / "out")
    settings = Settings(
        skip=("text",),
        model=(("speech", "tiny"),),
        summary_length=SummaryLength(Fraction(1, 3), None),
        summary_weights=SummaryWeights(faces=2.5),
        story_rules=tmp_path / "rules",
    )
    order = Order(FolderDestination(tmp_path / "out"), settings, ("csv",), reprocess=True)
    job = Job(order, source, source.scan().arrivals[0], Names("007", ""), unattended=True, again=True)
    offer = wire.loads(wire.dumps(wire.Offer.of(job, "reports", 60)))
    assert offer.job(offer.settings) == job
    assert offer.ticket == wire.Offer.of(replace(job, interrupted=True), "reports", 30).ticket
    assert offer.ticket != wire.Offer.of(replace(job, names=Names()), "reports", 60).ticket
    with pytest.raises(ValueError, match="Popen"):
        wire.loads('{"Popen": ["true"]}')
