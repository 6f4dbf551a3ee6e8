"""Which caption files belong to which master. Names alone decide, so a watcher can ask at every scan."""

import hashlib
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

from mpeg7gen.media.suffixes import MEDIA_SUFFIXES
from mpeg7gen.model.languages import language_tag

MAX_BYTES = 32_000_000  # a week of television has 15 MB

_SUFFIXES = (".vtt", ".srt")
_FORCED = "forced"
_FLAGS = frozenset({_FORCED, "cc", "sdh", "default", "captions", "subtitles", "und"})


@dataclass(frozen=True, slots=True, order=True)
class Sidecar:
    path: Path
    language: str | None = None  # as its name says
    forced: bool = False  # it holds only the lines that are spoken in another language


def find_sidecars(master: Path) -> list[Sidecar]:
    try:
        names = os.listdir(master.parent)  # noqa: PTH208 (a path for each of many names is slow)
    except OSError:
        names = [master.stem + suffix for suffix in _SUFFIXES]  # a folder may let us in but not show its names
    return assign_sidecars(master.parent, names, [master.name]).get(master.name, [])


def assign_sidecars(folder: Path | None, names: Sequence[str], masters: Iterable[str]) -> dict[str, list[Sidecar]]:
    """The caption files among the `names` in a folder, for each of its `masters` that has any. None: in a bucket."""
    captions = sorted(name for name in names if name.lower().endswith(_SUFFIXES))
    if not captions:
        return {}
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for master in {*masters, *(name for name in names if _is_media(name))}:
        owners[_folded(master)].add(master)
        owners[_folded(PurePath(master).stem)].add(master)

    assigned = defaultdict(list)
    for name in captions:
        for base, language, forced in _readings(name):
            if rivals := owners.get(_folded(base)):
                # `a.en.vtt` is not for `a.mp4` if there is an `a.en.mp4`, nor `A.vtt` if there is an `A.mp4`.
                chosen = {master for master in rivals if base in (master, PurePath(master).stem)} or rivals
                for master in chosen:
                    if folder is None or _lies_with(folder / name, folder / master):
                        assigned[master].append(Sidecar(Path(folder or "", name), language, forced))
                if any(map(_is_media, chosen)):
                    break
    return dict(assigned)


def captions_sha256(master: Path) -> str | None:
    """Changes when caption files beside the master arrive, change or go. None if it has none."""
    return sha256_of(find_sidecars(master))


def sha256_of(sidecars: Sequence[Sidecar]) -> str | None:
    digest = hashlib.sha256()
    for sidecar in sidecars:
        digest.update(f"{sidecar.language} {sidecar.forced} ".encode())
        with suppress(OSError), sidecar.path.open("rb") as file:  # the speech analysis reports what it cannot read
            digest.update(hashlib.sha256(file.read(MAX_BYTES + 1)).digest())
    return digest.hexdigest() if sidecars else None


def _readings(name: str) -> Iterator[tuple[str, str | None, bool]]:
    """Each way to read a name as a master's, a language and whether it is forced, the longest master's name first."""
    base, language, forced = PurePath(name).stem, None, False
    while base:
        yield base, language, forced
        base, _, word = base.rpartition(".")
        if word.lower() in _FLAGS:
            forced |= word.lower() == _FORCED
        elif (tag := language_tag(word)) and language in (None, "hi"):  # after a language, "hi" is "hearing impaired"
            language = tag
        else:
            return


def _is_media(name: str) -> bool:
    return name[name.rfind(".") :].lower() in MEDIA_SUFFIXES


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _lies_with(sidecar: Path, master: Path) -> bool:
    """A link must not get a file from elsewhere on the machine published."""
    real = Path(os.path.realpath(sidecar))
    homes = (Path(os.path.realpath(master.parent)), Path(os.path.realpath(master)).parent)
    return os.path.isfile(real) and any(map(real.is_relative_to, homes))  # noqa: PTH113 (Path.is_file may raise)
