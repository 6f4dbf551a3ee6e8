"""The part that each shot plays in a bulletin. It shares its kind of label with the framing, and comes first."""

from collections.abc import Sequence

from mpeg7gen.formats.mpeg7.analyses.shots import ShotFinder, shot_segments
from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.segments import add_label, labels, read_span
from mpeg7gen.formats.mpeg7.terms import own_term, read_own_term
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory
from mpeg7gen.model.regions import Framing


def write(categories: Sequence[CategorisedShot], writing: Writing) -> None:
    shots = ShotFinder(writing)
    for each in categories:
        shot = shots.at(each.span.start, "shot category")
        add_label(shot, "shotCategory", own_term("ShotCategory", each.category), each.confidence)


def read(reading: Reading) -> tuple[CategorisedShot, ...]:
    return tuple(
        CategorisedShot(read_span(shot, reading.tick), category, confidence)
        for shot in shot_segments(reading.programme)
        for term, confidence in labels(shot, "shotCategory")
        if (category := read_own_term(term, "ShotCategory", _unless_framing))
    )


def _unless_framing(name: str) -> ShotCategory | None:
    return None if name in tuple(Framing) else ShotCategory(name)
