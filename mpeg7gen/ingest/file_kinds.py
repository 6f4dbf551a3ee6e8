"""What a file's name says about it. Only the content can say that a file is media; a name can spare us the look."""

import unicodedata

from mpeg7gen.media.suffixes import MEDIA_SUFFIXES
from mpeg7gen.storage.names import SYSTEM_NAMES

_OTHER_SUFFIXES = frozenset((
    ".csv", ".doc", ".docx", ".htm", ".html", ".ini", ".json", ".log", ".md", ".nfo", ".ods", ".odt", ".pdf", ".rtf",
    ".toml", ".tsv", ".txt", ".xls", ".xlsx", ".xml", ".xsd", ".yaml", ".yml",
    ".ass", ".edl", ".framemd5", ".m3u", ".m3u8", ".mcc", ".md5", ".mhl", ".scc", ".sha1", ".sha256", ".sha512",
    ".srt", ".ssa", ".stl", ".ttml", ".vtt", ".xmp",
    ".avif", ".bmp", ".dpx", ".exr", ".gif", ".heic", ".jp2", ".jpeg", ".jpg", ".png", ".psd", ".svg", ".thm",
    ".tif", ".tiff", ".webp",
    ".7z", ".db", ".gz", ".sqlite", ".sqlite-shm", ".sqlite-wal", ".tar", ".zip",
))  # fmt: skip

_TEMPORARY_ENDINGS = (
    ".aspx", ".crdownload", ".download", ".filepart", ".part", ".partial", ".temp", ".tmp", ".uploading", "~",
)  # fmt: skip


def is_hidden_or_temporary(name: str) -> bool:
    if name.startswith("...") and is_named_as_media(name):  # a title may begin with an ellipsis
        return False
    folded = name.lower()
    return folded.startswith((".", "~$")) or folded.endswith(_TEMPORARY_ENDINGS) or folded in SYSTEM_NAMES


def is_named_as_media(name: str) -> bool:
    """Such a file is reported if it turns out not to be media. Any other is passed over."""
    return _suffix(name) in MEDIA_SUFFIXES


def is_plainly_not_media(name: str) -> bool:
    return _suffix(name) in _OTHER_SUFFIXES


def family_of(name: str) -> str:
    """The same for a master, its sidecars, and every file that could be mistaken for it in a manifest."""
    return unicodedata.normalize("NFC", name[name.rfind("/") + 1 :].partition(".")[0]).casefold()


def _suffix(name: str) -> str:
    dot = name.rfind(".")  # a scan asks this of every file, and a path object would be most of its time
    return name[dot:].lower() if dot > 0 else ""
