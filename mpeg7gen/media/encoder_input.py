"""Pictures made ready for an H.264 encoder."""

from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation

from mpeg7gen.media.contact_sheet import centre_on
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.planes import Pixels


def fitted(frame: Frame, width: int, height: int) -> Pixels:
    """A picture of another shape than the master's first gets black bars."""
    picture = frame.picture(max(width, height))
    down, across = picture.shape[:2]
    scale = min(width / across, height / down)
    shape = round(across * scale), round(down * scale)
    if width - shape[0] <= 3 and height - shape[1] <= 3:
        shape = width, height
    if 0 <= across - shape[0] <= 1 and 0 <= down - shape[1] <= 1:
        picture = picture[: shape[1], : shape[0]]
    else:
        shape = max(1, shape[0]), max(1, shape[1])
        picture = np.asarray(cv2.resize(picture, shape, interpolation=cv2.INTER_CUBIC), np.uint8)
    canvas = np.zeros((height, width, 3), np.uint8)
    centre_on(canvas, picture)
    return canvas


def encodable(picture: Pixels, number: int, rate: Fraction) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(picture, format="bgr24").reformat(
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.BILINEAR | Interpolation.ACCURATE_RND,
        threads=1,
    )
    frame.pts, frame.time_base = number, 1 / rate
    return frame
