from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7gen.analysis.stories.division import divide
from mpeg7gen.analysis.stories.hmm import forward_backward
from mpeg7gen.analysis.stories.rules import parse_rules
from mpeg7gen.model.broadcast import ShotCategory
from mpeg7gen.weights.fitted import shipped_model
from tests.stories.scripts import package, seen


@pytest.fixture(params=["hmm", "rules"])
def told(request):
    model = shipped_model("stories").arrays
    rules = parse_rules(model["rules"].tolist()) if request.param == "rules" else None
    return lambda evidence: [(round(piece.start), piece.kind.value) for piece in divide(evidence, model, rules)]


def test_without_words_each_lead_by_the_anchor_opens_a_story(told):
    assert told(seen(package() * 4)) == [(start, "news") for start in (0, 60, 120, 180)]


def test_a_break_is_one_miscellaneous_story(told):
    shots = [*package(), *package(), *[(10, "commercial", 1)] * 6, *package()]
    expected = [(0, "news"), (60, "news"), (120, "miscellaneous"), (180, "news")]
    assert told(seen(shots, asides=[(120, 180)])) == expected


def test_an_interview_is_one_story():
    questions = [(8, "anchor", 0), (20, "speech-or-interview", 0)] * 4
    pieces = divide(
        seen([*package(), (15, "anchor", 0.9), *questions[1:], *package()]), shipped_model("stories").arrays
    )
    assert [round(piece.start) for piece in pieces] == [0, 60, 179]


def test_a_new_headline_divides_one_anchor_shot():
    evidence = seen([(120, "anchor", 0.5)], headlines=[(start, start + 29.5) for start in (0, 30, 60, 90)])
    assert [round(piece.start) for piece in divide(evidence, shipped_model("stories").arrays)] == [0, 30, 60, 90]


def test_a_report_that_moves_between_places_stays_whole():
    shots = [(5, "other", 0.9 if number % 6 == 0 else 0.3) for number in range(30)]
    assert len(divide(seen(shots), shipped_model("stories").arrays)) == 1


@pytest.mark.parametrize(("percent", "starts"), [(60, [0]), (80, [0, 30])])
def test_only_a_sure_rule_splits_a_short_report(percent, starts):
    report = seen([(5, "other", 0.9 if number == 6 else 0.1) for number in range(12)])
    rules = parse_rules([f"boundary if new_place >= 0.5 ({percent}%)"])
    assert [piece.start for piece in divide(report, shipped_model("stories").arrays, rules)] == starts


def test_pictures_with_no_sign_of_news_have_no_stories(told):
    assert told(seen([(5, "other", 1)] * 100, is_news=False)) == []


def test_a_news_flash_in_a_film_is_no_bulletin(told):
    film = seen([(5, "other", 0.5)] * 600, headlines=[(1500, 1520)], is_news=False)
    assert told(film | {"news_marks": np.array([[1500.0, 1520]])}) == []


def test_the_film_after_a_bulletin_is_one_miscellaneous_story():
    tape = seen([*package() * 10, *[(5, "other", 1)] * 600]) | {"news_marks": np.array([[0.0, 570]])}
    *news, rest = divide(tape, shipped_model("stories").arrays)
    assert [piece.kind.value for piece in news] == ["news"] * len(news)
    assert rest.kind.value == "miscellaneous"
    assert rest.start == pytest.approx(600, abs=45)


def test_the_chances_of_the_states_are_those_of_all_paths():
    chance = np.random.default_rng(0)
    likelihoods, transitions = chance.random((3, 5)), chance.dirichlet(np.ones(5), 5)
    first = likelihoods[0] * [1, 0, 0, 0, 1]
    paths = np.einsum("a,ab,b,bc,c->abc", first, transitions, likelihoods[1], transitions, likelihoods[2])
    assert forward_backward(likelihoods, transitions)[1] == pytest.approx(paths.sum(axis=(0, 2)) / paths.sum())


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.floats(0.04, 90), st.sampled_from([each.value for each in ShotCategory]), st.floats(0, 1)),
        min_size=1,
        max_size=25,
    ),
    st.lists(st.floats(0, 1), min_size=2, max_size=2).map(sorted),
)
def test_stories_cover_the_programme_and_no_two_interludes_meet(shots, shares):
    duration = float(seen(shots)["duration"])
    asides = [np.array(shares) * duration] if shares[0] < shares[1] else []
    if pieces := divide(seen(shots, asides=asides), shipped_model("stories").arrays):
        assert (pieces[0].start, pieces[-1].end) == (0, duration)
    assert all(piece.start < piece.end and 0 < piece.confidence <= 1 for piece in pieces)
    for one, other in pairwise(pieces):
        assert one.end == other.start
        assert "news" in (one.kind, other.kind)
