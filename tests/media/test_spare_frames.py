"""A scan that leaves spare frames undecoded gives what a full scan gives."""

import random

import numpy as np
import pytest

import mpeg7gen
from mpeg7gen.media.decoder import Decoder
from mpeg7gen.media.reader import MasterReader
from tests.videos import write_shots

LENGTHS = [31, 28, 40, 27, 35]
# With a fixed pattern the encoder does not put a keyframe at each cut, so cuts fall among the spare frames.
FIXED = "keyint=48:scenecut=0:b-adapt=0:bframes=2"
KINDS = {
    "adaptive.mp4": {},
    "fixed.mp4": {"codec_options": {"x264-params": f"{FIXED}:b-pyramid=none"}},
    "open.ts": {"codec_options": {"x264-params": f"{FIXED}:open-gop=1"}},
    "pyramid.mkv": {"codec_options": {"x264-params": "scenecut=0:b-adapt=0:bframes=7"}},
    "hevc.mp4": {"codec": "libx265", "codec_options": {"x265-params": f"{FIXED}:log-level=none:pools=none"}},
}


@pytest.fixture(scope="module", params=KINDS)
def master(request, tmp_path_factory):
    return write_shots(tmp_path_factory.mktemp("spare") / request.param, LENGTHS, **KINDS[request.param])


def test_fewer_packets_are_decoded_for_the_same_frames_and_findings(master, monkeypatch):
    full, sparing, decoded = MasterReader(master), MasterReader(master), []
    expected = [(frame.index, frame.seconds, frame.spare) for frame in full.scan()]
    decode = Decoder.decode
    monkeypatch.setattr(Decoder, "decode", lambda *arguments: decoded.append(1) or decode(*arguments))
    assert [(frame.index, frame.seconds, frame.spare) for frame in sparing.scan(sparing=True)] == expected
    assert len(decoded) < 0.85 * sum(LENGTHS)
    assert (sparing.media, list(sparing.frame_edges)) == (full.media, list(full.frame_edges))


def test_a_skipped_frame_gives_its_own_pixels_in_any_order(master):
    expected = [frame.thumbnail for frame in MasterReader(master).scan()]
    frames = list(MasterReader(master).scan(sparing=True))
    random.Random(1).shuffle(frames)
    for frame in frames:
        assert np.array_equal(frame.thumbnail, expected[frame.index])


def test_cuts_are_exact_and_the_same_whatever_else_is_analysed(master):
    shots = mpeg7gen.describe(master, only="shots").shots
    assert [shot.span.start * 25 for shot in shots] == [0, *np.cumsum(LENGTHS[:-1])]
    assert shots == mpeg7gen.describe(master, only="motion").shots


@pytest.mark.parametrize(
    "name", ["damaged.ts", "pts_jump.ts", "pts_wrap.ts", "size_change.ts", "vfr.mp4", "flashes.mp4"]
)
def test_awkward_files_keep_their_result(awkward, name):
    sparing, full = (mpeg7gen.describe(awkward / name, only=only) for only in ("shots", "motion"))
    assert (sparing.media, sparing.shots) == (full.media, full.shots)
