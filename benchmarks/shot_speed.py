"""`describe --only shots` beside PySceneDetect, and beside decoding alone."""

import sys
from functools import partial
from pathlib import Path

from benchmarks.common import describe, measure, medians, print_table
from benchmarks.inputs import encoded, repeated

DECODING = (sys.executable, Path(__file__).with_name("decoding.py"))

# By name: the source, how many of its seconds are encoded and how, and the seconds that they are looped to.
MASTERS = {
    "MPEG-2, 576i.mpg": ("films/agent327.mp4", 60, "-s 720x576 -r 25 -c:v mpeg2video -b:v 6M -bf 2 -flags +ildct", 240),
    "MPEG-2, 1080p.ts": ("speed/h264_1080p.mp4", 20, "-c:v mpeg2video -b:v 25M -bf 2", 100),
    "DV, 576i.avi": ("films/agent327.mp4", 30, "-s 720x576 -r 25 -c:v dvvideo -pix_fmt yuv420p", 120),
    "ProRes, 1080p.mov": ("speed/h264_1080p.mp4", 10, "-c:v prores -profile:v 2", 40),
    "FFV1, 576p.mkv": ("films/agent327.mp4", 20, "-s 720x576 -c:v ffv1 -level 3 -g 1 -pix_fmt yuv422p10le", 60),
    "HEVC, 1080p.mp4": ("speed/h264_1080p.mp4", 20, "-c:v libx265 -preset superfast -crf 24", 100),
}


def h264(corpus: Path, work: Path, runs: int) -> None:
    inputs = {
        "360p, 231 s": corpus / "films/agent327.mp4",
        "360p, 510 s": corpus / "broadcast/documentary_fr.mp4",
        "720p, 41 s": corpus / "speed/h264_720p.mp4",
        "720p, 205 s": repeated(corpus / "speed/h264_720p.mp4", 205),
        "1080p, 20 s": corpus / "speed/h264_1080p.mp4",
        "1080p, 120 s": repeated(corpus / "speed/h264_1080p.mp4", 120),
    }
    _compare("Shots: speed on H.264", inputs, work, runs)


def masters(corpus: Path, work: Path, runs: int) -> None:
    inputs = {}
    for name, (source, seconds, options, looped_seconds) in MASTERS.items():
        video = encoded(name.replace(", ", "-"), "-t", seconds, "-i", corpus / source, "-an", *options.split())
        inputs[f"{Path(name).stem}, {looped_seconds} s"] = repeated(video, looped_seconds)
    _compare("Shots: speed on other codecs", inputs, work, runs)


def _compare(title: str, inputs: dict[str, Path], work: Path, runs: int) -> None:
    rows = []
    for name, video in inputs.items():
        measure("cksum", video)  # or whoever runs first pays for reading it from the disk
        peer = (sys.executable, "-m", "scenedetect", "-q", "-i", video, "-o", work, "detect-adaptive", "list-scenes")
        ours, theirs, *decoding = medians(
            runs,
            partial(describe, video, work, "--only", "shots"),
            partial(measure, *peer),
            *(partial(measure, *DECODING, video, frames) for frames in ("DEFAULT", "NONREF")),
        )
        times = [f"{cost.seconds:.2f} s" for cost in (ours, theirs, *decoding)]
        memory = f"{ours.megabytes:.0f} MB", f"{theirs.megabytes:.0f} MB"
        rows.append([name, *times[:2], f"{theirs.seconds / ours.seconds:.2f}", *times[2:], *memory])
    header = ["Input", "mpeg7gen", "PySceneDetect", "Times as fast", "Decoding alone", "Reference frames alone"]
    print_table(title, [*header, "Our peak memory", "Its peak memory"], rows)
