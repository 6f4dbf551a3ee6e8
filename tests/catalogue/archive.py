"""A destination with its index, for tests to fill."""

from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import cv2

from mpeg7gen.catalogue.following import update_index
from mpeg7gen.catalogue.index import Index, key_of
from mpeg7gen.catalogue.query import parse_query
from mpeg7gen.catalogue.records import Records
from mpeg7gen.catalogue.search import Search
from mpeg7gen.catalogue.web.app import create_app
from mpeg7gen.catalogue.web.guard import Guard
from mpeg7gen.catalogue.web.site import Site
from mpeg7gen.formats import mpeg7
from mpeg7gen.formats.layout import assets_folder_name
from mpeg7gen.model.sound import TranscriptSource, Utterance
from mpeg7gen.model.time import Span
from mpeg7gen.storage import open_store
from tests.descriptions import example_description
from tests.videos import texture


def saying(*lines, pause=0, **changes):
    """A programme in which each line takes a second."""
    starts = [Fraction(number * (1 + pause)) for number in range(len(lines))]
    speech = tuple(
        Utterance(Span(start, start + 1), line, "en", TranscriptSource.SIDECAR, 1.0)
        for start, line in zip(starts, lines, strict=True)
    )
    description = example_description(speech=speech, title="Untitled", identifier=None, shots=(), keyframes=())
    duration = max(Fraction(10), starts[-1] + 1)
    return replace(description, media=replace(description.media, duration=duration), **changes)


@dataclass
class Archive:
    folder: Path
    state: Path

    def __post_init__(self):
        self.folder.mkdir(exist_ok=True)
        self.open(str(self.folder))

    def open(self, location):
        self.store = open_store(location)
        self.index = Index(self.state, self.store.location)
        self.records = Records(self.index, self.store)

    def put(self, master_name, description, *, pictures=False):
        """Returns the programme's key."""
        xml = self.xml(master_name)
        xml.parent.mkdir(parents=True, exist_ok=True)
        for number, asset in enumerate(description.assets if pictures else ()):
            path = xml.parent / assets_folder_name(xml.name) / asset.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(cv2.imencode(".jpg", texture(64, 36, seed=number))[1].tobytes())
        written = xml.with_name("being written")
        written.write_bytes(mpeg7.render(description, xml.name))
        written.replace(xml)
        return key_of(f"{master_name}.mpeg7.xml")

    def xml(self, master_name):
        return self.folder / f"{master_name}.mpeg7.xml"

    def update(self):
        return update_index(self.index, self.store)

    def found(self, words, **options):
        """Each moment as its description, kind, start and snippet, with brackets around the matches."""
        return [
            (
                result["programme"]["description"].removesuffix(".mpeg7.xml"),
                moment["kind"],
                moment["start"],
                "".join(f"[{piece}]" if number % 2 else piece for number, piece in enumerate(moment["snippet"])),
            )
            for result in Search(self.index, parse_query(words), **options).results()
            for moment in result["moments"]
        ]

    def client(self, *, guard=None, media=None, **site):
        self.update()
        site = Site(self.index, self.store, open_store(str(media)) if media else None, **site)
        return create_app(site, guard or Guard()).test_client()
