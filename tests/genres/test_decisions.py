import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen import weights
from mpeg7gen.analysis.genres.decision import SURE
from mpeg7gen.analysis.genres.signs import Signs
from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.steps.genres import chosen_judge, prepare
from tests.genres.made_up import CRIME, FOOTBALL, RECIPE, evidence


def terms(genres):
    return [genre.term for genre in genres]


def with_vocabulary(tmp_path, *rows):
    path = tmp_path / "ours.csv"
    path.write_text("\n".join(["term;description", *rows]))
    return chosen_judge(Settings(genre_vocabulary=path))[0]


@pytest.mark.parametrize(("said", "term"), [(FOOTBALL, "sport"), (RECIPE, "food"), (CRIME, "news")])
def test_words_alone_give_a_genre_in_any_language(judge, said, term):
    assert terms(judge.programme_genres(evidence(said=said)))[0] == term


def test_small_talk_gives_nothing(judge):
    assert judge.programme_genres(evidence(said=["Well, yes, I suppose so.", "Over there, I think."])) == ()


def test_a_news_story_has_its_subject_or_else_is_news(judge):
    assert terms(judge.story_genres(evidence(said=FOOTBALL, news_stories=1))) == ["sport"]
    assert terms(judge.story_genres(evidence(said=CRIME, news_stories=1))) == ["news"]


def test_a_long_programme_is_no_advert_whatever_it_says(judge):
    said = ["Order today and get twenty per cent off.", "Our best ever offer, now in all our shops."] * 6
    assert terms(judge.programme_genres(evidence(said=said, music_bed=1))) == ["advert"]
    assert "advert" not in terms(judge.programme_genres(evidence(said=said, music_bed=1, long=1)))


@given(st.integers(0, 99), st.integers(0, 3), st.fixed_dictionaries(dict.fromkeys(Signs._fields[1:], st.floats(0, 1))))
def test_genres_are_ranked_and_the_first_is_sure(judge, seed, count, signs):
    random, shows = np.random.default_rng(seed), judge.knowledge.shows
    made_up = evidence(pictures=0.1 * random.choice(shows, count) + random.normal(0, 0.036, (count, 768)), **signs)
    for genres in judge.programme_genres(made_up), judge.story_genres(made_up):
        confidences = [genre.confidence for genre in genres]
        assert confidences == sorted(confidences, reverse=True)
        assert all(SURE <= first < 1 for first in confidences[:1])
        assert len(set(terms(genres)) - {""}) == len(genres)
    assert count or judge.programme_genres(made_up) == ()


def test_an_own_vocabulary_replaces_ours(tmp_path):
    own = with_vocabulary(
        tmp_path, "Nachrichten;Meldungen vom Tage", "Fußball;Football matches", "Tennis;Tennis matches"
    )
    assert terms(own.programme_genres(evidence(said=FOOTBALL))) == ["Fußball"]
    assert terms(own.programme_genres(evidence(said=CRIME))) == ["Nachrichten"]
    assert own.programme_genres(evidence(said=RECIPE)) == ()
    assert terms(own.story_genres(evidence(said=FOOTBALL, news_stories=1))) == ["Fußball"]


def test_a_model_of_another_kind_is_refused_before_any_master():
    with pytest.raises(UnusableModel, match="for audio, not for genres"):
        prepare(Settings(model=(("genres", f"{weights.__path__[0]}/audio.npz"),)))


@pytest.mark.parametrize(("form", "expected"), [("talk-show", ["talk-show", "sport"]), ("drama", ["drama"])])
def test_only_a_factual_programme_is_given_its_subject(judge, form, expected):
    ours = judge.knowledge
    pictures = ours.shows[ours.terms[ours.shows_of.astype(int)] == form]
    assert terms(judge.programme_genres(evidence(said=FOOTBALL, pictures=pictures))) == expected
