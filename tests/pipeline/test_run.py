import hashlib
import os
import pickle

import numpy as np
import pytest

import mpeg7gen
from mpeg7gen.features.appearance import AppearanceExtractor
from mpeg7gen.features.transitions.extractor import TransitionExtractor
from mpeg7gen.model.description import SWITCHED_OFF, Failed, NotAnalysed
from mpeg7gen.model.errors import ChangedMedia, SettingsError, UnusableModel
from mpeg7gen.model.settings import Settings
from mpeg7gen.pipeline import keyframe_meanings
from mpeg7gen.pipeline.models import prepare_models
from mpeg7gen.pipeline.run import analyse_master, describe_master
from mpeg7gen.pipeline.table import select
from mpeg7gen.weights.fitted import load_model, save_model
from tests.videos import write_shots, write_sound


@pytest.fixture
def video(tmp_path):
    return write_shots(tmp_path / "a.mp4", [30, 30])


def break_down(*_):
    raise MemoryError("no room")


def test_only_brings_in_what_is_needed_and_skip_wins():
    assert select(Settings(only=("keyframes",))) == ["shots", "keyframes"]
    assert select(Settings(only=("speech",), skip=("audio",))) == ["speech"]
    with pytest.raises(SettingsError, match="both"):
        select(Settings(only=("shots",), skip=("shots",)))


def test_an_analysis_says_which_need_was_switched_off(video):
    description = mpeg7gen.describe(video, only="keyframes", skip="shots")
    assert description.shots == SWITCHED_OFF
    assert description.keyframes == NotAnalysed("needs shots, which is switched off in the settings")


def test_a_fault_in_the_scan_fails_only_its_own_analysis(video, monkeypatch):
    monkeypatch.setattr(AppearanceExtractor, "add", break_down)
    description = mpeg7gen.describe(video, only="keyframes")
    assert (len(description.shots), description.keyframes) == (2, Failed("MemoryError: no room"))


def test_a_failed_need_is_named(video, monkeypatch):
    monkeypatch.setattr(TransitionExtractor, "result", break_down)
    description = mpeg7gen.describe(video, only="keyframes")
    assert description.shots == Failed("MemoryError: no room")
    assert description.keyframes == NotAnalysed("needs shots, which failed")


def test_sound_alone_shows_progress_and_can_be_stopped_on_the_way(tmp_path):
    def stop_half_way(stage, share):
        shares.append(share)
        if share > 0.5:
            raise KeyboardInterrupt

    shares = []
    with pytest.raises(KeyboardInterrupt):
        describe_master(write_sound(tmp_path / "a.mp2", 30, codec="mp2"), Settings(only=("shots",)), stop_half_way)
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] < 0.75


def test_the_hash_covers_a_file_of_several_blocks(tmp_path):
    video = write_shots(tmp_path / "a.avi", [150], codec="rawvideo")
    assert video.stat().st_size > 3 << 20
    assert mpeg7gen.describe(video, only="shots").master.sha256 == hashlib.sha256(video.read_bytes()).hexdigest()


def test_a_master_that_changes_while_it_is_read_is_refused(video):
    with pytest.raises(ChangedMedia):
        describe_master(video, Settings(only=("shots",)), lambda stage, share: os.utime(video, (1, 1)))


def test_a_description_takes_its_pictures_to_another_process(video):
    description = mpeg7gen.describe(video, only="keyframes")
    pictures = [asset.content.read_bytes() for asset in description.assets]
    assert [picture[:2] for picture in pictures] == [b"\xff\xd8"] * 2
    assert [asset.content.read_bytes() for asset in pickle.loads(pickle.dumps(description)).assets] == pictures


def test_a_model_of_the_wrong_kind_or_a_damaged_one_is_refused(tmp_path):
    path = tmp_path / "a.npz"
    save_model(path, "audio", {"weights": np.ones(3)})
    assert load_model(path, "audio").arrays["weights"].tolist() == [1, 1, 1]
    with pytest.raises(UnusableModel, match="for audio, not for shots"):
        load_model(path, "shots")
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(UnusableModel, match="cannot be read"):
        load_model(path, "audio")


def test_a_clips_pictures_mean_the_same_whether_or_not_they_are_embedded_ahead(tmp_path, monkeypatch):
    clip, settings = write_shots(tmp_path / "a.mp4", [40, 40, 40]), Settings(only=("genres",))
    prepare_models(settings)
    asked, picture_of = [], keyframe_meanings.picture_of
    monkeypatch.setattr(keyframe_meanings, "picture_of", lambda keyframe: asked.append(1) or picture_of(keyframe))
    ahead = analyse_master(clip, settings)[1]["genres"]["pictures"]
    assert not asked
    monkeypatch.setattr(keyframe_meanings, "_CLIP", 0)
    afterwards = analyse_master(clip, settings)[1]["genres"]["pictures"]
    assert len(asked) == len(ahead) >= 3
    assert np.array_equal(ahead, afterwards)
