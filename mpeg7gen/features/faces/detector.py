"""Two looks at a picture: a search of all of it, then a check of each find, turned upright and evenly lit."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from mpeg7gen.features.faces.network import STRIDES, Floats, Network, boxes_of, cells_of, points_of, scores_of
from mpeg7gen.media.planes import Pixels

SEARCH_PIXELS = 384 * 216
MIN_SEARCH_SCORE = 0.35
MIN_HEIGHT = 10  # pixels, in the searched picture
MAX_FINDS = 24  # bounds the cost of a crowd
MAX_SHARED = 0.5  # of the smaller box: boxes that share more show one face
MAX_GAIN = 4  # more would raise mostly noise

CROP, FACE_IN_CROP = 64, 36
FACE = np.s_[18:46, 20:44]  # of a crop
# The look that saw the face larger counts for more: the check's weight, by the face's height in the searched picture.
CHECK_WEIGHTS = ((16, 0.85), (FACE_IN_CROP, 0.6), (2 * FACE_IN_CROP, 0.35))
CLEARLY_NOT, CLEARLY_SO = 0.5, 0.85
MAX_OFFSET = 12  # from the crop's centre to that of the face that the check finds


@dataclass(frozen=True, slots=True)
class Finds:
    """One row a possible face, in the picture's pixels."""

    boxes: Floats  # left, top, right, bottom
    points: Floats  # eyes, nose and mouth, which give the tilt; they are dropped after the check
    scores: Floats

    @property
    def tilts(self) -> Floats:
        """Degrees clockwise, from the line between the eyes' midpoint and the mouth's, which holds in profile too."""
        across, down = (self.points[:, 3:].mean(axis=1) - self.points[:, :2].mean(axis=1)).T
        return np.asarray(np.degrees(np.arctan2(-across, down)), np.float32)


def search(network: Network, picture: Pixels, pixels: int) -> Finds:
    scale = _search_scale(picture, pixels)
    small = lit(_shrunk(picture, scale))
    below, beside = (-side % STRIDES[-1] for side in small.shape[:2])
    padded = np.asarray(cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_CONSTANT), np.uint8)
    outputs = network(padded[None])[0]
    scores = scores_of(outputs)
    likely = np.flatnonzero(scores >= MIN_SEARCH_SCORE)
    outputs, scores, cells = outputs[likely], scores[likely], cells_of(*padded.shape[:2])[likely]
    boxes = boxes_of(outputs, cells)
    kept = [row for row in distinct(boxes, scores) if boxes[row, 3] - boxes[row, 1] >= MIN_HEIGHT][:MAX_FINDS]
    return Finds(boxes[kept] / scale, points_of(outputs[kept], cells[kept]) / scale, scores[kept])


def find_faces(network: Network, picture: Pixels, pixels: int = SEARCH_PIXELS) -> Finds:
    """What may be faces, scored by both looks. The search shrinks the picture to at most `pixels`."""
    finds = search(network, picture, pixels)
    heights = (finds.boxes[:, 3] - finds.boxes[:, 1]) * _search_scale(picture, pixels)
    weights = np.interp(heights, *np.transpose(CHECK_WEIGHTS)).astype(np.float32)
    return Finds(finds.boxes, finds.points, weights * check(network, picture, finds) + (1 - weights) * finds.scores)


def _search_scale(picture: Pixels, pixels: int) -> float:
    return min(1.0, math.sqrt(pixels / (picture.shape[0] * picture.shape[1])))


def check(network: Network, picture: Pixels, finds: Finds) -> Floats:
    """A second score for each find, from its crop. An open case gets the mean with that of the mirror image."""
    if not len(finds.boxes):
        return finds.scores
    crops = np.array([upright_crop(picture, box, tilt) for box, tilt in zip(finds.boxes, finds.tilts, strict=True)])
    scores = _scores_of_crops(network, crops)
    if (undecided := (scores > CLEARLY_NOT) & (scores < CLEARLY_SO)).any():
        scores[undecided] = (scores[undecided] + _scores_of_crops(network, crops[undecided, :, ::-1])) / 2
    return scores


def _scores_of_crops(network: Network, crops: Pixels) -> Floats:
    outputs = network(crops)
    boxes = boxes_of(outputs, cells_of(CROP, CROP))
    left, top, right, bottom = np.moveaxis(boxes, -1, 0)
    centred = np.maximum(abs(left + right - CROP), abs(top + bottom - CROP)) <= 2 * MAX_OFFSET
    large = np.maximum(right - left, bottom - top) >= FACE_IN_CROP / 2
    return np.asarray((scores_of(outputs) * (centred & large)).max(axis=1), np.float32)


def upright_crop(picture: Pixels, box: Floats, tilt: float) -> Pixels:
    scale = FACE_IN_CROP / float(max(box[2:] - box[:2]))
    centre = (box[:2] + box[2:]) / 2 - 0.5
    # Drawn too large and then averaged down, since a warp only samples.
    excess = 2 if scale < 2 / 3 else 1
    matrix = np.asarray(cv2.getRotationMatrix2D(centre.tolist(), float(tilt), scale * excess), np.float64)
    matrix[:, 2] += (CROP * excess - 1) / 2 - centre
    crop = cv2.warpAffine(picture, matrix, (CROP * excess, CROP * excess))
    small = _shrunk(np.asarray(crop, np.uint8), 1 / excess)
    return lit(small, small[FACE])  # a bright background must not keep a dark face dark


def distinct(boxes: Floats, scores: Floats) -> list[int]:
    """The rows that are left, best first, when each box drops the weaker ones that show the same face."""
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    kept, waiting = [], np.argsort(-scores, kind="stable")
    while len(waiting):
        best, waiting = waiting[0], waiting[1:]
        kept.append(int(best))
        sides = np.minimum(boxes[waiting, 2:], boxes[best, 2:]) - np.maximum(boxes[waiting, :2], boxes[best, :2])
        waiting = waiting[sides.clip(0).prod(axis=1) <= MAX_SHARED * np.minimum(areas[waiting], areas[best])]
    return kept


def _shrunk(picture: Pixels, scale: float) -> Pixels:
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    return np.asarray(cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)


def lit(picture: Pixels, subject: Pixels | None = None) -> Pixels:
    """Stretches the levels of a dim or faded picture, or of the part that is its `subject`, towards the full range."""
    subject = picture if subject is None else subject
    step = max(1, len(subject) // 16)
    levels = np.sort(subject[::step, ::step], axis=None, kind="stable")  # for bytes, far the quickest
    dark, bright = int(levels[len(levels) // 50]), int(levels[-1 - len(levels) // 50])
    gain = min(MAX_GAIN, 220 / max(1, bright - dark))
    if gain <= 1:
        return picture
    return np.asarray(cv2.addWeighted(picture, gain, picture, 0, -dark * gain), np.uint8)
