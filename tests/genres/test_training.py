from fractions import Fraction

import numpy as np
import pytest

from mpeg7gen.analysis.genres.decision import judge_of
from mpeg7gen.features.sound.block_patterns import PATTERNS_SIZE
from mpeg7gen.learning.trainers import Example
from mpeg7gen.learning.trainers.genres import TRAINER
from mpeg7gen.model.errors import TooFewExamples, UnusableModel
from mpeg7gen.model.labels import Label
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.steps.genres import prepare
from mpeg7gen.weights.fitted import chosen_model, save_model
from tests.genres.made_up import evidence

TERMS = ["Heimatfilm", "Wochenschau", "Kulturfilm"]


def clip(looks, take, part="pictures", **signs):
    """Clips with the same `looks` resemble each other."""
    size = 768 if part == "pictures" else PATTERNS_SIZE
    values = sum(np.random.default_rng(look).normal(size=size) for look in looks)
    return evidence(**{part: values + 0.6 * np.random.default_rng([take, *looks, 9]).normal(size=size)}, **signs)


def example(made_up, *terms):
    return Example("clip", made_up, tuple(Label("genre", Span(Fraction(0), Fraction(9)), term) for term in terms))


def examples(count, part="pictures"):
    return [example(clip([look], take, part), term) for look, term in enumerate(TERMS) for take in range(count)]


def found(model, made_up):
    return [label.text for label in TRAINER.predict(model, made_up)]


@pytest.mark.parametrize("part", ["pictures", "sound"])
@pytest.mark.parametrize("count", [2, 3, 100])
def test_own_genres_are_learnt_and_survive_saving(tmp_path, count, part):
    save_model(path := tmp_path / "ours.npz", "genres", TRAINER.fit(examples(count, part)))
    model = chosen_model("genres", Settings(model=(("genres", str(path)),))).arrays
    assert [found(model, clip([look], 999, part)) for look in range(3)] == [[term] for term in TERMS]


def test_what_is_like_no_example_gets_nothing_even_from_two_genres():
    model = TRAINER.fit(examples(5)[:10])
    assert [found(model, clip([look], 0)) for look in range(10, 30)] == [[]] * 20


def test_a_file_may_have_two_genres():
    both = [example(clip([0, 1], take), *TERMS[:2]) for take in range(8)]
    assert sorted(found(TRAINER.fit(examples(8) + both), clip([0, 1], 999))) == TERMS[:2]


def test_length_is_not_learnt():
    model = TRAINER.fit([example(clip([0], take, long=take % 2), TERMS[take % 2]) for take in range(20)])
    assert judge_of(model).ranking(clip([0], 999, long=0)) == judge_of(model).ranking(clip([0], 999, long=1))


def test_a_few_files_of_many_of_our_genres_keep_the_vocabulary(judge):
    ours = judge.knowledge
    shown = [
        example(evidence(pictures=ours.shows[ours.shows_of == at + at % 2]), str(ours.terms[at])) for at in range(1, 13)
    ]
    refitted = judge_of(TRAINER.fit(shown))
    assert not refitted.has_own_genres
    assert refitted.knowledge.weights[0] < ours.weights[0] / 2  # half of these pictures mislead


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a", "a", "a"], "at least two genres"),
        (["", ""], "the labels name none"),
        (["a", "a", "b"], "only one is of b"),
        (["ab", "ab", "a"], "every file is of a"),
    ],
)
def test_too_few_examples_are_refused(labels, message):
    with pytest.raises(TooFewExamples, match=message):
        TRAINER.fit([example(clip([0], take), *terms) for take, terms in enumerate(labels)])


def test_own_genres_and_a_vocabulary_exclude_each_other(tmp_path):
    save_model(path := tmp_path / "ours.npz", "genres", TRAINER.fit(examples(3)))
    with pytest.raises(UnusableModel, match="genres of its own"):
        prepare(Settings(model=(("genres", str(path)),), genre_vocabulary=tmp_path / "ours.csv"))
