"""Fits a model to labelled masters, and measures it on those that it was not fitted to."""

import importlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Protocol

from threadpoolctl import threadpool_limits

from mpeg7gen.learning.evidence_cache import EvidenceCache
from mpeg7gen.learning.material import Labelled, find_material
from mpeg7gen.learning.scores import Comparison, Measures, score
from mpeg7gen.learning.trainers import Example, Trainer
from mpeg7gen.model.errors import TooFewExamples, UnreadableMedia
from mpeg7gen.model.labels import Label, is_whole
from mpeg7gen.model.settings import SHIPPED, Settings
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.models import check_fitted_models
from mpeg7gen.storage.tables import plain
from mpeg7gen.weights.fitted import Arrays, chosen_model, is_shipped, parse_model, render_model


class Reporter(Protocol):
    def start(self, name: str, waiting: int) -> None: ...

    def progress(self, stage: str, share: float | None) -> None: ...

    def note(self, message: str) -> None: ...

    def problem(self, message: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Specimen:
    example: Example
    duration: Fraction
    source: str  # files of one source are held out together


@dataclass(frozen=True, slots=True)
class Trained:
    model: bytes
    files: int
    sources: int
    folds: int  # 0: it was not cross-validated
    new: Measures | None  # on files that it was not fitted to
    baseline: Measures | None  # of the model in the settings, on the same files


def trainer_of(kind: str) -> Trainer:
    trainer: Trainer = importlib.import_module(f"mpeg7gen.learning.trainers.{kind}").TRAINER
    return trainer


def train(
    kind: str,
    folder: Path,
    settings: Settings,
    state: Path,
    reporter: Reporter,
    *,
    folds: int = 5,
    source_pattern: re.Pattern[str] | None = None,
) -> Trained:
    specimens, trainer = gather(kind, folder, settings, state, reporter, source_pattern), trainer_of(kind)
    reporter.start(kind, 0)
    reporter.progress("fitting", None)
    try:
        arrays = _fit(trainer, specimens)
    except TooFewExamples as error:
        raise TooFewExamples(f"{folder}: too few examples: {error}") from error
    parts, new, baseline = divide(specimens, folds), None, None
    if len(parts) > 1:
        try:
            new = score(trainer.label_kind, cross_validate(kind, parts, reporter))
        except TooFewExamples as error:
            reporter.note(f"{folder}: too few examples are left to fit on when some are held out: {error}")
    if is_shipped(kind) or settings.model_for(kind) != SHIPPED:
        baseline = score(trainer.label_kind, compare(trainer, chosen_model(kind, settings).arrays, specimens))
    sources = len({each.source for each in specimens})
    return Trained(render_model(kind, arrays), len(specimens), sources, len(parts) if new else 0, new, baseline)


def gather(
    kind: str,
    folder: Path,
    settings: Settings,
    state: Path,
    reporter: Reporter,
    source_pattern: re.Pattern[str] | None = None,
) -> list[Specimen]:
    """The models and label files are checked before any master is read. A master that cannot be read is left out."""
    label_kind = trainer_of(kind).label_kind
    check_fitted_models(replace(settings, only=(kind,)))
    cache = EvidenceCache(state, kind, settings)
    material, notes = find_material(folder, label_kind)
    for note in notes:
        reporter.note(note)
    by_content: dict[tuple[str, str | None], Specimen] = {}
    cached = 0
    for number, labelled in enumerate(material, 1):
        reporter.start(labelled.name, len(material) - number)
        try:
            measured = cache.measure(labelled.master, reporter.progress)
            if labelled.sha256 not in (None, measured.sha256):
                raise UnreadableMedia(labelled.master, "has changed since its description was corrected")
        except UnreadableMedia as error:
            reporter.problem(f"{error}; it is left out")
            continue
        for failure in measured.failures:
            reporter.problem(f"{labelled.master}: {failure}")
        cached += measured.was_cached
        duration = measured.timing.duration
        labels = [each for each in labelled.labels(label_kind, measured.timing) if _teaches(each, label_kind, duration)]
        specimen = Specimen(
            Example(labelled.name, measured.evidence, tuple(labels)), duration, labelled.source(source_pattern)
        )
        if (first := by_content.setdefault(measured.content, specimen)) is not specimen:
            by_content[measured.content] = _with_copy(first, specimen, labelled, reporter)
    if cached:
        reporter.note(f"{cached} of {len(material)} files were measured in an earlier run")
    if not by_content:
        layout = "sort the masters into a subfolder for each class, " if label_kind in ("genre", "audio") else ""
        advice = f"{layout}put STEM.labels.csv with {label_kind} rows beside each master, or correct its description"
        raise TooFewExamples(f"{folder}: too few examples: it holds no usable master with labels; {advice}")
    return _with_genres_spelt_alike(list(by_content.values()))


def divide(specimens: Sequence[Specimen], folds: int) -> list[list[Specimen]]:
    """Sources with the same classes are dealt out in turn, so that each part has its share of each class."""
    by_source: dict[str, list[Specimen]] = {}
    for specimen in specimens:
        by_source.setdefault(specimen.source, []).append(specimen)

    def classes(files: list[Specimen]) -> list[tuple[str, str]]:
        return sorted({(label.kind, label.text) for file in files for label in file.example.labels})

    ordered = sorted(by_source.values(), key=classes)
    count = min(folds, len(ordered))
    return [[file for files in ordered[part::count] for file in files] for part in range(count)]


def cross_validate(kind: str, parts: Sequence[Sequence[Specimen]], reporter: Reporter) -> list[Comparison]:
    """Each part's files as a model that was fitted to the other parts finds them."""
    trainer, comparisons = trainer_of(kind), []
    for number, unseen in enumerate(parts):
        reporter.progress("cross-validating", number / len(parts))
        arrays = _fit(trainer, [each for part in parts if part is not unseen for each in part])
        as_loaded = parse_model(render_model(kind, arrays), Path(kind), kind).arrays
        comparisons += compare(trainer, as_loaded, unseen)
    return comparisons


def compare(trainer: Trainer, model: Arrays, specimens: Sequence[Specimen]) -> list[Comparison]:
    comparisons = []
    for each in specimens:
        found = trainer.predict(model, each.example.evidence)
        if trainer.label_kind == "genre":
            found = [replace(label, span=Span(Fraction(0), each.duration)) for label in found]
        comparisons.append(Comparison(found, each.example.labels, each.duration))
    return comparisons


def _fit(trainer: Trainer, specimens: Sequence[Specimen]) -> Arrays:
    with threadpool_limits(1):  # on a busy machine, threads that wait for one another make it a hundred times slower
        return trainer.fit([each.example for each in specimens])


def _teaches(label: Label, label_kind: str, duration: Fraction) -> bool:
    if label_kind == "story":
        return label.kind in ("story", "topic", "commercial")
    return label.kind == label_kind and (label_kind != "genre" or is_whole(label.span, duration))


def _with_copy(first: Specimen, copy: Specimen, labelled: Labelled, reporter: Reporter) -> Specimen:
    """A file that is there twice must not be both fitted to and held out. In two genres' folders, it has both."""
    if isinstance(labelled.truth, str) and copy.example.labels[0].kind == "genre":
        labels = tuple(dict.fromkeys(first.example.labels + copy.example.labels))
        return replace(first, example=replace(first.example, labels=labels))
    reporter.note(f"{labelled.master}: is left out, as it is the same as {first.example.name}")
    return first


def _with_genres_spelt_alike(specimens: list[Specimen]) -> list[Specimen]:
    spellings: dict[str, str] = {}

    def respelt(label: Label) -> Label:
        return (
            replace(label, text=spellings.setdefault(plain(label.text), label.text)) if label.kind == "genre" else label
        )

    return [
        replace(each, example=replace(each.example, labels=tuple(dict.fromkeys(map(respelt, each.example.labels)))))
        for each in specimens
    ]
