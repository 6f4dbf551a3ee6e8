"""Gathers what the search for news stories needs from a job."""

from collections.abc import Iterator

import numpy as np

from mpeg7gen.analysis.runs import runs
from mpeg7gen.analysis.stories.programme import Programme, ScreenLine
from mpeg7gen.analysis.text.appearances import join_stays, words_of
from mpeg7gen.analysis.text.trust import Trust, is_writing
from mpeg7gen.features.sound.spool import STEP
from mpeg7gen.model.description import found
from mpeg7gen.model.text import clean_text
from mpeg7gen.pipeline.job import Job
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model
from mpeg7gen.pipeline.listening import sound_of
from mpeg7gen.pipeline.meaning import understand
from mpeg7gen.pipeline.steps.text import follow_lines

_FEWEST_BYTES = 90  # some fifteen words: fewer are not worth loading a model for


def programme_of(job: Job) -> Programme:
    """After the close look."""
    results = {name: found(outcome) for name, outcome in job.outcomes.items()}
    meaning = job.shared(understand)
    sentences = meaning.sentences
    if keyframes := results.get("keyframes", ()):
        job.models.add(likeness_model("stories"))
    heard = sound_of(job)
    return Programme(
        media=job.reader.media,
        sentences=sentences,
        meanings=meaning.embedder_for("stories")(sentences.texts if sentences.sizes.sum() >= _FEWEST_BYTES else []),
        transcript=results.get("speech", ()),
        shots=results.get("shots", ()),
        keyframes=[keyframe.time for keyframe in keyframes],
        likeness=job.shared(compare_shots).shots if keyframes else None,
        motion=results.get("motion", ()),
        faces=results.get("faces", ()),
        lines=list(_lines(job)) if isinstance(job.outcomes.get("text"), tuple) else (),
        sound=heard.segments if heard else (),
        voice=[(first * STEP, stop * STEP) for first, stop in runs(np.asarray(heard.speech > 0.5))] if heard else (),
        cues=results.get("cues", ()),
        breaks=[each.span for each in results.get("commercials", ())],
    )


def _lines(job: Job) -> Iterator[ScreenLine]:
    """Also those that the description leaves out, as furniture or as illegible."""
    looks, feed = job.shared(follow_lines)
    lines = join_stays(feed.result)
    trust = Trust(lines)
    for line in lines:
        if line.reading and not line.rolls and ((is_trusted := trust.believes(line)) or is_writing(line)):
            span = looks.span(line.first, line.last)
            yield ScreenLine(float(span.start), float(span.end), line.box, clean_text(words_of(line)), is_trusted)
