import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mpeg7gen.analysis.clusters import ShotLikeness
from mpeg7gen.analysis.summary import summarise
from mpeg7gen.analysis.summary.film import Film
from mpeg7gen.features.appearance import Appearance, AppearanceExtractor
from mpeg7gen.media.contact_sheet import contact_sheet
from mpeg7gen.media.excerpt_sound import ExcerptSound
from mpeg7gen.media.rendering import render_excerpts
from mpeg7gen.model.assets import Asset
from mpeg7gen.model.description import Omission, found
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.summary import Summary
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.job import Job, Stage, Steps
from mpeg7gen.pipeline.likeness import compare_shots, likeness_model, prepare_likeness
from mpeg7gen.pipeline.listening import Heard, listen
from mpeg7gen.pipeline.steps.commercials import breaks_to_leave_out

_EVIDENCE = ("shots", "keyframes", "motion", "faces", "objects", "text", "speech", "cues", "scenes", "events")


def prepare(settings: Settings) -> None:
    prepare_likeness(settings)


def analyse(job: Job) -> Steps[Summary]:
    listening, appearance = job.shared(listen), job.scan_with(AppearanceExtractor)
    yield Stage.SCAN
    hearing, likeness = listening.heard(), job.shared(compare_shots)
    yield Stage.CLOSE_LOOK
    if fault := hearing.exception():
        reason = clean_text(f"the sound, as it could not be analysed: {fault}")
        job.omissions.append(Omission("summary", job.reader.media.whole, reason))
    heard = None if fault else hearing.result()
    job.models.add(likeness_model("summary"))
    film = _film(job, appearance.result, likeness.shots, heard)
    if not (result := summarise(film, job.settings.summary_length, job.settings.summary_weights)):
        return ()
    summary, pictured = result
    if pictured:
        sheet = contact_sheet((keyframe.time, keyframe.image.content.read_bytes()) for keyframe in pictured)
        summary = replace(summary, contact_sheet=job.spool.add("contact-sheet", ".jpg", sheet))
    if job.settings.summary_video:
        summary = replace(summary, video=_video(job, [highlight.span for highlight in summary.highlights], heard))
    return (summary,)


def _film(job: Job, appearance: Appearance, likeness: ShotLikeness, heard: Heard | None) -> Film:
    edges, silence = job.reader.frame_edges, np.empty(0, np.float32)
    evidence: dict[str, Any] = {name: found(job.outcomes.get(name, ())) for name in _EVIDENCE}
    return Film(
        media=job.reader.media,
        edges=np.fromiter(edges, float, len(edges)),
        appearance=appearance,
        embeddings=likeness.embeddings,
        groups=likeness.groups,
        voice=heard.speech if heard else silence,
        level=heard.level if heard else silence,
        breaks=breaks_to_leave_out(job),
        **evidence,
    )


def _video(job: Job, spans: Sequence[Span], heard: Heard | None) -> Asset:
    with ExitStack() as files:
        sound = ExcerptSound(job.reader, spans, files, heard.tracks, heard.channels) if heard else None
        target = Path(files.enter_context(tempfile.TemporaryDirectory(prefix="mpeg7gen-"))) / "summary.mp4"
        render_excerpts(job.reader, spans, sound, target)
        return job.spool.add_file("summary", target)
