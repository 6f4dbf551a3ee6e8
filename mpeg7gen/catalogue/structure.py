"""The search by structure: one state machine's sequences, filtered (Lehane et al., 2007, section 4.3)."""

import json
from dataclasses import dataclass

from mpeg7gen.catalogue.cards import Json
from mpeg7gen.catalogue.index import Index
from mpeg7gen.catalogue.scope import Scope, cards_of
from mpeg7gen.model.scenes import Machine

MEASURES = ("speech", "music", "camera", "motion", "cutting", "repetition", "shots")


@dataclass(frozen=True, slots=True)
class Pattern:
    machine: str
    least: dict[str, float]  # by measure
    most: dict[str, float]


# After the rules of the paper's section 4.2, as far as bounds that must all hold can say them.
PRESETS = {
    "dialogue": Pattern(Machine.SPEECH, least={"repetition": 30}, most={"camera": 50}),
    "exciting": Pattern(Machine.HIGH_MOTION, least={"shots": 5}, most={"repetition": 50}),
    "montage": Pattern(Machine.NON_SPEECH, least={"music": 50}, most={"repetition": 65, "motion": 3}),
}


def find_sequences(index: Index, pattern: Pattern, scope: Scope, *, offset: int, limit: int) -> Json:
    """The longest first. One that lacks a measure is left out by any bound on it."""
    condition, parameters = scope.condition("record")
    for comparison, bounds in ((">=", pattern.least), ("<=", pattern.most)):
        for measure in MEASURES:
            if measure in bounds:
                condition += f" AND {measure} {comparison} ?"
                parameters.append(bounds[measure])
    source, parameters = f"FROM sequences WHERE {condition} AND machine = ?", [*parameters, pattern.machine]
    with index.transaction():
        total = index.value(f"SELECT count(*) {source}", parameters)
        rows = index.rows(
            f"SELECT * {source} ORDER BY end - start DESC, record, start LIMIT ? OFFSET ?", [*parameters, limit, offset]
        )
        cards = cards_of(index, {row["record"] for row in rows})
    sequences = [
        {name: row[name] for name in ("start", "end", *MEASURES)}
        | {"programme": cards[row["record"]], "pictures": json.loads(row["pictures"])}
        for row in rows
    ]
    return {"total": total, "sequences": sequences}
