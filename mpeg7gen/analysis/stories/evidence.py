"""All that the decision needs, as plain arrays that no fitted model has had a part in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.clusters import seconds_of
from mpeg7gen.analysis.coverage import Coverage, edges_of
from mpeg7gen.analysis.stories.anchors import SAME_SET
from mpeg7gen.analysis.stories.categories import ANCHORS
from mpeg7gen.analysis.stories.programme import Column, Programme, ScreenLine
from mpeg7gen.analysis.stories.screen import NEWS_WORD, Banners, same_words
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory
from mpeg7gen.model.cues import programme_proper
from mpeg7gen.model.languages import base_language
from mpeg7gen.model.sound import SoundKind
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import Arrays

BY_SENTENCE = ("sentences", "sentence_times", "meanings")

_PLACE_SHOTS, _PLACE_SECONDS = 5, 45  # how far to look on either side of a cut
_SAME_PLACE, _OTHER_PLACE = 0.85, 0.55  # likeness
_COLOR_WEIGHT = 0.35
_HEADLINE_MEMORY, _ILLEGIBLE_MEMORY = 90, 15  # seconds
_SHORTEST_PAUSE = 0.4
_IN_THE_STUDIO = (*ANCHORS, ShotCategory.PROGRAMME_LOGO, ShotCategory.COMMERCIAL)


def gather_evidence(programme: Programme, banners: Banners, categories: Sequence[CategorisedShot]) -> Arrays:
    """Tables have one row a thing, which begins with its start and its end in seconds."""
    sentences, weighed = programme.sentences, slice(len(programme.meanings))
    languages = Counter(base_language(each.language or "") for each in programme.transcript)
    has_pictures = len(programme.shots) > 1 or bool(programme.keyframes)
    shots = _shots(programme, banners, categories) if has_pictures else np.zeros((0, 5))
    return {
        "duration": np.array(float(programme.media.duration)),
        "language": np.array(max(languages, key=languages.__getitem__, default="")),
        "sentences": np.array(sentences.texts[weighed], str),
        "sentence_times": np.column_stack([sentences.starts, sentences.ends])[weighed],
        "meanings": programme.meanings.astype(np.float16),
        "shots": shots,  # whether a gradual transition leads to it, how new its place is, and how new its graphics
        "categories": np.array([each.category.value for each in categories][: len(shots)], str),
        "headlines": _headlines(banners.headlines),  # whether it differs from those before
        "news_marks": _table((line.start, line.end) for line in programme.lines if _is_news_mark(line)),
        "pauses": _pauses(programme),  # the share that is music
        "asides": np.column_stack(edges_of(sorted([*programme.breaks, *_around_the_programme(programme)]))),
    }


def without_words(evidence: Arrays) -> Arrays:
    return evidence | {name: evidence[name][:0] for name in BY_SENTENCE}


def _table(rows: Iterable[Sequence[float]], columns: int = 2) -> NDArray[np.float64]:
    return np.array(list(rows), float).reshape(-1, columns)


def _is_news_mark(line: ScreenLine) -> bool:
    return line.end - line.start >= 0.9 and len(line.words) <= 25 and bool(NEWS_WORD.search(line.words))


def _around_the_programme(programme: Programme) -> list[Span]:
    """Bars, leader and black, unless there is talk over them."""
    duration = programme.media.duration
    proper = programme_proper(programme.cues, duration)
    ends = [Span(Fraction(0), proper.start), Span(proper.end, duration)] if proper else []
    said = Coverage(each.span for each in programme.transcript)
    return [span for span in ends if span.duration > 2 and said.shares(*edges_of([span]))[0] < 0.3]


def _shots(programme: Programme, banners: Banners, categories: Sequence[CategorisedShot]) -> NDArray[np.float64]:
    """They meet in the middle of a transition."""
    starts, ends = seconds_of(programme.shots)
    edges = np.concatenate([starts[:1], (ends[:-1] + starts[1:]) / 2, ends[-1:]])
    gradual = np.append(False, starts[1:] > ends[:-1])
    outside = np.array([each.category not in _IN_THE_STUDIO for each in categories])
    places = _new_places(programme, edges, outside)
    if programme.likeness is not None:  # between two anchor shots, whether it is another camera
        looks, is_anchor = programme.likeness.embeddings, np.array([each.category in ANCHORS for each in categories])
        between = np.flatnonzero(is_anchor[1:] & is_anchor[:-1])
        places[between + 1] = np.einsum("ij,ij->i", looks[between], looks[between + 1]) < SAME_SET
    return np.column_stack([edges[:-1], edges[1:], gradual, places, _new_graphics(banners.fixtures, edges[:-1])])


def _new_places(programme: Programme, edges: Column, outside: NDArray[np.bool_]) -> Column:
    """How unlike the footage after each cut is to that before it, from 0 to 1. The studio is passed over."""
    novelty = np.full(len(outside), 0.5)
    if (likeness := programme.likeness) is None:
        return novelty
    footage = np.flatnonzero(outside & likeness.pictured)
    views = np.hstack([likeness.embeddings * (1 - _COLOR_WEIGHT) ** 0.5, likeness.colors * _COLOR_WEIGHT**0.5])
    for shot, at in enumerate(np.searchsorted(footage, np.arange(len(outside)))):
        before, after = footage[max(0, at - _PLACE_SHOTS) : at], footage[at : at + _PLACE_SHOTS]
        before = before[edges[before + 1] > edges[shot] - _PLACE_SECONDS]
        after = after[edges[after] < edges[shot] + _PLACE_SECONDS]
        if len(before) and len(after):
            alike = views[before] @ views[after].T
            novelty[shot] = (_SAME_PLACE - (alike.max() + alike[-1, 0]) / 2) / (_SAME_PLACE - _OTHER_PLACE)
    return novelty.clip(0, 1)


def _new_graphics(fixtures: Sequence[ScreenLine], cuts: Column) -> Column:
    """1 where the logos and clocks in the corners give way to others, and -1 where one stays on across the cut."""
    starts, ends = _table((line.start, line.end) for line in fixtures if line.end - line.start >= 4).T
    starts, ends = np.sort(starts), np.sort(ends)
    staying = np.searchsorted(starts, cuts - 1.5) - np.searchsorted(ends, cuts + 1.5)
    come, gone = (np.searchsorted(times, cuts + 1.5) - np.searchsorted(times, cuts - 1.5) for times in (starts, ends))
    return np.where(staying > 0, -1.0, (np.minimum(come, 1) + np.minimum(gone, 1)) / 2)


def _headlines(headlines: Sequence[ScreenLine]) -> NDArray[np.float64]:
    rows = []
    for number, line in enumerate(headlines):
        memory = _HEADLINE_MEMORY if line.is_trusted else _ILLEGIBLE_MEMORY
        recent = [each for each in headlines[max(0, number - 3) : number] if line.start - each.end < memory]
        rows.append((line.start, line.end, not any(same_words(line, each) for each in recent)))
    return _table(rows, 3)


def _pauses(programme: Programme) -> NDArray[np.float64]:
    gaps = _table((one[1], other[0]) for one, other in pairwise(programme.voice) if other[0] - one[1] > _SHORTEST_PAUSE)
    music = Coverage(each.span for each in programme.sound if each.kind is SoundKind.MUSIC)
    return np.column_stack([gaps, music.shares(*gaps.T)])
