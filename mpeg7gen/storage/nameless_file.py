"""Temporary files that go with their owner, or with the process however that ends."""

import tempfile
import weakref
from io import BufferedRandom


def nameless_file(owner: object) -> BufferedRandom:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed by the finaliser)
    # Closing the buffer would first write it out, for nobody to read, and on a full disk that raises.
    weakref.finalize(owner, file.raw.close)
    return file
