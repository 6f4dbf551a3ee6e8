"""Any few seconds of a master as a fragment of MP4 that browsers play, with no need of a scan."""

from mpeg7gen.media.preview.pieces import Preview

__all__ = ["Preview"]
