"""PBCore 2.1. The attribute `annotation` says who made each value."""

import re

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.facts import clock, origin
from mpeg7gen.formats.exports.parts import Part, parts_of
from mpeg7gen.formats.exports.subjects import genres_of, subjects_of
from mpeg7gen.formats.exports.xml_tree import new_root, put, put_if_known, serialise
from mpeg7gen.formats.mpeg7.elements import Element
from mpeg7gen.model.description import Description

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
SCHEMA = "https://raw.githubusercontent.com/WGBH/PBCore_2.1/master/pbcore-2.1.xsd"


def render_pbcore(description: Description) -> bytes:
    root = new_root(NAMESPACE, "pbcoreDescriptionDocument", SCHEMA)
    for source, identifier in facts.identifiers(description).items():
        put(root, "pbcoreIdentifier", identifier, source=source)
    put(root, "pbcoreTitle", facts.title_of(description), titleType=None if description.title else "File name")
    _put_subjects(root, description)
    abstract = facts.abstract_of(description)
    put_if_known(root, "pbcoreDescription", abstract, descriptionType="Abstract", annotation=origin(description))
    put(root, "pbcoreDescription", facts.notice(description), descriptionType="Note")
    _put_genres(root, description)
    _put_instantiation(put(root, "pbcoreInstantiation"), description)
    for part in parts_of(description):
        _put_part(root, description, part)
    return serialise(root)


def _put_subjects(parent: Element, description: Description, part: Part | None = None) -> None:
    for subject in subjects_of(description, part):
        kind = None if subject.topic_uri is None else "Topic"
        put(parent, "pbcoreSubject", subject.name, subjectType=kind, ref=subject.topic_uri, annotation=subject.origin)


def _put_genres(parent: Element, description: Description, part: Part | None = None) -> None:
    for genre in genres_of(description, part):
        put(parent, "pbcoreGenre", genre.own.name, source="mpeg7gen", ref=genre.own.href, annotation=genre.origin)
        if ebu := genre.ebu:
            put(parent, "pbcoreGenre", ebu.name, source="EBU ContentGenreCS", ref=ebu.uri, annotation=genre.origin)


def _put_instantiation(file: Element, description: Description) -> None:
    master, media = description.master, description.media
    put(file, "instantiationIdentifier", master.name, source="filename")
    put_if_known(file, "instantiationDigital", facts.media_type(description))
    put(file, "instantiationLocation", master.uri)
    put(file, "instantiationMediaType", "Sound" if facts.is_sound_only(description) else "Moving Image")
    put_if_known(file, "instantiationFileSize", master.size, unitsOfMeasure="byte")
    put_if_known(file, "instantiationTimeStart", media.start_timecode)
    put(file, "instantiationDuration", clock(media.duration))
    if video := media.video:
        track = put(file, "instantiationEssenceTrack")
        put(track, "essenceTrackType", "Video")
        put(track, "essenceTrackEncoding", video.codec)
        put_if_known(track, "essenceTrackFrameRate", video.frame_rate and f"{float(video.frame_rate):.5g}")
        put(track, "essenceTrackBitDepth", video.bit_depth)
        put(track, "essenceTrackFrameSize", f"{video.width}x{video.height}")
    for audio in media.audio:
        track = put(file, "instantiationEssenceTrack")
        put(track, "essenceTrackType", "Audio")
        put(track, "essenceTrackEncoding", audio.codec)
        put(track, "essenceTrackSamplingRate", audio.sample_rate, unitsOfMeasure="Hz")
        if re.fullmatch("[a-z]{3}", audio.language or ""):  # the schema takes no other kind of code
            put(track, "essenceTrackLanguage", audio.language)
        put(track, "essenceTrackAnnotation", audio.channels, annotationType="Channels")


def _put_part(root: Element, description: Description, part: Part) -> None:
    times = {"startTime": clock(part.span.start), "endTime": clock(part.span.end)}
    added = put(root, "pbcorePart", partType=part.kind, partTypeRef=part.kind_uri, **times, annotation=part.origin)
    put(added, "pbcoreIdentifier", part.id, source="mpeg7gen")
    put(added, "pbcoreTitle", part.title)
    _put_subjects(added, description, part)
    put(added, "pbcoreDescription", part.kind)
    _put_genres(added, description, part)
