"""Reading a master: the header at once, then one scan, then a close look at chosen frames."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from mpeg7gen.media.companions import Companions, Wishes
from mpeg7gen.media.embedded import EmbeddedText
from mpeg7gen.media.fetch import CloseLook
from mpeg7gen.media.findings import sum_up
from mpeg7gen.media.frame import Frame
from mpeg7gen.media.header import VideoHeader, read_header
from mpeg7gen.media.opening import media_signature, open_container, read_head
from mpeg7gen.media.placement import PictureClock, Placement
from mpeg7gen.media.scan import ScanRecord, VideoScan, halvings_for
from mpeg7gen.media.scte35 import SpliceMark
from mpeg7gen.media.sound import Reached, scan_sound
from mpeg7gen.media.sound_decoder import SoundBlock
from mpeg7gen.media.truncation import Copy
from mpeg7gen.model.errors import TruncatedMedia, UnreadableMedia
from mpeg7gen.model.media import Media, MediaWarning, VideoTrack, WarningKind
from mpeg7gen.model.regions import Box
from mpeg7gen.model.time import MILLISECOND, Span, snap

_COUNT_THEIR_SAMPLES = frozenset({"ape", "flac", "tta", "wv"})  # in the header, exactly
_SAMPLE_COUNT_SLACK = 0.002  # seconds


class MasterReader:
    """Holds no open file between calls. The attributes below exist once `scan` has run to its end."""

    media: Media
    frame_edges: Sequence[Fraction]  # each frame's start, then the last frame's end; empty without video
    embedded_text: list[EmbeddedText]  # empty unless asked for
    sound_placements: dict[int, list[Placement]]  # for each track that was asked for

    def __init__(self, path: Path, *, allow_truncated: bool = False) -> None:
        self.path = path
        self._allow_truncated = allow_truncated
        self._truncation: str | None = None
        self._close_look: CloseLook | None = None
        self._wishes = Wishes()
        self.splice_marks: list[SpliceMark] = []
        self.channel_counts: dict[int, list[tuple[float, int]]] = {}  # by track: from when it has how many
        signature = media_signature(path, read_head(path))
        self._copy = Copy(path, signature.name if signature else None)
        self._note_truncation(self._copy.check_structure())
        try:
            with open_container(path) as container:
                self._note_truncation(self._copy.check_streams(container))
                self._header = read_header(path, container)
        except UnreadableMedia as error:
            if self._truncation:
                raise self._nothing_readable() from error
            raise
        self.has_video = self._header.video is not None
        self.expected_seconds = self._header.seconds  # the header's word, good enough for a progress bar
        self.title = self._header.title
        self.sound_tracks = self._header.sound

    def collect_sound(self, tracks: Sequence[int], begin: Callable[[], Callable[[SoundBlock], None]]) -> None:
        """Has the scan decode these tracks, counted from 1. Each time it starts, `begin` gives it a new receiver."""
        self._wishes.tracks, self._wishes.begin_sound = tracks, begin

    def collect_embedded_text(self) -> None:
        """Has the scan fill `embedded_text`."""
        self._wishes.text = True

    def collect_splice_marks(self) -> None:
        """Has the scan fill `splice_marks`."""
        self._wishes.splices = True

    def scan(self, reached: Reached = lambda seconds: None, *, sparing: bool = False) -> Generator[Frame, None, None]:
        """Every frame once, in order of showing. Pictures may be smaller and rougher than `fetch` gives them.

        Sound alone has no frames to show how far the scan is, so `reached` is called instead.
        `sparing` is quicker for a caller that wants only thumbnails, and seldom that of a spare frame.
        """
        video = self._header.video
        if video is None:
            self._scan_sound(reached)
            return
        # Some JPEG and JPEG 2000 streams cannot be decoded at a smaller size.
        for halvings in dict.fromkeys((halvings_for(video, sparing=sparing), 0)):
            with open_container(self.path) as container:
                companions = Companions(self.path, container, self._header, self._wishes)
                scan = VideoScan(self.path, self._header, video, companions, halvings=halvings)
                yield from scan.frames(container, sparing=sparing and not self._wishes.text)  # captions ride on frames
            if scan.record.times:
                self._finish_video(video, scan.record, companions)
                return
        header = self._header
        if len(scan.record.packets) or self._truncation or not header.sound or not header.clock_may_jump:
            raise self._nothing_readable()
        self.has_video = False  # announced but never sent, as on radio channels
        self._scan_sound(reached)

    def fetch(self, indices: Sequence[int]) -> Generator[Frame, None, None]:
        """The scan's frames of these sorted indices, at full size and quality."""
        if self._close_look:
            yield from self._close_look.frames(indices)
        elif len(indices):
            raise ValueError("only frames that a finished scan has yielded can be fetched")

    def stored_box(self, left: float, top: float, right: float, bottom: float) -> Box:
        """From shares of the upright picture to pixels of the stored frame, inside it and not empty."""
        video = self.media.video
        assert video is not None
        across, down = zip(
            self._display.stored_point(left, top), self._display.stored_point(right, bottom), strict=True
        )
        (x0, x1), (y0, y1) = _whole_pixels(across, video.width), _whole_pixels(down, video.height)
        return Box(x0, y0, x1, y1)

    def _finish_video(self, video: VideoHeader, record: ScanRecord, companions: Companions) -> None:
        clock = PictureClock(record.eras, record.times, record.tags, may_jump=self._header.clock_may_jump)
        self.sound_placements = {track: clock.place(sound.stretches) for track, sound in companions.tracks.items()}
        self.embedded_text = companions.embedded_text(clock.mend)
        self.splice_marks = companions.splices.marks(clock)
        self.channel_counts = companions.channel_counts(clock.picture_time)
        findings = sum_up(self._header, video, record)
        self._close_look = CloseLook(self.path, self._header, video, record)
        self._display = record.looks[0].display
        self.frame_edges = findings.edges
        self._finish(findings.edges[-1], findings.track, findings.warnings)

    def _scan_sound(self, reached: Reached) -> None:
        header = self._header
        with open_container(self.path) as container:
            companions = Companions(self.path, container, replace(header, video=None), self._wishes)
            length = scan_sound(self.path, container, companions, reached, may_jump=header.clock_may_jump)
        self.sound_placements = length.placements
        self.embedded_text = companions.embedded_text(lambda stamp, _: stamp - length.origin)
        promised = header.seconds if header.container in _COUNT_THEIR_SAMPLES else None
        if promised and length.decoded_until < promised - _SAMPLE_COUNT_SLACK:
            self._note_truncation(f"the file is truncated: it holds {length.decoded_until:.2f} s of {promised:.2f} s")
        if not length.decoded_until:
            raise self._nothing_readable()
        duration = max(MILLISECOND, snap(length.seconds, MILLISECOND))
        warnings: tuple[MediaWarning, ...] = ()
        if length.first_damage is not None:
            start = min(snap(length.first_damage, MILLISECOND), duration - MILLISECOND)
            message = f"the sound is damaged, first at {float(start):.2f} s"
            warnings = (MediaWarning(WarningKind.DAMAGE, message, Span(start, start + MILLISECOND)),)
        self.frame_edges = ()
        self._finish(duration, None, warnings)

    def _finish(self, duration: Fraction, video: VideoTrack | None, warnings: tuple[MediaWarning, ...]) -> None:
        header = self._header
        self._wishes = Wishes()  # lets go of whoever listened
        if self._truncation:
            warnings += (MediaWarning(WarningKind.TRUNCATED, f"{self._truncation}; what is there is described"),)
        elif self._copy.ends_inside_packet(header.container):
            message = "the file ends inside a packet: the recording was stopped there, or the copy is incomplete"
            warnings += (MediaWarning(WarningKind.DAMAGE, message),)
        audio = tuple(sound.track for sound in header.sound)
        self.media = Media(header.container, duration, video, audio, header.start_timecode, warnings)

    def _note_truncation(self, cause: str | None) -> None:
        if cause and not self._allow_truncated:
            raise TruncatedMedia(self.path, cause)
        self._truncation = self._truncation or cause

    def _nothing_readable(self) -> UnreadableMedia:
        if self._truncation:
            return TruncatedMedia(self.path, f"{self._truncation}; what is there cannot be decoded")
        return UnreadableMedia(self.path, f"none of its {'video' if self.has_video else 'sound'} can be decoded")


def _whole_pixels(shares: Sequence[float], size: int) -> tuple[int, int]:
    first = min(max(round(float(min(shares)) * size), 0), size - 1)
    return first, min(max(round(float(max(shares)) * size), first + 1), size)
