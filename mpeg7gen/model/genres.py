"""Genres, and the terms of EBU's list that they correspond to."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Genre:
    term: str  # one of ours, such as "talk-show", or an archive's own
    confidence: float


@dataclass(frozen=True, slots=True)
class Definition:
    """A row of an archive's own vocabulary."""

    term: str
    description: str  # may be empty


@dataclass(frozen=True, slots=True)
class EbuGenre:
    number: str
    name: str

    @property
    def uri(self) -> str:
        return f"urn:ebu:metadata-cs:ContentGenreCS:{self.number}"


# EBU's list is of content, so it has no term for a form such as animation, a trailer or a video blog. Its
# "Advertising" is for programmes about advertising.
EBU_GENRES = {
    "art": EbuGenre("3.1.4", "Arts"),
    "autos": EbuGenre("3.8.6", "Cars and Motoring"),
    "business": EbuGenre("3.1.3.3", "Economic"),
    "comedy": EbuGenre("3.5.7", "Comedy"),
    "conference": EbuGenre("3.1.9", "Events"),
    "documentary": EbuGenre("3.1.3.13", "Documentary"),
    "drama": EbuGenre("3.4", "Fiction/Drama"),
    "education": EbuGenre("3.1.3.6", "Education"),
    "food": EbuGenre("3.8.3", "Cookery, Food, Drink"),
    "game-show": EbuGenre("3.5.2", "Quiz/Contest"),
    "gaming": EbuGenre("3.8.2.2", "Computer Games"),
    "health": EbuGenre("3.1.6.7", "Heath / Medicine"),  # so spelt by EBU
    "history": EbuGenre("3.1.5.3", "History"),
    "literature": EbuGenre("3.1.5.1", "Literature"),
    "media": EbuGenre("3.1.10", "Media"),
    "music": EbuGenre("3.6", "Music"),
    "nature": EbuGenre("3.1.6.2", "Nature/Natural sciences"),
    "news": EbuGenre("3.1.1", "News / Pure information"),
    "personal": EbuGenre("3.1.7.8", "Personal stories"),
    "politics": EbuGenre("3.1.3.1", "Political"),
    "religion": EbuGenre("3.1.2.1", "Religion"),
    "science": EbuGenre("3.1.6", "Sciences"),
    "sport": EbuGenre("3.2", "Sports"),
    "talk-show": EbuGenre("3.5.16", "Chat"),
    "technology": EbuGenre("3.1.6.8", "Technology"),
    "travel": EbuGenre("3.8.9", "Travel/Tourism"),
    "weather": EbuGenre("3.1.1.13", "Weather forecasts"),
    "web-development": EbuGenre("3.8.2.1", "Technology/Computing"),
}
