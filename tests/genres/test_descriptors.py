from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.analysis.genres.programme import Programme, Stretch, content_of
from mpeg7gen.analysis.genres.signs import Structure
from mpeg7gen.features.color_names import COLOR_NAMING_SIZE, PALETTE_SIZE, color_naming, palette_shares
from mpeg7gen.features.sound.block_patterns import PATTERNS_SIZE, block_patterns, excerpt_spectrum
from mpeg7gen.model.broadcast import Break
from mpeg7gen.model.cues import Cue, CueKind
from mpeg7gen.model.media import Media, VideoTrack
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.time import Span

NOISE = np.random.default_rng(0).normal(0, 0.1, 65536).astype(np.float32)
SECONDS = np.arange(len(NOISE)) / 16000
NAMES = [
    "red", "orange", "yellow", "spring", "green", "teal", "cyan", "azure", "blue", "violet", "magenta", "pink",
    "black", "grey", "white", "light", "dark", "hard", "weak", "warm", "cold",
    "variation", "diversity", "adjacent", "complementary",
]  # fmt: skip


def span(start, end):
    return Span(Fraction(start), Fraction(end))


def programme(seconds, **results):
    return Programme(Media("mp4", Fraction(seconds), VideoTrack("h264", 640, 360, Fraction(25))), **results)


def patterns(samples):
    values = block_patterns(excerpt_spectrum(samples.astype(np.float32))[None])
    assert len(values) == PATTERNS_SIZE
    names = ("spectral", "delta", "variance", "fluctuation", "correlation", "contrast")
    return dict(zip(names, np.split(values, np.cumsum([96, 96, 96, 96, 66])), strict=True))


def named(*bgr):
    values = color_naming(palette_shares(np.array([bgr], np.uint8)))
    assert len(values) == COLOR_NAMING_SIZE
    return {name: round(float(value), 2) for name, value in zip(NAMES, values[PALETTE_SIZE:], strict=True) if value}


def test_a_beat_shows_in_onsets_fluctuation_and_correlation():
    steady, beating = patterns(NOISE), patterns(NOISE * 10 ** np.sin(2 * np.pi * 2.3 * SECONDS))
    assert beating["delta"].mean() > 2 * steady["delta"].mean()
    assert set(beating["fluctuation"].reshape(12, 8).argmax(axis=1)) == {4}  # 2 to 3 Hz
    assert beating["correlation"].min() > 0.9 > 0.3 > steady["correlation"].mean()


def test_a_tone_shows_in_its_band_and_in_contrast():
    tone = patterns(NOISE / 100 + np.sin(2 * np.pi * 900 * SECONDS))
    assert tone["spectral"].reshape(4, 24)[0].argmax() == 12  # 837 to 999 Hz
    assert tone["contrast"].max() > patterns(NOISE)["contrast"].max() + 20


@given(st.floats(0.01, 5), st.integers(8000, len(NOISE)))
def test_patterns_do_not_depend_on_the_level(gain, length):
    for ours, theirs in zip(patterns(NOISE[:length]).values(), patterns(gain * NOISE[:length]).values(), strict=True):
        assert ours == pytest.approx(theirs, abs=0.02)


def test_colours_get_their_names():
    opposite = named((0, 0, 255), (255, 255, 0))
    assert opposite.items() >= {"red": 0.5, "cyan": 0.5, "warm": 0.5, "cold": 0.5, "complementary": 1}.items()
    assert "adjacent" not in opposite
    assert named((0, 0, 255), (0, 140, 255)).items() >= {"orange": 0.5, "warm": 1, "adjacent": 1}.items()
    assert named((0, 0, 0), (255, 255, 255)).keys() == {"black", "white", "light", "dark", "variation"}


def test_rhythm_counts_changes_in_five_seconds():
    edges = [0, 1, 2, 3, 4, 20]
    shots = [Shot(span(start, end), 1) for start, end in pairwise(edges)]
    assert Structure(programme(20, shots=shots)).rhythm(Stretch([span(0, 20)])) == (1, 0.25, 0.75, 0)


def test_leaders_breaks_and_credits_are_no_part_of_the_content():
    cues = [Cue(span(0, 30), CueKind.BARS, 1), Cue(span(560, 600), CueKind.CREDITS, 1)]
    whole = programme(600, cues=cues, commercials=[Break(span(100, 400), 1)])
    content = content_of(whole)
    assert (content.starts.tolist(), content.ends.tolist()) == ([30, 400], [100, 560])
    assert Structure(whole).signs(content).only_breaks == 0


@pytest.mark.parametrize(("seconds", "end"), [(30, 30), (30, 24), (1200, 1190)])
def test_adverts_with_nothing_else_are_the_content(seconds, end):
    whole = programme(seconds, commercials=[Break(span(0, end), 1)])
    signs = Structure(whole).signs(content := content_of(whole))
    assert (content.seconds, signs.only_breaks, signs.long) == (seconds, 1, 0)


def test_bars_alone_have_no_content():
    assert content_of(programme(60, cues=[Cue(span(0, 60), CueKind.BARS, 1)])) is None


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(1, 90)), max_size=8), st.integers(1, 40))
def test_no_sample_lies_in_a_break(pairs, count):
    breaks = [Break(span(start, min(1000, start + length)), 1) for start, length in pairs]
    content = content_of(programme(1000, commercials=breaks))
    moments = content.moments(count)
    assert content.holds(moments).all()
    assert not any(each.span.start <= moment < each.span.end for each in breaks for moment in moments)
