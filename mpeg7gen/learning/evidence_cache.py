"""What the analyses measured in a master, kept so that training again does not read it again."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from mpeg7gen.formats.files import blocks_of, sha256_of
from mpeg7gen.formats.labels_times import Timing
from mpeg7gen.media.captions.sidecars import captions_sha256
from mpeg7gen.model.description import Failed, NotAnalysed
from mpeg7gen.model.errors import ChangedMedia, FileError, UnreadableMedia
from mpeg7gen.model.settings import TRAINABLE, Settings
from mpeg7gen.model.version import TOOL_VERSION
from mpeg7gen.pipeline.models import prepare_models
from mpeg7gen.pipeline.table import select
from mpeg7gen.storage.whole_files import write_at_once
from mpeg7gen.weights.fitted import Arrays, packed, unpacked

_TIMING = "_timing"


@dataclass(frozen=True, slots=True)
class Measured:
    evidence: Arrays
    timing: Timing
    sha256: str  # of the master
    captions: str | None  # the hash of those beside it
    was_cached: bool = False
    failures: tuple[str, ...] = ()  # of the analyses that help

    @property
    def content(self) -> tuple[str, str | None]:
        return self.sha256, self.captions


def helpers_of(kind: str, settings: Settings) -> list[str]:
    return [name for name in select(replace(settings, only=(kind,))) if name != kind]


class EvidenceCache:
    """Entries are found by the master's content, so a file may be moved or renamed. The folder may be deleted."""

    def __init__(self, state: Path, kind: str, settings: Settings) -> None:
        self._root, self._kind = state / "evidence", kind
        self._settings = replace(settings, only=(kind,))
        self._unprepared = tuple(helpers_of(kind, settings))  # their models are fetched when first needed
        self._recipes = {name: self._recipe(name) for name in select(self._settings) if name in TRAINABLE}

    def measure(self, master: Path, progress: Callable[[str, float | None], None]) -> Measured:
        """Raises `UnreadableMedia` for a master that gives no evidence."""
        sha256, captions = self._sha256(master, progress), captions_sha256(master)
        with suppress(OSError, ValueError, KeyError):
            evidence = unpacked(self._entry(self._kind, sha256, captions).read_bytes())
            duration, rate, timecode = evidence.pop(_TIMING).tolist()
            timing = Timing(Fraction(duration), Fraction(rate) or None, timecode or None)
            return Measured(evidence, timing, sha256, captions, was_cached=True)

        from mpeg7gen.pipeline.run import analyse_master  # loads the decoders

        if self._unprepared:
            prepare_models(replace(self._settings, only=self._unprepared))
            self._unprepared = ()
        description, by_kind = analyse_master(master, self._settings, progress)
        if description.master.sha256 != sha256:
            raise ChangedMedia(master, "the file changed while it was being analysed")
        outcomes, timing = description.outcomes, Timing.of(description.media)
        failed = {name: outcome.reason for name, outcome in outcomes.items() if isinstance(outcome, Failed)}
        stamp = np.array([str(timing.duration), str(timing.frame_rate or 0), timing.start_timecode or ""])
        for kind in self._recipes.keys() & by_kind.keys():
            if failed.keys().isdisjoint(helpers_of(kind, self._settings)):  # or the next run may do better
                self._store(self._entry(kind, sha256, captions), packed(by_kind[kind] | {_TIMING: stamp}))
        if self._kind not in by_kind:
            outcome = outcomes[self._kind]
            reason = outcome.reason if isinstance(outcome, Failed | NotAnalysed) else "it holds nothing to learn from"
            raise UnreadableMedia(master, reason)
        failures = tuple(f"the {name} analysis failed: {why}" for name, why in failed.items() if name != self._kind)
        return Measured(by_kind[self._kind], timing, sha256, captions, failures=failures)

    def _recipe(self, kind: str) -> str:
        """All but the master that changes this kind's evidence. Our own models change only with the version."""
        settings, helpers = self._settings, helpers_of(kind, self._settings)
        files = {name: choice for name, choice in settings.model if name in helpers}
        if "stories" in helpers:
            files["story_rules"] = str(settings.story_rules or "")
        if kind == "genres":
            files["genre_vocabulary"] = str(settings.genre_vocabulary or "")
        listening = Settings(
            allow_truncated=settings.allow_truncated,
            audio_track=settings.audio_track,
            language=settings.language,
            story_method=settings.story_method if "stories" in helpers else None,
        )
        contents = {name: _content_of(choice) for name, choice in files.items() if choice}
        return json.dumps([TOOL_VERSION, helpers, listening.fingerprint, contents], sort_keys=True)

    def _entry(self, kind: str, sha256: str, captions: str | None) -> Path:
        wants_words = "speech" in helpers_of(kind, self._settings)
        return self._root / kind / f"{_digest([self._recipes[kind], sha256, wants_words and captions])}.npz"

    def _sha256(self, master: Path, progress: Callable[[str, float | None], None]) -> str:
        """Remembered for as long as the file is not touched."""
        try:
            stat = master.stat()
            identity = [stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
            remembered = self._root / "masters" / _digest(identity)
            with suppress(OSError):
                return remembered.read_text()
            if not master.is_file():
                raise UnreadableMedia(master, "is not a regular file")
            progress("comparing", None)
            sha256 = sha256_of(blocks_of(master))
        except OSError as error:
            raise UnreadableMedia(master, f"cannot be read: {error.strerror}") from error
        self._store(remembered, sha256.encode())
        return sha256

    def _store(self, entry: Path, content: bytes) -> None:
        try:
            entry.parent.mkdir(parents=True, exist_ok=True)
            write_at_once(entry, content)
        except OSError as error:
            raise FileError(self._root, f"cannot be written: {error.strerror}; choose another --state") from error


def _content_of(choice: str) -> str:
    """Of a model's file or folder. One of our own is known by its name."""
    path = Path(choice)
    if not path.exists():
        return choice
    files = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    return sha256_of(block for file in files for block in blocks_of(file))


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(list(parts)).encode()).hexdigest()[:32]
