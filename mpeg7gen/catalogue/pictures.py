"""The keyframes that stand for parts of a programme."""

from bisect import bisect_left
from fractions import Fraction
from pathlib import Path

from mpeg7gen.model.description import Description, found
from mpeg7gen.model.time import Span


def seconds(time: Fraction) -> float:
    """Rounded up, so that a player which goes there shows the frame that starts then, and not the one before."""
    return -(-time.numerator * 1000 // time.denominator) / 1000


def assets_folder(description: Description) -> str:
    """Its name in the destination. Empty if the description has no assets."""
    for asset in description.assets:
        if isinstance(asset.content, Path):
            return asset.content.as_posix().removesuffix(f"/{asset.name}").lstrip("/")
    return ""


class Pictures:
    def __init__(self, description: Description) -> None:
        keyframes = found(description.keyframes)
        self.times = [seconds(keyframe.time) for keyframe in keyframes]
        self.names = [keyframe.image.name for keyframe in keyframes]
        self._shot_ends = [seconds(shot.span.end) for shot in found(description.shots)]

    def at(self, time: Fraction) -> str | None:
        """The nearest, from the same shot if that has one."""
        moment = seconds(time)
        after, shot = bisect_left(self.times, moment), self._shot_at(moment)
        near = [number for number in (after - 1, after) if 0 <= number < len(self.times)]
        near.sort(key=lambda number: (self._shot_at(self.times[number]) != shot, abs(self.times[number] - moment)))
        return self.names[near[0]] if near else None

    def across(self, span: Span, count: int) -> list[str]:
        """At most `count`, evenly spread."""
        inside = self.names[bisect_left(self.times, seconds(span.start)) : bisect_left(self.times, seconds(span.end))]
        count = min(count, len(inside))
        return [inside[(2 * number + 1) * len(inside) // (2 * count)] for number in range(count)]

    def _shot_at(self, moment: float) -> int:
        return bisect_left(self._shot_ends, moment + 1e-4)
