import os
import pickle

import pytest

import mpeg7gen
from mpeg7gen.media.cores import THREADS_VARIABLE, quota_in_cores, usable_cores
from mpeg7gen.model.errors import SettingsError, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline.models import prepare_models


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/system.slice/a.service", {"system.slice/a.service/cpu.max": "50000 100000"}, 1),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "200000 100000"}, 2),
        ("3:cpu,cpuacct:/docker/1f", {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_the_tightest_quota_counts(tmp_path, membership, files, cores):
    texts = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert quota_in_cores(tmp_path) == cores


def test_the_variable_can_only_lower_the_cores(monkeypatch):
    monkeypatch.setenv(THREADS_VARIABLE, "1")
    assert usable_cores() == 1
    monkeypatch.setenv(THREADS_VARIABLE, "9999")
    assert usable_cores() <= os.cpu_count()


@pytest.mark.parametrize("wanted", ["0", "-1", "many", "1.5"])
def test_a_wrong_number_of_threads_is_named(monkeypatch, wanted):
    monkeypatch.setenv(THREADS_VARIABLE, wanted)
    with pytest.raises(SettingsError, match=THREADS_VARIABLE):
        usable_cores()


def test_a_missing_gpu_is_reported_before_the_master_is_opened(tmp_path):
    import ctranslate2

    if ctranslate2.get_cuda_device_count():
        pytest.skip("there is a GPU")
    with pytest.raises(UnusableModel, match="--device cuda: no NVIDIA GPU"):
        mpeg7gen.describe(tmp_path / "missing.mp4", device="cuda")
    with pytest.raises(UnusableModel, match="no NVIDIA GPU"):
        prepare_models(Settings(only=("shots",), device="cuda"))


def test_the_device_does_not_make_descriptions_stale():
    assert Settings(device="cuda").fingerprint == Settings().fingerprint


def test_timings_name_each_stage_and_analysis(pytestconfig):
    timings = mpeg7gen.Timings()
    mpeg7gen.describe(pytestconfig.rootpath / "examples/inbox/seaside.mp4", only="keyframes audio", timings=timings)
    assert list(timings.stages) == ["starting", "scanning", "looking closely", "listening", "concluding"]
    assert set(timings.analyses) == {"shots", "keyframes", "audio"}
    assert 0 < timings.analyses["shots"] < sum(timings.stages.values())
    assert "keyframes" in str(pickle.loads(pickle.dumps(timings)))
