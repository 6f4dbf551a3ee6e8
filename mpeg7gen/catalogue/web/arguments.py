"""A request's arguments. A wrong one ends the request with a message."""

import math
import re
from collections.abc import Collection

from flask import abort, request

from mpeg7gen.catalogue.scope import Scope

FACETS = ("genre", "folder", "length", "language", "topic", "holds", "state")
_MOST_FACETS = 30


def whole_number(name: str, *, default: int = 0, most: int = 2**62) -> int:
    text = request.args.get(name) or str(default)
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) > most:
        abort(400, f"{name} must be a whole number from 0 to {most}.")
    return int(text)


def number(name: str) -> float | None:
    if not request.args.get(name):
        return None
    value = request.args.get(name, math.nan, float)
    if not math.isfinite(value):
        abort(400, f"{name} must be a number.")
    return value


def choices(name: str, allowed: Collection[str]) -> list[str]:
    given = [each for each in request.args.getlist(name) if each]
    if not set(given) <= set(allowed):
        abort(400, f"{name} must be one of {', '.join(allowed)}.")
    return given


def choice(name: str, allowed: Collection[str]) -> str:
    """The first that is allowed is the default."""
    return [*choices(name, allowed), *allowed][0]


def scope() -> Scope:
    facets = tuple((facet, value) for facet in FACETS for value in request.args.getlist(facet) if value)
    if len(facets) > _MOST_FACETS:
        abort(400, f"At most {_MOST_FACETS} facets can be chosen.")
    return Scope(facets, request.args.get("programme") or None)
