"""Learns an archive's own genres or, from a few files of many of ours, how far to trust each kind of evidence."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from fractions import Fraction
from statistics import median

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax, logsumexp
from sklearn.svm import LinearSVC

from mpeg7gen.analysis.genres.decision import judge_of
from mpeg7gen.analysis.genres.knowledge import Floats, Knowledge
from mpeg7gen.analysis.genres.lessons import PREFIX, Lessons, descriptors_of, look_of
from mpeg7gen.features.directions import unit
from mpeg7gen.learning.trainers import Example, Trainer
from mpeg7gen.model.errors import TooFewExamples
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span
from mpeg7gen.storage.tables import plain
from mpeg7gen.weights.fitted import Arrays, shipped_model

Truth = NDArray[np.bool_]  # (files, genres)

# How widely each block of descriptors is spread before the SVM sees it.
BLOCK_WEIGHTS = {"pictures": 1, "known": 0.7, "words": 0.4, "signs": 0.3, "sound": 0.3, "colors": 0.2, "rhythm": 0.15}
# Fitted weights start from these, and few examples leave them near.
KNOWLEDGE_WEIGHTS, _KNOWLEDGE_SPREAD = (0.8, 1.5, 1.0), 0.3
_LESSON_WEIGHTS, _LESSON_SPREAD = (1.5, 2.0, 0.4, 0.0), 1.0

_FEWEST_FILES = 2  # of a genre. Cross-validation takes a third.
_MANY_GENRES, _FEW_FILES = 10, 5
_FOLDS = 5
_LIKENESS_SLACK, _ALIKE_ENOUGH = 0.05, 0.7


def fit(examples: Sequence[Example]) -> Arrays:
    shipped = shipped_model("genres").arrays
    knowledge = Knowledge.of(shipped)
    genres = [{label.text for label in example.labels if label.kind == "genre"} for example in examples]
    counts = Counter(term for terms in genres for term in terms)
    terms, evidence = sorted(counts), [example.evidence for example in examples]
    if len(terms) >= _MANY_GENRES and set(terms) <= set(knowledge.terms) and median(counts.values()) < _FEW_FILES:
        knowledge = _calibrated(knowledge, evidence, _truth(genres, knowledge.terms.tolist()))
        return shipped | {"weights": knowledge.weights, "usual_picture": knowledge.usual_picture}
    if len(terms) < 2:
        raise TooFewExamples(f"at least two genres are needed, and the labels name {terms[0] if terms else 'none'}")
    if rare := [term for term in terms if counts[term] < _FEWEST_FILES]:
        raise TooFewExamples(f"each genre needs several files, best three or more; only one is of {', '.join(rare)}")
    if common := [term for term in terms if counts[term] == len(examples)]:
        raise TooFewExamples(f"every file is of {common[0]}, so nothing shows what is not")
    lessons = learn(knowledge, evidence, _truth(genres, terms), terms)
    return shipped | {PREFIX + name: array for name, array in asdict(lessons).items()}


def predict(model: Arrays, evidence: Arrays) -> list[Label]:
    whole = Span(Fraction(0), Fraction(0))  # a programme's genre has no time of its own
    return [Label("genre", whole, genre.term, genre.confidence) for genre in judge_of(model).programme_genres(evidence)]


def learn(
    knowledge: Knowledge,
    evidence: Sequence[Arrays],
    truth: Truth,
    terms: Sequence[str],
    block_weights: Mapping[str, float] = BLOCK_WEIGHTS,
) -> Lessons:
    """Confidence is fitted to what SVMs say of files that they were not fitted to."""
    known = [knowledge.chances(each) for each in evidence]
    blocks = [descriptors_of(each, knowledge) for each in evidence]
    table = np.array([np.concatenate(list(each.values())) for each in blocks])
    weights = [(len(values), block_weights.get(name, 0)) for name, values in blocks[0].items()]
    pictures = np.array([look_of(each) for each in blocks])
    named = {plain(name): genre for name, genre in zip(knowledge.names, knowledge.names_of, strict=True)}
    ours = np.array([named.get(plain(term), -1) if "known" in block_weights else -1 for term in terms], np.float32)

    def fitted(files: NDArray[np.bool_]) -> Lessons:
        centre, planes, offsets = _planes(table[files], truth[files], weights)
        means = unit(truth[files].T @ pictures[files])
        nothing = np.zeros(len(terms), np.float32)
        return Lessons(np.array(terms), ours, centre, planes, offsets, means, nothing, nothing)

    folds = np.lexsort(truth.T).argsort() % _FOLDS  # each genre's files are dealt out in turn
    opinions, likeness = np.empty((*truth.shape, len(_LESSON_WEIGHTS))), np.empty(truth.shape)
    for fold in np.unique(folds):
        others = fitted(folds != fold)
        for file in np.flatnonzero(folds == fold):
            opinions[file], likeness[file] = others.opinions(table[file], known[file]), others.pictures @ pictures[file]

    def loss(weights: Floats) -> float:
        return float(-log_expit(np.where(truth, 1, -1) * (opinions @ weights)).sum())

    own = (each[is_own & (each > 0)] for each, is_own in zip(likeness.T, truth.T, strict=True))
    least = [min(np.quantile(each, 0.1) - _LIKENESS_SLACK, _ALIKE_ENOUGH) if len(each) else 0 for each in own]
    return replace(
        fitted(folds >= 0),
        least_likeness=np.array(least, np.float32) * ("pictures" in block_weights),
        weights=_best_weights(loss, _LESSON_WEIGHTS, _LESSON_SPREAD),
    )


def _planes(table: Floats, truth: Truth, blocks: Sequence[tuple[int, float]]) -> tuple[Floats, Floats, Floats]:
    """The descriptors' centre, and each genre's plane and offset. `blocks` gives each one's size and weight."""
    present = ~np.isnan(table)
    centre = np.nansum(table, axis=0) / np.maximum(1, present.sum(axis=0))
    centred = np.nan_to_num(table - centre)
    variances = (centred**2).sum(axis=0) / np.maximum(1, present.sum(axis=0))
    sizes, weights = np.array(blocks).T
    spreads = np.sqrt(np.add.reduceat(variances, (np.cumsum(sizes) - sizes).astype(int)))
    scale = np.repeat(weights / np.maximum(spreads, 0.1), sizes.astype(int))  # or a block of mere noise would swell
    planes, offsets = np.zeros((truth.shape[1], table.shape[1])), np.where(truth.all(axis=0), 1.0, -1.0)
    for genre in np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0)):
        svm = LinearSVC(class_weight="balanced", random_state=0, max_iter=10_000).fit(centred * scale, truth[:, genre])
        planes[genre], offsets[genre] = svm.coef_[0] * scale, svm.intercept_[0]
    return centre.astype(np.float32), planes.astype(np.float32), offsets.astype(np.float32)


def _calibrated(knowledge: Knowledge, evidence: Sequence[Arrays], truth: Truth) -> Knowledge:
    """Any of a file's genres may come first. A genre with many files counts for more, but not in proportion."""
    labelled = np.flatnonzero(truth.any(axis=1))
    truth, evidence = truth[labelled], [evidence[file] for file in labelled.tolist()]
    shares = 1 / np.sqrt((truth * truth.sum(axis=0)).max(axis=1))
    pictures = np.array([each["picture_weights"] @ each["pictures"] for each in evidence])
    usual = shares @ pictures / max(1e-9, shares @ pictures.any(axis=1))
    knowledge = replace(knowledge, usual_picture=usual.astype(np.float32))
    opinions = np.array([knowledge.opinions(each) for each in evidence], float)

    def loss(weights: Floats) -> float:
        return float(-shares @ logsumexp(log_softmax(weights @ opinions, axis=1), axis=1, b=truth))

    return replace(knowledge, weights=_best_weights(loss, KNOWLEDGE_WEIGHTS, _KNOWLEDGE_SPREAD))


def _best_weights(loss: Callable[[Floats], float], start: Sequence[float], spread: float) -> Floats:
    found = minimize(lambda weights: loss(weights) + (((weights - start) / spread) ** 2).sum() / 2, start)
    return np.asarray(found.x.round(3), np.float32)


def _truth(genres: Sequence[set[str]], terms: Sequence[str]) -> Truth:
    return np.array([[term in each for term in terms] for each in genres])


TRAINER = Trainer("genre", fit, predict)
