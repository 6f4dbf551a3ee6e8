"""`--state DIR`, for every command that keeps a ledger or a cache."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from mpeg7gen.cli.value_types import LocalPath


def _users_state_folder() -> Path:
    """A service's user often has no home to write to. All that we keep can be rebuilt, so a temporary folder serves."""
    base = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111 (that would raise)
    usual = Path(base, "mpeg7gen")
    nearest = next(filter(os.path.lexists, (usual, *usual.parents)))
    if not base.startswith("~") and os.access(nearest, os.W_OK | os.X_OK):
        return usual
    with suppress(OSError):
        (spare := Path(tempfile.gettempdir(), f"mpeg7gen-state-{os.getuid()}")).mkdir(0o700, exist_ok=True)
        status = spare.lstat()
        if status.st_uid == os.getuid() and not status.st_mode & 0o077:  # nobody else can have put a ledger there
            return spare
    return usual


STATE_OPTION = click.Option(
    ["--state"],
    type=LocalPath(),
    metavar="DIR",
    envvar="MPEG7GEN_STATE",
    default=_users_state_folder,
    help="A local folder for the ledger and caches.  [default: $MPEG7GEN_STATE, or ~/.local/state/mpeg7gen]",
)
