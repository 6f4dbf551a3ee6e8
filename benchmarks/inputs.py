"""Inputs for the speed benchmarks. Each is made from the corpus once, and then kept."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.common import CACHE, ffmpeg

FILMS = ("agent327.mp4", "elephants_dream_opening.mp4", "tears_of_steel_battle.webm", "big_buck_bunny.mp4")


def kept(name: str, make: Callable[[Path], object]) -> Path:
    """A file or folder that `make` writes, unless an earlier run has."""
    target = CACHE / "inputs" / name
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            make(made := Path(scratch, name))
            made.rename(target)
    return target


def encoded(name: str, *arguments) -> Path:
    return kept(name, lambda target: ffmpeg(*arguments, target))


def repeated(video: Path, seconds: int) -> Path:
    """Looped or cut to that length, and not encoded again."""
    name = f"{video.stem}-{seconds}s{video.suffix}"
    return encoded(name, "-stream_loop", -1, "-i", video, "-t", seconds, "-c", "copy")


def reel(corpus: Path) -> Path:
    """Four films in one, of 16 minutes."""
    inputs = [word for film in FILMS for word in ("-i", corpus / "films" / film)]
    alike = "".join(
        f"[{n}:v]scale=640:360,setsar=1,fps=24[v{n}];[{n}:a]aresample=48000[a{n}];" for n in range(len(FILMS))
    )
    joined = "".join(f"[v{n}][a{n}]" for n in range(len(FILMS))) + f"concat=n={len(FILMS)}:a=1"
    return encoded("reel.mp4", *inputs, "-filter_complex", alike + joined, "-preset", "veryfast", "-ac", 2)
