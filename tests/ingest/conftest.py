import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.broker import broker  # noqa: F401
from tests.cli.conftest import cli, put, videos  # noqa: F401
from tests.cli.helpers import FEW
from tests.ingest.helpers import Service
from tests.servers import bucket, moto, seaweed  # noqa: F401


@pytest.fixture
def mishaps(cli, tmp_path, monkeypatch):  # noqa: F811
    """Jobs note their start in begun.txt and go wrong as their masters' names say, until there is a file `mended`."""
    folder = str(Path(__file__).with_name("mishaps"))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)


@pytest.fixture
def once(cli, mishaps):  # noqa: F811
    def watch(*options, source="in", output="out"):
        few = () if "--only" in options else ("--only", "shots")
        return cli("watch", source, "-o", output, "--once", "--settle", "0", *few, *options)

    return watch


@pytest.fixture
def start(mishaps):
    """Starts the program as a service, and stops it after the test."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(Service(*arguments))


@pytest.fixture
def watch(start):
    def service(*options, source="in", output="out"):
        if source == "in":
            Path(source).mkdir(exist_ok=True)
        return start("watch", source, "-o", output, "--settle", "0.1", *FEW, *options)

    return service
