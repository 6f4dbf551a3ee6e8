"""Induces rules by covering: the best rule for the boundaries that no earlier rule finds, again and again."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mpeg7gen.analysis.stories.moments import Moments
from mpeg7gen.analysis.stories.programme import Column, Flags
from mpeg7gen.analysis.stories.rules import CUES, IN_SECONDS, Condition, Facts, Rule
from mpeg7gen.analysis.stories.sights import USUAL_WEIGHTS
from mpeg7gen.learning.stories.lessons import Lesson

MOST_RULES, MOST_CONDITIONS, _BEAM = 20, 4, 8
FALSE_COST = 0.45  # of a wrong boundary, against 1 for a right one: what serves F1 when that is about 0.6
CONDITION_COST, LEAST_GAIN = 0.6, 1.2
_LEVELS, _SECONDS = np.arange(1, 10) / 10, np.array([2.0, 5, 10, 20, 60])
_SAME_BOUNDARY = 7  # seconds
_EITHER_WAY = ("transcript", "cut", "advert_before", "advert_follows", "teaser_follows")


def induce_rules(taught: Sequence[tuple[Lesson, Moments]]) -> list[Rule]:
    facts = [Facts(moments) for _, moments in taught]
    conditions = _conditions({name: np.concatenate([each.cues[name] for each in facts]) for name in CUES})
    holds = np.array([np.concatenate([each.holds(condition) for each in facts]) for condition in conditions])
    marks = [lesson.marks(moments.times, moments.cues["cut"]) for lesson, moments in taught]
    is_boundary, is_near = (np.concatenate(flags) for flags in zip(*marks, strict=True))
    worth = np.where(is_boundary, 1, np.where(is_near, 0, -FALSE_COST))
    # With the files end to end, and well apart.
    origins = np.cumsum([0, *(moments.duration + 60 for _, moments in taught)])
    times = np.concatenate([moments.times + origin for (_, moments), origin in zip(taught, origins, strict=False)])
    is_open = ~np.concatenate([moments.is_aside | (moments.times == 0) for _, moments in taught])
    rules: list[Rule] = []
    while len(rules) < MOST_RULES and (chosen := _best_conditions(holds[:, is_open], worth[is_open])):
        fires = holds[list(chosen)].all(axis=0) & is_open
        confidence = (is_near[fires].sum() + 1) / (fires.sum() + 2)
        rules.append(Rule(tuple(conditions[each] for each in _needed(chosen, holds)), round(float(confidence), 2)))
        for time in times[fires]:
            is_open[slice(*np.searchsorted(times, [time - _SAME_BOUNDARY, time + _SAME_BOUNDARY]))] = False
    return rules


def _needed(chosen: Sequence[int], holds: Flags) -> list[int]:
    """Without conditions that the others imply."""
    kept = sorted(chosen)
    for each in chosen:
        others = [other for other in kept if other != each]
        if others and holds[each, holds[others].all(axis=0)].all():
            kept = others
    return kept


def _conditions(cues: dict[str, Column]) -> list[Condition]:
    """A cue may only speak the way that it is meant to, or the accidents of a few files would become rules."""
    conditions = []
    for name, values in cues.items():
        ways = (True, False) if name in _EITHER_WAY else (USUAL_WEIGHTS.get(name, 1) > 0,)
        if np.isin(values, (0, 1)).all():
            conditions += [Condition(name, negated=not is_for) for is_for in ways]
        else:
            levels = (_SECONDS if name == IN_SECONDS else _LEVELS).tolist()
            conditions += [
                Condition(name, ">=" if is_for else "<", level)
                for level in levels
                for is_for in ways
                if is_for or level >= 0.4
            ]
    return conditions


def _best_conditions(holds: Flags, worth: Column) -> tuple[int, ...]:
    """A beam search, which follows the rules that keep many boundaries and few other moments."""
    table: NDArray[np.float32] = holds.astype(np.float32)
    parts = np.column_stack([worth.clip(0), (-worth).clip(0)]).astype(np.float32)
    best: tuple[int, ...] = ()
    best_gain = LEAST_GAIN
    beam: list[tuple[int, ...]] = [()]
    for size in range(1, MOST_CONDITIONS + 1):
        promise = {}
        for chosen in beam:
            kept = np.asarray(holds[list(chosen)].all(axis=0))
            right, wrong = (table @ (parts * kept[:, None])).T
            gains = right - wrong - CONDITION_COST * size
            if gains.max() > best_gain:
                best, best_gain = (*chosen, int(gains.argmax())), gains.max()
            merits = right / np.sqrt(right + wrong + 5) if size < MOST_CONDITIONS - 1 else right - wrong / 2
            for each in np.argsort(-merits, kind="stable")[:_BEAM].tolist():
                if each not in chosen:
                    promise[tuple(sorted((*chosen, each)))] = float(merits[each])
        beam = sorted(promise, key=promise.__getitem__, reverse=True)[:_BEAM]
    return best
