"""The programmes that a listing or a search is confined to."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from mpeg7gen.catalogue.cards import Json
from mpeg7gen.catalogue.index import Index


@dataclass(frozen=True, slots=True)
class Scope:
    facets: tuple[tuple[str, str], ...] = ()  # a programme must have them all
    programme: str | None = None  # a key

    def condition(self, record: str) -> tuple[str, list[object]]:
        """SQL that tests the expression `record`, and its parameters."""
        selects = ["SELECT record FROM facets WHERE facet = ? AND value = ?"] * len(self.facets)
        parameters: list[object] = [part for facet in self.facets for part in facet]
        if self.programme is not None:
            selects.append("SELECT id FROM records WHERE key = ?")
            parameters.append(self.programme)
        return (f"{record} IN ({' INTERSECT '.join(selects)})" if selects else "1"), parameters


def cards_of(index: Index, records: Iterable[int]) -> dict[int, Json]:
    sql = "SELECT record, card FROM pages WHERE record IN (SELECT value FROM json_each(?))"
    return {record: json.loads(card) for record, card in index.rows(sql, [json.dumps(list(records))])}
