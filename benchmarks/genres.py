"""Genres of the corpus's programmes, held out by source, and of news stories and of sound alone.

The masters take about eight CPU-minutes. With MPEG7GEN_STATE set, their evidence is kept there for the next run.
"""

import os
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

import mpeg7gen
from benchmarks.common import print_table
from fitting.genres.folder import SOURCE_PATTERN, lay_out
from mpeg7gen.analysis.genres.decision import Judge, judge_of
from mpeg7gen.analysis.genres.evidence import OF_STORY, Observer, Senses
from mpeg7gen.analysis.genres.lessons import PAPER_BLOCKS
from mpeg7gen.analysis.genres.programme import Programme, Stretch
from mpeg7gen.analysis.sentences import sentences_of
from mpeg7gen.features.picture_meaning import embed_pictures
from mpeg7gen.features.text_embedding import TextEmbedder
from mpeg7gen.formats.labels_reader import read_labels
from mpeg7gen.learning.scores import Comparison, score
from mpeg7gen.learning.trainers.genres import BLOCK_WEIGHTS, fit, learn
from mpeg7gen.learning.training import gather
from mpeg7gen.media.captions.files import read_captions
from mpeg7gen.model.labels import Label
from mpeg7gen.model.media import Media
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.sound import TranscriptSource, Utterance
from mpeg7gen.model.time import Span
from mpeg7gen.pipeline.steps.genres import chosen_judge
from mpeg7gen.weights.fitted import shipped_model

# Their models were fitted to these same adverts and bulletins, so their findings would give the answers away.
SETTINGS = Settings(skip=("commercials", "stories"))
# No picture, word or result of these was seen while the descriptions and constants were chosen.
UNSEEN = {
    "activities", "bbc_bangla_report", "dd_malayalam_anchor_report", "gameplay", "india_babycare", "macron_statement",
    "nosferatu_1922", "poppins", "sports_channel", "standup", "steamboat_willie_1928", "vintage",
}  # fmt: skip
UNSEEN_DAY = "2008-08-13"
SUBJECTS = {
    "Art-culture": "art", "Business": "business", "Celebrity": "media", "Entertainment": "media",
    "Environment": "nature", "Government": "politics", "Health": "health", "Money": "business",
    "Politics": "politics", "Science-technology": "science", "Sports": "sport", "Weather": "weather",
}  # fmt: skip
VOCABULARIES = {
    "English": {
        "news": "Bulletin;Presenters and reporters tell the day's events",
        "advert": "Sponsor message;Paid spots for a brand",
        "sport": "Games and matches;People competing at a sport",
        "music": "Live session;Musicians playing or singing",
        "animation": "Cel and CGI;Cartoons of every kind",
        "travel": "Far away;Holidays, landscapes and adventure abroad",
        "": "Gardening;Growing flowers and vegetables",
    },
    "Italian": {
        "news": "Notiziario;Le notizie del giorno, con conduttore e servizi",
        "advert": "Pubblicità;Spot che promuovono un prodotto",
        "sport": "Agonismo;Gare e partite di ogni sport",
        "drama": "Sceneggiato;Film e serie con attori",
        "education": "Didattica;Lezioni e programmi sulla scuola",
        "": "Lirica;Opere liriche in teatro",
    },
}
HEADER = ["", "Files", "mAP of the ranking", "mAP as written", "Given a genre", "First genre right"]


class Quiet:
    def start(self, *_): ...

    progress = note = start
    problem = staticmethod(print)


def accuracy(corpus: Path, work: Path, runs: int) -> None:
    files = _files(corpus, work)
    held_out = _held_out(files, lambda others: judge_of(fit([each.example for each in others])))

    def alone(part):
        def judge(whole):
            return replace(whole, knowledge=replace(whole.knowledge, weights=whole.knowledge.weights * np.eye(3)[part]))

        return [(file, judge(whole)) for file, whole in held_out]

    rows = [
        _row("Shipped method", held_out),
        _row("on the sources kept unseen", [pair for pair in held_out if pair[0].source in UNSEEN]),
        *(_row(f"{name} alone", alone(part)) for part, name in enumerate(("Pictures", "Words", "Structure"))),
        _row("The paper's descriptors alone", _held_out(files, _learner(PAPER_BLOCKS))),
    ]
    print_table("Genres, each source held out in turn", HEADER, rows)
    print_table("Confidence of first genres", ["From", "Files", "Mean", "Right"], _calibration(held_out))

    sources = Counter(genre for genre, _ in {(_genre(each), each.source) for each in files})
    common = [each for each in files if sources[_genre(each)] >= 3]
    learnt, rest = _learner(BLOCK_WEIGHTS)(common), [each for each in files if sources[_genre(each)] < 3]
    rows = [
        _row("All other files", _held_out(common, _learner(BLOCK_WEIGHTS))),
        _row("Three files a genre", _held_out(common, _learner(BLOCK_WEIGHTS, most=3))),
        _row("Files of other genres, which should get none", [(each, learnt) for each in rest]),
        _row("The paper's descriptors alone", _held_out(common, _learner(PAPER_BLOCKS))),
    ]
    print_table(f"Learnt under names that say nothing: {', '.join(sorted(set(map(_genre, common))))}", HEADER, rows)


def vocabulary(corpus: Path, work: Path, runs: int) -> None:
    files, rows = _files(corpus, work), []
    for language, lines in VOCABULARIES.items():
        (path := work / "own.csv").write_text("\n".join(["term;description", *lines.values()]), encoding="utf-8")
        judge, counts = chosen_judge(Settings(genre_vocabulary=path))[0], Counter()
        for file in files:
            true, genres = lines.get(_genre(file), "").partition(";")[0], judge.programme_genres(file.example.evidence)
            counts[bool(true), "nothing" if not genres else "right" if genres[0].term == true else "wrong"] += 1
        inside = [counts[True, result] for result in ("right", "wrong", "nothing")]
        rows.append([language, *inside, counts[False, "wrong"], counts[False, "nothing"]])
    header = ["Vocabulary", "Right", "Wrong", "Nothing", "Outside it: given a term", "Outside it: nothing"]
    print_table("First genres from an archive's own vocabulary", header, rows)


def stories(corpus: Path, work: Path, runs: int) -> None:
    """From captions alone, with the true boundaries."""
    judge, embedder = judge_of(shipped_model("genres").arrays), TextEmbedder(None)
    senses, pairs = Senses(None, lambda none: embed_pictures(none, None), embedder.embed, None), []
    for path in sorted(corpus.glob(f"captions/cnn_newsroom_{UNSEEN_DAY}_*.vtt")):
        said = [
            Utterance(Span(Fraction(start), Fraction(end)), " ".join(text.split()), "en", TranscriptSource.SIDECAR, 1)
            for start, end, text in read_captions(path)
        ]
        observer = Observer(Programme(Media("mp4", said[-1].span.end, None)), sentences_of(said), senses)
        for label in read_labels(path.with_suffix(".labels.csv")):
            if label.kind == "topic" and label.text != "Network":  # the channel's own promos
                genres = judge.story_genres(observer.evidence_of(Stretch([label.span]), OF_STORY))
                pairs.append((genres[0].term if genres else "news", SUBJECTS.get(label.text, "news")))
    given = [ours == theirs for ours, theirs in pairs if ours != "news"]
    row = [len(pairs), sum(theirs != "news" for _, theirs in pairs), len(given), sum(given)]
    print_table("Subjects of news stories", ["Stories", "With a subject of ours", "Given one", "Right"], [row])


def sound(corpus: Path, work: Path, runs: int) -> None:
    """Without speech recognition."""
    rows = []
    for folder in sorted((corpus / "audio").iterdir()):
        found = (mpeg7gen.describe(path, only=["genres"], skip=["speech"]).genres for path in sorted(folder.iterdir()))
        firsts = Counter(genres[0].term if genres else "nothing" for genres in found)
        rows.append([folder.name, ", ".join(f"{term} {count}" for term, count in firsts.most_common())])
    print_table("Genres of sound alone", ["Clips", "First genre"], rows)


def _files(corpus, work):
    lay_out(corpus, work / "genres")
    state = Path(os.environ.get("MPEG7GEN_STATE", work))
    return gather("genres", work / "genres", SETTINGS, state, Quiet(), re.compile(SOURCE_PATTERN))


def _genre(file) -> str:
    return file.example.labels[0].text


def _held_out(files, judge_from):
    """Each file with a judge that was fitted to the other sources."""
    sources = {each.source for each in files}
    judges = {source: judge_from([each for each in files if each.source != source]) for source in sources}
    return [(each, judges[each.source]) for each in files]


def _learner(blocks, most=None):
    knowledge = judge_of(shipped_model("genres").arrays).knowledge

    def judge_from(files):
        terms = sorted(set(map(_genre, files)))
        shuffled = [files[index] for index in np.random.default_rng(0).permutation(len(files))]
        files = [each for term in terms for each in [file for file in shuffled if _genre(file) == term][:most]]
        truth = np.array([[_genre(each) == term for term in terms] for each in files])
        evidence, weights = [each.example.evidence for each in files], {name: BLOCK_WEIGHTS[name] for name in blocks}
        lessons = learn(knowledge, evidence, truth, [f"genre {number}" for number in range(len(terms))], weights)
        return Judge(knowledge, replace(lessons, terms=np.array(terms)))

    return judge_from


def _row(name, judged):
    def scored(genres_by):
        comparisons = []
        for file, judge in judged:
            whole = Span(Fraction(0), file.duration)
            found = [
                Label("genre", whole, each.term, each.confidence) for each in genres_by(judge, file.example.evidence)
            ]
            comparisons.append(Comparison(found, file.example.labels, file.duration))
        return score("genre", comparisons)

    ranked, written = scored(Judge.ranking), scored(Judge.programme_genres)
    given = round(written["share_given_a_genre"] * len(judged))
    right = round((written["first_genre_accuracy"] or 0) * given)
    return [name, len(judged), *(f"{each['mean_average_precision']:.2f}" for each in (ranked, written)), given, right]


def _calibration(judged):
    firsts = [(judge.ranking(file.example.evidence)[0], _genre(file)) for file, judge in judged]
    rows = []
    for low, high in ((0, 0.55), (0.55, 0.8), (0.8, 1.01)):
        pairs = [(first.confidence, first.term == true) for first, true in firsts if low <= first.confidence < high]
        rows.append([low, len(pairs), *(f"{mean:.2f}" for mean in np.mean(pairs, axis=0))])
    return rows
