"""Descriptions for tests: a small example, a long one, and a hypothesis strategy for all the rest."""

import hashlib
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from fractions import Fraction
from itertools import pairwise
from urllib.parse import quote

from hypothesis import strategies as st

from mpeg7gen.model.assets import Asset
from mpeg7gen.model.broadcast import Break, CategorisedShot, ShotCategory, Spot, Story, StoryKind, Topic
from mpeg7gen.model.cues import Cue, CueKind
from mpeg7gen.model.description import (
    ANALYSIS_NAMES,
    Description,
    Failed,
    ModelUse,
    NotAnalysed,
    Omission,
    Provenance,
    found,
)
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.keyframes import ColorLayout, ColorShare, DominantColor, Keyframe
from mpeg7gen.model.media import AudioTrack, Master, Media, MediaWarning, VideoTrack, WarningKind, tick_of
from mpeg7gen.model.motion import CameraMove, CameraOperation, ShotMotion
from mpeg7gen.model.regions import Box, Face, Framing, MovingObject, ObjectKind, ObjectName, ScreenText, Sighting
from mpeg7gen.model.scenes import (
    Event,
    EventKind,
    Machine,
    PotentialSequence,
    Scene,
    ShotFeatures,
    SoundShares,
    Structure,
)
from mpeg7gen.model.shots import Shot, Transition, TransitionKind
from mpeg7gen.model.sound import Loudness, SoundKind, SoundSegment, Soundtrack, TranscriptSource, Utterance
from mpeg7gen.model.summary import Highlight, Summary
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span

FRAME = Fraction(1, 25)
TOPIC = Topic("http://cv.iptc.org/newscodes/mediatopic/04000000", "economy, business and finance", 0.7)


@dataclass(frozen=True)
class InMemory:
    data: bytes

    def read_bytes(self):
        return self.data


def image(data):
    return Asset(f"keyframes/{hashlib.sha256(data).hexdigest()[:16]}.jpg", InMemory(data))


def frames(start, end):
    return Span(start * FRAME, end * FRAME)


def keyframe_at(frame):
    return Keyframe(
        time=frame * FRAME,
        image=image(f"picture {frame}".encode()),
        color_layout=ColorLayout(y=(19, 11, 18, 12, 15, 20), cb=(36, 12, 21), cr=(25, 14, 13)),
        dominant_color=DominantColor((ColorShare(20, (27, 26, 4)), ColorShare(11, (15, 5, 28))), spatial_coherency=10),
        edge_histogram=tuple(number % 8 for number in range(80)),
    )


def example_description(**changes):
    """Ten seconds at 25 frames a second: a cut at frame 100, then a dissolve from 175 to 200."""
    description = Description(
        master=Master("file:///archive/news/a.mxf", "a.mxf", 1_250_000, "ab" * 32, "1767225600000000000"),
        media=Media(
            container="mxf",
            duration=Fraction(10),
            video=VideoTrack("mpeg2video", 720, 576, Fraction(25), Fraction(64, 45), interlaced=True),
            audio=(AudioTrack("pcm_s24le", 2, 48000, "eng"), AudioTrack("pcm_s16le", 1, 44100)),
            start_timecode="09:59:56:00",
            warnings=(MediaWarning(WarningKind.DAMAGE, "2 frames could not be decoded", frames(30, 32)),),
        ),
        provenance=Provenance(
            datetime(2026, 3, 2, 9, 30, tzinfo=UTC), "0123456789abcdef", (ModelUse("shots", "transitions", "v1"),)
        ),
        identifier="NEWS-0042",
        title="Evening news",
        shots=(
            Shot(frames(0, 100), 0.99),
            Shot(frames(100, 175), 0.87, Transition(frames(175, 200), TransitionKind.DISSOLVE, 0.88)),
            Shot(frames(200, 250), 0.86),
        ),
        keyframes=tuple(map(keyframe_at, (50, 110, 160, 225))),
    )
    return replace(description, **changes)


def full_description(**changes):
    """The example, with results of every analysis."""
    news = Story(
        frames(0, 150),
        StoryKind.NEWS,
        0.83,
        headline="New ferry enters service",
        keywords=("ferry", "timetable"),
        keyframe=110 * FRAME,
        topic=TOPIC,
        genres=(Genre("business", 0.6),),
    )
    results = film_description(
        commercials=(Break(frames(200, 250), 0.91, (Spot(frames(200, 225), 0.75), Spot(frames(225, 250), 0.74))),),
        stories=(news, Story(frames(150, 250), StoryKind.MISCELLANEOUS, 0.7)),
        genres=(Genre("news", 0.81), Genre("sport", 0.14)),
        shot_categories=(CategorisedShot(frames(100, 175), ShotCategory.ANCHOR, 0.84),),
    )
    return replace(results, **changes)


def film_description(**changes):
    """The example, with results of all but commercials, stories and genres. A released file holds just this."""
    moves = (
        CameraMove(frames(0, 60), CameraOperation.FIXED),
        CameraMove(frames(60, 100), CameraOperation.PAN_LEFT, 310),
    )
    face = (Sighting(frames(100, 150), Box(300, 90, 480, 380)), Sighting(frames(150, 175), Box(320, 90, 500, 380)))
    sounds = (
        SoundSegment(frames(0, 50), SoundKind.SILENCE, 0.99),
        SoundSegment(frames(50, 250), SoundKind.SPEECH, 0.9),
    )
    boat = MovingObject((Sighting(frames(200, 250), Box(80, 380, 460, 560)),), 0.72, ObjectName(ObjectKind.BOAT, 0.66))
    results = example_description(
        motion=(ShotMotion(frames(0, 100), moves, 0.95, activity=2, action=0.12, contrast=0.55),),
        faces=(Face(face, 0.97, Framing.CLOSE_UP),),
        objects=(boat,),
        text=(ScreenText((Sighting(frames(110, 160), Box(96, 470, 620, 520)),), 0.93, "Harbour master"),),
        audio=(Soundtrack((1,), sounds, Loudness(-23.1, 6.4, -3.0)),),
        speech=(Utterance(frames(55, 120), "Good evening.", "en", TranscriptSource.RECOGNITION, 0.87),),
        cues=(Cue(frames(0, 20), CueKind.BARS, 0.99), Cue(frames(0, 15), CueKind.TONE, 0.98)),
        scenes=(Scene(frames(0, 200), 0.8), Scene(frames(200, 250), 0.8)),
        events=(Event(frames(0, 175), EventKind.DIALOGUE, 0.86, (50 * FRAME, 110 * FRAME)),),
        structure=Structure(
            (ShotFeatures(frames(0, 100), 3, True, SoundShares(0.5, 0.0, 0.0, 0.5, 0.0), 0.6, 2),),
            (PotentialSequence(frames(0, 175), Machine.SPEECH),),
        ),
        summary=(
            Summary(
                highlights=(Highlight(frames(30, 120), 0.7, 50 * FRAME), Highlight(frames(200, 250), 0.6, 225 * FRAME)),
                shorter=(Highlight(frames(55, 120), 0.7, 110 * FRAME),),
                poster=110 * FRAME,
                abstract="Good evening.",
                keywords=("ferry", "harbour"),
                contact_sheet=Asset("contact-sheet-0123abcd.jpg", InMemory(b"sheet")),
                video=Asset("summary-4567abcd.mp4", InMemory(b"video")),
            ),
        ),
        omissions=(Omission("speech", frames(130, 250), "the speech could not be made out"),),
    )
    return replace(results, **changes)


def long_description(shot_count):
    """Shots of 3.6 seconds with a keyframe each, so 3,000 last three hours."""
    starts = range(0, shot_count * 90, 90)
    return example_description(
        media=replace(example_description().media, duration=shot_count * 90 * FRAME),
        shots=tuple(Shot(frames(start, start + 90), 0.9) for start in starts),
        keyframes=tuple(keyframe_at(start + 45) for start in starts),
    )


texts = st.text(st.characters() | st.sampled_from(" \t\r\n<>&\"'%"), max_size=12).map(clean_text)
_names = st.sampled_from(["h264", "pcm_s16le", "mxf", "dvvideo"]) | texts.filter(bool)
_hashes = st.binary(min_size=32, max_size=32).map(bytes.hex)
_confidences = st.integers(0, 100).map(lambda hundredths: hundredths / 100)
_ratios = st.builds(Fraction, st.integers(1, 120_000), st.integers(1, 1001))
_no_results = st.just(()) | st.builds(NotAnalysed, texts) | st.builds(Failed, texts)


def _numbers(count, highest):
    return st.binary(min_size=count, max_size=count).map(lambda data: tuple(byte % (highest + 1) for byte in data))


def _tuples(elements, max_size, min_size=0):
    return st.lists(elements, min_size=min_size, max_size=max_size).map(tuple)


def _channel(ac_count):
    return st.builds(lambda dc, ac: dc + ac, _numbers(1, 63), _numbers(ac_count, 31))


_masters = st.builds(
    Master,
    uri=st.binary(min_size=1, max_size=12).map(lambda name: f"file:///archive/{quote(name)}"),
    name=texts,
    size=st.integers(0, 2**44),
    sha256=_hashes,
    change_marker=texts,
)
_videos = st.builds(
    VideoTrack,
    codec=_names,
    width=st.integers(1, 16384),
    height=st.integers(1, 16384),
    frame_rate=st.none() | st.sampled_from([Fraction(25), Fraction(30000, 1001)]) | _ratios,
    pixel_aspect=_ratios,
    rotation=st.sampled_from([0, 90, 180, 270]),
    interlaced=st.booleans(),
    bit_depth=st.integers(1, 32),
)
_audio_tracks = st.builds(AudioTrack, _names, st.integers(1, 64), st.integers(1, 384_000), st.none() | texts)
_provenances = st.builds(
    Provenance,
    created=st.datetimes(datetime(1970, 1, 1)).map(lambda time: time.replace(microsecond=0, tzinfo=UTC)),
    settings_fingerprint=texts,
    models=_tuples(st.builds(ModelUse, st.sampled_from(ANALYSIS_NAMES), texts, texts), 3).map(sorted).map(tuple),
    captions_sha256=st.none() | _hashes,
    tool_version=texts,
)


def _keyframes_at(time):
    colors = _tuples(st.builds(ColorShare, st.integers(0, 31), _numbers(3, 31)), 8, min_size=1)
    return st.builds(
        Keyframe,
        time=st.just(time),
        image=st.binary(min_size=1, max_size=8).map(image),
        color_layout=st.builds(ColorLayout, _channel(5), _channel(2), _channel(2)),
        dominant_color=st.builds(DominantColor, colors, st.integers(0, 31)),
        edge_histogram=_numbers(80, 7),
    )


@st.composite
def _shots(draw, tick):
    shots, end = [], Fraction(0)
    for shots_to_come in reversed(range(draw(st.integers(1, 5)))):
        span = Span(end, end := end + draw(st.integers(1, 100_000)) * tick)
        transition = None
        if shots_to_come and draw(st.booleans()):
            between = Span(end, end := end + draw(st.integers(1, 100)) * tick)
            transition = Transition(between, draw(st.sampled_from(TransitionKind)), draw(_confidences))
        shots.append(Shot(span, draw(_confidences), transition))
    return tuple(shots)


def _spans(within, tick, min_size=0):
    """Spans in order that do not overlap."""
    edges = st.sets(st.integers(int(within.start / tick), int(within.end / tick)), min_size=2 * min_size, max_size=4)
    return edges.map(lambda ticks: [Span(start * tick, end * tick) for start, end in pairwise(sorted(ticks))])


def _by_start(results):
    return tuple(sorted(results, key=lambda result: result.span.start))


@st.composite
def _sightings(draw, within, media):
    def sides(size):
        return sorted(draw(st.sets(st.integers(0, size), min_size=2, max_size=2)))

    def box():
        (left, right), (top, bottom) = sides(media.video.width), sides(media.video.height)
        return Box(left, top, right, bottom)

    return tuple(Sighting(span, box()) for span in draw(_spans(within, media.tick, min_size=1)))


@st.composite
def _motion(draw, shot, tick):
    moves = (
        CameraMove(span, operation, 0 if operation is CameraOperation.FIXED else draw(st.integers(0, 2047)))
        for span in draw(_spans(shot.span, tick))
        for operation in [draw(st.sampled_from(CameraOperation))]
    )
    measures = draw(st.tuples(_confidences, st.integers(1, 5), _confidences, _confidences))
    return ShotMotion(shot.span, tuple(moves), *measures)


@st.composite
def _seen(draw, shots, media):
    def regions(kind, extra):
        in_a_shot = st.sampled_from(shots).flatmap(lambda shot: _sightings(shot.span, media))
        return _by_start(draw(_tuples(st.builds(kind, in_a_shot, _confidences, extra), 2)))

    return {
        "motion": tuple(draw(_motion(shot, media.tick)) for shot in shots[:2]),
        "faces": regions(Face, st.sampled_from(Framing)),
        "objects": regions(MovingObject, st.none() | st.builds(ObjectName, st.sampled_from(ObjectKind), _confidences)),
        "text": regions(ScreenText, texts),
    }


@st.composite
def _timed(draw, media):
    span = _spans(media.whole, media.tick, min_size=1).map(lambda spans: spans[0])
    languages = st.sampled_from([None, "en", "pt-BR", "yue"])
    utterances = st.builds(Utterance, span, texts, languages, st.sampled_from(TranscriptSource), _confidences)
    sounds = tuple(
        SoundSegment(each, draw(st.sampled_from(SoundKind)), draw(_confidences))
        for each in draw(_spans(media.whole, media.tick))
    )
    decibels = st.integers(-700, 200).map(lambda tenths: tenths / 10)
    loudness = draw(st.none() | st.builds(Loudness, decibels, decibels, decibels))
    tracks = tuple(range(1, len(media.audio) + 1))[-2:]
    return {
        "cues": _by_start(draw(_tuples(st.builds(Cue, span, st.sampled_from(CueKind), _confidences), 3))),
        "audio": (Soundtrack(tracks, sounds, loudness),) if sounds else draw(_no_results),
        "speech": _by_start(draw(_tuples(utterances, 2))),
        "omissions": tuple(sorted(draw(_tuples(st.builds(Omission, st.sampled_from(ANALYSIS_NAMES), span, texts), 2)))),
    }


@st.composite
def _told(draw, shots, keyframes, media):
    span = st.sampled_from([shot.span for shot in shots] + [media.whole])
    keyframe = st.sampled_from([None] + [keyframe.time for keyframe in keyframes])
    times = _tuples(keyframe, 2).map(lambda times: tuple(time for time in times if time is not None))
    sound = st.none() | st.builds(SoundShares, *[_confidences] * 5)
    motion = st.none() | _confidences, st.none() | st.integers(1, 5)
    features = st.builds(ShotFeatures, st.just(shots[0].span), st.integers(0, 99), st.booleans(), sound, *motion)
    sequences = _tuples(st.builds(PotentialSequence, span, st.sampled_from(Machine)), 2).map(_by_start)
    spans = draw(_spans(media.whole, media.tick))
    highlights = tuple(Highlight(each, draw(_confidences), draw(keyframe)) for each in spans)
    asset = st.none() | st.binary(min_size=1, max_size=4).map(image)
    rest = draw(st.tuples(keyframe, st.none() | texts, _tuples(texts, 2), asset, asset))
    return {
        "scenes": _by_start(draw(_tuples(st.builds(Scene, span, _confidences), 2))),
        "events": _by_start(draw(_tuples(st.builds(Event, span, st.sampled_from(EventKind), _confidences, times), 2))),
        "structure": draw(st.none() | st.builds(Structure, st.tuples(features), sequences)),
        "summary": (Summary(highlights, highlights[1:], *rest),) if highlights else (),
    }


@st.composite
def _broadcast(draw, shots, keyframes, media):
    genres = _tuples(st.builds(Genre, st.just("news") | texts.filter(bool), _confidences), 2)
    keyframe = st.sampled_from([None] + [keyframe.time for keyframe in keyframes])
    story = st.sampled_from(StoryKind), _confidences, st.none() | texts, _tuples(texts, 2), keyframe
    breaks = (
        Break(span, draw(_confidences), tuple(Spot(each, 0.5) for each in draw(_spans(span, media.tick))))
        for span in draw(_spans(media.whole, media.tick))
    )
    return {
        "commercials": tuple(breaks),
        "stories": tuple(
            draw(st.builds(Story, st.just(span), *story, st.sampled_from([None, TOPIC]), genres))
            for span in draw(_spans(media.whole, media.tick))
        ),
        "genres": draw(genres),
        "shot_categories": tuple(
            CategorisedShot(shot.span, draw(st.sampled_from(ShotCategory)), 0.5) for shot in shots[1:3]
        ),
        "reviewed": draw(st.frozensets(st.sampled_from(ANALYSIS_NAMES), max_size=2)),
    }


@st.composite
def descriptions(draw):
    video = draw(_videos) if draw(st.integers(0, 4)) < 4 else None
    tick = tick_of(video)
    shots = draw(_shots(tick) if video and draw(st.integers(0, 4)) < 4 else _no_results)
    keyframes = tuple(
        draw(_keyframes_at(number * tick))
        for shot in found(shots)
        for number in sorted(
            draw(st.sets(st.integers(int(shot.span.start / tick), int(shot.span.end / tick) - 1), max_size=2))
        )
    )
    times = st.integers(0, 10**6).map(lambda number: number * tick)
    spans = st.tuples(times, times).map(lambda ends: Span(*sorted(ends)))
    media = Media(
        container=draw(_names),
        duration=shots[-1].span.end if found(shots) else draw(times) + tick,
        video=video,
        audio=draw(_tuples(_audio_tracks, 3, min_size=0 if video else 1)),
        start_timecode=draw(st.sampled_from([None, "00:00:00:00", "09:59:56;02", "23:59:59:119"])),
        warnings=draw(_tuples(st.builds(MediaWarning, st.sampled_from(WarningKind), texts, st.none() | spans), 3)),
    )
    return Description(
        master=draw(_masters),
        media=media,
        provenance=draw(_provenances),
        identifier=draw(st.none() | texts),
        title=draw(st.none() | texts),
        shots=shots,
        keyframes=keyframes or draw(_no_results),
        **(draw(_seen(shots, media)) if found(shots) else {}),
        **(draw(_told(shots, keyframes, media)) if found(shots) else {}),
        **draw(_timed(media)),
        **draw(_broadcast(found(shots), keyframes, media)),
    )
