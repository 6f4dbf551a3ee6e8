import io
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.model.errors import FileError, SettingsError
from mpeg7gen.storage import bucket_walk, open_store
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.aws import s3
from mpeg7gen.storage.faults import Missing, Superseded, Unreachable
from tests.servers import free_ports

SUFFIX = ".mpeg7.xml"
FILES = {
    "a.mp4.mpeg7.xml": b"a",
    "a.mp4.assets/keyframes/1.jpg": bytes(range(256)) * 1000,
    "a.mp4.assets/unseen.mpeg7.xml": b"among the assets",
    "news/b c+%41é.mp4.mpeg7.xml": b"bb",
    "news/._b.mp4.mpeg7.xml": b"left by macOS",
    "brand.assets/c.mp4.mpeg7.xml": b"in a folder that is only named like ours",
    "#recycle/d.mp4.mpeg7.xml": b"deleted",
}
DESCRIPTIONS = ["a.mp4.mpeg7.xml", "brand.assets/c.mp4.mpeg7.xml", "news/b c+%41é.mp4.mpeg7.xml"]


@pytest.fixture(params=["folder", "bucket"])
def filled(request, tmp_path):
    """A store and the way to write to it. Beside it lies a secret."""
    if request.param == "bucket":
        bucket = request.getfixturevalue("bucket")
        put, location = bucket.put, bucket.url("out")
    else:
        location = str(tmp_path / "out")

        def put(name, content):
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)

    put("outside.mpeg7.xml", b"secret")
    for name, content in FILES.items():
        put(f"out/{name}", content)
    return open_store(location), lambda name, content: put(f"out/{name}", content)


def test_a_listing_has_the_descriptions_and_agrees_with_single_entries(filled):
    store, put = filled
    entries = sorted(store.entries(SUFFIX), key=lambda entry: entry.name)
    assert [entry.name for entry in entries] == DESCRIPTIONS
    assert [store.entry(name) for name in DESCRIPTIONS] == entries
    assert [store.read(name) for name in DESCRIPTIONS] == [FILES[name] for name in DESCRIPTIONS]
    put(DESCRIPTIONS[0], b"other")
    assert store.entry(DESCRIPTIONS[0]).change_marker != entries[0].change_marker


def test_an_open_file_can_be_read_from_anywhere(filled):
    name = "a.mp4.assets/keyframes/1.jpg"
    with filled[0].open(name) as file:
        assert file.seek(0, io.SEEK_END) == len(FILES[name])
        for start in (200_001, 3, 255_990, 300_000):
            file.seek(start)
            assert file.read(100) == FILES[name][start : start + 100]


def test_names_that_lead_outside_or_nowhere_are_missing(filled):
    store, _ = filled
    for name in ("../outside.mpeg7.xml", "news/../../outside.mpeg7.xml", "/a.mp4.mpeg7.xml", "news", "", "a\0"):
        assert store.entry(name) is None
    for name in ("../outside.mpeg7.xml", "absent", "x" * 2000, "\ud800"):
        for read in (store.read, store.open):
            with pytest.raises(Missing):
                read(name)


def test_a_locator_gives_a_name_only_inside_the_store(filled):
    store, _ = filled
    base = store.location if store.location.startswith("s3:") else f"file://{store.location}"
    assert store.name_of(f"{base}/news/b%20c%2B%2541.mp4") == "news/b c+%41.mp4"
    for uri in (f"{base}side.mp4", f"{base}/../a.mp4", f"{base}/%2E%2E/a.mp4", f"{base}/%00", "https://example.org/a"):
        assert store.name_of(uri) is None


def test_a_folder_follows_links_only_inside_itself(tmp_path):
    root = tmp_path / "out"
    root.mkdir()
    (tmp_path / "secret.mpeg7.xml").write_text("secret")
    (root / "a.mpeg7.xml").write_text("a")
    for name, target in {"in": "a.mpeg7.xml", "out": "../secret.mpeg7.xml", "loop": "loop.mpeg7.xml"}.items():
        (root / f"{name}.mpeg7.xml").symlink_to(target)
    (root / "up").symlink_to("..")
    os.mkfifo(root / "pipe.mpeg7.xml")
    store = open_store(str(root))
    assert [entry.name for entry in store.entries(SUFFIX)] == ["a.mpeg7.xml", "in.mpeg7.xml"]
    for name in ("out.mpeg7.xml", "up/secret.mpeg7.xml", "loop.mpeg7.xml", "pipe.mpeg7.xml"):
        with pytest.raises(Missing):
            store.read(name)


def test_an_absent_store_is_an_error_and_not_empty(tmp_path, seaweed, monkeypatch):
    with pytest.raises(FileError, match="absent"):
        list(open_store(str(tmp_path / "absent")).entries(SUFFIX))
    with pytest.raises(Unreachable, match="no such bucket"):
        list(open_store("s3://absent/out").entries(SUFFIX))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(Unreachable, match="SignatureDoesNotMatch"):
        list(open_store("s3://probe").entries(SUFFIX))
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    for endpoint, cause in ((f"http://127.0.0.1:{free_ports(1)[0]}", "cannot be reached"), ("127.0.0.1", "endpoint")):
        monkeypatch.setenv("AWS_ENDPOINT_URL_S3", endpoint)
        with pytest.raises(Unreachable, match=cause):
            list(open_store("s3://probe").entries(SUFFIX))


@pytest.mark.parametrize(("amazon", "prefixes"), [(True, 2), (False, 4)])
def test_a_bucket_is_listed_in_pages_and_without_its_assets(moto, monkeypatch, amazon, prefixes):
    bucket = moto.new_bucket()
    for name, content in FILES.items():
        bucket.put(name, content)
    monkeypatch.setattr(bucket_walk, "is_amazons", lambda client: amazon)
    asked = []

    def in_pages_of_two(params, **_):
        params["MaxKeys"] = 2
        asked.append(params["Prefix"])

    s3().meta.events.register("provide-client-params.s3.ListObjectsV2", in_pages_of_two)
    try:
        assert sorted(entry.name for entry in open_store(bucket.url()).entries(SUFFIX)) == DESCRIPTIONS
    finally:
        s3().meta.events.unregister("provide-client-params.s3.ListObjectsV2", in_pages_of_two)
    assert len(asked) > len(set(asked)) == prefixes
    assert "a.mp4.assets/" not in asked


def test_an_open_object_never_mixes_two_versions(bucket):
    bucket.put("a", b"1" * 300_000)
    with open_store(bucket.url()).open("a") as file:
        assert file.read(1) == b"1"
        bucket.put("a", b"2" * 300_000)
        file.seek(200_000)
        with pytest.raises(Superseded):
            file.read(1)


def test_a_folder_does_not_load_boto3():
    script = "import sys, mpeg7gen.storage as s; s.open_store('.').entry('a'); print('botocore' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize("location", ["s3://", "s3:///key", "s3://a b/key"])
def test_a_location_without_a_bucket_is_a_wrong_call(location):
    with pytest.raises(SettingsError, match="s3://bucket/prefix"):
        open_store(location)


@given(st.text() | st.text("./%2E "))
def test_a_locator_keeps_any_key(key):
    uri = Address("b", key).uri
    assert Address.of_uri(uri) == Address("b", key)
    assert uri.isascii() and not {".", ".."} & set(uri.split("/"))
