import hashlib

import pytest

from mpeg7gen.ingest.staleness import is_stale
from mpeg7gen.model.description import ModelUse, NotAnalysed
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.run import describe_master
from tests.stories.scripts import ENGLISH, GERMAN, NO_NEWS, REPORT, TOPICS, starts_of, told
from tests.videos import write_shots, write_sound

STORIES = Settings(only=("stories",), skip=("commercials", "motion"))


def starts(description):
    return [float(story.span.start) for story in description.stories]


@pytest.mark.parametrize("texts", [ENGLISH, GERMAN], ids=["en", "de"])
def test_captions_alone_give_stories_with_their_details(tmp_path, texts):
    description = told(tmp_path, texts)
    assert starts(description) == pytest.approx(starts_of(texts), abs=1)
    for story, text, topic in zip(description.stories, texts, TOPICS, strict=True):
        assert story.kind == "news"
        assert story.headline.lower() in text.lower()
        assert story.keywords
        assert all(keyword in text for keyword in story.keywords)
        assert story.topic is None or story.topic.uri == f"http://cv.iptc.org/newscodes/mediatopic/{topic}"
    assert sum(story.topic is not None for story in description.stories) >= 2


def test_a_single_report_stays_one_story(tmp_path):
    assert starts(told(tmp_path, [REPORT])) == [0]


@pytest.mark.parametrize(
    "opening",
    [
        "Kate, we hear that the government will close the last coal power station next year.",
        "It is the last coal power station, and the government will close the plant next year.",
        "and the government will close the last coal power station, the energy minister says.",
    ],
)
def test_a_headline_stands_on_its_own(tmp_path, opening):
    (story,) = told(tmp_path, [f"{opening} {REPORT.partition('. ')[2]}"]).stories
    assert story.headline in REPORT


def test_a_small_letter_among_capitals_makes_no_names(tmp_path):
    (story,) = told(tmp_path, [REPORT.upper().replace("THE ENERGY MINISTER", "MINISTER McBRIDE")]).stories
    assert "POWER STATION" in story.keywords
    assert not [keyword for keyword in story.keywords if {"THE", "NO"} & set(keyword.split())]


@pytest.mark.parametrize("kind", NO_NEWS)
def test_other_talk_has_no_stories(tmp_path, kind):
    description = told(tmp_path, [NO_NEWS[kind]])
    assert (description.stories, description.shot_categories) == ((), ())


def test_radio_needs_no_picture(tmp_path):
    told(tmp_path, ENGLISH)
    radio = write_sound(tmp_path / "told.wav", 75)
    description = describe_master(radio, Settings(only=("stories",), language="en"))
    assert starts(description) == pytest.approx(starts_of(ENGLISH), abs=1)
    assert {story.keyframe for story in description.stories} == {None}


def test_a_users_rules_decide_and_are_recorded(tmp_path):
    rules = tmp_path / "mine.txt"
    rules.write_bytes(b'\xef\xbb\xbfboundary if says "turning to"\r\nboundary if said "at first light"\r\n')
    description = told(tmp_path, ENGLISH, story_rules=rules)
    assert starts(description) == pytest.approx(starts_of(ENGLISH)[[0, 1, 3]], abs=1)
    version = hashlib.sha256(rules.read_bytes()).hexdigest()[:12]
    assert ModelUse("stories", "mine.txt", version) in description.provenance.models
    settings = Settings(only=("stories",), skip=("commercials",), story_rules=rules)
    assert not is_stale(description.provenance, settings)
    rules.write_text('boundary if says "in other news"')
    assert is_stale(description.provenance, settings)


def test_with_few_words_the_language_model_is_not_used(tmp_path):
    models = told(tmp_path, ["Good evening to you."]).provenance.models
    assert not [model for model in models if "MiniLM" in model.name]


def test_with_neither_shots_nor_words_it_is_not_analysed(tmp_path):
    video = write_shots(tmp_path / "a.mp4", [10, 10])
    assert describe_master(video, STORIES).stories == ()
    assert isinstance(describe_master(video, Settings(only=("stories",), skip=("shots",))).stories, NotAnalysed)


def test_a_real_bulletin(shared):
    description = describe_master(shared / "corpus/news/ap_news_minute.mp4", STORIES)
    assert starts(description) == pytest.approx([0, 3.4, 15, 30.5, 46, 57.1], abs=1.5)
    headlines = [None, "NORTH KOREA LAUNCH", "ROMNEY WOOS NRA", "MAYOR RESCUES WOMAN", "MUPPET AMBASSADORS", None]
    assert [story.headline for story in description.stories] == headlines
    assert all(story.span.start <= story.keyframe < story.span.end for story in description.stories[1:-1])
    assert description.shot_categories[-1].category == "programme-logo"
