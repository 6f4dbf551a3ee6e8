"""The one place that makes boto3's clients and puts their faults into our words."""

import functools
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

import boto3
import botocore.session
from botocore import exceptions
from botocore.config import Config
from botocore.utils import parse_timestamp
from urllib3.exceptions import HTTPError

from mpeg7gen.model.errors import FileError
from mpeg7gen.storage.faults import Archived, Denied, Missing, Superseded, Unreachable

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client
    from types_boto3_sqs import SQSClient

PARALLEL_REQUESTS = 16

_ARCHIVED = "is archived in cold storage, and cannot be read until it has been restored"
_FAULT_OF_CODE: dict[str, tuple[type[FileError], str]] = {
    "404": (Missing, "there is no such object"),
    "NoSuchKey": (Missing, "there is no such object"),
    "412": (Superseded, "has just been changed by someone else"),
    "PreconditionFailed": (Superseded, "has just been changed by someone else"),
    "ConditionalRequestConflict": (Superseded, "is being changed by someone else"),
    "InvalidObjectState": (Archived, _ARCHIVED),
    "403": (Denied, "access is denied"),
    "AccessDenied": (Denied, "access is denied"),
    "KeyTooLongError": (FileError, "the key is too long"),
    "NoSuchBucket": (Unreachable, "there is no such bucket"),
    "AWS.SimpleQueueService.NonExistentQueue": (Unreachable, "there is no such queue"),
    "QueueDoesNotExist": (Unreachable, "there is no such queue"),
}
_one_at_a_time = threading.Lock()


def s3() -> "S3Client":
    return cast("S3Client", _client("s3", None))


def sqs(queue_url: str) -> "SQSClient":
    """For the region that the URL names, which need not be the configured one."""
    labels = (urlsplit(queue_url).hostname or "").split(".")
    region = labels[labels.index("sqs") + 1] if "amazonaws" in labels and "sqs" in labels else None
    return cast("SQSClient", _client("sqs", region))


def _client(service: str, region: str | None) -> object:
    settings = frozenset((name, value) for name, value in os.environ.items() if name.startswith("AWS_"))
    with _one_at_a_time:
        return _make_client(service, region, os.getpid(), settings)


@functools.lru_cache(maxsize=4)
def _make_client(service: str, region: str | None, process: int, settings: object) -> object:
    """The last two only key the cache: a forked child must not share its parent's connections."""
    core = botocore.session.get_session()
    core.get_component("response_parser_factory").set_parser_defaults(timestamp_parser=_parse_time)
    session: Any = boto3.Session(botocore_session=core)
    region = region or os.environ.get("AWS_REGION") or session.region_name or "us-east-1"
    # The read timeout outlasts a long poll of SQS.
    config = Config(
        connect_timeout=10, read_timeout=60, retries={"mode": "standard"}, max_pool_connections=PARALLEL_REQUESTS
    )
    try:
        client = session.client(service, region, config=config)
    except ValueError as error:  # an endpoint that is no URL
        raise exceptions.InvalidConfigError(error_msg=str(error)) from error
    if not is_amazons(client):  # other stores may reject the checksum headers that boto3 adds unasked
        plain = Config(request_checksum_calculation="when_required", response_checksum_validation="when_required")
        client = session.client(service, region, config=config.merge(plain))
    return client


def _parse_time(text: str) -> datetime:
    """botocore's own parser takes most of the time of a listing."""
    return datetime.fromisoformat(text) if str(text).endswith("Z") else parse_timestamp(text)


def is_amazons(client: "S3Client") -> bool:
    return "amazonaws" in (urlsplit(client.meta.endpoint_url).hostname or "").split(".")


def code_of(error: BaseException | None) -> str | None:
    return error.response.get("Error", {}).get("Code") if isinstance(error, exceptions.ClientError) else None


@contextmanager
def asking_about(location: object) -> Iterator[None]:
    try:
        yield
    except exceptions.ClientError as error:
        code = code_of(error) or ""
        message = error.response.get("Error", {}).get("Message")
        fault, reason = _FAULT_OF_CODE.get(code, (Unreachable, f"the server answers {code}: {message}"))
        raise fault(str(location), f"{reason} ({error.operation_name})" if fault is Denied else reason) from error
    except exceptions.NoCredentialsError as error:
        advice = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give the machine a role"
        raise Unreachable(str(location), f"there are no credentials; {advice}") from error
    except (exceptions.EndpointConnectionError, exceptions.ConnectTimeoutError) as error:
        server = urlsplit(error.kwargs["endpoint_url"]).netloc.rpartition("@")[2]
        raise Unreachable(str(location), f"the server {server} cannot be reached") from error
    except (exceptions.BotoCoreError, HTTPError) as error:
        raise Unreachable(str(location), " ".join(str(error).split())) from error
