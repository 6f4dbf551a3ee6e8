"""Decodes on a thread of its own, so that the decoder is not left idle while a batch of frames is measured."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from queue import Queue

from mpeg7gen.media.frame import Frame

_PIXELS_AT_A_TIME = 2_000_000  # frames are handed over in bundles of about this size,
_MOST_FRAMES_AT_A_TIME = 16
_PIXELS_WAITING = 28_000_000  # and this much may wait: about what is decoded while a batch is measured
_FEWEST_BUNDLES = 2
_SECONDS_TO_STOP = 2  # the thread can stop only after a frame, and a long stretch of sound gives none


def read_ahead(
    frames: Generator[Frame, None, None], prepare: Callable[[Frame], object] = lambda frame: None
) -> Generator[Frame, None, None]:
    """The same frames, and the same error after them. Closing it stops the thread and closes `frames`.

    While the thread is well ahead, it takes work off the caller by calling `prepare` on each frame.
    """
    waiting: Queue[list[Frame]] = Queue(_FEWEST_BUNDLES)
    stopped, faults = threading.Event(), list[BaseException]()

    def produce() -> None:
        bundle: list[Frame] = []
        try:
            with closing(frames):
                for frame in frames:
                    if 2 * waiting.qsize() > waiting.maxsize:
                        with suppress(Exception):  # the caller will meet the same fault
                            prepare(frame)
                    bundle.append(frame)
                    if len(bundle) == _MOST_FRAMES_AT_A_TIME or len(bundle) * frame.pixels >= _PIXELS_AT_A_TIME:
                        waiting.maxsize = max(_FEWEST_BUNDLES, _PIXELS_WAITING // max(frame.pixels, _PIXELS_AT_A_TIME))
                        waiting.put(bundle)
                        bundle = []
                    if stopped.is_set():
                        return
        except BaseException as fault:
            faults.append(fault)
        if bundle:
            waiting.put(bundle)
        waiting.put([])

    thread = threading.Thread(target=produce, daemon=True)
    thread.start()
    try:
        while bundle := waiting.get():
            yield from bundle
    finally:
        stopped.set()
        while not waiting.empty():  # makes room for the last bundles, so that the thread can end
            waiting.get()
        thread.join(_SECONDS_TO_STOP)
    if faults:
        raise faults.pop()
