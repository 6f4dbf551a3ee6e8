"""Judging the frame rate from real timestamps, and laying the frames on the description's ticks."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import overload

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.model.time import MILLISECOND

Seconds = NDArray[np.float64]
Integers = NDArray[np.int64]

_USUAL_RATES = (
    *(Fraction(rate) for rate in (25, 30, 24, 50, 60, 48, 100, 120, 15, 12, 16, 18, 20, 10)),
    *(Fraction(rate * 1000, 1001) for rate in (30, 24, 60, 48, 120, 15)),
    Fraction(25, 2),
)
_LONGEST_ROUNDING = 0.1  # seconds that the last frame may gain by lasting a whole tick
_FILM_RATE, _FIELD_RATE = Fraction(24000, 1001), 60000 / 1001
_PULLDOWN_SWAY = 0.6  # of a film frame: the cadence takes 0.2, and so does each edit that breaks it
_LEAST_FILLED = 0.9  # the share of a constant rate's ticks that have a frame: captures do drop a few


class FrameEdges(Sequence[Fraction]):
    """Each frame's start, then the last frame's end."""

    def __init__(self, ticks: Integers, tick: Fraction) -> None:
        self._ticks = ticks
        self._tick = tick
        self._ratio = tick.as_integer_ratio()

    def __len__(self) -> int:
        return len(self._ticks)

    @overload
    def __getitem__(self, index: int) -> Fraction: ...
    @overload
    def __getitem__(self, index: slice) -> "FrameEdges": ...
    def __getitem__(self, index: int | slice) -> "Fraction | FrameEdges":
        if isinstance(index, slice):
            return FrameEdges(self._ticks[index], self._tick)
        return Fraction(self._ticks.item(index) * self._ratio[0], self._ratio[1])  # twice as quick as a product

    def ending_at(self, seconds: float) -> "FrameEdges":
        """With the last frame made longer."""
        return FrameEdges(np.append(self._ticks[:-1], max(self._ticks[-1], round(seconds / self._tick))), self._tick)


def lay_out(
    times: Seconds, last_duration: float, *, breaks: Integers, claimed: Sequence[Fraction], time_base: Fraction
) -> tuple[Fraction | None, FrameEdges]:
    """The constant frame rate, if there is one, and the edges. `breaks` are the frames that follow a loss or a jump."""
    starts = np.union1d(breaks, [0]).astype(np.int64)
    for rate in _candidates(times, last_duration, claimed, time_base):
        ticks = _fit(times, starts, rate, time_base)
        if ticks is not None and 1 / rate - last_duration < _LONGEST_ROUNDING:
            return rate, _edges(ticks, last_duration, 1 / rate)
    if _has_pulldown(times) and (ticks := _fit(times, starts, _FILM_RATE, time_base, _PULLDOWN_SWAY)) is not None:
        return _FILM_RATE, _edges(ticks, last_duration, 1 / _FILM_RATE)
    return None, _edges(np.floor(times * 1000 + 0.5).astype(np.int64), last_duration, MILLISECOND)


def _candidates(
    times: Seconds, last_duration: float, claimed: Sequence[Fraction], time_base: Fraction
) -> Iterator[Fraction]:
    if len(times) == 1:
        yield from sorted(claimed, key=lambda rate: abs(rate * last_duration - 1))
        return
    steps = np.diff(times)
    step = float(np.quantile(steps, 0.5, method="lower"))
    # Containers that store a rounded period give 59.94 as 19001/317, so the usual spelling is tried first.
    rates = [usual for rate in claimed[:2] for usual in _USUAL_RATES if abs(usual / rate - 1) < 1e-4]
    rates += [*claimed[:2], *_USUAL_RATES]
    if units := round(step / time_base):
        rates.append(1 / (units * time_base))
    mean = float(steps[np.abs(steps - step) < step / 4].mean())
    rates += [*claimed[2:], Fraction(round(1 / mean)), Fraction(round(100 / mean), 100)]
    yield from (rate for rate in dict.fromkeys(rates) if abs(rate * step - 1) < 0.25)


def _has_pulldown(times: Seconds) -> bool:
    """Whether pairs of frames last five fields, one three and one two, as film does on an NTSC disc."""
    fields = np.diff(times) * _FIELD_RATE
    return len(fields) > 3 and bool(np.median(np.abs(np.abs(np.diff(fields)) - 1)) < 0.15)


def _fit(times: Seconds, starts: Integers, rate: Fraction, time_base: Fraction, sway: float = 0) -> Integers | None:
    """Each frame's tick, if the frames keep to `rate` within each unbroken stretch."""
    exact = times * float(rate)
    origins = np.repeat(exact[starts], np.diff(starts, append=len(times)))
    within = np.rint(exact - origins)
    errors = exact - origins - within
    # A file that was once in Matroska or FLV keeps their rounding to milliseconds, whatever its time base is now.
    rounding = sway + min(0.25, float((time_base + MILLISECOND) * rate))
    if (np.maximum.reduceat(errors, starts) - np.minimum.reduceat(errors, starts)).max() > rounding:
        return None
    steps = np.delete(np.diff(within), starts[1:] - 1)
    if (steps < 1).any() or len(steps) < _LEAST_FILLED * steps.sum():
        return None
    return np.asarray(within + np.floor(origins + 0.5), np.int64)


def _edges(ticks: Integers, last_duration: float, tick: Fraction) -> FrameEdges:
    ticks = np.append(ticks, ticks[-1] + round(last_duration / tick))
    order = np.arange(len(ticks))
    return FrameEdges(np.maximum.accumulate(ticks - order) + order, tick)  # every frame lasts a tick or more
