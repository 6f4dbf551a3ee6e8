"""The rules about time and place that no schema can express. They hold for every analysis."""

from collections.abc import Iterator
from fractions import Fraction

from mpeg7gen.formats.mpeg7 import regions
from mpeg7gen.formats.mpeg7.analyses import events, scenes, shots
from mpeg7gen.formats.mpeg7.elements import Element, Fault, M, children
from mpeg7gen.formats.mpeg7.media_information import read_video
from mpeg7gen.formats.mpeg7.segments import SEGMENT_TAGS, is_a, read_ticks
from mpeg7gen.formats.mpeg7.timelines import timeline_segments
from mpeg7gen.model.regions import boxes_meet

_TEMPORAL = M + "TemporalDecomposition"
_DESCRIPTOR = M + "VisualDescriptor"  # holds the camera's moves
_HOLDERS = (_TEMPORAL, M + "MediaSourceDecomposition", _DESCRIPTOR)


def time_faults(programme: Element) -> Iterator[Fault]:
    yield from _faults_under(programme, *read_ticks(programme))
    for decomposition in programme.iter(M + regions.DECOMPOSITION):
        yield from _region_faults(decomposition, programme)
    edges = {edge for segment in timeline_segments([programme], shots.CRITERIA) for edge in read_ticks(segment)}
    for criteria in (scenes.CRITERIA, events.CRITERIA):
        for segment in timeline_segments([programme], criteria):
            if not is_a(segment, scenes.STORY) and not edges.issuperset(read_ticks(segment)):
                yield Fault(segment, "a scene or event must start and end on the edge of a shot or transition")


def _faults_under(parent: Element, first: int, stop: int) -> Iterator[Fault]:
    for holder in parent.iterchildren(_HOLDERS):
        timed = [(segment, *read_ticks(segment)) for segment in holder.iterchildren(*SEGMENT_TAGS, M + "Segment")]
        yield from _order_faults(timed, first, stop, apart=holder.tag == _DESCRIPTOR)
        for segment, start, end in timed:
            yield from _faults_under(segment, start, end)
        if holder.tag == _TEMPORAL:
            yield from _coverage_faults(holder, timed, first, stop)


def _order_faults(timed: list[tuple[Element, int, int]], first: int, stop: int, *, apart: bool) -> Iterator[Fault]:
    previous_start = previous_end = 0
    for segment, start, end in timed:
        if start < first or end > stop:
            yield Fault(segment, f"the segment ({start} to {end}) lies outside its parent ({first} to {stop})")
        if start < previous_start:
            yield Fault(segment, f"the segment at tick {start} is listed after one at tick {previous_start}")
        elif apart and start < previous_end:
            yield Fault(segment, f"two segments share ticks {start} to {min(previous_end, end)}")
        previous_start, previous_end = start, end


def _region_faults(decomposition: Element, programme: Element) -> Iterator[Fault]:
    video, whole = read_video(programme), read_ticks(programme)
    spans, sightings = [], []
    for region in children(decomposition, "MovingRegion"):
        timed = [(each, *read_ticks(each)) for each in regions.trajectories_of(region)]
        yield from _order_faults(timed, *whole, apart=True)
        spans.append((region, timed[0][1], timed[0][1]))
        for trajectory, _, _ in timed:
            sightings.append(regions.read_sighting(trajectory, Fraction(1)))
            box = sightings[-1].box
            if video is None or box.right > video.width or box.bottom > video.height:
                yield Fault(trajectory, "the box lies outside the frame")
    yield from _order_faults(spans, *whole, apart=False)
    if _is_true(decomposition, "overlap") != boxes_meet(sightings):
        yield Fault(decomposition, "overlap must be true exactly when two boxes intersect at the same tick")


def _is_true(decomposition: Element, flag: str) -> bool:
    return decomposition.get(flag, "").strip() in ("true", "1")


def _coverage_faults(
    decomposition: Element, timed: list[tuple[Element, int, int]], first: int, stop: int
) -> Iterator[Fault]:
    seen: dict[str, list[Fault]] = {"gap": [], "overlap": []}
    covered, segment = first, decomposition
    for segment, start, end in sorted(timed, key=lambda each: each[1]):
        if start > covered:
            seen["gap"].append(Fault(segment, f"no segment covers ticks {covered} to {start}"))
        elif first < covered > start:
            seen["overlap"].append(Fault(segment, f"two segments share ticks {start} to {min(covered, end)}"))
        covered = max(covered, end)
    if covered < stop:
        seen["gap"].append(Fault(segment, f"no segment covers ticks {covered} to {stop}"))

    must_tile = decomposition.get("criteria", "").strip() == shots.CRITERIA
    for flag, faults in seen.items():
        declared = _is_true(decomposition, flag)
        if must_tile or not declared:
            yield from faults
        if declared and not faults:
            yield Fault(decomposition, f"{flag} is true, but the segments have no {flag}")
