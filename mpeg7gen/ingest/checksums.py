"""Checksum sidecars: which belong to a master, and what they say of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mpeg7gen.ingest.manifest import path_parts
from mpeg7gen.ingest.source import Arrival, Source
from mpeg7gen.model.errors import FileError

CHECKSUM_SUFFIXES = (".md5", ".sha256")

_DIGITS = {"md5": 32, "sha256": 64}
_LARGEST_FILE = 16_000_000  # a list of 100,000 files


@dataclass(frozen=True, slots=True)
class Checksum:
    file: str
    algorithm: str
    digest: str


def assign_checksums(names: Iterable[str], masters: Iterable[str]) -> dict[str, list[str]]:
    """Among the `names` in a folder, `a.mxf.md5` and `a.md5` for each master `a.mxf` that has any."""
    by_base = defaultdict(list)
    for name in sorted(name for name in names if name.lower().endswith(CHECKSUM_SUFFIXES)):
        by_base[_folded(name.rpartition(".")[0])].append(name)
    if not by_base:
        return {}
    masters = list(masters)
    namesakes = defaultdict(list)
    for master in masters:
        namesakes[_folded(master.rpartition(".")[0])].append(master)
    assigned = {}
    for master in masters:
        stem = _folded(master.rpartition(".")[0])
        # `a.md5` beside both `a.mxf` and `a.mp4` is nobody's: it must not refuse the one that it is not about.
        shared = by_base.get(stem, []) if len(namesakes[stem]) == 1 else []
        if found := [*by_base.get(_folded(master), []), *shared]:
            assigned[master] = found
    return assigned


def expected_checksums(source: Source, arrival: Arrival) -> Iterator[Checksum]:
    for file in arrival.checksums:
        algorithm = file.name.rpartition(".")[2].lower()
        if file.size > _LARGEST_FILE:
            raise FileError(arrival.location, f"{file.name} is past the limit of {_LARGEST_FILE:,} bytes")
        # Windows PowerShell redirects as UTF-16, which for our purpose is ASCII with zeros between.
        text = source.read_checksums(arrival, file).replace(b"\0", b"").decode("utf-8-sig", "surrogateescape")
        lines = _lines(text, _DIGITS[algorithm])
        digests = {digest for digest, rest in lines if _mentions(rest, arrival.name.name)}
        if not digests:
            bears_its_name = _folded(file.name.rpartition(".")[0]) == _folded(arrival.name.name)
            if lines and not bears_its_name and all(re.search(r"\.\w", rest) for _, rest in lines):
                continue  # `a.md5` is about other files, such as `a.pdf`
            digests = {digest for digest, _ in lines}
        if len(digests) != 1:
            what = "more than one" if digests else "no"
            raise FileError(arrival.location, f"{file.name} holds {what} {algorithm.upper()} checksum for it")
        yield Checksum(file.name, algorithm, digests.pop())


def _lines(text: str, digits: int) -> list[tuple[str, str]]:
    """The digest of each line that has one, and the rest of that line. md5sum puts it first, BSD and OpenSSL last."""
    digest = f"([0-9a-fA-F]{{{digits}}})"
    layouts = [re.compile(layout) for layout in (rf"^\W*{digest}(?![\w.])", rf"(?<!\w){digest}(?![\w.])")]
    lines = []
    for line in text.splitlines():
        if not line.lstrip().startswith(("#", ";")) and (match := layouts[0].search(line) or layouts[1].search(line)):
            lines.append((match[1].lower(), f"{line[: match.start(1)]} {line[match.end(1) :]}"))
    return lines


def _mentions(rest: str, master: str) -> bool:
    name = re.escape(_folded(master))
    return bool(re.search(rf"""(^[\s*,;|"]*|[/(]|[,;|\t]"?){name}[\s)=,;|"]*$""", _folded(rest)))


def _folded(name: str) -> str:
    return "/".join(path_parts(name)).casefold()
