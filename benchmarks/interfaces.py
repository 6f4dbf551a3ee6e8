"""Each analysis through each interface, and `train` and `serve`, on other inputs than the speed goals'."""

import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from benchmarks.common import ENVIRONMENT, MPEG7GEN, describe, measure, medians, print_table, watch
from benchmarks.inputs import repeated
from mpeg7gen.model.settings import TRAINABLE
from mpeg7gen.pipeline.table import ANALYSES

SMALL, LARGE, LARGE_SECONDS = "genres/comedy/standup.mp4", "broadcast/sports_channel.mp4", 150
FROM_PYTHON = """
import sys, mpeg7gen
video, xml, only, summary_video = sys.argv[1:]
mpeg7gen.write(mpeg7gen.describe(video, only=only, summary_video=bool(summary_video)), xml)
"""


def analyses(corpus: Path, work: Path, runs: int) -> None:
    describe(corpus / SMALL, work)  # fetches the models, and compiles our modules
    cases = {name: (name, False) for name in ANALYSES} | {"all": ("", False), "all, `--summary-video`": ("", True)}
    for video in (corpus / SMALL, repeated(corpus / LARGE, LARGE_SECONDS)):
        inbox, rows = Path(tempfile.mkdtemp(dir=work)), []
        shutil.copy(video, inbox)
        for name, (only, summary_video) in cases.items():
            options = (*(("--only", only) if only else ()), *(("--summary-video",) if summary_video else ()))
            costs = medians(
                runs,
                partial(describe, video, work, *options),
                partial(watch, inbox, work, *options),
                partial(measure, sys.executable, "-c", FROM_PYTHON, video, work / "a.xml", only, "1" * summary_video),
            )
            rows.append([name, *(f"{cost.seconds:.1f} s" for cost in costs), f"{costs[0].megabytes:.0f} MB"])
        print_table(f"Interfaces: {video.name}", ["Analysis", "`describe`", "`watch`", "Python", "Peak memory"], rows)


def training(corpus: Path, work: Path, runs: int) -> None:
    """On news and adverts, with labels that serve only to time it. A second run finds the evidence cached."""
    folder, described, rows = work / "material", work / "described", []
    folder.mkdir()
    genres = dict.fromkeys(corpus.glob("news/*.mp4"), "news") | dict.fromkeys(corpus.glob("adverts/v*.mp4"), "advert")
    for video in genres:
        shutil.copy(video, folder)
    first = measure(*MPEG7GEN, "describe", folder, "-o", described, "--export", "csv")
    rows.append(["`describe`", f"{first.seconds:.1f} s", ""])
    for video, genre in genres.items():
        name = f"{video.stem}.labels.csv"
        exported = (described / f"{video.name}.assets" / name).read_text().splitlines()
        end = max(float(row.split(",")[2]) for row in exported if row.startswith("shot,"))
        made_up = f"genre,,,{genre}", f"story,0,{end / 2},news", f"story,{end / 2},{end},news"
        labels = [*(row for row in exported if not row.startswith(("genre,", "story,", "topic,"))), *made_up]
        (folder / name).write_text("\n".join(labels))
    for kind in TRAINABLE:
        command = (*MPEG7GEN, "train", kind, folder, "-o", work / f"{kind}.npz", "--state", work / f"state-{kind}")
        rows.append([f"`train {kind}`", *(f"{measure(*command).seconds:.1f} s" for _ in range(2))])
    rows.append(["`serve`, to its first page", *(f"{_first_page(described, work):.1f} s" for _ in range(2))])
    print_table(f"Training and serving: {len(genres)} clips", ["Command", "First", "Again"], rows)


def _first_page(described: Path, work: Path) -> float:
    start = time.perf_counter()
    command = [*MPEG7GEN, "serve", described, "--port", "0", "--state", work / "state-serve"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=ENVIRONMENT
    ) as server:
        try:
            address = next(word for line in server.stdout for word in line.split() if word.startswith("http://"))
            urlopen(address).read()
            return time.perf_counter() - start
        finally:
            server.terminate()
