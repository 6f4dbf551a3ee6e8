import json
import time
from contextlib import closing
from pathlib import PurePosixPath
from urllib.parse import quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mpeg7gen.ingest.faults import Unreachable
from mpeg7gen.ingest.queue import EventQueue
from mpeg7gen.ingest.queue_events import NotAnEvent, objects_in
from mpeg7gen.ingest.s3_source import S3Source
from mpeg7gen.storage.addresses import Address
from mpeg7gen.storage.aws import sqs


def event(key, bucket="archive"):
    return json.dumps(
        {"Records": [{"eventVersion": "2.9", "s3": {"bucket": {"name": bucket}, "object": {"key": key}}}]}
    )


@given(st.text(min_size=1), st.sampled_from(["/", ""]))
def test_a_key_is_decoded_once_in_every_envelope(key, safe):
    bare = event(quote_plus(key, safe=safe))  # MinIO encodes the slashes too
    wrapped = json.dumps({"Type": "Notification", "Message": bare})
    assert objects_in(bare) == objects_in(wrapped) == [Address("archive", key)]
    for spelling in (key, quote_plus(key)):
        detail = {"bucket": {"name": "archive"}, "object": {"key": spelling}}
        assert Address("archive", key) in objects_in(json.dumps({"detail-type": "Object Created", "detail": detail}))


@pytest.mark.parametrize("body", ["", "hello", "[]", "{}", '{"Records": 1}', event(1), event("\ud800"), "[" * 100_000])
def test_anything_else_is_not_an_event(body):
    with pytest.raises(NotAnEvent):
        objects_in(body)


class Line:
    """A bucket that sends its events to a queue."""

    def __init__(self, moto):
        self.bucket, self.url, self.complaints = moto.new_bucket(), moto.new_queue(), []
        self._sqs = moto.client("sqs")
        self.source = S3Source(self.bucket.url("in"), self.bucket.url("in/out"))
        target = {"QueueArn": self._attributes()["QueueArn"], "Events": ["s3:ObjectCreated:*"]}
        self.bucket.client.put_bucket_notification_configuration(
            Bucket=self.bucket.name, NotificationConfiguration={"QueueConfigurations": [target]}
        )

    def queue(self, lease=60):
        return closing(EventQueue(self.url, self.source, self.complaints.append, lease=lease, wait=0))

    def send(self, body):
        self._sqs.send_message(QueueUrl=self.url, MessageBody=body)

    def length(self):
        attributes = self._attributes()
        return sum(int(attributes[f"ApproximateNumberOfMessages{state}"]) for state in ("", "NotVisible"))

    def _attributes(self):
        return self._sqs.get_queue_attributes(QueueUrl=self.url, AttributeNames=["All"])["Attributes"]


@pytest.fixture
def line(moto):
    return Line(moto)


def test_only_a_masters_event_is_passed_on_and_it_stays_until_done(line):
    for key in ("in/out/a.mp4.assets/summary.mp4", "in/a b+c.mp4", "in/a.mp4.part", "elsewhere/a.mp4"):
        line.bucket.put(key, b"content")
    assert line.length() == 5  # with S3's test event
    with line.queue() as queue:
        (message,) = queue.receive()
        assert message.names == (PurePosixPath("a b+c.mp4"),)
        assert line.source.look_up(message.names).arrivals == line.source.scan().arrivals
        assert line.length() == 1
        queue.done(message)
    assert (line.length(), line.complaints) == (0, [])


def test_a_late_event_finds_what_is_there_now(line):
    for key, content in (("in/a.mp4", b"1"), ("in/a.mp4", b"22"), ("in/gone.mp4", b"3")):
        line.bucket.put(key, content)
    line.bucket.delete("in/gone.mp4")
    with line.queue() as queue:
        sizes = [[each.size for each in line.source.look_up(message.names).arrivals] for message in queue.receive()]
    assert sorted(sizes) == [[], [2], [2]]


def test_a_message_is_hidden_for_as_long_as_its_job_runs_and_returns_after_a_stop(line):
    line.bucket.put("in/a.mp4", b"content")
    with line.queue() as rival:
        with line.queue(lease=3) as queue:
            (message,) = queue.receive()
            time.sleep(4)
            assert rival.receive() == []
        assert rival.receive() == [message]


def test_messages_that_are_not_for_us_are_reported_and_kept(line):
    line.send("hello")
    line.send(event("in/a.mp4", "other"))
    with line.queue() as queue:
        assert queue.receive() == []
    assert line.length() == 2
    assert "not an S3 event" in line.complaints[0] and "the bucket other" in line.complaints[1]


def test_a_missing_queue_is_an_error(line):
    line.url += "-absent"
    with line.queue() as queue, pytest.raises(Unreachable, match="no such queue"):
        queue.receive()


def test_the_queues_url_gives_its_region(moto):
    client = sqs("https://sqs.eu-west-2.amazonaws.com/123456789012/events")
    assert (client.meta.region_name, client.meta.endpoint_url) == ("eu-west-2", moto.endpoint)
