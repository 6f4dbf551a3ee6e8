"""`--config FILE`: a TOML file of defaults for the options of `describe`, `watch` and the commands around them."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

import click

from mpeg7gen.cli.value_types import Length, ModelChoice, Seconds, Spelled, Weights
from mpeg7gen.ingest.model_choices import model_choices
from mpeg7gen.model.errors import SettingsError
from mpeg7gen.model.summary_settings import summary_weights

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SLIPS = (
    (r"[\u2018\u2019\u201c-\u201e]", "use straight quotation marks"),
    (r"\u00a0", "the line holds a no-break space"),
    (r"^[^=\[\"']*$", "write NAME = VALUE, or start a remark with #"),
    (r"=\s*\d+,\d", "write a decimal point, not a comma"),
    (r"=\s*(?!true|false)(?i:true|false|yes|no)\b", "write true or false, in small letters"),
    (r'=\s*".*\\', "put a path with backslashes in 'single' quotation marks"),
    (r"=\s*(?!true|false)[^\s\"'\[{]*[A-Za-z%/]", "put text in quotation marks"),
)
_NUMBER = re.compile(r"\d{1,9}(?:\.\d{1,9}|,\d\d?)?")  # "1,000" may be one or a thousand


def read_config(path: Path, options: Iterable[click.Option]) -> dict[str, object]:
    """The file's values under the options' parameter names."""
    try:
        table = tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: is not valid TOML: {error}{_advice(text, error)}") from error

    known = {option.opts[-1].removeprefix("--"): option for option in options}
    values: dict[str, object] = {}
    for key, value in table.items():
        spelling = "-".join(re.findall(r"[^\s_-]+", key.lower()))
        if spelling not in known:
            choices = difflib.get_close_matches(spelling, known, n=1) or sorted(known)
            raise SettingsError(f"{path}: there is no setting called {key!r}; try {', '.join(choices)}")
        option = known[spelling]
        if option.name in values:
            raise SettingsError(f"{path}: {spelling} is set twice")
        try:
            values[str(option.name)] = _checked(value, option, path.parent)
        except click.BadParameter as error:
            raise SettingsError(f"{path}: {key}: {error.message}") from error
        except SettingsError as error:
            raise SettingsError(f"{path}: {key}: {error}") from error
    return values


def _advice(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The parser names the place, but seldom the cause."""
    place, lines = re.search(r"at line (\d+)", str(error)), text.rstrip().split("\n")
    line = lines[min(int(place[1]) if place else len(lines), len(lines)) - 1].strip()
    return next((f"; {advice}" for pattern, advice in _SLIPS if re.search(pattern, line)), "")


def _unquoted(text: str) -> object:
    word = text.strip().lower()
    if _NUMBER.fullmatch(word):
        return int(word) if word.isdecimal() else float(word.replace(",", "."))
    return _TRUTH.get(word, text)


def _checked(value: object, option: click.Option, folder: Path) -> object:
    if isinstance(option.type, ModelChoice | Weights) and isinstance(value, dict):
        value = [f"{name}={each}" for name, each in value.items()]
    if isinstance(value, str) and (option.is_flag or isinstance(option.type, Seconds | click.IntRange)):
        value = _unquoted(value)
    if option.is_flag:
        expected, fits = "true or false", isinstance(value, bool)
    elif option.multiple:
        value = [value] if isinstance(value, str) else value
        expected, fits = "a list of names", isinstance(value, list) and all(isinstance(word, str) for word in value)
    elif isinstance(option.type, Seconds):
        expected, fits = "a number", isinstance(value, int | float) and not isinstance(value, bool)
    elif isinstance(option.type, Length):
        expected, fits = 'seconds, or text in quotes such as "1:30"', type(value) in (int, float, str)
    elif isinstance(option.type, Spelled):
        expected, fits = "text in quotes", type(value) in (int, float, str)
    elif isinstance(option.type, click.IntRange):
        expected, fits = "a whole number", type(value) is int
    else:
        expected, fits = "text in quotes", isinstance(value, str)
    if not fits:
        may_be_secret = option.metavar == "URL"
        raise click.BadParameter(f"must be {expected}" + ("" if may_be_secret else f", not {value!r}"))
    if isinstance(option.type, Spelled):
        option.type.convert(value, None, None)  # now, so that the message names the file
        return value
    if isinstance(option.type, ModelChoice):
        assert isinstance(value, list)
        return ["=".join(choice) for choice in model_choices(value, folder)]
    if isinstance(option.type, Weights):
        assert isinstance(value, list)
        summary_weights(value)  # now, so that the message names the file
    if option.multiple:
        return value
    converted = option.type.convert(value, None, None)
    if isinstance(converted, Path):
        return folder / os.path.expanduser(converted)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    return converted
