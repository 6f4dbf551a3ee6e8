"""Finding a description's master in the media source."""

import json
from dataclasses import asdict, dataclass

from mpeg7gen.formats.layout import XML_SUFFIX
from mpeg7gen.model.description import Description, found
from mpeg7gen.model.media import WarningKind
from mpeg7gen.storage.store import Entry, Store

_BROWSER_TYPES = {
    "mp4": "video/mp4", "mov": "video/mp4", "webm": "video/webm",
    "mp3": "audio/mpeg", "flac": "audio/flac", "wav": "audio/wav",
}  # fmt: skip
_BROWSER_PICTURES = frozenset({"h264", "vp8", "vp9", "av1"})
_BROWSER_SOUNDS = frozenset({"aac", "mp3", "mp3float", "opus", "vorbis", "flac"})


@dataclass(frozen=True, slots=True)
class Playback:
    """What the index keeps of a description in order to play its master."""

    uri: str
    mirrored: str  # the master's name in a source that is laid out like the destination
    size: int  # 0 if the description does not say
    duration: float
    browser_type: str | None  # None unless browsers play the file as it is, on the description's clock
    sound_tracks: list[int]  # those of the programme, counted from 1
    clock_jumps: bool

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Playback":
        return cls(**json.loads(text))

    def master_in(self, media: Store) -> Entry | None:
        """Where it was described, or else where a source that has moved would hold it. Its size must be as it was."""
        for name in dict.fromkeys(filter(None, (media.name_of(self.uri), self.mirrored))):
            if (entry := media.entry(name)) and self.size in (0, entry.size):
                return entry
        return None


def playback_of(name: str, description: Description) -> Playback:
    media, video = description.media, description.media.video
    tracks = [track for soundtrack in found(description.audio) for track in soundtrack.tracks] or [1]
    plain_picture = not video or (video.codec in _BROWSER_PICTURES and video.bit_depth == 8 and not video.interlaced)
    plain_sound = tracks == [1] and all(track.codec in _BROWSER_SOUNDS for track in media.audio[:1])
    folder, slash, _ = name.rpartition("/")
    return Playback(
        uri=description.master.uri,
        mirrored=name.removesuffix(XML_SUFFIX)
        if name.endswith(XML_SUFFIX)
        else folder + slash + description.master.name,
        size=description.master.size,
        duration=float(media.duration),
        browser_type=_BROWSER_TYPES.get(media.container) if plain_picture and plain_sound else None,
        sound_tracks=tracks,
        clock_jumps=any(warning.kind is WarningKind.CLOCK_JUMP for warning in media.warnings),
    )
