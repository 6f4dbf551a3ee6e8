"""Made-up evidence, and small recordings with breaks."""

from fractions import Fraction
from itertools import chain

import cv2
import numpy as np

from mpeg7gen.analysis.commercials.breaks import find_breaks
from mpeg7gen.weights.fitted import shipped_model
from tests.videos import shot_pictures

RATE = 10

SLOW = {"cut_rate": -0.9, "long_shot": 0.6, "speech": 1, "returns": 1}
FAST = {
    "offers": 0,
    "cut_rate": 0.5,
    "long_shot": 0,
    "speech_over_music": 1,
    "bright": 1,
    "varied_light": 1,
    "louder": 0.5,
}
SPOT = FAST | {"cards": 1, "returns": -1}
SPLICE = {"new_look": 1, "hush": 0.6, "ambience_change": 0.6, "card_ends": 1}
CUT = {"new_look": -0.5, "hush": -0.3, "ambience_change": -0.2}


def evidence_of(parts, marked=()):
    """Each part is its seconds and its signs. A spot lies between two splices, and cuts come every two seconds."""
    edges = np.cumsum([0, *(seconds for seconds, _ in parts)])
    evidence = {
        name: np.repeat([signs.get(name, 0.0) for _, signs in parts], np.diff(edges))
        for name in {name for _, signs in parts for name in signs}
    }
    splices = [edge for at, (_, signs) in enumerate(parts) if "cards" in signs for edge in edges[at : at + 2]]
    times = np.unique([*range(0, edges[-1], 2), *edges]).astype(float)
    for name in SPLICE:
        evidence[name] = np.where(np.isin(times, splices), SPLICE[name], CUT.get(name, 0))
    return evidence | {
        "pictured": np.ones(edges[-1], bool),
        "joins": np.column_stack([times, times]),
        "joins_seen": np.ones(len(times), bool),
        "marked": np.array(marked, float).reshape(-1, 2),
        "sentences": np.empty((0, 2)),
        "meanings": np.empty((0, 384)),
        "fullness": np.empty(0),
    }


def breaks_in(parts, marked=(), model=None):
    return find_breaks(model or shipped_model("commercials").arrays, evidence_of(parts, marked), Fraction(1, 25))


def times_of(results):
    return [(float(each.span.start), float(each.span.end)) for each in results]


def shots(count, seconds, seed, logo=None):
    for picture in shot_pictures([round(seconds * RATE)] * count, seed=seed, size=(256, 144)):
        yield cv2.putText(picture.copy(), "TV7", logo, 0, 0.5, (255, 255, 255), 2) if logo else picture


def television():
    """48 s with a logo, two spots of 15 s among half-seconds of black, and 48 s with the logo again."""
    black = [np.zeros((144, 256, 3), np.uint8)] * (RATE // 2)
    programmes = (shots(8, 6, seed, logo=(210, 20)) for seed in (1, 2))
    return chain(next(programmes), black, shots(10, 1.5, 3), black, shots(10, 1.5, 4), black, next(programmes))
