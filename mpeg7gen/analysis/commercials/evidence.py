"""All that the decision needs, as arrays that do not depend on the fitted model."""

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.commercials.joins import find_joins, join_signs
from mpeg7gen.analysis.commercials.marks import marked_spans
from mpeg7gen.analysis.commercials.picture_signs import picture_signs
from mpeg7gen.analysis.commercials.recording import Recording
from mpeg7gen.analysis.commercials.sound_signs import sound_signs
from mpeg7gen.weights.fitted import Arrays

_BYTES_OF_A_SENTENCE = 40  # a shorter one counts for less


def gather_evidence(recording: Recording, meanings: NDArray[np.float32]) -> Arrays:
    """`meanings` has the embedding of each sentence."""
    marked, sentences = marked_spans(recording.marks, recording.duration), recording.sentences
    joins = find_joins(recording, marked.ravel())
    signs = picture_signs(recording) | sound_signs(recording) | join_signs(recording, joins)
    return {
        **{name: values.astype(np.float32) for name, values in signs.items()},
        "pictured": recording.pictured,
        "joins": joins.spans,
        "joins_seen": joins.seen,
        "marked": marked,
        "sentences": np.column_stack([sentences.starts, sentences.ends]),
        "meanings": meanings.astype(np.float16),
        "fullness": np.minimum(sentences.sizes / _BYTES_OF_A_SENTENCE, 1),
    }
