"""How long programmes, breaks and spots last."""

import math

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.coverage import Column

# The Erlang mixture for the programme between two breaks: each part's shape, mean in seconds, and expected share.
# The last stands for channels that break seldom or never.
ERLANGS = (2, 180.0, 0.3), (4, 540.0, 0.45), (1, 3000.0, 0.25)
ONLY_THE_LAST = 2400  # seconds after which the others have died away

SHORTEST_BREAK, LONGEST_BREAK, LONGEST_SPOT = 9.0, 600.0, 125.0

_STANDARD = {5: 0.02, 10: 0.09, 15: 0.17, 20: 0.12, 25: 0.03, 30: 0.3, 40: 0.03, 45: 0.02, 60: 0.04}
_OTHERS, _OTHERS_MEAN = 1 - sum(_STANDARD.values()), 30
# A spot is cut to the frame, or nearly, or keeps a little more: for each, the share, excess and spread in seconds.
_FITS = (0.45, 0.0, 0.07), (0.25, 0.0, 0.35), (0.3, 1.1, 0.9)


def erlang_densities(seconds: Column) -> NDArray[np.float64]:
    """A column for each part of the mixture."""
    return np.column_stack([shape / mean * _poisson(shape - 1, seconds * shape / mean) for shape, mean, _ in ERLANGS])


def erlang_survivals(seconds: Column) -> NDArray[np.float64]:
    """The chance of lasting longer, for a programme that the recording cuts off."""
    return np.column_stack(
        [sum(_poisson(count, seconds * shape / mean) for count in range(shape)) for shape, mean, _ in ERLANGS]
    )


def spot_density(seconds: Column) -> Column:
    density = _OTHERS / _OTHERS_MEAN * np.exp(-seconds / _OTHERS_MEAN)
    for length, share in _STANDARD.items():
        for part, excess, spread in _FITS:
            density = density + share * part * _normal(seconds - length - excess, spread)
    return density


def _poisson(count: int, means: Column) -> Column:
    return np.asarray(means**count * np.exp(-means) / math.factorial(count))


def _normal(offsets: Column, spread: float) -> Column:
    return np.asarray(np.exp(-((offsets / spread) ** 2) / 2) / (spread * math.sqrt(2 * math.pi)))
