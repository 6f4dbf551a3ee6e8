"""Loaded into each job's process through PYTHONPATH. It makes reading a master go wrong, as its name says."""

import errno
import os
import resource
import signal
import sys
import time
from pathlib import Path


def _install():
    from mpeg7gen.ingest.master_copy import MasterCopy
    from mpeg7gen.pipeline.job import Job

    verify, scan_with = MasterCopy.verify, Job.scan_with

    def before_the_analysis(master):
        name = master.path.name
        with Path("begun.txt").open("a", errors="surrogateescape") as log:
            log.write(f"{os.getpid()} {os.environ['MPEG7GEN_THREADS']} {name}\n")
        if not Path("mended").exists():
            if name.startswith("crash"):
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.abort()
            if name.startswith("starved"):  # as Linux counts it
                Path("vmstat").write_text(f"oom_kill {os.getpid()}\n")
            if name.startswith(("shot", "starved")):
                os.kill(os.getpid(), signal.SIGKILL)
            hoard = b"x" * (900 << 20) if name.startswith("greedy") else b""
            while (hoard or name.startswith("slow")) and not Path("mended").exists():
                time.sleep(0.02)
        verify(master)

    def failing(job, make_extractor):
        name = job.reader.path.name
        if name.startswith("cramped") and not Path("mended").exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if name.startswith("flawed") and not Path("mended").exists():
            raise ArithmeticError("a bug")
        return scan_with(job, make_extractor)

    MasterCopy.verify, Job.scan_with = before_the_analysis, failing


if "mpeg7gen.ingest.child" in sys.orig_argv:
    _install()
