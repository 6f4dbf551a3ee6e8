"""Which description belongs to which master, so that two masters never share one."""

from collections.abc import Callable
from dataclasses import dataclass

from mpeg7gen.formats.mpeg7 import Record
from mpeg7gen.ingest.destination import Destination
from mpeg7gen.ingest.faults import InTheWay
from mpeg7gen.ingest.source import Arrival, Kinship, Source
from mpeg7gen.model.errors import InvalidDescription

# Users delete descriptions, which leaves gaps among the numbered places. The search ends after this many.
_FREE_PLACES_TO_PASS = 20


@dataclass(frozen=True, slots=True)
class Claim:
    place: str
    record: Record | None = None  # of the master's own description, if it has one
    moved: bool = False  # the record names a path where the master no longer is


def claim_place(arrival: Arrival, source: Source, destination: Destination, sha256: Callable[[], str] | None) -> Claim:
    """The place of the master's description, or else the first free one.

    `sha256` is called only at need. Without it, a master of the same size is taken to be the same.
    """
    free: list[str] = []
    orphans: list[tuple[str, Record]] = []
    obstacles: list[InTheWay] = []
    for place, held in destination.survey(arrival.name):
        if not held:
            free.append(place)
            if len(free) == _FREE_PLACES_TO_PASS:
                break
            continue
        try:
            record = destination.record(place)
        except InvalidDescription as error:
            reason = f"is not a description that this release can read ({error.reason})"
            obstacles.append(InTheWay(place, f"{reason}; move it away to have {arrival.location} described"))
            continue
        kinship = source.kinship(arrival, record.master.uri)
        if kinship is Kinship.SAME:
            return Claim(place, record)
        if kinship is Kinship.GONE:
            orphans.append((place, record))

    # An absent master keeps its description: only the same bytes inherit it.
    for place, record in orphans:
        if record.master.size == arrival.size and (sha256 is None or record.master.sha256 == sha256()):
            return Claim(place, record, moved=True)
    if obstacles:
        raise obstacles[0]
    return Claim(free[0])
