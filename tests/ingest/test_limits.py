"""How much memory and time a job gets."""

from pathlib import Path

import pytest

from mpeg7gen.ingest import limits
from mpeg7gen.ingest.limits import JobClock, TimeLimit


@pytest.mark.parametrize(("container", "workers", "allowed"), [(2000, 1, 1800), (5000, 1, 4000), (5000, 4, 3072)])
def test_a_job_meets_our_limit_before_its_containers(tmp_path, monkeypatch, container, workers, allowed):
    (tmp_path / "memory.max").write_text(f"{container << 20}\n")
    monkeypatch.setattr(limits, "_MEMORY_FILES", [tmp_path / "memory.max"])
    monkeypatch.setattr(limits.os, "sysconf", lambda name: 1 << 20)
    assert limits.share_of_memory(workers) >> 20 == allowed


def test_time_is_allowed_in_step_with_the_masters_length(monkeypatch):
    def at(seconds):
        monkeypatch.setattr(limits.time, "monotonic", lambda: seconds)
        return clock

    monkeypatch.setattr(limits.time, "monotonic", lambda: 0)
    clock = JobClock(TimeLimit(100, 2))
    at(90).progressed("downloading", 0.5)
    assert (at(180).has_run_out(), at(191).has_run_out()) == (False, True)
    at(1000).measured(50)
    at(1190).progressed("scanning", 0.5)
    assert (at(1199).has_run_out(), at(1201).has_run_out()) == (False, True)
    at(1190).progressed("scanning", 1)  # it is longer than its header says
    assert (at(1479).has_run_out(), at(1481).has_run_out()) == (False, True)


def test_limits_as_users_write_them(cli):
    assert [limits.time_limit(text) for text in ("60 + 2.5X", "3x", "90s")] == [
        TimeLimit(60, 2.5),
        TimeLimit(600, 3),
        TimeLimit(90, 0),
    ]
    assert [limits.memory_size(text) for text in ("1.5G", "500 MB", "2GiB")] == [3 << 29, 500 << 20, 2 << 30]
    for option, wrong in (("memory-limit", "4"), ("time-limit", "0"), ("time-limit", "1h"), ("workers", "0")):
        assert cli("watch", ".", "-o", "out", f"--{option}", wrong).status == 2
        Path("c.toml").write_text(f'{option} = "{wrong}"')
        ran = cli("watch", ".", "-o", "out", "--config", "c.toml")
        assert (ran.status, f"c.toml: {option}: " in ran.err) == (2, True)
