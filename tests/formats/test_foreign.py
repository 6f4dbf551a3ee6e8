"""MPEG-7 that other systems wrote."""

from fractions import Fraction

import pytest

import mpeg7gen
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.mpeg7.foreign import read_any
from mpeg7gen.model.errors import InvalidDescription
from mpeg7gen.model.time import Span
from tests.descriptions import example_description, full_description


def span(start, end):
    return Span(Fraction(start), Fraction(end))


@pytest.fixture
def example(shared):
    return lambda name: mpeg7gen.read(shared / "standards/examples" / name)


def test_opencasts_segments_are_shots(example):
    description = example("opencast-segments.xml")
    assert (description.master.name, description.media.duration) == ("track.mp4", Fraction("144.554"))
    assert [shot.span for shot in description.shots][3:] == [span("14.454", "19.272"), span("19.272", "24.09")]


def test_keywords_and_texts_keep_their_segments_times(example):
    description = example("opencast-annotated.xml")
    assert [shot.span for shot in description.shots] == [span(0, 4055), span(4055, 5400)]
    first = description.annotations[0]
    assert (first.span, first.text, first.keywords, first.confidence) == (span(0, 4055), "Hint Armin", ("Armin",), 0.37)
    assert "Text" in [each.text for each in description.annotations]


def test_captions_are_a_transcript(example):
    second = example("opencast-captions.xml").speech[1]
    assert (second.span, second.language) == (span("5.089", "7.15"), "en")
    assert second.words == "IS I DON'T ACTUALLY DO SPEAKING VERY"


def test_a_missing_frame_rate_is_assumed_and_said(example):
    description = example("avdp-prestoprime-qa.xml")
    assert [shot.span for shot in description.shots] == [span(0, "6.04")]
    assert description.master.name == "PrestoPRIME_RAI_TestSample.mxf"
    assert b"assume 25 frames a second" in EXPORTS["dc"].render(description)


def test_our_opencast_export_is_read_back(tmp_path):
    description = read_any(tmp_path / "a.xml", EXPORTS["opencast"].render(full_description()))
    assert [shot.span for shot in description.shots] == [span(0, 4), span(4, 8), span(8, 10)]
    assert [(each.span, each.words) for each in description.speech] == [(span("2.2", "4.8"), "Good evening.")]


def test_ours_is_never_taken_for_another_systems(xml, edit):
    assert read_any(xml) == example_description()
    edit('name="count" value="3"', 'name="count" value="4"')
    with pytest.raises(InvalidDescription, match="the count of shots is 4"):
        read_any(xml)


def document(time):
    segment = f"<VideoSegment><MediaTime>{time}</MediaTime></VideoSegment>"
    video = f"<Video><TemporalDecomposition>{segment}</TemporalDecomposition></Video>"
    return f"<Mpeg7><Description><MultimediaContent>{video}</MultimediaContent></Description></Mpeg7>".encode()


def test_fractions_of_a_second_may_count_any_clock(tmp_path):
    time = "<MediaTimePoint>T00:00:03:15015F30000</MediaTimePoint><MediaDuration>PT1M5N25F</MediaDuration>"
    assert read_any(tmp_path / "a.xml", document(time)).shots[0].span == span("3.501", "63.701")


@pytest.mark.parametrize(
    ("time", "cause"),
    [
        ("<MediaTimePoint>soon</MediaTimePoint>", "expected a time"),
        ("<MediaTimePoint>T00:00:03:12</MediaTimePoint>", "how many make one"),
        ("<MediaIncrDuration>12</MediaIncrDuration>", "no mediaTimeUnit"),
    ],
)
def test_a_time_that_cannot_be_read_is_refused(tmp_path, time, cause):
    with pytest.raises(InvalidDescription, match=rf"a\.xml: line 1: .*{cause}"):
        read_any(tmp_path / "a.xml", document(time))


def test_it_cannot_be_published_as_ours(example, tmp_path):
    with pytest.raises(InvalidDescription, match="export it instead"):
        mpeg7gen.write(example("opencast-segments.xml"), tmp_path / "a.xml")
