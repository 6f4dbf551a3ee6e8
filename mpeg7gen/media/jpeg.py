"""Pictures as JPEG files."""

import cv2
import numpy as np

from mpeg7gen.media.planes import Pixels

QUALITY = 88


def encode_jpeg(bgr: Pixels) -> bytes:
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def decode_jpeg(jpeg: bytes) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)
