"""The stretches in which evidence outweighs what speaks against it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mpeg7gen.analysis.coverage import Column


@dataclass(frozen=True, slots=True)
class Candidate:
    shots: range
    odds: float  # log odds that it is an event


def stretches(evidence: Column, parts: Iterable[range], *, patience: float) -> Iterator[range]:
    """Each runs to the peak of its running sum, and is over once that sum is spent or has fallen by `patience`.

    This is a state machine whose steps are as large as the evidence.
    """
    for part in parts:
        first = stop = part.start
        total = peak = 0.0
        for index in part:
            total += evidence[index]
            if total > peak:
                peak, stop = total, index + 1
            elif total <= max(0, peak - patience):
                if peak:
                    yield range(first, stop)
                first, total, peak = index + 1, 0.0, 0.0
        if peak:
            yield range(first, stop)
