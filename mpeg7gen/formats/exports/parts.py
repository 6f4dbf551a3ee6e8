"""The timed parts of a programme, in the one shape that the catalogues' formats share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise

from mpeg7gen.formats.exports.facts import one_line, origin
from mpeg7gen.formats.mpeg7.analyses.commercials import BREAK
from mpeg7gen.formats.mpeg7.analyses.scenes import SCENE, STORY
from mpeg7gen.formats.mpeg7.analyses.shots import SHOT
from mpeg7gen.formats.mpeg7.terms import own_term
from mpeg7gen.model.broadcast import StoryKind, Topic
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.time import Span

_LONGEST_UNNAMED_TRANSITION = 5  # seconds; other systems leave a gap for one, and a longer gap is undescribed


@dataclass(frozen=True, slots=True)
class Part:
    id: str
    kind: str
    kind_uri: str
    title: str
    span: Span
    analysis: str | None
    origin: str
    keywords: tuple[str, ...] = ()
    topic: Topic | None = None
    genres: tuple[Genre, ...] = ()


def sections(description: Description) -> dict[str, list[Part]]:
    """The parts by heading, without empty headings. Shots are parts only where nothing larger divides the programme."""
    stories, scenes = list(_stories(description)), list(_scenes(description))
    every = {
        "Stories": stories,
        "Scenes": scenes,
        "Shots": [] if stories or scenes else shot_parts(description),
        "Commercial breaks": list(_breaks(description)),
        "Events": list(_events(description)),
        "Technical cues": list(_cues(description)),
        "Annotations": list(_annotations(description)),
    }
    return {heading: parts for heading, parts in every.items() if parts}


def parts_of(description: Description) -> list[Part]:
    return sorted(
        (part for parts in sections(description).values() for part in parts), key=lambda part: part.span.start
    )


def chapters_of(description: Description) -> list[Part]:
    """They never overlap, as players require."""
    every = sections(description)
    parts = every.get("Stories") or every.get("Scenes") or every.get("Shots") or []
    cut = [
        replace(part, span=Span(part.span.start, min(part.span.end, after.span.start)))
        for part, after in pairwise(parts)
    ]
    return [part for part in (*cut, *parts[-1:]) if part.span.duration]


def shot_parts(description: Description) -> list[Part]:
    """Each runs to the start of the next, so a gradual transition joins the shot before it."""
    shots, parts = found(description.shots), []
    for number, shot in enumerate(shots, 1):
        end = (shot.transition or shot).span.end
        if number < len(shots) and shots[number].span.start - end <= _LONGEST_UNNAMED_TRANSITION:
            end = shots[number].span.start
        span, made = Span(shot.span.start, end), origin(description, "shots", shot.confidence)
        parts.append(Part(f"shot-{number}", "shot", SHOT.href, f"Shot {number}", span, "shots", made))
    return [part for part in parts if part.span.duration]


def _stories(description: Description) -> Iterator[Part]:
    news = count(1)
    for number, story in enumerate(found(description.stories), 1):
        untitled = f"Story {next(news)}" if story.kind is StoryKind.NEWS else "Miscellaneous"
        title, made = one_line(story.headline or "") or untitled, origin(description, "stories", story.confidence)
        yield Part(
            f"story-{number}",
            "story",
            STORY.href,
            title,
            story.span,
            "stories",
            made,
            story.keywords,
            story.topic,
            story.genres,
        )


def _scenes(description: Description) -> Iterator[Part]:
    for number, scene in enumerate(found(description.scenes), 1):
        made = origin(description, "scenes", scene.confidence)
        yield Part(f"scene-{number}", "scene", SCENE.href, f"Scene {number}", scene.span, "scenes", made)


def _breaks(description: Description) -> Iterator[Part]:
    for number, each in enumerate(found(description.commercials), 1):
        made = origin(description, "commercials", each.confidence)
        yield Part(
            f"break-{number}",
            "commercial break",
            BREAK.href,
            f"Commercial break {number}",
            each.span,
            "commercials",
            made,
        )


def _events(description: Description) -> Iterator[Part]:
    for number, event in enumerate(found(description.events), 1):
        uri, made = own_term("Event", event.kind).href, origin(description, "events", event.confidence)
        yield Part(f"event-{number}", "event", uri, f"{event.kind.capitalize()} event", event.span, "events", made)


def _cues(description: Description) -> Iterator[Part]:
    for number, cue in enumerate(found(description.cues), 1):
        uri, made = own_term("Cue", cue.kind).href, origin(description, "cues", cue.confidence)
        yield Part(f"cue-{number}", "technical cue", uri, cue.kind.capitalize(), cue.span, "cues", made)


def _annotations(description: Description) -> Iterator[Part]:
    uri = own_term("Part", "annotation").href
    for number, each in enumerate(description.annotations, 1):
        title, made = each.text or ", ".join(each.keywords), origin(description, None, each.confidence)
        yield Part(f"annotation-{number}", "annotation", uri, title, each.span, None, made, each.keywords)
