"""Fits the HMM and induces the rules. With little material it adapts the shipped model; with much, it starts afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mpeg7gen.analysis.stories.division import divide
from mpeg7gen.analysis.stories.evidence import without_words
from mpeg7gen.analysis.stories.moments import Moments, moments_of
from mpeg7gen.analysis.stories.programme import Column
from mpeg7gen.analysis.stories.rules import WORD_CUES, Condition
from mpeg7gen.analysis.stories.sights import USUAL_WEIGHTS
from mpeg7gen.analysis.stories.words import OPENINGS, Reading, State, Talk
from mpeg7gen.learning.stories import words
from mpeg7gen.learning.stories.induction import induce_rules
from mpeg7gen.learning.stories.lessons import Lesson
from mpeg7gen.learning.stories.regression import regress
from mpeg7gen.learning.trainers import Example, Trainer
from mpeg7gen.model.errors import TooFewExamples
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import Arrays, shipped_model

FEWEST_BOUNDARIES = 5
FRESH_BOUNDARIES = 200  # in transcripts: enough to fit the network, and to induce rules that need no others
# How far the weights of picture and sound may move: from those set by judgement, and from the shipped ones.
FRESH_SPREAD, ADAPTING_SPREAD = 0.3, 1.5
_FEWEST_OF_A_STATE, _FEWEST_OTHER_FILES = 10, 10
_RULES_HEADING = "# A story begins wherever one of these rules holds. In brackets: how often it was right in training."


def fit(examples: Sequence[Example]) -> Arrays:
    lessons = [Lesson(example) for example in examples]
    bulletins = [lesson for lesson in lessons if lesson.is_bulletin]
    if (count := sum(len(lesson.boundaries) for lesson in bulletins)) < FEWEST_BOUNDARIES:
        raise TooFewExamples(
            f"the files whose story rows cover all their time have {count} boundaries, "
            f"and at least {FEWEST_BOUNDARIES} are needed"
        )
    model, unseen, is_fresh = _fit_words(_without_repeats(lessons))
    readings = [Reading(lesson.talk, model | unseen.get(id(lesson), {})) for lesson in bulletins]
    taught = [(each, moments_of(each.example.evidence, read)) for each, read in zip(bulletins, readings, strict=True)]
    model["cue_weights"] = _fit_cues(taught, model)
    induced = list(_rules(taught))
    kept = (
        []
        if is_fresh
        else [each for each in shipped_model("stories").arrays["rules"].tolist()[1:] if each not in induced]
    )
    model["rules"] = np.array([_RULES_HEADING, *induced, *kept])
    # The phrases are nearly all of the file, and need no more precision.
    return {
        name: array if array.dtype.kind == "U" else array.astype("f2" if name == "phrase_weights" else "f4")
        for name, array in model.items()
    }


def predict(model: Arrays, evidence: Arrays) -> list[Label]:
    return [
        Label("story", Span(Fraction(piece.start), Fraction(piece.end)), piece.kind.value, piece.confidence)
        for piece in divide(evidence, model)
    ]


def _rules(taught: Sequence[tuple[Lesson, Moments]]) -> Iterator[str]:
    """Bulletins with pictures get rules of their own, with and without their words, or captions would outvote them."""
    pictured = [(lesson, moments) for lesson, moments in taught if moments.has_pictures]
    mute = [(lesson, _muted(moments)) for lesson, moments in pictured if len(lesson.talk.texts)]
    for group in (pictured + mute, [(lesson, moments) for lesson, moments in taught if not moments.has_pictures]):
        for rule in induce_rules(group) if group else ():
            # With pictures, words alone must not end a story in the middle of a report.
            if all(each.subject in WORD_CUES for each in rule.conditions):
                yield str(replace(rule, conditions=(*rule.conditions, Condition("inside_report", negated=True))))
            else:
                yield str(rule)


def _muted(moments: Moments) -> Moments:
    evidence = without_words(moments.sights.evidence)
    return moments_of(evidence, Reading(Talk.of(evidence), moments.reading.model))


def _without_repeats(lessons: Sequence[Lesson]) -> list[Lesson]:
    """Those with words. A repeated bulletin teaches nothing, and would make its phrases look surer than they are."""
    heard: set[str] = set()
    kept = []
    for lesson in sorted(lessons, key=lambda lesson: -len(lesson.talk.texts)):
        if (said := set(lesson.talk.texts)) and len(said & heard) < len(said) / 2:
            kept.append(id(lesson))
        heard |= said
    return [lesson for lesson in lessons if id(lesson) in kept]


def _fit_words(lessons: Sequence[Lesson]) -> tuple[Arrays, dict[int, Arrays], bool]:
    """The model; for each bulletin, the roles that were fitted without it; and whether it owes nothing to ours."""
    bulletins, others = ([each for each in lessons if each.is_bulletin is wanted] for wanted in (True, False))
    counts = np.bincount(np.concatenate([[State.NEWS], *(each.states for each in bulletins)]), minlength=len(State))
    has_many = counts[OPENINGS].sum() >= FRESH_BOUNDARIES and counts.min() >= _FEWEST_OF_A_STATE
    # Nothing else can teach it what is no news.
    is_fresh = has_many and sum(not len(each.news) for each in others) >= _FEWEST_OTHER_FILES
    start = words.blank_model(lessons) if is_fresh else dict(shipped_model("stories").arrays)
    if not lessons:
        return start, {}, False
    model = words.fit_roles(lessons, start) | {"news_weights": words.fit_news(lessons, start)}
    if not bulletins:
        return model, {}, False
    readings = words.unseen_readings(bulletins, others, start)
    if has_many:
        model |= words.fit_networks(bulletins, readings)
    roles = ("role_weights", "phrase_weights", "phrase_language")
    pairs = zip(bulletins, readings, strict=True)
    return model, {id(lesson): {name: read.model[name] for name in roles} for lesson, read in pairs}, is_fresh


def _fit_cues(taught: Sequence[tuple[Lesson, Moments]], model: Arrays) -> Column:
    """Without the words, so that the two can be added. Each file's own pace is taken out, as the HMM finds it anew."""
    tables, truths, offsets = [], [], []
    for lesson, moments in taught:
        is_boundary, is_near = lesson.marks(moments.times, 2 * moments.cues["cut"] + moments.cues["new_headline"])
        counted = (is_boundary | ~is_near) & (moments.times > 0)
        pace = min(0.5, (len(lesson.boundaries) + 1) * float(model["sentence_seconds"]) / lesson.duration)
        tables.append(moments.cue_table[counted])
        truths.append(is_boundary[counted])
        offsets.append(np.full(counted.sum(), np.log(pace / (1 - pace))))
    start = model.get("cue_weights", np.array(list(USUAL_WEIGHTS.values())))
    spread = ADAPTING_SPREAD if "cue_weights" in model else FRESH_SPREAD
    return regress(np.vstack(tables), np.concatenate(truths), start, spread=spread, offsets=np.concatenate(offsets))


TRAINER = Trainer("story", fit, predict)
