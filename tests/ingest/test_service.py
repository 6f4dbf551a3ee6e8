"""The watcher as a process: limits, faults, signals, order, and what operators see."""

import json
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest

from mpeg7gen.ingest import limits, outcomes
from mpeg7gen.media.cores import usable_cores
from tests.cli.helpers import FEW, descriptions, shot_count, wait_for
from tests.ingest.helpers import analysed, begun, counts, is_alive, status

on_linux = pytest.mark.skipif(not Path("/proc").exists(), reason="needs Linux")


@on_linux
def test_a_crash_or_a_limit_costs_one_file_and_the_child_stays_warm_otherwise(once, put):
    for name in ("crash", "greedy", "x", "y"):
        put(f"in/{name}.mp4")
    ran = once("--memory-limit", "800M")
    assert (ran.status, descriptions()) == (1, ["x.mp4.mpeg7.xml", "y.mp4.mpeg7.xml"])
    assert "crash.mp4: reading it ended in a crash (Abort" in ran.err
    assert "greedy.mp4: reading it took more than 800 MB; see --memory-limit" in ran.err
    crash, greedy, x, y = (process for process, _, _ in begun())
    assert crash != greedy != x == y
    assert not any(map(is_alive, (crash, greedy, x)))
    assert list(Path("tmp").iterdir()) == []


def test_a_file_that_keeps_crashing_is_set_aside_and_retry_reaches_the_running_watcher(cli, once, watch, put):
    put("in/crash.mp4")
    for attempt in range(1, outcomes.MOST_STRIKES + 1):
        assert (once(*FEW).status, status().troubles[0].set_aside) == (1, attempt == outcomes.MOST_STRIKES)
    watcher = watch("--scan-interval", "3600")
    watcher.wait_to_say("1 of the files have failed before")
    Path("mended").touch()
    assert cli("retry", "-o", "out").written == ["crash.mp4"]
    watcher.wait_for(lambda: watcher.outcomes() == ["described"])


def test_a_description_that_was_taken_away_comes_back_only_when_retry_names_it(cli, watch, put):
    put("in/a.mp4")
    watcher = watch("--scan-interval", "0.1")
    watcher.wait_for(lambda: counts() == {"done": 1})
    assert cli("retry", "-o", "out", "a.mp4").status == 1
    Path("out/a.mp4.mpeg7.xml").unlink()
    assert cli("retry", "-o", "out").written == []
    assert cli("retry", "-o", "out", "a.mp4").written == ["a.mp4"]
    watcher.wait_for(lambda: watcher.outcomes() == ["described", "described"])
    assert descriptions() == ["a.mp4.mpeg7.xml"]


@pytest.mark.parametrize(("name", "set_aside"), [("shot.mp4", False), ("starved.mp4", True)])
def test_a_killed_job_counts_against_its_file_only_if_memory_ran_out(once, put, monkeypatch, name, set_aside):
    put(f"in/{name}")
    Path("vmstat").write_text("pgfault 7\noom_kill 4\n")
    monkeypatch.setattr(limits, "MEMORY_COUNTERS", Path("vmstat"))
    while len(begun()) < outcomes.MOST_STRIKES:
        assert once().status == 1
    assert status().troubles[0].set_aside == set_aside
    Path("mended").touch()
    assert (once().status, len(descriptions())) == ((1, 0) if set_aside else (0, 1))


def test_a_file_that_keeps_ending_the_watcher_loses_its_turn(watch, once, put):
    put("in/slow.mp4")
    put("in/x.mp4")
    for number in range(1, outcomes.MOST_STRIKES + 1):
        watcher = watch()
        watcher.wait_for(lambda number=number: len(begun()) == number)
        watcher.kill()
        wait_for(lambda: not is_alive(begun()[-1][0]))
    Path("mended").touch()
    assert (once().status, analysed()) == (0, ["slow.mp4"] * 3 + ["x.mp4", "slow.mp4"])


def test_a_destination_that_is_deleted_during_a_job_is_made_again(watch, put):
    put("in/slow.mp4")
    watcher = watch()
    watcher.wait_for(analysed)
    Path("out").rmdir()
    Path("mended").touch()
    watcher.wait_for(lambda: len(watcher.outcomes()) == 2)
    assert (watcher.outcomes(), descriptions()) == (["unwritten", "described"], ["slow.mp4.mpeg7.xml"])


@pytest.mark.parametrize("victims", ["watcher", "both", "both by SIGTERM"])
def test_a_kill_is_not_the_files_fault_and_leaves_nothing_behind(cli, watch, once, put, victims):
    put("in/slow.mp4")
    watcher = watch()
    watcher.wait_for(analysed)
    assert (counts(), status().watchers) == ({"running": 1}, 1)
    child = begun()[0][0]
    os.kill(watcher.process.pid, signal.SIGSTOP)  # so that both die at one moment
    number = signal.SIGTERM if "SIGTERM" in victims else signal.SIGKILL
    if victims != "watcher":
        os.kill(child, number)
    watcher.process.send_signal(number)
    watcher.process.send_signal(signal.SIGCONT)
    assert watcher.process.wait(60) == (0 if number == signal.SIGTERM else -number)
    wait_for(lambda: not is_alive(child))
    assert (counts(), status().watchers) == ({"waiting": 1}, 0)
    Path("mended").touch()
    assert (once().status, counts()) == (0, {"done": 1})
    assert (list(Path("tmp").iterdir()), [path.name for path in Path("out").iterdir()]) == ([], descriptions())


def test_new_arrivals_go_ahead_of_a_backlog_also_after_a_restart(watch, put):
    for name in ("slow", "x", "y"):
        put(f"in/{name}.mp4")
    watcher = watch()
    watcher.wait_for(analysed)
    put("elsewhere/deep/z.mp4")
    Path("elsewhere").rename("in/tree")
    watcher.wait_for(lambda: counts() == {"running": 1, "waiting": 3})
    assert watcher.stop() == 0
    Path("mended").touch()
    watcher = watch()
    watcher.wait_for(lambda: counts() == {"done": 4})
    assert analysed() == ["slow.mp4", "slow.mp4", "z.mp4", "x.mp4", "y.mp4"]


def test_workers_run_side_by_side_and_a_second_watcher_repeats_nothing(watch, put):
    for name in ("slow1", "slow2", "x", "y"):
        put(f"in/{name}.mp4")
    first = watch("--workers", "2")
    first.wait_for(lambda: len(begun()) == 2)
    assert {threads for _, threads, _ in begun()} == {max(1, usable_cores() // 2)}
    second = watch("--once")
    second.wait_for(lambda: counts() == {"running": 2, "done": 2})
    Path("mended").touch()
    assert second.process.wait(60) == 0
    first.wait_for(lambda: counts() == {"done": 4})
    assert sorted(analysed()) == ["slow1.mp4", "slow2.mp4", "x.mp4", "y.mp4"]


def test_files_that_change_or_go_during_a_job_and_late_sidecars(watch, put):
    put("in/slow1.mp4")
    put("in/slow2.mp4")
    watcher = watch("--scan-interval", "3600", "--workers", "2")
    watcher.wait_for(lambda: len(begun()) == 2)
    put("in/slow1.mp4", shots=3)
    Path("in/slow2.mp4").unlink()
    Path("mended").touch()
    watcher.wait_for(lambda: counts() == {"done": 1})
    assert (descriptions(), shot_count("out/slow1.mp4.mpeg7.xml")) == (["slow1.mp4.mpeg7.xml"], 3)
    assert all(event["level"] == "info" for event in watcher.events)

    Path("in/slow1.md5").write_text("0" * 32)
    watcher.wait_to_say("does not match its checksum")
    Path("in/slow1.md5").unlink()
    watcher.wait_for(lambda: watcher.outcomes()[-1] == "unchanged")


@on_linux
def test_a_stalled_copy_waits_for_as_long_as_its_writer_has_it_open(watch, put, videos):
    watcher = watch()
    put("in/first.mp4")
    watcher.wait_for(descriptions)
    content = videos[3].read_bytes()
    with Path("in/a.mp4").open("wb", buffering=0) as copy:
        copy.write(content[:1000])
        put("moved.mp4").rename("in/b.mp4")
        watcher.wait_for(lambda: counts() == {"waiting": 1, "done": 2})
        Path("in/a.mp4").read_bytes()  # a reader's closing is not the writer's
        put("in/c.mp4")
        watcher.wait_for(lambda: counts() == {"waiting": 1, "done": 3})
        copy.write(content[1000:])
    watcher.wait_for(lambda: watcher.outcomes("a.mp4"))
    assert watcher.outcomes("a.mp4") == ["described"]


@on_linux
def test_a_full_disk_and_a_lost_ledger_stop_nothing_and_blame_no_file(watch, put):
    watcher = watch("--metrics-port", "0")
    put("in/a.mp4")
    watcher.wait_for(lambda: counts() == {"done": 1})
    processes = (watcher.process.pid, begun()[0][0])
    for process in processes:
        resource.prlimit(process, resource.RLIMIT_FSIZE, (6000, resource.RLIM_INFINITY))
    put("in/b.mp4")
    watcher.wait_for(lambda: "unwritten" in watcher.outcomes())
    code, body = watcher.get("/health")
    assert (code, list(json.loads(body)["faults"])) == (503, ["ledger"])
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.mp4.assets", "a.mp4.mpeg7.xml"]
    for process in processes:
        resource.prlimit(process, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    watcher.wait_for(lambda: counts() == {"done": 2})

    shutil.rmtree(os.environ["MPEG7GEN_STATE"])
    watcher.wait_to_say("it is written again")
    watcher.wait_for(lambda: counts() == {"done": 2})
    assert (watcher.get("/health")[0], status().watchers) == (200, 1)


def test_an_analysis_with_no_room_for_its_files_is_not_published_as_failed(once, put):
    put("in/cramped.mp4")
    assert (once().status, descriptions(), status().troubles[0].set_aside) == (1, [], False)
    Path("mended").touch()
    assert (once().status, counts()) == (0, {"done": 1})


def test_logs_metrics_and_health(watch, put):
    put("in/a\n\udce9.mp4")
    Path("in/bad.mp4").touch()
    watcher = watch("--metrics-port", "0", "--scan-interval", "0.2", "--timings")
    watcher.wait_for(lambda: counts() == {"done": 1, "failed": 1} and len(watcher.outcomes()) == 2)
    good, bad = (event for event in watcher.events if event["event"] == "finished")
    assert (good["level"], good["description"], good["media_seconds"]) == ("info", r"out/a\x0a\xe9.mp4.mpeg7.xml", 1.8)
    assert any(line.startswith("writing") for line in good["timings"])
    assert (bad["level"], bad["outcome"], "the file is empty" in bad["problems"][0]) == ("error", "refused", True)
    metrics = watcher.get("/metrics")[1].splitlines()
    expected = ['jobs_total{outcome="described"} 1.0', 'files{state="failed"} 1.0', "healthy 1.0"]
    assert {f"mpeg7gen_{line}" for line in expected} <= set(metrics)
    assert (watcher.get("/health")[0], watcher.get("/")[0]) == (200, 404)
    Path("in").rename("away")
    watcher.wait_for(lambda: watcher.get("/health")[0] == 503)
    Path("away").rename("in")
    watcher.wait_for(lambda: watcher.get("/health")[0] == 200)
