"""SCTE 35 messages, and transport streams that carry them."""

from mpeg7gen.media.scte35 import section_crc

_PMT_PID, _VIDEO_PID, _SPLICE_PID = 0x1000, 0x100, 0x1F4
_SIZE = 188


def _sealed(table, flags, body):
    section = bytes([table]) + (flags << 12 | len(body) + 4).to_bytes(2) + body
    return section + section_crc(section).to_bytes(4)


def _ticks(seconds):
    return round(seconds * 90_000) % 2**33


def _time(seconds):
    return b"\x7f" if seconds is None else (0xFE << 32 | _ticks(seconds)).to_bytes(5)


def _message(command_type, command, descriptors=b"", adjustment=0):
    head = b"\0" + _ticks(adjustment).to_bytes(5) + b"\xff" + (0xFFF000 | len(command)).to_bytes(3)
    return _sealed(0xFC, 3, head + bytes([command_type]) + command + len(descriptors).to_bytes(2) + descriptors)


def splice_insert(event, seconds, *, leaves=True, duration=None, adjustment=0):
    flags = leaves << 7 | 0x4F | (duration is not None) << 5 | (seconds is None) << 4
    times = b"".join(_time(each) for each in (seconds, duration) if each is not None)
    return _message(5, event.to_bytes(4) + bytes([0x7F, flags]) + times + bytes(4), adjustment=adjustment)


def call_off(event):
    return _message(5, event.to_bytes(4) + b"\xff")


def time_signal(event, seconds, segmentation_type, duration=None):
    body = b"CUEI" + event.to_bytes(4) + bytes([0x7F, 0xFF if duration else 0xBF])
    body += (_ticks(duration).to_bytes(5) if duration else b"") + b"\x08\x08" + bytes(8)
    body += bytes([segmentation_type, 0, 0])
    return _message(6, _time(seconds), bytes([2, len(body)]) + body)


def _packet(pid, count, section):
    return (b"\x47" + (0x4000 | pid).to_bytes(2) + bytes([0x10 | count % 16, 0]) + section).ljust(_SIZE, b"\xff")


def add_messages(path, messages):
    """Rewrites a stream of FFmpeg's making. `messages` pairs the count of pictures sent so far with a section."""
    content, waiting, packets, pictures = path.read_bytes(), sorted(messages, key=lambda pair: pair[0]), [], 0
    for start in range(0, len(content), _SIZE):
        packet = content[start : start + _SIZE]
        pid = int.from_bytes(packet[1:3]) & 0x1FFF
        if pid == _PMT_PID:
            body = packet[8 : 8 + (int.from_bytes(packet[6:8]) & 0xFFF) - 4]
            entry = b"\x86" + (0xE000 | _SPLICE_PID).to_bytes(2) + b"\xf0\x00"
            packet = _packet(pid, packet[3], _sealed(2, 0xB, body[:7] + b"\xf0\x06\x05\x04CUEI" + body[9:] + entry))
        elif pid == _VIDEO_PID and packet[1] & 0x40:
            while waiting and waiting[0][0] <= pictures:
                packets.append(_packet(_SPLICE_PID, len(messages) - len(waiting), waiting.pop(0)[1]))
            pictures += 1
        packets.append(packet)
    path.write_bytes(b"".join(packets))
    return path
