"""Jobs and results as JSON. Unlike pickle, it cannot make the other side run anything."""

import hashlib
import json
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from mpeg7gen.ingest.job import Job, Order
from mpeg7gen.ingest.locations import open_destination, open_source
from mpeg7gen.ingest.naming import Names
from mpeg7gen.ingest.result import Publication, Result, Verdict
from mpeg7gen.ingest.source import Arrival, CaptionFile, ChecksumFile
from mpeg7gen.media.captions.sidecars import Sidecar
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.summary_settings import SummaryLength, SummaryWeights


@dataclass(frozen=True, slots=True)
class Report:
    """From a worker: that it is running a job, or what came of it."""

    ticket: str
    worker: str
    result: Result | None = None


@dataclass(frozen=True, slots=True)
class Offer:
    """A job, with its source and destination by location, and where to report on it."""

    source: str
    destination: str
    settings: Settings
    exports: tuple[str, ...]
    reprocess: bool
    timings: bool
    arrival: Arrival
    names: Names
    again: bool
    interrupted: bool = False
    reply_to: str = ""
    lease: float = 0  # seconds

    @classmethod
    def of(cls, job: Job, reply_to: str, lease: float) -> "Offer":
        order = job.order
        what = (order.settings, order.exports, order.reprocess, order.timings)
        which = (job.arrival, job.names, job.again, job.interrupted)
        return cls(job.source.location, order.destination.location, *what, *which, reply_to, lease)

    @property
    def ticket(self) -> str:
        """The same for every offer of one job, so that a watcher knows its jobs again after a restart."""
        return hashlib.sha256(dumps(replace(self, interrupted=False, lease=0)).encode()).hexdigest()[:32]

    def job(self, settings: Settings) -> Job:
        destination = open_destination(self.destination)
        order = Order(destination, settings, self.exports, self.reprocess, self.timings)
        job = Job(order, open_source(self.source, destination), self.arrival, self.names, unattended=True)
        return replace(job, again=self.again, interrupted=self.interrupted)


_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(Offer, Report, Result, Publication, Names, Arrival, CaptionFile, ChecksumFile, Sidecar),
        *(Settings, SummaryLength, SummaryWeights),
    )
}
_TEXTS: dict[str, Any] = {"Path": Path, "PurePosixPath": PurePosixPath, "Fraction": Fraction}


def dumps(message: Offer | Report) -> str:
    return json.dumps(message, default=_flattened)


def loads(text: str) -> object:
    """Raises ValueError for what we did not write."""
    try:
        return json.loads(text, object_hook=_rebuilt)
    except (LookupError, TypeError, ArithmeticError) as error:
        raise ValueError(error) from error


def _flattened(value: Any) -> dict[str, Any]:
    if isinstance(value, Verdict):
        return {"Verdict": value.name}
    if isinstance(value, PurePath | Fraction):
        return {"Path" if isinstance(value, Path) else type(value).__name__: str(value)}
    return {type(value).__name__: [getattr(value, field.name) for field in fields(value)]}


def _rebuilt(flat: dict[str, Any]) -> object:
    ((kind, content),) = flat.items()
    if kind == "Verdict":
        return Verdict[content]
    return _TEXTS[kind](content) if kind in _TEXTS else _RECORDS[kind](*_as_tuples(content))


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
