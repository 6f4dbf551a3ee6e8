"""One classifier a modality, fused into the log-odds that a second lies in a break; and one for the joins.

The numbers here are what reason expects. Training starts from them, and never changes the direction of a sign.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.commercials.recording import around
from mpeg7gen.analysis.coverage import Column
from mpeg7gen.weights.fitted import Arrays

MODALITIES = {
    "pace": {"cut_rate": 1.5, "long_shot": -0.8},
    "blanks": {"blanks": 0.6},
    "text": {"cards": 1.2, "offers": 1.0, "lower_third": -1.0},
    "sound": {"speech": -0.6, "music": 0.2, "speech_over_music": 1.2, "quiet": -2.0, "unsteady": -0.8},
    "colour": {"bright": 0.3, "colourless": -1.0, "varied_light": 0.5},
    "loudness": {"louder": 0.6},
    "graphics": {"graphics_shown": -2.0, "graphics_gone": 2.5, "graphics_gone_at_end": 1.5},
    "format": {"other_shape": 0.7, "fewer_channels": 2.5},
    "looks": {"returns": -1.5},
    "words": {"words": 1.0},
    "words_alone": {"words_alone": 1.0},
    "captions": {"uncaptioned": 4.0},
    "cues": {"tape_cue": -4.0},
}
IN_THE_PAPER = "pace", "blanks", "text", "sound", "colour"
WITH_A_BIAS = "pace", "text", "sound", "colour"  # the others are silent when their signs are 0
# Music videos, action and montage have these too, so together they may speak for a break only so far.
STYLE = "pace", "sound", "colour", "loudness"
# These set a second against the programme around it, so they mean nothing in a file that has no programme.
RELATIVE_SIGNS = {*MODALITIES["graphics"], *MODALITIES["loudness"]}

JOIN_SIGNS = {
    "black": 2.5,
    "graphics_change": 2.5,
    "shape_change": 1.5,
    "new_look": 1.5,
    "card_ends": 1.5,
    "comes_to_rest": 1.2,
    "hush": 1.5,
    "voice_runs_on": -1.5,
    "level_jump": 0.5,
    "ambience_change": 1.0,
    "layout_change": 3.0,
}
CLOSING_SIGNS = "card_ends", "comes_to_rest"  # those that the end of a file can show

SUREST = 3.5  # the log-odds that one modality can give
_JOIN_RANGE = -3.0, 5.0


def sign_table(names: Mapping[str, float], evidence: Arrays, count: int) -> NDArray[np.float64]:
    """A column for each sign, and a last one of ones for the bias. A row is 0 where none of them is known."""
    table = np.column_stack([evidence.get(name, np.full(count, np.nan)) for name in names]).astype(float)
    return np.column_stack([np.nan_to_num(table), ~np.isnan(table).all(axis=1)])


def word_signs(probe: NDArray[np.floating], evidence: Arrays) -> Arrays:
    """For each second, how much the sentences around it sound like advertising. Without pictures they count more."""
    odds = (evidence["meanings"].astype(np.float32) @ probe[:-1] + probe[-1]).clip(-4, 4) * evidence["fullness"]
    sign = np.full(len(evidence["pictured"]), np.nan)
    for (start, end), each in zip(evidence["sentences"], odds, strict=True):
        sign[int(start + 0.5) : max(int(end + 0.5), int(start + 1.5))] = each
    sign, pictured = np.where(np.isnan(sign), np.nan_to_num(around(sign, 9)) / 2, sign), evidence["pictured"]
    return {"words": np.where(pictured, sign, np.nan), "words_alone": np.where(pictured, np.nan, sign)}


def modality_odds(model: Arrays, evidence: Arrays) -> NDArray[np.float64]:
    """A column for each modality. The evidence must hold the `word_signs`."""
    count = len(evidence["pictured"])
    columns = [sign_table(signs, evidence, count) @ model[f"{name}_weights"] for name, signs in MODALITIES.items()]
    return np.column_stack(columns).clip(-SUREST, SUREST)


def second_odds(model: Arrays, evidence: Arrays) -> Column:
    """The evidence must hold the `word_signs`."""
    weighed = modality_odds(model, evidence) * model["fusion"][:-1]
    is_style = np.isin(list(MODALITIES), STYLE)
    style = np.minimum(weighed[:, is_style].sum(axis=1), model["most_style"])
    return np.asarray(style + weighed[:, ~is_style].sum(axis=1) + model["fusion"][-1])


def closing_odds(model: Arrays, evidence: Arrays) -> Column:
    """For each join, how much what comes before it ends as a spot does."""
    signs = sign_table(JOIN_SIGNS, evidence, len(evidence["joins"]))[:, :-1] * model["join_weights"][:-1]
    return np.asarray(signs[:, np.isin(list(JOIN_SIGNS), CLOSING_SIGNS)].sum(axis=1))


def join_odds(model: Arrays, evidence: Arrays) -> Column:
    """How much likelier each join's signs are between two recordings than inside one."""
    return np.asarray(
        (sign_table(JOIN_SIGNS, evidence, len(evidence["joins"])) @ model["join_weights"]).clip(*_JOIN_RANGE)
    )
