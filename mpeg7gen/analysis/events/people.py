"""What the pictures tell of who is there: one person, people together, or two who face each other across cuts."""

from collections import defaultdict
from itertools import groupby

import numpy as np

from mpeg7gen.analysis.clusters import Numbers
from mpeg7gen.analysis.coverage import Column, Coverage, edges_of
from mpeg7gen.analysis.events.film import Film
from mpeg7gen.model.media import VideoTrack
from mpeg7gen.model.regions import Face, main_face

CROWD = 6  # faces at once
PRESENTER_SHARE = 0.6
SAME_PICTURE = 0.9  # the mean likeness of any two moments
OFF_CENTRE = 0.04  # of the picture's width
MAX_SIZE_RATIO = 1.6  # of the faces in a shot and its reverse; a presenter's close and wide shots differ more


class People:
    """Each array has one value a shot."""

    def __init__(self, film: Film) -> None:
        self._film, self._clusters = film, film.clusters
        spans = [face.span for face in film.faces]
        one, two, crowd = (Coverage(spans, depth).shares(*film.edges) for depth in (1, 2, CROWD))
        self.seen: Column = one
        self.together: Column = two - crowd
        self._side, self._size = np.zeros((2, len(film.shots)))
        by_shot: defaultdict[int, list[Face]] = defaultdict(list)
        for shot, face in zip(film.shots_at(edges_of(spans)[0]).tolist(), film.faces, strict=True):
            by_shot[shot].append(face)
        for shot, faces in by_shot.items():
            self._side[shot], self._size[shot] = _side_and_size(main_face(faces), film.video)

    def shows_one_person(self, run: range) -> bool:
        """Whether the picture hardly changes, or a face fills most of the time and its picture hardly changes."""
        seconds = self._film.seconds[run]
        faced = seconds * self.seen[run]
        weights = faced if faced.sum() >= PRESENTER_SHARE * seconds.sum() else seconds
        mean = np.average(self._film.embeddings[run], axis=0, weights=weights)
        return bool(mean @ mean >= SAME_PICTURE)

    def returns(self, run: range) -> tuple[int, int]:
        """How often a face's picture comes back after another face's; and how often, of those, the two are opposed.

        By the 180 degree rule, two people who talk keep to opposite sides of the screen.
        """
        faced: Numbers = np.flatnonzero(self._size[run.start : run.stop]) + run.start
        turns = [next(shots) for _, shots in groupby(faced.tolist(), key=self._clusters.__getitem__)]
        returns = opposed = 0
        shown = set()
        for before, shot in zip([0, *turns], turns, strict=False):
            if self._clusters[shot] in shown:
                returns += 1
                sizes = sorted(self._size[[before, shot]])
                opposed += bool(self._side[before] * self._side[shot] < 0 and sizes[1] <= MAX_SIZE_RATIO * sizes[0])
            shown.add(self._clusters[shot])
        return returns, opposed


def _side_and_size(face: Face, video: VideoTrack) -> tuple[float, float]:
    """The side is -1 or 1, or 0 in the middle. Boxes are those of the frame as stored, which may lie on its side."""
    box = max(face.sightings, key=lambda sighting: sighting.span.duration).box
    across = (box.top + box.bottom) / video.height if video.rotation % 180 else (box.left + box.right) / video.width
    offset = (across - 1) / 2
    return (float(np.sign(offset)) if abs(offset) >= OFF_CENTRE else 0), box.area**0.5
