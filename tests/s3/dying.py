"""Kept apart from the tests so that a child process can import it quickly."""

import itertools
import os
import signal

from mpeg7gen.storage.bucket_shelf import BucketShelf


def publish_until_killed(destination, description, place, replaces, steps):
    """Dies as by `kill -9` just before its n-th change to the destination."""
    count = itertools.count()

    def mortal(function):
        def step(*arguments, **options):
            if next(count) == steps:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments, **options)

        return step

    for owner, names in ((os, ("replace", "unlink", "fdopen")), (BucketShelf, ("_upload", "remove"))):
        for name in names:
            setattr(owner, name, mortal(getattr(owner, name)))
    destination.publish(description, place, ["csv", "json"], replaces)
