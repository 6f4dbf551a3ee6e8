"""The ledger's rules: when a file needs a job, and what each result makes of its entry."""

import hashlib
import time
from dataclasses import dataclass, replace
from functools import lru_cache

from mpeg7gen.ingest.job import Order
from mpeg7gen.ingest.ledger import Entry
from mpeg7gen.ingest.ledger_file import State
from mpeg7gen.ingest.locations import in_full
from mpeg7gen.ingest.naming import Names
from mpeg7gen.ingest.result import Result, Verdict
from mpeg7gen.ingest.source import Arrival

MOST_STRIKES = 3
FIRST_RETRY_SECONDS = 5

_LONGEST_RETRY_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Rules:
    order: Order
    setup: str  # stands for the release and the settings
    limits: str = ""
    reads_captions: bool = True

    def is_due(self, entry: Entry | None, arrival: Arrival, names: Names) -> bool:
        if entry is None or entry.signature != self.signature(arrival):
            return True
        if entry.state in (State.DONE, State.INCOMPLETE):
            return entry.terms != self.terms(names) or (self.order.reprocess and entry.setup != self.setup)
        if entry.state in (State.SET_ASIDE, State.PASSED_OVER):
            return entry.setup != self.setup + self.limits
        return True

    def signature(self, arrival: Arrival) -> str:
        """Captions that no job looks at are left out, so that they are news once the speech analysis is on."""
        return signature_of(arrival if self.reads_captions or not arrival.captions else replace(arrival, captions=()))

    def terms(self, names: Names) -> str:
        return _digest(names.identifier, names.title, self.order.exports)

    def waiting(self, entry: Entry | None, arrival: Arrival, names: Names, now: float) -> Entry:
        signature, terms = self.signature(arrival), self.terms(names)
        if entry is None or entry.signature != signature:
            interrupted = bool(entry and entry.interrupted)
            return Entry(str(arrival.name), State.WAITING, signature, terms, "", now, interrupted=interrupted)
        if entry.state in (State.DONE, State.INCOMPLETE):  # it has a description, so all that has none goes first
            return entry._replace(state=State.WAITING, terms=terms, seen=0, attempts=0)
        if entry.state in (State.SET_ASIDE, State.ASKED):
            return entry._replace(state=State.WAITING, terms=terms, strikes=0)
        if entry.state is State.RUNNING:  # when its watcher ended
            return entry._replace(state=State.WAITING, terms=terms, attempts=entry.attempts + 1)
        return entry._replace(state=State.RETRYING if entry.state is State.RETRYING else State.WAITING, terms=terms)

    def after(self, entry: Entry, result: Result) -> Entry:
        """`entry` is as it was before the job."""
        entry = entry._replace(attempts=entry.attempts + 1, tried=time.time(), reason="; ".join(result.problems))
        final = entry._replace(interrupted=False, again=False, setup=self.setup + self.limits)
        match result.verdict:
            case Verdict.DESCRIBED | Verdict.UPDATED | Verdict.UNCHANGED:
                return self._published(final, result)
            case Verdict.PASSED_OVER:
                return final._replace(state=State.PASSED_OVER)
            case Verdict.REFUSED:
                return final._replace(state=State.SET_ASIDE)
            case Verdict.BLOCKED:
                return entry._replace(state=State.BLOCKED, place=in_full(result.place or ""))
            case Verdict.BROKE_DOWN:
                state = State.RETRYING if entry.strikes + 1 < MOST_STRIKES else State.SET_ASIDE
                return entry._replace(state=state, strikes=entry.strikes + 1, setup=final.setup, interrupted=True)
            case Verdict.STILL_CHANGING:  # once is no fault; if its listing stays the same and it happens again, it is
                return entry._replace(state=State.WAITING if entry.attempts == 1 else State.RETRYING)
            case Verdict.INTERRUPTED:
                return entry._replace(state=State.WAITING if entry.attempts == 1 else State.RETRYING, interrupted=True)
            case _:
                return entry._replace(state=State.RETRYING, interrupted=True)

    def _published(self, entry: Entry, result: Result) -> Entry:
        assert result.place
        assert result.publication
        is_current = result.verdict is Verdict.DESCRIBED or self.order.reprocess
        entry = entry._replace(setup=self.setup if is_current else "", place=in_full(result.place), strikes=0)
        if failed := result.publication.failed:
            reason = entry.reason or f"{result.place}: these analyses failed: {', '.join(failed)}"
            return entry._replace(state=State.INCOMPLETE, reason=reason)
        return entry._replace(state=State.DONE, reason="")


def rank_of(entry: Entry, now: float) -> float:
    """The highest goes first. A worker elsewhere may still be running what was interrupted, so that is taken up first.

    If it is interrupted again and again, it may be what ends the watcher, and must not keep the others from their turn.
    """
    if not entry.interrupted:
        return entry.seen
    return now if entry.attempts < MOST_STRIKES else -entry.attempts


def retry_seconds(attempts: int) -> float:
    return float(min(FIRST_RETRY_SECONDS << min(attempts - 1, 20), _LONGEST_RETRY_SECONDS))


def signature_of(arrival: Arrival) -> str:
    signature = f"{arrival.size} {arrival.change_marker} {arrival.touched_ns}"
    if not (arrival.captions or arrival.checksums):
        return signature
    captions = ((file.sidecar.path.name, file.size, file.touched_ns) for file in arrival.captions)
    checksums = ((file.name, file.size, file.touched_ns) for file in arrival.checksums)
    return f"{signature} {_digest(*captions, *checksums)}"


@lru_cache(maxsize=1)  # most masters of a scan have the same terms
def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
