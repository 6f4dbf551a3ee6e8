"""Builds the folder that the sound classifier is trained on: uv run python -m fitting.audio.folder CORPUS FOLDER"""

import argparse
from pathlib import Path

import av

from fitting.audio.clips import Clip, load_clips
from fitting.audio.scenes import make_scenes
from mpeg7gen.features.sound.spool import RATE
from mpeg7gen.formats.labels import render_rows


def build_folder(clips: list[Clip], folder: Path) -> dict[str, frozenset[Clip]]:
    """Returns the clips that are heard in each file."""
    folder.mkdir(parents=True, exist_ok=True)
    heard = {}
    for scene in make_scenes(clips):
        if scene.labels:
            master = folder / f"{scene.name}.wav"
            _write(master, scene.samples)
            master.with_suffix(".labels.csv").write_bytes(render_rows(scene.labels))
            heard[master.name] = scene.clips
    return heard


def _write(master: Path, samples) -> None:
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(master, "w") as container:
        stream = container.add_stream("pcm_s16le", rate=RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    build_folder(load_clips(options.corpus), options.folder)
