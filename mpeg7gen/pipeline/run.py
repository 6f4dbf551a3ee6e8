"""Reads a master twice, and moves each chosen analysis along between the readings."""

import importlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import cv2
from threadpoolctl import threadpool_limits

from mpeg7gen.media.captions.sidecars import captions_sha256
from mpeg7gen.media.reader import MasterReader
from mpeg7gen.model.description import Description, Failed, NotAnalysed, Provenance
from mpeg7gen.model.errors import Mpeg7genError, UnreadableMedia
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.timings import Timings
from mpeg7gen.pipeline.job import Job, Steps
from mpeg7gen.pipeline.master import MasterDigest
from mpeg7gen.pipeline.memory import Tidying, give_back_free_memory, tune_allocator
from mpeg7gen.pipeline.readings import Progress, look_closely, scan
from mpeg7gen.pipeline.stopwatch import Stopwatch
from mpeg7gen.pipeline.table import ANALYSES, select
from mpeg7gen.weights.device import running_on
from mpeg7gen.weights.fitted import Arrays

_WORTH_TIDYING = 120  # seconds; a shorter master would spend a noticeable share of its time on getting the memory again


def describe_master(
    path: Path, settings: Settings, progress: Progress | None = None, timings: Timings | None = None
) -> Description:
    return analyse_master(path, settings, progress, timings)[0]


def analyse_master(
    path: Path, settings: Settings, progress: Progress | None = None, timings: Timings | None = None
) -> tuple[Description, dict[str, Arrays]]:
    """The description, and by analysis the evidence that a model can be trained on."""
    tidying = Tidying()

    def report(stage: str, share: float | None) -> None:
        tidying.if_due()
        if progress:
            progress(stage, share)

    with running_on(settings.device):
        return _analyse(path, settings, report, timings)


def _analyse(
    path: Path, settings: Settings, report: Progress, timings: Timings | None
) -> tuple[Description, dict[str, Arrays]]:
    chosen, stage = select(settings), Stopwatch(timings).stage
    with stage("starting"):
        reader = MasterReader(path, allow_truncated=settings.allow_truncated)
        digest = MasterDigest(path)
        # Hashed before they are read, so that a later change shows.
        captions = captions_sha256(path) if "speech" in chosen else None
    job = Job(reader, settings, timings)
    tune_allocator()
    running = {name: _start(name, job) for name in chosen}
    try:
        with _cores_left_to_the_decoder(), closing(job):
            with stage("starting"):
                _advance(running, job)
            with stage("scanning"):
                scan(job, digest, report, sparing=chosen == ["shots"])
                _advance(running, job)
                _tidy_up(job)
            with stage("looking closely"):
                look_closely(job, report)
            with stage("listening"):
                job.background.wait(lambda share: report("listening", share))
            with stage("concluding"):
                _tidy_up(job)
                _advance(running, job)
    except UnreadableMedia:
        digest.check_unchanged()  # a file that is still being copied is not broken
        raise
    master = digest.finish()
    created = datetime.now(UTC).replace(microsecond=0)
    provenance = Provenance(created, settings.fingerprint, tuple(sorted(job.models)), captions)
    results: dict[str, Any] = {**job.outcomes, "structure": job.structure, "omissions": tuple(sorted(job.omissions))}
    results["shot_categories"] = job.shot_categories
    return Description(master, reader.media, provenance, title=reader.title, **results), job.evidence


def _start(name: str, job: Job) -> Steps[Any]:
    # Imported only now, so that an analysis that is switched off costs nothing.
    return (yield from importlib.import_module(f"mpeg7gen.pipeline.steps.{name}").analyse(job))  # type: ignore[no-any-return]


def _advance(running: dict[str, Steps[Any]], job: Job) -> None:
    for name, steps in list(running.items()):
        job.stopwatch.analysis = name
        try:
            if (lack := _unmet_need(name, running, job)) is None:
                job.stopwatch.timed(steps.__next__)()
                continue
            job.outcomes[name] = lack
        except StopIteration as finished:
            job.outcomes[name] = finished.value
        except Exception as fault:
            reason = str(fault) if isinstance(fault, Mpeg7genError) else f"{type(fault).__name__}: {fault}"
            job.outcomes[name] = Failed(clean_text(reason))
        del running[name]


def _unmet_need(name: str, running: dict[str, Steps[Any]], job: Job) -> NotAnalysed | None:
    for need in ANALYSES[name].needs:
        outcome = job.outcomes.get(need)
        if isinstance(outcome, NotAnalysed):
            return outcome
        if isinstance(outcome, Failed):
            return NotAnalysed(f"needs {need}, which failed")
        if outcome is None and need not in running:
            return NotAnalysed(f"needs {need}, which is switched off in the settings")
    return None


def _tidy_up(job: Job) -> None:
    if job.reader.media.duration > _WORTH_TIDYING:
        give_back_free_memory()


@contextmanager
def _cores_left_to_the_decoder() -> Iterator[None]:
    """Our arrays are too small to gain from thread pools, whose idle threads spin on the decoder's cores."""
    opencv_threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(opencv_threads)
