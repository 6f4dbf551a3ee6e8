"""Which pieces make up the recordings with breaks. The two halves share no programme and no advert."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import cycle
from pathlib import Path

from fitting.broadcast.splice import Channel, Piece, Row, black, length_of

BREAK = (Row("commercial"),)
HALVES = "a", "b"

# A programme is some stretches of the corpus: the file, start, end, and the zoom that crops away its own graphics.
_DOCUMENTARY, _SPORTS = "broadcast/documentary_fr.mp4", "broadcast/sports_channel.mp4"
_PROGRAMMES = {
    "a": [
        [(_DOCUMENTARY, 70, 300, 1.3)],
        [("films/agent327.mp4", 5, 195, 1)],
        [
            ("news/us_anchor.mp4", 0, 9.8, 1),
            ("news/ap_news_minute.mp4", 0, 60.8, 1),
            ("news/chinese_tv_report.mp4", 0, 44, 1),
            ("news/bbc_bangla_report.mp4", 0, 31, 1),
            ("genres/talkshow/phoenix_studio.mp4", 0, 13, 1),
        ],
        [(_DOCUMENTARY, 280, 510, 1.3)],
        [("films/elephants_dream_opening.mp4", 0, 66, 1), ("films/agent327.mp4", 60, 190, 1)],
        [(_DOCUMENTARY, 180, 420, 1.3)],
    ],
    "b": [
        [("films/big_buck_bunny.mp4", 25, 250, 1)],
        [(_SPORTS, 545, 771, 1.45)],
        [(_SPORTS, 130, 420, 1.45)],
        [
            ("news/cctv_anchor.mp4", 0, 9.9, 1),
            ("news/dd_malayalam_anchor_report.mp4", 0, 60.7, 1),
            ("news/macron_statement.mp4", 0, 35, 1),
            ("genres/sport/football_sportsnews_b.mp4", 0, 21, 1),
            ("news/silent_report.mp4", 0, 46, 1),
        ],
        [("films/big_buck_bunny.mp4", 250, 490, 1)],
        [("films/tears_of_steel_battle.webm", 0, 70, 1), (_SPORTS, 860, 954, 1.45)],
    ],
}
_CHILE_ZOOM = 1.36  # these adverts lie in a frame that holds their channel's logo


def adverts_of(corpus: Path, half: str) -> list[Path]:
    """Two adverts for one brand go together."""
    files = sorted((corpus / "adverts").glob("*.mp4"))
    brands = sorted({"_".join(file.stem.split("_")[:2]) for file in files})[HALVES.index(half) :: 2]
    return [file for file in files if "_".join(file.stem.split("_")[:2]) in brands]


def recordings(corpus: Path, half: str, seed: int = 0) -> Iterator[tuple[str, list[Piece], Channel]]:
    """Each one's name, pieces and channel. The last holds nothing but spots."""
    chance = random.Random(f"{half}{seed}")
    files = adverts_of(corpus, half)
    adverts = cycle(chance.sample(files, len(files)))
    kinds = [(logo, blacks) for blacks in (False, True) for logo in ("leaves", "absent", "stays")]
    for number, stretches in enumerate(_PROGRAMMES[half]):
        logo, blacks = kinds[(number + seed + 4 * HALVES.index(half)) % len(kinds)]
        level, boxed = chance.uniform(-30, -22), chance.random() < 0.5
        programme = [
            Piece(corpus / name, start, end, logo=logo != "absent", level=level, boxed=boxed, zoom=zoom)
            for name, start, end, zoom in stretches
        ]
        louder = chance.choice([0, 0, 3, 6])
        advert = Piece(None, 0, 0, BREAK, logo=logo == "stays", level=level + louder, boxed=boxed)
        breaks = [
            _break([next(adverts) for _ in range(count)], advert, chance.uniform(0.1, 0.6) * blacks)
            for count in chance.sample([1, chance.choice([2, 3, 4])], 2)
        ]
        channel = Channel(
            rate=chance.choice([Fraction(25), Fraction(30000, 1001)]),
            logo_text=chance.choice(["TV7", "ONE", "K5", "nova"]),
            logo_place=(chance.choice([0.05, 0.82]), chance.choice([0.13, 0.13, 0.92])),
            logo_opacity=chance.uniform(0.45, 1),
        )
        name = f"{half}{number}_logo_{logo}_{'black' if blacks else 'no_black'}"
        yield name, _interrupted(programme, breaks, ("inside", "start", "inside", "end")[number % 4], chance), channel
    spots = _break([next(adverts) for _ in range(4)], Piece(None, 0, 0, BREAK, level=-22), 0)
    yield f"{half}_spots", spots, Channel()


def _break(files: list[Path], like: Piece, black_seconds: float) -> list[Piece]:
    gap = [black(black_seconds, BREAK)] if black_seconds else []
    pieces = list(gap)
    for file in files:
        zoom = _CHILE_ZOOM if file.name.startswith("chile") else 1
        pieces += [replace(like, source=file, end=length_of(file), zoom=zoom), *gap]
    return pieces


def _interrupted(programme: list[Piece], breaks: list[list[Piece]], place: str, chance: random.Random) -> list[Piece]:
    """With `place` at the start or end, the recording is cut off inside the longer break."""
    if place == "inside":
        before, rest = _divided(programme, chance.uniform(0.2, 0.3))
        between, after = _divided(rest, chance.uniform(0.65, 0.8))
        return [*before, *breaks[0], *between, *breaks[1], *after]
    short, long = sorted(breaks, key=len)
    if place == "start":
        before, after = _divided(programme, chance.uniform(0.55, 0.75))
        return [*_divided(long, 0.12, anywhere=True)[1], *before, *short, *after]
    before, after = _divided(programme, chance.uniform(0.25, 0.45))
    return [*before, *short, *after, *_divided(long, 0.88, anywhere=True)[0]]


def _divided(pieces: list[Piece], share: float, *, anywhere: bool = False) -> tuple[list[Piece], list[Piece]]:
    """A short piece is kept whole, unless the cut may fall `anywhere`."""
    left = share * sum(piece.end - piece.start for piece in pieces)
    index = 0
    while left >= (seconds := pieces[index].end - pieces[index].start):
        left, index = left - seconds, index + 1
    if seconds < 65 and not anywhere:
        index = min(max(index + (left > seconds / 2), 1), len(pieces) - 1)
        return pieces[:index], pieces[index:]
    cut = pieces[index].start + left
    return [*pieces[:index], replace(pieces[index], end=cut)], [replace(pieces[index], start=cut), *pieces[index + 1 :]]
