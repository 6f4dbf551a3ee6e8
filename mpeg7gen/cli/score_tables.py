"""Scores as the commands print them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mpeg7gen.learning.training import Trained

_NAMES = {"f1": "F1", "speech_f1": "speech F1", "music_f1": "music F1", "window_diff": "WindowDiff"}
_NO_DIFFERENCE = 0.005


def measure_name(key: str) -> str:
    return _NAMES.get(key, key.replace("_", " "))


def figure(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.3f}"


def aligned(rows: Sequence[Sequence[str]], words: int) -> Iterator[str]:
    """The first `words` columns hold text, and the rest figures."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(widths[n]) if n < words else cell.rjust(widths[n]) for n, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def evaluation_table(scores: Mapping[str, Mapping[str, float | None]]) -> Iterator[str]:
    rows = [
        ["" if number else kind, measure_name(key), figure(value)]
        for kind, measures in scores.items()
        for number, (key, value) in enumerate(measures.items())
    ]
    return aligned([["kind", "measure", "value"], *rows], words=2)


def training_report(trained: "Trained", baseline_name: str) -> Iterator[str]:
    columns: Mapping[str, Mapping[str, float | None]] = {
        name: measures for name, measures in (("new", trained.new), (baseline_name, trained.baseline)) if measures
    }
    fitted = f"Fitted to {_count(trained.files, 'file')} from {_count(trained.sources, 'source')}"
    yield f"{fitted}, and cross-validated in {trained.folds} folds." if trained.new else f"{fitted}."
    if keys := list(next(iter(columns.values()), ())):
        rows = [[measure_name(key), *(figure(measures[key]) for measures in columns.values())] for key in keys]
        yield from aligned([["measure", *columns], *rows], words=1)
    if trained.new is None:
        yield f"The new model was not cross-validated, so it is not known whether it beats the {baseline_name}."
    elif trained.baseline is None:
        yield "There is no default model to compare it with."
    else:
        ours, theirs = trained.new[keys[0]] or 0.0, trained.baseline[keys[0]] or 0.0
        verdict = "beats" if ours - theirs >= _NO_DIFFERENCE else "does not beat"
        figures = f"{measure_name(keys[0])} {figure(ours)} against {figure(theirs)}"
        yield f"The new model {verdict} the {baseline_name} on these files: {figures}."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
