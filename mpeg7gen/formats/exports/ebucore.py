"""EBUCore 1.10. The attribute `note` says who made each value."""

from fractions import Fraction

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.facts import origin
from mpeg7gen.formats.exports.parts import Part, parts_of
from mpeg7gen.formats.exports.subjects import genres_of, subjects_of
from mpeg7gen.formats.exports.xml_tree import DUBLIN_CORE, new_root, put, put_if_known, serialise
from mpeg7gen.formats.mpeg7.elements import Element
from mpeg7gen.model.description import Description
from mpeg7gen.model.time import to_ticks

NAMESPACE = "urn:ebu:metadata-schema:ebucore"
SCHEMA = "https://www.ebu.ch/metadata/schemas/EBUCore/ebucore.xsd"


def render_ebucore(description: Description) -> bytes:
    root = new_root(NAMESPACE, "ebuCoreMain", SCHEMA, dc=DUBLIN_CORE)
    root.set("version", "1.10")
    core = put(root, "coreMetadata")
    put(
        put(core, "title", typeLabel=None if description.title else "file name"),
        "dc:title",
        facts.title_of(description),
    )
    _put_subjects(core, description)
    if abstract := facts.abstract_of(description):
        put(put(core, "description", typeLabel="abstract", note=origin(description)), "dc:description", abstract)
    put(put(core, "description", typeLabel="origin"), "dc:description", facts.notice(description))
    _put_genres(core, description)
    _put_format(put(core, "format"), description)
    for source, identifier in facts.identifiers(description).items():
        put(put(core, "identifier", typeLabel=source), "dc:identifier", identifier)
    if language := facts.language_of(description):
        put(put(core, "language", note=origin(description, "speech")), "dc:language", language)
    for part in parts_of(description):
        _put_part(core, description, part)
    return serialise(root)


def _put_subjects(parent: Element, description: Description, part: Part | None = None) -> None:
    for subject in subjects_of(description, part):
        is_topic = subject.topic_uri is not None
        holder = put(parent, "subject", typeLabel="topic" if is_topic else None, note=subject.origin)
        put(holder, "dc:subject", subject.name)
        if is_topic:
            put(holder, "subjectCode", subject.topic_uri)


def _put_genres(parent: Element, description: Description, part: Part | None = None) -> None:
    for genre in genres_of(description, part):
        holder = put(parent, "type", note=genre.origin)
        put(holder, "genre", typeLabel=genre.own.name, typeLink=genre.own.href)
        if genre.ebu:
            put(holder, "genre", typeLabel=genre.ebu.name, typeLink=genre.ebu.uri)


def _put_format(file: Element, description: Description) -> None:
    master, media = description.master, description.media
    if video := media.video:
        track = put(file, "videoFormat", videoFormatName=video.codec)
        put(track, "width", video.width, unit="pixel")
        put(track, "height", video.height, unit="pixel")
        if video.frame_rate:
            whole, factor = _whole_and_factor(video.frame_rate)
            put(track, "frameRate", whole, **factor)
        put(track, "scanningFormat", "interlaced" if video.interlaced else "progressive")
    for audio in media.audio:
        track = put(file, "audioFormat", audioFormatName=audio.codec)
        put(track, "samplingRate", audio.sample_rate)
        put(track, "channels", audio.channels)
    if media.container:
        put(file, "containerFormat", containerFormatName=media.container)
    if media.start_timecode and len(media.start_timecode) == len("00:00:00:00"):  # the schema has two digits for frames
        put(put(file, "start"), "timecode", media.start_timecode)
    _put_time(file, "duration", media.duration, media.tick)
    put_if_known(file, "fileSize", master.size)
    put(file, "fileName", master.name)
    put_if_known(file, "locator", master.uri)
    if master.sha256:
        checksum = put(file, "hash")
        put(checksum, "hashValue", master.sha256)
        put(checksum, "hashFunction", typeLabel="SHA-256")


def _put_part(core: Element, description: Description, part: Part) -> None:
    added = put(core, "part", partId=part.id, partName=part.title, typeLabel=part.kind, typeLink=part.kind_uri)
    _put_subjects(added, description, part)
    put(put(added, "description", typeLabel="origin"), "dc:description", part.origin)
    _put_genres(added, description, part)
    _put_time(added, "partStartTime", part.span.start, description.media.tick)
    _put_time(added, "partDuration", part.span.duration, description.media.tick)


def _put_time(parent: Element, tag: str, time: Fraction, tick: Fraction) -> None:
    whole, factor = _whole_and_factor(1 / tick)
    put(put(parent, tag), "editUnitNumber", to_ticks(time, tick), editRate=whole, **factor)


def _whole_and_factor(rate: Fraction) -> tuple[int, dict[str, int]]:
    """30000/1001 is 30 times 1000/1001."""
    whole = max(1, round(rate))
    factor = rate / whole
    return whole, {"factorNumerator": factor.numerator, "factorDenominator": factor.denominator}
