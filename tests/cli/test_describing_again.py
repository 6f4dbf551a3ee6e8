"""Results are kept while they fit, and a watcher follows the captions."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import mpeg7gen
from mpeg7gen.model.description import SWITCHED_OFF, NotAnalysed
from mpeg7gen.model.time import Span
from tests.speech.captioning import said, srt

XML = Path("out/a.mp4.mpeg7.xml")


@pytest.fixture
def describe(cli, put):
    put("a.mp4")
    return lambda *options: cli("describe", "a.mp4", "-o", "out", *options)


def test_analyses_run_one_by_one_add_up(describe):
    Path("a.srt").write_text(srt((0, 1, "Hello."), (50, 51, "Too late.")))
    for name in ("keyframes", "speech", "shots"):
        assert describe("--only", name).status == 0
    describe("--only", "keyframes", "--skip", "shots")
    added_up, at_once = mpeg7gen.read(XML), mpeg7gen.describe("a.mp4", only="keyframes,speech")
    assert len(at_once.omissions) == 1
    assert replace(added_up, provenance=at_once.provenance) == at_once
    assert added_up.provenance.models == at_once.provenance.models
    assert all(asset.content.read_bytes() for asset in added_up.assets)


def test_a_failure_is_reported_and_keeps_the_earlier_result(describe):
    Path("a.srt").write_text(srt((0, 1, "Hello.")))
    describe("--only", "speech")
    Path("a.srt").write_text("half saved")
    ran = describe("--only", "speech")
    assert (ran.status, said(mpeg7gen.read(XML))) == (1, [(0, 1, "Hello.")])
    assert "a.srt: line 1: is not WebVTT or SRT" in ran.err
    assert "keeps its earlier result of speech" in ran.err


def test_other_bytes_inherit_nothing(describe, put):
    describe("--only", "keyframes")
    put("a.mp4", shots=3)
    describe("--only", "shots")
    assert mpeg7gen.read(XML).keyframes == SWITCHED_OFF


def test_a_result_that_was_built_on_other_shots_is_kept(describe):
    describe("--only", "keyframes")
    earlier = mpeg7gen.read(XML)
    mpeg7gen.write(replace(earlier, shots=(replace(earlier.shots[0], span=Span(0, earlier.media.duration)),)), XML)
    ran = describe("--only", "shots")
    assert (ran.status, ran.err, mpeg7gen.read(XML).outcomes) == (0, "", earlier.outcomes)


def test_a_result_whose_pictures_are_gone_is_dropped_with_a_message(describe):
    describe("--only", "keyframes")
    shutil.rmtree("out/a.mp4.assets")
    ran = describe("--only", "shots")
    assert (ran.status, mpeg7gen.read(XML).keyframes) == (0, SWITCHED_OFF)
    assert "the earlier result of keyframes no longer fits" in ran.err


def test_a_watcher_describes_again_when_captions_arrive_change_or_go(cli, put):
    def watch(only="speech"):
        ran = cli("watch", "in", "-o", "out", "--once", "--settle", "0", "--only", only)
        assert (ran.status, ran.err) == (0, "")
        return ran.written

    put("in/a.mp4")
    put("in/b.mp4")
    captions = Path("in/A.en.SRT")
    assert len(watch()) == 2
    captions.write_text(srt((0, 1, "Hello.")))
    assert (watch(), said(mpeg7gen.read(XML))) == ([str(XML)], [(0, 1, "Hello.")])
    os.utime(captions, (1e9, 1e9))
    assert watch() == []
    captions.write_text(srt((0, 1, "Hallo.")))
    assert watch(only="shots") == []
    assert (watch(), said(mpeg7gen.read(XML))) == ([str(XML)], [(0, 1, "Hallo.")])
    captions.unlink()
    assert (watch(), mpeg7gen.read(XML).speech) == ([str(XML)], NotAnalysed("the master has no sound"))
