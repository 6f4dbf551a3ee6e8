"""Laying sound and text on the mended clock of the pictures that they were stored beside."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mpeg7gen.media.clock import LONGEST_GAP, Era
from mpeg7gen.media.decoder import TAGS_PER_PACKET
from mpeg7gen.media.sound_decoder import Stretch


class Placement(NamedTuple):
    """Where some of a track's sound lies in the programme. Between placements is silence."""

    start: float
    end: float
    position: float  # in the track, as `SoundBlock` counts it


class PictureClock:
    """`times` and `tags` are those of each frame."""

    def __init__(self, eras: Sequence[Era], times: Sequence[float], tags: Sequence[int], *, may_jump: bool) -> None:
        self._eras = eras or [Era(0.0, 0.0)]
        self._times = times
        self._tags = tags
        self._may_jump = may_jump

    def mend(self, stamp: float, ordinal: int) -> float:
        return stamp + self._era_of(stamp, ordinal).offset

    def place(self, stretches: Iterable[Stretch]) -> list[Placement]:
        return _without_overlaps(self._land(stretches))

    def _land(self, stretches: Iterable[Stretch]) -> Iterator[Placement]:
        end = None
        for stretch in stretches:
            era = self._era_of(stretch.stamp, stretch.ordinal)
            start, earliest = stretch.stamp + era.offset, era.start
            before, beside, after = (self.picture_time(stretch.ordinal, step) for step in (-1, 0, 1))
            if self._may_jump and not before - LONGEST_GAP - stretch.seconds <= start <= after + LONGEST_GAP:
                # Its clock is not the picture's, so it follows the sound before it.
                start, earliest = beside if end is None else end + kept_gap(stretch, may_jump=True), 0.0
            end = start + stretch.seconds
            yield _from(earliest, Placement(start, end, stretch.position))

    def _era_of(self, stamp: float, ordinal: int) -> Era:
        """A clock that went back repeats its stamps, so the era is the one that puts it nearest to its picture."""
        beside = self.picture_time(ordinal)
        after = bisect_right(self._eras, beside, key=lambda era: era.start)
        return min(self._eras[max(0, after - 2) : after + 2], key=lambda era: abs(stamp + era.offset - beside))

    def picture_time(self, ordinal: int, step: int = 0) -> float:
        index = bisect_left(self._tags, ordinal * TAGS_PER_PACKET) + step  # reordering blurs this by a few frames
        return self._times[min(max(index, 0), len(self._times) - 1)]


def place_alone(stretches: Iterable[Stretch], start: float, *, may_jump: bool) -> list[Placement]:
    """Without pictures the samples are the clock, and timestamps only show what is lost."""
    placements = []
    for stretch in stretches:
        start += kept_gap(stretch, may_jump=may_jump)
        placements.append(Placement(start, start := start + stretch.seconds, stretch.position))
    return _without_overlaps(_from(0.0, placement) for placement in placements)


def _from(earliest: float, placement: Placement) -> Placement:
    lead = max(0.0, earliest - placement.start)
    return Placement(placement.start + lead, placement.end, placement.position + lead)


def kept_gap(stretch: Stretch, *, may_jump: bool) -> float:
    return 0.0 if may_jump and stretch.gap > LONGEST_GAP else stretch.gap


def _without_overlaps(placements: Iterable[Placement]) -> list[Placement]:
    """Later sound cuts earlier sound short, unless it is a stray that lies wholly within it."""
    kept: list[Placement] = []
    for placement in sorted(placements):
        if placement.end > max(placement.start, kept[-1].end if kept else 0):
            if kept:
                kept[-1] = kept[-1]._replace(end=min(kept[-1].end, placement.start))
            kept.append(placement)
    return kept
