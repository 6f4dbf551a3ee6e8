"""Finds the labelled masters in a folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.labels import labels_of
from mpeg7gen.formats.labels_reader import SUFFIX, LabelFile, class_named
from mpeg7gen.formats.labels_times import Timing
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.media.suffixes import MEDIA_SUFFIXES
from mpeg7gen.model.assets import ASSETS_SUFFIX
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.labels import ANALYSIS_OF_KIND, Label
from mpeg7gen.model.time import Span
from mpeg7gen.storage.folder import path_of

_BY_FOLDER = ("genre", "audio")


@dataclass(frozen=True, slots=True)
class Labelled:
    master: Path
    name: str  # relative to the folder
    truth: LabelFile | tuple[Label, ...] | str  # or the class of all of it
    sha256: str | None = None  # of the bytes that the labels were made for, if known

    def labels(self, kind: str, timing: Timing) -> list[Label]:
        if isinstance(self.truth, str):
            return [Label(kind, Span(Fraction(0), timing.duration), self.truth)]
        return self.truth.labels(timing) if isinstance(self.truth, LabelFile) else list(self.truth)

    def source(self, pattern: re.Pattern[str] | None) -> str:
        match = pattern.search(self.name) if pattern else None
        return (match and match[min(1, match.re.groups)]) or self.name


def folders_below(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with the names of its files, in order. Hidden ones are left out."""

    def refuse(error: OSError) -> None:
        raise FileError(error.filename, error.strerror or str(error))

    for folder, subfolders, names in os.walk(root, onerror=refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "@", "__MACOSX")))
        yield Path(folder), sorted(name for name in names if not name.startswith((".", "~$")))


def label_names(master_name: str) -> tuple[str, str]:
    """In lower case, what a master's label file may be called. The first tells `a.mp4` from `a.mxf`."""
    return (master_name + SUFFIX).lower(), (Path(master_name).stem + SUFFIX).lower()


def find_material(root: Path, kind: str) -> tuple[list[Labelled], list[str]]:
    """The masters that are labelled for this kind of row, and notes on what was passed over."""
    found: list[Labelled] = []
    notes, unlabelled = [], []
    for folder, names in folders_below(root):
        if folder.name.endswith(ASSETS_SUFFIX):
            continue
        tables = {name.lower(): folder / name for name in names if name.lower().endswith(SUFFIX)}
        unused = set(tables.values())
        for path in (folder / name for name in names):
            name = path.relative_to(root).as_posix()
            if path.name.endswith(XML_SUFFIX):
                found += _reviewed(path, name, kind)
            elif path.suffix.lower() in MEDIA_SUFFIXES:
                table = next((tables[each] for each in label_names(path.name) if each in tables), None)
                unused -= {table}
                if table and kind in (labels := LabelFile(table)).kinds:
                    found.append(Labelled(path, name, labels))
                elif kind in _BY_FOLDER and folder != root:
                    found.append(Labelled(path, name, _class_of(root / name.partition("/")[0], kind)))
                else:
                    unlabelled.append(name)
        notes += [f"{table}: is not used, as no master of that name lies beside it" for table in sorted(unused)]
    if unlabelled:
        others = f" and {len(unlabelled) - 1} more" if unlabelled[1:] else ""
        notes.append(f"{root}: passed over for want of {kind} labels: {unlabelled[0]}{others}")
    return found, notes


def _class_of(folder: Path, kind: str) -> str:
    try:
        return class_named(kind, folder.name)
    except ValueError as error:
        raise FileError(
            folder, f"holds masters without {kind} rows, so its name is their label, but {error}"
        ) from error


def _reviewed(xml: Path, name: str, kind: str) -> Iterator[Labelled]:
    """A description whose result a person has corrected labels the master that it names."""
    description = mpeg7.read(xml)
    if ANALYSIS_OF_KIND[kind] in description.reviewed:
        if not (master := path_of(description.master.uri)):
            raise FileError(xml, "its master is not a local file; put a copy in a folder, beside its exported labels")
        yield Labelled(master, name.removesuffix(XML_SUFFIX), tuple(labels_of(description)), description.master.sha256)
