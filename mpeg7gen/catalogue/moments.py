"""What can be found by its words, and how the index numbers it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from mpeg7gen.catalogue.cards import main_genres
from mpeg7gen.catalogue.kinds import KINDS, MomentKind
from mpeg7gen.catalogue.pictures import Pictures, seconds
from mpeg7gen.catalogue.words import composed, tokens_of, units_of
from mpeg7gen.model.broadcast import ShotCategory
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.time import Span

_SEAM_CHARACTERS = 40  # on either side
_SEAM_SECONDS = 2  # the longest pause that a phrase runs over
_LONGEST_TEXT = 10_000  # a longer one becomes several moments, so that snippets cost little


# A moment's id holds, from its highest bits down: 0 for a title, so that titles are found first; its record, counted
# backwards, so that new ones are; its kind; and its number. An odd number is the seam between the two lines around it.
# So a search can filter and rank without looking anything up.
_KIND_SHIFT, _RECORD_SHIFT = 24, 28
_LAST_KIND, _LAST_RECORD = (1 << 4) - 1, (1 << 32) - 1
_AFTER_TITLES = 1 << 60
LAST_ID = 2 * _AFTER_TITLES - 1
RECORD_SQL = f"{_LAST_RECORD} - (rowid >> {_RECORD_SHIFT} & {_LAST_RECORD})"
KIND_SQL = f"rowid >> {_KIND_SHIFT} & {_LAST_KIND}"


def record_of(moment_id: int) -> int:
    return _LAST_RECORD - (moment_id >> _RECORD_SHIFT & _LAST_RECORD)


def kind_of(moment_id: int) -> MomentKind:
    return KINDS[moment_id >> _KIND_SHIFT & _LAST_KIND]


def ids_of(record: int) -> tuple[range, range]:
    """Those of its titles, and those of the rest."""
    first, count = (_LAST_RECORD - record) << _RECORD_SHIFT, 1 << _RECORD_SHIFT
    return range(first, first + count), range(_AFTER_TITLES + first, _AFTER_TITLES + first + count)


def id_of(record: int, kind: MomentKind, number: int) -> int:
    return ids_of(record)[kind is not MomentKind.TITLE][KINDS.index(kind) << _KIND_SHIFT | number]


class Moment(NamedTuple):
    number: int
    kind: MomentKind
    start: float
    end: float
    picture: str | None
    text: str
    tokens: str


def moments_of(description: Description, pictures: Pictures, *, names: list[str], poster: str | None) -> list[Moment]:
    """`names` are the title and whatever else the programme is called."""
    moments: list[Moment] = []
    whole, before = description.media.whole, None
    for number, (kind, span, text) in enumerate(_pieces(description, names)):
        picture = poster if span == whole else pictures.at(_showing(kind, span))
        moment = _moment(2 * number, kind, seconds(span.start), seconds(span.end), picture, text)
        if before and before.kind is kind is MomentKind.SPEECH and moment.start - before.end <= _SEAM_SECONDS:
            seam = f"{_tail(before.text)} {_head(text)}"
            moments.append(_moment(2 * number - 1, kind, before.start, moment.end, before.picture, seam))
        moments.append(before := moment)
    return moments


def _showing(kind: MomentKind, span: Span) -> Fraction:
    return (span.start + span.end) / 2 if kind in (MomentKind.TEXT, MomentKind.OBJECT) else span.start


def _moment(number: int, kind: MomentKind, start: float, end: float, picture: str | None, text: str) -> Moment:
    return Moment(number, kind, start, end, picture, text, " ".join(tokens_of(units_of(text))))


def _head(text: str) -> str:
    cut = text.find(" ", _SEAM_CHARACTERS, 2 * _SEAM_CHARACTERS)
    return text[:cut] if cut > 0 else text[: 2 * _SEAM_CHARACTERS]


def _tail(text: str) -> str:
    return _head(text[::-1])[::-1]


def _pieces(description: Description, names: list[str]) -> Iterator[tuple[MomentKind, Span, str]]:
    for kind, span, words in _texts(description, names):
        text, start = composed(words), 0
        while start < len(text):
            stop = start + _LONGEST_TEXT
            if stop < len(text):
                stop = text.rfind(" ", start, stop) + 1 or stop
            yield kind, span, text[start:stop]
            start = stop


def _texts(description: Description, names: list[str]) -> Iterator[tuple[MomentKind, Span, str]]:
    whole = description.media.whole
    yield MomentKind.TITLE, whole, " · ".join(dict.fromkeys(names))
    yield MomentKind.GENRE, whole, ", ".join(genre.term for genre in main_genres(description))
    for summary in found(description.summary):
        yield MomentKind.KEYWORD, whole, ", ".join(summary.keywords)
    for story in found(description.stories):
        yield MomentKind.HEADLINE, story.span, story.headline or ""
        yield MomentKind.KEYWORD, story.span, ", ".join([*story.keywords, *([story.topic.name] if story.topic else [])])
    for note in description.annotations:
        yield MomentKind.ANNOTATION, note.span, note.text
        yield MomentKind.KEYWORD, note.span, ", ".join(note.keywords)
    for text in found(description.text):
        yield MomentKind.TEXT, text.span, text.words
    for thing in found(description.objects):
        if thing.name:
            yield MomentKind.OBJECT, thing.span, thing.name.kind.value
    for shot in description.shot_categories:
        if shot.category is not ShotCategory.OTHER:
            yield MomentKind.CATEGORY, shot.span, shot.category.value.replace("-", " ")
    for utterance in found(description.speech):
        yield MomentKind.SPEECH, utterance.span, utterance.words
