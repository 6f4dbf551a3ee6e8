"""The protocol over HTTP, at /oai."""

from flask import Blueprint, Response, request

from mpeg7gen.catalogue.oai.provider import Provider
from mpeg7gen.catalogue.oai.repository import Repository
from mpeg7gen.catalogue.records import Records
from mpeg7gen.model.errors import FileError

_RETRY_SECONDS = "30"


def oai_blueprint(records: Records, repository: Repository) -> Blueprint:
    blueprint = Blueprint("oai", __name__)

    @blueprint.route("/oai", methods=["GET", "POST"])
    def answer() -> Response:
        pairs = [*request.args.items(multi=True), *request.form.items(multi=True)]
        try:
            return Response(Provider(records, repository, request.url_root).answer(pairs), mimetype="text/xml")
        except FileError:
            message = "The descriptions cannot be read just now.\n"
            return Response(message, 503, {"Retry-After": _RETRY_SECONDS}, mimetype="text/plain")

    return blueprint
