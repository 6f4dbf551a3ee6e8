"""Whether a description was made by an older release, or with other settings, than ours."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from mpeg7gen.ingest.faults import naming_the_file
from mpeg7gen.model.description import Provenance
from mpeg7gen.model.settings import MODEL_NAMES, Settings
from mpeg7gen.model.text import clean_text
from mpeg7gen.model.version import TOOL_VERSION
from mpeg7gen.pipeline.table import select
from mpeg7gen.weights.pretrained import sha256_of

_VERSION_DIGITS = 12


def is_stale(provenance: Provenance, settings: Settings) -> bool:
    """What a later release wrote is never stale to us."""
    theirs, ours = _numbers(provenance.tool_version), _numbers(TOOL_VERSION)
    if theirs != ours:
        return theirs < ours
    if provenance.settings_fingerprint != settings.fingerprint:
        return True
    for analysis, path, versions in _users_files(settings):
        # A file that had no part in this description, such as story rules in a film's, cannot make it stale.
        name = clean_text(path.stem)
        used = {use.version for use in provenance.models if use.analysis == analysis and name in use.name}
        if used and not used & versions:
            return True
    return False


def setup_of(settings: Settings) -> str:
    """Changes with anything that `is_stale` looks at."""
    versions = [sorted(versions) for _, _, versions in _users_files(settings)]
    return hashlib.sha256(repr((TOOL_VERSION, settings.fingerprint, versions)).encode()).hexdigest()[:16]


def _users_files(settings: Settings) -> Iterator[tuple[str, Path, set[str]]]:
    """Each with its analysis, and the versions that it may go by: a folder has that of the weights in it."""
    models = [(kind, Path(choice)) for kind, choice in settings.model if choice not in MODEL_NAMES[kind]]
    chosen = select(settings)
    for analysis, path in [*models, ("stories", settings.story_rules), ("genres", settings.genre_vocabulary)]:
        if path and analysis in chosen:
            with naming_the_file(path):
                files = [file for file in path.iterdir() if file.is_file()] if path.is_dir() else [path]
                yield analysis, path, {sha256_of(file)[:_VERSION_DIGITS] for file in files}


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
