"""What the pictures say of each second. A sign is NaN where nothing is known."""

import re

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.commercials.recording import Recording, around
from mpeg7gen.analysis.coverage import Column
from mpeg7gen.analysis.runs import runs
from mpeg7gen.features.appearance import LUMA_CELLS, NEUTRAL_CHROMA
from mpeg7gen.features.overlays.graphics import SHORTEST_ABSENCE
from mpeg7gen.model.cues import CueKind
from mpeg7gen.model.regions import ScreenText

WINDOW, BLANKS_WINDOW = 15, 120  # seconds, as in the paper
OTHER_SHAPE = 0.1  # in the logarithm of the aspect

_LONGEST_ABSENCE = 480  # seconds; after more, another programme has begun
_GONE, _SHOWN = 0.3, 0.6  # shares of the graphics
_LONGEST_CARD = 15  # seconds for which an advert shows the same words
_BEYOND_A_SPOT, _WITHIN_A_PROGRAMME = 35, 600  # seconds between two shots
_UNLIKE, _ALIKE = 0.72, 0.86  # likeness of two shots
_OFFER = re.compile(
    r"[$€£¥₹₩₽]\s?\d|\d\s?[$€£¥₹₩₽%元円]|\bwww\.|\w\.(com|net|org|co|tv)\b|\b\d{3,4}[ -]\d{3}[ -]\d{3,4}\b|[®™]",
    re.IGNORECASE,
)


def picture_signs(recording: Recording) -> dict[str, Column]:
    signs = _pace(recording) | _colour(recording) | _text(recording) | _graphics(recording) | _looks(recording)
    partings = np.bincount(recording.partings[:, 0].astype(int), minlength=len(recording.seconds))
    signs["blanks"] = (
        np.minimum(np.convolve(partings, np.ones(BLANKS_WINDOW + 1))[BLANKS_WINDOW // 2 :], 4)[: len(partings)] / 4
    )
    shapes = recording.each_second(recording.glances, recording.shapes)
    usual = np.nanmedian(shapes) if np.isfinite(shapes).any() else 0
    signs["other_shape"] = np.nan_to_num(
        around(np.where(np.isnan(shapes), np.nan, abs(shapes - usual) > OTHER_SHAPE), 5)
    )
    signs["tape_cue"] = recording.covered(cue.span for cue in recording.cues if cue.kind is not CueKind.BLACK)
    return {name: np.where(recording.pictured, values, np.nan) for name, values in signs.items()}


def is_card(text: ScreenText, size: tuple[int, int]) -> bool:
    """Brief words in the middle of the picture, as on the closing shot of a spot."""
    box = text.sightings[-1].box
    across, down = (box.left + box.right) / 2 / size[0], (box.top + box.bottom) / 2 / size[1]
    return text.span.duration <= _LONGEST_CARD and 0.15 < across < 0.85 and 0.18 < down < 0.78


def _pace(recording: Recording) -> dict[str, Column]:
    """Faster than an advert is no more like one."""
    cuts = around(np.bincount(recording.cuts.astype(int), minlength=len(recording.seconds)).astype(float), WINDOW)
    lengths = np.diff([0, *recording.cuts, recording.duration])[recording.shots_at(recording.seconds)]
    return {
        "cut_rate": np.log((np.minimum(WINDOW * cuts, 9) + 1) / 6),
        "long_shot": np.log(np.clip(lengths, 4, 40) / 4),
    }


def _colour(recording: Recording) -> dict[str, Column]:
    look, starts = recording.appearance, recording.frame_edges[:-1]
    frames = recording.each_second(starts, np.arange(len(starts), dtype=float)).astype(int)
    colors = look.colors[frames].astype(float)
    saturation = np.abs(colors[:, LUMA_CELLS:] - NEUTRAL_CHROMA).mean(axis=1)
    spread = np.sqrt(
        np.maximum(0, around(look.brightness[frames] ** 2.0, WINDOW) - around(look.brightness[frames], WINDOW) ** 2)
    )
    return {
        "bright": around(np.clip(colors[:, :LUMA_CELLS].max(axis=1) / 60 - 2.5, -1, 1), WINDOW),
        "colourless": around((saturation < 1.5).astype(float), WINDOW),
        "varied_light": np.clip(spread / 15 - 1, -1, 1),
    }


def _text(recording: Recording) -> dict[str, Column]:
    """The paper's grid, cut down to the parts that mean the same on any channel."""
    if recording.texts is None:
        return {}
    brief = [text for text in recording.texts if text.span.duration <= _LONGEST_CARD]
    cards = recording.covered(text.span for text in brief if is_card(text, recording.size))
    offers = recording.covered(text.span for text in brief if _OFFER.search(text.words))
    captions = recording.covered(
        text.span
        for text in recording.texts
        if text.span.duration > _LONGEST_CARD / 2 and text.sightings[0].box.top > 0.7 * recording.size[1]
    )
    return {
        "cards": np.minimum(around(cards, 2 * WINDOW) * 10, 1),
        "offers": np.minimum(around(offers, WINDOW) * 10, 1),
        "lower_third": captions,
    }


def _graphics(recording: Recording) -> dict[str, Column]:
    share = recording.each_second(recording.glances, recording.graphics)
    between, at_an_end = np.zeros((2, len(share)))
    for first, stop in runs(share < _GONE):
        if SHORTEST_ABSENCE <= stop - first <= _LONGEST_ABSENCE:
            (between if first and stop < len(share) else at_an_end)[first:stop] = 1
    return {
        "graphics_shown": np.interp(np.nan_to_num(share), (_GONE, _SHOWN), (0, 1)),
        "graphics_gone": between,
        "graphics_gone_at_end": at_an_end,
    }


def _looks(recording: Recording) -> dict[str, Column]:
    """A programme returns to its places and people, while a spot is like nothing outside it."""
    if (likeness := recording.likeness) is None:
        return {}
    (starts, ends), vectors = recording.shot_edges, likeness.embeddings
    returns = np.full(len(starts), np.nan)
    for shot in np.flatnonzero(likeness.pictured).tolist():
        near = slice(*starts.searchsorted((starts[shot] - _WITHIN_A_PROGRAMME, starts[shot] + _WITHIN_A_PROGRAMME)))
        apart = np.maximum(starts[near] - ends[shot], starts[shot] - ends[near]) > _BEYOND_A_SPOT
        others = near.start + np.flatnonzero(apart & likeness.pictured[near])
        alike = (vectors[near] @ vectors[shot])[others - near.start]
        if (ends - starts)[others].sum() >= _BEYOND_A_SPOT and not _is_repeat(recording, shot, others[alike > _ALIKE]):
            returns[shot] = np.interp(alike.max(), (_UNLIKE, _ALIKE), (-1, 1))
    returns = returns[recording.shots_at(recording.seconds)]
    # Where little ever returns, as in a documentary, being new says less.
    usual = np.minimum(around(returns, 2 * _WITHIN_A_PROGRAMME), 0)
    return {"returns": around(returns, 7) - 0.7 * usual}


def _is_repeat(recording: Recording, shot: int, others: NDArray[np.intp]) -> bool:
    """A spot that is shown twice has the same shots, as long and in the same order."""
    assert recording.likeness
    (starts, ends), vectors = recording.shot_edges, recording.likeness.embeddings
    same = np.ones((2, len(others)), bool)
    for side, steps in enumerate([(-1, 0), (0, 1)]):
        for step in steps:
            one, other = (np.clip(each + step, 0, len(starts) - 1) for each in (shot, others))
            same[side] &= abs(ends[other] - starts[other] - ends[one] + starts[one]) < 0.13
            same[side] &= vectors[other] @ vectors[one] > _ALIKE
    return bool(same.any())
