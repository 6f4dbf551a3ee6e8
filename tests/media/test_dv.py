"""DV's thumbnails come from its packets, and must show what decoding shows."""

import random
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

import mpeg7gen
from mpeg7gen.media.decoder import Decoder
from mpeg7gen.media.reader import MasterReader
from tests.videos import shot_pictures, write_video

LENGTHS = [14, 11, 15]
KINDS = {
    "pal.dv": ((720, 576), 25, "yuv420p"),
    "dvcpro.avi": ((720, 576), 25, "yuv411p"),
    "ntsc.mov": ((720, 480), Fraction(30000, 1001), "yuv411p"),
    "dvcpro50.mxf": ((720, 576), 25, "yuv422p"),
}
PAL_FRAME_BYTES = 144_000


def write_dv(path, size, rate, pix_fmt):
    pictures = (cv2.resize(picture, size) for picture in shot_pictures(LENGTHS, size=(48, 32)))
    return write_video(path, pictures, codec="dvvideo", rate=rate, pix_fmt=pix_fmt)


@pytest.fixture(scope="module", params=KINDS)
def master(request, tmp_path_factory):
    return write_dv(tmp_path_factory.mktemp("dv") / request.param, *KINDS[request.param])


def findings(path, *, sparing):
    reader = MasterReader(path)
    thumbnails = [frame.thumbnail.tobytes() for frame in reader.scan(sparing=sparing)]
    return thumbnails, reader.media, list(reader.frame_edges)


def test_each_plane_of_a_thumbnail_is_that_of_the_decoded_picture(master):
    for frame in MasterReader(master).scan():
        for part in (np.s_[:36], np.s_[36:, :32], np.s_[36:, 32:]):
            ours, decoded = frame.thumbnail[part].astype(int), frame.planes.thumbnail()[part]
            assert np.abs(ours - decoded).mean() < 0.4 * np.abs(decoded - decoded.mean()).mean() + 1


def test_a_sparing_scan_decodes_next_to_nothing_and_finds_the_same(master, monkeypatch):
    expected, decoded, decode = findings(master, sparing=False), [], Decoder.decode
    monkeypatch.setattr(Decoder, "decode", lambda *arguments: decoded.append(1) or decode(*arguments))
    assert findings(master, sparing=True) == expected
    assert len(decoded) == 3  # two for the layout, and the first picture


def test_an_undecoded_frame_gives_its_own_picture(master):
    reader = MasterReader(master)
    frames = list(reader.scan(sparing=True))
    for fetched in reader.fetch([5, 20, 39]):
        assert np.array_equal(frames[fetched.index].planes.thumbnail(), fetched.thumbnail)


def test_cuts_are_exact(master):
    description = mpeg7gen.describe(master, only="shots")
    assert [shot.span.start / description.media.tick for shot in description.shots] == [0, 14, 25]


def test_a_frame_whose_header_names_no_kind_still_shows_its_picture(tmp_path):
    with av.open(write_dv(tmp_path / "whole.avi", *KINDS["dvcpro.avi"])) as whole:
        packets = [bytes(packet) for packet in whole.demux(video=0) if packet.size]
    content, worn = (tmp_path / "whole.avi").read_bytes(), tmp_path / "worn.avi"
    worn.write_bytes(content.replace(packets[7], packets[7][:451] + b"\xff" + packets[7][452:]))
    frames = list(MasterReader(worn).scan())
    assert len(frames) == sum(LENGTHS)
    assert max(np.abs(frame.thumbnail.astype(int) - frame.planes.thumbnail()).mean() for frame in frames) < 4


def test_a_first_frame_that_is_held_does_not_lengthen_the_others(tmp_path):
    pictures = [cv2.resize(picture, (720, 576)) for picture in shot_pictures([10], size=(48, 32))]
    times = [0, *(2 + Fraction(number, 25) for number in range(9))]
    path = write_video(tmp_path / "held.mov", pictures, codec="dvvideo", times=times)
    assert findings(path, sparing=True) == findings(path, sparing=False)


@pytest.mark.parametrize("seed", range(6))
def test_a_worn_tape_gives_both_scans_the_same_findings(tmp_path, seed):
    path, chance = write_dv(tmp_path / "worn.dv", *KINDS["pal.dv"]), random.Random(seed)
    content = bytearray(path.read_bytes())
    for frame in chance.sample(range(2, sum(LENGTHS)), 6):
        start, length = frame * PAL_FRAME_BYTES + chance.choice([4, 440, 9000]), chance.choice([20, 3000])
        content[start : start + length] = chance.randbytes(length)
    path.write_bytes(content)
    assert findings(path, sparing=True) == findings(path, sparing=False)
