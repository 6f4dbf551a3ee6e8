"""The commands of the learning layer."""

import click

COMMANDS: list[click.Command] = []
