from itertools import chain

import av
import numpy as np
import pytest

import mpeg7gen
from mpeg7gen.features.overlays.extractor import Glances
from mpeg7gen.features.overlays.graphics import graphics_shown
from mpeg7gen.media.reader import MasterReader
from mpeg7gen.model.description import NotAnalysed
from mpeg7gen.model.labels import overlap
from tests.commercials.scripts import RATE, shots, television, times_of
from tests.commercials.transport import add_messages, splice_insert
from tests.videos import write_sound, write_video

SLOW_HELP = "text,speech,faces,objects,motion"

NEWS = [
    "The central bank raised its rate on Friday, the minister said.",
    "Police arrested two men after the attack near the border.",
    "Parliament will vote on the budget next week.",
    "Rescue workers are still searching the flooded villages.",
]
ADVERTS = {
    "en": [
        "Try the new Velora cream for softer skin in just one week.",
        "Call now and save twenty per cent on your car insurance.",
        "Visit our stores today, this offer ends on Sunday.",
    ],
    "de": [
        "Probieren Sie die neue Velora Creme für zartere Haut in nur einer Woche.",
        "Jetzt anrufen und zwanzig Prozent bei Ihrer Autoversicherung sparen.",
        "Besuchen Sie heute unsere Filialen, das Angebot endet am Sonntag.",
    ],
}


def glances_at(path):
    glances = Glances()
    for frame in MasterReader(path).scan():
        glances.add(frame)
    return glances


def describe_captions(folder, lines):
    """Four seconds each, beside a blank video. None is a pause."""
    clock = [f"00:{second // 60:02}:{second % 60:02}.000" for second in range(0, 4 * len(lines) + 1, 4)]
    cues = (f"{clock[at]} --> {clock[at + 1]}\n{line}\n" for at, line in enumerate(lines) if line)
    (folder / "a.vtt").write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8")
    video = write_video(folder / "a.mp4", [np.full((36, 64, 3), 128, np.uint8)] * 4 * len(lines), rate=1)
    return mpeg7gen.describe(video, only="commercials", skip="text,keyframes")


def test_a_break_is_found_written_and_left_out_of_the_rest(tmp_path):
    video = write_video(tmp_path / "a.mp4", television(), rate=RATE)
    description = mpeg7gen.describe(video, only="summary", skip=SLOW_HELP, summary_length="200s")
    (found,) = description.commercials
    assert times_of([found]) == [(48, 79.5)]
    assert times_of(found.spots) == [(48.5, 63.5), (64, 79)]
    assert times_of(description.summary[0].highlights) == [(0, 48), (79.5, 127.5)]
    assert sum(scene.span.duration for scene in description.scenes) == 96
    assert not any(overlap(each.span, found.span) for each in (*description.scenes, *description.events))
    assert "mpeg7gen/commercials" in {use.name for use in description.provenance.models}
    mpeg7gen.write(description, tmp_path / "a.xml")
    assert mpeg7gen.read(tmp_path / "a.xml").commercials == description.commercials


@pytest.mark.parametrize(("start", "length"), [(12, 15), (0, 36)])
def test_splice_marks_give_the_break_and_a_file_of_nothing_else_keeps_its_scenes(tmp_path, start, length):
    video = write_video(tmp_path / "a.ts", shots(6, 6, seed=1), rate=RATE)
    with av.open(str(video)) as container:
        zero = next(container.decode(video=0)).time
    add_messages(video, [(1, splice_insert(1, zero + start, duration=length))])
    description = mpeg7gen.describe(video, only="summary", skip=SLOW_HELP)
    (found,) = description.commercials
    assert times_of([found]) == [(start, start + length)]
    assert description.scenes
    shown = sum(overlap(each.span, found.span) for each in description.summary[0].highlights)
    assert (shown > 0) == (start == 0)


@pytest.mark.parametrize("language", ADVERTS)
def test_the_words_alone_show_a_break(tmp_path, language):
    description = describe_captions(tmp_path, NEWS * 8 + ADVERTS[language] * 5 + NEWS * 8)
    assert times_of(description.commercials) == [pytest.approx((128, 188), abs=4)]  # within a sentence


def test_live_captions_that_stop_show_a_break_but_sparse_subtitles_do_not(tmp_path):
    assert times_of(describe_captions(tmp_path, NEWS * 8 + [None] * 35 + NEWS * 8).commercials) == [(128, 268)]
    sparse = [*NEWS[:2], None, None, None] * 6
    assert describe_captions(tmp_path, sparse + [None] * 35 + sparse).commercials == ()


@pytest.mark.parametrize("middle", [None, (10, 135)], ids=["leaves", "stays"])
def test_only_a_logo_that_leaves_is_followed(tmp_path, middle):
    pictures = chain(shots(6, 5, 1, (10, 135)), shots(10, 2, 2, middle), shots(6, 5, 3, (10, 135)))
    cuts = np.array([*range(5, 30, 5), *range(30, 50, 2), *range(50, 80, 5)], float)
    shown = graphics_shown(glances_at(write_video(tmp_path / "a.mp4", pictures, rate=RATE)), cuts)
    assert np.isnan(shown).all() if middle else (shown > 0.5).tolist() == [True] * 30 + [False] * 20 + [True] * 30


def test_the_shape_is_that_inside_the_bars_and_unknown_in_the_dark(tmp_path):
    full = next(shots(1, 1, seed=1)) | 64
    wide, narrow = full.copy(), full.copy()
    wide[:18] = wide[-18:] = narrow[:, :32] = narrow[:, -32:] = 0
    shapes = glances_at(write_video(tmp_path / "a.mp4", [full, wide, narrow, full // 20], rate=1)).shapes
    assert np.exp(shapes) == pytest.approx([1, 4 / 3, 3 / 4, np.nan], abs=0.03, nan_ok=True)


def test_a_change_of_sound_layout_is_timed(tmp_path):
    for layout in ("5.1", "stereo"):
        with av.open(str(tmp_path / f"{layout}.ts"), "w") as container:
            video, sound = container.add_stream("mpeg2video", 25), container.add_stream("ac3", 48000, layout=layout)
            video.width, video.height = 64, 48
            for number in range(100):
                block = av.AudioFrame.from_ndarray(np.zeros((sound.channels, 1920), np.float32), "fltp", layout)
                block.sample_rate, block.pts = 48000, number * 1920
                picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), number, np.uint8))
                container.mux(video.encode(picture) + sound.encode(block))
            container.mux(video.encode(None) + sound.encode(None))
    (tmp_path / "a.ts").write_bytes((tmp_path / "5.1.ts").read_bytes() + (tmp_path / "stereo.ts").read_bytes())
    reader = MasterReader(tmp_path / "a.ts")
    reader.collect_sound([1], lambda: lambda block: None)
    list(reader.scan())
    assert reader.channel_counts[1] == [(pytest.approx(0, abs=0.6), 6), (pytest.approx(4, abs=0.6), 2)]


def test_one_frame_has_no_break_and_sound_alone_is_not_analysed(tmp_path):
    video = write_video(tmp_path / "a.mp4", shots(1, 0.1, seed=1), sound_seconds=0.04)
    assert mpeg7gen.describe(video, only="commercials", skip="speech").commercials == ()
    sound = write_sound(tmp_path / "a.wav", 1)
    assert isinstance(mpeg7gen.describe(sound, only="commercials", skip="speech").commercials, NotAnalysed)


def test_a_trailer_is_not_divided_into_a_break_and_a_programme(shared):
    description = mpeg7gen.describe(shared / "corpus/genres/trailer/trailer1.mp4", only="commercials")
    assert [each.span for each in description.commercials] in ([], [description.media.whole])
