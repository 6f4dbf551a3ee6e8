"""The label format: a CSV file with the columns kind, start, end and label."""

import csv
import io
from collections.abc import Iterable
from fractions import Fraction

from mpeg7gen.model.description import Description, found
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import MILLISECOND, to_ticks

COLUMNS = ("kind", "start", "end", "label")


def render_labels(description: Description) -> bytes:
    """A gradual transition has no row: it is the gap between two shots."""
    return render_rows(labels_of(description))


def labels_of(description: Description) -> list[Label]:
    sounds = (sound for soundtrack in found(description.audio) for sound in soundtrack.segments)
    return [
        *(Label("shot", shot.span) for shot in found(description.shots)),
        *(Label("scene", scene.span) for scene in found(description.scenes)),
        *(Label("event", event.span, event.kind) for event in found(description.events)),
        *(Label("audio", sound.span, sound.kind) for sound in sounds),
        *(Label("cue", cue.span, cue.kind) for cue in found(description.cues)),
        *(Label("highlight", each.span) for summary in found(description.summary) for each in summary.highlights),
    ]


def render_rows(labels: Iterable[Label]) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(COLUMNS)
    for label in labels:
        writer.writerow((label.kind, _seconds(label.span.start), _seconds(label.span.end), _inert(label.text)))
    return table.getvalue().encode()


def _seconds(time: Fraction) -> str:
    seconds, milliseconds = divmod(to_ticks(time, MILLISECOND), 1000)
    return f"{seconds}.{milliseconds:03}"


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
