"""The archive's own identifier and title for each master, from a manifest or from a pattern on its path."""

import re
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from mpeg7gen.formats.mpeg7 import Record
from mpeg7gen.ingest.faults import naming_the_file
from mpeg7gen.ingest.file_kinds import is_named_as_media
from mpeg7gen.ingest.manifest import Row, path_parts, read_manifest
from mpeg7gen.ingest.source import Arrival
from mpeg7gen.model.description import Description
from mpeg7gen.model.text import clean_text

_COARSEST_FILE_TIME_SECONDS = 2  # a second change within this may leave the times as they were


@dataclass(frozen=True, slots=True)
class Names:
    identifier: str | None = None  # None: nothing is said of it; empty: the manifest says that there is none
    title: str | None = None
    problem: str | None = None
    note: str | None = None

    def over(self, known: Record | Description) -> tuple[str | None, str | None]:
        """The identifier and title to write. What is not mentioned stays, as a manifest may cover one delivery only."""
        identifier = known.identifier if self.identifier is None else self.identifier or None
        return identifier, self.title or known.title


@dataclass(frozen=True, slots=True)
class _Match:
    row: Row
    fit: tuple[bool, ...]  # the greater, the more surely the row means this file


class Naming:
    def __init__(self, pattern: re.Pattern[str] | None = None, manifest: Path | None = None) -> None:
        self._pattern = pattern
        self._manifest = manifest
        self._rows: dict[tuple[str, ...], list[Row]] = {}
        self._read_at: tuple[int, ...] = ()
        self.reload()

    @property
    def has_manifest(self) -> bool:
        return self._manifest is not None

    def reload(self) -> bool:
        """Read the manifest again, and tell whether it has changed. If that raises, its last rows stay in force."""
        if not self._manifest:
            return False
        with naming_the_file(self._manifest):
            status = self._manifest.stat()
        state = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if state == self._read_at:
            return False
        rows = defaultdict(list)
        for row in read_manifest(self._manifest):
            rows[_folded(row.parts)].append(row)
        if time.time() - status.st_ctime > _COARSEST_FILE_TIME_SECONDS:
            self._read_at = state
        changed, self._rows = rows != self._rows, dict(rows)
        return changed

    def assign(self, arrivals: Sequence[Arrival]) -> list[Names]:
        """Takes all the files at once, as a row that fits two of them equally well is given to neither."""
        if not (self._manifest or self._pattern):
            return [Names()] * len(arrivals)
        matches = [self._matches(arrival) for arrival in arrivals]
        rivals: dict[Row, dict[tuple[bool, ...], dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        for arrival, found in zip(arrivals, matches, strict=True):
            for match in found:
                rivals[match.row][match.fit][arrival.location] = None

        assigned = []
        for arrival, found in zip(arrivals, matches, strict=True):
            won = [match for match in found if match.fit == max(rivals[match.row])]
            row, problem = None, None
            if len(won) > 1:
                problem = f"lines {won[0].row.line} and {won[1].row.line} of {self._manifest} both fit it"
            elif won and len(files := rivals[won[0].row][won[0].fit]) > 1:
                other = next(file for file in files if file != arrival.location)
                problem = f"line {won[0].row.line} of {self._manifest} fits {other} as well; give the whole path there"
            elif won:
                row = won[0].row
            assigned.append(self._names(arrival, row, problem))
        return assigned

    def _matches(self, arrival: Arrival) -> list[_Match]:
        """The rows that spell out most of the file's path, with its extension or, failing that, without."""
        if not self._rows:
            return []
        whole = path_parts(arrival.location)
        spellings = [whole]
        if is_named_as_media(whole[-1]):
            spellings.append((*whole[:-1], PurePath(whole[-1]).stem))
        for start in range(len(whole)):
            for spelling in spellings:
                tail = spelling[start:]
                if rows := self._rows.get(_folded(tail)):
                    exact = [row for row in rows if row.parts == tail]
                    fit = (len(tail) >= len(arrival.name.parts), spelling is whole, bool(exact))
                    return [_Match(row, fit) for row in exact or rows]
        return []

    def _names(self, arrival: Arrival, row: Row | None, problem: str | None) -> Names:
        identifier, title = self._from_pattern(arrival)
        if row:
            identifier = row.identifier or identifier or row.identifier
            title = row.title or title
        note = None
        if not (row or identifier or title or problem):
            if self._manifest:
                note = f"{arrival.location}: has no row in {self._manifest}"
            elif self._pattern:
                note = f"{arrival.location}: the identifier pattern finds nothing in {arrival.name}"
        return Names(
            identifier and clean_text(identifier).strip(),
            title and clean_text(title).strip(),
            problem and f"{arrival.location}: {problem}",
            note,
        )

    def _from_pattern(self, arrival: Arrival) -> tuple[str | None, str | None]:
        match = self._pattern.search(str(arrival.name)) if self._pattern else None
        if not match:
            return None, None
        groups = match.groupdict()
        if "id" in groups or "title" in groups:
            return groups.get("id") or None, groups.get("title") or None
        return match[1 if match.re.groups else 0] or None, None


def _folded(parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(part.casefold() for part in parts)
