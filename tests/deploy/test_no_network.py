import shutil
import subprocess

import mpeg7gen
from mpeg7gen.model.description import Failed
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.models import prepare_models
from tests.cli.helpers import PROGRAM
from tests.conftest import skip_outside_ci

NO_NETWORK = ("unshare", "--map-root-user", "--net")  # not even loopback is up in a new namespace


def test_the_full_analysis_needs_no_network(shared, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"], capture_output=True).returncode:
        skip_outside_ci("this system does not let us make a network namespace")
    prepare_models(Settings())
    (tmp_path / "in").mkdir()
    shutil.copy(shared / "corpus/news/us_anchor.mp4", tmp_path / "in")
    watch = ("watch", tmp_path / "in", "-o", tmp_path / "out", "--once", "--settle", "0", "--summary-video")
    ran = subprocess.run([*NO_NETWORK, *PROGRAM, *watch], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    description = mpeg7gen.read(tmp_path / "out/us_anchor.mp4.mpeg7.xml")
    assert not any(isinstance(outcome, Failed) for outcome in description.outcomes.values())
    assert {"speech", "text", "faces", "objects"} <= {use.analysis for use in description.provenance.models}
    assert "Cuba" in description.speech[0].words
