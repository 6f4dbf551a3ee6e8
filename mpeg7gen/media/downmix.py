"""Any channels as stereo."""

from collections.abc import Sequence

import numpy as np

from mpeg7gen.media.sound_decoder import Samples

_SIDES = {"L": (1.0, 0.0), "R": (0.0, 1.0), "C": (0.707, 0.707), "-": (0.0, 0.0)}
_UNNAMED_ORDER = {2: "LR", 4: "LRLR", 5: "LRCLR", 6: "LRC-LR"}  # that of SMPTE and the EBU
_SURROUND_GAIN = 0.707


def stereo_gains(names: Sequence[str]) -> Samples:
    """Shape (channels, 2), as in ITU-R BS.775. Mono tracks and numbered channels are placed by their order."""
    if all(name == "FC" or name.isdigit() for name in names):
        sides = _UNNAMED_ORDER.get(len(names), "C" * len(names))
    else:
        sides = "".join("-" if "LFE" in name else "L" if "L" in name else "R" if "R" in name else "C" for name in names)
    if not {"L", "R"} <= set(sides):
        return np.ones((len(names), 2), np.float32)
    gains = [
        np.multiply(_SIDES[side], _SURROUND_GAIN if side in "LR" and side in sides[:number] else 1)
        for number, side in enumerate(sides)
    ]
    return np.array(gains, np.float32)
