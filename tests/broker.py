"""A RabbitMQ node of our own on loopback, for tests and scripts. It shares no port or folder with any other.

with RabbitMQ(folder) as node:
    os.environ["MPEG7GEN_BROKER"] = node.url
"""

import os
import shutil
import subprocess
import time
from pathlib import Path

import amqp
import pytest

from tests.conftest import skip_outside_ci
from tests.servers import RunsInWith, free_ports

PASSWORD = "made-up-password"

# Debian's wrapper on the PATH would change to the system's own user and folders.
_SERVER = shutil.which("rabbitmq-server", path=f"/usr/lib/rabbitmq/bin{os.pathsep}{os.environ['PATH']}")
_SECONDS_TO_START = 300


class RabbitMQ(RunsInWith):
    """It takes back a message that is not acknowledged within `consumer_timeout` seconds."""

    def __init__(self, folder, consumer_timeout=1800):
        self._folder = folder = Path(folder).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        self._port, cluster_port, self._epmd_port = free_ports(3)
        self.url = f"amqp://archive:{PASSWORD}@127.0.0.1:{self._port}//"
        settings = {
            "listeners.tcp.1": f"127.0.0.1:{self._port}",
            "distribution.listener.interface": "127.0.0.1",
            "default_user": "archive",
            "default_pass": PASSWORD,
            "consumer_timeout": consumer_timeout * 1000,
        }
        (folder / "rabbitmq.conf").write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))
        (folder / "advanced.config").write_text("[{rabbit, [{channel_tick_interval, 1000}]}].\n")  # checks that timeout
        (folder / "plugins").write_text("[].\n")
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(self._epmd_port),
            "RABBITMQ_NODENAME": f"tests{self._port}@localhost",
            "RABBITMQ_DIST_PORT": str(cluster_port),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "none"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ADVANCED_CONFIG_FILE": str(folder / "advanced.config"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder / "log"),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+S 1:1 -start_epmd false",
            "RUNNING_UNDER_SYSTEMD": "true",  # the script then becomes the server, so that it has the id that we know
        }
        self._processes = []

    def start(self):
        """Also after `stop`, on the same ports and with the same queues."""
        log = self._folder / "server.log"
        with log.open("ab") as output:
            for command in (["epmd", "-address", "127.0.0.1", "-port", str(self._epmd_port)], [_SERVER]):
                options = {"cwd": self._folder, "env": self._environment, "stdout": output, "stderr": output}
                self._processes.append(subprocess.Popen(command, **options))
        deadline = time.monotonic() + _SECONDS_TO_START
        while not self._serves():
            if self._processes[-1].poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"RabbitMQ did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.3)

    def stop(self):
        """As abruptly as a real outage."""
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def connect(self):
        return amqp.Connection(f"127.0.0.1:{self._port}", "archive", PASSWORD)

    def _serves(self):
        try:
            with self.connect():
                return True
        except (OSError, amqp.AMQPError):
            return False


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """The run's node, which allows only a few seconds for an acknowledgement. Start it again if you stop it."""
    if not _SERVER:
        skip_outside_ci("RabbitMQ is not installed")
    with RabbitMQ(tmp_path_factory.mktemp("rabbitmq"), consumer_timeout=5) as node:
        yield node
