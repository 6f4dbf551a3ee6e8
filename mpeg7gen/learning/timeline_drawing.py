"""Draws what was found under what is labelled, as SVG."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import cycle, groupby

from lxml import etree

from mpeg7gen.formats.labels import seconds
from mpeg7gen.learning.evaluation import Evaluated
from mpeg7gen.learning.scores import score
from mpeg7gen.model.labels import Label
from mpeg7gen.model.text import clean_text
from mpeg7gen.storage.tables import plain

_SVG = "http://www.w3.org/2000/svg"
_WIDTH, _LEFT, _RIGHT = 1200, 190, 30
_LANE, _GAP = 18, 12
_LETTER = 6.2  # the width of one
_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)  # seconds between the marks of the axis
_COLOURS = ("#8ec1e8", "#f3c06b", "#8fd3b6", "#e5a9cb", "#c3b5ea", "#f2a58a", "#d6d97a", "#9fd8de")
_GREY, _INK = "#d5d8dc", "#22262b"
_PLAIN_CLASSES = ("miscellaneous", "silence")


def draw_timelines(files: Sequence[Evaluated]) -> bytes:
    root = etree.Element(f"{{{_SVG}}}svg", {"font-family": "sans-serif", "font-size": "11"}, nsmap={None: _SVG})
    _add(root, "rect", width="100%", height="100%", fill="white")
    top, colours = 10.0, _colours(files)
    for file in files:
        top = _draw_file(root, file, top, colours) + 2 * _GAP
    root.attrib.update({"width": str(_WIDTH), "height": f"{top:.0f}", "viewBox": f"0 0 {_WIDTH} {top:.0f}"})
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _colours(files: Sequence[Evaluated]) -> dict[tuple[str, str], str]:
    """A class has one colour throughout, and the classes of a kind differ for as long as there are colours."""
    labels = (label for file in files for label in (*file.comparison.true, *file.comparison.found))
    classes = sorted({(label.kind, plain(label.text)) for label in labels})
    colours: dict[tuple[str, str], str] = {}
    for _, alike in groupby(classes, lambda each: each[0]):
        palette = cycle(_COLOURS)
        colours |= {each: _GREY if each[1] in _PLAIN_CLASSES else next(palette) for each in alike}
    return colours


def _draw_file(root: etree._Element, file: Evaluated, top: float, colours: Mapping[tuple[str, str], str]) -> float:
    comparison, duration = file.comparison, file.comparison.duration
    _add(root, "text", file.name, x=10, y=top + 14, font_size=14, font_weight="bold", fill=_INK)
    axis, first = _add(root, "g"), top + 44
    top = first + 4
    for kind in file.kinds:
        sides = [[label for label in labels if label.kind == kind] for labels in (comparison.true, comparison.found)]
        measure, value = next(iter(score(kind, [comparison]).items()))
        _add(root, "text", kind, x=10, y=top + 13, font_weight="bold", fill=_INK)
        if value is not None:
            short = {"f1": "F1", "mean_average_precision": "MAP"}.get(measure, measure)
            _add(root, "text", f"{short} {value:.2f}", x=10, y=top + 13 + _LANE, fill=_INK)
        for name, side in zip(("labelled", "found"), sides, strict=True):
            _add(root, "text", name, x=_LEFT - 8, y=top + 13, text_anchor="end", fill=_INK)
            for lane in _lanes(side):
                for label in lane:
                    _draw_label(root, label, duration, top, colours[kind, plain(label.text)])
                top += _LANE + 2
        top += _GAP
    step = next((step for step in _STEPS if duration / step <= 12), 3600 * (duration // 36000))
    for time in range(0, int(duration) + 1, step):
        x = _x(Fraction(time), duration)
        _add(axis, "line", x1=x, x2=x, y1=first, y2=top - _GAP, stroke=_GREY)
        clock = f"{time // 3600}:{time // 60 % 60:02}:{time % 60:02}".removeprefix("0:")
        _add(axis, "text", clock, x=x, y=first - 4, text_anchor="middle", fill=_INK)
    return top


def _draw_label(root: etree._Element, label: Label, duration: Fraction, top: float, colour: str) -> None:
    left, right = _x(label.span.start, duration), _x(label.span.end, duration)
    width, group = max(right - left, 1), _add(root, "g")
    _add(group, "title", f"{seconds(label.span.start)} to {seconds(label.span.end)} {label.text}".strip())
    _add(group, "rect", x=left, y=top, width=width, height=_LANE, fill=colour, stroke=_INK, stroke_width=0.5)
    if label.text and (len(label.text) + 1) * _LETTER < width:
        _add(group, "text", label.text, x=left + 4, y=top + 13, fill=_INK)


def _lanes(labels: Sequence[Label]) -> list[list[Label]]:
    """Labels that overlap are drawn under one another."""
    lanes: list[list[Label]] = [[]]
    for label in sorted(labels, key=lambda label: label.span.start):
        if (free := next((lane for lane in lanes if not lane or lane[-1].span.end <= label.span.start), None)) is None:
            lanes.append(free := [])
        free.append(label)
    return lanes


def _x(time: Fraction, duration: Fraction) -> float:
    return _LEFT + float(time / duration) * (_WIDTH - _LEFT - _RIGHT)


def _add(parent: etree._Element, tag: str, text: str | None = None, **attributes: str | float) -> etree._Element:
    values = {name.replace("_", "-"): f"{v:.1f}" if isinstance(v, float) else str(v) for name, v in attributes.items()}
    element = etree.SubElement(parent, f"{{{_SVG}}}{tag}", values)
    element.text = text and clean_text(text)
    return element
