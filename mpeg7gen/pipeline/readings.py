"""The two readings of a master, which bring its frames to a job's feeds."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress

from mpeg7gen.media.cores import usable_cores
from mpeg7gen.media.frame import Frame
from mpeg7gen.pipeline.job import Feed, Job
from mpeg7gen.pipeline.lanes import drive
from mpeg7gen.pipeline.master import MasterDigest
from mpeg7gen.pipeline.stopwatch import Stopwatch

Progress = Callable[[str, float | None], None]  # the stage, and the share of it that is done

_FRAMES_BETWEEN_REPORTS = 25
_GIVING_WAY = 5  # niceness
_CROWDED = range(2, 5)  # cores. On one, all takes turns anyway.


def scan(job: Job, digest: MasterDigest, report: Progress, *, sparing: bool) -> None:
    expected = job.reader.expected_seconds
    report("scanning", 0 if expected else None)

    def share_at(seconds: float) -> float | None:
        return min(seconds / expected, 1) if expected else None

    def heard(seconds: float) -> None:
        digest.advance(share_at(seconds) or 0)
        report("scanning", share_at(seconds))

    def reported(frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            if frame.index % _FRAMES_BETWEEN_REPORTS == 0:
                report("scanning", share_at(frame.seconds))
            yield frame
        job.announce_read()

    def shrink(frame: Frame) -> object:
        return None if sparing and frame.spare else frame.thumbnail

    hashing = Feed(_Hashing(digest, share_at), Stopwatch(None), lane="hashing")
    with closing(job.reader.scan(heard, sparing=sparing)) as frames:
        drive(reported(frames), [*job.scan_feeds.values(), hashing], helping=shrink if job.scan_feeds else None)


def look_closely(job: Job, report: Progress) -> None:
    wanted = sorted({index for feed in job.close_look_feeds for index in feed.wanted or ()})

    def reported(frames: Iterable[Frame]) -> Iterator[Frame]:
        for done, frame in enumerate(frames, 1):
            yield frame
            report("looking closely", done / len(wanted))

    with closing(job.reader.fetch(wanted)) as frames:
        drive(reported(frames), job.close_look_feeds, on_start=_give_way_to_the_sound)
    job.has_looked = True


def _give_way_to_the_sound() -> None:
    """Speech is one long chain of work. If the lanes crowded it out, it would end up running alone."""
    if sys.platform == "linux" and usable_cores() in _CROWDED:  # elsewhere it would touch the whole process
        with suppress(PermissionError):  # a sandbox may forbid it
            os.nice(_GIVING_WAY)


class _Hashing:
    """A fault here is met again when the digest is finished."""

    def __init__(self, digest: MasterDigest, share_at: Callable[[float], float | None]) -> None:
        self._digest, self._share_at = digest, share_at

    def add(self, frame: Frame) -> None:
        self._digest.advance(self._share_at(frame.seconds) or 0)

    def result(self) -> None:
        """The digest does the rest when it is finished."""
