"""What the transcript means, worked out once for all the analyses that ask."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.sentences import Sentences, sentences_of
from mpeg7gen.features.text_embedding import EMBEDDING_SIZE, TextEmbedder
from mpeg7gen.model.description import ModelUse, found
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.sound import SPOKEN
from mpeg7gen.pipeline.job import Job
from mpeg7gen.pipeline.listening import Heard, listen
from mpeg7gen.pipeline.table import can_run
from mpeg7gen.weights.minilm import MINILM
from mpeg7gen.weights.pretrained import obtain

Vectors = NDArray[np.float32]


def prepare_meaning(settings: Settings) -> None:
    """For the `prepare` of each analysis that weighs words."""
    if can_run("speech", settings):
        obtain(MINILM, settings.models_folder)


def understand(job: Job) -> "Meaning":
    """For `job.shared`, after the scan. Ask it nothing until the close look is over."""
    return Meaning(job)


class Meaning:
    """Where there is speech, the model is loaded ahead. Elsewhere the first text that is embedded loads it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._known: dict[str, Vectors] = {}
        if can_run("speech", job.settings):
            job.preload(MINILM, TextEmbedder, if_needed=partial(_has_speech, job.shared(listen).heard()))

    @cached_property
    def sentences(self) -> Sentences:
        """The transcript in whole sentences. Analyses that embed these, and no other pieces, share the work."""
        return sentences_of(found(self._job.outcomes.get("speech", ())))

    def embedder_for(self, analysis: str) -> Callable[[Sequence[str]], Vectors]:
        """Gives a unit vector for each text, and records that `analysis` used the model."""

        def embed(texts: Sequence[str]) -> Vectors:
            if texts:
                self._job.models.add(ModelUse(analysis, MINILM.repository, MINILM.version))
            if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
                self._known.update(zip(new, self._embedder.embed(new), strict=True))
            return np.array([self._known[text] for text in texts], np.float32).reshape(-1, EMBEDDING_SIZE)

        return embed

    @cached_property
    def _embedder(self) -> TextEmbedder:
        return TextEmbedder(self._job.settings.models_folder)


def _has_speech(hearing: Future[Heard | None]) -> bool:
    heard = hearing.result()
    return heard is not None and any(segment.kind in SPOKEN for segment in heard.segments)
