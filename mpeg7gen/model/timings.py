"""Where the time of describing went."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_adding = threading.Lock()


@dataclass(slots=True)
class Timings:
    """Seconds, added up over all the masters that it is given to. `str` gives them as a table."""

    stages: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # they follow one another
    cpu: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by stage, on all threads
    # These overlap with decoding, and those of the sound with the rest. Shared work counts for the first to ask.
    analyses: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start, cpu_start = time.perf_counter(), time.process_time()
        try:
            yield
        finally:
            self.stages[name] += time.perf_counter() - start
            self.cpu[name] += time.process_time() - cpu_start

    def timed(self, analysis: str, work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            start = time.perf_counter()
            try:
                return work(*arguments, **keywords)
            finally:
                with _adding:
                    self.analyses[analysis] += time.perf_counter() - start

        return run

    def __str__(self) -> str:
        stages = [(name, seconds, self.cpu[name]) for name, seconds in self.stages.items()]
        stages.append(("total", sum(self.stages.values()), sum(self.cpu.values())))
        lines = [f"{'stage':16}{'seconds':>9}{'CPU':>9}"]
        lines += [f"{name:16}{seconds:9.2f}{cpu:9.2f}" for name, seconds, cpu in stages]
        lines += ["", f"{'analysis':16}{'seconds':>9}"]
        slowest_first = sorted(self.analyses.items(), key=lambda pair: -pair[1])
        return "\n".join(lines + [f"{name:16}{seconds:9.2f}" for name, seconds in slowest_first])
