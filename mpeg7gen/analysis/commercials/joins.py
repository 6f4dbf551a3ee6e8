"""Where a spot could start or end, and the signs that one recording stops there and another begins."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.commercials.picture_signs import OTHER_SHAPE, is_card
from mpeg7gen.analysis.commercials.recording import Recording, Sound, mean_between
from mpeg7gen.analysis.commercials.sound_signs import INAUDIBLE, level_between
from mpeg7gen.analysis.coverage import Column, Coverage, Flags
from mpeg7gen.features.ambience import ambience
from mpeg7gen.features.sound.spool import STEP

_ONE_JOIN = 0.7  # seconds from black or a mark within which a change of shot is the same event
_LONG_PAUSE = 3  # seconds
_NEARBY = 20  # seconds on each side in which shots are compared


@dataclass(frozen=True, slots=True)
class Joins:
    """In order. The first is the recording's start, and the last its end."""

    spans: NDArray[np.float64]  # the start and end of each; they differ where it is a run of black
    seen: Flags  # it lies in the pictures, and not only in the words

    @property
    def times(self) -> Column:
        return np.asarray(self.spans.mean(axis=1))


def find_joins(recording: Recording, marked: Column) -> Joins:
    """Changes of shot, as in the paper; also black, splice marks, and without pictures the starts of sentences."""
    duration, partings = recording.duration, recording.partings
    spans = partings[(partings[:, 0] > _ONE_JOIN) & (partings[:, 1] < duration - _ONE_JOIN)]
    spans = np.vstack([[0, 0], spans, [duration, duration]])
    spans = _with(_with(spans, recording.cuts), marked)
    starts, ends = recording.sentences.starts, recording.sentences.ends
    said = np.append(starts, ends[np.append(starts[1:], np.inf) - ends > _LONG_PAUSE] if len(ends) else [])
    seen = spans[:, 0]
    spans = _with(spans, said[~recording.pictured.take(said.astype(int), mode="clip")])
    return Joins(spans, np.isin(spans[:, 0], seen))


def _with(spans: NDArray[np.float64], times: Column) -> NDArray[np.float64]:
    times = np.unique(times)
    after = np.searchsorted(spans[:, 0], times).clip(1, len(spans) - 1)
    apart = np.minimum(times - spans[after - 1, 1], spans[after, 0] - times) > _ONE_JOIN
    joined = np.vstack([spans, np.column_stack([times[apart]] * 2)])
    return joined[joined[:, 0].argsort()]


def join_signs(recording: Recording, joins: Joins) -> dict[str, Column]:
    """Each is near 0 at an ordinary cut."""
    starts, ends = joins.spans.T
    graphics, shapes = (
        recording.each_second(recording.glances, each) for each in (recording.graphics, recording.shapes)
    )
    signs = {
        "black": (ends > starts).astype(float),
        "graphics_change": np.interp(_change(graphics, joins, 3), (0.3, 0.8), (0, 1)),
        "shape_change": np.minimum(_change(shapes, joins, 2), _change(shapes, joins, 6)) > OTHER_SHAPE,
        "new_look": _new_look(recording, joins.times),
        "comes_to_rest": _comes_to_rest(recording, starts),
    }
    if recording.texts is not None:
        cards = Coverage(text.span for text in recording.texts if is_card(text, recording.size))
        signs["card_ends"] = (cards.seconds(starts - 2, starts) > 0.3) & (cards.seconds(ends + 0.5, ends + 1.5) == 0)
    if recording.sound and (recording.sound.level > INAUDIBLE).any():
        signs |= _sound_signs(recording.sound, starts, ends)
    return {name: np.where(joins.seen, values, np.nan) for name, values in signs.items()}


def _change(values: Column, joins: Joins, seconds: int) -> Column:
    """Between the whole seconds before and after."""
    starts, ends = np.ceil(joins.spans.T - 0.01).astype(int)
    return np.nan_to_num(
        abs(mean_between(values, starts - seconds, starts) - mean_between(values, ends, ends + seconds))
    )


def _comes_to_rest(recording: Recording, times: Column) -> Column:
    """After fast cutting, a spot holds its last picture."""
    colors = recording.appearance.colors
    frames = (recording.frame_edges.searchsorted(times - seconds) for seconds in (1.0, 0.3))
    earlier, later = (colors.take(each, axis=0, mode="clip").astype(float) for each in frames)
    cuts = recording.cuts.searchsorted(times - 1) - recording.cuts.searchsorted(times - _NEARBY)
    return np.asarray(
        np.interp(abs(later - earlier).mean(axis=1), (0.7, 2.5), (1, 0)) * np.interp(cuts, (2, 6), (0, 1))
    )


def _new_look(recording: Recording, times: Column) -> Column:
    """How unlike the shots on one side are to the most alike on the other."""
    unlike = np.zeros(len(times))
    if likeness := recording.likeness:
        shots = recording.shots_at(times[:, None] + [-_NEARBY, -0.01, 0.01, _NEARBY])
        for join, (first, last_before, first_after, last) in enumerate(shots):
            before, after = (
                likeness.embeddings[side][likeness.pictured[side]]
                for side in (slice(first, last_before + 1), slice(first_after, last + 1))
            )
            if len(before) and len(after):
                unlike[join] = np.interp((before @ after.T).max(), (0.7, 0.9), (1, -1))
    return unlike


def _sound_signs(sound: Sound, starts: Column, ends: Column) -> dict[str, Column]:
    before, after = level_between(sound, starts - 4, starts), level_between(sound, ends, ends + 4)
    dips, voices, changes = np.zeros((3, len(starts)))
    for join, (start, end) in enumerate(zip(starts, ends, strict=True)):
        steps = slice(max(0, int((start - 0.2) / STEP)), int((end + 0.2) / STEP) + 1)
        dips[join] = min(before[join], after[join]) - sound.level[steps].min(initial=0)
        voices[join] = sound.voice[steps].min(initial=1)
        one, other = ambience(sound.samples(start - 2.3, start - 0.3)), ambience(sound.samples(end + 0.3, end + 2.3))
        if one is not None and other is not None:
            changes[join] = np.interp(np.abs(one - other).mean(), (3, 15), (-0.5, 1))
    layouts = np.array([time for time, _ in sound.channel_counts[1:]])
    return {
        "hush": np.interp(dips, (8, 20, 45), (-0.5, 0, 1)),
        "voice_runs_on": voices,
        "level_jump": np.interp(abs(before - after), (2, 10), (0, 1)),
        "ambience_change": changes,
        "layout_change": (layouts.searchsorted(ends + 1) > layouts.searchsorted(starts - 1)).astype(float),
    }
