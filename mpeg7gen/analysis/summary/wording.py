"""The abstract and the keywords. Both are taken from the transcript as it stands."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from mpeg7gen.analysis.summary.terms import UNSPACED, Term, terms_of
from mpeg7gen.model.sound import Utterance
from mpeg7gen.model.time import Span

CONFIDENT, VERY_CONFIDENT = 0.75, 0.85  # for a word that recurs; for one that does not, and for the abstract
MAX_SENTENCES, MAX_LETTERS, MAX_KEYWORDS = 4, 500, 10

_LEAST_LETTERS = 150  # of confident sentences; fewer say too little about a programme
_SHORTEST_ABSTRACT = 50
_SENTENCE_LETTERS = (35, 280)
_LETTERS_IN_A_SIGN = 3  # of Chinese or Japanese
_TERMS_WORTH_ADDING = 4  # in the abstract, and in each sentence after the first
_LONGEST_PAUSE = 2  # seconds, in a sentence
_LONGEST_SENTENCE = 30

_STOP = r"[.?!…\u3002\uff1f\uff01\u061f\u0964\u06d4\u0589\u1362\u104b\u17d4]"
_CLOSERS = r"(?:\s?[\p{Pf}\p{Pe}]|[\"'])*"
_HAS_STOP = regex.compile(_STOP)
_ENDS = regex.compile(rf"{_STOP}{_CLOSERS}$")
_SHORT_FORM = r"\b(?:\p{Lu}|(?i:dr|mrs?|ms|mme|prof|sra?|st|vs|gen|gov|sen|rep|lt|col|sgt|jr|mt|no(?=\. \d)))\."
_ENDS_IN_SHORT_FORM = regex.compile(rf"{_SHORT_FORM}$")
_BREAK = regex.compile(
    rf"(?<={_STOP}{_CLOSERS})(?<!{_SHORT_FORM})\s+(?![\p{{Ll}}\p{{Pf}}\s])|(?<=[\u3002\uff1f\uff01])(?=\w)"
)
_NO_STATEMENT = regex.compile(rf"(?:\.\.|[…?\uff1f\u061f]){_CLOSERS}$|^\W*\p{{Ll}}|^(?:\.\.|…)")


@dataclass(frozen=True)
class Sentence:
    span: Span  # that of the utterances that hold it
    words: str
    language: str | None
    confidence: float

    @cached_property
    def terms(self) -> list[Term]:
        return list(terms_of(self.words, self.language))

    @cached_property
    def letters(self) -> int:
        return len(self.words) + (_LETTERS_IN_A_SIGN - 1) * len(UNSPACED.findall(self.words))


class Transcript:
    def __init__(self, utterances: Sequence[Utterance]) -> None:
        self.has_stops = sum(bool(_HAS_STOP.search(each.words)) for each in utterances) > len(utterances) / 10
        self.passages = list(_passages(utterances, has_stops=self.has_stops))  # each of one or more whole sentences
        sentences = [
            Sentence(passage.span, words, passage.language, passage.confidence)
            for passage in self.passages
            if passage.confidence >= CONFIDENT
            for words in split_sentences(passage.words)
        ]
        distinct = list({sentence.words: sentence for sentence in reversed(sentences)}.values())[::-1]
        self._sentences = distinct if sum(sentence.letters for sentence in distinct) >= _LEAST_LETTERS else []
        self._counts = Counter(key for each in self._sentences for key in {term.key for term in each.terms})

    def worths(self) -> list[tuple[Span, float]]:
        """From 0 to 1 for each passage: some for being said at all, the rest for being about the main subjects."""
        scores = [self._centrality(passage, set()) * (passage.confidence >= CONFIDENT) for passage in self.passages]
        top = max(scores, default=0) or 1
        return [(each.span, 0.3 + 0.7 * score / top) for each, score in zip(self.passages, scores, strict=True)]

    def abstract(self) -> str | None:
        """The statements that cover most of the recurring words, in the order in which they were said."""
        low, high = _SENTENCE_LETTERS
        candidates = {
            number: each
            for number, each in enumerate(self._sentences)
            if each.confidence >= VERY_CONFIDENT and low <= each.letters <= high and self._is_statement(each.words)
        }
        chosen: list[int] = []
        covered: set[str] = set()

        def score(number: int) -> float:
            opens = 1 + 0.5 / (1 + number / 3)  # reports and documentaries begin by naming their subject
            return self._centrality(candidates[number], covered) * candidates[number].confidence * opens

        open_to, room = list(candidates), MAX_LETTERS
        for _ in range(min(MAX_SENTENCES, math.ceil(len(self._sentences) / 3))):
            if not open_to or not score(best := max(open_to, key=score)):
                break
            chosen.append(best)
            covered |= {term.key for term in candidates[best].terms}
            room -= candidates[best].letters
            open_to = [
                number for number in open_to if number != best and _adds_to(candidates[best], candidates[number], room)
            ]
        says_little = len(covered) < min(_TERMS_WORTH_ADDING, len(self._counts) / 4)
        if MAX_LETTERS - room < _SHORTEST_ABSTRACT or says_little:
            return None
        return " ".join(candidates[number].words for number in sorted(chosen))

    def keywords(self) -> tuple[str, ...]:
        """Full names, and words or pairs of words that recur in different sentences."""
        uses: defaultdict[tuple[str, ...], list[Term]] = defaultdict(list)
        full_names = set()
        for sentence in self._sentences:
            pairs: dict[tuple[str, ...], Term] = {
                (one.key, other.key): Term("", f"{one.spelling} {other.spelling}", False, False)
                for one, other in pairwise(sentence.terms)
                if other.follows_on and not (one.is_name or other.is_name)
            }
            for keys, term in ({(term.key,): term for term in reversed(sentence.terms)} | pairs).items():
                uses[keys].append(term)
                if term.is_name and " " in term.spelling and sentence.confidence >= VERY_CONFIDENT:
                    full_names.add(keys)

        def score(keys: tuple[str, ...]) -> float:
            found = uses[keys]
            names = sum(term.is_name for term in found) / len(found)
            letters = len(found[0].spelling) * (_LETTERS_IN_A_SIGN if UNSPACED.match(found[0].spelling) else 1)
            return math.sqrt(len(found)) * (1 + names / 2) * min(letters, 9) * 1.5 ** (len(keys) - 1)

        keywords: list[str] = []
        covered: set[str] = set()
        for keys in sorted(
            (keys for keys in uses if len(uses[keys]) > 1 or keys in full_names), key=score, reverse=True
        ):
            spellings = Counter(term.spelling for term in uses[keys])
            is_name = 2 * sum(term.is_name for term in uses[keys]) > len(uses[keys])
            best = max(spellings, key=lambda each: (" " in each, each.islower() != is_name, spellings[each]))
            stems = {word.removesuffix("s") for word in best.lower().split()}
            if len(keywords) < MAX_KEYWORDS and not covered & stems:
                keywords.append(best)
                covered |= stems
        return tuple(keywords)

    def _is_statement(self, words: str) -> bool:
        """Chinese, Japanese and Thai are often written down with no full stops, one utterance to a sentence."""
        is_whole = _is_whole(words) or (not self.has_stops and bool(UNSPACED.search(words)))
        return is_whole and not _NO_STATEMENT.search(words)

    def _centrality(self, sentence: Sentence, covered: set[str]) -> float:
        if not self._sentences:
            return 0.0
        terms = {term.key: term for term in sentence.terms if self._counts[term.key] and term.key not in covered}
        weight = sum(math.log(0.3 + self._counts[key]) + 0.3 * term.is_name for key, term in terms.items())
        return (weight + 0.1 * (not self._counts)) / math.sqrt(20 + sentence.letters)


def split_sentences(words: str) -> list[str]:
    return _BREAK.split(words)


def _adds_to(chosen: Sentence, other: Sentence, room: int) -> bool:
    return other.language == chosen.language and other.letters <= room and len(other.terms) >= _TERMS_WORTH_ADDING


def _is_whole(words: str) -> bool:
    return bool(_ENDS.search(words)) and not _ENDS_IN_SHORT_FORM.search(words)


def _passages(utterances: Sequence[Utterance], *, has_stops: bool) -> Iterator[Sentence]:
    """Joins the captions, or the parts, over which a sentence runs."""
    parts: list[Utterance] = []
    for utterance, following in pairwise([*utterances, None]):
        assert utterance is not None
        parts.append(utterance)
        if (
            following is None
            or not has_stops
            or _is_whole(utterance.words)
            or following.language != utterance.language
            or following.span.start - utterance.span.end > _LONGEST_PAUSE
            or following.span.end - parts[0].span.start > _LONGEST_SENTENCE
        ):
            span, words = Span(parts[0].span.start, utterance.span.end), " ".join(part.words for part in parts)
            yield Sentence(span, words, utterance.language, min(part.confidence for part in parts))
            parts = []
