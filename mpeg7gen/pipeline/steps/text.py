from collections.abc import Iterator, Sequence

from mpeg7gen.analysis.text import Block, find_texts
from mpeg7gen.analysis.text.looks import Looks, plan_looks
from mpeg7gen.features.text.extractor import Line, TextExtractor
from mpeg7gen.model.description import ModelUse, Omission
from mpeg7gen.model.regions import ScreenText, Sighting
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.job import Feed, Job, Stage, Steps
from mpeg7gen.weights.ocr import DETECTOR, RECOGNISER, ocr_version

ILLEGIBLE = "text that could not be read: too small or unclear, or in a script or alphabet that the model lacks"
TOO_MUCH = "more text at once than is read, as in long credits"
JOINED_WITHIN = 20  # looks: omissions nearer than this are one


def analyse(job: Job) -> Steps[ScreenText]:
    yield Stage.SCAN
    job.models.update(ModelUse("text", name, ocr_version()) for name in (DETECTOR, RECOGNISER))
    looks, lines = job.shared(follow_lines)
    yield Stage.CLOSE_LOOK
    texts = find_texts(lines.result)
    for left_out, reason in ((texts.illegible, ILLEGIBLE), (texts.unread, TOO_MUCH)):
        job.omissions.extend(Omission("text", span, reason) for span in _stretches(left_out, looks))
    return tuple(sorted((_screen_text(block, looks, job) for block in texts.blocks), key=_reading_order))


def follow_lines(job: Job) -> tuple[Looks, Feed[list[Line]]]:
    """Every line that was seen, legible or not. To be shared after the scan."""
    looks = plan_looks([shot.span for shot in job.shots], job.reader.frame_edges)
    return looks, job.look_at(looks.frames, TextExtractor(looks.shot_starts, looks.lasting), lane="text")


def _screen_text(block: Block, looks: Looks, job: Job) -> ScreenText:
    sightings = (Sighting(looks.span(first, last), job.reader.stored_box(*box)) for first, last, box in block.places)
    return ScreenText(tuple(sightings), block.confidence, clean_text(block.words))


def _reading_order(text: ScreenText) -> tuple[object, ...]:
    return text.span.start, text.sightings[0].box.top, text.sightings[0].box.left


def _stretches(lines: Sequence[Line], looks: Looks) -> Iterator[Span]:
    stretches: list[list[int]] = []
    for line in lines:
        if stretches and line.first <= stretches[-1][1] + JOINED_WITHIN:
            stretches[-1][1] = max(stretches[-1][1], line.last)
        else:
            stretches.append([line.first, line.last])
    return (looks.span(first, last) for first, last in stretches)
