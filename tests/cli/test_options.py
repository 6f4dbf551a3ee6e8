import os
from pathlib import Path

import pytest

import mpeg7gen
from tests.cli.helpers import descriptions, names


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("describe a.mp4", "Missing option"),
        ("describe a.mp4 -o out --only shoots", "no analysis called 'shoots'"),
        ("describe a.mp4 -o out --only shots --skip shots", "shots"),
        ("describe a.mp4 -o out --export pdf", "no export called 'pdf'"),
        ("describe a.mp4 -o out --id-pattern (", "not a regular expression"),
        ("describe a.mp4 -o out --manifest gone.csv", "gone.csv: No such file"),
        ("describe a.mp4 -o out --config gone.toml", "gone.toml: No such file"),
        ("describe a.mp4 -o out --language elvish", "no language called 'elvish'"),
        ("describe a.mp4 -o out --audio-track 0", "--audio-track"),
        ("describe a.mp4 -o out --model small", "is not KIND=FILE"),
        ("models fetch --model speech=huge", "huge: there is no such speech model"),
        ("describe a.mp4 -o a.mp4", "a.mp4: is a file"),
        ("describe a.mp4 -o ftp://archive/described", "ftp:// addresses are not supported"),
        ("watch ftp://archive -o out", "ftp:// addresses are not supported"),
        ("watch . -o out --settle nan", "not a number of seconds"),
        ("watch . -o out --scan-interval -1", "not a number of seconds"),
        ("export a.xml --format pdf", "csv"),
        ("export a.xml b\x1b.xml --format csv", r"b\x1b.xml"),
    ],
)
def test_a_wrong_call_does_nothing(cli, put, arguments, cause):
    put("a.mp4")
    ran = cli(*arguments.split())
    assert (ran.status, ran.out, os.listdir()) == (2, "", ["a.mp4"])  # noqa: PTH208
    assert cause in ran.err


def test_version_and_help(cli):
    assert cli("--version").out == f"mpeg7gen {mpeg7gen.__version__}\n"
    ran = cli("watch", "--help")
    assert ran.status == 0
    assert "--allow-truncated" in ran.out


def test_a_config_sets_options_and_the_command_line_wins(cli, put):
    put("a.mp4")
    Path("etc").mkdir()
    Path("etc/list.csv").write_text("file,id\na.mp4,007\n")
    Path("etc/site.toml").write_text(
        'output = "../out"\nmanifest = "list.csv"\nonly = ["shots"]\nexport = "csv"\n'
        "allow_truncated = true\nscan-interval = 2.5\n"
    )
    assert cli("describe", "a.mp4", "--config", "etc/site.toml").status == 0
    assert names("out/a.mp4.mpeg7.xml") == ("007", None)
    assert [path.name for path in Path("out/a.mp4.assets").glob("[!.]*")] == ["a.labels.csv"]

    cli("describe", "a.mp4", "-o", "other", "--only", "keyframes", "--no-allow-truncated", "--config", "etc/site.toml")
    assert descriptions("other") == ["a.mp4.mpeg7.xml"]
    overruled = mpeg7gen.read("other/a.mp4.mpeg7.xml").provenance
    assert (
        overruled.settings_fingerprint == mpeg7gen.describe("a.mp4", only="keyframes").provenance.settings_fingerprint
    )


@pytest.mark.parametrize("model", ['model = ["speech=ours"]', '[model]\nspeech = "ours"'])
def test_a_config_and_the_python_call_take_the_settings_for_speech(cli, put, model):
    put("a.mp4")
    Path("etc/ours").mkdir(parents=True)
    Path("etc/site.toml").write_text(f'only = "shots"\nlanguage = "FRE"\naudio-track = 2\nmodels = "cache"\n{model}')
    cli("describe", "a.mp4", "-o", "out", "--config", "etc/site.toml")

    def fingerprint(**settings):
        return mpeg7gen.describe("a.mp4", only="shots", **settings).provenance.settings_fingerprint

    written = mpeg7gen.read("out/a.mp4.mpeg7.xml").provenance.settings_fingerprint
    assert written == fingerprint(language="fr", audio_track=2, model="speech=etc/ours")
    assert written != fingerprint(language="fr", audio_track=2)
    assert fingerprint(model="speech=Base") == fingerprint()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("setle = 3", "no setting called 'setle'; try settle"),
        ("[watch]\nsettle = 3", "no setting called 'watch'"),
        ('allow-truncated = "maybe"', "allow-truncated: must be true or false"),
        ("only = [1]", "only: must be a list of names"),
        ("settle = true", "settle: must be a number"),
        ("settle = -1", "not a number of seconds"),
        ("manifest = 3", "manifest: must be text"),
        ('output = "ftp://archive"', "not supported"),
        ("scan-interval = 1\nscan_interval = 2", "set twice"),
        ('audio-track = "two"', "audio-track: must be a whole number"),
        ('model = "speech=gone"', "no such speech model"),
        ("only = shots", "line 1"),
    ],
)
def test_a_wrong_config_names_the_file_and_the_cause(cli, text, cause):
    Path("site.toml").write_text(text)
    ran = cli("describe", "a.mp4", "-o", "out", "--config", "site.toml")
    assert ran.status == 2
    assert ran.err.startswith("mpeg7gen: site.toml: ")
    assert cause in ran.err


def test_an_ambiguous_row_names_neither_file(cli, put):
    put("in/news/a.mp4")
    put("in/sport/a.mp4")
    Path("list.csv").write_text("file,identifier\na.mp4,007\n")
    ran = cli("describe", "in", "-o", "out", "--manifest", "list.csv", "--only", "shots")
    assert (ran.status, ran.err.count("line 2 of list.csv fits")) == (1, 2)
    assert [names(xml) for xml in ran.written] == [(None, None)] * 2


def test_the_help_cuts_no_command_short_and_names_the_analyses(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in cli("--help").out.partition("Commands:")[2]
    assert "shots, keyframes," in " ".join(cli("watch", "--help").out.split())
