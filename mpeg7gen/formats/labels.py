"""The label format: a CSV file with the columns kind, start, end and label. `labels_reader` reads it."""

import csv
import io
from collections.abc import Iterable, Iterator
from fractions import Fraction

from mpeg7gen.model.description import Description, found
from mpeg7gen.model.labels import ANALYSIS_OF_KIND, Label, is_whole
from mpeg7gen.model.time import MILLISECOND, to_ticks
from mpeg7gen.storage.tables import guarded

COLUMNS = ("kind", "start", "end", "label")
NONE = "none"  # the label of a row without times, which says that the file has nothing of its kind


def render_labels(description: Description) -> bytes:
    """A gradual transition has no row: it is the gap between two shots."""
    return render_rows(labels_of(description), reviewed_as_empty(description))


def reviewed_as_empty(description: Description) -> list[str]:
    empty = {name for name in description.reviewed if description.outcomes[name] == ()}
    return [kind for kind, name in ANALYSIS_OF_KIND.items() if name in empty and kind != "topic"]


def labels_of(description: Description) -> list[Label]:
    sounds = (sound for soundtrack in found(description.audio) for sound in soundtrack.segments)
    highlights = (each for summary in found(description.summary) for each in summary.highlights)
    stories = found(description.stories)
    return [
        *(Label("shot", shot.span) for shot in found(description.shots)),
        *(Label("scene", scene.span) for scene in found(description.scenes)),
        *(Label("event", event.span, event.kind) for event in found(description.events)),
        *(Label("commercial", each.span) for each in found(description.commercials)),
        *(Label("story", story.span, story.kind) for story in stories),
        *(Label("topic", story.span, story.topic.name) for story in stories if story.topic),
        *_genres(description),
        *(Label("audio", sound.span, sound.kind) for sound in sounds),
        *(Label("cue", cue.span, cue.kind) for cue in found(description.cues)),
        *(Label("highlight", each.span) for each in highlights),
    ]


def render_rows(labels: Iterable[Label], empty_kinds: Iterable[str] = ()) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(COLUMNS)
    for label in labels:
        writer.writerow((label.kind, seconds(label.span.start), seconds(label.span.end), guarded(label.text)))
    writer.writerows((kind, "", "", NONE) for kind in empty_kinds)
    return table.getvalue().encode()


def seconds(time: Fraction) -> str:
    whole, milliseconds = divmod(to_ticks(time, MILLISECOND), 1000)
    return f"{whole}.{milliseconds:03}"


def _genres(description: Description) -> Iterator[Label]:
    media = description.media
    yield from (Label("genre", media.whole, genre.term, genre.confidence) for genre in found(description.genres))
    for story in found(description.stories):
        if not is_whole(story.span, media.duration):  # or its rows would read as the programme's
            yield from (Label("genre", story.span, genre.term, genre.confidence) for genre in story.genres)
