"""Fits the classifiers for breaks. Each weight starts from what reason expects, so a few recordings are enough."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from mpeg7gen.analysis.commercials.breaks import find_breaks
from mpeg7gen.analysis.commercials.durations import ERLANGS, erlang_densities, erlang_survivals
from mpeg7gen.analysis.commercials.odds import (
    JOIN_SIGNS,
    MODALITIES,
    WITH_A_BIAS,
    modality_odds,
    sign_table,
    word_signs,
)
from mpeg7gen.analysis.coverage import Column, Coverage, edges_of
from mpeg7gen.features.text_embedding import EMBEDDING_SIZE
from mpeg7gen.learning.trainers import Example, Trainer
from mpeg7gen.model.errors import TooFewExamples
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import MILLISECOND
from mpeg7gen.weights.fitted import Arrays, is_shipped, shipped_model

# Chosen on the corpus; a few recordings could not tell better.
DECODING = {"seconds_a_vote": 12.0, "most_odds": 1.4, "most_style": 1.0, "break_odds": 2.0}

_KIND = "commercial"
_SECONDS_AN_EXAMPLE = 30  # neighbouring seconds say the same
_MOST_EXAMPLES_A_FILE = 20  # of each class, so that one long recording does not decide alone
_FUSION, _FUSION_BIAS = 0.7, -0.7
_SENTENCES_OF_ITS_OWN = 1500  # in breaks; with fewer, the shipped classifier of words is adjusted
_WORD_SPREAD = 1.2
_NEAR_AN_EDGE = 1.0  # seconds
_EXPECTED_PROGRAMMES = 30  # the weight of the expected shares in the Erlang mixture

Table = NDArray[np.float64]


def fit(examples: Sequence[Example]) -> Arrays:
    truths = [_in_break(each, np.arange(0.5, len(each.evidence["pictured"]), dtype=np.float64)) for each in examples]
    if not any(truth.any() for truth in truths) or all(truth.all() for truth in truths):
        raise TooFewExamples("the recordings must hold both breaks and programme")
    model: Arrays = {name: np.array(value) for name, value in DECODING.items()}
    model["word_probe"] = _word_probe(examples)
    evidences = [each.evidence | word_signs(model["word_probe"], each.evidence) for each in examples]
    for name, signs in MODALITIES.items():
        tables = [sign_table(signs, each, len(truth)) for each, truth in zip(evidences, truths, strict=True)]
        known = [table[:, -1] > 0 for table in tables]
        bias_spread = 1.0 if name in WITH_A_BIAS else 0.0
        model[f"{name}_weights"] = _adjusted([*signs.values(), 0], bias_spread, *_seconds(tables, truths, known))
    tables = [modality_odds(model, each) for each in evidences]
    tables = [np.column_stack([table, np.ones(len(table))]) for table in tables]
    everything = [np.ones(len(truth), bool) for truth in truths]
    model["fusion"] = _adjusted(
        [*[_FUSION] * len(MODALITIES), _FUSION_BIAS], 0.0, *_seconds(tables, truths, everything)
    )
    model["join_weights"] = _join_weights(examples)
    model["programme_mixture"] = _programme_mixture(examples)
    return {name: array.astype(np.float32) for name, array in model.items()}


def predict(model: Arrays, evidence: Arrays) -> list[Label]:
    return [Label(_KIND, each.span, "", each.confidence) for each in find_breaks(model, evidence, MILLISECOND)]


def _in_break(example: Example, times: Column) -> NDArray[np.bool_]:
    return Coverage(label.span for label in example.labels).shares(times - 0.01, times + 0.01) > 0.5


def _seconds(
    tables: Iterable[Table], truths: Iterable[NDArray[np.bool_]], kept: Iterable[NDArray[np.bool_]]
) -> tuple[Table, NDArray[np.bool_], Column]:
    parts = [(table[rows][::2], truth[rows][::2]) for table, truth, rows in zip(tables, truths, kept, strict=True)]
    weights = [_capped(truth, 2 / _SECONDS_AN_EXAMPLE, _MOST_EXAMPLES_A_FILE) for _, truth in parts]
    return (
        np.vstack([table for table, _ in parts]),
        np.concatenate([truth for _, truth in parts]),
        np.concatenate(weights),
    )


def _capped(truth: NDArray[np.bool_], each: float, most: float) -> Column:
    return np.asarray(np.minimum(each, most / np.where(truth, truth.sum(), (~truth).sum())))


def _adjusted(
    expected: Sequence[float], bias_spread: float, table: Table, truth: NDArray[np.bool_], weights: Column
) -> Column:
    """The last is the bias. The others keep their direction, and at least a third of their strength."""
    prior = np.array(expected, float)
    spreads = np.append(0.3 * abs(prior[:-1]), max(bias_spread, 1e-3))
    bounds = [(each / 3, None) if each > 0 else (None, each / 3) for each in prior[:-1]]
    return _logistic(table, truth, weights, prior, spreads, [*bounds, (None, None)])


def _logistic(
    table: Table,
    truth: NDArray[np.bool_],
    weights: Column,
    prior: Column,
    spreads: Column,
    bounds: Sequence[tuple[float | None, float | None]] | None = None,
) -> Column:
    """Regression with a normal prior. The classes count alike, so that it gives a ratio of likelihoods."""
    totals = weights[truth].sum(), weights[~truth].sum()
    if not min(totals):
        return prior
    weights = weights * min(totals) / np.where(truth, *totals)

    def cost(values: Column) -> tuple[float, Column]:
        odds, strayed = table @ values, (values - prior) / spreads
        loss = weights @ (np.logaddexp(0, odds) - truth * odds) + strayed @ strayed / 2
        return float(loss), (weights * (expit(odds) - truth)) @ table + strayed / spreads

    return np.asarray(minimize(cost, prior, jac=True, method="L-BFGS-B", bounds=bounds).x)


def _word_probe(examples: Sequence[Example]) -> Column:
    truths = [_in_break(each, each.evidence["sentences"].mean(axis=1)) for each in examples]
    meanings = np.vstack([each.evidence["meanings"] for each in examples]).astype(float)
    weights = [each.evidence["fullness"] * _capped(truth, 3, 500) for each, truth in zip(examples, truths, strict=True)]
    truth, prior, spread = np.concatenate(truths), np.zeros(EMBEDDING_SIZE + 1), _WORD_SPREAD
    if truth.sum() < _SENTENCES_OF_ITS_OWN and is_shipped("commercials"):
        prior, spread = shipped_model("commercials").arrays["word_probe"].astype(float), _WORD_SPREAD / 2
    table = np.column_stack([meanings, np.ones(len(meanings))])
    return _logistic(table, truth, np.concatenate(weights), prior, np.full(len(prior), spread))


def _join_weights(examples: Sequence[Example]) -> Column:
    """The edges of breaks against the joins in programmes. Those inside a break may be either, and are left out."""
    tables, truths = [], []
    for example in examples:
        spans = example.evidence["joins"]
        at_edge, near_edge = np.zeros((2, len(spans)), bool)
        for edge in np.concatenate(edges_of(label.span for label in example.labels)):
            distances = np.maximum(spans[:, 0] - edge, edge - spans[:, 1])
            at_edge[distances.argmin()] |= distances.min() <= _NEAR_AN_EDGE
            near_edge |= distances <= 2 * _NEAR_AN_EDGE
        kept = example.evidence["joins_seen"] & (at_edge | ~(near_edge | _in_break(example, spans.mean(axis=1))))
        kept[[0, -1]] = False
        tables.append(sign_table(JOIN_SIGNS, example.evidence, len(spans))[kept])
        truths.append(at_edge[kept])
    truth = np.concatenate(truths)
    return _adjusted([*JOIN_SIGNS.values(), -1.0], 1.0, np.vstack(tables), truth, np.ones(len(truth)))


def _programme_mixture(examples: Sequence[Example]) -> Column:
    """By expectation and maximisation. A programme that the recording cuts off lasted at least so long."""
    chances = [np.empty((0, len(ERLANGS)))]
    for example in examples:
        starts, ends = edges_of(sorted(label.span for label in example.labels))
        between = starts[1:] - ends[:-1]
        outer = np.array([starts[0], example.evidence["joins"][-1, 1] - ends[-1]] if len(starts) else [])
        chances += [erlang_densities(between[between > _NEAR_AN_EDGE]), erlang_survivals(outer[outer > _NEAR_AN_EDGE])]
    table, shares = np.vstack(chances), np.array([share for *_, share in ERLANGS])
    expected = _EXPECTED_PROGRAMMES * shares
    for _ in range(30):
        counts = expected + (table * shares / (table @ shares)[:, None]).sum(axis=0)
        shares = counts / counts.sum()
    return shares


TRAINER = Trainer(_KIND, fit, predict)
