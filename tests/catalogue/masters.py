"""Masters whose every picture tells its number, and reading such pictures back."""

import io
from fractions import Fraction

import av
import numpy as np

from mpeg7gen.media.reader import MasterReader
from mpeg7gen.model.media import Master
from tests.descriptions import example_description
from tests.videos import write_video

_BITS = 10


def write_numbered(path, seconds=7, *, first=0, **options):
    count = round(seconds * options.get("rate", 25))
    bits = (
        np.array([255 * (number >> bit & 1) for bit in range(_BITS)], np.uint8)
        for number in range(first, first + count)
    )
    pictures = (np.tile(each.repeat(16)[None, :, None], (96, 1, 3)) for each in bits)
    return write_video(path, pictures, **{"sound_seconds": seconds} | options)


def number_of(grey):
    row = grey[len(grey) // 2]
    return sum(int(row[(2 * bit + 1) * len(row) // (2 * _BITS)] > 128) << bit for bit in range(_BITS))


def description_of(path):
    reader = MasterReader(path)
    for _ in reader.scan():
        pass
    master = Master(path.as_uri(), path.name, path.stat().st_size, "ab" * 32, "1")
    return example_description(master=master, media=reader.media, shots=(), keyframes=())


def pictures_in(piece):
    """Each one's time in the piece, and its number."""
    with av.open(io.BytesIO(piece)) as container:
        return [
            (Fraction(each.pts) * each.time_base, number_of(each.to_ndarray(format="gray")))
            for each in container.decode(video=0)
        ]


def sound_in(*pieces):
    """The left channel, through one decoder, as a browser plays it."""
    decoder, blocks = av.CodecContext.create("aac", "r"), []
    for piece in pieces:
        with av.open(io.BytesIO(piece)) as container:
            if not decoder.is_open:
                decoder.extradata = container.streams.audio[0].codec_context.extradata
            packets = (packet for packet in container.demux(audio=0) if packet.size)
            blocks += [frame.to_ndarray()[0] for packet in packets for frame in decoder.decode(packet)]
    return np.concatenate(blocks)
