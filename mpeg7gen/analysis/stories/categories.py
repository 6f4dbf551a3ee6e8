"""The part that each shot plays: breaks first, then what is known by its appearance, then a decision tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from mpeg7gen.analysis.clusters import seconds_of
from mpeg7gen.analysis.coverage import Coverage
from mpeg7gen.analysis.stories.anchors import find_anchors, heads_of
from mpeg7gen.analysis.stories.programme import Column, Programme, ScreenLine
from mpeg7gen.analysis.stories.screen import LIVE_WORD, LOWER_THIRD, NEWS_WORD, Banners
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory
from mpeg7gen.model.sound import SPOKEN, SoundKind

SURE = 0.6  # less certain categories only help to find boundaries
ANCHORS = (ShotCategory.ANCHOR, ShotCategory.TWO_ANCHORS)

_LONGEST_LOGO, _LONGEST_SOUND_BITE = 25, 25  # seconds
_DEGREES = regex.compile(r"-?\d{1,3} ?[°º℃℉]")
_TEMPERATURE = regex.compile(r"-?\d{1,3} ?[°º]? ?[CF℃℉]?")
_PRICE = regex.compile(r"\d[.,]\d\d\b")
_PRICE_CHANGE = regex.compile(r"[+\u2212▲▼] ?\d+[.,]\d|(?<!\d)-\d+[.,]\d|\d[.,]\d+ ?%")


@dataclass(frozen=True, slots=True)
class _Shot:
    seconds: float
    is_first: bool
    in_break: bool
    anchor: float
    faces: int
    heads: int
    is_centred: bool
    lines: list[ScreenLine]  # over the picture proper: not in its corners or its lower third
    has_headline: bool
    has_name: bool
    says_live: bool
    speech: float  # shares of its time
    music: float  # without speech
    activity: int
    returns: int  # the minutes in which its picture is seen
    topic: str


def categorise(
    programme: Programme, banners: Banners, topic_at: Callable[[float, float], str]
) -> list[CategorisedShot]:
    """One for every shot. `topic_at` gives the IPTC name of what is said between two times, or nothing."""
    shots = _measure(programme, banners, topic_at)
    knows_anchor = any(shot.anchor or _leads_in(shot) for shot in shots)
    return [
        CategorisedShot(shot.span, *(_by_appearance(measured) or _by_tree(measured, knows_anchor=knows_anchor)))
        for shot, measured in zip(programme.shots, shots, strict=True)
    ]


def _by_appearance(shot: _Shot) -> tuple[ShotCategory, float] | None:
    if shot.in_break:
        return ShotCategory.COMMERCIAL, 0.9
    if _shows_temperatures(shot):
        return ShotCategory.WEATHER, 0.9 if shot.topic == "weather" else 0.75
    if _shows_prices(shot.lines):
        return ShotCategory.FINANCE, 0.9 if shot.topic.startswith("economy") else 0.7
    if shot.anchor:
        return ANCHORS[shot.heads > 1], shot.anchor
    if not shot.heads and shot.seconds <= _LONGEST_LOGO:
        if any(_is_title(line) for line in shot.lines) and not shot.has_headline:
            return ShotCategory.PROGRAMME_LOGO, 0.8
        if shot.returns >= 3 and shot.music >= 0.6 and not shot.faces:
            return ShotCategory.PROGRAMME_LOGO, 0.7
    return None


def _by_tree(shot: _Shot, *, knows_anchor: bool) -> tuple[ShotCategory, float]:
    if shot.heads == 1 and shot.seconds >= 3 and shot.speech >= 0.5:
        if shot.topic == "weather" and shot.seconds >= 15 and not shot.is_centred:
            return ShotCategory.WEATHER, 0.65  # a presenter beside a map
        if _leads_in(shot):
            return ShotCategory.ANCHOR, 0.6
        if shot.says_live and knows_anchor and shot.seconds >= 10:
            return ShotCategory.LIVE_REPORT, 0.6
        if shot.has_name:
            return ShotCategory.SPEECH, 0.8
        # Where no anchor is known, someone who talks at length may be one.
        is_guest = knows_anchor or (5 <= shot.seconds <= _LONGEST_SOUND_BITE and not shot.is_first)
        return ShotCategory.SPEECH, 0.65 if is_guest and shot.seconds >= 5 else 0.4
    written = [line.box.area for line in shot.lines if line.is_trusted]
    if not shot.faces and len(written) >= 3 and sum(written) >= 0.1:
        return ShotCategory.TEXT, 0.7 if shot.activity <= 2 else 0.4
    if shot.topic == "sport" and not shot.heads:
        return ShotCategory.SPORT, 0.7 if shot.activity >= 3 else 0.5
    if shot.faces >= 2:
        return ShotCategory.PEOPLE, 0.75 if shot.faces >= 3 else 0.5
    return ShotCategory.OTHER, 0.3


def _leads_in(shot: _Shot) -> bool:
    """A report that is kept on its own often opens with the anchor, who is seen that once."""
    return shot.is_first and shot.heads == 1 and shot.is_centred and shot.has_headline and not shot.has_name


def _is_title(line: ScreenLine) -> bool:
    is_central = line.box.left < 0.6 and line.box.right > 0.4 and 0.2 < line.box.top < 0.6
    return is_central and line.box.height >= 0.07 and bool(NEWS_WORD.search(line.words))


def _shows_temperatures(shot: _Shot) -> bool:
    """Bare numbers may be scores, unless they lie scattered as on a map or the talk is of weather."""
    if sum(len(_DEGREES.findall(line.words)) for line in shot.lines) >= 3:
        return True
    places = np.array([line.box[:2] for line in shot.lines if _TEMPERATURE.fullmatch(line.words)])
    if len(places) < 4 or shot.topic not in ("weather", ""):
        return False
    in_line = (np.abs(places[:, None] - places) < 0.02).any(axis=2).sum(axis=1) > 1
    return shot.topic == "weather" or (len(places) >= 6 and in_line.mean() < 0.5 and shot.activity <= 2)


def _shows_prices(lines: Sequence[ScreenLine]) -> bool:
    prices, changes = (sum(len(kind.findall(line.words)) for line in lines) for kind in (_PRICE, _PRICE_CHANGE))
    return changes >= 2 and prices > changes


def _measure(programme: Programme, banners: Banners, topic_at: Callable[[float, float], str]) -> list[_Shot]:
    starts, ends = seconds_of(programme.shots)
    heads, fixtures = heads_of(programme), set(banners.fixtures)

    def shown(lines: Sequence[ScreenLine], share: float = 0.3) -> list[list[ScreenLine]]:
        """In each shot, for that share of it or for a few seconds."""
        by_shot: list[list[ScreenLine]] = [[] for _ in starts]
        for line in lines:
            for shot in range(np.searchsorted(ends, line.start), np.searchsorted(starts, line.end)):
                seconds = min(line.end, ends[shot]) - max(line.start, starts[shot])
                if seconds >= min(2.5, share * (ends[shot] - starts[shot])):
                    by_shot[shot].append(line)
        return by_shot

    def heard(kinds: frozenset[SoundKind]) -> Column:
        return Coverage(each.span for each in programme.sound if each.kind in kinds).shares(starts, ends)

    names, headlines = shown(banners.names), shown(banners.headlines)
    live = shown([line for line in programme.lines if line.is_trusted and LIVE_WORD.fullmatch(line.words)])
    lines = shown([line for line in programme.lines if line.box.top < LOWER_THIRD + 0.1 and line not in fixtures])
    in_break = Coverage(programme.breaks).shares(starts, ends) > 0.5
    anchors = find_anchors(programme, heads, in_break)
    is_mute = not heard(frozenset(SoundKind) - {SoundKind.SILENCE}).any()
    speech, music = np.maximum(heard(SPOKEN), is_mute), heard(frozenset({SoundKind.MUSIC}))
    activity = {each.span: each.activity for each in programme.motion}
    returns = _minutes_seen(programme, starts)
    return [
        _Shot(
            seconds=ends[at] - starts[at],
            is_first=starts[at] < 1,
            in_break=in_break[at],
            anchor=float(anchors[at]),
            faces=heads.faces[at],
            heads=int(heads.steady[at]),
            is_centred=abs(heads.across[at] - 0.5) < 0.12,
            lines=lines[at],
            has_headline=bool(headlines[at]),
            has_name=bool(names[at]),
            says_live=bool(live[at]),
            speech=speech[at],
            music=music[at],
            activity=activity.get(shot.span, 2),
            returns=returns[at],
            topic=topic_at(starts[at], ends[at]),
        )
        for at, shot in enumerate(programme.shots)
    ]


def _minutes_seen(programme: Programme, starts: Column) -> list[int]:
    if programme.likeness is None:
        return [0] * len(starts)
    groups = programme.likeness.groups
    seen = np.unique(np.column_stack([groups, starts // 60]).astype(int), axis=0)
    return list((np.bincount(seen[:, 0])[groups] * programme.likeness.pictured).tolist())
