"""A programme in brief: Kopf's selection (2004), with events and what is said."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mpeg7gen.analysis.runs import runs
from mpeg7gen.analysis.summary.cuts import find_cuts
from mpeg7gen.analysis.summary.film import Film, Flags, Indices
from mpeg7gen.analysis.summary.merit import merit
from mpeg7gen.analysis.summary.pauses import speech_costs
from mpeg7gen.analysis.summary.selection import Chosen, select
from mpeg7gen.analysis.summary.stills import Stills
from mpeg7gen.analysis.summary.usable import SHORTEST_SHOT, showable, useless
from mpeg7gen.analysis.summary.wording import Transcript
from mpeg7gen.model.cues import CueKind, programme_proper
from mpeg7gen.model.keyframes import Keyframe
from mpeg7gen.model.labels import overlap, without
from mpeg7gen.model.summary import Highlight, Summary
from mpeg7gen.model.summary_settings import SummaryLength, SummaryWeights
from mpeg7gen.model.time import Span, to_ticks

_TOLERANCE = 0.048
_SHORTER_TOLERANCES = 0.2, 0.5, 0.8  # nobody asked for its length, so it gives way until no word is cut
_WIDEST_SPACING = 0.5  # seconds between possible cuts
_ROOM_TO_CHOOSE = 2  # useless shots are dropped only if this many summaries' worth remains


def summarise(film: Film, length: SummaryLength, weights: SummaryWeights) -> tuple[Summary, list[Keyframe]] | None:
    """The summary, and the keyframes for its contact sheet. None if there is no programme to show."""
    seen = [cue for cue in film.cues if cue.kind is not CueKind.TONE]  # pictures under endless tone are still shown
    programme = programme_proper(film.cues, film.media.duration) or programme_proper(seen, film.media.duration)
    if programme is None or not (shown := showable(film, programme)).any():
        return None
    parts = without(programme, film.breaks)
    spoken = (each for each in film.speech if overlap(each.span, programme))
    transcript = Transcript([each for each in spoken if not any(_mostly_in(each.span, span) for span in film.breaks)])
    sentences = [passage.span for passage in transcript.passages]
    good = shown & ~useless(film, shown, sentences)
    merits, costs = merit(film, shown, transcript.worths(), weights), speech_costs(film.voice, film.level, sentences)

    def choose(among: Flags, stretches: Indices, seconds: float, tolerance: float) -> list[Chosen]:
        slack = tolerance * seconds
        cuts = find_cuts(film, stretches, costs, min(slack, _WIDEST_SPACING))
        return select(film, cuts, merits, among, weights, length=seconds, slack=slack)

    duration = sum((part.duration for part in parts), Fraction(0))
    wanted = length.of(duration)
    if wanted >= duration:
        chosen = [Chosen(part, 1.0, cuts_a_word=False) for part in parts]
    else:
        usable = good if film.seconds_of(good) >= _ROOM_TO_CHOOSE * wanted else shown
        chosen = choose(usable, _stretches(film, usable, programme), float(wanted), _TOLERANCE)
    if not chosen:
        return None

    spans = [each.span for each in chosen]
    total = float(sum(span.duration for span in spans))
    inside = shown & film.frames_within(spans)
    stretches = _stretches(film, shown, programme) if wanted >= duration else _in_ticks(spans, film.media.tick)
    brief = max(total / 3, min(SHORTEST_SHOT, total / 2))
    tries = (
        choose(inside if inside.any() else shown, stretches, brief, tolerance) for tolerance in _SHORTER_TOLERANCES
    )
    shorter = next((found for found in tries if not any(each.cuts_a_word for each in found)), [])

    stills = Stills(film, shown, good)
    highlights = _highlights(chosen, stills)
    summary = Summary(
        highlights,
        _highlights(shorter, stills) if sum(each.span.duration for each in shorter) < total - 1e-6 else (),
        poster=stills.poster(),
        abstract=transcript.abstract(),
        keywords=transcript.keywords(),
    )
    return summary, stills.for_the_sheet([summary.poster, *(each.keyframe for each in highlights)])


def _mostly_in(span: Span, other: Span) -> bool:
    return 2 * overlap(span, other) > span.duration


def _stretches(film: Film, frames: Flags, programme: Span) -> Indices:
    ticks = np.rint(film.edges[np.array(runs(frames))] / float(film.media.tick)).astype(np.intp)
    return np.asarray(ticks.clip(*_in_ticks([programme], film.media.tick)[0]))


def _in_ticks(spans: Sequence[Span], tick: Fraction) -> Indices:
    return np.array([(to_ticks(span.start, tick), to_ticks(span.end, tick)) for span in spans])


def _highlights(chosen: Sequence[Chosen], stills: Stills) -> tuple[Highlight, ...]:
    return tuple(Highlight(each.span, round(each.relevance, 2), stills.standing_for(each.span)) for each in chosen)
