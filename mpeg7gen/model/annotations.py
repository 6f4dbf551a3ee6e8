"""What another system's description says about a stretch of the programme."""

from dataclasses import dataclass

from mpeg7gen.model.time import Span


@dataclass(frozen=True, slots=True)
class Annotation:
    span: Span
    text: str  # may be empty if there are keywords
    keywords: tuple[str, ...] = ()
    confidence: float = 1.0
