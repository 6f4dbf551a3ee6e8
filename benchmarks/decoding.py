"""A baseline that decodes a video and does nothing else: decoding.py VIDEO DEFAULT|NONREF

It skips the loop filter, as the scan does. NONREF leaves out the frames that none refers to.
"""

import sys

import av

with av.open(sys.argv[1]) as container:
    context = container.streams.video[0].codec_context
    context.thread_type, context.skip_frame, context.options = "AUTO", sys.argv[2], {"skip_loop_filter": "all"}
    for _ in container.decode(video=0):
        pass
