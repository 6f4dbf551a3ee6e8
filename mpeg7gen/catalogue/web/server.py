"""Listening for requests."""

import logging
import os
import socket
import threading
from typing import NoReturn

from flask import Flask
from waitress.server import create_server

from mpeg7gen.catalogue.web.app import LONGEST_BODY
from mpeg7gen.catalogue.web.player import MOST_WAITING
from mpeg7gen.model.errors import Mpeg7genError

_THREADS = MOST_WAITING + 12


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))  # IPv4, if there is one
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "there is no such address"
        raise Mpeg7genError(f"cannot listen on {host}, port {port}: {cause}") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def answer_for_ever(app: Flask, listener: socket.socket, *, scheme: str) -> NoReturn:
    """Requests are not logged: they hold what people search for."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        ident="mpeg7gen",
        url_scheme=scheme,
        max_request_body_size=LONGEST_BODY,
        connection_limit=400,
        asyncore_use_poll=True,
    )
    # Its loop swallows any exception, so a signal must not be raised in there.
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    while loop.is_alive():
        loop.join(1)  # a signal that another thread took is noticed only when this one wakes
    raise Mpeg7genError("the web server has stopped")
