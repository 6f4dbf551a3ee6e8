"""Genres, of the programme and of a story."""

from collections.abc import Iterable

from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.elements import Element, add, child, optional
from mpeg7gen.formats.mpeg7.segments import add_label, labels
from mpeg7gen.formats.mpeg7.terms import Term, add_term, own_term, read_own_term
from mpeg7gen.model.genres import EBU_GENRES, Genre


def write(genres: tuple[Genre, ...], writing: Writing) -> None:
    add_genres(writing.programme, genres)
    classification = add(_creation_information(writing.programme), "Classification")
    ebu = dict.fromkeys(EBU_GENRES[genre.term] for genre in genres if genre.term in EBU_GENRES)
    terms = [*(own_term("Genre", genre.term) for genre in genres), *(Term(each.uri, each.name) for each in ebu)]
    for rank, term in enumerate(terms):
        add_term(classification, "Genre", term).set("type", "secondary" if rank else "main")


def read(reading: Reading) -> tuple[Genre, ...]:
    return read_genres(reading.programme)


def add_genres(segment: Element, genres: Iterable[Genre]) -> None:
    for genre in genres:
        add_label(segment, "genre", own_term("Genre", genre.term), genre.confidence)


def read_genres(segment: Element) -> tuple[Genre, ...]:
    return tuple(Genre(read_own_term(term, "Genre", str), confidence) for term, confidence in labels(segment, "genre"))


def _creation_information(programme: Element) -> Element:
    if (information := optional(programme, "CreationInformation")) is None:
        information = add(programme, "CreationInformation")
        # The standard has no classification without a title. An empty one that is not the main title claims nothing.
        add(add(information, "Creation"), "Title", type="alternative")
        child(programme, "StructuralUnit").addnext(information)
    return information
