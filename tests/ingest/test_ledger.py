"""The ledger, `status` and `retry`, and what is done again."""

import json
import os
import shutil
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import mpeg7gen
from mpeg7gen.cli.options import build_settings
from mpeg7gen.ingest import ledger_file as ledger_format
from mpeg7gen.ingest.outcomes import retry_seconds
from mpeg7gen.ingest.staleness import is_stale, setup_of
from mpeg7gen.model.description import Failed, ModelUse, Provenance
from mpeg7gen.model.settings import Settings
from mpeg7gen.weights.pretrained import sha256_of
from tests.cli.helpers import FEW, edit_title, shot_count
from tests.ingest.helpers import analysed, counts, ledger_file, status

XML = Path("out/a.mp4.mpeg7.xml")


def test_status_counts_and_retry_reopens(cli, once, put):
    assert cli("status", "-o", "out").status == cli("retry", "-o", "out").status == 1
    put("in/a.mp4")
    put("in/flawed\udce9.mp4")
    Path("in/bad.mp4").write_text("not a film")
    for name in ("notes.txt", "a.jpg", "README", "a.vtt", "._a.mp4", "b.mp4.part"):
        Path("in", name).write_text("WEBVTT\n")
    assert once().status == 1
    shown = json.loads(cli("status", "-o", Path("out/../out").absolute(), "--json").out)
    assert [shown[state] for state in ("waiting", "running", "done", "passed_over", "failed")] == [0, 0, 1, 3, 2]
    flawed, bad = shown["troubles"]
    assert (bad["name"], bad["set_aside"], bad["attempts"]) == ("bad.mp4", True, 1)
    assert "the shots analysis failed: ArithmeticError: a bug" in flawed["reason"]
    assert bad["reason"] in cli("status", "-o", "out").out

    Path("begun.txt").unlink()
    ran = once()
    assert (ran.status, analysed()) == (1, [])
    assert f"{bad['reason']} (set aside" in ran.err

    Path("mended").touch()
    ran = cli("retry", "-o", "out", flawed["name"], "a.mp4")
    assert (ran.status, len(ran.written), counts()["waiting"]) == (1, 1, 1)
    assert "a.mp4: is not among the files that have failed" in ran.err
    Path("in/bad.mp4").unlink()
    assert (once().status, counts()) == (0, {"done": 2, "passed_over": 3})
    assert len(mpeg7gen.read("out/flawed\udce9.mp4.mpeg7.xml").shots) == 2


@pytest.mark.parametrize("path", ["in/news/bad.mp4", "./alias/news/../news/bad.mp4", "{}/in/news/bad.mp4"])
def test_retry_takes_a_masters_path(cli, once, put, path):
    for name in ("in/bad.mp4", "in/news/bad.mp4"):
        Path(put(name)).write_text("not a film")
    Path("alias").symlink_to("in")
    once()
    ran = cli("retry", "-o", "out", path.format(Path.cwd()), "news/bad.mp4")
    assert (ran.status, ran.written, counts()) == (0, ["news/bad.mp4"], {"waiting": 1, "failed": 1})


def test_a_ledger_that_is_lost_or_damaged_is_rebuilt_with_no_analysis(cli, once, put):
    put("in/a.mp4")
    put("in/flawed.mp4")
    once()
    Path("begun.txt").unlink()
    path = ledger_file()
    whole = path.read_bytes()
    for damaged in (None, b"not a database" * 99, whole[:4096] + b"\xff" * (len(whole) - 4096)):
        if damaged:
            path.write_bytes(damaged)
            assert "the ledger is damaged" in cli("status", "-o", "out").err
        else:
            shutil.rmtree(os.environ["MPEG7GEN_STATE"])
        ran = once()
        assert (ran.status, ran.out, analysed(), counts()) == (0, "", [], {"done": 1, "failed": 1})
        assert ("the ledger is damaged" in ran.err) == bool(damaged)


def test_an_older_ledger_is_upgraded_and_a_newer_one_is_left_alone(cli, once, put, monkeypatch):
    put("in/a.mp4")
    once()
    with monkeypatch.context() as later_release:
        step = "ALTER TABLE files ADD COLUMN colour TEXT; UPDATE files SET colour = 'red'"
        later_release.setattr(ledger_format, "UPGRADES", [*ledger_format.UPGRADES, step])
        assert counts() == {"done": 1}
    with closing(sqlite3.connect(ledger_file())) as database:
        assert database.execute("SELECT name, colour FROM files").fetchall() == [("a.mp4", "red")]
    before = ledger_file().read_bytes()
    for ran in (once(), once("--dry-run"), cli("status", "-o", "out"), cli("retry", "-o", "out")):
        assert (ran.status, "upgrade mpeg7gen" in ran.err) == (1, True)
    assert ledger_file().read_bytes() == before


def test_what_is_deleted_from_the_destination_comes_back_at_a_restart(once, put):
    put("in/a.mp4")
    put("in/b.mp4")
    once("--export", "csv")
    XML.unlink()
    Path("out/b.mp4.assets/b.labels.csv").unlink()
    assert once("--export", "csv").written == [str(XML)]
    assert Path("out/b.mp4.assets/b.labels.csv").exists()
    assert analysed() == ["a.mp4", "b.mp4", "a.mp4"]


def test_reprocess_redoes_other_settings_once_and_loses_neither_edits_nor_results(once, put):
    for name in ("a", "edited", "flawed"):
        put(f"in/{name}.mp4")
    Path("mended").touch()
    once("--id-pattern", "(?P<title>ed.*)")
    edited = edit_title("out/edited.mp4.mpeg7.xml", "edited.mp4", "Quay")
    assert once("--reprocess").written == once("--only", "keyframes").written == []
    Path("mended").unlink()
    ran = once("--only", "keyframes", "--reprocess")
    assert ran.written == [str(XML), "out/flawed.mp4.mpeg7.xml"]
    assert "edited.mp4.mpeg7.xml: has been edited, so it is not made again" in ran.err
    assert Path("out/edited.mp4.mpeg7.xml").read_bytes() == edited
    assert mpeg7gen.read(XML).keyframes
    assert not isinstance(mpeg7gen.read("out/flawed.mp4.mpeg7.xml").shots, Failed)
    assert once("--only", "keyframes", "--reprocess").written == []


def test_what_makes_a_description_stale(tmp_path):
    model = tmp_path / "ours.npz"
    model.write_bytes(b"first")
    settings = Settings(model=(("audio", str(model)),))
    used = ModelUse("audio", "mpeg7gen/ours", sha256_of(model)[:12])
    made, setup = Provenance(None, settings.fingerprint, (used,)), setup_of(settings)
    assert not is_stale(made, settings)
    assert is_stale(replace(made, tool_version="0.1.9"), settings)
    assert is_stale(made, replace(settings, language="fr"))
    assert not is_stale(replace(made, tool_version="10.0.0"), replace(settings, language="fr"))
    model.write_bytes(b"trained again")
    assert is_stale(made, settings)
    assert setup_of(settings) != setup
    assert not is_stale(replace(made, models=()), settings)  # a silent film never used it


def test_a_file_that_is_set_aside_gets_another_try_with_other_settings(once, put):
    put("in/slow.mp4")
    for _ in range(3):
        assert "took more than 0 s; see --time-limit" in once("--time-limit", "0.4").err
    assert status().troubles[0].set_aside
    Path("mended").touch()
    assert (once().status, counts()) == (0, {"done": 1})


def test_a_dry_run_counts_and_estimates_and_writes_nothing(once, put):
    def rows(*options):
        return {line[:14].strip(): line[14:] for line in once("--dry-run", *options).written}

    put("in/a.mp4")
    put("in/b.mp4", shots=3)
    Path("in/notes.txt").touch()
    Path("in/README").write_text("words")
    guess = rows()
    assert (guess["to describe"], guess["their length"], guess["passed over"]) == ("2", "5 s", "2")
    assert "rough guess" in guess["time needed"]
    assert (Path("out").exists(), list(Path(os.environ["MPEG7GEN_STATE"]).iterdir())) == (False, [])

    once()
    put("in/c.mp4")
    measured = rows()
    assert (measured["to describe"], measured["described"], measured["their length"]) == ("1", "2", "2 s")
    assert "earlier jobs" in measured["time needed"]
    assert rows("--state", "lost")["described"] == "2"
    assert rows("--reprocess", "--only", "motion")["to describe"] == "3"


def test_a_description_from_a_backup_is_checked_at_a_restart(once, put):
    put("in/a.mp4")
    once()
    backup = XML.read_bytes()
    put("in/a.mp4", shots=3)
    once()
    time.sleep(0.05)  # file times move in steps
    XML.write_bytes(backup)
    assert (once().written, shot_count(XML)) == ([str(XML)], 3)


def test_a_source_that_has_moved_is_counted_once_and_another_is_counted_too(once, put):
    put("in/a.mp4")
    put("second/b.mp4")
    Path("in/bad.mp4").touch()
    once()
    once(source="second")
    Path("in").rename("new")
    Path("new/bad.mp4").unlink()
    assert (once(source="new").status, counts(), analysed().count("a.mp4")) == (0, {"done": 2}, 1)


def test_a_file_that_failed_to_be_reprocessed_is_not_taken_for_current(once, put):
    put("in/crash.mp4")
    Path("mended").touch()
    once()
    Path("mended").unlink()
    assert (once(*FEW, "--reprocess").status, once(*FEW).status) == (1, 0)
    Path("mended").touch()
    assert once(*FEW, "--reprocess").written == ["out/crash.mp4.mpeg7.xml"]


def test_two_spellings_of_a_file_are_the_same_settings(cli):
    for name in ("story_rules", "genre_vocabulary"):
        assert build_settings({name: Path("a/../ours")}) == build_settings({name: Path("ours").absolute()})


def test_a_user_with_no_home_to_write_to_can_watch(cli, once, put, tmp_path, monkeypatch):
    put("in/a.mp4")
    for name in ("MPEG7GEN_STATE", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", os.devnull)
    assert once().written == [str(XML)]
    assert json.loads(cli("status", "-o", "out", "--json").out)["done"] == 1
    Path(f"tmp/mpeg7gen-state-{os.getuid()}").chmod(0o777)
    ran = once()
    assert (ran.status, "--state" in ran.err) == (1, True)


def test_several_can_open_a_new_ledger_at_once(tmp_path):
    together = threading.Barrier(4, timeout=60)

    def version(path):
        together.wait()
        with closing(ledger_format.connect(path)) as database:
            return database.execute("PRAGMA user_version").fetchone()[0]

    with ThreadPoolExecutor(4) as threads:
        for number in range(60):
            assert set(threads.map(version, [tmp_path / str(number)] * 4)) == {len(ledger_format.UPGRADES)}


@pytest.mark.parametrize(("attempts", "seconds"), [(1, 5), (2, 10), (4, 40), (11, 3600), (10**6, 3600)])
def test_retries_come_ever_less_often(attempts, seconds):
    assert retry_seconds(attempts) == seconds
