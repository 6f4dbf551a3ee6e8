"""What a bulletin writes on the screen: headlines, names, figures and its own marks."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from mpeg7gen.analysis.sentences import Sentences
from mpeg7gen.analysis.stories.programme import ScreenLine
from mpeg7gen.analysis.text.appearances import resemblance
from mpeg7gen.features.text.legibility import folded, letter_count

LOWER_THIRD, _TICKER = 0.62, 0.9  # shares of the height, from the top
_SMALLEST, _LARGEST, _NARROWEST = 0.035, 0.16, 0.22  # a headline's height and width, in shares of the picture
_SHORTEST_STAY, _FEWEST_LETTERS = 3.5, 8
_FIXTURE_SECONDS, _FIXTURE_VISITS, _VISITS_APART = 420, 3, 25
_LONGEST_NAME_STAY, _LONGEST_SUBTITLE = 12, 7  # seconds
_SAME_WORDS = 0.7

_ADDRESS = regex.compile(r"www\.|https?|://|\.(?:com|org|net|html?)\b|@|©", regex.IGNORECASE)
_NAME = regex.compile(r"(?:\p{Lu}[\p{L}'\u2019.-]+ ){1,2}\p{Lu}[\p{L}'\u2019-]+|\p{Han}{2,4}")
_BANNER_WORDS = regex.compile(r"(?:breaking|developing|latest|live) ?(?:news|story)|news ?(?:alert|flash)", regex.I)
NEWS_WORD = regex.compile(
    r"news|nachrichten|tagesschau|not[ií]cia|noticiero|telediario|t[eé]l[eé]journal|telegiornale|jornal|journaal"
    r"|nieuws|nyhet|nyhed|uutiset|wiadomo[sś]ci|zpr[aá]vy|haberler|berita|新[闻聞]|ニュース",
    regex.IGNORECASE,
)
LIVE_WORD = regex.compile(r"live|(?:en )?direct[oe]?|(?:en|ao) vivo|diretta|直播|中継|现场|現場", regex.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Banners:
    """In order of their start."""

    headlines: list[ScreenLine]  # one at a time
    names: list[ScreenLine]
    fixtures: list[ScreenLine]  # logos, clocks and the like, which outlast shots and say nothing of a story


def same_words(one: ScreenLine, other: ScreenLine) -> bool:
    """Two readings of a script that the recogniser lacks differ, but the line is as long as before."""
    if not (one.is_trusted or other.is_trusted) and np.allclose(one.box, other.box, atol=0.015):
        return True
    return resemblance(folded(one.words), folded(other.words)) >= _SAME_WORDS


def read_banners(lines: Sequence[ScreenLine], sentences: Sentences) -> Banners:
    constant = _constant_words(lines)
    chained = _chained(lines)
    names, candidates, fixtures = [], [], []
    for line, company in _with_company(lines):
        if _identity(line) in constant or _in_corner(line):
            fixtures.append(line)
        elif _is_name(line, company):
            names.append(line)
        elif _may_be_headline(line) and not _is_subtitle(line, sentences, chained) and not _is_role(line, company):
            candidates.append((line, company))
    headlines: list[ScreenLine] = []
    wanted = {line for line, _ in candidates}
    for line, company in candidates:
        rivals = [other for other in company if other in wanted and _shared_seconds(line, other) > _stay(line) / 2]
        is_detail = bool(headlines) and line.end <= headlines[-1].end
        if not is_detail and not any(_outranks(other, line) for other in rivals):
            headlines.append(_with_other_half(line, rivals))
    return Banners(headlines, names, fixtures)


def _stay(line: ScreenLine) -> float:
    return line.end - line.start


def _shared_seconds(one: ScreenLine, other: ScreenLine) -> float:
    return min(one.end, other.end) - max(one.start, other.start)


def _outranks(one: ScreenLine, other: ScreenLine) -> bool:
    return (one.box.area, one.start) > (other.box.area, other.start)


def _with_company(lines: Sequence[ScreenLine]) -> Iterator[tuple[ScreenLine, list[ScreenLine]]]:
    """Each line with the others that are on screen at some time with it."""
    company: list[list[ScreenLine]] = [[] for _ in lines]
    shown: list[int] = []
    for number, line in enumerate(lines):
        shown = [earlier for earlier in shown if lines[earlier].end > line.start]
        for earlier in shown:
            company[earlier].append(line)
            company[number].append(lines[earlier])
        shown.append(number)
    return zip(lines, company, strict=True)


def _identity(line: ScreenLine) -> str:
    """What cannot be read is known by its place and size."""
    return folded(line.words) if line.is_trusted else str([round(40 * side) for side in line.box])


def _constant_words(lines: Sequence[ScreenLine]) -> set[str]:
    """A programme's name comes back time and again. So does the main story's headline, but an hour later."""
    stays = defaultdict(list)
    for line in lines:
        stays[_identity(line)].append((line.start, line.end))
    constant = set()
    for words, times in stays.items():
        starts, ends = np.array(times).T
        visits = starts[np.append(True, starts[1:] - ends[:-1] > _VISITS_APART)]
        often = len(visits) >= _FIXTURE_VISITS and np.median(np.diff(visits)) < _FIXTURE_SECONDS / 2
        if often or (ends - starts).max() > _FIXTURE_SECONDS:
            constant.add(words)
    return constant


def _in_corner(line: ScreenLine) -> bool:
    box = line.box
    return (box.right < 0.3 or box.left > 0.7) and (box.bottom < 0.25 or box.top > 0.75)


def _may_be_headline(line: ScreenLine) -> bool:
    box = line.box
    fits = LOWER_THIRD <= box.top < _TICKER and _SMALLEST <= box.height <= _LARGEST and box.width >= _NARROWEST
    if not fits or _stay(line) < _SHORTEST_STAY or _ADDRESS.search(line.words) or _BANNER_WORDS.fullmatch(line.words):
        return False
    letters = letter_count(line.words)
    return not line.is_trusted or (letters >= _FEWEST_LETTERS and letters > 2 * sum(map(str.isdigit, line.words)))


def _is_subtitle(line: ScreenLine, sentences: Sentences, chained: Container[ScreenLine]) -> bool:
    """Subtitles are brief. They are centred, follow on from one another, or repeat what is being said."""
    if _stay(line) >= _LONGEST_SUBTITLE:
        return False
    first, stop = np.searchsorted(sentences.starts, [line.start, line.end])
    words = folded(line.words)
    is_said = len(words) > 20 and words in folded("".join(sentences.texts[max(0, first - 1) : stop]))
    return is_said or line in chained or abs(line.box.left + line.box.right - 1) < 0.06


def _chained(lines: Sequence[ScreenLine]) -> set[ScreenLine]:
    """Brief lines that take one another's place."""
    brief = [line for line in lines if _stay(line) < _LONGEST_SUBTITLE and line.box.top >= LOWER_THIRD]
    return {
        each
        for number, line in enumerate(brief)
        for later in brief[number + 1 : number + 9]
        if abs(later.start - line.end) <= 1 and abs(later.box.top - line.box.top) < 0.02
        if later.box.overlap(line.box) > 0 and not same_words(line, later)
        for each in (line, later)
    }


def _lies_under(line: ScreenLine, above: ScreenLine) -> bool:
    together = abs(line.start - above.start) <= 1.5 and abs(line.end - above.end) <= 1.5
    return together and line.box.top > above.box.top and line.box.top - above.box.bottom < above.box.height


def _is_name(line: ScreenLine, company: Sequence[ScreenLine]) -> bool:
    """A person's name is shown briefly, over a smaller line that says who they are."""
    if not line.is_trusted or line.box.top < 0.4 or _stay(line) > _LONGEST_NAME_STAY or not _NAME.fullmatch(line.words):
        return False
    under = [other for other in company if _lies_under(other, line)]
    has_role = any(
        other.box.height < 0.85 * line.box.height or other.words.isupper() != line.words.isupper() for other in under
    )
    is_in_small_letters = line.words != line.words.upper() and line.box.top >= LOWER_THIRD
    return (has_role or is_in_small_letters) and not NEWS_WORD.search(line.words)


def _is_role(line: ScreenLine, company: Sequence[ScreenLine]) -> bool:
    return any(_lies_under(line, other) and _is_name(other, [line]) for other in company)


def _with_other_half(line: ScreenLine, rivals: Sequence[ScreenLine]) -> ScreenLine:
    """A headline may run over two lines of one size."""
    for other in rivals:
        upper, lower = sorted((line, other), key=lambda each: each.box.top)
        if _lies_under(lower, upper) and abs(other.box.height / line.box.height - 1) < 0.2:
            return replace(line, words=f"{upper.words} {lower.words}", is_trusted=line.is_trusted and other.is_trusted)
    return line
