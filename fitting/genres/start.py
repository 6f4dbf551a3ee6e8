"""Embeds vocabulary.toml into a genres model whose weights are not yet fitted: python -m fitting.genres.start"""

import argparse
import tomllib
from dataclasses import asdict
from pathlib import Path

import numpy as np

from mpeg7gen.analysis.genres.knowledge import Knowledge
from mpeg7gen.analysis.genres.lessons import PREFIX, Lessons
from mpeg7gen.analysis.genres.signs import Signs
from mpeg7gen.features.picture_meaning import embed_descriptions
from mpeg7gen.features.text_embedding import TextEmbedder
from mpeg7gen.learning.trainers.genres import KNOWLEDGE_WEIGHTS
from mpeg7gen.weights.fitted import save_model

VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text())


def unfitted_model():
    def listed(texts_of):
        pairs = [(text, number) for number, term in enumerate(VOCABULARY) for text in texts_of(term, VOCABULARY[term])]
        return [text for text, _ in pairs], np.array([number for _, number in pairs])

    def flags(name):
        return np.array([genre.get(name, False) for genre in VOCABULARY.values()])

    signs = np.zeros((len(Signs._fields), len(VOCABULARY)), np.float32)
    for column, genre in zip(signs.T, VOCABULARY.values(), strict=True):
        column[:] = Signs(**{"always": 0} | genre.get("signs", {}))
    shows, shows_of = listed(lambda term, genre: genre["shows"])
    says, says_of = listed(lambda term, genre: genre["says"])
    names, names_of = listed(
        lambda term, genre: [term.replace("-", " "), *genre.get("names", ()), genre["about"]] if term else []
    )
    embed = TextEmbedder(None).embed
    shown, said = embed_descriptions(shows, None), embed(says)
    knowledge = Knowledge(
        terms=np.array(list(VOCABULARY)),
        factual=flags("factual"),
        subject=flags("subject"),
        signs=signs,
        handicaps=np.zeros(len(VOCABULARY)),
        shows=shown.astype(np.float16),
        shows_in_words=embed(shows).astype(np.float16),
        shows_of=shows_of,
        says=said.astype(np.float16),
        says_of=says_of,
        names=np.array(names),
        names_in_words=embed([name.lower() for name in names]).astype(np.float16),
        names_of=names_of,
        usual_picture=np.zeros_like(shown[0]),
        usual_words=said.mean(axis=0),
        weights=np.array(KNOWLEDGE_WEIGHTS),
    )
    row, table = np.empty(0), np.empty((0, 0))
    lessons = Lessons(np.array([], str), row, row, table, row, table, row, row)
    return asdict(knowledge) | {PREFIX + name: array for name, array in asdict(lessons).items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("mpeg7gen/weights/genres.npz"))
    save_model(parser.parse_args().output, "genres", unfitted_model())
