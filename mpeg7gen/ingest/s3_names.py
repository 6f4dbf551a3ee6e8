"""A key as a relative path that stays where it is put, and back. No two keys share a path."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from mpeg7gen.formats.layout import XML_SUFFIX

_CODE = "(?:[01][0-9A-F]|7F|2[5EF])"
_TO_ESCAPE = re.compile(f"[\x00-\x1f\x7f]|%(?={_CODE})")
_ESCAPED = re.compile(f"%{_CODE}")
_ODD_STEPS = {"": "%2F", ".": "%2E", "..": "%2E%2E"}


def name_of_key(key: str) -> PurePosixPath:
    escaped = _TO_ESCAPE.sub(lambda match: f"%{ord(match[0]):02X}", key)
    escaped = escaped.replace(f"{XML_SUFFIX}/", f"%2E{XML_SUFFIX[1:]}/")  # a folder must not take a description's place
    return PurePosixPath(*(_ODD_STEPS.get(step, step) for step in escaped.split("/")))


def key_of_name(name: PurePosixPath) -> str:
    steps = ("" if step == _ODD_STEPS[""] else step for step in name.parts)
    return _ESCAPED.sub(lambda match: unquote(match[0]), "/".join(steps))
