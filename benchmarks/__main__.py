"""Runs mpeg7gen beside its peers, and prints speed, memory and accuracy as Markdown tables."""

import argparse
import pkgutil
import tempfile
from pathlib import Path

# Imported only when run, since a child's peak memory counts from that of the process that starts it.
PARTS = {
    "shot-speed": "shot_speed.h264",
    "shot-speed-masters": "shot_speed.masters",
    "whole-speed": "whole.speed",
    "whole-speed-hd": "whole.speed_in_hd",
    "clips": "whole.clips",
    "interfaces": "interfaces.analyses",
    "training": "interfaces.training",
    "commands": "whole.commands",
    "long-film": "whole.long_film",
    "service-restart": "service.restart",
    "service-overhead": "service.overhead",
    "service-throughput": "service.throughput",
    "service-idle": "service.idle",
    "catalogue-speed": "catalogue.speed",
    "catalogue-playback": "catalogue.playback",
    "shot-accuracy": "shots.accuracy",
    "shot-codecs": "shots.codecs",
    "shot-kinds": "shots.kinds",
    "motion-accuracy": "motion.accuracy",
    "face-accuracy": "faces.accuracy",
    "face-speed": "faces.speed",
    "object-accuracy": "objects.accuracy",
    "text-accuracy": "text.accuracy",
    "audio-accuracy": "audio.accuracy",
    "speech-accuracy": "speech.accuracy",
    "cue-accuracy": "cues.accuracy",
    "scene-accuracy": "scenes.accuracy",
    "scene-topics": "scenes.topics",
    "scene-speed": "scenes.speed",
    "scene-growth": "scenes.growth",
    "event-accuracy": "events.accuracy",
    "event-growth": "events.growth",
    "commercial-accuracy": "commercials.accuracy",
    "story-accuracy": "stories.accuracy",
    "story-other-programmes": "stories.other_programmes",
    "genre-accuracy": "genres.accuracy",
    "genre-vocabulary": "genres.vocabulary",
    "genre-stories": "genres.stories",
    "genre-sound": "genres.sound",
    "summary-accuracy": "summary.accuracy",
    "summary-growth": "summary.growth",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--runs", type=int, default=3, help="a time is the median of this many runs")
options = parser.parse_args()
with tempfile.TemporaryDirectory() as work:
    for part in options.only:
        pkgutil.resolve_name(f"benchmarks.{PARTS[part]}")(options.corpus.resolve(), Path(work), options.runs)
