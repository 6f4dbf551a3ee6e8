"""Ill-treats a watcher while files arrive, then checks that each has one valid description and nothing else is left.

Half of the files go from a folder to a bucket, and half the other way. The ledger, the temporary files and the folder
of descriptions lie on a small disk in memory, which only this script's processes can see. Needs `weed` and `unshare`.
"""

import argparse
import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from benchmarks.common import MPEG7GEN, print_table
from mpeg7gen.formats import mpeg7
from mpeg7gen.ingest.export_receipt import RECEIPT_NAME
from tests.servers import Seaweed
from tests.videos import write_shots

_OPTIONS = ("--only", "shots,keyframes", "--export", "csv", "--settle", "0.2", "--scan-interval", "1", "--workers", "2")
_ONE_BAD_IN = 12
_SECONDS_OF_TROUBLE = 15
_SECONDS_OF_PATIENCE = 600
_IN_NAMESPACE = "--in-namespace"


class Trial:
    def __init__(self, work: Path, disk: Path, server: Seaweed, from_bucket: bool, chance: random.Random) -> None:
        self._work, self._disk, self._server, self._chance = work, disk, server, chance
        self._bucket, self._from_bucket = server.new_bucket(), from_bucket
        self._inbox, self._output, self._scratch = work / "in", disk / "out", disk / "tmp"
        for folder in (self._inbox, self._scratch):
            folder.mkdir(parents=True)
        self._source = self._bucket.url("in") if from_bucket else str(self._inbox)
        destination = str(self._output) if from_bucket else self._bucket.url("out")
        self._ledger = ("-o", destination, "--state", str(disk / "state"))
        self._printed, self._log = work / "printed.txt", work / "log.txt"
        self._watcher: subprocess.Popen | None = None
        self.good: dict[str, bytes] = {}
        self.bad: dict[str, bytes] = {}
        self.kills = 0
        self.faults: list[str] = []

    def run(self, files: int, kills: int) -> None:
        rounds = kills + 2
        outage, full_disk = self._chance.sample(range(1, rounds), 2)
        try:
            self._start()
            for number in range(rounds):
                batch = {self._name(each): self._content(each) for each in range(files)[number::rounds]}
                if number == outage:
                    self._with_outage(batch)
                elif number == full_disk:
                    self._with_full_disk(batch)
                else:
                    self._with_kill(batch)
            self._wait(self._is_done, "the last files were not described", pause=2)
            self._watcher.terminate()
            if status := self._watcher.wait(60):
                self.faults.append(f"SIGTERM gave exit status {status}")
        finally:
            self._kill(self._family())
        self._check()

    def _name(self, number: int) -> str:
        return f"day {number % 7}/{'bad' if number % _ONE_BAD_IN == 5 else 'clip'}-{number}.mp4"

    def _content(self, number: int) -> bytes:
        name, path = self._name(number), self._work / "next.mp4"
        write_shots(path, [15, 15], seed=number, size=(96, 64))
        video = path.read_bytes()
        if "bad" in name:
            return self.bad.setdefault(name, self._chance.choice([b"", b"no video\n" * 99, video[: len(video) // 2]]))
        return self.good.setdefault(name, video)

    def _deliver(self, batch: dict[str, bytes]) -> None:
        """Returns when the watcher is in the midst of them."""
        before = self._printed.stat().st_size
        for name, content in batch.items():
            if self._from_bucket:
                self._bucket.put(f"in/{name}", content)
            else:
                (self._inbox / name).parent.mkdir(exist_ok=True)
                (self._inbox / name).write_bytes(content)
        if batch.keys() & self.good.keys():
            self._wait(lambda: self._printed.stat().st_size > before, "nothing more was described", pause=0.01)
        time.sleep(self._chance.uniform(0, 0.3))

    def _with_kill(self, batch: dict[str, bytes]) -> None:
        self._deliver(batch)
        watcher, *jobs = family = self._family()
        victims = self._chance.choice([family, [watcher], jobs[:1] or family])
        self._kill(victims)
        self.kills += 1
        if watcher in victims:
            self._watcher.wait()
            self._start()

    def _with_outage(self, batch: dict[str, bytes]) -> None:
        self._deliver(batch)
        self._server.stop()
        time.sleep(_SECONDS_OF_TROUBLE)
        self._server.start()

    def _with_full_disk(self, batch: dict[str, bytes]) -> None:
        self._deliver(batch)
        deadline = time.monotonic() + _SECONDS_OF_TROUBLE
        with (ballast := self._disk / "ballast").open("wb", buffering=0) as file:
            while time.monotonic() < deadline:  # also takes what the watcher frees
                try:
                    file.write(bytes(1 << 16))
                except OSError:
                    time.sleep(0.05)
        ballast.unlink()

    def _start(self) -> None:
        with self._printed.open("ab") as printed, self._log.open("ab") as log:
            command = [*MPEG7GEN, "watch", self._source, *self._ledger, *_OPTIONS]
            environment = os.environ | {"TMPDIR": str(self._scratch)}
            self._watcher = subprocess.Popen(command, stdout=printed, stderr=log, env=environment)

    def _family(self) -> list[int]:
        """Our watcher, then its children."""
        if not self._watcher or self._watcher.poll() is not None:
            return []
        family = [self._watcher.pid]
        for children in Path(f"/proc/{self._watcher.pid}/task").glob("*/children"):
            with suppress(OSError):
                family += map(int, children.read_text().split())
        return family

    def _kill(self, processes: list[int]) -> None:
        for process in processes:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)

    def _wait(self, condition, complaint: str, pause: float) -> None:
        deadline = time.monotonic() + _SECONDS_OF_PATIENCE
        while not condition():
            if (status := self._watcher.poll()) is not None:
                self.faults.append(f"the watcher ended by itself, with status {status}")
                self._start()
            if time.monotonic() > deadline or len(self.faults) > 3:
                sys.exit(f"{complaint}: {self._status()}\n{self._log.read_text()[-3000:]}")
            time.sleep(pause)

    def _status(self) -> dict:
        return json.loads(subprocess.check_output([*MPEG7GEN, "status", *self._ledger, "--json"]))

    def _is_done(self) -> bool:
        status = self._status()
        set_aside = sum(trouble["set_aside"] for trouble in status["troubles"])
        return status["done"] + set_aside == len(self.good) + len(self.bad)

    def _check(self) -> None:
        if self._from_bucket:
            self._bucket.download("in/", self._inbox)
        else:
            self._bucket.download("out/", self._output)
        masters = {str(path.relative_to(self._inbox)): path.read_bytes() for path in _files(self._inbox)}
        if masters != self.good | self.bad:
            self.faults.append("the masters are not as they were delivered")
        refused = {trouble["name"] for trouble in self._status()["troubles"]}
        self.faults += [f"{name}: its refusal is wrong or missing" for name in sorted(refused ^ self.bad.keys())]
        expected = set()
        for name, content in self.good.items():
            xml = self._output / f"{name}.mpeg7.xml"
            if problems := mpeg7.validate(xml):
                self.faults.append(f"{name}: {problems[0]}")
                continue
            description = mpeg7.read(xml)
            if description.master.sha256 != hashlib.sha256(content).hexdigest() or not description.assets:
                self.faults.append(f"{name}: is not what its description describes")
            export = self._output / f"{name}.assets/{Path(name).stem}.labels.csv"
            expected |= {xml, export, export.with_name(RECEIPT_NAME), *(asset.content for asset in description.assets)}
        found = _files(self._output) | _files(self._scratch)
        self.faults += [f"{path}: is a stray" for path in sorted(found - expected)]
        self.faults += [f"{path}: is missing" for path in sorted(expected - found)]
        if "Traceback" in (log := self._log.read_text()):
            self.faults.append(log[log.index("Traceback") :][:3000])


def _files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*") if path.is_file()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the masters and the watchers' logs")
    parser.add_argument(_IN_NAMESPACE, action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.in_namespace:
        again = (sys.executable, "-m", __spec__.name, *sys.argv[1:], _IN_NAMESPACE)
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", *again])

    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    chance, rows, faults = random.Random(options.seed), [], []
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        server = Seaweed(Path(temporary, "seaweed"))
        os.environ.update(server.environment)  # so that no command of ours can reach another server
        stack.enter_context(server)
        (disk := Path(temporary, "disk").resolve()).mkdir()
        for title, from_bucket in (("folder to bucket", False), ("bucket to folder", True)):
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "soak", disk], check=True)
            try:
                trial = Trial((options.keep or Path(temporary)).resolve() / title, disk, server, from_bucket, chance)
                trial.run(options.files // 2, options.kills // 2)
            finally:
                subprocess.run(["umount", "--lazy", disk], check=True)
            rows.append([title, len(trial.good), len(trial.bad), trial.kills, 1, 1, len(trial.faults)])
            faults += [f"{title}: {fault}" for fault in trial.faults]
    print_table("Soak", ["Pairing", "Good files", "Bad files", "Kills", "Outages", "Full disks", "Faults"], rows)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
