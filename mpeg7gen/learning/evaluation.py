"""Sets descriptions beside their label files, and scores them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from mpeg7gen.formats.labels import labels_of
from mpeg7gen.formats.labels_reader import SUFFIX, LabelFile
from mpeg7gen.formats.labels_times import Timing
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.formats.mpeg7.foreign import read_any
from mpeg7gen.learning.material import folders_below, label_names
from mpeg7gen.learning.scores import Comparison, Measures, score
from mpeg7gen.model.assets import ASSETS_SUFFIX
from mpeg7gen.model.description import SWITCHED_OFF, Description, Failed, NotAnalysed
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.labels import ANALYSIS_OF_KIND


@dataclass(frozen=True, slots=True)
class Evaluated:
    name: str
    kinds: tuple[str, ...]  # that are scored
    comparison: Comparison
    notes: tuple[str, ...] = ()


def evaluate_file(xml: Path, labels: Path) -> Evaluated:
    return evaluate_description(read_any(xml), LabelFile(labels), str(xml))


def evaluate_description(description: Description, table: LabelFile, name: str) -> Evaluated:
    """What an analysis did not find counts against it, whatever the cause, unless it was switched off."""
    if not table.kinds:
        raise FileError(table.path, "holds no labels")
    media, kinds, notes = description.media, [], []
    for kind in table.kinds:
        outcome = description.outcomes[analysis := ANALYSIS_OF_KIND[kind]]
        if isinstance(outcome, NotAnalysed) and outcome.reason.endswith(SWITCHED_OFF.reason):
            notes.append(f"{name}: its {kind} rows are not scored, as the {analysis} analysis was switched off")
            continue
        kinds.append(kind)
        if isinstance(outcome, NotAnalysed | Failed):
            notes.append(f"{name}: its {kind} rows count as missed: {outcome.reason}")
        elif analysis in description.reviewed:
            notes.append(f"{name}: its {kind} results are a person's, so their score says nothing of the analysis")
    frame = media.tick if media.video and media.video.frame_rate else Fraction(1, 25)
    comparison = Comparison(labels_of(description), table.labels(Timing.of(media)), media.duration, frame)
    return Evaluated(name, tuple(kinds), comparison, tuple(notes))


def scores_of(files: Sequence[Evaluated]) -> dict[str, Measures]:
    """Each kind over the files that are labelled for it."""
    by_kind = {kind: [file.comparison for file in files if kind in file.kinds] for kind in ANALYSIS_OF_KIND}
    return {kind: score(kind, alike) | {"files": len(alike)} for kind, alike in by_kind.items() if alike}


def pair_up(descriptions: Path, labels: Path) -> Iterator[tuple[Path, Path] | FileError]:
    """By the master's name. Among namesakes, a label file belongs to the description whose folders agree most."""
    if not descriptions.is_dir() and not labels.is_dir():
        yield descriptions, labels
        return
    named: defaultdict[str, list[Path]] = defaultdict(list)
    for xml in _files(descriptions, XML_SUFFIX):
        for name in set(label_names(xml.name.removesuffix(XML_SUFFIX))):
            named[name].append(xml)
    # An export in an assets folder says only what was found.
    tables = [path for path in _files(labels, SUFFIX) if path == labels or not path.parent.name.endswith(ASSETS_SUFFIX)]
    claims: defaultdict[Path, list[Path]] = defaultdict(list)
    for table in tables:
        rivals = _closest(named.get(table.name.lower(), []), table)
        if len(rivals) == 1:
            claims[rivals[0]].append(table)
        elif rivals:
            yield FileError(table, f"may be for {rivals[0]} or for {rivals[1]}; name it after the master's whole name")
        elif descriptions.is_dir():
            yield FileError(table, f"has no description in {descriptions}")
    for xml, claimants in claims.items():
        table, *others = _closest(claimants, xml)
        yield FileError(xml, f"may be labelled by {table} or by {others[0]}") if others else (xml, table)
        for spare in sorted(set(claimants) - {table, *others}) if descriptions.is_dir() else ():
            yield FileError(spare, f"has no description in {descriptions}")
    if not tables or not (claims or descriptions.is_dir()):
        yield FileError(labels, f"holds no label file (STEM{SUFFIX}) for {descriptions}")


def _files(path: Path, suffix: str) -> Iterable[Path]:
    if not path.is_dir():
        return [path]
    return (folder / name for folder, names in folders_below(path) for name in names if name.lower().endswith(suffix))


def _closest(paths: Sequence[Path], to: Path) -> list[Path]:
    def agreement(path: Path) -> int:
        pairs = zip(reversed(path.absolute().parent.parts), reversed(to.absolute().parent.parts), strict=False)
        return next((count for count, (one, other) in enumerate(pairs) if one != other), len(path.absolute().parts))

    best = max(map(agreement, paths), default=0)
    return [path for path in paths if agreement(path) == best]
