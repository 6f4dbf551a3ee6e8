"""The errors that users can cause. Each names its file and the cause."""

import os


class Mpeg7genError(Exception):
    """The root of every error that deserves a message and no traceback."""


class SettingsError(Mpeg7genError):
    """A wrong option or setting."""


class FileError(Mpeg7genError):
    def __init__(self, path: str | os.PathLike[str], reason: str) -> None:
        super().__init__(path, reason)
        self.path = os.fspath(path)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class UnreadableMedia(FileError):
    """A master that is refused: missing, empty, undecodable or past a limit."""


class NotMedia(UnreadableMedia):
    """A file that holds no video or sound of its own, such as a text or a playlist."""


class TruncatedMedia(UnreadableMedia):
    """A master that ends before its header says it should."""


class ChangedMedia(UnreadableMedia):
    """A master that was written to while it was being read."""


class InvalidDescription(FileError):
    """MPEG-7 that cannot be read or may not be published."""


class TooFewExamples(Mpeg7genError):
    """Labelled material that cannot teach a model anything."""


class UnusableModel(FileError):
    """A model that is missing, damaged or of the wrong kind."""
