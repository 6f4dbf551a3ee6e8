"""Describes video in MPEG-7."""

# Each call imports what it needs, so that importing the package costs next to nothing.

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from mpeg7gen.model.description import Description
from mpeg7gen.model.errors import Mpeg7genError
from mpeg7gen.model.settings import CPU, Settings
from mpeg7gen.model.timings import Timings
from mpeg7gen.model.version import TOOL_VERSION

__all__ = ["Description", "Mpeg7genError", "Timings", "describe", "read", "write"]
__version__ = TOOL_VERSION


def describe(
    path: str | os.PathLike[str],
    *,
    only: str | Iterable[str] = (),
    skip: str | Iterable[str] = (),
    allow_truncated: bool = False,
    language: str | None = None,
    audio_track: int | None = None,
    model: str | Mapping[str, str | os.PathLike[str]] = "",
    models: str | os.PathLike[str] | None = None,
    summary_length: str | float | None = None,
    summary_video: bool = False,
    summary_weights: str | Mapping[str, float] = "",
    story_method: str | None = None,
    story_rules: str | os.PathLike[str] | None = None,
    genre_vocabulary: str | os.PathLike[str] | None = None,
    device: str = CPU,
    timings: Timings | None = None,
) -> Description:
    """Analyse one media file. Nothing is written. The keywords are the options of the command line.

    `model` is a text such as "speech=small", or a mapping such as `{"speech": "small"}`, and so is `summary_weights`.
    The time that each stage and analysis takes is added to `timings`.
    """
    from mpeg7gen.ingest.model_choices import model_choices
    from mpeg7gen.ingest.word_lists import split_words
    from mpeg7gen.model import summary_settings
    from mpeg7gen.pipeline.models import check_fitted_models
    from mpeg7gen.pipeline.run import describe_master

    choices = [model] if isinstance(model, str) else [f"{kind}={os.fspath(name)}" for kind, name in model.items()]
    if not isinstance(summary_weights, str):
        summary_weights = " ".join(f"{name}={weight}" for name, weight in summary_weights.items())
    settings = Settings(
        only=split_words(only),
        skip=split_words(skip),
        allow_truncated=allow_truncated,
        audio_track=audio_track,
        language=language,
        model=model_choices(choices),
        models_folder=Path(models) if models else None,
        summary_length=summary_settings.summary_length(summary_length),
        summary_weights=summary_settings.summary_weights([summary_weights]),
        summary_video=summary_video,
        story_method=story_method,
        story_rules=Path(story_rules) if story_rules else None,
        genre_vocabulary=Path(genre_vocabulary) if genre_vocabulary else None,
        device=device,
    )
    check_fitted_models(settings)
    return describe_master(Path(path), settings, timings=timings)


def read(xml: str | os.PathLike[str]) -> Description:
    """Read a description that mpeg7gen wrote, or the shots and annotations of another system's."""
    from mpeg7gen.formats.mpeg7.foreign import read_any

    return read_any(Path(xml))


def write(description: Description, xml: str | os.PathLike[str]) -> None:
    """Validate the description, write its assets into a folder beside `xml`, then write `xml` all at once."""
    from mpeg7gen.ingest.named_output import save_description

    save_description(description, Path(xml))
