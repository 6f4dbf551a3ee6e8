"""Temporal decompositions: an analysis's results as a list of timed segments."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from mpeg7gen.formats.mpeg7.elements import Element, add
from mpeg7gen.formats.mpeg7.segments import add_confidence, add_header, decompositions, segments_of
from mpeg7gen.formats.mpeg7.terms import Term, add_term, own_term
from mpeg7gen.model.time import Span


def add_decomposition(parent: Element, tag: str, analysis: str, name: str, criteria: str, **flags: bool) -> Element:
    values = {flag: str(value).lower() for flag, value in flags.items()}
    decomposition = add(parent, tag, id=name, criteria=criteria, **values)
    add_analysis_header(decomposition, analysis)
    return decomposition


def add_analysis_header(parent: Element, analysis: str) -> None:
    add(add(add_header(parent), "Instrument"), "Tool", href=own_term("Analysis", analysis).href)


def add_timeline(
    parent: Element, whole: Span, spans: Sequence[Span], analysis: str, name: str, criteria: str
) -> Element:
    """`spans` are those of the segments to come, in order."""
    gap, overlap = gap_and_overlap(whole, spans)
    return add_decomposition(parent, "TemporalDecomposition", analysis, name, criteria, gap=gap, overlap=overlap)


def gap_and_overlap(whole: Span, spans: Sequence[Span]) -> tuple[bool, bool]:
    covered = accumulate((span.end for span in spans), max, initial=whole.start)
    meetings = list(zip(covered, [*(span.start for span in spans), whole.end], strict=True))
    return any(end < start for end, start in meetings), any(end > start for end, start in meetings)


def add_segment(decomposition: Element, tag: str, name: str, unit: Term, confidence: float) -> Element:
    """The caller adds any annotations, then the time."""
    segment = add(decomposition, tag, id=name)
    add_confidence(segment, confidence)
    add_term(segment, "StructuralUnit", unit)
    return segment


def timeline_segments(parents: Iterable[Element], criteria: str) -> Iterator[Element]:
    for parent in parents:
        for decomposition in decompositions(parent, "TemporalDecomposition", criteria):
            yield from segments_of(decomposition)
