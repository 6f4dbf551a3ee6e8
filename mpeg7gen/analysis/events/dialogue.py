"""Dialogue: speech between people who are there, as against a voice that addresses the audience."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mpeg7gen.analysis.coverage import Column, Coverage, edges_of
from mpeg7gen.analysis.events.film import Film, cut_at
from mpeg7gen.analysis.events.people import People
from mpeg7gen.analysis.events.stretches import Candidate, stretches
from mpeg7gen.model.sound import SPOKEN, SoundKind, Utterance

LONGEST_PAUSE, MOST_CUTS = 10, 4  # seconds and cuts between two lines
MIN_LINES, MIN_SECONDS, MIN_SPOKEN_SHARE = 2, 5, 0.15
MIN_SPOKEN_SECONDS = 2.5
MIN_EDGE_SHARE = 0.25  # of a first or last shot, that lies between the first line and the last
NEUTRAL_REGISTER, PATIENCE = -0.5, 2
UNKNOWN_REGISTER = -0.4  # without the words, the pictures must make the case

# Log odds. Each sign runs from 0 to 1, and the register from -1 to 1.
PRIOR = -2
FACES, TOGETHER, RETURNS, OPPOSED, HASTE = 0.8, 1.5, 1.2, 2.5, -1.5
REGISTER, BRIEF, PAUSES, ANSWERED, MUSIC = 1.5, 0.8, 0.8, 0.8, -0.8
ENOUGH_RETURNS, RETURNING_SHARE = 3, 0.3  # in all, and of the shots
CALM_SHOT, HASTY_SHOT = 2, 1  # seconds on average
BRIEF_LINE = 3  # seconds
FLUENT = 0.8  # the share of the time that one who has the floor fills

_QUESTION = re.compile(r"[?？؟\u037e]\W*$")  # noqa: RUF001


def spoken_lines(film: Film) -> list[Utterance]:
    """Without the captions that nobody speaks, such as a silent film's titles."""
    if not film.sound:
        return list(film.transcript)
    starts, ends = edges_of(line.span for line in film.transcript)
    voiced = film.heard(*SPOKEN).seconds(starts - 1, ends + 1) > 0
    return [line for line, is_voiced in zip(film.transcript, voiced, strict=True) if is_voiced]


def find_dialogues(
    film: Film, lines: Sequence[Utterance], register: Column, suggested: Iterable[range]
) -> Iterator[Candidate]:
    """`register` tells how conversational each line is. `suggested` are runs of shots that look like dialogue."""
    talk, people = _Talk(film, lines, register), People(film)
    scenes = [scene for part in film.parts for scene in cut_at(part, film.scene_starts)]
    runs = {run for scene in scenes for run in talk.exchanges(scene)}
    firsts = np.unique([edge for scene in scenes for edge in (scene.start, scene.stop)])
    usable = {shot for scene in scenes for shot in scene}
    pieces = (piece for run in suggested for piece in cut_at(run, firsts) if piece.start in usable)
    runs |= {piece for piece in pieces if people.returns(piece)[0] >= RETURNING_SHARE * len(piece)}
    for run in runs:
        if (odds := _odds(film, run, talk, people)) is not None:
            yield Candidate(run, odds)


class _Talk:
    """The lines of the transcript or, where there is none, the stretches of speech."""

    def __init__(self, film: Film, lines: Sequence[Utterance], register: Column) -> None:
        self._film = film
        voiced = [segment.span for segment in film.sound if segment.kind in SPOKEN]
        spans = [line.span for line in lines] or voiced
        self.has_words = bool(lines)
        self.starts, self.ends = edges_of(spans)
        self.register = register.clip(-1, 1) if lines else np.full(len(spans), UNKNOWN_REGISTER)
        self.asks = np.array([bool(_QUESTION.search(line.words)) for line in lines] or [False] * len(spans), bool)
        self.over_music = film.heard(SoundKind.SPEECH_OVER_MUSIC)
        self.spoken = Coverage([*spans, *voiced])
        self._middles = np.maximum.accumulate((self.starts + self.ends) / 2)

    def lines_in(self, run: range) -> range:
        starts, ends = self._film.edges
        return range(*np.searchsorted(self._middles, [starts[run.start], ends[run.stop - 1]]).tolist())

    def exchanges(self, scene: range) -> Iterator[range]:
        """The shots of each run of lines that follow one another and do not turn to the audience."""
        lines = self.lines_in(scene)
        starts, ends = self.starts[lines], self.ends[lines]
        cuts = self._film.shots_at(starts[1:]) - self._film.shots_at(ends[:-1])
        after_pauses = 1 + np.flatnonzero((starts[1:] - ends[:-1] > LONGEST_PAUSE) | (cuts > MOST_CUTS))
        evidence = (self.register[lines] - NEUTRAL_REGISTER) * np.minimum(ends - starts, BRIEF_LINE)
        for run in stretches(evidence, cut_at(range(len(lines)), after_pauses), patience=PATIENCE):
            start, end = starts[run.start], ends[run].max()
            first, last = self._film.shots_at(np.array([start, end])).clip(scene.start, scene.stop - 1).tolist()
            shot_starts, shot_ends = (edges[first : last + 1] for edges in self._film.edges)
            inside = (np.minimum(shot_ends, end) - np.maximum(shot_starts, start)) / (shot_ends - shot_starts)
            if kept := np.flatnonzero(inside >= MIN_EDGE_SHARE).tolist():
                yield range(first + kept[0], first + kept[-1] + 1)


def _odds(film: Film, run: range, talk: _Talk, people: People) -> float | None:
    """None where too little is said, or nothing shows a second person."""
    lines, span, seconds = talk.lines_in(run), film.span_of(run), film.seconds[run]
    spoken = float(talk.spoken.shares(float(span.start), float(span.end)))
    if len(lines) < (MIN_LINES if talk.has_words else 1) or span.duration < MIN_SECONDS or spoken < MIN_SPOKEN_SHARE:
        return None
    lengths = talk.ends[lines] - talk.starts[lines]
    if lengths.sum() < MIN_SPOKEN_SECONDS:
        return None
    seen, together = (float(np.average(shares[run], weights=seconds)) for shares in (people.seen, people.together))
    returns, opposed = people.returns(run)
    asks = talk.asks[lines]
    answered = bool((asks[:-1] & (lengths[1:] <= BRIEF_LINE)).any())
    pauses = min(max(FLUENT - spoken, 0) / (FLUENT - 0.5), 1)
    take_turns = (pauses or (returns and answered)) and not people.shows_one_person(run)
    over_music = float(talk.over_music.shares(float(span.start), float(span.end)))
    # Faces in profile or far off are not found. But unseen voices over music are a voice-over.
    unseen_pair = answered and seen < 0.5 and over_music < spoken / 2
    if not (together > 0.1 or opposed or unseen_pair or take_turns):
        return None
    enough = max(ENOUGH_RETURNS, RETURNING_SHARE * len(run))
    signs = (
        (REGISTER, float(np.average(talk.register[lines], weights=np.minimum(lengths, BRIEF_LINE)))),
        (FACES, min(2 * seen, 1)),
        (TOGETHER, min(2 * together, 1)),
        (RETURNS, min(returns / enough, 1)),
        (OPPOSED, min(opposed / enough, 1)),
        (BRIEF, float(np.average(lengths <= BRIEF_LINE, weights=lengths))),
        (PAUSES, pauses),
        (ANSWERED, answered),
        (MUSIC, over_music),
        (HASTE, float(np.interp(seconds.mean(), (HASTY_SHOT, CALM_SHOT), (1, 0)))),
    )
    return PRIOR + sum(weight * sign for weight, sign in signs)
