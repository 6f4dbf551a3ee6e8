"""What a search can find."""

from enum import StrEnum


class MomentKind(StrEnum):
    TITLE = "title"
    HEADLINE = "headline"
    KEYWORD = "keyword"
    ANNOTATION = "annotation"
    TEXT = "text"
    SPEECH = "speech"
    OBJECT = "object"
    CATEGORY = "category"
    GENRE = "genre"


KINDS = tuple(MomentKind)
