import pytest

from tests.cli.conftest import cli, put, videos  # noqa: F401 (fixtures)


@pytest.fixture
def table(tmp_path):
    """Writes a label file with these rows."""

    def write(*rows, header="kind,start,end,label", name="a.labels.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join((header, *rows, "")))
        return path

    return write
