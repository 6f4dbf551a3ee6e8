"""Finding moments by their words.

A common word has too many to rank. So the moments are taken in rounds, titles and new programmes first, and the
programmes are ranked within each round. The work then depends little on the word, and every moment can be reached.
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from mpeg7gen.catalogue.cards import Json
from mpeg7gen.catalogue.index import Index
from mpeg7gen.catalogue.kinds import KINDS, MomentKind
from mpeg7gen.catalogue.moments import KIND_SQL, LAST_ID, RECORD_SQL, ids_of, kind_of, record_of
from mpeg7gen.catalogue.query import Query
from mpeg7gen.catalogue.scope import Scope, cards_of
from mpeg7gen.catalogue.snippets import snippet_of

ROUND = 2000  # moments
_WEIGHTS = {MomentKind.TITLE: 8, MomentKind.HEADLINE: 5, MomentKind.KEYWORD: 3, MomentKind.ANNOTATION: 3}
_FULL_PAGE = 12  # moments, which a few programmes share among them
_AT_A_TIME = 100  # programmes
_USUAL_WEIGHT, _IN_ORDER_FACTOR = 2, 3


@dataclass(frozen=True, slots=True)
class Place:
    """Where a page of results begins."""

    first_id: int = 0  # of its round
    offset: int = 0  # programmes


@dataclass(frozen=True, slots=True)
class Page:
    results: list[Json]  # each a programme's card, its number of moments, and the best of them in order of time
    moments: int  # in this round
    programmes: int
    is_last_round: bool
    following: Place | None


@dataclass(frozen=True, slots=True)
class Search:
    index: Index
    query: Query
    scope: Scope = Scope()  # noqa: RUF009
    kinds: Collection[MomentKind] = ()  # empty: all

    def page(self, place: Place, *, programmes: int, moments_each: int) -> Page:
        with self.index.transaction():
            ids, last_id = self._round(place.first_id)
            weights = self._weights(ids)
            by_record = defaultdict[int, list[int]](list)
            for moment_id in sorted(ids, key=weights.__getitem__, reverse=True):
                by_record[record_of(moment_id)].append(moment_id)

            def merit(record: int) -> tuple[float, int]:
                return weights[by_record[record][0]] + math.log2(len(by_record[record])), record

            stop = place.offset + programmes
            shown = sorted(by_record, key=merit, reverse=True)[place.offset : stop]
            cards = cards_of(self.index, shown)
            results = [
                {
                    "programme": cards[record],
                    "count": len(by_record[record]),
                    "moments": self._moments(
                        _varied(by_record[record], weights)[: max(moments_each, _FULL_PAGE // len(shown))]
                    ),
                }
                for record in shown
            ]
        next_round = Place(last_id + 1) if last_id < LAST_ID else None
        following = Place(place.first_id, stop) if stop < len(by_record) else next_round
        return Page(results, len(ids), len(by_record), next_round is None, following)

    def results(self) -> Iterator[Json]:
        """Those of every page, each with all its moments."""
        place: Place | None = Place()
        while place:
            page = self.page(place, programmes=_AT_A_TIME, moments_each=2 * ROUND)
            yield from page.results
            place = page.following

    def _round(self, first_id: int) -> tuple[list[int], int]:
        """The moments from `first_id` on, and the id up to which there are no others."""
        if not self.query.terms:
            return [], LAST_ID
        ids, last_id = self._matching("words", first_id - 1, LAST_ID)  # a seam needs to know both its lines
        if self.query.may_cross_lines:
            seams, last_id = self._matching("seams", first_id, last_id)
            lines = set(ids)
            ids += [seam for seam in seams if seam - 1 not in lines and seam + 1 not in lines]
        return sorted(each for each in ids if first_id <= each <= last_id), last_id

    def _matching(self, table: str, first_id: int, last_id: int) -> tuple[list[int], int]:
        """The ids may run on past the round's end, which is given with them."""
        condition, parameters = self.scope.condition(RECORD_SQL)
        if self.kinds:
            condition += f" AND {KIND_SQL} IN ({', '.join(str(KINDS.index(kind)) for kind in self.kinds)})"
        sql = f"SELECT rowid FROM {table}(?) WHERE rowid BETWEEN ? AND ? AND {condition} ORDER BY rowid LIMIT ?"
        ids: list[int] = []
        for part in self._ranges():
            bounds = max(first_id, part.start), min(last_id, part.stop - 1)
            ids += self.index.column(sql, [self.query.expression, *bounds, *parameters, ROUND + 1 - len(ids)])
        if len(ids) <= ROUND:
            return ids, last_id
        # A round ends between two programmes, unless one alone fills it.
        start = next(part.start for part in ids_of(record_of(ids[-1])) if ids[-1] in part)
        return ids, (start if start > ids[0] else ids[-1]) - 1

    def _ranges(self) -> tuple[range, ...]:
        if self.scope.programme is None:
            return (range(LAST_ID + 1),)
        record = self.index.value("SELECT id FROM records WHERE key = ?", [self.scope.programme])
        return ids_of(record) if record else ()

    def _weights(self, ids: list[int]) -> dict[int, int]:
        weights = {each: _WEIGHTS.get(kind_of(each), _USUAL_WEIGHT) for each in ids}
        if len(self.query.terms) > 1:
            sql = "SELECT moments.id FROM json_each(?) JOIN moments ON moments.id = value WHERE instr(' ' || tokens, ?)"
            for each in self.index.column(sql, [json.dumps(ids), f" {self.query.in_order}"]):
                weights[each] *= _IN_ORDER_FACTOR
        return weights

    def _moments(self, ids: list[int]) -> list[Json]:
        sql = "SELECT moments.* FROM json_each(?) JOIN moments ON moments.id = value ORDER BY start, moments.id"
        return [
            {
                "kind": kind_of(row["id"]).value,
                "start": row["start"],
                "end": row["end"],
                "picture": row["picture"],
                "snippet": snippet_of(row["text"], self.query),
            }
            for row in self.index.rows(sql, [json.dumps(ids)])
        ]


def _varied(ids: list[int], weights: dict[int, int]) -> list[int]:
    """Best first, where each moment counts for less the more of its kind come before it."""
    seen, worth = Counter[MomentKind](), {}
    for each in ids:
        seen[kind := kind_of(each)] += 1
        worth[each] = weights[each] / math.sqrt(seen[kind])
    return sorted(ids, key=worth.__getitem__, reverse=True)
