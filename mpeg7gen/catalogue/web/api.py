"""What the pages ask the index, as JSON."""

import gzip
import os
from dataclasses import asdict, replace

from flask import Blueprint, Response, request

from mpeg7gen.catalogue.cards import Json
from mpeg7gen.catalogue.collection import ORDERS, list_programmes
from mpeg7gen.catalogue.kinds import KINDS, MomentKind
from mpeg7gen.catalogue.privacy import without_paths
from mpeg7gen.catalogue.query import parse_query
from mpeg7gen.catalogue.search import ROUND, Place, Search
from mpeg7gen.catalogue.sequences import MACHINES
from mpeg7gen.catalogue.structure import MEASURES, PRESETS, Pattern, find_sequences
from mpeg7gen.catalogue.web import arguments
from mpeg7gen.catalogue.web.site import MOST_TROUBLES, Site
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.text import clean_text

_CARDS, _MOST_CARDS = 48, 960
_RESULTS, _MOMENTS_EACH = 20, 4
_SEQUENCES = 24


def api(site: Site) -> Blueprint:
    routes, index = Blueprint("api", __name__, url_prefix="/api"), site.index

    @routes.get("/progress")
    def progress() -> Json:
        """Its generation changes whenever the collection does."""
        return dict(index.rows("SELECT generation + made AS generation, waiting, problem FROM progress")[0])

    @routes.get("/collection")
    def collection() -> Json:
        order, limit = (
            arguments.choice("order", ORDERS),
            arguments.whole_number("limit", default=_CARDS, most=_MOST_CARDS),
        )
        return list_programmes(index, arguments.scope(), order, offset=arguments.whole_number("offset"), limit=limit)

    @routes.get("/search")
    def search() -> Json:
        scope, kinds = arguments.scope(), set(map(MomentKind, arguments.choices("kind", KINDS)))
        page = Search(index, parse_query(request.args.get("q", "")), scope, kinds).page(
            Place(arguments.whole_number("round"), arguments.whole_number("offset")),
            programmes=_RESULTS,
            moments_each=ROUND if scope.programme else _MOMENTS_EACH,
        )
        following = page.following  # a round's number is too large for JavaScript's
        return {
            "results": page.results,
            "moments": page.moments,
            "programmes": page.programmes,
            "isLastRound": page.is_last_round,
            "following": following and {"round": str(following.first_id), "offset": following.offset},
        }

    @routes.get("/structure")
    def structure() -> Json:
        least, most = (
            {each: value for each in MEASURES if (value := arguments.number(f"{each}_{side}")) is not None}
            for side in ("min", "max")
        )
        pattern = Pattern(arguments.choice("machine", MACHINES), least, most)
        offset = arguments.whole_number("offset")
        return find_sequences(index, pattern, arguments.scope(), offset=offset, limit=_SEQUENCES)

    @routes.get("/presets")
    def presets() -> Json:
        """Each as the arguments of a search by structure."""
        return {
            name: {"machine": pattern.machine}
            | {f"{measure}_min": value for measure, value in pattern.least.items()}
            | {f"{measure}_max": value for measure, value in pattern.most.items()}
            for name, pattern in PRESETS.items()
        }

    @routes.get("/programmes/<key>")
    def programme(key: str) -> Response:
        [packed] = site.page(key, "programme")
        headers = {"Vary": "Accept-Encoding"}
        if not request.accept_encodings["gzip"]:
            return Response(gzip.decompress(packed), headers=headers, mimetype="application/json")
        return Response(packed, headers=headers | {"Content-Encoding": "gzip"}, mimetype="application/json")

    @routes.get("/status")
    def status() -> Json:
        refused = "FROM records WHERE refusal IS NOT NULL"
        rows = index.rows(f"SELECT name, refusal {refused} ORDER BY name LIMIT ?", [MOST_TROUBLES])
        return {
            "programmes": index.value("SELECT count(*) FROM programmes"),
            "refusedCount": index.value(f"SELECT count(*) {refused}"),
            "refused": [{"name": clean_text(os.fsdecode(name)), "reason": reason} for name, reason in rows],
            **progress(),
            **_ingest(site),
        }

    return routes


def _ingest(site: Site) -> Json:
    def shown(message: str) -> str:
        return clean_text(without_paths(site.hide_locations(message)))

    try:
        status = site.ingest_status()
    except FileError as error:
        return {"ingest": None, "ingestProblem": shown(error.reason)}
    if status is None:
        return {"ingest": None}
    troubles = [
        asdict(each) | {"name": shown(each.name), "reason": shown(each.reason), "time": each.time.isoformat()}
        for each in status.troubles
    ]
    last_scan = status.last_scan and status.last_scan.isoformat()
    return {"ingest": asdict(replace(status, troubles=())) | {"troubles": troubles, "last_scan": last_scan}}
