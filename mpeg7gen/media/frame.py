"""One decoded frame, and how it is meant to be shown."""

import struct
import threading
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, Interpolation, VideoReformatter

from mpeg7gen.media.planes import Pixels, Planes, rows_of

# BT.709, FCC, the two names of BT.601, SMPTE 240M and BT.2020, as ITU-T H.273 numbers them.
_MATRICES = {
    1: Colorspace.ITU709,
    4: Colorspace.FCC,
    5: Colorspace.ITU601,
    6: Colorspace.ITU601,
    7: Colorspace.SMPTE240M,
    9: Colorspace.BT2020,
    10: Colorspace.BT2020,
}
# IMX (D-10) stores the lines of timecode and teletext above its 576 or 486 lines of picture.
_IMX_BLANKING_LINES = {("mpeg2video", "yuv422p", 720, 608): 32, ("mpeg2video", "yuv422p", 720, 512): 26}


@dataclass(frozen=True, slots=True)
class Display:
    """What turns a stored picture into the one that a viewer sees, in this order."""

    pixel_aspect: Fraction = Fraction(1)
    rotation: int = 0  # degrees anticlockwise
    mirrored: bool = False  # left to right
    high_definition: bool = False  # decides the colour matrix of a stream that names none
    interlaced: bool = False  # even where the picture does not say so
    blanking: float = 0  # the share of the lines, at the top, that hold data and no picture

    def stored_point(self, x: float, y: float) -> tuple[float, float]:
        """From shares of the width and height that a viewer sees to those of the stored picture."""
        if self.mirrored:
            x = 1 - x
        for _ in range(self.rotation // 90):
            x, y = 1 - y, x
        return x, self.blanking + y * (1 - self.blanking)


def is_high_definition(width: int, height: int) -> bool:
    return width > 1024 or height > 608


def blanking_of(codec: str, pixel_format: str, width: int, height: int) -> float:
    """For `Display.blanking`, from the size as stored."""
    return _IMX_BLANKING_LINES.get((codec, pixel_format, width, height), 0) / height


def orientation_of(decoded: av.VideoFrame) -> tuple[int, bool]:
    """The rotation and mirroring in the frame's display matrix, to the nearest quarter turn."""
    matrix = decoded.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 0, False
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))  # (x, y) is shown at (ax + cy, bx + dy)
    if abs(b) > abs(d):
        return 270 if b > 0 else 90, a * d < b * c
    return 180 if d < 0 else 0, a * d < b * c


class _Converters(threading.local):
    """Setting one up for a size takes about as long as converting a picture."""

    def __init__(self) -> None:
        self.for_size = lru_cache(maxsize=4)(lambda width, height: VideoReformatter())


_converters = _Converters()


class Frame:
    """Several threads may ask for its pixels at once."""

    def __init__(
        self,
        decoded: av.VideoFrame,
        index: int,
        seconds: float,
        display: Display,
        spare: bool = False,
        recall: Callable[[], av.VideoFrame | None] | None = None,
        thumbnail: Pixels | None = None,
    ) -> None:
        """With `recall`, the frame is decoded only when its pixels are asked for, and `decoded` is a neighbour."""
        self.index = index  # among the frames that the scan yields
        self.seconds = seconds  # from the first frame, on the mended clock
        self.display = display
        self.spare = spare  # no frame refers to it, and its packet is small
        self._picture, self._recall = decoded, recall
        self._lock = threading.RLock()  # converting a picture changes its tags for the while
        self._planes: Planes | None = None
        self._thumbnail = thumbnail
        self._pictures: dict[tuple[int, int], Pixels] = {}

    @property
    def pixels(self) -> int:
        return self._picture.width * self._picture.height

    @property
    def _decoded(self) -> av.VideoFrame:
        if self._recall:
            self._picture, self._recall = self._recall() or self._picture, None
        return self._picture

    @property
    def planes(self) -> Planes:
        with self._lock:
            if self._planes is None:
                self._planes = Planes(self._decoded, self.display.blanking)
            return self._planes

    @property
    def thumbnail(self) -> Pixels:
        with self._lock:
            if self._thumbnail is None:
                self._thumbnail = self.planes.thumbnail()
            return self._thumbnail

    def picture(self, max_side: int | None = None) -> Pixels:
        """As a viewer sees it: 8-bit BGR, upright, deinterlaced, with square pixels, shrunk to fit `max_side`.

        All who ask for one size get the same array, which they must not write into.
        """
        decoded, display = self._picture, self.display
        shown = 1 - display.blanking  # the file's aspect is meant for these lines alone
        width, height = float(decoded.width * display.pixel_aspect) * shown, decoded.height * shown
        scale = min(1.0, max_side / max(width, height)) if max_side else 1.0
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
        with self._lock:
            if (width, height) not in self._pictures:
                self._pictures[width, height] = self._render(width, height, scale)
            return self._pictures[width, height]

    def _render(self, width: int, height: int, scale: float) -> Pixels:
        decoded, display = self._decoded, self.display
        full_range = decoded.color_range == ColorRange.JPEG or decoded.format.name.startswith("yuvj")
        guessed_matrix = Colorspace.ITU709 if display.high_definition and not full_range else Colorspace.ITU601
        matrix = _MATRICES.get(decoded.colorspace, guessed_matrix)
        is_pq = decoded.color_trc == ColorTrc.SMPTE2084  # looks washed out as it is; HLG was made to pass
        if (decoded.interlaced_frame or display.interlaced) and decoded.height >= 8:
            decoded = one_field(decoded, fill_in=scale > 0.5)
        converted = _converters.for_size(width, height).reformat(
            decoded,
            width,
            round(height / (1 - display.blanking)),
            "gbrp",  # the same values as packed BGR, in less than half the time
            src_colorspace=matrix,
            src_color_range=ColorRange.JPEG if full_range else ColorRange.MPEG,
            dst_color_trc=ColorTrc.BT709 if is_pq else None,
            dst_color_primaries=ColorPrimaries.BT709 if is_pq else None,
            interpolation=Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT,
            threads=1,
        )
        green, blue, red = (rows_of(plane, np.uint8)[-height:] for plane in converted.planes)
        upright = np.rot90(cv2.merge([blue, green, red]), display.rotation // 90)
        return np.ascontiguousarray(upright[:, ::-1] if display.mirrored else upright, np.uint8)


def one_field(decoded: av.VideoFrame, *, fill_in: bool) -> av.VideoFrame:
    """The fields show two moments, so one is kept. `fill_in` rebuilds the other's lines along the picture's edges."""
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add(
        "buffer",
        video_size=f"{decoded.width}x{decoded.height}",
        pix_fmt=decoded.format.name,
        time_base="1/25",
        colorspace=str(int(decoded.colorspace)),
        range=str(int(decoded.color_range)),
    )
    deinterlacer = graph.add("estdif", "mode=frame") if fill_in else graph.add("field")
    graph.link_nodes(source, deinterlacer, graph.add("buffersink")).configure()
    graph.vpush(decoded)
    graph.vpush(None)
    return graph.vpull()
