import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import mpeg7gen
from mpeg7gen.cli.console import Console
from mpeg7gen.learning import model_files
from mpeg7gen.learning.trainers import Example
from mpeg7gen.learning.training import Specimen, divide, gather
from mpeg7gen.model.errors import UnusableModel
from mpeg7gen.model.labels import Label
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.sound import SoundKind
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.models import check_fitted_models, prepare_models
from mpeg7gen.weights.fitted import render_model, save_model, shipped_model
from tests.audio.sounds import RATE, hiss, write_master


def sound(name, seed, seconds=12):
    """What the shipped model hears quite otherwise: here "speech" is loud hiss, and "music" a rattle."""
    noise = hiss(seconds, -15, seed=seed)
    return noise if name == "speech" else noise * (0.6 + 0.4 * np.sign(np.sin(np.arange(len(noise)) * 50 / RATE)))


@pytest.fixture(scope="session")
def sounds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    for seed, name in enumerate(["speech", "music"] * 2):
        (folder / name.title()).mkdir(exist_ok=True)
        write_master(folder / name.title() / f"{seed}.wav", [sound(name, seed)])
    return folder


def test_a_trained_model_is_compared_used_and_named(cli, sounds):
    ran = cli("train", "audio", sounds, "-o", "models/ours", "--folds", "2")
    assert (ran.status, ran.err) == (0, "")
    assert "The new model beats the default on these files" in ran.out
    write_master("new.wav", [sound("speech", 9)])
    assert cli("describe", "new.wav", "-o", "out", "--only", "audio", "--model", "audio=models/ours").status == 0
    description = mpeg7gen.read("out/new.wav.mpeg7.xml")
    assert [segment.kind for segment in description.audio[0].segments] == [SoundKind.SPEECH]
    assert "ours" in [use.name for use in description.provenance.models]


def test_evidence_is_reused_for_the_same_bytes_and_settings(cli, sounds):
    def notes(folder, *options):
        return cli("train", "audio", folder, "-o", "m.npz", "--state", "state", *options).err

    shutil.copytree(sounds / "Music", "copy/music")
    assert "earlier run" not in notes("copy")
    Path("copy").rename("moved")
    assert "2 of 2 files were measured in an earlier run" in notes("moved")
    write_master("moved/music/1.wav", [sound("music", 7)])
    assert "1 of 2 files" in notes("moved")
    assert "earlier run" not in notes("moved", "--audio-track", "1")
    for entry in Path("state/evidence/audio").iterdir():
        entry.write_bytes(b"damaged")
    assert "0 s of sound with speech are labelled" in notes("moved")
    assert not Path("m.npz").exists()


def test_label_files_and_corrected_descriptions_are_material_too(cli, sounds, table):
    Path("in").mkdir()
    shutil.copy(sounds / "Speech/0.wav", "in/a.wav")
    Path("in/broken.wav").write_text("not sound")
    for stem in ("a", "broken"):
        table("audio,0,12,speech", name=f"in/{stem}.labels.csv")
    cli("describe", sounds / "Music/1.wav", "-o", "in", "--only", "audio")
    cli("correct", "in/1.wav.mpeg7.xml", table("audio,0,12,music"))
    ran = cli("train", "audio", "in", "-o", "m.npz")
    assert ran.status == 1
    assert "broken.wav" in ran.err
    assert "Fitted to 2 files" in ran.out
    assert "not known whether it beats the default" in ran.out


@pytest.mark.parametrize(
    ("folder", "output", "cause"),
    [
        ("empty", "m.npz", "empty: too few examples: it holds no usable master with labels"),
        ("absent", "m.npz", "absent: No such file"),
        ("odd", "m.npz", "there is no audio label 'birds'"),
        ("odd", "odd/birds/a.wav", "it may be a master"),
        ("odd", "master", "it may be a master"),
    ],
)
def test_a_wrong_call_is_refused_before_any_master_is_read(cli, folder, output, cause):
    for name in ("empty", "odd/birds"):
        Path(name).mkdir(parents=True)
    masters = [Path("odd/birds/a.wav"), Path("master")]
    for master in masters:
        master.write_bytes(b"RIFF")
    ran = cli("train", "audio", folder, "-o", output)
    assert (ran.status, len(ran.err.splitlines())) == (1, 1)
    assert cause in ran.err
    assert {master.read_bytes() for master in masters} == {b"RIFF"}


def test_a_trainer_gets_only_the_rows_that_it_learns_from(sounds, table, tmp_path):
    shutil.copy(sounds / "Speech/0.wav", tmp_path / "a.wav")
    table("audio,0,12,speech", "cue,0,1,tone")
    (specimen,) = gather("audio", tmp_path, Settings(), tmp_path / ".state", Console())
    assert specimen.example.labels == (Label("audio", Span(0, 12), "speech"),)


def test_a_sources_files_stay_together_and_each_part_gets_each_class():
    def specimen(source, genre):
        return Specimen(Example(source, {}, (Label("genre", Span(0, 1), genre),)), Fraction(1), source)

    parts = divide([specimen(*each) for each in ("ax", "by", "ax", "cx", "dy", "dy")], 2)
    assert [[each.source for each in part] for part in parts] == [["a", "a", "b"], ["c", "d", "d"]]


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("genres", {}, "a model for genres, not for audio"),
        ("audio", {"out": None}, "incomplete: it has no usable 'out'"),
        ("audio", {"out": np.ones((3, 2))}, "wrong sizes"),
        ("audio", {"out_bias": np.array([np.nan, 0])}, "damaged"),
        ("audio", {"format_version": np.array(99)}, "needs a newer mpeg7gen"),
    ],
)
def test_an_unusable_model_is_refused_before_any_master_is_read(cli, put, kind, changes, cause):
    arrays = {name: array for name, array in (shipped_model("audio").arrays | changes).items() if array is not None}
    save_model(Path("m.npz"), kind, arrays)
    ran = cli("describe", put("a.mp4"), "-o", "out", "--only", "audio", "--model", "audio=m.npz")
    assert (ran.status, list(Path().rglob("*.xml"))) == (1, [])
    assert cause in ran.err


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("genre_vocabulary", "term,description\n,A match", "line 2 has no term"),
        ("genre_vocabulary", None, "own.txt"),
        ("story_rules", "this is no rule", "line 1"),
        ("story_rules", None, "cannot be read"),
    ],
)
def test_a_bad_vocabulary_or_file_of_rules_is_refused_before_the_master_is_read(cli, put, option, content, cause):
    if content:
        Path("own.txt").write_text(content)
    ran = cli("describe", put("a.mp4"), "-o", "out", "--only", "genres", f"--{option.replace('_', '-')}", "own.txt")
    assert (ran.status, list(Path().rglob("*.xml"))) == (1, [])
    assert cause in ran.err
    with pytest.raises(mpeg7gen.Mpeg7genError, match=cause):
        mpeg7gen.describe("a.mp4", **{option: "own.txt"})


def test_a_model_for_breaks_with_other_signs_is_refused(tmp_path):
    save_model(path := tmp_path / "m.npz", "commercials", shipped_model("commercials").arrays | {"fusion": np.ones(3)})
    with pytest.raises(UnusableModel, match="wrong sizes"):
        check_fitted_models(Settings(model=(("commercials", str(path)),)))


def test_a_pickle_is_no_model(tmp_path):
    np.savez(path := tmp_path / "m.npz", format_version=1, kind="audio", out=np.array([{}], object))
    with pytest.raises(UnusableModel, match="train did not make it"):
        prepare_models(Settings(only=("audio",), model=(("audio", str(path)),)))


def test_rules_are_written_beside_the_model_and_edited_ones_are_kept(tmp_path):
    def save(*rules):
        return model_files.save(tmp_path / "m.npz", render_model("stories", {"rules": np.array(rules)}))[1]

    rules = tmp_path / "m.rules.txt"
    assert save("one", "two") == save("three") == []
    assert rules.read_text() == "three\n"
    rules.write_text("mine")
    assert len(save("four")) == 1
    assert (rules.read_text(), (tmp_path / "m.rules.txt.edited-1").read_text()) == ("four\n", "mine")
