"""`models fetch`."""

from typing import Any

import click

from mpeg7gen.cli.console import Console
from mpeg7gen.cli.options import FETCH_OPTIONS, build_settings
from mpeg7gen.pipeline.models import prepare_models
from mpeg7gen.weights.pretrained import default_models_folder


@click.command(params=[*FETCH_OPTIONS])
@click.pass_obj
def fetch(console: Console, /, **options: Any) -> None:
    """Download the models that these settings need.

    Checks those that are there already. Prints their folder, which can be copied to a machine with no network.
    """
    settings = build_settings(options)
    prepare_models(settings)
    console.result(str(settings.models_folder or default_models_folder()))


@click.group(commands=[fetch])
def models() -> None:
    """Manage the pretrained models."""
