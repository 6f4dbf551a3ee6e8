"""What several exports say about the whole programme, and how they say who made a value."""

from collections import Counter
from fractions import Fraction

from mpeg7gen.formats.mpeg7.foreign import ONLY_SOUND
from mpeg7gen.model.broadcast import Topic
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.time import MILLISECOND, to_ticks

_MEDIA_TYPES = {
    "asf": "video/x-ms-asf", "avi": "video/x-msvideo", "dv": "video/DV", "flac": "audio/flac", "flv": "video/x-flv",
    "matroska": "video/matroska", "mov": "video/quicktime", "mp3": "audio/mpeg", "mp4": "video/mp4",
    "mpeg": "video/mpeg", "mpegts": "video/MP2T", "mxf": "application/mxf", "ogg": "video/ogg", "wav": "audio/wav",
    "webm": "video/webm",
}  # fmt: skip
_ALSO_FOR_SOUND = frozenset({"matroska", "mp4", "ogg", "webm"})


def origin(description: Description, analysis: str | None = None, confidence: float | None = None) -> str:
    """Who stands behind the results of this analysis. Without one, behind all that nobody has reviewed."""
    if description.is_foreign:
        maker = "converted by mpeg7gen from another system's MPEG-7"
        confidence = None if confidence == 1 else confidence  # which stands for none given
    elif analysis in description.reviewed:
        return "reviewed by a person"
    else:
        maker = one_line(f"machine-made by mpeg7gen {description.provenance.tool_version}")
    return maker if confidence is None else f"{maker}, confidence {confidence:.2f}"


def whole_origin(description: Description) -> str:
    reviewed = ", ".join(sorted(description.reviewed))
    return origin(description) + (f"; reviewed by a person: {reviewed}" if reviewed else "")


def notice(description: Description) -> str:
    """The origin of the whole as a sentence, with what is known to be wrong with the media."""
    warnings = (f"warning: {each.message}" for each in description.media.warnings)
    text = one_line("; ".join([whole_origin(description), *warnings]))
    return f"{text[0].upper()}{text[1:]}."


def title_of(description: Description) -> str:
    return one_line(description.title or "") or one_line(description.master.name) or "Untitled"


def identifiers(description: Description) -> dict[str, str]:
    """By their source, the archive's own first. There is always one."""
    known = {"local": description.identifier, "SHA-256": description.master.sha256}
    return {source: value for source, value in known.items() if value} or {"filename": description.master.name}


def abstract_of(description: Description) -> str | None:
    about_all = (each.text for each in description.annotations if each.text and each.span == description.media.whole)
    return next((summary.abstract for summary in found(description.summary)), " ".join(about_all) or None)


def keywords_of(description: Description) -> list[str]:
    holders = (
        *(each.keywords for each in found(description.summary)),
        *(each.keywords for each in description.annotations),
    )
    return list(dict.fromkeys(keyword for keywords in holders for keyword in keywords))


def topics_of(description: Description) -> list[Topic]:
    """Each once, with its highest confidence."""
    topics = sorted(
        (story.topic for story in found(description.stories) if story.topic), key=lambda each: each.confidence
    )
    return list(reversed({topic.uri: topic for topic in topics}.values()))


def language_of(description: Description) -> str | None:
    spoken = Counter(utterance.language for utterance in found(description.speech) if utterance.language)
    return next((language for language, _ in spoken.most_common(1)), None)


def is_sound_only(description: Description) -> bool:
    return description.shots == ONLY_SOUND if description.is_foreign else description.media.video is None


def media_type(description: Description) -> str | None:
    container = description.media.container
    if is_sound_only(description) and container in _ALSO_FOR_SOUND:
        return f"audio/{container}"
    return _MEDIA_TYPES.get(container)


def clock_parts(time: Fraction) -> tuple[int, int, int, int]:
    """Hours, minutes, seconds and milliseconds."""
    seconds, milliseconds = divmod(to_ticks(time, MILLISECOND), 1000)
    return seconds // 3600, seconds // 60 % 60, seconds % 60, milliseconds


def clock(time: Fraction) -> str:
    return "{:02}:{:02}:{:02}.{:03}".format(*clock_parts(time))


def seconds(time: Fraction) -> float:
    return to_ticks(time, MILLISECOND) / 1000


def one_line(text: str) -> str:
    return " ".join(text.split())
