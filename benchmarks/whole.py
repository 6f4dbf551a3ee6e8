"""The full default analysis: beside the chain of tools that it replaces, on a long recording and on many clips."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import mpeg7gen
from benchmarks.common import MPEG7GEN, describe, ffmpeg, measure, medians, print_table, watch
from benchmarks.inputs import encoded, kept, reel, repeated
from mpeg7gen.weights.whisper import find_whisper

CLIPS, CLIP_SECONDS = 200, 10
SHORT_CLIP = "news/us_anchor.mp4"
HEAVY_LIBRARIES = {"av", "boto3", "celery", "ctranslate2", "cv2", "flask", "numpy", "onnxruntime", "sklearn"}


def speed(corpus: Path, work: Path, runs: int) -> None:
    inputs = {
        "Speech, 360p, 510 s": corpus / "broadcast/documentary_fr.mp4",
        "Action, 360p, 231 s": corpus / "films/agent327.mp4",
        "Silent, 360p, 100 s": corpus / "films/tears_of_steel_opening.mp4",
    }
    _beside_the_chain("Full analysis, SD", inputs, corpus, work, runs)


def speed_in_hd(corpus: Path, work: Path, runs: int) -> None:
    enlarged = ("-t", 180, "-i", corpus / "broadcast/documentary_fr.mp4", "-s", "1920x1080", "-c:a", "copy")
    inputs = {
        "Speech, enlarged to 1080p, 180 s": encoded("speech-1080p.mp4", *enlarged, "-preset", "veryfast"),
        "Action, 720p, looped to 205 s": repeated(corpus / "speed/h264_720p.mp4", 205),
        "Silent, 1080p, looped to 60 s": repeated(corpus / "speed/h264_1080p.mp4", 60),
    }
    _beside_the_chain("Full analysis, HD", inputs, corpus, work, runs)


def _beside_the_chain(title: str, inputs: dict[str, Path], corpus: Path, work: Path, runs: int) -> None:
    _warm_up(corpus, work)
    chain, whisper, rows = corpus.parent / "design/chain.py", find_whisper("base", None).folder, []
    measure(sys.executable, chain, corpus / SHORT_CLIP, whisper)  # compiles its modules too
    for name, video in inputs.items():
        peer = partial(measure, sys.executable, chain, video, whisper)
        ours, theirs = medians(runs, partial(describe, video, work), peer)
        times = f"{ours.seconds:.1f} s", f"{theirs.seconds:.1f} s", f"{theirs.seconds / ours.seconds:.2f}"
        rows.append([name, *times, f"{ours.megabytes:.0f} MB", f"{theirs.megabytes:.0f} MB"])
    print_table(title, ["Input", "mpeg7gen", "The chain", "Times as fast", "Our peak memory", "Its peak memory"], rows)


def long_film(corpus: Path, work: Path, runs: int) -> None:
    """One run each of the reel, looped to three hours, and of its first 18 minutes."""
    _warm_up(corpus, work)
    rows, costs = [], []
    for minutes in (18, 180):
        video, output = repeated(reel(corpus), 60 * minutes), Path(tempfile.mkdtemp(dir=work))
        costs.append(cost := measure(*MPEG7GEN, "describe", video, "-o", output))
        shots = len(mpeg7gen.read(output / f"{video.name}.mpeg7.xml").shots)
        time = f"{cost.seconds:.0f} s", f"{cost.seconds / costs[0].seconds:.1f}"
        memory = f"{cost.megabytes:.0f} MB", f"{cost.megabytes / costs[0].megabytes:.2f}"
        rows.append([f"{minutes} min", shots, *time, *memory])
    print_table("Full analysis: growth with length", ["Length", "Shots", "Time", "Ratio", "Peak memory", "Ratio"], rows)


def clips(corpus: Path, work: Path, runs: int) -> None:
    """`watch --once` on the looped reel in pieces, and as one file before and after, so that drifting load cancels."""
    _warm_up(corpus, work)
    every_clip = f"expr:gte(t,n_forced*{CLIP_SECONDS})"
    looped = repeated(reel(corpus), CLIPS * CLIP_SECONDS)
    whole = encoded("unsplit.mp4", "-i", looped, "-force_key_frames", every_clip, "-preset", "veryfast", "-c:a", "copy")

    def split(seconds: int, folder: Path) -> None:
        folder.mkdir()
        pieces = ("-f", "segment", "-segment_time", seconds, "-reset_timestamps", 1, folder / "%03d.mp4")
        ffmpeg("-i", whole, "-t", CLIPS * CLIP_SECONDS - 0.5, "-c", "copy", *pieces)

    one, many = (kept(f"pieces-of-{each}s", partial(split, each)) for each in (CLIPS * CLIP_SECONDS, CLIP_SECONDS))
    before, pieces, after = (watch(folder, work).seconds for folder in (one, many, one))
    rows = [
        [f"One file of {CLIPS * CLIP_SECONDS} s", f"{before:.0f} s and {after:.0f} s", ""],
        [f"{CLIPS} clips of {CLIP_SECONDS} s", f"{pieces:.0f} s", f"{2 * pieces / (before + after):.2f}"],
    ]
    print_table("Watching many clips", ["Input", "Time", "Ratio"], rows)


def commands(corpus: Path, work: Path, runs: int) -> None:
    hour = repeated(reel(corpus), 3600)
    folder = kept("described-hour", lambda output: measure(*MPEG7GEN, "describe", hour, "-o", output))
    xml, rows = folder / f"{hour.name}.mpeg7.xml", []
    ledger = ("-o", tempfile.mkdtemp(dir=work), "--state", tempfile.mkdtemp(dir=work))
    measure(*MPEG7GEN, "watch", corpus / "historic", *ledger, "--once", "--settle", 0, "--only", "shots")
    calls = {
        "--help": (),
        "status": ledger,
        "validate": (xml,),
        "export --format csv": (xml,),
        "export --format iiif": (xml,),
    }
    for name, arguments in calls.items():
        words = [*name.split(), *map(str, arguments)]
        (cost,) = medians(runs, partial(measure, *MPEG7GEN, *words))
        traced = subprocess.run([sys.executable, "-X", "importtime", *MPEG7GEN[1:], *words], capture_output=True)
        loaded = {line.rpartition("|")[2].strip() for line in traced.stderr.decode().splitlines()}
        rows.append([f"`{name}`", f"{cost.seconds:.2f} s", ", ".join(sorted(loaded & HEAVY_LIBRARIES)) or "none"])
    print_table("Light commands, on an hour's description", ["Command", "Time", "Heavy libraries loaded"], rows)


def _warm_up(corpus: Path, work: Path) -> None:
    """Fetches the models, and compiles our modules."""
    measure(*MPEG7GEN, "models", "fetch")
    describe(corpus / SHORT_CLIP, work)
