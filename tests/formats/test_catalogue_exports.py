"""Each export against its official schema, or read back by its makers' library."""

import csv
import io
import json
import re
from dataclasses import replace
from fractions import Fraction

import opentimelineio as otio
import pytest
import webvtt
from hypothesis import assume, given, settings
from iiif_prezi3 import Manifest
from lxml import etree

from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.exports.collection import render_collection
from mpeg7gen.formats.mpeg7.foreign import read_any
from mpeg7gen.media.limits import MAX_SECONDS
from mpeg7gen.model.broadcast import StoryKind
from mpeg7gen.model.description import found
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.time import Span
from tests.descriptions import TOPIC, descriptions, example_description, film_description, full_description
from tests.schemas import official

SCHEMAS = {
    "pbcore": "pbcore/pbcore-2.1.xsd",
    "ebucore": "ebucore/ebucore.xsd",
    "dc": "oai/oai_dc.xsd",
    "opencast": "mpeg7-2001/mpeg7-v1.xsd",
}
MACHINE = "machine-made by mpeg7gen " + example_description().provenance.tool_version


def export(name, description=None):
    return EXPORTS[name].render(description or full_description())


def values(name, xpath, description=None):
    """The XPath has no namespaces."""
    root = etree.fromstring(export(name, description))
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    return root.xpath(xpath)


def check_all(shared, description):
    for name, schema in SCHEMAS.items():
        official(shared, schema).assertValid(etree.fromstring(export(name, description)))
    Manifest(**json.loads(export("iiif", description)))
    timeline = otio.adapters.read_from_string(export("otio", description).decode())
    assert timeline.duration().to_seconds() == pytest.approx(description.media.duration, abs=0.05, rel=0.01) or (
        description.is_foreign
    )
    assert json.loads(export("json", description))["title"] == description.title
    spoken = [each for each in found(description.speech) if each.words.split()]
    assert export("vtt", description).count(b"-->") == len(spoken)
    assert export("chapters", description).startswith(b"WEBVTT\n")
    assert all(
        re.match(r"$|TITLE: |FCM: |\d{3}  |\* ", line) for line in export("edl", description).decode().splitlines()
    )
    for element in etree.fromstring(export("avalon", description)).iter():
        assert element.tag in ("Item", "Div", "Span")
        assert element.get("label")
        assert (element.tag == "Span") == (len(element) == 0)


@settings(max_examples=40)
@given(description=descriptions())
def test_any_description_exports_validly(shared, description):
    assume(description.media.duration <= MAX_SECONDS)
    check_all(shared, description)


def test_other_systems_descriptions_export_validly(shared):
    examples = sorted((shared / "standards/examples").glob("*.xml"))
    assert len(examples) == 4
    for example in examples:
        check_all(shared, read_any(example))
        assert b"machine-made" not in export("pbcore", read_any(example)).lower()


@pytest.mark.parametrize("name", sorted(set(EXPORTS) - {"csv"}))
def test_every_export_says_that_a_machine_made_it(name):
    assert MACHINE.encode() in export(name).lower()


def test_pbcore_has_timed_parts_with_their_confidence():
    story = "//pbcorePart[@partType='story'][1]"
    assert values("pbcore", f"{story}/@startTime | {story}/@endTime | {story}/@annotation") == [
        "00:00:00.000",
        "00:00:06.000",
        f"{MACHINE}, confidence 0.83",
    ]
    assert values("pbcore", f"{story}/pbcoreTitle/text()") == ["New ferry enters service"]
    assert values("pbcore", f"{story}/pbcoreSubject/@ref") == [TOPIC.uri]
    assert values("pbcore", "/*/pbcoreGenre[@source='mpeg7gen']/text()") == ["news", "sport"]
    assert set(values("pbcore", "//@partType")) == {"story", "scene", "event", "commercial break", "technical cue"}


@pytest.mark.parametrize("name", ["pbcore", "ebucore", "dc", "opencast", "avalon", "chapters", "iiif", "otio", "json"])
def test_reviewed_results_say_so(name):
    assert b"reviewed by a person" not in export(name)
    assert b"reviewed by a person" in export(name, full_description(reviewed=frozenset({"stories"})))


@pytest.mark.parametrize(
    ("name", "keyword", "topic", "genre"),
    [
        ("pbcore", "pbcoreSubject[1]/@annotation", "pbcoreSubject[@ref]/@annotation", "pbcoreGenre[1]/@annotation"),
        ("ebucore", "subject[1]/@note", "subject[subjectCode]/@note", "type[1]/@note"),
    ],
)
def test_a_reviewed_story_credits_a_person_with_only_what_they_gave(name, keyword, topic, genre):
    story, other = full_description().stories
    story = replace(story, keywords=("ferry",), topic=replace(TOPIC, confidence=0.6), genres=(Genre("comedy", 1.0),))
    description = full_description(stories=(story, other), reviewed=frozenset({"stories"}))
    made = [values(name, f"(//pbcorePart | //part)[1]/{each}", description) for each in (keyword, topic, genre)]
    assert made == [[MACHINE], [f"{MACHINE}, confidence 0.60"], ["reviewed by a person"]]


def test_only_news_stories_are_numbered():
    story, other = full_description().stories
    stories = (replace(other, span=story.span), replace(other, kind=StoryKind.NEWS))
    assert values("avalon", "/Item/Div[1]/Span/@label", full_description(stories=stories)) == [
        "Miscellaneous",
        "Story 1",
    ]


def test_ebucore_counts_frames_at_the_exact_rate():
    rate = Fraction(30000, 1001)
    media = example_description().media
    media = replace(media, duration=300 / rate, video=replace(media.video, frame_rate=rate))
    shots = (Shot(Span(Fraction(0), 100 / rate), 0.9), Shot(Span(100 / rate, 300 / rate), 0.9))
    (start,) = values("ebucore", "//part[2]/partStartTime/*", example_description(media=media, shots=shots))
    assert (start.text, start.values()) == ("100", ["30", "1000", "1001"])


def test_opencast_joins_a_transition_to_the_shot_before():
    assert values("opencast", "//VideoSegment[2]//text()[normalize-space()]") == [
        "Harbour master",
        "T00:00:04:0F1000",
        "PT0H0M4S0N1000F",
    ]
    assert values("opencast", "//AudioSegment//MediaTimePoint/text()") == ["T00:00:02:200F1000"]


def test_avalon_lists_the_parts_under_headings():
    assert values("avalon", "/Item/Div[1]/Span[1]/@*") == ["New ferry enters service", "00:00:00.000", "00:00:06.000"]


def test_chapters_are_stories_or_else_scenes():
    def chapters(description):
        return [(cue.start, cue.end, cue.text) for cue in webvtt.from_string(export("chapters", description).decode())]

    assert chapters(full_description()) == [
        ("00:00:00.000", "00:00:06.000", "New ferry enters service"),
        ("00:00:06.000", "00:00:10.000", "Miscellaneous"),
    ]
    assert [text for _, _, text in chapters(film_description())] == ["Scene 1", "Scene 2"]


def test_a_transcripts_words_stay_text():
    (utterance,) = full_description().speech
    description = full_description(speech=(replace(utterance, words="a --> b\n\n<b>&c"),))
    (cue,) = webvtt.from_string(export("vtt", description).decode())
    assert (cue.start, cue.raw_text) == ("00:00:02.200", "a --&gt; b &lt;b&gt;&amp;c")


def test_iiif_has_ranges_and_no_storage_path():
    content = export("iiif", full_description(title="<img src=x>"))
    manifest = json.loads(content)
    assert manifest["structures"][0]["items"][1]["items"][0]["id"] == manifest["items"][0]["id"] + "#t=6.0,10.0"
    assert (manifest["items"][0]["width"], manifest["items"][0]["height"]) == (1024, 576)
    assert not manifest["label"]["none"][0].startswith("<")
    assert b"/archive/" not in content


@pytest.mark.parametrize(
    ("rate", "start", "after_4_seconds"),
    [
        (Fraction(25), "09:59:56:00", "10:00:00:00"),
        (Fraction(30000, 1001), "00:00:58;00", "00:01:02;02"),
        (Fraction(30000, 1001), "00:00:58:00", "00:01:02:00"),
        (Fraction(30000, 1001), "10:09:58;00", "10:10:02;00"),
        (Fraction(24000, 1001), "01:00:00:00", "01:00:04:00"),
        (Fraction(25), "23:59:58:00", "00:00:02:00"),
        (Fraction(15), None, "00:00:04:00"),
        (None, None, "00:00:04:00"),
    ],
)
def test_an_edl_keeps_the_source_timecode(rate, start, after_4_seconds):
    media = example_description().media
    media = replace(media, start_timecode=start, video=replace(media.video, frame_rate=rate))
    lines = export("edl", example_description(media=media)).decode().splitlines()
    first, second, _ = (line.split() for line in lines if line[:3].isdigit())
    assert (first[4], first[5], second[4]) == (start or "00:00:00:00", after_4_seconds, after_4_seconds)
    assert lines[1] == ("FCM: DROP FRAME" if ";" in (start or "") else "FCM: NON-DROP FRAME")


def test_the_edit_lists_are_read_back_with_shots_and_markers():
    for timeline in (
        otio.adapters.read_from_string(export("otio").decode()),
        otio.adapters.read_from_string(export("edl").decode(), "cmx_3600", rate=25),
    ):
        clips = list(timeline.find_clips())
        assert [clip.duration().value for clip in clips] == [100, 100, 50]
        assert clips[1].source_range.start_time.to_timecode() == "10:00:00:00"
        assert "commercial break 1" in [marker.name.lower() for marker in clips[2].markers]


@pytest.mark.parametrize("rate", [Fraction(16), Fraction(25), Fraction(48), Fraction(120)])
def test_a_long_edl_numbers_its_events_and_keeps_to_the_clock(rate):
    media = example_description().media
    media = replace(media, duration=Fraction(7200), start_timecode=None, video=replace(media.video, frame_rate=rate))
    shots = tuple(Shot(Span(Fraction(start), Fraction(start + 60)), 0.9) for start in range(0, 7200, 60))
    lines = export("edl", example_description(media=media, shots=shots)).decode().splitlines()
    events = [line.split() for line in lines if line[:3].isdigit()]
    assert [int(event[0]) for event in events] == list(range(1, 121))
    assert events[-1][4:] == ["01:59:00:00", "02:00:00:00"] * 2
    assert lines.count("* FROM CLIP NAME:  a.mxf") == 120


def test_the_edl_of_sound_alone_has_a_sound_track():
    sound = example_description(media=replace(example_description().media, video=None), shots=(), keyframes=())
    (track,) = otio.adapters.read_from_string(export("edl", sound).decode(), "cmx_3600", rate=25).tracks
    assert (track.kind, track.duration().to_seconds()) == ("Audio", 10)


def test_json_has_the_results_and_how_each_analysis_went():
    document = json.loads(export("json", full_description(objects=(), motion=example_description().motion)))
    assert document["shots"][1]["transition"] == {
        "span": {"start": 7, "end": 8},
        "kind": "dissolve",
        "confidence": 0.88,
    }
    assert document["text"][0]["span"] == {"start": 4.4, "end": 6.4}
    assert document["genres"][0] == {"term": "news", "confidence": 0.81}
    assert document["analyses"]["objects"] == {"status": "none-found", "count": 0}
    assert (document["motion"], document["analyses"]["motion"]["status"]) == ([], "not-analysed")


def test_a_collection_has_a_row_each_and_no_formulas():
    table = render_collection([("=a.xml", full_description(title="@SUM(1)")), ("b.xml", example_description())])
    first, second = csv.DictReader(io.StringIO(table.decode()))
    assert (first["description"], first["title"], first["genres"]) == ("'=a.xml", "'@SUM(1)", "news|sport")
    assert first["chapters"] == "00:00:00.000 New ferry enters service|00:00:06.000 Miscellaneous"
    assert (second["identifier"], second["duration"], second["shots"]) == ("NEWS-0042", "00:00:10.000", "3")
