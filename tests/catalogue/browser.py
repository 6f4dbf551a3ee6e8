"""A running `serve`, and a headless Chromium to visit it with."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium_path(), args=_FLAGS.split()) as browser,
    ):
        yield browser


@contextmanager
def serving(destination, state, *options, stderr=None):
    """Gives the address, without its last slash."""
    command = [sys.executable, "-m", "mpeg7gen", "serve", destination, "--state", state, "--port", 0, *options]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, "the server did not start"
            yield address.removesuffix("/")
        finally:
            process.terminate()
