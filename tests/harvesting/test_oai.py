"""OAI-PMH, with a real harvester and the protocol's schema."""

import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from sickle import Sickle
from werkzeug.serving import make_server

from mpeg7gen.catalogue.following import update_index
from mpeg7gen.catalogue.index import Index
from mpeg7gen.catalogue.oai import provider
from mpeg7gen.catalogue.web.app import create_app
from mpeg7gen.catalogue.web.guard import Guard
from mpeg7gen.catalogue.web.site import Site
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.formats.mpeg7 import write
from mpeg7gen.model.description import Failed
from mpeg7gen.model.errors import FileError
from mpeg7gen.storage import open_store
from tests.descriptions import full_description
from tests.schemas import official

NAMES = ("a", "news/b", "news/2027/c", "news/2027/d", "café & co:/e")
TOKEN = "a made-up token for this test"


@dataclass
class Repository:
    dest: Path
    site: Site
    app: object
    schema: etree.XMLSchema

    def update(self):
        update_index(self.site.index, self.site.store)

    def get(self, query):
        return self.app.test_client().get("/oai", query_string=query, auth=("harvester", TOKEN))

    def ask(self, query, xpath):
        reply = self.get(query)
        assert reply.status_code == 200
        assert b"/archive/" not in reply.data
        assert str(self.dest).encode() not in reply.data
        root = etree.fromstring(reply.data)
        self.schema.assertValid(root)
        return root.xpath(xpath, namespaces={"o": provider.NAMESPACE, "m": "urn:mpeg:mpeg7:schema:2004"})


@pytest.fixture
def repository(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(provider, "PAGE_RECORDS", 2)
    dest = tmp_path / "dest"
    for name in NAMES:
        failed = Failed("/archive/models/faces.npz: cannot be read")
        write(full_description(title=name, objects=failed), dest / f"{name}.mpeg7.xml")
    (dest / "older.xml").write_bytes(EXPORTS["opencast"].render(full_description()))
    store = open_store(str(dest))
    site = Site(Index(tmp_path / "state", store.location), store)
    made = Repository(dest, site, create_app(site, Guard(TOKEN, None)), official(shared, "oai/oai-all.xsd"))
    made.update()
    return made


@pytest.fixture(params=["GET", "POST"])
def harvester(repository, request):
    server = make_server("127.0.0.1", 0, repository.app)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield Sickle(f"http://127.0.0.1:{server.port}/oai", http_method=request.param, auth=("harvester", TOKEN))
    server.shutdown()


def titles(records):
    return sorted(record.metadata["title"][0] for record in records)


def test_a_harvester_collects_everything_by_all_six_verbs(harvester):
    assert harvester.Identify().deletedRecord == "transient"
    assert [each.metadataPrefix for each in harvester.ListMetadataFormats()] == ["oai_dc", "mpeg7", "pbcore", "ebucore"]
    assert titles(harvester.ListRecords(metadataPrefix="oai_dc")) == sorted([*NAMES, "a.mxf"])
    sets = {each.setName: each.setSpec for each in harvester.ListSets()}
    assert sets == {"café & co:": "caf~C3~A9~20~26~20co~3A", "news": "news", "news/2027": "news:2027"}
    assert titles(harvester.ListRecords(metadataPrefix="oai_dc", set="news")) == sorted(NAMES[1:4])
    (header,) = harvester.ListIdentifiers(metadataPrefix="oai_dc", set=sets["café & co:"])
    assert titles([harvester.GetRecord(identifier=header.identifier, metadataPrefix="oai_dc")]) == [NAMES[4]]


@pytest.mark.parametrize("verb", ["ListRecords", "ListIdentifiers"])
@pytest.mark.parametrize(("prefix", "count"), [("oai_dc", 6), ("mpeg7", 5), ("pbcore", 6), ("ebucore", 6)])
def test_every_page_is_valid_and_only_the_last_token_is_empty(repository, verb, prefix, count):
    query, seen = {"verb": verb, "metadataPrefix": prefix}, []
    for cursor in (0, 2, 4):
        *identifiers, token = repository.ask(query, "//o:header/o:identifier | //o:resumptionToken")
        assert (token.get("cursor"), token.text is None) == (str(cursor), cursor == 4)
        seen += [each.text for each in identifiers]
        query = {"verb": verb, "resumptionToken": token.text}
    assert len(set(seen)) == len(seen) == count


def test_references_and_pictures_in_mpeg7_records_lead_somewhere(repository):
    query = "verb=ListRecords&metadataPrefix=mpeg7&set=news:2027"
    assert repository.ask(query, "//o:resumptionToken") == []
    references = repository.ask(query, "//m:Relation/@target | //m:SourceID/text()")
    assert references
    assert {each.removeprefix("#") for each in references} <= set(repository.ask(query, "//@id"))
    picture = repository.ask(query, "//m:VideoSegment//m:MediaUri/text()")[0]
    assert repository.app.test_client().get(picture, auth=("harvester", TOKEN)).data == b"picture 50"


def test_harvesting_by_date_gives_just_the_changes_and_deletions(repository):
    time.sleep(1.05 - time.time() % 1)
    (now,) = repository.ask("verb=Identify", "//o:responseDate/text()")
    since = f"verb=ListIdentifiers&metadataPrefix=oai_dc&from={now}"
    assert repository.ask(since, "//o:error/@code") == ["noRecordsMatch"]
    write(full_description(title="changed"), repository.dest / "a.mpeg7.xml")
    (repository.dest / "news/b.mpeg7.xml").unlink()
    repository.update()
    assert sorted(each.get("status", "") for each in repository.ask(since, "//o:header")) == ["", "deleted"]
    (gone,) = repository.ask(since, "//o:header[@status]/o:identifier/text()")
    record = {"verb": "GetRecord", "metadataPrefix": "pbcore", "identifier": gone}
    assert repository.ask(record, "//o:header/@status | //o:metadata") == ["deleted"]
    today = f"verb=ListIdentifiers&metadataPrefix=oai_dc&until={datetime.now(UTC):%Y-%m-%d}"
    assert repository.ask(today, "//@completeListSize") == ["6"]


@pytest.mark.parametrize("leaves_an_empty_folder", [False, True])
def test_a_destination_out_of_reach_deletes_nothing(repository, leaves_an_empty_folder):
    shutil.rmtree(repository.dest)
    if leaves_an_empty_folder:
        repository.dest.mkdir()
    with suppress(FileError):
        repository.update()
    assert repository.ask("verb=ListIdentifiers&metadataPrefix=oai_dc", "//@status | //@completeListSize") == ["6"]
    reply = repository.get("verb=ListRecords&metadataPrefix=oai_dc")
    assert (reply.status_code, reply.headers["Retry-After"]) == (503, "30")


def test_each_mistake_has_its_error(repository):
    listing = "verb=ListRecords&metadataPrefix=oai_dc"
    for query, code in {
        "": "badVerb",
        "verb=identify": "badVerb",
        "verb=Identify&verb=Identify": "badVerb",
        "verb=Identify&set=news": "badArgument",
        "verb=ListRecords": "badArgument",
        f"{listing}&set=a&set=a": "badArgument",
        f"{listing}&from=2027-02-30": "badArgument",
        f"{listing}&from=2020-01-01&until=2030-01-01T00:00:00Z": "badArgument",
        f"{listing}&from=2030-01-01&until=2020-01-01": "badArgument",
        f"{listing}&resumptionToken=x": "badArgument",
        f"{listing}&until=2000-01-01": "noRecordsMatch",
        f"{listing}&set=sport": "noRecordsMatch",
        "verb=ListRecords&metadataPrefix=marc": "cannotDisseminateFormat",
        "verb=ListRecords&resumptionToken=x": "badResumptionToken",
        "verb=ListSets&resumptionToken=x": "badResumptionToken",
        "verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:other.example:1": "idDoesNotExist",
        "verb=ListMetadataFormats&identifier=none": "idDoesNotExist",
    }.items():
        assert repository.ask(query, "//o:error/@code") == [code], query
        if code in ("badVerb", "badArgument"):
            assert repository.ask(query, "//o:request/@*") == []


names = st.sampled_from(["metadataPrefix", "identifier", "set", "from", "until", "resumptionToken"])
values = st.sampled_from(["oai_dc", "2027-01-01", "0001-01-01", "9999-12-31T23:59:59Z", "W10", "a:b"]) | st.text()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["ListRecords", "GetRecord", "ListMetadataFormats", "ListSets"]), st.dictionaries(names, values))
def test_any_request_gets_a_valid_reply(repository, verb, arguments):
    assert len(repository.ask({"verb": verb, **arguments}, f"/*/o:error | /*/o:{verb}")) == 1
