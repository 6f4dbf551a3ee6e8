"""Rules for boundaries, in a form that a person can read and edit."""

import difflib
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mpeg7gen.analysis.stories.cohesion import shifted
from mpeg7gen.analysis.stories.moments import Moments, at_moments
from mpeg7gen.analysis.stories.programme import Column, Flags
from mpeg7gen.analysis.stories.sights import USUAL_WEIGHTS
from mpeg7gen.analysis.stories.words import ROLES, words_in
from mpeg7gen.model.broadcast import ShotCategory

WORD_CUES = (
    *("sentence_starts", "topic_change", "sudden_topic_change", "word_change", "new_words"),
    *("opening_phrase", "closing_phrase", "teaser_follows", "advert_before", "advert_follows", "silence"),
)
CUES = (*WORD_CUES, "transcript", "pictures", *USUAL_WEIGHTS)
IN_SECONDS = "silence"  # all other cues run from 0 to 1

_HAND_WRITTEN = 0.8  # the confidence of a rule that gives none
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_SPELLINGS = str.maketrans({"≥": ">=", "≤": "<=", **dict.fromkeys("“”„«»", '"')})
_RULE = re.compile(r"(?:\d+[.)] |[-*•] )?(no )?boundary (?:if|when) (.+?)(?: ?\((\d+(?:[.,]\d+)?) ?%\))?[ .,;]*")
_AND = re.compile(r' and (?=(?:[^"]*"[^"]*")*[^"]*$)')
_COMMENT = re.compile(r'^((?:[^"#]|"[^"]*")*)#.*')
_PHRASE = re.compile(r'(says|said) ?"([^"]+)"')
_CATEGORY = re.compile(r"((?:previous )?shot) is ([a-z_ -]+)")
_MEASURE = re.compile(r"([a-z_ -]+?) ?(?:(>=|<=|>|<) ?(\d*[.,]?\d+) ?(%|s)?)?")


class BadRule(ValueError):
    """Its message names the line."""


@dataclass(frozen=True, slots=True)
class Condition:
    subject: str  # one of CUES, or: says, said, shot, previous shot
    comparison: str = ""  # without one, a cue holds from a half
    value: float | str = 0.5
    negated: bool = False

    def __str__(self) -> str:
        if self.subject in CUES:
            text = f"{self.subject} {self.comparison} {self.value:g}" if self.comparison else self.subject
        else:
            text = f"{self.subject} is {self.value}" if "shot" in self.subject else f'{self.subject} "{self.value}"'
        return "not " * self.negated + text


@dataclass(frozen=True, slots=True)
class Rule:
    conditions: tuple[Condition, ...]
    confidence: float = _HAND_WRITTEN
    forbids: bool = False

    def __str__(self) -> str:
        text = f"boundary if {' and '.join(map(str, self.conditions))}"
        return f"no {text}" if self.forbids else f"{text} ({100 * self.confidence:g}%)"


class Facts:
    """What rules can ask about each moment."""

    def __init__(self, moments: Moments) -> None:
        self._moments = moments

    @cached_property
    def cues(self) -> dict[str, Column]:
        moments = self._moments
        has_words = len(moments.reading.talk.texts) > 0
        by_sentence = self._word_cues() if has_words else dict.fromkeys(WORD_CUES, np.zeros(0))
        of_the_file = {"transcript": has_words, "pictures": moments.has_pictures}
        return {
            **{name: at_moments(moments, by_sentence[name]) for name in WORD_CUES},
            **{name: np.full(len(moments.times), float(holds)) for name, holds in of_the_file.items()},
            **moments.cues,
        }

    def holds(self, condition: Condition) -> Flags:
        if condition.subject in CUES:
            truth = _COMPARISONS[condition.comparison or ">="](self.cues[condition.subject], condition.value)
        elif "shot" in condition.subject:
            truth = self._moments.sights.categories(self._moments.times)[condition.subject == "shot"] == condition.value
        else:
            has_it = np.array([f" {condition.value} " in sentence for sentence in self._sentences], float)
            truth = at_moments(self._moments, has_it, -(condition.subject == "said")) > 0
        return np.asarray(truth != condition.negated)

    @cached_property
    def _sentences(self) -> list[str]:
        return [f" {' '.join(words_in(text))} " for text in self._moments.reading.talk.texts]

    def _word_cues(self) -> dict[str, Column]:
        reading = self._moments.reading
        cohesion, talk = reading.cohesion, reading.talk
        # On this scale a half is where a role begins to show, since few sentences have one.
        roles = dict(zip(ROLES, 1 / (1 + np.exp(-2 - reading.roles.T)), strict=True))
        return {
            "sentence_starts": np.ones(len(talk.texts)),
            "topic_change": (1 - cohesion["across 600"]).clip(0, 1),
            "sudden_topic_change": (-4 * cohesion["dip 600"]).clip(0, 1),
            "word_change": np.exp(-cohesion["chains 60"] / 2),
            "new_words": 1 - np.exp(-cohesion["begun 60 0"]),
            "opening_phrase": np.maximum(roles["opening"], 0.9 * talk.stock_openings),
            "closing_phrase": shifted(roles["closing"], -1),
            "teaser_follows": roles["teaser"],
            "advert_before": np.mean([shifted(roles["advert"], by) for by in (-3, -2, -1)], axis=0),
            "advert_follows": np.mean([shifted(roles["advert"], by) for by in (0, 1, 2)], axis=0),
            "silence": np.maximum(0, talk.starts - shifted(talk.ends, -1)),
        }


def boundary_chances(rules: Sequence[Rule], moments: Moments) -> Column:
    """At each moment, the confidence of the surest rule that holds, unless another forbids a boundary there."""
    facts, chances = Facts(moments), np.zeros(len(moments.times))
    for rule in sorted(rules, key=lambda rule: (rule.forbids, rule.confidence)):
        chances[np.all([facts.holds(each) for each in rule.conditions], axis=0)] = (
            0 if rule.forbids else rule.confidence
        )
    return chances


def parse_rules(lines: Iterable[str]) -> list[Rule]:
    """Raises BadRule."""
    rules = []
    for number, line in enumerate(lines, 1):
        if text := " ".join(_COMMENT.sub(r"\1", line.translate(_SPELLINGS)).casefold().split()).strip(",;"):
            try:
                rules.append(_rule(text))
            except BadRule as error:
                raise BadRule(f"line {number}: {error}") from None
    if all(rule.forbids for rule in rules):
        raise BadRule('it has no rule that begins with "boundary if"')
    return rules


def _rule(text: str) -> Rule:
    if not (parts := _RULE.fullmatch(text)):
        raise BadRule('a rule begins with "boundary if" or "no boundary if", and a remark with #')
    confidence = _number(parts[3]) / 100 if parts[3] else _HAND_WRITTEN
    if not 0 < confidence <= 1:
        raise BadRule(f"a confidence lies above 0% and at most at 100%, not at {parts[3]}%")
    return Rule(tuple(map(_condition, _AND.split(parts[2]))), confidence, forbids=bool(parts[1]))


def _condition(text: str) -> Condition:
    negated, text = text.startswith("not "), text.removeprefix("not ")
    if (phrase := _PHRASE.fullmatch(text)) and (words := words_in(phrase[2])):
        return Condition(phrase[1], value=" ".join(words), negated=negated)
    if " or " in text and not re.search("speech.or.interview", text):
        raise BadRule('conditions cannot be joined by "or"; write two rules')
    if category := _CATEGORY.fullmatch(text):
        name = _known(re.sub("[ _]", "-", category[2]), [each.value for each in ShotCategory], "category")
        return Condition(category[1], value=name, negated=negated)
    if not (measure := _MEASURE.fullmatch(text)):
        raise BadRule(f"{text!r} is no condition such as 'topic_change >= 0.6', 'shot is anchor' or 'says \"now to\"'")
    cue = _known(re.sub("[ -]", "_", measure[1]), CUES, "cue")
    value = _number(measure[3]) / (100 if measure[4] == "%" else 1) if measure[2] else 0.5
    if value > 1 and cue != IN_SECONDS:
        raise BadRule(f"{cue} runs from 0 to 1, so it cannot be compared with {measure[3]}")
    return Condition(cue, measure[2] or "", value, negated)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _known(name: str, names: Sequence[str], what: str) -> str:
    if name not in names:
        close = difflib.get_close_matches(name, names, n=1)
        raise BadRule(
            f"there is no {what} called {name!r}; "
            + (f"try {close[0]}" if close else f"choose from {', '.join(names)}")
        )
    return name
