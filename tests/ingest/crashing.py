"""Kept apart from the tests so that a child process can import it quickly."""

import os
import resource

from mpeg7gen.ingest.folder_source import FolderSource


class CrashingSource(FolderSource):
    """Ends the process as a decoder's bug would."""

    def fetch(self, arrival, progress):
        if arrival.name.stem == "crash":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.abort()
        return super().fetch(arrival, progress)
