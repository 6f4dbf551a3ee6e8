"""The subjects and genres of a programme or of one of its parts, each with who made it."""

from collections.abc import Iterator
from dataclasses import dataclass

from mpeg7gen.formats.exports.facts import keywords_of, origin, topics_of
from mpeg7gen.formats.exports.parts import Part
from mpeg7gen.formats.mpeg7.terms import Term, own_term
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.genres import EBU_GENRES, EbuGenre


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    origin: str
    topic_uri: str | None = None  # None for a keyword


@dataclass(frozen=True, slots=True)
class GenreTerms:
    own: Term
    ebu: EbuGenre | None
    origin: str


def subjects_of(description: Description, part: Part | None) -> Iterator[Subject]:
    for keyword in part.keywords if part else keywords_of(description):
        yield Subject(keyword, origin(description))
    for topic in [part.topic] if part else topics_of(description):
        if topic:
            yield Subject(topic.name, _story_label_origin(description, topic.confidence), topic.uri)


def genres_of(description: Description, part: Part | None) -> Iterator[GenreTerms]:
    for genre in part.genres if part else found(description.genres):
        confidence = genre.confidence
        made = _story_label_origin(description, confidence) if part else origin(description, "genres", confidence)
        yield GenreTerms(own_term("Genre", genre.term), EBU_GENRES.get(genre.term), made)


def _story_label_origin(description: Description, confidence: float) -> str:
    """A topic or genre that a person gave is certain; any other was only carried over to their story."""
    return origin(description, "stories" if confidence == 1 else None, confidence)
