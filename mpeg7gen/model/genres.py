"""Genres, and the terms of EBU's list that they correspond to."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Genre:
    term: str  # one of ours, such as "talk-show", or an archive's own
    confidence: float


@dataclass(frozen=True, slots=True)
class EbuGenre:
    number: str
    name: str

    @property
    def uri(self) -> str:
        return f"urn:ebu:metadata-cs:ContentGenreCS:{self.number}"


EBU_GENRES = {"news": EbuGenre("3.1.1", "News / Pure information"), "sport": EbuGenre("3.2", "Sports")}
