"""How exactly cues are found on assembled tapes, and whether ordinary programmes get false ones."""

import wave
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np

import mpeg7gen
from benchmarks.common import ffmpeg, labelled_spans, print_table
from benchmarks.text import pictures_of
from mpeg7gen.learning.cue_scores import score_cues
from mpeg7gen.model.cues import programme_proper
from mpeg7gen.model.time import Span
from tests.cues import tapes
from tests.videos import write_video

# The thresholds were tuned with other seeds and other programmes.
SEEDS = range(100, 114)
PROGRAMMES = (
    "historic/oldfilm_street.mp4",
    "news/macron_statement.mp4",
    "genres/gaming_3d/gameplay.mp4",
    "genres/comedy/standup.mp4",
    "news/silent_report.mp4",
    "historic/nosferatu_1922.mp4",
)
SAMPLE_RATE = 16000


def accuracy(corpus: Path, work: Path, runs: int) -> None:
    assembled_tapes([corpus / name for name in PROGRAMMES], SEEDS, work)
    ordinary_programmes(corpus)


def plan_tape(random, programmes: list[Path], rate: int):
    """Yields each part's kind and pictures."""

    def frames(least, most):
        return round(random.uniform(least, most) * rate)

    for _ in range(1 + (random.random() < 0.3)):
        if random.random() < 0.8:
            overlays = {"ident": random.random() < 0.4, "clock": random.random() < 0.25}
            yield "bars", tapes.bars(random.choice(tapes.BAR_STYLES), frames(3, 6), rate, **overlays)
        if random.random() < 0.6:
            yield "black", [tapes.plain()] * frames(0.6, 2)
        if random.random() < 0.7:
            yield "slate", tapes.slate(random, frames(2, 4))
        if random.random() < 0.7:
            yield "leader", tapes.leader(random.choice(tapes.LEADER_STYLES), int(random.integers(6, 9)), rate)
        yield "black", [tapes.plain()] * frames(1, 3)
        if random.random() < 0.4:
            yield "programme", [tapes.card(("HARBOUR DAYS", "A film by Anna Berg"))] * frames(2, 3)
        yield "programme", list(islice(pictures_of(random.choice(programmes), tapes.SIZE, skip=30), frames(7, 10)))
        if random.random() < 0.6:
            yield "credits", tapes.credits(random.choice(["roll", "cards"]), random, rate)
        yield "black", [tapes.plain()] * frames(1, 3)
    if random.random() < 0.25:
        yield "bars", tapes.bars(random.choice(tapes.BAR_STYLES), frames(2, 3), rate)


def assemble(seed: int, programmes: list[Path], video: Path) -> list[tuple[str, float, float]]:
    """Writes the tape, and returns each cue's kind, start and end, then those of the programme proper."""
    random = np.random.default_rng(seed)
    rate = int(random.choice([24, 25, 30]))
    truth, pictures = [], []
    for kind, part in plan_tape(random, programmes, rate):
        start = truth.pop()[1] if truth and truth[-1][0] == kind else len(pictures) / rate
        pictures += part
        truth.append((kind, start, len(pictures) / rate))
    truth += [("tone", start, end) for kind, start, end in truth if kind == "bars" and random.random() < 0.8]
    if not video.exists():
        sound = random.normal(0, 30, round(len(pictures) / rate * SAMPLE_RATE))
        for _, start, end in (cue for cue in truth if cue[0] == "tone"):
            samples = np.arange(int(start * SAMPLE_RATE), int(end * SAMPLE_RATE))
            sound[samples] += 4000 * np.sin(2 * np.pi * random.choice([400, 440, 1000]) * samples / SAMPLE_RATE)
        with wave.open(str(video.with_suffix(".wav")), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            file.writeframes(sound.astype("<i2").tobytes())
        if noise := random.choice([0, 4, 8, 12]):
            pictures = tapes.worn(pictures, random, noise=noise, monochrome=random.random() < 0.3)
        options = {"preset": "ultrafast", "crf": "27", "g": str(rate)}
        silent = write_video(video.with_suffix(".silent.mp4"), pictures, rate=rate, codec_options=options)
        ffmpeg("-i", silent, "-i", video.with_suffix(".wav"), "-c", "copy", video)
    shown = [cue for cue in truth if cue[0] in ("programme", "credits")]
    return [*(cue for cue in truth if cue[0] != "programme"), ("programme proper", shown[0][1], shown[-1][2])]


def assembled_tapes(programmes: list[Path], seeds, work: Path) -> None:
    scores, faults = defaultdict(Counter), []
    for seed in seeds:
        video = work / f"tape-{seed}.mkv"
        truth = assemble(seed, programmes, video)
        description = mpeg7gen.describe(video, only=["cues"])
        spans = [(str(cue.kind), cue.span) for cue in description.cues]
        spans.append(("programme proper", programme_proper(description.cues, description.media.duration)))
        found = [(kind, float(span.start), float(span.end)) for kind, span in spans if span]
        for kind in sorted({cue[0] for cue in (*truth, *found)}):
            ours, theirs = ([cue for cue in cues if cue[0] == kind] for cues in (found, truth))
            counts, exact = score_cues(*([Span(*map(Fraction, cue[1:])) for cue in cues] for cues in (ours, theirs)))
            scores[kind].update(
                true=counts.true, found=counts.matched, exact=exact, false=counts.found - counts.matched
            )
            if not exact == counts.true == counts.found:
                faults.append([seed, kind, _times(theirs), _times(ours)])
    rows = [[kind, *(score[key] for key in ("true", "found", "exact", "false"))] for kind, score in scores.items()]
    print_table("Cues on assembled tapes", ["Cue", "True", "Found", "Both ends within 0.5 s", "False"], sorted(rows))
    print_table("Faults on assembled tapes", ["Seed", "Cue", "True", "Found"], faults)


def ordinary_programmes(corpus: Path) -> None:
    folders = ("adverts", "broadcast", "films", "genres", "historic", "news")
    videos = sorted(path for name in folders for path in (corpus / name).rglob("*") if path.suffix in (".mp4", ".webm"))
    rows = []
    for video in videos:
        labels = video.with_suffix(".labels.csv")
        labelled = [("", span.start, span.end) for span in labelled_spans(labels, "cue")] if labels.exists() else []
        cues = mpeg7gen.describe(video, only=["cues"]).cues
        if cues or labelled:
            found = "; ".join(f"{cue.kind} {_times([('', cue.span.start, cue.span.end)])}" for cue in cues)
            rows.append([video.name, found, _times(labelled)])
    print_table(f"All cues in {len(videos)} ordinary programmes", ["File", "Found", "Labelled credits"], rows)


def _times(cues) -> str:
    return ", ".join(f"{float(start):.2f} to {float(end):.2f}" for _, start, end in cues)
