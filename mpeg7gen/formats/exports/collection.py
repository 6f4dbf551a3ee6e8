"""Many descriptions as one table for a bulk import, with a row for each programme."""

import csv
import io
from collections.abc import Iterable

from mpeg7gen.formats.exports import facts
from mpeg7gen.formats.exports.parts import chapters_of
from mpeg7gen.model.description import Description, found
from mpeg7gen.storage.tables import guarded

COLUMNS = (
    "description", "file", "identifier", "title", "duration", "media_type", "language", "genres", "genre_confidences",
    "keywords", "topics", "abstract", "chapters", "shots", "commercial_breaks", "location", "size", "sha256", "origin",
)  # fmt: skip


def render_collection(descriptions: Iterable[tuple[str, Description]]) -> bytes:
    """Each description comes with its name in the folder. Only its row is kept."""
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(COLUMNS)
    for name, description in descriptions:
        writer.writerow(guarded(facts.one_line(str(cell or ""))) for cell in (name, *_cells(description)))
    return table.getvalue().encode()


def _cells(description: Description) -> tuple[object, ...]:
    master, genres = description.master, found(description.genres)
    return (
        master.name,
        description.identifier,
        description.title,
        facts.clock(description.media.duration),
        facts.media_type(description),
        facts.language_of(description),
        _list(genre.term for genre in genres),
        _list(f"{genre.confidence:.2f}" for genre in genres),
        _list(facts.keywords_of(description)),
        _list(topic.name for topic in facts.topics_of(description)),
        facts.abstract_of(description),
        _list(
            f"{facts.clock(part.span.start)} {part.title}" for part in chapters_of(description) if part.kind != "shot"
        ),
        str(len(description.shots)) if isinstance(description.shots, tuple) else None,
        _list(
            f"{facts.clock(each.span.start)}-{facts.clock(each.span.end)}" for each in found(description.commercials)
        ),
        master.uri,
        master.size,
        master.sha256,
        facts.notice(description),
    )


def _list(values: Iterable[str]) -> str:
    return "|".join(value.replace("|", "/") for value in values)
