import hashlib
from fractions import Fraction

import cv2
import numpy as np

import mpeg7gen
from mpeg7gen.features.picture_meaning import embed_descriptions, embed_pictures
from mpeg7gen.model.broadcast import Break, Story, StoryKind
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.job import Stage
from tests.genres.made_up import CRIME, FOOTBALL, RECIPE
from tests.videos import write_sound, write_video

QUICK = {"only": ["genres"], "skip": ["motion", "faces", "text", "events", "commercials", "stories"]}


def slide():
    picture = np.full((270, 480, 3), 255, np.uint8)
    lines = ["Lecture 3: Linear equations", "- Solve 2x + 3 = 11", "- Subtract 3: 2x = 8", "- Divide by 2: x = 4"]
    for row, line in enumerate(lines):
        cv2.putText(picture, line, (20, 50 + 55 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (90, 20, 0), 2, cv2.LINE_AA)
    return picture


def captioned(folder, sentences):
    """A black minute, with a sentence each second from its start."""
    cues = (f"00:{at:02}.000 --> 00:{at:02}.900\n{sentence}" for at, sentence in enumerate(sentences))
    (folder / "a.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    return write_video(folder / "a.mp4", [np.zeros((48, 64, 3), np.uint8)] * 60, rate=1)


def finding(monkeypatch, analysis, *results):
    """Stands in for an earlier analysis, whose own accuracy is not at stake here."""

    def analyse(job):
        yield Stage.SCAN
        return results

    monkeypatch.setattr(f"mpeg7gen.pipeline.steps.{analysis}.analyse", analyse)
    return {"only": ["genres"], "skip": [name for name in QUICK["skip"] if name != analysis]}


def test_pictures_lie_nearest_to_their_descriptions():
    red, blue = np.full((2, 200, 200, 3), 255, np.uint8)
    cv2.circle(red, (100, 100), 70, (0, 0, 255), -1)
    cv2.circle(blue, (100, 100), 70, (255, 0, 0), -1)
    texts = embed_descriptions(["A red circle.", "A blue circle.", "A slide about equations. " * 30], None)
    assert (embed_pictures([red, blue, slide()], None) @ texts.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_silent_video_goes_by_its_pictures_and_not_its_name(tmp_path):
    description = mpeg7gen.describe(write_video(tmp_path / "football match.mp4", [slide()] * 20, rate=5), **QUICK)
    assert description.genres[0].term == "education"
    used = {use.name for use in description.provenance.models if use.analysis == "genres"}
    assert used == {"mpeg7gen/genres", "google/siglip-base-patch16-224"}


def test_a_tone_and_a_black_picture_have_no_genre(tmp_path):
    assert mpeg7gen.describe(write_sound(tmp_path / "b.wav", 5), **QUICK).genres == ()
    assert mpeg7gen.describe(write_video(tmp_path / "b.mp4", [0 * slide()] * 9), **QUICK).genres == ()


def test_sound_alone_can_be_music(shared):
    assert mpeg7gen.describe(shared / "corpus/audio/music/jazz.opus", **QUICK).genres[0].term == "music"


def test_captions_beside_a_black_picture_give_a_genre(tmp_path):
    assert mpeg7gen.describe(captioned(tmp_path, RECIPE * 5), **QUICK).genres[0].term == "food"


def test_what_a_break_says_does_not_count(tmp_path, monkeypatch):
    options = finding(monkeypatch, "commercials", Break(Span(Fraction(0), Fraction(24)), 0.9))
    genres = mpeg7gen.describe(captioned(tmp_path, RECIPE * 2 + FOOTBALL * 3), **options).genres
    assert [genre.term for genre in genres] == ["sport"]


def test_news_stories_get_their_own_genres(tmp_path, monkeypatch):
    kinds = (StoryKind.NEWS, StoryKind.MISCELLANEOUS, StoryKind.NEWS)
    stories = (Story(Span(Fraction(12 * at), Fraction(12 * at + 12)), kind, 0.9) for at, kind in enumerate(kinds))
    options = finding(monkeypatch, "stories", *stories)
    description = mpeg7gen.describe(captioned(tmp_path, CRIME + RECIPE + FOOTBALL), **options)
    assert [[genre.term for genre in story.genres] for story in description.stories] == [["news"], [], ["sport"]]


def test_an_own_vocabulary_is_used_and_recorded(tmp_path):
    (vocabulary := tmp_path / "ours.csv").write_text("term,description\nSchulfernsehen,Maths lessons\nOper,Opera\n")
    master = write_video(tmp_path / "a.mp4", [slide()] * 20, rate=5)
    description = mpeg7gen.describe(master, genre_vocabulary=vocabulary, **QUICK)
    assert [genre.term for genre in description.genres] == ["Schulfernsehen"]
    versions = {use.name: use.version for use in description.provenance.models}
    assert versions["ours.csv"] == hashlib.sha256(vocabulary.read_bytes()).hexdigest()[:12]
    mpeg7gen.write(description, tmp_path / "a.xml")
    assert mpeg7gen.read(tmp_path / "a.xml").genres == description.genres
