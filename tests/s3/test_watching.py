"""`watch` on buckets, through the command line."""

import shutil
import subprocess
from pathlib import Path

import pytest

from mpeg7gen.formats import mpeg7
from tests.cli.helpers import FEW, PROGRAM, messages, running, wait_for
from tests.s3.test_queue import Line
from tests.videos import write_shots

QUICK = (*FEW, "--settle", "0")


@pytest.fixture
def video(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/news").mkdir(parents=True)
    write_shots(path := Path("in/news/a b.mp4"), [20, 25])
    return path


@pytest.mark.parametrize("in_bucket", ["source", "destination", "both"])
def test_each_pairing_describes_once_even_when_the_ledger_is_lost(bucket, video, in_bucket):
    bucket.put("in/news/a b.mp4", video)
    source = "in" if in_bucket == "destination" else bucket.url("in")
    output = {"source": "out", "destination": bucket.url("out"), "both": source}[in_bucket]
    watch = [*PROGRAM, "watch", source, "-o", output, "--once", "--state", "state", "--summary-video", *QUICK]
    assert subprocess.check_output(watch, text=True).endswith(f"{output}/news/a b.mp4.mpeg7.xml\n")
    shutil.rmtree("state")
    assert subprocess.check_output(watch) == b""
    bucket.download("in/" if in_bucket == "both" else "out/", Path("out"))
    assert mpeg7.validate(Path("out/news/a b.mp4.mpeg7.xml")) == []


def test_two_watchers_share_a_queue_and_their_output_starts_nothing(moto, video):
    line = Line(moto)
    options = ("watch", line.source.location, "-o", line.source.output, "--queue", line.url, "--scan-interval", "0")
    names = ["a b+c.mp4", "../d.mp4", "e.mp4"]
    with running(*options, *QUICK), running(*options, *QUICK, "--state", "other"):
        for name in (*names, *names):
            line.bucket.put(f"in/{name}", video)
        wait_for(lambda: line.length() == 0)
    out = line.bucket.download("in/out/", Path("out"))
    xmls = sorted(out.rglob("*.xml"))
    assert [xml.name for xml in xmls] == ["d.mp4.mpeg7.xml", "a b+c.mp4.mpeg7.xml", "e.mp4.mpeg7.xml"], messages()
    used = {*xmls, *(asset.content for xml in xmls for asset in mpeg7.read(xml).assets)}
    assert {path.absolute() for path in out.rglob("*") if path.is_file()} == {path.absolute() for path in used}
