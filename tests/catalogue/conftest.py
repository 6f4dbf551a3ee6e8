import pytest

from tests.catalogue.archive import Archive
from tests.cli.conftest import cli  # noqa: F401


@pytest.fixture
def archive(tmp_path):
    archive = Archive(tmp_path / "out", tmp_path / "state")
    yield archive
    archive.index.close()
