"""MPEG-7 that other systems wrote."""

from fractions import Fraction
from pathlib import Path

import pytest

import mpeg7gen
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.exports.facts import abstract_of, keywords_of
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


def video(inside):
    content = f"<MultimediaContent><Video>{inside}</Video></MultimediaContent>"
    return f"<Mpeg7><Description>{content}</Description></Mpeg7>".encode()


def parts(*segments):
    return f"<TemporalDecomposition>{''.join(segments)}</TemporalDecomposition>"


def document(time):
    return video(parts(f"<VideoSegment><MediaTime>{time}</MediaTime></VideoSegment>"))


def timed(start, seconds):
    return (
        f"<MediaTime><MediaTimePoint>T{start}</MediaTimePoint><MediaDuration>PT{seconds}S</MediaDuration></MediaTime>"
    )


def segment(start, seconds, unit="", inside=""):
    term = f"<StructuralUnit><Name>{unit}</Name></StructuralUnit>"
    return f"<VideoSegment>{term}{timed(start, seconds)}{inside}</VideoSegment>"


def read(inside):
    return read_any(Path("a.xml"), video(inside))


def test_the_profiles_own_example_gives_its_stories_and_no_technical_terms(example):
    description = example("../example.xml")
    assert [(story.span, story.headline, story.keywords) for story in description.stories] == [
        (span(4, 32), "New ferry enters service", ("ferry", "harbour", "timetable")),
        (span(43, 60), "Rovers win the cup", ("Rovers", "cup", "final")),
    ]
    assert [each.span for each in description.commercials] == [span(33, 43)]
    assert (len(description.shots), len(description.scenes)) == (10, 4)
    assert [(genre.term, genre.confidence) for genre in description.genres] == [("news", 0.81), ("sport", 0.14)]
    assert description.media.start_timecode == "09:59:56:00"
    assert (abstract_of(description), keywords_of(description)) == (None, ["transport", "boat", "sport"])
    assert [each.span for each in description.annotations if each.text == "ROVERS WIN THE CUP"] == [span(44, 49)]


def test_shots_are_gathered_from_every_scene():
    first = segment("00:00:00", 5, "scene", parts(segment("00:00:00", 2, "shot"), segment("00:00:02", 3, "shot")))
    description = read(parts(first, segment("00:00:05", 4, "scene", parts(segment("00:00:05", 4, "shot")))))
    assert [shot.span for shot in description.shots] == [span(0, 2), span(2, 5), span(5, 9)]
    assert [scene.span for scene in description.scenes] == [span(0, 5), span(5, 9)]


@pytest.mark.parametrize(("hour", "duration", "timecode"), [("10", 200, "10:02:00:00"), ("00", 320, None)])
def test_times_in_the_tapes_timecode_count_from_its_start(hour, duration, timecode):
    description = read(timed(f"{hour}:02:00", 200) + parts(segment(f"{hour}:05:00", 20)))
    assert (description.media.duration, description.media.start_timecode) == (duration, timecode)
    assert description.shots[0].span == span(duration - 20, duration)
    assert f"C        {hour}:05:00:00 {hour}:05:20:00".encode() in EXPORTS["edl"].render(description)


def test_video_without_shots_is_video_and_keeps_its_abstract(example):
    abstract = "<Abstract><FreeTextAnnotation>A ferry.</FreeTextAnnotation></Abstract>"
    description = read(f"<CreationInformation><Creation>{abstract}</Creation></CreationInformation>{timed('00', 9)}")
    assert b">MovingImage<" in EXPORTS["dc"].render(description)
    assert b"<dc:description>A ferry.<" in EXPORTS["dc"].render(description)
    assert b">Sound<" in EXPORTS["dc"].render(example("opencast-captions.xml"))


def test_a_query_is_no_part_of_the_masters_name():
    master = read("<MediaLocator><MediaUri>https://m.example/a.mp4?key=x/y</MediaUri></MediaLocator>").master
    assert (master.name, master.uri) == ("a.mp4", "https://m.example/a.mp4?key=x/y")


def test_shots_keep_their_places_on_a_timeline_and_gain_no_confidence():
    starts = ("00:00:10", "00:00:15", "00:00:18", "00:01:00")  # a short gap, an overlap and a long gap
    edl = EXPORTS["edl"].render(read(parts(*(segment(start, 4) for start in starts)))).decode()
    ends = ("00:00:15", "00:00:18", "00:00:22", "00:01:04")
    assert [line.split()[4:] for line in edl.splitlines() if line[:3].isdigit()] == [
        [f"{start}:00", f"{end}:00"] * 2 for start, end in zip(starts, ends, strict=True)
    ]
    assert "confidence" not in edl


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
