"""How the archive names itself to harvesters."""

import re
from dataclasses import dataclass

from mpeg7gen.model.errors import SettingsError

_DOMAIN = r"[A-Za-z][A-Za-z0-9-]*(\.[A-Za-z0-9][A-Za-z0-9-]*)+"


@dataclass(frozen=True, slots=True)
class Repository:
    name: str = "mpeg7gen catalogue"
    domain: str = "mpeg7gen.invalid"  # keeps our identifiers apart from those of other archives
    admin_email: str = "nobody@mpeg7gen.invalid"  # the protocol requires one

    def __post_init__(self) -> None:
        if not re.fullmatch(_DOMAIN, self.domain):
            raise SettingsError(f"{self.domain!r} is not a domain name such as archive.example")
        if not re.fullmatch(r"\S+@\S+\.\S+", self.admin_email):
            raise SettingsError(f"{self.admin_email!r} is not an email address")
