"""Small copies of a decoded picture, made without converting the whole of it."""

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange
from cv2.typing import MatLike
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 64, 36

_LARGEST_COPY = 640  # pixels across, of a frame that has to be converted before it can be read

_PLANAR_DEPTHS = {
    f"{family}{subsampling}p{suffix}": depth
    for family in ("yuv", "yuvj", "yuva")
    for subsampling in (410, 411, 420, 422, 440, 444)
    for suffix, depth in (("", 8), ("10le", 10), ("12le", 12), ("16le", 16))
}


class Planes:
    """A frame's Y, Cb and Cr, as stored (neither turned nor stretched), read in video range: black 16, white 235."""

    def __init__(self, frame: av.VideoFrame, blanking: float = 0) -> None:
        name = frame.format.name
        if name not in _PLANAR_DEPTHS:
            name = "yuv444p"
            scale = min(1, _LARGEST_COPY / frame.width)
            size = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
            frame = frame.reformat(*size, name, interpolation="FAST_BILINEAR", dst_color_range=ColorRange.MPEG)
        self._planes = frame.planes
        self._blanking = blanking
        self._depth = _PLANAR_DEPTHS[name]
        self._full_range = frame.color_range == ColorRange.JPEG or name.startswith("yuvj")

    def thumbnail(self) -> Pixels:
        """Shape (54, 64): 36 rows of Y, then 18 rows with Cb on the left and Cr on the right."""
        width, height = THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT
        thumbnail = np.empty((height * 3 // 2, width), np.uint8)
        thumbnail[:height] = self.shrink(0, width, height, halvings=2)
        thumbnail[height:, : width // 2] = self.shrink(1, width // 2, height // 2)
        thumbnail[height:, width // 2 :] = self.shrink(2, width // 2, height // 2)
        return thumbnail

    def shrink(self, channel: int, width: int, height: int, *, halvings: int = 1) -> Pixels:
        """Samples a grid and halves it, so that the cost follows the size asked for and not the frame's."""
        plane = self._planes[channel]
        rows = rows_of(plane, np.uint8 if self._depth == 8 else np.uint16)[round(plane.height * self._blanking) :]
        if halvings > 1 and 2 * (width << halvings) <= plane.width <= 4 * (width << halvings):
            # Halving is so much quicker than sampling that at this size it pays to do it first.
            rows, halvings = _halved(rows[: len(rows) // 2 * 2 or 1, : plane.width // 2 * 2]), halvings - 1
        small = cv2.resize(rows, (width << halvings, height << halvings), interpolation=cv2.INTER_LINEAR)
        for _ in range(halvings):
            small = _halved(small)
        if self._depth > 8:
            small = cv2.convertScaleAbs(small, alpha=2.0 ** (8 - self._depth))
        if self._full_range:
            small = cv2.convertScaleAbs(small, alpha=(224 if channel else 219) / 255, beta=16)
        return np.asarray(small, np.uint8)


def rows_of(plane: VideoPlane, sample: type[np.uint8 | np.uint16]) -> MatLike:
    """A view of its samples."""
    samples: MatLike = np.frombuffer(plane, sample)  # type: ignore[call-overload]
    return samples.reshape(plane.height, -1)[:, : plane.width]


def _halved(picture: MatLike) -> MatLike:
    height, width = picture.shape
    return cv2.resize(picture, (width // 2, max(1, height // 2)), interpolation=cv2.INTER_AREA)
