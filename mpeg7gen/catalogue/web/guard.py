"""Who may ask, and what a browser may do with the answer."""

import hashlib
import hmac
import ipaddress
import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import Unauthorized

_COOKIE_DAYS = 30
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self' blob:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_OPEN_TO_ALL = ("static", "sign_in")  # our own files, which say nothing of the collection


def is_loopback(host: str) -> bool:
    """By its spelling alone, since what a name resolves to can change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


@dataclass(frozen=True, slots=True)
class Guard:
    token: str | None = None
    public_host: str | None = None  # the name under which a proxy offers the catalogue

    def watch_over(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_add_headers)
        if self.token:
            app.add_url_rule("/sign-in", "sign_in", self._sign_in, methods=["POST"])

    def _admit(self) -> None:
        if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not _is_following_a_link():
            abort(403, "Other sites may link to the catalogue, but not fetch from it.")
        if not self.token:
            # A page elsewhere can point its own name at this machine, and would then count as one of ours.
            host = _host_name()
            if not is_loopback(host) and host != self.public_host:
                abort(403, "Without a token the catalogue answers only to localhost, or to its --public-url.")
        elif request.endpoint not in _OPEN_TO_ALL and not self._is_known():
            raise Unauthorized("This catalogue needs its token.")

    def _is_known(self) -> bool:
        scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic" and request.authorization:
            offered = request.authorization.password or ""
        cookie = request.cookies.get(self._cookie_name, "")
        return self._is_token(offered.strip()) or _same(cookie, self._cookie_value)

    def _is_token(self, offered: str) -> bool:
        return _same(offered, self.token or "")

    @property
    def _cookie_name(self) -> str:
        """Browsers share a host's cookies among its ports, and each port may have a catalogue of its own."""
        return f"mpeg7gen-{request.environ['SERVER_PORT']}"

    @property
    def _cookie_value(self) -> str:
        return hmac.new(os.fsencode(self.token or ""), b"mpeg7gen catalogue cookie", "sha256").hexdigest()

    def _sign_in(self) -> Response:
        if not self._is_token(request.form.get("token", "").strip()):
            raise Unauthorized("That is not the token.")
        response = Response(status=204)
        response.set_cookie(
            self._cookie_name,
            self._cookie_value,
            max_age=_COOKIE_DAYS * 86400,
            httponly=True,
            samesite="Lax",
            secure=request.is_secure,
        )
        return response


def _same(offered: str, secret: str) -> bool:
    """Takes as long whatever is offered, and does not tell the secret's length."""
    offered_hash, secret_hash = (hashlib.sha256(os.fsencode(each)).digest() for each in (offered, secret))
    return hmac.compare_digest(offered_hash, secret_hash)


def _is_following_a_link() -> bool:
    return request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"


def _host_name() -> str:
    try:
        return urlsplit(f"//{request.headers.get('Host', 'localhost').replace('@', '%40')}").hostname or ""
    except ValueError:
        return ""


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
