"""Model-written texts, which widen the corpus's American television to other kinds of news and of programme."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from fitting.stories.newsroom import blank, no_news
from mpeg7gen.media.captions.track import Caption
from mpeg7gen.model.labels import Label
from mpeg7gen.model.time import Span

_LETTERS_A_SECOND = 15
_STORIES_A_BULLETIN = 3


def passages(name: str) -> list[tuple[str, str]]:
    """Each with its topic or its kind of programme."""
    lines = (Path(__file__).with_name("texts") / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [(line.partition("\t")[0], line.partition("\t")[2]) for line in lines]


def lay_out_written(folder: Path) -> None:
    stories = [text for _, text in passages("news")]
    for first in range(0, len(stories), _STORIES_A_BULLETIN):
        read_aloud(stories[first : first + _STORIES_A_BULLETIN], folder / f"written_news_{first}", is_news=True)
    for number, (kind, text) in enumerate(passages("other")):
        read_aloud([text], folder / f"written_{kind}_{number}", is_news=False)


def read_aloud(texts: Sequence[str], stem: Path, *, is_news: bool) -> Path:
    """As captions at one pace, with no pause to give a boundary away."""
    captions: list[Caption] = []
    stories = []
    for text in texts:
        start = captions[-1].end if captions else 0
        captions += _timed(text, start)
        stories.append(Label("story", Span(Fraction(start), Fraction(captions[-1].end)), "news"))
    return blank(captions, stories if is_news else [no_news(captions[-1].end)], captions[-1].end, stem)


def _timed(text: str, start: float) -> Iterator[Caption]:
    for sentence in re.split(r"(?<=[.?!]) ", text):
        yield Caption(start, start := start + round(len(sentence) / _LETTERS_A_SECOND, 2), sentence)
