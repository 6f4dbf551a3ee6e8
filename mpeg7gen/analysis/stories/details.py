"""What a catalogue shows of a news story: its headline, keywords, keyframe and topic."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np
import regex

from mpeg7gen.analysis.coverage import Coverage, edges_of
from mpeg7gen.analysis.stories.categories import ANCHORS
from mpeg7gen.analysis.stories.division import Piece
from mpeg7gen.analysis.stories.programme import Programme
from mpeg7gen.analysis.stories.screen import NEWS_WORD, Banners
from mpeg7gen.analysis.stories.topics import Topics, gist, said_between
from mpeg7gen.analysis.summary.terms import terms_of
from mpeg7gen.analysis.summary.wording import CONFIDENT, VERY_CONFIDENT, Transcript
from mpeg7gen.features.directions import unit
from mpeg7gen.model.broadcast import CategorisedShot, ShotCategory, Story, StoryKind
from mpeg7gen.model.languages import base_language
from mpeg7gen.model.sound import Utterance
from mpeg7gen.model.time import Span, snap

MAX_KEYWORDS, _ENOUGH_KEYWORDS = 8, 3
_HEADLINE_BYTES = (30, 140)
_LEAD_SENTENCES = 10
_POOR_PICTURES = {ShotCategory.COMMERCIAL: 0.01, ShotCategory.PROGRAMME_LOGO: 0.01, **dict.fromkeys(ANCHORS, 0.05)}
_CLAUSE = regex.compile(r"(?<=\D)[,;\uff0c\u060c]|\s[-\u2013\u2014]+\s")
# Of English, which is where filler is most often heard at the top of a story.
_FILLER = regex.compile(
    r"^(?:(?:and|but|so|well|now|all right|okay|meanwhile|finally|in other news|good (?:morning|evening)),? )+", regex.I
)
# What addresses somebody, or leans on the sentence before, says nothing on its own in a catalogue.
_CHAT = {
    "en": regex.compile(r"\b(?:I|me|my|we|our|you|your|let['\u2019]s|here)\b|^(?:he|she|they|it|that)\b", regex.I),
    "de": regex.compile(r"\b(?:ich|wir|uns|unsere?[mnrs]?)\b|^(?:er|sie)\b", regex.I),
    "fr": regex.compile(r"\b(?:je|j(?=['\u2019])|nous|notre|(?<!rendez-)vous|votre)\b|^(?:ils|elles?)\b", regex.I),
}


class Details:
    def __init__(
        self, programme: Programme, banners: Banners, categories: Sequence[CategorisedShot], topics: Topics
    ) -> None:
        self._programme, self._banners, self._categories, self._topics = programme, banners, categories, topics
        self._sizes = programme.sentences.sizes
        self._utterance_starts, self._utterance_ends = edges_of(each.span for each in programme.transcript)
        self._said = Coverage(each.span for each in programme.transcript)
        self._shot_starts = [shot.span.start for shot in programme.shots]

    def stories(self, pieces: Sequence[Piece]) -> tuple[Story, ...]:
        media = self._programme.media
        edges = [Fraction(0), *(snap(piece.start, media.tick) for piece in pieces[1:]), media.duration]
        return tuple(
            self._news(span, piece) if piece.kind is StoryKind.NEWS else Story(span, piece.kind, piece.confidence)
            for piece, ends in zip(pieces, pairwise(edges), strict=False)
            if (span := Span(*ends)).duration > 0
        )

    def _news(self, span: Span, piece: Piece) -> Story:
        start, end = piece.start + piece.lag, piece.end + piece.lag
        said = self._programme.transcript[said_between(self._utterance_starts, self._utterance_ends, start, end)]
        shown = self._shown_headline(piece)
        headline = shown or self._spoken_headline(start, end, said)
        return Story(
            span,
            piece.kind,
            piece.confidence,
            headline,
            keywords_of(said, headline, is_shown=bool(shown)),
            self._keyframe(span),
            self._topics.between(start, end),
        )

    def _shown_headline(self, piece: Piece) -> str | None:
        """The one that is shown longest, of those that belong to this story more than to its neighbours."""
        seconds: Counter[str] = Counter()
        headlines = self._banners.headlines
        first, stop = (bisect_left(headlines, time, key=lambda line: line.start) for time in piece[:2])
        for line in headlines[max(0, first - 1) : stop]:
            inside = min(line.end, piece.end) - max(line.start, piece.start)
            if line.is_trusted and inside > (line.end - line.start) / 2:
                seconds[line.words] += round(inside)
        return seconds.most_common(1)[0][0] if seconds else None

    def _spoken_headline(self, start: float, end: float, said: Sequence[Utterance]) -> str | None:
        """Of the first sentences, the statement that best says what all of them say."""
        sentences, meanings = self._programme.sentences, self._programme.meanings
        inside = said_between(sentences.starts, sentences.ends, start, end)
        if not len(meanings[inside]):
            return None
        centrality = unit(meanings[inside]) @ gist(meanings[inside], self._sizes[inside])
        doubtful = Coverage(each.span for each in said if each.confidence < CONFIDENT)
        has_capitals = not " ".join(sentences.texts[inside]).islower()
        chats = [_CHAT[code] for code in {base_language(each.language or "") for each in said} & _CHAT.keys()]
        merits = {}
        for order, at in enumerate(range(inside.start, inside.stop)[:_LEAD_SENTENCES]):
            text, line = sentences.texts[at], _as_headline(sentences.texts[at])
            is_heard = doubtful.seconds(sentences.starts[at], sentences.ends[at]) < 0.5
            is_statement = not text.endswith(("?", "\uff1f")) and not (has_capitals and text[0].islower())
            stands_alone = not any(chat.search(line) for chat in chats)
            if is_heard and is_statement and stands_alone and len(line.encode()) >= _HEADLINE_BYTES[0]:
                merits[line] = centrality[order] - 0.04 * order
        return max(merits, key=merits.__getitem__, default=None)

    def _keyframe(self, span: Span) -> Fraction | None:
        """From the footage that lasts and is most like the rest: the anchor looks the same in every story."""
        programme = self._programme
        times = programme.keyframes[slice(*(bisect_left(programme.keyframes, each) for each in (span.start, span.end)))]
        if not times or programme.likeness is None:
            return None
        shots = [max(0, bisect_left(self._shot_starts, time + programme.media.tick) - 1) for time in times]
        worth = np.array([_POOR_PICTURES.get(self._categories[shot].category, 1.0) for shot in shots])
        seconds = [
            min(programme.shots[shot].span.end, span.end) - max(self._shot_starts[shot], span.start) for shot in shots
        ]
        worth *= np.clip(np.array(seconds, float), 0, 8) ** 0.25
        worth /= np.bincount(np.array(shots) - shots[0])[np.array(shots) - shots[0]] ** 0.5
        # An end card has no words over it.
        worth *= 0.5 + self._said.shares(*edges_of(programme.shots[shot].span for shot in shots))
        looks = programme.likeness.embeddings[shots]
        return times[int((looks @ (worth @ looks) * worth).argmax())]


def _as_headline(sentence: str) -> str:
    """A long one is cut at the end of a clause, or else of a word."""
    shortest, longest = _HEADLINE_BYTES
    text = _FILLER.sub("", sentence).rstrip(".\u3002, ")
    if len(text.encode()) > longest:
        fits = text.encode()[:longest].decode(errors="ignore")
        clauses = [end.start() for end in _CLAUSE.finditer(fits) if len(fits[: end.start()].encode()) >= 2 * shortest]
        text = fits[: clauses[-1]] if clauses else (fits.rpartition(" ")[0] or fits) + "…"
    return text[:1].upper() + text[1:]


def keywords_of(said: Sequence[Utterance], headline: str | None, *, is_shown: bool) -> tuple[str, ...]:
    """A short story repeats few words, so its names are added, and the shown headline's terms if they were said."""
    keywords = [each for each in Transcript(said).keywords() if not NEWS_WORD.search(each)][:MAX_KEYWORDS]
    language = next((each.language for each in said if each.language), None)
    heard = [(term, each.confidence) for each in said for term in terms_of(each.words, language)]
    headed = list(terms_of(headline or "", language))
    keys = {term.key for term in headed if is_shown or term.is_name}
    full_names = [term for term, sure in heard if term.is_name and " " in term.spelling and sure >= VERY_CONFIDENT]
    more = [*full_names, *(term for term, _ in heard if term.key in keys)]
    for term in sorted(more or headed, key=lambda term: (not term.is_name, -len(term.spelling))):
        is_new = not any(term.key in each.lower() or each.lower() in term.spelling.lower() for each in keywords)
        if len(keywords) < _ENOUGH_KEYWORDS and is_new and not NEWS_WORD.search(term.spelling):
            keywords.append(term.spelling)
    return tuple(keywords)
