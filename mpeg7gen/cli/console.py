"""All that the commands print: results to standard output, messages and progress to standard error."""

import json
import os
import re
import sys
import threading
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NoReturn, TextIO

from mpeg7gen.ingest.result import Result, Verdict

if TYPE_CHECKING:
    from tqdm import tqdm

# Control characters, line and direction overrides, and the surrogates that stand for bytes which are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_NAME_ON_BAR = 40


def _printable(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        if code < 0x100 or 0xDC80 <= code <= 0xDCFF:
            return f"\\x{code & 0xFF:02x}"
        return f"\\u{code:04x}"

    return _UNPRINTABLE.sub(escape, text)


class Console:
    """A `Reporter` that also remembers whether anything went wrong."""

    def __init__(self) -> None:
        self.failed = False
        self._as_json = False
        self._job = ""
        self._stage = ""
        self._download = ""
        self._lock = threading.RLock()  # a download may be reported by another thread
        self._bar: tqdm[NoReturn] | None = None
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()

    def log_as_json(self) -> None:
        """From now on, standard error has one JSON object a line, and no progress bar."""
        self._as_json, self._on_terminal = True, False

    def result(self, line: str) -> None:
        self._print(sys.stdout, line)

    def data(self, content: bytes) -> None:
        self._send(sys.stdout, content)

    def problem(self, message: str) -> None:
        self.failed = True
        self._say("error", message)

    def note(self, message: str) -> None:
        self._say("info", message)

    def usage(self, text: str) -> None:
        if self._as_json:
            self._say("error", text.strip())
            return
        for line in text.rstrip().split("\n"):
            self._print(sys.stderr, line.replace("\t", " "))

    def start(self, name: str, waiting: int) -> None:
        name = _printable(name)
        if self._as_json:
            self._log("info", "started", name=name, waiting=waiting)
        if len(name) > _LONGEST_NAME_ON_BAR:
            name = "..." + name[3 - _LONGEST_NAME_ON_BAR :]
        self._job = f"{name} ({waiting} to follow)" if waiting else name

    def progress(self, stage: str, share: float | None) -> None:
        with self._lock:
            if self._on_terminal and not self._download:
                self._show(f"{self._job}: {stage}", share)

    def download(self, model: str, share: float | None) -> None:
        with self._lock:
            if share is None:
                self.clear_bar()
            elif self._on_terminal:
                self._show(f"downloading {model}", share)
            elif model != self._download:
                self.note(f"downloading {model}")
            self._download = "" if share is None else model

    def _show(self, stage: str, share: float | None) -> None:
        if self._bar is None or stage != self._stage:
            from tqdm import tqdm

            self.clear_bar()
            layout = "{desc} {elapsed}" if share is None else "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            self._stage = stage
            self._bar = tqdm(desc=stage, total=1000, bar_format=layout, leave=False, dynamic_ncols=True, miniters=0)
        self._bar.update(min(1000, int(1000 * (share or 0))) - self._bar.n)

    def finish(self, result: Result) -> None:
        self.clear_bar()
        if self._as_json:
            self._log_result(result)
        else:
            for note in result.notes:
                self.note(note)
            for problem in result.problems:
                self.problem(problem)
            if result.timings:
                self.note(f"{result.master}:")
                self.usage(result.timings)
        if result.place and result.verdict in (Verdict.DESCRIBED, Verdict.UPDATED):
            self.result(result.place)

    def clear_bar(self) -> None:
        with self._lock:
            if self._bar is not None:
                self._bar.close()
                self._bar = None

    def _say(self, level: str, message: str) -> None:
        if self._as_json:
            self._log(level, "message", message=message)
        else:
            self._print(sys.stderr, f"mpeg7gen: {message}")

    def _log_result(self, result: Result) -> None:
        self.failed |= bool(result.problems)
        self._log(
            "error" if result.problems else "info",
            "finished",
            outcome=result.verdict.name.lower(),
            master=result.master,
            description=result.place if result.publication else None,
            seconds=result.seconds and round(result.seconds, 3),
            media_seconds=result.media_seconds and round(result.media_seconds, 3),
            problems=[_printable(problem) for problem in result.problems],
            notes=[_printable(note) for note in result.notes],
            timings=result.timings and result.timings.splitlines(),
        )

    def _log(self, level: str, event: str, **facts: object) -> None:
        line: dict[str, object] = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "level": level}
        for name, fact in {"event": event, **facts}.items():
            if fact not in (None, []):
                line[name] = _printable(fact) if isinstance(fact, str) else fact
        self._send(sys.stderr, f"{json.dumps(line)}\n".encode())

    def _print(self, stream: TextIO | None, line: str) -> None:
        self.clear_bar()
        if stream is not None:
            self._send(stream, f"{_printable(line)}\n".encode(stream.encoding, "backslashreplace"))

    def _send(self, stream: TextIO | None, content: bytes) -> None:
        """A reader that has gone away stops the printing, not the work."""
        if stream is None:
            return
        try:
            stream.buffer.write(content)
            stream.buffer.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if stream is sys.stdout and not isinstance(error, BrokenPipeError):
                self.problem(f"standard output: cannot be written: {error.strerror}")
