"""The six block-level audio patterns that Ionescu et al. (2011) use, on fewer bands and from excerpts of the sound."""

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.features.sound.spectra import HERTZ_A_BIN, WIDTH, band_means, spectra
from mpeg7gen.features.sound.spool import STEP
from mpeg7gen.media.sound_decoder import Samples

Floats = NDArray[np.float32]

EXCERPT_STEPS = 128
EXCERPT_SECONDS = EXCERPT_STEPS * STEP
PATTERNS_SIZE = 474

_BAND_COUNT, _CONTRAST_BANDS = 24, 6
_EDGES = np.geomspace(100, 7000, _BAND_COUNT + 1).round().astype(int).tolist()  # a quarter of an octave apart
_BANDS = band_means(np.arange(WIDTH // 2 + 1) * HERTZ_A_BIN, _EDGES)
_CONTRAST_BINS = (np.array(_EDGES[:: _BAND_COUNT // _CONTRAST_BANDS]) / HERTZ_A_BIN).astype(int)
_BEATS = band_means(np.arange(EXCERPT_STEPS // 2 + 1, dtype=float), [1, 2, 3, 5, 8, 12, 19, 29, 44])  # 0.24 to 10 Hz
_RANGE = 1e-7  # power below this share of the loudest is noise
_ONSET_STEPS = 2


def excerpt_spectrum(samples: Samples) -> Floats:
    """For each step, the bands' levels in dB about the excerpt's mean, then the contrast of peak and valley."""
    power = np.abs(spectra(samples)) ** 2
    power = np.resize(power, (EXCERPT_STEPS, power.shape[1])) + power.max() * _RANGE + 1e-20  # a short one repeats
    levels = 10 * np.log10(power @ _BANDS)
    peaks, valleys = (
        extreme.reduceat(power[:, : _CONTRAST_BINS[-1]], _CONTRAST_BINS[:-1], axis=1)
        for extreme in (np.maximum, np.minimum)
    )
    return np.hstack([levels - levels.mean(), 10 * np.log10(peaks / valleys)], dtype=np.float32)


def block_patterns(excerpts: Floats) -> Floats:
    """From (excerpts, steps, values): each pattern is measured in every block, and summed up over the blocks."""
    levels, contrast = np.split(excerpts, [_BAND_COUNT], axis=2)
    onsets = np.maximum(0, levels - np.roll(levels, _ONSET_STEPS, axis=1))
    onset_blocks = _sorted_blocks(onsets, 16)
    wide = (levels[..., ::2] + levels[..., 1::2]).swapaxes(1, 2) / 2
    wide -= wide.mean(axis=2, keepdims=True)
    shapes = wide / np.maximum(np.linalg.norm(wide, axis=2, keepdims=True), 1e-3)
    patterns = (
        np.quantile(_sorted_blocks(levels, 4), 0.9, axis=0),  # spectral: timbre
        np.quantile(onset_blocks, 0.9, axis=0),  # delta spectral: the strength of onsets
        onset_blocks.std(axis=0),  # variance delta spectral
        np.quantile(np.abs(np.fft.rfft(wide, norm="forward")) @ _BEATS, 0.6, axis=0),  # logarithmic fluctuation
        np.median(shapes @ shapes.swapaxes(1, 2), axis=0)[np.triu_indices(wide.shape[1], 1)],  # correlation
        np.quantile(_sorted_blocks(contrast, 32), 0.1, axis=0),  # spectral contrast: tones against noise
    )
    return np.concatenate([pattern.ravel() for pattern in patterns], dtype=np.float32)


def _sorted_blocks(values: Floats, steps: int) -> Floats:
    """Sorting each band forgets when in the block things happen. Four ranks are kept, up to the highest."""
    return np.sort(values.reshape(-1, steps, values.shape[2]), axis=1)[:, steps // 4 - 1 :: steps // 4]
