"""Masters as they are, and converted in pieces that keep to the description's clock."""

import math
import shutil
from fractions import Fraction

import numpy as np
import pytest

from tests.catalogue.masters import description_of, pictures_in, sound_in, write_numbered
from tests.servers import bucket, seaweed  # noqa: F401
from tests.videos import write_sound

PIECE = Fraction(2048, 1000)
MXF = {"codec": "mpeg2video", "sound_codec": "pcm_s24le", "codec_options": {"bf": "2", "g": "12"}}
MPEG2 = MXF | {"sound_codec": "mp2"}
MASTERS = {
    "a.mxf": MXF,
    "prores.mov": {
        "codec": "prores_ks",
        "pix_fmt": "yuv422p10le",
        "sound_codec": "pcm_s16le",
        "rate": Fraction(30000, 1001),
    },
    "interlaced.mxf": MXF | {"codec_options": {"flags": "+ildct+ilme"}},
    "ffv1.mkv": {"codec": "ffv1", "sound_codec": "flac"},
    "long-gop.ts": {"codec_options": {"g": "140", "sc_threshold": "0"}},
    "disc.mpg": MPEG2 | {"codec_options": {"bf": "2", "b": "1M", "minrate": "1M", "maxrate": "1M", "bufsize": "200k"}},
    "reordered.avi": {"sound_codec": "pcm_s16le", "codec_options": {"g": "30"}},
    "raw.h264": {"sound_seconds": 0, "codec_options": {"g": "30"}},
}


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def pieces(client, key, *numbers):
    answers = [client.get(f"/programmes/{key}/pieces/{number}") for number in numbers]
    assert [each.status_code for each in answers] == [200] * len(numbers), [each.json for each in answers]
    return [each.data for each in answers]


def check_pictures(piece, number, rate=25):
    pictures = pictures_in(piece)
    assert pictures[0][0] == 0
    expected = [math.floor((number * PIECE + time + Fraction(2, 1000)) * rate) for time, _ in pictures]
    assert [shown for _, shown in pictures] == expected == list(range(expected[0], expected[0] + len(expected)))
    assert len(pictures) >= PIECE * rate


@pytest.mark.parametrize("name", MASTERS)
def test_each_piece_shows_the_frames_of_its_time(archive, source, name):
    key = archive.put(name, description_of(write_numbered(source / name, **MASTERS[name])))
    client = archive.client(media=source)
    assert client.get(f"/api/programmes/{key}/playback").json == {"way": "converted"}
    for number in (2, 0, 1):
        check_pictures(*pieces(client, key, number), number, MASTERS[name].get("rate", 25))
    assert pieces(client, key, 3)
    assert client.get(f"/programmes/{key}/pieces/4").status_code == 404


def test_a_clock_that_jumps_is_followed_as_the_description_mended_it(archive, source):
    parts = [write_numbered(source / f"{n}.ts", 3, first=75 * n, **MPEG2).read_bytes() for n in range(3)]
    (source / "joined.ts").write_bytes(b"".join(parts))
    key = archive.put("joined.ts", description_of(source / "joined.ts"))
    client = archive.client(media=source)
    for number in (3, 1, 2):
        [piece] = pieces(client, key, number)
        check_pictures(piece, number)
        assert sound_in(piece)[-9600:].std() > 0.1


@pytest.mark.parametrize("name", ["a.mxf", "a.aiff"])
def test_the_sound_runs_on_from_piece_to_piece_in_time(archive, source, name):
    path = write_numbered(source / name, **MXF) if name == "a.mxf" else write_sound(source / name, 7, codec="pcm_s16be")
    key = archive.put(name, description_of(path))
    heard = sound_in(*pieces(archive.client(media=source), key, 0, 1, 2))
    tone = 8000 / 32768 * np.sin(2 * np.pi * 330 * np.arange(int(3 * PIECE * 48000)) / 48000)
    assert np.abs(heard - tone)[4800:].max() < 0.03


def test_a_master_that_browsers_play_is_served_as_it_is_even_from_a_source_that_moved(archive, source, tmp_path):
    path = write_numbered(source / "a.mp4", 1)
    key = archive.put("news/a.mp4", description_of(path))
    moved = shutil.copytree(source, tmp_path / "moved/news").parent
    for media in (source, moved):
        client = archive.client(media=media)
        assert client.get(f"/api/programmes/{key}/playback").json == {"way": "as it is"}
        assert client.get(f"/programmes/{key}/master", buffered=True).data == path.read_bytes()
    assert archive.client().get(f"/api/programmes/{key}/playback").json == {"way": "keyframes"}


@pytest.mark.parametrize("how", ["named by the description", "linked", "replaced", "no source"])
def test_only_the_described_master_inside_the_source_is_played(archive, source, tmp_path, how):
    outside = write_numbered(tmp_path / "a.mp4", 1)
    key = archive.put("a.mp4", description_of(outside))
    if how == "linked":
        (source / "a.mp4").symlink_to(outside)
    elif how == "replaced":
        write_numbered(source / "a.mp4", 2)
    client = archive.client(media=None if how == "no source" else source)
    for path in ("master", "pieces/0"):
        answer = client.get(f"/programmes/{key}/{path}")
        assert answer.status_code == 404 and str(tmp_path) not in answer.text


def test_a_playlist_in_a_masters_place_opens_nothing(archive, source, tmp_path):
    path = write_numbered(source / "a.mxf", 1, **MXF)
    key = archive.put("a.mxf", description_of(path))
    shutil.copy(path, source / "neighbour.mxf")
    path.write_text("ffconcat version 1.0\nfile neighbour.mxf\n".ljust(path.stat().st_size, "\n"))
    answer = archive.client(media=source).get(f"/programmes/{key}/pieces/0")
    assert answer.status_code == 422 and str(tmp_path) not in answer.text


def test_descriptions_and_masters_are_read_from_a_bucket(archive, source, bucket):  # noqa: F811
    key = archive.put("news/a.mxf", description_of(write_numbered(source / "a.mxf", **MXF)))
    bucket.put("out/news/a.mxf.mpeg7.xml", archive.xml("news/a.mxf"))
    bucket.put("in/news/a.mxf", source / "a.mxf")
    archive.open(bucket.url("out"))
    client = archive.client(media=bucket.url("in"))
    assert archive.found("evening") == [("news/a.mxf", "title", 0, "[Evening] news · a.mxf · NEWS-0042")]
    check_pictures(*pieces(client, key, 2), 2)
    assert client.get(f"/programmes/{key}/downloads/pbcore").status_code == 200
    assert archive.update().indexed == 0
    bucket.delete("out/news/a.mxf.mpeg7.xml")
    assert archive.update().deleted == 1
