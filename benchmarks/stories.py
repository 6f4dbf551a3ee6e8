"""News stories on material that the shipped model was not fitted to, and on the files that must have none."""

import time
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import numpy as np

from benchmarks.common import print_table
from fitting.stories.bulletins import splice_bulletins
from fitting.stories.newsroom import SCORING_DAY, hours, lay_out_hour
from fitting.stories.topics import IPTC_NAMES
from mpeg7gen.analysis.sentences import Sentences
from mpeg7gen.analysis.stories.division import divide
from mpeg7gen.analysis.stories.evidence import BY_SENTENCE, without_words
from mpeg7gen.analysis.stories.rules import parse_rules
from mpeg7gen.analysis.stories.topics import Topics
from mpeg7gen.analysis.stories.words import Talk
from mpeg7gen.formats.labels_reader import read_labels
from mpeg7gen.learning.broadcast_scores import score_stories
from mpeg7gen.learning.counts import total
from mpeg7gen.learning.evidence_cache import EvidenceCache
from mpeg7gen.learning.trainers import Example
from mpeg7gen.media.suffixes import MEDIA_SUFFIXES
from mpeg7gen.model.labels import Label
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import Arrays, shipped_model


def accuracy(corpus: Path, work: Path, runs: int) -> None:
    folder = work / "stories"
    folder.mkdir(exist_ok=True)
    newsroom = measured([lay_out_hour(each, folder) for each in hours(corpus, [SCORING_DAY])], work)
    spliced = measured(splice_bulletins(corpus, "score", folder, seed=3), work)
    boundaries(newsroom, spliced, measured([corpus / "news/ap_news_minute.mp4"], work))
    details(newsroom)


def other_programmes(corpus: Path, work: Path, runs: int) -> None:
    model, rows = shipped_model("stories").arrays, []
    for folder in ("news", "films", "historic", "adverts", "broadcast", "genres"):
        videos = sorted(path for path in (corpus / folder).rglob("*") if path.suffix in MEDIA_SUFFIXES)
        counts = {each.name: len(divide(each.evidence, model)) for each in measured(videos, work)}
        rows.append([folder, len(videos), ", ".join(f"{name} {count}" for name, count in counts.items() if count)])
    print_table("Files with stories", ["Folder", "Files", "Stories"], rows)


def measured(videos: Sequence[Path], state: Path) -> list[Example]:
    cache, examples = EvidenceCache(state, "stories", Settings()), []
    for video in videos:
        labels = video.with_suffix(".labels.csv")
        evidence = cache.measure(video, lambda stage, share: None).evidence
        examples.append(Example(video.stem, evidence, tuple(read_labels(labels)) if labels.exists() else ()))
    return examples


def boundaries(newsroom: list[Example], spliced: list[Example], real: list[Example]) -> None:
    def changed(examples: list[Example], change) -> list[Example]:
        return [Example(each.name, each.evidence | change(each.evidence), each.labels) for each in examples]

    def named(part: str) -> list[Example]:
        return [each for each in spliced if part in each.name]

    sets = {
        "Captions alone (real)": newsroom,
        "  without the English cue phrases": newsroom,
        "  without the breaks": changed(newsroom, lambda evidence: {"asides": np.zeros((0, 2))}),
        "Bulletins with pictures (spliced)": spliced,
        "  with an anchor": named("studio"),
        "  with no anchor": named("agency"),
        "  whole items with their own sound": named("reel"),
        "  with no transcript": changed(spliced, _without_words),
        "A bulletin with pictures (real)": real,
    }
    model = shipped_model("stories").arrays
    rows = []
    for name, examples in sets.items():
        chosen = model | {"phrase_language": np.array("none")} if "phrases" in name else model
        hmm, rules = (_counts(examples, chosen, each) for each in (None, parse_rules(model["rules"].tolist())))
        figures = (f"{each or 0:.2f}" for each in (hmm.precision, hmm.recall, hmm.f1, rules.f1))
        rows.append([name, len(examples), hmm.true, *figures])
    print_table("Story boundaries", ["Material", "Files", "Boundaries", "Precision", "Recall", "F1", "Rules' F1"], rows)


def details(newsroom: list[Example]) -> None:
    model, given, stories = shipped_model("stories").arrays, [], []
    for example in newsroom:
        talk = Talk.of(example.evidence)
        topics = Topics(
            Sentences(list(talk.texts), talk.starts, talk.ends), talk.meanings, shipped_model("topics").arrays
        )
        for label in example.labels:
            if label.kind == "topic" and label.text in IPTC_NAMES:
                topic = topics.between(float(label.span.start), float(label.span.end))
                given.append(topic and topic.name == IPTC_NAMES[label.text])
        stories += [len(divide(evidence, model)) for evidence in _single_stories(example)]
    began = time.process_time()
    for example in newsroom:
        divide(example.evidence, model)
    seconds = (time.process_time() - began) / sum(float(each.evidence["duration"]) / 3600 for each in newsroom)
    rows = [
        [
            "Topics: stories, given a topic, right",
            f"{len(given)}, {len(given) - given.count(None)}, {given.count(True)}",
        ],
        ["Stories cut out: all, none found, whole", f"{len(stories)}, {stories.count(0)}, {stories.count(1)}"],
        ["CPU seconds to divide an hour", f"{seconds:.2f}"],
    ]
    print_table("Details of stories", ["Measure", "Result"], rows)


def _without_words(evidence: Arrays) -> Arrays:
    """It is taken to be news, which these bulletins show by their words alone."""
    return without_words(evidence) | {"news_marks": np.array([[0, evidence["duration"]]])}


def _single_stories(example: Example) -> Iterator[Arrays]:
    evidence = example.evidence
    for label in example.labels:
        if (label.kind, label.text) == ("story", "news") and label.span.duration >= 20:
            start, middles = float(label.span.start), evidence["sentence_times"].mean(axis=1)
            inside = (middles >= start) & (middles < float(label.span.end))
            story = {name: evidence[name][inside] for name in BY_SENTENCE}
            story["sentence_times"] = (story["sentence_times"] - start).clip(0)
            yield evidence | story | {"duration": np.array(float(label.span.duration)), "asides": np.zeros((0, 2))}


def _counts(examples: Sequence[Example], model: Arrays, rules):
    return total(
        score_stories(
            [
                Label("story", Span(Fraction(piece.start), Fraction(piece.end)), piece.kind.value)
                for piece in divide(each.evidence, model, rules)
            ],
            [label for label in each.labels if label.kind == "story"],
            Fraction(float(each.evidence["duration"])),
        )
        for each in examples
    )
