"""The part of a text that shows why it was found."""

from mpeg7gen.catalogue.query import Query
from mpeg7gen.catalogue.words import units_of

_BEFORE, _LENGTH = 60, 220  # characters
_TO_A_SPACE = 20


def snippet_of(text: str, query: Query) -> list[str]:
    """Pieces of plain text. Every second one, from the second, is a match."""
    matches = _matches(text, query)
    start, stop = 0, len(text)
    if len(text) > _LENGTH:
        first, first_end = matches[0] if matches else (0, 0)
        start = max(0, min(first - _BEFORE, len(text) - _LENGTH))
        stop = max(start + _LENGTH, first_end)
        if start:
            start = text.find(" ", start, min(first, start + _TO_A_SPACE)) + 1 or start
        if stop < len(text):
            stop = max(text.find(" ", stop, stop + _TO_A_SPACE), stop)
    edges = [start, *(min(edge, stop) for match in matches if match[0] < stop for edge in match), stop]
    pieces = [text[edges[number] : edges[number + 1]] for number in range(len(edges) - 1)]
    pieces[0] = "…" * (start > 0) + pieces[0]
    pieces[-1] += "…" * (stop < len(text))
    return pieces


def _matches(text: str, query: Query) -> list[tuple[int, int]]:
    """In order. Those that touch are joined."""
    units, matches = units_of(text), list[tuple[int, int]]()
    for first, (form, _, start, _) in enumerate(units):
        for term in query.terms:
            if form.startswith(term.forms[0]) and term.matches_at(units, first):
                end = units[first + len(term.forms) - 1][3]
                if matches and not text[matches[-1][1] : start].strip():
                    matches[-1] = matches[-1][0], max(matches[-1][1], end)
                else:
                    matches.append((start, end))
    return matches
