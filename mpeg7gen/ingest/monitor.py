"""Health and Prometheus metrics, served on loopback."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from mpeg7gen.ingest.conditions import Conditions
from mpeg7gen.ingest.result import Result, Verdict
from mpeg7gen.model.errors import FileError
from mpeg7gen.model.ingest_status import IngestStatus
from mpeg7gen.model.version import TOOL_VERSION

_ADDRESS = "127.0.0.1"
_JOB_SECONDS = (0.1, 1, 5, 15, 60, 300, 900, 3600, 4 * 3600)


class Monitor(Collector):
    def __init__(self, conditions: Conditions, status: Callable[[], IngestStatus | None]) -> None:
        self._conditions, self._status = conditions, status
        self._registry = registry = CollectorRegistry()
        self._jobs = Counter("mpeg7gen_jobs", "Jobs that have ended.", ["outcome"], registry=registry)
        self._seconds = Histogram("mpeg7gen_job_seconds", "Time of each job.", buckets=_JOB_SECONDS, registry=registry)
        self._media = Counter("mpeg7gen_media_seconds", "Length of the masters analysed.", registry=registry)
        for verdict in Verdict:
            self._jobs.labels(verdict.name.lower())
        registry.register(self)

    def count(self, result: Result) -> None:
        self._jobs.labels(result.verdict.name.lower()).inc()
        self._media.inc(result.media_seconds or 0)
        if result.seconds is not None:
            self._seconds.observe(result.seconds)

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("mpeg7gen_healthy", "1 if /health finds no fault.", not self._conditions.current())
        with suppress(FileError):  # the ledger's fault is in /health
            if status := self._status():
                files = GaugeMetricFamily("mpeg7gen_files", "Files, as `status` counts them.", labels=["state"])
                for state in ("waiting", "running", "done", "passed_over", "failed"):
                    files.add_metric([state], getattr(status, state))
                yield files
                last_scan = status.last_scan.timestamp() if status.last_scan else 0
                yield GaugeMetricFamily("mpeg7gen_last_scan_timestamp_seconds", "End of the last scan.", last_scan)
                yield GaugeMetricFamily("mpeg7gen_webhook_undelivered", "Calls not accepted yet.", status.undelivered)

    def answer(self, path: str) -> tuple[HTTPStatus, str, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_PLAIN_0_0_4, generate_latest(self._registry)
        if path == "/health":
            faults = self._conditions.current()
            body = json.dumps({"healthy": not faults, "faults": faults, "version": TOOL_VERSION}).encode()
            return HTTPStatus.SERVICE_UNAVAILABLE if faults else HTTPStatus.OK, "application/json", body
        return HTTPStatus.NOT_FOUND, "text/plain", b"There are /health and /metrics.\n"


@contextmanager
def serving(monitor: Monitor, port: int) -> Iterator[str]:
    """Gives the server's URL."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, media_type, body = monitor.answer(self.path.partition("?")[0])
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    try:
        server = ThreadingHTTPServer((_ADDRESS, port), Handler)
    except OSError as error:
        raise FileError(f"{_ADDRESS}:{port}", f"cannot serve health and metrics: {error.strerror}") from error
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{_ADDRESS}:{server.server_port}"
        finally:
            server.shutdown()
