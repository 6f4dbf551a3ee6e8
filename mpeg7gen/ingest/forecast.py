"""`--dry-run`: counts what a watcher would do, and estimates how long that would take."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mpeg7gen.ingest.audit import in_doubt
from mpeg7gen.ingest.faults import InTheWay
from mpeg7gen.ingest.file_kinds import is_named_as_media
from mpeg7gen.ingest.ledger import Effort, Entry
from mpeg7gen.ingest.ledger_file import FAILURES, State
from mpeg7gen.ingest.lookout import Sight
from mpeg7gen.ingest.master_copy import promised_seconds
from mpeg7gen.ingest.outcomes import Rules
from mpeg7gen.ingest.places import claim_place
from mpeg7gen.ingest.source import Arrival, Source
from mpeg7gen.ingest.staleness import is_stale
from mpeg7gen.pipeline.table import select
from mpeg7gen.storage import is_bucket

_HEADERS_READ = 200
# Seconds of one core for each second of a master, in round figures from docs/benchmarks.md.
_USUAL_COST = {"shots": 0.02, "all": 0.1}


@dataclass(frozen=True, slots=True)
class Forecast:
    to_describe: int
    bytes: int
    described: int
    passed_over: int
    failed: int  # set aside, or with something in the way
    media_seconds: float | None  # None where only a download would tell
    work_seconds: float | None
    measured_here: bool  # the speed is that of earlier jobs with these settings


def forecast(
    sight: Sight,
    source: Source,
    rules: Rules,
    entries: Mapping[str, Entry],
    effort: Effort | None,
    workers: int,
    cores: int,
) -> Forecast:
    """Nothing is hashed, so a master that was only touched counts as changed if its modification time has."""
    doubted, counts, due = set(in_doubt(entries.values(), rules.order)), Counter[State](), []
    for arrival, names in zip(sight.listing.arrivals, sight.names, strict=True):
        entry = entries.get(str(arrival.name))
        if entry and entry.name not in doubted and not rules.is_due(entry, arrival, names):
            counts[entry.state] += 1
        elif state := _state_without_analysis(arrival, source, rules, again=bool(entry and entry.again)):
            counts[state] += 1
        else:
            due.append(arrival)

    size = sum(arrival.size for arrival in due)
    if is_bucket(source.location):
        media_seconds = size * effort.media_seconds / effort.bytes if effort else None
    else:
        media_seconds = _length_of(due, size)
    if effort:
        cost = effort.job_seconds / effort.media_seconds / max(1, min(workers, len(due)))
    else:
        cost = _USUAL_COST["shots" if set(select(rules.order.settings)) <= {"shots", "keyframes"} else "all"] / cores
    return Forecast(
        to_describe=len(due),
        bytes=size,
        described=counts[State.DONE],
        passed_over=counts[State.PASSED_OVER] + sight.listing.passed_over,
        failed=sum(counts[state] for state in FAILURES),
        media_seconds=media_seconds,
        work_seconds=None if media_seconds is None else media_seconds * cost,
        measured_here=effort is not None,
    )


def _state_without_analysis(arrival: Arrival, source: Source, rules: Rules, *, again: bool) -> State | None:
    order = rules.order
    try:
        record = claim_place(arrival, source, order.destination, None).record
    except InTheWay:
        return State.BLOCKED
    if record is None:
        may_be_media = is_named_as_media(arrival.name.name) or is_bucket(source.location)
        return None if may_be_media or promised_seconds(Path(arrival.location)) else State.PASSED_OVER
    changed = (record.master.size, record.master.change_marker) != (arrival.size, arrival.change_marker)
    if order.reads_captions:
        changed |= source.captions_sha256(arrival) != record.provenance.captions_sha256
    if record.edited:
        return State.BLOCKED if changed else State.DONE
    return None if changed or again or (order.reprocess and is_stale(record.provenance, order.settings)) else State.DONE


def _length_of(arrivals: list[Arrival], size: int) -> float:
    """From every header, or else from a sample in which each byte has the same chance."""
    if len(arrivals) <= _HEADERS_READ or not size:
        return sum(promised_seconds(Path(arrival.location)) or 0 for arrival in arrivals)
    sample = Counter(random.Random(0).choices(arrivals, [arrival.size for arrival in arrivals], k=_HEADERS_READ))
    rates = (times * (promised_seconds(Path(each.location)) or 0) / each.size for each, times in sample.items())
    return size * sum(rates) / _HEADERS_READ
