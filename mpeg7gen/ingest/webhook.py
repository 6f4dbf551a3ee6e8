"""Tells a receiver of each description published, signed as the Standard Webhooks specification lays down."""

import base64
import binascii
import hashlib
import hmac
import json
import queue
import time
import urllib.error
import urllib.request
from collections import deque
from dataclasses import asdict, dataclass, field
from functools import partial
from http.client import HTTPException
from urllib.parse import urlsplit

from mpeg7gen.ingest.job import Job
from mpeg7gen.ingest.locations import in_full
from mpeg7gen.ingest.lookout import Sight
from mpeg7gen.ingest.outcomes import retry_seconds
from mpeg7gen.ingest.result import Result, Verdict
from mpeg7gen.ingest.watcher import Watcher
from mpeg7gen.model.errors import SettingsError
from mpeg7gen.model.version import TOOL_VERSION

SECRET_VARIABLE = "MPEG7GEN_WEBHOOK_SECRET"

_SECRET_PREFIX = "whsec_"
_TIMEOUT_SECONDS = 15
_LONGEST_WAIT_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Receiver:
    """No message shows more of the URL than its host, as the rest often holds a token."""

    url: str = field(repr=False)
    key: bytes = field(repr=False)
    host: str

    @classmethod
    def at(cls, url: str, secret: str | None) -> "Receiver":
        try:
            parts = urlsplit(url)
            is_usable = parts.scheme in ("http", "https") and parts.port != 0 and url.isascii() and " " not in url
        except ValueError:
            is_usable = False
        if not is_usable or not parts.hostname or parts.username or not url.isprintable():
            raise SettingsError("--webhook takes an http:// or https:// URL, with no user name or password in it")
        if not secret:
            raise SettingsError(f"--webhook needs a secret to sign with; put it in the variable {SECRET_VARIABLE}")
        if not secret.startswith(_SECRET_PREFIX):
            return cls(url, secret.encode(errors="surrogateescape"), parts.hostname)
        try:
            return cls(url, base64.b64decode(secret.removeprefix(_SECRET_PREFIX) + "=="), parts.hostname)
        except (binascii.Error, ValueError) as error:
            raise SettingsError(f"{SECRET_VARIABLE} begins with {_SECRET_PREFIX}, but no Base64 follows") from error

    def call(self, identity: str, body: str) -> str | None:
        """What went wrong, if anything."""
        now = int(time.time())
        signature = base64.b64encode(hmac.digest(self.key, f"{identity}.{now}.{body}".encode(), "sha256")).decode()
        headers = {"webhook-id": identity, "webhook-timestamp": str(now), "webhook-signature": f"v1,{signature}"}
        headers |= {"Content-Type": "application/json", "User-Agent": f"mpeg7gen/{TOOL_VERSION}"}
        request = urllib.request.Request(self.url, body.encode(), headers)
        try:
            urllib.request.build_opener(_NoRedirects).open(request, timeout=_TIMEOUT_SECONDS).close()
        except urllib.error.HTTPError as error:
            error.close()
            return f"it answered with status {error.code}"
        except (OSError, HTTPException, UnicodeError) as error:
            cause = getattr(error, "reason", error)
            return getattr(cause, "strerror", None) or type(cause).__name__
        return None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """One would turn the call into a GET with no body, which then looks delivered."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Webhook:
    """An `Attendant`. A call stays in the ledger until it is accepted.

    Each new call is tried at once. Those that failed take turns, with one growing wait between them.
    """

    def __init__(self, receiver: Receiver) -> None:
        self._receiver = receiver
        self._new: deque[str] = deque()
        self._failed: deque[str] = deque()
        self._to_make: queue.SimpleQueue[tuple[str, str] | None] = queue.SimpleQueue()
        self._is_calling = False
        self._failures_in_a_row = 0
        self._next_retry = 0.0

    def start(self, watcher: Watcher) -> None:
        self._watcher, self._ledger = watcher, watcher.ledger
        self._new.extend(self._ledger.outbox)
        watcher.in_background(self._make_calls)

    def seen(self, sight: Sight) -> None:
        pass

    def finished(self, job: Job, result: Result) -> None:
        # An interrupted attempt may have published it, and died before it could say so.
        if result.place and result.publication and (result.verdict is not Verdict.UNCHANGED or job.interrupted):
            data = {"description": in_full(result.place), "name": str(job.arrival.name), **asdict(result.publication)}
            facts = json.dumps({name: value for name, value in data.items() if name != "failed"})
            identity = f"msg_{hashlib.sha256(facts.encode()).hexdigest()[:32]}"
            if identity not in self._ledger.outbox:
                now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
                self._ledger.post(
                    identity, json.dumps({"type": "description.published", "timestamp": now, "data": data})
                )
                self._new.append(identity)

    def tick(self) -> bool:
        may_retry = self._failed and not self._watcher.pace.once and time.monotonic() >= self._next_retry
        if not self._is_calling and (self._new or may_retry):
            identity = (self._new or self._failed).popleft()
            self._is_calling = True
            self._to_make.put((identity, self._ledger.outbox[identity]))
        return self._is_calling

    def close(self) -> None:
        self._to_make.put(None)

    def _make_calls(self) -> None:
        for identity, body in iter(self._to_make.get, None):
            self._watcher.post(partial(self._called, identity, self._receiver.call(identity, body)))

    def _called(self, identity: str, fault: str | None) -> None:
        self._is_calling = False
        if fault is None:
            self._ledger.note_delivery(identity)
            self._failures_in_a_row, self._next_retry = 0, 0
            self._watcher.conditions.set("webhook")
            return
        self._failed.append(identity)
        self._failures_in_a_row += 1
        self._next_retry = time.monotonic() + min(retry_seconds(self._failures_in_a_row), _LONGEST_WAIT_SECONDS)
        message = f"the webhook at {self._receiver.host} failed ({fault}); its calls are kept and tried again"
        self._watcher.conditions.set("webhook", [message])
