import itertools
import json
import os
import re
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from mpeg7gen.ingest.status import read_status
from tests.cli.helpers import PROGRAM, wait_for

_numbers = itertools.count()


class Service:
    """The program in a process group of its own, with a JSON log."""

    def __init__(self, *arguments):
        self._log = Path(f"log-{next(_numbers)}.jsonl").absolute()
        with self._log.open("wb") as log:
            command = [*PROGRAM, *map(str, arguments), "--log-format", "json"]
            self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, start_new_session=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def text(self):
        return self._log.read_text()

    @property
    def events(self):
        return [json.loads(line) for line in self.text.split("\n")[:-1]]

    def outcomes(self, name=""):
        finished = (event for event in self.events if event["event"] == "finished")
        return [event["outcome"] for event in finished if event["master"].endswith(name)]

    def wait_for(self, condition):
        def holds():
            ended = self.process.poll() is not None
            if condition():
                return True
            assert not ended, self.text
            return False

        wait_for(holds)

    def wait_to_say(self, words):
        self.wait_for(lambda: words in self.text)

    def get(self, path):
        """The status and body from its port for health and metrics."""
        self.wait_to_say("health is at")
        url = re.search(r"http://127\.0\.0\.1:\d+", self.text)[0] + path
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read().decode()


def begun():
    """For each analysis that began: its process, its number of threads and its master's name."""
    log = Path("begun.txt")
    lines = log.read_text(errors="surrogateescape").splitlines() if log.exists() else []
    return [(int(process), int(threads), name) for process, threads, name in (line.split(" ", 2) for line in lines)]


def analysed():
    return [name for _, _, name in begun()]


def status(destination="out"):
    return read_status(Path(os.environ["MPEG7GEN_STATE"]), destination)


def counts(destination="out"):
    found = status(destination)
    states = ("waiting", "running", "done", "passed_over", "failed")
    return {state: getattr(found, state) for state in states if found and getattr(found, state)}


def ledger_file():
    (path,) = Path(os.environ["MPEG7GEN_STATE"]).rglob("ledger.sqlite")
    return path


def is_alive(process):
    """A process that has ended counts as gone even if nobody has collected it."""
    try:
        os.kill(process, 0)
        return not Path("/proc").exists() or ") Z " not in Path(f"/proc/{process}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False
