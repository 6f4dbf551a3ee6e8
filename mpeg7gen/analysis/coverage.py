"""How much of any stretch of time a set of spans covers."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mpeg7gen.model.time import Span

Column = NDArray[np.float64]
Flags = NDArray[np.bool_]


def edges_of(spans: Iterable[Span]) -> tuple[Column, Column]:
    """The starts and the ends, in seconds."""
    edges = np.array([(float(span.start), float(span.end)) for span in spans]).reshape(-1, 2)
    return edges[:, 0], edges[:, 1]


class Coverage:
    """Covered is where at least `depth` of the spans overlap. They may come in any order."""

    def __init__(self, spans: Iterable[Span], depth: int = 1) -> None:
        starts, ends = edges_of(spans)
        times = np.concatenate([[0], starts, ends])
        order = times.argsort(kind="stable")
        open_spans = np.concatenate([[0], np.ones(len(starts)), -np.ones(len(ends))])[order].cumsum()
        self._times = times[order]
        self._totals = np.concatenate([[0], np.cumsum(np.diff(self._times) * (open_spans[:-1] >= depth))])

    def seconds(self, starts: ArrayLike, ends: ArrayLike) -> Column:
        until_start, until_end = (np.interp(np.asarray(at, float), self._times, self._totals) for at in (starts, ends))
        return np.asarray(until_end - until_start)

    def shares(self, starts: ArrayLike, ends: ArrayLike) -> Column:
        return np.asarray(self.seconds(starts, ends) / np.subtract(ends, starts)).clip(0, 1)
