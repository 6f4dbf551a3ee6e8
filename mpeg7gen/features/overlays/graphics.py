"""When the programme's own logo or graphics are on screen, with no template for the channel.

An overlay is made of edges that outlive cuts. One that never leaves says nothing about breaks, and is passed over.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mpeg7gen.features.overlays.extractor import EDGE_SHAPE, Glances
from mpeg7gen.media.planes import Pixels

SHORTEST_ABSENCE = 12  # glances; a white logo is lost in a bright shot for less

_STEP, _MARGIN = 600, 450  # glances that are judged together, and those looked at on each side: programmes change
_CELL_HEIGHT, _CELL_WIDTH = 10, 16
_LEAST_SHARE_OF_TIME, _LEAST_SURVIVAL, _FEWEST_CUTS = 0.3, 0.55, 4
_FEWEST_EDGES, _FEWEST_EACH_WAY = 14, 3  # the border of a letterbox runs one way only
_SHOWN = 0.45  # of a cell's usual match
_FEWEST_SHOWN = 45  # glances; an advert may carry its brand for less
_RIM = 3  # pixels, where the frame's own border and tape's noise lie
_SAME_PICTURE = 0.4  # the share of edges that two glances have in common
_BATCH = 64


def graphics_shown(glances: Glances, cuts: NDArray[np.float64]) -> NDArray[np.float32]:
    """For each glance, the share of the graphics that is shown. NaN where there are none that come and go."""
    count = len(glances.times)
    after_cut = np.zeros(count + 1, bool)
    after_cut[np.searchsorted(glances.times, cuts - 1e-4)] = True
    shares = np.full(count, np.nan, np.float32)
    for start in range(0, count, _STEP):
        first = max(0, min(start - _MARGIN, count - _STEP - 2 * _MARGIN))
        stop = min(count, first + _STEP + 2 * _MARGIN)
        if after_cut[first:stop].sum() >= _FEWEST_CUTS and stop - first > _FEWEST_SHOWN + SHORTEST_ABSENCE:
            found = _shown(glances.packed_edges(first, stop), after_cut[first:stop])
            shares[start : start + _STEP] = found[start - first :][:_STEP]
    return shares


def _shown(packed: Pixels, after_cut: NDArray[np.bool_]) -> NDArray[np.float64]:
    total, weight = np.zeros(len(packed)), 0
    for edges in _overlay_cells(packed, after_cut):
        # In any texture an edge is as likely to fall as to rise, so the opposite edges cancel what chance adds.
        plane, place = np.divmod(edges, EDGE_SHAPE[1] * EDGE_SHAPE[2])
        match = _mean_bits(packed, edges) - _mean_bits(packed, (plane ^ 1) * EDGE_SHAPE[1] * EDGE_SHAPE[2] + place)
        shown = sliding_window_view(np.pad(match > _SHOWN * np.quantile(match, 0.8), 2, "edge"), 5).sum(axis=1) > 2
        if shown.sum() < _FEWEST_SHOWN or sliding_window_view(shown, SHORTEST_ABSENCE).any(axis=1).all():
            continue
        # What comes with the faster cutting may belong to the breaks, or be lost before some still background.
        if after_cut[shown].mean() < after_cut[~shown].mean():
            total, weight = total + len(edges) * shown, weight + len(edges)
    return total / weight if weight else np.full(len(packed), np.nan)


def _overlay_cells(packed: Pixels, after_cut: NDArray[np.bool_]) -> Iterator[NDArray[np.intp]]:
    later = np.flatnonzero(after_cut[1:]) + 1
    before, both = packed[later - 1], packed[later - 1] & packed[later]
    changed = np.bitwise_count(both).sum(axis=1) < _SAME_PICTURE * np.bitwise_count(before).sum(axis=1)
    met, survived = _bit_counts(before[changed]), _bit_counts(both[changed])
    lasting = _bit_counts(packed[::3]) >= _LEAST_SHARE_OF_TIME * len(packed[::3])
    lasting &= np.pad(
        np.ones(np.subtract(EDGE_SHAPE, (0, 2 * _RIM, 2 * _RIM)), bool), [(0, 0), *[(_RIM, _RIM)] * 2]
    ).ravel()
    edges = np.flatnonzero(lasting & (survived >= _FEWEST_CUTS) & (survived >= _LEAST_SURVIVAL * met))
    planes, rows, columns = np.unravel_index(edges, EDGE_SHAPE)
    cells = rows // _CELL_HEIGHT * EDGE_SHAPE[2] + columns // _CELL_WIDTH
    for cell in np.flatnonzero(np.bincount(cells) >= _FEWEST_EDGES):
        if np.bincount(planes[cells == cell] // 2, minlength=2).min() >= _FEWEST_EACH_WAY:
            yield edges[cells == cell]


def _bit_counts(packed: Pixels) -> NDArray[np.int32]:
    counts = np.zeros(8 * packed.shape[1], np.int32)
    for first in range(0, len(packed), _BATCH):
        counts += np.unpackbits(packed[first : first + _BATCH], axis=1).sum(axis=0, dtype=np.uint8)
    return counts


def _mean_bits(packed: Pixels, bits: NDArray[np.intp]) -> NDArray[np.float64]:
    return np.asarray(((packed[:, bits // 8] & (128 >> bits % 8).astype(np.uint8)) > 0).mean(axis=1))
