"""Each test runs on a folder and on a bucket."""

import itertools
import multiprocessing
import os
import pickle
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path, PurePosixPath

import pytest
from botocore.exceptions import ClientError

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.files import blocks_of
from mpeg7gen.ingest.faults import InTheWay, Unwritable
from mpeg7gen.ingest.folder_destination import FolderDestination
from mpeg7gen.ingest.s3_destination import S3Destination
from mpeg7gen.model.errors import ChangedMedia, InvalidDescription
from mpeg7gen.storage.aws import s3
from tests.descriptions import example_description, film_description, full_description, keyframe_at
from tests.s3.dying import publish_until_killed
from tests.servers import free_ports

FIRST = example_description()
SECOND = example_description(keyframes=(keyframe_at(50), keyframe_at(120)), title="Second")
XML = "news/a.mxf.mpeg7.xml"


class Site:
    """A destination, and a person's own access to it."""

    def __init__(self, folder, bucket=None):
        self._folder, self._bucket = Path(tempfile.mkdtemp(dir=folder)), bucket
        self._prefix = f"{self._folder.name}/"
        self.destination = S3Destination(bucket.url(self._prefix)) if bucket else FolderDestination(self._folder)
        self.place = f"{self.destination.location}/{XML}"

    def files(self):
        if self._bucket:
            return {key[len(self._prefix) :]: self._bucket.get(key) for key in self._bucket.keys(self._prefix)}
        files = filter(Path.is_file, self._folder.rglob("*"))
        return {path.relative_to(self._folder).as_posix(): path.read_bytes() for path in files}

    def put(self, name, content):
        self._bucket.put(self._prefix + name, content) if self._bucket else (self._folder / name).write_bytes(content)

    def delete(self, name):
        self._bucket.delete(self._prefix + name) if self._bucket else (self._folder / name).unlink()

    def record(self):
        return self.destination.record(self.place) if self.destination.holds(self.place) else None

    def publish(self, description, exports=("csv", "json")):
        return self.destination.publish(description, self.place, exports, self.record())

    def is_whole(self):
        assets = self.destination.read(self.place).assets if self.record() else ()
        return all(b"".join(blocks_of(asset.content)) for asset in assets)


@pytest.fixture(params=["folder", "bucket"])
def new_site(request, tmp_path):
    bucket = request.getfixturevalue("bucket") if request.param == "bucket" else None

    def new(*descriptions):
        site = Site(tmp_path, bucket)
        for description in descriptions:
            site.publish(description)
        return site

    return new


@pytest.mark.parametrize("description", [full_description(), film_description()])
def test_what_is_published_is_what_write_gives_and_can_be_published_elsewhere(new_site, tmp_path, description):
    site, copy = new_site(), new_site()
    site.destination.prepare()
    site.publish(description, ())
    mpeg7.write(description, tmp_path / "plain" / XML)
    plain = filter(Path.is_file, (tmp_path / "plain").rglob("*"))
    assert site.files() == {path.relative_to(tmp_path / "plain").as_posix(): path.read_bytes() for path in plain}
    copy.publish(pickle.loads(pickle.dumps(site.destination)).read(site.place), ())
    assert copy.files() == site.files()


def test_describing_again_leaves_just_the_new_files(new_site):
    assert new_site(FIRST, SECOND).files() == new_site(SECOND).files()


def test_a_description_that_was_renamed_to_be_kept_keeps_its_pictures(new_site):
    site = new_site(FIRST)
    before = site.files()
    site.put("news/kept.xml", before[XML])
    site.delete(XML)
    site.publish(SECOND)
    site.destination.tidy(site.place)
    assert {name for name in before if name.endswith(".jpg")} < site.files().keys()


def test_an_edited_export_is_never_lost(new_site):
    site = new_site(FIRST)
    (export,) = (name for name in site.files() if name.endswith(".json"))
    site.put(export, b"corrected")
    assert site.publish(FIRST) == [f"{site.destination.location}/{export}: has been edited, and is left as it is"]
    (note,) = site.publish(SECOND)
    files = site.files()
    assert files[export] == EXPORTS["json"].render(SECOND)
    assert files[kept := export.replace(".json", ".edited-1.json")] == b"corrected"
    assert note.endswith(PurePosixPath(kept).name)


def test_missing_exports_are_made_from_the_description(new_site):
    site = new_site()
    site.publish(FIRST, ())
    site.destination.add_missing_exports(site.place, FIRST.master.name, ["csv", "json"])
    assert site.files() == new_site(FIRST).files()


def test_a_retouched_picture_and_a_foreign_file_are_left_alone(new_site):
    site = new_site(FIRST)
    site.put(f"news/a.mxf.assets/{FIRST.assets[0].name}", b"brighter")
    before = site.files()
    with pytest.raises(InTheWay, match="differs"):
        site.publish(replace(FIRST, title="Other"))
    assert site.files() == before
    site.put(XML, b"<other/>")
    with pytest.raises(InvalidDescription) as refusal:
        site.record()
    assert refusal.value.path == site.place


@pytest.mark.parametrize("earlier", [(), (FIRST,)])
def test_a_kill_at_any_step_breaks_nothing_and_leaves_nothing_behind(new_site, earlier):
    third = example_description(keyframes=(keyframe_at(60),), title="Third")
    expected = {description: new_site(description).files() for description in (SECOND, third)}
    for steps in itertools.count():
        site = new_site(*earlier)
        arguments = site.destination, SECOND, site.place, site.record(), steps
        child = multiprocessing.get_context("fork").Process(target=publish_until_killed, args=arguments)
        child.start()
        child.join()
        assert site.is_whole()
        if (record := site.record()) and record.title == SECOND.title:
            site.destination.add_missing_exports(site.place, SECOND.master.name, ["csv", "json"])
            assert site.files() == expected[SECOND]
        else:
            assert site.publish(third) == []
            assert site.files() == expected[third]
        if child.exitcode != -9:
            break
    assert child.exitcode == 0 and steps > 6


def test_a_place_that_has_changed_since_it_was_read_is_not_written(new_site):
    site = new_site(FIRST)
    seen = site.record()
    site.put(XML, site.files()[XML].replace(b"</Mpeg7>", b"<!-- checked --></Mpeg7>"))
    before = site.files()
    for replaces in (None, seen):
        with pytest.raises(ChangedMedia):
            site.destination.publish(SECOND, site.place, ["csv"], replaces)
    assert site.files() == before


def _before(monkeypatch, owner, name, rival, when=lambda *arguments: True):
    """Lets the rival act once, just before that function is called."""
    real = getattr(owner, name)

    def interrupted(*arguments):
        if when(*arguments):
            monkeypatch.setattr(owner, name, real)
            rival()
        return real(*arguments)

    monkeypatch.setattr(owner, name, interrupted)


def test_the_loser_of_a_race_leaves_the_winners_work(new_site, monkeypatch):
    site, expected = new_site(), new_site(FIRST).files()
    _before(monkeypatch, type(site.destination._shelf(site.place)), "swap", lambda: site.publish(FIRST))
    with pytest.raises(ChangedMedia):
        site.publish(SECOND)
    assert site.files() == expected


def test_assets_that_a_rival_clears_away_too_early_are_put_back(new_site, monkeypatch):
    site, expected = new_site(), new_site(FIRST).files()
    shelf = type(site.destination._shelf(site.place))
    _before(monkeypatch, shelf, "swap", lambda: site.destination.tidy(site.place))
    site.publish(FIRST)
    assert site.files() == expected


def test_a_stale_asset_that_a_rival_has_just_taken_up_is_put_back(new_site, monkeypatch):
    site, expected = new_site(FIRST), new_site(FIRST).files()
    shelf = type(site.destination._shelf(site.place))
    monkeypatch.setattr(shelf, "each", lambda self, action, names: list(map(action, names)))
    _before(monkeypatch, shelf, "remove", lambda: site.publish(FIRST), lambda _, name: name.endswith(".jpg"))
    site.publish(SECOND)
    assert site.files() == expected


def test_of_many_first_publishers_in_a_bucket_exactly_one_wins(tmp_path, bucket):
    site = Site(tmp_path, bucket)

    def wins(number):
        try:
            site.destination.publish(replace(FIRST, title=f"No. {number}"), site.place, (), None)
        except ChangedMedia:
            return False
        return True

    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(wins, range(6)))
    assert outcomes.count(True) == 1
    assert site.record().title == f"No. {outcomes.index(True)}"
    assert site.is_whole() and len(site.files()) == len(FIRST.assets) + 1


def test_a_store_without_conditional_writes_is_still_served(tmp_path, bucket):
    def reject(params, **_):
        if {"IfMatch", "IfNoneMatch"} & params.keys():
            raise ClientError({"Error": {"Code": "NotImplemented"}}, "PutObject")

    site, plain = Site(tmp_path, bucket), Site(tmp_path)
    s3().meta.events.register("provide-client-params.s3.PutObject", reject)
    try:
        for each in (site, plain):
            each.destination.prepare()
            each.publish(FIRST)
            each.publish(SECOND)
    finally:
        s3().meta.events.unregister("provide-client-params.s3.PutObject", reject)
    assert site.files() == plain.files()


def test_a_stale_picture_in_cold_storage_holds_nothing_up(tmp_path, moto):
    site = Site(tmp_path, bucket := moto.new_bucket())
    site.publish(FIRST)
    for key in bucket.keys(""):
        if key.endswith(".jpg"):
            bucket.put(key, bucket.get(key), StorageClass="GLACIER")
    site.publish(example_description(keyframes=(keyframe_at(61),), title="Later"))
    assert site.record().title == "Later" and site.is_whole()


def test_every_fault_of_a_bucket_may_pass(seaweed, monkeypatch):
    with pytest.raises(Unwritable, match="no such bucket"):
        next(S3Destination("s3://absent/out").survey(PurePosixPath("a.mp4")))
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{free_ports(1)[0]}")
    destination = S3Destination("s3://probe/out")
    for method in (destination.holds, destination.record, destination.read, destination.confirmed_ns, destination.tidy):
        with pytest.raises(Unwritable, match="cannot be reached"):
            method("s3://probe/out/a.mpeg7.xml")
    with pytest.raises(Unwritable, match="cannot be reached"):
        destination.prepare()


@pytest.mark.parametrize("name", [os.fsdecode(b"caf\xe9/a\n.mxf"), "/".join(["é" * 127] * 5)], ids=["odd", "long"])
def test_any_file_name_gets_a_key_and_its_namesake_another(moto, name):
    bucket = moto.new_bucket()
    destination = S3Destination(bucket.url("out"))
    place, taken = next(destination.survey(PurePosixPath(name)))
    assert not taken
    destination.publish(replace(FIRST, master=replace(FIRST.master, name="é" * 127)), place, ["csv"], None)
    first, second = itertools.islice(destination.survey(PurePosixPath(name)), 2)
    assert first == (place, True) and second[0].endswith("~2.mpeg7.xml") and not second[1]
    assert all(key.startswith("out/") and key.isprintable() and len(key.encode()) <= 1024 for key in bucket.keys(""))
