"""`evaluate`, `correct` and `train`, which work from an archive's own labels."""

import json
import re
from pathlib import Path
from typing import Any

import click

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.options import DESCRIBE_OPTIONS, build_settings
from mpeg7gen.cli.score_tables import evaluation_table, training_report
from mpeg7gen.cli.state_option import STATE_OPTION
from mpeg7gen.cli.value_types import LocalPath, Pattern
from mpeg7gen.formats import mpeg7
from mpeg7gen.ingest.description_files import refuse_slip
from mpeg7gen.ingest.faults import InTheWay, writing
from mpeg7gen.ingest.folder_destination import FolderDestination
from mpeg7gen.ingest.named_output import save_export
from mpeg7gen.ingest.word_lists import split_words
from mpeg7gen.learning.copies import keep_copy
from mpeg7gen.model.errors import FileError, SettingsError
from mpeg7gen.model.labels import ANALYSIS_OF_KIND
from mpeg7gen.model.settings import SHIPPED, TRAINABLE

# Those of `describe` that change what a model decides from.
_EVIDENCE_OPTIONS = (
    "skip", "model", "models_folder", "device", "allow_truncated", "language", "audio_track",
    "story_method", "story_rules", "genre_vocabulary", "config",
)  # fmt: skip


@click.command()
@click.argument("xml", type=LocalPath())
@click.argument("labels", type=LocalPath())
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON, with those of each file.")
@click.option("--timeline", type=LocalPath(), metavar="SVG", help="Also draw what was found under what is labelled.")
@click.pass_obj
def evaluate(console: Console, /, xml: Path, labels: Path, as_json: bool, timeline: Path | None) -> None:
    """Score a description against labels.

    XML and LABELS are each a file or a folder. In folders, STEM.labels.csv goes with the master of that name.
    """
    from mpeg7gen.learning.evaluation import evaluate_file, pair_up, scores_of
    from mpeg7gen.learning.timeline_drawing import draw_timelines

    if timeline and timeline.suffix.lower() != ".svg":
        raise SettingsError(f"{timeline}: the timeline is drawn as SVG, so its name must end in .svg")
    refuse_slip(xml)
    files = []
    for pair in pair_up(xml, labels):
        try:
            if isinstance(pair, FileError):
                raise pair
            files.append(evaluate_file(*pair))
        except FileError as error:
            console.problem(str(error))
    for note in (note for file in files for note in file.notes):
        console.note(note)
    if not (scores := scores_of(files)):
        if not console.failed:
            console.problem(f"{labels}: nothing could be scored")
    elif as_json:
        report = {"scores": scores, "files": {file.name: scores_of([file]) for file in files}}
        console.data(json.dumps(report, indent=2).encode() + b"\n")
    else:
        for line in evaluation_table(scores):
            console.result(line)
    if timeline and scores:
        save_export(draw_timelines(files), timeline, xml=xml)


def _confirmed(_context: click.Context, _option: click.Parameter, lists: tuple[str, ...]) -> set[str]:
    known = dict.fromkeys(ANALYSIS_OF_KIND.values())
    names = {ANALYSIS_OF_KIND.get(word, word) for word in split_words(lists)}
    for name in sorted(names - {*known, "all"}):
        raise SettingsError(f"{name!r} cannot be confirmed; choose from {', '.join(known)} or all")
    return set(known) if "all" in names else names


@click.command()
@click.argument("xml", type=LocalPath())
@click.argument("labels", type=LocalPath())
@click.option(
    "--confirm",
    multiple=True,
    metavar="LIST",
    callback=_confirmed,
    help="Also mark these analyses, or all, as reviewed where their rows needed no change.",
)
@click.option("--force", is_flag=True, help="Rewrite a description that was edited by hand, and keep a copy of it.")
@click.pass_obj
def correct(console: Console, /, xml: Path, labels: Path, confirm: set[str], force: bool) -> None:
    """Write corrected labels into a description.

    LABELS is a table as `export --format csv` writes it. Each kind of row that differs replaces that result, which is
    marked as reviewed and survives describing again.
    """
    from mpeg7gen.formats.labels_reader import LabelFile
    from mpeg7gen.learning import correction

    refuse_slip(xml)
    table, destination = LabelFile(labels), FolderDestination(xml.parent)
    record = mpeg7.read_record(xml)
    if record.edited and not force:
        advice = "--force does so all the same, and keeps a copy"
        raise InTheWay(xml, f"has been edited by hand, and writing it again may lose those edits; {advice}")
    original = mpeg7.read(xml)
    done = correction.correct(original, table, confirm)
    notes = list(done.notes)
    if done.description != original:
        with destination.exclusive():
            if record.edited:
                with writing(xml):
                    notes.append(f"{xml}: the version that was edited by hand is kept as {keep_copy(xml).name}")
            notes += destination.publish(done.description, str(xml), (), replaces=record)
    for note in notes:
        console.note(note)
    changes = [f"{verb} {', '.join(names)}" for verb, names in done.changes.items() if names]
    unchanged = "agrees with the labels, and is left as it is; --confirm marks such results as reviewed"
    console.result(f"{xml}: {'; '.join(changes) or unchanged}")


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


COMMANDS: list[click.Command] = [evaluate, correct, train]
