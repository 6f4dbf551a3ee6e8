"""Describes the files and folders that the user names, now and in this process."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mpeg7gen.ingest.faults import naming_the_file
from mpeg7gen.ingest.folder_source import FolderSource, real_path
from mpeg7gen.ingest.job import Job, Order, run_job
from mpeg7gen.ingest.locations import open_source
from mpeg7gen.ingest.naming import Naming
from mpeg7gen.ingest.result import Reporter, Verdict
from mpeg7gen.model.errors import FileError


def describe_all(inputs: Sequence[Path], order: Order, naming: Naming, reporter: Reporter) -> None:
    found: dict[tuple[str, object], Job] = {}  # keyed so that an input given twice is described once
    for path in inputs:
        try:
            for job in _jobs_in(path, order, reporter):
                found.setdefault((job.arrival.location, job.arrival.name), job)
        except FileError as error:
            reporter.problem(str(error))
    jobs = list(found.values())
    if jobs:
        order.destination.prepare()
    assigned = naming.assign([job.arrival for job in jobs])
    for number, (job, names) in enumerate(zip(jobs, assigned, strict=True), start=1):
        reporter.start(str(job.arrival.name), len(jobs) - number)
        reporter.finish(result := run_job(replace(job, names=names), reporter.progress))
        if result.verdict is Verdict.NO_MODEL:  # every other file would fail in the same way
            return


def _jobs_in(path: Path, order: Order, reporter: Reporter) -> list[Job]:
    with naming_the_file(path):
        is_folder = path.is_dir()
    if not is_folder:
        folder = FolderSource(real_path(path.parent))
        return [Job(order, folder, folder.pick(path.name), named=True)]
    source = open_source(str(path), order.destination)
    listing = source.scan()
    for problem in listing.problems:
        reporter.problem(str(problem))
    for note in listing.notes:
        reporter.note(note)
    if not listing.arrivals:
        reporter.note(f"{path}: holds no media files")
    return [Job(order, source, arrival) for arrival in listing.arrivals]
