"""Frames are decoded on the caller's thread and measured on others, so that no core waits for another."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from functools import partial
from typing import Any

from mpeg7gen.media.cores import usable_cores
from mpeg7gen.media.frame import Frame
from mpeg7gen.pipeline.job import Feed

_PIXELS_AT_A_TIME = 2_000_000  # frames are handed over in bundles of about this size,
_MOST_FRAMES_AT_A_TIME = 16
_PIXELS_WAITING = 28_000_000  # and this much may wait: about what is decoded while a batch is measured
_FEWEST_BUNDLES = 2


def drive(
    frames: Iterable[Frame],
    feeds: Iterable[Feed[Any]],
    *,
    helping: Callable[[Frame], object] | None = None,
    on_start: Callable[[], None] | None = None,
) -> None:
    """Gives the feeds every frame in order, then finishes them. An error from `frames` stops them all.

    Each lane has a thread, which first calls `on_start`. While the lanes are behind, the caller takes work off them
    by calling `helping` on each frame.
    """
    lanes: defaultdict[str, list[Feed[Any]]] = defaultdict(list)
    has_cores_to_share = usable_cores() > 1
    for feed in feeds:
        lanes[feed.lane if has_cores_to_share else ""].append(feed)
    stopped = threading.Event()
    waiting: deque[list[Future[None]]] = deque()

    def add(bundle: list[Frame], lane: list[Feed[Any]]) -> None:
        for frame in bundle:
            if stopped.is_set():
                return
            for feed in lane:
                feed.add(frame)

    def finish(lane: list[Feed[Any]]) -> None:
        for feed in lane:
            if not stopped.is_set():
                feed.finish()

    def hand_out(work: Callable[[list[Feed[Any]]], None], *, may_wait: int) -> None:
        # The context holds the device.
        waiting.append([thread.submit(copy_context().run, work, lanes[name]) for name, thread in threads.items()])
        while len(waiting) > may_wait or (waiting and all(task.done() for task in waiting[0])):
            for task in waiting.popleft():
                task.result()

    with ExitStack() as stack:
        threads = {name: stack.enter_context(ThreadPoolExecutor(1, initializer=on_start)) for name in lanes}
        stack.callback(stopped.set)
        for bundle in _bundles(frames):
            room = max(_FEWEST_BUNDLES, _PIXELS_WAITING // max(bundle[-1].pixels, _PIXELS_AT_A_TIME))
            if helping and 2 * len(waiting) > room:
                with suppress(Exception):  # the feeds will meet the same fault
                    for frame in bundle:
                        helping(frame)
            hand_out(partial(add, bundle), may_wait=room)
        hand_out(finish, may_wait=0)


def _bundles(frames: Iterable[Frame]) -> Iterator[list[Frame]]:
    bundle: list[Frame] = []
    for frame in frames:
        bundle.append(frame)
        if len(bundle) == _MOST_FRAMES_AT_A_TIME or len(bundle) * frame.pixels >= _PIXELS_AT_A_TIME:
            yield bundle
            bundle = []
    if bundle:
        yield bundle
