"""Where a description and its assets lie, and the URLs that join them."""

import os
from urllib.parse import quote, unquote_to_bytes

from mpeg7gen.model.assets import ASSETS_SUFFIX

XML_SUFFIX = ".mpeg7.xml"


def assets_folder_name(xml_name: str) -> str:
    """`a.mxf.mpeg7.xml` has `a.mxf.assets`. Any other name is kept whole, so `a.mxf.xml` does not share that folder."""
    return xml_name.removesuffix(XML_SUFFIX) + ASSETS_SUFFIX


def asset_url(xml_name: str, asset_name: str) -> str:
    return quote(os.fsencode(f"{assets_folder_name(xml_name)}/{asset_name}"))


def split_asset_url(url: str) -> tuple[str, str]:
    """The folder beside the XML and the asset's name in it. Raises ValueError if the URL leads anywhere else.

    The folder need not be named after the XML, so that a renamed description still finds its pictures.
    """
    steps = url.removeprefix("./").split("/")
    folder, *inside = names = [os.fsdecode(unquote_to_bytes(step)) for step in steps]
    is_plain_path = ":" not in steps[0] and "?" not in url and "#" not in url
    if not (is_plain_path and folder.endswith(ASSETS_SUFFIX) and inside and all(map(_is_file_name, names))):
        raise ValueError(f"{url!r} does not lead to a file in the description's assets folder")
    return folder, "/".join(inside)


def _is_file_name(name: str) -> bool:
    return name not in ("", ".", "..") and "\0" not in name and not os.path.split(name)[0]
