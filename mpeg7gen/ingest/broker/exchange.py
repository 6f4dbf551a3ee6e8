"""The Celery application and the queues, as watcher and worker both know them."""

import logging
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from amqp.exceptions import AMQPError
from celery import Celery
from kombu import Exchange, Queue
from kombu.exceptions import KombuError

from mpeg7gen.model.errors import SettingsError
from mpeg7gen.model.version import TOOL_VERSION

TASK = "mpeg7gen.describe"
# Each release has a queue of its own, so that no worker writes what the watcher would not have.
JOBS = Queue(f"mpeg7gen.jobs.{TOOL_VERSION}", Exchange(""), f"mpeg7gen.jobs.{TOOL_VERSION}")
BEATS_IN_A_LEASE = 6
CONNECTION_FAULTS = (OSError, AMQPError, KombuError)

_SOCKET_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Broker:
    url: str = field(repr=False)  # it holds the password
    name: str  # for messages

    @classmethod
    def at(cls, url: str) -> "Broker":
        try:
            parts = urlsplit(url)
            if (
                parts.scheme in ("amqp", "amqps")
                and parts.hostname
                and "@" not in parts.path + parts.query + parts.fragment
            ):
                return cls(url, f"{parts.scheme}://{parts.hostname}" + (f":{parts.port}" if parts.port else ""))
        except ValueError:
            pass
        raise SettingsError("--broker takes amqp://USER:PASSWORD@HOST:PORT/VHOST or amqps://..., percent-encoded")

    def application(self) -> Celery:
        for library in ("celery", "kombu", "amqp"):  # we say what matters ourselves, and with no password
            logging.getLogger(library).addHandler(logging.NullHandler())
            logging.getLogger(library).propagate = False
        app = Celery("mpeg7gen", broker=self.url, set_as_current=False)
        timeouts = {"read_timeout": _SOCKET_SECONDS, "write_timeout": _SOCKET_SECONDS}
        app.conf.update(
            task_queues=[JOBS],
            task_default_queue=JOBS.name,
            task_ignore_result=True,
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_transport_options={"confirm_publish": True, **timeouts},
            broker_connection_max_retries=None,
            broker_channel_error_retry=True,
        )
        if self.url.startswith("amqps:"):
            app.conf.broker_use_ssl = _checking_certificates(urlsplit(self.url).hostname)
        return app

    def fault(self, error: BaseException) -> str:
        return f"{self.name}: the broker cannot be used ({getattr(error, 'strerror', None) or error})"


def _checking_certificates(host: str | None) -> dict[str, object]:
    """Left to itself, the client would accept any server."""
    import ssl

    return {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": host}
