"""A programme as the collection shows it: its card and its facets."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from mpeg7gen.catalogue.index import key_of
from mpeg7gen.catalogue.pictures import Pictures, seconds
from mpeg7gen.catalogue.records import folders_down_to
from mpeg7gen.formats.exports.facts import abstract_of, is_sound_only
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.model.broadcast import StoryKind
from mpeg7gen.model.description import Description, Failed, found
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.languages import language_name
from mpeg7gen.model.text import clean_text

Json = dict[str, Any]

# Each with the seconds that it stays below.
LENGTHS = {"under 1 min": 60, "1 to 5 min": 300, "5 to 20 min": 1200, "20 to 60 min": 3600, "over 1 h": float("inf")}
_SURE_ENOUGH = 0.5  # for a genre that is not the best one
_ABSTRACT_CHARACTERS = 320


def file_name_of(name: str) -> str:
    """That of the master, as far as the description's own name tells."""
    file = PurePosixPath(name)
    return clean_text(file.name.removesuffix(XML_SUFFIX) if file.name.endswith(XML_SUFFIX) else file.stem)


def card_of(name: str, description: Description, pictures: Pictures) -> Json:
    summary = next(iter(found(description.summary)), None)
    abstract = abstract_of(description) or ""
    posters = (
        [pictures.at(summary.poster)]
        if summary and summary.poster is not None
        else pictures.across(description.media.whole, 1)
    )
    return {
        "key": key_of(name),
        "description": clean_text(name),
        "title": (description.title or "").strip() or file_name_of(name),
        "duration": seconds(description.media.duration),
        "genres": [{"term": genre.term, "confidence": genre.confidence} for genre in main_genres(description)],
        "abstract": abstract if len(abstract) <= _ABSTRACT_CHARACTERS else abstract[:_ABSTRACT_CHARACTERS] + "…",
        "keywords": summary.keywords[:8] if summary else (),
        "poster": next(iter(posters), None),
        "isSoundOnly": is_sound_only(description),
    }


def facets_of(name: str, description: Description) -> set[tuple[str, str]]:
    stories = found(description.stories)
    values = {
        "genre": [genre.term for genre in main_genres(description)],
        "folder": folders_down_to(clean_text(name).rpartition("/")[0]),
        "length": [next(label for label, below in LENGTHS.items() if description.media.duration < below)],
        "language": [language_name(tag) for tag in {each.language for each in found(description.speech)} if tag],
        "topic": [story.topic.name for story in stories if story.topic],
        "holds": list(_holdings(description)),
        "state": list(_states(description)),
    }
    return {(facet, value) for facet, chosen in values.items() for value in chosen}


def main_genres(description: Description) -> list[Genre]:
    genres = found(description.genres)
    return [*genres[:1], *(genre for genre in genres[1:] if genre.confidence >= _SURE_ENOUGH)]


def _holdings(description: Description) -> Iterator[str]:
    yield from (f"{event.kind} events" for event in found(description.events))
    yield from ("news stories" for story in found(description.stories) if story.kind is StoryKind.NEWS)
    for label, outcome in (
        ("transcript", description.speech),
        ("text on screen", description.text),
        ("commercial breaks", description.commercials),
        ("faces", description.faces),
        ("annotations", description.annotations),
    ):
        if found(outcome):
            yield label


def _states(description: Description) -> Iterator[str]:
    if description.reviewed:
        yield "corrected"
    if description.media.warnings:
        yield "media warnings"
    if any(isinstance(outcome, Failed) for outcome in description.outcomes.values()):
        yield "failed analyses"
