import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole description takes minutes
)
settings.load_profile("seeded")

# No test may reach AWS or a metadata address, not even one that names a bucket by accident.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="made-up",
    AWS_SECRET_ACCESS_KEY="made-up",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
)

SHARED = Path(__file__).resolve().parents[2] / "shared"


def skip_outside_ci(reason):
    """CI has all that the tests need, so there a missing part is a failure."""
    if os.environ.get("MPEG7GEN_TEST_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MPEG7GEN_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session")
def shared():
    """The folder of official schemas and real video that lies beside the checkout."""
    if not SHARED.is_dir():
        skip_outside_ci("../shared, with the official schemas and the corpus, is absent")
    return SHARED


@pytest.fixture(scope="session")
def awkward(shared, tmp_path_factory):
    """A folder with one file for each row of ../shared/awkward/expected.csv."""
    if not shutil.which("ffmpeg"):
        skip_outside_ci("the awkward files are made with the ffmpeg program, which is absent")
    folder = tmp_path_factory.mktemp("awkward")
    subprocess.run(["bash", shared / "awkward/make.sh", folder], check=True)
    return folder
