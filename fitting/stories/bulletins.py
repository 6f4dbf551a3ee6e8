"""Plans for spliced bulletins. No source of pictures or words is in both the fitting and the scoring half.

A bulletin with captions has a run of real stories from the Newsroom hours, over pictures that have nothing to do with
them and no sound. A reel has whole real items with their own sound.
"""

import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, cycle
from pathlib import Path

from fitting.broadcast.splice import Channel, Piece, Row, render
from fitting.stories.newsroom import FITTING_DAYS, SCORING_DAY, hours, labels_beside
from mpeg7gen.analysis.summary.terms import terms_of
from mpeg7gen.media.captions.files import read_captions
from mpeg7gen.media.captions.track import Caption

Take = tuple[str, float, float]  # a file of the corpus, and the start and end of a part of it

CHANNEL = Channel(width=480, height=270, rate=Fraction(25, 2))
_MUTE = -200  # dBFS
_STORY_SECONDS = (14, 60)
_CROP = 1.5  # takes off a source's own logo and captions, which would give its edges away
_DOCUMENTARY, _SPORTS, _AP = "broadcast/documentary_fr.mp4", "broadcast/sports_channel.mp4", "news/ap_news_minute.mp4"
_KERALA = "news/dd_malayalam_anchor_report.mp4"


@dataclass(frozen=True)
class Half:
    days: Sequence[str]
    anchors: Sequence[Take]
    places: Sequence[Take]  # each is footage of one subject
    items: Sequence[Take]  # whole news items


HALVES = {
    "fit": Half(
        FITTING_DAYS,
        anchors=[(_KERALA, 20, 60), ("news/macron_statement.mp4", 7, 33)],
        places=[
            *((_DOCUMENTARY, start, start + 40) for start in range(190, 510, 40)),
            *((_SPORTS, start, start + 40) for start in (50, 130, 300, 600)),
            ("news/silent_report.mp4", 0, 46),
            ("news/bbc_bangla_report.mp4", 2, 26),
            (_KERALA, 0, 16.5),
        ],
        items=[
            (_KERALA, 0, 35),
            ("news/macron_statement.mp4", 0, 33),
            ("news/bbc_bangla_report.mp4", 0, 26),
            ("news/silent_report.mp4", 0, 46),
        ],
    ),
    "score": Half(
        [SCORING_DAY],
        anchors=[("news/cctv_anchor.mp4", 0, 9.9), ("news/us_anchor.mp4", 0, 4)],
        places=[
            ("news/chinese_tv_report.mp4", 0.5, 44),
            *((_AP, start, end) for start, end in ((3.7, 14.6), (15.4, 30.2), (30.9, 45.7), (46.4, 57))),
            ("genres/sport/football_sportsnews_b.mp4", 0, 21),
            ("genres/talkshow/phoenix_studio.mp4", 0, 12.5),
            ("genres/comedy/standup.mp4", 0, 19),
            ("genres/travel_scenery/paragliding.mp4", 0, 9.5),
            ("films/tears_of_steel_opening.mp4", 25, 65),
            ("films/tears_of_steel_battle.webm", 0, 40),
            ("broadcast/nature_promo.mp4", 0, 30),
            ("historic/nosferatu_1922.mp4", 0, 20),
            ("objects/pedestrians.mp4", 0, 12),
            ("objects/bikes.mp4", 0, 9.9),
        ],
        items=[
            ("news/chinese_tv_report.mp4", 0.5, 44),
            ("news/cctv_anchor.mp4", 0, 9.9),
            ("news/us_anchor.mp4", 0, 9.9),
            *((_AP, start, end) for start, end in ((3.7, 14.6), (30.9, 45.7))),
            ("genres/sport/football_sportsnews_b.mp4", 0, 21),
        ],
    ),
}


@dataclass(frozen=True)
class Style:
    name: str
    anchor: int | None  # which of the half's
    has_headlines: bool
    lag: float = 0  # seconds by which the captions come late, as live ones do


STYLES = (
    Style("studio", 0, has_headlines=False),
    Style("studio_headlines", 1, has_headlines=True),
    Style("studio_live", 1, has_headlines=False, lag=5),
    Style("studio_headlines_live", 0, has_headlines=True, lag=3),
    Style("agency", None, has_headlines=False),
    Style("agency_headlines", None, has_headlines=True),
)
STORIES_A_BULLETIN, REELS = 9, 2


def splice_bulletins(corpus: Path, half: str, folder: Path, seed: int = 0) -> list[Path]:
    """Those that the folder already has are kept."""
    videos = []
    scripts = cycle(_scripts(corpus, HALVES[half].days))
    for style in STYLES:
        videos.append(video := folder / f"spliced_{half}_{style.name}.mp4")
        script = [next(scripts) for _ in range(STORIES_A_BULLETIN)]
        if not video.exists():
            with tempfile.TemporaryDirectory() as scratch:
                editor = _Editor(corpus, HALVES[half], style, random.Random(f"{seed}{style.name}"), Path(scratch))
                render(editor.bulletin(script), video, CHANNEL)
    for number in range(REELS):
        videos.append(video := folder / f"spliced_{half}_reel_{number}.mp4")
        items = random.Random(seed + number).sample(HALVES[half].items, len(HALVES[half].items))
        if not video.exists():
            rows = (Row("story", "news", order) for order in count())
            render([Piece(corpus / name, a, b, (next(rows),), level=-23) for name, a, b in items], video, CHANNEL)
    return videos


def _scripts(corpus: Path, days: Sequence[str]) -> Iterator[list[Caption]]:
    """The captions of each short news story in turn, timed from its start."""
    for path in hours(corpus, days):
        captions = read_captions(path)
        for label in labels_beside(path):
            start, end = float(label.span.start), float(label.span.end)
            said = [Caption(a - start, b - start, text) for a, b, text in captions if start <= a + 0.05 < end]
            is_short = _STORY_SECONDS[0] <= end - start <= _STORY_SECONDS[1]
            if (label.kind, label.text) == ("story", "news") and is_short and said and said[-1].end >= 10:
                yield said


class _Editor:
    """Cuts as a newsroom does: an anchor may read a whole story, lead into it, or come back in the middle or after."""

    def __init__(self, corpus: Path, half: Half, style: Style, chance: random.Random, scratch: Path) -> None:
        self._corpus, self._style, self._chance, self._scratch = corpus, style, chance, scratch
        self._anchor = None if style.anchor is None else half.anchors[style.anchor]
        self._places = cycle(chance.sample(half.places, len(half.places)))

    def bulletin(self, script: Sequence[list[Caption]]) -> list[Piece]:
        pieces: list[Piece] = []
        captions: list[Caption] = []
        for number, said in enumerate(script):
            start, lag = sum(map(_seconds, pieces)), self._style.lag * self._chance.uniform(0.7, 1.3)
            start = max(start + lag, captions[-1].end if captions else 0)
            captions += [Caption(start + a, start + b, text) for a, b, text in said]
            pieces += (replace(piece, rows=(Row("story", "news", number),)) for piece in self._story(said))
        return [replace(piece, captions=tuple(_within(captions, pieces, at))) for at, piece in enumerate(pieces)]

    def _story(self, said: list[Caption]) -> list[Piece]:
        seconds, chance = said[-1].end + self._style.lag / 4, self._chance
        if self._anchor and chance.random() < 0.15:
            return self._from(self._anchor, seconds)
        lead = chance.uniform(4, seconds / 3 + 2) if self._anchor and chance.random() < 0.85 else 0
        back = chance.uniform(3, 8) if self._anchor and seconds > 28 and chance.random() < 0.5 else 0
        footage = self._footage(seconds - lead - back, _headline(said))
        if self._anchor is None:
            return footage
        at = len(footage) if chance.random() < 0.5 else -(-len(footage) // 2)
        return [*self._from(self._anchor, lead), *footage[:at], *self._from(self._anchor, back), *footage[at:]]

    def _footage(self, seconds: float, headline: str) -> list[Piece]:
        """Real reports move between places, so a long one gets a second subject."""
        pieces: list[Piece] = []
        while seconds > 0.5:
            name, start, end = next(self._places)
            share = self._chance.uniform(0.4, 0.7) if seconds > 22 and not pieces else 1
            length = min(seconds * share, end - start)
            length = seconds if seconds - length < 2 else length
            pieces.append(Piece(self._corpus / name, start, start + length, level=_MUTE, zoom=_CROP, logo=True))
            seconds -= length
        if self._style.has_headlines:
            pieces = [self._titled(piece, headline) if self._chance.random() < 0.8 else piece for piece in pieces]
        return pieces

    def _titled(self, piece: Piece, headline: str) -> Piece:
        clip = self._scratch / f"{self._chance.random()}.mp4"
        render([piece], clip, replace(CHANNEL, logo_text=headline, logo_place=(0.08, 0.86), logo_opacity=1))
        return Piece(clip, 0, _seconds(piece), logo=True)

    def _from(self, take: Take, seconds: float) -> list[Piece]:
        """A short take is looped."""
        name, start, end = take
        whole, rest = divmod(seconds, end - start)
        lengths = [end - start] * int(whole) + [rest] * (rest > 0.1)
        return [Piece(self._corpus / name, start, start + each, level=_MUTE, zoom=1.3, logo=True) for each in lengths]


def _seconds(piece: Piece) -> float:
    return float(round((piece.end - piece.start) * CHANNEL.rate) / CHANNEL.rate)


def _within(captions: Sequence[Caption], pieces: Sequence[Piece], at: int) -> Iterator[tuple[float, float, str]]:
    start = sum(map(_seconds, pieces[:at]))
    return ((a - start, b - start, text) for a, b, text in captions if start <= a < start + _seconds(pieces[at]))


def _headline(said: Sequence[Caption]) -> str:
    terms = dict.fromkeys(term.spelling for term in terms_of(" ".join(caption.text for caption in said), "en"))
    return " ".join(list(terms)[:3]).upper()
