import threading
from types import SimpleNamespace

import pytest

from mpeg7gen.pipeline.job import Feed
from mpeg7gen.pipeline.lanes import drive
from mpeg7gen.pipeline.stopwatch import Stopwatch


class Noting:
    def __init__(self, on_add=lambda frame: None):
        self.seen, self.threads, self.on_add = [], set(), on_add

    def add(self, frame):
        self.on_add(frame)
        self.seen.append(frame.index)
        self.threads.add(threading.current_thread())

    def result(self):
        return self.seen


def feed(extractor, lane="", wanted=None):
    return Feed(extractor, Stopwatch(None), lane, wanted)


def frames(count, log=None, fault=None):
    for index in range(count):
        if log is not None:
            log.append(index)
        yield SimpleNamespace(index=index, pixels=230_400)
    if fault:
        raise fault


@pytest.mark.parametrize(("cores", "threads"), [(1, 2), (2, 3)])
def test_each_feed_gets_the_frames_that_it_wants_in_order_on_its_lanes_thread(monkeypatch, cores, threads):
    monkeypatch.setattr("mpeg7gen.pipeline.lanes.usable_cores", lambda: cores)
    first, second, apart = Noting(), Noting(), Noting()
    feeds = [feed(first), feed(second, wanted={3, 77, 99}), feed(apart, "other")]
    drive(frames(100), feeds)
    assert [each.result for each in feeds] == [list(range(100)), [3, 77, 99], list(range(100))]
    assert first.threads == second.threads
    assert len(first.threads | apart.threads | {threading.current_thread()}) == threads


def test_a_fault_in_one_feed_is_kept_for_its_result_and_the_others_carry_on():
    broken, sound = feed(Noting(lambda frame: 1 / (40 - frame.index))), feed(Noting())
    drive(frames(100), [broken, sound])
    assert len(sound.result) == 100
    with pytest.raises(ZeroDivisionError):
        broken.result  # noqa: B018


def test_a_fault_in_reading_is_raised_and_leaves_no_thread():
    extractor = Noting()
    with pytest.raises(OSError, match="gone"):
        drive(frames(2000, fault=OSError("gone")), [feed(extractor)])
    assert [thread.is_alive() for thread in extractor.threads] == [False]


def test_reading_keeps_only_a_little_ahead_and_helps_a_lane_that_is_behind():
    read, leads, helped = [], [], threading.Event()

    def lag(frame):
        assert helped.wait(30)
        leads.append(len(read) - frame.index)

    slow = feed(Noting(lag))
    drive(frames(5000, read), [slow], helping=lambda frame: helped.set())
    assert len(slow.result) == 5000
    assert max(leads) < 200
