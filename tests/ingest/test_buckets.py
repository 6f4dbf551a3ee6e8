"""`watch` and `describe` with buckets and queues, through the command line."""

import hashlib
import json
from pathlib import Path
from urllib.parse import quote_plus

import pytest

import mpeg7gen
from tests.cli.helpers import FEW, descriptions
from tests.ingest.helpers import analysed, counts, status


@pytest.mark.parametrize(("source", "output"), [("s3:in", "out"), ("in", "s3:out"), ("s3:in", "s3:in/described")])
def test_every_pairing(cli, once, bucket, videos, source, output):
    def deliver(name, content):
        if source == "in":
            Path("in", name).parent.mkdir(parents=True, exist_ok=True)
            Path("in", name).write_bytes(content)
        else:
            bucket.put(f"in/{name}", content)

    def watch(*options):
        return once(*FEW, *options, source=located[0], output=located[1])

    located = [bucket.url(place[3:]) if place.startswith("s3:") else place for place in (source, output)]
    film = videos[2].read_bytes()
    deliver("news/a b.mp4", film)
    deliver("news/a b.md5", hashlib.md5(film).hexdigest().encode())
    deliver("bad.mp4", b"not a film")
    deliver("notes.txt", b"")
    assert watch("--dry-run").written[0].split() == ["to", "describe", "2"]
    ran = watch()
    assert (ran.status, ran.written) == (1, [f"{located[1]}/news/a b.mp4.mpeg7.xml"])
    assert "in/bad.mp4: " in ran.err
    assert counts(located[1] + "/") == {"done": 1, "failed": 1, "passed_over": 1}

    deliver("bad.mp4", videos[3].read_bytes())
    assert watch().status == watch("--state", "lost").status == 0
    assert analysed() == ["bad.mp4", "a b.mp4", "bad.mp4"]
    if output != "out":
        bucket.delete(f"{output[3:]}/bad.mp4.mpeg7.xml")
        assert len(watch().written) == 1
        bucket.download(f"{output[3:]}/", Path("out"))
    assert (cli("validate", "out").status, len(descriptions())) == (0, 2)
    master = mpeg7gen.read("out/news/a b.mp4.mpeg7.xml").master
    assert master.uri == (Path("in").absolute().as_uri() if source == "in" else located[0]) + "/news/a%20b.mp4"
    assert list(Path("tmp").iterdir()) == []


def test_describe_writes_to_a_bucket(cli, put, moto):
    bucket = moto.new_bucket()
    put("a.mp4")
    Path("c.toml").write_text(f'output = "{bucket.url("out/")}"\nonly = "keyframes"')
    assert cli("describe", "a.mp4", "--config", "c.toml").written == [bucket.url("out/a.mp4.mpeg7.xml")]
    assert cli("validate", bucket.download("out/", Path("out"))).status == 0


def test_an_archived_object_is_reported_and_not_tried_in_a_loop(once, moto, videos):
    bucket = moto.new_bucket()
    bucket.put("in/a.mp4", videos[2], StorageClass="GLACIER")
    for _ in range(2):
        ran = once(source=bucket.url("in"))
        assert (ran.status, "archived" in ran.err) == (1, True)
    (trouble,) = status().troubles
    assert (trouble.set_aside, trouble.attempts) == (True, 1)


def test_a_missing_bucket_is_an_error(once, moto):
    Path("in").mkdir()
    for ran in (once(source="s3://missing/in"), once(output="s3://missing/out")):
        assert (ran.status, "s3://missing" in ran.err) == (1, True)
    assert once("--queue", moto.new_queue()).status == 2


def test_an_outage_blames_no_file(watch, seaweed, bucket, videos, monkeypatch):
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    bucket.put("in/slow.mp4", videos[2])
    watcher = watch("--scan-interval", "1", "--metrics-port", "0", source=bucket.url("in"), output=bucket.url("out"))
    watcher.wait_for(analysed)
    seaweed.stop()
    try:
        Path("mended").touch()
        watcher.wait_for(lambda: watcher.outcomes() and watcher.get("/health")[0] == 503)
        assert watcher.outcomes()[0] in ("unread", "unwritten")
        assert not any(trouble.set_aside for trouble in status(bucket.url("out")).troubles)
    finally:
        seaweed.start()
    watcher.wait_for(lambda: counts(bucket.url("out")) == {"done": 1})
    assert [key for key in bucket.keys("out/") if ".assets/keyframes/" not in key] == ["out/slow.mp4.mpeg7.xml"]


def test_a_message_is_deleted_only_after_publishing_and_a_busy_machine_takes_no_more(watch, moto, videos):
    bucket, queue, sqs = moto.new_bucket(), moto.new_queue(), moto.client("sqs")

    def announce(key):
        record = {"bucket": {"name": bucket.name}, "object": {"key": quote_plus(key)}}
        event = {"Records": [{"eventVersion": "2.1", "eventName": "ObjectCreated:Put", "s3": record}]}
        sqs.send_message(QueueUrl=queue, MessageBody=json.dumps(event))

    def messages():
        found = sqs.get_queue_attributes(QueueUrl=queue, AttributeNames=["All"])["Attributes"]
        return int(found["ApproximateNumberOfMessages"]), int(found["ApproximateNumberOfMessagesNotVisible"])

    def start():
        return watch("--queue", queue, "--scan-interval", "0", source=bucket.url("in"))

    for name in ("slow one", "b", "unannounced"):
        bucket.put(f"in/{name}.mp4", videos[2])
    bucket.put("in/bad.mp4", b"not a film")
    for name in ("slow one", "b", "slow one", "gone", "bad"):
        announce(f"in/{name}.mp4")
    watcher = start()
    watcher.wait_for(analysed)
    assert messages() == (4, 1)
    assert (watcher.stop(), messages()) == (0, (5, 0))

    Path("mended").touch()
    watcher = start()
    watcher.wait_for(lambda: messages() == (0, 0))
    assert descriptions() == ["b.mp4.mpeg7.xml", "slow one.mp4.mpeg7.xml"]
    assert sorted(analysed()) == ["b.mp4", "bad.mp4", "slow one.mp4", "slow one.mp4"]
    assert counts() == {"done": 2, "failed": 1}
