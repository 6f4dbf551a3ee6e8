import shutil

import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor
from hypothesis import given
from hypothesis import strategies as st

import mpeg7gen
from mpeg7gen.analysis.speech.legibility import is_legible
from mpeg7gen.analysis.speech.sentences import Sentence, sentences_of, timed_words
from mpeg7gen.analysis.speech.voice import STEP, Stretch, Voice, stretches_of
from mpeg7gen.analysis.speech.windows import Window, pack
from mpeg7gen.features.speech.mel import log_mel
from mpeg7gen.features.speech.whisper import Token, Whisper
from tests.speech.captioning import said, srt


@pytest.fixture
def anchor(shared, tmp_path):
    """Ten seconds of English: one sentence up to 3.5 s, and another from 4 s."""
    return shutil.copyfile(shared / "corpus/news/us_anchor.mp4", tmp_path / "a.mp4")


def describe(master, **options):
    return mpeg7gen.describe(master, only="speech", **options)


def test_a_programme_that_changes_language_is_written_in_both(shared):
    description = describe(shared / "corpus/news/macron_statement.mp4")
    french = [each for each in description.speech if each.span.end < 20]
    english = [each for each in description.speech if each.span.start > 20]
    assert [each.language for each in description.speech] == ["fr"] * len(french) + ["en"] * len(english)
    assert "tous les peuples" in french[0].words
    assert "is not America" in english[-1].words
    assert float(english[-1].span.start) == pytest.approx(28.1, abs=0.5)
    assert all(0.6 < each.confidence < 1 and each.source == "recognition" for each in description.speech)
    assert "openai/whisper-base" in {use.name for use in description.provenance.models}


def test_encoding_ahead_on_spare_cores_changes_no_word_and_repeats_no_work(shared, ffmpeg, tmp_path, monkeypatch):
    ffmpeg("-stream_loop", 3, "-i", shared / "corpus/news/us_anchor.mp4", tmp_path / "a.wav")
    monkeypatch.setattr("mpeg7gen.analysis.speech.recognition._WINDOWS_AT_ONCE", 1)
    calls, encode, read = [], Whisper.encode, Whisper.read

    def noted_read(*arguments, **options):
        calls.append("(")
        readings = read(*arguments, **options)
        calls.append(")")
        return readings

    monkeypatch.setattr(Whisper, "read", noted_read)
    monkeypatch.setattr(Whisper, "encode", lambda *arguments: calls.append("e") or encode(*arguments))

    def transcribed(cores):
        calls.clear()
        monkeypatch.setattr("mpeg7gen.pipeline.steps.speech.usable_cores", lambda: cores)
        return describe(tmp_path / "a.wav").speech, "".join(calls)

    (words, in_turn), (same_words, ahead) = transcribed(1), transcribed(2)
    assert len(words) > 3
    assert same_words == words
    assert ("(e" in in_turn, "(e" in ahead) == (False, True)
    assert sorted(ahead) == sorted(in_turn)


def test_speech_that_the_model_cannot_make_out_is_left_out(shared, ffmpeg, tmp_path):
    ffmpeg("-ss", 30, "-t", 15, "-i", shared / "corpus/news/dd_malayalam_anchor_report.mp4", tmp_path / "a.wav")
    description = describe(tmp_path / "a.wav")
    assert description.speech == ()
    assert sum(omission.span.duration for omission in description.omissions) > 10
    assert all("Malayalam" in omission.reason for omission in description.omissions)


def test_a_language_that_the_model_does_not_know_is_left_out(anchor):
    description = describe(anchor, language="zu")
    assert (description.speech, description.omissions[0].reason) == ((), "the model does not know Zulu")


@pytest.mark.parametrize(
    ("mapping", "track"), [(["-filter_complex", "amerge"], 1), (["-map", "0:a", "-map", "1:a"], 2)]
)
def test_the_given_language_chooses_among_untagged_channels_and_tracks(shared, ffmpeg, tmp_path, mapping, track):
    for name, start, source in (("en", 4, "news/us_anchor.mp4"), ("fr", 83.7, "broadcast/documentary_fr.mp4")):
        ffmpeg("-ss", start, "-t", 3.6, "-i", shared / "corpus" / source, "-ac", 1, tmp_path / f"{name}.wav")
    ffmpeg("-i", tmp_path / "en.wav", "-i", tmp_path / "fr.wav", *mapping, "-c:a", "flac", tmp_path / "a.mka")
    description = describe(tmp_path / "a.mka", language="fr")
    assert description.audio[0].tracks == (track,)
    assert "révolution économique" in description.speech[0].words


def test_more_is_asked_of_a_sentence_outside_english():
    sentence = Sentence(Stretch(0, 2), "La traînité de Royaude", (0.45,) * 8)
    assert (is_legible(sentence, "fr"), is_legible(sentence, "en")) == (False, True)


def test_music_gets_no_words(shared):
    assert describe(shared / "corpus/audio/music/beatles.opus").speech == ()


def test_full_captions_replace_recognition(anchor):
    cues = [(0.4, 3.6, "The first line."), (4.4, 9.6, "The second line.")]
    anchor.with_suffix(".en.srt").write_text(srt(*cues))
    anchor.with_suffix(".de.srt").write_text(srt((0, 10, "Eine Zeile.")))
    assert [each.words for each in describe(anchor).speech] == ["The first line.", "The second line."]


def test_speech_that_the_captions_leave_out_is_recognised(anchor):
    anchor.with_suffix(".srt").write_text(srt((0, 3.7, "The first line.")))
    first, second = describe(anchor).speech
    assert (first.words, first.source, second.source) == ("The first line.", "sidecar", "recognition")
    assert second.words.startswith("The United States stands firmly")


def test_a_translation_is_not_the_transcript(anchor):
    anchor.with_suffix(".srt").write_text(srt((0, 10, "Les États-Unis se tiennent aux côtés du peuple cubain.")))
    description = describe(anchor)
    assert "people of Cuba" in said(description)[-1][2]
    assert description.omissions[0].reason == "a.srt is not used, as it is in French and the speech in English"


@pytest.mark.parametrize(
    ("words", "language", "legible"),
    [
        ("Ça va très bien, 1º.", "fr", True),
        ("我们今天在北京开会讨论GDP的问题", "zh", True),
        ("コーヒーを飲む人々", "ja", True),
        ("Thank you for watching.", "ml", False),
        ("یہ ایک خبر ہے", "hi", False),
        ("The 그 harbour", "en", False),
        ("Caf\ufffd", "fr", False),
    ],
)
def test_words_must_be_in_their_languages_script(words, language, legible):
    assert is_legible(Sentence(Stretch(0, 1), words, (0.9,)), language) == legible


def test_sentences_are_timed_in_the_programme_even_where_pieces_meet():
    texts = [" Dr", ".", " Lee", " fell", ".", " Are", " you", " hurt", "?"]
    tokens = [Token(text, number / 2, number / 2 + 0.5, (0.5,)) for number, text in enumerate(texts)]
    sentences = list(sentences_of(timed_words(tokens, Window((Stretch(10, 13), Stretch(50, 52))))))
    assert [sentence.words for sentence in sentences] == ["Dr. Lee fell.", "Are you hurt?"]
    assert [sentence.stretch for sentence in sentences] == [pytest.approx((10, 12)), pytest.approx((49.8, 51))]


@given(st.lists(st.integers(1, 3000), max_size=12))
def test_windows_hold_all_the_speech_once_and_are_well_filled(lengths):
    speaking = np.repeat(np.arange(len(lengths)) % 2 == 0, np.array(lengths, int))
    noise = np.random.default_rng(0).random(len(speaking), np.float32)
    stretches = stretches_of(speaking)
    windows = [Window(pieces) for pieces in pack(stretches, Voice(noise, noise, speaking))]
    edges = [edge for window in windows for piece in window.pieces for edge in piece]
    assert edges == sorted(edges)
    assert sum(window.seconds for window in windows) == pytest.approx(sum(each.seconds for each in stretches))
    assert all(window.seconds <= 30 + STEP for window in windows)
    assert all(window.seconds > 23 for window in windows[:-1])


def test_the_spectrogram_is_the_one_that_whisper_expects():
    samples = np.random.default_rng(0).normal(0, 0.1, 480_000).astype(np.float32)
    assert np.abs(log_mel(samples, 80)[:, 2:-2] - FeatureExtractor()(samples)[:, 2:2998]).max() < 1e-3
