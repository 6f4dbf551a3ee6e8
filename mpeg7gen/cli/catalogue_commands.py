"""`serve` and `search`, which read a destination's descriptions through its index."""

import json
import os
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, urlsplit

import click

from mpeg7gen.catalogue.kinds import MomentKind
from mpeg7gen.catalogue.oai.repository import Repository
from mpeg7gen.cli.console import Console
from mpeg7gen.cli.state_option import STATE_OPTION
from mpeg7gen.cli.value_types import LocalPath, Seconds
from mpeg7gen.model.errors import FileError, SettingsError
from mpeg7gen.storage import Store, is_bucket, open_store

if TYPE_CHECKING:
    from mpeg7gen.catalogue.index import Index

_SHORT_TOKEN = 16
_PATIENCE_SECONDS = 30  # for another process to finish bringing the index up to date
_FOLDER_SECONDS, _BUCKET_SECONDS, _LEAST_SECONDS = 2, 30, 0.1  # between two listings


def _store(_context: click.Context, option: click.Parameter, location: str | None) -> Store | None:
    if location is None:
        return None
    if not is_bucket(location) and not (folder := LocalPath().convert(location, option, None)).is_dir():
        raise FileError(location, "it is not a folder" if os.path.lexists(folder) else "there is no such folder")
    return open_store(location)


def _public_url(_context: click.Context, _option: click.Parameter, url: str | None) -> SplitResult | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.query:
        raise click.BadParameter("give a scheme and a host alone, such as https://catalogue.example.org")
    return parts


@click.command(params=[STATE_OPTION])
@click.argument("store", metavar="DEST", callback=_store)
@click.option(
    "--media", metavar="SOURCE", callback=_store, help="The folder or s3:// prefix of the masters, to play them."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but a loopback address needs a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--token", envvar="MPEG7GEN_TOKEN", help="What visitors must know.  [default: $MPEG7GEN_TOKEN]")
@click.option("--public-url", metavar="URL", callback=_public_url, help="Where a proxy offers the catalogue.")
@click.option(
    "--scan-interval",
    type=Seconds(),
    help=f"How often to look for changes in DEST.  [default: {_FOLDER_SECONDS}, or {_BUCKET_SECONDS} on S3]",
)
@click.option("--repository-name", default=Repository().name, help="The archive's name, for harvesters.")
@click.option("--repository-domain", default=Repository().domain, help="Its domain, part of each OAI identifier.")
@click.option("--admin-email", default=Repository().admin_email, help="Where harvesters can report a fault.")
@click.pass_obj
def serve(
    console: Console,
    /,
    store: Store,
    media: Store | None,
    host: str,
    port: int,
    token: str | None,
    public_url: SplitResult | None,
    scan_interval: float | None,
    repository_name: str,
    repository_domain: str,
    admin_email: str,
    state: Path,
) -> None:
    """Offer the descriptions in DEST as web pages.

    They can be browsed, searched and harvested. Prints the address, and runs until Ctrl-C.
    """
    from mpeg7gen.catalogue.follower import following
    from mpeg7gen.catalogue.index import Index
    from mpeg7gen.catalogue.web.app import create_app
    from mpeg7gen.catalogue.web.guard import Guard, is_loopback
    from mpeg7gen.catalogue.web.server import address_of, answer_for_ever, listen
    from mpeg7gen.catalogue.web.site import MOST_TROUBLES, Site
    from mpeg7gen.ingest.status import read_status

    token = (token or "").strip() or None
    if not token and not is_loopback(host):
        raise SettingsError(f"others could reach the catalogue on {host!r}; set MPEG7GEN_TOKEN or give --token")
    if token and len(token) < _SHORT_TOKEN:
        console.note(f"a token of fewer than {_SHORT_TOKEN} characters can be guessed")
    if scan_interval is None:
        scan_interval = _BUCKET_SECONDS if is_bucket(store.location) else _FOLDER_SECONDS
    repository = Repository(repository_name, repository_domain, admin_email)
    status = partial(read_status, state, store.location, troubles=MOST_TROUBLES)
    site = Site(Index(state, store.location), store, media, status, repository)
    app = create_app(site, Guard(token, public_url.hostname if public_url else None))
    with listen(host, port) as listener, following(state, store.location, max(scan_interval, _LEAST_SECONDS)):
        console.result(address_of(listener))
        try:
            next(store.entries(".xml"), None)
        except FileError as error:  # it may be back soon, and the index can answer until then
            console.note(str(error))
        answer_for_ever(app, listener, scheme=public_url.scheme if public_url else "http")


@click.command(params=[STATE_OPTION])
@click.argument("store", metavar="DEST", callback=_store)
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--kind",
    "kinds",
    type=click.Choice([kind.value for kind in MomentKind], case_sensitive=False),
    multiple=True,
    help="Search only this. May be repeated.",
)
@click.option("--limit", type=click.IntRange(0, 10**9), default=200, show_default=True, help="Moments; 0 for all.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
@click.pass_obj
def search(
    console: Console,
    /,
    store: Store,
    words: tuple[str, ...],
    kinds: tuple[str, ...],
    limit: int,
    as_json: bool,
    state: Path,
) -> None:
    """Find the moments in DEST's descriptions that hold all the WORDS.

    Case and accents do not matter. '"Words in quotation marks"' must follow each other, and harb* finds harbour.
    """
    import sqlite3

    from mpeg7gen.catalogue.index import Index
    from mpeg7gen.catalogue.query import parse_query
    from mpeg7gen.catalogue.search import Search

    query = parse_query(" ".join(words))
    with closing(Index(state, store.location)) as index:
        try:
            _catch_up(console, index, store)
            results = Search(index, query, kinds=set(map(MomentKind, kinds))).results()
            found = (_moment(each["programme"], moment) for each in results for moment in each["moments"])
            moments = list(islice(found, limit or None))
            has_more = next(found, None) is not None
            is_empty = not index.value("SELECT count(*) FROM programmes")
        except sqlite3.Error as error:
            raise index.fault(error) from error
    if as_json:
        console.data(f"{json.dumps(moments, indent=2)}\n".encode())
    else:
        for line in _lines(moments):
            console.result(line)
    if has_more:
        console.note(f"these are the first {limit} moments; --limit 0 gives all")
    elif not moments:
        console.note(f"{store.location}: has no descriptions to search" if is_empty else "nothing was found")


def _catch_up(console: Console, index: "Index", store: Store) -> None:
    from mpeg7gen.catalogue.following import update_index

    with index.turn(patience=_PATIENCE_SECONDS) as is_ours:
        if not is_ours:
            console.note("another process is still indexing, so the newest descriptions may be missing")
            return
        console.start(store.location, 0)
        update = update_index(index, store, partial(console.progress, "indexing"))
    for refusal in update.refused:
        console.note(f"left out {refusal}")
    if update.problem:
        console.problem(f"{store.location}: the results may be out of date: {update.problem}")


def _moment(card: dict[str, Any], moment: dict[str, Any]) -> dict[str, Any]:
    return {
        "description": card["description"],
        "title": card["title"],
        "kind": moment["kind"],
        "start": moment["start"],
        "end": moment["end"],
        "snippet": "".join(moment["snippet"]),
        "matches": moment["snippet"][1::2],
        "link": f"/programmes/{card['key']}?t={moment['start']}",
    }


def _lines(moments: list[dict[str, Any]]) -> Iterator[str]:
    """Each stands alone, for grep and cut."""
    for moment in moments:
        minutes, seconds = divmod(int(moment["start"]), 60)
        time = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        yield f"{moment['description']}  {time}  {moment['kind']}: {moment['snippet']}"


COMMANDS: list[click.Command] = [serve, search]
