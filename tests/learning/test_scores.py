import random
from fractions import Fraction

import pytest
from sklearn.metrics import average_precision_score

from mpeg7gen.formats.labels import labels_of
from mpeg7gen.learning.genre_scores import average_precisions
from mpeg7gen.learning.scores import SCORERS, Comparison, score
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span
from tests.descriptions import full_description


def scored(kind, *files, duration=100):
    """Each file is its found and its true rows: start, end, and perhaps a label and a confidence."""

    def labels(rows):
        return [Label(kind, Span(Fraction(start), Fraction(end)), *rest) for start, end, *rest in rows]

    return score(kind, [Comparison(labels(found), labels(true), Fraction(duration)) for found, true in files])


@pytest.mark.parametrize("kind", SCORERS)
def test_the_truth_scores_one_and_nothing_scores_zero(kind):
    true = labels_of(full_description())
    main = [next(iter(score(kind, [Comparison(found, true, Fraction(10))]).values())) for found in (true, [])]
    assert main == [1, 0]


def test_commercials_pool_their_seconds_over_files():
    measures = scored("commercial", ([(10, 40)], [(20, 60)]), ([(0, 10)], []))
    assert (measures["precision"], measures["recall"], measures["f1"]) == (0.5, 0.5, 0.5)


def test_window_diff_counts_the_windows_that_hold_other_numbers_of_edges():
    # Windows last 25 s. An edge that is 5 s early spoils five as it enters them and five as it leaves.
    assert scored("commercial", ([(45, 100)], [(50, 100)]))["window_diff"] == 10 / 75
    assert scored("commercial", ([], [(50, 100)]))["window_diff"] == 25 / 75


def test_story_boundaries_match_one_to_one_within_five_seconds():
    true = [(0, 30, "news"), (30, 60, "news"), (60, 100, "news")]
    found = [(0, 26, "news"), (26, 34, "news"), (34, 66, "news"), (66, 100, "news")]
    measures = scored("story", (found, true))
    assert (measures["precision"], measures["recall"]) == (1 / 3, 1 / 2)


def test_all_between_two_news_stories_is_one_story():
    found = [(0, 20, "news"), (20, 40, "miscellaneous"), (40, 60, "miscellaneous"), (60, 100, "news")]
    measures = scored("story", (found, [(0, 20, "news"), (60, 100, "news")]))
    assert (measures["f1"], measures["found_boundaries"]) == (1, 2)


def test_a_story_gets_the_topic_that_covers_most_of_it():
    found = [(0, 35, "Sport"), (35, 70, "weather")]
    measures = scored("topic", (found, [(0, 30, "sport"), (30, 60, "crime"), (60, 100, "weather")]))
    assert (measures["accuracy"], measures["precision"]) == (1 / 3, 1 / 2)


def test_genres_are_ranked_over_files_and_spelling_does_not_count():
    measures = scored(
        "genre",
        ([(0, 100, "talk-show", 0.9)], [(0, 100, "news")]),
        ([(0, 100, "talk-show", 0.6), (0, 20, "news", 1)], [(0, 100, "Talk show")]),
        ([], [(0, 100, "news")]),
    )
    assert measures == {"mean_average_precision": 0.25, "first_genre_accuracy": 0.5, "share_given_a_genre": 2 / 3}


def test_average_precision_is_scikit_learns_also_with_ties():
    chance = random.Random(1)
    sure, right = [chance.randrange(8) / 8 for _ in range(60)], [chance.random() < 0.3 for _ in range(60)]
    ours = average_precisions([{"a": each} for each in sure], [{"a"} if each else set() for each in right])
    assert ours == {"a": pytest.approx(average_precision_score(right, sure))}


def test_sound_is_scored_only_where_it_is_labelled():
    measures = scored("audio", ([(0, 30, "speech"), (30, 100, "speech-over-music")], [(0, 40, "speech")]))
    assert (measures["accuracy"], measures["speech_f1"], measures["music_f1"]) == (0.75, 1, 0)


def test_cues_match_within_their_class_where_they_overlap():
    found = [(0, 10, "bars"), (10, 13, "black"), (13, 20, "slate"), (30, 31, "black")]
    measures = scored("cue", (found, [(0, 10, "bars"), (10, 12, "black"), (12, 20, "leader"), (31, 32, "black")]))
    assert (measures["f1"], measures["exact_ends"]) == (0.5, 0.5)
