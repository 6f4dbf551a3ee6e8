"""Real servers on loopback, for tests and scripts: SeaweedFS for S3, and moto for SQS and what SeaweedFS lacks.

In a test module or conftest, import the fixtures:

    from tests.servers import bucket, moto, seaweed  # noqa: F401

In a script:

    with Seaweed(folder) as server:
        os.environ.update(server.environment)
        bucket = server.new_bucket()
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.conftest import skip_outside_ci

_KEY, _SECRET, _REGION = "made-up-key", "made-up-secret", "us-east-1"
_SECONDS_TO_START = 120


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@dataclass(frozen=True)
class Bucket:
    client: object
    name: str

    def url(self, key=""):
        return f"s3://{self.name}/{key}"

    def put(self, key, content, **options):
        content = content.read_bytes() if isinstance(content, Path) else content
        return self.client.put_object(Bucket=self.name, Key=key, Body=content, **options)

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def delete(self, key):
        self.client.delete_object(Bucket=self.name, Key=key)

    def keys(self, prefix=""):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix)
        return sorted(item["Key"] for page in pages for item in page.get("Contents", ()))

    def download(self, prefix, folder):
        for key in self.keys(prefix):
            path = folder / key.removeprefix(prefix)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.get(key))
        return folder


class RunsInWith:
    """For a server with `start` and `stop`."""

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class _Server(RunsInWith):
    def __init__(self, folder, port, command):
        self.endpoint = f"http://127.0.0.1:{port}"
        self._folder = Path(folder)
        self._command = command
        self._process = None

    @property
    def environment(self):
        """Points boto3 at this server alone, whatever the user has configured."""
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ENDPOINT_URL_S3": self.endpoint,
            "AWS_ENDPOINT_URL_SQS": self.endpoint,
            "AWS_ACCESS_KEY_ID": _KEY,
            "AWS_SECRET_ACCESS_KEY": _SECRET,
            "AWS_DEFAULT_REGION": _REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }

    def client(self, service="s3"):
        config = Config(request_checksum_calculation="when_required", retries={"total_max_attempts": 1}, proxies={})
        return boto3.Session(_KEY, _SECRET, region_name=_REGION).client(
            service, endpoint_url=self.endpoint, config=config
        )

    def new_bucket(self):
        bucket = Bucket(self._s3, f"archive-{secrets.token_hex(4)}")
        bucket.client.create_bucket(Bucket=bucket.name)
        return bucket

    def start(self):
        """Also after `stop`, on the same ports."""
        log = self._folder / "server.log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(self._command, cwd=self._folder, stdout=output, stderr=output)
        self._s3 = self.client()
        deadline = time.monotonic() + _SECONDS_TO_START
        while not self._serves():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"{self._command[0]} did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.2)

    def stop(self):
        """As abruptly as a real outage."""
        self._process.kill()
        self._process.wait()

    def _serves(self):
        probe = Bucket(self._s3, "probe")
        try:
            if not any(bucket["Name"] == probe.name for bucket in self._s3.list_buckets()["Buckets"]):
                self._s3.create_bucket(Bucket=probe.name)
            probe.put("probe", b"probe")
            return probe.get("probe") == b"probe"
        except (BotoCoreError, ClientError):
            return False


class Seaweed(_Server):
    """Keeps its objects in `folder`, so they outlast an outage."""

    def __init__(self, folder):
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        credentials = [{"accessKey": _KEY, "secretKey": _SECRET}]
        identity = {"name": "tests", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        listeners = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = free_ports(len(listeners))
        command = [
            "weed", "-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
            "-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=1024",
            "-volume.max=2000", "-volume.minFreeSpace=0", "-filer", "-filer.localSocket=filer.sock",
            "-s3", "-s3.config=s3.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0",
            *(f"-{listener}={port}" for listener, port in zip(listeners, ports, strict=True)),
        ]  # fmt: skip
        super().__init__(folder, ports[0], command)


class Moto(_Server):
    """Keeps everything in memory. Unlike SeaweedFS it has queues and Glacier, and takes keys literally as AWS does."""

    def __init__(self, folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        (port,) = free_ports(1)
        super().__init__(folder, port, [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)])

    def new_queue(self, **attributes):
        name = f"events-{secrets.token_hex(4)}"
        return self.client("sqs").create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]


_running = {}  # a fixture that several modules import is set up once for each of them


def _shared(kind, request, tmp_path_factory):
    if kind not in _running:
        server = kind(tmp_path_factory.mktemp(kind.__name__))
        server.start()
        request.config.add_cleanup(server.stop)
        _running[kind] = server
    return _running[kind]


def _use(server, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def seaweed(request, tmp_path_factory, monkeypatch):
    """The run's SeaweedFS, with the environment pointing at it. Start it again if you stop it."""
    if not shutil.which("weed"):
        skip_outside_ci("the weed program of SeaweedFS is not on PATH")
    return _use(_shared(Seaweed, request, tmp_path_factory), monkeypatch)


@pytest.fixture
def moto(request, tmp_path_factory, monkeypatch):
    """The run's moto server, with the environment pointing at it."""
    return _use(_shared(Moto, request, tmp_path_factory), monkeypatch)


@pytest.fixture
def bucket(seaweed):
    """A new, empty bucket in SeaweedFS."""
    return seaweed.new_bucket()
