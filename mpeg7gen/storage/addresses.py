"""The ways to write down where an object is."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from mpeg7gen.model.errors import SettingsError

_SCHEME = "s3://"
_BUCKET_NAME = re.compile(r"[\w.-]{1,255}", re.ASCII)  # as loose as the oldest buckets and other makers' stores


def is_bucket(location: str) -> bool:
    return location[: len(_SCHEME)].lower() == _SCHEME


@dataclass(frozen=True, slots=True)
class Address:
    bucket: str
    key: str  # for a folder: empty, or ending in a slash

    @classmethod
    def of(cls, location: str) -> "Address":
        """From `s3://bucket/key` as users type it, in which nothing is encoded."""
        bucket, _, key = location[len(_SCHEME) :].partition("/")
        if not (is_bucket(location) and _BUCKET_NAME.fullmatch(bucket)):
            raise SettingsError(f"{location}: is not of the form s3://bucket/prefix")
        return cls(bucket, key)

    @classmethod
    def of_folder(cls, location: str) -> "Address":
        """`s3://bucket/in` means `in/`, and so leaves out `inbox/`."""
        return cls.of(location if location.endswith("/") else location + "/")

    @classmethod
    def of_uri(cls, uri: str) -> "Address | None":
        """From a description's locator; None if that is not in a bucket."""
        bucket, _, key = uri[len(_SCHEME) :].partition("/")
        return cls(bucket, unquote(key)) if is_bucket(uri) and _BUCKET_NAME.fullmatch(bucket) else None

    @property
    def uri(self) -> str:
        # Readers of a URI drop the steps `.` and `..`, which in a key are names like any other.
        steps = (step.replace(".", "%2E") if step in (".", "..") else quote(step) for step in self.key.split("/"))
        return f"{_SCHEME}{self.bucket}/{'/'.join(steps)}"

    def child(self, name: str) -> "Address":
        return Address(self.bucket, self.key + name)

    def name_of(self, other: "Address") -> str | None:
        """The rest of the other's key, if it lies in this folder."""
        return other.key[len(self.key) :] if other.bucket == self.bucket and other.key.startswith(self.key) else None

    def __str__(self) -> str:
        return f"{_SCHEME}{self.bucket}/{self.key}"
