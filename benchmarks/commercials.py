"""Commercial breaks on real and spliced recordings, beside the paper's method and Comskip."""

import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from benchmarks.common import print_table
from fitting.broadcast.folder import build
from mpeg7gen.analysis.commercials.odds import IN_THE_PAPER, MODALITIES
from mpeg7gen.analysis.coverage import Coverage
from mpeg7gen.learning.counts import Counts, total
from mpeg7gen.learning.scores import Comparison, score
from mpeg7gen.learning.trainers.commercials import TRAINER
from mpeg7gen.learning.training import Specimen, compare, gather
from mpeg7gen.model.labels import Label
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.time import Span

# Each side is scored by a model that was fitted to all the rest.
SIDES = ("a", "2008-08-08", "2008-08-11"), ("b", "2008-08-13")
MATERIALS = {
    "broadcast": "Off-air recordings",
    "spliced": "Spliced recordings",
    "advert": "Files of one advert",
    "none": "Files without a break",
    "captions": "Captions alone",
}
HEADER = ["Material", "Method", "Seconds found", "F1, seconds", "Precision", "Recall", "F1, shot changes", "WindowDiff"]


class _Quiet:
    def start(self, name, waiting): ...

    def progress(self, stage, share): ...

    def note(self, message): ...

    def problem(self, message):
        raise SystemExit(message)


def accuracy(corpus: Path, work: Path, runs: int) -> None:
    build(corpus, folder := work / "commercials")
    specimens = gather("commercials", folder, Settings(), work / "state", _Quiet())
    scored = [each for side in SIDES for each in specimens if _part(each, 0) in side]
    methods = {
        "mpeg7gen": _held_out(specimens),
        "the paper's alone": _held_out([_as_in_the_paper(each) for each in specimens], paper=True),
    }
    rows = []
    for material, title in MATERIALS.items():
        files = [each for each in scored if _part(each, 1) == material]
        title += f" ({len(files)}, {float(sum(each.duration for each in files)) / 60:.0f} min)"
        for method, comparisons in methods.items():
            rows.append([title, method, *_measures(files, [comparisons[each.example.name] for each in files])])
        if material in ("broadcast", "spliced"):
            rows.append([title, "Comskip", *_measures(files, [_comskip(each, folder, work) for each in files])])
    print_table("Commercial breaks", HEADER, rows)


def _part(specimen: Specimen, level: int) -> str:
    return specimen.example.name.split("/")[level]


def _held_out(specimens: list[Specimen], *, paper: bool = False) -> dict[str, Comparison]:
    comparisons = {}
    for side in SIDES:
        model = TRAINER.fit([each.example for each in specimens if _part(each, 0) not in side])
        if paper:
            model |= {"join_weights": 0 * model["join_weights"], "most_style": np.inf}
            model["fusion"][:-1] *= np.isin(list(MODALITIES), IN_THE_PAPER)
            model["fusion"][-1] = 0
        unseen = [each for each in specimens if _part(each, 0) in side]
        comparisons |= zip((each.example.name for each in unseen), compare(TRAINER, model, unseen), strict=True)
    return comparisons


def _as_in_the_paper(specimen: Specimen) -> Specimen:
    added = {sign for name, signs in MODALITIES.items() if name not in IN_THE_PAPER for sign in signs}
    evidence = {name: array for name, array in specimen.example.evidence.items() if name not in added}
    evidence["fullness"] = 0 * evidence["fullness"]
    return replace(specimen, example=replace(specimen.example, evidence=evidence))


def _comskip(specimen: Specimen, folder: Path, work: Path) -> Comparison:
    video = folder / specimen.example.name
    if not (cutlist := work / f"{video.stem}.txt").exists():
        # It exits with 1 where it finds no break.
        subprocess.run(["comskip", "--quiet", f"--output={work}", video], capture_output=True, cwd=work, check=False)
    with av.open(str(video)) as container:
        rate = Fraction(container.streams.video[0].average_rate)
    frames = (line.split() for line in cutlist.read_text().splitlines()[2:])
    found = [Label("commercial", Span((int(first) - 1) / rate, int(last) / rate)) for first, last in frames]
    return Comparison(found, specimen.example.labels, specimen.duration)


def _measures(files: list[Specimen], comparisons: list[Comparison]) -> list[str]:
    measures = score("commercial", comparisons)
    changes = total(map(_shot_changes, files, comparisons))
    shares = [*(measures[name] for name in ("f1", "precision", "recall")), changes.f1 if changes.true else None]
    shown = (f"{each:.3f}" if each is not None and measures["true_seconds"] else "" for each in shares)
    return [measures["found_seconds"], *shown, f"{measures['window_diff']:.3f}"]


def _shot_changes(specimen: Specimen, comparison: Comparison) -> Counts:
    """As in the paper, each change of shot counts by the class of what follows it."""
    evidence = specimen.example.evidence
    times = evidence["joins"][1:-1][evidence["joins_seen"][1:-1], 1]
    found, true = (Coverage(spans).shares(times, times + 0.5) > 0.5 for spans in comparison.spans())
    return Counts(int(true.sum()), int(found.sum()), int((true & found).sum()))
