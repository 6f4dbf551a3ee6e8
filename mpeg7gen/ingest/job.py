"""One job: describe this file into that place."""

import errno
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mpeg7gen.formats.mpeg7 import Record
from mpeg7gen.ingest.destination import Destination
from mpeg7gen.ingest.earlier_results import carried_over
from mpeg7gen.ingest.faults import InTheWay, Unreachable, Unwritable
from mpeg7gen.ingest.file_kinds import is_named_as_media
from mpeg7gen.ingest.master_copy import MasterCopy, promised_seconds
from mpeg7gen.ingest.naming import Names
from mpeg7gen.ingest.places import Claim, claim_place
from mpeg7gen.ingest.result import Progress, Publication, Result, Verdict
from mpeg7gen.ingest.source import Arrival, Source
from mpeg7gen.ingest.staleness import is_stale
from mpeg7gen.model.description import Description, Failed
from mpeg7gen.model.errors import ChangedMedia, FileError, Mpeg7genError, NotMedia, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.timings import Timings
from mpeg7gen.pipeline.models import check_fitted_models, prepare_models
from mpeg7gen.pipeline.stopwatch import Stopwatch
from mpeg7gen.pipeline.table import select

_PASSING_ERRORS = frozenset((
    errno.EAGAIN, errno.EHOSTDOWN, errno.EHOSTUNREACH, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM,
    errno.ENOTCONN, errno.ESTALE, errno.ETIMEDOUT,
))  # fmt: skip
_NO_ROOM = tuple(os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))


@dataclass(frozen=True, slots=True)
class Order:
    """What every job of one command has in common."""

    destination: Destination
    settings: Settings = field(default_factory=Settings)
    exports: tuple[str, ...] = ()
    reprocess: bool = False  # analyse again what an older release or other settings made
    timings: bool = False

    @property
    def reads_captions(self) -> bool:
        return "speech" in select(self.settings)


@dataclass(frozen=True, slots=True)
class Job:
    order: Order
    source: Source
    arrival: Arrival
    names: Names = field(default_factory=Names)
    unattended: bool = False  # spare a master that is unchanged, and trust none that stirs while it is read
    named: bool = False  # the user asked for this very file, so it is never passed over
    again: bool = False  # analyse it even though its description fits
    interrupted: bool = False  # an earlier attempt may have left scraps


def run_job(job: Job, progress: Progress, measured: Callable[[float], None] | None = None) -> Result:
    """Whatever goes wrong comes back as a result, so that one file never stops the rest.

    `measured` is told the length that the master's header promises, before the analysis begins.
    """
    began = time.monotonic()
    try:
        with MasterCopy(job.source, job.arrival, progress) as master:
            result = _with_remarks_on_names(_describe(job, master, progress, measured), job.names)
    except InTheWay as error:
        result = Result(Verdict.BLOCKED, error.path, problems=(str(error),))
    except Unwritable as error:
        result = Result(Verdict.UNWRITTEN, problems=(str(error),))
    except Unreachable as error:
        result = Result(Verdict.UNREAD, problems=(str(error),))
    except UnusableModel as error:
        result = Result(Verdict.NO_MODEL, problems=(str(error),))
    except Exception as error:
        result = _refusal(job, error)
    return replace(result, master=job.arrival.location, seconds=time.monotonic() - began)


def _with_remarks_on_names(result: Result, names: Names) -> Result:
    problems = (names.problem,) if names.problem else ()
    notes = (names.note,) if names.note and result.verdict is Verdict.DESCRIBED else ()
    return replace(result, problems=result.problems + problems, notes=result.notes + notes)


def _refusal(job: Job, error: Exception) -> Result:
    arrival = job.arrival
    try:
        if isinstance(error, ChangedMedia) or (job.unattended and not job.source.is_unchanged(arrival)):
            return Result(Verdict.STILL_CHANGING, problems=(str(error),))
    except FileError as fault:
        return Result(Verdict.UNREAD, problems=(str(fault),))
    expected_media = job.named or is_named_as_media(arrival.name.name)
    if not expected_media and (isinstance(error, NotMedia) or arrival.size == 0):
        return Result(Verdict.PASSED_OVER)
    if isinstance(error, Mpeg7genError):
        if isinstance(error.__cause__, OSError) and _tells_of_no_room(error.__cause__.strerror or ""):
            return Result(Verdict.UNWRITTEN, problems=(str(error),))
        may_pass = getattr(error.__cause__, "errno", None) in _PASSING_ERRORS
        return Result(Verdict.BROKE_DOWN if may_pass else Verdict.REFUSED, problems=(str(error),))
    verdict = Verdict.UNWRITTEN if _tells_of_no_room(str(error)) else Verdict.BROKE_DOWN
    return Result(verdict, problems=(f"{arrival.location}: unexpected {type(error).__name__}: {error}",))


def _describe(job: Job, master: MasterCopy, progress: Progress, measured: Callable[[float], None] | None) -> Result:
    destination = job.order.destination
    _require_stillness(job)
    claim = claim_place(job.arrival, job.source, destination, master.sha256)
    if job.interrupted:
        destination.prepare()  # its going may be what interrupted us
        with destination.exclusive():
            destination.tidy(claim.place)
    if job.unattended and claim.record:
        if any(file.touched_ns >= destination.confirmed_ns(claim.place) for file in job.arrival.checksums):
            master.verify()
        outdated = job.again or (job.order.reprocess and is_stale(claim.record.provenance, job.order.settings))
        if (not outdated or claim.record.edited) and _still_fits(job, claim.place, claim.record, master.sha256):
            result = _bring_up_to_date(job, claim, claim.record)
            notes = (f"{claim.place}: has been edited, so it is not made again",) if outdated else ()
            return replace(result, notes=result.notes + notes)
    _protect_edits(job, claim)
    destination.prepare()
    if job.unattended:
        prepare_models(job.order.settings)
    else:
        check_fitted_models(job.order.settings)
    master.verify()
    if measured:
        measured(promised_seconds(master.path) or 0)
    timings = Timings() if job.order.timings else None
    description = _analyse(job, master, progress, timings)
    with Stopwatch(timings).stage("writing"):
        result = _publish(job, description)
    return replace(result, timings=None if timings is None else str(timings))


def _analyse(job: Job, master: MasterCopy, progress: Progress, timings: Timings | None) -> Description:
    with Stopwatch(timings).stage("starting"):
        from mpeg7gen.pipeline.run import describe_master  # loads the decoders

    description = describe_master(master.path, job.order.settings, progress, timings)
    _require_stillness(job)
    for name, outcome in description.outcomes.items():
        if job.unattended and isinstance(outcome, Failed) and _tells_of_no_room(outcome.reason):
            raise Unwritable(job.arrival.location, f"the {name} analysis had no room for its temporary files")
    identity = replace(description.master, uri=job.source.uri(job.arrival), change_marker=job.arrival.change_marker)
    return replace(description, master=identity)


def _tells_of_no_room(message: str) -> bool:
    return any(words in message for words in _NO_ROOM)


def _publish(job: Job, description: Description) -> Result:
    destination = job.order.destination
    with destination.exclusive():
        # An analysis can take hours, in which a namesake may take the place or a person edit the description.
        claim = claim_place(job.arrival, job.source, destination, lambda: description.master.sha256)
        _protect_edits(job, claim)
        earlier = claim.record if claim.record and claim.record.master.sha256 == description.master.sha256 else None
        identifier, title = job.names.over(earlier or description)
        whole, notes = _completed(job, description, claim.place) if claim.record else (description, [])
        named = replace(whole, identifier=identifier, title=title)
        notes += destination.publish(named, claim.place, job.order.exports, replaces=claim.record)
    return _published(job, replace(description, identifier=identifier, title=title), claim.place, notes)


def _completed(job: Job, description: Description, place: str) -> tuple[Description, list[str]]:
    """With the results at `place` that are reviewed or missing this time, and notes for the user."""
    whole, lost = carried_over(description, job.order.destination.read(place), place)
    notes = [f"{place}: the earlier result of {name} no longer fits, and is dropped" for name in lost]
    for name, outcome in description.outcomes.items():
        if isinstance(outcome, Failed) and whole.outcomes[name] != outcome:
            notes.append(f"{place}: keeps its earlier result of {name}")
    return whole, notes


def _still_fits(job: Job, place: str, record: Record, sha256: Callable[[], str]) -> bool:
    arrival, destination = job.arrival, job.order.destination
    if arrival.size != record.master.size:
        return False
    if job.order.reads_captions and job.source.captions_sha256(arrival) != record.provenance.captions_sha256:
        return False
    # Tag editors can keep both size and modification time, so whatever was touched since we last looked is hashed.
    if arrival.change_marker == record.master.change_marker and arrival.touched_ns < destination.confirmed_ns(place):
        return True
    if sha256() != record.master.sha256:
        return False
    _require_stillness(job)
    destination.confirm(place)
    return True


def _bring_up_to_date(job: Job, claim: Claim, record: Record) -> Result:
    """For a master whose bytes are as described: only its whereabouts, marker and names can be news."""
    destination = job.order.destination
    master = replace(record.master, change_marker=job.arrival.change_marker)
    if claim.moved:
        master = replace(master, uri=job.source.uri(job.arrival))
    identifier, title = job.names.over(record)
    renamed = (identifier, title) != (record.identifier, record.title)

    if record.edited or not (renamed or master != record.master):
        destination.add_missing_exports(claim.place, record.master.name, job.order.exports)
        note = f"{claim.place}: has been edited, so it keeps its own identifier and title"
        return Result(Verdict.UNCHANGED, claim.place, (), (note,) if renamed else (), _publication(record))
    with destination.exclusive():
        if destination.record(claim.place) != record:  # hashing took a while
            raise ChangedMedia(claim.place, "changed while its master was being compared with it")
        description = replace(destination.read(claim.place), master=master, identifier=identifier, title=title)
        notes = destination.publish(description, claim.place, job.order.exports, replaces=record)
    return Result(Verdict.UPDATED, claim.place, (), tuple(notes), _publication(description))


def _protect_edits(job: Job, claim: Claim) -> None:
    if claim.record and claim.record.edited:
        advice = f"move it away to have {job.arrival.location} described again"
        raise InTheWay(claim.place, f"has been edited, and is left as it is; {advice}")


def _require_stillness(job: Job) -> None:
    if job.unattended and not job.source.is_unchanged(job.arrival):
        raise ChangedMedia(job.arrival.location, "changed while it was being read")


def _published(job: Job, description: Description, place: str, notes: list[str]) -> Result:
    location = job.arrival.location
    failures = tuple(
        f"{location}: the {name} analysis failed: {outcome.reason}"
        for name, outcome in description.outcomes.items()
        if isinstance(outcome, Failed)
    )
    warnings = [f"{location}: warning: {warning.message}" for warning in description.media.warnings]
    result = Result(Verdict.DESCRIBED, place, failures, (*warnings, *notes), _publication(description))
    return replace(result, media_seconds=float(description.media.duration))


def _publication(known: Record | Description) -> Publication:
    if isinstance(known, Record):
        failed = known.failed
    else:
        failed = tuple(name for name, outcome in known.outcomes.items() if isinstance(outcome, Failed))
    master, created = known.master, known.provenance.created.isoformat()
    return Publication(master.uri, master.sha256, master.change_marker, known.identifier, known.title, created, failed)
