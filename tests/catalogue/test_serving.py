"""`serve` as a process."""

import json
import signal
import socket
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.catalogue.archive import saying
from tests.cli.helpers import messages, running, wait_for


def ask(path):
    address = Path("stdout.txt").read_text().strip()
    with build_opener(ProxyHandler({})).open(address + path) as response:
        return json.load(response)


def living_in(group):
    states = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            states.append(stat.read_text().rpartition(")")[2].split())
        except OSError:
            continue
    return [state for state in states if int(state[2]) == group and state[0] != "Z"]


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="processes are counted in /proc")
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_it_indexes_by_itself_shares_the_index_and_leaves_nothing_behind(archive, cli, ending):
    archive.put("a", saying("ferry"))
    before = sorted(archive.folder.rglob("*"))
    with running("serve", "out", "--port", "0") as process:
        wait_for(lambda: Path("stdout.txt").read_text().startswith("http://127.0.0.1:"))
        wait_for(lambda: ask("api/search?q=ferry")["moments"] == 1)
        generation = ask("api/progress")["generation"]
        assert len(cli("search", "out", "ferry").written) == 1
        assert ask("api/progress")["generation"] == generation
        assert len(living_in(process.pid)) > 1
        process.send_signal(ending)
        wait_for(lambda: not living_in(process.pid))
    assert "Traceback" not in messages()
    assert sorted(archive.folder.rglob("*")) == before


def test_a_signal_stops_it_in_the_middle_of_a_request(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with running("serve", "out", "--port", "0") as process:
        wait_for(lambda: Path("stdout.txt").read_text().endswith("/\n"))
        address = urlsplit(Path("stdout.txt").read_text())
        request = b"GET /api/progress HTTP/1.1\r\nHost: localhost\r\n" + b"Padding: x\r\n" * 15_000 + b"\r\n"
        with socket.create_connection((address.hostname, address.port)) as connection:
            for _ in range(3):
                connection.sendall(request)  # reading so many headers keeps the server's loop busy
            process.terminate()
            assert process.wait(60) == 128 + signal.SIGTERM
    assert messages() == "mpeg7gen: stopped\n"


def test_a_port_that_is_taken_gets_a_message(archive, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("serve", "out", "--port", taken.getsockname()[1])
    assert ran.status == 1 and "already in use" in ran.err
