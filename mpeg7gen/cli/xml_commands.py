"""`validate` and `export`, which read descriptions and never a master."""

import os
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import click

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.value_types import LocalPath
from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.exports.collection import render_collection
from mpeg7gen.formats.mpeg7.foreign import read_any
from mpeg7gen.ingest.description_files import find_descriptions, refuse_slip
from mpeg7gen.ingest.folder_export import export_each, named_rows
from mpeg7gen.ingest.named_output import save_export
from mpeg7gen.model.description import Description
from mpeg7gen.model.errors import FileError, SettingsError


@click.command()
@click.argument("paths", metavar="XML...", type=LocalPath(), nargs=-1, required=True)
@click.option("--schema", type=LocalPath(), metavar="XSD", help="Also check against your own copy of the standard.")
@click.pass_obj
def validate(console: Console, /, paths: tuple[Path, ...], schema: Path | None) -> None:
    """Check descriptions, or folders of them.

    Prints each fault as FILE:LINE: CAUSE.
    """
    for path in paths:
        for xml in find_descriptions(path):
            if isinstance(xml, FileError):
                console.problem(str(xml))
                continue
            try:
                problems = mpeg7.validate(xml, extra_schema=schema)
            except FileError as unusable_schema:
                raise SettingsError(str(unusable_schema)) from unusable_schema
            console.failed |= bool(problems)
            for line in [str(problem) for problem in problems] or [f"{xml}: valid"]:
                console.result(line)


@click.command()
@click.argument("xml", type=LocalPath())
@click.option(
    "--format",
    "name",
    type=click.Choice(list(EXPORTS), case_sensitive=False),
    required=True,
    metavar="NAME",
    help=f"One of {', '.join(EXPORTS)}.",
)
@click.option("-o", "--output", type=LocalPath(), help="Write here instead of to standard output.")
@click.option("--media-url", metavar="URL", help="Where the importing system finds the media.  [default: the master]")
@click.pass_obj
def export(console: Console, /, xml: Path, name: str, output: Path | None, media_url: str | None) -> None:
    """Write a description in another format.

    XML is a description, ours or another system's, or a folder of them. A folder becomes one CSV with a row each. In
    any other format, it becomes a file each in the folder -o.
    """
    output = None if output == Path("-") else output
    if not xml.is_dir():
        content = EXPORTS[name].render(_read(console, xml, media_url))
    elif media_url:
        raise SettingsError(f"{xml}: is a folder, but --media-url names the media of one description")
    elif name == "csv":
        content = render_collection(named_rows(xml, console.problem))
    elif output is None:
        raise SettingsError(f"{xml}: is a folder, which makes many {name} files; name a folder for them with -o")
    else:
        for path in export_each(xml, EXPORTS[name], output, console.problem):
            console.result(str(path))
        return
    if output is None:
        console.data(content)
    else:
        save_export(content, output, xml=xml)


def _read(console: Console, xml: Path, media_url: str | None) -> Description:
    refuse_slip(xml)
    description = read_any(xml)
    if description.is_foreign:  # our own warnings were given when the master was described
        for warning in description.media.warnings:
            console.note(f"{xml}: warning: {warning.message}")
    if media_url:
        uri = quote(os.fsencode(media_url), safe="%/:?#@&=+,;")
        return replace(description, master=replace(description.master, uri=uri))
    return description
