"""DV keeps the mean of each 8 by 8 block in a byte at a fixed place, so a thumbnail needs no decoding."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from mpeg7gen.media.decoder import TAGS_PER_PACKET, Decoder, twin_of
from mpeg7gen.media.packets import Packet
from mpeg7gen.media.planes import THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, Pixels, rows_of

SD_WIDTH = 720  # DVCPRO HD lays its blocks out otherwise
_UNIT, _UNITS_A_SEQUENCE = 80, 150  # bytes of a DIF block, and their number in a DIF sequence
_VIDEO_UNITS = np.array([unit for unit in range(6, _UNITS_A_SEQUENCE) if (unit - 6) % 16])  # the rest: header, sound
_MEANS = np.array([4, 18, 32, 46, 60, 70])  # in a unit: four of luma and two of chroma, each a signed byte
_NOTHING_MORE = 0b0110  # after a mean: the code that ends a block
_MOST_SEQUENCES = 24
_SETUP = slice(3, 5), slice(448, 458)  # all that tells the decoder the kind of DV, the shape and the field order
_KIND = [3, 4, 451], np.array([0x80, 0x07, 0x3F], np.uint8)  # the bytes among them that tell the kind, and their bits
_BASE = 200  # of the digits that a place is spelt in; each must pass the decoder as a level

Layout = list[NDArray[np.intp]]  # for each plane, where in a packet the means of its blocks lie


class Shortcut(NamedTuple):
    thumbnail: Pixels
    recall: Callable[[], av.VideoFrame | None] | None  # if the packet was not decoded


class DvDecoder:
    """Stands before a decoder. When `sparing`, a packet that is set up like the last gets that one's picture."""

    def __init__(self, decoder: Decoder, path: Path, *, sparing: bool) -> None:
        self.shortcuts: dict[int, Shortcut] = {}  # by tag, for the caller to take
        self._decoder, self._path, self._sparing = decoder, path, sparing
        decoder.context.thread_type = av.codec.context.ThreadType.SLICE  # so that each picture comes at once
        self._layouts: dict[object, Layout | None] = {}  # by kind of DV
        self._last: tuple[object, av.VideoFrame, Layout] | None = None  # a setup, and what it gave

    def decode(self, packet: Packet, ordinal: int) -> list[tuple[int, av.VideoFrame]]:
        content, tag = np.frombuffer(packet, np.uint8), ordinal * TAGS_PER_PACKET  # type: ignore[call-overload]
        setup = len(content), packet.duration, packet.is_discard, *(content[part].tobytes() for part in _SETUP)
        if self._sparing and self._last and self._last[0] == setup:
            _, picture, known = self._last
            self.shortcuts[tag] = Shortcut(_thumbnail(content, known), partial(self._decode_alone, packet))
            return [(tag, picture)]
        pictures, self._last = self._decoder.decode(packet, ordinal), None
        if pictures and (layout := self._layout_for(content, picture := pictures[-1][1])):
            self.shortcuts[tag] = Shortcut(_thumbnail(content, layout), None)
            self._last = setup, picture, layout
        return pictures

    def drain(self) -> list[tuple[int, av.VideoFrame]]:
        return self._decoder.drain()

    def _decode_alone(self, packet: Packet) -> av.VideoFrame | None:
        twin = Decoder(self._path, twin_of(self._decoder.context), threads=1, options={})
        return next((picture for _, picture in twin.decode(packet, 0)), None)

    def _layout_for(self, content: Pixels, picture: av.VideoFrame) -> Layout | None:
        sequences = min(len(content) // (_UNIT * _UNITS_A_SEQUENCE), _MOST_SEQUENCES)
        kind = sequences, (content.take(_KIND[0], mode="clip") & _KIND[1]).tobytes(), _shape_of(picture)
        if kind not in self._layouts:
            self._layouts[kind] = self._find_layout(content, sequences, _shape_of(picture))
        return self._layouts[kind]

    def _find_layout(self, content: Pixels, sequences: int, shape: tuple[str, float]) -> Layout | None:
        """Each kind of DV shuffles its blocks in its own way, so a decoder gets flat ones that spell their places.

        None if it takes them for another kind, as it may where a header is damaged.
        """
        units = np.arange(sequences)[:, None] * _UNITS_A_SEQUENCE + _VIDEO_UNITS
        places = (units[..., None] * _UNIT + _MEANS).ravel()
        spelt = []
        for digits in divmod(np.arange(len(places)), _BASE):
            probe = content.copy()
            probe[places], probe[places + 1] = digits ^ 128, _NOTHING_MORE
            picture = self._decode_alone(av.Packet(probe.tobytes()))
            if picture is None or picture.width != SD_WIDTH or _shape_of(picture) != shape:
                return None
            spelt.append(_block_levels(picture))
        luma, *chroma = (places[high * _BASE + low] for high, low in zip(*spelt, strict=True))
        return [luma, *(plane[::2, ::2].copy() for plane in chroma)]


def has_block_means(codec: str, width: int) -> bool:
    return codec == "dvvideo" and width == SD_WIDTH


def _shape_of(picture: av.VideoFrame) -> tuple[str, float]:
    """The same at any size of decoding."""
    return picture.format.name, picture.height / picture.width


def _block_levels(picture: av.VideoFrame) -> list[NDArray[np.intp]]:
    """Sampled on luma's grid of blocks, as chroma's has a half block at the edge of some kinds."""
    grid = SD_WIDTH // 8, picture.height // 8
    planes = (rows_of(plane, np.uint8) for plane in picture.planes)
    return [cv2.resize(plane, grid, interpolation=cv2.INTER_NEAREST_EXACT).astype(np.intp) for plane in planes]


def _thumbnail(content: Pixels, layout: Layout) -> Pixels:
    width, height = THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT
    luma, blue, red = (content.take(places) ^ 128 for places in layout)
    colours = [cv2.resize(plane, (width // 2, height // 2)) for plane in (blue, red)]
    return np.vstack([cv2.resize(luma, (width, height)), np.hstack(colours)], dtype=np.uint8)
