"""Whether the talk holds together across the start of each sentence, by its meaning and by its words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.stories.programme import Column, Vectors
from mpeg7gen.analysis.summary.terms import terms_of
from mpeg7gen.features.directions import unit

_PASSAGE_BYTES = (100, 250, 600, 1500)
_FULL_SENTENCE = 120  # bytes: a shorter one counts for less
_CHAIN_SECONDS = (20, 60, 150)
_STEM = 6  # letters


def shifted(values: NDArray[Any], by: int) -> NDArray[Any]:
    """Each row is replaced by the one `by` rows later. The first and last rows stand in beyond the ends."""
    return values[np.clip(np.arange(len(values)) + by, 0, len(values) - 1)]


def meaning_cohesion(meanings: Vectors, sizes: Column) -> dict[str, Column]:
    """Likeness of what lies on either side. `meanings` are unit vectors from which the usual meaning is taken out."""
    count, at = len(sizes), np.arange(len(sizes))
    weighted = meanings * np.minimum(sizes, _FULL_SENTENCE)[:, None] / _FULL_SENTENCE
    sums, said = np.vstack([np.zeros(meanings.shape[1]), weighted.cumsum(axis=0)]), np.append(0, sizes.cumsum())
    cues = {}
    for reach in _PASSAGE_BYTES:
        first = np.maximum(0, np.searchsorted(said, said[at] - reach, "right") - 1)
        stop = np.minimum(count, np.searchsorted(said, said[at] + reach))
        before, after = unit(sums[at] - sums[first]), unit(sums[stop] - sums[at])
        across = cues[f"across {reach}"] = _dot(before, after)
        cues[f"dip {reach}"] = _dip(across)
        cues[f"least {reach}"] = across - np.minimum(shifted(across, 1), shifted(across, -1))
        if reach in _PASSAGE_BYTES[1:3]:
            # To which side do the two sentences at the boundary lean?
            later = unit(sums[np.minimum(count, np.maximum(stop, at + 2))] - sums[at + 1])
            earlier = unit(sums[np.maximum(0, at - 1)] - sums[np.maximum(0, np.minimum(first, at - 2))])
            last = shifted(meanings, -1)
            cues[f"next back {reach}"], cues[f"next on {reach}"] = _dot(meanings, before), _dot(meanings, later)
            cues[f"last back {reach}"], cues[f"last on {reach}"] = _dot(last, earlier), _dot(last, after)
    pairs = np.column_stack([_dot(meanings, shifted(meanings, -back)) * (at >= back) for back in range(1, 9)])
    for reach in (3, 8):
        closest = [shifted(pairs[:, on:reach].max(axis=1), on) for on in range(min(reach, 4))]
        cues[f"closest {reach}"] = np.max(closest, axis=0)
    return cues


def word_cohesion(texts: Sequence[str], starts: Column, language: str) -> dict[str, Column]:
    """A chain is a word that is said again within some time. Stories begin chains, and few run across their edges."""
    uses = defaultdict(list)
    for number, text in enumerate(texts):
        for stem in {word[:_STEM] for term in terms_of(text, language) for word in term.spelling.lower().split()}:
            uses[stem].append(number)
    sentences = np.array([number for numbers in uses.values() for number in numbers], np.intp)
    same_word = np.diff(np.repeat(np.arange(len(uses)), [len(numbers) for numbers in uses.values()])) == 0

    def tally(chosen: NDArray[np.bool_]) -> Column:
        return np.bincount(sentences[chosen], minlength=len(texts)).astype(float)

    cues = {}
    for reach in _CHAIN_SECONDS:
        linked = same_word & (np.diff(starts[sentences]) < reach)
        back, on = np.append(False, linked)[: len(sentences)], np.append(linked, False)[: len(sentences)]
        running = cues[f"chains {reach}"] = np.log1p(np.append(0, (tally(on) - tally(back)).cumsum()[:-1]))
        cues[f"chain dip {reach}"] = _dip(running)
        for by in (-1, 0, 1):
            cues[f"begun {reach} {by}"] = shifted(np.log1p(tally(on & ~back)), by)
        cues[f"repeated {reach}"] = np.log1p(tally(back))
        cues[f"ended {reach}"] = shifted(np.log1p(tally(back & ~on)), -1)
        cues[f"carried {reach}"] = shifted(np.log1p(tally(on)), -1)
    return cues


def _dot(one: NDArray[Any], other: NDArray[Any]) -> Column:
    return np.asarray(np.einsum("ij,ij->i", one, other), float)


def _dip(values: Column) -> Column:
    return np.asarray(values - np.mean([shifted(values, by) for by in (-3, -2, -1, 1, 2, 3)], axis=0))
