"""Tells the exports that lie among descriptions from descriptions."""

from collections.abc import Collection

from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.model.assets import ASSETS_SUFFIX

_XML_SUFFIXES = [export.suffix for export in EXPORTS.values() if export.suffix.endswith(".xml")]


def export_stem(name: str) -> str:
    """What the file name of a description's export starts with, when a folder is exported."""
    return name.rpartition("/")[2].removesuffix(XML_SUFFIX)


def without_exports(names: Collection[str]) -> list[str]:
    """Of the XML files in a folder, those that may be descriptions. Opencast's export would pass for one."""
    stems = {export_stem(name) for name in names}
    taken = {stem + suffix for stem in stems for suffix in _XML_SUFFIXES}
    return [name for name in names if f"{ASSETS_SUFFIX}/" not in name and name.rpartition("/")[2] not in taken]
