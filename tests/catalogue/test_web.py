"""What the server gives, and what it keeps to itself."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from lxml import etree

from mpeg7gen.catalogue.index import key_of
from mpeg7gen.catalogue.privacy import without_paths
from mpeg7gen.catalogue.web.guard import Guard
from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.exports import EXPORTS
from mpeg7gen.model.description import Failed, ModelUse
from mpeg7gen.model.genres import Genre
from mpeg7gen.model.ingest_status import FileTrouble, IngestStatus
from tests.catalogue.archive import saying
from tests.descriptions import full_description

TOKEN = "a token für tests"


def titles(answer):
    return [each["title"] for each in answer.json["programmes"]]


def test_facets_count_and_narrow_the_collection(archive):
    archive.put("news/1999/a", full_description(title="Part 10"))
    archive.put("news/b", saying("ferry", title="part 9", genres=(Genre("sport", 0.6),)))
    archive.put("c", saying(*["ferry"] * 70, title="Épilogue"))
    client = archive.client()
    everything = client.get("/api/collection?order=title")
    assert titles(everything) == ["Épilogue", "part 9", "Part 10"]
    facets = everything.json["facets"]
    assert facets["genre"] == [["news", 1], ["sport", 1]]
    assert facets["length"] == [["under 1 min", 2], ["1 to 5 min", 1]]
    assert facets["folder"] == [["news", 2]]
    assert client.get("/api/collection?folder=news").json["facets"]["folder"] == [["news/1999", 1]]
    assert titles(client.get("/api/collection?folder=news&holds=transcript&holds=news+stories")) == ["Part 10"]
    assert titles(client.get("/api/collection?order=title&offset=1&limit=1")) == ["part 9"]


def test_a_programmes_page_needs_only_the_index(archive):
    key = archive.put("a", full_description())
    client = archive.client()
    archive.xml("a").unlink()
    programme = client.get(f"/api/programmes/{key}").json
    assert programme["tracks"]["shots"][1] == [4, 7, "anchor", 0.87]
    assert all(programme["tracks"].values())
    assert programme["stories"][0]["headline"] == "New ferry enters service"


@pytest.mark.parametrize(
    "path",
    [
        "/api/collection?offset=-1",
        "/api/collection?offset=" + "9" * 30,
        "/api/collection?limit=100000",
        "/api/collection?order=record;--",
        "/api/search?q=a&kind=nothing",
        "/api/search?q=a&round=x",
        "/api/search?q=" + "a" * 501,
        "/api/structure?machine=nothing",
        "/api/structure?speech_min=nan",
    ],
)
def test_a_wrong_argument_gets_a_message(archive, path):
    answer = archive.client().get(path)
    assert answer.status_code == 400 and answer.json["error"]


def test_only_a_programmes_own_pictures_are_served(archive, tmp_path):
    description = full_description()
    key = archive.put("a", description, pictures=True)
    archive.put("b", description, pictures=True)
    assets, name = archive.folder / "a.assets", description.keyframes[0].image.name
    (tmp_path / "outside.jpg").write_text("private")
    (assets / "link.jpg").symlink_to(tmp_path / "outside.jpg")
    (assets / "up").symlink_to(tmp_path)
    (assets / "page.html").write_text("<p>")
    (assets / "a.pbcore.xml").write_text("<a/>")
    client = archive.client()
    picture = client.get(f"/programmes/{key}/assets/{name}", buffered=True)
    assert (picture.mimetype, picture.data) == ("image/jpeg", (assets / name).read_bytes())
    for wrong in (
        "link.jpg", "up/outside.jpg", "page.html", "a.pbcore.xml", f"../b.assets/{name}", "../../outside.jpg",
        "%2e%2e/%2e%2e/outside.jpg", f"%2f{tmp_path}/outside.jpg", "%00.jpg", "x" * 5000 + ".jpg",
    ):  # fmt: skip
        assert client.get(f"/programmes/{key}/assets/{wrong}", follow_redirects=True).status_code == 404, wrong


@pytest.mark.parametrize(
    ("wanted", "status", "part"),
    [("2-5", 206, slice(2, 6)), ("7-", 206, slice(7, None)), ("-3", 206, slice(-3, None)), ("99999-", 416, None)],
)
def test_files_are_served_in_parts(archive, wanted, status, part):
    key = archive.put("a", full_description(), pictures=True)
    url, headers = f"/programmes/{key}/assets/summary-4567abcd.mp4", {"Range": f"bytes={wanted}"}
    answer = archive.client().get(url, headers=headers, buffered=True)
    assert answer.status_code == status
    assert not part or answer.data == (archive.folder / "a.assets/summary-4567abcd.mp4").read_bytes()[part]


def test_every_export_is_offered_and_nothing_tells_a_storage_path(archive, tmp_path):
    description = full_description(faces=Failed("/archive/my models/faces.npz: it is damaged"))
    provenance = replace(description.provenance, models=(ModelUse("speech", "/archive/whisper", "1"),))
    key = archive.put('Año "1"\n.mxf', replace(description, provenance=provenance))
    now = datetime(2026, 1, 1, tzinfo=UTC)
    trouble = FileTrouble("b.mxf", "/archive/in box/b.mxf: the file is truncated", 3, now, True)
    client = archive.client(ingest_status=lambda: IngestStatus(1, 0, 5, 0, 1, (trouble,), now))
    formats = [each["name"] for each in client.get("/api/downloads").json["formats"]]
    assert formats == ["mpeg7", *EXPORTS]
    downloads = {name: client.get(f"/programmes/{key}/downloads/{name}") for name in formats}
    pages = [client.get(f"/api/{path}") for path in ("status", "collection", f"programmes/{key}", "search?q=ferry")]
    for answer in (*downloads.values(), *pages):
        assert answer.status_code == 200
        assert "/archive" not in answer.text and str(tmp_path) not in answer.text, answer.request.path
    assert pages[0].json["ingest"]["troubles"][0]["reason"] == "b.mxf: the file is truncated"
    assert "UTF-8''A%C3%B1o%20%221%22%20.mxf.vtt" in downloads["vtt"].headers["Content-Disposition"]
    assert downloads["csv"].data == EXPORTS["csv"].render(description)
    again = mpeg7.read(tmp_path / "a.xml", downloads["mpeg7"].data)
    assert (again.master.uri, again.stories, again.keyframes) == ("a.mxf", description.stories, description.keyframes)
    archive.xml('Año "1"\n.mxf').unlink()
    gone = client.get(f"/programmes/{key}/downloads/csv")
    assert gone.status_code == 404 and str(tmp_path) not in gone.text


@pytest.mark.parametrize("place", ["/vault/x/a.mxf", r"D:\vault\a.mxf", r"\\vault\x\a.mxf", "s3://vault/a.mxf"])
def test_another_systems_mpeg7_is_downloaded_without_its_paths(archive, place):
    uri = "<MediaLocator><MediaUri>https://m.example/a.mp4?key=vault</MediaUri></MediaLocator>"
    video = f'<Video>{uri}<Source from="{place}">{place}</Source><Name>File: 1/2</Name><!-- of {place} --></Video>'
    (archive.folder / "a.xml").write_text(f"<Mpeg7><MultimediaContent>{video}</MultimediaContent></Mpeg7>")
    client = archive.client()
    texts = [client.get(f"/programmes/{key_of('a.xml')}/downloads/{name}").text for name in ("mpeg7", "pbcore", "json")]
    assert ["a.mp4" in text and "vault" not in text for text in texts] == [True] * 3
    assert "File: 1/2" in texts[0]


def test_the_mpeg7_download_keeps_what_a_cataloguer_added(archive):
    key = archive.put("a", full_description())
    archive.xml("a").write_text(archive.xml("a").read_text().replace("</Mpeg7>", "<!-- checked --></Mpeg7>"))
    assert etree.fromstring(archive.client().get(f"/programmes/{key}/downloads/mpeg7").data)[-1].text == " checked "


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("[Errno 2] No such file: '/mnt/a b/c.mxf'", "[Errno 2] No such file: 'c.mxf'"),
        ("s3://bucket/in/c.mxf: denied", "c.mxf: denied"),
        (r"cannot open C:\films\c.mxf", "cannot open c.mxf"),
        ("30000/1001 frames, sound and/or picture, 1 / 2", "30000/1001 frames, sound and/or picture, 1 / 2"),
    ],
)
def test_paths_are_cut_down_to_their_names(message, shown):
    assert without_paths(message) == shown


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("127.0.0.1", 200),
        ("[::1]:8000", 200),
        ("catalogue.test", 200),
        ("rebound.test:8000", 403),
        ("localhost.rebound.test", 403),
        ("127.0.0.1.rebound.test", 403),
    ],
)
def test_without_a_token_only_our_own_names_are_answered(archive, host, status):
    client = archive.client(guard=Guard(public_host="catalogue.test"))
    assert client.get("/api/collection", headers={"Host": host}).status_code == status


def test_other_sites_may_link_but_not_fetch(archive):
    client, elsewhere = archive.client(), {"Sec-Fetch-Site": "cross-site"}
    page = client.get("/", headers=elsewhere | {"Sec-Fetch-Dest": "document"})
    assert page.status_code == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert client.get("/api/collection", headers=elsewhere | {"Sec-Fetch-Dest": "image"}).status_code == 403


def test_with_a_token_every_route_needs_it_and_none_writes(archive):
    key = archive.put("a", full_description())
    client = archive.client(guard=Guard(TOKEN))
    routes = client.application.url_map
    for rule in routes.iter_rules():
        path = routes.bind("").build(
            rule.endpoint, {"key": key, "number": 0} | dict.fromkeys(rule.arguments - {"key", "number"}, "x")
        )
        if rule.endpoint not in ("static", "sign_in"):
            assert client.get(path).status_code == 401, path
            assert client.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401
            assert path.startswith("/oai") or client.post(path, auth=("anyone", TOKEN)).status_code == 405
    assert client.get("/api/collection", auth=("anyone", TOKEN)).status_code == 200
    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 401
    cookie = client.post("/sign-in", data={"token": TOKEN}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "token" not in cookie
    assert client.get("/api/collection").status_code == 200


@pytest.mark.parametrize("token", ["plain-token", "c2VjcmV0IHRva2Vu==", "a=b+c/d"])
def test_any_token_passes_as_a_bearer(archive, token):
    client = archive.client(guard=Guard(token))
    assert client.get("/api/progress", headers={"Authorization": f"Bearer {token}"}).status_code == 200
