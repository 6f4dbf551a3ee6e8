import base64
import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.ingest.helpers import analysed, status

KEY = b"made-up key for tests"
SECRET = "whsec_" + base64.b64encode(KEY).decode()


@pytest.fixture
def receiver(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            is_there = Path(json.loads(body)["data"]["description"]).exists()
            self.send_response(answer := server.answer)
            server.calls.append((answer, self.headers, body, is_there))
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def do_GET(self):
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answer, server.calls = 204, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("MPEG7GEN_WEBHOOK", f"http://127.0.0.1:{server.server_port}/hook?token=private")
        monkeypatch.setenv("MPEG7GEN_WEBHOOK_SECRET", SECRET)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_each_publication_gets_one_signed_call(receiver, once, put):
    master = put("in/né.mp4")
    Path("in/notes").touch()
    assert once("--id-pattern", "n.").status == once("--id-pattern", "n.").status == 0
    ((_, headers, body, is_there),) = receiver.calls
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    assert headers["webhook-signature"] == "v1," + base64.b64encode(hmac.digest(KEY, signed, "sha256")).decode()
    data = json.loads(body)["data"]
    assert (is_there, data["name"], data["identifier"]) == (True, "né.mp4", "né")
    assert data["master_sha256"] == hashlib.sha256(master.read_bytes()).hexdigest()
    once("--id-pattern", "mp4")
    assert len({headers["webhook-id"] for _, headers, _, _ in receiver.calls}) == 2


def test_a_call_is_repeated_until_it_is_accepted_even_over_a_kill(receiver, once, watch, put):
    put("in/a.mp4")
    receiver.answer = 302
    ran = once()
    assert (ran.status, status().undelivered) == (1, 1)
    assert "the webhook at 127.0.0.1 failed (it answered with status 302)" in ran.err
    receiver.answer = 500
    killed = watch()
    killed.wait_to_say("status 500")
    killed.kill()
    watcher = watch()
    watcher.wait_to_say("status 500")
    receiver.answer = 200
    watcher.wait_for(lambda: status().undelivered == 0)
    assert [answer for answer, *_ in receiver.calls] == [302, 500, 500, 200]
    assert len({(headers["webhook-id"], body) for _, headers, body, _ in receiver.calls}) == 1
    assert not any(secret in ran.err + watcher.text for secret in ("private", SECRET))


def test_a_description_published_just_before_a_kill_is_announced_after_it(receiver, once, watch, cli, put):
    put("in/slow.mp4")
    watcher = watch()
    watcher.wait_for(analysed)
    watcher.kill()
    cli("describe", "in", "-o", "out")  # as if the job had got that far
    assert (once().written, len(receiver.calls)) == ([], 1)


@pytest.mark.parametrize(
    ("url", "secret"),
    [("http://127.0.0.1:1/x", ""), ("file:///private", "s"), ("http://me:private@127.0.0.1:1", "s"), ("private", "s")],
)
def test_a_wrong_webhook_is_a_wrong_call(cli, monkeypatch, url, secret):
    monkeypatch.setenv("MPEG7GEN_WEBHOOK_SECRET", secret)
    ran = cli("watch", ".", "-o", "out", "--once", "--webhook", url)
    assert (ran.status, "--webhook" in ran.err, "private" in ran.err) == (2, True, False)


@pytest.mark.parametrize("setting", ["webhook", "broker"])
def test_a_mistyped_setting_does_not_show_its_url(cli, setting):
    Path("c.toml").write_text(f'{setting} = ["http://127.0.0.1:9/t0ken"]')
    ran = cli("watch", ".", "-o", "out", "--config", "c.toml")
    assert (ran.status, "must be text in quotes" in ran.err, "t0ken" in ran.err) == (2, True, False)
