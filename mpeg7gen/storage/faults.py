"""What goes wrong with a store, sorted by what a caller should do about it."""

from mpeg7gen.model.errors import FileError


class Missing(FileError):
    """There is no such file."""


class Superseded(FileError):
    """The file is no longer the one that was expected. Look again."""


class Archived(FileError):
    """An object in cold storage. Asking again is useless until somebody has restored it."""


class Denied(FileError):
    """The store knows who we are, and forbids this."""


class Unreachable(FileError):
    """The store is away, overloaded or does not know us. No one file is to blame."""
