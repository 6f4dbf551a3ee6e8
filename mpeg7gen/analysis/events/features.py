"""The feature vector of each shot (Lehane et al., 2007, section 3.2)."""

from collections.abc import Container, Sequence

import numpy as np

from mpeg7gen.analysis.clusters import Numbers, focus_changes
from mpeg7gen.analysis.coverage import Coverage, edges_of
from mpeg7gen.model.motion import CameraOperation, ShotMotion
from mpeg7gen.model.scenes import ShotFeatures, SoundShares
from mpeg7gen.model.sound import SPOKEN, SoundKind, SoundSegment
from mpeg7gen.model.time import Span

# In the order of the fields of `SoundShares`.
_SHARES: tuple[Container[SoundKind], ...] = (
    SPOKEN,
    {SoundKind.MUSIC, SoundKind.SPEECH_OVER_MUSIC},
    {SoundKind.QUIET_MUSIC},
    {SoundKind.SILENCE},
    {SoundKind.OTHER},
)


def shot_features(
    shots: Sequence[Span], clusters: Numbers, sound: Sequence[SoundSegment], motion: Sequence[ShotMotion]
) -> tuple[ShotFeatures, ...]:
    """`sound` and `motion` are empty where they were not analysed."""
    starts, ends = edges_of(shots)
    shares = [Coverage(each.span for each in sound if each.kind in kinds).shares(starts, ends) for kinds in _SHARES]
    rows = np.transpose(shares).round(2).tolist()
    changes = focus_changes(clusters)
    return tuple(
        ShotFeatures(
            span=span,
            cluster=int(clusters[index]),
            changes_focus=bool(changes[index]),
            sound=SoundShares(*rows[index]) if sound else None,
            static=_static_share(motion[index]) if motion else None,
            activity=motion[index].activity if motion else None,
        )
        for index, span in enumerate(shots)
    )


def _static_share(motion: ShotMotion) -> float:
    fixed = sum(move.span.duration for move in motion.moves if move.operation == CameraOperation.FIXED)
    return round(float(fixed / motion.span.duration), 2)
