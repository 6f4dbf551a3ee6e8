"""Text as the index holds it: words without case or accents, in any script."""

import unicodedata
from functools import cache, lru_cache

import regex
from opencc import OpenCC

# These scripts put no space between words, or none before a word's endings. Each of their letters is a unit.
_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー\uff70]"
    r"&&[\p{L}\p{Nl}]]"
)
_UNIT = regex.compile(
    rf"(?P<unspaced>{_UNSPACED}[\p{{M}}\uff9e\uff9f]*)"
    rf"|[[\p{{L}}\p{{N}}]--{_UNSPACED}][[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200c\u200d]--{_UNSPACED}]*",
    regex.VERSION1,
)
# Accents, vowel points and joiners. The vowel signs of South Asia and the voicing marks of kana spell the word.
_PASSED_OVER = regex.compile(
    r"[[\p{Inherited}\p{Hebrew}\p{Arabic}\p{Syriac}\p{Cyrillic}]&&\p{M}--[\u3099\u309a]]|[^\p{L}\p{N}\p{M}]|\u0640",
    regex.VERSION1,
)
_HAN = regex.compile(r"\p{Han}")
_DIGIT = regex.compile(r"\p{Nd}")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643", "\u0629": "\u0647", "\u0671": "\u0627"}
    | {chr(code): chr(code - 0x60) for code in range(0x30A1, 0x30F7)}  # katakana as hiragana
)

# A word, or a letter of an unspaced script: its folded form, whether it is such a letter, and where it starts and ends.
Unit = tuple[str, bool, int, int]


def composed(text: str) -> str:
    """Texts are kept so, with single spaces, since a Korean syllable in pieces would count as several letters."""
    return " ".join(unicodedata.normalize("NFC", text).split())


@lru_cache(maxsize=1 << 16)
def folded(word: str) -> str:
    letters = _PASSED_OVER.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold()))
    letters = _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], 0)), letters)
    letters = _HAN.sub(lambda character: _simplifier().convert(character[0]), letters)
    return unicodedata.normalize("NFC", letters).translate(_PLAIN)


@cache
def _simplifier() -> OpenCC:
    """Speech recognition writes Chinese in either set of characters, whatever its speakers would use."""
    return OpenCC("t2s")


def units_of(text: str) -> list[Unit]:
    return [
        (form, match.lastindex is not None, *match.span())
        for match in _UNIT.finditer(text)
        if (form := folded(match[0]))
    ]


def tokens_of(units: list[Unit]) -> list[str]:
    """One for each unit. An unspaced letter takes the next one with it, since single letters are too common to help."""
    return [
        form + units[number][0] if unspaced and number < len(units) and units[number][1] else form
        for number, (form, unspaced, _, _) in enumerate(units, 1)
    ]
