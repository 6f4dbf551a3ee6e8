"""Commercial breaks, each with its spots."""

from itertools import count

from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.elements import Element
from mpeg7gen.formats.mpeg7.segments import add_time, read_confidence, read_span, require_unit
from mpeg7gen.formats.mpeg7.terms import own_criteria, own_term
from mpeg7gen.formats.mpeg7.timelines import add_segment, add_timeline, timeline_segments
from mpeg7gen.model.broadcast import Break, Spot

BREAKS, SPOTS = own_criteria("commercials"), own_criteria("spots")
BREAK, SPOT = own_term("Commercial", "break"), own_term("Commercial", "spot")


def write(breaks: tuple[Break, ...], writing: Writing) -> None:
    spans, spot_numbers = [each.span for each in breaks], count(1)
    timeline = add_timeline(writing.programme, writing.whole, spans, "commercials", "commercials", BREAKS)
    for number, each in enumerate(breaks, 1):
        segment = add_segment(timeline, "AudioVisualSegment", f"break-{number}", BREAK, each.confidence)
        add_time(segment, each.span, writing.tick)
        if each.spots:
            spans = [spot.span for spot in each.spots]
            spots = add_timeline(segment, each.span, spans, "commercials", f"break-{number}-spots", SPOTS)
            for spot in each.spots:
                added = add_segment(spots, "AudioVisualSegment", f"spot-{next(spot_numbers)}", SPOT, spot.confidence)
                add_time(added, spot.span, writing.tick)


def read(reading: Reading) -> tuple[Break, ...]:
    return tuple(_read_break(segment, reading) for segment in timeline_segments([reading.programme], BREAKS))


def _read_break(segment: Element, reading: Reading) -> Break:
    require_unit(segment, BREAK)
    spots = []
    for spot in timeline_segments([segment], SPOTS):
        require_unit(spot, SPOT)
        spots.append(Spot(read_span(spot, reading.tick), read_confidence(spot)))
    return Break(read_span(segment, reading.tick), read_confidence(segment), tuple(spots))
