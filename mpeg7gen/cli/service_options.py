"""The options that make `watch` and `worker` a service."""

import click

from mpeg7gen.cli.value_types import Seconds, Spelled
from mpeg7gen.ingest.limits import memory_size, time_limit

_MOST_WORKERS = 256


def _choose_log_format(context: click.Context, _option: click.Parameter, choice: str) -> None:
    if choice == "json":
        context.obj.log_as_json()


LOG_OPTION = click.Option(
    ["--log-format"],
    type=click.Choice(["text", "json"], case_sensitive=False),
    default="text",
    expose_value=False,
    callback=_choose_log_format,
    help="With json, standard error has one object a line.",
)
WATCHER_OPTIONS = [
    click.Option(["--once/--no-once"], default=False, help="Wait for files to settle, try each once, and stop."),
    click.Option(["--dry-run/--no-dry-run"], default=False, help="Count and estimate the work, and do none of it."),
    click.Option(
        ["--reprocess/--no-reprocess"],
        default=False,
        help="Also redo descriptions that an older release or other settings made.",
    ),
    click.Option(
        ["--scan-interval"],
        type=Seconds(),
        help="The time between two scans. With --queue, 0 means never.  "
        "[default: 30, or more for a large source; 3600 with --queue]",
    ),
    click.Option(
        ["--settle"], type=Seconds(), default=5, show_default=True, help="How long a file must have been still."
    ),
    click.Option(["--queue"], metavar="URL", help="Take the bucket's events from this SQS queue."),
    click.Option(
        ["--webhook"],
        metavar="URL",
        envvar="MPEG7GEN_WEBHOOK",
        help="Call this for each description, signed with $MPEG7GEN_WEBHOOK_SECRET.  [default: $MPEG7GEN_WEBHOOK]",
    ),
    click.Option(
        ["--lease"],
        type=Seconds(),
        default=60,
        show_default=True,
        help="With --broker: how long a worker may be silent before its job goes to another.",
    ),
]
MACHINE_OPTIONS = [
    click.Option(
        ["--broker"],
        metavar="URL",
        envvar="MPEG7GEN_BROKER",
        help="The RabbitMQ through which jobs go to workers. Put a URL with a password in $MPEG7GEN_BROKER.",
    ),
    click.Option(
        ["--workers"],
        type=click.IntRange(1, _MOST_WORKERS),
        default=1,
        metavar="N",
        help="How many jobs run at once on this machine, sharing its cores.  [default: 1]",
    ),
    click.Option(
        ["--memory-limit"],
        type=Spelled("size", memory_size),
        help="For one job, such as 4G.  [default: its share of 80% of the memory, at least 3G]",
    ),
    click.Option(
        ["--time-limit"],
        type=Spelled("limit", time_limit),
        help="For one job: seconds, plus times the master's length.  [default: 600+20x]",
    ),
    click.Option(
        ["--metrics-port"],
        type=click.IntRange(0, 65535),
        metavar="PORT",
        help="Serve /health and /metrics on 127.0.0.1. With 0, any free port.",
    ),
]
