"""Scores the genres of many programmes."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

Ranked = Mapping[str, float]  # one programme's genres with their confidences, best first


def average_precisions(found: Sequence[Ranked], true: Sequence[Collection[str]]) -> dict[str, float]:
    """For each true genre, of the programmes ranked by their confidence in it. One not given it is never reached."""
    precisions = {}
    for genre in sorted({genre for genres in true for genre in genres}):
        ranked = [(ours[genre], genre in theirs) for ours, theirs in zip(found, true, strict=True) if genre in ours]
        seen, right, area = 0, 0, 0.0
        for _, tied in groupby(sorted(ranked, reverse=True), key=lambda each: each[0]):
            hits = [is_right for _, is_right in tied]  # together, so that the order of the files does not count
            seen, right = seen + len(hits), right + sum(hits)
            area += sum(hits) * right / seen
        precisions[genre] = area / sum(genre in genres for genres in true)
    return precisions


def first_genres(found: Sequence[Ranked], true: Sequence[Collection[str]]) -> list[bool]:
    """For each programme that was given a genre, whether its first is right."""
    return [max(ours, key=ours.__getitem__) in theirs for ours, theirs in zip(found, true, strict=True) if ours]
