"""The times of a label file as people spell them. Each fault is a ValueError that gives its cause."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from mpeg7gen.model.media import Media

_DAY_SECONDS = 24 * 3600
_UNIT = re.compile(r" ?(?:s|secs?|seconds?)$")
_SPACE_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[ '\u2019](?=\d{3}(?!\d))")
_PLAIN = re.compile(r"\+?(?=[.,]?\d)(\d{0,9})(?:([.,])(\d{0,20}))?(?:e([+-]?\d\d?))?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,])\d{3})(?!\2)([.,])(\d{1,20})")
_EITHER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # a thousand and more, or a little over one
_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]\d)(?:[.,](\d{1,9}))?(?: ?([ap]m))?")
_TIMECODE = re.compile(r"(\d{1,2})[:;]([0-5]\d)[:;]([0-5]\d)([:;])(\d{2,3})")


@dataclass(frozen=True, slots=True)
class Timing:
    """What a label file's times are read against."""

    duration: Fraction
    frame_rate: Fraction | None = None
    start_timecode: str | None = None

    @staticmethod
    def of(media: Media) -> "Timing":
        return Timing(media.duration, media.video.frame_rate if media.video else None, media.start_timecode)


@dataclass(frozen=True, slots=True)
class Timecode:
    seconds: int
    frames: int
    drops_frames: bool

    @staticmethod
    def parse(text: str) -> "Timecode | None":
        if not (parts := _TIMECODE.fullmatch(text)):
            return None
        return Timecode(3600 * int(parts[1]) + 60 * int(parts[2]) + int(parts[3]), int(parts[5]), parts[4] == ";")

    def frame_number(self, rate: Fraction, drops_frames: bool) -> int:
        nominal, minutes = max(1, round(rate)), self.seconds // 60
        if self.frames >= nominal:
            raise ValueError(f"has frame {self.frames}, but the video has {float(rate):.5g} frames a second")
        # Drop-frame timecode skips two numbers in thirty each minute, but for every tenth minute.
        skipped = nominal // 15 if drops_frames and rate != nominal and nominal % 30 == 0 else 0
        return self.seconds * nominal + self.frames - skipped * (minutes - minutes // 10)


class TimeSpelling:
    """One cell cannot tell whether 1,234 is a thousand or one, but the file's other cells can."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        self._separator = separator
        self._decimal_marks: set[str] = set()
        self._grouping_marks: set[str] = set()
        for cell in map(_tidied, cells):
            if grouped := _GROUPED.fullmatch(cell):
                self._grouping_marks.add(grouped[2])
                self._decimal_marks.add(grouped[3])
            elif (number := _PLAIN.fullmatch(cell)) and number[2] and not _EITHER.fullmatch(cell):
                self._decimal_marks.add(number[2])

    def read(self, cell: str) -> Fraction | Timecode:
        text = _tidied(cell)
        if (either := _EITHER.fullmatch(text)) and self._groups_thousands(either[1]):
            return Fraction(text.replace(either[1], ""))
        if grouped := _GROUPED.fullmatch(text):
            return Fraction(f"{grouped[1].replace(grouped[2], '')}.{grouped[4]}")
        if number := _PLAIN.fullmatch(text):
            return Fraction(f"0{number[1]}.{number[3] or 0}e{number[4] or 0}")
        if clock := _CLOCK.fullmatch(text):
            hours = int(clock[1] or 0)
            if clock[1] and clock[5]:  # a spreadsheet shows 00:01:02 as 12:01:02 AM
                hours = hours % 12 + 12 * (clock[5] == "pm")
            if clock[1] or not clock[5]:
                return 3600 * hours + 60 * int(clock[2]) + Fraction(f"{clock[3]}.{clock[4] or 0}")
        if timecode := Timecode.parse(text):
            return timecode
        raise ValueError("is not a time; write seconds (62.5), 00:01:02.5 or timecode (00:01:02:12)")

    def _groups_thousands(self, mark: str) -> bool:
        is_decimal, is_grouping = mark in self._decimal_marks, mark in self._grouping_marks
        if is_decimal != is_grouping:
            return is_grouping
        if not self._decimal_marks and mark != self._separator:
            return False
        raise ValueError(f'can be read in two ways, as "{mark}" may mark decimals or thousands; spell all times alike')


class TimecodeClock:
    """Timecode counts from the master's own. It counts from zero if only that puts all of `used` in the programme."""

    def __init__(self, timing: Timing | None, used: Iterable[Timecode]) -> None:
        self._rate = timing.frame_rate if timing else None
        self._start = Timecode.parse(timing.start_timecode or "") if timing else None
        self._from_zero = False
        if timing and self._start:
            starts, reach = [each.seconds for each in used], timing.duration + 2
            fits_own = all((each - self._start.seconds) % _DAY_SECONDS <= reach for each in starts)
            self._from_zero = not fits_own and max(starts) <= reach and max(starts) < self._start.seconds

    def seconds(self, timecode: Timecode) -> Fraction:
        if (rate := self._rate) is None:
            raise ValueError("is timecode, but the master has no constant frame rate to count it by; write seconds")
        start = self._start
        drops = start.drops_frames if start else timecode.drops_frames
        frames = timecode.frame_number(rate, drops)
        if start and not self._from_zero:
            frames -= start.frame_number(rate, drops)
            if frames < 0 and start.seconds - timecode.seconds < _DAY_SECONDS / 2:
                raise ValueError("lies before the master's first timecode")
            frames %= Timecode(_DAY_SECONDS, 0, drops).frame_number(rate, drops)  # a recording may pass midnight
        return frames / rate


def _tidied(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().split()).removeprefix("'")
    return _SPACE_BETWEEN_THOUSANDS.sub("", _UNIT.sub("", text))
