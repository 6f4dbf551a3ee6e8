"""WebVTT: the transcript as captions, and stories or scenes as chapters."""

import html
from collections.abc import Iterable

from mpeg7gen.formats.exports.facts import clock, one_line, origin
from mpeg7gen.formats.exports.parts import chapters_of
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.sound import TranscriptSource
from mpeg7gen.model.time import Span


def render_transcript(description: Description) -> bytes:
    speech, made = found(description.speech), origin(description, "speech")
    if (
        speech
        and not description.is_foreign
        and all(each.source is not TranscriptSource.RECOGNITION for each in speech)
    ):
        made = f"taken from the programme's captions; arranged {made.removeprefix('machine-made ')}"
    return _render(made, ((each.span, each.words) for each in speech))


def render_chapters(description: Description) -> bytes:
    chapters = chapters_of(description)
    made = origin(description, chapters[0].analysis if chapters else None)
    return _render(made, ((part.span, part.title) for part in chapters))


def _render(note: str, cues: Iterable[tuple[Span, str]]) -> bytes:
    blocks = (f"{clock(span.start)} --> {clock(span.end)}\n{_text(words)}" for span, words in cues if words.split())
    return ("\n\n".join(["WEBVTT", f"NOTE {_text(note)}", *blocks]) + "\n").encode()


def _text(words: str) -> str:
    """An empty line would end the cue, and `<` or `-->` would be read as markup."""
    return html.escape(one_line(words), quote=False)
