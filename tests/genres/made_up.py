"""Evidence without a master."""

import numpy as np

from mpeg7gen.analysis.genres.signs import Signs
from mpeg7gen.features.directions import unit
from mpeg7gen.features.text_embedding import TextEmbedder


def evidence(*, said=(), pictures=(), sound=(), **signs):
    pictures = unit(np.array(pictures, np.float32).reshape(-1, 768))
    return {
        "pictures": pictures,
        "picture_weights": np.full(len(pictures), 1 / max(1, len(pictures)), np.float32),
        "words": TextEmbedder(None).embed(said) if said else np.empty((0, 384), np.float32),
        "word_weights": np.array([len(text.encode()) for text in said], np.float32),
        "signs": np.array(Signs(**signs), np.float32),
        "rhythm": np.empty(0, np.float32),
        "colors": np.empty(0, np.float32),
        "sound": np.array(sound, np.float32),
    }


FOOTBALL = [
    "United broke away on the left and the striker headed the cross into the net.",
    "The referee showed a red card, and the visitors held on for a draw in the cup.",
    "The goalkeeper saved a penalty in the last minute of the second half.",
    "They now lie second in the table, four points behind the champions.",
] * 3
RECIPE = [
    "Die Zwiebeln fein hacken und in etwas Olivenöl anbraten.",
    "Dann kommen Mehl, Eier und Milch in die Schüssel, und wir rühren den Teig.",
    "Mit Pfeffer abschmecken und eine halbe Stunde im Ofen backen.",
] * 4
CRIME = [
    "Detectives are questioning a man after a shooting outside a bank this morning.",
    "Two people were taken to hospital, a police spokeswoman told reporters.",
    "He is due in court on Monday, charged with attempted murder.",
] * 4
