"""Turns what we know of our genres towards an archive's own terms, which have only a line of description each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.genres.knowledge import UNNAMED, Floats, Knowledge
from mpeg7gen.features.directions import unit

# Cosines between texts. Any two rare words lie close together, so a term alone must be closer than a line.
_SAME_TERM, _SAME_LINE, _RELATED, _COVERED = 0.92, 0.74, 0.45, 0.5
# Our other genres stay as unnamed rivals, so that a programme which fits none of the terms gets none. The terms were
# chosen for this archive, so they are likelier; and more so than the wider genre of ours that one is a kind of.
_RIVAL, _WIDER_RIVAL = -0.7, -4


def adapted(ours: Knowledge, spellings: Sequence[str], terms: Floats, in_words: Floats, shown: Floats) -> Knowledge:
    """A term that means one of our genres takes its place. Any other is added, with our descriptions that it covers.

    `terms` and `in_words` are the terms and their lines in the space of words, `shown` the lines in that of pictures.
    """
    count = len(ours.terms)
    by_term, by_line = (_likeness_to_genres(vectors, ours) for vectors in (terms, in_words))
    places = _places(np.where(by_term >= _SAME_TERM, 1 + by_term, by_line), count)
    is_new = places >= count
    likeness = by_line[is_new]
    nearest = np.where(likeness.max(axis=1) >= _RELATED, likeness.argmax(axis=1), 0)
    models = np.concatenate([np.arange(count), nearest])  # for each genre, the one of ours whose signs it has

    names = np.full(len(models), UNNAMED, object)
    names[places] = spellings
    handicaps = np.where(np.isin(np.arange(len(models)), nearest[nearest > 0]), _WIDER_RIVAL, _RIVAL)
    signs = ours.signs[:, models]
    signs[0] = np.where(names == UNNAMED, signs[0], np.maximum(0, signs[0]))  # no term of the archive's is rare there

    def owners(vectors: Floats, before: Floats) -> Floats:
        covers = _likeness(in_words, vectors, ours.usual_words) * is_new[:, None]
        after = np.where(covers.max(axis=0) >= _COVERED, places[covers.argmax(axis=0)], before)
        return np.concatenate([after, places], dtype=np.float32)

    return replace(
        ours,
        terms=names.astype(str),
        factual=ours.factual[models],
        subject=np.concatenate([ours.subject, np.where(nearest > 0, ours.subject[nearest], 1)]),
        signs=signs,
        handicaps=np.where(names == UNNAMED, handicaps, 0).astype(np.float32),
        shows=np.vstack([ours.shows, shown]),
        shows_in_words=np.vstack([ours.shows_in_words, in_words]),
        shows_of=owners(ours.shows_in_words, ours.shows_of),
        says=np.vstack([ours.says, in_words]),
        says_of=owners(ours.says, ours.says_of),
    )


def _likeness_to_genres(vectors: Floats, ours: Knowledge) -> Floats:
    """(vectors, genres): to the nearest of each genre's names."""
    owns = ours.names_of[:, None] == np.arange(len(ours.terms))
    likeness = _likeness(vectors, ours.names_in_words, ours.names_in_words.mean(axis=0))
    return np.asarray((likeness[:, :, None] * owns).max(axis=1))


def _likeness(some: Floats, others: Floats, usual: Floats) -> Floats:
    return unit(some - usual) @ unit(others - usual).T


def _places(likeness: Floats, count: int) -> NDArray[np.intp]:
    """Each term's genre: one of the `count` of ours if no other term also means that one, or else a new one."""
    best = np.where(likeness.max(axis=1) >= _SAME_LINE, likeness.argmax(axis=1), -1)
    is_new = (best < 0) | (np.bincount(best + 1)[best + 1] > 1)
    return np.where(is_new, count + np.cumsum(is_new) - 1, best)
