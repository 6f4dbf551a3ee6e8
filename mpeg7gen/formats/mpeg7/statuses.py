"""How each analysis went, and which models it used."""

from collections.abc import Iterator
from enum import StrEnum

from mpeg7gen.formats.mpeg7.analyses import SECTIONS
from mpeg7gen.formats.mpeg7.context import Reading
from mpeg7gen.formats.mpeg7.elements import Element, Fault, add, children, text_of, whole_number
from mpeg7gen.formats.mpeg7.instruments import (
    add_instrument,
    instruments,
    optional_setting,
    setting_text,
    setting_value,
)
from mpeg7gen.model.description import ANALYSIS_NAMES, Description, Failed, ModelUse, NotAnalysed, Outcome

_MODEL = "model:"


class Status(StrEnum):
    FOUND = "found"
    NONE_FOUND = "none-found"
    NOT_ANALYSED = "not-analysed"
    FAILED = "failed"


def add_statuses(metadata: Element, description: Description) -> None:
    added = {
        name: add_instrument(metadata, "Analysis", name, **status_of(name, outcome))
        for name, outcome in description.outcomes.items()
    }
    for name in description.reviewed:
        add(added[name], "Setting", name="reviewed", value="true")
    for model in description.provenance.models:
        if model.analysis not in added:
            raise Fault(None, f"the model {model.name!r} belongs to {model.analysis!r}, which is not an analysis")
        add(added[model.analysis], "Setting", name=_MODEL + model.name, value=model.version)


def status_of(name: str, outcome: Outcome[object]) -> dict[str, object]:
    if isinstance(outcome, tuple):
        return {"status": Status.FOUND if outcome else Status.NONE_FOUND, "count": SECTIONS[name].count(outcome)}
    return {"status": Status.FAILED if isinstance(outcome, Failed) else Status.NOT_ANALYSED, "reason": outcome.reason}


def read_models(metadata: Element) -> Iterator[ModelUse]:
    for analysis, instrument in instruments(metadata, "Analysis"):
        for setting in children(instrument, "Setting"):
            if (name := text_of(setting, "name")).startswith(_MODEL):
                yield ModelUse(analysis, name.removeprefix(_MODEL), text_of(setting, "value"))


def read_failed(metadata: Element) -> tuple[str, ...]:
    return tuple(name for name, instrument in instruments(metadata, "Analysis") if _status(instrument) is Status.FAILED)


def read_reviewed(metadata: Element) -> frozenset[str]:
    marks = {name: optional_setting(each, "reviewed") for name, each in instruments(metadata, "Analysis")}
    return frozenset(name for name, mark in marks.items() if mark is not None and text_of(mark, "value") == "true")


def read_outcomes(metadata: Element, reading: Reading) -> dict[str, Outcome[object]]:
    outcomes: dict[str, Outcome[object]] = {}
    for name, instrument in instruments(metadata, "Analysis"):
        if name not in ANALYSIS_NAMES:
            raise Fault(instrument, f"there is no analysis called {name!r}")
        if name in outcomes:
            raise Fault(instrument, f"the status of {name} is given twice")
        outcomes[name] = _read_outcome(name, instrument, reading)
    if missing := [name for name in ANALYSIS_NAMES if name not in outcomes]:
        raise Fault(metadata, f"no status is given for {', '.join(missing)}")
    return outcomes


def _read_outcome(name: str, instrument: Element, reading: Reading) -> Outcome[object]:
    status, results = _status(instrument), SECTIONS[name].read(reading)
    count = SECTIONS[name].count(results)
    if bool(results) != (status is Status.FOUND):
        raise Fault(instrument, f"the status of {name} is {status}, but the document holds {count}")
    if status is Status.FAILED:
        return Failed(setting_text(instrument, "reason"))
    if status is Status.NOT_ANALYSED:
        return NotAnalysed(setting_text(instrument, "reason"))
    if (stated := setting_value(instrument, "count", whole_number)) != count:
        raise Fault(instrument, f"the count of {name} is {stated}, but the document holds {count}")
    return results


def _status(instrument: Element) -> Status:
    return setting_value(instrument, "status", Status)
