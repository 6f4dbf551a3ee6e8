"""What the sound and the captions say of each second. A sign is NaN where nothing is known."""

import numpy as np

from mpeg7gen.analysis.commercials.picture_signs import WINDOW
from mpeg7gen.analysis.commercials.recording import Recording, Sound, around, mean_between
from mpeg7gen.analysis.coverage import Column
from mpeg7gen.analysis.runs import runs
from mpeg7gen.features.sound.spool import STEP
from mpeg7gen.model.sound import SPOKEN, SoundKind, TranscriptSource

INAUDIBLE = -70  # dBFS

_CLASSES = {
    "speech": {SoundKind.SPEECH},
    "music": {SoundKind.MUSIC},
    "speech_over_music": {SoundKind.SPEECH_OVER_MUSIC},
    "quiet": {SoundKind.SILENCE, SoundKind.QUIET_MUSIC},
}
_SHORTEST_GAP, _LONGEST_GAP = 25, 420  # seconds without captions
_THIN = 0.45  # the share of the time that stray captions in a break may cover
_BESIDE_A_GAP, _UNBROKEN = 120, 0.75  # for so many seconds on either side, they are dense for this share


def sound_signs(recording: Recording) -> dict[str, Column]:
    signs = {"uncaptioned": _uncaptioned(recording)}
    if (sound := recording.sound) is None or not (sound.level > INAUDIBLE).any():
        return signs
    for name, kinds in _CLASSES.items():
        signs[name] = around(recording.covered(each.span for each in sound.segments if each.kind in kinds), WINDOW)
    level = level_between(sound, recording.seconds - 0.5, recording.seconds + 0.5)
    spread = np.sqrt(np.maximum(0, around(level**2, WINDOW) - around(level, WINDOW) ** 2))
    signs["unsteady"] = np.clip(np.log((spread + 1) / 4), -0.7, 1)
    loudness = level_between(sound, recording.seconds - 3, recording.seconds + 3)
    signs["louder"] = np.clip((loudness - np.median(loudness)) / 5, -1, 1)
    signs["fewer_channels"] = _fewer_channels(recording, sound)
    return signs


def level_between(sound: Sound, starts: Column, ends: Column) -> Column:
    power = 10 ** (np.maximum(sound.level, INAUDIBLE).astype(float) / 10)
    means = mean_between(power, (starts / STEP).astype(int), (ends / STEP).astype(int))
    return np.asarray(np.nan_to_num(10 * np.log10(np.maximum(means, 1e-9)), nan=INAUDIBLE))


def _fewer_channels(recording: Recording, sound: Sound) -> Column:
    """Programmes in surround sound are interrupted by breaks in stereo."""
    fewer = np.zeros(len(recording.seconds))
    if sound.channel_counts:
        counts = recording.each_second(*np.array(sound.channel_counts).T)
        for first, stop in runs(counts < counts.max()):
            fewer[first:stop] = stop - first <= _LONGEST_GAP and (counts == counts.max()).mean() > 0.3
    return fewer


def _uncaptioned(recording: Recording) -> Column:
    """Live captions run without a pause, and thin out in breaks. Where there is sound, somebody must still speak."""
    captions = (each.span for each in recording.speech if each.source is not TranscriptSource.RECOGNITION)
    captioned = around(recording.covered(captions), WINDOW) > _THIN
    sound, gaps = recording.sound, np.zeros(len(captioned))
    heard = sound and (sound.level > INAUDIBLE).any()
    spoken = recording.covered(each.span for each in sound.segments if each.kind in SPOKEN) if sound else gaps
    for first, stop in runs(~captioned):
        sides = captioned[max(0, first - _BESIDE_A_GAP) : first], captioned[stop : stop + _BESIDE_A_GAP]
        unbroken = all(side.sum() >= _UNBROKEN * _BESIDE_A_GAP for side in sides)
        if (
            _SHORTEST_GAP <= stop - first <= _LONGEST_GAP
            and unbroken
            and (not heard or spoken[first:stop].mean() > 0.3)
        ):
            gaps[first:stop] = 1
    return gaps
