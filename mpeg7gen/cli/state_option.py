"""`--state DIR`, for every command that keeps a ledger or a cache."""

import os
from pathlib import Path

import click

from mpeg7gen.cli.value_types import LocalPath


def _users_state_folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "mpeg7gen"


STATE_OPTION = click.Option(
    ["--state"],
    type=LocalPath(),
    metavar="DIR",
    envvar="MPEG7GEN_STATE",
    default=_users_state_folder,
    help="A local folder for the ledger and caches.  [default: $MPEG7GEN_STATE, or ~/.local/state/mpeg7gen]",
)
