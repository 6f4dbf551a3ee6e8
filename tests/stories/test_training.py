from fractions import Fraction

import numpy as np
import pytest

from mpeg7gen.analysis.stories.rules import parse_rules
from mpeg7gen.learning.trainers import Example
from mpeg7gen.learning.trainers.stories import TRAINER
from mpeg7gen.model.errors import TooFewExamples
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import shipped_model
from tests.stories.scripts import seen


def house_style(stories):
    """Each story opens with a wipe, and nothing else marks it."""
    evidence = seen([(5, "other", 0.3)] * 6 * stories)
    evidence["shots"][::6, 2] = 1
    labels = tuple(Label("story", Span(Fraction(30 * at), Fraction(30 * at + 30)), "news") for at in range(stories))
    return Example("bulletin", evidence, labels)


def test_a_channels_own_habit_is_learnt():
    model, unseen = TRAINER.fit([house_style(20), house_style(25)]), house_style(8)
    assert len(TRAINER.predict(shipped_model("stories").arrays, unseen.evidence)) == 1
    assert [label.span for label in TRAINER.predict(model, unseen.evidence)] == [each.span for each in unseen.labels]
    assert [str(each) for each in parse_rules(model["rules"].tolist())[0].conditions] == ["gradual"]
    assert np.array_equal(model["role_weights"], shipped_model("stories").arrays["role_weights"])


def test_a_few_boundaries_are_too_few():
    with pytest.raises(TooFewExamples, match="have 2 boundaries"):
        TRAINER.fit([house_style(3)])
