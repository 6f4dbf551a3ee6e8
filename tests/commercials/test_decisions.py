from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7gen.analysis.commercials.decoding import Trellis, decode
from mpeg7gen.analysis.commercials.durations import erlang_densities, erlang_survivals, spot_density
from mpeg7gen.analysis.commercials.marks import marked_spans
from mpeg7gen.media.scte35 import SpliceMark
from tests.commercials.scripts import FAST, SLOW, SPOT, breaks_in, times_of


def test_a_break_and_its_spots():
    (found,) = breaks_in([(300, SLOW), (30, SPOT), (15, SPOT), (20, SPOT), (300, SLOW)])
    assert times_of([found]) == [(300, 365)]
    assert times_of(found.spots) == [(300, 330), (330, 345), (345, 365)]
    assert found.confidence > 0.9


def test_single_spots_minutes_apart_and_breaks_that_the_recording_cuts_off():
    parts = [(22, SPOT), (150, SLOW), (30, SPOT), (120, SLOW), (30, SPOT), (200, SLOW), (30, SPOT), (7, SPOT)]
    assert times_of(breaks_in(parts)) == [(0, 22), (172, 202), (322, 352), (552, 589)]


@pytest.mark.parametrize("spots", [1, 4, 70])
def test_nothing_but_spots_is_one_break(spots):
    (found,) = breaks_in([(30, SPOT)] * spots)
    assert times_of([found]) == [(0, 30 * spots)]
    assert len(found.spots) == spots


def test_a_reel_is_one_break_although_some_of_its_spots_carry_a_logo():
    with_logo = SPOT | {"graphics_shown": 1, "returns": 0, "louder": -1}
    (found,) = breaks_in([(30, SPOT | {"graphics_gone_at_end": 1}), (30, with_logo), (30, with_logo)])
    assert times_of(found.spots) == [(0, 30), (30, 60), (60, 90)]


@pytest.mark.parametrize("programme", [SLOW, FAST | {"graphics_shown": 1}])
@pytest.mark.parametrize("seconds", [16, 30, 100])
def test_a_little_programme_after_a_break_stays_programme(programme, seconds):
    assert times_of(breaks_in([(30, SPOT), (30, SPOT), (seconds, programme)])) == [(0, 60)]


@pytest.mark.parametrize(
    "parts", [[(300, SLOW), (120, FAST), (300, SLOW)], [(240, FAST)], [(47, FAST)], [(9000, SLOW)]]
)
def test_fast_cutting_to_music_is_no_break(parts):
    assert breaks_in(parts) == ()


def test_a_title_between_two_splices_is_no_break():
    assert breaks_in([(300, SLOW), (10, {"cards": 1, "cut_rate": -0.7}), (300, SLOW)]) == ()


def test_breaks_hours_apart():
    parts = [(3000, SLOW), (30, SPOT), (30, SPOT), (5000, SLOW), (30, SPOT), (30, SPOT), (3000, SLOW)]
    assert times_of(breaks_in(parts)) == [(3000, 3060), (8060, 8120)]


@pytest.mark.parametrize("length", [10, 30, 200])
def test_marks_make_a_break_of_what_looks_like_programme(length):
    (found,) = breaks_in([(600, SLOW)], marked=[(100, 100 + length)])
    assert (times_of([found]), found.confidence) == ([(100, 100 + length)], 0.99)


def test_a_break_reaches_beyond_the_part_that_is_marked_for_local_adverts():
    (found,) = breaks_in([(300, SLOW), *[(30, SPOT)] * 4, (300, SLOW)], marked=[(360, 420)])
    assert times_of([found]) == [(300, 420)]


def starts(seconds, duration=None, kind=0):
    return SpliceMark(seconds, True, kind, duration)


def ends(seconds, kind=0):
    return SpliceMark(seconds, False, kind)


@pytest.mark.parametrize(
    ("marks", "spans"),
    [
        ([starts(10, 60)], [[10, 70]]),
        ([starts(10, 60), ends(40)], [[10, 40]]),
        ([starts(10), starts(10.1, 30)], [[10.1, 40.1]]),
        ([starts(10, 30), ends(700)], [[10, 40], [700, 700]]),
        ([starts(10), ends(1500)], [[10, 10], [1500, 1500]]),
        ([starts(10, 86400)], [[10, 10]]),
        ([ends(20), starts(1990, 60)], [[20, 20], [1990, 2000]]),
        ([starts(10, kind=0x34), starts(10, 15, 0x30), ends(70, 0x34)], [[10, 25], [10, 70]]),
    ],
)
def test_marks_are_paired(marks, spans):
    assert marked_spans(marks, 2000).tolist() == spans


def test_the_durations_are_distributions():
    seconds = np.arange(0, 40_000, 0.1)
    assert spot_density(seconds).sum() / 10 == pytest.approx(1, abs=0.01)
    assert 1 - erlang_densities(seconds).cumsum(axis=0) / 10 == pytest.approx(erlang_survivals(seconds), abs=0.01)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(2, 9))
def test_the_spots_of_a_break_are_the_best_of_all_divisions(seed, count):
    chance = np.random.default_rng(seed)
    times = np.append(0, chance.choice([5, 7.3, 10, 15], count - 1).cumsum() + 5)
    joins = np.array([0, *chance.normal(0, 3, count - 2), 0])
    trellis = Trellis(np.column_stack([times, times]), times >= 0, 20 * times, joins, np.full(3, 1 / 3), -2)

    def worth(edges):
        return sum(trellis.spot_lengths(np.array([one]), other)[0] + joins[other] for one, other in pairwise(edges))

    divisions = ([0, *inner, count - 1] for size in range(count) for inner in combinations(range(1, count - 1), size))
    (found,) = decode(trellis)
    assert worth(found) == pytest.approx(max(map(worth, divisions)))


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(1, 200), st.sampled_from([SLOW, FAST, SPOT])), min_size=1, max_size=8))
def test_breaks_and_spots_are_in_order_and_inside_the_recording(parts):
    found = breaks_in(parts)
    edges = [0]
    for each in found:
        edges += [each.span.start, *(edge for spot in times_of(each.spots) for edge in spot), each.span.end]
        assert all(part.span.duration > 0 and 0 < part.confidence <= 1 for part in (each, *each.spots))
    assert [*edges, sum(seconds for seconds, _ in parts)] == sorted([*edges, sum(seconds for seconds, _ in parts)])
