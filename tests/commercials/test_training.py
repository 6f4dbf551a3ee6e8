from fractions import Fraction

import pytest

from mpeg7gen.analysis.commercials.odds import MODALITIES
from mpeg7gen.learning.trainers import Example
from mpeg7gen.learning.trainers.commercials import TRAINER
from mpeg7gen.model.errors import TooFewExamples
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import shipped_model
from tests.commercials.scripts import SLOW, SPOT, breaks_in, evidence_of, times_of


def example(parts, *breaks):
    labels = (Label("commercial", Span(Fraction(start), Fraction(end))) for start, end in breaks)
    return Example("a", evidence_of(parts), tuple(labels))


def test_one_recording_is_enough_and_keeps_what_is_known_of_words():
    model = TRAINER.fit([example([(200, SLOW), (30, SPOT), (200, SLOW)], (200, 230))])
    assert times_of(breaks_in([(90, SLOW), (20, SPOT), (15, SPOT), (400, SLOW)], model=model)) == [(90, 125)]
    assert (model["word_probe"] == shipped_model("commercials").arrays["word_probe"]).all()


def test_a_channels_own_sign_is_learned():
    letterboxed = SLOW | {"other_shape": 1}
    parts = [(300, SLOW), (120, letterboxed), (300, SLOW)]
    assert breaks_in(parts) == ()
    model = TRAINER.fit([example(parts * 3, (300, 420), (1020, 1140), (1740, 1860))] * 5)
    assert times_of(breaks_in(parts, model=model)) == [(300, 420)]


def test_contrary_labels_never_turn_a_sign_around():
    model = TRAINER.fit([example([(200, SPOT), (200, SLOW)], (200, 400))] * 20)
    for name, signs in MODALITIES.items():
        assert (model[f"{name}_weights"][:-1] * list(signs.values()) > 0).all()


@pytest.mark.parametrize("breaks", [[], [(0, 30)]])
def test_one_class_alone_is_refused(breaks):
    with pytest.raises(TooFewExamples, match="both breaks and programme"):
        TRAINER.fit([example([(30, SPOT)], *breaks)])
