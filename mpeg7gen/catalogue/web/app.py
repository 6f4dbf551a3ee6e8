"""The catalogue as a WSGI application. Nothing that it does writes anywhere."""

import sqlite3

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import BadRequest, HTTPException, NotFound, ServiceUnavailable, UnprocessableEntity

from mpeg7gen.catalogue.oai.endpoint import oai_blueprint
from mpeg7gen.catalogue.privacy import without_paths
from mpeg7gen.catalogue.web.api import api
from mpeg7gen.catalogue.web.files import files
from mpeg7gen.catalogue.web.guard import Guard
from mpeg7gen.catalogue.web.player import player
from mpeg7gen.catalogue.web.site import Site
from mpeg7gen.model.errors import FileError, InvalidDescription, Mpeg7genError, UnreadableMedia
from mpeg7gen.storage.faults import Missing

LONGEST_BODY = 1 << 16
_PAGES = ("/", "/search", "/structure", "/status")


def create_app(site: Site, guard: Guard) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LONGEST_BODY
    guard.watch_over(app)
    for routes in (api, files, player):
        app.register_blueprint(routes(site))
    app.register_blueprint(oai_blueprint(site.records, site.repository))

    def page(name: str, status: int = 200) -> Response:
        with app.open_resource(f"static/{name}") as file:
            return Response(file.read(), status, mimetype="text/html")

    for path in _PAGES:
        app.add_url_rule(path, path, lambda: page("index.html"))

    @app.get("/programmes/<key>")
    def programme(key: str) -> Response:
        site.page(key, "record")
        return page("index.html")

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> Response:
        status = error.code or 500
        is_browser = request.method == "GET" and "text/html" in request.accept_mimetypes.values()
        if is_browser and status == 401:
            response = page("sign-in.html", status)
        elif is_browser and status == 404 and request.endpoint in (None, "programme"):
            response = page("index.html", status)
        else:
            response = jsonify(error=error.description)
            response.status_code = status
        response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
        if status == 401:  # harvesters send a password only when asked; a browser would open a box of its own
            asks_for_password = request.path.startswith("/oai") and not is_browser
            response.headers["WWW-Authenticate"] = f'{"Basic" if asks_for_password else "Bearer"} realm="mpeg7gen"'
        return response

    @app.errorhandler(Mpeg7genError)
    def fault(error: Mpeg7genError) -> Response:
        if not isinstance(error, FileError):
            return refusal(BadRequest(str(error)))
        reason = without_paths(site.hide_locations(error.reason))
        if isinstance(error, Missing):
            return refusal(NotFound("The file is not there just now."))
        if isinstance(error, UnreadableMedia | InvalidDescription):
            return refusal(UnprocessableEntity(f"The file cannot be used: {reason}."))
        return refusal(ServiceUnavailable(f"The file cannot be read: {reason}."))

    @app.errorhandler(sqlite3.Error)
    def index_fault(error: sqlite3.Error) -> Response:
        return refusal(ServiceUnavailable(f"The catalogue cannot answer: {site.index.fault(error).reason}."))

    return app
