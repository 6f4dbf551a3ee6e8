"""Exact time: seconds from the first video frame, as fractions."""

import math
from dataclasses import dataclass
from fractions import Fraction

MILLISECOND = Fraction(1, 1000)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: Fraction
    end: Fraction  # exclusive, so neighbours share one value

    @property
    def duration(self) -> Fraction:
        return self.end - self.start


def to_ticks(time: Fraction | float, tick: Fraction) -> int:
    """The nearest whole number of ticks. Halves go up, so that times one tick apart never round to one value."""
    if isinstance(time, Fraction):  # the same in whole numbers, as each step with fractions reduces its result
        divisor = time.denominator * tick.numerator
        return (2 * time.numerator * tick.denominator + divisor) // (2 * divisor)
    return math.floor(time / tick + Fraction(1, 2))


def snap(time: Fraction | float, tick: Fraction) -> Fraction:
    """The nearest time that a description can hold."""
    return to_ticks(time, tick) * tick
