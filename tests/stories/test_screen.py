from fractions import Fraction

import numpy as np
import pytest

from mpeg7gen.analysis.clusters import ShotLikeness
from mpeg7gen.analysis.sentences import sentences_of
from mpeg7gen.analysis.stories.categories import SURE, categorise
from mpeg7gen.analysis.stories.details import keywords_of
from mpeg7gen.analysis.stories.programme import Programme, ScreenLine
from mpeg7gen.analysis.stories.screen import read_banners
from mpeg7gen.features.text.rectangle import Rectangle
from mpeg7gen.model.media import Media, VideoTrack
from mpeg7gen.model.regions import Box, Face, Framing, Sighting
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import TranscriptSource, Utterance
from mpeg7gen.model.time import Span

SILENCE = sentences_of([])


def line(words, start=0, end=10, *, left=0.1, top=0.8, width=0.5, height=0.07):
    return ScreenLine(start, end, Rectangle(left, top, left + width, top + height), words, is_trusted=True)


def headlines(*lines):
    return [each.words for each in read_banners(sorted(lines, key=lambda each: each.start), SILENCE).headlines]


def test_the_headline_is_the_largest_line_that_says_something():
    others = line("BREAKING NEWS", top=0.7, width=0.6), line("www.example.org/more", top=0.88, width=0.8)
    detail = line("Three bridges are closed", 2, 8, top=0.88, height=0.04)
    assert headlines(line("FLOODS IN THE NORTH"), detail, *others) == ["FLOODS IN THE NORTH"]


def test_a_headline_may_have_two_lines():
    assert headlines(line("FLOODS CUT OFF", top=0.74), line("THE NORTH", top=0.82, width=0.3)) == [
        "FLOODS CUT OFF THE NORTH"
    ]


def test_names_subtitles_and_the_programmes_title_are_no_headlines():
    assert headlines(line("MARIA ROSSI"), line("Mayor of Turin", top=0.88, height=0.04)) == []
    assert headlines(line("we had to leave at once", 0, 4), line("and took nothing with us", 4, 8)) == []
    assert headlines(*(line("THE EVENING REPORT", start, start + 9) for start in (0, 90, 180, 270))) == []


def categories(views, lines=(), heads=None):
    """Shots of 20 s. Those of one view look alike, and `heads` gives the places of its faces."""
    spans = [Span(Fraction(20 * at), Fraction(20 * at + 20)) for at in range(len(views))]
    numbers = np.unique(list(views), return_inverse=True)[1]
    looks, yes = np.eye(512, dtype=np.float32)[numbers], np.ones(len(views), bool)
    programme = Programme(
        Media("mp4", spans[-1].end, VideoTrack("h264", 100, 100, Fraction(25)), ()),
        SILENCE,
        np.zeros((0, 384), np.float32),
        shots=[Shot(span, 1) for span in spans],
        likeness=ShotLikeness(looks, numbers, yes, numbers, yes, looks),
        faces=[
            Face((Sighting(span, Box(left, 20, left + 15, 45)),), 1, Framing.MEDIUM)
            for view, span in zip(views, spans, strict=True)
            for left in (heads or {}).get(view, ())
        ],
        lines=lines,
    )
    found = categorise(programme, read_banners(lines, SILENCE), lambda start, end: "")
    return [each.category.value if each.confidence >= SURE else None for each in found]


def test_anchors_come_back_all_through_and_guests_do_not():
    found = categories("AgbgTcdAeTfA", heads={"A": [40], "T": [20, 60], "g": [30], "c": [10, 40, 70]})
    assert [found[at] for at in (0, 7, 11)] == ["anchor"] * 3
    assert [found[at] for at in (4, 9)] == ["two-anchors"] * 2
    assert found[1:4] == ["speech-or-interview", None, "speech-or-interview"]
    assert found[5] == "people"


@pytest.mark.parametrize(
    ("words", "category"),
    [
        (["12°", "9°", "-3°"], "weather"),
        (["DOW 11,734.32 +2.65%", "NASDAQ 2,414.10 -0.48%"], "finance"),
        (["EVENING NEWS"], "programme-logo"),
        (["Three things change", "Taxes will rise", "Pensions will not"], "text"),
        (["3", "1", "2", "0", "4", "2"], "text"),  # scores, in a column
        (["High Street"], None),
    ],
)
def test_graphics_are_known_by_what_they_show(words, category):
    lines = [line(each, 20, 40, left=0.2, top=0.21 + 0.08 * row, height=0.075) for row, each in enumerate(words)]
    assert categories("abc", lines) == [None, category, None]


def test_a_spoken_headline_does_not_vouch_for_its_own_words():
    words = "Thousands demanded elections in Lisbon today, according to Maria Santos."
    said = [Utterance(Span(Fraction(0), Fraction(6)), words, "en", TranscriptSource.SIDECAR, 1)]
    assert keywords_of(said, words, is_shown=False) == ("Maria Santos", "Lisbon")
    assert keywords_of(said, "New elections", is_shown=True) == ("Maria Santos", "elections")
