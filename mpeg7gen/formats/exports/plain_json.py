"""The whole description as JSON, with the names of the Python model and times in seconds."""

import json
from dataclasses import fields, is_dataclass
from datetime import datetime
from fractions import Fraction

from mpeg7gen.formats.exports.facts import whole_origin
from mpeg7gen.formats.mpeg7.statuses import status_of
from mpeg7gen.model.assets import Asset
from mpeg7gen.model.description import ANALYSIS_NAMES, Description, found
from mpeg7gen.model.regions import Region


def render_json(description: Description) -> bytes:
    document = {"origin": whole_origin(description), **_fields_of(description)}
    document["analyses"] = {name: status_of(name, outcome) for name, outcome in description.outcomes.items()}
    document |= {name: found(description.outcomes[name]) for name in ANALYSIS_NAMES}
    return json.dumps(document, ensure_ascii=False, default=_plain).encode() + b"\n"


def _plain(value: object) -> object:
    match value:
        case Fraction():
            return round(float(value), 6)
        case datetime():
            return value.isoformat()
        case frozenset():
            return sorted(value)
        case Asset():
            return value.name
        case Region():
            return {"span": value.span, **_fields_of(value)}
    return _fields_of(value)


def _fields_of(value: object) -> dict[str, object]:
    assert is_dataclass(value)
    return {field.name: getattr(value, field.name) for field in fields(value)}
