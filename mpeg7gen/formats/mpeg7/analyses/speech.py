"""The transcript."""

from mpeg7gen.formats.mpeg7.context import Reading, Writing
from mpeg7gen.formats.mpeg7.elements import XML_LANGUAGE, Element, text_of
from mpeg7gen.formats.mpeg7.modalities import AUDIO, modality, modality_segments
from mpeg7gen.formats.mpeg7.segments import (
    add_label,
    add_note,
    add_time,
    annotation,
    label,
    note,
    read_confidence,
    read_span,
    require_unit,
)
from mpeg7gen.formats.mpeg7.terms import decomposition_criteria, own_term, read_own_term, structural_unit
from mpeg7gen.formats.mpeg7.timelines import add_segment, add_timeline, timeline_segments
from mpeg7gen.model.sound import TranscriptSource, Utterance

CRITERIA = decomposition_criteria("40.1.1")
SPEECH = structural_unit("4.2", "Speech segment")


def write(utterances: tuple[Utterance, ...], writing: Writing) -> None:
    spans = [utterance.span for utterance in utterances]
    timeline = add_timeline(modality(writing, AUDIO), writing.whole, spans, "speech", "transcript", CRITERIA)
    for number, utterance in enumerate(utterances, 1):
        segment = add_segment(timeline, AUDIO, f"speech-{number}", SPEECH, utterance.confidence)
        words = add_note(segment, "transcript", utterance.words)
        if utterance.language:
            words.set(XML_LANGUAGE, utterance.language)
        add_label(segment, "transcriptSource", own_term("TranscriptSource", utterance.source))
        add_time(segment, utterance.span, writing.tick)


def read(reading: Reading) -> tuple[Utterance, ...]:
    segments = timeline_segments(modality_segments(reading.programme, AUDIO), CRITERIA)
    return tuple(_read_utterance(segment, reading) for segment in segments)


def _read_utterance(segment: Element, reading: Reading) -> Utterance:
    require_unit(segment, SPEECH)
    return Utterance(
        span=read_span(segment, reading.tick),
        words=text_of(note(segment, "transcript")),
        language=annotation(segment, "transcript").get(XML_LANGUAGE),
        source=read_own_term(label(segment, "transcriptSource"), "TranscriptSource", TranscriptSource),
        confidence=read_confidence(segment),
    )
