"""A made-up collection of 10,000 descriptions that total 1,000 hours.

A few descriptions of each length are rendered, and each copy is given words of its own, which is what makes it quick.
"""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import accumulate, chain, pairwise, product
from pathlib import Path

from mpeg7gen.analysis.events.machines import potential_sequences
from mpeg7gen.formats import mpeg7
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory, Story, StoryKind
from mpeg7gen.model.description import Description
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.regions import Box, ScreenText, Sighting
from mpeg7gen.model.scenes import Event, EventKind, PotentialSequence, Scene, ShotFeatures, SoundShares, Structure
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.sound import SoundKind, SoundSegment, Soundtrack, TranscriptSource, Utterance
from mpeg7gen.model.summary import Highlight, Summary
from mpeg7gen.model.time import Span
from tests.descriptions import example_description, keyframe_at

LENGTHS = {10_800: 1, 3600: 200, 1800: 800, 300: 3917, 50: 5082}  # seconds, and how many
GENRES = ("news", "documentary", "sport", "drama", "talk-show")
SHOT_SECONDS, LINE_SECONDS, LINE_WORDS = 5, 4, 10
LONGEST = "year 00/reel 0/00000.mxf.mpeg7.xml"

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiouy")]
WORDS = [*_SYLLABLES, *map("".join, product(_SYLLABLES, repeat=2)), *map("".join, product(_SYLLABLES[::2], repeat=3))]
CHARACTERS = [chr(0x4E00 + number) for number in range(3000)]
_GAP = "@@"


@cache
def _zipf(count: int) -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, count + 1)))


def draw(chance: random.Random, vocabulary: list[str], count: int) -> list[str]:
    """By Zipf's law: the first word makes up 8% of all, which is more than "the" does of English."""
    return chance.choices(vocabulary, cum_weights=_zipf(len(vocabulary)), k=count)


def build(folder: Path) -> None:
    """Every tenth programme is in Chinese characters."""
    chance = random.Random(0)
    lengths = list(chain.from_iterable([seconds] * count for seconds, count in LENGTHS.items()))
    lengths[1:] = chance.sample(lengths[1:], len(lengths) - 1)
    for number, seconds in enumerate(lengths):
        vocabulary, space, count = (CHARACTERS, "", 16) if number % 10 == 9 else (WORDS, " ", LINE_WORDS)
        first, *rest = _template(seconds, chance.randrange(len(GENRES)))
        texts = (space.join(draw(chance, vocabulary, count)).encode() + after for after in rest)
        path = folder / f"year {number % 40:02}/reel {number % 7}/{number:05}.mxf.mpeg7.xml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(first + b"".join(texts))


@cache
def _template(seconds: int, variant: int) -> list[bytes]:
    return mpeg7.render(_description(seconds, variant), "pictures.mpeg7.xml").split(_GAP.encode())


def _description(seconds: int, variant: int) -> Description:
    chance = random.Random(variant)

    def every(step: int) -> list[Span]:
        return [Span(Fraction(start), Fraction(end)) for start, end in pairwise([*range(0, seconds, step), seconds])]

    def features(number: int, span: Span) -> ShotFeatures:
        speech = chance.choice((0.0, 0.3, 0.9, 1.0))
        sound = SoundShares(speech, round(1 - speech, 2), 0.0, 0.0, 0.0)
        cluster = number // 12 * 12 + chance.randrange(6)
        return ShotFeatures(span, cluster, number % 12 == 0, sound, chance.choice((0.1, 0.9)), chance.randint(1, 5))

    shots = every(SHOT_SECONDS)
    measured = tuple(features(number, span) for number, span in enumerate(shots))
    sequences = (
        PotentialSequence(Span(shots[run[0]].start, shots[run[-1]].end), machine)
        for machine, runs in potential_sequences(measured).items()
        for run in runs
    )
    base = example_description()
    return replace(
        base,
        media=replace(base.media, duration=Fraction(seconds), warnings=()),
        title=_GAP,
        shots=tuple(Shot(span, 0.9) for span in shots),
        keyframes=tuple(keyframe_at(int(25 * span.start) + 50) for span in shots[::4]),
        shot_categories=tuple(CategorisedShot(span, chance.choice(list(ShotCategory)), 0.8) for span in shots[::4]),
        text=tuple(ScreenText((Sighting(span, Box(9, 9, 99, 99)),), 0.9, _GAP) for span in shots[::6]),
        speech=tuple(Utterance(span, _GAP, "en", TranscriptSource.RECOGNITION, 0.9) for span in every(LINE_SECONDS)),
        audio=(
            Soundtrack(
                (1,), tuple(SoundSegment(each, chance.choice(list(SoundKind)), 0.9) for each in every(20)), None
            ),
        ),
        scenes=tuple(Scene(span, 0.8) for span in every(60)),
        events=tuple(Event(span, chance.choice(list(EventKind)), 0.8) for span in every(60)[::2]),
        stories=tuple(Story(span, StoryKind.NEWS, 0.8, _GAP) for span in every(120)),
        genres=(Genre(GENRES[variant], 0.8),),
        summary=(Summary((Highlight(shots[0], 0.7),), poster=Fraction(2), abstract=_GAP, keywords=(_GAP,)),),
        structure=Structure(measured, tuple(sorted(sequences, key=lambda each: each.span.start))),
    )
