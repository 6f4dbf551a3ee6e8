"""What shows only in a whole process: its streams, signals and imports."""

import fcntl
import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cli.helpers import FEW, PROGRAM, descriptions, messages, running, wait_for

HEAVY = {"av", "cv2", "numpy"}
FOR_MODELS = {"ctranslate2", "huggingface_hub", "onnxruntime"}
FOR_SERVERS = {"boto3", "celery", "flask", "prometheus_client"}
XML = "out/a.mp4.mpeg7.xml"


def imports_of(*arguments):
    ran = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}


def test_commands_load_only_what_they_need(cli, put):
    put("a.mp4")
    loaded = imports_of("-m", "mpeg7gen", "describe", "a.mp4", "-o", "out", *FEW)
    assert "av" in loaded
    assert not loaded & {"watchdog", "tqdm", "multiprocessing", *FOR_MODELS, *FOR_SERVERS}
    watching = imports_of("-m", "mpeg7gen", "watch", ".", "-o", "out", "--once", "--settle", "0", *FEW)
    assert not watching & (HEAVY | FOR_MODELS | FOR_SERVERS)
    for command in ("status", "retry"):
        assert not imports_of("-m", "mpeg7gen", command, "-o", "out") & (HEAVY | FOR_MODELS | FOR_SERVERS)
    for arguments in (["--help"], ["validate", XML], ["export", XML, "--format", "csv"]):
        assert not imports_of("-m", "mpeg7gen", *arguments) & (HEAVY | FOR_MODELS)
    assert not imports_of("-c", "import mpeg7gen") & {*HEAVY, "click", "lxml"}


def test_a_terminal_shows_progress(cli, put):
    put("a\x1b.mp4")
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    process = subprocess.Popen([*PROGRAM, "describe", "a\x1b.mp4", "-o", "out", *FEW], stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # Linux ends a terminal's output with EIO
        while piece := os.read(screen, 4096):
            shown += piece
    os.close(screen)
    assert process.wait() == 0
    assert rb"a\x1b.mp4: " in shown
    assert b"%|" in shown
    assert b"\x1b" not in shown


def test_a_closed_pipe_stops_the_printing_but_not_the_work(cli, put):
    put("in/a.mp4")
    put("in/b.mp4")
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["describe", "in", "-o", "out", *FEW], ["export", XML, "--format", "csv"]):
        ran = subprocess.run([*PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE)
        assert (ran.returncode, ran.stderr) == (0, b"")
    os.close(writer)
    assert len(descriptions()) == 2


def test_a_destination_with_no_room_gives_a_message_and_no_scraps(cli, put):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    put("a.mp4")
    arguments = [*PROGRAM, "describe", "a.mp4", "-o", "out", "--only", "shots"]
    ran = subprocess.run(arguments, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert (ran.returncode, ran.stderr) == (1, f"mpeg7gen: {XML}: cannot be written: File too large\n")
    assert [path for path in Path("out").rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("command", [["describe"], ["watch", "--once", "--settle", "0"]])
def test_ctrl_c_leaves_only_whole_descriptions(cli, put, command):
    for number in range(200):
        put(f"in/{number}.mp4")
    with running(*command, "in", "-o", "out", *FEW) as process:
        wait_for(Path("out/0.mp4.mpeg7.xml").exists)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
    assert messages() == "mpeg7gen: stopped\n"
    assert cli("validate", "out").status == 0
    assert list(Path("out").rglob(".*")) == []
