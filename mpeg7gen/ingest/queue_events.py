"""Reads S3's events, bare or in the envelopes of SNS and EventBridge."""

import json
from typing import Any
from urllib.parse import unquote_plus

from mpeg7gen.storage.addresses import Address


class NotAnEvent(Exception):
    pass


def objects_in(body: str) -> list[Address]:
    """Where to look. What happened there is left unread, as events come late, twice and in any order."""
    try:
        return _objects(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NotAnEvent from error


def _objects(event: Any) -> list[Address]:
    if event.get("Type") == "Notification":
        return _objects(json.loads(event["Message"]))
    if event.get("Event") == "s3:TestEvent":
        return []
    if "detail-type" in event:
        # EventBridge's manual does not say whether it encodes the key.
        bucket, key = _bucket_and_key(event["detail"])
        return [Address(bucket, spelling) for spelling in dict.fromkeys((key, unquote_plus(key)))]
    named = (_bucket_and_key(record["s3"]) for record in event["Records"])
    return [Address(bucket, unquote_plus(key)) for bucket, key in named]


def _bucket_and_key(facts: Any) -> tuple[str, str]:
    return facts["bucket"]["name"].encode().decode(), facts["object"]["key"].encode().decode()  # raises unless text
