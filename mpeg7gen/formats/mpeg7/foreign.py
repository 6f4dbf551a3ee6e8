"""The parts, transcript and annotations in MPEG-7 that another system wrote, whether or not it is valid."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote

from mpeg7gen.formats.mpeg7.elements import Element, Fault, M, optional
from mpeg7gen.formats.mpeg7.foreign_time import ASSUMED_RATE, CONTENT_TAGS, TimeReader
from mpeg7gen.formats.mpeg7.foreign_words import confidence_in, genres_of, text_in, texts_in, words_in
from mpeg7gen.formats.mpeg7.parsing import parse, read_document
from mpeg7gen.formats.mpeg7.reader import naming_the_file, read_root
from mpeg7gen.formats.mpeg7.segments import SEGMENT_TAGS
from mpeg7gen.formats.mpeg7.terms import own_term
from mpeg7gen.model.broadcast import Break, Story, StoryKind
from mpeg7gen.model.description import ANALYSIS_NAMES, Description, NotAnalysed, Provenance
from mpeg7gen.model.media import Master, Media, MediaWarning, WarningKind
from mpeg7gen.model.scenes import Scene
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from mpeg7gen.model.version import FOREIGN_FORMAT

# As the outcome of shots. Such a description has no tracks to tell sound from video by.
ONLY_SOUND = NotAnalysed("the other system describes only sound")

_ABSENT = NotAnalysed("not in the other system's description")
_OUR_MARK = f"{M}DescriptionMetadata/{M}Instrument/{M}Tool[@href='{own_term('Tool', 'mpeg7gen').href}']/../{M}Setting"
_ROUNDING = Fraction(1, 10)  # by which neighbours may overlap
_CREATION = f"{M}CreationInformation/{M}Creation"
_KEYWORDS = f"{M}TextAnnotation[@type='keywords']"
# Structural units, by their terms in the AVDP profile or by name.
_SHOT, _SCENE, _STORY, _BREAK = (
    re.compile(unit, re.IGNORECASE)
    for unit in (
        r"StructuralUnitCS#10$|\bshot$",
        r"StructuralUnitCS#20$|\bscene$",
        r"StructuralUnitCS#21$|\bstory$",
        r"\bcommercial.break$",
    )
)


def read_any(xml: Path, content: bytes | None = None) -> Description:
    """One of ours is read strictly and whole, and any other for what it has in common with ours."""
    with naming_the_file(xml):
        root = parse(read_document(xml) if content is None else content, any_edition=True)
        if any(setting.get("name") == "formatVersion" for setting in root.iterfind(_OUR_MARK)):
            return read_root(root, xml)
        return _read_foreign(root, clean_text(xml.name))


def _read_foreign(root: Element, xml_name: str) -> Description:
    # Each is a track of one recording. The one that is divided most finely, pictures first, speaks for the programme.
    contents = sorted(
        (each for each in root.iterfind(f".//{M}MultimediaContent/*") if each.tag in CONTENT_TAGS),
        key=lambda each: (each.tag == M + "Audio", -len(list(each.iter(SEGMENT_TAGS)))),
    )
    if not contents:
        raise Fault(root, "it describes no video or sound")
    main, times = contents[0], TimeReader()
    timed = [times.spans(each) for each in contents]
    spans = {element: span for each, _ in timed for element, span in each.items()}
    whole = Span(Fraction(0), max((span.end for span in spans.values()), default=Fraction(0)))

    def parts(unit: re.Pattern[str]) -> list[Element]:
        return _in_order((each for each in main.iter(SEGMENT_TAGS) if _is(unit, each)), spans)

    stories = parts(_STORY)
    in_stories = {each for story in stories for each in story.iterfind(_KEYWORDS)}
    in_stories |= {each for story in stories for each in story.iterfind(_CREATION) if len(each) == 1 and _title(story)}
    speech, annotations = words_in(contents, spans, whole, already_read=in_stories)
    assumed = f"the description does not give its frame rate, so its times assume {ASSUMED_RATE} frames a second"
    warnings = (MediaWarning(WarningKind.DAMAGE, assumed),) if times.assumed_rate else ()
    description = Description(
        master=_master(main, xml_name),
        media=Media("", whole.end, None, start_timecode=_start_timecode(main, timed[0][1]), warnings=warnings),
        provenance=Provenance(datetime.fromtimestamp(0, UTC), "", tool_version="", format_version=FOREIGN_FORMAT),
        identifier=text_in(root.find(f"{M}DescriptionMetadata/{M}PrivateIdentifier")) or None,
        title=_title(main),
        annotations=tuple(sorted(annotations, key=lambda each: each.span)),
    )
    return replace(
        replace(description, **dict.fromkeys(ANALYSIS_NAMES, _ABSENT)),  # type: ignore[arg-type]
        shots=ONLY_SOUND if main.tag == M + "Audio" else _shots(main, spans) or _ABSENT,
        speech=tuple(sorted(speech, key=lambda each: each.span)) or _ABSENT,
        scenes=tuple(Scene(spans[each], _confidence(each)) for each in parts(_SCENE)) or _ABSENT,
        commercials=tuple(Break(spans[each], _confidence(each)) for each in parts(_BREAK)) or _ABSENT,
        stories=tuple(_story(each, spans[each]) for each in stories) or _ABSENT,
        genres=genres_of(main) or _ABSENT,
    )


def _master(content: Element, xml_name: str) -> Master:
    paths = (f"{M}MediaInformation//{M}MediaUri", f"{M}MediaLocator/{M}MediaUri")
    locator = next(texts_in(map(content.find, paths)), "")
    path, mark, query = locator.partition("?") if re.match("https?://", locator) else (locator, "", "")
    name = clean_text(unquote(re.split(r"[/\\:]", path)[-1])) or Path(xml_name).stem
    size = text_in(content.find(f"{M}MediaInformation//{M}FileSize"))
    uri = quote(unquote(path.replace("\\", "/")), safe="/:") + mark + quote(query, safe="%/:?@&=+,;")
    return Master(uri, name, int(size) if re.fullmatch("[0-9]{1,18}", size) else 0, sha256="", change_marker="")


def _start_timecode(content: Element, origin: Fraction) -> str | None:
    noted = text_in(content.find(f"{M}TextAnnotation[@type='startTimecode']"))
    if re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][:;][0-9]{2}", noted):
        return noted
    seconds, frames = divmod(int(origin * ASSUMED_RATE), ASSUMED_RATE)
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frames:02}" if origin else None


def _shots(content: Element, spans: dict[Element, Span]) -> tuple[Shot, ...]:
    """From the first decomposition that says it holds shots, or else the first that does not say what it holds."""
    lists = [(each, list(each.iterchildren(SEGMENT_TAGS))) for each in content.iter(M + "TemporalDecomposition")]
    nested = [segment for _, segments in lists for segment in segments if _is(_SHOT, segment)]
    candidates = (
        nested if _follow_each_other(_in_order(nested, spans), spans) else [],  # as where each scene holds its own
        *([segment for segment in segments if _is(_SHOT, segment)] for _, segments in lists),
        *(segments for each, segments in lists if "shot" in each.get("criteria", "").lower()),
        *(
            [segment for segment in segments if not any(_is(unit, segment) for unit in (_SCENE, _STORY, _BREAK))]
            for each, segments in lists
            if each.get("criteria", "temporal") == "temporal"
        ),
    )
    timed = (_in_order((each for each in segments if each.tag != M + "AudioSegment"), spans) for segments in candidates)
    return tuple(Shot(spans[each], _confidence(each)) for each in next(filter(None, timed), []))


def _follow_each_other(segments: list[Element], spans: dict[Element, Span]) -> bool:
    return all(spans[one].end <= spans[other].start + _ROUNDING for one, other in pairwise(segments))


def _in_order(segments: Iterable[Element], spans: dict[Element, Span]) -> list[Element]:
    """Only those that last any time."""
    return sorted((each for each in segments if each in spans and spans[each].duration), key=spans.__getitem__)


def _is(unit: re.Pattern[str], segment: Element) -> bool:
    term = optional(segment, "StructuralUnit")
    return term is not None and any(map(unit.search, (term.get("href", ""), text_in(term))))


def _story(segment: Element, span: Span) -> Story:
    keywords = texts_in(segment.iterfind(f"{_KEYWORDS}//{M}Keyword"))
    return Story(span, StoryKind.NEWS, _confidence(segment), _title(segment), tuple(keywords))


def _title(segment: Element) -> str | None:
    return text_in(segment.find(f"{_CREATION}/{M}Title")) or None


def _confidence(segment: Element) -> float:
    return confidence_in(segment.findtext(f"{M}Header/{M}Confidence"))
