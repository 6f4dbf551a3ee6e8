"""Fits weights/topics.npz: python -m fitting.stories.topics CORPUS"""

import csv
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from fitting.stories.newsroom import FITTING_DAYS, hours, labels_beside
from fitting.stories.written import passages
from mpeg7gen import weights
from mpeg7gen.analysis.sentences import Sentences, sentences_of
from mpeg7gen.analysis.stories.topics import gist, said_between
from mpeg7gen.analysis.summary.wording import split_sentences
from mpeg7gen.features.text_embedding import TextEmbedder
from mpeg7gen.media.captions.files import read_captions
from mpeg7gen.model.sound import TranscriptSource, Utterance
from mpeg7gen.model.time import Span
from mpeg7gen.weights.fitted import save_model

WEIGHTS = Path(weights.__file__).parent

# The Newsroom's own topics that have one broad IPTC topic. "International" and "Network" have none.
IPTC_NAMES = {
    "War": "conflict, war and peace",
    **dict.fromkeys(("Politics", "Government"), "politics"),
    **dict.fromkeys(("Justice", "Crime"), "crime, law and justice"),
    **dict.fromkeys(("Accident", "Disaster"), "disaster, accident and emergency incident"),
    **dict.fromkeys(("Money", "Business"), "economy, business and finance"),
    **dict.fromkeys(("Entertainment", "Art-culture"), "arts, culture, entertainment and media"),
    **dict.fromkeys(("Human-interest", "Celebrity"), "human interest"),
    "Sports": "sport",
    "Health": "health",
    "Weather": "weather",
    "Science-technology": "science and technology",
    "Labor": "labour",
    "Environment": "environment",
    "Education": "education",
}
_SHARPNESS = 10  # the inverse of the regression's penalty


def defined_terms() -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The broad topics' addresses by name, and each term's definition under its broad topic."""
    with (WEIGHTS / "topics.tsv").open(encoding="utf-8", newline="") as file:
        terms = list(csv.DictReader(file, delimiter="\t"))
    names = {term["code"]: term["name"] for term in terms}
    return {term["name"]: term["uri"] for term in terms if not term["parent"]}, [
        (names[term["parent"] or term["code"]], f"{term['name']}: {term['definition']}") for term in terms
    ]


def newsroom_stories(captions: Path) -> Iterator[tuple[str, list[str]]]:
    said = _sentences(captions)
    for label in labels_beside(captions):
        inside = said_between(said.starts, said.ends, float(label.span.start), float(label.span.end))
        if label.kind == "topic" and label.text in IPTC_NAMES and said.texts[inside]:
            yield IPTC_NAMES[label.text], said.texts[inside]


def _sentences(captions: Path) -> Sentences:
    cues = read_captions(captions)
    return sentences_of(
        [Utterance(Span(Fraction(a), Fraction(b)), text, "en", TranscriptSource.SIDECAR, 1) for a, b, text in cues]
    )


def main(corpus: Path) -> None:
    embedder, (uris, definitions) = TextEmbedder(None), defined_terms()
    examples = [(name, [text]) for name, text in definitions]
    examples += [(name, split_sentences(text)) for name, text in passages("news")]
    examples += [story for captions in hours(corpus, FITTING_DAYS) for story in newsroom_stories(captions)]
    gists = [gist(embedder.embed(texts), np.array([len(text) for text in texts])) for _, texts in examples]
    fitted = LogisticRegression(C=_SHARPNESS, class_weight="balanced", max_iter=500)
    fitted.fit(gists, [name for name, _ in examples])
    arrays = {"weights": fitted.coef_.T.astype(np.float32), "biases": fitted.intercept_.astype(np.float32)}
    names = {"names": fitted.classes_, "uris": np.array([uris[name] for name in fitted.classes_])}
    save_model(WEIGHTS / "topics.npz", "topics", arrays | names)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
