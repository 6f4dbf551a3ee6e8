"""One job: describe this file into that place."""

import functools
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from mpeg7gen.formats.mpeg7 import Record
from mpeg7gen.ingest.destination import Destination
from mpeg7gen.ingest.earlier_results import with_earlier_results
from mpeg7gen.ingest.faults import InTheWay, Unwritable, naming_the_file
from mpeg7gen.ingest.file_kinds import is_named_as_media
from mpeg7gen.ingest.naming import Names
from mpeg7gen.ingest.places import Claim, claim_place
from mpeg7gen.ingest.result import Progress, Result, Verdict
from mpeg7gen.ingest.source import Arrival, Source
from mpeg7gen.model.description import Description, Failed
from mpeg7gen.model.errors import ChangedMedia, Mpeg7genError, NotMedia, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.models import prepare_models
from mpeg7gen.pipeline.table import select


@dataclass(frozen=True, slots=True)
class Order:
    """What every job of one command has in common."""

    destination: Destination
    settings: Settings = field(default_factory=Settings)
    exports: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    order: Order
    source: Source
    arrival: Arrival
    names: Names = field(default_factory=Names)
    unattended: bool = False  # spare a master that is unchanged, and trust none that stirs while it is read
    named: bool = False  # the user asked for this very file, so it is never passed over


def run_job(job: Job, progress: Progress) -> Result:
    """Whatever goes wrong comes back as a result, so that one file never stops the rest."""
    try:
        return _with_remarks_on_names(_describe(job, progress), job.names)
    except InTheWay as error:
        return Result(Verdict.BLOCKED, error.path, problems=(str(error),))
    except Unwritable as error:
        return Result(Verdict.UNWRITTEN, problems=(str(error),))
    except UnusableModel as error:
        return Result(Verdict.NO_MODEL, problems=(str(error),))
    except Exception as error:
        return _refusal(job, error)


def _with_remarks_on_names(result: Result, names: Names) -> Result:
    problems = (names.problem,) if names.problem else ()
    notes = (names.note,) if names.note and result.verdict is Verdict.DESCRIBED else ()
    return replace(result, problems=result.problems + problems, notes=result.notes + notes)


def _refusal(job: Job, error: Exception) -> Result:
    arrival = job.arrival
    if isinstance(error, ChangedMedia) or (job.unattended and not job.source.is_unchanged(arrival)):
        return Result(Verdict.STILL_CHANGING, problems=(str(error),))
    expected_media = job.named or is_named_as_media(arrival.name.name)
    if not expected_media and (isinstance(error, NotMedia) or arrival.size == 0):
        return Result(Verdict.PASSED_OVER)
    if isinstance(error, Mpeg7genError):
        return Result(Verdict.REFUSED, problems=(str(error),))
    return Result(Verdict.REFUSED, problems=(f"{arrival.location}: unexpected {type(error).__name__}: {error}",))


def _describe(job: Job, progress: Progress) -> Result:
    destination = job.order.destination
    sha256 = functools.cache(lambda: _hash(job, progress))
    claim = claim_place(job.arrival, job.source, destination, sha256)
    if job.unattended and claim.record and _still_fits(job, claim.place, claim.record, sha256):
        return _bring_up_to_date(job, claim, claim.record)
    _protect_edits(job, claim)
    destination.prepare()
    if job.unattended:
        prepare_models(job.order.settings)

    from mpeg7gen.pipeline.run import describe_master  # loads the decoders

    with job.source.fetch(job.arrival, progress) as path:
        description = describe_master(path, job.order.settings, progress)
    master = replace(description.master, uri=job.source.uri(job.arrival), change_marker=job.arrival.change_marker)
    description = replace(description, master=master)
    _require_stillness(job)
    with destination.exclusive():
        # An analysis can take hours, in which a namesake may take the place or a person edit the description.
        claim = claim_place(job.arrival, job.source, destination, lambda: description.master.sha256)
        _protect_edits(job, claim)
        earlier = claim.record if claim.record and claim.record.master.sha256 == description.master.sha256 else None
        identifier, title = job.names.over(earlier or description)
        whole, notes = _completed(job, description, claim.place) if earlier else (description, [])
        notes += destination.publish(replace(whole, identifier=identifier, title=title), claim.place, job.order.exports)
    return _published(job, description, claim.place, notes)


def _completed(job: Job, description: Description, place: str) -> tuple[Description, list[str]]:
    """With the results at `place` that are missing this time, and notes for the user."""
    whole, lost = with_earlier_results(description, job.order.destination.read(place))
    notes = [f"{place}: the earlier result of {name} no longer fits, and is dropped" for name in lost]
    for name, outcome in description.outcomes.items():
        if isinstance(outcome, Failed) and whole.outcomes[name] != outcome:
            notes.append(f"{place}: keeps its earlier result of {name}")
    return whole, notes


def _hash(job: Job, progress: Progress) -> str:
    progress("comparing", None)
    with job.source.fetch(job.arrival, progress) as path, naming_the_file(path), path.open("rb") as master:
        return hashlib.file_digest(master, "sha256").hexdigest()


def _still_fits(job: Job, place: str, record: Record, sha256: Callable[[], str]) -> bool:
    arrival, destination = job.arrival, job.order.destination
    if arrival.size != record.master.size:
        return False
    wants_captions = "speech" in select(job.order.settings)
    if wants_captions and job.source.captions_sha256(arrival) != record.provenance.captions_sha256:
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
        return Result(Verdict.UNCHANGED, claim.place, notes=(note,) if renamed else ())
    with destination.exclusive():
        if destination.record(claim.place) != record:  # hashing took a while
            raise ChangedMedia(claim.place, "changed while its master was being compared with it")
        description = replace(destination.read(claim.place), master=master, identifier=identifier, title=title)
        notes = destination.publish(description, claim.place, job.order.exports)
    return Result(Verdict.UPDATED, claim.place, notes=tuple(notes))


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
    return Result(Verdict.DESCRIBED, place, failures, (*warnings, *notes))
