"""What the analyses of one master share."""

from collections.abc import Callable, Generator, Iterable
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, cast

from mpeg7gen.media.frame import Frame
from mpeg7gen.media.reader import MasterReader
from mpeg7gen.model.broadcast import CategorisedShot
from mpeg7gen.model.description import ModelUse, NotAnalysed, Omission, Outcome, found
from mpeg7gen.model.scenes import Structure
from mpeg7gen.model.settings import Settings
from mpeg7gen.model.shots import Shot
from mpeg7gen.model.timings import Timings
from mpeg7gen.pipeline.background import Background
from mpeg7gen.pipeline.spool import Spool
from mpeg7gen.pipeline.stopwatch import Stopwatch
from mpeg7gen.weights.fitted import Arrays
from mpeg7gen.weights.pretrained import Pretrained, is_fetched

Result = TypeVar("Result")
Measured = TypeVar("Measured", covariant=True)


class Stage(Enum):
    """The two readings of a master."""

    SCAN = auto()
    CLOSE_LOOK = auto()  # over when the background's tasks are done too


# An analysis says what it wants from a stage, yields that stage, and is resumed when the stage is over.
Steps: TypeAlias = Generator[Stage, None, tuple[Result, ...] | NotAnalysed]

NO_VIDEO = NotAnalysed("the master has no video")
NO_SOUND = NotAnalysed("the master has no sound")


class Extractor(Protocol[Measured]):
    def add(self, frame: Frame, /) -> None: ...

    def result(self) -> Measured: ...


class Feed(Generic[Result]):
    """An extractor at work. Its fault is kept for whoever asks for the result, so that the stage carries on."""

    def __init__(
        self, extractor: Extractor[Result], stopwatch: Stopwatch, lane: str = "", wanted: set[int] | None = None
    ) -> None:
        self.lane = lane  # feeds of one lane take turns on one thread, and so may share state
        self.wanted = wanted  # frames; None for all
        self._add, self._result = stopwatch.timed(extractor.add), stopwatch.timed(extractor.result)
        self._fault: Exception | None = None

    def add(self, frame: Frame) -> None:
        if self._fault is None and (self.wanted is None or frame.index in self.wanted):
            try:
                self._add(frame)
            except Exception as fault:
                self._fault = fault

    def finish(self) -> None:
        if self._fault is None:
            try:
                self._finished = self._result()
            except Exception as fault:
                self._fault = fault

    @property
    def result(self) -> Result:
        """Once its stage is over."""
        if self._fault is not None:
            raise self._fault
        return self._finished


class Job:
    def __init__(self, reader: MasterReader, settings: Settings, timings: Timings | None = None) -> None:
        self.reader = reader
        self.settings = settings
        self.outcomes: dict[str, Outcome[Any]] = {}
        self.models: set[ModelUse] = set()
        self.omissions: list[Omission] = []
        self.structure: Structure | None = None
        self.shot_categories: tuple[CategorisedShot, ...] = ()
        self.evidence: dict[str, Arrays] = {}  # by analysis: all that its fitted model decides from
        self.stopwatch = Stopwatch(timings)
        self.background = Background(self.stopwatch)
        self._when_read: list[tuple[str, Callable[[], object]]] = []  # each with the analysis that asked
        self._shared: dict[object, Any] = {}
        self.scan_feeds: dict[object, Feed[Any]] = {}
        self.close_look_feeds: list[Feed[Any]] = []
        self.has_looked = False  # from then on, the work on the sound has the cores to itself

    def shared(self, make: Callable[["Job"], Result]) -> Result:
        """Evidence that several analyses use, made when the first of them asks."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(Result, self._shared[make])

    def scan_with(self, make_extractor: Callable[[], Extractor[Result]]) -> Feed[Result]:
        """Analyses that name the same extractor share it. All take one lane: their calls are too short to overlap."""
        if make_extractor not in self.scan_feeds:
            self.scan_feeds[make_extractor] = Feed(make_extractor(), self.stopwatch)
        return self.scan_feeds[make_extractor]

    def look_at(self, indices: Iterable[int], extractor: Extractor[Result], *, lane: str = "") -> Feed[Result]:
        """An extractor that spends long in a network gains from a `lane` of its own."""
        self.close_look_feeds.append(feed := Feed(extractor, self.stopwatch, lane, set(indices)))
        return feed

    def when_read(self, begin: Callable[[], object]) -> None:
        """Has `begin` called as soon as the scan has read the master, while its last frames are still measured."""
        self._when_read.append((self.stopwatch.analysis, begin))

    def announce_read(self) -> None:
        for analysis, begin in self._when_read:
            self.stopwatch.analysis = analysis
            begin()

    def preload(
        self, model: Pretrained, load: Callable[[Path | None], object], *, if_needed: Callable[[], bool] = lambda: True
    ) -> None:
        """After the scan: loads a model during the close look, once the work on the sound has freed its memory.

        Its download, and any fault, is left to whoever then uses it.
        """
        folder = self.settings.models_folder
        self.background.submit(lambda: is_fetched(model, folder) and if_needed() and load(folder))

    def close(self) -> None:
        """Evidence often refers back to its job, so its temporary files would stay until the next collection."""
        self.background.close()
        for evidence in (self._shared, self.scan_feeds, self.close_look_feeds, self._when_read):
            evidence.clear()

    @property
    def shots(self) -> tuple[Shot, ...]:
        return found(self.outcomes["shots"])

    @cached_property
    def spool(self) -> Spool:
        return Spool()
