"""The options of `describe` and `watch`, and what is built from them."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from mpeg7gen.cli.service_options import LOG_OPTION, MACHINE_OPTIONS, WATCHER_OPTIONS
from mpeg7gen.cli.state_option import STATE_OPTION
from mpeg7gen.cli.value_types import Length, LocalPath, Location, ModelChoice, Pattern, Weights
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.ingest.folder_source import real_path
from mpeg7gen.ingest.job import Order
from mpeg7gen.ingest.locations import open_destination
from mpeg7gen.ingest.model_choices import model_choices
from mpeg7gen.ingest.naming import Naming
from mpeg7gen.ingest.word_lists import split_words
from mpeg7gen.media.cores import usable_cores
from mpeg7gen.model.errors import FileError, SettingsError
from mpeg7gen.model.settings import DEVICES, STORY_METHODS, Settings
from mpeg7gen.model.summary_settings import WEIGHT_NAMES, summary_weights
from mpeg7gen.pipeline.table import ANALYSES, select
from mpeg7gen.weights.pretrained import FOLDER_VARIABLE


def _list_option(flag: str, text: str) -> click.Option:
    return click.Option(
        [flag], multiple=True, metavar="LIST", callback=lambda _context, _option, lists: split_words(lists), help=text
    )


def _load_config(context: click.Context, _option: click.Parameter, path: Path | None) -> None:
    if path:
        from mpeg7gen.cli.config import read_config

        context.default_map = read_config(path, [*_SHARED_OPTIONS, *WATCHER_OPTIONS, *MACHINE_OPTIONS])


_OUTPUT_OPTION = click.Option(
    ["-o", "--output"],
    type=Location(),
    required=True,
    metavar="DEST",
    help="The folder or s3://bucket/prefix for the descriptions.",
)
# An option that bears the name of a field of `Settings` sets it.
_MACHINE_MODEL_OPTIONS = [
    click.Option(
        ["--models", "models_folder"],
        type=LocalPath(),
        metavar="DIR",
        help=f"Where pretrained models are kept.  [default: ${FOLDER_VARIABLE}, or the user's cache]",
    ),
    click.Option(
        ["--device"],
        type=click.Choice(DEVICES, case_sensitive=False),
        help="Where the large networks run. cuda needs onnxruntime-gpu, and is untried.  [default: cpu]",
    ),
]
_MODEL_OPTIONS = [
    _list_option("--only", f"Run only these analyses, and those that they use: {', '.join(ANALYSES)}."),
    _list_option("--skip", "Leave out these analyses."),
    click.Option(
        ["--model"],
        type=ModelChoice(),
        multiple=True,
        callback=lambda _context, _option, choices: model_choices(choices),
        help="Use another model: speech=tiny, base (the default), small or a folder; or a file that train made.",
    ),
    *_MACHINE_MODEL_OPTIONS,
]
_SHARED_OPTIONS = [
    _OUTPUT_OPTION,
    *_MODEL_OPTIONS,
    click.Option(
        ["--allow-truncated/--no-allow-truncated"],
        default=False,
        help="Describe what is there of a file that ends early, instead of refusing it.",
    ),
    click.Option(
        ["--language"], metavar="CODE", help="The language that is spoken, such as fr.  [default: recognised]"
    ),
    click.Option(
        ["--audio-track"],
        type=click.IntRange(min=1),
        metavar="N",
        help="The track to listen to, counted from 1.  [default: chosen by listening]",
    ),
    click.Option(
        ["--summary-length"],
        type=Length(),
        help="Such as 60s, 1:30, 2min or 10%.  [default: 10% of the programme, at most 3min]",
    ),
    click.Option(["--summary-video/--no-summary-video"], default=False, help="Also render the summary as an MP4."),
    click.Option(
        ["--summary-weights"],
        type=Weights(),
        multiple=True,
        callback=lambda _context, _option, lists: summary_weights(lists),
        help=f"What counts in a summary, as in faces=2,action=0: {', '.join(WEIGHT_NAMES)}.",
    ),
    click.Option(
        ["--story-method"],
        type=click.Choice(STORY_METHODS, case_sensitive=False),
        help="How the boundaries of news stories are found.  [default: hmm]",
    ),
    click.Option(["--story-rules"], type=LocalPath(), metavar="FILE", help="Your own rules for those boundaries."),
    click.Option(
        ["--genre-vocabulary"], type=LocalPath(), metavar="CSV", help="Your own genres, each with a line about it."
    ),
    _list_option("--export", f"Also write these formats into each assets folder: {', '.join(EXPORTS)}."),
    click.Option(
        ["--id-pattern"],
        type=Pattern(),
        help="Take the identifier from the file's path: the groups named id and title, or else the first group.",
    ),
    click.Option(["--manifest"], type=LocalPath(), metavar="CSV", help="A table of file, identifier and title."),
    click.Option(["--timings/--no-timings"], default=False, help="Show where the time of each analysis went."),
    LOG_OPTION,
    STATE_OPTION,
]
_CONFIG_OPTION = click.Option(
    ["--config"],
    type=LocalPath(),
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=_load_config,
    help="A TOML file with these options under the same names. The command line wins.",
)
DESCRIBE_OPTIONS: list[click.Parameter] = [*_SHARED_OPTIONS, _CONFIG_OPTION]
WATCH_OPTIONS: list[click.Parameter] = [*_SHARED_OPTIONS, *WATCHER_OPTIONS, *MACHINE_OPTIONS, _CONFIG_OPTION]
WORKER_OPTIONS: list[click.Parameter] = [*MACHINE_OPTIONS, *_MACHINE_MODEL_OPTIONS, LOG_OPTION, _CONFIG_OPTION]
LEDGER_OPTIONS: list[click.Parameter] = [_OUTPUT_OPTION, STATE_OPTION, _CONFIG_OPTION]
FETCH_OPTIONS: list[click.Parameter] = [*_MODEL_OPTIONS, _CONFIG_OPTION]


def build_settings(options: dict[str, Any]) -> Settings:
    chosen = {field.name: options.get(field.name) for field in fields(Settings)}
    given: dict[str, Any] = {name: value for name, value in chosen.items() if value}
    # A path is part of the fingerprint, and workers have other working folders.
    given |= {name: real_path(given[name]) for name in ("story_rules", "genre_vocabulary") if name in given}
    settings = Settings(**given)
    select(settings)
    usable_cores()  # so that a wrong number of threads is a wrong call, and no file is blamed
    return settings


def build_order(options: dict[str, Any]) -> Order:
    settings = build_settings(options)
    for name in options["export"]:
        if name not in EXPORTS:
            raise SettingsError(f"there is no export called {name!r}; choose from {', '.join(EXPORTS)}")
    output: Path | str = options["output"]
    if isinstance(output, Path) and output.exists() and not output.is_dir():
        raise SettingsError(f"{output}: is a file, but -o takes the folder for the descriptions")
    destination = open_destination(str(output))
    return Order(destination, settings, options["export"], options.get("reprocess", False), options["timings"])


def build_naming(options: dict[str, Any]) -> Naming:
    try:
        return Naming(options["id_pattern"], options["manifest"])
    except FileError as error:
        raise SettingsError(str(error)) from error
