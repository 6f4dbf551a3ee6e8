"""A label: one row of the table that people correct, score against and train on."""

from dataclasses import dataclass

from mpeg7gen.model.time import Span


@dataclass(frozen=True, slots=True)
class Label:
    kind: str
    span: Span
    text: str = ""
    confidence: float = 1.0  # ranks what was found; the table does not hold it
