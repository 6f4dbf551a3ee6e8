"""S3's events from an SQS queue. A message stays ours until its work is done, and returns if we die first."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from mpeg7gen.ingest.faults import Unreachable
from mpeg7gen.ingest.queue_events import NotAnEvent, objects_in
from mpeg7gen.ingest.s3_names import name_of_key
from mpeg7gen.ingest.s3_source import S3Source
from mpeg7gen.model.errors import FileError
from mpeg7gen.storage.aws import asking_about, sqs

_LARGEST_BATCH = 10
_RENEWALS_PER_LEASE = 4  # so that a few may fail


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    names: tuple[PurePosixPath, ...]  # relative to the source


class EventQueue:
    def __init__(
        self, url: str, source: S3Source, complain: Callable[[str], None], *, lease: int = 120, wait: int = 20
    ) -> None:
        """A message is hidden from others for `lease` seconds at a time. A poll lasts up to `wait` seconds."""
        self._url = url
        self._source = source
        self._complain = complain
        self._lease = lease
        self._wait = wait
        self._receipts: dict[str, str] = {}  # the latest for each message in hand
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._keep_hidden, daemon=True).start()

    def receive(self, most: int = _LARGEST_BATCH) -> list[Message]:
        try:
            with asking_about(self._url):
                answer = sqs(self._url).receive_message(
                    QueueUrl=self._url,
                    MaxNumberOfMessages=min(most, _LARGEST_BATCH),
                    WaitTimeSeconds=self._wait,
                    VisibilityTimeout=self._lease,
                )
        except FileError as error:
            raise Unreachable(error.path, error.reason) from error
        messages = []
        for raw in answer.get("Messages", ()):
            if (message := self._read(raw["MessageId"], raw["Body"])) is None:
                continue
            with self._lock:
                is_in_hand = message.id in self._receipts  # SQS hides nothing for more than twelve hours
                self._receipts[message.id] = raw["ReceiptHandle"]
            if not message.names:
                self.done(message)
            elif not is_in_hand:
                messages.append(message)
        if self._closed.is_set():  # while we waited
            self.close()
            return []
        return messages

    def done(self, message: Message) -> None:
        with self._lock:
            receipt = self._receipts.pop(message.id, None)
        try:
            if receipt:
                with asking_about(self._url):
                    sqs(self._url).delete_message(QueueUrl=self._url, ReceiptHandle=receipt)
        except FileError as error:
            self._complain(f"{error}; a message that has been dealt with will come again")

    def close(self) -> None:
        """What is not done goes back at once, for another machine."""
        self._closed.set()
        with self._lock:
            receipts, self._receipts = list(self._receipts.values()), {}
        self._hide(receipts, 0)

    def _read(self, message_id: str, body: str) -> Message | None:
        """None for a message that is not for us. It is left for the dead-letter queue, where a person will see it."""
        root = self._source.root
        try:
            objects = objects_in(body)
        except NotAnEvent:
            self._complain(f"{self._url}: message {message_id} is not an S3 event, and is left in the queue")
            return None
        if strangers := {address.bucket for address in objects} - {root.bucket}:
            whose = f"is about the bucket {min(strangers)}"
            self._complain(f"{self._url}: message {message_id} {whose}, and is left in the queue")
            return None
        keys = dict.fromkeys(address.key for address in objects if self._source.admits(address.key))
        return Message(message_id, tuple(name_of_key(key[len(root.key) :]) for key in keys))

    def _keep_hidden(self) -> None:
        while not self._closed.wait(self._lease / _RENEWALS_PER_LEASE):
            with self._lock:
                receipts = list(self._receipts.values())
            self._hide(receipts, self._lease)

    def _hide(self, receipts: list[str], seconds: int) -> None:
        with suppress(FileError), asking_about(self._url):  # at worst a message comes again, and finds its work done
            for start in range(0, len(receipts), _LARGEST_BATCH):
                sqs(self._url).change_message_visibility_batch(
                    QueueUrl=self._url,
                    Entries=[
                        {"Id": str(number), "ReceiptHandle": receipt, "VisibilityTimeout": seconds}
                        for number, receipt in enumerate(receipts[start : start + _LARGEST_BATCH])
                    ],
                )
