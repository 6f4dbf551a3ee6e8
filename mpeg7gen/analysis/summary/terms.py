"""The words of a sentence that could say what a programme is about."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex
import stopwordsiso

from mpeg7gen.model.languages import base_language

UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*(?:[-'\u2019][\p{L}\p{M}\p{N}]+)*")
_ELISION = regex.compile(r"^(?:\p{L}|\p{L}{0,5}qu|(?:d|n|s)?[aeu]ll)['\u2019](?=[aeiouhàâéèêîôœ])", regex.IGNORECASE)
_CLITIC = regex.compile(
    r"['\u2019](?:s|ll|re|ve|d|m)$|-(?:t-)?(?:je|tu|ils?|elles?|on|[nv]ous|moi|toi|là|ci)$", regex.I
)
_CONTRACTION = regex.compile(r"['\u2019](?:t|ll|re|ve|d|m)$")
_OPENING = regex.compile(r"[:!?\"\p{Pi}\p{Pd}¿¡]")  # what follows has a capital in any case
_LONGEST_NAME, _SHORTEST_TITLE = 3, 5  # words
_JAPANESE_NOUN = regex.compile(r"[\p{Han}々]{2,}|[\p{Katakana}ー]{3,}|[A-Z][A-Za-z]+")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HAN = regex.compile(r"\p{Han}")
_CHINESE_NOUNS = frozenset({"n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "vn", "j"})
_CHINESE_NAMES = frozenset({"nr", "nrt", "nrfg", "ns", "nt"})
_SHORTEST_WITHOUT_A_LIST = 6  # letters; in every language the words that only join others are short


class Term(NamedTuple):
    key: str
    spelling: str
    is_name: bool
    follows_on: bool  # only a space lies between it and the term before


def terms_of(sentence: str, language: str | None) -> Iterator[Term]:
    language = base_language(language or "")
    if language == "ja" or _KANA.search(sentence):
        nouns = _JAPANESE_NOUN.findall(sentence)
        yield from (Term(noun, noun, False, False) for noun in nouns if noun not in _stop_words("ja"))
    elif len(_HAN.findall(sentence)) > len(sentence) / 4:
        yield from _chinese_terms(sentence)
    else:
        yield from _spaced_terms(sentence, language)


def _chinese_terms(sentence: str) -> Iterator[Term]:
    import rjieba  # its dictionary takes a while to load

    for word, kind in rjieba.tag(sentence):
        if kind in _CHINESE_NOUNS and len(word) > 1 and word not in _stop_words("zh"):
            yield Term(word, word, kind in _CHINESE_NAMES, False)


def _spaced_terms(sentence: str, language: str) -> Iterator[Term]:
    """A name of several words is one term, whose key is its last word: the one that a report goes on to use."""
    stop_words = _stop_words(language)
    shortest = 2 if language == "ko" else 3 if stopwordsiso.has_lang(language) else _SHORTEST_WITHOUT_A_LIST
    shows_names = language not in ("de", "lb") and not _has_capitals_throughout(sentence)
    was_kept = False
    for words, is_name, follows_on in _phrases(sentence, shows_names=shows_names):
        key = words[-1].lower().replace("\u2019", "'")
        is_plain = key in stop_words or len(key) < (min(shortest, 3) if is_name else shortest)
        is_kept = len(words) > 1 or not (is_plain or key[0].isdigit() or UNSPACED.search(key))
        if is_kept:
            name = words if len(words) <= _LONGEST_NAME else words[-2:]  # without the titles before it
            yield Term(key, " ".join(name), is_name, follows_on and was_kept)
        was_kept = is_kept


def _has_capitals_throughout(sentence: str) -> bool:
    """As captions do, but for a "McCAIN" or an "iPOD"; and as titles do, on every word."""
    if sum(map(str.isupper, sentence)) > 3 * sum(map(str.islower, sentence)):
        return True
    initials = [word[0] for word in _WORD.findall(sentence)]
    return sum(map(str.isupper, initials)) >= _SHORTEST_TITLE and not any(map(str.islower, initials))


def _phrases(sentence: str, *, shows_names: bool) -> list[tuple[list[str], bool, bool]]:
    """Single words, and runs of words with capitals. Each with whether it is a name, and whether it follows on."""
    phrases: list[tuple[list[str], bool, bool]] = []
    end, may_go_on = 0, False
    for match in _WORD.finditer(sentence):
        word = _CLITIC.sub("", _ELISION.sub("", match[0]))
        gap = sentence[end : match.start()]
        follows_on = gap == " " and match[0].startswith(word)
        opens = not phrases or bool(_OPENING.search(gap))
        has_capital = shows_names and word[0].isupper() and len(word) > 1 and not _CONTRACTION.search(match[0])
        if has_capital and follows_on and may_go_on:
            phrases[-1] = [*phrases[-1][0], word], True, phrases[-1][2]
        else:
            phrases.append(([word], has_capital and not opens, follows_on))
        end = match.end() - (not match[0].endswith(word))
        may_go_on = has_capital and not opens
    return phrases


@cache
def _stop_words(language: str) -> frozenset[str]:
    """Those of all languages, for one that is not known."""
    return frozenset(stopwordsiso.stopwords(language or stopwordsiso.langs()))
