"""The table of scorers: for each kind of label, its field's usual measures over any number of files."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import fmean

from mpeg7gen.learning.broadcast_scores import score_stories, score_topics, window_errors
from mpeg7gen.learning.counts import Counts, share, shared_seconds, total
from mpeg7gen.learning.cue_scores import score_cues
from mpeg7gen.learning.event_scores import EventScore, score_events
from mpeg7gen.learning.genre_scores import average_precisions, first_genres
from mpeg7gen.learning.scene_scores import score_scenes
from mpeg7gen.learning.shot_scores import ShotScore, score_shots
from mpeg7gen.model.cues import CueKind
from mpeg7gen.model.labels import Label, is_whole
from mpeg7gen.model.scenes import EventKind
from mpeg7gen.model.sound import MUSICAL, SPOKEN, SoundKind
from mpeg7gen.model.time import Span
from mpeg7gen.storage.tables import plain

# The first is the main one, and higher is better. None: there was nothing to measure it on.
Measures = dict[str, float | None]


@dataclass(frozen=True, slots=True)
class Comparison:
    """What was found in one file, and what is true of it."""

    found: Sequence[Label]
    true: Sequence[Label]
    duration: Fraction
    frame: Fraction = Fraction(1, 25)  # how long one lasts

    def spans(self, classes: Collection[str] | None = None) -> tuple[list[Span], list[Span]]:
        """The found and the true, in time order."""
        ours, theirs = (
            sorted(label.span for label in labels if classes is None or label.text in classes)
            for labels in (self.found, self.true)
        )
        return ours, theirs


def score(kind: str, files: Iterable[Comparison]) -> Measures:
    """Of one or more files together. Labels of other kinds are passed over."""

    def of_kind(labels: Sequence[Label]) -> list[Label]:
        return [label for label in labels if label.kind == kind]

    return SCORERS[kind]([replace(file, found=of_kind(file.found), true=of_kind(file.true)) for file in files])


def _f1(counts: Counts, unit: str) -> Measures:
    amounts = {f"true_{unit}": round(counts.true), f"found_{unit}": round(counts.found)}
    return {"f1": counts.f1, "precision": counts.precision, "recall": counts.recall, **amounts}


def _shots(files: Sequence[Comparison]) -> Measures:
    shots = sum((score_shots(*file.spans(), frame=file.frame) for file in files), ShotScore())
    return _f1(Counts(shots.true, shots.found, shots.matched), "transitions") | {
        "gradual_recall": share(shots.gradual_matched, shots.gradual),
        "exact_cuts": share(shots.cuts_exact, shots.cuts_matched),
    }


def _scenes(files: Sequence[Comparison]) -> Measures:
    scenes = [score_scenes(*file.spans()) for file in files]
    return {name: fmean(getattr(each, name) for each in scenes) for name in ("score", "coverage", "overflow")}


def _events(files: Sequence[Comparison]) -> Measures:
    events = sum((score_events(*file.spans({kind})) for file in files for kind in EventKind), EventScore())
    both = events.precision + events.recall
    return {
        "f1": 2 * events.precision * events.recall / both if both else 0.0,
        "precision": share(events.right, events.found),
        "recall": share(events.recalled, events.true),
        "true_events": events.true,
        "found_events": events.found,
    }


def _seconds(files: Sequence[Comparison]) -> Measures:
    return _f1(total(shared_seconds(*file.spans()) for file in files), "seconds")


def _commercials(files: Sequence[Comparison]) -> Measures:
    wrong, windows = zip(*(window_errors(*file.spans(), file.duration) for file in files), strict=True)
    return _seconds(files) | {"window_diff": share(sum(wrong), sum(windows))}


def _stories(files: Sequence[Comparison]) -> Measures:
    return _f1(total(score_stories(file.found, file.true, file.duration) for file in files), "boundaries")


def _topics(files: Sequence[Comparison]) -> Measures:
    topics = total(score_topics(file.found, file.true) for file in files)
    return {"accuracy": topics.recall, "precision": topics.precision, "true_topics": round(topics.true)}


def _genres(files: Sequence[Comparison]) -> Measures:
    def ranked(labels: Sequence[Label], duration: Fraction) -> dict[str, float]:
        return {plain(label.text): label.confidence for label in labels if is_whole(label.span, duration)}

    found = [ranked(file.found, file.duration) for file in files]
    true = [ranked(file.true, file.duration) for file in files]
    precisions, firsts = average_precisions(found, true), first_genres(found, true)
    return {
        "mean_average_precision": fmean(precisions.values()) if precisions else None,
        "first_genre_accuracy": share(sum(firsts), len(firsts)),
        "share_given_a_genre": share(len(firsts), len(files)),
    }


def _audio(files: Sequence[Comparison]) -> Measures:
    def f1_of(classes: Collection[str]) -> float | None:
        counts = Counts()
        for file in files:
            found, true = file.spans(classes)
            # What was found outside the labelled time is not known to be wrong.
            labelled = shared_seconds(found, file.spans()[1]).matched
            counts += replace(shared_seconds(found, true), found=labelled)
        return counts.f1 if counts.true + counts.found else None

    classes = total(shared_seconds(*file.spans({kind})) for file in files for kind in SoundKind)
    return {
        "accuracy": classes.recall,
        "speech_f1": f1_of(SPOKEN),
        "music_f1": f1_of(MUSICAL),
        "true_seconds": round(classes.true),
    }


def _cues(files: Sequence[Comparison]) -> Measures:
    counts, exact = zip(*(score_cues(*file.spans({kind})) for file in files for kind in CueKind), strict=True)
    return _f1(total(counts), "cues") | {"exact_ends": share(sum(exact), total(counts).matched)}


SCORERS: dict[str, Callable[[Sequence[Comparison]], Measures]] = {
    "shot": _shots,
    "scene": _scenes,
    "event": _events,
    "commercial": _commercials,
    "story": _stories,
    "topic": _topics,
    "genre": _genres,
    "audio": _audio,
    "cue": _cues,
    "highlight": _seconds,
}
