"""`evaluate`, `correct` and `train`, which work from an archive's own labels."""

import re
from pathlib import Path
from typing import Any

import click

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.options import DESCRIBE_OPTIONS, build_settings
from mpeg7gen.cli.score_tables import training_report
from mpeg7gen.cli.state_option import STATE_OPTION
from mpeg7gen.cli.value_types import LocalPath, Pattern
from mpeg7gen.model.settings import SHIPPED, TRAINABLE

# Those of `describe` that change what a model decides from.
_EVIDENCE_OPTIONS = (
    "skip", "model", "models_folder", "device", "allow_truncated", "language", "audio_track",
    "story_method", "story_rules", "genre_vocabulary", "config",
)  # fmt: skip


@click.command(params=[*(option for option in DESCRIBE_OPTIONS if option.name in _EVIDENCE_OPTIONS), STATE_OPTION])
@click.argument("kind", metavar="KIND", type=click.Choice(TRAINABLE, case_sensitive=False))
@click.argument("folder", type=LocalPath())
@click.option("-o", "--output", "target", type=LocalPath(), required=True, metavar="MODEL", help="The file to write.")
@click.option(
    "--folds",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    metavar="N",
    help="The parts to cross-validate in; 0 leaves that out.",
)
@click.option(
    "--source-pattern",
    type=Pattern(),
    help="Files are held out together if this pattern's first group is the same in their paths below FOLDER.",
)
@click.pass_obj
def train(
    console: Console,
    /,
    kind: str,
    folder: Path,
    target: Path,
    folds: int,
    source_pattern: re.Pattern[str] | None,
    state: Path,
    **options: Any,
) -> None:
    """Fit a model to your own labels.

    KIND is audio, commercials, genres or stories. FOLDER holds masters with STEM.labels.csv beside them, or
    corrected descriptions, or, for audio and genres, a subfolder of masters for each class.
    """
    from mpeg7gen.learning import model_files, training

    settings = build_settings(options | {"skip": tuple(name for name in options["skip"] if name != kind)})
    model_files.check_place(target)
    trained = training.train(kind, folder, settings, state, console, folds=folds, source_pattern=source_pattern)
    written, notes = model_files.save(target, trained.model)
    for note in notes:
        console.note(note)
    for line in training_report(trained, "default" if settings.model_for(kind) == SHIPPED else "given model"):
        console.result(line)
    console.result(f"Wrote {' and '.join(map(str, written))}. Use it with --model {kind}={target}")


COMMANDS: list[click.Command] = [train]
