"""The six verbs."""

import os
import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from lxml import etree

from mpeg7gen.catalogue.oai.arguments import TOKEN, ProtocolError, Request, read_request
from mpeg7gen.catalogue.oai.metadata import FORMATS, metadata_of, prefixes_for
from mpeg7gen.catalogue.oai.repository import Repository
from mpeg7gen.catalogue.records import Record, Records, Selection
from mpeg7gen.formats.exports.xml_tree import new_root, put
from mpeg7gen.formats.mpeg7.elements import Element
from mpeg7gen.model.description import Description

NAMESPACE = "http://www.openarchives.org/OAI/2.0/"
PAGE_RECORDS = 100
_PAGE_SECONDS_OF_MEDIA = 2 * 3600  # keeps a page of long programmes to some megabytes


class Provider:
    def __init__(self, records: Records, repository: Repository, site_url: str) -> None:
        self._records, self._repository, self._site_url = records, repository, site_url.rstrip("/")
        self._identifier_start = f"oai:{repository.domain}:"

    def answer(self, pairs: Sequence[tuple[str, str]]) -> bytes:
        """Raises `FileError` if a description cannot be read now: a reply without it would hide it for good."""
        root = new_root(NAMESPACE, "OAI-PMH", f"{NAMESPACE}OAI-PMH.xsd")
        put(root, "responseDate", _datestamp(time.time()))  # before any query, so that no change is dated before it
        echo = put(root, "request", f"{self._site_url}/oai")
        try:
            request = read_request(pairs)
            for name, value in pairs:
                echo.set(name, value if name != TOKEN else request.token(request.after, request.cursor))
            self._answer(request, put(root, request.verb))
        except ProtocolError as error:
            del root[2:]
            put(root, "error", error, code=error.code)
        return etree.tostring(root, encoding="UTF-8", xml_declaration=True)

    def _answer(self, request: Request, reply: Element) -> None:
        prefix = request.arguments.get("metadataPrefix")
        if prefix is not None and prefix not in FORMATS:
            raise ProtocolError("cannotDisseminateFormat", f"The formats are {', '.join(FORMATS)}.")
        match request.verb:
            case "Identify":
                self._identify(reply)
            case "ListMetadataFormats":
                self._list_formats(request, reply)
            case "ListSets":
                self._list_sets(reply)
            case "GetRecord":
                self._get_record(request, reply)
            case _:
                self._list(request, reply)

    def _identify(self, reply: Element) -> None:
        put(reply, "repositoryName", self._repository.name)
        put(reply, "baseURL", f"{self._site_url}/oai")
        put(reply, "protocolVersion", "2.0")
        put(reply, "adminEmail", self._repository.admin_email)
        put(reply, "earliestDatestamp", _datestamp(self._records.earliest_datestamp()))
        put(reply, "deletedRecord", "transient")
        put(reply, "granularity", "YYYY-MM-DDThh:mm:ssZ")

    def _list_formats(self, request: Request, reply: Element) -> None:
        description = self._description(self._find(request)) if "identifier" in request.arguments else None
        for prefix in prefixes_for(description) if description else FORMATS:
            listed = put(reply, "metadataFormat")
            put(listed, "metadataPrefix", prefix)
            put(listed, "schema", FORMATS[prefix].schema)
            put(listed, "metadataNamespace", FORMATS[prefix].namespace)

    def _list_sets(self, reply: Element) -> None:
        for spec, folder in self._sets().items():
            listed = put(reply, "set")
            put(listed, "setSpec", spec)
            put(listed, "setName", folder)

    def _sets(self) -> dict[str, str]:
        if not (sets := {_set_spec(folder): folder for folder in self._records.folders()}):
            raise ProtocolError("noSetHierarchy", "The collection has no folders.")
        return sets

    def _get_record(self, request: Request, reply: Element) -> None:
        record, prefix = self._find(request), request.arguments["metadataPrefix"]
        description = self._description(record)
        if description and prefix not in prefixes_for(description):
            raise ProtocolError(
                "cannotDisseminateFormat", f"This record comes as {', '.join(prefixes_for(description))}."
            )
        self._put_record(reply, record, description, prefix)

    def _list(self, request: Request, reply: Element) -> None:
        selection, prefix = self._selection(request), request.arguments["metadataPrefix"]
        headers_only, in_every_record = request.verb == "ListIdentifiers", FORMATS[prefix].holds_foreign
        after, seconds = request.after, 0.0
        while page := self._records.page(selection, after=after, limit=PAGE_RECORDS + 1):
            for record in page:
                description = None if headers_only and in_every_record else self._description(record)
                if description is None or prefix in prefixes_for(description):
                    # A token is given only when a further record is in hand, so that no page is empty.
                    if len(reply) == PAGE_RECORDS or seconds >= _PAGE_SECONDS_OF_MEDIA:
                        size = self._records.count(selection) if in_every_record else None
                        token = request.token(after, request.cursor + len(reply))
                        put(reply, TOKEN, token, cursor=request.cursor, completeListSize=size)
                        return
                    if headers_only:
                        self._put_header(reply, record)
                    else:
                        self._put_record(reply, record, description, prefix)
                    seconds += float(description.media.duration) if description else 0
                after = record.key
        if not len(reply):
            raise ProtocolError("noRecordsMatch", "No record matches.")
        if request.after:
            put(reply, TOKEN, cursor=request.cursor, completeListSize=request.cursor + len(reply))

    def _selection(self, request: Request) -> Selection:
        folder = self._sets().get(request.arguments["set"]) if "set" in request.arguments else ""
        if folder is None:
            raise ProtocolError("noRecordsMatch", "There is no such set.")
        return Selection(request.bound("from"), request.bound("until"), folder)

    def _find(self, request: Request) -> Record:
        start, _, key = request.arguments["identifier"].rpartition(":")
        if f"{start}:" != self._identifier_start or not (record := self._records.find(key)):
            raise ProtocolError("idDoesNotExist", "There is no such record.")
        return record

    def _description(self, record: Record) -> Description | None:
        return None if record.deleted else self._records.description(record)

    def _put_record(self, reply: Element, record: Record, description: Description | None, prefix: str) -> None:
        added = put(reply, "record")
        self._put_header(added, record)
        if description:
            page_url = f"{self._site_url}/programmes/{record.key}"
            put(added, "metadata").append(metadata_of(description, prefix, record.key, page_url))

    def _put_header(self, parent: Element, record: Record) -> None:
        header = put(parent, "header", status="deleted" if record.deleted else None)
        put(header, "identifier", self._identifier_start + record.key)
        put(header, "datestamp", _datestamp(record.datestamp))
        if record.folder:
            put(header, "setSpec", _set_spec(record.folder))


def _set_spec(folder: str) -> str:
    """A set's name has few letters to choose from, so any other byte is written as ~ and two hexadecimal digits."""
    escaped = re.sub(rb"[^A-Za-z0-9_./-]", lambda byte: b"~%02X" % ord(byte[0]), os.fsencode(folder))
    return escaped.decode().replace("/", ":")


def _datestamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
