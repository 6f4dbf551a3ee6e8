"""The kinds of value that options take."""

import math
import re
from collections.abc import Callable
from pathlib import Path

import click

from mpeg7gen.model.errors import SettingsError
from mpeg7gen.model.summary_settings import SummaryLength, summary_length
from mpeg7gen.storage.addresses import is_bucket

_LONGEST_WAIT_SECONDS = 7 * 24 * 3600


class LocalPath(click.ParamType[Path]):
    name = "path"

    def __init__(self, expected: str = "a local or mounted path") -> None:
        self._expected = expected

    def convert(self, value: str | Path, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if isinstance(value, Path):
            return value
        if address := re.match(r"([A-Za-z][\w+.-]+)://", value):
            self.fail(f"{address[1]}:// addresses are not supported; give {self._expected}", param, ctx)
        if not value or "\0" in value:
            self.fail(f"{value!r} is not a path", param, ctx)
        return Path(value)


class Location(click.ParamType[Path | str]):
    """A path, or the text of a bucket's address."""

    name = "location"

    def convert(self, value: str | Path, param: click.Parameter | None, ctx: click.Context | None) -> Path | str:
        if isinstance(value, str) and is_bucket(value):
            return value
        return LocalPath("a local or mounted path, or s3://bucket/prefix").convert(value, param, ctx)


class Spelled(click.ParamType[object]):
    """Text that a function reads, raising `SettingsError`."""

    def __init__(self, name: str, read: Callable[[str], object]) -> None:
        self.name, self._read = name, read

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self._read(str(value)) if isinstance(value, str | int | float) else value
        except SettingsError as error:
            self.fail(str(error), param, ctx)


class ModelChoice(click.ParamType[str]):
    name = "kind=file"


class Length(click.ParamType[SummaryLength]):
    name = "length"

    def convert(
        self, value: str | float | SummaryLength, param: click.Parameter | None, ctx: click.Context | None
    ) -> SummaryLength:
        try:
            return value if isinstance(value, SummaryLength) else summary_length(value)
        except SettingsError as error:
            self.fail(str(error), param, ctx)


class Weights(click.ParamType[str]):
    name = "name=number,..."


class Pattern(click.ParamType[re.Pattern[str]]):
    name = "regex"

    def convert(
        self, value: str | re.Pattern[str], param: click.Parameter | None, ctx: click.Context | None
    ) -> re.Pattern[str]:
        try:
            return re.compile(value)
        except (re.error, OverflowError) as error:
            self.fail(f"not a regular expression: {error}", param, ctx)


class Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(self, value: str | float, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            seconds = float(value)
        except ValueError:
            seconds = math.nan
        if not 0 <= seconds <= _LONGEST_WAIT_SECONDS:
            self.fail(f"{value!r} is not a number of seconds from 0 to {_LONGEST_WAIT_SECONDS}", param, ctx)
        return seconds
