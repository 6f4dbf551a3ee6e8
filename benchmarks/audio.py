"""The classes of sound on clips that the classifier has not seen, and loudness beside FFmpeg's meter."""

import re
import subprocess
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import numpy as np

import mpeg7gen
from benchmarks.common import ffmpeg, print_table
from fitting.audio.clips import KINDS, Clip, evidence_of, load_clips
from fitting.audio.folder import build_folder
from mpeg7gen.analysis.audio.classes import classify
from mpeg7gen.analysis.audio.tones import find_tones
from mpeg7gen.analysis.runs import runs as runs_of
from mpeg7gen.cli.console import Console
from mpeg7gen.features.sound.evidence import SoundEvidence
from mpeg7gen.features.sound.spool import RATE, STEP_SAMPLES
from mpeg7gen.learning.scores import Comparison, score
from mpeg7gen.learning.trainers import Example
from mpeg7gen.learning.trainers.audio import TRAINER
from mpeg7gen.learning.training import gather
from mpeg7gen.model.labels import Label
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.sound import MUSICAL, SPOKEN, SoundKind, SoundSegment
from mpeg7gen.model.time import Span

STEP = Fraction(STEP_SAMPLES, RATE)
RATIOS = (20, 10, 5, 0, -5)  # dB of speech over music
# Programmes that lack something throughout, model-labelled. None was fitted to.
LACKING = (
    ("films/big_buck_bunny.mp4", "speech", SPOKEN),
    ("historic/chaplin.mp4", "speech", SPOKEN),
    ("news/macron_statement.mp4", "music", MUSICAL),
    ("news/chinese_tv_report.mp4", "music", MUSICAL),
    ("news/dd_malayalam_anchor_report.mp4", "music", MUSICAL),
)
LOUDNESS_INPUTS = (
    "films/agent327.mp4",
    "films/tears_of_steel_battle.webm",
    "historic/chaplin.mp4",
    "news/ap_news_minute.mp4",
    "news/macron_statement.mp4",
    "adverts/vintage_visa_04.mp4",
    "speed/h264_720p.mp4",
)


def accuracy(corpus: Path, work: Path, runs: int) -> None:
    clips = load_clips(corpus)
    heard = build_folder(clips, work / "scenes")
    specimens = gather("audio", work / "scenes", Settings(), work / "state", Console())
    _cross_validate(clips, [(each.example, heard[each.example.name]) for each in specimens])
    _programmes(corpus)
    _loudness(corpus, work)


def _cross_validate(clips: list[Clip], scenes: list[tuple[Example, frozenset[Clip]]]) -> None:
    """A fold's model is fitted on no scene that holds any part of the fold's clips."""
    rows, by_ratio, evidence = [], defaultdict(Counter), {clip: evidence_of(clip.samples) for clip in clips}
    for grouping, count in (("recording", 4), ("source", 2)):
        groups = {name: [] for name in (*KINDS, "all", "confidence 0.8 or more", "less")}
        for unseen in _folds(clips, grouping, count):
            model = TRAINER.fit([example for example, heard in scenes if heard.isdisjoint(unseen)])
            for clip in unseen:
                for segment in _heard(evidence[clip], model):
                    comparison = _compared(segment, clip.kind, evidence[clip].level)
                    for name in (clip.kind, "all", "confidence 0.8 or more" if segment.confidence >= 0.8 else "less"):
                        groups[name].append(comparison)
            if grouping == "recording":
                _hear_mixes(unseen, model, by_ratio)
        shares = (score("audio", comparisons)["accuracy"] for comparisons in groups.values())
        rows.append([f"{grouping}, {count} folds", *(f"{share:.1%}" for share in shares)])
    print_table("Seconds with the right class", ["Held out by", *groups], rows)
    rows = [
        [f"{ratio} dB", *(f"{sum(kinds[kind] for kind in wanted) / kinds.total():.1%}" for wanted in (SPOKEN, MUSICAL))]
        for ratio, kinds in by_ratio.items()
    ]
    print_table(
        "Synthetic mixes of unseen speech and music", ["Speech over music", "Speech found", "Music found"], rows
    )


def _folds(clips: list[Clip], grouping: str, count: int) -> list[list[Clip]]:
    folds = [[] for _ in range(count)]
    for kind in KINDS:
        alike = [clip for clip in clips if clip.kind == kind]
        groups = sorted({getattr(clip, grouping) for clip in alike})
        for clip in alike:
            folds[groups.index(getattr(clip, grouping)) % count].append(clip)
    return folds


def _heard(evidence: SoundEvidence, model) -> tuple[SoundSegment, ...]:
    return classify(evidence, model, find_tones(evidence), duration=len(evidence.level) * STEP, tick=STEP)


def _compared(segment: SoundSegment, folder: str, level: np.ndarray) -> Comparison:
    """The folders do not tell quiet music from music, and many other sounds are a bark with nothing around it."""
    span, kind = segment.span, SoundKind.MUSIC if segment.kind == SoundKind.QUIET_MUSIC else segment.kind
    found = [Label("audio", span, kind)]
    if (folder, kind) == ("other", SoundKind.SILENCE):
        quiet = runs_of(level[span.start // STEP : span.end // STEP] < level.max() - 20)
        found = [Label("audio", Span(*(span.start + step * STEP for step in run)), folder) for run in quiet]
    return Comparison(found, [Label("audio", span, folder)], span.end)


def _hear_mixes(unseen: list[Clip], model, by_ratio) -> None:
    speech, music = ([clip.samples[: 15 * RATE] for clip in unseen if clip.kind == kind] for kind in KINDS[:2])
    for voice, playing in zip(speech, music, strict=False):
        for ratio in RATIOS:
            mixed = voice + playing * voice.std() / playing.std() * 10 ** (-ratio / 20)
            for segment in _heard(evidence_of(mixed), model):
                by_ratio[ratio][segment.kind] += float(segment.span.duration)


def _programmes(corpus: Path) -> None:
    rows = []
    for file, lacking, kinds in LACKING:
        description = mpeg7gen.describe(corpus / file, only=["audio"])
        wrong = sum(segment.span.duration for segment in description.audio[0].segments if segment.kind in kinds)
        rows.append([file, f"{float(description.media.duration):.0f} s", lacking, f"{float(wrong):.1f} s"])
    print_table("What programmes lack", ["Programme", "Length", "Has no", "Wrongly found"], rows)


def _loudness(corpus: Path, work: Path) -> None:
    rows = []
    for file in LOUDNESS_INPUTS:
        ffmpeg("-i", corpus / file, "-vn", "-c", "copy", sound := work / "sound.mka")
        ours = mpeg7gen.describe(sound, only=["audio"]).audio[0].loudness
        meter = ["ffmpeg", "-nostdin", "-i", sound, "-af", "ebur128=peak=true:framelog=verbose", "-f", "null", "-"]
        summary = subprocess.run(meter, capture_output=True, text=True, check=True).stderr.split("Summary:")[-1]
        theirs = re.findall(r"(?:I|LRA|Peak): +(\S+)", summary)
        pairs = zip((ours.integrated, ours.range, ours.true_peak), theirs, strict=True)
        rows.append([file, *(f"{one} / {other}" for one, other in pairs)])
    print_table("Loudness: mpeg7gen / FFmpeg's ebur128", ["Sound of", "LUFS", "Range, LU", "True peak, dBTP"], rows)
