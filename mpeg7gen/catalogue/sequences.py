"""What the search by structure filters on (Lehane et al., 2007, section 4.3)."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mpeg7gen.catalogue.pictures import Pictures, seconds
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.scenes import EventKind, Machine, Structure

# The events that were detected can be filtered like any machine's sequences.
MACHINES = tuple(each.value for each in (*Machine, *EventKind))
_PICTURES = 4


class MeasuredSequence(NamedTuple):
    """A measure is None where its analysis did not run."""

    machine: str
    start: float
    end: float
    shots: int
    speech: float | None  # per cent of the time
    music: float | None
    camera: float | None  # per cent of the time in which it moves
    motion: float | None  # MPEG-7's intensity, 1 to 5
    cutting: float  # shots a minute
    repetition: float  # per cent of the shots that return to an earlier picture: the paper's CS ratio, taken from 1
    pictures: str  # a JSON list


def sequences_of(description: Description, pictures: Pictures) -> Iterator[MeasuredSequence]:
    structure = description.structure or Structure()
    starts = [seconds(shot.span.start) for shot in structure.shots]
    lengths = [seconds(shot.span.end) - start for shot, start in zip(structure.shots, starts, strict=True)]
    runs = [(each.machine.value, each.span) for each in structure.sequences]
    runs += [(event.kind.value, event.span) for event in found(description.events)]
    for machine, span in runs:
        start, end = seconds(span.start), seconds(span.end)
        inside = slice(bisect_left(starts, start), bisect_left(starts, end))
        if not (shots := structure.shots[inside]):
            continue
        weights = lengths[inside]
        yield MeasuredSequence(
            machine,
            start,
            end,
            len(shots),
            speech=_mean([100 * shot.sound.speech if shot.sound else None for shot in shots], weights),
            music=_mean(
                [100 * (shot.sound.music + shot.sound.quiet_music) if shot.sound else None for shot in shots], weights
            ),
            camera=_mean([None if shot.static is None else 100 * (1 - shot.static) for shot in shots], weights),
            motion=_mean([shot.activity for shot in shots], weights),
            cutting=round(60 * len(shots) / (end - start), 1),
            repetition=round(100 * (1 - len({shot.cluster for shot in shots}) / len(shots)), 1),
            pictures=json.dumps(pictures.across(span, _PICTURES)),
        )


def _mean(values: Sequence[float | None], weights: Sequence[float]) -> float | None:
    known = [(value, weight) for value, weight in zip(values, weights, strict=True) if value is not None]
    total = sum(weight for _, weight in known)
    return round(sum(value * weight for value, weight in known) / total, 1) if total else None
