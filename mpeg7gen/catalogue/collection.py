"""The collection as cards, with the facets that narrow it."""

from collections import defaultdict

from mpeg7gen.catalogue.cards import LENGTHS, Json
from mpeg7gen.catalogue.index import Index
from mpeg7gen.catalogue.scope import Scope, cards_of

ORDERS = {"newest": "record DESC", "title": "title, record", "longest": "duration DESC", "shortest": "duration"}
_MOST_VALUES = 200  # of one facet


def list_programmes(index: Index, scope: Scope, order: str, *, offset: int, limit: int) -> Json:
    condition, parameters = scope.condition("record")
    source = f"FROM programmes WHERE {condition}"
    with index.transaction():
        [(total, duration)] = index.rows(f"SELECT count(*), total(duration) {source}", parameters)
        sql = f"SELECT record {source} ORDER BY {ORDERS[order]} LIMIT ? OFFSET ?"
        records = index.column(sql, [*parameters, limit, offset])
        cards = cards_of(index, records)
        facets = _facets(index, scope)
    return {"total": total, "duration": duration, "programmes": [cards[each] for each in records], "facets": facets}


def _facets(index: Index, scope: Scope) -> dict[str, list[tuple[str, int]]]:
    """Each facet's values with their counts. Of the folders, only those just inside the chosen one."""
    condition, parameters = scope.condition("+record")  # the + keeps SQLite reading in the order of the groups
    inside = max((value for facet, value in scope.facets if facet == "folder"), key=len, default="")
    facets = defaultdict[str, list[tuple[str, int]]](list)
    sql = f"SELECT facet, value, count(*) FROM facets WHERE {condition} GROUP BY facet, value"
    for facet, value, count in index.rows(sql, parameters):
        if facet != "folder" or value.rpartition("/")[0] == inside:
            facets[facet].append((value, count))
    for facet, values in facets.items():
        if facet == "length":
            values.sort(key=lambda pair: LENGTHS[pair[0]])
        elif facet != "folder" or len(values) > _MOST_VALUES:
            values.sort(key=lambda pair: -pair[1])
    return {facet: values[:_MOST_VALUES] for facet, values in facets.items()}
