"""Books time to stages and analyses, if anyone wants to know."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import ParamSpec, TypeVar

from mpeg7gen.model.timings import Timings

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Stopwatch:
    def __init__(self, timings: Timings | None) -> None:
        self._timings = timings
        self.analysis = ""  # the one that is being moved along

    def stage(self, name: str) -> AbstractContextManager[None]:
        return self._timings.stage(name) if self._timings else nullcontext()

    def timed(self, work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        """Whenever `work` is called, its time goes to the analysis that asks for it now."""
        return self._timings.timed(self.analysis, work) if self._timings else work
