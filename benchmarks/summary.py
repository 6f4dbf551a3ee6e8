"""Summaries beside evenly spaced and random excerpts, their cuts against timed words, and growth with length."""

import ctypes
import ctypes.util
import re
import time
import tracemalloc
import wave
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from unittest import mock

import numpy as np

import mpeg7gen
from benchmarks.common import ffmpeg, labelled_spans, print_table
from mpeg7gen.analysis.summary import summarise
from mpeg7gen.analysis.summary.film import Film
from mpeg7gen.analysis.summary.outline import usual_excerpt
from mpeg7gen.features.appearance import LUMA_CELLS
from mpeg7gen.model.cues import programme_proper
from mpeg7gen.model.labels import without
from mpeg7gen.model.summary_settings import SummaryLength, SummaryWeights, summary_length
from mpeg7gen.pipeline.steps import summary as step
from mpeg7gen.weights.whisper import find_whisper
from tests.summary.films import made_up_film

FILMS = (
    "films/agent327.mp4", "films/big_buck_bunny.mp4", "films/elephants_dream_opening.mp4",
    "films/tears_of_steel_battle.webm", "films/tears_of_steel_opening.mp4", "broadcast/documentary_fr.mp4",
    "news/ap_news_minute.mp4",
)  # fmt: skip
TALK = ("news/macron_statement.mp4", "news/chinese_tv_report.mp4", "news/us_anchor.mp4")
LENGTHS = tuple(summary_length(f"{share}%") for share in range(10, 41, 5))
DRAWS = 200
SEEN = 1.0  # seconds that cover a scene or an event
ALIKE = 0.85  # correlation of two pictures' coarse luma
WORD_SLACK, SENTENCE_SLACK = 0.1, 0.3  # seconds by which a recogniser's times may be off

SUBJECTS = ("The old ferry", "A crowd of fishermen", "The harbour master", "Our reporter", "Nobody in the village")
DEEDS = ("waited for the tide", "crossed the river at dawn", "remembered the great flood", "repaired the lighthouse")
ENDINGS = (".", " before winter came.", ", although the wind was rising.", " while the market opened, and then left.")


def accuracy(corpus: Path, work: Path, runs: int) -> None:
    films = {name: evidence(corpus / name) for name in (*FILMS, *TALK)}
    words = {name: recognised_words(corpus / name) if film.media.audio else [] for name, film in films.items()}
    for title, lengths in (("the default length", [SummaryLength()]), ("10% to 25%, on average", LENGTHS[:4])):
        rows = [_comparison(corpus / name, films[name], words[name], lengths) for name in FILMS]
        header = ["Film", "Length, s", "Scenes", "Events", "Near-duplicates", "Broken sentences", "Credits, s"]
        print_table(f"Summaries at {title}: ours / evenly spaced / random", header, rows)

    rows = [[Path(name).stem, *_cuts(films[name], words[name], WORD_SLACK)] for name in films if words[name]]
    for name, music in (("synthetic speech", None), ("synthetic speech over music", corpus / "audio/music/jazz.opus")):
        video, timed = _spoken_film(music, work)
        rows.append([name, *_cuts(evidence(video), timed, 0.02)])
    header = ["Sound", "Cuts", "Outside words", "Outside sentences", "Random cuts outside words", "Worst length"]
    print_table("Summaries of 10% to 40%: where speech is cut", header, rows)


def growth(corpus: Path, work: Path, runs: int) -> None:
    rows = []
    for length in ("3min", "10%"):
        for shots in (2_000, 20_000):
            film = made_up_film(np.random.default_rng(0).integers(10, 170, shots), talk=True, scene_shots=25)
            start = time.process_time()
            summarise(film, summary_length(length), SummaryWeights())
            seconds = time.process_time() - start
            tracemalloc.start()
            summarise(film, summary_length(length), SummaryWeights())
            megabytes = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            rows.append([length, shots, f"{film.edges[-1] / 3600:.0f} h", f"{seconds:.1f} s", f"{megabytes:.0f} MB"])
    print_table("Summaries: growth, on synthetic evidence", ["Length", "Shots", "Film", "CPU time", "Memory"], rows)


def evidence(video: Path) -> Film:
    """What a full analysis hands to the summary, so that many lengths cost one analysis."""
    with mock.patch.object(step, "summarise", wraps=summarise) as watched:
        mpeg7gen.describe(video)
    return watched.call_args.args[0]


def recognised_words(video: Path) -> list[tuple[float, float, str]]:
    """By a larger model than the product's, through another program."""
    from faster_whisper import WhisperModel

    model = WhisperModel(str(find_whisper("small", None).folder), compute_type="int8", cpu_threads=1)
    options = {"word_timestamps": True, "vad_filter": True, "condition_on_previous_text": False, "temperature": 0}
    segments, _ = model.transcribe(str(video), beam_size=1, **options)
    return [(word.start, word.end, word.word) for segment in segments for word in segment.words]


def _highlights(film: Film, length: SummaryLength) -> np.ndarray:
    summary, _ = summarise(film, length, SummaryWeights())
    return np.array([(each.span.start, each.span.end) for each in summary.highlights], float)


def _asked(film: Film, length: SummaryLength) -> float:
    parts = without(programme_proper(film.cues, film.media.duration), film.breaks)
    return float(length.of(sum(part.duration for part in parts)))


def _comparison(video: Path, film: Film, words: list, lengths: Sequence[SummaryLength]) -> list[str]:
    def labelled(kind: str) -> np.ndarray:
        spans = labelled_spans(video.with_suffix(".labels.csv"), kind)
        return np.array([(span.start, span.end) for span in spans], float).reshape(-1, 2)

    credits, events, sentences = labelled("cue"), labelled("event"), _sentences(words)
    scenes = np.vstack([labelled("scene"), labelled("story")])
    scenes = scenes[_overlaps(scenes, credits) < np.diff(scenes)[:, 0] / 2]

    def scores(excerpts: np.ndarray, count: int) -> list[float]:
        heard = _overlaps(sentences, excerpts)
        broken = (heard > SENTENCE_SLACK) & (heard < np.diff(sentences)[:, 0] - SENTENCE_SLACK)
        covered = [(_overlaps(spans, excerpts) >= SEEN).sum() for spans in (scenes, events)]
        return [*covered, _near_duplicates(film, excerpts, count), broken.sum(), _overlaps(credits, excerpts).sum()]

    summaries, results = [_highlights(film, length) for length in lengths], []
    for ours in summaries:
        even, *random = _rivals(ours, film.edges[-1])
        count = len(even)
        results.append([scores(ours, count), scores(even, count), np.mean([scores(each, count) for each in random], 0)])
    cells = [" / ".join(f"{round(value, 1):g}" for value in column) for column in np.mean(results, axis=0).T]
    for column, spans in ((0, scenes), (1, events), (3, sentences), (4, credits)):
        cells[column] = "-" if not len(spans) else cells[column] + f" of {len(spans)}" * (column < 2)
    return [video.stem, f"{np.mean([np.diff(each).sum() for each in summaries]):.0f}", *cells]


def _rivals(ours: np.ndarray, whole: float) -> list[np.ndarray]:
    """Evenly spaced excerpts, then random ones. They are no fewer than ours, since number alone covers more."""
    total = np.diff(ours).sum()
    count = max(len(ours), int(total / usual_excerpt(total)))
    each, steps = total / count, np.arange(count)
    gaps = [np.sort(np.random.default_rng(seed).uniform(0, whole - total, count)) for seed in range(DRAWS)]
    return [(gap + each * steps)[:, None] + [0, each] for gap in ((steps + 0.5) * (whole - total) / count, *gaps)]


def _overlaps(spans: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each span, the seconds that it shares with the others."""
    return (np.minimum(spans[:, 1:], others[:, 1]) - np.maximum(spans[:, :1], others[:, 0])).clip(0).sum(axis=1)


def _near_duplicates(film: Film, excerpts: np.ndarray, count: int) -> int:
    """Of pictures at equal steps through the summary, those that are like an earlier one."""
    ends = np.cumsum(np.diff(excerpts)[:, 0])
    moments = (np.arange(count) + 0.5) * ends[-1] / count
    which = ends.searchsorted(moments)
    frames = film.edges.searchsorted(excerpts[which, 1] - (ends[which] - moments)) - 1
    pictures = film.appearance.colors[frames, :LUMA_CELLS].astype(float)
    pictures -= pictures.mean(axis=1, keepdims=True)
    pictures /= np.linalg.norm(pictures, axis=1, keepdims=True) + 1e-9
    return int(np.tril(pictures @ pictures.T >= ALIKE, -1).any(axis=1).sum())


def _sentences(words: list) -> np.ndarray:
    stops = [
        number
        for number, (word, following) in enumerate(pairwise([*words, None]), 1)
        if following is None or following[0] - word[1] > 1.5 or re.search(r"[.?!\u3002]\W*$", word[2])
    ]
    return np.array([(words[first][0], words[stop - 1][1]) for first, stop in pairwise([0, *stops])]).reshape(-1, 2)


def _cuts(film: Film, words: list, slack: float) -> list[str]:
    summaries = [_highlights(film, length) for length in LENGTHS]
    cuts = np.concatenate(summaries).ravel()
    cuts = cuts[(cuts > 0) & (cuts < film.edges[-1])]

    def outside(times: np.ndarray, spans: np.ndarray, slack: float) -> str:
        return (
            f"{1 - ((times[:, None] > spans[:, 0] + slack) & (times[:, None] < spans[:, 1] - slack)).any(1).mean():.0%}"
        )

    timed, anywhere = np.array([word[:2] for word in words]), np.linspace(0, film.edges[-1], 2000)
    error = max(
        abs(np.diff(each).sum() / _asked(film, length) - 1) for each, length in zip(summaries, LENGTHS, strict=True)
    )
    shares = outside(cuts, timed, slack), outside(cuts, _sentences(words), 3 * slack), outside(anywhere, timed, slack)
    return [str(len(cuts)), *shares, f"{error:.1%}"]


def _spoken_film(music: Path | None, work: Path) -> tuple[Path, list]:
    """Two minutes of unbroken narration, whose words are timed by the synthesiser."""
    random, voice = np.random.default_rng(0), _Espeak()
    pieces, words, elapsed = [], [], 0.0
    while elapsed < 115:
        samples, timed = voice.say(f"{random.choice(SUBJECTS)} {random.choice(DEEDS)}{random.choice(ENDINGS)}")
        words += [(elapsed + start, elapsed + end, "." * (end == timed[-1][1])) for start, end in timed]
        pieces += [samples, np.zeros(round(random.uniform(0.25, 0.8) * voice.rate), np.int16)]
        elapsed = sum(map(len, pieces)) / voice.rate
    with wave.open(str(speech := work / "narration.wav"), "wb") as file:
        file.setparams((1, 2, voice.rate, 0, "NONE", ""))
        file.writeframes(np.concatenate(pieces).tobytes())
    video = work / f"narrated{'-over-music' * bool(music)}.mkv"
    mixing = ("-stream_loop", -1, "-i", music, "-filter_complex", "[1:a][2:a]amix=duration=first:weights=1 0.4[a]")
    sound = (*mixing, "-map", "[a]") if music else ("-map", "1:a")
    pictures = ("-f", "lavfi", "-i", "gradients=size=96x64:rate=25:seed=1:speed=0.002")
    ffmpeg(*pictures, "-i", speech, *sound, "-map", "0:v", "-c:v", "mpeg4", "-c:a", "flac", "-t", elapsed, video)
    return video, words


class _Espeak:
    """By speak_lib.h of eSpeak NG."""

    class Event(ctypes.Structure):
        _fields_ = [
            *((name, ctypes.c_int) for name in ("kind", "message", "letter", "letters", "milliseconds", "sample")),
            ("user_data", ctypes.c_void_p),
            ("phoneme", ctypes.c_char * 8),
        ]

    SYNCHRONOUS, WITH_PHONEMES, WORD, PHONEME = 2, 1, 1, 7

    def __init__(self) -> None:
        self._library = ctypes.CDLL(ctypes.util.find_library("espeak-ng"))
        self.rate = self._library.espeak_Initialize(self.SYNCHRONOUS, 0, None, self.WITH_PHONEMES)
        self._library.espeak_SetVoiceByName(b"en-us")

    def say(self, sentence: str) -> tuple[np.ndarray, list[tuple[float, float]]]:
        samples, marks = [], []  # a mark is the start of a word or of a pause

        @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(self.Event))
        def receive(sound, count, events):
            samples.extend(sound[:count] if count else ())
            for event in iter(events):
                if not event.kind:
                    return 0
                if event.kind == self.WORD or (event.kind == self.PHONEME and event.phoneme.startswith(b"_")):
                    marks.append((event.milliseconds / 1000, event.kind == self.WORD and event.letters > 0))
            return 0

        self._library.espeak_SetSynthCallback(receive)
        self._library.espeak_Synth(sentence.encode(), ctypes.c_size_t(len(sentence) + 1), 0, 1, 0, 1, None, None)
        marks.append((len(samples) / self.rate, False))
        return np.array(samples, np.int16), [(start, end) for (start, is_word), (end, _) in pairwise(marks) if is_word]
