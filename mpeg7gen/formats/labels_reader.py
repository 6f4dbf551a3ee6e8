"""Reads a label file as a spreadsheet saved it."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from mpeg7gen.formats.labels import NONE, seconds
from mpeg7gen.formats.labels_times import Timecode, TimecodeClock, TimeSpelling, Timing
from mpeg7gen.model.broadcast import StoryKind
from mpeg7gen.model.cues import CueKind
from mpeg7gen.model.labels import ANALYSIS_OF_KIND, Label, is_whole, mostly_same
from mpeg7gen.model.media import Media
from mpeg7gen.model.scenes import EventKind
from mpeg7gen.model.sound import SoundKind
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from mpeg7gen.storage.tables import InvalidTable, TableRow, plain, read_table

SUFFIX = ".labels.csv"

_COLUMNS = {
    "kind": ("type",),
    "start": ("start time", "start seconds", "begin", "in", "tc in"),
    "end": ("end time", "end seconds", "stop", "out", "tc out"),
    "label": ("labels", "class"),
}
_OTHER_UNITS = re.compile(r"\b(frames?|ms|milliseconds?|min|minutes?)\b", re.IGNORECASE)
_KINDS = {spelling: kind for kind, name in ANALYSIS_OF_KIND.items() for spelling in (kind, f"{kind}s")}
_KINDS |= {"stories": "story"}
_CLASSES = {"event": tuple(EventKind), "audio": tuple(SoundKind), "cue": tuple(CueKind)}
_NOT_NEWS = ("miscellaneous", "misc", "other", "nonnews", "teaser", "chat", "break", "commercial", "commercials")
_NEVER_OVERLAP = ("shot", "scene", "commercial", "story", "audio", "highlight")
_ROUNDING = Fraction(1, 50)  # seconds by which neighbours may overlap
_OVERRUN = 2  # seconds by which a row may pass the programme's end, as players disagree on it


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    kind: str
    times: tuple[Fraction | Timecode, ...]  # start and end; none for the programme's genre
    text: str
    headline: str | None


def read_labels(path: Path, media: Media | None = None) -> list[Label]:
    """Timecode, and a genre without times, need the `media`."""
    return LabelFile(path).labels(Timing.of(media) if media else None)


def class_named(kind: str, text: str) -> str:
    """The label's one spelling. Raises ValueError."""
    if kind in ("topic", "genre"):
        if not text:
            raise ValueError(f"a {kind} row needs a label")
        return clean_text(text)
    if kind not in _CLASSES:
        return ""
    for name in _CLASSES[kind]:
        if plain(name) == plain(text):
            return name.value
    raise ValueError(f"there is no {kind} label {text!r}; choose from {', '.join(_CLASSES[kind])}")


class LabelFile:
    """All that can be checked without the master is checked on opening. Raises `InvalidTable`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        table = read_table(path, _COLUMNS, required=[["kind"], ["start"], ["end"]])
        for column in ("start", "end"):
            if _OTHER_UNITS.search(heading := table.headings[column]):
                raise InvalidTable(path, f'the column "{heading}" must hold seconds, a clock time or timecode')
        rows = [row for row in table.rows if not row.cells["kind"].startswith("#")]
        self._spelling = TimeSpelling((row.cells[end] for row in rows for end in ("start", "end")), table.separator)
        self._rows: list[_Row] = []
        empty: dict[str, int] = {}
        for row in rows:
            with self._naming(row.line):
                kind = _kind_named(row.cells["kind"])
                if plain(row.cells.get("label", "")) == NONE:
                    empty[kind] = row.line
                else:
                    self._rows.append(self._row(row, kind))
        for each in self._rows:
            if each.kind in empty:
                cause = f"line {empty[each.kind]} says that there is no {each.kind}, but line {each.line} gives one"
                raise InvalidTable(path, cause)
        present = {*empty, *(each.kind for each in self._rows)}
        self.kinds = tuple(kind for kind in ANALYSIS_OF_KIND if kind in present)  # the file is labelled for these

    def labels(self, timing: Timing | None = None) -> list[Label]:
        """In the order of an export. The programme's genres span all of it, and keep the file's order."""
        clock = TimecodeClock(timing, (time for row in self._rows for time in row.times if isinstance(time, Timecode)))
        lines: dict[Label, int] = {}
        for row in self._rows:
            with self._naming(row.line):
                label = Label(row.kind, _span(row, clock, timing), row.text, headline=row.headline)
            lines.setdefault(label, row.line)  # a row that is there twice counts once
        ordered: list[Label] = []
        for kind in self.kinds:
            alike = [label for label in lines if label.kind == kind]
            if kind == "genre" and timing:
                stories = [label.span for label in lines if label.kind == "story"]
                alike = list(dict.fromkeys(_widened(label, stories, timing.duration) for label in alike))
            alike.sort(key=lambda label: label.span.start)
            ordered += self._apart(alike, lines) if kind in _NEVER_OVERLAP else alike
        return ordered

    def _row(self, row: TableRow, kind: str) -> _Row:
        text, times = row.cells.get("label", ""), []
        if kind != "genre" or row.cells["start"] or row.cells["end"]:
            for end in ("start", "end"):
                if not row.cells[end]:
                    raise ValueError(f"the {end} is missing; to say that there is no {kind}, give the label {NONE}")
                try:
                    times.append(self._spelling.read(row.cells[end]))
                except ValueError as error:
                    raise ValueError(f"the {end} {row.cells[end]!r} {error}") from error
        return _Row(
            row.line, kind, tuple(times), *(_story(text) if kind == "story" else (class_named(kind, text), None))
        )

    def _apart(self, labels: list[Label], lines: dict[Label, int]) -> Iterator[Label]:
        for label, after in pairwise(labels):
            if label.span.end - after.span.start > _ROUNDING or label.span.start == after.span.start:
                end, start = seconds(label.span.end), seconds(after.span.start)
                cause = f"the {label.kind} ends at {end}, but the next, on line {lines[after]}, starts at {start}"
                raise InvalidTable(self.path, f"line {lines[label]}: {cause}")
            yield replace(label, span=Span(label.span.start, min(label.span.end, after.span.start)))
        yield from labels[-1:]

    @contextmanager
    def _naming(self, line: int) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise InvalidTable(self.path, f"line {line}: {error}") from error


def _kind_named(text: str) -> str:
    if plain(text) not in _KINDS:
        fault = f"there is no kind {text!r}" if text else "the kind is missing"
        raise ValueError(f"{fault}; choose from {', '.join(ANALYSIS_OF_KIND)}")
    return _KINDS[plain(text)]


def _story(text: str) -> tuple[str, str | None]:
    """Its kind and headline."""
    word = plain(text)
    if word in _NOT_NEWS:
        return StoryKind.MISCELLANEOUS.value, None
    if word in ("", StoryKind.NEWS):
        return StoryKind.NEWS.value, None
    if meant := difflib.get_close_matches(word, tuple(StoryKind), n=1, cutoff=0.75):
        raise ValueError(f"the story's label {text!r} may be a headline or a slip for {meant[0]}; correct it")
    return StoryKind.NEWS.value, clean_text(" ".join(text.split()))


def _span(row: _Row, clock: TimecodeClock, timing: Timing | None) -> Span:
    if not row.times or (row.kind == "genre" and not any(row.times)):
        if timing is None:
            raise ValueError("a genre without times needs its programme's length")
        return Span(Fraction(0), timing.duration)
    try:
        start, end = (clock.seconds(time) if isinstance(time, Timecode) else time for time in row.times)
    except ValueError as error:
        raise ValueError(f"a time {error}") from error
    if end <= start:
        raise ValueError(f"the {row.kind} ends at {seconds(end)}, which is not after its start at {seconds(start)}")
    if timing is None:
        return Span(start, end)
    if start >= timing.duration or (end > timing.duration + _OVERRUN and row.kind != "genre"):
        whole = seconds(timing.duration)
        raise ValueError(f"the {row.kind} runs to {seconds(end)} s, but the programme lasts only {whole} s")
    return Span(start, min(end, timing.duration))


def _widened(genre: Label, stories: Iterable[Span], duration: Fraction) -> Label:
    """People seldom type a programme's exact length."""
    span = genre.span
    if is_whole(span, duration) or (2 * span.duration > duration and not any(mostly_same(span, s) for s in stories)):
        return replace(genre, span=Span(Fraction(0), duration))
    return genre
