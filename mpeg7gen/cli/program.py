"""The `mpeg7gen` program: its commands, and how errors become messages and exit statuses."""

import io
from collections.abc import Sequence

import click

from mpeg7gen.cli import catalogue_commands, learning_commands
from mpeg7gen.cli.console import Console
from mpeg7gen.cli.ingest_commands import describe, watch, worker
from mpeg7gen.cli.ledger_commands import retry, status
from mpeg7gen.cli.model_commands import models
from mpeg7gen.cli.signals import Stopped, stopping_on_signals
from mpeg7gen.cli.xml_commands import export, validate
from mpeg7gen.model.errors import Mpeg7genError, SettingsError
from mpeg7gen.model.version import TOOL_VERSION
from mpeg7gen.weights.pretrained import reporting_downloads

_FAILURE = 1
_WRONG_CALL = 2


@click.group(
    commands=[
        *(describe, watch, worker, status, retry, validate, export, models),
        *learning_commands.COMMANDS,
        *catalogue_commands.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(TOOL_VERSION, message="%(prog)s %(version)s")
def program() -> None:
    """Describe video in MPEG-7."""


def run(arguments: Sequence[str]) -> int:
    console = Console()
    try:
        with stopping_on_signals(), reporting_downloads(console.download):
            program.main(arguments, prog_name="mpeg7gen", standalone_mode=False, obj=console)
    except click.ClickException as error:
        usage = io.StringIO()
        error.show(usage)
        console.usage(usage.getvalue())
        return error.exit_code
    except Mpeg7genError as error:
        console.problem(str(error))
        return _WRONG_CALL if isinstance(error, SettingsError) else _FAILURE
    except OSError as error:
        console.problem(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return _FAILURE
    except Stopped as stop:
        console.note("stopped")
        return stop.exit_status
    finally:
        console.clear_bar()
    return _FAILURE if console.failed else 0
