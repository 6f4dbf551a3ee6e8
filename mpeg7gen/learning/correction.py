"""Writes a person's labels into a description, and decides which results then count as reviewed."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from mpeg7gen.analysis.revision import NEAR, mended
from mpeg7gen.analysis.revision.breaks import WITHOUT_BREAKS
from mpeg7gen.analysis.revision.timeline import Edges, Timeline
from mpeg7gen.formats.labels import NONE, labels_of, seconds
from mpeg7gen.formats.labels_reader import LabelFile
from mpeg7gen.formats.labels_times import Timing
from mpeg7gen.learning import corrected_results as results
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.labels import ANALYSIS_OF_KIND, Label, is_whole
from mpeg7gen.model.time import Span, snap
from mpeg7gen.storage.tables import InvalidTable, plain

_LONG_TRANSITION = 5  # seconds


@dataclass(frozen=True, slots=True)
class _Part:
    kind: str
    analysis: str
    apply: Callable[[Description, Sequence[Label]], Description]

    def rows(self, labels: Sequence[Label], description: Description) -> list[Label]:
        """The genre rows are shared by the programme and its stories."""
        rows = [label for label in labels if label.kind == self.kind]
        if self.kind != "genre":
            return rows
        return [row for row in rows if is_whole(row.span, description.media.duration) == (self.analysis == "genres")]

    def gist(self, labels: Sequence[Label], description: Description) -> list[tuple[Span, str]]:
        gist = [(row.span, plain(row.text)) for row in self.rows(labels, description)]
        return gist if self.kind == "genre" else sorted(gist)  # the order of genres is their rank


# A part stands after those that it is laid on, and breaks after those that give way to them unless reviewed.
_PARTS = (
    _Part("shot", "shots", results.shots),
    _Part("scene", "scenes", results.scenes),
    _Part("event", "events", results.events),
    _Part("highlight", "summary", results.highlights),
    _Part("commercial", "commercials", results.commercials),
    _Part("story", "stories", results.stories),
    _Part("topic", "stories", results.topics),
    _Part("genre", "stories", results.story_genres),
    _Part("genre", "genres", results.genres),
    _Part("audio", "audio", results.audio),
    _Part("cue", "cues", results.cues),
)


@dataclass(frozen=True, slots=True)
class Correction:
    description: Description
    changes: dict[str, list[str]]  # the analyses that were "corrected", and those only "confirmed"
    notes: tuple[str, ...]


def correct(original: Description, table: LabelFile, confirm: Collection[str] = ()) -> Correction:
    """An export holds every kind, so rows that are unchanged do not show that anyone has looked at them.

    They count as reviewed only if their analysis is in `confirm`, or is the only one in the table.
    """
    labels, exported = _on_ticks(table, original), labels_of(original)
    parts = [part for part in _PARTS if _is_labelled(part, labels, table, original)]
    if not parts:
        raise InvalidTable(table.path, "holds no labels")
    analyses = {part.analysis for part in parts}
    sure = analyses if len(analyses) == 1 else analyses & set(confirm)
    description, corrected = original, []
    for part in parts:
        rows = part.rows(labels, original)
        is_as_exported = part.gist(labels, original) == part.gist(exported, original) and not _lacks(original, part)
        if is_as_exported and not any(row.headline for row in rows):
            if part.analysis not in sure:
                continue
            rows = part.rows(labels_of(description), description)  # as the parts before have left them
        try:
            applied = part.apply(description, rows)
        except ValueError as error:
            raise InvalidTable(table.path, str(error)) from error
        if part.analysis not in sure and _differs_only_in_breaks(part, applied, description):
            continue
        candidate = mended(_marked(applied, part.analysis))
        differs = _lacks(description, part) or _state(part, candidate) != _state(part, description)
        corrected += [part.analysis] * differs
        if differs or part.analysis in sure:
            description = candidate
    if "stories" in description.reviewed:
        description = replace(
            description, stories=tuple(replace(s, confidence=1.0) for s in found(description.stories))
        )
    confirmed = sorted(description.reviewed - original.reviewed - set(corrected))
    notes = (f"{table.path}: {note}" for note in _notes(original, description, labels, table.kinds))
    return Correction(description, {"corrected": list(dict.fromkeys(corrected)), "confirmed": confirmed}, tuple(notes))


def _on_ticks(table: LabelFile, description: Description) -> list[Label]:
    tick, labels = description.media.tick, []
    for label in table.labels(Timing.of(description.media)):
        span = Span(snap(label.span.start, tick), snap(label.span.end, tick))
        if not span.duration:
            raise InvalidTable(table.path, f"the {label.kind} at {seconds(label.span.start)} is shorter than a frame")
        labels.append(replace(label, span=span))
    return labels


def _is_labelled(part: _Part, labels: Sequence[Label], table: LabelFile, description: Description) -> bool:
    if part.rows(labels, description):
        return True
    says_none = part.kind in table.kinds and all(label.kind != part.kind for label in labels)
    if part.kind == "genre" and part.analysis == "stories":
        # A table with the stories and the programme's genre would hold the stories' genres too, were any right.
        says_none = {"genre", "story"} <= set(table.kinds)
    is_of_stories = part.analysis == "stories" and part.kind != "story"
    return says_none and (bool(part.rows(labels_of(description), description)) or not is_of_stories)


def _differs_only_in_breaks(part: _Part, applied: Description, description: Description) -> bool:
    """As the rows of a table that is handed in a second time, after its breaks have displaced some of them."""
    is_displaced = part.analysis in WITHOUT_BREAKS and "commercials" in description.reviewed
    return is_displaced and not _lacks(description, part) and _state(part, mended(applied)) == _state(part, description)


def _lacks(description: Description, part: _Part) -> bool:
    return not isinstance(description.outcomes[part.analysis], tuple)


def _state(part: _Part, description: Description) -> tuple[object, ...]:
    headlines = [story.headline for story in found(description.stories) if part.kind == "story"]
    return part.gist(labels_of(description), description), headlines


def _marked(description: Description, analysis: str) -> Description:
    return replace(description, reviewed=description.reviewed | {analysis})


def _notes(before: Description, after: Description, labels: Sequence[Label], kinds: Collection[str]) -> Iterator[str]:
    """What the person may not have expected."""
    exported = {label.kind for label in labels_of(after)}
    absent = [kind for kind in ANALYSIS_OF_KIND if kind in exported and kind not in kinds]
    if len(absent) < len(kinds):  # an export from which the last row of a kind was deleted
        for kind in (kind for kind in absent if kind != "audio"):
            yield f"has no {kind} rows, so those results stay; to remove them, add the row {kind},,,{NONE}"
    if found(after.shots):
        edges = Edges(found(after.shots))
        for label in labels:
            ends = (label.span.start, label.span.end) if label.kind in ("scene", "event") else ()
            for time in (time for time in ends if abs(edges.nearest(time) - time) > NEAR):
                yield f"no shot starts or ends at {seconds(time)}, so the {label.kind} is laid on the nearest edge"
    if (added := len(found(after.shots)) - len(found(before.shots))) > 0 and "shots" not in after.reviewed:
        yield f"its scenes start or end inside shots, so cuts are added there: {added}"
    known = Timeline(shot.transition for shot in found(before.shots) if shot.transition)
    for gap in (shot.transition.span for shot in found(after.shots) if shot.transition):
        if gap.duration > _LONG_TRANSITION and not known.likest(gap):
            yield f"no shot lies from {seconds(gap.start)} to {seconds(gap.end)}, so that is one gradual transition"
    if lost := len(found(before.keyframes)) - len(found(after.keyframes)):
        yield f"keyframes that now lie in a transition are dropped: {lost}"
    if (bare := _without_keyframes(after)) > _without_keyframes(before):
        yield f"shots that have no keyframe, as the master is not read again: {bare}"
    if any(each.video for each in found(before.summary)) and not any(each.video for each in found(after.summary)):
        yield "the summary video showed the earlier highlights, and is dropped"


def _without_keyframes(description: Description) -> int:
    shots, keyframes = found(description.shots), found(description.keyframes)
    timeline = Timeline(shots)
    return len(shots) - len({timeline.at(keyframe.time) for keyframe in keyframes}) if keyframes else 0
