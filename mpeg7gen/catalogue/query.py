"""What a person types, as terms. Only quotation marks and a closing star mean anything; the rest is text."""

import re
from dataclasses import dataclass

import regex

from mpeg7gen.catalogue.words import Unit, composed, tokens_of, units_of
from mpeg7gen.model.errors import SettingsError

LONGEST_QUERY = 500  # characters
_SHORTEST_STEM = 3
_TERM = re.compile(r'["“”„«»]([^"“”„«»]*)["“”„«»]|([^\s"“”„«»]+)')
# Here a word's case endings and postpositions are written onto it, so nobody means the bare word alone.
_TAKES_ENDINGS = regex.compile(
    r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Gujarati}\p{Oriya}\p{Tamil}\p{Telugu}\p{Kannada}\p{Malayalam}\p{Sinhala}]"
)


@dataclass(frozen=True, slots=True)
class Term:
    """Units that must follow each other."""

    forms: tuple[str, ...]
    tokens: tuple[str, ...]
    open_ended: bool  # the last may be the start of a longer one

    def matches_at(self, units: list[Unit], first: int) -> bool:
        forms = [unit[0] for unit in units[first : first + len(self.forms)]]
        if self.open_ended and forms:
            forms[-1] = forms[-1][: len(self.forms[-1])]
        return tuple(forms) == self.forms


@dataclass(frozen=True, slots=True)
class Query:
    terms: tuple[Term, ...]
    in_order: str  # the tokens of a text that holds all the terms just as they were typed

    @property
    def expression(self) -> str:
        """For FTS5. Tokens hold only letters, marks and digits, so quoting them is all that they need."""
        return " AND ".join(f'"{" ".join(term.tokens)}"{"*" * term.open_ended}' for term in self.terms)

    @property
    def may_cross_lines(self) -> bool:
        return sum(len(term.forms) for term in self.terms) > 1


def parse_query(typed: str) -> Query:
    if len(typed) > LONGEST_QUERY:
        raise SettingsError(f"a search may have at most {LONGEST_QUERY} characters")
    text = composed(typed)
    terms = (_term(quoted or word) for quoted, word in _TERM.findall(text))
    whole = _term(text)
    return Query(tuple(dict.fromkeys(filter(None, terms))), " ".join(whole.tokens) if whole else "")


def _term(text: str) -> Term | None:
    if not (units := units_of(text)):
        return None
    forms, tokens = tuple(unit[0] for unit in units), tuple(tokens_of(units))
    last, unspaced, _, end = units[-1]
    if not unspaced:
        is_stem = len(last) >= _SHORTEST_STEM and (text[end : end + 1] == "*" or bool(_TAKES_ENDINGS.match(last)))
        return Term(forms, tokens, is_stem)
    # In the index this letter has taken the next one with it. The token before holds it too, if there is one.
    return Term(forms, tokens[:-1], False) if len(units) > 1 and units[-2][1] else Term(forms, tokens, True)
