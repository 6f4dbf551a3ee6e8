"""Keeps the places where an archive stores its files out of all that is served."""

import re
from dataclasses import replace
from urllib.parse import quote

from lxml import etree

from mpeg7gen.formats.layout import split_asset_url
from mpeg7gen.formats.mpeg7.parsing import offline_parser
from mpeg7gen.model.description import Description, Failed, NotAnalysed

# From a path's root to its last slash. Folders may have spaces in their names, but a colon or a quote ends the path.
_FOLDERS = re.compile(r"""(?:\b(?:file|s3|https?)://|(?<![^\s('"=\[])(?:/|[A-Za-z]:\\|\\\\))(?:[^:'"\n]*[/\\])?""")
# A text that is a place and nothing else. Other systems keep paths in elements of their own.
_STORAGE_PLACE = re.compile(r"\s*(?:(?:file|s3|smb|nfs|ftp):[^\s]|[a-z]:[/\\]|\\\\|/+[^\s/:]+/\S)", re.IGNORECASE)
_XPATHS = ("mediaTimeBase", "timeBase", "xpath")


def without_paths(message: str) -> str:
    """Each absolute path or URL is cut down to its last name."""
    return _FOLDERS.sub(lambda match: match[0] if match[0] == "/" and _stands_alone(match) else "", message)


def _stands_alone(slash: re.Match[str]) -> bool:
    return not slash.string[slash.end() : slash.end() + 1].strip()


def for_download(description: Description) -> Description:
    """The master is known by its file name alone, and so is any file that a message or a model's name mentions."""
    master, media, provenance = description.master, description.media, description.provenance
    reasons = {
        name: replace(outcome, reason=without_paths(outcome.reason))
        for name, outcome in description.outcomes.items()
        if isinstance(outcome, Failed | NotAnalysed)
    }
    warnings = tuple(replace(each, message=without_paths(each.message)) for each in media.warnings)
    models = tuple(replace(each, name=without_paths(each.name)) for each in provenance.models)
    return replace(
        description,
        master=replace(master, uri=quote(master.name, safe="")),
        media=replace(media, warnings=warnings),
        provenance=replace(provenance, models=models),
        omissions=tuple(replace(each, reason=without_paths(each.reason)) for each in description.omissions),
        **reasons,  # type: ignore[arg-type]
    )


def xml_for_download(content: bytes, description: Description) -> bytes:
    """The same for the XML itself, which keeps all that a cataloguer or another system has put in it."""
    messages = [
        *(outcome.reason for outcome in description.outcomes.values() if isinstance(outcome, Failed | NotAnalysed)),
        *(warning.message for warning in description.media.warnings),
        *(omission.reason for omission in description.omissions),
        *(model.name for model in description.provenance.models),
    ]
    telling = [message for message in messages if without_paths(message) != message]

    def hidden(text: str, *, is_locator: bool = False) -> str:
        if _STORAGE_PLACE.match(text) or (is_locator and not _is_asset(text)):
            return _last_name(text)
        for message in telling:
            text = text.replace(message, without_paths(message))
        return text

    root = etree.fromstring(content, offline_parser(keep_comments=True))
    for element in root.iter(etree.Element):
        if element.text:
            element.text = hidden(element.text, is_locator=str(element.tag).endswith("MediaUri"))
        for name, value in element.items():
            if name not in _XPATHS:
                element.set(name, hidden(value))
    for comment in root.iter(etree.Comment):
        comment.text = without_paths(comment.text or "")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def _last_name(place: str) -> str:
    """Without any query, which may hold a key."""
    return re.split(r"[/\\]", place.strip().partition("?")[0])[-1]


def _is_asset(url: str) -> bool:
    try:
        return bool(split_asset_url(url.strip()))
    except ValueError:
        return False
