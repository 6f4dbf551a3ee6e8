import base64

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.media.placement import PictureClock
from mpeg7gen.media.reader import MasterReader
from mpeg7gen.media.scte35 import SpliceLog, SpliceMark, section_crc
from tests.commercials.transport import add_messages, call_off, splice_insert, time_signal
from tests.videos import write_shots


def stream(path, first_stamp=100):
    """Eight seconds. Returns the stamp of the first picture."""
    write_shots(path, [200], codec="mpeg2video", container_options={"output_ts_offset": str(first_stamp)})
    with av.open(str(path)) as container:
        return next(container.decode(video=0)).time


def marks_of(path):
    reader = MasterReader(path)
    reader.collect_splice_marks()
    assert sum(1 for _ in reader.scan()) >= 200
    return [mark._replace(seconds=round(mark.seconds, 2)) for mark in reader.splice_marks]


@pytest.mark.parametrize("first_stamp", [100, 2**33 / 90_000 - 3], ids=["plain", "across the wrap"])
def test_both_commands_land_on_the_programmes_clock(tmp_path, first_stamp):
    path = tmp_path / "a.ts"
    zero = stream(path, first_stamp)
    leave = splice_insert(1, zero + 2 - 50, duration=3, adjustment=50)
    messages = [(0, leave), (10, leave), (60, splice_insert(1, zero + 5, leaves=False))]
    messages += [(100, time_signal(7, zero + 6, 0x30, 1.5)), (101, time_signal(8, zero + 6, 0x10))]
    messages += [(150, time_signal(7, zero + 7.4, 0x31))]
    assert marks_of(add_messages(path, messages)) == [
        SpliceMark(2, True, 0, 3),
        SpliceMark(5, False, 0),
        SpliceMark(6, True, 0x30, 1.5),
        SpliceMark(7.4, False, 0x30),
    ]


def test_marks_follow_a_clock_that_jumps_back(tmp_path):
    parts = []
    for number, first_stamp in enumerate([5000, 100]):
        path = tmp_path / f"{number}.ts"
        zero = stream(path, first_stamp)
        parts.append(add_messages(path, [(25, splice_insert(number, zero + 3))] * (number + 1)).read_bytes())
    path.write_bytes(b"".join(parts))
    assert [mark.seconds for mark in marks_of(path)] == [3, 11]


def test_marks_that_are_called_off_moved_damaged_or_immediate(tmp_path):
    path = tmp_path / "a.ts"
    zero = stream(path)
    damaged = bytearray(splice_insert(3, zero + 5))
    damaged[22] ^= 1
    messages = [(5, splice_insert(1, zero + 2)), (10, call_off(1)), (20, bytes(damaged))]
    messages += [(30, splice_insert(2, zero + 3)), (40, splice_insert(2, zero + 4)), (150, splice_insert(4, None))]
    assert [mark.seconds for mark in marks_of(add_messages(path, messages))] == [4, pytest.approx(6, abs=0.1)]


def test_a_message_of_another_maker():
    """The standard's example of a placement opportunity that ends, with a programme's end and start."""
    log = SpliceLog()
    log.add(
        base64.b64decode(
            "/DBhAAAAAAAA///wBQb+qM1E7QBLAhdDVUVJSAAArX+fCAgAAAAALLLXnTUCAAIXQ1VFSUgAACZ/nwgIAAAAACyy150RAAACF0NVRUlI"
            "AAAnf58ICAAAAAAsstezEAAAihiGnw=="
        ),
        0,
    )
    clock = PictureClock([], [31460.0], [0], may_jump=True)
    assert log.marks(clock) == [SpliceMark(pytest.approx(31466.942367), False, 0x34)]


@given(st.sampled_from([5, 6]), st.binary(max_size=60))
def test_no_sealed_nonsense_stops_the_scan(command, content):
    section = b"\xfc\x30" + bytes([len(content) + 15]) + bytes(10) + bytes([command]) + content
    log = SpliceLog()
    log.add(section + section_crc(section).to_bytes(4), 0)
    assert all(abs(mark.seconds) <= 600 for mark in log.marks(PictureClock([], [0.0], [0], may_jump=True)))
