import hashlib
import json
import shutil
import tempfile
import tracemalloc
from dataclasses import asdict
from pathlib import PurePosixPath

import pytest
from botocore.exceptions import ResponseStreamingError
from botocore.response import StreamingBody
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.formats import mpeg7
from mpeg7gen.ingest.faults import Unreachable
from mpeg7gen.ingest.folder_destination import FolderDestination
from mpeg7gen.ingest.folder_source import FolderSource
from mpeg7gen.ingest.job import Job, Order, run_job
from mpeg7gen.ingest.result import Verdict
from mpeg7gen.ingest.s3_destination import S3Destination
from mpeg7gen.ingest.s3_names import key_of_name, name_of_key
from mpeg7gen.ingest.s3_source import S3Source
from mpeg7gen.media.captions.sidecars import captions_sha256
from mpeg7gen.model.errors import ChangedMedia
from mpeg7gen.model.settings import Settings
from tests.servers import free_ports
from tests.videos import write_shots

CAPTIONS = b"WEBVTT\n\n00:00.000 --> 00:01.000\nGood evening.\n"


def quiet(stage, share):
    pass


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    write_shots(path := tmp_path_factory.mktemp("video") / "a.mp4", [12, 13])
    return path.read_bytes()


def names(listing):
    return [str(arrival.name) for arrival in listing.arrivals]


def describe_all(source, destination):
    order = Order(destination, Settings(only=("shots",)))
    return [run_job(Job(order, source, arrival, unattended=True), quiet) for arrival in source.scan().arrivals]


def test_a_bucket_is_listed_as_a_folder_is(bucket, tmp_path):
    files = [
        "a.mp4", "a.en.vtt", "A.srt", "a.mp4.md5", "news/b", "news/b.vtt", "news/b.sha256", "notes.txt", "c.mp4.part",
        "._a.mp4", ".hidden/d.mp4", "old.mp4.mpeg7.xml", "old.mp4.assets/summary.mp4", "brand.assets/e.mp4",
    ]  # fmt: skip
    for name in files:
        bucket.put(f"in/{name}", name.encode())
    folder = FolderSource(bucket.download("in/", tmp_path))
    bucket.put("in/empty/", b"")
    bucket.put("inbox/f.mp4", b"f")
    source = S3Source(bucket.url("in"))

    def seen(source):
        listing = source.scan()
        sidecars = [(source.captions_sha256(each), [file.name for file in each.checksums]) for each in listing.arrivals]
        return names(listing), sidecars, listing.passed_over

    assert seen(source) == seen(folder)
    listing = source.scan()
    assert names(listing) == ["a.mp4", "brand.assets/e.mp4", "news/b"]
    assert all(map(source.is_unchanged, listing.arrivals))
    found = {name: source.look_up([PurePosixPath(name)]).arrivals for name in [*files, "absent.mp4"]}
    a, e, b = ([arrival] for arrival in listing.arrivals)
    expected = {**dict.fromkeys(files[:4], a), **dict.fromkeys(files[4:7], b), "brand.assets/e.mp4": e}
    assert {name: arrivals for name, arrivals in found.items() if arrivals} == expected
    assert S3Source(**json.loads(json.dumps(asdict(source)))) == source


def test_a_listing_of_several_pages_is_whole(bucket):
    keys = [f"{number:04}.mp4" for number in range(1005)]
    for key in keys:
        bucket.put(key, b"")
    assert names(S3Source(bucket.url()).scan()) == names(S3Source(bucket.url(), bucket.url("out")).scan()) == keys


@pytest.mark.parametrize("output", ["in", "in/out", ""])
def test_our_own_output_is_no_master_even_before_its_xml_is_there(bucket, output):
    bucket.put("in/a.mp4", b"a")
    bucket.put(f"{output or 'in'}/a.mp4.assets/summary-0123456789ab.mp4", b"ours")
    source = S3Source(bucket.url("in"), bucket.url(output))
    assert names(source.scan()) == ["a.mp4"]
    assert [key for key in bucket.keys("") if source.admits(key)] == ["in/a.mp4"]


def test_a_description_has_the_uri_and_etag_and_is_made_once_for_each_content(bucket, video, tmp_path):
    etag = bucket.put("in/news/a b+é.mp4", video)["ETag"].strip('"')
    source, destination = S3Source(bucket.url("in"), bucket.url("out")), S3Destination(bucket.url("out"))
    (result,) = describe_all(source, destination)
    assert (result.verdict, result.place) == (Verdict.DESCRIBED, bucket.url("out/news/a b+é.mp4.mpeg7.xml"))
    master = destination.record(result.place).master
    assert (master.uri, master.name) == (bucket.url("in/news/a%20b%2B%C3%A9.mp4"), "a b+é.mp4")
    assert (master.change_marker, master.sha256) == (f"etag:{etag}", hashlib.sha256(video).hexdigest())
    assert [result.verdict for result in describe_all(source, destination)] == [Verdict.UNCHANGED]
    write_shots(tmp_path / "b.mp4", [30])
    bucket.put("in/news/a b+é.mp4", tmp_path / "b.mp4")
    assert [result.verdict for result in describe_all(source, destination)] == [Verdict.DESCRIBED]
    assert bucket.keys("out") == ["out/news/a b+é.mp4.mpeg7.xml"]


@pytest.mark.parametrize("kind", ["folder", "bucket"])
def test_odd_keys_stay_inside_and_apart(moto, video, tmp_path, kind):
    bucket = moto.new_bucket()
    keys = ["a.mp4", "/a.mp4", "//a.mp4", "../a.mp4", "%2E%2E/a.mp4", "x/../../../a.mp4", "./a.mp4", "a\x01\r.mp4"]
    keys += ["a.mp4.mpeg7.xml/b.mp4"]
    keys += [f"{'d' * 300}1/a.mp4", f"{'d' * 300}2/a.mp4", f"{'n' * 300}1.mp4", f"{'n' * 300}2.mp4"]
    for key in keys:
        bucket.put(f"in/{key}", video)
    out = tmp_path / "deep/down/out"
    destination = FolderDestination(out) if kind == "folder" else S3Destination(bucket.url("out"))
    destination.prepare()
    source = S3Source(bucket.url("in"))
    results = describe_all(source, destination)
    assert [(result.verdict, result.problems) for result in results] == [(Verdict.DESCRIBED, ())] * len(keys)
    assert len(bucket.keys()) - len(bucket.keys("out/")) == len(keys)
    bucket.download("out/", out)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert all(out in path.parents for path in written)
    assert sorted(mpeg7.read(xml).master.uri for xml in written) == sorted(map(source.uri, source.scan().arrivals))


@given(
    st.text() | st.lists(st.sampled_from(["/", ".", "%", "2E", "2F", "25", "0A", "\n", "a", ".mpeg7.xml"])).map("".join)
)
def test_a_key_becomes_a_safe_path_that_leads_back_to_it(key):
    name = name_of_key(key)
    assert key_of_name(name) == key
    assert not name.is_absolute() and ".." not in name.parts and min(str(name)) >= " "


@pytest.mark.parametrize("stem", ["a", "é" * 200])
def test_captions_come_along_and_the_copies_go(moto, stem):
    bucket = moto.new_bucket()
    bucket.put(f"{stem}.mp4", b"master")
    source = S3Source(bucket.url())
    (bare,) = source.scan().arrivals
    bucket.put(f"{stem}.en.vtt", CAPTIONS)
    (arrival,) = source.scan().arrivals
    with source.fetch(arrival, quiet) as path:
        assert path.read_bytes() == b"master"
        assert captions_sha256(path) == source.captions_sha256(arrival) != source.captions_sha256(bare)
    assert not path.parent.exists()
    assert source.is_unchanged(arrival) and not source.is_unchanged(bare)
    bucket.put(f"{stem}.en.vtt", CAPTIONS.replace(b"evening", b"morning"))
    assert not source.is_unchanged(arrival)


def test_a_checksum_that_differs_refuses_the_master(bucket, video, tmp_path):
    for name, content in (("bad", b"other"), ("good", video)):
        bucket.put(f"{name}.mp4", video)
        bucket.put(f"{name}.mp4.md5", f"{hashlib.md5(content).hexdigest()}  {name}.mp4\n".encode())
    bad, good = describe_all(S3Source(bucket.url()), FolderDestination(tmp_path))
    assert (bad.verdict, good.verdict) == (Verdict.REFUSED, Verdict.DESCRIBED)
    assert bad.problems[0].startswith(bucket.url("bad.mp4: ")) and "bad.mp4.md5" in bad.problems[0]


def test_an_archived_master_is_reported_and_described_once_restored(moto, video, tmp_path):
    bucket = moto.new_bucket()
    bucket.put("a.mp4", video, StorageClass="DEEP_ARCHIVE")
    source, destination = S3Source(bucket.url()), FolderDestination(tmp_path)
    (result,) = describe_all(source, destination)
    assert result.verdict is Verdict.REFUSED
    assert result.problems[0].startswith(bucket.url("a.mp4: is archived"))
    bucket.client.restore_object(Bucket=bucket.name, Key="a.mp4", RestoreRequest={"Days": 1})
    assert [result.verdict for result in describe_all(source, destination)] == [Verdict.DESCRIBED]


def test_a_large_master_passes_through_little_memory_and_survives_broken_connections(bucket, monkeypatch):
    content = hashlib.shake_128(b"master").digest(40_000_000)
    bucket.put("a.mxf", content)
    source = S3Source(bucket.url())
    (arrival,) = source.scan().arrivals
    real = StreamingBody.read

    def breaking(body, count):
        if body.tell() > 15_000_000:
            raise ResponseStreamingError(error="connection reset")
        return real(body, count)

    monkeypatch.setattr(StreamingBody, "read", breaking)
    tracemalloc.start()
    with source.fetch(arrival, quiet) as path:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert path.read_bytes() == content
    assert peak < 8_000_000


def test_a_master_that_is_replaced_deleted_too_large_or_away_is_not_to_blame(bucket, monkeypatch):
    source = S3Source(bucket.url())

    def fails(fault, cause):
        with pytest.raises(fault, match=cause), source.fetch(arrival, quiet):
            pass

    bucket.put("a.mp4", b"first")
    (arrival,) = source.scan().arrivals
    bucket.put("a.mp4", b"other")
    fails(ChangedMedia, "replaced or deleted")
    bucket.delete("a.mp4")
    fails(ChangedMedia, "replaced or deleted")
    bucket.put("a.mp4", b"first")
    usage = shutil.disk_usage(tempfile.gettempdir())._replace(free=4)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    fails(Unreachable, "5 bytes, and 4 are free")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{free_ports(1)[0]}")
    fails(Unreachable, "cannot be reached")
    with pytest.raises(Unreachable):
        source.scan()
    with pytest.raises(Unreachable) as outage:
        source.is_unchanged(arrival)
    assert outage.value.path == arrival.location
