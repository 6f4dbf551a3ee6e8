"""From chances to the genres that are given."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.genres.knowledge import UNNAMED, Floats, Knowledge, softmax
from mpeg7gen.analysis.genres.lessons import Lessons
from mpeg7gen.analysis.genres.signs import Signs
from mpeg7gen.model.genres import Genre
from mpeg7gen.weights.fitted import Arrays

SURE, WORTH_NAMING, SURE_OF_SUBJECT = 0.55, 0.25, 0.6
_MAX_CONFIDENCE = 0.99

# Pictures mostly show the form, such as a studio, so a subject goes by the words.
_SUBJECT_WEIGHTS = np.array([0.3, 3, 0], np.float32)
_NO_SUBJECT = 1.5  # log-odds
_NEWS_STORIES = Signs._fields.index("news_stories")


@dataclass(frozen=True, slots=True)
class Judge:
    knowledge: Knowledge
    lessons: Lessons

    @property
    def has_own_genres(self) -> bool:
        return len(self.lessons.terms) > 0

    def ranking(self, evidence: Arrays) -> list[Genre]:
        """Every genre with its chance, however small."""
        if self.has_own_genres:
            return _ranked(self.lessons.terms, self.lessons.chances(evidence, self.knowledge))
        return _ranked(self.knowledge.terms, self.knowledge.chances(evidence))

    def programme_genres(self, evidence: Arrays) -> tuple[Genre, ...]:
        """None unless the first is sure. A factual programme's subject follows it."""
        ranking = self.ranking(evidence)
        if _is_blank(evidence) or ranking[0].confidence < SURE:
            return ()
        genres = [genre for genre in ranking if genre.confidence >= WORTH_NAMING]
        form = self.knowledge.terms == ranking[0].term
        if (
            not self.has_own_genres
            and self.knowledge.factual[form].any()
            and (subject := self._subject(evidence, form))
        ):
            genres = [genre for genre in genres if genre.term != subject.term]
            genres.append(Genre(subject.term, subject.confidence * ranking[0].confidence))
        return _as_written(genres)

    def story_genres(self, evidence: Arrays) -> tuple[Genre, ...]:
        """Of a news story: its subject, or else news."""
        if self.has_own_genres:
            return self.programme_genres(evidence)
        knowledge = self.knowledge
        news = knowledge.signs[_NEWS_STORIES] > 0
        if subject := self._subject(evidence, news):
            return _as_written([subject])
        chances = knowledge.chances(evidence)
        # Every news story has some subject, so what speaks for one does not speak against news.
        chances = chances * news / max(1e-9, 1 - chances[(knowledge.subject > 0) & ~news].sum())
        return _as_written(genre for genre in _ranked(knowledge.terms, chances) if genre.confidence >= SURE)

    def _subject(self, evidence: Arrays, form: NDArray[np.bool_]) -> Genre | None:
        knowledge = self.knowledge
        general = form | (np.arange(len(form)) == 0)
        subjects = (knowledge.subject > 0) & ~general
        log_odds = _SUBJECT_WEIGHTS @ knowledge.opinions(evidence) + np.where(general, _NO_SUBJECT, knowledge.handicaps)
        chances = softmax(np.where(general | subjects, log_odds, -np.inf)) * subjects
        best = _ranked(knowledge.terms, chances)[0]
        return best if best.confidence >= SURE_OF_SUBJECT else None


def judge_of(model: Arrays) -> Judge:
    return Judge(Knowledge.of(model), Lessons.of(model))


def _is_blank(evidence: Arrays) -> bool:
    """Nothing was seen or heard, so any chance is only how common the genre is."""
    return not any(len(evidence[name]) for name in ("pictures", "words", "sound"))


def _ranked(terms: NDArray[np.str_], chances: Floats) -> list[Genre]:
    order = np.argsort(-chances, kind="stable")
    return [Genre(str(terms[index]), float(chances[index])) for index in order if terms[index] != UNNAMED]


def _as_written(genres: Iterable[Genre]) -> tuple[Genre, ...]:
    ranked = sorted(genres, key=lambda genre: -genre.confidence)
    return tuple(Genre(genre.term, round(min(genre.confidence, _MAX_CONFIDENCE), 2)) for genre in ranked)
