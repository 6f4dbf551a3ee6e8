"""The settings that decide what a description holds."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from mpeg7gen.model.description import ANALYSIS_NAMES
from mpeg7gen.model.errors import SettingsError
from mpeg7gen.model.languages import language_tag
from mpeg7gen.model.summary_settings import SummaryLength, SummaryWeights

# For each kind of model that users can choose, the names of ours. The first is the default.
SHIPPED = "default"
TRAINABLE = ("audio", "commercials", "genres", "stories")
MODEL_NAMES = {"speech": ("base", "tiny", "small"), **dict.fromkeys(TRAINABLE, (SHIPPED,))}
STORY_METHODS = ("hmm", "rules")
DEVICES = CPU, CUDA = "cpu", "cuda"


@dataclass(frozen=True, slots=True)
class Settings:
    only: tuple[str, ...] = ()  # empty: every analysis
    skip: tuple[str, ...] = ()
    allow_truncated: bool = False
    audio_track: int | None = None  # counted from 1; None: chosen by listening
    language: str | None = None  # of the speech; None: recognised
    model: tuple[tuple[str, str], ...] = ()  # for a kind, a name or an absolute path
    models_folder: Path | None = None  # where pretrained models are kept; None: the user's cache
    summary_length: SummaryLength = field(default_factory=SummaryLength)
    summary_weights: SummaryWeights = field(default_factory=SummaryWeights)
    summary_video: bool = False
    story_method: str | None = None  # None: the better one, or the rules if they are given
    story_rules: Path | None = None
    genre_vocabulary: Path | None = None
    device: str = CPU  # where the large networks run

    def __post_init__(self) -> None:
        for name in (*self.only, *self.skip):
            if name not in ANALYSIS_NAMES:
                raise SettingsError(f"there is no analysis called {name!r}; choose from {', '.join(ANALYSIS_NAMES)}")
        if self.audio_track is not None and self.audio_track < 1:
            raise SettingsError(f"there is no audio track {self.audio_track}; tracks are counted from 1")
        if self.language is not None:
            if not (tag := language_tag(self.language)):
                raise SettingsError(f"there is no language called {self.language!r}; give a code such as en or pt-BR")
            object.__setattr__(self, "language", tag)
        if self.story_method not in (None, *STORY_METHODS):
            choices = " or ".join(STORY_METHODS)
            raise SettingsError(f"there is no story method called {self.story_method!r}; choose {choices}")
        if self.device not in DEVICES:
            raise SettingsError(f"there is no device called {self.device!r}; choose {' or '.join(DEVICES)}")
        for kind, _ in self.model:
            if kind not in MODEL_NAMES:
                raise SettingsError(f"there is no kind of model called {kind!r}; choose from {', '.join(MODEL_NAMES)}")

    def model_for(self, kind: str) -> str:
        return dict(self.model).get(kind, MODEL_NAMES[kind][0])

    @property
    def fingerprint(self) -> str:
        """Defaults are left out, so that a release which adds a setting does not make every description look stale."""
        defaults = asdict(Settings())
        chosen = asdict(self) | {"only": tuple(sorted(set(self.only))), "skip": tuple(sorted(set(self.skip)))}
        chosen["model"] = tuple(sorted(pair for pair in dict(self.model).items() if pair[1] != MODEL_NAMES[pair[0]][0]))
        del chosen["models_folder"], chosen["device"]  # they do not change what is written
        changed = {name: value for name, value in chosen.items() if value != defaults[name]}
        return hashlib.sha256(json.dumps(changed, sort_keys=True, default=str).encode()).hexdigest()[:16]
