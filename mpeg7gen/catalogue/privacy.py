"""Keeps the places where an archive stores its files out of all that is served."""

import re

# From a path's root to its last slash. Folders may have spaces in their names, but a colon or a quote ends the path.
_FOLDERS = re.compile(r"""(?:\b(?:file|s3|https?)://|(?<![^\s('"=\[])(?:/|[A-Za-z]:\\|\\\\))(?:[^:'"\n]*[/\\])?""")


def without_paths(message: str) -> str:
    """Each absolute path or URL is cut down to its last name."""
    return _FOLDERS.sub(lambda match: match[0] if match[0] == "/" and _stands_alone(match) else "", message)


def _stands_alone(slash: re.Match[str]) -> bool:
    return not slash.string[slash.end() : slash.end() + 1].strip()
